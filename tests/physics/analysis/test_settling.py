"""A measurement is of the motion that lasts, and a period is given only to a motion that repeats."""

import csv
import io
import math

import pytest
from systems import close
from typed import particle

from physics import TippeTop, define
from physics.analysis.comparison import NOT_REPEATING, WAITING, measure
from physics.analysis.settling import measure_run
from physics.analysis.theory import Missing
from physics.solver.trajectory import Trajectory
from scenes.systems import catalogue


def asking(**measures):
    return {"predictions": {name: {"formula": "1", "measure": text} for name, text in measures.items()}}


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_sweep_waits_for_the_transient_to_die(precess):
    rows = rows_of(precess("sweep driven-oscillator --vary omega=1:10:4 --set beta=0.15 --set omega0=8"))
    for row in rows:
        omega = float(row["omega"])
        amplitude = 1.2 / math.hypot(64 - omega**2, 0.3 * omega)
        assert float(row["amplitude_measured"]) == pytest.approx(amplitude, rel=1e-5)


def test_a_sharp_resonance_is_given_time_to_build_up():
    system = particle("x^2 / 2", 0, dissipation="0.01 x_dot^2", forces={"x": "cos(t)"}, **asking(a="amplitude of x"))
    assert measure_run(system)["a"] == pytest.approx(50, rel=1e-5)


def test_a_weak_limit_cycle_is_given_time_to_grow():
    system = particle("x^2 / 2", 0.1, forces={"x": "0.02 (1 - x^2) x_dot"}, **asking(a="amplitude of x"))
    assert measure_run(system)["a"] == pytest.approx(2 + 0.02**2 / 96, rel=1e-5)


@pytest.mark.long
def test_a_tippe_top_is_given_time_to_turn_over(precess):
    rows = rows_of(precess("sweep tippe-top --vary friction=0.1:0.3:2", warns="no effect on any prediction"))
    assert [row["outcome_measured"] for row in rows] == ["turned over"] * 2


def test_a_top_that_will_turn_over_is_never_called_upright():
    trajectory = Trajectory(TippeTop(friction=0.1))
    assert all(measure(trajectory, end)["outcome"] == WAITING for end in (1, 1.5, 2, 3, 4))


@pytest.mark.long
def test_a_sweep_says_why_a_cell_is_empty(precess):
    line = "sweep driven-pendulum --preset chaos --vary gamma=1.105:0.2:2"
    chaotic, regular = rows_of(precess(line, warns="at gamma = 1.105 there is no measurement of drive_period: it has"))
    assert chaotic["drive_period_measured"] == "" and float(regular["drive_period_measured"]) == pytest.approx(1)


def two_oscillators(ratio):
    return define(
        coordinates={"x": 1, "y": 0.3},
        constants={"w": ratio},
        kinetic="(x_dot^2 + y_dot^2) / 2",
        potential="(x^2 + w^2 y^2) / 2",
        **asking(whole="period of x + y", top="greatest of x + y", middle="mean of x + y"),
    )


@pytest.mark.parametrize("ratio, period", [(3, math.tau), (10, math.tau), (2.5, 2 * math.tau)])
def test_a_ripple_is_not_taken_for_the_period(ratio, period):
    found = measure_run(two_oscillators(ratio))
    close([found["whole"], found["top"], found["middle"]], [period, 1.3, 0], 1e-9)


def test_two_frequencies_in_no_simple_ratio_have_no_period():
    trajectory = Trajectory(two_oscillators(5 * (1 + math.sqrt(5))))
    assert all(isinstance(measure(trajectory, end)["whole"], Missing) for end in (3, 7, 20, 50))


@pytest.mark.parametrize("drag", [0.02, 0.2, 0.8, 1.4])
def test_a_damped_swing_has_its_period(drag):
    system = particle("(x - 1)^2 / 2", 0, dissipation=f"{drag} x_dot^2 / 2", **asking(whole="period of x"))
    assert measure_run(system)["whole"] == pytest.approx(math.tau / math.sqrt(1 - drag**2 / 4), rel=1e-6)


def test_chaos_is_never_given_a_period():
    trajectory = Trajectory(catalogue.named("driven-pendulum").kind.preset("chaos"))
    found = [measure(trajectory, end / 2)["drive_period"] for end in range(4, 120)]
    assert all(isinstance(value, Missing) for value in found) and found[-1] == NOT_REPEATING


@pytest.mark.parametrize("cycles", [1, 2, 4, 8])
def test_each_doubling_of_the_period_is_measured(cycles):
    """Taylor, Classical Mechanics, section 12.4."""
    system = catalogue.named("driven-pendulum").kind.preset(f"period-{cycles}")
    assert measure_run(system)["drive_period"] == pytest.approx(cycles, rel=1e-5)


def test_a_search_of_the_past_stays_in_memory(monkeypatch):
    monkeypatch.setattr("physics.solver.trajectory.MAX_BLOCKS", 4)
    monkeypatch.setattr("physics.solver.trajectory.RECENT_BLOCKS", 2)
    trajectory = Trajectory(catalogue.named("driven-pendulum").kind.preset("chaos"))
    first = measure(trajectory, 20)
    monkeypatch.setattr("physics.solver.block.Block.grow", lambda block: pytest.fail("a step was taken again"))
    assert measure(trajectory, 20) == first
