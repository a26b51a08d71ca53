"""The Theory tab: each formula, its prediction, the measurement, and the difference."""

from collections.abc import Callable, Sequence
from html import escape

from physics.analysis.comparison import percent_off
from physics.analysis.theory import Missing, Value, applicable, formulas, predictions
from physics.model import System
from physics.model.parameters import Unit
from scenes.declare.text.typeset import mathml
from scenes.declare.text.wording import shown_unit, significant, told
from scenes.display.document import Document
from scenes.motion import Motion

DIGITS, ALL_DIGITS = 4, 10
AGREES = 0.005  # %: less than four figures can show
ROWS = "Predicted", "Measured", "Difference"


def verdict(
    system: System, name: str, measured: Value | None, digits: int = DIGITS, shown: Callable[[str], Unit] = shown_unit
) -> tuple[str, str, str]:
    """The three rows' texts. An empty one is left out."""
    predicted, formula = predictions(system)[name], formulas(system)[name]
    if isinstance(predicted, Missing):
        return f"does not apply: {predicted.reason}", "", ""
    expected = told(formula, predicted, digits, True, shown)
    seen = "" if measured is None else told(formula, measured, digits, True, shown)
    percent = percent_off(system, name, measured)
    if percent is None:
        return expected, seen, "agrees" if seen == expected else ""
    if abs(percent) < AGREES and digits == DIGITS:
        return expected, seen, "agrees"
    return expected, seen, f"{'+' * (percent > 0)}{significant(percent, 3)}\xa0%"


class Blackboard:
    """Its cards are made when they are first shown."""

    def __init__(self, page: Document, parent: str, system: System) -> None:
        self._page, self._parent, self._formulas = page, parent, formulas(system)
        self._measured: object = None
        self._digits = 0
        self._cards: dict[str, str] = {}
        self._cells: dict[str, list[tuple[str, str]]] = {}

    def show(self, system: System, only: Sequence[str], cited: Sequence[str]) -> None:
        """Only these formulas, or else those that describe this motion and those that a launch or an answer cites."""
        page = self._page
        usual = {name for name in applicable(system) if self._formulas[name].has_card} | set(cited)
        for name, formula in self._formulas.items():
            if name not in self._cards:
                markup = f'<h3>{escape(formula.label)}</h3><div class="formula">{mathml(formula.text)}</div>'
                self._cards[name] = card = page.add(self._parent, "card", markup, formula=name)
                rows = [page.add(card, "result", f"<span>{row}</span>", row=row.lower()) for row in ROWS]
                self._cells[name] = [(row, page.add(row, "value", tag="b")) for row in rows]
            page.set(self._cards[name], "hidden", name not in (only or usual))

    def update(self, motion: Motion, all_digits: bool) -> None:
        digits = ALL_DIGITS if all_digits else DIGITS
        if motion.measured is self._measured and digits == self._digits:
            return
        self._measured, self._digits = motion.measured, digits
        for name, cells in self._cells.items():
            texts = verdict(motion.system, name, motion.measured.get(name), digits, motion.units.of_theory)
            for (row, value), text in zip(cells, texts, strict=True):
                kind = "agrees" if text == "agrees" else "" if text[:1] in "+−0123456789" else "words"
                self._page.set(row, "hidden", not text)
                self._page.set(value, "className", f"value {kind}")
                self._page.text(value, text)
