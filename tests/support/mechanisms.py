"""Typed systems with constraints, bodies and events, and an independent solver to check them against."""

import numpy as np
from scipy.integrate import solve_ivp

from physics import define


def solved(slope, start, times):
    """A row for each component of the solution of equations that were reduced by hand."""
    return solve_ivp(slope, (0, times[-1]), start, "DOP853", times, rtol=1e-13, atol=1e-14, max_step=times[-1] / 100).y


def close(found, expected, tolerance=1e-9):
    """Assert that two columns agree to this share of the expected one's size, or of 1 if that is zero."""
    np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance * (np.abs(expected).max() or 1))


def moving(value, rate):
    return {"value": value, "rate": rate}


def pendulum(x=0.6, z=None, constraints=None, **keys):
    """A pendulum in x and z, with m = 2, l = 1 and g = 3."""
    usual = {
        "gravity": "g",
        "coordinates": {"x": x, "z": {"guess": -1} if z is None else z},
        "constants": {"m": 2, "l": 1, "g": 3},
        "points": {"bob": {"mass": "m", "at": ["x", 0, "z"]}},
        "constraints": constraints or {"rod": "hypot(x, z) = l"},
    }
    return define(**usual | keys)


def pendulum_angles(times, angle, rate=0, gravity=3):
    """θ and its rate."""
    return solved(lambda t, y: [y[1], -gravity * np.sin(y[0])], [angle, rate], times)


def double_pendulum(x1=0.3, x2=0.5):
    """In Cartesian coordinates, with unit masses, lengths and gravity."""
    return define(
        gravity=1,
        coordinates={"x1": x1, "z1": {"guess": -1}, "x2": x2, "z2": {"guess": -2}},
        points={"a": {"mass": 1, "at": ["x1", 0, "z1"]}, "b": {"mass": 1, "at": ["x2", 0, "z2"]}},
        constraints={"upper": "hypot(x1, z1) = 1", "lower": "hypot(x2 - x1, z2 - z1) = 1"},
    )


def four_bar(crank, coupler, rocker, ground, rate=1):
    """A four-bar linkage with no forces, whose links each have a unit moment of inertia."""
    return define(
        coordinates={"a": moving(1.5, rate), "b": {"guess": 0.3}, "c": {"guess": 1.5}},
        kinetic="(a_dot^2 + b_dot^2 + c_dot^2) / 2",
        constraints={
            "across": f"{crank} cos(a) + {coupler} cos(b) = {ground} + {rocker} cos(c)",
            "up": f"{crank} sin(a) + {coupler} sin(b) = {rocker} sin(c)",
        },
    )


def coin(lean=0.2, spin=3, turning=0, **keys):
    """A uniform disk that rolls on a table, with m = R = g = 1."""
    at = ["x + sin(lean) sin(psi)", "y - sin(lean) cos(psi)", "cos(lean)"]
    turn = [["z", "psi"], ["x", "lean"], ["y", "chi"]]
    return define(
        gravity=1,
        coordinates={"psi": moving(0, turning), "lean": lean, "chi": moving(0, spin), "x": 0, "y": 0},
        bodies={"coin": {"mass": 1, "inertia": [0.25, 0.5, 0.25], "at": at, "turn": turn}},
        constraints={"along": "x_dot = chi_dot cos(psi)", "across": "y_dot = chi_dot sin(psi)"},
        **keys,
    )


def ball(events, z=1, rate=0, constants=None, **keys):
    """A unit mass that falls along z with g = 2, so that it drops by t²."""
    return define(
        gravity="g",
        coordinates={"z": moving(z, rate)},
        constants={"g": 2} | (constants or {}),
        points={"ball": {"mass": 1, "at": [0, 0, "z"]}},
        events=events,
        **keys,
    )


def spring_chain(count=4, **keys):
    """Unit masses and springs between two walls, started in their slowest mode."""
    usual = {
        "indices": {"i": [1, "N"], "j": [0, "N"]},
        "coordinates": {"x[i]": {"start": "sin(pi i / (N + 1))"}},
        "constants": {"N": count},
        "define": {"x[0]": 0, "x[N + 1]": 0},
        "kinetic": "sum(x[i]_dot^2 / 2, i)",
        "potential": "sum((x[j + 1] - x[j])^2 / 2, j)",
    }
    return define(**usual | keys)
