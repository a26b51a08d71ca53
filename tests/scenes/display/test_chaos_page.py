"""Clouds, sections, diagrams and exponents on the page."""

import math
import re
from pathlib import Path

import numpy as np
import pytest
from systems import close
from toys import COMET, catalogued
from typed import DOUBLE, FALLING, FILES, PENDULUM, system_of, viewer_of
from viewer import Viewer, session_of

from physics import section, simulate
from physics.analysis.chaos.cut import Cut
from scenes.declare.chaos import section_axes
from scenes.declare.view import ViewSettings
from scenes.display.stage.painter import from_view
from scenes.files.scenarios import scenario
from scenes.files.scenarios.items import of_scenario
from scenes.files.scenarios.saving import dumps
from scenes.session import links
from scenes.session.handout import Handout
from scenes.session.session import Session
from scenes.session.studies import kinds, study

DRIVEN = FILES["Driven damped pendulum"]
UNSTABLE = '[system]\ncoordinates = { x = 0 }\nkinetic = "x_dot^2 / 2"\npotential = "4 cos(x)"'
DROPPED = """format = 2
[system]
coordinates = { z = 1 }
kinetic = "z_dot^2 / 2"
potential = "z"
contacts.floor = { gap = "z", restitution = 0.5 }
"""
SETTINGS = """
[view]
layers = ["cloud", "fill"]
plots = ["section", "bifurcation"]
cloud = "m2"
cloud_width = "10 g"
copies = 12
section = "θ2 = 370 deg"
section_axes = ["theta1 = -1:1", "p_theta1"]
bifurcation_axes = "g = 9:10, theta1_dot"
"""


@pytest.fixture(autouse=True)
def small(monkeypatch):
    sizes = {"ORBITS": 6, "ORBIT_POINTS": 3, "MANY": 4, "DIAGRAM_POINTS": 40, "SETTLED_POINTS": 4, "USUAL_PHASE": 60}
    for name, size in sizes.items():
        monkeypatch.setattr(kinds, name, size)


def comparing(viewer, *ticks):
    viewer.use("button", "tab-compare")
    for name in ticks:
        viewer.use("checkbox", name, True)
    return viewer


def dots(viewer, feed):
    return viewer.feeds[feed][:, 1:]


@pytest.mark.long
@pytest.mark.parametrize("source", ["top", "pendulum", "body", "tippe-top", "disk", *FILES])
def test_every_system_has_all_four(source):
    viewer = viewer_of(FILES[source]) if source in FILES else Viewer(session_of(source))
    viewer.experiment.look(copies=8)
    comparing(viewer, "cloud", "lyapunov", "fill").seek(0.3 * viewer.experiment.motion.pace.seconds)
    viewer.experiment.look(plots=("section", "bifurcation"), layout="both")
    studies = viewer.experiment.studies
    viewer.finish(until=lambda: all(one.problem or one.orbits for one in (studies.fill, studies.diagram)))
    problems = [one.problem for one in studies.shown if one.problem]
    assert not viewer.session.error and len(problems) == (source == "tippe-top"), problems
    assert len(studies.shown) == 5 and np.isfinite(dots(viewer, "cloud dots")).all()


def test_a_system_that_is_not_written_for_arrays_says_why_it_has_none():
    with catalogued(COMET):
        viewer = comparing(Viewer(session_of("comet")))
        assert "cloud" not in viewer.widgets("checkbox")
        assert any("not written for arrays" in text for text in viewer.texts().values())
        with pytest.raises(ValueError, match="cloud cannot be had, since the comet's equations"):
            scenario.loads(b'system = "comet"\n[view]\nlayers = ["cloud"]', "a.toml")


def test_the_disk_has_a_section_at_its_impacts_and_does_not_mark_them_on_its_graphs():
    viewer = comparing(Viewer(session_of("disk", "elastic-rim")), "section")
    viewer.experiment.look(section=Cut(event="impact"))
    viewer.seek(10)
    viewer.finish()
    found = section(viewer.experiment.system, 10, when="impact")
    expected = np.transpose([found["t"], np.degrees(found["theta"]) % 360, found["theta_dot"]])
    close(viewer.feeds["graph 0 dots"], expected, 1e-7)
    assert len(expected) > 2 and not viewer.experiment.motion.event_times(0, 10)


