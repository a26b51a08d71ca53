"""Shows a typed system's derivation on the stage, up to the step that the lecturer has reached."""

from html import escape

from physics.typed.interface import Line
from scenes.declare.text.typeset import mathml
from scenes.display.document import Document
from scenes.session.session import Session


def _term_html(tex: str) -> str:
    try:
        return mathml(tex)
    except ValueError:
        return "<span>(a term too long to write out)</span>"


def _lines_html(lines: list[Line]) -> str:
    return "".join(f'<div class="line">{"".join(map(_term_html, line))}</div>' for line in lines)


def _why_not_written(session: Session) -> str:
    """What is shown in place of a step that has not been written out."""
    typed = session.experiment.typed
    if typed and not session.board.can_write(typed):
        return "This page has only the derivations that were published with it."
    if session.board.busy:
        return "Deriving…"
    return "This is too long to write out. The motion does not need it."


def show_derivation(page: Document, session: Session) -> None:
    """Show the steps so far, or hide the derivation if it is closed."""
    titles = session.experiment.scene.derivation
    reached = session.experiment.view.derivation  # the name of the last step to show
    page.set("derivation", "hidden", not reached)
    if not reached:
        return
    written = session.board.lines
    steps = list(titles)[: list(titles).index(reached) + 1]
    sections = []
    for step in steps:
        body = _lines_html(written[step]) if step in written else f"<p>{_why_not_written(session)}</p>"
        sections.append(f"<section><h3>{escape(titles[step])}</h3>{body}</section>")
    page.set("derived", "innerHTML", f"<div>{''.join(sections)}</div>")
    page.text("derivation-place", f"{len(steps)} of {len(titles)}")
    page.tell("derived", [reached, len(written)])
