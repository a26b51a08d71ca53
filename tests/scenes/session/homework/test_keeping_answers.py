"""Names, reloads, links, other tabs and hand-ins, none of which may lose an answer or show another student's."""

import math

import pytest
from answering import SAME_FOR_ALL, Answerer, page, work_in
from homework import THROW, hand_in, right_responses, speed_of, throw

from scenes.display.homework.handing_in import file_name
from scenes.files.homework.hand_in import HandIn, Response
from scenes.session.session import Session

OTHER_EDITION = THROW.replace("Why?", "Why not?")


def speed(student):
    return student.experiment.system.values["v0"]


def test_the_name_comes_before_any_question():
    student = page()
    student.tap("B")
    student.give_name("  ")
    assert student.dialog == "naming" and student.text("naming-error") == "Type your name or your student number."
    assert student.text("question") == student.text("choices") == "" and student.state["homework"]["works"] == {}
    student.give_name("1042")
    assert student.dialog == "" and student.text("question") and speed(student) == speed_of(throw(), "1042")


def test_each_name_keeps_its_own_answers_and_values():
    student = page(name="s1042")
    student.write(1, "50")
    student.give_name("s1043")
    assert student.responses == {} and "“s1042” are kept" in student.text("message-text")
    student.send("undo")
    assert speed(student) == speed_of(throw(), "s1043") != speed_of(throw(), "s1042")
    student.give_name(" S1042")
    assert student.state["typed"][2] == "50" and speed(student) == speed_of(throw(), "s1042")


def test_a_corrected_name_takes_only_the_answers_that_still_apply():
    student = page(name="1024")
    student.write(1, "50")
    student.write(3, "Because.")
    student.give_name("1042", copies_answers=True)
    assert student.responses == {3: Response("Because.")} and "have not come" in student.text("message-text")


def test_nameless_answers_take_the_name_on_the_way_to_handing_in():
    student = page(SAME_FOR_ALL)
    student.write(3, "Because.")
    student.press("hand-in")
    assert student.dialog == "naming"
    student.give_name("1042")
    work = work_in(student.state["handIn"]["text"])
    assert student.dialog == "handing-in" and (work.student, work.responses) == ("1042", {3: Response("Because.")})
    assert student.is_hidden("unused") and student.state["handIn"]["name"] == "Throws-1042.txt"


def test_the_name_of_the_file_is_safe():
    assert file_name(HandIn("", "../Week 3: <b>", "Größe/\\.exe")) == "Week-3-b-Größe-exe.txt"
    assert len(file_name(HandIn("", "漢" * 100, "字" * 100)).encode()) < 255


@pytest.mark.long
def test_a_reload_brings_back_the_student_the_answers_and_the_link():
    student = page(name="1042")
    student.tap("A")
    revealed = student.state["link"]
    student.aim(20)
    student.press("use-set-up")
    student.aim(33)
    again = page(stored=student.stored(), fragment=student.state["link"])
    assert again.text("message-text") == "" and again.responses == student.responses
    assert again.experiment.system == student.experiment.system and "have moved" in again.text("response-remark")
    assert page(stored=student.stored(), fragment=revealed).text("verdict") == "✗ Not right."

    without_storage = page(fragment=student.state["link"], name="1042")
    assert without_storage.experiment.system == student.experiment.system

    other = page(fragment=revealed, name="1043")
    assert other.text("answer") == "" and speed(other) == speed_of(throw(), "1043")
    other.send("link", student.state["link"])
    assert other.step == 2 and "only its step" in other.text("message-text") and not other.session.error
    assert other.experiment.system.values["alpha"] == pytest.approx(math.pi / 4)


def test_answers_to_another_edition_can_still_be_read():
    student = page(name="1042")
    student.write(3, "A long essay.")
    later = page(OTHER_EDITION, stored=student.stored(), name="1042")
    assert "another edition" in later.text("message-text") and later.responses == {}
    later.press("hand-in")
    assert later.state["unusedAnswers"] == [["Step 4: A long essay."]]
    assert page(OTHER_EDITION, stored=student.stored(), name="1043").text("message-text") == ""


