"""The stable equilibrium downhill from the start, and the small oscillations about it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...analysis.theory import Missing
from ...model import Array
from ...solver.scales import scales
from ..algebra.terms import TooLarge
from ..base import Valued
from ..symmetry import symmetry
from .reduced import Linear, Reduced

MAX_STEPS = 600
FAR = 1e9  # of a coordinate's size: it has run away
NEUTRAL = 1e-6  # of the highest frequency; rounding gives a mode with no restoring force about 1e-8
NONLINEAR = 0.01  # the share by which a launch's restoring force may differ from a linear one


class Modes(NamedTuple):
    reduced: Reduced
    rest: Array  # the kept coordinates
    linear: Linear
    frequencies: Array  # rad/s, ascending
    shapes: Array  # complex, one column for each mode


class _Search:
    """It works in coordinates scaled by the roots of their inertias, so that no unit matters."""

    def __init__(self, system: Valued) -> None:
        self.reduced, self._rate = Reduced(system), scales(system).rate
        kept = self.reduced.kept
        self.start = system.start_point[0][kept]
        self._sizes = np.maximum(system.typical[kept], abs(self.start))
        mass = abs(system.mass_matrix(0.0, *system.start_point))
        roots, own = np.sqrt(mass.max(axis=1)[kept]), np.sqrt(mass.diagonal()[kept])
        self._roots = np.where(own, own, roots)

    def _scaled(self, matrix: Array) -> Array:
        return matrix / self._roots / self._roots[:, None]

    def _force(self, x: Array) -> Array:
        return self.reduced.force(x) / self._roots

    def downhill(self, x: Array) -> Array | None:
        """As through treacle, by implicit steps that grow into Newton's. None is taken that could leap a hill."""
        force, linear, firmness = self._force(x), self.reduced.linear(x), 10 * self._rate**2
        for _ in range(MAX_STEPS):
            if not linear or not (abs(x) < FAR * self._sizes).all():
                return None
            stiffness = self._scaled(linear.stiffness)
            firmness = max(firmness, -2 * np.linalg.eigvalsh(stiffness + stiffness.T)[0], 1e-60 * self._rate**2)
            step = np.linalg.lstsq(stiffness + firmness * np.eye(len(x)), force, rcond=1e-15)[0]
            if not force.any() or (abs(step / self._roots) <= 1e-15 * np.maximum(abs(x), 1e-3 * self._sizes)).all():
                return x
            trial = x + step / self._roots
            new = self._force(trial)
            if np.linalg.norm(new - firmness * step) <= 0.4 * np.linalg.norm(force):
                x, force, linear, firmness = trial, new, self.reduced.linear(trial), firmness / 3
            else:
                firmness = max(5 * firmness, 0.2 * float(np.linalg.norm(force) / np.linalg.norm(step)))
        return None

    def nearest(self, x: Array) -> Array | None:
        """Any point of balance, by Newton's method: a gyroscopic force can hold a body on a hilltop."""
        for _ in range(40):
            if not (linear := self.reduced.linear(x)) or not np.isfinite(force := self._force(x)).all():
                return None
            step = np.linalg.lstsq(self._scaled(linear.stiffness), force, rcond=1e-13)[0] / self._roots
            x = x + step / max(1.0, 3 * float(abs(step / self._sizes).max()))
            if (abs(step) <= 1e-13 * self._sizes).all():
                return x
        return None

    def way_down(self, x: Array, linear: Linear) -> Array | None:
        """A point beside this one from which the force leads further off."""
        stiffness = self._scaled(linear.stiffness)
        values, vectors = np.linalg.eigh(stiffness + stiffness.T)
        if values[0] > (NEUTRAL * self._rate) ** 2:
            return None
        direction = vectors[:, 0]
        shares = direction / self._roots / self._sizes
        most = abs(shares).argmax()
        nudge = 1e-3 * direction / shares[most] * (-1 if x[most] > 1e-3 * self._sizes[most] else 1)  # toward zero first
        return next((x + d / self._roots for d in (nudge, -nudge) if self._force(x + d / self._roots) @ d > 0), None)

    def modes(self, x: Array | None) -> Modes | None:
        """About x, if the forces balance there and small motions stay small."""
        if x is None or not (linear := self.reduced.linear(x)):
            return None
        mass, gyroscopic, stiffness = map(self._scaled, linear)
        reach, count = np.maximum(self._sizes, abs(x)) * self._roots, len(x)
        balanced = abs(self._force(x)) <= 1e-9 * abs(stiffness) @ reach + 1e-13 * self._rate**2 * reach
        if not balanced.all() or np.linalg.cond(mass) > 1e14:
            return None
        slopes = -np.linalg.solve(mass, np.hstack([stiffness / self._rate**2, gyroscopic / self._rate]))
        values, vectors = np.linalg.eig(np.vstack([np.eye(count, 2 * count, count), slopes]))
        least = NEUTRAL * max(abs(values).max(), 0.01)
        if values.real.max() > least:
            return None
        order = values.imag.argsort()[count:]
        frequencies = np.where(values.imag[order] > least, values.imag[order] * self._rate, 0.0)
        shapes = vectors[:count, order] / self._roots[:, None]
        shares = shapes / self._sizes[:, None]
        shapes = shapes / shares[(abs(shares) > 0.999 * abs(shares).max(axis=0)).argmax(axis=0), range(count)]
        real, imaginary = (
            np.where(abs(part) < 1e-10 * self._sizes[:, None], 0, part) for part in (shapes.real, shapes.imag)
        )
        shapes = real + 1j * imaginary
        return Modes(self.reduced, np.where(abs(x) < 1e-14 * self._sizes, 0.0, x), linear, frequencies, shapes)


