"""A look-alike of Tracker's file for a mass on a spring, which is held still at first. It is from the closed form."""

from pathlib import Path

import numpy as np
from swings import table

EXAMPLE = Path(__file__).parents[2] / "docs/examples/mass-on-a-spring.toml"
MASS, STIFFNESS, DRAG, RELEASE = 0.25, 14.0, 0.04, 1.21  # kg, N/m, kg/s, s


def spring_file(release=RELEASE, duration=8):
    t, decay = np.arange(30 * duration) / 30, DRAG / (2 * MASS)
    omega, since = np.sqrt(STIFFNESS / MASS - decay**2), np.maximum(t - release, 0)
    y = 0.3 - 0.06 * np.exp(-decay * since) * (np.cos(omega * since) + decay / omega * np.sin(omega * since))
    noise = np.random.default_rng(3).normal(0, 4e-4, (2, len(t)))
    return table(["t", "x", "y"], t, 0.1 + 0.002 * np.sin(4 * t) + noise[0], y + noise[1])
