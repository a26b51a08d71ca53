"""`precess mark`, on hand-ins as course sites deliver them and as students may forge them."""

import csv
import io
import math
import zipfile
from argparse import Namespace
from pathlib import Path

import pytest
from exports import zipped
from homework import THROW, G, hand_in, right_responses, speed_of, throw

from physics.model.doubts import collected
from scenes.cli import main
from scenes.cli.marking import work_to_open
from scenes.files.homework import checking
from scenes.files.homework.hand_in import BEGIN, Response
from scenes.files.scenarios import scenario
from scenes.hosts import launch


@pytest.fixture(scope="module")
def found():
    return throw()


@pytest.fixture
def mark(precess):
    """Writes some files into a folder, marks it, and gives the rows by student and what was printed."""
    Path("throw.toml").write_text(THROW)
    Path("in").mkdir()

    def call(files, line="in", delimiter=","):
        for name, contents in files.items():
            Path("in", name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        out = precess(f"mark throw.toml {line} --out marks.csv")
        return {row["student"]: row for row in rows_of("marks.csv", delimiter)}, out

    return call


def rows_of(name, delimiter=","):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def test_a_class_gets_its_marks_and_a_summary(mark, found):
    good = right_responses(found, "s1") | {3: Response('It falls,\nand "goes on".')}
    assert abs(speed_of(found, "s1") / speed_of(found, "s2") - 1) > 0.02
    rows, out = mark({"a.txt": hand_in(found, "s1", good), "b.txt": hand_in(found, "s2", good | {0: Response("C")})})
    assert [(row["marks"], row["still to mark"], row["out of"]) for row in rows.values()] == [
        ("4", "3", "7"),
        ("0", "3", "7"),  # The answers were copied from a student with other values.
    ]
    assert float(rows["s2"]["step 2 right (m)"]) == pytest.approx(speed_of(found, "s2") ** 2 / G, rel=1e-5)
    assert rows["s1"]["step 4 answer"] == 'It falls, and "goes on".' and rows["s1"]["step 4 marks (of 3)"] == ""
    summary = rows_of("marks-summary.csv")
    assert [row["% of class"] for row in summary] == ["50", "50", "50", ""]
    assert summary[0]["answers"] == "A: 0, B (right): 1, C: 1" and "Mean: 2 of the 4 marks" in out
    assert summary[1]["question"] == "How far does it go at {v0} and {alpha}?"


def test_an_empty_hand_in_leaves_nothing_to_mark(mark, found):
    rows, _ = mark({"a.txt": hand_in(found, "s1", {})})
    assert (rows["s1"]["marks"], rows["s1"]["still to mark"]) == ("0", "0")


def test_a_course_sites_archive(mark, found):
    texts = {name: hand_in(found, name, {0: Response("B")}) for name in ("s1", "s2", "s3", "s4", "s5")}
    paragraphs = "".join(f"<w:p><w:t>{line}</w:t></w:p>" for line in texts["s4"].splitlines())
    archive = {
        "Student 1_11_assignsubmission_file/throws.txt": texts["s1"],
        "Student 2_12_assignsubmission_onlinetext/onlinetext.html": texts["s2"].replace("\n", "<br />"),
        "student3_13_1_throws.zip": zipped({"throws.txt": texts["s3"]}),
        "student4_14_1_throws.docx": zipped({"[Content_Types].xml": "", "word/document.xml": paragraphs}),
        "../../student5.txt": texts["s5"].replace("\n", "\r\n").encode("utf-16"),
        "__MACOSX/._throws.txt": "x",
    }
    rows, out = mark({"all.zip": zipped(archive)}, "in/all.zip")
    assert {name: row["marks"] for name, row in rows.items()} == dict.fromkeys(texts, "1") and "not marked" not in out


def test_bad_files_are_named_and_the_rest_are_marked(mark, found):
    good = hand_in(found, "s1", {0: Response("B")})
    other_edition = scenario.loads(THROW.replace("How far", "How high"), "throw.toml")
    bad = {
        "again.txt": (good, "repeats the answers"),
        "earlier.txt": (hand_in(found, "S1", {0: Response("A")}, saved=5), "is later"),
        "cut.txt": (good[: good.index(BEGIN) + 60], "damaged"),
        "photo\x1b[2J.png": (b"\x89PNG" + bytes(range(256)), "holds no hand-in"),
        "old.txt": (hand_in(other_edition, "s2", {}), "another edition"),
        "top.txt": (hand_in(other_edition._replace(title="Tops"), "s3", {}), "another sheet, 'Tops'"),
        "steps.txt": (hand_in(found, "s4", {9: Response("B")}), "steps that the sheet lacks"),
        "huge.txt": (b" " * 5_000_001, "over 5 MB"),
        "bomb.zip": (zipped({str(k): b" " * 3_000_000 for k in range(3)}), "over 5 MB"),
        "slow.zip": (zipped({"a": good}, zipfile.ZIP_BZIP2), "unusual way"),
        "half.zip": (zipped({"a": good})[:80], "damaged"),
        "many.txt": ("".join(hand_in(found, f"x{k}", {}) for k in range(6)), "over 5 hand-ins"),
    }
    rows, out = mark({"a.txt": good} | {name: contents for name, (contents, _) in bad.items()})
    assert list(rows) == ["s1"] and rows["s1"]["marks"] == "1" and "earlier.txt" in rows["s1"]["remarks"]
    lines = {Path(line.split(": ")[0]).name: line for line in out.splitlines() if line.startswith("  in")}
    assert "\x1b" not in out and len(lines) == len(bad)
    for name, (_, fault) in bad.items():
        assert fault in lines[name.replace("\x1b", "?")]


def test_a_goal_is_not_met_with_values_that_the_sheet_forbids(mark, found):
    speed = math.sqrt(30 * G)
    forged = {
        "s1": {"v0": speed, "alpha": math.pi / 4},
        "s2": {"alpha": right_responses(found, "s2")[2].values["alpha"] + math.tau},
        "s3": {"alpha": "=1+1"},
    }
    rows, _ = mark({f"{name}.txt": hand_in(found, name, {2: Response(values=one)}) for name, one in forged.items()})
    assert [row["marks"] for row in rows.values()] == ["0"] * 3
    assert "does not allow 'v0'" in rows["s1"]["remarks"] and "beyond the ends" in rows["s2"]["remarks"]


def test_a_set_up_that_takes_too_long_is_left_to_the_lecturer(mark, found, monkeypatch):
    monkeypatch.setattr(checking, "MOST_STEPS", 1)
    rows, _ = mark({"a.txt": hand_in(found, "s1", right_responses(found, "s1"))})
    assert (rows["s1"]["marks"], rows["s1"]["still to mark"]) == ("3", "1") and "too long" in rows["s1"]["remarks"]


@pytest.mark.parametrize(("flag", "delimiter"), [("", ","), ("--european", ";")])
def test_a_students_text_stays_text_in_a_spreadsheet(mark, found, flag, delimiter):
    attack = '\t=1+1;=2+2,@SUM(A1)\n-3+3;"=4'
    files = {"=a.txt": hand_in(found, "=HYPERLINK(1)", {0: Response("+1"), 1: Response(attack), 3: Response(attack)})}
    rows, _ = mark(files, f"in {flag}", delimiter)
    assert list(rows) == ["'=HYPERLINK(1)"]
    for split_at in ",;":
        table = list(csv.reader(io.StringIO(Path("marks.csv").read_text("utf-8-sig")), delimiter=split_at))
        assert len(table) == 2 and not any(cell.startswith(tuple("=+-@\t")) for cell in table[1])


def test_the_marks_can_be_marked_again_after_a_correction(mark, found, precess):
    smuggled = Response(hand_in(found, "s2", {0: Response("A")}))
    mark({"a.txt": hand_in(found, "s1", {0: Response("A"), 3: smuggled})})
    Path("throw.toml").write_text(THROW.replace('correct = "B"', 'correct = "A"'))
    precess("mark throw.toml marks.csv")
    assert [(row["student"], row["marks"]) for row in rows_of("throw-marks.csv")] == [("s1", "1")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("throw.toml nowhere", "there is no nowhere"),
        ("throw.toml in --out new.csv", "nothing could be marked"),
        ("throw.toml in", "is there already"),
        ("throw.toml throw-marks.csv --out throw-marks.csv", "would replace"),
        ("throw.toml in --out marks.xlsx", "must end in .csv"),
    ],
)
def test_the_command_refuses_and_writes_nothing(mark, capsys, line, message):
    Path("throw-marks.csv").write_text("marks added by hand")
    assert main(["mark", *line.split()]) == 2 and message in capsys.readouterr().err
    assert sorted(path.name for path in Path().iterdir()) == ["in", "throw-marks.csv", "throw.toml"]
    assert Path("throw-marks.csv").read_text() == "marks added by hand"


