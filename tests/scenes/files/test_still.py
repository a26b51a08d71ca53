"""The still picture that is drawn without a browser."""

import math
import re
import subprocess
import sys
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import physics
from scenes.declare import Camera, Drawing, Scene
from scenes.declare.palette import rgb
from scenes.declare.view import ABOVE, FRONT, RIDE, TWIN
from scenes.files.still import still_picture
from scenes.files.still.shapes import PROFILES, SHADOWLESS, mesh
from scenes.motion import Motion
from scenes.systems import catalogue
from scenes.systems.typed.growing import GrowingDrawing

ROOT = Path(__file__).parents[3]
SCALE = 0.88 * 405 / 2  # pixels in a metre, when a flat outline that is 2 m high fills the frame
CENTRE = np.array([360, 202.5])
SQUARE = np.array([[x, 0, z] for x in (-1.0, 1.0) for z in (-1.0, 1.0)])


def pixels(png):
    return np.asarray(Image.open(BytesIO(png)).convert("RGB")) / 255


def patch(picture, color, theme="dark"):
    """The places (n × 2, from the left and the top) that have this hue, however they are lit."""
    ink = np.array(rgb(theme, color))
    brightness = np.linalg.norm(picture, axis=2) / np.linalg.norm(ink)
    same = (np.linalg.norm(picture - brightness[..., None] * ink, axis=2) < 0.06) & (brightness > 0.4)
    return np.argwhere(same)[:, ::-1] + 0.5


def drawn(draw, camera=FRONT, theme="dark"):
    """A picture of whatever `draw(pen, now)` draws for a simple pendulum, with SQUARE as its outline."""

    class Given(Drawing):
        size = 1.0

        def draw(self, pen, now, layers):
            draw(pen, now)

        def outline(self, layers):
            return SQUARE

    scene = Scene(catalogue.named("simple-pendulum").kind, "Test", Given, camera=camera)
    return pixels(still_picture(Motion(scene, scene.kind()), scene.opening().view, 0, theme))


def opened(name):
    path = catalogue.EXAMPLE.with_stem(name.removeprefix("example "))
    scene = catalogue.scene_of(type(physics.load(path))) if name.startswith("example ") else catalogue.named(name)
    system, view = scene.opening()
    return Motion(scene, system, view), view


@pytest.mark.parametrize("theme", ["dark", "light"])
@pytest.mark.parametrize("zoom", [1, 1.5])
def test_a_ball_has_its_place_size_and_colour(theme, zoom):
    picture = drawn(lambda pen, now: pen.ball("ball", (0.5, 0, 0.25), 0.1, "green"), FRONT._replace(zoom=zoom), theme)
    ball = patch(picture, "green", theme)
    assert picture.shape == (405, 720, 3)
    assert picture[0, 0] == pytest.approx(rgb(theme, "view"), abs=0.005)
    assert ball.mean(axis=0) == pytest.approx(CENTRE + zoom * SCALE * np.array([0.5, -0.25]), abs=1)
    assert math.sqrt(len(ball) / math.pi) == pytest.approx(0.1 * zoom * SCALE, abs=1)


@pytest.mark.parametrize("degrees", [40, -110])
def test_a_pendulums_bob_hangs_at_its_angle(degrees):
    scene = catalogue.named("simple-pendulum")
    motion = Motion(scene, scene.kind(theta0=math.radians(degrees)))
    picture = pixels(still_picture(motion, replace(scene.opening().view, camera=FRONT, layers=frozenset()), 0, "dark"))
    right, down = patch(picture, "sky").mean(axis=0) - patch(picture, "steel").mean(axis=0)  # the rod is steel
    assert math.degrees(math.atan2(right, down)) == pytest.approx(degrees, abs=2)


