"""The stopwatch, the ruler and the graph cursor, worked with a mouse, a finger and the keyboard."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from lectern import NO_PIXELS, Lectern, Student
from PIL import Image
from playwright.sync_api import expect
from scipy.special import ellipk

from scenes.declare.palette import rgb

pytestmark = pytest.mark.long

PENDULUM = """
system = "simple-pendulum"
parameters = { theta = "30 deg", l = "0.8 m" }
view.tools = ["stopwatch", "ruler", "cursor"]
"""
PERIOD = 4 * math.sqrt(0.8 / 9.81) * ellipk(math.sin(math.radians(15)) ** 2)
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def pendulum(tmp_path):
    (path := tmp_path / "pendulum.toml").write_text(PENDULUM, "utf-8")
    return path


def middle(locator):
    box = locator.bounding_box()
    assert min(box["width"], box["height"]) >= 44
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def with_mouse(scene, start, end):
    mouse = scene.page.mouse
    mouse.move(*start)
    mouse.down()
    mouse.move(*end, steps=3)
    mouse.up()


def with_finger(scene, start, end):
    session = scene.context.new_cdp_session(scene.page)
    for step, (x, y) in enumerate(np.linspace(start, end, 5).tolist()):
        touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", touch)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def lay_ruler(scene, drag):
    """Pull its ends to within a few pixels of the pivot and the bob."""
    for end, target in enumerate([np.zeros(3), scene.part("bob")]):
        x, z, minus_y = scene.get(f"app.state.ruler.ends[{end}]")
        knob, point = middle(scene.page.locator("#ruler .handle").nth(end)), scene.on_screen([x, -minus_y, z])
        assert math.dist(knob, point) > 30  # A finger on the knob does not hide the end.
        drag(scene, knob, knob + scene.on_screen(target) - point + [4, -3])
        scene.until(f"app.state.ruler.snapped[{end}]")


def on_graph(scene, x, y, pane=0):
    box = scene.page.locator(f"#pane-{pane}").bounding_box()
    place = f"(p => [p.x({x}, p.frame.across), p.y({y}, p.frame.axes[0].limits)])(app.panes[{pane}])"
    return np.add(scene.get(place), [box["x"], box["y"]])


def times(scene):
    """The table's cells for A, for B and for their difference."""
    return scene.page.locator("#cursor-0 .cursor-row").first.locator("span:not(:first-child)")


def test_with_a_mouse_in_both_windows_and_in_a_picture(show, pendulum):
    scene = show("open", str(pendulum), pixel_ratio=0.5)
    page = scene.page
    page.locator("#stopwatch-start").click()
    expect(page.locator("#stopwatch-start")).to_have_text("Stop")
    scene.press("reset")
    scene.sync()
    t = scene.pause(after=2.2 * PERIOD)
    expect(page.locator("#stopwatch-reading")).to_have_text(f"{t:.3f} s")
    camera = scene.get("app.state.camera")
    lay_ruler(scene, with_mouse)
    assert scene.get("app.state.camera") == camera and scene.get("app.state.t") == t
    for turns in (1, 2):
        page.mouse.click(*on_graph(scene, turns * PERIOD, 30) + np.array([3, 2]))
        scene.until(f"app.state.cursor0.marks[{turns - 1}]")
    expect(times(scene)).to_have_text([f"{turns * PERIOD:.3f}" for turns in (1, 2, 1)])

    scene.reload()
    projector = Lectern(scene.context, scene.program, "?view=projector")
    for window in (scene, projector):
        expect(window.page.locator("#ruler-length")).to_have_text("0.8000 m")
        expect(times(window).last).to_have_text(f"{PERIOD:.3f}")
        expect(window.page.locator("#stopwatch-reading")).to_be_visible()
    expect(projector.page.locator("#stopwatch-start")).to_be_hidden()
    assert projector.errors == []
    projector.page.close()

    def pixels_of_the_ruler():
        with page.expect_download() as download:
            scene.keys("s")
        pixels = np.asarray(Image.open(download.value.path()).convert("RGB")) / 255
        return (abs(pixels - rgb("dark", "lime")).max(axis=2) < 0.01).sum()

    assert pixels_of_the_ruler() > 2000
    scene.keys("m")
    expect(page.locator("#ruler")).to_be_hidden()
    assert pixels_of_the_ruler() == 0


