"""A typed system on the page: the editor, dragging, stopping, and the derivation."""

import base64
import math
import re
import subprocess
import sys
import threading

import numpy as np
import pytest
from typed import COUPLED, DOUBLE, FALLING, FILES, HOOP, PENDULUM, viewer_of
from viewer import Viewer, quick, session_of

from physics import define
from scenes.declare import Camera
from scenes.declare.picture.drawing import moment
from scenes.display.stage.painter import from_view, to_view
from scenes.files.scenarios import scenario
from scenes.files.scenarios.scenario import Scenario
from scenes.session.session import Session
from scenes.systems.catalogue import EXAMPLE, scene_of

SHAPES = """
title = "<img src=x> & co"
[system]
coordinates = { x = { value = 1, label = "<i>a</i>" } }
points = { hub = { mass = 1, at = ["x", 0, 1] } }
potential = "x^2 / 2"
[system.draw]
wheel = { wheel = "hub", radius = 1, angle = "x", label = "<u>" }
crate = { box = [0, 3, 0], size = [1, 2, 3], axis = [0, 0, 1], angle = "pi / 2" }
top = { cone = [3, 0, 0], radius = 1, length = 2, euler = [0, "pi / 2", 0] }
push = { arrow = "hub", vector = ["-x", 0, 0], colour = "red" }
dome = { surface = ["u cos(v)", "u sin(v)", "sqrt(1 - u^2)"], over = { u = [0, 2], v = [0, "2 pi"] } }
sometimes = { ball = ["sqrt(x)", 0, 0] }
[system.predictions]
period_of_x = { formula = "2 pi", label = "<b>" }
[system.plots]
"a b" = { x = "x", y = ["sqrt(x)", "kinetic"], title = "<b>" }
"""


def apply(viewer, text):
    viewer.send("draft", text)
    viewer.send("apply")


@pytest.mark.long
@pytest.mark.parametrize("text", [*FILES.values(), PENDULUM, HOOP, SHAPES], ids=[*FILES, "pendulum", "hoop", "shapes"])
def test_every_layer_plot_and_tab(text):
    viewer = viewer_of(text)
    scene = viewer.experiment.scene
    for name in quick(scene.layers):
        viewer.use("checkbox", name, True)
    viewer.use("button", "tab-theory")
    viewer.send("readouts")
    viewer.seek(3 * viewer.experiment.motion.pace.seconds)
    for number in range(len(quick(scene.plots))):
        viewer.use("menu", "plot-0", number)
    assert viewer.properties.pop(("title", "textContent")) == scene.title  # as text, whatever it holds
    for key in [key for key in viewer.properties if key[1].startswith("aria") or key == ("apparatus", "textContent")]:
        assert "nan" not in str(viewer.properties.pop(key)).split()  # These are only ever read as text too.
    markup = [element["markup"] for element in viewer.elements.values()]
    shown = " ".join(map(str, [*viewer.properties.values(), *viewer.made.values(), *markup]))
    assert viewer.session.error == "" and not re.search(r"\bnan\b|<img|<i>|<b>", shown.replace("'<u>'", ""))
    assert "hamiltonian_conserved" in viewer.cards() and "normal_frequencies" not in viewer.cards()


def test_parts_stand_as_they_are_told():
    viewer = viewer_of(SHAPES)
    viewer.seek(0)
    parts = {key: part for (key, kind), part in viewer.parts().items() if kind != "label"}
    assert "hub" not in parts and "part sometimes" in parts
    np.testing.assert_allclose(from_view(parts["part crate"].axis.value), [0, 1, 0], atol=1e-12)
    np.testing.assert_allclose(parts["part crate"].size.value, [1, 3, 2])
    np.testing.assert_allclose(from_view(parts["part top"].axis.value), [2, 0, 0], atol=1e-12)
    marked = from_view(parts["part wheel"].up.value)
    viewer.seek(math.pi)
    turned = from_view(parts["part wheel"].up.value)
    np.testing.assert_allclose(np.cross(marked, turned), [0, math.sin(-2), 0], atol=1e-9)  # it has rolled back by 2
    dome = viewer.feeds["mesh of part dome"][:, 1:]
    np.testing.assert_allclose(np.linalg.norm(dome[np.isfinite(dome[:, 0])], axis=1), 1)
    assert ("part sometimes", "ball") not in viewer.parts() and viewer.session.error == ""


