"""A fit finds the true values from a system's defaults."""

import math

import numpy as np
import pytest
from recordings import G, assert_finds, bouncing, double_pendulum, integrated, noisy, pendulum, wrapped
from scipy.optimize import least_squares
from systems import SYSTEMS

from physics import define, fit, load, simulate
from physics.course import FILES
from physics.fitting.choices import may_be_freed
from physics.fitting.proposals import proposed_matches
from physics.model.recording import MeasuredColumn, Recording
from physics.solver.scales import scales

long = pytest.mark.long


def test_it_ends_at_the_minimum_of_ordinary_least_squares_even_if_the_model_is_not_the_true_one():
    t = np.linspace(0, 8, 200)
    x = noisy(0.7 * np.sin(pendulum(t, 0.7, 0.02, 0.9, quadratic=0.03)[0]), 0.002)
    found = fit(load("simple-pendulum"), {"t": t + 33, "x": x}, {"x": "bob_x"}, "l,b")
    expected = least_squares(lambda p: p[0] * np.sin(pendulum(t, *p[:4])[0]) + p[4] - x, [0.7, 0.07, 0.9, 0, 0])
    assert list(found.values) == ["l", "b", "theta", "theta_dot", "zero1"]
    assert list(found.values.values()) == pytest.approx(expected.x, abs=2e-5)
    assert found.rms == pytest.approx([math.sqrt(np.mean(expected.fun**2))], rel=1e-6)
    assert found.residuals[0] == pytest.approx(-expected.fun, abs=2e-5) and found.t[0] == 33 and found.rows == 200


@long
def test_data_without_noise_give_nine_digits():
    t = np.linspace(0, 12, 240)
    found = fit(load("simple-pendulum"), {"t": t, "theta": pendulum(t, 0.7, 0.1, 2.9)[0]}, free="l,b")
    assert [found.values[name] for name in ("l", "b", "theta")] == pytest.approx([0.7, 0.1, 2.9], rel=1e-9)
    assert found.remarks == ()


@long
@pytest.mark.parametrize(
    ("length", "drag", "angle", "duration", "rows", "noise"),
    [
        pytest.param(0.25, 0.004, 1.0, 400, 6000, 0.005, id="four hundred swings"),
        pytest.param(0.002, 2.0, 0.01, 2, 900, 1e-4, id="tiny"),
        pytest.param(67.0, 5e-4, 0.04, 1000, 3000, 3e-4, id="huge"),
        pytest.param(0.3, 0.03, 0.5, 40, 160, 0.003, id="four rows a swing"),
        pytest.param(0.3, 0.1, 0.5, 30, 6000, 0.12, id="as much noise as signal"),
    ],
)
def test_pendulums_far_from_the_default(length, drag, angle, duration, rows, noise):
    t = np.linspace(0, duration, rows)
    data = {"t": t, "theta": noisy(pendulum(t, length, drag, angle)[0], noise)}
    assert_finds(fit(load("simple-pendulum"), data, free="l,b"), l=length, b=drag, theta=angle, zero1=0)


@long
@pytest.mark.parametrize("zero", [0, 2.2])
def test_an_angle_that_wraps_as_it_whirls_with_gaps_in_it(zero):
    t = np.linspace(0, 30, 1500)
    angles = wrapped(noisy(pendulum(t, 0.4, 0.05, 2.0, -12.0)[0] + zero, 0.01))
    angles[400:440] = np.nan  # More than a whole turn is missing.
    found = fit(load("simple-pendulum"), {"t": t, "theta": angles}, free="l,b")
    assert_finds(found, l=0.4, b=0.05, theta=2, theta_dot=-12, zero1=zero)
    assert found.rms[0] == pytest.approx(0.01, rel=0.1) and found.rows == 1460


@long
@pytest.mark.parametrize(
    ("expression", "measure", "zero"),
    [
        ("theta", lambda angle, rate: angle, math.pi),
        ("bob_x", lambda angle, rate: 0.6 * np.sin(angle), 2.3),
        ("bob_z", lambda angle, rate: -0.6 * np.cos(angle), 0.5),
        ("-theta_dot", lambda angle, rate: -rate, 0.2),
        ("l theta_dot^2", lambda angle, rate: 0.6 * rate**2, 9.81),
    ],
)
def test_any_expression_with_a_zero_that_is_off(expression, measure, zero):
    t = np.linspace(0, 20, 600)
    clean = measure(*pendulum(t, 0.6, 0.05, 0.6))
    found = fit(
        load("simple-pendulum"), {"t": t, "y": noisy(clean + zero, 0.02 * clean.std())}, {"y": expression}, "l,b"
    )
    assert_finds(found, l=0.6, b=0.05, zero1=zero)


