"""Which column is the time, what becomes of times that do not increase, and how runs are told apart."""

import numpy as np
import pytest
from exports import ANGLE, COUNT, ROWS, T, X, lines, text

from physics.reading.data import Ambiguous, read_contents

PLAIN = lines()
SECOND = [[t, -angle, -x] for t, angle, x in ROWS[:40]]
SHUFFLED = sorted(PLAIN, key=lambda line: float(line.split(",")[1]))

DISORDERS = {
    "a row twice": ([*PLAIN[:9], PLAIN[8], *PLAIN[9:]], "repeat an earlier time were left out: line 11."),
    "a time twice": ([*PLAIN[:9], f"{T[8]},9,9", *PLAIN[9:]], "repeat an earlier time were left out: line 11."),
    "every row twice": ([line for line in PLAIN for _ in range(2)], "(60 in all)"),
    "a stale row": ([*PLAIN[:9], PLAIN[6], *PLAIN[9:]], "repeat an earlier time were left out: line 11."),
    "a buffer sent again": ([*PLAIN[:40], *PLAIN[30:]], "repeat an earlier time were left out: lines 42–51."),
    "the first rows again": ([*PLAIN[:4], *PLAIN], "repeat an earlier time were left out: lines 6–9."),
    "a time of zero": ([*PLAIN[:30], "0,9,9", *PLAIN[30:]], "repeat an earlier time were left out: line 32."),
    "a step back": ([*PLAIN[:30], "0.571,9,9", *PLAIN[30:]], "out of sequence were left out: line 32."),
    "a leap ahead": ([*PLAIN[:30], "999,9,9", *PLAIN[30:]], "out of sequence were left out: line 32."),
    "a leap in the first row": (["999,9,9", *PLAIN], "out of sequence were left out: line 2."),
    "two rows swapped": ([*PLAIN[:9], PLAIN[10], PLAIN[9], *PLAIN[11:]], "sorted by their time: line 12."),
    "the first two swapped": ([PLAIN[1], PLAIN[0], *PLAIN[2:]], "sorted by their time: line 3."),
    "a row far too early": ([*PLAIN[:9], PLAIN[50], *PLAIN[9:50], *PLAIN[51:]], "sorted by their time: line 11."),
    "the latest first": (PLAIN[::-1], "sorted by their time"),
    "sorted by the angle": (SHUFFLED, "sorted by their time"),
    "each sensor on its own line": (lines("{t},{angle},\n{t},,{x}"), "repeat an earlier time"),
}


@pytest.mark.parametrize("disorder", DISORDERS)
def test_disorder_gives_the_clean_table_and_is_reported(disorder):
    rows, note = DISORDERS[disorder]
    recording = read_contents(text("t,angle,x", rows))
    assert np.column_stack(list(recording.values())).tolist() == ROWS and len(recording.runs) == 1
    assert note in " ".join(recording.notes)


def beside(form):
    return [f"{a},{b}" for a, b in zip(lines(form), [*lines(form, rows=SECOND), *[",,"] * 20], strict=True)]


BOTH = beside("{t},{angle},{x}")
RUNS = {
    "a clock that restarts": text("t,angle,x", PLAIN, lines(rows=SECOND)),
    "the header again": text("t,angle,x", PLAIN, "", "t,angle,x", lines(rows=SECOND)),
    "titles": text("Run 1", "t,angle,x", PLAIN, "Run 2", "t,angle,x", lines(rows=SECOND)),
    "another header": text("t,angle,x", PLAIN, "time (ms),x (cm),angle", lines("{ms},{cm},{angle}", rows=SECOND)),
    "a column of trials": text("trial,t,angle,x", lines("1,{t},{angle},{x}"), lines("2,{t},{angle},{x}", rows=SECOND)),
    "interleaved": text(
        "t,angle,x,run",
        sorted(
            [*lines("{t:.2f},{angle},{x},long"), *lines("{t:.2f},{angle},{x},short", rows=SECOND)],
            key=lambda line: line[:4],
        ),
    ),
    "Capstone": text(",".join(f"{name} Run #{n}" for n in (1, 2) for name in ("Time (s)", "angle (rad)", "x")), BOTH),
    "Vernier": text(",".join(f"{run}:{name}" for run in ("A", "B") for name in ("Time(s)", "angle(rad)", "x")), BOTH),
    "titles side by side": text("light,,,heavy,,", "t,angle,x,t,angle,x", BOTH),
    "the same names side by side": text("t,angle,x,t,angle,x", BOTH),
    "side by side with the time second": text("angle,t,x,angle,t,x", beside("{angle},{t},{x}")),
}


@pytest.mark.parametrize("layout", RUNS)
def test_the_first_run_is_taken_and_the_second_can_be_chosen(layout):
    first, second = read_contents(RUNS[layout]), read_contents(RUNS[layout], run=2)
    assert np.column_stack([first["t"], first["angle"], first["x"]]).tolist() == ROWS
    assert np.column_stack([second["t"], second["angle"], second["x"]]) == pytest.approx(np.array(SECOND))
    assert first.notes[0].startswith("The file has 2 runs, and this is number 1") and second.run == 2
    assert len(read_contents(RUNS[layout], run=first.runs[1]).t) == len(SECOND)
    with pytest.raises(ValueError, match="give a number from 1 to 2"):
        read_contents(RUNS[layout], run=3)


