"""Uncertainties cover the true values as often as they claim to, and what is not determined gets none."""

import math
from functools import cache

import numpy as np
import pytest
from recordings import G, bouncing, noisy, pendulum
from scipy.signal import lfilter

from physics import define, fit, load
from physics.fitting.noise import Noise
from physics.fitting.strays import strays

T = np.linspace(0, 12, 400)
TRUTH = {"omega": 4.0, "gamma": 0.1, "x": 1.0, "x_dot": 0.0, "zero1": 0.0}


@cache
def oscillator():
    return define(
        coordinates={"x": 1.0},
        constants={"omega": 4.0, "gamma": 0.1},
        kinetic="x_dot^2 / 2",
        potential="omega^2 x^2 / 2",
        dissipation="gamma x_dot^2",
    )


def damped(omega, gamma, x, x_dot, zero1):
    frequency = math.sqrt(omega**2 - gamma**2)
    return (
        np.exp(-gamma * T) * (x * np.cos(frequency * T) + (x_dot + gamma * x) / frequency * np.sin(frequency * T))
        + zero1
    )


def autoregressive(generator, correlation):
    return lfilter([math.sqrt(1 - correlation**2)], [1, -correlation], generator.normal(size=2000))[-len(T) :]


NOISES = {
    "white": lambda generator: generator.normal(size=len(T)),
    "correlated": lambda generator: autoregressive(generator, 0.9),
    "drifting": lambda generator: autoregressive(generator, 0.98) + 0.5 * generator.normal(size=len(T)),
}


@pytest.mark.long
@pytest.mark.parametrize(("noise", "count"), [("white", 200), ("correlated", 200), ("drifting", 100)])
def test_coverage(noise, count):
    scores, patterns = [], 0
    for seed in range(count):
        x = damped(**TRUTH) + 0.02 * NOISES[noise](np.random.default_rng(seed))
        found = fit(oscillator(), {"t": T, "x": x}, free="omega,gamma")
        scores.append([abs(found.values[name] - value) / found.uncertainties[name] for name, value in TRUTH.items()])
        patterns += any("pattern" in remark for remark in found.remarks)
    within_one, within_two = ((np.array(scores) < limit).mean(axis=0) for limit in (1, 2))
    print(noise, within_one.round(2), within_two.round(2))
    assert ((within_one > 0.58) & (within_one < 0.85)).all() and (within_two > 0.88).all()
    assert patterns <= 2 if noise == "white" else patterns == count


def test_with_white_noise_they_are_those_of_the_textbook():
    found = fit(oscillator(), {"t": T, "x": noisy(damped(**TRUTH), 0.02)}, free="omega,gamma")
    slopes = np.array(
        [(damped(**TRUTH | {name: value + 1e-7}) - damped(**TRUTH)) / 1e-7 for name, value in TRUTH.items()]
    )
    ratios = list(found.uncertainties.values()) / (found.rms[0] * np.sqrt(np.linalg.inv(slopes @ slopes.T).diagonal()))
    assert ratios.min() == pytest.approx(1, abs=0.02) and ratios.max() < 1.3
    assert found.remarks == ()


def test_the_covariance_of_the_noise_is_applied_without_its_matrix():
    vectors, lags = noisy(np.zeros((50, 2)), 1), abs(np.subtract.outer(range(50), range(50)))
    matrix = 3 * np.where(lags, 0.6 * 0.9**lags, 1)
    assert Noise(3, 0.6, 0.9).covariance_times(vectors) == pytest.approx(matrix @ vectors)


@cache
def swing():
    t = np.linspace(0, 8, 200)
    return {"t": t, "theta": noisy(pendulum(t, 0.6, 0.1, 0.7)[0], 0.004)}


def test_a_mass_and_a_length_with_gravity_are_named_and_get_no_number():
    found = fit(load("simple-pendulum"), swing(), free="l,g,m,b")
    assert [name for name, deviation in found.uncertainties.items() if deviation is None] == ["l", "g", "m"]
    assert "determine m," in found.remarks[0] and "l and g separately" in found.remarks[1]
    assert "l = not determined" in str(found) and found.values["m"] == 1
    period = found.predictions["small_angle"]  # It depends only on their ratio.
    assert abs(period.value - math.tau * math.sqrt(0.6 / G)) < 4 * period.uncertainty < 1e-3


def test_a_prediction_carries_the_uncertainty_of_its_values():
    found = fit(load("simple-pendulum"), swing(), free="l,b")
    period = found.predictions["small_angle"]
    assert period.value == pytest.approx(math.tau * math.sqrt(found.values["l"] / G), rel=1e-12)
    assert period.uncertainty / period.value == pytest.approx(
        found.uncertainties["l"] / found.values["l"] / 2, rel=1e-3
    )


def test_a_tiny_drag_is_not_told_apart_from_the_mass_that_it_slows():
    puck = define(
        coordinates={"x": "0 m"},
        constants={"m": "1 mg", "c": {"value": "0 kg/s", "slider": [0, 10]}},
        kinetic="m x_dot^2 / 2",
        dissipation="c x_dot^2 / 2",
    )
    t = np.linspace(0, 3, 100)
    found = fit(puck, {"t": t, "x": noisy(2 * (1 - np.exp(-t)), 0.002)}, free="m,c")
    assert [name for name, deviation in found.uncertainties.items() if deviation] == ["x_dot"]
    assert found.values["c"] / found.values["m"] == pytest.approx(1, rel=0.01)
    assert found.values["zero1"] == pytest.approx(0, abs=1e-9)  # Of the start and the zero, the start takes the offset.


def test_a_stray_value_and_a_drag_at_its_limit_are_pointed_out():
    t = np.linspace(0, 8, 200)
    angles = noisy(pendulum(t, 0.6, -0.003, 0.7)[0], 0.004)
    angles[50] += 0.1
    remarks = " ".join(fit(load("simple-pendulum"), {"t": t, "theta": angles}, free="l,b").remarks)
    assert "b has stopped at its limit of 0" in remarks and f"at {t[50]:.6g} s is far from the model" in remarks


def test_a_wild_value_is_left_out_and_named():
    data = swing() | {"theta": np.where(np.arange(200) == 20, 9.0, swing()["theta"])}
    found = fit(load("simple-pendulum"), data, free="l,b")
    assert found.rows == 199 and found.values["l"] == pytest.approx(0.6, rel=1e-3)
    assert found.remarks == (f"A stray value of 'theta' at {data['t'][20]:.6g} s was left out.",)


@pytest.mark.parametrize(
    "values",
    [np.cos(np.arange(200) * 2.9), bouncing(np.linspace(0, 30, 300), 1, 0.5, G), noisy(np.zeros(5000), 1)],
    ids=["two rows a swing", "bounces and a long rest", "noise"],
)
def test_real_peaks_are_not_strays(values):
    assert not strays(values).any()
