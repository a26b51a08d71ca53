"""Equilibria, small swings and stability, where rounding, a kink or a follower force could mislead."""

import math

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from systems import close
from typed import particle

from physics import define, predict
from physics.analysis.settling import measure_run
from scenes.systems import catalogue


def test_a_circular_orbit_has_the_period_of_its_small_swings():
    system = catalogue.named("orbit").kind.preset("circle")
    assert predict(system)["period"] == pytest.approx(math.tau / system.initial_state()[3], rel=1e-6)


def test_a_tiny_swing_far_from_zero_has_its_period():
    assert predict(particle("(x - 1000)^2 / 2", 1000.000001))["period"] == pytest.approx(math.tau, rel=1e-6)


def test_a_real_hilltop_has_no_period():
    assert predict(particle("-cos(x)", 0, 2))["period"] is None


def test_the_critical_hoop_rests_at_zero_with_no_frequency():
    found = predict(catalogue.named("hoop").kind.preset("critical"))
    assert found["equilibrium"] == [0] and found["frequency_1"] == 0


def test_balls_that_only_touch_swing_as_free_pendulums():
    overlaps = " + ".join(f"max(b{k}_x - b{k + 1}_x + D, 0)^(5/2)" for k in range(2))
    cradle = define(
        coordinates={"a0": -0.35, "a1": 0, "a2": 0},
        constants={"m": 0.06, "D": 0.025, "l": 0.15, "k": 6e10, "g": 9.81},
        points={f"b{k}": {"mass": "m", "at": [f"{k} D + l sin(a{k})", 0, f"-l cos(a{k})"]} for k in range(3)},
        potential=f"m g (b0_z + b1_z + b2_z) + 2/5 k sqrt(D) ({overlaps})",
    )
    close([predict(cradle)[f"frequency_{k}"] for k in (1, 2, 3)], [math.sqrt(9.81 / 0.15)] * 3, 1e-9)


def ziegler(load, drag):
    return define(
        coordinates={"a": 1e-6, "b": 0},
        constants={"P": load, "c": drag},
        kinetic="(3 a_dot^2 + 2 a_dot b_dot cos(a - b) + b_dot^2) / 2",
        potential="(a^2 + (b - a)^2) / 2",
        dissipation="c (a_dot^2 + (b_dot - a_dot)^2) / 2",
        forces={"a": "P sin(a - b)"},
    )


@pytest.mark.parametrize("load, drag", [(1.4, 0.1), (1.5, 0.1), (1.8, 0.1), (2.05, 0), (2.08, 0), (2.12, 0)])
def test_zieglers_column_flutters_above_its_critical_load(load, drag):
    """The load is 7/2 − √2 without drag, and 41/28 + c²/2 with it (Ziegler 1952)."""
    found = predict(ziegler(load, drag))
    if load < (41 / 28 + drag**2 / 2 if drag else 3.5 - math.sqrt(2)):
        assert found["equilibrium"] == [0, 0] and (found["growth_rate"] or 0) <= 0
        return
    characteristic = [2, 7 * drag, 7 - 2 * load + drag**2, 2 * drag, 1]
    assert found["equilibrium"] is None and found["unstable_equilibrium"] == [0, 0]
    assert found["growth_rate"] == pytest.approx(np.roots(characteristic).real.max(), rel=1e-9)


def test_the_growth_of_flutter_is_measured():
    system = ziegler(1.8, 0.1)
    assert measure_run(system)["growth_rate"] == pytest.approx(predict(system)["growth_rate"], rel=1e-6)


# Each has its potential, its start and its rate; then its equilibrium, its frequency there, and its period.
WELLS = {
    "a spring, struck at rest": ("E (x / a)^2 / 2", 0, 1, 0, 1, math.tau),
    "a spring, let go at zero": ("E (x / a - 1)^2 / 2", 0, 0, 1, 1, math.tau),
    "Morse's well": ("E (1 - exp(-x / a))^2", 0, 1, 0, math.sqrt(2), math.tau),
    "Kepler's radial well": ("E ((a / x)^2 / 2 - a / x)", 2, 0, 1, 1, math.tau * (4 / 3) ** 1.5),
}
powers = st.floats(-30, 30)


@pytest.mark.long
@pytest.mark.parametrize("well", WELLS)
@settings(max_examples=6)
@given(powers, powers, powers)
@example(-10, -26, -13)  # a molecule
def test_other_units_give_the_same_theory(well, length, mass, time):
    potential, x, rate, rest, frequency, period = WELLS[well]
    length, mass, time = 10.0**length, 10.0**mass, 10.0**time
    constants = {"m": mass, "a": length, "E": mass * (length / time) ** 2}
    assume(1e-60 < constants["E"] < 1e60 and 1e-59 < length / time < 1e59)
    start = {"x": {"value": x * length, "rate": rate * length / time}}
    system = define(coordinates=start, constants=constants, kinetic="m x_dot^2 / 2", potential=potential)
    found = predict(system)
    close(found["equilibrium"][0] / length, rest, 1e-9)
    close([found["frequency_1"] * time, found["period"] / time], [frequency, period], 1e-8)
    close(measure_run(system)["period"] / time, period, 1e-8)


def test_two_atoms_in_orbit_have_the_frequency_of_their_effective_well():
    mass, depth, size, momentum = 3.3e-26, 1.65e-21, 3.4e-10, 3.3e-26 * 4.2e-10**2 * 1e11
    found = predict(
        define(
            coordinates={"r": 4.2e-10, "phi": {"value": 0, "rate": 1e11}},
            constants={"m": mass, "e": depth, "s": size},
            kinetic="m (r_dot^2 + r^2 phi_dot^2) / 2",
            potential="4 e ((s/r)^12 - (s/r)^6)",
        )
    )
    r, spin_energy = found["equilibrium"][0], momentum**2 / mass
    assert 4 * depth * (12 * (size / r) ** 12 - 6 * (size / r) ** 6) == pytest.approx(
        -spin_energy / r**2, rel=1e-9, abs=0
    )
    stiffness = (4 * depth * (156 * (size / r) ** 12 - 42 * (size / r) ** 6) + 3 * spin_energy / r**2) / r**2
    assert found["frequency_1"] == pytest.approx(math.sqrt(stiffness / mass), rel=1e-9)
