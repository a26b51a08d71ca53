"""Undo, warnings on the page, a blank screen, and a tour that clears up, through a tab's real frames."""

import numpy as np
import pytest
from viewer import Viewer, session_of

from physics import simulate
from scenes.systems.catalogue import SCENES


def paused_at(name, t, preset=None):
    viewer = Viewer(session_of(name, preset))
    viewer.experiment.playback.seek(t)
    viewer.settle()
    return viewer


@pytest.mark.parametrize(
    "restart",
    [
        ("button", "reset"),
        ("menu", "preset", 2),
        ("button", "system-disk"),
        ("button", "system-hoop"),
        ("menu", "lesson", 1),
        ("slider", "spin", 9),
        ("winput", "mass", "2"),
        ("checkbox", "twin", True),
    ],
    ids=lambda restart: restart[1],
)
def test_undo_takes_back_any_restart(restart):
    viewer = paused_at("top", 3)
    viewer.use("button", "keep")
    session = viewer.session
    before, trail = (
        (session.experiment.setup, session.experiment.kept, session.teacher.lesson),
        viewer.feeds["trail tip-trail"].copy(),
    )
    viewer.use(*restart)
    assert viewer.state["t"] == 0
    viewer.use("button", "undo")
    assert (session.experiment.setup, session.experiment.kept, session.teacher.lesson) == before and viewer.state[
        "t"
    ] == 3
    np.testing.assert_array_equal(viewer.feeds["trail tip-trail"], trail)
    viewer.send("undo")  # there is nothing more to undo
    assert session.experiment.setup == before[0] and not session.error


def test_undo_leaves_what_has_been_done_since():
    viewer = paused_at("top", 1)
    viewer.use("winput", "spin", "200")
    for event in (("keep",), ("speed", 1), ("view", "above"), ("undo",)):
        viewer.send(*event)
    experiment = viewer.experiment
    assert (experiment.system.spin, experiment.kept.motion.system.spin) == (150, 200)
    assert (experiment.view.speed, experiment.view.camera.elevation) == (2, 1.57)


def test_one_drag_of_a_slider_is_one_undo():
    viewer = paused_at("top", 1)
    for positions in ((700, 710, 750), (800, 900)):
        for position in positions:
            viewer.use("slider", "spin", position)
        viewer.send("release")
    for spin in (300, 150):
        viewer.send("undo")
        assert viewer.experiment.system.spin == spin


def test_a_doubt_is_a_notice_and_the_value_stands():
    viewer = paused_at("top", 0)
    viewer.use("winput", "spin", "3.000 rpm")
    assert "if you mean 3000" in viewer.text("message-text") and viewer.experiment.system.spin == pytest.approx(
        np.pi / 10
    )
    viewer.send("run")  # a clicker's key commits the box, and must not wipe what that has to say
    assert "if you mean 3000" in viewer.text("message-text")
    viewer.use("winput", "spin", "3000 rpm")
    assert viewer.properties["message", "hidden"]


def test_saving_says_what_it_leaves_out():
    viewer = paused_at("top", 1)
    viewer.send("save-scenario")
    assert viewer.text("message-text") == "" and "spin = 150.0" in viewer.saved["top.toml"]
    viewer.send("keep")
    viewer.send("save-scenario")
    assert "without the kept run" in viewer.text("message-text")


def test_the_time_slider_goes_home_on_reset():
    viewer = paused_at("disk", 2)
    slider = viewer.object(viewer.widgets("slider")["time"])
    assert slider.value == slider.max
    viewer.send("reset")
    assert slider.value == 0


def test_the_clock_waits_while_the_screen_is_blank():
    viewer = Viewer(session_of("disk"))
    viewer.frames(5)
    viewer.send("blank")
    t = viewer.state["t"]
    viewer.frames(20)
    assert viewer.state["t"] == t > 0 and not viewer.tab.stale
    viewer.send("blank")
    viewer.frames(2)
    assert t < viewer.state["t"] < t + 0.05


def test_the_tour_clears_up_after_a_visitor():
    viewer = Viewer(session_of("top", tour=True))
    for event in (("menu", "lesson", 1), ("slider", "zoom", 900), ("slider", "speed", 1), ("button", "keep")):
        viewer.use(*event)
    viewer.frames(245, 0.25)
    session = viewer.session
    assert (session.experiment.name, session.teacher.lesson, session.experiment.kept) == ("top", None, None)
    assert (session.experiment.view.speed, session.experiment.view.camera.zoom) == (1, 1) and viewer.state["running"]


def test_riding_with_the_disk_the_bob_moves_only_along_its_track():
    viewer = paused_at("disk", 0.2)
    viewer.use("checkbox", "velocity", True)

    def across_the_track():
        parts = viewer.parts()
        return parts["v shaft", "shaft"].axis.norm().cross(parts["bob", "ball"].pos.norm()).mag

    assert across_the_track() > 0.3
    viewer.use("checkbox", "rotating-frame", True)
    assert across_the_track() < 1e-12


@pytest.mark.parametrize(("name", "start"), [(name, start) for name in SCENES for start in SCENES[name].kind.starts()])
def test_a_twin_always_differs(name, start):
    session = session_of(name)
    session.experiment.look(twin=start, twin_offset=1e-14)
    session.attempt(lambda: session.experiment.show_layer("twin", True))
    scene = session.experiment.motion
    gap = abs(getattr(scene.twin.system, start) - getattr(scene.system, start))
    assert gap == pytest.approx(scene.twin_offset, rel=0.05, abs=0)
    assert (scene.twin.system.initial_state() != scene.system.initial_state()).any()
    assert ("lost in rounding" in session.notice) == (scene.twin_offset > 1e-14)


@pytest.mark.parametrize("preset", ["gentle-swing", "chaos", "tilted"])
def test_hang_at_rest_leaves_it_at_rest(preset):
    viewer = paused_at("pendulum", 0, preset)
    viewer.use("button", "hang-at-rest")
    assert simulate(viewer.experiment.system, 2, 0.1)["kinetic"].max() < 1e-16
