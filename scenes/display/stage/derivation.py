"""The derivation on the stage: every step up to the one that the lecturer has reached."""

from html import escape

from physics.typed.interface import Line
from scenes.declare.text.typeset import mathml
from scenes.display.document import Document
from scenes.session.session import Session


def _piece(tex: str) -> str:
    try:
        return mathml(tex)
    except ValueError:
        return "<span>(a term too long to write out)</span>"


def _lines(lines: list[Line]) -> str:
    return "".join(f'<div class="line">{"".join(map(_piece, line))}</div>' for line in lines)


def show_derivation(page: Document, session: Session) -> None:
    titles, reached, board = session.experiment.scene.derivation, session.experiment.view.derivation, session.board
    page.set("derivation", "hidden", not reached)
    if not reached:
        return
    steps = list(titles)[: list(titles).index(reached) + 1]
    waiting = "<p>Deriving…</p>" if board.busy else "<p>This is too long to write out. The motion does not need it.</p>"
    if (typed := session.experiment.typed) and not board.can_write(typed):
        waiting = "<p>This page has only the derivations that were published with it.</p>"
    bodies = {step: _lines(board.lines[step]) if step in board.lines else waiting for step in steps}
    sections = (f"<section><h3>{escape(titles[step])}</h3>{body}</section>" for step, body in bodies.items())
    page.set("derived", "innerHTML", f"<div>{''.join(sections)}</div>")
    page.text("derivation-place", f"{len(steps)} of {len(titles)}")
    page.tell("derived", [reached, len(board.lines)])
