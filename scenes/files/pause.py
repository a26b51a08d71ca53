"""The moment at which a lesson's step pauses: a time, or the first time that something happens."""

import re

from physics.analysis import first
from physics.model import System
from physics.model.names import choose, shown
from physics.model.parameters import SMALLEST, Parameter
from physics.model.units import read_value
from physics.reading.recipe import multiple_of
from physics.solver.trajectory import Trajectory

TIME = Parameter("Pause", "s", low=SMALLEST)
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
        found = first.turns(trajectory, column, SENSES[extreme[1].lower()])
    else:
        wanted = read_value(column, level.lstrip("= "), Parameter(column, columns[column].unit))
        found = first.reaches(trajectory, column, wanted)
    if found is None:
        is_bare_angle = not extreme and columns[column].unit == "rad" and text[-1].isdigit()
        raise ValueError(
            f"pause = {shown(value)} does not happen in the first {first.horizon(trajectory):.3g} s; "
            + ("a plain angle is in radians, so for degrees add deg" if is_bare_angle else "choose another, or a time")
        )
    return found


def _time(value: object, system: System) -> float:
    if multiple := multiple_of(system, value):
        return float(TIME.checked("pause", multiple.value(system, "pause", "s")))
    if isinstance(value, bool) or (isinstance(value, str) and not re.search(r"\d", value)):
        raise ValueError(f"pause = {shown(value)} is not a moment; {FORMS}")
    return read_value("pause", value, TIME)
