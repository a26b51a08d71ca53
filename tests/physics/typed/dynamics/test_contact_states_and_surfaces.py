"""What is told of a contact: its state, its limit, whether its forces are determined, and the shape of its surface."""

import math

import numpy as np
import pytest
from contacts import ball, block, on_floor, planar_body
from systems import close

from physics import define, simulate
from physics.typed.interface import contact_points, contact_state, curvature, friction_and_limits, undetermined_contacts


def states(system, name, *times):
    rows = simulate(system, max(times)).at(times)
    moments = ({column: rows[column].item(k) for column in system.columns} for k in range(len(times)))
    return [contact_state(system, name, now).value for now in moments]


def test_a_ball_falls_slides_and_then_rolls():
    lane = {"gap": "z - 0.1", "slip": "x_dot - 0.1 a_dot", "friction": 0.2}
    system = planar_body({}, {"lane": lane}, (0, 0.225, 0), 0.004, rates=(1.4, 0, 0))  # it rolls from t = 2
    assert states(system, "lane", 0.4, 1.9, 2.1) == ["open", "sliding", "rolling"]


def test_a_wheel_that_is_no_body_rolls_too():
    system = define(
        kinetic="x_dot^2 / 2 + a_dot^2 / 4",
        coordinates={"x": {"value": 0, "rate": 3}, "a": "0 rad"},
        contacts={"road": {"normal": 1, "slip": "x_dot - a_dot", "friction": 1}},
    )
    assert states(system, "road", 0.9, 1.1) == ["sliding", "rolling"]


@pytest.mark.parametrize(
    "floor", [on_floor("foot", 2), {"gap": "z - cos(a)", "slip": "x_dot - cos(a) a_dot", "friction": 2}]
)
def test_a_rod_that_topples_about_its_foot_does_not_roll(floor):
    system = planar_body({"foot": (0, -1)}, {"floor": floor}, (math.sin(0.1), math.cos(0.1), 0.1), 1 / 3)
    assert states(system, "floor", 0.5) == ["stuck"]


def test_a_smooth_contact_slides_only_if_something_moves_along_it():
    assert states(ball(z=0.1), "floor", 1) == ["closed"]
    assert states(planar_body({}, {"ice": "z"}, (0, 0, 0), 1, rates=(1, 0, 0)), "ice", 1) == ["sliding"]


def test_friction_rises_to_its_limit_and_then_drops():
    system = block(0.3, 0.5, forces={"x": "t"})
    size, static, sliding = friction_and_limits(system, "table", simulate(system, 1).at([0.2, 0.45, 0.8]))
    close([size, static, sliding], [[0.2, 0.45, 0.3], [0.5] * 3, [0.3] * 3], 1e-12)


@pytest.mark.parametrize(("wall_friction", "undetermined"), [(None, []), (0.5, ["wall", "floor"])])
def test_a_ladder_is_undetermined_only_if_its_wall_is_rough(wall_friction, undetermined):
    wall = {"gap": "head_x"} | ({"slip": "head_z_dot", "friction": wall_friction} if wall_friction else {})
    contacts, start = {"wall": wall, "floor": on_floor("foot", 0.5)}, (math.sin(0.3), math.cos(0.3), -0.3)
    system = planar_body({"head": (0, 1), "foot": (0, -1)}, contacts, start, 1 / 3)
    assert undetermined_contacts(system, system.start) == undetermined


def particle(gap, start, axes="xz"):
    at = [axis if axis in axes else 0 for axis in "xyz"]
    coordinates = dict(zip(axes, start, strict=True))
    return define(gravity=1, coordinates=coordinates, points={"puck": {"mass": 1, "at": at}}, contacts={"c": gap})


@pytest.mark.parametrize(
    ("gap", "start", "axes", "radius", "axis", "centre"),
    [
        ("hypot(x - 1, z) - 2", (1.5, 3), "xz", 2, [0, 1, 0], [1, 0, 0]),
        ("9 - x^2 - z^2", (0, 0), "xz", -3, [0, 1, 0], [0, 0, 0]),
        ("9 - x^2 - y^2 - (z - 1)^2", (1, 1, 0), "xyz", -3, None, [0, 0, 1]),
        ("2 - hypot(x, y)", (1, 1, 0), "xyz", -2, [0, 0, 1], [0, 0, 0]),
    ],
)
def test_round_surfaces(gap, start, axes, radius, axis, centre):
    system = particle(gap, start, axes)
    found, (point,) = curvature(system, "c", system.start), contact_points(system, "c", system.start)
    assert found.radius == pytest.approx(radius) and (found.axis is None) == (axis is None)
    close(point.at - found.radius * point.normal, centre, 1e-9)
    if axis:
        close(abs(found.axis), axis, 1e-9)


def test_a_slope_that_moves_is_a_plane_and_a_parabola_is_neither():
    system = particle("z - 0.75 x - sin(t)", (0, 4))
    assert curvature(system, "c", system.start).radius == math.inf
    (point,) = contact_points(system, "c", {**system.start, "t": 1.0})
    close(point.normal, [-0.6, 0, 0.8], 1e-12)
    assert np.dot(point.at, point.normal) == pytest.approx(0.8 * math.sin(1))
    system = particle("z - x^2", (1, 4))
    assert curvature(system, "c", system.start) is None
