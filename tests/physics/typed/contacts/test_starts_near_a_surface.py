"""A start that is dragged or typed onto a surface lands on it, and one just above it is paced like one on it."""

import math

import numpy as np
import pytest
from contacts import G, ball

from physics import define, simulate
from physics.solver.scales import scales
from physics.typed.dynamics.point_positions import coordinates_towards


def dome(height=0.0, **contact):
    return define(
        gravity=10,
        coordinates={"x": 0.6 * (1 + height), "z": 0.8 * (1 + height)},
        points={"puck": {"mass": 1, "at": ["x", 0, "z"]}},
        contacts={"dome": {"gap": "hypot(x, z) - 1", **contact}},
    )


@pytest.mark.parametrize("goal", [(0.3, 0.4), (0.1, 0.9), (-0.5, 0.2)])
def test_a_puck_that_is_dragged_into_a_dome_ends_on_it(goal):
    system = dome()
    position = [system.equations.scope.meanings[f"puck_{axis}"].term for axis in "xyz"]
    eye, ray = np.array([goal[0], -5, goal[1]]), np.array([0, 1.0, 0])
    found = coordinates_towards(system, position, system.start_point.coordinates, eye, ray)
    assert math.hypot(*found) == pytest.approx(1, abs=1e-14)


@pytest.mark.parametrize(("height", "restitution"), [(1e-8, 0), (1e-4, 0), (1e-6, 0.5)])
def test_a_tiny_fall_onto_a_dome_does_not_set_the_pace_of_the_slide(height, restitution):
    system = dome(height, restitution=restitution)
    assert 1 < scales(system).rate < 10  # √(g / R) is about 3 rad/s
    run = simulate(system, 0.3, 0.3)
    assert run["x"][-1] == pytest.approx(simulate(dome(), 0.3, 0.3)["x"][-1], abs=3 * math.sqrt(height))


def test_a_tiny_fall_sets_the_pace_if_nothing_follows_it():
    assert scales(ball().changed(z=1e-6)).rate > math.sqrt(G / 1e-6) / 3
