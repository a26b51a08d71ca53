"""Sections, clouds and Lyapunov exponents of systems that have constraints or events."""

import math

import numpy as np
import pytest
from pytest import approx
from sheet import ON_A_ROD, ROTOR, THROW, TWO_RODS
from typed import system_of

from physics import define, lyapunov, section
from physics.analysis.chaos.cloud import Cloud
from physics.analysis.chaos.cut import Cut
from physics.analysis.chaos.plane import Plane
from physics.numerics.work import finish
from physics.solver.many.copies import Copies


def test_the_section_of_a_kicked_rotor_is_the_standard_map():
    found = section(system_of(ROTOR).changed(K=0.5), 6.5, every="drive")
    theta, rate, expected = 1.0, 0.5, []
    for _ in range(6):  # each point is taken just before its kick
        expected.append(rate)
        theta += rate
        rate += 0.5 * math.sin(theta)
    assert found["theta_dot"] == approx(expected, abs=1e-10)


def test_the_exponent_of_the_standard_map_is_chirikovs():
    assert lyapunov(system_of(ROTOR), 200).lyapunov == approx(math.log(10 / 2), rel=0.1)


def test_a_gap_is_carried_through_events_that_come_at_other_times_for_the_neighbour():
    # x falls back from 1 to 0, and each time its rate comes half way to 1. A gap in the phase of that cycle stays as
    # it is, so the exponent is zero. It would be huge if the jump were taken for growth.
    saw = define(
        coordinates={"x": {"value": 0.3, "rate": 1}},
        kinetic="x_dot^2 / 2",
        events={"wrap": {"when": "x > 1", "set": {"x": 0, "x_dot": "(1 + x_dot) / 2"}}},
    )
    assert lyapunov(saw, 80).lyapunov == approx(0, abs=0.01)


def test_the_exponent_on_a_constraint_is_that_of_the_motion_along_it():
    damped = system_of(ON_A_ROD).changed(b=0.04, x=0.05)
    assert lyapunov(damped, 60).lyapunov == approx(-0.04 / 0.2 / 2, rel=0.03)


@pytest.mark.long
def test_a_double_pendulum_is_as_chaotic_on_rods_as_in_angles():
    on_rods = system_of(TWO_RODS).changed(x1=0.6, z1=0.8, x2=1.2, z2=1.6)
    start = math.pi - math.asin(0.6)
    kinetic = "a_dot^2 + b_dot^2 / 2 + a_dot b_dot cos(a - b)"
    in_angles = define(coordinates={"a": start, "b": start}, kinetic=kinetic, potential="-2 cos(a) - cos(b)")
    first, second = lyapunov(on_rods, 1500), lyapunov(in_angles, 1500)
    assert first.lyapunov == approx(second.lyapunov, abs=3 * math.hypot(first.uncertainty, second.uncertainty))


def test_the_orbits_that_fill_a_section_meet_the_constraints_and_share_the_energy():
    system = system_of(TWO_RODS)
    starts = finish(Plane(system, Cut("x1", 0), ("x2", "x2_dot")).spread_starts(12))
    assert len(starts["x1"]) == 12 and np.ptp(starts["x2"]) > 1
    for number in range(12):
        one = system.changed(**{name: float(values[number]) for name, values in starts.items()})
        assert (one.x1, one.start["energy"]) == approx((0, system.start["energy"]), abs=1e-8)
        assert math.hypot(one.x2 - one.x1, one.z2 - one.z1) == approx(1, abs=1e-12)


def test_the_copies_in_a_cloud_rest_where_they_land():
    angles = np.radians([20, 45, 80])
    copies = Copies(system_of(THROW), {"alpha": angles})
    finish(copies.survey())
    finish(copies.build())
    cloud = Cloud(copies)
    cloud.prepare(3.5, math.inf)
    expected = [*(400 * np.sin(2 * angles[:2]) / 9.81), 20 * math.cos(angles[2]) * 3.5]
    assert cloud.at(3.5).rows["x"] == approx(expected)