@pytest.mark.parametrize(("azimuth", "near", "far"), [(-math.pi / 2, "green", "pink"), (math.pi / 2, "pink", "green")])
def test_a_near_ball_hides_a_far_one(azimuth, near, far):
    def draw(pen, now):
        pen.ball("front", (0, -0.5, 0), 0.2, "green")
        pen.line("wire", (-0.1, 0, 0), (0.1, 0, 0), 0.02, "yellow")
        pen.guide("guide", (0, 0, -0.1), (0, 0, 0.1), "yellow")
        pen.ball("back", (0, 0.5, 0), 0.2, "pink")

    picture = drawn(draw, Camera(azimuth, 0))
    assert len(patch(picture, near)) > 4000
    assert len(patch(picture, far)) == len(patch(picture, "yellow")) == 0


def test_a_rod_through_a_box_shows_only_outside_it_but_a_flat_arrow_shows_inside():
    def draw(pen, now):
        pen.rod("rod", (-1, 0, 0), (1, 0, 0), 0.03, "green")
        pen.flat_arrow("weight", "", np.array([0, 0, -0.1]), np.array([0, 0, -0.3]), "yellow")
        pen.box("box", (0, 0, 0), (1, 0, 0), 1, 0.1, "pink")

    picture = drawn(draw)
    reach = abs(patch(picture, "green")[:, 0] - CENTRE[0]) / SCALE
    assert (reach.min(), reach.max()) == pytest.approx((0.5, 1), abs=0.02)
    drop = (patch(picture, "yellow")[:, 1] - CENTRE[1]) / SCALE
    assert (drop.min(), drop.max()) == pytest.approx((0.1, 0.4), abs=0.025)


def test_a_path_seen_from_above_has_y_upward_and_keeps_its_gap():
    points = np.array([[0.1, 0.1, 0], [0.2, 0.1, 0], [np.nan] * 3, [0.4, 0.1, 0], [0.5, 0.1, 0]]).T
    x, y = (patch(drawn(lambda pen, now: pen.path("path", points, 0.01, "green"), ABOVE), "green") - CENTRE).T
    scale = x.max() / 0.5
    assert y.mean() / scale == pytest.approx(-0.1, abs=0.01)
    assert not np.any((x > 0.22 * scale) & (x < 0.38 * scale))


def test_a_trail_is_the_arc_that_the_bob_has_swung_through():
    scene = catalogue.named("simple-pendulum")
    view = replace(scene.opening().view, camera=FRONT)
    view = replace(view, layers=frozenset(name for name in view.layers if scene.trails({name})))
    motion = Motion(scene, scene.kind(theta0=1.0))

    def sky(view, t):
        return patch(pixels(still_picture(motion, view, t, "dark"))[:370], "sky")  # the key is below these rows

    bare = replace(view, layers=frozenset())
    start, end, trail = sky(bare, 0).mean(axis=0), sky(bare, 0.9).mean(axis=0), sky(view, 0.9)
    assert len(sky(view, 0)) == len(sky(bare, 0))
    assert end[0] < start[0] - 200
    assert set(range(round(end[0]), 360 + 50)) <= set(trail[:, 0].astype(int))  # its older part has faded
    assert trail[:, 0].max() < start[0] + 3


def lettered(text):
    picture = drawn(lambda pen, now: pen.label("label", (0, 0, 0), text, "green", (1, 0, 0)))
    return patch(picture, "green")


def test_greek_letters_and_subscripts_show():
    shapes = [lettered(text) for text in ("θ", "ω", "θ₁", "θ₂", "θ²", "θ2")]
    assert len({shape.tobytes() for shape in shapes}) == 6  # boxes for missing glyphs would be alike
    plain, _, _, sub, sup, _ = shapes
    assert plain[:, 0].min() > CENTRE[0]
    assert sub[:, 1].max() > plain[:, 1].max() == sup[:, 1].max()


@pytest.mark.parametrize("text", ["m 重", "", " "])
def test_a_label_that_cannot_be_written_is_left_out(text):
    assert len(lettered(text)) == 0


