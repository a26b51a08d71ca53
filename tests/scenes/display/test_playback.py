"""Playing, rewinding, comparing and failing, through a tab's real frames."""

import math
import random
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from viewer import Viewer, session_of

from physics import Disk, Top, simulate
from physics.analysis.theory import predictions
from physics.model.parameters import DEGREES
from scenes.display.panel.blackboard import verdict
from scenes.display.panel.sliders import POSITIONS, Track
from scenes.session.playback import Playback
from scenes.systems.catalogue import SCENES


@pytest.mark.parametrize("name", SCENES)
def test_a_moment_looks_the_same_however_it_was_reached(name):
    played, rewound = Viewer(session_of(name)), Viewer(session_of(name))
    played.frames(150, 0.04)
    played.send("run")
    rewound.frames(20, 0.45)
    rewound.seek(played.session.experiment.playback.t)
    playback = played.session.experiment.playback
    assert playback.t > playback.pace.seconds and played.texts() == rewound.texts()
    for key, thing in played.parts().items():
        assert getattr(thing, "_pos", None) == getattr(rewound.parts()[key], "_pos", None)
    for feed, rows in played.live_feeds().items():
        np.testing.assert_array_equal(rows[-len(rows) + 2 :], rewound.feeds[feed][-len(rows) + 2 :])


def test_the_clock_follows_the_wall_at_any_frame_rate_and_with_two_tabs():
    for interval in (1 / 144, 1 / 30, 0.3):
        playback = Playback()
        for i in range(101):
            for tab in (0, 0.001):
                playback.advance(i * interval + tab, 2, lambda start, end, deadline: end)
        assert playback.t == pytest.approx(2 * (100 * interval + 0.001))


def test_a_stall_is_no_time_and_slow_physics_is_reported():
    playback = Playback()
    for now in (0, 0.1, 3600, 3600.1):
        playback.advance(now, 1, lambda start, end, deadline: end)
    assert playback.t == pytest.approx(0.2) and playback.held_to is None
    for i in range(30):
        playback.advance(3600.2 + i / 10, 1, lambda start, end, deadline: start + 0.025)
    assert playback.held_to == pytest.approx(0.25)


def test_the_clock_rolls_over_and_counts_laps():
    playback = Playback()
    for playback.t, expected in ((999.99, ("999.99", 0)), (999.999, ("0.00", 1)), (2012.5, ("12.50", 2))):
        assert playback.clock(1) == expected


def test_drawing_a_tab_moves_no_clock():
    viewer = Viewer(session_of("top", tour=True))
    viewer.frames(3)
    before = viewer.experiment.playback.t, viewer.experiment.setup
    for later in (0.1, 0.2):
        viewer.tab.frame(viewer.now + later)
    assert (viewer.experiment.playback.t, viewer.experiment.setup) == before and before[0] > 0


def test_steps_go_both_ways_and_reset_is_exact():
    viewer = Viewer(session_of("pendulum", "chaos"))
    start = viewer.place("bob")
    for direction in (1, 1, 1, -1):
        viewer.send("step", direction)
    assert viewer.experiment.playback.t == 0.04 and not viewer.experiment.playback.running
    run = simulate(viewer.experiment.system, 0.04, 0.04)
    np.testing.assert_array_equal(viewer.place("bob"), [run[axis][-1] for axis in "xyz"])
    viewer.send("reset")
    np.testing.assert_array_equal(viewer.place("bob"), start)


def test_a_parameter_restarts_and_keeps_the_view_and_a_view_change_does_not():
    viewer = Viewer(session_of("top"))
    session = viewer.session
    viewer.frames(30)
    viewer.send("run")
    t = session.experiment.playback.t
    viewer.send("camera", [1, 0.2, 2])
    viewer.use("checkbox", "torque", True)
    viewer.use("winput", "speed", "max")
    assert session.experiment.playback.t == t > 0 and session.experiment.view.speed == math.inf
    viewer.use("winput", "theta0", "45")
    assert (session.experiment.system.theta0, session.experiment.playback.t) == (math.pi / 4, 0)
    assert (
        session.experiment.view.camera == (1, 0.2, 2)
        and not session.experiment.playback.running
        and session.experiment.preset is None
    )


