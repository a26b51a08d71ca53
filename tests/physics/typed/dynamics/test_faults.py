"""A system that cannot start, or whose motion cannot go on, says why."""

import math

import numpy as np
import pytest
from typed import orbit, particle

from physics import define, simulate


def hemisphere():
    bead = {"bead": {"mass": 1, "at": ["x", 0, "-sqrt(1 - x^2)"]}}
    return define(coordinates={"x": {"value": 0, "rate": 2}}, points=bead)


@pytest.mark.parametrize(
    ("make", "time", "cause"),
    [
        (lambda: orbit(rate=0), math.pi / 8**0.5, "`r` comes to zero in a divisor, as in a fall into the centre"),
        (lambda: orbit("-1 / r^2", 1), 1, "fall into the centre"),
        (lambda: particle("log(x)"), (math.pi / 2) ** 0.5, "logarithm of zero"),
        (lambda: particle("sqrt(x)"), 32**0.5 / 3, "`sqrt(x)` would be the root of a negative number"),
        (lambda: particle("x^2 / 2", define={"u": "sqrt(x)"}), math.pi / 2, "root of a negative number"),
        (hemisphere, math.pi / 4, "root of a negative number"),
        (lambda: particle("-x^4 / 2", rate=1), 1, "x runs away"),
        (lambda: particle("-x^2 / 2", rate=1), 172, "x runs away"),
        (
            lambda: define(coordinates={"x": 1}, lagrangian="x^2 x'^2 / 2 - x"),
            8**0.5 / 3,
            "singular there, with no inertia for x",
        ),
        (lambda: particle("x^2 / 2", dissipation="0.3 abs(x')"), 2 * math.pi, "dry friction"),
    ],
)
def test_it_stops_keeps_what_it_has_and_says_why(make, time, cause):
    with pytest.raises(ValueError, match="the motion stops at t = ") as caught:
        simulate(make(), 400, 0.05)
    stop, run = caught.value, caught.value.run
    assert cause in str(stop) and stop.t == pytest.approx(time, rel=0.01 if time > 100 else 1e-4)
    assert stop.t - 0.051 < run["t"][-1] <= stop.t and all(np.isfinite(column).all() for column in run.values())


@pytest.mark.parametrize(
    ("kinetic", "says"),
    [
        ("x'^2", "the coordinate y has no inertia"),
        ("x'^2 + y'", "the coordinate y has no inertia"),
        ("x'^2 + y'^2 (sin(x)^2 + cos(x)^2 - 1)", "the coordinate y has no inertia"),
        ("x'^2 + (x - 0.7)^2 y'^2", "the coordinate y has no inertia at the start"),
        ("(x' + y')^2", "x and y can move together with no inertia"),
    ],
)
def test_no_inertia_is_refused_by_name(kinetic, says):
    with pytest.raises(ValueError, match=says):
        define(coordinates={"x": 0.7, "y": 1}, kinetic=kinetic, potential="x^2 + y^2")


def test_a_definition_that_only_a_start_uses_may_lose_its_value():
    """The speed at the energy E has no value beyond x = 1, which a start with more energy passes."""
    system = define(
        coordinates={"x": {"value": 0, "start_rate": "speed"}},
        constants={"E": 0.5},
        define={"speed": {"formula": "sqrt(2 E - x^2)", "column": False}},
        kinetic="x_dot^2 / 2",
        potential="x^2 / 2",
    )
    assert simulate(system.changed(x_dot=2), 3, 3)["x"][-1] == pytest.approx(2 * math.sin(3), rel=1e-10)
