"""Sticking, slipping and rolling, redundant contacts and Painlevé's paradox, against closed forms."""

import math

import numpy as np
import pytest
from contacts import assert_lawful, block, on_floor, planar_body, puck, times_of
from mechanisms import close, moving, solved
from pytest import approx
from scipy.integrate import solve_ivp

from physics import define, simulate


def test_a_growing_push_breaks_static_friction_and_then_meets_sliding_friction():
    run = simulate(block(0.3, 0.5, forces={"x": "t"}), 2, 0.125)
    sliding = np.maximum(run["t"] - 0.5, 0)
    close(run["x_dot"], 0.2 * sliding + sliding**2 / 2)
    assert times_of(run, "table_slips") == [approx(0.5, rel=1e-10)]


@pytest.mark.parametrize(("excess", "moves"), [(0, False), (-1e-9, False), (1e-9, True)])
def test_a_block_at_the_edge_of_slipping(excess, moves):
    run = simulate(block(0.2, 0.3, forces={"x": 0.3 + excess}), 1000, 100)
    close(run["x"], moves * (0.1 + excess) * run["t"] ** 2 / 2, 1e-12 * moves)


def test_a_push_that_barely_passes_the_limit_moves_the_block():
    run = simulate(block(0.5, forces={"x": "0.5 (1 + 1e-6) sin(t)"}), 3, 1)
    half = math.acos(1 / (1 + 1e-6))
    assert [one.t for one in run.events] == approx([math.pi / 2 - half, math.pi / 2 + 2 * half], abs=1e-8)
    assert run["x"][-1] == approx(0.5 * 9 / 8 * half**4, rel=1e-4)


def test_stick_and_slip_on_a_belt_has_its_period():
    run = simulate(block(0.3, 0.5, "x_dot - 0.1", 0.1, potential="x^2 / 2"), 40, 0.1)
    period = 2 * 0.2 / 0.1 + 2 * math.pi - 2 * math.atan(0.2 / 0.1)
    assert np.diff(times_of(run, "table_slips")) == approx(period, rel=1e-10)
    assert_lawful(run)


def test_a_rough_patch_stops_a_block():
    run = simulate(block("0.5 step(x - 1)", x_dot=1), 5, 1)
    assert (run["x"][-1], times_of(run, "table_sticks")) == (approx(2, rel=1e-12), [approx(3, rel=1e-12)])


@pytest.mark.parametrize(("push", "upper", "lower"), [(0.3, 0, 0), (1, 0.2, 0.2), (3, 0.5, 1.9)])
def test_two_stacked_blocks_are_decided_together(push, upper, lower):
    system = define(
        gravity=1,
        coordinates={"x1": 0, "z1": 0, "x2": 0, "z2": 1},
        points={"a": {"mass": 1, "at": ["x1", 0, "z1"]}, "b": {"mass": 1, "at": ["x2", 0, "z2"]}},
        forces={"a": [push, 0, 0]},
        contacts={
            "floor": {"gap": "z1", "slip": "x1_dot", "friction": 0.3},
            "between": {"gap": "z2 - z1 - 1", "slip": "x2_dot - x1_dot", "friction": 0.5},
        },
    )
    run = simulate(system, 1, 1)
    assert [run["x2_dot"][-1], run["x1_dot"][-1]] == approx([upper, lower], abs=1e-12)


def test_a_rough_block_slides_down_a_free_wedge():
    angle, friction, mass = 0.6, 0.2, 3
    sin, cos = math.sin(angle), math.cos(angle)
    system = define(
        gravity=1,
        coordinates={"X": 0, "x": 0, "z": 0},
        constants={"s": sin, "c": cos},
        points={"wedge": {"mass": mass, "at": ["X", 0, 0]}, "b": {"mass": 1, "at": ["x", 0, "z"]}},
        contacts={"face": {"gap": "z c + (x - X) s", "slip": "(x_dot - X_dot) c - z_dot s", "friction": friction}},
    )
    run, normal = simulate(system, 1, 1), cos / (1 + sin * (sin - friction * cos) / mass)
    assert [run["face_normal"][-1], run["X_dot"][-1]] == approx(
        [normal, -normal * (sin - friction * cos) / mass], rel=1e-11
    )


def test_a_ball_rolls_off_a_rough_dome_slipping_just_before_it_leaves():
    system = define(
        gravity=1,
        coordinates={"a": 0.01, "r": 1, "spin": 0},
        bodies={
            "ball": {
                "mass": 1,
                "solid": "sphere",
                "radius": 0.2,
                "at": ["r sin(a)", 0, "r cos(a)"],
                "turn": [["y", "spin"]],
            }
        },
        contacts={"dome": {"gap": "r - 1", "slip": "r a_dot - 0.2 spin_dot", "friction": 0.5}},
    )
    slips, opens = (run := simulate(system, 8, 0.1)).events
    angle = slips.before["a"]
    assert 2 * math.sin(angle) == approx(0.5 * (17 * math.cos(angle) - 10 * math.cos(0.01)), rel=1e-9)
    assert opens.name == "dome_opens" and opens.before["a_dot"] ** 2 == approx(math.cos(opens.before["a"]), rel=1e-9)
    assert_lawful(run)


