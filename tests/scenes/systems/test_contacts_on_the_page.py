"""What a class sees of contacts: surfaces, free-body diagrams, states in words, and marks in time."""

import math
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from contact_problems import BALL, BOWLING, CRADLE, DOME, LADDER, SHAKEN, SLOPE, STRING
from plank import DRAWN_PLANK
from systems import close
from typed import viewer_of
from viewer import Viewer, quick, session_of

from scenes.display.stage.painter import from_view
from scenes.systems.typed.surfaces import WIRE

RACE = Path(__file__).parents[3] / "physics/course/rolling-race.toml"


def at(text, t, *layers):
    viewer = viewer_of(text)
    for layer in layers:
        viewer.use("checkbox", layer, True)
    viewer.seek(t)
    return viewer


def labels(viewer):
    """The text of each label, keyed by its part's key."""
    sent = viewer.tab._picture._pen._parts
    return {key: sent[key, kind].values["text"] for key, kind in viewer.parts() if kind == "label"}


def arrows(viewer):
    """The tail and the vector of each flat arrow, keyed by its label."""
    found = {labels(viewer)[key]: part for (key, kind), part in viewer.parts().items() if kind == "flat arrow"}
    return {label: (from_view(part.origin.value), from_view(part.axis.value)) for label, part in found.items()}


def part(viewer, name):
    return next(part for (key, kind), part in viewer.parts().items() if key == name and kind != "label")


def face_of(slab):
    """The normal of a slab's upper face, and how far that face is from the origin."""
    normal = from_view(slab.up.norm().value)
    return normal, from_view(slab.pos.value) @ normal + slab.size.y / 2


@pytest.mark.long
@pytest.mark.parametrize("text", [SHAKEN, DOME, STRING, BOWLING, LADDER, CRADLE], ids=range(6))
def test_every_layer_plot_and_readout(text):
    viewer = viewer_of(text)
    assert not labels(viewer)
    for name in quick(viewer.experiment.scene.layers):
        viewer.use("checkbox", name, True)
    viewer.send("readouts")
    viewer.seek(0.6)
    for number in range(len(quick(viewer.experiment.scene.plots))):
        viewer.use("menu", "plot-0", number)
    assert not viewer.session.error and "weight" in labels(viewer).values()


def test_the_forces_on_a_block_are_to_one_scale_and_add_up():
    found, (sin, cos) = arrows(at(SLOPE, 0.2)), (math.sin(math.radians(25)), math.cos(math.radians(25)))
    uphill, weight = np.array([cos, 0, sin]), -found["weight"][1][2]
    expected = {"weight": [0, 0, -1], "normal": [-sin * cos, 0, cos * cos], "friction": -0.3 * cos * uphill}
    expected |= dict.fromkeys(("sum", "m a"), -(sin + 0.3 * cos) * uphill)
    assert found.keys() == expected.keys()
    for name, vector in expected.items():
        close(found[name][1] / weight, vector, 1e-6)
    assert "sum = m a = 0" in labels(at(SLOPE, 1)).values()


def test_the_forces_on_a_ball_start_where_they_act():
    viewer = at(BOWLING.replace(', slip = "x_dot - 0.1 theta_dot", friction = 0.2', ""), 0, "ball-free-body")
    found = arrows(viewer)
    close(found["normal"][0] - found["weight"][0], [0, 0, -0.1], 1e-9)


def test_the_two_rods_of_a_double_pendulum_pull_apart():
    viewer = Viewer(session_of("double-pendulum"))
    viewer.use("checkbox", next(name for name in viewer.experiment.scene.layers if name.endswith("free-body")), True)
    assert sum(label in ("tension", "thrust") for label in labels(viewer).values()) == 2


def test_an_impact_shows_its_impulse_for_a_moment():
    viewer = at(BALL.replace("e = 0.5", "e = 0.8"), 0.55, "ball-free-body")  # it lands at 0.5 s, at 5 m/s
    (impulse,) = (label for label in labels(viewer).values() if label.startswith("impulse"))
    assert impulse.split() == ["impulse", "1.8", "N", "s"] and arrows(viewer)[impulse][1][2] > 0
    for t in (0.45, 1.2):
        viewer.seek(t)
        assert set(labels(viewer).values()) == {"weight", "sum", "m a"}


