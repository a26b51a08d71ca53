"""The marks that name the coordinates, the fittings of a textbook's figure, the scale bar and the strobe picture."""

import math

import numpy as np
import pytest
from pytest import approx
from typed import viewer_of
from viewer import Viewer, session_of

from physics.model.mistakes import Mistake
from scenes.display.stage.painter import from_view
from scenes.systems.typed.fittings import hanging, rope_over
from scenes.systems.typed.lines import track

SWING = """
[system]
gravity = "g"
coordinates.theta = "-130 deg"
constants = { m = "1 kg", l = "2 m", g = "9.81 m/s^2" }
points.bob = { mass = "m", at = ["l sin(theta)", 0, "-l cos(theta)"] }
[system.draw]
"""
THROW = """
[system]
gravity = "g"
coordinates = { x = { value = "0 m", rate = "3 m/s" }, z = { value = "0 m", rate = "5 m/s" } }
constants = { m = "1 kg", g = "10 m/s^2" }
points.ball = { mass = "m", at = ["x", 0, "z"] }
events.lands = { when = "z < 0", stop = true }
"""
SPACE = """
[system]
coordinates = { x = 1, y = 0, z = 0 }
points.charge = { mass = 1, at = ["x", "y", "z"] }
potential = "x^2"
[system.draw]
"""


def paused(text, *layers):
    viewer = viewer_of(text) if "[system]" in text else Viewer(session_of(text))
    viewer.experiment.playback.running = False
    for layer in layers:
        viewer.use("checkbox", layer, True)
    viewer.seek(0)
    return viewer


def vector(part, name):
    return from_view(getattr(part, name).value)


def points_of(viewer, kind):
    return np.array([from_view(row[1:]) for row in viewer.feeds[kind]])


def length_of(points):
    return np.linalg.norm(np.diff(points), axis=0).sum()


@pytest.mark.parametrize(("options", "degrees", "normal"), [("", 130, 1), (', axis = "-y"', 230, -1)])
def test_an_arc_runs_from_its_direction_to_its_arm(options, degrees, normal):
    viewer = paused(SWING + f'theta = {{ arc = ["origin", "bob"], from = "down"{options} }}')
    arc, label = viewer.parts()["part theta", "angle"], viewer.parts()["part theta", "label"]
    assert (viewer.made[arc.idx]["sweep"], vector(arc, "axis")[1]) == approx((math.radians(degrees), normal))
    assert viewer.made[label.idx]["text"] == "θ" and vector(arc, "up") == approx([0, 0, -1])
    assert viewer.experiment.scene.drawing.parts[0].color == viewer.experiment.scene.readouts["theta"].color
    viewer.use("checkbox", "coordinates", False)
    assert not any(key == "part theta" for key, _ in viewer.parts())


def test_a_dimension_line_has_the_length_that_it_names_and_is_framed():
    viewer = paused(THROW + 'draw.x = { dimension = ["origin", ["x", 0, 0]], offset = [0, 0, -4] }')
    viewer.seek(0.5)
    assert vector(viewer.parts()["part x", "dimension"], "axis") == approx([1.5, 0, 0])
    assert viewer.place("ball") == approx([1.5, 0, 1.25]) and min(y for _, y, _ in viewer.state["outline"]) < -4


@pytest.mark.parametrize(
    ("end", "length"), [((2, 0, 0), 2 * math.sinh(1)), ((1, 1, -3), 4), ((0, 0, -1), 3), ((3, 0, 4), 5.01)]
)
def test_a_slack_string_keeps_its_length_and_its_ends(end, length):
    points = hanging(np.zeros(3), np.array(end, dtype=float), length)
    assert points[:, 0] == approx(0) and points[:, -1] == approx(end) and length_of(points) == approx(length, rel=3e-3)
    if end == (2, 0, 0):
        assert points[2] == approx(np.cosh(points[0] - 1) - math.cosh(1))


