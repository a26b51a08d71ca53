"""The top's directions in space, and the layer that draws Euler's angles between them."""

import math
from typing import NamedTuple

import numpy as np

from physics.model import Array, Rows
from physics.translation import tr
from scenes.declare import ORIGIN, UP, Pen

Y = np.array([0.0, 1.0, 0.0])


def direction(rows: Rows) -> Array:
    """The unit vector along the top's axis."""
    sin = np.sin(rows["theta"])
    return np.array([sin * np.cos(rows["phi"]), sin * np.sin(rows["phi"]), np.cos(rows["theta"])])


class Pose(NamedTuple):
    """Euler's angles as drawn (rad), and unit vectors: the axis, and two across it that do not spin."""

    theta: float
    phi: float
    psi: float
    axis: Array
    nodes: Array  # level, along the line of nodes
    downhill: Array  # the direction in which the tip moves as θ grows

    def spoke(self, angle: float) -> Array:
        """A unit vector across the axis. At the angle ψ it is the body's e₁, and a quarter of a turn later its e₂."""
        return math.cos(angle) * self.downhill + math.sin(angle) * self.nodes


def pose_of(theta: float, phi: float, psi: float) -> Pose:
    sin, cos, east, north = math.sin(theta), math.cos(theta), math.cos(phi), math.sin(phi)
    vectors = np.array([(sin * east, sin * north, cos), (-north, east, 0), (cos * east, cos * north, -sin)])
    return Pose(theta, phi, psi, *vectors)


def draw_angles(pen: Pen, pose: Pose, tip: float, centre: Array, rim: float) -> None:
    """Draw an arc for each of Euler's angles.

    φ turns y to the line of nodes, θ tilts the axis about that line, and ψ turns the body on from it. `tip` is the
    length of the axis, and the arc of ψ has this `centre` and the radius `rim`.
    """

    def angle(name: str, middle: Array, normal: Array, start: Array, size: float, color: str) -> None:
        pen.arc(name, middle, normal, start, size, color, arrow=True)
        halfway = math.cos(size / 2) * start + math.sin(size / 2) * np.cross(normal, start)
        pen.label(name, middle + halfway, name, color, halfway / np.linalg.norm(halfway))

    reach, second = 0.72 * tip, pose.spoke(pose.psi + math.pi / 2)
    pen.guide("line of nodes", -reach * pose.nodes, reach * pose.nodes, "text")
    pen.label("line of nodes", -reach * pose.nodes, tr("line of nodes"), "text", -pose.nodes)
    if pose.phi % math.tau > 0.05:  # until then y lies under the line of nodes
        pen.guide("y", ORIGIN, reach * Y, "muted")
        pen.label("y", reach * Y, "y", "muted", Y)
        angle("φ", ORIGIN, UP, 0.6 * reach * Y, pose.phi % math.tau, "pink")
    angle("θ", ORIGIN, pose.nodes, 0.92 * tip * UP, pose.theta, "sky")
    pen.guide("parallel to the nodes", centre, centre + 1.15 * rim * pose.nodes, "text")
    pen.guide("body's line", centre, centre + 1.15 * rim * second, "orange")
    angle("ψ", centre, pose.axis, rim * pose.nodes, pose.psi % math.tau, "orange")
