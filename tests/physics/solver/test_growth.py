"""A motion that grows greatly is as accurate at its small start as any other, since its early errors grow with it."""

import math

import numpy as np
import pytest
from scipy.special import ellipj, ellipk

from physics import define, ensemble, simulate

# Each has the potential of a unit mass, the starting position and speed, a duration, and the closed form of x(t).
RUNAWAYS = {
    "a bead on a turning rod": ("-x^2 / 2", 1, 0, 15, np.cosh),
    "the same bead, thrown from the axis": ("-x^2 / 2", 0, 1, 15, np.sinh),
    "the same bead, very near the axis": ("-x^2 / 2", 1e-20, 0, 15, lambda t: 1e-20 * np.cosh(t)),
    "a rope that slides off a table": ("-(x + 1)^2 / 2", 0, 0, 15, lambda t: 2 * np.sinh(t / 2) ** 2),
    "a cubic hill": ("-2 x^3", 1, 2, 0.9, lambda t: (1 - t) ** -2),
    "a quartic hill": ("-x^4 / 2", 1, 1, 0.9, lambda t: 1 / (1 - t)),
    "a quartic hill, from its top": ("-(1 + x^2)^2 / 2", 0, 1, 1.5, np.tan),
    "an exponential hill": ("-exp(2 x) / 2", 0, 1, 0.9, lambda t: -np.log(1 - t)),
}


def runaway(potential, x, speed):
    return define(coordinates={"x": {"value": x, "rate": speed}}, kinetic="x_dot^2 / 2", potential=potential)


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_is_right_to_ten_digits_throughout(name):
    *start, duration, exact = RUNAWAYS[name]
    run = simulate(runaway(*start), duration, duration / 30)
    np.testing.assert_allclose(run["x"][1:], exact(run["t"][1:]), rtol=1e-10)


@pytest.mark.parametrize("name", RUNAWAYS)
def test_so_are_its_copies_to_nine(name):
    potential, x, speed, duration, exact = RUNAWAYS[name]
    copies = ensemble(runaway(potential, x, speed), duration, duration / 30, x=[x, x])
    np.testing.assert_allclose(copies["x"][1, 1:], exact(np.linspace(0, duration, 31)[1:]), rtol=1e-9)


def test_a_bead_runs_away_beside_a_coordinate_that_does_not():
    system = define(coordinates={"x": 1, "y": {"value": 1, "rate": 1}}, lagrangian="(x_dot^2 + y_dot^2 + x^2) / 2")
    run = simulate(system, 15, 0.5)
    np.testing.assert_allclose(run["x"], np.cosh(run["t"]), rtol=1e-10)


def test_a_pencil_falls_from_almost_upright():
    """From rest at the angle a from the top, sin(θ / 2) = sin(a / 2) / dn(t | m), where m = cos²(a / 2)."""
    a = 1e-2
    m = math.cos(a / 2) ** 2
    run = simulate(runaway("cos(x)", a, 0), 0.9 * ellipk(m), 0.1)
    np.testing.assert_allclose(np.sin(run["x"] / 2), math.sin(a / 2) / ellipj(run["t"], m)[2], rtol=1e-10)


def test_a_strut_buckles_from_a_tiny_flaw_and_comes_to_rest():
    """The fine tolerance of its start must not outlast its growth, or rounding would stall it at its new rest."""
    strut = define(
        coordinates={"x": 1e-12}, kinetic="x_dot^2 / 2", potential="x^4 / 4 - x^2", dissipation="x_dot^2 / 2"
    )
    assert simulate(strut, 200, 100)["x"][-1] == pytest.approx(math.sqrt(2), rel=1e-12)
