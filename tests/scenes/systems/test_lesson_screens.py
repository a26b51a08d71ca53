"""What a lesson's step says can be seen on its screen."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp
from viewer import Viewer, session_of

from physics import section, simulate
from physics.model.doubts import collected
from scenes.files.scenarios import scenario
from scenes.systems.catalogue import lessons

LESSONS = lessons()


@cache
def lesson(name):
    with collected() as doubts:
        found = scenario.load(LESSONS[name])
    assert not doubts
    return found


def step_of(name, number):
    return lesson(name).steps[number - 1]


def answered(name, number):
    session = session_of("top")
    session.teacher.open(lesson(name))
    session.teacher.enter(replace(session.teacher.lesson, number=number - 1))
    viewer = Viewer(session)
    viewer.send("click", 1)
    viewer.send("click", 1)
    return viewer


def as_seen(camera, vector):
    """A vector's parts to the right and upward on the screen, without perspective."""
    azimuth, elevation = camera.azimuth, camera.elevation
    toward = np.array([math.cos(azimuth), math.sin(azimuth), 0])
    right = np.cross([0, 0, 1], toward)
    up = math.cos(elevation) * np.array([0, 0, 1]) - math.sin(elevation) * toward
    return complex(right @ vector, up @ vector)


def tip_at(system, t):
    row = simulate(system, 0).at([t])
    return np.array([row[axis][0] for axis in "xyz"])


@pytest.mark.parametrize(
    "name", [name if name == "body" else pytest.param(name, marks=pytest.mark.long) for name in LESSONS]
)
def test_every_step_runs_on_with_its_theory_in_view(name):
    """A card has no measurement at first, so a fault in showing one comes only after some cycles."""
    for number in range(1, len(lesson(name).steps) + 1):
        viewer = answered(name, number)
        viewer.use("button", "tab-theory")
        viewer.frames(40, 0.1)
        assert not viewer.session.error and viewer.experiment.playback.t > 0, number


def test_the_waking_top_pauses_leaning_across_the_screen():
    step = step_of("top", 8)
    tip = tip_at(step.setup.system, step.pause)
    for view in (step.setup.view, step.revealed):
        seen = as_seen(view.camera, tip)
        assert math.degrees(math.atan2(abs(seen.real), seen.imag)) == approx(51.9, abs=2)
    assert "51.9°" in step.answer


@pytest.mark.parametrize("t", [0.3, 1.1, 2.0, 3.7])
def test_the_right_angle_between_torque_and_axis_is_seen_as_one(t):
    step = step_of("top", 2)
    axis = tip_at(step.setup.system, t)
    torque, camera = np.cross(axis, [0, 0, -1]), step.revealed.camera
    assert abs(np.angle(as_seen(camera, torque) / as_seen(camera, axis), deg=True)) == approx(90, abs=0.5)


def test_kapitzas_pendulum_comes_back_from_the_tilt_that_is_quoted():
    def slopes(t, y):
        return y[1], (9.81 - 0.015 * 200**2 * math.cos(200 * t)) * math.sin(y[0]) / 0.2

    step = step_of("kapitza", 3)
    assert "64.2°, averaged" in step.answer and "up to 67°" in step.answer
    for start, comes_back in ((67, True), (68.5, False)):
        by_scipy = solve_ivp(slopes, (0, 1), (math.radians(start), 0), "DOP853", rtol=1e-9, atol=1e-9).y[0]
        ours = simulate(step.setup.system.changed(theta=math.radians(start)), 1, 0.005)["theta"]
        assert (by_scipy.max() < math.pi / 2) == (ours.max() < math.pi / 2) == comes_back


def test_the_damped_resonance_stands_beside_the_curve_from_before():
    viewer = answered("driven-oscillator", 4)
    feeds = viewer.live_feeds()
    now, before = (np.nanmax(feeds[name][:, 2]) for name in ("graph 0 formula 0", "graph 0 kept formula 0"))
    # The peak is F / (2 m β √(ω₀² − β²)).
    assert [now, before] == approx([1.2 / (2 * beta * math.sqrt(25 - beta**2)) for beta in (1, 0.25)], rel=1e-3)


def test_in_sydney_the_plane_pauses_north_of_east_with_no_clockwise_readout():
    step = step_of("foucault", 4)
    end = simulate(step.setup.system, step.pause, step.pause)
    assert end["x"][-1] > 1 and end["y"][-1] > 1 and not answered("foucault", 4).readouts()


def test_the_period_four_section_shows_four_points_and_no_others():
    step = step_of("driven-pendulum", 2)
    points = section(step.setup.system, 24, every=1)
    for axis in step.setup.view.section_axes:
        (low, high), values = axis.ends, points[axis.name]
        assert low < values.min() and values.max() < high
        assert abs(values[4:] - values[:-4]).max() < 0.005 * (high - low)
    assert np.diff(np.sort(points["phi"][:4])).min() > 0.02


@pytest.mark.parametrize(
    ("name", "number", "values"),
    [
        ("simple-pendulum", 4, {"b": 0.2}),
        ("driven-oscillator", 4, {"omega": 3.0}),
        ("driven-pendulum", 3, {"gamma": 1.07}),
        ("driven-pendulum", 4, {"phi": 1.0, "phi_dot": 2.0}),
    ],
)
def test_a_change_that_a_step_invites_is_not_warned_of(name, number, values):
    session = session_of("top")
    session.teacher.open(lesson(name))
    session.teacher.enter(replace(session.teacher.lesson, number=number - 1))
    session.experiment.change(values)
    assert not session.teacher.may_not_hold
    session.experiment.change({"m" if name == "driven-oscillator" else "g" if "b" in values else "Q": 3.0})
    assert session.teacher.may_not_hold


def test_a_click_on_an_island_is_not_warned_of_but_another_energy_is():
    viewer = answered("double-pendulum", 4)
    teacher, written = viewer.session.teacher, viewer.experiment.system
    viewer.send("pick", [0, [0, -1.5]])
    assert viewer.experiment.system != written and not teacher.may_not_hold
    viewer.experiment.change({"theta1": 0.5})
    assert teacher.may_not_hold
