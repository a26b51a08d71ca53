"""The closed forms against the simulation, and against values worked by hand."""

import math

import numpy as np
import pytest
from hypothesis import assume, example, given
from scipy.linalg import eigh_tridiagonal
from systems import close, sliders

from physics import Disk, ExactTop, Pendulum, Top, predict, simulate
from physics.analysis.comparison import WAITING, measure, percent_off
from physics.analysis.settling import measure_run
from physics.analysis.theory import Missing, launches, predictions
from physics.pendulum import theory as pendulum_theory
from physics.solver.scales import scales
from physics.solver.trajectory import Trajectory

DEGENERATE = [
    Top.preset("steady"),
    Top(theta0=0),  # asleep
    Top(theta0=0, spin=50),  # balanced, though unstable
    Top(theta0=math.pi),
    Top(theta0=0, theta_dot0=0.3, spin=130),  # through the upper pole
    Top(theta0=0, theta_dot0=-2, spin=-60),
    Top(theta0=math.pi, theta_dot0=3, spin=70),  # through the lower pole
    Top(theta0=math.pi, theta_dot0=-3, spin=0),
    Top(spin=0),
    Top(spin=0, theta_dot0=9),  # over the top and round
    Top(theta0=1e-5, spin=200),
    Top(theta0=0.01, spin=100),
    Top(gravity=0, theta_dot0=2),
    Top(gravity=0, spin=0),
    Top(distance=0, phi_dot0=5, spin=20),
]


def degenerate(test):
    for top in DEGENERATE:
        test = example(top)(test)
    return test


def agree(system, names):
    predicted, measured = predict(system), measure_run(system)
    checked = [name for name in names if predicted[name] is not None and not isinstance(measured[name], Missing)]
    for name in checked:
        close(measured[name], predicted[name], 1e-7)
    return checked, measured


@given(sliders(Top, drag=0))
@degenerate
def test_exact_top_predictions_match_the_measurements(top):
    checked, measured = agree(top, ["theta_min", "theta_max", "nutation_period", "mean_precession"])
    assert {"theta_min", "theta_max"} <= set(checked)
    assert len(checked) == 4 or measured["theta_max"] - measured["theta_min"] < 1e-8
    assert measured["path"] == predict(top)["path"]


@given(sliders(Top, drag=0))
@degenerate
def test_the_closed_form_follows_the_simulation(top):
    run, exact = simulate(top, 50 / scales(top).rate, 0.37 / scales(top).rate), ExactTop(top)
    close(exact.theta(run["t"]), run["theta"], 1e-7)
    if any(exact.through_poles):  # a jump may go either way
        close(np.abs(np.exp(1j * exact.phi(run["t"])) - np.exp(1j * run["phi"])), 0, 1e-7)
    else:
        close(exact.phi(run["t"]), run["phi"], 1e-7)


@given(sliders(Top, drag=0))
def test_steady_rates_are_steady(top):
    rates = predict(top)["steady_precession"] or []
    assert [abs(rate) for rate in rates] == pytest.approx(sorted(abs(rate) for rate in rates))
    for rate in rates:
        assume(abs(rate) < 2000)
        steady = top.changed(theta_dot0=0, phi_dot0=rate)
        run = simulate(steady, 10 / scales(steady).rate, 1 / scales(steady).rate)
        close(run["theta"], top.theta0, 1e-7)
        close(run["phi"], top.phi0 + rate * run["t"], 1e-7)


def test_kinds_of_path():
    assert [predict(Top.preset(name))["path"] for name in ("cusps", "loops", "waves", "steady")] == [
        "cusps",
        "loops",
        "waves",
        "steady",
    ]


def test_the_critical_spin_divides_sleeping_from_waking():
    critical = predict(Top())["critical_spin"]
    assert critical == pytest.approx(115.506, abs=1e-3)
    assert simulate(Top(theta0=1e-4, spin=1.01 * critical), 15)["theta"].max() < 1e-3
    assert simulate(Top(theta0=1e-4, spin=0.99 * critical), 15)["theta"].max() > 0.2


@given(sliders(Disk, damping=0, r_dot0=0.5, theta_dot0=1, radius=4, rest_length=1.5, r0=1.8))
@example(Disk())
@example(Disk.preset("circular-orbit"))
def test_exact_disk_predictions_match_the_measurements(disk):
    assume(predict(disk)["r_min"] is not None)
    checked, measured = agree(disk, ["equilibrium_radius", "r_min", "r_max", "radial_period"])
    assert len(checked) == 4 or measured["r_max"] - measured["r_min"] < 1e-8


