"""Answering a published page: by touch and by keyboard, in two tabs, and in a browser that refuses storage."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from answering import work_in
from homework import THROW
from lectern import NO_PIXELS, Student
from playwright.sync_api import expect
from test_layout import MEASURE, faults

from scenes.files.homework.hand_in import Response
from scenes.systems import catalogue

pytestmark = pytest.mark.long
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 720}, "device_scale_factor": 0.5}
NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("Refused", "SecurityError"); } });"""
WARNS = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"
SHORTCUTS = "<b>bt r?</b>"  # Outside a box, these keys would blank the screen, change the theme and open the help.


@pytest.fixture(scope="module")
def sheet(publish, tmp_path_factory):
    (path := tmp_path_factory.mktemp("sheet") / "throw.toml").write_text(THROW, "utf-8")
    return SimpleNamespace(url=publish(path).as_uri())


def give_name(student, name):
    student.page.get_by_label("Your name or student number").fill(name)
    student.keys("Enter")
    expect(student.page.locator("#naming")).to_be_hidden()


def go(student, number):
    student.page.locator("#step-list button").nth(number - 1).click()
    student.until(f"app.state.standings.present === {number - 1}")


def test_a_sheet_on_a_phone_in_two_tabs(browser, sheet):
    with browser.new_context(offline=True, **PHONE) as context:
        context.add_init_script(NO_PIXELS)
        student = Student(context, sheet)
        page = student.page
        student.keys("Escape", "Escape")
        expect(page.locator("#naming")).to_be_visible()
        give_name(student, "<i>1042</i>")
        expect(student.control("button", "student")).to_have_text("<i>1042</i>")
        page.get_by_role("button", name="A Up").tap()
        expect(page.locator("#choices [aria-pressed=true]")).to_contain_text("✗")

        go(student, 2)
        page.locator("#number-answer").tap()
        page.keyboard.type("5200 cm")
        expect(page.locator("#response-remark")).to_have_text("Read as 52\xa0m.")
        for part in ("#question", "#number-answer", "#response-remark"):  # The keyboard takes the lower half.
            box = page.locator(part).bounding_box()
            assert 0 <= box["y"] < box["y"] + box["height"] <= 844 / 2, part
        assert student.get("document.documentElement.scrollWidth") == 390
        student.keys("ArrowUp", "PageDown", "PageDown")
        student.sync()
        assert student.get("app.state.standings.present") == 1

        other = Student(context, sheet)
        go(other, 4)
        other.page.locator("#text-answer").tap()
        other.page.keyboard.type(SHORTCUTS)
        expect(other.page.locator("#text-length")).to_have_text("12 of 2000 characters")
        other.until(f"!{WARNS}")
        assert other.get("[app.state.look.theme, blank.hidden, help.open]") == ["dark", True, False]

        page.bring_to_front()
        go(student, 3)
        student.type("alpha", "20")
        student.press("use-set-up-here")
        expect(other.page.locator("#step-list button").nth(2)).to_have_accessible_name("Step 3, answered")
        other.page.close()
        student.until("location.hash.includes('set.alpha')")
        student.reload()
        expect(page.locator("#set-up-remark")).to_have_text("Your set-up: launch angle 20°.")
        expect(page.locator("#message")).to_be_hidden()

        student.press("hand-in")
        expect(page.locator("#hand-in-complete")).to_be_visible()
        work = work_in(student.saved("#save-hand-in").read_text("utf-8"))
        assert work.student == "<i>1042</i>"
        assert [work.responses[index].text for index in range(4)] == ["A", "5200 cm", "", SHORTCUTS]
        assert student.errors == other.errors == []


