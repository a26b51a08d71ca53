"""Follows a few motions for a few cycles each, to see where they first meet a cut at an event."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

import numpy as np

from ...model import Array, System, capabilities
from ...model.outcome import Stopped
from ...model.state import Samples
from ...numerics.work import finish
from ...solver import integration
from ...solver.integration import Advance, Integration, Progress
from ...solver.many.stack import stacked
from ...solver.scales import PREVIEW_PHASE, scales
from .cut import CrossingFinder, Crossings

TOLERANCE = 1e-11
MOST_STEPS = 400  # of one motion
AT_THE_END = 1e-9  # of a period: an event that is located this much too soon still comes at its end


def _starts(system: System, values: Mapping[str, Array]) -> Iterator[tuple[int, Array]]:
    """The number and the first state of each of these copies that can start."""
    states = finish(stacked(system, values)).states
    return ((number, state) for number, state in enumerate(states.T) if np.isfinite(state).all())


def _steps(system: System, state: Array, until: float) -> Iterator[tuple[Progress, Advance, Progress]]:
    """Each step from this start, between the progress before it and that after it, as far as the motion goes."""
    found = scales(system)
    start = integration.start(system.mode(), 0.0, state, found.first_step)
    motion = Integration(start, found.time_scale, (TOLERANCE, TOLERANCE * found.for_errors(system)))
    with suppress(Stopped):
        for _ in range(MOST_STEPS):
            if (before := motion.progress).t >= until:
                return
            yield before, motion.advance(), motion.progress


def _points(system: System, finder: CrossingFinder, state: Array) -> Iterator[tuple[float, Array, Array]]:
    """The time, the state and the mode's key just before each event; or for a periodic cut, at its first moment."""
    if finder.periods is None:
        for before, taken, after in _steps(system, state, 3 * PREVIEW_PHASE / scales(system).rate):
            if after.state[finder.counter] > taken.state[finder.counter] + 0.5:
                yield after.t, taken.state, before.mode.key
        return
    period = float(finder.periods[0])
    for before, (step, fraction, *_), after in _steps(system, state, period * (1 - AT_THE_END)):
        if after.t >= period * (1 - AT_THE_END):
            yield period, step.state(min(fraction, (period - step.start) / step.length)), before.mode.key


def first_points(system: System, finder: CrossingFinder, starts: Mapping[str, Array], most: int) -> Crossings | None:
    """The first few points of the motions with these initial conditions, in order; or None if they have none."""
    found = [
        (number, *point)
        for number, state in _starts(system, starts)
        for point in islice(_points(system, finder, state), most)
    ]
    if not found:
        return None
    copy, t, states, keys = (np.array(part).T for part in zip(*found, strict=True))
    angles = np.angle(np.reshape(capabilities.phasors(system, states), (-1, len(t))))
    return Crossings(copy, Samples(t, states, angles, keys))


def loses_energy_in_jumps(system: System, starts: Mapping[str, Array]) -> bool:
    """Whether any of the motions with these initial conditions soon has an inelastic impact."""
    index, found = system.state_names.index("dissipated"), scales(system)
    return any(
        after.state[index] - taken.state[index] > 1e-6 * found.sizes[index]
        for _, state in _starts(system, starts)
        for _, taken, after in _steps(system, state, PREVIEW_PHASE / found.rate)
    )
