"""How each kind of part is drawn, from its terms' values at one moment."""

import math
from collections.abc import Mapping

import numpy as np

from physics.model import Array
from scenes.declare import UP, Pen

Numbers = Mapping[str, Array]

BALL = 0.065  # of the drawing's size: the heaviest ball's radius
AWAY = np.array([0.0, 1.0, 0.0])
COLORS = {
    "rod": "steel",
    "string": "ivory",
    "spring": "steel",
    "support": "stone",
    "curve": "steel",
    "surface": "smoke",
}
_MESHES = {"wheel": "striped disk", "cylinder": "striped disk", "cone": "striped cone", "sphere": "striped ball"}
_LENGTHS = {"wheel": 0.3, "cylinder": 2.0, "cone": 2.0, "sphere": 2.0}  # in radii, unless one is given


def _number(values: Numbers, key: str, otherwise: float) -> float:
    return float(values[key][0]) if key in values else otherwise


def _rotation(axis: Array, angle: float) -> Array:
    """Counterclockwise about a unit vector."""
    x, y, z = axis
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross


def _axes(kind: str, values: Numbers) -> Array:
    """The body's own x, y and z, one in each row. A round body's z is its axis."""
    if "euler" in values:
        phi, theta, psi = values["euler"]
        return (_rotation(UP, phi) @ _rotation(AWAY, theta) @ _rotation(UP, psi)).T
    usual = UP if kind in ("cone", "sphere") else AWAY
    axis = values["axis"] / np.linalg.norm(values["axis"]) if "axis" in values and values["axis"].any() else usual
    turn = _rotation(axis, _number(values, "angle", 0))
    if kind == "box":
        return turn.T
    level = np.cross(UP, axis)
    first = level / np.linalg.norm(level) if level.any() else np.array([1.0, 0, 0])
    return np.array([turn @ first, turn @ np.cross(axis, first), axis])


def draw_shape(pen: Pen, key: str, kind: str, values: Numbers, color: str, turns: int = 10) -> None:
    """Any but an arrow, a curve or a surface. `turns` are a spring's."""
    at, size = values["at"], pen.size
    if kind == "rod":
        pen.rod(key, at, values["to"], abs(_number(values, "radius", 0.013 * size)), color)
    elif kind == "string":
        pen.line(key, at, values["to"], abs(_number(values, "radius", 0.004 * size)), color)
    elif kind == "spring":
        radius = abs(_number(values, "radius", 0.042 * size))
        pen.coil(key, at, values["to"], radius, turns, 0.19 * radius, color)
    elif kind == "ball":
        pen.ball(key, at, abs(_number(values, "radius", BALL * size)), color)
    elif kind == "support":
        pen.box(key, at + 0.06 * size * AWAY, (0.15 * size, 0, 0), 0.15 * size, 0.06 * size, color)
        pen.rod(f"{key}: pin", at - 0.03 * size * AWAY, at + 0.04 * size * AWAY, 0.026 * size, "steel")
    elif kind == "box":
        (x, _, z), (length, depth, height) = (
            _axes(kind, values),
            abs(values.get("size", np.array([3, 2, 2]) * BALL * size)),
        )
        pen.box(key, at, length * x, height, depth, color, z)
    else:
        (x, _, z), radius = _axes(kind, values), abs(_number(values, "radius", 2 * BALL * size))
        axis = _number(values, "length", _LENGTHS[kind] * radius) * z
        pen.solid(key, _MESHES[kind], at - axis / 2, axis, radius, color, x)


def mesh_shares(count: int) -> Array:
    """For a curve, or for the lines of a surface with a NaN after each: one row for each range."""
    if count == 1:
        return np.linspace(0, 1, 145)[None]
    along = np.append(np.linspace(0, 1, 49), np.nan)
    rings, rays = ([np.array([np.full_like(along, share), along]) for share in np.linspace(0, 1, n)] for n in (9, 17))
    return np.hstack([*rings, *(line[::-1] for line in rays)])
