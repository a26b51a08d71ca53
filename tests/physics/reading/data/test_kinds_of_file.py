"""Workbooks and archives, files that are no table, and the limits."""

import datetime
import io
import random
import zipfile

import numpy as np
import pytest
from exports import HEADER, ROWS, T, X, lines, text, xls, xlsx, zipped

from physics import read_data
from physics.reading.data import is_data, limits, read_contents, reading

CSV = text(",".join(HEADER), lines())
DEVICE = [["property", "value"], ["version", 1.1], ["build", 7]]
CLOCK = [["event", "experiment time", "system time"], ["START", 0, 1.7e9], ["PAUSE", 1.2, 1.7e9 + 1.2]]
SCENARIO = 'format = 2\nsystem = "top"\n[data]\nrows = """\n' + CSV + '"""\n'


def table_of(recording):
    return np.column_stack(list(recording.values())).tolist()


@pytest.mark.parametrize("workbook", [xlsx, xls])
def test_a_workbook_from_phyphox_has_a_run_for_each_sensor(workbook):
    sheets = {"Gyroscope": [HEADER, *ROWS], "Light": [HEADER, *ROWS[:9]], "Metadata Device": DEVICE}
    contents = workbook(sheets | {"Metadata Time": CLOCK, "Notes": [["It was windy."]], "Sheet3": []})
    recording = read_contents(contents, "swing.csv")  # The name plays no part.
    assert table_of(recording) == ROWS and recording.runs == ("Gyroscope", "Light") and is_data(contents)
    assert "These sheets hold no table of numbers, and were left out: 'Notes'." in recording.notes
    assert table_of(read_contents(contents, run="light")) == ROWS[:9]


@pytest.mark.parametrize(
    "rows",
    [
        [[], [None, "Pendulum"], [None, *HEADER], *([None, *row] for row in ROWS), [None, "mean", "=AVERAGE(C4:C63)"]],
        [HEADER, *([str(cell).replace(".", ",") for cell in row] for row in ROWS)],
        [[line] for line in CSV.splitlines()],
        [HEADER, *([datetime.datetime(2025, 3, 17, 9) + datetime.timedelta(seconds=t), *rest] for t, *rest in ROWS)],
        [HEADER, *([datetime.timedelta(seconds=t), *rest] for t, *rest in ROWS)],
    ],
    ids=["with a title and a formula", "numbers as text", "CSV in one column", "dates", "durations"],
)
def test_a_sheet_that_a_student_made(rows):
    assert table_of(read_contents(xlsx({"Settings": DEVICE, "Data": rows}))) == ROWS


def test_a_workbooks_numbers_are_never_ambiguous():
    assert read_contents(xlsx({"A": [["t (s)", "n"], [0, 999], [1, 1.125], [2, 1.375]]}))["n"][1] == 1.125


def test_an_archive_from_phyphox(tmp_path):
    meta = {"meta/device.csv": "a,b\n1,2\n3,4\n", "meta/time.csv": "t,b\n1,2\n3,4\n", "__MACOSX/._x.csv": b"\0\5"}
    files = {**meta, "Gyroscope.csv": CSV, "Light.csv": text("t,x", lines("{t},{x}")), "photo.jpg": b"\xff\xd8\xff"}
    (tmp_path / "swing.zip").write_bytes(zipped(files))
    recording = read_data(tmp_path / "swing.zip")
    assert table_of(recording) == ROWS and recording.runs == ("Gyroscope", "Light") and recording.name == "swing.zip"
    assert "These files of the archive were left out: 'photo.jpg'." in recording.notes