# On a surface


def test_a_slip_that_turns_as_it_dies():
    """With a side force f along x that is below the friction μ, the sum μ v + f v_x falls at the rate μ² − f²."""
    run = simulate(puck(1, (0.6, 0), (0, 1)), 3, 0.25)
    assert times_of(run, "table_sticks") == [approx(1 / (1 - 0.36), rel=1e-9)]
    assert [run["x"][-1], run["y"][-1]] == approx([0.6 / (4 * 0.64), 2 / (4 - 0.36)], rel=1e-9)
    assert np.ptp(run["x"][-4:]) == 0
    assert_lawful(run)


def test_a_puck_pushed_across_a_slope_at_the_angle_of_friction_keeps_half_its_speed():
    run = simulate(puck(1, (1, 0), (0, 1)), 20, 5)
    close(np.hypot(run["x_dot"], run["y_dot"]) + run["x_dot"], 1)
    assert run["x_dot"][-1] == approx(0.5, rel=1e-9)


@pytest.mark.parametrize("static", [1, 1.2])
def test_a_turning_force_starts_a_slip_from_rest(static):
    run = simulate(puck(1, ("t cos(t)", "t sin(t)"), static=static), 3, 0.25)
    assert times_of(run, "table_slips") == [approx(static, rel=1e-10)]

    def slope(t, y):
        return [*y[2:], *(t * np.array([math.cos(t), math.sin(t)]) - y[2:] / math.hypot(*y[2:]))]

    soon = 1e-6
    speed = (static - 1) * soon + soon**2 / 2
    start, times = [0, 0, speed * math.cos(static), speed * math.sin(static)], run["t"][run["t"] > static]
    expected = solve_ivp(slope, (static + soon, 3), start, "Radau", times, rtol=1e-11, atol=1e-17).y
    close([run[name][-len(times) :] for name in ("x", "y", "x_dot", "y_dot")], expected)


def test_a_spinning_ball_curves_and_then_rolls_straight():
    system = define(
        gravity=1,
        coordinates={"x": moving(0, 1), "y": 0, "z": 1},
        bodies={
            "b": {
                "mass": 1,
                "solid": "sphere",
                "radius": 1,
                "at": ["x", "y", "z"],
                "turn": "free",
                "omega_x": 2,
                "omega_z": 3,
            }
        },
        contacts={"cloth": {"gap": "z - 1", "slip": ["x_dot - b_omega_y", "y_dot + b_omega_x"], "friction": 0.2}},
    )
    run = simulate(system, 5, 1)
    assert times_of(run, "cloth_sticks") == [approx(5**0.5 / 3.5 / 0.2, rel=1e-10)]
    assert [run[name][-1] for name in ("x_dot", "y_dot", "b_omega_z")] == approx([5 / 7, -4 / 7, 3], rel=1e-10)


def test_a_puck_flies_off_a_turntable_that_speeds_up():
    system = define(
        gravity=1,
        coordinates={"x": 1, "y": 0, "z": 0},
        points={"puck": {"mass": 1, "at": ["x", "y", "z"]}},
        contacts={"table": {"gap": "z", "slip": ["x_dot + 0.3 t y", "y_dot - 0.3 t x"], "friction": 0.5}},
    )
    run = simulate(system, 4, 0.1)
    assert times_of(run, "table_slips") == [approx(0.4**0.5 / 0.3, rel=1e-9)]
    assert_lawful(run)


# Redundant contacts


def ladder(tilt, floor, wall, **keys):
    contacts = {"floor": on_floor("foot", floor), "wall": {"gap": "head_x", "slip": "head_z_dot", "friction": wall}}
    start = math.sin(tilt), math.cos(tilt), -tilt
    return planar_body({"head": (0, 1), "foot": (0, -1)}, contacts, start, 1 / 3, **keys)


@pytest.mark.parametrize("share", [0.3, 0.9, 1 - 1e-7])
def test_a_standing_ladder_has_the_least_forces_that_hold_it(share):
    floor, wall = 0.4, 0.3
    slope = share * 2 * floor / (1 - floor * wall)
    run = simulate(ladder(math.atan(slope), floor, wall), 100, 50)
    assert not run.events and abs(run["a"] - run["a"][0]).max() < 1e-13
    # With the wall's friction f, the wall's normal force is (½ − f) tan θ.
    least = (1 + slope**2) / (2 + 2 * slope**2)
    expected = np.clip(
        least, (slope / 2 - floor) / (slope - floor) if slope > floor else 0, wall * slope / 2 / (1 + wall * slope)
    )
    assert run["wall_friction"] == approx(expected, rel=1e-9)
    assert_lawful(run)


