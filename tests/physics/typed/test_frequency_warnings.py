"""A frequency whose use does not fit its unit draws a warning."""

import pytest

from physics import define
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
