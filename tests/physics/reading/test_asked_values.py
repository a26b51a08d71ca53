"""The values that a question can ask for, against closed forms."""

import math

import pytest

from physics import Top, load, simulate
from physics.reading.asked_values import read_asked_value, si_unit
from physics.solver.budget import OverBudget, step_budget

V, ALPHA, G = 30.0, math.radians(45), 9.81
UP = V * math.sin(ALPHA)


@pytest.mark.parametrize(
    ("text", "expected", "unit"),
    [
        ("range", V**2 / G, "m"),
        ("range_measured", V**2 / G, "m"),
        ("Range", V**2 / G, "m"),
        ("height / range", 0.25, ""),
        ("2 alpha", math.pi / 2, "rad"),
        ("reach", V**2 / G, "m"),
        ("kinetic", 0.15 * V**2 / 2, "J"),
        ("z at top", UP**2 / (2 * G), "m"),
        ("z at max z", UP**2 / (2 * G), "m"),
        ("hypot(x_dot, z_dot) just before lands", V, "m/s"),
        ("x at 1.5 s", 1.5 * UP, "m"),
        ("x / range at 0.5 flight", 0.5, ""),
        ("t at z = 3 m", (UP - math.sqrt(UP**2 - 6 * G)) / G, "s"),
    ],
)
def test_a_throw(text, expected, unit):
    system = load("projectile").preset("no-air")
    value = read_asked_value(text, system)
    assert (value.of(system), value.unit) == (pytest.approx(expected, rel=1e-8), unit)


def test_a_top():
    top, weight, axial, transverse = Top(), 0.1 * G * 0.2, 0.0005 * 150, (0.00425 - 0.0005) * math.cos(math.pi / 6)
    slow = (axial - math.sqrt(axial**2 - 4 * transverse * weight)) / (2 * transverse)
    assert read_asked_value("steady_precession[1]", top).of(top) == pytest.approx(slow)
    assert read_asked_value("2 mass gravity distance / (mass radius^2 spin)", top).of(top) == pytest.approx(2.616)
    assert read_asked_value("nutation_period_measured / nutation_period", top).of(top) == pytest.approx(1, rel=1e-8)
    assert read_asked_value("theta - theta_max at pause", top, "max theta").of(top) == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("steady_precession", r"choose one of its values, as in steady_precession\[1\]"),
        ("steady_precession[3]", "no value number 3"),
        ("path", "not a number"),
        ("critical_spin_measured", "no single motion shows it"),
        ("sqrt(-1 - theta)", "no finite value"),
        ("nutaton_period", "did you mean 'nutation_period'"),
        ("theta + mass", "cannot be added"),
        ("theta at pause", "does not pause"),
        ("theta at 1 year", "only from the first"),
        ("__import__('os')", "."),
    ],
)
def test_what_has_no_value_says_why(text, message):
    with pytest.raises(ValueError, match=message):
        read_asked_value(text, Top()).of(Top())


def test_a_level_that_an_ended_motion_never_reaches():
    system = load("projectile")
    with pytest.raises(ValueError, match="does not happen"):
        read_asked_value("t at z = 3 km", system).of(system)


@pytest.mark.parametrize(("unit", "si"), [("km/h", "m/s"), ("rpm", "rad/s"), ("°", "rad"), ("", ""), ("Hz", "s⁻¹")])
def test_the_si_unit_of_a_unit(unit, si):
    assert si_unit(unit) == si


def test_a_budget_stops_a_long_run_and_only_within_its_block():
    with pytest.raises(OverBudget), step_budget(20):
        simulate(Top(), 5)
    assert simulate(Top(), 1)["t"][-1] == 1
