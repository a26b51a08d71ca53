"""The chain, the magnetic mirror and the system of Hénon and Heiles, and the answers in their lessons."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import quad, solve_ivp
from scipy.special import jv

from physics import ensemble, load, lyapunov, predict, section, simulate


def beads(run):
    return np.array([run[f"z{i}"] for i in range(1, int(run.system.N) + 1)])


def share_in_first_mode(run):
    """Of the energy, as Fermi, Pasta, Ulam and Tsingou counted it."""
    system, count = run.system, int(run.system.N)
    shape = np.sin(np.arange(1, count + 1) * math.pi / (count + 1))
    speeds = shape @ np.array([run[f"z{i}_dot"] for i in range(1, count + 1)])
    energy = speeds**2 + (predict(system)["omega"] * (shape @ beads(run))) ** 2
    return energy / energy[0]


@pytest.mark.parametrize(("preset", "n"), [("lowest-mode", 1), ("third-mode", 3), ("highest-mode", 23)])
def test_a_mode_of_the_chain_swings_at_the_frequency_of_its_dispersion_relation(preset, n):
    run = simulate(system := load("chain").preset(preset), 3, 0.1)
    omega = 20 * math.sin(n * math.pi / 48)
    exact = system.A * np.outer(np.sin(n * math.pi * np.arange(1, 24) / 24), np.cos(omega * run["t"]))
    assert beads(run) == approx(exact, abs=1e-10) and predict(system)["omega"] == approx(omega, rel=1e-12)


def test_the_highest_mode_is_about_fifteen_times_the_lowest():
    frequencies = predict(load("chain"))["normal_frequencies"]
    assert round(frequencies[-1] / frequencies[0]) == 15


def test_one_bead_that_is_pulled_aside_spreads_as_bessels_functions():
    run = simulate(load("chain").changed(A=0, P=0.1, w=0.01), 0.25, 0.25)  # before it reaches the walls
    assert beads(run)[:, -1] == approx(0.1 * jv(2 * np.arange(-11, 12), 5), abs=1e-10)


def test_a_broad_hump_splits_and_comes_back_upside_down():
    shapes = beads(simulate(load("chain").preset("broad-pulse"), 2.4, 0.6))
    assert shapes[[5, 17], 1] == approx([0.15, 0.15], rel=0.03) and shapes[11, 4] == approx(-0.3, rel=0.1)


def test_the_number_of_a_mode_must_be_whole():
    with pytest.raises(ValueError, match="whole number"):
        load("chain").changed(n=2.5)
    with pytest.raises(ValueError, match="whole number"):
        ensemble(load("chain"), 1, 1, n=[1, 2.5, 3])


def test_the_energy_leaves_the_first_mode_and_comes_back():
    system = load("chain").preset("recurrence")
    guess = predict(system)["recurrence"]
    run = simulate(system, 1.3 * guess, 0.1)
    share, is_late = share_in_first_mode(run), run["t"] > 0.7 * guess
    assert share.min() < 0.2 and share[is_late].max() > 0.98
    assert run["t"][is_late][share[is_late].argmax()] == approx(guess, rel=0.02)


def test_the_nonlinear_chain_obeys_the_equations_of_fermi_pasta_ulam_and_tsingou():
    def slopes(_, state):
        stretches = np.diff(np.pad(state[:11], 1))
        return [*state[11:], *(100 * np.diff(stretches + 3.5 * stretches**2))]

    run = simulate(load("chain").preset("recurrence"), 10, 1)
    start = np.append(0.2 * np.sin(np.arange(1, 12) * math.pi / 12), np.zeros(11))
    exact = solve_ivp(slopes, (0, 10), start, "DOP853", run["t"], rtol=1e-13, atol=1e-14).y
    assert beads(run) == approx(exact[:11], abs=1e-10)


def test_the_proton_obeys_the_lorentz_force():
    system = load("magnetic-mirror")
    run, k = simulate(system, 5e-5, 1e-6), math.pi / 2

    def slopes(_, state):  # in metres and microseconds
        (x, y, z), velocity = state[:3], state[3:]
        gradient = 3 * k * math.sin(2 * k * x)
        field = 0.012 * np.array([1 + 3 * math.sin(k * x) ** 2, -y * gradient / 2, -z * gradient / 2])
        return [*velocity, *(1e-6 * system.q / system.m * np.cross(velocity, field))]

    start = [0, system.y, 0, 0.1 * math.cos(system.alpha), 0, -0.1 * math.sin(system.alpha)]
    exact = solve_ivp(slopes, (0, 51), start, "DOP853", 1e6 * run["t"], rtol=1e-13, atol=1e-14).y
    assert np.array([run[name] for name in "xyz"]) == approx(exact[:3], abs=1e-9)
    assert run["along"] + run["across"] == approx(1, abs=1e-10)


@pytest.mark.long
def test_the_moment_is_the_more_nearly_constant_the_stronger_the_field():
    weak, usual, strong = (
        simulate(load("magnetic-mirror").preset(preset).changed(**values), 6e-5, 1e-7)
        for preset, values in (("weak-field", {}), ("trapped", {}), ("trapped", {"B0": 0.048}))
    )
    assert np.ptp(weak["mu"]) > 0.2 and np.ptp(usual["mu"]) < 0.02 and np.ptp(strong["mu"]) < np.ptp(usual["mu"]) / 8
    theory = predict(strong.system)
    assert (theory["mirror_measured"], theory["strongest_measured"]) == approx(
        (theory["mirror"], theory["strongest"]), rel=3e-4
    )
    assert section(strong.system, 1e-4, when="x=0")["t"][0] == approx(theory["bounce"], rel=1e-3)
    assert usual["B"].max() > 2 * usual["B"][0]


@pytest.mark.parametrize(
    ("preset", "field", "escapes"), [("barely-trapped", 0.012, 0), ("loss-cone", 0.012, 1), ("loss-cone", 0.12, 1)]
)
def test_only_a_proton_in_the_loss_cone_escapes(preset, field, escapes):
    system = load("magnetic-mirror").preset(preset).changed(B0=field)
    assert simulate(system, 1e-4, 1e-5)["leaves_count"][-1] == escapes
    assert predict(system)["cone"] == approx(math.radians(30))


def test_the_star_swings_along_the_y_axis_with_the_period_of_its_quadrature():
    system = load("henon-heiles").preset("along-the-axis")
    low, high, beyond = sorted(np.roots([-1 / 3, 1 / 2, 0, -1 / 12]))
    period = 2 * quad(lambda y: (2 * (beyond - y) / 3) ** -0.5, low, high, weight="alg", wvar=(-0.5, -0.5))[0]
    assert predict(system)["axial"] == approx(period, rel=1e-11)
    assert np.diff(section(system, 30, when="y=0")["t"]) == approx(period, rel=1e-9)


@pytest.mark.long
@pytest.mark.parametrize(
    ("preset", "is_chaotic"), [("tori", False), ("islands", False), ("chaotic-sea", True), ("nearly-all-chaos", True)]
)
def test_tori_break_as_the_energy_rises(preset, is_chaotic):
    exponent = lyapunov(load("henon-heiles").preset(preset), 2000).lyapunov
    assert exponent > 0.02 if is_chaotic else abs(exponent) < 0.004


def test_the_star_escapes_only_above_the_passes_and_not_at_once():
    bound, free = (simulate(load("henon-heiles").preset(name), 300, 1) for name in ("nearly-all-chaos", "escape"))
    assert bound["hamiltonian"] == approx(0.1666, abs=1e-10) and not bound["escapes_count"][-1]
    assert free["escapes_count"][-1] == 1 and 25 < free["t"][-1] < 100
