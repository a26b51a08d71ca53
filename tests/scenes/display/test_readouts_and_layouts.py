"""One point at a time: the readouts, the layouts and the Theory tab."""

import math

import numpy as np
import pytest
from viewer import Viewer, session_of

from physics import Disk, Pendulum, Top, predict, simulate
from physics.analysis.theory import launches
from scenes.declare import TIME, Plot, Scene
from scenes.display.stage.readouts import reading
from scenes.systems.catalogue import SCENES


@pytest.mark.parametrize("name", SCENES)
def test_it_opens_on_the_time_and_three_readouts_and_one_click_shows_all(name):
    viewer = Viewer(session_of(name))
    first = list(viewer.readouts())
    viewer.use("button", "all-readouts")
    assert len(first) == 3 and list(viewer.readouts()) == list(SCENES[name].readouts)
    viewer.use("button", "all-readouts")
    viewer.use("checkbox", f"readout-{first[0]}", False)
    viewer.use("checkbox", "readout-energy", True)
    assert list(viewer.readouts()) == [*first[1:], "energy"]


def test_a_fast_top_reads_its_mean_precession_and_a_slow_one_its_own():
    viewer, seen = Viewer(session_of("top", "fast")), set()
    for t in (1, 1.03, 1.07):
        viewer.seek(t)
        seen.add(viewer.readouts()["mean_precession"])
    assert seen == {f"{predict(Top(spin=500))['mean_precession']:.3f}\xa0rad/s"}
    viewer.experiment.use(Top(spin=10, gravity=0.1))
    viewer.send("reset")
    assert "phi_dot" in viewer.readouts() and "mean_precession" not in viewer.readouts()


def test_angles_that_go_round_are_wrapped_in_readouts():
    viewer = Viewer(session_of("disk"))
    viewer.send("readouts")
    viewer.seek(30)
    turned = math.degrees(simulate(Disk(), 30, 30)["theta"][-1])
    assert turned > 720 and viewer.readouts()["theta"] == f"{turned % 360:.1f}°"
    assert reading(359.97, SCENES["disk"].readouts["theta"], 1) == "0.0°"
    assert reading(-190.0, SCENES["pendulum"].readouts["theta"], 1) == "170.0°"


def test_a_phase_plot_is_wrapped_with_no_line_across_it():
    viewer = Viewer(session_of("pendulum"))
    viewer.experiment.use(Pendulum(theta_dot0=12, lower_stiffness=400, upper_stiffness=400))
    viewer.experiment.look(plots=("theta-phase", "theta"))
    viewer.frames(120, 0.03)
    phase, against_time = viewer.feeds["graph 0"][:, 1], viewer.feeds["graph 1"][:, 2]
    assert against_time.max() > 720 and np.nanmax(abs(phase)) <= 180 and np.nanmax(abs(np.diff(phase))) < 30


def test_a_plot_with_three_axes_is_refused():
    disk = SCENES["disk"]
    ys = tuple(disk.readouts[name] for name in ("r", "inertia", "theta_dot"))
    with pytest.raises(ValueError, match="more than two units"):
        Scene(Disk, "Disk", disk.drawing, plots={"all": Plot("All", TIME, ys)})


def test_layouts_go_round_without_a_restart_and_hidden_graphs_catch_up():
    viewer, seen = Viewer(session_of("top")), []
    for _ in range(3):
        viewer.send("layout")
        viewer.frames(10)
        seen.append(viewer.state["layout"])
    assert seen == ["view", "graph", "both"] and viewer.experiment.playback.t > 0.4
    assert viewer.feeds["graph 1"][[0, -1], 0].tolist() == [0, viewer.experiment.playback.t]


@pytest.mark.parametrize("name", SCENES)
def test_each_launch_brings_a_formula_into_view(name):
    viewer = Viewer(session_of(name))
    viewer.use("button", "tab-theory")
    for launch in launches(viewer.experiment.system):
        count = viewer.state["cited"]["count"]
        viewer.use("button", launch)
        (cited,) = viewer.state["cited"]["names"]
        assert cited in viewer.cards() and viewer.state["cited"]["count"] > count


def test_energies_share_the_decimal_places_of_the_greatest_of_them():
    viewer = Viewer(session_of("top", "fast"))
    viewer.send("readouts")
    viewer.frames(2)
    readings = viewer.readouts()
    places = {len(readings[name].split()[0].partition(".")[2]) for name in ("kinetic", "potential", "energy")}
    assert len(places) == 1 and float(readings["energy"].split()[0]) > 10 * float(readings["potential"].split()[0])
