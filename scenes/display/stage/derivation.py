"""Shows a typed system's derivation on the stage, up to the step that the lecturer has reached."""

from physics.translation import tr
from physics.typed import Typed
from physics.typed.interface import NUMERICAL_STEPS, Line, numerical_lines
from scenes.declare.text.typeset import escaped, mathml, prose
from scenes.display.document import Document
from scenes.session.session import Session

TOO_LONG = tr("(a term too long to write out)")


def _term_html(tex: str) -> str:
    try:
        return mathml(tex)
    except ValueError:
        return f"<span>{escaped(TOO_LONG)}</span>"


def _line_html(line: Line) -> str:
    if isinstance(line, str):
        return f"<p>{prose(line)}</p>"
    return f'<div class="line">{"".join(map(_term_html, line))}</div>'


def _why_not_written(session: Session) -> str:
    """What is shown in place of a step that has not been written out."""
    typed = session.experiment.typed
    if typed and not session.board.can_write(typed):
        return tr("This page has only the derivations that were published with it.")
    if session.board.busy:
        return tr("Deriving…")
    return tr("This is too long to write out. The motion does not need it.")


def _lines(session: Session, step: str) -> list[Line]:
    system = session.experiment.system
    if step in NUMERICAL_STEPS and session.limits.hidden:
        return [tr("These numbers are left out, since they would give a hidden value away.")]
    if step in NUMERICAL_STEPS and isinstance(system, Typed):
        return numerical_lines(system, step)
    return session.board.lines.get(step) or [_why_not_written(session)]


def show_derivation(page: Document, session: Session) -> None:
    """Show the steps so far, or hide the derivation if it is closed."""
    titles = session.experiment.scene.derivation
    reached = session.experiment.view.derivation  # the name of the last step to show
    page.set("derivation", "hidden", not reached)
    if not reached:
        return
    steps = list(titles)
    if reached in titles:  # at another size, a family may have no members and so no step
        del steps[steps.index(reached) + 1 :]
    sections = []
    for step in steps:
        body = "".join(map(_line_html, _lines(session, step)))
        sections.append(f"<section><h3>{escaped(titles[step])}</h3>{body}</section>")
    page.set("derived", "innerHTML", f"<div>{''.join(sections)}</div>")
    # Translators: This counts the steps of a derivation, as in "2 of 5".
    page.text("derivation-place", tr("{number} of {total}", number=len(steps), total=len(titles)))
    page.tell("derived", [reached, len(session.board.lines)])
