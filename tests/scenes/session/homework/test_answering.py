"""Choices, numbers, goals and written answers, in a published lesson, a published sheet and the installed program."""

import math

import pytest
from answering import SAME_FOR_ALL, Answerer, page
from homework import THROW, G, speed_of, throw
from viewer import Viewer

from physics.translation import Language
from scenes.files.homework.hand_in import MAX_ANSWER, Response
from scenes.files.scenarios import scenario
from scenes.session.session import Session

LESSON = """
system = "projectile"
[[steps]]
question = "Which way is down?"
choices = ["Up", "Down"]
correct = "B"
answer = "Gravity decides."
[[steps]]
question = "Again?"
choices = ["Yes", "No"]
correct = "A"
"""
RANGE = 25**2 / G  # m, at 45°


def score_of(student):
    """The marks earned and the most that could be, if the page can tell."""
    return student.session.homework.marker.score(student.session.teacher.lesson.steps, student.responses)


def test_a_tap_in_a_lesson_runs_the_motion_and_marks_the_choice():
    student = page(LESSON)
    assert student.dialog == "" and student.is_hidden("response") and not student.experiment.playback.running
    student.tap("A")
    assert student.experiment.playback.running and student.text("answer") == "Gravity decides."
    assert student.text("choices") == "AUp ✗ Your choiceBDown ✓"
    student.press("lesson-back")
    assert student.text("answer") == "" and "✗" not in student.text("choices")
    student.tap("B")
    assert student.responses == {0: Response("A", is_final=True)} and "final" in student.text("message-text")
    assert score_of(student) == (0, 2)


def test_the_arrows_still_click_through_a_published_lesson():
    student = page(LESSON)
    for _ in range(2):
        student.press("lesson-next")
    assert student.text("answer") == "Gravity decides." and student.offers("lesson-close")
    student.tap("B")
    assert student.responses == {}


def test_an_installed_lesson_takes_no_answers():
    lecturer = Viewer(Session(scenario.loads(LESSON, "lesson.toml")))
    lecturer.send("answer-choice", [0, "B"])
    assert "<button" not in lecturer.properties["choices", "innerHTML"] and lecturer.text("answer") == ""
    assert not lecturer.session.has_homework


def test_nothing_reveals_an_unanswered_step_of_a_published_sheet():
    student = page(SAME_FOR_ALL)
    student.send("run")
    student.press("lesson-next")
    assert student.step == 1
    student.send("click", -1)
    student.use("button", "reveal")
    student.send("link", "step=1&stage=answer&open=throw")
    assert student.step == 0 and student.text("answer") == "" and "✓" not in student.text("choices")
    assert not student.offers("lesson-close") and not student.offers("reveal")


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [(f"{RANGE:.1f}", "✓ Right."), (f"{100 * RANGE:.0f} cm", "✓ Right."), (f"{1.03 * RANGE}", "✗ Not right.")],
)
def test_a_checked_number_is_final(typed, verdict):
    student = page(SAME_FOR_ALL)
    student.write(1, typed)
    assert student.text("response-terms") == "2 marks. Answer to within 2\xa0%." and student.text("number-unit") == "m"
    assert student.text("response-remark").startswith("Read as 6") and student.text("verdict") == ""
    assert student.standings[1] == "answered"
    student.press("check")
    assert (
        student.text("verdict") == f"{verdict} The answer is {RANGE:.4g}\xa0m." and student.experiment.playback.running
    )
    student.send("undo")
    student.go(0)
    student.write(1, "1")
    assert student.state["typed"][2] == typed and student.text("verdict").startswith(verdict)


def test_a_decimal_comma_before_three_digits_is_kept_so_that_any_language_reads_it():
    student = page(SAME_FOR_ALL)
    student.session.room.language = Language("de", {}, ",")
    student.go(1)
    student.write(1, f"{RANGE:.3f} m".replace(".", ","))
    assert student.responses[1] == Response(f"{RANGE:.3f} m") and student.state["typed"][2] == ""  # It is not echoed.
    student.press("check")
    assert student.text("verdict").startswith("✓ Right.")


