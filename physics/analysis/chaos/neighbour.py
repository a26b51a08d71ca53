"""Places a motion's neighbour at its usual distance, and measures how far it has strayed.

The distance is taken only in the parts of the state that move. Counts, flags and other records have no part in it.
"""

import numpy as np

from ...model import Array, Mode, System, capabilities
from ...model.state import RUNNING_TOTALS
from ...numerics import seeded_random
from ...solver import integration, switching
from ...solver.integration import Progress
from ...solver.scales import distance_sizes, scales
from .pair import Encoding, PairMode

GAP = 1e-7  # the usual distance to the neighbour, with each component of the state in units of its typical size
ROUNDING = 1e-14  # of a component: two motions that differ by no more than this have merged
DIRECTIONS = 64  # random ones, which are tried in turn for a new neighbour
TRACE = 1e-4  # of the usual distance; this is added in a component in which a contact has wiped the offset out


class Neighbours:
    """The rules for the neighbours of one system's motion. An offset is in units of the usual distance."""

    def __init__(self, system: System) -> None:
        self._system, names, records = system, system.state_names, capabilities.records(system)
        self._is_carried = np.isin(names, RUNNING_TOTALS, invert=True)
        self._is_measured = self._is_carried & np.isin(names, [*records.discrete, *records.continuous], invert=True)
        self._is_discrete = np.isin(names, records.discrete)
        self._sizes = distance_sizes(system)
        self._random = (seeded_random(DIRECTIONS, len(names)) - 0.5) * capabilities.free_starts(system)
        self._tries = 0

    def distance(self, offset: Array) -> float:
        return float(np.linalg.norm(offset[self._is_measured]))

    def _parts(self, pair: Progress) -> tuple[PairMode, Array, Array]:
        assert isinstance(pair.mode, PairMode)
        return pair.mode, pair.state[: len(self._sizes)], pair.state[len(self._sizes) :]

    def are_in_step(self, pair: Progress) -> bool:
        """Whether the two have had the same events, so that their distance means something."""
        mode, _, offset = self._parts(pair)
        return not (mode.lead or type(mode.own) is not type(mode.other) or (abs(offset[self._is_discrete]) > 0.5).any())

    def have_merged(self, pair: Progress) -> bool:
        """Whether nothing but rounding is left of the offset."""
        mode, state, offset = self._parts(pair)
        return bool(
            (abs(offset * mode.encoding.unit) <= ROUNDING * (abs(state) + self._sizes))[self._is_measured].all()
        )

    def with_trace(self, offset: Array) -> Array:
        """The offset with a trace in each component that has none, so that it can grow in that direction too."""
        trace = TRACE * self.distance(offset) * self._random[0]
        return np.where(abs(offset) < TRACE * abs(trace), trace, offset)

    def _is_possible(self, mode: Mode, t: float, neighbour: Array) -> bool:
        """Whether a neighbour can be here: outside every wall, and with no event between it and the motion."""
        if not np.isfinite(neighbour).all() or capabilities.is_beyond_wall(self._system, t, neighbour):
            return False
        is_start = t * scales(self._system).rate < switching.START
        return switching.settled(mode, t, neighbour).sequel(mode.sides, t, neighbour, is_start) is None

    def alone(self, motion: Progress) -> Progress:
        """A pair whose neighbour is on the motion itself."""
        state, mode = motion.state, motion.mode
        gap = max(GAP, 1e-10 * float(abs(state / self._sizes)[self._is_measured].max()))  # clear of the rounding
        encoding = Encoding(np.where(self._is_discrete, 1, gap * self._sizes), self._is_carried)
        return Progress(motion.t, np.append(state, 0 * state), PairMode(mode, mode, encoding), motion.size)

    def placed(self, motion: Progress, offset: Array) -> Progress | None:
        """A pair, with the neighbour at its usual distance along this offset, and then put on any constraints.

        Where a wall is in the way, it goes in the opposite direction. The result is None if neither will do.
        """
        t, state, mode = motion.t, motion.state, motion.mode
        together, _, _ = self._parts(self.alone(motion))
        encoding, direction = together.encoding, offset * ~self._is_discrete / self.distance(offset)
        for pair in (np.append(state, direction), np.append(state, -direction)):
            if mode.has_constraints:
                pair = encoding.pair(state, mode.projected(t, encoding.states(pair)[1])[0])
            if self._is_possible(mode, t, encoding.states(pair)[1]):
                return integration.start(together, t, pair, motion.size)
        return None

    def placed_anywhere(self, motion: Progress) -> Progress | None:
        """The same, in a random direction. Each call tries another."""
        self._tries += 1
        return self.placed(motion, self._random[(self._tries - 1) % DIRECTIONS])
