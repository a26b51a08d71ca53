"""Everything from the keyboard alone, with the focus in sight. What is dragged can also be done by single clicks."""

import math
from types import SimpleNamespace

import pytest
from answering import work_in
from lectern import NO_PIXELS, Lectern, Student
from playwright.sync_api import expect
from swings import LENGTH, swing_file
from tabbing import FOCUS, focused, press, tab_to
from test_answering_pages import LAPTOP
from test_chaos_plots import on_plot
from test_lab_page import fitted_length, stretch, wait_for_graphs
from typed import DOUBLE

pytestmark = pytest.mark.long
BACK = "Shift+Tab"
MOVER, CROSSHAIR = "Move a part to a new start", "Crosshair on the first graph"
STILL = {"script": FOCUS, "reduced_motion": "reduce"}  # The scene then opens paused.
SHEET = """
format = 2
title = "Swings"
system = "simple-pendulum"

[vary]
l = ["0.8 m", "0.9 m"]

[allow]
tools = "all"
plots = "all"

[[steps]]
question = "Does it swing?"
choices = ["No", "Yes"]
correct = "B"

[[steps]]
question = "How long is it?"
ask = "number"
correct = "l"

[[steps]]
question = "Why?"
ask = "text"
"""


def slider(scene, name):
    return scene.control("slider", name).get_by_role("slider")


def place_of_focus(scene):
    box = scene.page.locator(":focus").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_space_works_what_tab_has_reached_and_runs_after_the_mouse(show):
    top = show("top", **STILL)
    press(top, "skip")
    assert focused(top) == "transport"
    press(top, "step")
    top.until("app.state.t === 0.02")
    press(top, "tip-trail")
    assert "tip-trail" not in top.setup().view.layers and not top.get("app.state.running")
    top.press("reset")
    top.keys("Space")
    top.until("app.state.running")

    top.keys("?")
    top.page.get_by_label("as shortcuts").press("Space")
    top.reload()
    top.keys("t", "g", "?", "Space")
    top.until("!app.state.running")
    assert top.get("[app.state.look.theme, gallery.open, help.open]") == ["dark", False, False]


def test_sliders_and_boxes_say_their_values_and_units(show):
    top = show("top", **STILL)
    tab_to(top, "spin")
    assert top.page.locator(":focus").get_attribute("aria-label") == "Spin (rad/s)"
    top.page.keyboard.type("3000 rpm\n")
    expect(slider(top, "spin")).to_have_attribute("aria-valuetext", "314.2\xa0rad/s")
    assert focused(top) == "spin"
    top.keys("Tab", "Home", "Shift+ArrowRight")
    expect(slider(top, "spin")).to_have_attribute("aria-valuenow", "50")
    expect(slider(top, "spin")).to_have_attribute("aria-valuetext", top.box("spin").input_value())
    top.keys("+", ".")
    expect(slider(top, "speed")).to_have_attribute("aria-valuetext", "2×")
    expect(slider(top, "time")).to_have_attribute("aria-valuetext", "0.04\xa0s")
    press(top, "tab-show", BACK)
    expect(top.page.locator("[aria-current]")).to_have_text("Show")
    expect(slider(top, "zoom")).to_have_attribute("aria-valuetext", "1×")


def test_the_focus_outlives_its_control(show):
    scene = show("top", **STILL)
    press(scene, "tab-all", BACK)
    assert focused(scene) == "fewer-values"
    tab_to(scene, "step", BACK)
    scene.keys("g")
    scene.page.keyboard.type("simple pend\n")
    expect(scene.page).to_have_title("Simple pendulum – Precess")
    assert focused(scene) == "step"
    scene.keys("?", "Tab")
    scene.page.locator(":focus").select_option("de")
    expect(scene.page.locator("html")).to_have_attribute("lang", "de")
    scene.keys("Escape")
    assert focused(scene) == "step"

    press(scene, "tab-file", BACK)
    assert focused(scene) == "panel-file"
    press(scene, "edit-copy")
    expect(scene.page.locator("#draft")).to_be_focused()
    assert focused(scene) == "draft"
    scene.keys("Escape")
    assert focused(scene) == "sheet"
    tab_to(scene, "apply")
    tab_to(scene, "lesson", BACK)
    scene.keys("ArrowUp")  # It only opens the list.
    assert scene.get("lesson.hidden && document.activeElement.matches(':open')")
    scene.keys("Home", "Enter")
    expect(scene.page.locator("#lesson")).to_be_focused()
    press(scene, "lesson-close")
    assert focused(scene)