def test_a_lesson_reveals_a_diagram_and_quotes_a_state():
    step = 'question = "Why?"\nanswer = "It is {lane_state at pause}."\npause = "1.5 s"\n'
    viewer = viewer_of(f'format = 2\n{BOWLING}[[steps]]\n{step}reveal = {{ layers = ["ball-free-body"] }}')
    assert not labels(viewer)
    for _ in range(2):
        viewer.use("button", "lesson-next")
    assert "weight" in labels(viewer).values() and "It is rolling." in viewer.text("answer")


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        (SLOPE, "slope_state", {0.3: "sliding", 1: "stuck"}),
        (BOWLING, "lane_state", {0.99: "sliding", 1.01: "rolling"}),
        (DOME, "dome_state", {0.1: "sliding", 1: "open"}),
        (STRING, "string_state", {0.1: "taut", 0.9: "slack"}),
    ],
    ids=["slope", "bowling", "dome", "string"],
)
def test_a_readout_tells_the_state(text, name, words):
    viewer = viewer_of(text)
    for t, word in words.items():
        viewer.seek(t)
        assert viewer.readouts()[name] == word


def test_the_bars_show_the_heat_and_a_plot_shows_the_limit():
    viewer = at(BOWLING, 2, "energy-bars")
    assert "49.0" in viewer.texts().values()  # two sevenths of ½ m v²
    motion = viewer.experiment.motion
    _, limit, friction = motion.plot_values(motion.plots["lane-friction"], motion.sample([0.5, 1.5]))
    close([limit, friction], [[14, 14], [14, 0]], 1e-9)
    assert "Heat" in [one.label for one in motion.scene.energies.ys]
    assert "Heat" not in [one.label for one in viewer_of(CRADLE).experiment.scene.energies.ys]


def test_the_page_says_when_the_forces_that_it_shows_are_not_unique():
    assert at(LADDER, 0.1).text("remark") == ""
    assert "wall and floor are not unique" in at(LADDER, 0.1, "ladder-free-body").text("remark")
    assert "not unique" in at(LADDER, 0.1, "readout-wall_normal").text("remark")
    smooth_wall = LADDER.replace(', slip = "head_z_dot", friction = 0.4', "")
    assert at(smooth_wall, 0.1, "ladder-free-body").text("remark") == ""


def test_planes_touch_what_is_drawn():
    viewer = viewer_of(LADDER)
    for name, normal in (("wall", [1, 0, 0]), ("floor", [0, 0, 1])):
        close(np.append(*face_of(part(viewer, f"surface {name}"))), [*normal, 0], 1e-9)
    normal, distance = face_of(part(viewer_of(SLOPE), "surface slope"))
    close([*normal, distance], [-math.sin(math.radians(25)), 0, math.cos(math.radians(25)), -0.08], 1e-9)


def test_a_shaken_table_moves():
    viewer = viewer_of(SHAKEN)
    for t in (0.07, 0.25):
        viewer.seek(t)
        _, height = face_of(part(viewer, "surface floor"))
        assert height + part(viewer, "ball").size.y / 2 == pytest.approx(0.04 * math.sin(20 * t))


def test_a_dome_a_track_and_the_balls_of_a_cradle_just_touch():
    viewer = viewer_of(DOME)
    assert (part(viewer, "surface dome").size.y + part(viewer, "puck").size.y) / 2 == pytest.approx(1)
    assert part(viewer_of(CRADLE), "ball3").size.y == pytest.approx(0.03)
    viewer = viewer_of(DOME.replace("hypot(x, z) - 1", "z - 1 - x^2"))
    wire, x = viewer.feeds["wire of surface dome"][:, 1:3], np.linspace(-1, 1, 4001)
    distances = np.hypot(wire[:, :1] - x, wire[:, 1:] - 1 - x**2).min(axis=1)
    assert len(wire) > 20 and (wire[:, 1] < 1 + wire[:, 0] ** 2).all()
    close(distances, part(viewer, "puck").size.y / 2 + WIRE * viewer.experiment.motion.drawing.size, 1e-4)


def test_a_string_keeps_about_its_length_and_the_same_gap_is_otherwise_a_loop():
    viewer = at(STRING, 0.9)
    points = viewer.feeds["wire of string string"][:, 1:]
    assert math.dist(points[0], points[-1]) < 0.7
    assert np.linalg.norm(np.diff(points, axis=0), axis=1).sum() == pytest.approx(1, abs=0.2)
    loop = STRING.replace("contacts.string", "contacts.loop")
    assert ("surface loop 0", "wire of surface loop 0") in viewer_of(loop).parts()
    keys = {key for key, _ in viewer_of(loop + 'draw.line = { string = ["origin", "bob"] }').parts()}
    assert "string loop" in keys and not {"part line", "surface loop 0"} & keys