def test_unnamed_trials_whose_clock_runs_on():
    later = [[t + 20, angle, x] for t, angle, x in SECOND]
    table = text("% o1", lines("0 {t} {angle} {x}"), lines("1 {t} {angle} {x}", rows=later))
    first, second = read_contents(table), read_contents(table, run=2)
    assert first.time_column == "column 2" and np.array_equal(first.column(3).values, ANGLE)
    assert second.t[0] == 20 and np.array_equal(second.column(4).values, -X[:40])


@pytest.mark.parametrize(
    "form",
    [
        "12:03:0{t:.3f}",
        "00:0{t:.2f}",
        "1:03:0{t:.3f} PM",
        "2025-03-17T12:03:0{t:.3f}Z",
        "2025-03-17 12:03:0{t:.6f} UTC+01:00",
        "17/03/2025 12:03:0{t:.3f}",
        "17 March 2025 12:03:0{t:.3f}",
        "174221298{t:.3f}",
        "174221298{ms:04d}",
        "174221298{ms:04d}000000",
    ],
)
def test_clock_times_count_from_the_first_row(form):
    assert np.array_equal(read_contents(text("time,x", lines(form + ",{x}"))).t, T)


def test_a_clock_through_midnight():
    recording = read_contents(text("time;x", "23:59:59,5;1", "23:59:59:750;2", "00:00:00,0;3", "00:00:00,25;4"))
    assert recording.t.tolist() == [0, 0.25, 0.5, 0.75] and len(recording.runs) == 1


@pytest.mark.parametrize(
    "dates",
    [
        ("17.03.2025", "18.03.2025", "20.03.2025"),
        ("31/01/2025", "01/02/2025", "03/02/2025"),
        ("01/02/2025", "02/02/2025", "04/02/2025"),
        ("2/1/25", "2/2/25", "2/4/25"),
        ("12/31/2024", "1/1/2025", "1/3/2025"),
        ("25-03-17", "25-03-18", "25-03-20"),
        ("Wed Feb 28 2024", "Thu Feb 29 2024", "Sat Mar 2 2024"),
        ("28. Februar 2025", "1. März 2025", "3. März 2025"),
        ("5 lutego 2025", "6 lutego 2025", "8 lutego 2025"),
    ],
)
def test_the_days_between_dates_count_in_whatever_order_they_are_written(dates):
    rows = [f"{date} {clock};{x}" for date, clock, x in zip(dates, ("00:05", "01:05", "00:35"), "123", strict=True)]
    assert (read_contents(text("time;x", rows)).t / 3600).tolist() == [0, 25, 72.5]


def test_a_time_that_cannot_be_read_is_named():
    with pytest.raises(ValueError, match="the time 'tick 0' on line 2 cannot be read"):
        read_contents(text("time,n,x", lines("tick {i},{i},{x}")))


@pytest.mark.parametrize(
    ("table", "option", "answer"),
    [
        (text("frame,x", lines("{i},{x}")), "rate", "50"),
        (text("angle,x", lines("{angle},{x}")), "rate", "50"),
        (text("x", lines("{x}")), "rate", "50"),
        (text("time,x", lines("{ms},{x}")), "time_unit", "ms"),
        (text("time (ticks),x", lines("{ms},{x}")), "time_unit", "ms"),
        (text("x,phone time,video time", lines("{x},1{t},{t}")), "time", "video time"),
    ],
)
def test_a_question_is_settled_by_its_option(table, option, answer):
    with pytest.raises(Ambiguous) as asked:
        read_contents(table)
    assert asked.value.option == option and answer in asked.value.choices and "?" in asked.value.question
    recording = read_contents(table, **{option: answer})
    assert np.array_equal(recording.t, T) and np.array_equal(recording["x"], X)


@pytest.mark.parametrize(
    "table",
    [
        text("frame,t,x", lines("{i},{t},{x}")),
        text(",t,x", lines("{i},{t},{x}")),
        text(lines("{i} {t} {x}")),
        text("T (°C),Dauer (s),x", lines("2{t},{t},{x}")),
        text("Date and Time,Time (s),x", lines("3/17/2025 1:03:04 PM,{t},{x}")),
    ],
)
def test_the_time_is_preferred_to_other_columns_that_increase(table):
    recording = read_contents(table)
    assert np.array_equal(recording.t, T) and np.array_equal(recording.column(3).values, X)


def test_the_time_can_be_chosen_and_the_others_are_offered():
    table = text("t,camera (ms),x", lines("1{t},{ms},{x}"))
    assert read_contents(table).time_columns == ("t", "camera")
    recording = read_contents(table, time=2)
    assert np.array_equal(recording.t, T) and list(recording) == ["t", "t (column 1)", "x"] and len(T) == COUNT


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rate": 30}, "is a time already"),
        ({"rate": 0}, "is not possible"),
        ({"time": "x"}, "cannot be in 'm'"),
        ({"time": "tim"}, "unknown column"),
        ({"time_unit": "cm"}, "cannot be in 'cm'"),
        ({"time_unit": "ms", "units": {"t": "min"}}, "is given two units"),
        ({"run": 2}, "the file has only one"),
        ({"decimal": "dash"}, "unknown decimal mark"),
    ],
)
def test_an_option_that_does_not_suit_the_file_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        read_contents(text("t (s),x (m)", lines("{t},{x}")), **options)
