"""Exact periods and turning points agree with closed forms."""

import math

import pytest
from scipy.integrate import quad
from scipy.special import ellipk
from typed import orbit, particle

from physics import define, predict
from physics.analysis.settling import measure_run


def exactly(value):
    return pytest.approx(value, rel=1e-10, abs=1e-13)


@pytest.mark.parametrize("amplitude", [1e-7, 1e-3, 1, 3.1])
def test_a_pendulums_period_at_any_amplitude(amplitude):
    expected = 4 * ellipk(math.sin(amplitude / 2) ** 2)
    for pendulum in (particle("-cos(x)", amplitude), particle("-cos(x)", 0, 2 * math.sin(amplitude / 2))):
        found = predict(pendulum)
        assert [found["period"], found["x_max"], -found["x_min"]] == pytest.approx(
            [expected, amplitude, amplitude], 1e-10
        )
        assert measure_run(pendulum)["period"] == pytest.approx(expected, rel=1e-8)


def test_a_pendulum_that_goes_round_rests_or_balances():
    whirling = particle("-cos(x)", 0, 3)
    assert (predict(whirling)["period"], predict(whirling)["turn_time"]) == (None, exactly(4 / 3 * ellipk(4 / 9)))
    assert measure_run(whirling)["turn_time"] == pytest.approx(4 / 3 * ellipk(4 / 9), rel=1e-8)
    assert predict(particle("-cos(x)", 0))["period"] == exactly(math.tau)
    assert [predict(particle("-cos(x)", math.pi))[key] for key in ("period", "equilibrium")] == [None, [0]]
    assert predict(particle("-cos(x)", 7))["equilibrium"] == exactly([math.tau])


@pytest.mark.parametrize("rate", [0.01, 0.5, 1, 1.0001, 1.4])
def test_keplers_orbits(rate):
    found, axis = predict(orbit(rate=rate)), 1 / (2 - rate**2)
    assert [found["period"], found["r_min"] + found["r_max"]] == exactly([math.tau * axis**1.5, 2 * axis])
    assert (found["equilibrium"], found["normal_frequencies"]) == (exactly([rate**2, 0]), exactly([rate**-3]))
    assert found["constant_p_phi"] == exactly(rate) and found["constant_p_r"] is None


@pytest.mark.parametrize("system", [lambda: orbit(rate=1.5), lambda: orbit(rate=0), lambda: particle("x"), particle])
def test_a_motion_that_never_returns_has_no_period(system):
    assert predict(system())["period"] is None


def test_wells_that_are_not_parabolas():
    assert predict(particle("abs(x)"))["period"] == pytest.approx(32**0.5, rel=1e-8)
    walled = predict(particle("x^2 / 2 + 10 exp(-(1e4 (x - 0.3))^2)"))
    assert walled["x_min"] == pytest.approx(0.3, abs=3e-4)
    assert walled["period"] == pytest.approx(2 * math.acos(0.3), rel=1e-3)
    quartic = predict(particle("x^4 / 4"))
    assert (quartic["period"], quartic["normal_frequencies"]) == (exactly(4 * ellipk(0.5)), [0])
    relativistic = define(coordinates={"x": 1}, lagrangian="-sqrt(1 - x'^2) - x^2 / 2")

    def slowness(angle):  # with x = sin(angle), so that γ = 1 + cos²(angle) / 2
        gamma = 1 + math.cos(angle) ** 2 / 2
        return gamma / math.sqrt((gamma + 1) / 2)

    assert predict(relativistic)["period"] == exactly(4 * quad(slowness, 0, math.pi / 2, epsrel=1e-13)[0])
