"""Gives the values that a step's text quotes from the moment at which the step pauses."""

import math
from functools import cached_property

import numpy as np

from physics.analysis import first_crossing
from physics.model import Rows, System
from physics.model.numerals import shown_unit
from physics.model.parameters import Unit
from physics.translation import tr
from scenes.declare.picture.drawing import moment
from scenes.declare.quantities import TIME, Quantity
from scenes.declare.text.wording import phrase
from scenes.motion import Motion
from scenes.systems.catalogue import scene_of

NEGLIGIBLE = 1e-7  # A value below this share of its column's size just before the pause is quoted as 0.


class ValuesAtPause:
    """A system's columns at a step's pause, for its text to quote. The motion is computed only if one is asked for."""

    def __init__(self, system: System, pause: float | None) -> None:
        self._system, self._pause = system, pause
        self.columns = system.columns | system.extras

    @cached_property
    def _motion(self) -> Motion:
        return Motion(scene_of(type(self._system)), self._system)

    @cached_property
    def _row(self) -> Rows:
        """The columns at the pause. A ValueError says why there are none."""
        if self._pause is None:
            raise ValueError(tr('the step does not pause; add a line like pause = "2 s"'))
        motion = self._motion
        if self._pause > (horizon := first_crossing.horizon(motion.trajectory)):
            raise ValueError(
                tr("a value can be quoted only from the first {seconds:.3g} s; pause sooner", seconds=horizon)
            )
        rows = motion.sample([self._pause])
        if self._pause > motion.end:
            raise ValueError(
                tr("the motion stops at {seconds:.3g} s, before the pause; pause sooner", seconds=motion.end)
            )
        return moment(self._system, rows)

    def _quantity(self, name: str) -> Quantity:
        """Describe a column by its readout if it has one, so that the text and the screen agree in unit and turn."""
        if name == "t":
            return TIME
        if (readout := self._motion.scene.readouts.get(name)) and not readout.measured:
            return readout
        unit, factor = shown_unit(self.columns[name].unit)
        return Quantity(name, "", unit, "text", lambda _, row: row[name] * factor)

    def written(self, name: str, digits: int) -> str:
        """Write a column's value with its unit, or raise a ValueError that says why it has none."""
        row, quantity = self._row, self._motion.units.quantity(self._quantity(name))
        if quantity.in_words:
            return quantity.in_words(self._system, row)
        value = quantity.value(self._system, row)
        if not isinstance(value, float) or not math.isfinite(value):
            raise ValueError(tr("it has no value at that moment; remove it or change the pause"))
        # A rate at a turning point is zero, but is found only to within the rounding of the pause's time.
        around = self._motion.sample(np.maximum(row["t"] - np.linspace(0, 1, 5) / self._motion.trajectory.rate, 0))
        nearby = (quantity.value(self._system, moment(self._system, around, index)) for index in range(5))
        size = max(abs(other) for other in nearby if isinstance(other, float))
        return phrase(quantity.wrapped(value) if abs(value) > NEGLIGIBLE * size else 0.0, Unit(quantity.unit), digits)
