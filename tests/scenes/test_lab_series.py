"""The series of data, model and residuals, and how long ones are thinned."""

import math

import numpy as np
import pytest
from swings import DRAG, FIRST_TIME, LENGTH, NOISE, START, ZERO, swing

from physics.fitting.overlay import Overlay
from physics.fitting.settings import FitSettings, Match
from physics.model.parameters import DEGREES, Unit
from physics.model.recording import MeasuredColumn, Recording
from physics.numerics.work import finish
from scenes.lab_motion import ModelOverData
from scenes.lab_series import match_series, residual_series, scene_plot_series
from scenes.systems.catalogue import named
from scenes.thinning import CELLS, thinned_curve, thinned_dots

SECONDS = Unit("s")


def recording(t, **columns):
    return Recording(t, tuple(MeasuredColumn(name, k, one) for k, (name, one) in enumerate(columns.items(), 2)))


def model_over(system, data, *matches, **settings):
    model = ModelOverData(Overlay(type(system), data, FitSettings(matches, **settings)), system)
    finish(model.work())
    return model


def points(series):
    return {one.key: one.points for one in series}


@pytest.fixture
def pendulum():
    return named("simple-pendulum").kind().changed(l=LENGTH, b=DRAG, theta0=START)


def test_the_true_model_leaves_only_the_noise_and_reaches_beyond_the_stretch(pendulum):
    t, angle, _ = swing()
    model = model_over(pendulum, recording(t, angle=angle), Match("angle", "theta", ZERO), until=16)
    assert model.rms[0] == pytest.approx(NOISE, rel=0.15)
    above = points(match_series(model, 0, DEGREES, SECONDS))
    assert above["data"] == pytest.approx(np.column_stack([t, np.degrees(angle)])[t <= 16])
    assert above["unused"][:, 0] == pytest.approx(t[t > 16])
    assert above["model"][0] == pytest.approx([FIRST_TIME, math.degrees(START + ZERO)])
    assert np.interp(t, *above["model"].T) == pytest.approx(np.degrees(angle), abs=math.degrees(4 * NOISE))
    residuals = points(residual_series(model, 0, Unit("rad"), SECONDS))["residuals"]
    assert residuals[:, 0] == pytest.approx(t[t <= 16])


def test_a_model_that_goes_round_wraps_as_the_instrument_does(pendulum):
    t = np.linspace(0, 5, 200)
    spinning = pendulum.changed(g=0, b=0, theta0=0.1, theta_dot0=5)
    model = model_over(spinning, recording(t, angle=(0.1 + 5 * t) % math.tau), Match("angle", "theta"))
    curve = model.curve(0)[:, 1]
    assert model.rms[0] < 1e-8 and np.nanmin(curve) >= 0 and np.nanmax(curve) <= math.tau
    assert np.nanmax(abs(np.diff(curve))) < 0.1  # No line is drawn across the jump.


def test_a_phase_plot_has_the_data_of_both_its_quantities(pendulum):
    t, angle, turning = swing()
    plots, data = named("simple-pendulum").plots, recording(t, angle=angle, rate=turning)
    matches = Match("angle", "theta", ZERO), Match("rate", "theta_dot")
    one, both = (Overlay(type(pendulum), data, FitSettings(matches[:count])) for count in (1, 2))
    (dots,) = scene_plot_series(both, pendulum, plots["phase"])
    assert dots.points == pytest.approx(np.column_stack([np.degrees(angle - ZERO), turning]))
    (dots,) = scene_plot_series(one, pendulum, plots["theta"], (1, 2))
    assert dots.points[[0, -1], 0] == pytest.approx([1, 2], abs=0.04)  # on the model's clock


def dots_on(plot, system, t, values, expression, zero=0.0):
    overlay = Overlay(type(system), recording(t, one=values), FitSettings((Match("one", expression, zero),)))
    return scene_plot_series(overlay, system, named(system.name).plots[plot])


@pytest.mark.parametrize(
    ("expression", "of_angle"),
    [
        ("-theta", np.negative),
        ("pi - theta / 2", lambda angle: math.pi - angle / 2),
        ("l sin(theta)", lambda angle: LENGTH * np.sin(angle)),
        ("bob_x", lambda angle: LENGTH * np.sin(angle)),
        ("-bob_x", lambda angle: -LENGTH * np.sin(angle)),
    ],
)
def test_a_function_of_the_angle_alone_gives_the_angle(pendulum, expression, of_angle):
    t, angle, _ = swing()
    (dots,) = dots_on("theta", pendulum, t, of_angle(angle) + 0.25, expression, 0.25)
    assert dots.points[:, 1] == pytest.approx(np.degrees(angle), abs=0.02)


@pytest.mark.parametrize("expression", ["bob_z", "theta + theta_dot sqrt(l / g)", "theta t", "-theta_dot", "energy"])
def test_no_angle_is_made_up_from_data_that_do_not_fix_it(pendulum, expression):
    t, angle, _ = swing()
    assert not dots_on("theta", pendulum, t, angle, expression) + dots_on("phase", pendulum, t, angle, expression)


def test_x_gives_no_angle_while_the_model_swings_above_the_pivot(pendulum):
    t, angle, _ = swing()
    assert not dots_on("theta", pendulum.changed(theta=2), t, LENGTH * np.sin(angle), "bob_x")


def test_a_reversed_rate_lies_on_a_built_in_systems_phase_plot():
    disk, t = named("disk"), np.linspace(0, 5, 50)
    matches = Match("a", "2 r"), Match("b", "-r_dot")
    overlay = Overlay(disk.kind, recording(t, a=2 + np.sin(t), b=-np.cos(t) / 2), FitSettings(matches))
    (dots,) = scene_plot_series(overlay, disk.kind(), disk.plots["phase"])
    assert dots.points == pytest.approx(np.column_stack([1 + np.sin(t) / 2, np.cos(t) / 2]))
    assert dots.quantity.label == "Data"


def test_an_angle_alone_is_differentiated_for_a_phase_plot_but_not_across_a_gap(pendulum):
    t, angle, turning = swing(rate=500)
    gapped = np.where((t > 14) & (t < 15), np.nan, angle)
    (dots,) = dots_on("phase", pendulum, t, gapped, "theta", ZERO)
    rows = np.isin(np.degrees(gapped - ZERO).round(8), dots.points[:, 0].round(8))
    assert dots.quantity.label == "Data, differentiated" and rows.sum() > 0.8 * len(t)
    assert dots.points[:, 1] == pytest.approx(turning[rows], abs=0.08)  # Plain differences would be out by 4 rad/s.


def test_thinning_keeps_the_envelope_of_a_fast_oscillation_and_a_lone_outlier():
    t = np.arange(1_000_000) / 1000
    y = np.sin(math.tau * 10 * t)  # Every hundredth row is zero.
    y[654_321] = 3
    for kept in (thinned_dots(t, y), thinned_curve(t, y, 500)):
        assert len(kept) <= math.prod(CELLS) and [654.321, 3] in kept.tolist()
        for start in range(0, 1000, 50):
            strip = kept[(kept[:, 0] >= start) & (kept[:, 0] < start + 5), 1]
            assert strip.min() < -0.95 and strip.max() > 0.95
