"""The manual's way to count the digits that chaos and close encounters have left: a twin that starts 1e-12 away."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from scenes.motion import Motion
from scenes.systems.catalogue import named

ARENSTORF_PERIOD = 17.0652165601579625588917206249  # Hairer, Nørsett and Wanner


def twin_readings(name, times):
    """The motion at these times, and what the twin's plot reads there."""
    scene = named(name)
    system, view = scene.opening()
    motion = Motion(scene, system, replace(view, layers=frozenset({"twin"}), twin_offset=1e-12))
    rows = motion.sample(np.array(times))
    return rows, motion.plot_values(scene.plots["separation"], rows)[1]


@pytest.mark.long
def test_the_twin_bounds_the_error_after_close_encounters():
    rows, readings = twin_readings("three-body", [ARENSTORF_PERIOD, 3 * ARENSTORF_PERIOD])
    assert readings == approx([-6, -1], abs=1)
    assert all(np.hypot(rows["x"] - 0.994, rows["y"]) < 10**readings)


def test_the_twin_bounds_the_error_of_a_chaotic_motion():
    rows, readings = twin_readings("double-pendulum", [10.0, 20.0, 30.0])
    # By Richardson extrapolation of the midpoint rule in 80-bit arithmetic.
    exact = [-0.8026119963427257, -0.48546145547366193]
    assert readings == approx([-8, -4, 0], abs=1)
    assert all(abs(rows["theta1"][:2] - exact) < 10 ** readings[:2])