def test_turning_zooming_and_moving_each_part(show):
    scene = show("double-pendulum", **STILL)
    azimuth, _, zoom = scene.get("app.state.camera")
    tab_to(scene, "view")
    scene.keys("ArrowLeft", "-")
    view = scene.setup().view
    assert view.camera.azimuth > azimuth and view.camera.zoom < zoom and view.speed == 1
    tab_to(scene, MOVER)
    before = scene.setup().system
    for part, keys in (("elbow", ["ArrowDown"] * 5), ("tip", ["ArrowRight"] * 5)):
        number = int(part == "tip")
        where = f"app.project(app.viewport.camera, app.state.grips[{number}][1])"
        start = scene.get(where)
        scene.keys(*keys)
        assert focused(scene) == MOVER
        across, up = (new - old for new, old in zip(scene.get(where), start, strict=True))
        assert across > 0.1 if number else up < -0.05
        expect(scene.page.locator(":focus + .key-hint")).to_contain_text("angle at the start")
        scene.keys("Enter")
        scene.sync()
    scene.keys("u", "u")  # Each part's moves are one restart.
    assert scene.setup().system == before
    scene.keys("Space")
    scene.until("app.state.running")
    assert focused(scene) == "view"


def test_a_start_is_chosen_on_the_sphere_of_momentum(show, tmp_path):
    (path := tmp_path / "a.toml").write_text('format = 2\nsystem = "body"\n[view]\nlayers = ["momentum-sphere"]')
    scene = show("open", str(path), **STILL)
    before = scene.setup().system
    tab_to(scene, "Choose a start in the view")
    ball = "glowObjs.find((o) => o instanceof sphere && o.part[0].startsWith('L in the body')).pos"
    x, y, z = scene.get(f"(({{x, y, z}}) => [x, y, z])({ball})")
    across, down = (a - b for a, b in zip(scene.on_screen([x, -z, y]), place_of_focus(scene), strict=True))
    scene.keys(*["ArrowRight" if across > 0 else "ArrowLeft"] * round(abs(across) / 8))
    scene.keys(*["ArrowDown" if down > 0 else "ArrowUp"] * round(abs(down) / 8))
    scene.keys("Enter")
    scene.until("app.state.running")
    assert scene.setup().system != before


def test_picking_and_zooming_on_a_section(show, tmp_path):
    (path := tmp_path / "a.toml").write_text(DOUBLE + '[view]\nsection_axes = ["theta2 = -3:3", "p_theta2 = -9:9"]')
    scene = show("open", str(path), **STILL)
    press(scene, "tab-compare", BACK)
    press(scene, "section")
    tab_to(scene, CROSSHAIR, BACK)
    scene.keys(*["ArrowRight", "ArrowUp"] * 6)
    (left, bottom), (right, top), (x, y) = on_plot(scene, 0, 0), on_plot(scene, 45, 3), place_of_focus(scene)
    wanted = [math.radians(45) * (x - left) / (right - left), 3 * (y - bottom) / (top - bottom)]
    scene.keys("Enter")
    start = scene.setup().system.start
    assert min(wanted) > 0.3 and [start["theta2"], start["p_theta2"]] == pytest.approx(wanted, abs=0.02)
    scene.pause()
    scene.keys("Shift+Enter", *["ArrowLeft", "ArrowDown"] * 6, "Enter")
    across, up = scene.setup().view.section_axes
    assert [*across.ends, *up.ends] == pytest.approx([0, wanted[0], 0, wanted[1]], abs=0.02)
    assert focused(scene) == CROSSHAIR
    scene.keys("-")
    assert math.dist(*([end] for end in scene.setup().view.section_axes[1].ends)) == pytest.approx(2 * wanted[1], 0.03)
    press(scene, "zoom-out-0", BACK)
    assert focused(scene)


def test_a_fit(show, tmp_path):
    (path := tmp_path / "swing.csv").write_text(swing_file(), "utf-8")
    scene = show("simple-pendulum", **STILL)
    scene.page.on("filechooser", lambda chooser: chooser.set_files(path))  # Listening takes a moment to begin.
    press(scene, "tab-file")
    focused(scene)
    press(scene, "open")
    wait_for_graphs(scene)
    focused(scene)
    whole = stretch(scene)
    tab_to(scene, CROSSHAIR, BACK)
    scene.keys("Shift+Enter", *["ArrowRight"] * 20, "Enter")
    assert focused(scene) == CROSSHAIR
    since, until = stretch(scene)
    assert since == pytest.approx(sum(whole) / 2, abs=0.1) and since + 1 < until < whole[1]
    scene.keys(*["ArrowLeft"] * 10, "Enter")
    scene.sync()
    assert scene.get("app.state.t") == pytest.approx((until - since) / 2, abs=0.1)
    tab_to(scene, "lab-expression-1")
    scene.page.keyboard.type("-theta\n")
    assert focused(scene) == "lab-expression-1"
    press(scene, "lab-fit")
    expect(scene.page.locator("[data-estimate=l]")).to_be_in_viewport()
    assert fitted_length(scene) == pytest.approx(LENGTH, rel=1e-2) and focused(scene) == "lab-fit"


