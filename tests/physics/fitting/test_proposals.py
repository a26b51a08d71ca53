"""Which column is proposed for which quantity."""

import numpy as np
import pytest
from recordings import noisy

from physics import load
from physics.fitting.proposals import proposed_free, proposed_matches
from physics.model.recording import MeasuredColumn, Recording

T = np.linspace(0, 10, 300)
SWING, STILL = np.cos(4 * T), noisy(0 * T, 0.01)


@pytest.mark.parametrize(
    ("system", "columns", "expected"),
    [
        ("simple-pendulum", [("x", "", 0.3 * SWING), ("y", "", -1 + 0.04 * SWING**2)], {"x": "bob_x"}),
        ("simple-pendulum", [("angle", "", SWING)], {"angle": "theta"}),
        ("simple-pendulum", [("Force", "N", SWING), ("Winkel", "rad", SWING)], {"Winkel": "theta"}),
        (
            "simple-pendulum",
            [("Gyroscope x", "rad/s", STILL), ("Gyroscope y", "rad/s", SWING), ("Absolute", "rad/s", 2 * abs(SWING))],
            {"Gyroscope y": "theta_dot"},
        ),
        ("double-pendulum", [("a", "rad", SWING), ("b", "rad", 2 * SWING)], {"a": "theta1", "b": "theta2"}),
        ("double-pendulum", [("theta2", "", SWING), ("theta1", "", SWING)], {"theta1": "theta1", "theta2": "theta2"}),
        ("projectile", [("x", "m", T), ("y", "m", T * (10 - T))], {"x": "x", "y": "z"}),
        ("simple-pendulum", [("Acceleration x", "m/s²", SWING)], {"Acceleration x": "bob_x_ddot"}),
        ("driven-oscillator", [("x", "", 0.002 * np.sin(3 * T)), ("y", "", 0.06 * SWING)], {"y": "x"}),
        ("driven-oscillator", [("x", "", 0.02 * np.sin(3 * T)), ("y", "", 0.06 * SWING)], {"x": "x"}),
        ("driven-oscillator", [("x", "", 0.06 * SWING), ("pixel y", "", 9 * np.sin(3 * T))], {"x": "x"}),
        ("simple-pendulum", [("theta", "", SWING), ("angle", "", np.degrees(SWING))], {"theta": "theta"}),
        ("projectile", [("x", "m", 0.01 * T), ("y", "m", T * (10 - T))], {"x": "x", "y": "z"}),
        ("simple-pendulum", [("hum", "V", STILL)], {}),
    ],
)
def test_matches(system, columns, expected):
    measured = tuple(MeasuredColumn(name, k, values, unit) for k, (name, unit, values) in enumerate(columns, 2))
    assert {one.column: one.expression for one in proposed_matches(load(system), Recording(T, measured))} == expected


def test_gravity_and_the_one_mass_are_not_proposed_as_free():
    assert proposed_free(load("simple-pendulum")) == ("l", "b")
    assert proposed_free(load("double-pendulum")) == ("m2", "l1", "l2")
