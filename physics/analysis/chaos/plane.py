"""The plane of a Poincaré section, and the starts of the orbits that pass through it.

A start must lie on the cut, and may have to share the present energy or pass through a given point. Such starts are
found by the Gauss–Newton method from scattered states, so any column can be an axis or the cut. A section at an event
is different, since a motion starts at t = 0 and the event may be unable to happen then. There the start is found by
shooting, so that one of the motion's first few points is the one that is wanted.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

from ...model import Array, System, capabilities
from ...model.state import Samples
from ...numerics import seeded_random
from ...numerics.work import Work, finish
from ...solver.many.copies import Copies
from ...solver.scales import scales
from ...translation import tr
from .cut import CrossingFinder, Cut
from .shooting import first_points, loses_energy_in_jumps

TRIES = 400  # scattered states from which the search begins
ROUNDS = 30  # iterations of the Gauss–Newton method
PROJECTIONS = 12  # the most that are made to bring a state onto the constraints
NUDGE = 1e-6  # the step of a finite difference, as a fraction of a component's typical size
REACH = 1.5  # typical sizes, within which the states are scattered
SHOTS, SHOT_POINTS = 24, 3  # shooting begins with so many motions near and so many far, and these points of each
CORRECTIONS = 50  # the most that are then made to those points in all, since the page waits for them
SETBACKS = 2  # corrections that may make a point worse, before it is given up


class Plane:
    """The states that lie on a cut, seen in the plane of two columns, the `axes`."""

    def __init__(self, system: System, cut: Cut, axes: Sequence[str]) -> None:
        self.system, self._axes, self._copies = system, list(axes), Copies(system, {})
        finish(self._copies.survey())
        finish(self._copies.build())
        self._cut = {cut.column: cut.level} if cut.column else {}
        self._start, self._angles = np.array(system.initial_state(), dtype=float), capabilities.whole_turns(system)
        self._free = np.flatnonzero(capabilities.free_starts(system)).tolist()
        sizes = scales(system).sizes[self._free]
        self._sizes = np.where(sizes > 0, sizes, 1)
        self._taken_at = cut
        # The states are scattered about this one. Its contacts are open, if closed ones would confine them to a curve.
        self._centre = self._start.copy()
        is_record = np.isin(system.state_names, [name for names in capabilities.records(system) for name in names])
        if self._start[is_record].any() and not self._is_whole([]):
            self._centre[is_record] = 0

    def _rows(self, states: Array) -> dict[str, Array]:
        """Every column for these states, at t = 0."""
        count = states.shape[1]
        angles = np.angle(np.reshape(capabilities.phasors(self.system, states), (-1, count)))
        extras = bool(self._cut.keys() & self.system.extras)
        first = np.zeros(count, dtype=int)
        samples = Samples(np.zeros(count), states, angles, self._copies.at_start.modes[:, first])
        return self._copies.table(first, samples, extras)

    def _slopes(self, states: Array) -> Sequence[Any]:
        system = self._copies.these(0)
        assert isinstance(system, capabilities.Vectorised)
        return system.slopes(np.zeros(states.shape[1]), states)

    def _values(self, states: Array, names: Sequence[str]) -> Array:
        """These columns for these states, with a row for each name."""
        rows = self._rows(states)
        return np.reshape([rows[name] for name in names], (len(names), states.shape[1]))

    def _difference(self, a: Any, b: Any, names: Sequence[str]) -> Array:
        """a − b, where the first axis runs over the named columns. An angle goes the short way round."""
        difference, is_angle = a - b, [name in self._angles for name in names]
        difference[is_angle] = (difference[is_angle] + math.pi) % math.tau - math.pi
        return difference

    def _moved(self, states: Array, shares: Array) -> Array:
        """The states, with each free component moved by these fractions of its typical size."""
        moved = states + np.zeros(shares.shape[1])
        moved[self._free] += shares * self._sizes[:, None]
        return self._on_constraints(moved)

    @np.errstate(all="ignore")
    def _on_constraints(self, states: Array) -> Array:
        """The states projected onto the system's constraints, if it has any; or NaN for one that cannot be."""
        mode = self.system.mode()
        if not mode.has_constraints:
            return states
        for _ in range(PROJECTIONS):
            before, (states, is_singular) = states, mode.projected(np.zeros(states.shape[1]), states)
            is_moving = (abs(states - before)[self._free] > 1e-9 * self._sizes[:, None]).any(axis=0)
            if not is_moving.any():
                break
        return np.where(is_moving | is_singular, np.nan, states)

    def _scattered(self, count: int, furthest: float = REACH) -> Array:
        """Random states about the start, in order from near to far."""
        shares = (2 * seeded_random(len(self._free), count) - 1) * np.linspace(0, 1, count) ** 0.3
        names = [self.system.state_names[k] for k in self._free]
        reach = np.where([name in self._angles for name in names], math.pi / self._sizes, furthest)
        return self._moved(self._centre[:, None], shares * reach[:, None])

    def _gradients(self, states: Array, names: Sequence[str]) -> Array:
        """The gradients of these columns at these states.

        The result is indexed by state, column and free component. After the last component comes the column's own
        value.
        """
        count, nudges = states.shape[1], np.eye(len(self._free), len(self._free) + 1) * NUDGE
        values = self._values(self._moved(np.tile(states, nudges.shape[1]), nudges.repeat(count, axis=1)), names)
        values = values.reshape(len(names), -1, count)
        values[:, :-1] = self._difference(values[:, :-1], values[:, -1:], names) / NUDGE
        return values.transpose(2, 0, 1)

    def _solve(self, count: int, goals: Mapping[str, float], furthest: float = REACH) -> Work[Array]:
        """Move `count` scattered states until their columns have the values in `goals`.

        This returns the states that got there, that are beyond no wall, and whose motion rises through the cut.
        """
        states, names, misses = self._scattered(count, furthest), list(goals), np.zeros((count, 1))
        for _ in range(ROUNDS if goals else 0):
            with np.errstate(all="ignore"):
                found = self._gradients(states, names)
                lengths = np.linalg.norm(found[..., :-1], axis=2)
                misses = self._difference(found[..., -1].T, np.array([*goals.values()])[:, None], names).T / lengths
                slopes = np.nan_to_num(found[..., :-1] / lengths[..., None])
                damped = slopes @ slopes.transpose(0, 2, 1) + 1e-9 * np.eye(len(names))
                pulls = np.linalg.solve(damped, np.nan_to_num(misses).clip(-1e6, 1e6)[..., None])
                steps = -(slopes * pulls).sum(axis=1).T
                states = self._moved(states, steps / np.maximum(2 * np.linalg.norm(steps, axis=0), 1))
            yield 0.0
        is_possible = ~capabilities.is_beyond_wall(self.system, 0.0, states)
        return states[:, (abs(misses) < 1e-10).all(axis=1) & self._rises(states) & is_possible]

    @np.errstate(all="ignore")
    def _rises(self, states: Array) -> Any:
        """Whether the motion from each of these states rises through the cut."""
        slopes = np.array(np.broadcast_arrays(*self._slopes(states)))
        ahead, names = states + slopes * NUDGE / scales(self.system).rate, list(self._cut)
        rise = self._difference(self._values(ahead, names), self._values(states, names), names)
        return (rise > 0).all(axis=0) & np.isfinite(slopes).all(axis=0)

    @property
    def contains_start(self) -> bool:
        """Whether the system's own start is on the section."""
        names, start = list(self._cut), self._start[:, None]
        off = self._difference(self._values(start, names), np.reshape([*self._cut.values()], (-1, 1)), names)
        lengths = np.linalg.norm(self._gradients(start, names)[0, :, :-1], axis=1) if names else 1
        return bool((abs(off) <= 1e-8 * lengths).all() and self._rises(start)[0])

    @property
    @np.errstate(all="ignore")
    def has_drag(self) -> bool:
        """Whether the system loses energy in some states."""
        system, states = self.system, self._scattered(8)
        if "dissipated" not in system.state_names:
            return False
        if np.nan_to_num(self._slopes(states)[system.state_names.index("dissipated")]).any():
            return True
        return bool(capabilities.event_counts(system)) and loses_energy_in_jumps(system, self._starts(states))

    def _starts(self, states: Array) -> dict[str, Array]:
        """The initial conditions that give these states."""
        return capabilities.starting_from(self.system, self._rows(states))

    @np.errstate(all="ignore")
    def _is_whole(self, held: Sequence[str]) -> bool:
        """Whether fixing these columns leaves the whole plane to fill.

        It does if the gradients of the cut, the axes and these columns are independent.
        """
        event = self._taken_at.event
        at_event = capabilities.event_counts(self.system)[event].fixes if event else ""
        names = [*self._cut, *filter(None, [at_event]), *self._axes, *held]
        slopes = self._gradients(self._scattered(16), names)[..., :-1]
        slopes = np.nan_to_num(slopes / np.linalg.norm(slopes, axis=2, keepdims=True))
        return bool(np.median(np.linalg.eigvalsh(slopes @ slopes.transpose(0, 2, 1))[:, 0]) > 1e-8)

    def shared_constants(self) -> dict[str, float]:
        """The values that other orbits on the section must share with this one.

        They are the energy and the conserved momenta, or else the energy alone, provided that fixing them still leaves
        the whole plane to fill. A driven system's orbits share nothing.
        """
        system = self.system
        if capabilities.drive_period(system):
            return {}
        energy = [name for name in ("hamiltonian", "energy") if name in system.columns][:1]
        momenta = [name for name in capabilities.conserved(system) if name != "energy"]
        for names in ([*energy, *momenta], energy):
            if self._is_whole(names):
                return {name: system.start[name] for name in names}
        return {}

    def spread_starts(self, count: int) -> Work[dict[str, Array]]:
        """The initial conditions of up to `count` orbits, as far apart in the plane as possible."""
        held = self.shared_constants()
        states = yield from self._solve(max(TRIES, 2 * count), self._cut | held)
        if not states.size:
            if held:
                raise ValueError(tr("no motion of this energy starts on the section; cut it somewhere else"))
            raise ValueError(tr("no motion starts on the section; cut it somewhere else"))
        places = self._values(states, self._axes)
        places = self._difference(places, 0, self._axes)
        places /= np.ptp(places, axis=1, keepdims=True) + 1e-300
        # Farthest-point sampling: each new start is the one farthest from all those chosen so far.
        chosen, distances = [0], np.full(states.shape[1], np.inf)
        while len(chosen) < min(count, states.shape[1]):
            distances = np.minimum(distances, np.hypot(*(places - places[:, chosen[-1:]])))
            chosen.append(int(distances.argmax()))
        return self._starts(states[:, chosen])

    def start_through(self, point: Sequence[float]) -> dict[str, float]:
        """The initial conditions of the orbit through a point. If there are several, the nearest start is chosen."""
        held = self.shared_constants()
        goals = dict(zip(self._axes, point, strict=True))
        if self._taken_at.may_hold_start(self.system):
            states = finish(self._solve(48, goals | self._cut | held))
        elif not (states := self._shoot(goals, held)).size:
            raise ValueError(tr("No motion through that point could be found; try another."))
        if not states.size:
            if held:
                raise ValueError(tr("No motion of this energy passes through that point; try another."))
            raise ValueError(tr("No motion passes through that point; try another."))
        away = (states - self._start[:, None])[self._free] / self._sizes[:, None]
        starts = self._starts(states[:, [np.linalg.norm(away, axis=0).argmin()]])
        return {name: float(value[0]) for name, value in starts.items()}

    # Shooting

    def _shots(self, states: Array, names: Sequence[str], count: int) -> Array:
        """These columns at the first points of the motions from these states, or NaN where there is no such point.

        The result is indexed by column, state and point.
        """
        values = np.full((len(names), states.shape[1], count), np.nan)
        finder = CrossingFinder(self._taken_at, self._copies)
        if states.size and (found := first_points(self.system, finder, self._starts(states), count)):
            rows = self._copies.table(0 * found.copy, found.samples)
            numbers = np.arange(len(found.copy)) - found.copy.searchsorted(found.copy)
            values[:, found.copy, numbers] = [rows[name] for name in names]
        return values

    @np.errstate(all="ignore")
    def _shoot(self, goals: Mapping[str, float], held: Mapping[str, float]) -> Array:
        """A state whose motion soon has a point with the values in `goals`, as one column; or no column.

        The time is no goal, and nor is a column that is the same at every point.
        """
        states = np.hstack([finish(self._solve(SHOTS, held, furthest)) for furthest in (REACH, 4 * REACH)])
        names = [name for name in goals if name != "t"] or ["t"]
        values = self._shots(states, names, SHOT_POINTS)
        offs = self._difference(values, np.reshape([goals[name] for name in names], (-1, 1, 1)), names)
        spans = np.fmax.reduce(offs, axis=(1, 2), initial=-np.inf) - np.fmin.reduce(offs, axis=(1, 2), initial=np.inf)
        varies = spans > 1e-8 * np.array([self._size_of(name) for name in names])
        distances = np.linalg.norm(offs[varies] / spans[varies, None, None], axis=0) + 0.1 * np.arange(SHOT_POINTS)
        wanted = {name: goals[name] for name in compress(names, varies)}
        rounds = iter(range(CORRECTIONS))
        for place in np.argsort(distances, axis=None)[: np.isfinite(distances).sum()] if wanted else ():
            shot, number = divmod(int(place), SHOT_POINTS)
            if (state := self._aimed(states[:, [shot]], number, wanted, held, rounds)) is not None:
                return state
        return states[:, :0]

    def _size_of(self, name: str) -> float:
        """How much a column changes as the state changes by its typical size."""
        return float(np.nanmax(abs(self._gradients(self._scattered(4), [name])[..., :-1]), initial=0))

    def _aimed(
        self, state: Array, number: int, goals: Mapping[str, float], held: Mapping[str, float], rounds: Iterator[int]
    ) -> Array | None:
        """Move a state until its motion's point with this number has the values in `goals`; or None if that fails.

        Each correction uses up one of the `rounds`.
        """
        names, targets = [*goals, *held], np.array([*goals.values(), *held.values()])[:, None]
        nudges = np.eye(len(self._free), len(self._free) + 1) * NUDGE
        step, least, setbacks = np.zeros((len(self._free), 1)), math.inf, 0
        for _ in rounds:
            tried = self._moved(self._moved(state, step), nudges)
            values = np.vstack([self._shots(tried, list(goals), number + 1)[..., -1], self._values(tried, list(held))])
            slopes = self._difference(values[:, :-1], values[:, -1:], names) / NUDGE
            if least == math.inf:
                lengths = np.linalg.norm(slopes, axis=1, keepdims=True)
            misses = self._difference(values[:, -1:], targets, names) / lengths
            if np.isfinite(slopes).all() and (miss := float(np.linalg.norm(misses))) < least:
                state, least = tried[:, -1:], miss
                if miss < 1e-9:
                    return state
                step = -np.linalg.lstsq(slopes / lengths, misses, rcond=1e-6)[0]
                step /= max(np.linalg.norm(step), 1)
                if capabilities.is_beyond_wall(self.system, 0.0, self._moved(state, step)).any():
                    break  # that orbit has another bounce before this point, so another shot must find it
            elif setbacks == SETBACKS or least == math.inf:
                break
            else:
                step, setbacks = step / 3, setbacks + 1
        return None
