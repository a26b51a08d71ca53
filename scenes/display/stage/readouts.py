"""The numbers beside the view, and the energy bars."""

import math
from collections.abc import Sequence

import numpy as np

from physics.analysis.comparison import WAITING
from physics.analysis.theory import Missing
from physics.model import Rows, System
from physics.model.numerals import spaced
from physics.model.parameters import DEGREES
from physics.translation import numeral, tr
from scenes.declare import Quantity, Scene
from scenes.declare.text.typeset import escaped, mathml
from scenes.display.document import Document
from scenes.motion import Motion

ROUNDING = 1e-12  # a value below this, in the unit that is shown, is only rounding noise
SMALL = 0.01  # readouts that start below this get more decimal places
# Translators: This stands in place of a number that does not exist. Keep it very short.
NOT_AVAILABLE = tr("n/a")


def reading(value: object, quantity: Quantity, typical: float) -> str:
    """A readout's value as text, with its unit.

    It has four figures, but no more decimal places than the `typical` value would have. So the digits keep their places
    as the value changes, and rounding noise reads as 0.
    """
    if not isinstance(value, float):
        return "…" if value is None or value == WAITING else NOT_AVAILABLE
    if not math.isfinite(value):
        raise ArithmeticError(tr("{quantity} is not a finite number", quantity=quantity.title))
    if quantity.wraps is not None:
        # An angle is rounded before it is wrapped, or 359.97° would read 360.0°. A small one keeps its figures,
        # unless the turn starts at zero.
        keeps_figures = max(abs(value), typical) < 1 and quantity.wraps != 0
        value = quantity.wrapped(value if keeps_figures else round(value, 1))
    places = 3 - math.floor(math.log10(max(abs(value), typical)))
    if quantity.whole:
        places = 0
    elif quantity.unit == DEGREES.name:
        places = min(places, 1)
    text = f"{round(value, places) + 0.0:.{max(places, 0)}f}" if -3 < places < 8 else f"{value:.2e}"
    return numeral(text.replace("-", "−")) + spaced(quantity.unit)


def _first_cycles(motion: Motion) -> Rows:
    return motion.sample(np.linspace(0, 12 / motion.trajectory.rate, 50))


def titled(quantity: Quantity) -> str:
    """A quantity's label and symbol, as HTML."""
    return f"{escaped(quantity.words)} {mathml(quantity.symbol) if quantity.symbol else ''}".strip()


class Readouts:
    """A row for each of a scene's readouts."""

    def __init__(self, page: Document, parent: str, scene: Scene) -> None:
        self._page = page
        self._motion: Motion | None = None
        self._quantities: dict[str, tuple[Quantity, float]] = {}  # each in the unit shown, with its typical value
        self._rows: dict[str, str] = {}  # the element of each readout's row
        self._values: dict[str, str] = {}  # the element of each readout's value
        self.shown: Sequence[str] = ()
        self.texts: dict[str, str] = {}  # what each of those reads
        for name, quantity in scene.readouts.items():
            css, label = f"readout {quantity.color}-ink", f"<span>{titled(quantity)}</span>"
            self._rows[name] = page.add(parent, css, label, readout=name)
            self._values[name] = page.add(self._rows[name], "value", tag="b")
        self._footnote = page.add(parent, "footnote", escaped(scene.footnote))

    def show(self, names: Sequence[str]) -> None:
        """Show these readouts in this order, and hide the rest."""
        self.shown = names
        for name, row in self._rows.items():
            self._page.set(row, "style", f"order: {names.index(name) if name in names else 0}")
            self._page.set(row, "hidden", name not in names)
        self._page.set(self._footnote, "hidden", len(names) < len(self._rows))

    def update(self, motion: Motion, now: Rows) -> None:
        """Write the present value of each readout that is shown."""
        if motion is not self._motion:
            fitted = {name: motion.units.quantity(quantity) for name, quantity in motion.scene.readouts.items()}
            others = list(fitted.values())
            self._quantities = {name: (one, _typical(motion.system, one, others)) for name, one in fitted.items()}
            self._motion = motion
        self.texts = {}
        for name in self.shown:
            quantity, typical = self._quantities[name]
            element = self._values[name]
            if quantity.in_words:
                self.texts[name] = quantity.in_words(motion.system, now)
            else:
                value = quantity.value(motion.system, motion.measured if quantity.measured else now)
                self.texts[name] = reading(value, quantity, typical)
                self._page.tooltip(element, value.reason if isinstance(value, Missing) else "")
            self._page.text(element, self.texts[name])


def _typical(system: System, quantity: Quantity, readouts: list[Quantity]) -> float:
    """The size that sets a readout's decimal places.

    Readouts in the same unit are read together, so they share the greatest of their starting values. That is used if
    it is small, or if they are energies or momenta, whose digits must line up to be added. Otherwise the size is 1.
    """
    group = [other for other in readouts if other.unit == quantity.unit]
    values = [other.value(system, system.start) for other in group if not other.measured]
    size = max((abs(value) for value in values if isinstance(value, float)), default=0.0)
    if size > ROUNDING and (size < SMALL or any(other.adds_up for other in group)):
        return size
    return 1.0


class EnergyBars:
    """A bar and a number for each of a scene's energies."""

    def __init__(self, page: Document, parent: str, scene: Scene) -> None:
        self._page = page
        self._motion: Motion | None = None
        self._energies: list[Quantity] = []
        self._low = self._high = 0.0
        self._bars: list[tuple[str, str]] = []  # for each bar, the elements of its number and of its filled part
        page.add(parent, "footnote", escaped(scene.energies.title if scene.energies else ""))
        for quantity in scene.energies.ys if scene.energies else ():
            label = f"<span>{escaped(quantity.label)}</span>"
            row = page.add(parent, f"bar {quantity.color}-ink", label)
            self._bars.append((page.add(row, "value", tag="b"), page.add(page.add(row, "track"), "fill")))

    def update(self, motion: Motion, now: Rows, numbers: bool) -> None:
        """Set the bars' lengths, and their numbers too if `numbers` is true.

        The bars share one scale. It is taken from the first few cycles, and widened if a bar later outgrows it.
        """
        if motion is not self._motion and motion.scene.energies:
            self._energies = [motion.units.quantity(quantity) for quantity in motion.scene.energies.ys]
            rows = _first_cycles(motion)
            seen = np.array([quantity.value(motion.system, rows) for quantity in self._energies])
            self._low, self._high = min(seen.min(), 0), max(seen.max(), ROUNDING)
            self._motion = motion
        values = [quantity.value(motion.system, now) for quantity in self._energies]
        self._low, self._high = min(self._low, *values), max(self._high, *values)
        span = self._high - self._low
        for (number, fill), quantity, value in zip(self._bars, self._energies, values, strict=True):
            if numbers:  # they change only when the readouts do, or the two would disagree
                self._page.text(number, reading(value, quantity, span))
            left, width = (min(value, 0) - self._low) / span, abs(value) / span
            self._page.set(fill, "style", f"left: {left:.1%}; width: {width:.1%}")
