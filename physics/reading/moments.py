"""Finds a moment of a motion as a file names it: a time, an event, or an extreme or a level of a column."""

import re

from ..analysis import first_crossing
from ..model import System
from ..model.names import choose, shown
from ..model.parameters import SMALLEST, Parameter
from ..model.values import read_value
from ..solver.trajectory import Trajectory
from ..translation import tr
from ..typed import Typed
from ..typed.interface import named_happening
from .recipe import multiple_of

TIME = Parameter("Time", "s", low=SMALLEST)
SIGN_OF_EXTREME = {"max": 1, "greatest": 1, "min": -1, "least": -1}
_EXTREME = re.compile(rf"(?P<word>{'|'.join(SIGN_OF_EXTREME)})[\s(]+(?P<column>[^)]+)\)?", re.IGNORECASE)


def _is_about_column(text: str) -> bool:
    return "=" in text or bool(_EXTREME.fullmatch(text))


def time_of(key: str, value: object, system: System) -> float:
    """Return the time (s) of a moment. Messages call the moment by `key`."""
    text = value.strip()[:200] if isinstance(value, str) else ""
    if _is_about_column(text):
        return _time_of_column(key, text, system)
    if isinstance(system, Typed) and (event := named_happening(system, text)):
        return event.t
    return _typed_time(key, value, system)


def row_at(key: str, value: object, system: System, is_after: bool = False) -> dict[str, float]:
    """Return every column at a moment. At an event they are taken just before it, unless `is_after` is set."""
    text = value.strip()[:200] if isinstance(value, str) else ""
    if isinstance(system, Typed) and not _is_about_column(text) and (event := named_happening(system, text)):
        return event.after if is_after else event.before
    t, trajectory = time_of(key, value, system), Trajectory(system)
    if t > (horizon := first_crossing.horizon(trajectory)):
        raise ValueError(
            tr("a value can be taken only from the first {seconds:.3g} s; choose an earlier moment", seconds=horizon)
        )
    return {name: float(column[0]) for name, column in trajectory.sample([t]).items()}


def _time_of_column(key: str, text: str, system: System) -> float:
    """Find the first time at which a column has an extreme, as in "max theta", or a level, as in "theta = 90 deg"."""
    typed_column, _, level = text.partition("=")
    extreme = _EXTREME.fullmatch(text)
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
    problem = tr(
        "{key} = {text} does not happen in the first {seconds:.3g} s",
        key=key,
        text=shown(text),
        seconds=first_crossing.horizon(trajectory),
    )
    if not extreme and unit == "rad" and text[-1].isdigit():
        # Translators: {problem} is a whole clause.
        raise ValueError(tr("{problem}; a plain angle is in radians, so for degrees add deg", problem=problem))
    raise ValueError(tr("{problem}; choose another, or a time", problem=problem))


def _column(typed: str, system: System) -> str:
    """Return the name of the column that an author has typed, who may also have copied its label from the page."""
    columns = system.columns | system.extras
    labelled = [name for name, column in columns.items() if column.label.lower() == typed.strip().lower()]
    if len(labelled) == 1 and not system.spelling(typed, columns):
        return labelled[0]
    return choose(tr("column"), typed, columns, system.spelling, owner=system.name)


def _typed_time(key: str, value: object, system: System) -> float:
    """Read a time in seconds, which may be given as a multiple of a prediction."""
    if multiple := multiple_of(system, value):
        return float(TIME.checked(key, multiple.value(system, key, "s")))
    if isinstance(value, bool) or (isinstance(value, str) and not re.search(r"\d", value)):
        raise ValueError(
            tr(
                '{key} = {value} is not a moment; write a time like "1.5 s" or "0.5 nutation_period", '
                'or an event like "max theta" or "theta = 90 deg"',
                key=key,
                value=shown(value),
            )
        )
    return float(read_value(key, value, TIME))
