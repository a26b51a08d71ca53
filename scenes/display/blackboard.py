"""The Theory tab: each formula, its prediction, the measurement, and the difference."""

from html import escape

from physics.analysis.measurement import percent_off
from physics.analysis.theory import Missing, Value, formulas, predictions
from physics.model import System
from scenes.declare.wording import phrase, significant
from scenes.display.document import Document
from scenes.display.typeset import typeset
from scenes.motion import Motion

DIGITS = 7
ROWS = "Predicted", "Measured", "Difference"


def verdict(system: System, name: str, measured: Value | None) -> tuple[str, str, str]:
    """The three rows' texts. An empty one is left out."""
    predicted, formula = predictions(system)[name], formulas(system)[name]
    if isinstance(predicted, Missing):
        return f"does not apply: {predicted.reason}", "", ""
    seen = "" if measured is None else phrase(measured, formula.unit, DIGITS)
    return (
        phrase(predicted, formula.unit, DIGITS, formula.if_empty),
        seen,
        _percent(percent_off(system, name, measured)),
    )


def _percent(percent: float | None) -> str:
    if percent is None:
        return ""
    return "under 0.00001\xa0%" if abs(percent) < 1e-5 else f"{'+' * (percent > 0)}{significant(percent, 3)}\xa0%"


class Blackboard:
    def __init__(self, page: Document, parent: str, system: System) -> None:
        self._page = page
        self._shown: object = None
        self._cells: dict[str, list[tuple[str, str]]] = {}
        for name, formula in formulas(system).items():
            markup = f'<h3>{escape(formula.label)}</h3><div class="formula">{typeset(formula.text)}</div>'
            card = page.add(parent, "card", markup, formula=name)
            rows = [page.add(card, "result", f"<span>{row}</span>", row=row.lower()) for row in ROWS]
            self._cells[name] = [(row, page.add(row, "value", tag="b")) for row in rows]

    def update(self, motion: Motion) -> None:
        if motion.measured is self._shown:
            return
        self._shown = motion.measured
        for name in formulas(motion.system):
            texts = verdict(motion.system, name, motion.measured.get(name))
            for (row, value), text in zip(self._cells[name], texts, strict=True):
                self._page.set(row, "hidden", not text)
                self._page.set(value, "className", "value" if text[:1] in "+−0123456789" else "value words")
                self._page.text(value, text)