@pytest.mark.parametrize(
    ("start", "end", "length"),
    [
        ((-1, 0, -3), (1, 0, -2), 5 + math.pi),
        ((1, 0, -3), (-1, 0, -2), 5 + math.pi),
        ((-4, 0, 1), (1, 0, -2), 6 + math.pi / 2),
    ],
)
def test_a_rope_passes_over_its_pulley(start, end, length):
    points = rope_over(np.array(start, dtype=float), np.zeros(3), np.array(end, dtype=float), 1)
    assert length_of(points) == approx(length, rel=1e-3) and points[2].max() == approx(1)


def test_a_slack_rope_sags_between_the_block_and_the_pulley():
    points = rope_over(np.array([-4.0, 0, 1]), np.zeros(3), np.array([1.0, 0, -2]), 1, 8)
    assert length_of(points) == approx(8, rel=1e-3) and points[2, points[0] < 0].min() < 0.3


@pytest.mark.parametrize("is_loop", [False, True])
def test_the_rails_of_a_track_keep_their_gauge(is_loop):
    u = np.linspace(0, math.tau, 50)
    middle = np.array([np.sin(u), 0 * u, -np.cos(u)] if is_loop else [np.cos(u), np.sin(u), 0 * u])
    rails = track(middle, 0.2)
    left, right = rails[:, :50], rails[:, 51:101]
    assert np.linalg.norm(left - right, axis=0) == approx(0.2) and (left + right) / 2 == approx(middle)
    assert abs(left[1]) == approx(0.1) if is_loop else np.hypot(*left[:2]) == approx(0.9, abs=1e-3)


def test_field_lines_follow_the_field():
    line = 'B = { field = ["-x", 0, "z"], through = ["u", 0, 1], over = { u = [0, 3] }, lines = 3, length = 2 }'
    points = points_of(paused(SPACE + line), "mesh of part B")
    lines = [own[1:] if k else own for k, own in enumerate(np.split(points, np.flatnonzero(np.isnan(points[:, 0]))))]
    for own, product in zip(lines, [0.5, 1.5, 2.5] * 2, strict=False):  # they are the hyperbolas x z = constant
        assert own[:, 0] * own[:, 2] == approx(product, rel=1e-6) and length_of(own.T) == approx(1, rel=1e-3)


def test_a_slope_rises_between_its_ends_and_a_wall_faces_the_motion():
    parts = "draw.hill = { slope = [[5, 0, 2], [3, 0, 0]] }\ndraw.back = { wall = [[-1, 0, 0], [-1, 0, 2]] }"
    viewer = paused(THROW + parts)
    wedge = viewer.parts()["part hill", "wedge"]
    assert [*vector(wedge, "pos"), *vector(wedge, "axis"), wedge.size.y] == approx([3, 0, 1, 2, 0, 0, 2])
    assert -1.3 < viewer.place("part back")[0] < -1


def test_a_slope_stands_on_the_floor():
    viewer = paused(THROW + "draw.hill = { slope = [[5, 0, 1], [3, 0, -1]] }")
    assert viewer.experiment.scene.drawing(viewer.experiment.system).floor == approx(-1)


@pytest.mark.parametrize(
    ("when", "shown"), [("z_dot > 0", [1, 0]), ("z_dot <= 0", [0, 1]), ("x = 0", [1, 0]), ("x > 0", [0, 1])]
)
def test_a_part_is_drawn_only_when_its_comparison_holds(when, shown):
    viewer, seen = paused(THROW + f'draw.jet = {{ exhaust = "ball", vector = [0, 0, -1], when = "{when}" }}'), []
    for t in (0, 0.8):
        viewer.seek(t)
        seen.append(("part jet", "flame") in viewer.parts())
    assert seen == shown