def test_the_stage_grows_with_a_motion_that_drifts():
    viewer = viewer_of(FALLING.replace("-1 / r", "-r"))
    assert np.ptp(np.array(viewer.state["outline"])[:, 0]) < 5  # it opens on the start, and not on the whole fall
    viewer.seek(200)
    assert max(x for x, _, _ in viewer.state["outline"]) > viewer.place("rock")[0] > 1e4


def test_a_box_is_in_the_unit_that_was_typed():
    viewer = viewer_of(HOOP)
    viewer.use("winput", "m", "80")
    viewer.use("slider", "Omega", 600)
    assert [viewer.experiment.system.m, viewer.experiment.system.Omega] == pytest.approx([0.08, 6 * math.pi])
    assert viewer.object(viewer.widgets("winput")["Omega"]).text == "3\xa0rev/s"


@pytest.mark.parametrize(("text", "grip", "name"), [(DOUBLE, 0, "upper"), (DOUBLE, 1, "lower"), (PENDULUM, 0, "state")])
def test_a_point_follows_the_pointer(text, grip, name):
    viewer = viewer_of(text)
    viewer.seek(0)
    drawing, target = viewer.experiment.motion.drawing, np.array([0.72, 0, -0.96])
    viewer.send("drag", [to_view(target + np.array([0, -9, 0])), to_view([0, 1, 0]), grip])
    system = viewer.experiment.system
    reached = drawing.positions(system.start)[0] if name == "state" else viewer.place(name)
    np.testing.assert_allclose(reached, target, atol=2e-3)
    assert moment(system, viewer.experiment.motion.sample(0))["t"] == 0 == viewer.state["t"]


@pytest.mark.parametrize("twin", [False, True])
def test_it_pauses_where_the_motion_stops_and_can_go_back(twin):
    viewer = viewer_of(FALLING)
    viewer.use("checkbox", "twin", twin)
    viewer.frames(200)
    assert not viewer.state["running"] and viewer.state["t"] == pytest.approx(math.pi / 8**0.5, abs=0.005)
    assert viewer.text("message-text").startswith("The motion stops at t = 1.11072 s, since `r` comes to zero")
    assert all(np.isfinite(feed).all() for name, feed in viewer.live_feeds().items() if "well" not in name)
    viewer.send("save-data")
    viewer.send("keep")
    viewer.seek(0.5)
    assert viewer.session.error == "" and 0.8 < viewer.place("rock")[0] < 0.9
    viewer.seek(50)
    assert viewer.state["t"] < 1.111 and "stops" in viewer.session.error
    viewer.use("winput", "r", "9")
    viewer.seek(5)
    assert (viewer.state["t"], viewer.session.error) == (5, "") and "\n1.1," in viewer.saved["typed-system.csv"]


def test_the_editor():
    viewer, text = Viewer(session_of("top")), EXAMPLE.read_text("utf-8")
    other = Viewer(viewer.session)
    viewer.send("new-system")
    assert (viewer.state["draft"], viewer.state["panel"], viewer.state["system"]) == (
        text,
        "edit",
        "pendulum-on-a-cart",
    )
    viewer.send("camera", [1, 0.5, 2])
    viewer.use("checkbox", "constraint-forces", True)
    old_slider, running = viewer.widgets("slider")["m"], viewer.experiment.motion

    broken = text.replace("m g bob_z", "mgl")
    apply(viewer, broken)
    assert broken[slice(*viewer.state["mark"])] == "mgl" and "did you mean `m g l`" in viewer.text("editor-error")
    assert viewer.experiment.motion is running and viewer.state["running"]
    other.settle()
    assert Viewer(viewer.session).state["draft"] == other.state["draft"] == broken

    apply(viewer, text.replace("60 cm", "2 m"))
    viewer.send(old_slider, 0)  # it was on its way
    view = viewer.experiment.view
    assert (viewer.experiment.system.l, viewer.experiment.system.m, viewer.text("editor-error")) == (2, 0.4, "")
    assert view.camera == Camera(1, 0.5, 2) and "constraint-forces" in view.layers
    viewer.send("undo")
    assert viewer.experiment.system.l == pytest.approx(0.6)
    viewer.send("new-system")
    viewer.send("bring-back", 0)
    assert viewer.state["draft"] == text.replace("60 cm", "2 m") and viewer.experiment.system.l == 2
    viewer.use("button", "system-top")
    assert viewer.state["system"] == "top" and len(viewer.experiment.setups) == 2


