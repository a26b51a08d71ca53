"""What the drawings show: the spin, the angles, the depth."""

import math

import numpy as np
import pytest
from viewer import Viewer, session_of

from physics import Top, predict, simulate
from physics.top.bounds import axial_turn, present_tilts
from scenes.declare.picture.drawing import moment, on_plane
from scenes.display.stage.painter import from_view
from scenes.systems.top_drawing import TopDrawing


def unit(thing, name):
    return from_view(getattr(thing, name).norm().value)


def top_with(**values):
    viewer = Viewer(session_of("top"))
    viewer.experiment.use(Top(**values))
    viewer.frames(2)
    return viewer


@pytest.mark.parametrize(("spin", "speed"), [(150, 1), (-600, 1), (600, 5), (2, 1), (150, 0.01)])
def test_markings_turn_the_right_way_at_a_capped_rate_and_say_so(spin, speed):
    viewer, marks = top_with(spin=spin, theta0=0, gravity=0), []
    viewer.experiment.look(speed=speed)
    for _ in range(4):
        viewer.frames(1, 0.05)
        x, y, _ = unit(viewer.parts()["disk", "striped disk"], "up")
        marks.append((viewer.experiment.playback.t / speed, math.atan2(y, x)))
    times, angles = np.transpose(marks)
    np.testing.assert_allclose(np.diff(np.unwrap(angles)) / np.diff(times), np.clip(spin * speed, -5, 5), rtol=1e-6)
    assert viewer.text("slowed") == (f"Spin shown {abs(spin) * speed // 5}× slower" if abs(spin * speed) > 5 else "")
    arrow = viewer.parts()["spin 1", "turning arrow"]
    assert np.sign(viewer.made[arrow.idx]["sweep"] * unit(arrow, "axis")[2]) == np.sign(spin)


def test_a_top_without_spin_has_no_arrow():
    assert not [kind for _, kind in top_with(spin=0).parts() if kind == "turning arrow"]


def test_the_turning_about_the_axis_is_the_integral_of_the_spin():
    top = Top(spin=-300, drag=2e-4)
    run = simulate(top, 6, 0.001)
    for fastest in (math.inf, 100, 5):
        integral = np.trapezoid(np.clip(run["axial_spin"], -fastest, fastest), run["t"])
        assert axial_turn(top, 6, fastest) == pytest.approx(integral, rel=1e-6)


def test_a_still_picture_has_eulers_angles_as_they_are():
    viewer = top_with(phi_dot0=1)
    viewer.use("checkbox", "angles", True)
    viewer.seek(2.7)
    run, parts = simulate(viewer.experiment.system, 2.7, 2.7), viewer.parts()
    theta, phi, psi = (run[name][-1] for name in ("theta", "phi", "psi"))
    for name, angle in {"θ": theta, "φ": phi % math.tau, "ψ": psi % math.tau}.items():
        assert viewer.made[parts[name, "turning arrow"].idx]["sweep"] == pytest.approx(angle)
        assert viewer.made[parts[name, "label"].idx]["text"] == name
    nodes = np.cross([0, 0, 1], unit(parts["axis", "rod"], "axis")) / math.sin(theta)
    np.testing.assert_allclose(unit(parts["line of nodes", "guide"], "axis"), nodes, atol=1e-12)
    np.testing.assert_allclose(unit(parts["ψ", "turning arrow"], "up"), nodes, atol=1e-12)
    assert not viewer.text("slowed")


@pytest.mark.parametrize("preset", ["cusps", "loops", "no-spin", "bicycle-wheel"])
def test_the_tilts_of_any_moment_are_the_predicted_ones(preset):
    top = Top.preset(preset)
    now, theory = moment(top, simulate(top, 0.37, 0.37)), predict(top)
    assert present_tilts(top, now) == pytest.approx((theory["theta_min"], theory["theta_max"]), abs=1e-4)


@pytest.mark.parametrize("values", [{}, {"spin": 3}, {"theta0": 2.4}, {"distance": 0.02}, {"drag": 0.05}])
def test_the_wheel_cuts_neither_the_post_nor_the_floor(values):
    top = Top.preset("bicycle-wheel").changed(**values)
    run, drawing, posts = simulate(top, 8, 0.04), TopDrawing(top), []
    for index, theta in enumerate(run["theta"]):
        stage = drawing.at(moment(top, run, index))
        # The wheel's lowest point, in the vertical plane of its axle.
        out = top.distance * math.sin(theta) + top.radius * math.cos(theta)
        height = top.distance * math.cos(theta) - top.radius * math.sin(theta)
        assert height > stage.floor and (out > 0.04 * stage.size or stage.top_of_post(theta) == stage.floor)
        posts.append(stage.top_of_post(theta) == 0)
    assert (all(posts) or values) and (posts[0] or "theta0" in values or "distance" in values)


@pytest.mark.parametrize(("name", "part"), [("top", "tip"), ("pendulum", "bob")])
def test_the_drop_line_runs_straight_down_to_the_floor(name, part):
    viewer = Viewer(session_of(name))
    viewer.seek(0.3)
    line, floor = viewer.parts()["drop line", "guide"], viewer.parts()["floor", "floor"]
    np.testing.assert_allclose(from_view(line.origin.value), viewer.place(part))
    np.testing.assert_allclose(from_view((line.origin + line.axis).value), [*viewer.place(part)[:2], floor.origin.y])


def test_a_drag_meets_the_plane_of_the_motion_unless_that_is_edge_on():
    eye = np.array([0.0, -4, 3])
    assert on_plane(eye, np.array([0, 0.8, -0.6]), 2) == pytest.approx([0, 0, 0])
    with pytest.raises(ValueError, match="edge-on"):
        on_plane(eye, np.array([0, 1, -0.01]), 2)