def test_with_the_keyboard_in_a_lesson(show, tmp_path):
    lesson = PENDULUM.replace("view.tools", "# ") + "[[steps]]\nquestion = 'Why?'\n[[steps]]\nquestion = 'How?'"
    (path := tmp_path / "lesson.toml").write_text(lesson, "utf-8")
    scene = show("open", str(path))
    page = scene.page
    scene.keys("x", "m", "c", ">", ">", "q", ">", "x")
    expect(page.locator("#stopwatch-laps")).to_contain_text("0.040 s")
    expect(page.locator("#stopwatch-reading")).to_have_text("0.060 s")
    page.locator("#stopwatch-lap").focus()
    scene.keys("Tab", "Enter")
    expect(page.locator("#stopwatch-reading")).to_have_text("0.000 s")

    page.locator("#view").focus()
    scene.keys("Tab", "Enter", "Enter", "Tab", "Enter")
    scene.sync()
    if scene.get("String(app.state.ruler.ends[0]) === String(app.state.ruler.ends[1])"):
        scene.keys("Enter")
    expect(page.locator("#ruler-length")).to_have_text("0.8000 m")
    scene.keys("ArrowLeft")
    scene.until("!app.state.ruler.snapped[1]")
    scene.keys("ArrowRight")
    scene.until("app.state.ruler.snapped[1]")

    scene.keys("Space")
    scene.pause(after=1)
    page.locator("#pane-0 .handle").first.focus()
    scene.keys(*["ArrowRight"] * 6, "Tab", "ArrowRight")
    expect(times(scene).first).to_have_text(f"{PERIOD / 4:.3f}")
    expect(page.locator("#question")).to_have_text("Why?")  # The arrows have not acted as a clicker's.


def test_with_a_finger_on_a_published_page(browser, publish, pendulum):
    with browser.new_context(offline=True, **PHONE) as context:
        context.add_init_script(NO_PIXELS)
        scene = Student(context, SimpleNamespace(url=publish(pendulum).as_uri()))
        page = scene.page
        scene.pause(after=2.2 * PERIOD)
        page.touchscreen.tap(*middle(page.locator("#stopwatch-start")))
        scene.control("button", "step").tap()
        expect(page.locator("#stopwatch-reading")).to_have_text("0.020 s")
        lay_ruler(scene, with_finger)
        expect(page.locator("#ruler-length")).to_have_text("0.8000 m")

        page.locator("#cursor-0").scroll_into_view_if_needed()
        scene.get("scrollBy(0, document.querySelector('#cursor-0').getBoundingClientRect().bottom - innerHeight)")
        page.touchscreen.tap(*on_graph(scene, PERIOD, 28))
        scene.until("app.state.cursor0.marks[0]")
        knob = middle(page.locator("#pane-0 .handle").last)
        with_finger(scene, knob, on_graph(scene, 1.5 * PERIOD, -28))
        expect(times(scene)).to_have_text([f"{turns * PERIOD:.3f}" for turns in (1, 1.5, 0.5)])
        start, scrolled = on_graph(scene, 8, 20), scene.get("scrollY")
        with_finger(scene, start, start + np.array([0, 80]))  # This scrolls the page, and sets no mark.
        scene.until(f"scrollY < {scrolled}")
        scene.sync()
        expect(times(scene).last).to_have_text(f"{PERIOD / 2:.3f}")
        assert scene.get("document.documentElement.scrollWidth") == 390 and scene.errors == []


def test_a_section_keeps_its_clicks_and_its_marks_are_dragged(show, tmp_path):
    view = "view = { tools = ['cursor'], plots = ['section'], layout = 'graph', speed = 10 }"
    (path := tmp_path / "section.toml").write_text(f"system = 'double-pendulum'\n{view}", "utf-8")
    scene = show("open", str(path))
    scene.until("app.state.cursor0")
    t, centre = scene.pause(), middle(scene.page.locator("#pane-0"))
    with_mouse(scene, middle(scene.page.locator("#pane-0 .handle").first), centre)
    scene.until("app.state.cursor0.marks[0]")
    dots = np.reshape(scene.get("[...app.feeds.get('graph 0 dots').values]"), (-1, 3))[:, 1:]
    assert scene.get("app.state.cursor0.marks[0]") in dots.tolist() and scene.get("app.state.t") == t
    scene.page.mouse.click(*centre - np.array([0, 20]))
    scene.until("app.state.running")  # The click has started the orbit through that point.
