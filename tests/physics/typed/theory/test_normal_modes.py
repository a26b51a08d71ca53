"""Normal frequencies and their launches agree with closed forms and published values."""

import math

import pytest
from typed import HOOP, chain, system_of

from physics import define, predict
from physics.analysis.settling import measure_run
from physics.analysis.theory import launches


def exactly(value):
    return pytest.approx(value, rel=1e-10, abs=1e-13)


def test_the_hoops_pitchfork():
    hoop = system_of(HOOP)
    fast, slow = predict(hoop.changed(Omega=8 * math.pi, theta=0)), predict(hoop.changed(Omega=5))
    assert math.degrees(fast["equilibrium"][0]) == pytest.approx(81.1, abs=0.05)  # Young and Freedman's problem
    assert fast["normal_frequencies"] == exactly([8 * math.pi * math.sin(fast["equilibrium"][0])])
    assert (slow["equilibrium"], slow["normal_frequencies"]) == ([0], exactly([math.sqrt(98.1 - 25)]))
    assert predict(hoop.changed(theta=-0.2))["equilibrium"][0] < 0


MU = 0.012277471


FLAT = {"x": {"value": 1, "rate": 1}, "y": 0}


@pytest.mark.long
@pytest.mark.parametrize(
    ("keys", "frequencies"),
    [
        (chain(2), [math.sqrt(2 - 2**0.5), math.sqrt(2 + 2**0.5)]),
        (chain(3), [math.sqrt(root) for root in (0.41577455678347908, 2.2942803602790417, 6.2899450829374792)]),
        (
            {"coordinates": FLAT, "lagrangian": "(x'^2 + y'^2 + x y' - y x' - x^2 - y^2) / 2"},
            [5**0.5 / 2 - 0.5, 5**0.5 / 2 + 0.5],
        ),
        ({"coordinates": FLAT, "lagrangian": "(x'^2 + y'^2) / 2 + 3 x y'"}, [3]),
        ({"coordinates": FLAT, "kinetic": "(x'^2 + y'^2) / 2", "potential": "(x - y)^2 / 2"}, [0, 2**0.5]),
        ({"coordinates": FLAT, "kinetic": "(x'^2 + y'^2) / 2", "forces": {"x": "1 - 4 x", "y": "-9 y"}}, [2, 3]),
        (
            {
                "coordinates": {"x": 0.49, "y": 0.87},
                "constants": {"mu": MU},
                "lagrangian": "((x' - y)^2 + (y' + x)^2) / 2 + (1 - mu) / hypot(x + mu, y) + mu / hypot(x - 1 + mu, y)",
            },
            [math.sqrt((1 + side * math.sqrt(1 - 27 * MU * (1 - MU))) / 2) for side in (-1, 1)],
        ),
        (
            {
                "coordinates": {"x": {"value": 0, "rate": 1}, "a": 0.5},
                "points": {
                    "cart": {"mass": 1, "at": ["x", 0, 0]},
                    "bob": {"mass": 3, "at": ["x + sin a", 0, "-cos a"]},
                },
                "potential": "3 bob_z",
            },
            [2],
        ),
    ],
    ids=["double", "Laguerre's roots", "Zeeman", "Landau's gauge", "free pair", "forces", "L4", "free cart"],
)
def test_normal_frequencies_and_their_launches(keys, frequencies):
    system = define(**keys)
    assert predict(system)["normal_frequencies"] == exactly(frequencies)
    for number, frequency in enumerate(frequencies, start=1):
        if frequency:
            launched = system.changed(**launches(system)[f"mode-{number}"])
            assert measure_run(launched)[f"frequency_{number}"] == pytest.approx(frequency, rel=0.02)


def test_wilberforces_modes():
    constants = {"w": 2.314, "eps": 9.27e-3, "m": 0.4905, "I": 1.39e-4}
    lagrangian = "m (z'^2 - w^2 z^2) / 2 + I (a'^2 - w^2 a^2) / 2 - eps z a / 2"
    system = define(coordinates={"z": 0.1, "a": 0}, constants=constants, lagrangian=lagrangian)
    assert predict(system)["normal_frequencies"] == pytest.approx([2.189352, 2.432269], abs=1e-6)