def test_a_refused_value_changes_nothing_and_says_why():
    viewer = Viewer(session_of("top"))
    viewer.frames(30)
    motion, t = viewer.experiment.motion, viewer.experiment.playback.t
    viewer.use("winput", "mass", "-1")
    assert (viewer.experiment.motion, viewer.experiment.playback.t) == (motion, t)
    assert "mass = -1" in viewer.text("message-text")
    assert viewer.object(viewer.widgets("winput")["mass"]).text == "0.1\xa0kg"


def test_the_disks_shortcuts_and_a_shrinking_disk():
    viewer = Viewer(session_of("disk"))
    viewer.use("checkbox", "relax", False)
    assert viewer.experiment.system.r0 == pytest.approx(1.4)
    viewer.use("winput", "radius", "80 cm")
    assert viewer.experiment.system.r0 == pytest.approx(0.6) and not viewer.session.error
    viewer.use("checkbox", "relax", True)
    viewer.use("radio", "inelastic-rim", True)
    assert (viewer.experiment.system.r0, viewer.experiment.system.restitution) == (0.4, 0)
    assert not viewer.object(viewer.widgets("radio")["elastic-rim"]).checked


def test_the_trail_keeps_its_cusps_at_two_frames_a_second():
    viewer = Viewer(session_of("top"))
    for _ in range(40):  # a slow machine may play less than half a second in a frame
        if viewer.experiment.playback.t < 2:
            viewer.frames(1, 0.5)
    assert viewer.experiment.playback.running and viewer.experiment.playback.t >= 2
    viewer.send("run")
    rows = viewer.feeds["trail tip-trail"]
    tilt = np.arccos(rows[:, 2] / np.linalg.norm(rows[:, 1:], axis=1))
    period = predictions(viewer.experiment.system)["nutation_period"]
    for cusp in (1, 2, 3, 4):
        assert tilt[abs(rows[:, 0] - cusp * period) < period / 4].min() - math.pi / 6 < 1e-3


def test_the_trace_touches_the_rim_at_each_impact():
    viewer = Viewer(session_of("disk", "elastic-rim"))
    viewer.seek(6)
    radii = np.linalg.norm(viewer.feeds["trail trace"][:, 1:], axis=1)
    assert np.sum(abs(radii - 1.8) < 1e-9) >= 4 and radii.max() < 1.8 + 1e-9


def test_the_trace_is_straight_in_the_disks_frame():
    viewer = Viewer(session_of("disk"))
    viewer.use("checkbox", "rotating-frame", True)
    viewer.seek(3)
    assert abs(viewer.feeds["trail trace"][:, 3]).max() < 1e-12
    assert viewer.state["turn"] == simulate(viewer.experiment.system, 3, 3)["theta"][-1]


def test_the_arrows_of_the_top_obey_its_equation_of_motion():
    """dL/dt = τ, so the arrow of L moves along the arrow of τ."""
    viewer = Viewer(session_of("top", "loops"))
    for layer in ("momentum", "torque"):
        viewer.use("checkbox", layer, True)
    tips = []
    for t in (0.9999, 1.0001, 1):
        viewer.seek(t)
        tips.append(viewer.parts()["L", "label"].pos)
    assert (tips[1] - tips[0]).diff_angle(viewer.parts()["τ", "label"].pos - tips[2]) < 1e-4


def test_the_forces_on_the_disks_bob_add_up_to_its_acceleration():
    disk = Disk()
    run = simulate(disk, 1, 1e-4)
    outward = disk.bob_mass * np.gradient(run["r_dot"], 1e-4)
    np.testing.assert_allclose((run["spring_force"] + run["centrifugal_force"])[1:-1], outward[1:-1], atol=1e-5)
    euler = -disk.bob_mass * run["r"] * np.gradient(run["theta_dot"], 1e-4)
    np.testing.assert_allclose(run["euler_force"][1:-1], euler[1:-1], atol=1e-5)


