"""The moment at which a lesson's step pauses, by a time or an event, and the values that its text quotes there."""

import math
import re
from functools import cached_property

import numpy as np

from physics.analysis import first_crossing
from physics.model import Rows, System
from physics.model.names import choose, shown
from physics.model.parameters import SMALLEST, Parameter, Unit
from physics.model.units import read_value
from physics.reading.recipe import multiple_of
from physics.solver.trajectory import Trajectory
from scenes.declare.picture.drawing import moment
from scenes.declare.quantities import TIME as CLOCK
from scenes.declare.quantities import Quantity
from scenes.declare.text.wording import phrase, shown_unit
from scenes.motion import Motion
from scenes.systems.catalogue import scene_of

TIME = Parameter("Pause", "s", low=SMALLEST)
ZERO = 1e-7  # of a column's size just before the pause: anything smaller is quoted as 0
SENSES = {"max": 1, "greatest": 1, "min": -1, "least": -1}
FORMS = 'write a time like "1.5 s" or "0.5 nutation_period", or an event like "max theta" or "theta = 90 deg"'


def pause_time(value: object, system: System) -> float:
    """In s."""
    text = value.strip()[:200] if isinstance(value, str) else ""
    columns = system.columns | system.extras
    name, equals, level = text.partition("=")
    extreme = re.fullmatch(rf"({'|'.join(SENSES)})[\s(]+([^)]+)\)?", text, re.IGNORECASE)
    if not (equals or extreme):
        return _time(value, system)
    typed = extreme[2] if extreme else name
    labelled = [key for key, one in columns.items() if one.label.lower() == typed.strip().lower()]
    is_label = len(labelled) == 1 and not system.spelling(typed, columns)
    column = labelled[0] if is_label else choose(f"{system.name} column", typed, columns, system.spelling)
    trajectory = Trajectory(system)
    if extreme:
        found = first_crossing.turns(trajectory, column, SENSES[extreme[1].lower()])
    else:
        wanted = read_value(column, level.lstrip("= "), Parameter(column, columns[column].unit))
        found = first_crossing.reaches(trajectory, column, wanted)
    if found is None:
        is_bare_angle = not extreme and columns[column].unit == "rad" and text[-1].isdigit()
        raise ValueError(
            f"pause = {shown(value)} does not happen in the first {first_crossing.horizon(trajectory):.3g} s; "
            + ("a plain angle is in radians, so for degrees add deg" if is_bare_angle else "choose another, or a time")
        )
    return found


def _time(value: object, system: System) -> float:
    if multiple := multiple_of(system, value):
        return float(TIME.checked("pause", multiple.value(system, "pause", "s")))
    if isinstance(value, bool) or (isinstance(value, str) and not re.search(r"\d", value)):
        raise ValueError(f"pause = {shown(value)} is not a moment; {FORMS}")
    return read_value("pause", value, TIME)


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
        if self._pause is None:
            raise ValueError('the step does not pause; add a line like pause = "2 s"')
        motion = self._motion
        if self._pause > (horizon := first_crossing.horizon(motion.trajectory)):
            raise ValueError(f"a value can be quoted only from the first {horizon:.3g} s; pause sooner")
        rows = motion.sample([self._pause])
        if self._pause > motion.end:
            raise ValueError(f"the motion stops at {motion.end:.3g} s, before the pause; pause sooner")
        return moment(self._system, rows)

    def _quantity(self, name: str) -> Quantity:
        """The column's readout if it has one, so that the text and the screen agree in the unit and the turn."""
        if name == "t":
            return CLOCK
        if (readout := self._motion.scene.readouts.get(name)) and not readout.measured:
            return readout
        unit, factor = shown_unit(self.columns[name].unit)
        return Quantity(name, "", unit, "text", lambda _, row: row[name] * factor)

    def told(self, name: str, digits: int) -> str:
        """A column's value with its unit, or a ValueError that says why it has none."""
        row, quantity = self._row, self._motion.units.quantity(self._quantity(name))
        value = quantity.value(self._system, row)
        if not isinstance(value, float) or not math.isfinite(value):
            raise ValueError("it has no value at that moment; remove it or change the pause")
        # A rate at a turning point is zero, but is found only to within the rounding of the pause's time.
        around = self._motion.sample(np.maximum(row["t"] - np.linspace(0, 1, 5) / self._motion.trajectory.rate, 0))
        nearby = (quantity.value(self._system, moment(self._system, around, index)) for index in range(5))
        size = max(abs(other) for other in nearby if isinstance(other, float))
        return phrase(quantity.wrapped(value) if abs(value) > ZERO * size else 0.0, Unit(quantity.unit), digits)
