"""The fittings of a textbook's figure: a slope, a wall, a pulley, an exhaust, a slack string."""

import math

import numpy as np

from physics.model import Array
from scenes.declare import UP, Pen
from scenes.systems.typed.shapes import AWAY, BALL, STRING, PartValues, draw_shape, number

# These are fractions of the drawing's size.
WIDTH = 0.4  # of a slope or a wall, unless one is given
WALL = 0.06  # its thickness
ROPE = 1.5 * STRING  # its radius
_ALONG = np.linspace(0, 1, 33)


def _level(vector: Array) -> Array:
    return vector * [1, 1, 0]


def draw_slope(pen: Pen, key: str, values: PartValues, color: str) -> None:
    """A wedge whose sloping face runs between the two ends."""
    foot, top = sorted((values["at"], values["to"]), key=lambda end: end[2])
    height = max(top[2] - foot[2], 1e-3 * pen.size)
    pen.wedge(key, foot, _level(top - foot), height, abs(number(values, "width", WIDTH * pen.size)), color)


def _side_of_masses(offsets: Array, span: Array, across: Array, least: float) -> float:
    """How far the mass that a wall faces is from it along `across`, or 0 if the masses are within `least` of its plane.

    The `offsets` (n × 3) are from its first end. Those beyond its ends count only if no mass is next to the wall.
    """
    shares, sides = offsets @ span / (span @ span), offsets @ across
    if (is_next_to_it := (shares >= 0) & (shares <= 1)).any():
        sides = sides[is_next_to_it]
    return float(min(sides[abs(sides) > least], key=abs, default=0.0))


def draw_wall(pen: Pen, key: str, values: PartValues, color: str, masses: Array) -> None:
    """A hatched slab whose face runs between the two ends. It faces the nearest of the `masses` (n × 3)."""
    start, end = values["at"], values["to"]
    across = np.cross(end - start, AWAY) if np.cross(end - start, AWAY).any() else np.cross(end - start, UP)
    if not across.any():
        return
    across /= np.linalg.norm(across)
    side = _side_of_masses(masses - start, end - start, across, 1e-6 * pen.size)
    behind = -across * math.copysign(1, side or across[2] + 1e-3 * across[0])
    thickness, width = WALL * pen.size, abs(number(values, "width", WIDTH * pen.size))
    pen.slab(key, (start + end + thickness * behind) / 2, end - start, thickness, width, color, behind)
    sideways = np.cross(end - start, behind)
    front = -math.copysign(0.502 * width, sideways @ AWAY) * sideways / np.linalg.norm(sideways)
    pen.hatching(f"{key}: hatching", start + front, end + front, thickness * behind, "smoke")


def rope_over(start: Array, centre: Array, end: Array, radius: float, length: float = 0) -> Array:
    """The points (3 × n) of a rope that passes round the far side of a pulley, which turns about y.

    If it has more `length` than it needs, the slack hangs on the side that reaches further across.
    """
    first, last = (complex(*(one - centre)[::2]) for one in (start, end))
    sense = -1 if (first.conjugate() * last).imag > 0 else 1
    meets, leaves = (
        np.angle(one) + sign * sense * math.acos(min(radius / (abs(one) or radius), 1))
        for one, sign in ((first, 1), (last, -1))
    )
    angles = meets + sense * (sense * (leaves - meets) % math.tau) * _ALONG
    wrapped = centre[:, None] + radius * np.array([np.cos(angles), 0 * angles, np.sin(angles)])
    spans = (start, wrapped[:, 0]), (wrapped[:, -1], end)
    slack = length - radius * abs(angles[-1] - meets) - sum(math.dist(*span) for span in spans)
    wider = int(math.dist(start[:2], wrapped[:2, 0]) < math.dist(end[:2], wrapped[:2, -1]))
    lines = [np.transpose(span) for span in spans]
    if slack > 1e-6 * length:
        near, far = spans[wider]
        lines[wider] = hanging(near, far, math.dist(near, far) + slack)
    return np.hstack([lines[0], wrapped[:, 1:-1], lines[1]])


def draw_pulley(pen: Pen, key: str, values: PartValues, color: str, has_wheel: bool) -> None:
    """A rope over a wheel. A pulley that is a rigid body is drawn as that body, and needs no wheel."""
    centre, radius = values["centre"], abs(number(values, "radius", 2 * BALL * pen.size)) or BALL * pen.size
    if has_wheel:
        wheel = {"at": centre, "radius": np.array([radius]), "angle": values.get("angle", np.zeros(1))}
        draw_shape(pen, f"{key}: wheel", "wheel", wheel, color, can_turn="angle" in values)
    pen.rod(f"{key}: axle", centre - 0.3 * radius * AWAY, centre + 0.6 * radius * AWAY, 0.12 * radius, "steel")
    rope = rope_over(values["at"], centre, values["to"], radius, number(values, "length", 0))
    pen.path(f"{key}: rope", rope, ROPE * pen.size, "ivory")


def draw_exhaust(pen: Pen, key: str, values: PartValues, color: str) -> None:
    """A flame from the nozzle along `vector`, with a bright core."""
    at, vector = values["at"], values["vector"]
    radius = abs(number(values, "radius", 0.18 * math.hypot(*vector)))
    pen.solid(key, "flame", at, vector, radius, color)


def hanging(start: Array, end: Array, length: float) -> Array:
    """The points (3 × n) of a string of this length between two ends. It is a catenary, unless it is taut."""
    run, rise = _level(end - start), float(end[2] - start[2])
    if not length > math.dist(start, end) * (1 + 1e-9):
        return np.outer(start, 1 - _ALONG) + np.outer(end, _ALONG)  # in pieces, since some may be behind the eye
    # The catenary is z = a cosh(x / a), and x / a changes by 2 h from end to end, where sinh(h) / h is this ratio.
    reach = math.sqrt(length**2 - rise**2)
    ratio = reach / max(math.hypot(*run), 1e-3 * reach)
    half = math.sqrt(6 * (ratio - 1)) if ratio < 3 else 2 * math.log(2 * ratio)  # both are above the root
    for _ in range(12):
        half -= (math.sinh(half) - ratio * half) / (math.cosh(half) - ratio)
    first, a = math.atanh(rise / length) - half, reach / (2 * math.sinh(half))
    phases = first + 2 * half * _ALONG
    return start[:, None] + np.outer(run, _ALONG) + np.outer(UP, a * (np.cosh(phases) - math.cosh(first)))
