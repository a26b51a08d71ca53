"""The only module that imports SciPy. It does so on first use, since that takes longer than all the rest."""

import importlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def load() -> None:
    """Import all that is used, so that no first use has to wait."""
    importlib.import_module("scipy.integrate")


def root(function: Callable[[float], float], low: float, high: float) -> float:
    """A zero in [low, high], to rounding. If rounding has spoilt the bracket, the end that is nearer to one."""
    from scipy.optimize import brentq

    at_low, at_high = function(low), function(high)
    if (at_low > 0) == (at_high > 0):
        return low if abs(at_low) <= abs(at_high) else high
    return float(brentq(function, low, high, xtol=1e-20 * (high - low), rtol=1e-15, maxiter=200, disp=False))


def edge(holds: Callable[[Array], Any], inside: float, outside: float, rounds: int = 10) -> tuple[float, float]:
    """The last place at which something holds and the first at which it does not. Each round narrows them 64-fold."""
    for _ in range(rounds):
        grid = np.linspace(inside, outside, 65)
        first = 1 + int(np.argmin(np.append(holds(grid[1:-1]), False)))
        inside, outside = grid[first - 1], grid[first]
    return float(inside), float(outside)


def integral(function: Callable[[float], float], low: float, high: float) -> float:
    """To eleven figures, for a smooth function."""
    from scipy.integrate import quad

    value, *_ = quad(function, low, high, epsabs=0, epsrel=1e-11, limit=200, full_output=True)
    return float(value)


def _special(name: str) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        from scipy import special

        return getattr(special, name)(*arguments)

    return call


ellipj = _special("ellipj")  # Jacobi's sn, cn, dn and amplitude, of u and m
ellipkm1 = _special("ellipkm1")  # the quarter period K, of 1 − m
elliprc, elliprf, elliprj = map(_special, ("elliprc", "elliprf", "elliprj"))  # Carlson's integrals
