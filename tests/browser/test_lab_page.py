"""A student's lab in the real page: from a dropped file to a saved result."""

from types import SimpleNamespace

import numpy as np
import pytest
from lectern import NO_PIXELS, Student
from matplotlib.image import imread
from playwright.sync_api import expect
from swings import DRAG, LENGTH, swing, swing_file, table
from test_layout import MEASURE, faults

from scenes.files.scenarios.scenario import load
from scenes.hosts.server import MAX_MESSAGE

pytestmark = pytest.mark.long
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
PASTE = """(text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def drop(scene, text):
    scene.page.evaluate(DROP, ["swing.csv", text])
    wait_for_graphs(scene)


def wait_for_graphs(scene):
    scene.until("app.state.showsLab && app.panes.every((pane) => pane.layout?.ofLab)")
    scene.sync()


def place_of(scene, t, pane=0):
    """Where a time on the file's clock is in the window, half way up one of the lab's graphs."""
    box = scene.page.locator(f"#pane-{pane}").bounding_box()
    return box["x"] + scene.get(f"app.panes[{pane}].x({t}, app.panes[{pane}].frame.across)"), box["y"] + box[
        "height"
    ] / 2


def stretch(scene):
    return [float(scene.box(name).input_value().split()[0]) for name in ("lab-from", "lab-to")]


def fitted_length(scene):
    return float(scene.page.locator("[data-estimate=l] b").first.inner_text().split()[0])


def test_from_a_dropped_file_to_a_saved_fit(show):
    scene = show("simple-pendulum", script=MEASURE)
    page = scene.page
    scene.pause()
    expect(scene.control("button", "tab-lab")).to_have_count(0)
    drop(scene, swing_file())
    assert faults(scene) == []
    assert place_of(scene, 17, pane=0)[0] == pytest.approx(place_of(scene, 17, pane=1)[0], abs=0.5)

    page.mouse.move(*place_of(scene, 13))
    page.mouse.down()
    page.mouse.move(*place_of(scene, 19), steps=3)
    page.mouse.up()
    expect(scene.control("button", "lab-use-all")).to_be_visible()
    assert stretch(scene) == pytest.approx([13, 19], abs=0.03)

    scene.press("lab-fit")
    expect(page.locator("[data-estimate=l]")).to_be_in_viewport()
    assert fitted_length(scene) == pytest.approx(LENGTH, rel=1e-3)
    page.mouse.click(*place_of(scene, 16))
    scene.until("app.state.t > 2.9")
    scene.sync()
    assert page.locator("#pane-0 .present").bounding_box()["x"] == pytest.approx(place_of(scene, 16)[0], abs=3)

    with page.expect_download() as download:
        page.locator("#save").dispatch_event("click")
    assert load(download.value.path()).lab.fit.values["b"] == pytest.approx(DRAG, rel=0.05)
    scene.tab("file")
    with page.expect_download() as download:
        page.locator("#lab-figure").click()
    assert imread(download.value.path(), "png").shape[1] == 1400  # 7 inches at 200 dots an inch
    scene.tab("lab")
    expect(page.locator("[data-estimate=l]")).to_be_in_viewport()
    scene.press("undo")
    expect(scene.box("lab-l")).to_have_value("1\xa0m")
    expect(page.locator("[data-estimate=l]")).to_be_hidden()


def test_a_file_of_many_messages_arrives_whole_and_its_fit_can_be_cancelled(show):
    scene = show("simple-pendulum")
    scene.pause()
    text = swing_file(duration=600, rate=250)
    assert len(text) > MAX_MESSAGE
    drop(scene, text)
    expect(scene.page.locator(".lab-notes")).to_contain_text("Rows read: 150,001")
    scene.press("lab-fit")
    expect(scene.page.locator(".fit-bar")).to_contain_text("Fitting")
    scene.press("lab-cancel")
    expect(scene.control("button", "lab-fit")).to_be_visible()
    expect(scene.box("lab-l")).to_have_value("1\xa0m")


def test_the_ends_of_the_stretch_are_never_cut_short(show):
    scene = show("simple-pendulum")
    scene.pause()
    t, angle, _ = swing()
    for first, shown in ((0.020622, "12.0206"), (86_400.020622, "86412.0206")):
        drop(scene, table(["t (s)", "angle (rad)"], t + first, angle))
        expect(scene.box("lab-from")).to_have_value(f"{shown}\xa0s")
        assert scene.box("lab-to").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_on_a_phone_a_finger_chooses_the_stretch(show):
    scene = show("simple-pendulum", size=(390, 844), has_touch=True, is_mobile=True)
    scene.pause()
    drop(scene, swing_file())
    touch, (left, y), (right, _) = scene.context.new_cdp_session(scene.page), place_of(scene, 14), place_of(scene, 18)
    for kind, x in [("touchStart", left), *(("touchMove", x) for x in np.linspace(left, right, 6)[1:])]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(scene.control("button", "lab-use-all")).to_be_visible()
    assert stretch(scene) == pytest.approx([14, 18], abs=0.06)
    scene.control("slider", "lab-b").scroll_into_view_if_needed()
    expect(scene.page.locator("#pane-1")).to_be_in_viewport(ratio=1)


def test_pasted_cells_are_fitted_in_a_published_page(browser, publish):
    t, angle, _ = swing()
    cells = table(["t (s)", "angle (°)"], t, np.degrees(angle), separator="\t").replace(".", ",")
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 720}, device_scale_factor=0.5) as context:
        context.add_init_script(NO_PIXELS)
        student = Student(context, SimpleNamespace(url=publish("simple-pendulum").as_uri()))
        student.pause()
        student.page.evaluate(PASTE, cells)
        wait_for_graphs(student)
        student.press("lab-fit")
        assert fitted_length(student) == pytest.approx(LENGTH, rel=1e-3)
        student.tab("file")
        student.page.locator("#copy-link").click()
        expect(student.page.locator("#copied")).to_contain_text("A link cannot hold your data")
        saved = student.saved("#save")
        assert load(saved).lab.fit.values["l"] == pytest.approx(LENGTH, rel=1e-3)
        assert student.errors == []

        scenario = saved.rename(saved.with_name("fitted.toml"))
        classmate = Student(context, SimpleNamespace(url=publish(scenario).as_uri()))
        wait_for_graphs(classmate)
        expect(classmate.page.locator("[data-estimate=l]")).to_be_in_viewport()
        assert fitted_length(classmate) == pytest.approx(LENGTH, rel=1e-3) and classmate.errors == []
