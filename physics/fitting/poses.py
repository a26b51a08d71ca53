"""Works out where the real thing was at any moment, from the columns that are matched to the model's positions.

A column may be a coordinate itself, as an angle is, or a function of the coordinates, as the x of a bob is. The latter
is inverted by the Levenberg–Marquardt method, together with the holonomic constraints. That often has several
solutions, such as a bob below its pivot and above it. A model that follows the data shows which one is right. Until
then, the solution nearest to the model's lowest poses is taken, unless another is about as near.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model import Array, Rows, System
from ..numerics import seeded_random
from .configurations import configurations_of
from .overlay import within_half_turn
from .readings import Readings

LANDMARKS = 24  # moments of the data that are solved from many starts; any other starts from the most similar
STARTS = 8
CONSTRAINT_WEIGHT = 30.0  # A pose that cannot meet both the data and the constraints keeps the constraints.
NUDGE = 1e-6  # of a coordinate's size, for a derivative
CLOSE = 1e-4  # of a size; the eye sees no smaller change
AS_NEAR = 0.8  # Two solutions whose distances from the lowest poses have more than this ratio cannot be told apart.


class _Landmarks(NamedTuple):
    """Moments of the data whose poses are known. In each array the last axis runs over the moments."""

    t: Array
    readings: Array
    q: Array


class Poses:
    """The poses that some data give to a system. `are_known` says whether they give any."""

    def __init__(self, system: System, readings: Readings, typical: Rows, is_fitted: bool = False) -> None:
        """`typical` has the rows of the system's first few cycles. `is_fitted` says that it follows the data."""
        self._space = space = configurations_of(system, typical)
        self._readings, self._is_fitted = readings, is_fitted
        self._typical_q = space.coordinates(typical).reshape(len(space.names), len(typical["t"]))
        self.are_known = bool(space.names) and self._choose_unknowns()
        if self.are_known:
            self._landmarks, is_unique = self._find_landmarks(typical)
            self.are_known = bool(self._landmarks.t.size) and (is_unique or is_fitted)

    def at(self, t: float, model: Rows) -> dict[str, float] | None:
        """The columns that say where the parts were at a time on the model's clock (s), or None if that is not known.

        `model` is the model's own row at that time.
        """
        readings = self._readings.at(t, self._channels) if self.are_known else np.array(np.nan)
        if np.isnan(readings).any():
            return None
        if self._is_fitted:
            start = self._space.coordinates({name: np.array([value]) for name, value in model.items()})
        else:
            differences = self._differences(self._landmarks.readings, readings[:, None]) / self._scales[:, None]
            start = self._landmarks.q[:, [(differences**2).sum(axis=0).argmin()]]
        q, _ = self._solved(np.array([t]), readings[:, None], start)
        return self._moments(np.array([t]), q)[0]

    def landmarks(self) -> list[dict[str, float]]:
        """Some poses from all through the data, which show how much room they take."""
        return [pose for pose in self._moments(self._landmarks.t, self._landmarks.q) if pose] if self.are_known else []

    def _moments(self, t: Array, q: Array) -> list[dict[str, float] | None]:
        rows = self._space.rows(t, q)
        moments = ({name: float(column[index]) for name, column in rows.items()} for index in range(len(t)))
        finite = ({name: value for name, value in moment.items() if math.isfinite(value)} for moment in moments)
        return [moment if moment.keys() >= set(self._space.places) else None for moment in finite]

    # What the data determine

    def _choose_unknowns(self) -> bool:
        """Choose the columns to use and the coordinates to solve for. Returns whether those fix every visible part."""
        space, count = self._space, len(self._space.names)
        # A pose of the motion may be a special one, such as an equilibrium, so this is a little off it.
        general = self._typical_q[:, -1] + 0.2 * space.sizes * (seeded_random(count) - 0.3)
        rows = space.rows(np.zeros(count + 1), general[:, None] + NUDGE * np.c_[np.zeros(count), np.diag(space.sizes)])

        def slopes(values: Array) -> Array:
            """A row for each quantity, of its derivatives by the coordinates in units of their sizes."""
            return (values[:, 1:] - values[:, :1]) / NUDGE

        measured = slopes(np.array([space.value(channel.observable, rows) for channel in self._readings.channels]))
        self._channels = np.flatnonzero(np.linalg.norm(measured, axis=1) > 0).tolist()  # A velocity gives NaN.
        constraints = slopes(space.constraint_misses(rows))
        places = slopes(np.array([rows[name] for name in space.places]))
        if not (self._channels and np.isfinite(constraints).all() and np.isfinite(places).all()):
            return False
        self._used = [self._readings.channels[index] for index in self._channels]
        norms, units = np.linalg.norm(measured[self._channels], axis=1), np.array([one.unit for one in self._used])
        self._scales = np.array([norms[units == unit].max() for unit in units])  # A video's x and y are equally good.
        self._constraint_scales = np.linalg.norm(constraints, axis=1) + 1e-300
        self._reach = float(np.linalg.norm(places, axis=1).max())  # how far a visible part moves for one size
        known = np.vstack([measured[self._channels] / norms[:, None], constraints / self._constraint_scales[:, None]])

        def fixes_places(free: NDArray[np.bool_]) -> bool:
            loose = np.eye(free.sum()) - np.linalg.pinv(known[:, free], CLOSE) @ known[:, free]
            return bool(abs(places[:, free] @ loose).max(initial=0) < 10 * CLOSE * self._reach)

        columns = [channel.observable.column for channel in self._used]
        self._given = {space.names.index(name): row for row, name in enumerate(columns) if name in space.names}
        is_free = np.ones(count, bool)
        if not fixes_places(is_free):  # A motion in a plane stays in it, though the model could leave it.
            is_free = np.ptp(self._typical_q, axis=1) > 1e-9 * space.sizes
            is_free[list(self._given)] = True
            is_free |= (abs(known[: len(self._channels)]) > 0.999).any(axis=0)
        is_unknown = is_free & (abs(known).max(axis=0) > CLOSE)
        is_unknown[list(self._given)] = False
        self._unknowns = np.flatnonzero(is_unknown)
        return bool(abs(places[:, is_free]).max(initial=0) > 0) and fixes_places(is_free)

    def _find_landmarks(self, typical: Rows) -> tuple[_Landmarks, bool]:
        """Solve some moments from many starts. Also returns whether one solution stands out in them."""
        space, times = self._space, self._readings.times(self._channels[0], LANDMARKS)
        readings = np.transpose([self._readings.at(t, self._channels) for t in times])
        is_whole = np.isfinite(readings).all(axis=0)
        times, readings = times[is_whole], readings[:, is_whole]
        lowest = np.argsort(typical.get("potential", typical["t"]), kind="stable")[: len(typical["t"]) // 4 + 1]
        count = STARTS if self._unknowns.size else 1
        starts = np.repeat(self._typical_q[:, lowest[:1]], count, axis=1)
        spread = np.linspace(0.1, 3.0, count) * (-1) ** np.arange(count)  # sizes, to one side and the other in turn
        shares = np.vstack([np.ones(count), 2 * seeded_random(len(space.names), count) - 1])[: self._unknowns.size]
        starts[self._unknowns] += space.sizes[self._unknowns, None] * spread * shares
        every_t = np.repeat(times, count)
        q, misses = self._solved(every_t, np.repeat(readings, count, axis=1), np.tile(starts, len(times)))
        rows, misses = space.rows(every_t, q), misses.reshape(-1, count)
        places = np.array([rows[name] for name in space.places]).reshape(len(space.places), -1, count) / self._reach
        homes = np.array([typical[name][lowest] for name in space.places]) / self._reach
        distances = np.linalg.norm(places[..., None] - homes[:, None, None], axis=0).min(axis=-1)
        distances[~(misses <= misses.min(axis=1, keepdims=True) + 0.01) | np.isnan(distances)] = np.inf
        moments, best = np.arange(len(times)), distances.argmin(axis=1)
        is_other = np.linalg.norm(places - places[:, moments, best, None], axis=0) > 0.05
        others = np.where(is_other, distances, np.inf).min(axis=1)
        is_in_doubt = distances[moments, best] > AS_NEAR * others
        is_unique = is_in_doubt.sum() <= 0.4 * np.isfinite(others).sum()
        return _Landmarks(times, readings, q[:, moments * count + best]), bool(is_unique)

    # Inversion

    def _differences(self, values: Array, readings: Array) -> Array:
        wraps = [one.wraps or (self._space.has_euler_angles and one.unit == "rad") for one in self._used]
        differences = values - readings
        differences[wraps] = within_half_turn(differences[wraps])
        return differences

    def _residuals(self, t: Array, readings: Array, q: Array) -> Array:
        """How far each configuration is from its readings and from the constraints, in sizes."""
        rows = self._space.rows(t, q)
        values = np.array([self._space.value(channel.observable, rows) for channel in self._used])
        misses = CONSTRAINT_WEIGHT * self._space.constraint_misses(rows) / self._constraint_scales[:, None]
        return np.vstack([self._differences(values, readings) / self._scales[:, None], misses])

    @np.errstate(all="ignore")
    def _solved(self, t: Array, readings: Array, starts: Array) -> tuple[Array, Array]:
        """The configurations near the starts that best give these readings, and how far each misses them."""
        q, unknowns, count = starts.copy(), self._unknowns, len(t)
        for coordinate, row in self._given.items():
            q[coordinate] = readings[row]
        if not (unknowns.size and count):
            return q, np.zeros(count)
        moves = np.diag(self._space.sizes)[:, unknowns]
        nudges = NUDGE * np.c_[np.zeros(len(q)), moves]
        nudged_t, nudged_readings = np.repeat(t, len(unknowns) + 1), np.repeat(readings, len(unknowns) + 1, axis=1)

        def residuals_and_jacobians(q: Array) -> tuple[Array, Array]:
            nudged = (q[:, :, None] + nudges[:, None]).reshape(len(q), -1)
            values = self._residuals(nudged_t, nudged_readings, nudged).reshape(-1, count, len(unknowns) + 1)
            values = np.nan_to_num(values.transpose(1, 0, 2), nan=1e6, posinf=1e6, neginf=-1e6)
            return values[..., :1], (values[..., 1:] - values[..., :1]) / NUDGE

        (residuals, jacobians), damping = residuals_and_jacobians(q), np.full(count, 1e-3)
        for _ in range(40):
            normal = jacobians.mT @ jacobians + damping[:, None, None] * np.eye(len(unknowns))
            steps = -(np.linalg.pinv(normal, hermitian=True) @ jacobians.mT @ residuals)[..., 0]
            lengths = np.linalg.norm(steps, axis=1)
            if lengths.max() < CLOSE:
                break
            trial = q + moves @ steps.T / np.maximum(lengths, 1)  # A longer step could leap to another solution.
            new_residuals, new_jacobians = residuals_and_jacobians(trial)
            is_better = (new_residuals**2).sum(axis=(1, 2)) < (residuals**2).sum(axis=(1, 2))
            q[:, is_better], residuals[is_better] = trial[:, is_better], new_residuals[is_better]
            jacobians[is_better] = new_jacobians[is_better]
            damping = np.where(is_better, damping / 3, damping * 10)
        return q, np.linalg.norm(residuals, axis=(1, 2))
