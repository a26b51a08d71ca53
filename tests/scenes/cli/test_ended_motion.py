"""When an event ends a motion, the commands treat that as a result and not as a failure."""

import csv
import io
import math
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import pytest
from toys import catalogued

from physics.analysis.theory import Formula, Theory, register
from physics.model import Column, Event, StateLayout, System, declare
from scenes.cli import main
from scenes.declare import Drawing, Scene

STATE = StateLayout(height="z", speed="v")
ENDS = "the motion ends at t = 2.46 s, when it lands"


@dataclass(frozen=True, kw_only=True)
class Ball(System):
    """A ball thrown upward from the ground, where g = 10 m/s². It lands at t = 2 v0 / g."""

    v0: float = declare(12.3, "Initial speed", "m/s", (1, 50), group="Start")

    name = "ball"
    state_names = STATE.names
    columns: ClassVar = {"z": Column("Height", "m"), "v": Column("Speed", "m/s")}

    def initial_state(self):
        return STATE.build(speed=self.v0)

    def slopes(self, t, state):
        return STATE.view(state).speed, -10

    rhs = slopes

    def events(self):
        return [Event("z", direction=-1, ends="it lands")]


def measure(history):
    tops = history.event_times(Event("v", direction=-1), 1)
    return {"apex": float(history.sample(tops)["z"][0])} if len(tops) else {}


register(
    Ball, Theory({"apex": Formula("Apex", "m", "v_0^2 / 2g")}, lambda ball: {"apex": ball.v0**2 / 20}, measure=measure)
)


class BallDrawing(Drawing):
    def draw(self, pen, now, layers):
        pen.ball("ball", (0, 0, now["z"]), 0.1, "sky")


SCENE = Scene(Ball, "Ball", BallDrawing)


@pytest.fixture(autouse=True)
def _ball():
    with catalogued(SCENE):
        yield


def table(text):
    return [{name: float(cell) for name, cell in row.items()} for row in csv.DictReader(io.StringIO(text))]


@pytest.mark.parametrize("to_file", [False, True])
def test_run_exits_with_0_and_says_that_its_last_row_is_at_the_event(capsys, tmp_path, to_file):
    path = tmp_path / "ball.csv"
    destination = ["--out", str(path)] if to_file else []
    assert main(["run", "ball", "--duration", "10", "--dt", "1", *destination]) == 0
    out, err = capsys.readouterr()
    assert err == f"precess: {ENDS}. The last row is at that moment\n"
    rows = table(path.read_text("utf-8") if to_file else out)
    assert [row["t"] for row in rows] == pytest.approx([0, 1, 2, 2.46], rel=1e-12)
    assert rows[-1]["z"] == pytest.approx(0, abs=1e-11) and rows[-1]["v"] == pytest.approx(-12.3)


def test_run_says_nothing_if_the_event_comes_after_the_duration(precess):
    assert [row["t"] for row in table(precess("run ball --duration 2 --dt 1"))] == [0, 1, 2]


def test_a_sweep_measures_each_run_up_to_its_end(capsys):
    assert main(["sweep", "ball", "--vary", "v0=10:20:2"]) == 0
    out, err = capsys.readouterr()
    assert [row["apex_measured"] for row in table(out)] == pytest.approx([5, 20])
    assert err == ""  # An end is a result, and no fault.


@pytest.mark.parametrize(("vary", "apexes", "warning"), [("", [1.23], ENDS), ("--vary v0=10:20:2", [1, 2], None)])
def test_a_section_has_the_crossings_before_the_end(precess, vary, apexes, warning):
    rows = table(precess(f"section ball --when z=1 --duration 10 {vary}", warns=warning))
    assert [row["t"] for row in rows] == pytest.approx([apex - math.sqrt(apex**2 - 0.2) for apex in apexes])


def test_an_empty_section_says_that_the_motion_has_ended(precess):
    assert table(precess("section ball --when z=100 --duration 10", warns=ENDS)) == []


def test_a_figure_is_drawn_up_to_the_end(precess):
    precess("plot ball --duration 10 --out ball.svg")
    assert "Height" in Path("ball.svg").read_text("utf-8")
