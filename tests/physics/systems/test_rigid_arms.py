"""The example of two rigid arms, against the equations of real arms with masses, lengths and moments of inertia."""

import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp

from physics import fit, load, simulate

EXAMPLE = Path(__file__).parents[3] / "docs/examples/rigid-arms.toml"
M1, M2, A1, A2, D, G = 0.3, 0.2, 0.11, 0.09, 0.22, 9.81
J1, J2 = 0.0011 + M1 * A1**2, 0.0007 + M2 * A2**2  # kg m², about each arm's own pivot
PIVOT_DRAG, ELBOW_DRAG, AIR = 1e-3, 2e-4, 3e-5  # N m s, N m s and N m s²
J = J1 + M2 * D**2
LUMPED = {
    "l1": J / (M1 * A1 + M2 * D),
    "l2": J2 / (M2 * A2),
    "ratio": J2 / J,
    "coupling": M2 * D * A2 / math.sqrt(J * J2),
}
DRAGS = {"b1": PIVOT_DRAG / J, "b2": ELBOW_DRAG / J2}
T = np.arange(301) / 50


def angles(start, air=0.0):
    def slopes(t, y):
        upper, lower, u, v = y
        cos, sin = M2 * D * A2 * math.cos(upper - lower), M2 * D * A2 * math.sin(upper - lower)
        elbow = ELBOW_DRAG * (v - u)
        torques = (
            -sin * v**2 - (M1 * A1 + M2 * D) * G * math.sin(upper) - PIVOT_DRAG * u + elbow - air * abs(u) * u,
            sin * u**2 - M2 * A2 * G * math.sin(lower) - elbow - air * abs(v) * v,
        )
        return u, v, *np.linalg.solve([[J, cos], [cos, J2]], torques)

    return solve_ivp(slopes, (0, T[-1]), (*start, 0, 0), "DOP853", T, rtol=1e-10, atol=1e-12).y[:2]


def test_its_constants_are_the_combinations_that_its_comment_gives():
    system = load(EXAMPLE).changed(**LUMPED, **DRAGS, c1=AIR / J, c2=AIR / J2, theta1=1.0, theta2=0.3)
    run = simulate(system, T[50], T[1])
    assert np.array([run["theta1"], run["theta2"]]) == approx(angles((1.0, 0.3), AIR)[:, :51], abs=1e-7)


@pytest.mark.long
def test_a_recording_of_both_angles_determines_every_constant():
    upper, lower = angles((1.0, 0.3)) + np.random.default_rng(1).normal(0, 0.003, (2, len(T)))
    result = fit(load(EXAMPLE), {"t": T, "theta1": upper, "theta2": lower}, free=[*LUMPED, *DRAGS])
    for name, true in (LUMPED | DRAGS).items():
        assert abs(result.values[name] - true) < 4 * result.uncertainties[name] < 0.2 * true