@pytest.mark.parametrize("line", ["show.surfaces = false", "draw.floor = { box = [0, 0, -0.2] }"])
def test_a_file_can_leave_a_surface_out(line):
    assert not any(key.startswith("surface") for key, _ in viewer_of(BALL + line).parts())


def test_bounces_get_no_marks_and_changes_get_only_a_few():
    assert [label for _, label in at(BALL, 3).state["timeMarks"]] == ["floor closes"]
    marks = at(SHAKEN, 5).state["timeMarks"]
    assert len(marks) == 6 and {label for _, label in marks} == {"floor closes", "floor opens"}


def test_a_motion_that_settles_is_framed_up_to_its_last_change():
    motion = viewer_of(BOWLING).experiment.motion
    assert motion.system.settles_at() == pytest.approx(1) and motion.pace.seconds == 1
    assert viewer_of(CRADLE).experiment.system.settles_at() == math.inf


def test_a_point_without_a_mass_gets_its_floor():
    text = BALL.replace('gravity = "g"', 'kinetic = "m z_dot^2 / 2"\npotential = "m g z"').replace('mass = "m", ', "")
    viewer = viewer_of(text)
    assert face_of(part(viewer, "surface floor"))[1] == pytest.approx(-part(viewer, "ball").size.y / 2)


def test_a_slope_stays_under_a_ball_that_is_followed():
    text = BOWLING.replace('["x", 0, "z"]', '["0.8 x + 0.6 z", 0, "0.8 z - 0.6 x"]')
    viewer = at(text, 20, "follow")
    slab, (normal, distance) = part(viewer, "surface lane"), face_of(part(viewer, "surface lane"))
    close([*normal, distance], [0.6, 0, 0.8, -0.1], 1e-9)
    assert abs(from_view(slab.pos.value) @ [0.8, 0, -0.6]) < slab.size.x / 4


def test_the_sums_of_two_diagrams_stand_on_their_outer_sides():
    text = """
    [system]
    gravity = 10
    coordinates = { a = 1, b = 1 }
    points = { left = { mass = 1, at = [-0.3, 0, "a"] }, right = { mass = 1, at = [0.3, 0, "b"] } }
    events.lands = { when = "a < 0", stop = true }
    """
    viewer = at(text, 0.1, "left-free-body", "right-free-body")
    sums = [part for (key, kind), part in viewer.parts().items() if kind == "flat arrow" and key.startswith("text")]
    left, right = sorted(from_view(one.origin.value)[0] for one in sums)
    assert left < -0.3 and right > 0.3


@pytest.mark.parametrize("x", [1.5, 1.0], ids=["beyond its edge", "under it"])
def test_a_table_faces_what_lies_on_it_and_not_a_hanging_weight(x):
    slab = part(at(DRAWN_PLANK.replace('[1.5, 0, "z"]', f'[{x}, 0, "z"]'), 0), "part desk")
    assert from_view(slab.pos.value)[2] == pytest.approx(-slab.size.y / 2)


def test_the_forces_on_a_plank_stand_side_by_side():
    found = arrows(at(DRAWN_PLANK, 0, "plank-free-body"))
    newton = -found["weight"][1][2] / (3 * 9.81)
    close(found["normal (table)"][1] / newton, [0, 0, 4 * 9.81], 1e-5)
    close(found["normal (top)"][1] / newton, [0, 0, -9.81], 1e-5)
    close(found["weight"][0], [0, 0, 0.05], 1e-9)
    assert "constraint" not in found and found["normal (top)"][0][0] > 0.05  # the frictions point to the left
    assert found["friction (top)"][0][2] > 0.08 and found["friction (table)"][0][2] < 0.02


@pytest.mark.parametrize("t", [0, 0.6, 1.2])
def test_the_racers_are_named_and_the_rings_sum_is_not_drawn_on_the_others(t):
    viewer = at(RACE.read_text("utf-8").split("[[steps]]")[0], t, "ring-free-body")
    assert {"Ring", "Cylinder", "Sphere"} <= set(labels(viewer).values())
    azimuth, elevation, _ = viewer.experiment.view.camera
    sight = np.array([math.cos(azimuth), math.sin(azimuth), math.tan(elevation)]) * math.cos(elevation)
    now = viewer.experiment.motion.sample(t)
    for body, name in product(("cylinder", "sphere"), ("sum", "m a")):
        tail, vector = arrows(viewer)[name]
        offsets = np.array([tail, tail + vector]) - [now[f"{body}_{axis}"].item() for axis in "xyz"]
        assert np.linalg.norm(np.cross(offsets, sight), axis=1).min() > 0.16  # the cylinder's half diagonal
