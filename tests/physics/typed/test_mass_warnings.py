"""A mass that changes draws a warning, which names the force that is missing."""

import math
import re

import pytest
from systems import close
from typed import particle, system_of

from physics import define, simulate
from physics.model.doubts import collected


def doubts_of(make, *arguments, **keys):
    with collected() as doubts:
        make(*arguments, **keys)
    return doubts


ROCKET = """[system]
potential = "m g z"
forces = { z = "k u MORE" }
coordinates = { z = "0 m" }
constants = { m0 = "2e6 kg", k = "8000 kg/s", u = "3000 m/s", g = "9.81 m/s^2" }
define = { m = "m0 - k t" }
[system.points]
rocket = { mass = "m", at = [0, 0, "z"] }
"""


def test_a_rocket_is_told_the_force_that_it_lacks():
    (doubt,) = doubts_of(system_of, ROCKET.replace("MORE", ""))
    assert doubt.startswith("a.toml, line 8: points.rocket.mass")
    for more in ("+ " + re.search("`(.*)` to the force on z", doubt)[1], "- k z_dot"):
        text = ROCKET.replace("MORE", more)
        assert not doubts_of(system_of, text)
        speed = simulate(system_of(text), 120, 120)["z_dot"][-1]
        assert speed == pytest.approx(3000 * math.log(2e6 / (2e6 - 8000 * 120)) - 9.81 * 120, rel=1e-9)  # Tsiolkovsky


@pytest.mark.parametrize("mass", ["2 - t / 5", "2 + theta / 2"])
def test_with_that_force_a_leaking_bucket_swings_like_any_pendulum(mass):
    def bucket(mass, force):
        points = {"bob": {"mass": mass, "at": ["2 sin(theta)", 0, "-2 cos(theta)"]}}
        return define(coordinates={"theta": 1}, points=points, forces={"theta": f"-({mass}) sin(theta) + {force}"})

    (doubt,) = doubts_of(bucket, mass, "0")
    force = re.search("`(.*)`", doubt)[1]
    close(simulate(bucket(mass, force), 5, 1)["theta"], simulate(bucket("1", "0"), 5, 1)["theta"], 1e-9)


@pytest.mark.parametrize(("changes", "warnings"), [("m abs(z_dot)", 0), ("-m z_dot", 0), ("m z_dot", 1), ("-0.1", 1)])
def test_a_falling_drop_that_only_sweeps_up_mist_needs_no_force(changes, warnings):
    keys = {"variables": {"m": {"value": 1, "changes": changes}}, "points": {"drop": {"mass": "m", "at": [0, 0, "z"]}}}
    assert len(doubts_of(define, coordinates={"z": 0}, gravity=1, **keys)) == warnings


def test_a_rope_that_slides_off_a_table_loses_no_mass():
    points = {"flat": {"mass": "1 - x", "at": ["x", 0, 0]}, "hanging": {"mass": "x", "at": [1, 0, "-x"]}}
    assert not doubts_of(define, coordinates={"x": 0.1}, points=points, potential="-x^2 / 2")


@pytest.mark.parametrize(("mass", "warnings"), [(1.0, 0), (1.01, 1)])
def test_a_kinetic_energy_that_is_less_than_the_points_own_is_pointed_out(mass, warnings):
    with collected() as doubts:
        particle("x^2", points={"bob": {"mass": mass, "at": ["x", 0, 0]}})
    assert len(doubts) == warnings and all("whole of T" in doubt for doubt in doubts)