@pytest.mark.long
def test_the_manuals_shaken_table_doubles_its_period_and_takes_a_click_at_its_impacts():
    manual = (Path(__file__).parents[3] / "docs/chaos.md").read_text("utf-8")
    viewer = viewer_of(re.search(r"```toml\n(.*?)```", manual, re.S)[1].replace("1.1:1.8", "1.3:1.6"))
    viewer.finish()
    gamma, speed = dots(viewer, "graph 0 diagram").T
    assert [len(set(speed[np.isclose(gamma, value)].round(2))) for value in (1.3, 1.4, 1.6)] == [1, 1, 2]
    close(speed[gamma == 1.3], -math.pi * 9.81 / 30, 1e-6)
    viewer.experiment.look(plots=("section", "energies"))
    viewer.finish()
    viewer.send("pick", [0, [0.005, -1.2]])
    viewer.seek(1.5)
    viewer.finish()
    assert abs(dots(viewer, "graph 0 dots")[:3] - [0.005, -1.2]).sum(axis=1).min() < 1e-6


def test_the_twins_separation_does_not_leap_at_an_impact():
    viewer = comparing(viewer_of(DROPPED.replace("0.5", "1")), "twin")
    viewer.seek(2)
    motion = viewer.experiment.motion
    between = math.sqrt(2) + 3e-9  # the twin, from 1e-8 higher, lands 7e-9 s later
    assert motion.plot_values(motion.plots["separation"], motion.sample(np.array([between])))[1] < -7


def test_a_ball_that_comes_to_rest_merges_with_its_neighbours_and_its_twin():
    viewer = comparing(viewer_of(DROPPED), "lyapunov", "twin")
    viewer.experiment.look(plots=("separation", "energies"))
    viewer.seek(5)
    viewer.finish()
    assert viewer.text("findings") == "λ = −∞\nNeighbouring motions merge"
    motion = viewer.experiment.motion
    _, separation = motion.plot_values(motion.plots["separation"], motion.sample(np.array([0, 2, 5])))
    assert separation[:2] == pytest.approx([-8, -8], abs=0.7) and separation[2] < -15


def test_a_cloud_is_drawn_in_order_where_its_copies_are_and_rewinds():
    viewer = viewer_of(DOUBLE + '[view]\nplots = ["theta2-phase"]')
    viewer.frames(5)
    comparing(viewer, "cloud").use("winput", "copies", "5")
    viewer.use("winput", "cloud-width", "0.4")
    assert viewer.state["t"] == 0 and "5 copies: θ₁ at the start spans 0.4" in viewer.text("key")
    run = simulate(system_of(DOUBLE).changed(theta1=2.1), 2, 1)
    for t in (2, 1):
        viewer.seek(t)
        close(from_view(dots(viewer, "cloud dots")[-2]), [run["lower_x"][t], 0, run["lower_z"][t]], 1e-7)
        close(viewer.feeds["graph 0 cloud 0"][3, [0, 2]], [0.75, run["theta2_dot"][t]], 1e-7)
    viewer.use("checkbox", "cloud", False)
    assert not [kind for _, kind in viewer.parts() if "cloud" in kind] and viewer.state["t"] == 1


def test_the_page_tells_a_patchs_area_and_the_copies_that_fail():
    viewer = comparing(viewer_of(DRIVEN), "cloud")
    viewer.seek(0.2)
    assert viewer.text("findings") == f"Area: {math.exp(-0.2 * 1.5 * math.pi):.3f} × the start’s"
    viewer = viewer_of(FALLING + '[view]\nlayers = "cloud"\ncloud = "r"\ncloud_width = 1\ncopies = 3')
    viewer.seek(1)
    assert viewer.text("findings") == "1 of 3 copies could not be followed" and not viewer.session.error