def test_a_small_label_keeps_its_colour_among_many_shades():
    def draw(pen, now):
        for x, color in enumerate(("sky", "green", "orange", "steel")):
            pen.ball(color, (x - 1.5, 0, -0.4), 0.5, color)
        pen.label("label", (0, 0, 0.8), "m g", "violet")

    assert len(patch(drawn(draw)[:100], "violet")) > 50


def test_every_mesh_of_the_page_has_a_counterpart():
    table = (ROOT / "scenes/page/vpython/meshes.js").read_text(encoding="utf-8").partition("export const MESHES")[2]
    meshes = dict(re.findall(r'^  "?([a-z ]+)"?: (\{.*\})', table, re.MULTILINE))
    assert len(meshes) > 30
    assert {name.split()[-1] for name in meshes} == set(PROFILES)
    assert {name for name, entry in meshes.items() if "shadow" not in entry} == SHADOWLESS


def test_an_unknown_mesh_is_a_cylinder():
    assert np.array_equal(mesh("new gadget")[0], mesh("drum")[0])


def test_the_stage_grows_for_the_picture_but_not_for_the_page():
    class Drifting(GrowingDrawing):
        size = 1.0

        def positions(self, rows):
            return np.array([[10 * rows["t"], 0, 0]])

        def draw(self, pen, now, layers):
            pen.ball("ball", self.positions(now)[0], 0.2, "green")

        def outline(self, layers):
            return self.hull

    scene = Scene(catalogue.named("simple-pendulum").kind, "Test", Drifting, camera=FRONT)
    motion = Motion(scene, scene.kind())
    motion.drawing.enclose(SQUARE)
    assert len(patch(pixels(still_picture(motion, scene.opening().view, 1, "dark")), "green")) > 200
    assert motion.drawing.at({"t": 0.0}).high[0] == 1


def test_a_time_after_the_end_shows_the_end():
    motion, view = opened("projectile")
    late = still_picture(motion, view, 1000, "light")
    assert motion.end < 1000
    assert late == still_picture(motion, view, motion.end, "light")


def test_the_bob_turns_with_the_disk_unless_the_camera_rides_with_it():
    motion, view = opened("disk")

    def bearing(*layers):
        seen = replace(view, camera=ABOVE, layers=frozenset({"bob", *layers}))
        right, down = patch(pixels(still_picture(motion, seen, 0.8, "dark")), "brass").mean(axis=0) - CENTRE
        return math.atan2(-down, right)

    assert bearing() == pytest.approx(motion.sample([0.8])["theta"].item(), abs=0.03)
    assert bearing() > 0.5
    assert bearing(RIDE) == pytest.approx(0, abs=0.03)


def test_a_trail_lies_over_its_twins_until_the_two_part():
    motion, view = opened("double-pendulum")

    def red(offset):
        twinned = replace(view, layers=view.layers | {TWIN}, twin_offset=offset)
        png = still_picture(Motion(motion.scene, motion.system, twinned), twinned, 2, "dark")
        return len(patch(pixels(png)[:, 150:], "red"))  # the key is to the left of these columns

    assert red(1e-8) < 10
    assert red(0.3) > 500


QUICK = "top", "body", "example contact"
NAMES = [*catalogue.names(), *(f"example {name}" for name in catalogue.EXAMPLES)]


@pytest.mark.parametrize("name", [pytest.param(n, marks=() if n in QUICK else pytest.mark.long) for n in NAMES])
def test_every_system_gives_a_small_picture_that_is_not_blank(name):
    motion, view = opened(name)
    everything = replace(view, layers=frozenset(motion.scene.layers))
    for one, t, theme, most in ((view, 0, "light", 30_000), (everything, 2 * motion.pace.seconds, "dark", 45_000)):
        png = still_picture(Motion(motion.scene, motion.system, one), one, t, theme)
        assert len(png) < most
        assert np.sum(abs(pixels(png) - rgb(theme, "view")).max(axis=2) > 0.25) > 300


def test_neither_vpython_nor_matplotlib_is_imported():
    code = "import sys, scenes.files.still; sys.exit('vpython' in sys.modules or 'matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
