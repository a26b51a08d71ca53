"""The solids of `page/vpython/meshes.js`, each as a profile that is turned about x. Its length and diameter are 1."""

import math
from functools import cache

import numpy as np

from physics.model import Array

Profile = list[tuple[float, float]]  # each point is an x and a radius


def _arc(x: float, radius: float, half_length: float, half_width: float, angle: float, steps: int) -> Profile:
    """A part of an ellipse with its centre at this x and radius."""
    return [(x - half_length * math.cos(a), radius + half_width * math.sin(a)) for a in np.linspace(0, angle, steps)]


CYLINDER: Profile = [(0, 0), (0, 0.5), (1, 0.5), (1, 0)]
CONE: Profile = [(0, 0), (0, 0.5), (1, 0)]
PRISM: Profile = [(x, radius * math.sqrt(2)) for x, radius in CYLINDER]  # with four sides, it is a unit cube
# They are keyed by the last word of a mesh's name. A mesh that is not here is drawn as a cylinder.
PROFILES: dict[str, Profile] = {
    **dict.fromkeys(("rod", "shaft", "disk", "drum", "table"), CYLINDER),
    **dict.fromkeys(("cone", "head"), CONE),
    **dict.fromkeys(("box", "slab", "wedge"), PRISM),
    "ball": _arc(0.5, 0, 0.5, 0.5, math.pi, 17),
    "bead": _arc(0.5, 0, 0.5, 0.5, math.pi, 8),
    "bowl": [*_arc(0.5, 0, 0.5, 0.5, math.acos(-0.45), 21), (0.725, 0)],
    "tyre": _arc(0.5, 0.474, 0.5, 0.026, math.tau, 13),
    "rim": [(0, 0.48), (0, 0.5), (1, 0.5), (1, 0.48), (0, 0.48)],
    "spot": [(1, 0.5), (1, 0)],
    "post": [(0, 0.5), (0.5, 0.38), (1, 0.2)],
    "foot": [(0, 0.5), (0.3, 0.5), (0.5, 0.47), (0.7, 0.2), (1, 0)],
    "flare": [(0, 0), (0.25, 0.07), (0.5, 0.14), (0.72, 0.23), (0.89, 0.36), (1, 0.5)],
    "flame": [(0, 0.3), (0.08, 0.45), (0.2, 0.5), (0.4, 0.42), (0.7, 0.2), (1, 0)],
}
SIDES = {"box": 4, "slab": 4, "wedge": 4, "bead": 12, "rod": 12, "shaft": 12, "head": 18}  # the rest have 48
# Every other sixth of a turn has its colour multiplied by this. It is keyed by a mesh's name or by its first word.
STRIPES = {
    "striped": (0.66, 0.33, 0.2),
    "striped bowl": (0.8, 0.74, 0.7),
    "banded": (0.56, 0.56, 0.62),
    "twin": (0.3, 0.3, 0.3),
    "capped": (0.55, 0.8, 0.55),
    "table": (0.8, 0.8, 0.82),
}
SHADOWLESS = {"shaft", "head", "flame", "spot", "post", "foot", "rim", "table", "slab"}


@cache
def mesh(name: str) -> tuple[Array, Array, Array]:
    """The corners of a solid's faces and the normals there (n × 4 × 3), and the tint of each face (n × 1 × 3)."""
    profile, sides = np.array(PROFILES.get(name.split()[-1], CYLINDER), float), SIDES.get(name, 48)
    turns = (np.arange(sides + 1) - (0.5 if sides == 4 else sides / 12)) * math.tau / sides

    def revolved(ends: Array) -> Array:
        """Turn segments (n × 2 × 2) of the profile's plane into quadrilaterals."""
        x, radius = ends[:, None, [0, 0, 1, 1], 0], ends[:, None, [0, 0, 1, 1], 1]
        angle = turns[np.add.outer(np.arange(sides), [0, 1, 1, 0])]
        return np.stack(np.broadcast_arrays(x, radius * np.cos(angle), radius * np.sin(angle)), -1).reshape(-1, 4, 3)

    flat = np.diff(profile, axis=0)[:, ::-1] * [-1, 1]
    flat /= np.linalg.norm(flat, axis=1, keepdims=True)
    beside = np.stack([np.vstack([flat[:1], flat[:-1]]), np.vstack([flat[1:], flat[-1:]])], axis=1)
    is_smooth = (beside * flat[:, None]).sum(axis=2, keepdims=True) > 0.8  # a sharper bend is an edge
    corners = revolved(np.stack([profile[:-1], profile[1:]], axis=1))
    normals = revolved(flat[:, None] + beside * is_smooth)
    if name in ("ball", "bead", "twin ball", "box", "slab"):  # only these are placed by their centres
        corners[..., 0] -= 0.5
    if sides == 4:
        normals[:] = normals.mean(axis=1, keepdims=True)
    if name == "wedge":  # a box whose top slopes down to its base
        corners[..., 1] = (corners[..., 1] + 0.5) * corners[..., 0] - 0.5
        normals[normals[..., 1] > 0.1] = -1, 1, 0
        return corners, normals, np.where(normals[:, :1, 1:2] > 0.1, 1.1, [0.65] * 3)  # so that its edges show
    is_dark = np.arange(len(corners)) % sides * 6 // sides % 2 == 0
    stripe = STRIPES.get(name) or STRIPES.get(name.split()[0], (1, 1, 1))
    return corners, normals, np.where(is_dark[:, None, None], stripe, 1.0)
