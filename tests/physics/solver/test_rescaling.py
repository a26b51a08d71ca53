"""A change of the units of length, mass and time changes no motion."""

import math

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from systems import close

from physics import define, simulate

# Each has its keys, and its start and its rate in units of its own.
PROBLEMS = {
    "Morse's well, struck at its bottom": ({"potential": "E (1 - exp(-x / a))^2"}, 0, 0.9),
    "Lennard-Jones's well": ({"potential": "4 E ((a / x)^12 - (a / x)^6)"}, 1.3, 0),
    "a spring, struck at rest": ({"potential": "E (x / a)^2 / 2"}, 0, 1),
    "a quartic well, struck at rest": ({"potential": "E (x / a)^4"}, 0, 1),
    "a fall from rest at zero": ({"potential": "E x / a"}, 0, 0),
    "a fall onto a stiff floor": ({"potential": "E x / a + 1e4 E min(x / a + 1, 0)^2"}, 0, 0),
    "a drive from rest": ({"potential": "E (x / a)^2", "forces": {"x": "(E / a) sin(t sqrt(E / m) / a)"}}, 0, 0),
    "a plate that is pulled from rest": ({"potential": "E (x / a)^2 - E a / (a - x) / 9"}, 0, 0),
}


def motion(problem, length, mass, time):
    """The position and the velocity, in the units of the problem itself."""
    keys, x, rate = PROBLEMS[problem]
    constants = {"m": mass, "a": length, "E": mass * (length / time) ** 2}
    start = {"x": {"value": x * length, "rate": rate * length / time}}
    run = simulate(define(coordinates=start, constants=constants, kinetic="m x_dot^2 / 2", **keys), 6 * time, 2 * time)
    return run["x"] / length, run["x_dot"] * time / length


powers = st.floats(-30, 30)


@pytest.mark.long
@pytest.mark.parametrize("problem", PROBLEMS)
@settings(max_examples=8)
@given(powers, powers, powers)
@example(-10, -26, -13)  # a molecule
@example(-15, -27, -22)  # a nucleus
@example(20, 30, 15)  # a galaxy
def test_other_units_give_the_same_motion(problem, length, mass, time):
    assume(abs(mass + 2 * length - 2 * time) < 40 and abs(length - time) < 40)
    close(motion(problem, 10**length, 10**mass, 10**time), motion(problem, 1, 1, 1), 2e-9)


def test_a_molecules_bond_has_morses_period():
    depth, width, mass, speed = 7e-19, 5e-11, 1.6e-27, 1e4
    start = {"x": {"value": 0, "rate": speed}}
    bond = define(coordinates=start, kinetic=f"{mass} x_dot^2 / 2", potential=f"{depth} (1 - exp(-x / {width}))^2")
    period = math.tau * width / math.sqrt(2 * (depth - mass * speed**2 / 2) / mass)
    run = simulate(bond, 10 * period, period)
    close([run["x"] / width, run["x_dot"] / speed - 1], 0, 1e-9)
