"""Searches for a point at which the forces on the kept coordinates balance.

The main method is pseudo-transient continuation: follow the overdamped motion until Newton's method converges. With
the force F and the stiffness K, each step solves

    (K + λ) Δx = F.

The damping λ shrinks after each good step, so the short steps downhill grow into Newton's. The search works in
coordinates that are weighted by the roots of their inertias, and takes every size from the start and from the
equations, so that its result does not depend on the units.
"""

import numpy as np

from ...model import Array
from ...solver.scales import scales
from .routhian import LinearEquations, ReducedSystem
from .stability import inertia_roots

MAX_STEPS = 600
RUNAWAY = 1e20  # the search gives up at this many times the size of the motion at its start
FLAT = 1e-12  # a direction with less than this share of the greatest stiffness may lead downhill
_DOUBLINGS: Array = np.exp2(np.arange(-400.0, 400.0))  # distances of every size


def _least_stiffness(stiffness: Array) -> float:
    """The least real part of an eigenvalue. A follower force makes the matrix asymmetric, so they may be complex."""
    return float(np.linalg.eigvals(stiffness).real.min())


class EquilibriumSearch:
    """A search from the system's start. Points `x` are in the kept coordinates; forces and lengths are weighted."""

    def __init__(self, reduced: ReducedSystem) -> None:
        system, kept = reduced.system, reduced.kept
        self._reduced = reduced
        self._start, self._start_rates = (
            system.start_point.coordinates[kept],
            system.velocities(system.start_point)[kept],
        )
        mass_matrix = system.metric(0.0, system.start_point)
        if system.equations.definition.has_momenta:
            mass_matrix = np.linalg.inv(mass_matrix).astype(float)
        self.roots = inertia_roots(mass_matrix)[kept]
        linear = reduced.linearised(self._start)
        stiffness = float(abs(self.weighted(linear.stiffness)).max()) if linear else 0.0
        self._rate = stiffness**0.5 or scales(system).rate  # rad/s
        speed, acceleration = self._length(self._start_rates), float(abs(self._force(self._start)).max())
        self._size = max(self._length(self._start), speed / self._rate, acceleration / self._rate**2)

    def weighted(self, matrix: Array) -> Array:
        """A matrix such as K in the weighted coordinates."""
        return matrix / self.roots / self.roots[:, None]

    def _length(self, displacement: Array) -> float:
        return float(abs(displacement * self.roots).max())

    def _force(self, x: Array) -> Array:
        return self._reduced.force(x) / self.roots

    def _softest_direction(self, linear: LinearEquations) -> tuple[Array, bool]:
        """The direction of least stiffness, and whether the force along it is clearly a restoring one."""
        stiffness = self.weighted(linear.stiffness)
        values, vectors = np.linalg.eigh(stiffness + stiffness.T)
        return vectors[:, 0] / self.roots, bool(2 * _least_stiffness(stiffness) > FLAT * abs(values).max())

    def _force_along(self, x: Array, direction: Array, distances: Array) -> Array:
        """The force's component along a direction, at each of these distances from x."""
        return direction @ self._reduced.force(x[:, None] + np.outer(direction, distances))

    def _descend(self, x: Array) -> Array | None:
        """Pseudo-transient continuation from x, or None if it does not end.

        A step is refused unless the force along it is nearly linear, so no step leaps over a hill.
        """
        force, linear, size = self._force(x), self._reduced.linearised(x), max(self._size, self._length(x))
        damping = 10 * max(self._rate**2, float(abs(force).max()) / (self._length(x) or np.inf))
        reach = np.maximum(abs(x) * self.roots, 1e-3 * size)  # how far from zero each coordinate has been
        was_refused = False
        for _ in range(MAX_STEPS):
            if not force.any():
                self._size = max(size, reach.max())
                return x
            if not linear or not reach.max() < RUNAWAY * size:
                return None
            stiffness = self.weighted(linear.stiffness)
            damping = max(damping, -4 * _least_stiffness(stiffness))  # so that K + λ is positive, even on a hilltop
            step = np.linalg.lstsq(stiffness + damping * np.eye(len(x)), force, rcond=1e-15)[0]
            is_lost_in_rounding = (abs(step) <= 1e-15 * np.maximum(abs(x) * self.roots, 1e-3 * reach)).all()
            if is_lost_in_rounding:
                # The search has ended if it is not the damping that keeps the step short, or if a longer one failed.
                if was_refused or damping * np.linalg.norm(step) < 0.1 * np.linalg.norm(force):
                    force = 0 * force
                was_refused = damping < 1e-30 * self._rate**2
                damping /= 10
                continue
            trial = x + step / self.roots
            trial_force = self._force(trial)  # if the force is linear, this is λ Δx
            was_refused = not np.linalg.norm(trial_force - damping * step) <= 0.4 * np.linalg.norm(force)
            if was_refused:
                damping = max(5 * damping, 0.2 * float(np.linalg.norm(force) / np.linalg.norm(step)))
            else:
                x, force, linear = trial, trial_force, self._reduced.linearised(trial)
                damping /= 3
                reach = np.maximum(reach, abs(x) * self.roots)
        return None

    def _way_down(self, x: Array) -> Array | None:
        """If x is a hilltop or a saddle, a point beside it from which the force leads further away; otherwise None."""
        linear = self._reduced.linearised(x)
        if not linear:
            return None
        direction, is_restoring = self._softest_direction(linear)
        if is_restoring:
            return None
        main = abs(direction * self.roots).argmax()
        direction *= np.sign(direction[main]) * (-1 if x[main] > 0 else 1)  # the way towards zero is tried first
        residual = abs(self._force(x)).sum()
        for way in (direction, -direction):
            forces = self._force_along(x, way, _DOUBLINGS)
            above_noise = np.flatnonzero((abs(forces) > 4 * residual) & (1e-9 * self._length(x) < _DOUBLINGS))
            if above_noise.size and forces[above_noise[0]] > 0:
                first = above_noise[0]
                end_of_slope = first + np.argmin(np.append(forces[first:] > 0, False))
                return x + way * _DOUBLINGS[max(end_of_slope - 3, first)]  # well down the slope, but short of its end
        return None

    def _centred(self, x: Array) -> Array:
        """The middle of a well that is flatter than a parabola, where rounding hides the force near the bottom."""
        linear, length = self._reduced.linearised(x), self._length(x)
        if not linear or not length:
            return x
        direction, _ = self._softest_direction(linear)
        distances = length * np.geomspace(1e-12, 1e-3, 31)
        ahead, behind = self._force_along(x, direction, np.append(distances, -distances)).reshape(2, -1)
        is_restoring = (ahead < 0) & (behind > 0)
        if is_restoring[0] or not is_restoring[-1]:  # the well is sharp already, or is no well
            return x
        span = 30 * distances[np.flatnonzero(~is_restoring)[-1] + 1]
        for _ in range(3):  # Newton's method for a cubic force, to make it equal and opposite a span to either side
            ahead, behind = self._force_along(x, direction, np.array([span, -span]))
            x = x + direction * span * (ahead + behind) / (behind - ahead) / 3
        return x

    def _polished(self, x: Array) -> Array | None:
        """x with zero for each coordinate that differs from zero only by rounding; or None if it is not balanced."""
        is_balanced, lengths = self._reduced.is_balanced, abs(x) * self.roots
        size = max(self._size, lengths.max())
        small = (lengths > 0) & (lengths < 1e-3 * size)
        negligible = small & (lengths < 1e-12 * size)
        for chosen in (small, negligible):
            zeroed = np.where(chosen, 0.0, x)
            # Zero might be another equilibrium nearby. It is the same one if the forces also balance halfway there.
            is_same_point = (chosen == negligible).all() or is_balanced(np.where(negligible, 0.0, (x + zeroed) / 2))
            if chosen.any() and is_same_point and is_balanced(zeroed):
                return zeroed
        return next((point for point in (self._centred(x), x) if is_balanced(point)), None)

    def downhill(self) -> Array | None:
        """Where the overdamped motion from the start would end, or None if it would not."""
        x = self._start
        for _ in range(2 * len(x) + 1):  # it may come to rest on a saddle, once for each direction
            if not self._reduced.is_balanced(x):
                bottom = self._descend(x)
                polished = None if bottom is None else self._polished(bottom)
                if polished is None:
                    return None
                x = polished
            beside = self._way_down(x)
            if beside is None:
                break
            x = beside
        return x

    def nearest(self) -> Array | None:
        """An equilibrium of any kind, by Newton's method. A gyroscopic force can hold a body even on a hilltop."""
        x = self._start
        for _ in range(40):
            linear, force = self._reduced.linearised(x), self._force(x)
            if not linear or not np.isfinite(force).all():
                return None
            step = np.linalg.lstsq(self.weighted(linear.stiffness), force, rcond=1e-13)[0] / self.roots
            if self._length(step) <= 1e-15 * self._size:
                break
            x = x + step / max(1.0, 3 * self._length(step) / self._size)  # by at most a third of the motion's size
        return self._polished(x)

    def starts_near(self, x: Array, linear: LinearEquations) -> bool:
        """Whether the force about x is nearly linear at the start, and as far as the start's speed soon carries it."""
        stiffness = self.weighted(linear.stiffness)
        rate = float(abs(stiffness).max()) ** 0.5 or self._rate
        for point in (self._start, self._start + self._start_rates / rate):
            expected = -stiffness @ ((point - x) * self.roots)
            if not np.linalg.norm(self._force(point) - expected) <= 0.3 * np.linalg.norm(expected):
                return False
        return True