def test_an_edit_that_a_saved_value_overrides_is_said():
    saved = HOOP + '[parameters]\nm = "1 kg"\n'
    viewer = viewer_of(saved)
    apply(viewer, saved.replace("50 g", "80 g"))
    assert "The new m has no effect" in viewer.session.notice


def test_a_molecule_is_told_in_its_own_units():
    viewer = viewer_of("""[system]
coordinates = { r = "0.9 Å" }
constants = { mu = "0.5 u", D = "4.5 eV", a = "1.9 Å^-1", r0 = "0.74 Å" }
lagrangian = "mu r'^2 / 2 - D (1 - exp(-a (r - r0)))^2"
""")
    viewer.use("button", "tab-theory")
    viewer.seek(0)
    assert viewer.readouts()["r"] == "0.900\xa0Å" and viewer.readouts()["energy"].endswith("eV")
    assert "r\xa0=\xa00.7400\xa0Å" in viewer.texts().values()


def test_frames_go_on_while_it_derives_and_it_can_be_cancelled(monkeypatch):
    viewer, release, loads = Viewer(session_of("top")), threading.Event(), scenario.loads
    monkeypatch.setattr(scenario, "loads", lambda *arguments: release.wait(30) and loads(*arguments))
    viewer.tab.receive([["open", ["h.toml", base64.b64encode(HOOP.encode()).decode()]]])
    viewer.frames(10)
    assert viewer.state["t"] > 0.1 and not viewer.properties["deriving", "hidden"]
    viewer.send("cancel")
    release.set()
    viewer.frames(10)
    assert viewer.state["system"] == "top" and viewer.properties["deriving", "hidden"]
    viewer.send("open", ["h.toml", base64.b64encode(HOOP.encode()).decode()])
    assert (viewer.state["system"], viewer.state["draft"]) == ("bead-on-a-turning-hoop", HOOP)


def test_the_derivation_a_step_at_a_time():
    viewer = viewer_of(HOOP)
    viewer.send("derivation")
    assert viewer.text("derived").startswith("Positions") and "Kinetic" not in viewer.text("derived")
    for _ in range(12):
        viewer.send("click", 1)
    written = re.sub(r"\s", "", viewer.text("derived"))
    assert "=12mR2θ˙2+12mR2Ω2sin2θ" in written and "pθ=∂L∂θ˙=mR2θ˙" in written
    assert "mR2θ¨+mgRsinθ−mR2Ω2sinθcosθ=0" in written or "mR2θ¨−mR2Ω2sinθcosθ+mgRsinθ=0" in written
    assert viewer.text("derivation-place") == "10 of 10" and viewer.state["layout"] == "derivation"


def test_a_lesson_shows_the_derivation_and_leaving_it_ends_the_work():
    viewer = viewer_of(COUPLED)
    viewer.tab.receive([["click", 1]] * 3)
    viewer.frames(1)
    process = viewer.session.board._work._process
    assert viewer.text("derivation-place") == "4 of 12" and "Deriving" in viewer.text("derived")
    viewer.use("button", "lesson-close")
    assert process.wait(10) != 0 and viewer.state["layout"] == "both"


def test_sympy_is_not_imported_on_the_way_to_a_motion():
    code = (
        "import sys, scenes.cli, scenes.display.tab, precess\n"
        "precess.simulate(precess.define(coordinates={'x': 1}, lagrangian='x_dot^2 - x^2'), 1)\n"
        "print('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


@pytest.mark.parametrize("shape", ["ball", "sphere"])
def test_a_round_part_can_have_a_label_without_a_radius(shape):
    draw = {"weight": {shape: ["x", 0, 0], "label": "Weight"}}
    system = define(coordinates={"x": 1}, kinetic="x_dot^2 / 2", potential="x^2 / 2", draw=draw)
    viewer = Viewer(Session(Scenario(scene_of(type(system)).opening())))
    assert ("part weight", "label") in viewer.parts() and not viewer.session.error
