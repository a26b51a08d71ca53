"""One sheet, from publishing, through answering at a phone's size, to the marks."""

import csv
import math
import re
import zipfile
from types import SimpleNamespace

import pytest
from lectern import NO_PIXELS, Student
from playwright.sync_api import expect
from published import part
from scipy.integrate import solve_ivp
from scipy.optimize import brentq
from test_answering_pages import PHONE, give_name, go

pytestmark = pytest.mark.long
G, DRAG_OVER_MASS = 9.81, 3e-3 / 0.15
ESSAY = "=Going up, the drag helps the weight. <b>Coming down</b>, it hinders it."


def quoted(student, unit):
    """The first number with this unit in the question, as the student reads it."""
    return float(re.search(rf"([\d.]+)\s?{unit}", student.page.locator("#question").inner_text())[1])


def range_in_air(speed, degrees):
    def rates(_, state):
        *_, forward, upward = state
        drag = DRAG_OVER_MASS * math.hypot(forward, upward)
        return forward, upward, -drag * forward, -G - drag * upward

    def height(_, state):
        return state[1]

    height.terminal, height.direction = True, -1
    start = 0, 0, speed * math.cos(math.radians(degrees)), speed * math.sin(math.radians(degrees))
    return solve_ivp(rates, (0, 20), start, events=height, rtol=1e-8).y[0, -1]


def test_from_publishing_to_the_marks(browser, publish, capsys, request):
    path = publish("projectile-sheet", "--homework")
    contents = part(path.read_text("utf-8"), "contents").decode()
    assert "basket" in contents and not any(word in contents for word in ("correct", "x at lands", "It flies for"))
    with browser.new_context(offline=True, **PHONE) as context:
        context.add_init_script(NO_PIXELS)
        student = Student(context, SimpleNamespace(url=path.as_uri()))
        give_name(student, "Student 7")
        student.page.get_by_role("button", name="Straight down").tap()
        expect(student.page.locator("#answer")).to_be_empty()
        go(student, 2)
        speed, angle = quoted(student, "m/s"), quoted(student, "°")
        student.page.locator("#number-answer").tap()
        student.page.keyboard.type(f"{100 * speed**2 * math.sin(math.radians(2 * angle)) / G:.0f} cm")
        expect(student.page.locator("#response-remark")).to_contain_text("Read as")
        student.page.close()

        student = Student(context, SimpleNamespace(url=path.as_uri()))
        page = student.page
        student.press("hand-in")
        expect(page.locator("#missing li")).to_have_count(2)
        page.locator("#missing button").first.tap()
        expect(page.locator("#question")).to_contain_text("basket")
        distance = quoted(student, "m away")
        student.type("alpha", f"{brentq(lambda degrees: range_in_air(speed, degrees) - distance, 5, 42):.1f}")
        student.press("use-set-up-here")
        go(student, 4)
        page.locator("#text-answer").fill(ESSAY)
        student.press("hand-in")
        expect(page.locator("#hand-in-complete")).to_be_visible()
        handed = student.saved("#save-hand-in").read_bytes()
        assert student.errors == [] and len(handed) < 1000

    capsys.readouterr()
    precess = request.getfixturevalue("precess")
    with zipfile.ZipFile("class.zip", "w") as archive:
        archive.writestr("Student 7_7_assignsubmission_file/answers.txt", handed)
    precess("mark projectile-sheet class.zip")
    with open("projectile-sheet-marks.csv", encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert [row[key] for key in ("student", "marks", "still to mark", "out of")] == ["Student 7", "5", "3", "8"]
    assert row["step 4 answer"] == f"'{ESSAY}"
