"""The notices in the view's corner, and the labels of a free-body diagram, leave the apparatus in sight."""

from itertools import product

import pytest
from lectern import Lectern
from plank import DRAWN_PLANK
from playwright.sync_api import expect

pytestmark = pytest.mark.long
BOXES = "(selector) => [...document.querySelectorAll(selector)].map((one) => one.getBoundingClientRect().toJSON())"


def covered(scene, selector, points):
    """Those of these points of the scene that are behind such elements."""
    boxes, places = scene.page.evaluate(BOXES, selector), [scene.on_screen(point) for point in points]
    assert any(box["width"] for box in boxes)
    return [
        (x, y) for x, y in places for box in boxes if box["left"] < x < box["right"] and box["top"] < y < box["bottom"]
    ]


def opened(show, tmp_path, text):
    (path := tmp_path / "plank.toml").write_text(text, "utf-8")
    return show("open", str(path))


@pytest.mark.parametrize("layout", ["both", "graph"])
def test_the_ending_covers_nothing_and_moves_nothing(show, tmp_path, layout):
    scene = opened(show, tmp_path, f'view = {{ layout = "{layout}" }}\n{DRAWN_PLANK}')
    expect(scene.page.locator("#ending")).to_contain_text("The box falls off")
    scene.sync()
    table = [(x / 10, y, 0) for x, y in product(range(-4, 15), (-0.1, 0.1))]
    plank = [(0.628 + x / 10, 0, 0.1) for x in range(-3, 4)]
    assert covered(scene, "#ending > *", [*table, *plank, (0.328, 0, 0.2), (1.5, 0, -0.928)]) == []
    at_the_end = scene.get("app.viewport.camera.eye")
    scene.press("reset")
    expect(scene.page.locator("#ending")).to_be_hidden()
    assert scene.get("app.viewport.camera.eye") == pytest.approx(at_the_end)


def test_a_scene_without_notices_fills_the_view(show):
    top = show("top")
    reach = top.get("Math.max(...app.state.outline.flatMap((p) => app.project(app.viewport.camera, p).map(Math.abs)))")
    assert reach > 0.94 and top.get("app.viewport.notices.corners") == []


def test_no_label_of_the_planks_forces_hides_the_box(show, tmp_path):
    scene = opened(show, tmp_path, f'view = {{ layers = ["plank-free-body"] }}\n{DRAWN_PLANK}')
    expect(scene.page.locator("#ending")).to_contain_text("The box falls off")
    expect(scene.page.locator("#labels span:visible")).to_have_count(8)
    scene.sync()
    box = [(0.328 + x, 0, 0.15 + z) for x, z in product((-0.03, 0, 0.03), repeat=2)]
    assert covered(scene, "#labels span", box) == []


def test_only_the_lecturer_is_told_how_to_go_on(show, tmp_path):
    scene = opened(show, tmp_path, f'{DRAWN_PLANK}\n[[steps]]\nquestion = "Which way?"\npause = "0.1 s"')
    projector = Lectern(scene.context, scene.program, "?view=projector")
    scene.press("run")
    expect(scene.page.locator("#lesson-paused")).to_be_visible()
    projector.until("!document.getElementById('lesson-paused').hidden")
    expect(projector.page.locator("#lesson-paused")).to_be_hidden()
