"""Each preset does what its name says."""

import math

import numpy as np
import pytest
from systems import SYSTEMS

from physics import Top, predict, simulate
from scenes.declare.timing import pace_of


def span(run, column):
    return np.ptp(run[column])


def tilt(run):
    return np.degrees(run["theta"])


def separation(run, column="theta"):
    twin = simulate(run.system.changed(theta0=run.system.theta0 + 1e-8), 30, 0.005)
    return np.abs(twin[column] - run[column]).max()


def turns(x, y):
    angle = np.unwrap(np.arctan2(y, x))
    return (angle[-1] - angle[0]) / math.tau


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
    "counterweighted": lambda r: r["phi"][-1] < -10 and tilt(r).max() < 80.001 and r["x"][0] < 0,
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
    "t-handle-flip": lambda r: r.system.shape == "t-handle" and r["e2_y"].min() < -0.999,
    "least-axis": lambda r: np.argmin(r.system.moments) == 0 and r["e1_z"].min() > 0.98,
    "middle-axis": lambda r: np.argsort(r.system.moments)[1] == 1 and r["e2_z"][0] > 0.99 > -0.99 > r["e2_z"].min(),
    "greatest-axis": lambda r: np.argmax(r.system.moments) == 2 and r["e3_z"].min() > 0.98,
    "feynman-plate": lambda r: turns(r["e3_x"], r["e3_y"]) / turns(r["e1_x"], r["e1_y"]) == pytest.approx(2, rel=0.02),
    "prolate-spin": lambda r: turns(r["omega1"], r["omega2"]) < 0 < turns(r["e3_x"], r["e3_y"]),
    "earth-wobble": lambda r: r["t"][-1] / 86400 / turns(r["omega1"], r["omega2"]) == pytest.approx(305),
    "flexing-satellite": lambda r: r["e3_z"][0] > 0.99 and abs(r["e3_z"][-200:]).max() < 0.01,
    "kovalevskaya-top": lambda r: separation(r, "e3_z") < 1e-5 and span(r, "e3_z") > 1,
    "lopsided-top": lambda r: separation(r, "e3_z") > 0.5,
    "turns-over": lambda r: tilt(r)[0] < 10 and tilt(r)[-1] > 178,
    "too-slow": lambda r: tilt(r)[-1] < 2,
    "stops-half-way": lambda r: abs(tilt(r)[-500:] - 110).max() < 5,
    "just-fast-enough": lambda r: tilt(r)[-1] > 175 and r.system.spin < 1.15 * predict(r.system)["critical_spin"],
    "too-flat": lambda r: tilt(r)[-1] < 5 and r["jellett"][0] > predict(r.system)["threshold"],
    "too-tall": lambda r: abs(tilt(r)[-500:] - 110).max() < 8,
    "no-friction": lambda r: 5 < np.ptp(tilt(r)) < 30 and r["dissipated"][-1] == 0,
}


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in SYSTEMS.values() for name in kind.presets])
def test_preset(kind, name):
    second = pace_of(kind.preset(name)).seconds * (1.5 if kind.name == "tippe-top" else 1)
    assert CLAIMS[name](simulate(kind.preset(name), 30 * second, 0.005 * second))


def test_the_defaults_are_the_first_preset():
    assert all(kind() == kind.preset(next(iter(kind.presets))) for kind in SYSTEMS.values())
    assert Top(spin=500) == Top.preset("fast")
