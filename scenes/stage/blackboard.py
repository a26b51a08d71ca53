"""The Theory tab: each formula, its prediction, the measurement, and the difference."""

from html import escape
from typing import Any

from physics.measurement import compare
from physics.system import System
from physics.theory import formulas
from physics.theory.formula import Missing, Value
from scenes.stage.document import Page
from scenes.stage.scene import Scene
from scenes.stage.typeset import typeset
from scenes.wording import figures, phrase

DIGITS = 7
ROWS = "Predicted", "Measured", "Difference"


def verdict(predicted: Value, measured: Value | None, unit: str) -> tuple[str, str, str]:
    """The three rows' texts. An empty one is left out."""
    if isinstance(predicted, Missing):
        return f"does not apply: {predicted.reason}", "", ""
    difference = ""
    if compared := compare(predicted, measured):
        percent = compared[1]
        difference = "under 0.00001\xa0%" if abs(percent) < 1e-5 else f"{'+' * (percent > 0)}{figures(percent, 3)}\xa0%"
    return phrase(predicted, unit, DIGITS), "" if measured is None else phrase(measured, unit, DIGITS), difference


class Blackboard:
    def __init__(self, page: Page, parent: str, system: System) -> None:
        self._page = page
        self._shown: object = None
        self._cells: dict[str, list[tuple[str, str]]] = {}
        for name, formula in formulas(system).items():
            markup = f'<h3>{escape(formula.label)}</h3><div class="formula">{typeset(formula.text)}</div>'
            card = page.add(parent, "card", markup, formula=name)
            rows = [page.add(card, "result", f"<span>{row}</span>", row=row.lower()) for row in ROWS]
            self._cells[name] = [(row, page.add(row, "value", tag="b")) for row in rows]

    def update(self, scene: Scene[Any]) -> None:
        if scene.measured is self._shown:
            return
        self._shown = scene.measured
        for name, formula in formulas(scene.system).items():
            texts = verdict(scene.predicted[name], scene.measured.get(name), formula.unit)
            for (row, value), text in zip(self._cells[name], texts, strict=True):
                self._page.set(row, "hidden", not text)
                self._page.set(value, "className", "value" if text[:1] in "+−0123456789" else "value words")
                self._page.text(value, text)
