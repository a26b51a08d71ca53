"""How each kind of part is drawn, from the values of its expressions at one moment."""

import math
from collections.abc import Mapping

import numpy as np

from physics.model import Array
from scenes.declare import UP, Pen
from scenes.declare.picture.outline import Surveyor

PartValues = Mapping[str, Array]  # the values of a part's expressions, under the same keys

BALL = 0.065  # the radius of the heaviest ball, as a fraction of the drawing's size
STRING = 0.004  # the radius of a string, in the same way
AWAY = np.array([0.0, 1.0, 0.0])  # from the class
USUAL_COLORS = {  # the usual colour of each kind of part that has one
    "rod": "steel",
    "string": "ivory",
    "spring": "steel",
    "support": "stone",
    "curve": "steel",
    "surface": "smoke",
    "slope": "stone",
    "wall": "stone",
    "pulley": "brass",
    "exhaust": "orange",
    "track": "smoke",
    "field": "violet",
}
_BOX = np.array([3, 2, 2]) * BALL  # the sides of a box that is given none
_MESHES = {"wheel": "disk", "cylinder": "disk", "cone": "cone", "sphere": "ball"}
_LENGTHS = {"wheel": 0.3, "cylinder": 2.0, "cone": 2.0, "sphere": 2.0}  # in radii, unless one is given


def number(values: PartValues, key: str, otherwise: float) -> float:
    """The value of an option that is one number."""
    return float(values[key][0]) if key in values else otherwise


def _rotation(axis: Array, angle: float) -> Array:
    """The matrix of a counterclockwise rotation about a unit vector."""
    x, y, z = axis
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross


def _axes(kind: str, values: PartValues) -> Array:
    """The body's own x, y and z axes, one in each row. A round body's z is its axis of symmetry."""
    if "euler" in values:
        phi, theta, psi = values["euler"]
        return (_rotation(UP, phi) @ _rotation(AWAY, theta) @ _rotation(UP, psi)).T
    usual = UP if kind in ("cone", "sphere") else AWAY
    axis = values["axis"] / np.linalg.norm(values["axis"]) if "axis" in values and values["axis"].any() else usual
    turn = _rotation(axis, number(values, "angle", 0))
    if kind == "box":
        return turn.T
    level = np.cross(UP, axis)
    first = level / np.linalg.norm(level) if level.any() else np.array([1.0, 0, 0])
    return np.array([turn @ first, turn @ np.cross(axis, first), axis])


def extent_along(kind: str, values: PartValues, direction: Array, size: float) -> float:
    """How far a ball or a solid extends from its centre along a unit vector (m), in a drawing of this size."""
    if kind == "ball":
        return abs(number(values, "radius", BALL * size))
    own, radius = abs(_axes(kind, values) @ direction), abs(number(values, "radius", 2 * BALL * size))
    if kind == "box":
        return float(own @ abs(values.get("size", _BOX * size))) / 2
    length = abs(number(values, "length", _LENGTHS[kind] * radius))
    return radius if kind == "sphere" else radius * math.hypot(own[0], own[1]) + float(own[2]) * length / 2


def draw_shape(
    pen: Pen, key: str, kind: str, values: PartValues, color: str, turns: int = 10, can_turn: bool = True
) -> None:
    """Draw a part that is one solid or one wire. `turns` is the number of a spring's turns.

    A round solid has stripes only if it `can_turn`.
    """
    at, size = values["at"], pen.size
    if kind == "rod":
        pen.rod(key, at, values["to"], abs(number(values, "radius", 0.013 * size)), color)
    elif kind == "string":
        pen.line(key, at, values["to"], abs(number(values, "radius", STRING * size)), color)
    elif kind == "spring":
        radius = abs(number(values, "radius", 0.042 * size))
        pen.coil(key, at, values["to"], radius, turns, 0.19 * radius, color)
    elif kind == "ball":
        pen.ball(key, at, abs(number(values, "radius", BALL * size)), color)
    elif kind == "support":
        pen.box(key, at + 0.06 * size * AWAY, (0.15 * size, 0, 0), 0.15 * size, 0.06 * size, color)
        pen.rod(f"{key}: pin", at - 0.03 * size * AWAY, at + 0.04 * size * AWAY, 0.026 * size, "steel")
    elif kind == "box":
        x, _, z = _axes(kind, values)
        length, depth, height = abs(values.get("size", _BOX * size))
        pen.box(key, at, length * x, height, depth, color, z)
    else:
        (x, _, z), radius = _axes(kind, values), abs(number(values, "radius", 2 * BALL * size))
        axis = number(values, "length", _LENGTHS[kind] * radius) * z
        pattern = "plain" if not can_turn else "striped" if color == "brass" else "banded"
        if kind == "sphere" and isinstance(pen, Surveyor):  # which would take it for a cylinder, and lower the floor
            pen.ball(key, at, radius, color)
        else:
            pen.solid(key, f"{pattern} {_MESHES[kind]}", at - axis / 2, axis, radius, color, x)


def mesh_fractions(is_surface: bool) -> Array:
    """How far along its ranges each point of a curve or a surface is, with one row for each range.

    A surface is drawn as two families of lines, with a NaN after each line.
    """
    if not is_surface:
        return np.linspace(0, 1, 145)[None]
    along = np.append(np.linspace(0, 1, 49), np.nan)
    rings = [np.array([np.full_like(along, fraction), along]) for fraction in np.linspace(0, 1, 9)]
    rays = [np.array([along, np.full_like(along, fraction)]) for fraction in np.linspace(0, 1, 17)]
    return np.hstack([*rings, *rays])
