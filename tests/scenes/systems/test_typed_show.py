"""How a typed file says what to show: the `show` table, formulas drawn as curves, and the measures of a prediction."""

import math

import numpy as np
import pytest
from pytest import approx
from typed import system_of, viewer_of
from viewer import Viewer, session_of

from physics.model.mistakes import Mistake
from scenes.declare.palette import rgb

SPRING = """
title = "A block"
[system]
name = "My spring"
potential = "m w^2 x^2 / 2"
pace = "2 s"
[system.coordinates]
x = { value = "0.5 m", rate_label = "Velocity" }
[system.constants]
m = "1 kg"
w = { value = "2 rad/s", slider = [1, 4] }
[system.define]
push = { formula = "m x_ddot", label = "Force" }
[system.points]
block = { mass = "m", at = ["x", 0.2, 0] }
[system.predictions]
swing = { formula = "2 pi / w", measure = "interval of x" }
path = { formula = "pi w x^2 / 4", measure = "integral of x_dot^2 / 2" }
stiffness = { formula = "m w^2", measure = "value of -push / x" }
[system.plots]
law = { x = "w", formula = "swing", over = [2, 8] }
ellipse = { x = "x", y = "x_dot", formula = "w x" }
[system.show]
main = ["w", "sector"]
readouts = ["push"]
plots = ["ellipse", "law"]
layers = ["sector"]
sector = ["block", "0.1 swing"]
graphs = "3 swing"
azimuth = "30 deg"
floor = false
"""


def test_the_scene_opens_as_it_is_told():
    viewer = viewer_of(SPRING)
    experiment = viewer.experiment
    scene, view = experiment.scene, experiment.view
    assert (viewer.state["system"], viewer.text("title")) == ("my-spring", "A block")
    assert (scene.main, scene.main_layers, view.plots, set(view.layers)) == (
        ("w",),
        ("sector",),
        ("ellipse", "law"),
        {"sector"},
    )
    assert view.camera.azimuth == approx(math.radians(30)) and not scene.drawing.has_floor
    assert viewer.readouts() == {"push": "−2.000\xa0N"}
    assert scene.durations(experiment.system.changed(w=4)).graphs == approx(1.5 * math.pi)
    viewer.frames(60)
    assert viewer.state["t"] == approx(2, abs=0.1)


def test_the_floor_can_be_given_its_height():
    experiment = viewer_of(SPRING.replace("floor = false", 'floor = "-30 cm"')).experiment
    drawing = experiment.scene.drawing(experiment.system)
    assert drawing.has_floor and drawing.floor == approx(-0.3)


def test_a_formula_is_a_curve_with_the_measured_value_on_it():
    viewer = viewer_of(SPRING)
    viewer.seek(10)
    viewer.frames(60)
    *_, rates, periods = viewer.feeds["graph 1 formula 0"].T
    assert (rates[0], rates[-1]) == (2, 8) and periods == approx(math.tau / rates)
    assert viewer.feeds["graph 1 measured"][-1, 1:] == approx([2, math.pi])
    assert np.ptp(viewer.feeds["graph 0 formula 0"][:, 1]) > 1


def test_a_formula_that_does_not_apply_has_no_measured_value_on_its_curve():
    viewer = viewer_of(SPRING.replace('"interval of x"', '"interval of x", when = "x < 0"'))
    viewer.seek(10)
    viewer.frames(60)
    assert len(viewer.feeds["graph 1 formula 0"]) and not len(viewer.feeds.get("graph 1 measured", ()))


def test_the_measures_agree_with_their_closed_forms(precess, tmp_path):
    (tmp_path / "s.toml").write_text(SPRING)
    header, *rows = (line.split(",") for line in precess("sweep s.toml --vary w=2:3:2").splitlines())
    found = dict(zip(header, rows[-1], strict=True))
    measured = [float(found[f"{name}_measured"]) for name in ("swing", "path", "stiffness")]
    assert measured == approx([math.tau / 3, 3 * math.pi / 16, 9], rel=1e-8)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"2 s"', '"2 kg"', "wrong dimension"),
        ('main = ["w"', 'main = ["omega"', "unknown slider or layer 'omega'"),
        ('["push"]', '["psh"]', "did you mean 'push'"),
        ('["block", "0.1', '["blok", "0.1', "did you mean 'block'"),
        ("floor = false", "flor = false", "did you mean 'floor'"),
        ("floor = false", "floor = 3", "true"),
        ("floor = false", 'floor = "3 kg"', "wrong dimension"),
        ('"3 swing"', '"3 stiffness"', "stiffness"),
        ("[2, 8]", "[8, 2]", "from a lower value to a higher"),
        ('x = "w", formula', "formula", "needs a constant or a start as x"),
        ('formula = "w x"', 'formula = "x"', "in one unit"),
        ("value of -push", "mean of -push", "only the value can be measured"),
        ('formula = "m x_ddot", ', "", "it has no formula"),
    ],
)
def test_a_mistake_has_a_place(old, new, says):
    with pytest.raises(Mistake, match=says) as caught:
        system_of(SPRING.replace(old, new))
    assert caught.value.span


