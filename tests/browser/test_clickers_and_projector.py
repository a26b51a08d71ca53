"""Clickers, other keyboards, an unsteady hand, and the projector's window."""

import pytest
from lectern import Lectern
from playwright.sync_api import expect

pytestmark = pytest.mark.long

TOP_CARD = """[...document.querySelectorAll('.card')].find(
  (card) => card.offsetHeight && card.getBoundingClientRect().bottom > formulas.getBoundingClientRect().top + 40
)?.dataset.formula"""


def test_each_button_of_a_clicker_does_what_it_says(show):
    top = show("top")
    top.control("menu", "lesson").locator("select").focus()
    top.choose("lesson", "Spinning top")
    answer, blank = top.page.locator("#answer"), top.page.locator("#blank")
    expect(top.page.locator("#question")).to_contain_text("not spinning")
    top.keys("End", "s", "ArrowDown", "ArrowDown")
    expect(answer).to_contain_text("It falls")
    top.control("menu", "lesson").locator("select").focus()  # as after opening it, and thinking better of it
    top.keys("End")
    top.box("spin").click()
    top.keys("Tab", "PageUp", "ArrowDown")
    top.sync()
    expect(answer).to_contain_text("It falls")
    top.box("spin").click()
    top.keys("PageUp")
    expect(answer).to_be_empty()
    top.until("!app.state.running")  # the step pauses by itself
    for key, running in (("F5", "true"), ("Escape", "false"), ("Shift+F5", "true")):
        top.keys(key)
        top.until(f"app.state.running === {running}")  # a reload would have lost `app`
    for key in (".", "b"):
        top.keys(key)
        expect(blank).to_be_visible()
        top.keys("PageDown")  # it only brings the picture back
        expect(blank).to_be_hidden()
    expect(answer).to_be_empty()
    top.keys("ArrowUp")
    top.until("app.state.t === 0")


def test_letters_work_on_greek_and_cyrillic_layouts(show):
    top = show("top")
    for key, theme in (("τ", "light"), ("е", "dark")):
        top.page.locator("body").dispatch_event("keydown", {"key": key, "code": "KeyT"})
        top.until(f"app.state.look.theme === '{theme}'")


def test_a_slip_of_the_hand_keeps_the_run_and_a_drag_can_be_undone(show):
    disk = show("disk")
    expect(disk.control("button", "undo")).to_have_count(0)
    t, before, mouse = disk.pause(after=0.5), disk.setup().system, disk.page.mouse
    disk.control("slider", "stiffness").locator(".ui-slider-handle").click(position={"x": 3, "y": 8})
    x, y = disk.on_screen(disk.part("bob"))
    for distances, unchanged in (((1, 2), True), ((20, 40, 60), False)):
        mouse.move(x, y)
        mouse.down()
        for distance in distances:
            mouse.move(x + distance, y)
            disk.sync()
        mouse.up()
        assert (disk.setup().system == before) == unchanged
    disk.keys("Control+z")
    assert disk.setup().system == before and disk.get("app.state.t") == t


def test_a_reloaded_projector_shows_the_laptops_formulas(show):
    top = show("top")
    top.pause(after=1)
    top.tab("theory")
    top.get("document.querySelector('[data-formula=theta_min]').scrollIntoView()")
    top.until("app.state.card === 'theta_min'")
    projector = Lectern(top.context, top.program, "?view=projector")
    projector.until(f"{TOP_CARD} === 'theta_min'")
    top.page.bring_to_front()
    top.tab("main")
    top.tab("theory")
    projector.reload()
    projector.until(f"{TOP_CARD} === '{top.get(TOP_CARD)}'")


def test_a_warning_at_the_start_is_on_the_page_and_the_terminal(show):
    top = show("top", "--set", "mass=100gr")
    expect(top.page.locator("#message.doubt")).to_contain_text("for grams write g")
    assert top.program.errors().count("\n") == 1
    top.expects_a_traceback = True