def test_a_part_that_is_not_framed_runs_out_of_the_view():
    viewer = paused("foucault")
    assert points_of(viewer, "wire of part wire")[-1] == approx([0, 0, 67])
    assert max(y for _, y, _ in viewer.state["outline"]) < 2


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ('{ arc = ["origin", "charge"] }', 'it needs from = "down"'),
        ('{ arc = ["origin", "charge"], from = "sideways" }', "unknown direction"),
        ('{ pulley = ["origin", "charge"] }', "list of 3"),
        ('{ ball = "charge", when = "x" }', "must be one comparison"),
        ('{ field = ["t", 0, 0], through = [0, 0, "u"], over = { u = [0, 1] }, length = 1 }', "only on constants"),
        ('{ field = [1, 0, 0], through = [0, 0, "u"], over = { u = [0, 1] }, length = 1, lines = 99 }', "1 to 24"),
    ],
)
def test_a_mistake_in_a_part_is_explained(line, says):
    with pytest.raises(Mistake, match=says):
        viewer_of(f"{SPACE}a = {line}")


def test_the_strobe_shows_the_motion_at_equal_times_and_rewinds():
    viewer = paused(THROW, "strobe")
    for t, count in ((0.95, 10), (0.35, 4)):
        viewer.seek(t)
        images = sorted(vector(part, "pos").tolist() for (key, _), part in viewer.parts().items() if "flash" in key)
        assert images == [approx([0.3 * k, 0, 0.5 * k - 0.05 * k * k]) for k in range(count)]
    assert "Strobe: every 0.1\xa0s" in viewer.text("key")


def test_the_strobe_shows_a_part_that_only_the_time_moves():
    viewer = paused(THROW + 'draw.stone = { ball = [4, 0, "-g t^2 / 2"] }', "strobe")
    viewer.seek(0.35)
    images = [vector(part, "pos") for (key, _), part in viewer.parts().items() if "flash" in key and "stone" in key]
    assert sorted(image[2] for image in images) == approx([-0.45, -0.2, -0.05, 0])


def test_the_strobe_is_marked_in_the_frame_that_the_camera_rides_in():
    viewer = paused("disk", "strobe", "rotating-frame")
    viewer.seek(3)
    bob = viewer.place("bob")
    images = [vector(part, "pos") for (key, _), part in viewer.parts().items() if "flash" in key]
    assert len(images) == 16 and np.cross(images, bob) == approx(0, abs=1e-9)  # they all lie along the track


@pytest.mark.parametrize(("name", "text", "metres"), [("top", "10\xa0cm", 0.1), ("orbit", "0.5\xa0au", 74_798_935_350)])
def test_the_scale_bar_is_as_long_as_it_says(name, text, metres):
    viewer = paused(name, "scale-bar")
    parts = viewer.parts()
    assert viewer.made[parts["scale bar", "label"].idx]["text"] == text
    assert np.linalg.norm(vector(parts["scale bar", "dimension"], "axis")) == approx(metres)


def test_a_point_without_mass_has_a_trail_that_starts_switched_off():
    layers = paused(THROW + 'points.image = { at = ["x", 0, "-z"] }').experiment.scene.layers
    assert layers["ball-trail"].on and not layers["image-trail"].on
    assert layers["ball-trail"].color != layers["image-trail"].color


@pytest.mark.parametrize(("name", "has_rod"), [("plank", False), ("rungs", True)])
def test_a_track_with_a_bodys_name_takes_its_place(name, has_rod):
    plank = 'bodies.plank = { mass = "m", solid = "rod", length = 1, at = ["x", 0, "z"] }\n'
    rungs = f'draw.{name} = {{ track = ["x", 0, "z + u"], over = {{ u = [-0.5, 0.5] }}, width = 0.2 }}'
    assert (("body plank", "rod") in paused(THROW + plank + rungs).parts()) == has_rod


def test_an_index_may_repeat_nothing_but_parts_of_the_drawing():
    viewer = paused(THROW + 'indices.i = [1, 3]\ndraw."post[i]" = { ball = ["i", 0, 0] }')
    assert [viewer.place(f"part post{i}")[0] for i in (1, 2, 3)] == [1, 2, 3]