THROW = """
[system]
gravity = "g"
coordinates = { x = { value = "0 m", start_rate = "v cos(a)" }, z = { value = "0 m", start_rate = "v sin(a)" } }
constants = { v = "10 m/s", a = { value = "30 deg", slider = [-20, 80] }, m = "1 kg", g = "10 m/s^2" }
points.ball = { mass = "m", at = ["x", 0, "z"] }
events.lands = { when = "z < 0", stop = true }
predictions.range = { measure = "x at lands", when = "tan(a) < 3" }
plots.range = { x = "a", formula = "range" }
"""


def test_a_prediction_that_is_only_measured_has_a_curve_from_runs():
    *_, angles, ranges = viewer_of(THROW).feeds["graph 0 formula 0"].T
    lands, exact = (angles > 5.1) & (angles < 69.9), 10 * np.sin(np.radians(2 * angles))
    assert ranges[lands] == approx(exact[lands], abs=0.04) and np.nanmax(ranges) == approx(10, rel=1e-5)
    assert np.isnan(ranges[angles < 0]).all()  # a ball that is thrown downward misses the event
    assert np.isnan(ranges[angles > 72]).all()  # and here the prediction does not apply


def test_a_file_can_give_one_colour_to_a_mass_its_columns_and_a_formula():
    colours = '[system.colours]\nblock = "lime"\nx = "lime"\npush = "red"\nswing = "pink"'
    viewer = viewer_of(SPRING + colours + '\n[system.draw]\nnose = { cone = "block" }')
    scene = viewer.experiment.scene
    assert [scene.readouts[name].color for name in ("x", "x_dot", "push")] == ["lime", "lime", "red"]
    assert (scene.layers["block-trail"].color, scene.plots["law"].formulas[0].color) == ("lime", "pink")
    assert viewer.parts()["part nose", "plain cone"].color.value == approx(rgb("dark", "lime"))


@pytest.mark.parametrize(
    ("line", "says"), [('blok = "sky"', "did you mean 'block'"), ('x = "skye"', "did you mean 'sky'")]
)
def test_a_mistake_in_the_colours_has_a_place(line, says):
    with pytest.raises(Mistake, match=says) as caught:
        system_of(f"{SPRING}[system.colours]\n{line}")
    assert caught.value.span


def test_the_rounding_error_of_a_system_at_rest_does_not_choose_its_units():
    viewer = Viewer(session_of("atwood"))
    viewer.use("winput", "m1", "1")
    viewer.seek(0.8)
    assert viewer.readouts()["x1_dot"] == "0.000\xa0m/s"


def test_the_members_of_a_family_are_told_apart_by_their_labels_but_not_in_the_picture():
    scene = viewer_of("""
        [system]
        indices = { i = [0, 1] }
        potential = "sum(x[i + 1]^2, i)"
        coordinates = { "x[i + 1]" = 1 }
        constants = { "m[i + 1]" = { value = 1, label = "Mass" }, "m[2]" = { value = 2, label = "Last mass" } }
        points = { "p[i + 1]" = { mass = "m[i + 1]", at = ["x[i + 1]", "i", 0] } }
        events = { "e[i + 1]" = { when = "x[i + 1] < 0", label = "Crossing" } }
        draw = { "s[i + 1]" = { spring = ["origin", "p[i + 1]"], label = "k" } }
    """).experiment.scene
    assert [scene.kind.parameter(name).label for name in ("m1", "m2")] == ["Mass\xa01", "Last mass"]
    assert [scene.readouts[f"e{n}_count"].label for n in (1, 2)] == [f"Count of Crossing\xa0{n}" for n in (1, 2)]
    assert [part.label for part in scene.drawing.parts] == ["k", "k"]


@pytest.mark.parametrize("line", ["floor = false", "surfaces = false", "strobe = 0.1"])
def test_a_key_for_the_apparatus_is_not_ignored_where_there_is_none(precess, tmp_path, line):
    system = '[system]\ncoordinates.x = 1\nkinetic = "x_dot^2"\npotential = "x^2"'
    (tmp_path / "bare.toml").write_text(f"{system}\nshow.{line}\n")
    precess("list bare.toml", warns=f"show.{line.split()[0]} has no effect")


def test_a_chart_in_three_coordinates_can_lose_its_floor(precess, tmp_path):
    system = '[system]\ncoordinates = { x = 1, y = 1, z = 1 }\nlagrangian = "x_dot^2 + y_dot^2 + z_dot^2"'
    (tmp_path / "bare.toml").write_text(f"{system}\nshow.floor = false\n")
    assert "z_dot" in precess("list bare.toml")
