"""The top where Euler angles fail."""

import itertools
import math

import numpy as np
import pytest
from scipy.special import ellipj, ellipk
from systems import close

from physics import ExactTop, Top, predict, simulate
from physics.analysis.settling import measure_run


@pytest.mark.parametrize("theta0", [0, 1e-200, 1e-9, 1, math.pi - 1e-9, math.pi])
def test_no_singularity(theta0):
    for spin, nudge, body in itertools.product(
        [0, -80], [0, -1], [{}, {"gravity": 0}, {"distance": 0}, {"drag": 1e-3}]
    ):
        run = simulate(Top(theta0=theta0, spin=spin, theta_dot0=nudge, **body), 0.4, 0.02)
        assert all(np.isfinite(column).all() for column in run.values())
        assert run["theta"].min() >= 0 and run["theta"].max() <= math.pi
        assert (run["phi"][0], run["psi"][0]) == (0, 0)


@pytest.mark.parametrize(("theta0", "sign"), [(0, 1), (math.pi, -1)])
def test_on_the_vertical_psi_takes_all_the_turning(theta0, sign):
    run = simulate(Top(theta0=theta0, spin=40, phi_dot0=3), 5, 1)
    assert set(run["theta"]) == {theta0} and set(run["phi"]) == set(run["phi_dot"]) == {0}
    close(run["psi"], (40 + sign * 3) * run["t"], 1e-10)


def test_without_spin_it_is_a_pendulum():
    run, m = simulate(Top(spin=0, theta0=1), 5, 0.01), math.sin((math.pi - 1) / 2) ** 2
    sn = ellipj(ellipk(m) + math.sqrt(0.1962 / 0.00425) * run["t"], m)[0]
    close(run["x"], 0.2 * np.sin(2 * np.arcsin(math.sqrt(m) * sn)), 1e-9)


@pytest.mark.parametrize("miss", [1e-3, -1e-3, 1e-6, -1e-6])
def test_a_near_miss_of_the_vertical_turns_the_right_way_at_any_step(miss):
    top = Top(spin=0, theta0=1, phi_dot0=miss)
    run = simulate(top, 6, 3)
    assert np.sign(run["phi"][-1]) == np.sign(miss) and abs(run["phi"][-1]) > 4 * math.pi
    close(run["phi"], ExactTop(top).phi(run["t"]), 1e-7)


def test_the_heading_only_turns_the_picture():
    plain, turned = simulate(Top(theta_dot0=1), 2), simulate(Top(theta_dot0=1, phi0=2.5), 2)
    close(turned["phi"], plain["phi"] + 2.5, 1e-9)
    close(turned["psi"], plain["psi"], 1e-9)


@pytest.mark.parametrize("start", [{}, {"phi_dot0": 2}, {"spin": 0, "theta0": 2}, {"theta0": 0, "theta_dot0": 1}])
def test_a_counterweighted_top_follows_its_closed_form_and_its_theory(start):
    top = Top.preset("counterweighted").changed(**start)
    run, exact, predicted, measured = simulate(top, 2, 0.013), ExactTop(top), predict(top), measure_run(top)
    assert run["theta"] == pytest.approx(exact.theta(run["t"]), abs=1e-9)
    assert np.exp(1j * run["phi"]) == pytest.approx(np.exp(1j * exact.phi(run["t"])), abs=1e-8)
    for name in ("theta_min", "theta_max", "nutation_period", "mean_precession"):
        assert measured[name] == pytest.approx(predicted[name], rel=1e-7, abs=1e-7), name
    assert measured["path"] == predicted["path"]
