"""Finding hand-ins in what course sites, word processors and students really deliver."""

import csv
import io
import random
import zipfile

import pytest

from scenes.files.homework.collecting import BROKEN_ARCHIVE, MAX_NAMED, NO_HAND_IN, TOO_LARGE, collect
from scenes.files.homework.hand_in import BEGIN, HandIn, Response, as_text


def text_of(student):
    return as_text(HandIn("0a1b2c3d", "Throws", student, {0: Response("B")}))


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


def table(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


@pytest.fixture
def found_in(tmp_path, monkeypatch):
    """Writes some files, names them all, and gives the student or the fault at each place."""
    monkeypatch.chdir(tmp_path)

    def call(files):
        for name, contents in files.items():
            (tmp_path / name).write_bytes(contents)
        received = collect([(tmp_path / name).relative_to(tmp_path) for name in files])
        return {one.place: one.fault or one.work.student for one in received}

    return call


@pytest.mark.parametrize(
    ("student", "encoding"), [("Ѓорѓи Ќосев", "cp1251"), ("学生、一", "shift_jis"), ("Šťastný", "cp1250")]
)
def test_a_file_that_was_saved_again_in_a_local_encoding(found_in, student, encoding):
    assert found_in({"a.txt": text_of(student).encode(encoding)}) == {"a.txt": student}


def test_a_word_file_whose_runs_split_the_text_anywhere(found_in):
    text = text_of("s1").replace("HAND-IN", "HAND\N{NON-BREAKING HYPHEN}IN")
    runs = "".join(f'<w:r w:rsidR="00A1"><w:t>{text[k : k + 4]}</w:t></w:r>' for k in range(0, len(text), 4))
    assert found_in({"a.docx": zipped({"word/document.xml": runs})}) == {"a.docx": "s1"}


def test_a_rich_text_file(found_in):
    text = r"{\rtf1\ansi\f0\fs22 " + text_of("s1").replace("\n", "\n\\par ") + "}"
    assert found_in({"a.rtf": text.encode()}) == {"a.rtf": "s1"}


def test_inequalities_around_a_hand_in_are_no_tag(found_in):
    assert found_in({"a.txt": f"I found a<b\n{text_of('s1')}and c>d".encode()}) == {"a.txt": "s1"}


@pytest.mark.parametrize("delimiter", ",;\t")
def test_each_row_of_a_gradebook_is_read_alone_and_says_whose_it_is(found_in, delimiter):
    rows = [
        ["Identifier", "Full name", "Online text"],
        ["Participant 1", "Student, One", text_of("s1") + "<a &#" + "9" * 5000],
        ["Participant 2", "学生", "<p>" + text_of("s2").replace("\n", "<br>") + "</p>"],
        ["Participant 3", "Three", "I will send it tomorrow"],
        ["Participant 4", "Four", "A" * 5_000_001],
        ["Participant 5", "Five", text_of("s5") * 6],
        [],
    ]
    found = found_in({"all.csv": table(rows, delimiter)})
    assert "over 5 hand-ins" in found.pop("all.csv (row 6, Participant 5, Five)")
    assert found == {
        "all.csv (row 2, Participant 1, Student, One)": "s1",
        "all.csv (row 3, Participant 2, 学生)": "s2",
        "all.csv (row 4, Participant 3, Three, I will send it tomorrow)": NO_HAND_IN,
        "all.csv (row 5, Participant 4, Four)": TOO_LARGE,
    }


def test_a_written_answer_in_the_marks_cannot_pass_for_a_hand_in(found_in):
    smuggled = text_of("s2").replace(BEGIN, BEGIN.replace("C", "&#67;"))
    rows = [["student", "step 1 answer", "hand-in", "my notes"], ["s1", smuggled, text_of("s1"), ""]]
    assert found_in({"marks.csv": table(rows)}) == {"marks.csv (row 2, s1)": "s1"}


def test_blackboards_receipt_is_passed_over_only_beside_a_file(found_in):
    first, second = (f"Week 3_{user}_attempt_2026-10-05-09-30-12" for user in ("s1", "s2"))
    files = {f"{first}.txt": "Name: s1", f"{first}_throws.txt": text_of("s1"), f"{second}.txt": "Name: s2"}
    assert found_in({"all.zip": zipped(files)}) == {
        f"all.zip/{first}_throws.txt": "s1",
        f"all.zip/{second}.txt": NO_HAND_IN,
    }


def test_a_student_without_a_first_name_is_not_a_hidden_file(found_in):
    files = {". One_7_assignsubmission_file/a.txt": text_of("s1"), ".DS_Store": "", ".git/HEAD": "", "~$a.docx": ""}
    assert list(found_in({"all.zip": zipped(files)}).values()) == ["s1"]


def test_a_name_in_utf_8_that_the_archive_does_not_declare(found_in):
    archive = zipped({"XXXXXX.txt": text_of("s1"), "é.txt": text_of("s2")}).replace(b"XXXXXX", "学生".encode())
    assert found_in({"all.zip": archive}) == {"all.zip/学生.txt": "s1", "all.zip/é.txt": "s2"}


def test_files_from_a_pattern_have_a_students_limits(found_in):
    files = {f"{k}.txt": text_of(f"s{k}").encode() for k in range(MAX_NAMED)}
    files |= {"flood.txt": text_of("x").encode() * 6, "all.zip": zipped({str(k): text_of("y") for k in range(6)})}
    found = found_in(files)
    assert "over 5 hand-ins" in found["flood.txt"] and found["all.zip/5"] == "y" and found["0.txt"] == "s0"


def test_any_damage_to_an_archive_gets_a_plain_message(found_in):
    whole, chance = zipped({"a.txt": text_of("s1")}), random.Random(1)
    for place in range(len(whole) - 80, len(whole)):
        damaged = whole[:place] + bytes([chance.choice([127, 255])]) + whole[place + 1 :]
        assert found_in({"a.docx": damaged})["a.docx"] in ("s1", BROKEN_ARCHIVE, NO_HAND_IN)
