"""A corner in a gap is an impact or a take-off, and a surface whose speed jumps makes a stuck contact slip."""

import math

import numpy as np
import pytest
from contacts import assert_lawful, block, times_of

from physics import define, simulate


def on_ground(height, x, speed, **contact):
    """A unit mass that starts on the level part of the ground z = height(x), with unit gravity."""
    return define(
        gravity=1,
        coordinates={"x": {"value": x, "rate": speed}, "z": 0},
        points={"bob": {"mass": 1, "at": ["x", 0, "z"]}},
        contacts={"ground": {"gap": f"z - ({height})", **contact}},
    )


@pytest.mark.parametrize("x", [-1, 0])
def test_a_block_that_meets_a_ramp_keeps_only_its_speed_along_it(x):
    run = simulate(on_ground("0.75 max(x, 0)", x, 2), 12, 0.01)
    assert_lawful(run)
    # Each time that it passes the corner its speed falls by cos α = 0.8.
    assert times_of(run, "ground_closes") == pytest.approx([-x / 2, -x / 2 + 2 * 1.6 / 0.6], abs=1e-10)
    assert run["x_dot"][-1] == pytest.approx(-2 * 0.8**2, abs=1e-10)


def test_a_block_flies_off_the_brow_of_a_slope():
    run = simulate(on_ground("-0.75 max(x, 0)", -1, 2), 4, 0.01)
    assert_lawful(run)
    assert times_of(run, "ground_opens") == pytest.approx([0.5], abs=1e-10)
    assert times_of(run, "ground_closes") == pytest.approx([0.5 + 2 * 2 * 0.75], abs=1e-10)


def test_a_block_that_settles_in_a_groove_is_told_to_use_two_contacts():
    with pytest.raises(ValueError, match="a contact for each side"):
        simulate(on_ground("0.5 abs(x)", 0, 0.5), 40, 1)


@pytest.mark.parametrize(
    "belt",
    [
        {"slip": "x_dot - 2 step(t - 1)"},
        {"slip": "x_dot - v", "variables": {"v": 0}, "events": {"on": {"when": "t > 1", "set": {"v": 2}}}},
        {"slip": "x_dot - 2 on_count", "events": {"on": "t > 1"}},
    ],
)
def test_a_belt_that_starts_at_once_slips_under_its_load(belt):
    run = simulate(block(0.5, **belt), 7, 0.25)
    assert run["x_dot"] == pytest.approx(np.clip((run["t"] - 1) / 2, 0, 2), abs=1e-10)
    assert (run["dissipated"][-1], run["work"][-1]) == pytest.approx((2, 4), abs=1e-10)


def test_a_table_that_stops_dead_throws_its_load_up():
    system = define(
        gravity=1,
        coordinates={"z": {"value": 0, "rate": 2}},
        points={"bob": {"mass": 1, "at": [0, 0, "z"]}},
        contacts={"table": "z - 2 min(t, 1)"},
    )
    run = simulate(system, 6, 0.25)
    assert run["z"].max() == pytest.approx(4, abs=1e-10)
    assert times_of(run, "table_closes") == pytest.approx([5], abs=1e-10) and math.isclose(run["z"][-1], 2)
