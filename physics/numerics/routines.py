"""The only module that imports SciPy. A published page has no SciPy, and gets `routines_numpy.py` in this place."""

from collections.abc import Callable
from typing import Any

import scipy  # It imports `optimize` and `integrate` on first use. They are slow, and no first frame needs them.
from scipy import special

ellipkm1, elliprc, elliprf, elliprj = special.ellipkm1, special.elliprc, special.elliprf, special.elliprj


def ellipj(u: Any, m: float) -> tuple[Any, Any, Any]:
    """Jacobi's elliptic functions sn, cn and dn of u, for the parameter m."""
    sn, cn, dn, _ = special.ellipj(u, m)
    return sn, cn, dn


def bracketed_root(function: Callable[[float], float], low: float, high: float, absolute: float) -> float:
    """A zero between two points at which the function has opposite signs. `absolute` is the tolerance in x."""
    return float(scipy.optimize.brentq(function, low, high, xtol=absolute, rtol=1e-15, maxiter=200, disp=False))


def integral(function: Callable[[float], float], low: float, high: float, relative: float) -> float:
    """The integral from `low` to `high`, to this relative tolerance."""
    value, *_ = scipy.integrate.quad(function, low, high, epsabs=0, epsrel=relative, limit=200, full_output=True)
    return float(value)
