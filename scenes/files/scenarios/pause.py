"""Finds the moment at which a lesson's step pauses, and the values that the step's text quotes from that moment."""

import math
import re
from functools import cached_property

import numpy as np

from physics.analysis import first_crossing
from physics.model import Rows, System
from physics.model.names import choose, shown
from physics.model.parameters import SMALLEST, Parameter, Unit
from physics.model.values import read_value
from physics.reading.recipe import multiple_of
from physics.solver.trajectory import Trajectory
from physics.typed import Typed
from physics.typed.interface import event_time
from scenes.declare.picture.drawing import moment
from scenes.declare.quantities import TIME, Quantity
from scenes.declare.text.wording import phrase, shown_unit
from scenes.motion import Motion
from scenes.systems.catalogue import scene_of

PAUSE = Parameter("Pause", "s", low=SMALLEST)
NEGLIGIBLE = 1e-7  # A value below this share of its column's size just before the pause is quoted as 0.
SIGN_OF_EXTREME = {"max": 1, "greatest": 1, "min": -1, "least": -1}
_EXTREME = re.compile(rf"(?P<word>{'|'.join(SIGN_OF_EXTREME)})[\s(]+(?P<column>[^)]+)\)?", re.IGNORECASE)


def pause_time(value: object, system: System) -> float:
    """Read a step's pause, which is a time, an event, or an extreme or a level of a column. Return its time (s)."""
    text = value.strip()[:200] if isinstance(value, str) else ""
    typed_column, equals, level = text.partition("=")
    extreme = _EXTREME.fullmatch(text)
    if isinstance(system, Typed) and not (equals or extreme) and (t := event_time(system, text)) is not None:
        return t
    if not (equals or extreme):
        return _typed_time(value, system)
    column = _column(extreme["column"] if extreme else typed_column, system)
    unit = (system.columns | system.extras)[column].unit
    trajectory = Trajectory(system)
    if extreme:
        found = first_crossing.time_of_extremum(trajectory, column, SIGN_OF_EXTREME[extreme["word"].lower()])
    else:
        wanted = read_value(column, level.lstrip("= "), Parameter(column, unit))
        found = first_crossing.time_of_level(trajectory, column, wanted)
    if found is not None:
        return found
    problem = f"pause = {shown(value)} does not happen in the first {first_crossing.horizon(trajectory):.3g} s"
    if not extreme and unit == "rad" and text[-1].isdigit():
        raise ValueError(f"{problem}; a plain angle is in radians, so for degrees add deg")
    raise ValueError(f"{problem}; choose another, or a time")


def _column(typed: str, system: System) -> str:
    """Return the name of the column that an author has typed, who may also have copied its label from the page."""
    columns = system.columns | system.extras
    labelled = [name for name, column in columns.items() if column.label.lower() == typed.strip().lower()]
    if len(labelled) == 1 and not system.spelling(typed, columns):
        return labelled[0]
    return choose("column", typed, columns, system.spelling, owner=system.name)


def _typed_time(value: object, system: System) -> float:
    """Read a time in seconds, which may be given as a multiple of a prediction."""
    if multiple := multiple_of(system, value):
        return float(PAUSE.checked("pause", multiple.value(system, "pause", "s")))
    if isinstance(value, bool) or (isinstance(value, str) and not re.search(r"\d", value)):
        raise ValueError(
            f"pause = {shown(value)} is not a moment; "
            'write a time like "1.5 s" or "0.5 nutation_period", or an event like "max theta" or "theta = 90 deg"'
        )
    return read_value("pause", value, PAUSE)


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
            raise ValueError('the step does not pause; add a line like pause = "2 s"')
        motion = self._motion
        if self._pause > (horizon := first_crossing.horizon(motion.trajectory)):
            raise ValueError(f"a value can be quoted only from the first {horizon:.3g} s; pause sooner")
        rows = motion.sample([self._pause])
        if self._pause > motion.end:
            raise ValueError(f"the motion stops at {motion.end:.3g} s, before the pause; pause sooner")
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
            raise ValueError("it has no value at that moment; remove it or change the pause")
        # A rate at a turning point is zero, but is found only to within the rounding of the pause's time.
        around = self._motion.sample(np.maximum(row["t"] - np.linspace(0, 1, 5) / self._motion.trajectory.rate, 0))
        nearby = (quantity.value(self._system, moment(self._system, around, index)) for index in range(5))
        size = max(abs(other) for other in nearby if isinstance(other, float))
        return phrase(quantity.wrapped(value) if abs(value) > NEGLIGIBLE * size else 0.0, Unit(quantity.unit), digits)