def test_a_kept_run_stays_and_is_named():
    viewer = Viewer(session_of("top"))
    viewer.seek(2)
    trail = viewer.feeds["trail tip-trail"]
    viewer.use("button", "keep")
    viewer.use("winput", "spin", "300")
    viewer.seek(1)
    np.testing.assert_array_equal(viewer.feeds["trail kept tip-trail"], trail)
    assert "Kept run: spin 150" in viewer.properties["key", "innerHTML"]
    assert viewer.feeds["graph 0 kept"][-1, 0] > viewer.feeds["graph 0"][-1, 0]
    viewer.use("button", "clear")
    assert not any("kept" in name for name in viewer.live_feeds())


@pytest.mark.parametrize(("preset", "least", "most"), [("gentle-swing", -9, -6), ("chaos", -3, 2)])
def test_a_twin_separates_only_in_chaos(preset, least, most):
    viewer = Viewer(session_of("pendulum", preset))
    viewer.use("checkbox", "twin", True)
    viewer.seek(15)
    separation = viewer.feeds["graph 1"][:, 2]
    assert separation[0] == pytest.approx(-8, abs=1e-4) and least < separation[-1] < most
    assert ("twin", "twin ball") in viewer.parts()


@pytest.mark.parametrize("name", SCENES)
def test_dragging_puts_the_part_on_the_line_of_sight(name):
    viewer = Viewer(session_of(name))
    viewer.send("run")
    grip = np.array(viewer.state["grips"][0][1])
    eye = np.array([1.0, 5, 9]) * viewer.experiment.motion.drawing.size
    aim = grip + np.array([-0.2, 0, 0]) * viewer.experiment.motion.drawing.size - eye
    viewer.send("drag", [eye.tolist(), (aim / np.linalg.norm(aim)).tolist(), 0])
    off = np.cross(viewer.state["grips"][0][1] - eye, aim / np.linalg.norm(aim))
    assert np.linalg.norm(off) < 0.005 * viewer.experiment.motion.drawing.size


@pytest.mark.parametrize(
    ("name", "preset", "t"), [("top", "cusps", 0.76), ("disk", "skater", 1), ("pendulum", "tilted", 2.6)]
)
def test_taking_hold_in_mid_run_moves_nothing(name, preset, t):
    viewer = Viewer(session_of(name, preset))
    viewer.seek(t)
    grip, eye, theta = (
        np.array(viewer.state["grips"][0][1]),
        np.array([1.0, 2, 5]),
        viewer.experiment.motion.trajectory.sample(t)["theta"],
    )
    viewer.send("drag", [eye.tolist(), ((grip - eye) / np.linalg.norm(grip - eye)).tolist(), 0])
    np.testing.assert_allclose(viewer.state["grips"][0][1], grip, atol=2e-3)
    assert viewer.experiment.playback.t == 0 and viewer.experiment.system.theta0 == pytest.approx(theta[0], abs=2e-3)


def test_the_twins_plot_gives_its_pane_back():
    viewer = Viewer(session_of("top"))
    viewer.use("menu", "plot-1", list(SCENES["top"].plots).index("energies"))
    for on, plot in ((True, "separation"), (False, "energies")):
        viewer.use("checkbox", "twin", on)
        assert viewer.experiment.view.plots[1] == plot


def test_the_tour_goes_through_the_presets_and_orbits():
    viewer = Viewer(session_of("disk", tour=True))
    azimuth, seen = viewer.experiment.view.camera.azimuth, []
    for _ in range(3):
        viewer.frames(82, 0.25)
        seen.append(viewer.experiment.preset)
    assert seen == ["elastic-rim", "inelastic-rim", "bouncing-to-rest"]
    assert viewer.state["camera"][0] - azimuth == pytest.approx(6.15, abs=0.1)


