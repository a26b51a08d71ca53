"""The search for a point at which the forces balance.

It works in coordinates that are weighted by the roots of their inertias, and takes every size from the start and from
the equations, so that its result does not depend on the units.
"""

import numpy as np

from ...model import Array
from ...solver.scales import scales
from .reduced import Linear, Reduced

MAX_STEPS = 600
RUNAWAY = 1e20  # times the size of the motion at its start
FLAT = 1e-12  # of the greatest stiffness: a direction with less may lead downhill
_DOUBLINGS: Array = np.exp2(np.arange(-400.0, 400.0))


def _least_stiffness(stiffness: Array) -> float:
    """The least real part of an eigenvalue. A follower force makes the matrix asymmetric."""
    return float(np.linalg.eigvals(stiffness).real.min())


class Search:
    """`x` is the kept coordinates."""

    def __init__(self, reduced: Reduced) -> None:
        system, kept = reduced.system, reduced.kept
        self._reduced = reduced
        self.start, self._start_rates = (values[kept] for values in system.start_point)
        mass = abs(system.mass_matrix(0.0, *system.start_point))
        self.roots = np.sqrt(np.where(mass.diagonal(), mass.diagonal(), mass.max(axis=1))[kept])
        linear = reduced.linear(self.start)
        stiffness = float(abs(self.weighted(linear.stiffness)).max()) if linear else 0.0
        self._rate = stiffness**0.5 or scales(system).rate
        speed, push = self._length(self._start_rates), float(abs(self._force(self.start)).max())
        self._size = max(self._length(self.start), speed / self._rate, push / self._rate**2)

    def weighted(self, matrix: Array) -> Array:
        return matrix / self.roots / self.roots[:, None]

    def _length(self, shift: Array) -> float:
        return float(abs(shift * self.roots).max())

    def _force(self, x: Array) -> Array:
        return self._reduced.force(x) / self.roots

    def _softest(self, linear: Linear) -> tuple[Array, bool]:
        """The direction of least stiffness, and whether the force along it is clearly a restoring one."""
        stiffness = self.weighted(linear.stiffness)
        values, vectors = np.linalg.eigh(stiffness + stiffness.T)
        return vectors[:, 0] / self.roots, bool(2 * _least_stiffness(stiffness) > FLAT * abs(values).max())

    def _force_along(self, x: Array, direction: Array, distances: Array) -> Array:
        return direction @ self._reduced.force(x[:, None] + np.outer(direction, distances))

    def _descend(self, x: Array) -> Array | None:
        """Pseudo-transient continuation: follow the overdamped motion by implicit steps, which grow into Newton's.

        A step is refused unless the force along it is nearly linear, so none leaps a hill.
        """
        force, linear, size = self._force(x), self._reduced.linear(x), max(self._size, self._length(x))
        damping = 10 * max(self._rate**2, float(abs(force).max()) / (self._length(x) or np.inf))
        reach, was_refused = np.maximum(abs(x) * self.roots, 1e-3 * size), False
        for _ in range(MAX_STEPS):
            if not force.any():
                self._size = max(size, reach.max())
                return x
            if not linear or not reach.max() < RUNAWAY * size:
                return None
            stiffness = self.weighted(linear.stiffness)
            damping = max(damping, -4 * _least_stiffness(stiffness))
            step = np.linalg.lstsq(stiffness + damping * np.eye(len(x)), force, rcond=1e-15)[0]
            if (abs(step) <= 1e-15 * np.maximum(abs(x) * self.roots, 1e-3 * reach)).all():
                if was_refused or damping * np.linalg.norm(step) < 0.1 * np.linalg.norm(force):
                    force = 0 * force
                damping, was_refused = damping / 10, damping < 1e-30 * self._rate**2
                continue
            trial = x + step / self.roots
            new = self._force(trial)
            was_refused = not np.linalg.norm(new - damping * step) <= 0.4 * np.linalg.norm(force)
            if was_refused:
                damping = max(5 * damping, 0.2 * float(np.linalg.norm(force) / np.linalg.norm(step)))
            else:
                x, force, linear, damping = trial, new, self._reduced.linear(trial), damping / 3
                reach = np.maximum(reach, abs(x) * self.roots)
        return None

    def _way_down(self, x: Array) -> Array | None:
        """A point beside this one from which the force leads further off, if this is a hilltop or a saddle."""
        if not (linear := self._reduced.linear(x)):
            return None
        direction, is_restoring = self._softest(linear)
        if is_restoring:
            return None
        most = abs(direction * self.roots).argmax()
        direction *= np.sign(direction[most]) * (-1 if x[most] > 0 else 1)  # toward zero first
        residual = abs(self._force(x)).sum()
        for way in (direction, -direction):
            pushes = self._force_along(x, way, _DOUBLINGS)
            felt = np.flatnonzero((abs(pushes) > 4 * residual) & (1e-9 * self._length(x) < _DOUBLINGS))
            if felt.size and pushes[felt[0]] > 0:
                slope_ends = felt[0] + np.argmin(np.append(pushes[felt[0] :] > 0, False))
                return x + way * _DOUBLINGS[max(slope_ends - 3, felt[0])]
        return None

    def _centred(self, x: Array) -> Array:
        """In a well that is flatter than a parabola, rounding hides the force near the bottom. Find the middle."""
        if not (linear := self._reduced.linear(x)) or not (length := self._length(x)):
            return x
        direction, distances = self._softest(linear)[0], length * np.geomspace(1e-12, 1e-3, 31)
        sides = self._force_along(x, direction, np.append(distances, -distances)).reshape(2, -1)
        is_felt = (sides[0] < 0) & (sides[1] > 0)
        if is_felt[0] or not is_felt[-1]:
            return x
        span = 30 * distances[np.flatnonzero(~is_felt)[-1] + 1]
        for _ in range(3):  # Newton's method, for equal and opposite forces a span to either side
            ahead, behind = self._force_along(x, direction, np.array([span, -span]))
            x = x + direction * span * (ahead + behind) / (behind - ahead) / 3
        return x

    def _polished(self, x: Array) -> Array | None:
        """With each coordinate that differs from zero only by rounding made zero. None if the forces do not balance."""
        is_balanced, lengths = self._reduced.is_balanced, abs(x) * self.roots
        size = max(self._size, lengths.max())
        small = (lengths > 0) & (lengths < 1e-3 * size)
        negligible = small & (lengths < 1e-12 * size)
        for chosen in (small, negligible):
            zeroed = np.where(chosen, 0.0, x)
            is_same_point = (chosen == negligible).all() or is_balanced(np.where(negligible, 0.0, (x + zeroed) / 2))
            if chosen.any() and is_same_point and is_balanced(zeroed):
                return zeroed
        return next((point for point in (self._centred(x), x) if is_balanced(point)), None)

    def downhill(self) -> Array | None:
        """Where the overdamped motion from the start would end."""
        x: Array | None = self.start
        for _ in range(2 * len(self.start) + 1):  # it may come to rest on a saddle, once for each direction
            if x is not None and not self._reduced.is_balanced(x):
                x = self._descend(x)
                x = None if x is None else self._polished(x)
            if x is None or (beside := self._way_down(x)) is None:
                break
            x = beside
        return x

    def nearest(self) -> Array | None:
        """Any point of balance, by Newton's method: a gyroscopic force can hold a body on a hilltop."""
        x = self.start
        for _ in range(40):
            if not (linear := self._reduced.linear(x)) or not np.isfinite(force := self._force(x)).all():
                return None
            step = np.linalg.lstsq(self.weighted(linear.stiffness), force, rcond=1e-13)[0] / self.roots
            if self._length(step) <= 1e-15 * self._size:
                break
            x = x + step / max(1.0, 3 * self._length(step) / self._size)
        return self._polished(x)

    def starts_near(self, x: Array, linear: Linear) -> bool:
        """Whether the force is still nearly linear at the start, and as far as the start's speed will soon carry it."""
        stiffness = self.weighted(linear.stiffness)
        rate = float(abs(stiffness).max()) ** 0.5 or self._rate
        for point in (self.start, self.start + self._start_rates / rate):
            expected = -stiffness @ ((point - x) * self.roots)
            if not np.linalg.norm(self._force(point) - expected) <= 0.3 * np.linalg.norm(expected):
                return False
        return True
