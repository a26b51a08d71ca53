"""Starts at the edge of what a model can do."""

import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from systems import close

from physics import ExactTop, Pendulum, PrecessWarning, Top, predict, simulate
from physics.analysis.settling import measure_run


def test_a_spheres_moments():
    top = Top(shape="sphere", mass=2, radius=0.5, distance=1)
    assert top.moments == pytest.approx((2.2, 0.2))
    assert (predict(top)["transverse_moment"], predict(top)["axial_moment"]) == pytest.approx((2.2, 0.2))
    run = simulate(top, 1, 0.1)
    close(run["theta"], ExactTop(top).theta(run["t"]), 1e-9)


@pytest.mark.parametrize("values", [{"upper_length": 0.001}, {"stretch0": -0.594}], ids=str)
def test_the_pendulums_arm_never_passes_through_its_pivot(values):
    pendulum = Pendulum(**values)
    run = simulate(pendulum, 0.3, 1e-4)
    assert (pendulum.upper_length + run["stretch"]).min() > 0
    assert np.ptp(run["energy"]) < 1e-8 * run["kinetic"].max()


def test_a_needle_of_a_top_falls_as_a_pendulum_and_says_that_its_spin_is_blurred():
    with pytest.warns(PrecessWarning, match="so thin a top"):
        needle = Top(radius=1e-10, spin=1e-7, phi0=1000)
    run = simulate(needle, 1, 0.1)
    close(run["theta"], ExactTop(needle).theta(run["t"]), 1e-9)


def test_a_pendulum_that_starts_many_turns_round_moves_as_one_that_does_not():
    wound = simulate(Pendulum(theta0=9e7), 2, 0.1)
    plain = simulate(Pendulum(theta0=math.atan2(math.sin(9e7), math.cos(9e7))), 2, 0.1)
    assert wound["theta"][0] == 9e7 and np.ptp(wound["theta"] - plain["theta"]) < 1e-7
    close([wound["x"], wound["z"]], [plain["x"], plain["z"]], 1e-9)


@pytest.mark.parametrize("phi0", [7, -40, math.pi])
def test_observed_angles_start_where_they_were_set(phi0):
    top = Top(phi0=phi0)
    run = simulate(top, 0.2, 0.002)
    solution = solve_ivp(top.rhs, (0, 0.2), top.initial_state(), t_eval=run["t"], rtol=1e-10, atol=1e-12)
    seen = top.observe(solution.t, solution.y)
    assert seen["phi"][0] == pytest.approx(phi0)
    close([seen["phi"], seen["psi"]], [run["phi"], run["psi"]], 1e-6)


@pytest.mark.parametrize("error", [-1e-15, 0, 1e-15])
def test_the_top_that_rises_to_sleep_has_no_period(error):
    """With the sleeping top's momenta and energy, its lowest point has cos θ = 2 (ω₃ / ω_c)² − 1."""
    share, (i1, i3) = 0.8, Top().moments
    axial, u = share * predict(Top())["critical_spin"], 2 * share**2 - 1
    push = i3 * axial / (i1 * (1 + u))
    top = Top(theta0=math.acos(u), phi_dot0=push * (1 + error), spin=axial - push * u)
    assert [predict(top)[name] for name in ("path", "nutation_period", "theta_min")] == ["rises to sleep", None, 0]
    assert measure_run(top)["path"] == "rises to sleep"
    run = simulate(top, 1, 0.1)
    close(ExactTop(top).theta(run["t"]), run["theta"], 1e-9)
    close(np.sin(run["theta"]) * (ExactTop(top).phi(run["t"]) - run["phi"]), 0, 1e-9)  # φ means little near the pole
