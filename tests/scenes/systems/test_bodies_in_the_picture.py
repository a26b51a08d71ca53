"""What a class sees of rigid bodies, constraints and collisions: arrows, stripes, colours, graphs and dragging."""

import math

import numpy as np
import pytest
from pytest import approx
from sheet import BOOK, COIN, ON_A_ROD
from typed import system_of, viewer_of

from scenes.declare.picture.drawing import moment
from scenes.declare.picture.outline import Surveyor
from scenes.display.stage.painter import from_view, to_view
from scenes.files.scenarios import scenario

YOYO = """
[system]
gravity = 10
coordinates = { y = 0, phi = { value = "0 rad", rate = 0 } }
bodies.wheel = { mass = 1, solid = "cylinder", radius = 0.1, length = 0.04, at = [0, 0, "-y"], turn = [["y", "phi"]] }
constraints.string = { formula = "y = 0.01 phi", label = "Tension" }
events.bottom = { when = "y > 0.5", set = { y_dot = "-y_dot" } }
"""
ATWOOD = """
[system]
gravity = "g"
coordinates = { z1 = "-50 cm", z2 = "-100 cm", phi = "0 deg" }
constants = { m1 = "300 g", m2 = "200 g", M = "400 g", R = "10 cm", g = "9.81 m/s^2" }
points.left = { mass = "m1", at = ["-R", 0, "z1"] }
points.right = { mass = "m2", at = ["R", 0, "z2"] }
bodies.pulley = { mass = "M", solid = "cylinder", radius = "R", length = 0.02, turn = [["y", "phi"]] }
constraints = { T1 = "z1_dot = R phi_dot", T2 = "z2_dot = -R phi_dot" }
events.top = { when = "z2 > -2 R", stop = true }
"""
DOME = """
[system]
gravity = 10
coordinates = { r = "0.5 m", theta = "5 deg" }
constants.R = "0.5 m"
points.bead = { mass = 1, at = ["r sin(theta)", 0, "r cos(theta)"] }
constraints.normal = "r = R"
events.leaves = { when = "normal_force < 0", stop = true }
draw.dome = { sphere = "origin", radius = "R" }
predictions.angle = { formula = "acos(2/3)", measure = "theta at leaves" }
"""
BAR = """
[system]
gravity = 10
coordinates.theta = "0.5 rad"
points = { top = { on = "bar", at = [0, 0, 0.4] }, foot = { on = "bar", at = [0, 0, -0.3] } }
[system.bodies.bar]
mass = 1
solid = "rod"
length = 1
at = ["sin(theta) / 2", 0, "-cos(theta) / 2"]
turn = [["y", "-theta"]]
"""
BALLS = """
[system]
coordinates = { x1 = { value = -1, rate = 1 }, x2 = 0 }
points = { a = { mass = 1, at = ["x1", 0, 0] }, b = { mass = 2, at = ["x2", 0, 0] } }
events.hit = { when = "x2 - x1 < 0.04", stop = true }
"""


def drag(viewer, held, to):
    """Take hold of the grip that is nearest to a place, and move that grip to another place."""
    starts = np.array([from_view(start) for start, _ in viewer.state["grips"]])
    distances = np.linalg.norm(starts - held, axis=1)
    grip = int(distances.argmin())
    assert distances[grip] <= viewer.state["gripRadii"][grip]
    viewer.send("drag", [to_view((to[0], -5, to[2])), to_view((0, 1, 0)), grip])


@pytest.mark.parametrize(("t", "sign"), [(2, 1), (2.5, -1)])
def test_the_arrows_of_a_planar_spin_stand_in_front_of_the_body_whichever_way_they_point(t, sign):
    viewer = viewer_of(YOYO + '[view]\nlayers = ["angular-velocity", "momentum"]\n')
    viewer.seek(t)
    for name in "ωL":
        shaft, head = (viewer.parts()[f"{name} of wheel {part}", part] for part in ("shaft", "head"))
        tail, tip = from_view(shaft.pos.value), from_view(head.pos.value) + from_view(head.axis.value)
        assert max(tail[1], tip[1]) == approx(-0.02) and sign * (tip[1] - tail[1]) > 0.15


@pytest.mark.parametrize("text", [YOYO, BOOK])
def test_the_camera_does_not_look_along_a_spin(text):
    azimuth, elevation, _ = viewer_of(text).experiment.view.camera
    assert abs(math.sin(azimuth) * math.cos(elevation)) < 0.9


def test_stripes_are_true_until_they_would_alias():
    viewer = viewer_of(YOYO)
    viewer.frames(5, 0.1)
    phi = viewer.experiment.motion.sample(viewer.experiment.playback.t)["phi"].item()
    mark = from_view(viewer.parts()["body wheel", "banded drum"].up.value)
    assert viewer.text("slowed") == "" and mark == approx([-math.cos(phi), 0, math.sin(phi)])
    viewer.frames(15, 0.1)
    assert viewer.text("slowed").startswith("Spin shown 1.")