def test_a_section_fills_in_as_the_motion_runs_and_a_click_starts_that_orbit():
    viewer = comparing(viewer_of(DOUBLE), "section", "fill")
    found = section(system_of(DOUBLE), 9, when="theta1=0")
    expected = np.transpose([found["t"], (np.degrees(found["theta2"]) + 180) % 360 - 180, found["p_theta2"]])
    for t in (4, 9, 6):
        viewer.seek(t)
        viewer.finish()
        close(viewer.feeds["graph 0 dots"], expected[found["t"] < t], 1e-9)
    fill, energy = viewer.experiment.studies.fill, viewer.experiment.system.start["energy"]
    assert viewer.state["layout"] == "graph" and len(dots(viewer, "graph 0 fill")) == 18
    close(fill.orbits.points(["energy"])[1], energy, 1e-4)
    viewer.send("pick", [0, [30, 2]])
    viewer.finish()
    close(viewer.feeds["graph 0 dots"], [[0, 30, 2]], 1e-7)
    assert viewer.experiment.system.start["energy"] == pytest.approx(energy) and viewer.state["running"]
    assert viewer.experiment.studies.fill is fill
    viewer.send("pick", [0, [30, 200]])
    assert "No motion of this energy" in viewer.session.error
    viewer.use("winput", "theta1", "1")
    assert viewer.experiment.studies.fill is not fill
    viewer.use("checkbox", "section", False)
    assert viewer.state["layout"] == "both" and viewer.experiment.view.plots == ("coordinates", "energies")


def test_a_diagram_shows_the_settled_motion_and_takes_clicks_and_zooms():
    viewer = viewer_of(DRIVEN + '[view]\nplots = "bifurcation"\nbifurcation_axes = ["gamma = 1.05:1.08", "phi"]')
    viewer.finish()
    gamma, phi = dots(viewer, "graph 0 diagram").T
    assert [len(set(phi[np.isclose(gamma, value)].round(1))) for value in (1.05, 1.06, 1.07)] == [1, 1, 2]
    diagram = viewer.experiment.studies.diagram
    viewer.send("pick", [0, [1.0712345, 0]])
    assert viewer.experiment.system.gamma == 1.07123 == dots(viewer, "graph 0 present")[0, 0]
    assert viewer.experiment.studies.diagram is diagram
    viewer.send("zoom", [0, [1.07, 1.08], [-30, 0]])
    across, up = viewer.experiment.view.bifurcation_axes
    assert across.ends == (1.07, 1.08) and up.ends == pytest.approx((-math.pi / 6, 0))
    assert viewer.experiment.studies.diagram is not diagram
    viewer.use("button", "zoom-out-0")
    assert list(map(str, viewer.experiment.view.bifurcation_axes)) == ["gamma=1.06:1.09", "phi"]


def test_a_diagrams_range_can_be_typed_from_either_end():
    viewer = comparing(viewer_of(DRIVEN + '[view]\nbifurcation_axes = ["gamma = 0:1", "phi"]'), "bifurcation")
    for typed, ends in (("from 1.06 to 1.087", (1.06, 1.087)), ("to 0.5 from 0.2", (0.2, 0.5))):
        for box, value in np.reshape(typed.split(), (2, 2)).tolist():
            viewer.use("winput", f"bifurcation-{box}", value)
        assert viewer.experiment.view.bifurcation_axes[0].ends == ends


def test_copies_that_fail_are_left_out_of_a_diagram(monkeypatch):
    """It is drawn so often that the copy's dots are on the page before it fails."""
    monkeypatch.setattr("scenes.display.stage.section_series.REDRAW_EVERY", 0)
    monkeypatch.setattr("scenes.session.studies.MAX_COMPUTING", 0.005)
    escaping = UNSTABLE.replace("4 cos(x)", "x^2 / 2 - x^4 / 4").replace("x = 0", "x = 0.5")  # from beyond x = 1
    viewer = viewer_of(escaping + '\n[view]\nplots = "bifurcation"\nsection = 0.5\nbifurcation_axes = "x = 0.2:1.1, x"')
    viewer.finish()
    assert set(dots(viewer, "graph 0 diagram")[:, 0].round(3)) == {0.2, 0.5, 0.8}
    assert "1 of 4" in viewer.text("findings")


@pytest.mark.parametrize(
    ("text", "cut", "axes"), [(DOUBLE, "theta2", ["theta1", "p_theta1"]), (DRIVEN, "phi", ["t", "phi_dot"])]
)
def test_the_usual_axes_give_way_to_a_cut_in_one_of_them(text, cut, axes):
    experiment = viewer_of(f'{text}[view]\nsection = "{cut} = 0"').experiment
    assert [axis.name for axis in section_axes(experiment.scene, experiment.setup)] == axes


def test_the_clouds_boxes_take_and_tell_numbers_as_they_are_shown():
    viewer = comparing(viewer_of(PENDULUM + "[view]\ncopies = 5"), "cloud")
    viewer.use("winput", "copies", "1,000")
    viewer.use("winput", "cloud-width", "-3")
    assert viewer.experiment.view.copies == 1000 and "Width = '-3' is not allowed" in viewer.session.error