@pytest.fixture
def opened(mark, found, monkeypatch):
    """Marks three students, and then runs `precess open` as far as its session."""
    sessions = []
    monkeypatch.setattr(launch, "launch", lambda session, *_: sessions.append(session))
    mark({f"{name}.txt": hand_in(found, name, right_responses(found, name)) for name in ("s1", "s12", "s2 (2048)")})
    return lambda line: main(["open", "throw.toml", *line.split()]) or sessions[-1]


@pytest.mark.parametrize(
    ("line", "student"),
    [
        ("--hand-in marks.csv --student S1", "s1"),
        ("--hand-in marks.csv --student 2048", "s2 (2048)"),
        ("--hand-in in/s12.txt", "s12"),
    ],
)
def test_a_students_set_up_opens_from_the_marks(opened, found, line, student):
    session = opened(line)
    session.homework.go_to(2)
    values = session.experiment.system.values
    assert values["v0"] == speed_of(found, student)
    assert values["v0"] ** 2 * math.sin(2 * values["alpha"]) / G == pytest.approx(30)


def test_a_name_alone_opens_that_students_values(opened, found, capsys):
    assert opened("--student s7").experiment.system.values["v0"] == speed_of(found, "s7")
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--hand-in marks.csv", "choose one"),
        ("--hand-in marks.csv --student s13", "no work by 's13'"),
        ("--hand-in throw.toml", "holds no hand-in"),
    ],
)
def test_open_says_whose_work_it_cannot_find(opened, capsys, line, message):
    assert opened(line) == 2 and message in capsys.readouterr().err


def test_a_hand_in_in_anothers_name_is_pointed_out(mark, found):
    files = {f"copy{k}.txt": hand_in(found, "s1", {}, saved=1_900_000_000) for k in range(7)}
    rows, out = mark(files | {"own.txt": hand_in(found, "s1", {0: Response("B")})})
    assert f"other answers, which are not marked, in {Path('in/own.txt')}." in rows["s1"]["remarks"]
    assert "Rows with remarks, which you should read: 1" in out
    with collected() as doubts:
        work_to_open(Namespace(student="s1", hand_in="in"), found)
    assert "the latest is opened" in doubts[0]