def test_an_unreadable_number_is_kept_and_is_not_checked():
    student = page(SAME_FOR_ALL, "1042")
    student.write(1, "64 kg")
    assert "wrong dimension" in student.text("response-remark")
    student.press("check")
    assert "cannot be read" in student.session.error and student.responses == {1: Response("64 kg")}
    student.tap("A")
    student.press("hand-in")
    assert [line for _, line in student.state["missing"]][:2] == [
        "Step 1 has no answer.",
        "The number in step 2 cannot be read.",
    ]
    student.go(1)
    assert student.dialog == ""


def test_homework_records_answers_without_a_verdict():
    student = page(SAME_FOR_ALL, is_homework=True)
    student.tap("A")
    student.tap("C")
    student.write(1, "3 m")
    student.write(3, "<b>Because</b>")
    assert student.responses == {0: Response("C"), 1: Response("3 m"), 3: Response("<b>Because</b>")}
    assert not student.offers("check") and student.text("verdict") == ""
    assert student.state["homework"]["present"]["answered"] == 3 and score_of(student) is None
    student.write(3, "x" * (MAX_ANSWER + 1))
    assert "up to 2000" in student.session.error and student.state["typed"][2] == "<b>Because</b>"


def test_letters_that_arrive_after_the_step_was_left_are_kept():
    student = page(SAME_FOR_ALL)
    student.go(3)
    place = student.state["typed"][:2]
    student.tab.receive([["answer-step", 1], ["answer-text", [*place, "Late", 1]]])
    student.settle()
    assert student.responses == {3: Response("Late")} and student.state["typed"][1:] == [1, ""]


def test_a_goal_keeps_its_set_up():
    student, angle = page(SAME_FOR_ALL), round(math.degrees(math.asin(30 * G / 25**2) / 2), 1)
    student.aim(angle)
    assert not student.offers("check") and student.is_hidden("lesson-changed")
    student.press("use-set-up")
    assert student.text("response-remark") == "Your set-up: launch angle 14°."
    student.use("winput", "alpha", "60")
    assert "have moved" in student.text("response-remark") and not student.offers("check")
    student.send("undo")
    student.send("undo")
    assert student.responses[2].values == {"alpha": pytest.approx(math.radians(angle))}
    student.press("lesson-next")
    student.press("lesson-back")
    assert student.experiment.system.values["alpha"] == pytest.approx(math.radians(angle))
    student.press("check")
    assert student.text("verdict") == "✓ It meets the goal." and student.standings[2] == "right"
    assert score_of(student) == (1, 4)


def test_only_a_confirmation_starts_afresh():
    student = page(SAME_FOR_ALL)
    student.tap("A")
    student.send("link", "")
    assert "answers are kept" in student.text("message-text")
    student.send("answer-afresh")
    assert student.responses
    student.send("answer-dialog", "starting-afresh")
    student.send("answer-afresh")
    student.send("undo")
    assert student.responses == {} and student.text("answer") == "" and student.dialog == ""


def test_a_course_site_can_fix_the_name_and_allow_one_try():
    student = page(stored={"fixedName": "1042", "mayStartAfresh": False})
    assert student.dialog == "" and student.experiment.system.values["v0"] == speed_of(throw(), "1042")
    student.tap("A")
    student.send("answer-dialog", "starting-afresh")
    student.send("answer-afresh")
    student.give_name("1043")
    assert "course site" in student.session.error and student.responses == {0: Response("A", is_final=True)}


def test_a_lecturer_reveals_a_sheet_with_a_clicker_or_a_button():
    lecturer = Answerer(Session(scenario.loads(THROW, "throw.toml")))
    assert lecturer.dialog == "" and lecturer.offers("lesson-close")
    for _ in range(2):
        lecturer.send("click", 1)
    assert lecturer.text("answer") == "A secret explanation."
    lecturer.press("lesson-next")
    lecturer.give_name("1042")
    lecturer.press("reveal")
    assert lecturer.text("verdict") == f"The answer is {speed_of(throw(), '1042') ** 2 / G:.4g}\xa0m."
    assert lecturer.responses == {}


def test_a_student_who_hides_the_controls_is_told_how_to_get_them_back():
    student = page(name="1042")
    student.send("bare")
    assert student.state["look"]["bare"] and "Press H" in student.session.notice
    student.send("bare")
    assert not (student.state["look"]["bare"] or student.session.notice)