def test_bodies_trails_and_arrows_differ_in_colour():
    layers = viewer_of(BAR).experiment.scene.layers
    names = "bar-trail", "top-trail", "foot-trail", "angular-velocity", "momentum"
    assert len({layers[name].color for name in names}) == len(names)
    coin = viewer_of(COIN).experiment.scene
    assert coin.layers["coin-trail"].color != coin.drawing.bodies["coin"]
    assert len(set(viewer_of(ATWOOD).experiment.scene.drawing.bodies.values())) == 3


def test_a_free_body_reads_out_what_its_graph_shows():
    experiment = viewer_of(BOOK).experiment
    scene = experiment.scene
    readouts = [scene.readouts[name] for name in scene.first_readouts(experiment.system)]
    assert readouts == list(scene.plots[experiment.view.plots[0]].ys)
    assert len({quantity.color for name, quantity in scene.readouts.items() if "omega" in name}) == 6


def test_a_bead_on_a_dome_opens_on_what_moves_and_the_dome_is_plain():
    viewer = viewer_of(DOME)
    experiment = viewer.experiment
    assert experiment.view.plots[0] == "theta" and "r" not in experiment.scene.first_readouts(experiment.system)
    assert ("part dome", "plain ball") in viewer.parts()


def test_a_rod_is_dragged_by_its_end_and_a_pulley_by_its_rim():
    viewer = viewer_of(BAR)
    viewer.seek(0)
    drag(viewer, np.array([math.sin(0.5), 0, -math.cos(0.5)]), (-1, 0, -1))
    assert viewer.experiment.system.theta == approx(-math.pi / 4, abs=1e-3)
    viewer = viewer_of(ATWOOD)
    viewer.seek(0)
    drag(viewer, np.array([0.1, 0, 0]), (0.1, 0, 0.1))
    assert viewer.experiment.system.phi == approx(-math.pi / 4, abs=1e-3)


def test_a_pulley_counts_its_turns_is_not_followed_and_has_its_mass_on_the_main_tab():
    scene = viewer_of(ATWOOD).experiment.scene
    assert scene.readouts["phi"].wrapped(-458) == -458
    assert "follow" not in scene.layers and {"m1", "m2", "M"} <= set(scene.main)


def test_balls_touch_when_they_collide():
    viewer = viewer_of(BALLS)
    diameters = [part.size.value[0] for (key, _), part in viewer.parts().items() if key in ("a", "b")]
    assert sum(diameters) == approx(0.08, abs=1e-6)


def test_a_lesson_quotes_a_measurement_and_does_not_offer_to_go_on_from_the_end():
    text = DOME + '[[steps]]\npause = "leaves"\nanswer = "At {angle_measured:4}, and not {angle:4}."\n'
    (step,) = scenario.loads(text.encode(), "a.toml").steps
    assert step.answer == "At 48.38°, and not 48.19°."
    viewer = viewer_of(text)
    viewer.use("button", "lesson-next")
    viewer.frames(20, 0.1)
    assert "It ends at" in viewer.text("ending") and viewer.properties["lesson-paused", "hidden"]


def test_a_drawn_solid_takes_the_name_of_an_axis():
    table = 'draw.table = {{ cylinder = "origin", axis = {} }}\n'
    viewer = viewer_of(ON_A_ROD + table.format('"z"'))
    x, y, z = from_view(viewer.parts()["part table", "plain disk"].axis.value)
    assert x == y == 0 < z
    with pytest.raises(ValueError, match="axis"):
        viewer_of(ON_A_ROD + table.format('"w"'))


def test_a_constraints_arrow_has_its_label():
    viewer = viewer_of(YOYO + '[view]\nlayers = ["string-force"]\n')
    assert viewer.experiment.scene.layers["string-force"].label == "Tension"
    motion, labels = viewer.experiment.motion, []

    class LabelPen(Surveyor):
        def label(self, key, at, text, *_, **__):
            labels.append(text)

    motion.drawing.draw(LabelPen(1), moment(motion.system, motion.sample(0)), {"string-force"})
    assert labels == ["Tension"]


def test_only_the_forces_of_redundant_constraints_are_marked():
    text = YOYO + 'constraints.again = "y_dot = 0.01 phi_dot"\n'
    text = text.replace("{ y = 0,", "{ x = 0, y = 0,").replace("[0, 0,", '["x", 0,') + 'constraints.rail = "x = 0"\n'
    assert system_of(text).geometry.is_redundant
    readouts = viewer_of(text).experiment.scene.readouts
    assert readouts["string_force"].label == "Tension (not unique)" and readouts["rail_force"].label == "Force of rail"
