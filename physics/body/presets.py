"""The body's presets. A free body starts with L upright, except the T-handle, which spins level as in orbit."""

import math
from typing import Any

from .solids import SOLIDS, upright

DAY = 86400.0  # s
EQUATOR = 12_756e3  # m across
OMEGAS = "omega1_0", "omega2_0", "omega3_0"


def _thrown(shape: str, sizes: tuple[float, ...], spin: tuple[float, float, float], **more: float) -> dict[str, Any]:
    """The preset of a free solid that has this spin on its own axes, turned so that L is upright."""
    solid = SOLIDS[shape]
    (i1, i2, i3), (w1, w2, w3) = solid.moments(*sizes), spin
    given = dict(zip((*solid.dimensions, *OMEGAS), (*sizes, *spin), strict=True))
    return {"shape": shape, **given, **upright((i1 * w1, i2 * w2, i3 * w3)), **more}


def _hung(moments: tuple[float, ...], centre: tuple[float, ...], spin: tuple[float, ...]) -> dict[str, Any]:
    """The preset of a custom body on a pivot."""
    names = "inertia1", "inertia2", "inertia3", "cm1", "cm2", "cm3", *OMEGAS
    given = dict(zip(names, (*moments, *centre, *spin), strict=True))
    return {"shape": "custom", **given, "theta0": math.radians(45), "psi0": math.radians(20)}


BOOK = 0.24, 0.16, 0.04  # m
# A uniform ellipsoid with the Earth's (I₃ − I₁) / I₁ of 1/305. Its wobble is made large enough to see.
EARTH = EQUATOR, EQUATOR, EQUATOR * math.sqrt(304 / 306)

PRESETS: dict[str, dict[str, Any]] = {
    "t-handle-flip": {},
    "least-axis": _thrown("book", BOOK, (6, 0.3, 0)),
    "middle-axis": _thrown("book", BOOK, (0.3, 6, 0)),
    "greatest-axis": _thrown("book", BOOK, (0, 0.3, 6)),
    "feynman-plate": _thrown("plate", (0.12,), (0.9, 0, 3)),
    "prolate-spin": _thrown("cylinder", (0.24, 0.06), (1.2, 0, 6)),
    "earth-wobble": _thrown("ellipsoid", EARTH, (0.2 * math.tau / DAY, 0, math.tau / DAY), mass=5.972e24),
    "flexing-satellite": _thrown("cylinder", (0.36, 0.06), (0.1, 0, 12), internal_friction=0.03),
    "kovalevskaya-top": _hung((0.04, 0.04, 0.02), (0.09, 0, 0), (2, -1, 5)),
    "lopsided-top": _hung((0.03, 0.038, 0.02), (0.06, 0.03, 0.08), (2, -1, 3)),
}
