"""The named events of a motion, with their times and the columns just before and just after each."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..model import Array, Mode, System
from ..model.capabilities import event_counts
from ..model.state import Samples
from .block import Jump
from .trajectory import Trajectory

LONGEST_WAIT = 8000  # steps, or several hundred cycles, for which a search waits for an event to happen once more


class Happening(NamedTuple):
    """One time that an event happened. `before` and `after` have every column, and differ in what the event set."""

    name: str
    number: int  # 1 for the first time that it happened
    t: float  # s
    before: dict[str, float]
    after: dict[str, float]


def _stages(jump: Jump) -> list[Jump]:
    """Where events have set off others, the part of the jump that each round of them has made."""
    states = jump.before, *jump.between, jump.after.state
    return [Jump(before, jump.after._replace(state=after), jump.earlier_mode) for before, after in pairwise(states)]


def named_events(system: System, jump: Jump) -> list[tuple[str, int]]:
    """The name and the number of each event that happened at a jump, in order."""
    indices = {name: system.state_names.index(count.component) for name, count in event_counts(system).items()}
    return [
        (name, number + 1)
        for stage in _stages(jump)
        for name, index in indices.items()
        for number in range(round(stage.before[index]), round(stage.after.state[index]))
    ]


def _rows(system: System, jumps: Sequence[Jump], sides: Iterable[tuple[Array, Mode]]) -> list[dict[str, float]]:
    """The columns at these jumps, each from the state and the mode on one side of it."""
    t, (states, modes) = np.array([jump.t for jump in jumps]), zip(*sides, strict=True)
    keys = np.array([mode.key for mode in modes]).T
    table = system.table(Samples(t, np.array(states).T, np.empty((0, len(t))), keys))
    return [dict(zip(table, row, strict=True)) for row in np.array(list(table.values())).T.tolist()]


def happenings(system: System, jumps: Sequence[Jump]) -> list[Happening]:
    if not (jumps and event_counts(system)):
        return []
    jumps = [stage for jump in jumps for stage in _stages(jump)]
    before, after = (
        _rows(system, jumps, ((j.before, j.earlier_mode) for j in jumps)),
        _rows(system, jumps, ((j.after.state, j.after.mode) for j in jumps)),
    )
    return [
        Happening(name, number, jump.t, *rows)
        for jump, *rows in zip(jumps, before, after, strict=True)
        for name, number in named_events(system, jump)
    ]


def find(trajectory: Trajectory, event: str, number: int, until: float) -> Happening | None:
    """The event's happening with this number, if that comes by the time `until` (s) and after no very long wait.

    If the motion fails first, `Stopped` says when and why.
    """
    system = trajectory.system
    index = system.state_names.index(event_counts(system)[event].component)
    waited = 0
    for jumps in trajectory.jumps_towards(index, number, until):
        own = [jump for jump in jumps if jump.after.state[index] > jump.before[index]]
        if reaching := [jump for jump in own if jump.after.state[index] >= number]:
            return next(one for one in happenings(system, reaching[:1]) if (one.name, one.number) == (event, number))
        waited = 0 if own else waited + 1
        if waited > LONGEST_WAIT:
            break
    return None
