"""Roots, integrals and elliptic functions.

The module `routines` does the work. It is imported on first use, because SciPy takes longer to import than all the rest
of the program.
"""

import math
import random
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]


def load_routines() -> Any:
    """Import the numerical routines."""
    from . import routines

    return routines


def warm_up() -> None:
    """Use each kind of routine once. A host calls this early, so that no frame has to wait for their imports."""
    root(math.sin, 3, 4)
    integral(math.sin, 0, 1)


def root(function: Callable[[float], float], low: float, high: float) -> float:
    """A zero of the function between `low` and `high`, as exact as rounding allows.

    Rounding can leave the function with the same sign at both ends. The end that is nearer to zero is then returned.
    """
    at_low, at_high = function(low), function(high)
    if (at_low > 0) == (at_high > 0):
        return low if abs(at_low) <= abs(at_high) else high
    return load_routines().bracketed_root(function, low, high, absolute=1e-20 * (high - low))


def find_boundary(
    holds: Callable[[Array], Any], inside: float, outside: float, rounds: int = 10
) -> tuple[float, float]:
    """Find where a condition stops holding, on the way from `inside` to `outside`.

    This returns the last place at which it holds and the first at which it does not. `holds` takes an array of places.
    Each round brings the two 64 times closer together.
    """
    for _ in range(rounds):
        grid = np.linspace(inside, outside, 65)
        first = 1 + int(np.argmin(np.append(holds(grid[1:-1]), False)))
        inside, outside = grid[first - 1], grid[first]
    return float(inside), float(outside)


def seeded_random(*shape: int) -> Array:
    """An array of random numbers in [0, 1) that are the same on every call.

    NumPy's own generators are not used, because they would add a megabyte to a published page.
    """
    generator = random.Random(1)
    return np.reshape([generator.random() for _ in range(math.prod(shape))], shape)


def integral(function: Callable[[float], float], low: float, high: float) -> float:
    """The integral of a smooth function from `low` to `high`, to eleven significant figures."""
    return load_routines().integral(function, low, high, relative=1e-11)


def _special(name: str) -> Callable[..., Any]:
    """A function that calls the routine of this name, without importing the routines until then."""
    return lambda *arguments: getattr(load_routines(), name)(*arguments)


ellipj = _special("ellipj")  # Jacobi's sn, cn and dn, of u and m
ellipkm1 = _special("ellipkm1")  # the quarter period K, of 1 − m
elliprc, elliprf, elliprj = map(_special, ("elliprc", "elliprf", "elliprj"))  # Carlson's integrals


def jacobi(tau: Array, m1: float) -> tuple[Array, Array, Array, Array]:
    """Jacobi's elliptic functions of τ, for the parameter m = 1 − `m1`. They stay accurate when `m1` is tiny.

    This returns the number of whole half periods in τ, the phase in [−K, K] that is left, and sn and cn of that phase.
    """
    quarter = float(ellipkm1(m1))
    laps = np.rint(tau / (2 * quarter))
    phase = tau - 2 * quarter * laps
    # ellipj takes m, which cannot hold a tiny 1 − m, so the far half is reflected into the near one.
    far = abs(phase) > quarter / 2
    sn, cn, dn = ellipj(np.where(far, np.maximum(quarter - abs(phase), 0), abs(phase)), 1 - m1)
    return laps, phase, np.sign(phase) * np.where(far, cn / dn, sn), np.where(far, m1**0.5 * sn / dn, cn)