@given(sliders(Disk, damping=0))
def test_the_disk_has_exact_predictions_just_when_it_misses_the_stops(disk):
    agree(disk, ["r_min", "r_max", "radial_period"])
    run = simulate(disk, 200 / scales(disk).rate, 200 / scales(disk).rate)
    assume(disk.stiffness and disk.bob_radius < disk.r0 < disk.radius - disk.bob_radius)
    assert (predict(disk)["r_min"] is None) == (run["impacts"][-1] > 0)


def test_small_oscillations_about_the_launched_orbit():
    orbit = Disk().changed(**launches(Disk())["circular-orbit"])
    assert np.ptp(simulate(orbit)["r"]) < 1e-10
    close(measure_run(orbit.changed(r_dot0=1e-4))["small_period"], predict(Disk())["small_period"], 1e-7)


@given(sliders(Pendulum, drag=0, theta0=0, theta_dot0=0, slide0=0, slide_dot0=0, stretch_dot0=0))
def test_a_vertical_bounce_has_rayleighs_period(pendulum):
    bouncing = pendulum.changed(stretch0=predict(pendulum)["static_stretch"] + 0.1)
    assert len(agree(bouncing, ["bounce_period", "static_stretch"])[0]) == 2


def test_the_continuous_spring_is_the_limit_of_a_chain():
    n, heavy, m, k = 2000, 0.5, 1.0, 120.0
    masses, links = np.append(np.full(n - 1, heavy / n), m + heavy / (2 * n)), np.append(np.full(n - 1, 2.0), 1)
    lowest = eigh_tridiagonal(links / masses, -1 / np.sqrt(masses[1:] * masses[:-1]), select="i", select_range=(0, 0))[
        0
    ]
    close(predict(Pendulum())["bounce_period_continuous"], math.tau / math.sqrt(n * k * lowest[0]), 1e-7)


@pytest.mark.long
@given(sliders(Pendulum, drag=0, gravity=9.81))
@example(Pendulum(lower_stiffness=8))
def test_each_launched_mode_rings_at_its_frequency(pendulum):
    normal = pendulum_theory.modes(pendulum)
    assume(normal.frequencies[0] > 0.02 * scales(pendulum).rate)
    for start, frequency in zip(launches(pendulum).values(), normal.frequencies, strict=True):
        for name, rest in zip(("stretch0", "slide0", "theta0"), normal.rest, strict=True):
            start[name] = rest + 1e-5 / 0.06 * (start[name] - rest)  # 10 µm, for the linear limit
        assert measure_run(pendulum.changed(**start))["normal_frequencies"] == pytest.approx(frequency, rel=1e-7)


@pytest.mark.parametrize("system", [Top.preset("steady"), Disk().changed(**launches(Disk())["circular-orbit"])])
def test_rounding_noise_is_never_measured_as_a_period(system):
    trajectory = Trajectory(system)
    for phase in range(1, 30):
        values = measure(trajectory, phase / scales(system).rate)
        assert not any(isinstance(value, float) for name, value in values.items() if "period" in name)


def test_the_critical_stiffness_divides_straight_from_tilted():
    critical = predict(Pendulum())["critical_lower_stiffness"]
    for ratio in (0.9, 1.1):
        pendulum = Pendulum(lower_stiffness=ratio * critical, drag=1, theta0=0.05)
        tilt = predict(pendulum)["equilibrium_tilt"]
        assert (tilt > 0.3) == (ratio < 1)
        close(abs(simulate(pendulum, 80, 80)["theta"][-1]), tilt, 1e-4)


@pytest.mark.parametrize(
    ("system", "name", "reason"),
    [
        (Top(spin=0), "gyroscopic_precession", "spin"),
        (Top(drag=1e-5), "nutation_period", "drag"),
        (Disk.preset("elastic-rim"), "radial_period", "rim"),
        (Disk(damping=1), "r_max", "damping"),
        (Pendulum(drag=1), "bounce_period", "drag"),
    ],
)
def test_a_formula_that_does_not_apply_says_why(system, name, reason):
    assert predict(system)[name] is None and reason in predictions(system)[name].reason


def test_comparison():
    assert percent_off(Top(spin=500), "gyroscopic_precession", 1.05 * 0.7848) == pytest.approx(5)
    fastest = predictions(Pendulum())["normal_frequencies"][-1]
    assert percent_off(Pendulum(), "normal_frequencies", 1.1 * fastest) == pytest.approx(10)
    assert percent_off(Top(theta0=0), "theta_min", 1.0) is None  # a percentage of zero
    assert percent_off(Top(spin=0, distance=0.5), "steady_precession", 1.0) is None  # there is no such rate
    assert percent_off(Top(), "theta_max", WAITING) is None