@long
@pytest.mark.parametrize("noise", [0.002, 0.05])
def test_a_rate_far_off_zero_is_not_taken_for_a_whirl(noise):
    t = np.linspace(0, 60, 3000)
    rates = noisy(pendulum(t, 0.82, 0.003, -0.3, 0.5)[1] + 4, noise)
    assert_finds(fit(load("simple-pendulum"), {"t": t, "theta_dot": rates}, free="l,b"), l=0.82, zero1=4)


@long
@pytest.mark.parametrize(("restitution", "gravity", "duration"), [(0.75, G, 3.5), (0.6, 3.7, 8), (0.999, G, 5)])
def test_through_impacts_and_on_to_rest(restitution, gravity, duration):
    ball = define(
        coordinates={"z": "1 m"},
        constants={"m": "1 kg", "g": "9.81 m/s^2", "e": 0.9},
        points={"ball": {"mass": "m", "at": [0, 0, "z"]}},
        gravity="g",
        contacts={"floor": {"gap": "z", "restitution": "e"}},
    )
    t = np.linspace(0, duration, 300)
    found = fit(ball, {"t": t, "z": noisy(bouncing(t, 1.6, restitution, gravity) + 0.3, 0.004)}, free="g,e")
    assert_finds(found, g=gravity, e=restitution, z=1.6, zero1=0.3)


@long
@pytest.mark.parametrize("columns", [("theta1", "theta2"), ("theta2",)])
def test_chaos_by_multiple_shooting(columns):
    t = np.linspace(0, 14, 700)
    angles = dict(zip(("theta1", "theta2"), noisy(double_pendulum(t, 0.8, 0.55, 1.0, (2.0, 2.3)), 0.005), strict=True))
    found = fit(load("double-pendulum"), {"t": t, **{name: wrapped(angles[name]) for name in columns}}, free="l1,l2")
    assert_finds(found, l1=0.8, l2=0.55, theta2=2.3)
    assert found.rms == pytest.approx([0.005] * len(columns), rel=0.1)
    assert np.sqrt(np.mean(found.residuals**2, axis=1)) == pytest.approx(found.rms, rel=1e-3)
    assert len(found.restarts) > 2 and "chaotic" in found.remarks[-1]


@long
def test_a_ladder_that_is_already_falling_stays_on_its_wall():
    t = np.linspace(0, 0.3, 100)
    angle, _ = integrated(lambda _, y: (y[1], -1.5 * G / 3.3 * math.cos(y[0])), (1.1, -0.5), t)
    found = fit(load("ladder"), {"t": t, "theta": noisy(angle, 5e-4)}, free="l", fixed="zero1")
    assert_finds(found, l=3.3, theta=1.1, theta_dot=-0.5, x=1.65 * math.cos(1.1))


@long
def test_starts_follow_a_free_constant_that_has_no_other_effect():
    t = np.linspace(0, 2, 100)
    x, z = noisy(np.array([12 * math.cos(1) * t, 12 * math.sin(1) * t - G * t**2 / 2]), 0.01)
    found = fit(load("projectile").changed(c=0), {"t": t, "x": x, "z": z}, free="v0,alpha", fixed="x,z")
    assert_finds(found, v0=12, alpha=1, x_dot=12 * math.cos(1))


@long
@pytest.mark.parametrize("name", [*SYSTEMS, *FILES])
def test_every_system_finds_its_own_motion(name):
    """The data are our own here, so this checks only that the fit can work each kind of system."""
    system = load(name)
    duration = min(10 / scales(system).rate, getattr(system, "ends_at", lambda: math.inf)())
    run = simulate(system, duration, duration / 80)
    columns = [MeasuredColumn(name, k, run[name]) for k, name in enumerate(run) if name != "t"]
    matches = proposed_matches(system, Recording(run["t"], tuple(columns)))
    data = {name: noisy(run[name], 1e-3 * run[name].std()) for name, _, _ in matches}
    fixed = system.starts()[4:]  # This keeps the long chains quick.
    found = fit(system, {"t": run["t"], **data}, free=may_be_freed(system)[:1], fixed=fixed)
    assert found.rms == pytest.approx([1e-3 * run[name].std() for name in data], rel=0.3)
