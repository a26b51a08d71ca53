"""The attitude and the angular velocity of a rigid body, as terms.

An attitude is the list of the body's three axes, each as a vector in the room.
"""

from collections.abc import Sequence

from ...symbolic.algebra.matrices import Matrix
from ...symbolic.algebra.terms import Graph, Term

Vector = list[Term]


def unit_vector(graph: Graph, axis: int) -> Vector:
    return [graph.number(k == axis) for k in range(3)]


def cross(a: Sequence[Term], b: Sequence[Term]) -> Vector:
    return [a[k - 2] * b[k - 1] - a[k - 1] * b[k - 2] for k in range(3)]


def to_room(attitude: Matrix, vector: Sequence[Term]) -> Vector:
    """A vector's components in the room, from those along the body's axes."""
    return [vector[0].graph.dot(vector, [axis[k] for axis in attitude]) for k in range(3)]


def to_body(attitude: Matrix, vector: Sequence[Term]) -> Vector:
    return [vector[0].graph.dot(axis, vector) for axis in attitude]


def _turned(items: Sequence[Term], axis: int, angle: Term) -> Vector:
    """A vector's components along axes that have been turned by this angle about one of them."""
    cos, sin = angle.graph.apply("cos", angle), angle.graph.apply("sin", angle)
    turned, first, second = list(items), axis - 2, axis - 1
    turned[first], turned[second] = cos * items[first] + sin * items[second], cos * items[second] - sin * items[first]
    return turned


def attitude_after(graph: Graph, turns: Sequence[tuple[int, Term]]) -> Matrix:
    """The attitude after each of these turns, which is an axis of the body and an angle."""
    room_axes = [unit_vector(graph, k) for k in range(3)]  # in the body's components
    for axis, angle in turns:
        room_axes = [_turned(vector, axis, angle) for vector in room_axes]
    return [list(body_axis) for body_axis in zip(*room_axes, strict=True)]


def spin_in_body(graph: Graph, turns: Sequence[tuple[int, Term]], angle_rates: Sequence[Term]) -> Vector:
    """The angular velocity along the body's own axes."""
    omega = [graph.zero] * 3
    for (axis, angle), rate in zip(turns, angle_rates, strict=True):
        omega = _turned(omega, axis, angle)
        omega[axis] += rate
    return omega


def spin_in_room(graph: Graph, turns: Sequence[tuple[int, Term]], angle_rates: Sequence[Term]) -> Vector:
    """The angular velocity in the room: each angle's rate, along its axis as the earlier turns have left it."""
    axes = [attitude_after(graph, turns[:k])[axis] for k, (axis, _) in enumerate(turns)]
    return [graph.dot(angle_rates, [axis[k] for axis in axes]) for k in range(3)]


def attitude_of_quaternion(quaternion: Sequence[Term]) -> Matrix:
    """It is a rotation whatever the quaternion's length, so a drift in that length does no harm."""
    w, x, y, z = quaternion
    scale = 2 / (w**2 + x**2 + y**2 + z**2)
    return [
        [1 - scale * (y**2 + z**2), scale * (x * y + w * z), scale * (x * z - w * y)],
        [scale * (x * y - w * z), 1 - scale * (x**2 + z**2), scale * (y * z + w * x)],
        [scale * (x * z + w * y), scale * (y * z - w * x), 1 - scale * (x**2 + y**2)],
    ]