def test_a_ladder_slips_at_both_ends_when_a_climber_has_gone_far_enough():
    floor, wall, tilt = 0.4, 0.3, 0.6
    run = simulate(ladder(tilt, floor, wall, torques={"b": [0, "-0.1 t", 0]}), 6, 0.1)
    normal = floor / (1 + floor * wall)
    limit = 2 * normal * (math.cos(tilt) + wall * math.sin(tilt)) - math.sin(tilt)
    assert times_of(run, "floor_slips")[0] == times_of(run, "wall_slips")[0] == approx(10 * limit, rel=1e-9)
    assert_lawful(run)


def table(load, force=(0, 0, 0), friction=None, spin=0, speed=0):
    """Its legs are at (±1, ±1), and a torque moves its weight to `load`."""
    legs = {f"leg{k}": place for k, place in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)])}
    slips = {
        name: {"slip": [f"{name}_x_dot", f"{name}_y_dot"], "friction": friction} if friction else {} for name in legs
    }
    return define(
        gravity=1,
        coordinates={"x": moving(0, speed), "y": 0, "z": 0.5},
        bodies={"top": {"mass": 1, "inertia": [1, 1, 1.5], "at": ["x", "y", "z"], "turn": "free", "omega_z": spin}},
        points={name: {"on": "top", "at": [*place, -0.5]} for name, place in legs.items()},
        forces={"top": list(force)},
        torques={"top": [f"-{load}", load, 0]},
        contacts={name: {"gap": f"{name}_z", **slips[name]} for name in legs},
    )


def test_a_table_shares_its_load_until_a_leg_would_pull_and_then_tips():
    run = simulate(table("t / 2"), 2.4, 0.2)
    load, is_level = run["t"] / 2, run["t"] < 1.9
    far = np.maximum(0.25 - load / 2, 0)
    close(run["leg2_normal"][is_level], far[is_level])
    close(run["leg0_normal"][is_level], (far + load)[is_level])
    assert abs(run["z"][is_level] - 0.5).max() < 1e-13 and times_of(run, "leg1_opens") == [approx(2, rel=1e-9)]
    assert_lawful(run)


@pytest.mark.long
def test_a_table_on_four_rough_legs_sticks_and_then_slides_as_one():
    run = simulate(table(0, ("0.6 t", "0.8 t", 0), 0.5), 1, 0.125)
    close(np.hypot(run["x_dot"], run["y_dot"]), np.maximum(run["t"] - 0.5, 0) ** 2 / 2, 1e-8)
    assert_lawful(run)


@pytest.mark.long
def test_a_spinning_table_stops():
    run = simulate(table(0, friction=0.5, spin=1), 3, 0.5)
    assert (
        times_of(run, "leg0_sticks") == [approx(1.5 / (0.5 * 2**0.5), rel=1e-9)] and abs(run["top_omega_z"][-1]) < 1e-14
    )


@pytest.mark.long
def test_a_table_that_slides_and_spins_comes_to_rest():
    run = simulate(table(0, friction=0.5, spin=1, speed=1), 5, 0.1)
    assert run["kinetic"][-1] < 1e-28
    assert_lawful(run)


def test_a_bead_slides_down_a_rough_hoop():
    system = define(
        kinetic="a_dot^2 / 2",
        potential="-cos(a)",
        coordinates={"a": 1.5},
        contacts={"hoop": {"normal": "abs(a_dot^2 + cos(a))", "slip": "a_dot", "friction": 0.2}},
    )
    run = simulate(system, 2.5, 0.25)
    close(
        run["a"],
        solved(lambda t, y: [y[1], -math.sin(y[0]) + 0.2 * (y[1] ** 2 + math.cos(y[0]))], [1.5, 0], run["t"])[0],
    )


# Painlevé's rod


def painleves_rod(friction, angle, speed, spin=0):
    """Its lower end slides on the floor, behind its centre if the speed is positive."""
    rates = speed + spin * math.cos(angle), -spin * math.sin(angle), spin
    return planar_body(
        {"tip": (0, -1)}, {"floor": on_floor("tip", friction)}, (0, math.cos(angle), angle), 1 / 3, rates
    )


def test_painleves_rod_slides_below_the_critical_friction():
    angle, friction = 0.46, 1.3
    run = simulate(painleves_rod(friction, angle, -5), 0.2, 0.1)
    assert run["floor_normal"][0] == approx(
        1 / (1 + 3 * math.sin(angle) * (math.sin(angle) - friction * math.cos(angle)))
    )
    assert_lawful(run)


@pytest.mark.parametrize(("spin", "words"), [(0, "no motion"), (2, "more than one motion")])
def test_painleves_rod_cannot_start_in_its_paradox(spin, words):
    with pytest.raises(ValueError, match=f"{words}.*Painlevé"):
        painleves_rod(2, 0.46, -5, spin)


def test_painleves_rod_never_hangs_on_its_way_into_the_paradox():
    try:
        run = simulate(painleves_rod(2, 0.1, -20, 0.3), 3, 0.01)
    except ValueError as stop:
        assert "Painlevé" in str(stop)
        run = stop.run
    assert_lawful(run)
