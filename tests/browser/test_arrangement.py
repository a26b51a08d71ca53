"""How the view and the graphs share the stage, and that they keep still while a motion runs."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from scenes.systems.catalogue import names

pytestmark = pytest.mark.long

MEASURE = Path(__file__).with_name("layout.js").read_text("utf-8")
SETTLED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(done))))"
# The longer side of the motion's outline on the screen, in pixels, without any zoom that its file asks for.
MOTION_SIZE = """(() => {
  const places = app.state.outline.map((point) => app.project(app.viewport.camera, point));
  const extent = (axis) => (Math.max(...places.map((p) => p[axis])) - Math.min(...places.map((p) => p[axis]))) / 2;
  return Math.max(extent(0) * app.viewport.width, extent(1) * app.viewport.height) / app.state.camera[2];
})()"""


def boxes(scene):
    """The rectangles of the view and of the two graphs."""
    scene.sync()
    scene.get(f"document.fonts.ready.then(() => {SETTLED})")
    return [scene.page.locator(part).bounding_box() for part in ("#view", "#pane-0", "#pane-1")]


def area(box):
    return box["width"] * box["height"]


def is_beside(graph, view):
    return graph["x"] >= view["x"] + view["width"]


def test_graphs_stand_beside_a_round_motion_and_below_a_wide_one(show):
    scene = show("top", script=MEASURE)
    scene.pause(after=0.5)
    view, *graphs = boxes(scene)
    assert all(is_beside(graph, view) and graph["height"] > 270 for graph in graphs)
    plot = scene.get("app.panes[1].frame.area")  # the path from above, which has equal scales
    assert min(plot["right"] - plot["left"], plot["bottom"] - plot["top"]) > 230
    scene.system("Driven oscillator")
    scene.until("app.state.system === 'driven-oscillator'")
    view, *graphs = boxes(scene)
    assert view["width"] > 900 and all(not is_beside(graph, view) and graph["height"] > 230 for graph in graphs)
    scene.keys("l", "l")
    view, graph, _ = boxes(scene)
    assert not is_beside(graph, view) and graph["width"] > 900 and scene.get(MOTION_SIZE) > 640
    assert scene.get("layoutFaults()") == []


def test_only_another_set_up_or_another_window_moves_the_graphs(show):
    scene = show("driven-oscillator")
    before = boxes(scene)
    scene.page.locator("#view").focus()
    scene.keys(*["ArrowLeft"] * 22)  # from its end, the oscillator is no longer wide
    scene.type("F", "0.1")
    scene.until("app.state.t > 1")
    assert boxes(scene) == before
    with scene.page.expect_download():
        scene.keys("s")
    assert boxes(scene) == before
    scene.keys("n")
    view, graph, _ = boxes(scene)
    assert is_beside(graph, view)
    scene.page.set_viewport_size({"width": 920, "height": 800})
    view, graph, _ = boxes(scene)
    assert not is_beside(graph, view)


def test_a_readout_that_grows_is_made_smaller_and_moves_nothing(show):
    scene = show("disk", script=MEASURE)
    scene.pause(after=0.5)
    before, clock = boxes(scene), scene.page.locator("#clock")
    clock.evaluate("clock => clock.textContent = '−1.234e−10 rad/s'")
    scene.get("import('precess/link/loop.js').then(({ wake }) => wake())")  # as the frame that brought the text would
    scene.until("time.scrollWidth <= time.clientWidth + 1")
    assert boxes(scene) == before and scene.get("layoutFaults()") == []


def test_the_file_panel_comes_into_sight_on_a_phone(show):
    scene = show("open", "top", size=(390, 667))
    expect(scene.page.locator("#panels")).not_to_be_in_viewport()
    scene.tab("file")
    expect(scene.page.locator("#save")).to_be_in_viewport(ratio=0.99)
    scene.tab("main")
    scene.page.set_viewport_size({"width": 390, "height": 1100})  # now the graphs show under the panel
    scene.tab("file")
    view, *_ = boxes(scene)
    assert scene.page.locator("#save").bounding_box()["y"] > view["y"] + view["height"]


@pytest.mark.parametrize("name", names())
def test_every_system_opens_with_a_large_motion_and_tall_graphs(show, name):
    scene = show(name, script=MEASURE)
    view, *graphs = boxes(scene)
    assert all(graph["height"] >= 180 and area(view) > 1.5 * area(graph) for graph in graphs)
    assert area(view) < 0.37 * 1280 * 720  # without a graphics card, the frame rate falls with this area
    assert scene.get(MOTION_SIZE) > max(500, *(graph["width"] for graph in graphs))
    scene.page.wait_for_timeout(1000)
    assert boxes(scene)[0] == view and scene.get("layoutFaults()") == []
