"""The numbers beside the view, and the energy bars."""

import math
from collections.abc import Sequence
from html import escape

import numpy as np

from physics.analysis.comparison import WAITING
from physics.analysis.theory import Missing
from physics.model import Rows
from scenes.declare import Quantity, Scene
from scenes.declare.text.typeset import mathml
from scenes.declare.text.wording import spaced
from scenes.display.document import Document
from scenes.motion import Motion

ROUNDING = 1e-12  # a value below this, in units that fit, is only noise


def reading(value: object, quantity: Quantity, typical: float) -> str:
    """Four figures, but no finer than suits a typical value, so that digits keep their places and noise reads 0."""
    if not isinstance(value, float):
        return "…" if value is None or value == WAITING else "n/a"
    if not math.isfinite(value):
        raise ArithmeticError(f"{quantity.title} is not a finite number")
    if quantity.wraps is not None:
        is_fine = max(abs(value), typical) < 1 and quantity.wraps
        value = quantity.wrapped(value if is_fine else round(value, 1))  # or 359.97° would read 360.0°
    places = 3 - math.floor(math.log10(max(abs(value), typical)))
    if quantity.whole:
        places = 0
    elif quantity.unit == "°":
        places = min(places, 1)
    text = f"{round(value, places) + 0.0:.{max(places, 0)}f}" if -3 < places < 8 else f"{value:.2e}"
    return text.replace("-", "−") + spaced(quantity.unit)


def _first_cycles(motion: Motion) -> Rows:
    return motion.sample(np.linspace(0, 12 / motion.trajectory.rate, 50))


def titled(quantity: Quantity) -> str:
    """Its label and its symbol, as HTML."""
    return f"{escape(quantity.words)} {mathml(quantity.symbol) if quantity.symbol else ''}".strip()


class Readouts:
    def __init__(self, page: Document, parent: str, scene: Scene) -> None:
        self._page = page
        self._motion: Motion | None = None
        self._quantities: dict[str, tuple[Quantity, float]] = {}  # in units that fit, each with its typical value
        self._rows, self._values = {}, {}
        self._shown: Sequence[str] = ()
        for name, quantity in scene.readouts.items():
            css, label = f"readout {quantity.color}-ink", f"<span>{titled(quantity)}</span>"
            self._rows[name] = page.add(parent, css, label, readout=name)
            self._values[name] = page.add(self._rows[name], "value", tag="b")
        self._footnote = page.add(parent, "footnote", escape(scene.footnote))

    def show(self, names: Sequence[str]) -> None:
        self._shown = names
        for name, row in self._rows.items():
            self._page.set(row, "style", f"order: {names.index(name) if name in names else 0}")
            self._page.set(row, "hidden", name not in names)
        self._page.set(self._footnote, "hidden", len(names) < len(self._rows))

    def update(self, motion: Motion, now: Rows) -> None:
        if motion is not self._motion:
            fitted = {name: motion.units.quantity(quantity) for name, quantity in motion.scene.readouts.items()}
            others = list(fitted.values())
            self._motion, self._quantities = motion, {n: (q, _typical(motion, q, others)) for n, q in fitted.items()}
        for name in self._shown:
            (quantity, typical), element = self._quantities[name], self._values[name]
            value = quantity.value(motion.system, motion.measured if quantity.measured else now)
            self._page.text(element, reading(value, quantity, typical))
            self._page.set(element, "title", value.reason if isinstance(value, Missing) else "")


def _typical(motion: Motion, quantity: Quantity, others: list[Quantity]) -> float:
    """Quantities in one unit are read together, so they take their size from the greatest of them at the start.

    That size counts if it is small, and for energies and momenta, whose digits must line up to be added.
    """
    system = motion.system
    values = [
        other.value(system, system.start) for other in others if other.unit == quantity.unit and not other.measured
    ]
    size = max((abs(value) for value in values if isinstance(value, float)), default=0.0)
    counts = size < 0.01 or "J" in quantity.unit or "kg" in quantity.unit
    return size if counts and size > ROUNDING else 1.0


class EnergyBars:
    def __init__(self, page: Document, parent: str, scene: Scene) -> None:
        self._page = page
        self._motion: Motion | None = None
        self._energies: list[Quantity] = []
        self._low = self._high = 0.0
        self._bars = []
        page.add(parent, "footnote", escape(scene.energies.title if scene.energies else ""))
        for quantity in scene.energies.ys if scene.energies else ():
            label = f"<span>{escape(quantity.label)}</span>"
            row = page.add(parent, f"bar {quantity.color}-ink", label, bar=quantity.label)
            self._bars.append((page.add(row, "value", tag="b"), page.add(page.add(row, "track"), "fill")))

    def update(self, motion: Motion, now: Rows, numbers: bool) -> None:
        """The bars share one scale, found by a look at the first few cycles and widened if need be."""
        if motion is not self._motion and motion.scene.energies:
            self._energies = [motion.units.quantity(quantity) for quantity in motion.scene.energies.ys]
            rows = _first_cycles(motion)
            seen = np.array([quantity.value(motion.system, rows) for quantity in self._energies])
            self._motion, self._low, self._high = motion, min(seen.min(), 0), max(seen.max(), ROUNDING)
        values = [quantity.value(motion.system, now) for quantity in self._energies]
        self._low, self._high = min(self._low, *values), max(self._high, *values)
        span = self._high - self._low
        for (number, fill), quantity, value in zip(self._bars, self._energies, values, strict=True):
            if numbers:  # only along with the readouts, or the two would disagree
                self._page.text(number, reading(value, quantity, span))
            left, width = (min(value, 0) - self._low) / span, abs(value) / span
            self._page.set(fill, "style", f"left: {left:.1%}; width: {width:.1%}")