def test_long_work_shows_its_progress_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(kinds, "DIAGRAM_POINTS", 10_000)
    monkeypatch.setattr(study, "SLOW_AFTER", 0)
    viewer = comparing(viewer_of(DRIVEN), "bifurcation")
    viewer.send("run")
    assert viewer.tab.stale and re.fullmatch(r"Bifurcation diagram \d\xa0%", viewer.text("progress"))
    viewer.send("cancel-work")
    assert not viewer.tab.stale and viewer.properties["working", "hidden"] and "cancelled" in viewer.text("findings")
    for on in (False, True):
        viewer.use("checkbox", "bifurcation", on)
    assert viewer.experiment.studies.diagram.busy


def test_the_exponents_slope_lies_along_the_twins_plot():
    viewer = comparing(viewer_of(UNSTABLE), "lyapunov")
    viewer.seek(5)
    viewer.finish()
    assert viewer.text("findings").startswith("λ = 2.00 ± 0.0") and "1/λ = 0.5" in viewer.text("findings")
    (line, _), (twin, _) = (np.polyfit(*dots(viewer, feed)[-9:].T, 1) for feed in ("graph 1 slope", "graph 1"))
    assert line == pytest.approx(2 / math.log(10), rel=1e-3) == twin


def test_the_exponent_gives_no_verdict_until_its_run_is_done(monkeypatch):
    monkeypatch.setattr(kinds, "USUAL_PHASE", 1500)
    viewer, verdicts = comparing(Viewer(session_of("pendulum", "chaos")), "lyapunov"), []
    while not viewer.experiment.studies.exponent.is_final:
        verdicts += viewer.text("findings").splitlines()[1:]
        viewer.frames(6)
    viewer.finish()
    assert set(verdicts) == {"Too early to tell"} and "1/λ" in viewer.text("findings")


def test_a_cut_that_cannot_be_made_says_why_in_its_pane():
    viewer = viewer_of(PENDULUM + '[view]\nplots = "section"\nsection = "drive"')
    viewer.finish()
    assert "has no drive that repeats" in viewer.text("obstacle-0") and not viewer.session.error
    comparing(viewer).use("menu", "cut", 1)
    viewer.use("winput", "cut-period", "1 ns")
    viewer.finish()
    assert "too short for this motion" in viewer.text("obstacle-0")


def test_the_settings_are_saved_and_linked():
    setup = scenario.loads((DOUBLE + SETTINGS).encode(), "a.toml").setup
    assert setup.view.cloud_width == 0.01 and setup.view.section.level == pytest.approx(math.radians(370))
    assert scenario.loads(dumps(setup).encode(), "b.toml").setup == setup
    item = of_scenario(scenario.loads(DOUBLE.encode(), "a.toml"), "a")
    one, other = (
        Session(handout.scenario(handout.items[0]), handout=handout) for handout in (Handout([item]), Handout([item]))
    )
    one.experiment.look(**vars(setup.view))
    other.follow(links.link(one.handout, one.experiment, one.teacher.visit))
    of_chaos = [name for name, setting in ViewSettings.settings().items() if setting.needs_copies]
    assert all(getattr(other.experiment.view, name) == getattr(setup.view, name) for name in of_chaos)


def test_a_lesson_reveals_them():
    viewer = viewer_of(DOUBLE + '[[steps]]\nreveal = { layers = "cloud, fill", plots = "section", copies = 3 }')
    for shown in (0, 3):
        viewer.send("click", 1)
        assert len(viewer.experiment.studies.shown) == shown


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("copies = 1001", "from 2 to 1000"),
        ("copies = 2.5", "whole number"),
        ('cloud = "phase-patch"', "spread of the cloud"),
        ('cloud_width = "1 kg"', "cloud_width"),
        ('section = "theta1"', "period"),
        ('section_axes = "theta1"', "two axes"),
        ('bifurcation_axes = ["g=1:1", "theta1"]', "two different values"),
        ('bifurcation_axes = ["energy", "theta1"]', "parameter 'energy'"),
    ],
)
def test_a_bad_setting_names_its_line(line, words):
    with pytest.raises(ValueError, match=words):
        scenario.loads(f"{DOUBLE}[view]\n{line}".encode(), "a.toml")