def test_an_error_in_a_frame_pauses_and_reset_recovers(monkeypatch):
    viewer = Viewer(session_of("disk"))
    with monkeypatch.context() as patch:
        patch.setattr(SCENES["disk"].drawing, "draw", lambda _, pen, *rest: pen.ball("bob", (math.nan, 0, 0), 1, "sky"))
        viewer.frames(3)
    assert "Paused after an error" in viewer.text("message-text") and not viewer.tab.stale
    viewer.send("reset")
    viewer.send("run")
    viewer.frames(10)
    assert viewer.experiment.playback.t > 0 and not viewer.text("message-text")


junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=6,
)
targets = st.integers(-1, 90) | st.sampled_from(["camera", "drag", "open", "view", "step", "click", "speed"]) | junk


@given(st.lists(st.tuples(targets, junk).map(list) | junk, min_size=20, max_size=40))
def test_malformed_events_break_nothing(events):
    viewer = Viewer(session_of("top"))
    viewer.tab.receive(events)
    viewer.frames(2)
    assert not viewer.experiment.failure


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.long
def test_a_short_soak_grows_nothing(name):
    """Once every kind of object has been made, nothing that a tab or a page holds may grow."""
    viewer, dice, sizes = Viewer(session_of(name)), random.Random(1), []
    for _ in range(3):
        for layer, index in viewer.widgets("checkbox").items():
            viewer.send(index, layer in viewer.experiment.scene.layers)
        for preset in range(len(viewer.experiment.system.presets)):
            viewer.use("menu", "preset", preset)
            viewer.frames(5, dice.uniform(0.01, 0.1))
        sizes.append((len(viewer.made), len(viewer.elements), len(viewer.tab.page._known), len(viewer.feeds)))
    assert sizes[1] == sizes[2]
    viewer.use("menu", "preset", 0)
    viewer.use("checkbox", "twin", False)
    rows = []
    for t in (20, 100):
        viewer.seek(t)
        viewer.send("run")
        viewer.use("checkbox", "strobe", True)
        viewer.frames(100)
        assert viewer.last_size < 15_000  # in a rotating frame, every image of the strobe picture moves
        viewer.use("checkbox", "strobe", False)
        viewer.frames(2)
        rows.append(sum(len(feed) for feed in viewer.live_feeds().values()))
        assert viewer.last_size < 10_000
    assert rows[1] == pytest.approx(rows[0], abs=10)


@pytest.mark.parametrize("scale", [Track(-600, 600), Track(0, math.pi, unit=DEGREES), Track(0.02, 2, log=True)])
def test_a_slider_rises_through_round_values_to_its_exact_ends(scale):
    values = [scale.value(position) for position in range(POSITIONS + 1)]
    assert values == sorted(values) and (values[0], values[-1]) == (scale.low, scale.high)
    assert len(set(values)) > 0.75 * POSITIONS
    assert all(abs(scale.position(value) - position) <= 2 for position, value in enumerate(values))


def test_the_theory_tab_shows_where_the_gyroscopic_formula_fails():
    viewer = Viewer(session_of("top"))
    viewer.use("button", "tab-theory")
    viewer.seek(2)
    assert {"2.616\xa0rad/s", "2.985\xa0rad/s", "+14.1\xa0%", "agrees"} <= set(viewer.texts().values())
    viewer.use("checkbox", "all-digits", True)
    texts = set(viewer.texts().values())
    assert "2.616000000\xa0rad/s" in texts and any(re.fullmatch(r"2\.98495[23]\d{3}\xa0rad/s", text) for text in texts)
    assert any(re.fullmatch(r"[+−][\d.]+e−\d+\xa0%", text) for text in texts)
    cells = verdict(Top(spin=0), "gyroscopic_precession", 1.0)
    assert [cell.text for cell in cells] == ["does not apply: the formula needs spin", "", ""]


@pytest.mark.parametrize(("measured", "difference"), [(2.616, "agrees"), (2.6, "−0.612\xa0%"), (2.632, "+0.612\xa0%")])
def test_a_measurement_agrees_only_if_it_is_neither_too_low_nor_too_high(measured, difference):
    *_, cell = verdict(Top(spin=150), "gyroscopic_precession", measured)
    assert cell.text == difference
