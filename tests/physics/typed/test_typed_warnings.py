"""Typed systems that run, but may not be what was meant: frequencies in the wrong unit, and masses that change."""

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


def driven(force, **constants):
    constants = {"m": "1 kg", "a": "1 m", "F": "1 N"} | constants
    point = {"bob": {"mass": "m", "at": ["x", 0, 0]}}
    return define(coordinates={"x": "1 m"}, constants=constants, points=point, forces={"x": f"F x / a + {force}"})


@pytest.mark.parametrize(
    ("force", "value", "advice"),
    [
        ("F sin(nu t)", "3 Hz", "write rev/s"),
        ("F cos(pi / 2 + nu t)", "3 kHz", "write rev/s"),
        ("-m nu^2 x", "3 Hz", "write rev/s"),
        ("F sin(2 pi nu t)", "3 rev/s", "write Hz"),
        ("F sin(2 pi nu t)", "180 rpm", "write Hz"),
    ],
)
def test_a_frequency_whose_use_does_not_fit_its_unit(force, value, advice):
    (doubt,) = doubts_of(driven, force, nu=value)
    assert doubt.startswith("constants.nu") and advice in doubt


@pytest.mark.parametrize(
    ("force", "constants"),
    [
        ("F sin(2 pi omega t)", {"omega": "3 Hz"}),
        ("F sin(6.283 omega t)", {"omega": "3 Hz"}),
        ("-m (2 pi omega)^2 x", {"omega": "3 Hz"}),
        ("F exp(-omega t) - m omega x_dot", {"omega": "3 Hz"}),
        ("F sin(f1 / f2)", {"f1": "3 Hz", "f2": "4 Hz"}),
        ("F sin(nu t + pi / 2)", {"nu": "3 rev/s"}),
        ("F sin(nu t)", {"nu": "3 /s"}),
    ],
)
def test_a_frequency_that_is_used_rightly_passes(force, constants):
    assert not doubts_of(driven, force, **constants)


def test_a_hertz_is_one_a_second():
    with collected():
        assert driven("F sin(nu t)", nu="3 Hz").nu == 3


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


def test_a_rope_that_slides_off_a_table_loses_no_mass():
    points = {"flat": {"mass": "1 - x", "at": ["x", 0, 0]}, "hanging": {"mass": "x", "at": [1, 0, "-x"]}}
    assert not doubts_of(define, coordinates={"x": 0.1}, points=points, potential="-x^2 / 2")


@pytest.mark.parametrize(("mass", "warnings"), [(1.0, 0), (1.01, 1)])
def test_a_kinetic_energy_that_is_less_than_the_points_own_is_pointed_out(mass, warnings):
    with collected() as doubts:
        particle("x^2", points={"bob": {"mass": mass, "at": ["x", 0, 0]}})
    assert len(doubts) == warnings and all("whole of T" in doubt for doubt in doubts)
