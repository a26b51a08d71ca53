"""The commands, on files with constraints, events and indices."""

import csv
import json
import math
from pathlib import Path

import pytest
from pytest import approx
from sheet import BARE_CHAIN, BOUNCE, ON_A_ROD, THROW, TWO_RODS

from scenes.cli import main


@pytest.fixture(autouse=True)
def files(precess):
    for name, text in {"throw": THROW, "chain": BARE_CHAIN, "rod": ON_A_ROD, "bounce": BOUNCE}.items():
        Path(f"{name}.toml").write_text(text, "utf-8")


def table(text):
    return list(csv.DictReader(text.splitlines()))


def test_range_against_angle_is_one_command(precess):
    rows = table(precess("sweep throw.toml --vary alpha=15deg:75deg:5"))
    expected = [400 * math.sin(math.radians(2 * angle)) / 9.81 for angle in (15, 30, 45, 60, 75)]
    assert [float(row["range"]) for row in rows] == approx(expected, rel=1e-11)
    precess("sweep throw.toml --vary alpha=15deg:75deg:5 --out range.svg")
    figure = Path("range.svg").read_text("utf-8")
    assert "Range" in figure and "These follow" in figure and "the α" not in figure


def test_a_run_says_once_that_the_forces_of_redundant_constraints_are_not_unique(capsys):
    Path("twice.toml").write_text(TWO_RODS.replace("{ upper", '{ again = "2 x1^2 + 2 z1^2 = 2", upper'), "utf-8")
    assert main(["run", "twice.toml", "--duration", "0.1"]) == 0
    (line,) = capsys.readouterr().err.splitlines()
    assert "again_force and upper_force are not unique" in line
    assert main(["run", "twice.toml", "--duration", "0.1", "--columns", "t,lower_force"]) == 0
    assert capsys.readouterr().err == ""


def test_theory_gives_the_answer_at_an_event(precess):
    assert json.loads(precess("theory bounce.toml --json"))["third"] == approx(2.5, rel=1e-12)
    assert f"{400 * math.sin(math.radians(100)) / 9.81:.10g} m (measured)" in precess("theory throw.toml")


def test_a_run_that_ends_is_a_success_whose_last_row_is_the_event(capsys):
    assert main(["run", "throw.toml", "--dt", "1"]) == 0
    last = table(capsys.readouterr().out)[-1]
    assert (float(last["t"]), float(last["lands_count"])) == (approx(40 * math.sin(math.radians(50)) / 9.81), 1)


def test_a_figure_marks_the_events(precess):
    precess("plot bounce.toml --out bounce.svg")
    assert all(name in Path("bounce.svg").read_text("utf-8") for name in ("bounce", "rests"))


def test_a_size_can_be_set_with_a_start_that_only_it_has_and_can_be_swept(precess):
    theory = json.loads(precess("theory chain.toml --json --set x12=0.5 --set N=12"))
    assert theory["normal_frequencies"] == approx([2 * math.sin(k * math.pi / 26) for k in range(1, 13)])
    assert theory["mode_shapes"][0] == approx(
        [math.sin(k * math.pi / 13) / math.sin(6 * math.pi / 13) for k in range(1, 13)]
    )
    rows = table(precess("sweep chain.toml --vary N=2:3:2"))
    assert [float(row["frequency_1"]) for row in rows] == approx([1, 2 * math.sin(math.pi / 8)])
    assert [bool(row["frequency_3"]) for row in rows] == [False, True]


def test_a_run_with_another_size_is_repeated_by_its_sidecar(precess):
    precess("run chain.toml --set N=3 --duration 1 --out first.csv")
    assert precess("run first.toml").splitlines() == Path("first.csv").read_text("utf-8-sig").splitlines()


def test_a_sweep_of_a_start_keeps_to_the_constraint(precess):
    rows = table(precess("sweep rod.toml --vary x=0:0.4:2"))
    assert [float(row["constant_hamiltonian"]) for row in rows] == approx([-0.2 * 9.81 * z for z in (0.5, 0.3)])
