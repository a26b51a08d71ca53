"""Shows the result of a motion that an event has ended, while the picture rests on its last moment."""

from html import escape

from physics.analysis.theory import formulas
from scenes.declare.text.wording import formula_phrase, significant
from scenes.declare.timing import TIME_UNITS
from scenes.display.document import Document
from scenes.motion import Motion

MOST_RESULTS = 3
DIGITS = 4


def _results(motion: Motion) -> list[str]:
    """What the file measures at events, as HTML."""
    results = []
    for name, formula in formulas(motion.system).items():
        if formula.is_at_event and isinstance(value := motion.measured.get(name), float):
            number = formula_phrase(formula, value, DIGITS, True, motion.units.of_theory)
            results.append(f"<b>{escape(formula.label)}: {escape(number)}</b>")
    return results[:MOST_RESULTS]


def show_ending(page: Document, motion: Motion, t: float, is_asking: bool) -> None:
    """Say when and why the motion has ended, if it has by the time t (s). An open question keeps the results hidden."""
    lines = []
    if motion.stop and motion.has_ended_by(t):
        when = f"{significant(motion.stop.t / TIME_UNITS[motion.pace.unit], DIGITS)}\xa0{motion.pace.unit}"
        lines = [] if is_asking else _results(motion)
        lines.append(f"<span>It ends at {when}, when {escape(motion.stop.cause)}.</span>")
    page.set("ending", "innerHTML", "".join(lines))