def test_a_sheet_from_the_name_to_the_hand_in(browser, publish, tmp_path):
    (path := tmp_path / "swings.toml").write_text(SHEET, "utf-8")
    with browser.new_context(offline=True, reduced_motion="reduce", **LAPTOP) as context:
        context.add_init_script(f"{NO_PIXELS}\n{FOCUS}")
        student = Student(context, SimpleNamespace(url=publish(path, "--homework").as_uri()))
        page = student.page
        page.keyboard.type("1042\n")
        expect(page.locator("#lesson")).to_be_focused()
        press(student, "BYes")
        assert focused(student).startswith("BYes")
        press(student, "lesson-next")
        assert focused(student) == "lesson-next"
        for tool in ("stopwatch", "ruler", "cursor"):
            press(student, f"sheet-tool-{tool}")
        press(student, "stopwatch-start", BACK)
        student.keys(">", ">", "Space")
        expect(page.locator("#stopwatch-reading")).to_have_text("0.040 s")
        tab_to(student, "First end of the ruler")
        student.keys("Enter", "Tab", "Enter")
        student.sync()
        if student.get("String(app.state.ruler.ends[0]) === String(app.state.ruler.ends[1])"):
            student.keys("Enter")
            student.sync()
        length = page.locator("#ruler-length").inner_text()
        assert 0.8 <= float(length.split()[0]) <= 0.9
        tab_to(student, "Mark A of the cursor")
        student.keys("ArrowRight")
        student.until("app.state.cursor0.marks[0]")
        tab_to(student, "number-answer", BACK)
        page.keyboard.type(f"{length}\n")
        student.keys("Escape", "PageDown")
        assert focused(student)
        tab_to(student, "text-answer")
        page.keyboard.type("It has a weight.")
        press(student, "hand-in")
        expect(page.locator("#hand-in-complete")).to_be_visible()
        with page.expect_download() as download:
            press(student, "save-hand-in")
        responses = work_in(download.value.path().read_text("utf-8")).responses
        assert [responses[step].text for step in range(3)] == ["B", length, "It has a weight."]
        student.keys("Escape")
        assert focused(student) == "hand-in" and student.errors == []


def test_single_clicks_do_what_a_drag_does(show, tmp_path):
    (path := tmp_path / "a.toml").write_text(DOUBLE + '[view]\nsection_axes = ["theta2 = -3:3", "p_theta2 = -9:9"]')
    scene = show("open", str(path), **STILL)
    page, azimuth = scene.page, scene.get("app.state.camera[0]")
    scene.keys("m")
    page.get_by_label("First end of the ruler").click()
    view = page.locator("#view").bounding_box()
    target = view["x"] + 0.8 * view["width"], view["y"] + 0.3 * view["height"]
    page.mouse.click(*target)
    scene.sync()
    x, y, z = scene.get("app.state.ruler.ends[0]")
    assert scene.on_screen([x, -z, y]) == pytest.approx(target, abs=2)
    scene.tab("show")
    page.get_by_label("Turn the view left").click()
    assert scene.setup().view.camera.azimuth == pytest.approx(azimuth + math.radians(15))
    scene.tab("compare")
    scene.control("checkbox", "section").click()
    scene.control("checkbox", "section-click-zooms").click()
    scene.sync()
    page.mouse.click(*on_plot(scene, 0, 0))
    across, up = scene.setup().view.section_axes
    assert [*across.ends, *up.ends] == pytest.approx([-1, 1, -3, 3], abs=0.05)


def test_reduced_motion_waits_at_the_opening_and_leaves_a_lecture_alone(show):
    top = show("top", **STILL)
    expect(top.page.locator("#waiting-to-start")).to_be_visible()
    assert top.get("[app.state.running, app.state.t]") == [False, 0]
    top.get("""window.heights = new Set();
      (function note() { heights.add(app.viewport.camera.back[1]); requestAnimationFrame(note); })()""")
    top.keys("2")
    top.until("app.viewport.camera.back[1] > 0.9999")
    top.sync()
    assert top.get("heights.size") == 2  # The camera has not glided.
    top.keys("Space")
    top.until("app.state.t > 0")
    expect(top.page.locator("#waiting-to-start")).to_be_hidden()
    second = Lectern(top.context, top.program)
    second.sync()
    assert second.get("app.state.running")