NO_TABLES = {
    "empty": (b"", "is empty"),
    "PDF": (b"%PDF-1.7\n1 0 obj\n2 0 obj\n", "a PDF document"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(100), "a picture"),
    "video": (b"\0\0\0\x18ftypmp42", "Tracker"),
    "random": (random.Random(1).randbytes(50_000), "not a table of numbers"),
    "floats": (np.arange(999.0).tobytes(), "not a table of numbers"),
    "prose": (b"We let it swing 20 times, and timed it with 2 watches.\n" * 30, "no table of numbers"),
    "a header alone": (b"t,x\n", "no table of numbers"),
    "JSON": (b'{"t": [0, 1, 2],\n "x": [3, 4, 5]}', "no table of numbers"),
    "scenario": (SCENARIO.encode(), "is a scenario"),
    "one line": (b"1," * 200_000, "a line of over"),
    "cut archive": (zipped({"a.csv": CSV})[:200], "damaged"),
    "cut workbook": (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
    "broken workbook": (zipped({"xl/workbook.xml": "<"}), "damaged"),
    "another document": (zipped({"content.xml": ""}), "save its table as .xlsx"),
    "archive of pictures": (zipped({"a.png": b"\x89PNG"}), "holds no table"),
    "bzip2": (zipped({"a.csv": CSV}, zipfile.ZIP_BZIP2), "unusual way"),
    "only times": (text("t", lines("{t}")).encode(), "no other column"),
}


@pytest.mark.parametrize("kind", NO_TABLES)
def test_a_file_that_is_no_table_gets_one_message(kind):
    contents, message = NO_TABLES[kind]
    with pytest.raises(ValueError, match=message):
        read_contents(contents)


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "none.csv", tmp_path):
        with pytest.raises(ValueError, match="give the path of a data file"):
            read_data(path)


def test_data_are_told_from_scenarios():
    assert is_data(CSV) and is_data(CSV.encode("utf-16"), "a.txt") and is_data(b"anything", "a.CSV")
    assert not any([is_data(SCENARIO, "a.txt"), is_data(SCENARIO.encode("utf-16")), is_data(CSV, "a.toml")])
    assert not is_data('sistem = "top"\nspin = 3\n', "a.txt") and not is_data("mass = 1\nspin = 3\ntilt = 2\n")


def with_stated_size(contents, size):
    """An archive of one file, whose directory says that it has this size."""
    place = contents.rindex(b"PK\x01\x02") + 24
    return contents[:place] + size.to_bytes(4, "little") + contents[place + 4 :]


def test_an_archive_is_never_inflated_beyond_the_limit():
    contents = zipped({"a.csv": "0,0\n" * 500_000})
    with pytest.raises(ValueError, match="over 250 MB"):
        read_contents(with_stated_size(contents, limits.MAX_BYTES + 1))
    with pytest.raises(ValueError, match="damaged"):
        read_contents(with_stated_size(contents, 1000))


def test_a_workbook_that_claims_a_vast_sheet_is_read_as_it_is():
    with zipfile.ZipFile(io.BytesIO(xlsx({"A": [HEADER, *ROWS]}))) as archive:
        files = {name: archive.read(name).replace(b"A1:C61", b"A1:XFD1048576") for name in archive.namelist()}
    assert table_of(read_contents(zipped(files))) == ROWS


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"0,1\n" * (limits.MAX_LINES + 1), "over 2,000,000 rows"),
        (lambda: ("1," * 1001 + "\n") * 3, "over 1,000 columns"),
        (lambda: "t,x\n" + "0,1\n1,1\n2,1\n3,1\n4,1\n" * 1001, "over 1,000 runs"),
    ],
)
def test_a_limit(make, message):
    with pytest.raises(ValueError, match=message):
        read_contents(make())


def test_a_long_file_is_read_in_small_steps():
    t = np.arange(30_000) / 1000
    work, shares = reading(text("t;x", [f"{time};{-time}".replace(".", ",") for time in t.tolist()])), []
    with pytest.raises(StopIteration) as done:
        while True:
            shares.append(next(work))
    assert len(shares) > 12 and shares == sorted(shares) and 0 <= shares[0] < shares[-1] <= 1
    assert np.array_equal(done.value.value.t, t) and np.array_equal(done.value.value["x"], -t)


@pytest.mark.parametrize("seed", range(3))
def test_a_mangled_file_gives_a_sound_recording_or_a_message(seed):
    chance = random.Random(seed)
    pieces = [*'\n\n,,;\t "#-:.e(', "", "t", "Run 2", "\nt,x\n", "1e308", "12:03", "\n0,0\n"]
    for _ in range(60):
        letters = list(text("t,x", [f"{t},{x}" for t, x in zip(T[: chance.choice([3, 12])], X, strict=False)]))
        for _ in range(chance.choice([1, 3, 10])):
            letters[chance.randrange(len(letters))] = chance.choice(pieces)
        try:
            recording = read_contents("".join(letters))
        except ValueError as error:
            assert ";" in str(error) or "?" in str(error), letters
        else:
            assert (np.diff(recording.t) > 0).all() and len(set(recording)) == len(recording)