def test_run_stays_in_sight_on_a_phone(browser, publish):
    with browser.new_context(offline=True, **PHONE) as context:
        context.add_init_script(NO_PIXELS)
        student = Student(context, SimpleNamespace(url=publish("planet-sheet", "--homework").as_uri()))
        page, run = student.page, student.control("button", "run")
        give_name(student, "1042")
        go(student, 4)
        for part in (run, page.locator("#pane-0"), page.locator("#number-answer")):
            expect(part).to_be_in_viewport(ratio=1)

        go(student, 5)
        width = student.control("slider", "v0").bounding_box()["width"]
        student.press("use-set-up-here")
        expect(page.locator("#set-up-remark")).to_contain_text("Your set-up")
        assert student.control("slider", "v0").bounding_box()["width"] == width
        student.type("v0", "99")
        expect(page.locator("#message")).to_be_visible()
        message = page.locator("#message").bounding_box()
        assert message["y"] + message["height"] <= run.bounding_box()["y"]

        page.set_viewport_size({"width": 844, "height": 390})
        go(student, 4)
        student.get("scrollTo(0, 0)")
        for part in (run, page.locator("#pane-0"), page.locator("#question")):
            expect(part).to_be_in_viewport(ratio=1)
        assert len({button.bounding_box()["y"] for button in page.locator("#step-list button").all()}) == 1
        assert student.errors == []


def test_a_text_that_is_cut_short_says_so(browser, sheet):
    with browser.new_context(offline=True, **LAPTOP) as context:
        context.add_init_script(NO_PIXELS)
        student = Student(context, sheet)
        give_name(student, "1042")
        go(student, 4)
        student.page.locator("#text-answer").click()
        student.page.keyboard.insert_text("a" + "🙂" * 1200)  # It is cut one short of the limit, before an emoji.
        expect(student.page.locator("#text-length")).to_contain_text("The end of that text is left out.")
        student.keys("Backspace")
        expect(student.page.locator("#text-length")).to_have_text("1997 of 2000 characters")


def test_a_sheet_without_storage(browser, sheet):
    with browser.new_context(offline=True, **LAPTOP) as context:
        context.add_init_script(f"{NO_PIXELS}\n{NO_STORAGE}\n{MEASURE}")
        student = Student(context, sheet)
        page = student.page
        give_name(student, "1042")
        expect(page.locator("#not-kept")).to_be_visible()
        assert not student.get(WARNS) and faults(student) == []
        go(student, 4)
        page.locator("#text-answer").fill("Because.")
        assert faults(student) == [] and student.get(WARNS)

        student.press("hand-in")
        page.get_by_role("button", name="Step 2 has no answer.").click()
        expect(page.locator("#number-answer")).to_be_visible()
        student.press("hand-in")
        page.locator("#copy-hand-in").click()
        expect(page.locator("#handed")).to_contain_text("The text is copied.")
        assert work_in(page.locator("#hand-in-text").input_value()).responses == {3: Response("Because.")}
        saved = student.saved("#save-hand-in")
        assert not student.get(WARNS)

        student.reload()
        page.locator("#naming").get_by_role("button", name="Open saved answers…").click()
        page.locator("#pasted-hand-in").fill("Not this")
        page.locator("#open-pasted").click()
        expect(page.locator("#reopening-error")).to_contain_text("it is not a hand-in")
        page.locator("#hand-in-chooser").set_input_files(saved)
        expect(page.locator("#reopening")).to_be_hidden()
        go(student, 4)
        expect(page.locator("#text-answer")).to_have_value("Because.")
        assert student.errors == []


def test_a_lecturer_reveals_a_formula_that_fits_its_box(show):
    lecturer = show("open", str(Path(catalogue.__file__).with_name("sheets") / "top-sheet.toml"), script=MEASURE)
    go(lecturer, 2)
    lecturer.press("reveal")
    expect(lecturer.page.locator("#verdict")).to_contain_text("The answer is")
    lecturer.pause()
    assert faults(lecturer) == [] and lecturer.page.locator("#lesson-text[data-overflows]").count() == 0


def test_a_lesson_by_keyboard(browser, lesson_page):
    with browser.new_context(offline=True, **LAPTOP) as context:
        context.add_init_script(f"{NO_PIXELS}\n{MEASURE}")
        student = Student(context, SimpleNamespace(url=lesson_page.as_uri()))
        page, choice = student.page, student.page.locator("#choices button[value=C]")
        assert faults(student) == []
        choice.press("Enter")
        expect(choice).to_have_text("CIt swings down ✓ Your choice")
        expect(choice).to_be_focused()
        student.pause(after=0.1)
        assert faults(student) == []
        student.tab("file")
        student.press("hand-in-from-file")
        give_name(student, "1042")
        expect(page.locator("#missing li")).to_have_count(7)
        assert work_in(student.saved("#save-hand-in").read_text("utf-8")).responses == {0: Response("C", is_final=True)}
        assert student.errors == []
