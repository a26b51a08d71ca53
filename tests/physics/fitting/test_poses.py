"""The poses that data give are those of the simulation that made the data."""

import math

import numpy as np
import pytest

from physics import Body, Disk, Pendulum, Top, load, simulate
from physics.fitting.observables import observable
from physics.fitting.overlay import Overlay
from physics.fitting.poses import Poses
from physics.fitting.readings import Readings
from physics.fitting.settings import FitSettings, Match
from physics.model.recording import MeasuredColumn, Recording

TIMES = [0.0, 0.123, 0.5, 0.777, 1.2345, 1.9]  # s


def poses_of(model, t, columns, is_fitted=False, zero=0.0):
    """`columns` has the values of each expression, on a clock that starts at 32 s."""
    measured = [MeasuredColumn(f"c{n}", n + 2, values + zero) for n, values in enumerate(columns.values())]
    matches = tuple(Match(column.name, text, zero) for column, text in zip(measured, columns, strict=True))
    overlay = Overlay(type(model), Recording(t + 32, tuple(measured)), FitSettings(matches))
    return Poses(model, Readings(overlay), dict(simulate(model, 2, 0.02)), is_fitted)


def measured(real, model, expressions, **options):
    run = simulate(real, 2, 0.002)
    columns = {text: observable(type(real), text).values(real, run) for text in expressions}
    return poses_of(model, run["t"], columns, **options)


def row(system, t):
    return {name: values.item() for name, values in simulate(system, 2, 1).at(np.array([t])).items()}


def check(poses, real, model, names, tolerance=2e-3):
    assert poses.are_known
    for t in TIMES:
        pose, true = poses.at(t, row(model, t)), row(real, t)
        assert [pose[name] for name in names] == pytest.approx([true[name] for name in names], abs=tolerance), t


def pendulum(**values):
    return load("simple-pendulum").changed(**values)


@pytest.mark.parametrize("start", [0.0, 0.3, -1.0, 3.0])
@pytest.mark.parametrize("expressions", [["theta"], ["bob_x"], ["bob_x", "bob_z"], ["pi - 2*theta", "theta_dot"]])
def test_a_pendulum_is_below_its_pivot_wherever_the_model_starts(expressions, start):
    real, model = pendulum(theta=1.2), pendulum(theta=start, g=20)
    check(measured(real, model, expressions, zero=0.25), real, model, ["bob_x", "bob_z"])


def test_a_fitted_model_shows_the_branch():
    real = pendulum(theta=2.5)
    check(measured(real, real, ["bob_x"], is_fitted=True), real, real, ["bob_x", "bob_z"], 5e-3)


def test_a_height_gives_the_side_only_with_a_fitted_model():
    real = pendulum(theta=1.0)
    assert not measured(real, real, ["bob_z"]).are_known
    check(measured(real, real, ["bob_z"], is_fitted=True), real, real, ["bob_x"], 5e-3)


def test_a_model_that_is_too_short_reaches_as_far_as_it_can():
    real, model = pendulum(theta=1.0, l=2), pendulum(l=0.5)
    assert measured(real, model, ["bob_x"]).at(0.0, row(model, 0))["bob_x"] == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "expressions"),
    [
        ("simple-pendulum", ["theta_dot"]),
        ("simple-pendulum", ["bob_x_dot", "kinetic", "theta + theta_dot * sqrt(l/g)"]),
        ("double-pendulum", ["theta1", "theta2_dot"]),
        ("top", ["theta", "phi_dot"]),
        ("disk", ["r"]),
        ("body", ["omega1", "omega2", "omega3"]),
    ],
)
def test_rates_or_too_few_columns_give_no_pose(name, expressions):
    system = load(name)
    poses = measured(system, system, expressions, is_fitted=True)
    assert not poses.are_known and poses.at(0.5, row(system, 0.5)) is None and poses.landmarks() == []


@pytest.mark.parametrize(
    ("real", "change", "expressions", "names"),
    [
        (Top(), {"spin": 300, "theta0": 0.3}, ["theta", "phi"], "xyz"),
        (Top(), {"spin": 300}, ["x", "y"], "xyz"),
        (Disk(), {"theta_dot0": 1}, ["x", "y"], "xy"),
        (Pendulum(), {"theta0": 0.1}, ["theta", "stretch", "slide"], "xz"),
        (Body(), {"omega1_0": 1}, [f"e{n}_{axis}" for n in "12" for axis in "xyz"], ["e3_x", "e3_y", "e3_z"]),
    ],
)
def test_a_built_in_system(real, change, expressions, names):
    model = real.changed(**change)
    check(measured(real, model, expressions), real, model, names)


def test_a_constraint_gives_the_other_coordinates():
    real = load("atwood")
    run = simulate(real, 0.2, 0.01)
    pose = poses_of(real, run["t"], {"x1": run["x1"]}).at(0.1, row(real, 0))
    assert [pose["x2"], pose["phi"]] == pytest.approx([run["x2"][10], run["phi"][10]], abs=1e-4)


def test_a_motion_in_a_plane_stays_in_it():
    real = load("spring-pendulum").changed(y=0, y_dot=0)
    check(measured(real, real.changed(z=-0.3), ["x", "z"]), real, real, "xyz")


def test_an_angle_that_wraps_goes_the_short_way_and_a_gap_has_no_pose():
    t, model = np.arange(100) / 10, pendulum()
    angles = (2 * t + math.pi) % math.tau - math.pi
    angles[50:55] = np.nan
    poses, now = poses_of(model, t, {"theta": angles}), row(model, 0)
    assert poses.at(1.55, now)["bob_x"] == pytest.approx(model.l * math.sin(3.1))
    assert [poses.at(time, now) is None for time in (4.85, 5.2, 5.55, 9.85, 10.0)] == [False, True, False, False, True]
