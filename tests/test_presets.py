"""Each preset does what its name says."""

import math

import numpy as np
import pytest
from systems import SYSTEMS

from physics import Top, simulate


def span(run, column):
    return np.ptp(run[column])


def tilt(run):
    return np.degrees(run["theta"])


def separation(run):
    return np.abs(
        simulate(run.system.changed(theta0=run.system.theta0 + 1e-8), 30, 0.005)["theta"] - run["theta"]
    ).max()


def trades_energy(run):
    """The swing grows from almost nothing and dies again, while the bounce does the opposite."""
    swing, bounce = (np.ptp(run[name][:-1].reshape(15, -1), axis=1) for name in ("theta", "stretch"))
    peak = swing[:8].argmax()
    return swing[peak] > 4 * max(swing[0], swing[peak:].min()) and bounce[peak] < 0.6 * bounce[0]


CLAIMS = {
    "cusps": lambda r: abs(r["phi_dot"].min()) < 1e-6 and np.ptp(tilt(r)) > 10,
    "loops": lambda r: r["phi_dot"].min() < -1 and r["phi_dot"].max() > 1,
    "waves": lambda r: r["phi_dot"].min() > 0.5 and np.ptp(tilt(r)) > 4,
    "fast": lambda r: r["phi"][-1] / 30 == pytest.approx(0.785, rel=0.02),
    "steady": lambda r: span(r, "theta") < 1e-9 and r["phi"][-1] > 10,
    "sleeping": lambda r: tilt(r).max() < 3,
    "waking": lambda r: tilt(r)[:600].max() < 6 and tilt(r).max() > 45,
    "no-spin": lambda r: tilt(r).max() > 178 and abs(r["y"]).max() < 1e-12,
    "solid-cone": lambda r: r.system.shape == "cone" and tilt(r).max() < 60 and r["phi"][-1] > 10,
    "bicycle-wheel": lambda r: r.system.shape == "ring" and abs(tilt(r) - 90).max() < 15 and r["phi"][-1] > 10,
    "slowed-by-drag": lambda r: r["p_psi"][-1] < r["p_psi"][0] / 2 and tilt(r)[-1] > 60,
    "skater": lambda r: r["theta_dot"].max() > 2.5 * r["theta_dot"].min() and r["impacts"][-1] == 0,
    "elastic-rim": lambda r: r["impacts"][-1] > 10 and r["dissipated"][-1] == 0,
    "inelastic-rim": lambda r: r["impacts"][-1] == 1 and r["dissipated"][-1] > 0.1 * r["energy"][0],
    "bouncing-to-rest": lambda r: r["impacts"][-1] > 10 and (r["r"][-1], r["r_dot"][-1]) == (1.8, 0),
    "circular-orbit": lambda r: span(r, "r") < 1e-9 and r["theta"][-1] > 10,
    "heavy-disk": lambda r: span(r, "theta_dot") < 0.03 * r["theta_dot"][0] and span(r, "r") > 0.5,
    "damped": lambda r: abs(r["r_dot"][-500:]).max() < 0.02 * r["r_dot"][0],
    "gentle-swing": lambda r: 25 < tilt(r).max() < 35 and separation(r) < 1e-6,
    "pure-bounce": lambda r: span(r, "theta") == span(r, "slide") == 0 and span(r, "stretch") > 0.3,
    "resonance": trades_energy,
    "chaos": lambda r: separation(r) > 1,
    "tilted": lambda r: abs(r["theta"][-1]) > math.radians(40) and np.ptp(r["theta"][-500:]) < 0.01,
}


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in SYSTEMS.values() for name in kind.presets])
def test_preset(kind, name):
    assert CLAIMS[name](simulate(kind.preset(name), 30, 0.005))


def test_the_defaults_are_the_first_preset():
    assert all(kind() == kind.preset(next(iter(kind.presets))) for kind in SYSTEMS.values())
    assert Top(spin=500) == Top.preset("fast")
