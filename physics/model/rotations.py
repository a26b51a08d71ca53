"""Rotations, as quaternions and as matrices.

A quaternion is (w, x, y, z). A body's attitude is the matrix whose columns are its three axes in the room. Wherever a
component is a number, it may also be an array.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..numerics import Array
from ..translation import tr
from .columns import Column, Rows

# Translators: This is a component, such as x, of one of the three axes of a body.
AXES = {
    f"e{n}_{axis}": Column(tr("Axis {number}, {component}", number=n, component=axis)) for n in "123" for axis in "xyz"
}


def from_angles(theta: float, phi: float, psi: float) -> tuple[float, float, float, float]:
    """The quaternion of R_z(φ) R_y(θ) R_z(ψ)."""
    c, s = 0.0 if abs(theta) == math.pi else math.cos(theta / 2), math.sin(theta / 2)  # math.cos(math.pi / 2) is not 0
    plus, minus = (phi + psi) / 2, (phi - psi) / 2
    return c * math.cos(plus), -s * math.sin(minus), s * math.cos(minus), c * math.sin(plus)


def about(vector: Sequence[Any] | Array, t: Any = 1.0) -> tuple[Any, ...]:
    """The quaternion of a rotation at this angular velocity for the time t. By default that is a rotation vector."""
    x, y, z = vector
    speed = (x * x + y * y + z * z) ** 0.5
    sin = np.sin(speed * t / 2) / (speed + (speed == 0))
    return np.cos(speed * t / 2), sin * x, sin * y, sin * z


def turning(w: Any, x: Any, y: Any, z: Any, a: Any, b: Any, c: Any) -> tuple[Any, Any, Any, Any]:
    """The rate of change of a quaternion that turns at (a, b, c) in the room."""
    a, b, c = 0.5 * a, 0.5 * b, 0.5 * c
    return -(a * x + b * y + c * z), a * w + b * z - c * y, b * w + c * x - a * z, c * w + a * y - b * x


def third_axis(w: Any, x: Any, y: Any, z: Any) -> tuple[Any, Any, Any]:
    """The direction in the room of a body's third axis, from its quaternion, which may have any length."""
    upper, lower = w * w + z * z, x * x + y * y
    scale = 2 / (upper + lower)
    return scale * (x * z + w * y), scale * (y * z - w * x), 0.5 * scale * (upper - lower)


def product(first: Sequence[Any] | Array, second: Sequence[Any] | Array) -> tuple[Any, ...]:
    """The quaternion of the rotation `second` followed by the rotation `first`."""
    (a, b, c, d), (w, x, y, z) = first, second
    return (
        a * w - b * x - c * y - d * z,
        a * x + b * w + c * z - d * y,
        a * y - b * z + c * w + d * x,
        a * z + b * y - c * x + d * w,
    )


def matrix(quaternion: Sequence[Any] | Array) -> Array:
    """The rotation matrix of a quaternion of any length. Its shape is 3 × 3, followed by that of the components."""
    w, x, y, z = quaternion
    rows = [
        [w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)],
        [2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)],
        [2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z],
    ]
    return np.array(rows) / (w * w + x * x + y * y + z * z)


def between(start: Array, end: Array) -> Array:
    """The matrix of the smallest rotation that takes one direction to another."""
    start, end = start / np.linalg.norm(start), end / np.linalg.norm(end)
    axis = np.cross(start, end)
    if (sin := math.hypot(*axis)) < 1e-12:  # then any axis across them will do
        axis = np.cross(start, np.eye(3)[abs(start).argmin()])
    return matrix(about((axis / np.linalg.norm(axis)).tolist(), math.atan2(sin, start @ end)))


def as_columns(attitude: Array) -> dict[str, Array]:
    """An attitude as the columns `AXES`."""
    return {f"e{n + 1}_{axis}": attitude[k, n] for n in range(3) for k, axis in enumerate("xyz")}


def attitude(rows: Rows) -> Array:
    """The attitude, from the columns `AXES`."""
    return np.array([[rows[f"e{n}_{axis}"] for n in "123"] for axis in "xyz"])


def to_room(attitude: Array, vector: Array) -> Array:
    """A vector's components in the room, from those on the body's axes."""
    return np.einsum("ij...,j...->i...", attitude, vector)


def angles_of(attitude: Array) -> tuple[float, float, float]:
    """An attitude's Euler angles θ, φ and ψ.

    ψ is found from the rotation that is left after θ and φ, so φ + ψ is right near the vertical, where each alone is
    ill-conditioned.
    """
    x, y, z = attitude[:, 2]
    theta, phi = math.atan2(math.hypot(x, y), z), math.atan2(y, x)
    spun = matrix(from_angles(theta, phi, 0)).T @ attitude
    return theta, phi, math.atan2(spun[1, 0], spun[0, 0])
