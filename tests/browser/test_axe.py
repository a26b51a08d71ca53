"""axe-core finds no violation of WCAG 2.2 AA on any tab or dialog, and the focus is in sight at every stop of Tab."""

import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from homework import THROW
from lectern import NO_PIXELS, Student
from playwright.sync_api import expect
from swings import swing_file
from tabbing import FOCUS, SETTLED, faults_to_the_end
from test_answering_pages import LAPTOP, PHONE, give_name, go
from test_lab_page import drop

from scenes.declare.view import PANELS

pytestmark = pytest.mark.long
AXE = Path(__file__).parents[2] / ".ci/node_modules/axe-core/axe.min.js"
RUN = """axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], resultTypes: ["violations"] })
  .then(({ violations, passes }) => [passes.length, violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 150)} ${failureSummary}`))])"""
TABS = """[...document.querySelectorAll("[data-name^=tab-]")].filter((tab) => !tab.hidden)
  .map((tab) => tab.dataset.name.slice(4))"""
WIDER_THAN_WINDOW = """[document.body, ...document.querySelectorAll("dialog[open]")]
  .some((part) => part.scrollWidth > part.clientWidth + 1)"""
ONWARD, ALL = ["Tab"], ["Tab", "Shift+Tab"]


class Audit:
    """Collects the faults of one page in each state that it is asked to check."""

    def __init__(self, scene):
        if not AXE.exists():
            (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core is missing; .ci/lint installs it")
        self.scene, self.faults, self.tabs_seen = scene, [], set()
        scene.get(AXE.read_text("utf-8"))
        scene.get(FOCUS)

    def check(self, state, tabbing=ALL):
        """`tabbing` has the key of each pass that the focus makes, from where it is until it leaves the page."""
        scene = self.scene
        scene.get(f"document.fonts.ready.then(() => {SETTLED})")
        passes, faults = scene.get(RUN)
        assert passes > 5
        if scene.get(WIDER_THAN_WINDOW):
            faults.append("it is wider than the window")
        for key in tabbing:
            faults += faults_to_the_end(scene, key)
        self.faults += [f"{state}: {fault}" for fault in faults]

    def tabs(self, tabbing=ONWARD):
        for name in self.scene.get(TABS):
            self.scene.tab(name)
            self.tabs_seen.add(name)
            self.check(name, tabbing)

    def dialogs(self, tabbing=ONWARD):
        """Open every dialog that the page has. Those of a sheet are checked again with their real contents."""
        for dialog in self.scene.page.locator("dialog").all():
            dialog.evaluate(
                "(dialog) => dialog.id === 'gallery' && !title.disabled ? title.click() : dialog.showModal()"
            )
            self.check(dialog.get_attribute("id"), tabbing)
            dialog.evaluate("(dialog) => dialog.close()")

    def other_theme(self):
        theme = self.scene.get("app.state.look.theme")
        self.scene.page.locator("body").dispatch_event("keydown", {"key": "t"})
        self.scene.until(f"app.state.look.theme !== '{theme}'")

    def finish(self):
        assert not self.faults, "\n".join(self.faults)


def test_every_tab_and_dialog_of_the_installed_program(show):
    scene = show("simple-pendulum")
    audit = Audit(scene)
    scene.pause()
    scene.tab("file")
    scene.press("edit-copy")
    expect(scene.page.locator("#draft")).to_be_visible()
    drop(scene, swing_file())
    scene.press("lab-fit")
    expect(scene.page.locator("[data-estimate=l]")).to_be_visible()
    audit.check("a fit")
    audit.tabs()
    audit.dialogs()
    audit.other_theme()
    scene.page.set_viewport_size({"width": 320, "height": 640})
    audit.tabs()
    audit.dialogs(tabbing=())
    scene.tab("lab")
    audit.check("a fit in a narrow window")
    assert audit.tabs_seen == set(PANELS)
    audit.finish()


def test_a_lesson_the_derivation_the_tools_a_section_and_a_message(show):
    scene = show("open", "double-pendulum")
    audit = Audit(scene)
    scene.keys("PageDown", "PageDown", "x", "q", "q", "q", "m", "c")
    expect(scene.page.locator("#answer")).not_to_be_empty()
    scene.pause(after=0.3)
    audit.check("an answer, with the tools")
    audit.other_theme()
    audit.check("the same in the light theme", tabbing=())
    scene.page.locator("#describe").press("Enter")
    scene.page.locator("#description summary").first.click()
    audit.check("the scene in words")
    scene.keys("Escape")
    scene.press("lesson-close")
    scene.keys("d", *["PageDown"] * 4)
    expect(scene.page.locator("#derived section")).to_have_count(5)
    audit.check("the derivation")
    scene.tab("compare")
    scene.control("checkbox", "section").click()
    scene.type("speed", "fast")
    expect(scene.page.locator("#message")).to_be_visible()
    audit.check("a section, and a message")
    scene.page.set_viewport_size({"width": 320, "height": 256})
    audit.check("the same at 400 % zoom")
    audit.finish()
    scene.get("""document.body.insertAdjacentHTML("beforeend", '<input id="planted" style="outline: 0">')""")
    audit.check("a planted fault", tabbing=())
    scene.page.locator("#planted").focus()
    assert "planted" in audit.faults[0] and "planted has no ring" in scene.get("focusFaults()")


def test_a_published_lesson(browser, lesson_page):
    with browser.new_context(offline=True, **LAPTOP) as context:
        context.add_init_script(NO_PIXELS)
        student = Student(context, SimpleNamespace(url=lesson_page.as_uri()))
        audit = Audit(student)
        audit.tabs()
        audit.dialogs(tabbing=())
        audit.other_theme()
        student.page.locator("#choices button[value=A]").click()
        expect(student.page.locator("#answer")).not_to_be_empty()
        audit.check("a wrong choice", tabbing=())
        audit.finish()


def test_a_sheet_on_a_phone(browser, publish, tmp_path):
    (path := tmp_path / "throw.toml").write_text(THROW, "utf-8")
    with browser.new_context(offline=True, **PHONE) as context:
        context.add_init_script(NO_PIXELS)
        student = Student(context, SimpleNamespace(url=publish(path).as_uri()))
        audit = Audit(student)
        audit.check("the name")
        give_name(student, "1042")
        for step in range(1, 5):
            go(student, step)
            audit.check(f"step {step}")
        audit.other_theme()
        audit.tabs()
        student.press("hand-in")
        expect(student.page.locator("#missing li")).to_have_count(4)
        audit.check("handing in")
        audit.finish()