def test_damaged_storage_is_named():
    assert "cannot be read" in page(SAME_FOR_ALL, stored={"works": ["eNpVi70Ow"]}).text("message-text")


def test_two_tabs_merge_their_answers():
    first = page(name="1042")
    first.write(1, "50")
    first.write(3, "Old")
    base = first.state["homework"]["present"]["packed"]
    second = page(stored=first.stored())
    first.write(3, "New")
    first.go(0)
    second.tap("B")
    second.write(1, "")
    first.send("answer-stored", [base, second.state["homework"]["present"]["packed"]])
    assert first.responses == {0: Response("B", is_final=True), 3: Response("New")}
    assert first.text("verdict") == "✓ Right."


@pytest.mark.parametrize(
    ("command", "encoding"), [("open", "utf-8-sig"), ("open-hand-in", "utf-16"), ("paste", "utf-8")]
)
def test_a_hand_in_opens_from_the_name_prompt(command, encoding):
    responses, student = right_responses(throw(), "Größe"), page()
    student.open(hand_in(throw(), "Größe", responses).encode(encoding), command=command)
    assert student.dialog == "" and student.responses == responses and speed(student) == speed_of(throw(), "Größe")
    student.go(2)
    assert student.experiment.system.values["alpha"] == responses[2].values["alpha"]


def test_a_hand_in_that_does_not_fit_changes_nothing():
    student = page(name="1042")
    student.write(3, "Mine")
    good = hand_in(throw(), "1043", {3: Response("Theirs")})
    for text, cause in [
        (page(OTHER_EDITION, name="1043").hand_in(), "another edition"),
        (page(OTHER_EDITION.replace("Throws", "Week 4"), name="1043").hand_in(), "another sheet, “Week 4”"),
        (good[:-50], "damaged"),
        (good + student.hand_in(), "several"),
        ("t,x\n0,1\n", "not a hand-in"),
    ]:
        student.open(text, command="open-hand-in")
        assert cause in student.session.error and student.responses == {3: Response("Mine")}


@pytest.mark.parametrize(("prefers_file", "kept"), [(True, "Early"), (False, "Late")])
def test_the_student_chooses_between_a_file_and_newer_work(prefers_file, kept):
    student = page(name="1042")
    student.tap("A")
    student.write(3, "Late")
    student.open(hand_in(throw(), "1042", {0: Response("B"), 1: Response("50"), 3: Response("Early")}, saved=1000))
    assert student.dialog == "clashing" and student.text("clashing-steps").endswith("steps: 4.")
    assert not student.is_hidden("clashing-older") and student.responses[3].text == "Late"
    student.send("answer-clash", prefers_file)
    assert student.responses == {0: Response("A", is_final=True), 1: Response("50"), 3: Response(kept)}
    assert student.dialog == "" and "final stays: 1." in student.text("message-text")


def test_a_lecturer_sees_one_student_after_another():
    found = throw()
    session = Session(found)
    session.open_hand_in(hand_in(found, "1042", right_responses(found, "1042")))
    lecturer = Answerer(session)
    lecturer.go(2)
    lecturer.press("reveal")
    assert lecturer.text("verdict") == "✓ It meets the goal." and speed(lecturer) == speed_of(found, "1042")
    lecturer.open(hand_in(found, "1043", {2: Response(values={"g": 1.0}), 9: Response("B")}))
    assert "cannot be used" in lecturer.text("response-remark") and lecturer.experiment.system.values["g"] == 9.81
    assert speed(lecturer) == speed_of(found, "1043") and not session.error


def test_a_friends_hand_in_that_is_left_unopened_does_not_change_the_name():
    student = page(name="Friend", is_homework=True)
    student.write(3, "The friend's first thoughts.")
    handed = student.hand_in()
    student.write(3, "The friend's second thoughts.")
    student.give_name("Owner")
    student.write(3, "My own.")
    student.open(handed)
    assert student.dialog == "clashing"
    student.send("answer-dialog", "")
    assert student.state["homework"]["present"]["student"] == "Owner"
    assert student.responses[3].text == student.state["typed"][2] == "My own."
