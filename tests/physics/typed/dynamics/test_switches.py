"""Walls, contacts and kicks in typed systems, against closed forms."""

import math

import numpy as np
import pytest
from scipy.special import beta
from systems import close
from typed import particle

from physics import define, simulate

G = 9.81


def bouncing_height(t, k):
    """Of a unit mass that is dropped from 1 m onto a floor of this stiffness, after its first bounce."""
    omega, speed = math.sqrt(k), math.sqrt(2 * G)
    flying = t - speed / G - (math.pi + 2 * math.atan(G / (omega * speed))) / omega
    return speed * flying - G * flying**2 / 2


@pytest.mark.parametrize("k", [1e3, 1e6, 1e9, 1e12])
@pytest.mark.parametrize("wall", ["step(-x) x^2", "min(x, 0)^2", "max(-x, 0)^2", "(x - abs(x))^2 / 4"])
def test_a_stiff_floor_however_it_is_written(wall, k):
    run = simulate(particle(f"{G} x + {k} {wall} / 2"), 1, 0.5)
    close([run["x"][-1], run["energy"][-1] / G], [bouncing_height(1, k), 1], 1e-9)


def test_a_damped_floor_has_the_restitution_of_its_half_cycle():
    k, b = 1e8, 2e3
    run = simulate(particle(f"{k} step(-x) x^2 / 2", rate=-2, dissipation=f"{b} step(-x) x_dot^2 / 2"), 1, 0.01)
    close(run["x_dot"][-1], 2 * math.exp(-b / 2 * math.pi / math.sqrt(k - b**2 / 4)), 1e-9)
    assert np.diff(run["energy"]).max() < 1e-9


@pytest.mark.parametrize("k", [1e4, 1e10, 1e17])  # the last contact lasts under a microsecond
def test_hertzs_contact_lasts_as_long_as_he_found(k):
    constants = {"k": f"{k} N/m^1.5", "m": "1 kg"}
    ball = define(
        coordinates={"x": {"value": "-1 m", "rate": "1 m/s"}},
        constants=constants,
        kinetic="m x_dot^2 / 2",
        potential="2/5 k max(x, 0)^(5/2)",
    )
    contact = 0.8 * beta(0.4, 0.5) * (1.25 / k) ** 0.4
    run = simulate(ball, 3, 3)
    close([run["x"][-1], run["x_dot"][-1]], [contact - 2, -1], 1e-9)


@pytest.mark.parametrize(("when", "width"), [(10, 1e-3), (10, 1e-6), (300, 1e-4)])
def test_a_narrow_kick_on_an_oscillator_at_rest(when, width):
    pulse = f"exp(-((t - {when}) / {width})^2) / ({width} sqrt(pi))"
    run = simulate(particle("x^2 / 2", x=0, forces={"x": pulse}), when + 2, when + 2)
    close(run["x"][-1], math.sin(2) * math.exp(-(width**2) / 4), 1e-9)


@pytest.mark.parametrize(
    "pulse",
    [
        "50 sech(100 (t - 10))^2",
        "50 / cosh(100 (t - 10))^2",
        "50 cosh(100 (t - 10))^-2",
        "100 / (2 cosh(100 (t - 10))^2)",
        "200 / (1 + exp(200 (t - 10))) / (1 + exp(200 (10 - t)))",
    ],
)
def test_a_pulse_whose_formula_would_overflow_far_from_it(pulse):
    run = simulate(particle("x^2 / 2", x=0, forces={"x": pulse}), 12, 12)
    close(run["x"][-1], math.sin(2) * (math.pi / 200) / math.sinh(math.pi / 200), 1e-9)  # its Fourier transform


def test_a_ball_leaves_a_stiff_sphere_at_two_thirds_of_its_height():
    start = {"x": math.sin(0.1), "z": math.cos(0.1)}
    potential = "10 z + 1e5 max(1 - hypot(x, z), 0)^2 / 2"
    run = simulate(define(coordinates=start, kinetic="(x'^2 + z'^2) / 2", potential=potential), 1.2, 0.001)
    assert run["z"][np.hypot(run["x"], run["z"]) < 1][-1] == pytest.approx(2 / 3 * math.cos(0.1), abs=0.06)
    close(run["energy"], 10 * math.cos(0.1), 1e-8)


@pytest.mark.parametrize("slope", [1, 1.00001])
def test_a_switch_that_changes_the_force_by_just_its_own_size_leaves_the_time_scale_sound(slope):
    start = {"x": {"value": 1, "rate": -1}, "z": 0}
    system = define(coordinates=start, kinetic="(x_dot^2 + z_dot^2) / 2", potential=f"{slope} abs(x) + z")
    assert simulate(system, 0.5, 0.5)["x"][-1] == pytest.approx(0.5 - slope / 8, abs=1e-12)
