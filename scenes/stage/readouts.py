"""The numbers beside the view, and the energy bars."""

import math
from html import escape
from typing import Any

import numpy as np

from physics.measurement import WAITING
from physics.theory.formula import Missing
from scenes.stage.document import Page
from scenes.stage.plots import ENERGIES, Quantity, Rows
from scenes.stage.scene import Scene
from scenes.stage.typeset import typeset
from scenes.wording import spaced


def reading(value: object, quantity: Quantity, typical: float) -> str:
    """Four figures, but no finer than suits a typical value, so that digits keep their places and noise reads 0."""
    if not isinstance(value, float):
        return "…" if value is None or value == WAITING else "n/a"
    if not math.isfinite(value):
        raise ArithmeticError(f"{quantity.title} is not a finite number")
    places = 3 - math.floor(math.log10(max(abs(value), typical)))
    places = {"°": min(places, 1), "": 0}.get(quantity.unit, places)
    text = f"{round(value, places) + 0.0:.{max(places, 0)}f}" if -3 < places < 8 else f"{value:.2e}"
    return text.replace("-", "−") + spaced(quantity.unit)


class Readouts:
    def __init__(self, page: Page, parent: str, scene: type[Scene[Any]]) -> None:
        self._page = page
        self._scene: Scene[Any] | None = None
        self._typical: list[float] = []
        self._values = []
        for i, quantity in enumerate(scene.readouts):
            css = f"readout {'large' * (i < 2)} {quantity.color}-ink"
            row = page.add(parent, css, f"<span>{typeset(quantity.title)}</span>", readout=quantity.title)
            self._values.append(page.add(row, "value", tag="b"))
        if scene.footnote:
            page.add(parent, "footnote", escape(scene.footnote))

    def update(self, scene: Scene[Any], now: Rows) -> None:
        if scene is not self._scene:
            self._scene, self._typical = scene, [_typical(scene, quantity) for quantity in scene.readouts]
        for element, quantity, typical in zip(self._values, scene.readouts, self._typical, strict=True):
            value = quantity.value(scene, now)
            self._page.text(element, reading(value, quantity, typical))
            self._page.set(element, "title", value.reason if isinstance(value, Missing) else "")


def _typical(scene: Scene[Any], quantity: Quantity) -> float:
    """Energies and momenta can be tiny in SI, so those with the same unit take their size from the start."""
    if not quantity.unit.startswith(("J", "kg")):
        return 1.0
    values = [other.value(scene, scene.system.start) for other in scene.readouts if other.unit == quantity.unit]
    size = max(abs(value) for value in values)
    return size if size > 1e-12 else 1.0


class EnergyBars:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._scene: Scene[Any] | None = None
        self._low = self._high = 0.0
        self._bars = []
        self._title = page.add("bars", "footnote")
        for quantity in ENERGIES:
            row = page.add("bars", f"bar {quantity.color}-ink", f"<span>{quantity.label}</span>", bar=quantity.label)
            self._bars.append((page.add(row, "value", tag="b"), page.add(page.add(row, "track"), "fill")))

    def update(self, scene: Scene[Any], now: Rows, numbers: bool) -> None:
        """All four bars share one scale, found by a look at the first few cycles and widened if need be."""
        energies = scene.energies.ys
        if scene is not self._scene:
            self._page.text(self._title, scene.energies.title)
            rows = scene.trajectory.sample(np.linspace(0, 12 / scene.system.rate, 50))
            seen = np.array([quantity.value(scene, rows) for quantity in energies])
            self._scene, self._low, self._high = scene, min(seen.min(), 0), max(seen.max(), 1e-12)
        values = [quantity.value(scene, now) for quantity in energies]
        self._low, self._high = min(self._low, *values), max(self._high, *values)
        span = self._high - self._low
        for (number, fill), quantity, value in zip(self._bars, energies, values, strict=True):
            if numbers:  # only along with the readouts, or the two would disagree
                self._page.text(number, reading(value, quantity, span))
            left, width = (min(value, 0) - self._low) / span, abs(value) / span
            self._page.set(fill, "style", f"left: {left:.1%}; width: {width:.1%}")