@np.errstate(all="ignore")
def _find(system: Valued) -> Modes | Missing:
    found = symmetry(system)
    if not found.steady:
        return Missing("L changes with time")
    if all(found.ignorable):
        return Missing("every coordinate is cyclic")
    search = _Search(system)
    x: Array | None = search.start
    for _ in range(2 * len(search.start) + 1):  # it may come to rest on a saddle, once for each direction
        x = None if x is None else search.downhill(x)
        if x is None or not (linear := search.reduced.linear(x)) or (beside := search.way_down(x, linear)) is None:
            break
        x = beside
    stable = search.modes(x) or search.modes(search.nearest(search.start))
    return stable or Missing("there is no smooth minimum downhill from the start")


@lru_cache(maxsize=16)
def modes(system: Valued) -> Modes | Missing:
    try:
        return _find(system)
    except (TooLarge, np.linalg.LinAlgError, ArithmeticError):
        return Missing("the equations are too large or too extreme to solve for it")


@np.errstate(all="ignore")
def launch(found: Modes, number: int) -> tuple[Array, Array]:
    """The coordinates and rates that start one mode, as large as leaves it nearly linear."""
    reduced, frequency, shape = found.reduced, found.frequencies[number], found.shapes[:, number]
    system, shift, speed = reduced.system, shape.real, -frequency * shape.imag
    terms = [system.equations.free_accelerations[i] for i in reduced.kept]
    mass, restoring = found.linear.mass, -(frequency**2) * shift
    for size in 0.3 * 0.8 ** np.arange(60):
        ends = [reduced.point(found.rest + side * shift, side * speed) for side in (size, -size)]
        there, opposite = (system.at(terms, 0.0, *end) / size for end in ends)
        odd, even, linear = (there - opposite) / 2, (there + opposite) / 2, restoring @ mass @ restoring
        # What is odd in the shift changes the frequency. What is even does so less, but stirs the other modes.
        if abs(restoring @ mass @ odd / linear - 1) < NONLINEAR and abs(even @ mass @ even / linear) < NONLINEAR:
            break
    else:  # the forces Q are not among those accelerations
        size = 0.05
    return reduced.point(found.rest + size * shift, size * speed)
