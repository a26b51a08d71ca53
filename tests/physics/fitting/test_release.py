"""Where a recording's motion is released, and which slow beginnings are no release."""

import numpy as np
import pytest
from recordings import noisy, pendulum

from physics import PrecessWarning, fit, load
from physics.fitting.library import recording_of
from physics.fitting.overlay import Overlay
from physics.fitting.release import proposed_start
from physics.fitting.settings import FitSettings, Match
from scenes.files.scenarios.scenario import loads

T, RELEASE, OMEGA = np.arange(1200) / 60, 2.51, 5.0
SINCE = np.maximum(T - RELEASE, 0)
DECAY = np.exp(-0.1 * SINCE)
HELD = DECAY * np.cos(OMEGA * SINCE)
STICKING = """format = 2
[system]
kinetic = "m x_dot^2 / 2 + m z_dot^2 / 2"
potential = "m g z"
forces = { x = "ramp t" }
coordinates = { x = "0 m", z = "0 m" }
constants = { m = "1 kg", g = "9.81 m/s^2", ramp = "1 N/s" }
contacts.table = { gap = "z", slip = "x_dot", friction = 0.1, static = 0.5 }
"""


def start_of(values, quantity="x", system=None, noise=0.005):
    system = system or load("driven-oscillator")
    recording = recording_of({"t": T + 100, "a": noisy(values, noise * abs(values).max())}, ["a"])
    start = proposed_start(system, Overlay(type(system), recording, FitSettings((Match("a", quantity),))))
    return start and start - 100


@pytest.mark.parametrize(
    ("quantity", "values"),
    [
        ("x", HELD),
        ("x", HELD * np.clip(2 * (T - 0.8), 0, 1)),  # It hangs, is drawn aside, and is then held.
        ("x", HELD + 0.02 * np.sin(40 * T) * (T < RELEASE)),  # The hand trembles.
        ("x", SINCE**2 * (SINCE < 1) + (SINCE >= 1)),  # It is dropped, and lands.
        ("x_dot", DECAY * np.sin(OMEGA * SINCE)),
        ("x_ddot", np.where(T < RELEASE, noisy(0 * T, 0.2), HELD)),
    ],
)
def test_the_stretch_begins_at_the_release(quantity, values):
    assert start_of(values, quantity) == pytest.approx(RELEASE, abs=0.1)


def test_after_a_push_from_the_equilibrium_it_begins_at_the_first_turn():
    assert start_of(DECAY * np.sin(OMEGA * SINCE)) == pytest.approx(RELEASE + np.pi / 2 / OMEGA, abs=0.05)


@pytest.mark.parametrize("noise", [0, 0.002, 0.02])
@pytest.mark.parametrize(
    "values",
    [
        np.exp(-0.5 * T) * np.cos(OMEGA * T),  # from a turning point, and to rest
        (1 - np.exp(-0.05 * T)) * np.sin(OMEGA * T),  # a resonance from rest
        np.cos(OMEGA * T) - np.cos(1.05 * OMEGA * T),  # the second of two coupled pendulums
        T**2,  # a cart from rest
        np.sin(np.pi * np.clip(T % 4 - 2, 0, 1) / 2) + T // 4,  # stick and slip, again and again
        0 * T,
    ],
)
def test_a_motion_that_begins_by_itself_keeps_all_its_rows(values, noise):
    assert start_of(values, noise=noise) is None


@pytest.mark.parametrize("offset", [1e-2, 1e-4, 1e-7])
def test_so_does_a_fall_from_the_top(offset):
    assert start_of(pendulum(T, 1, 0.2, np.pi - offset)[0], "theta", load("simple-pendulum"), 0.001) is None


def test_so_does_a_block_whose_model_sticks_at_first():
    sliding = np.maximum(T - 4.905, 0)
    x = np.minimum(0.4 * 9.81 * sliding**2 / 2 + sliding**3 / 6, 3)  # It ends at a buffer.
    assert start_of(x) == pytest.approx(4.905, abs=0.1)
    assert start_of(x, system=loads(STICKING, "block.toml").setup.system) is None


@pytest.mark.long
def test_the_library_uses_the_rows_that_it_is_given_but_names_the_release():
    system, data = load("simple-pendulum"), {"t": T[:360:2], "theta": noisy(0.1 * HELD, 3e-4)[:360:2]}
    with pytest.warns(PrecessWarning, match=r"since=2\.5"), pytest.raises(ValueError, match=r"release at 2\.5\d* s"):
        fit(system, data, fixed="theta theta_dot")
    assert fit(system, data, free="l b", since=2.53).values["l"] == pytest.approx(9.81 / OMEGA**2, rel=0.005)
