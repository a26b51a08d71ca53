"""Impacts, bounces that die away, and contacts that open, against closed forms."""

import math

import numpy as np
import pytest
from contacts import G, assert_lawful, ball, on_floor, planar_body, times_of
from mechanisms import close, moving, pendulum
from pytest import approx

from physics import define, simulate


@pytest.mark.parametrize("restitution", [0, 0.3, 0.9, pytest.param(0.995, marks=pytest.mark.long)])
@pytest.mark.parametrize(("height", "floor"), [(1, 0), (1e-3, 7), (1e9, -1e9)])
def test_bounces_end_in_rest_at_the_time_of_their_limit(restitution, height, floor):
    limit = math.sqrt(2 * height / G) * (1 + restitution) / (1 - restitution)
    run = simulate(ball(floor + height, restitution, gap=f"z - ({floor})"), 1.5 * limit, limit / 20)
    assert times_of(run, "floor_closes")[-1] == approx(limit, rel=1e-6)
    assert (run["z_dot"][-1], run["floor_normal"][-1], run["dissipated"][-1]) == (
        0,
        approx(G),
        approx(G * height, rel=1e-9),
    )
    assert np.ptp(run["z"][-5:]) == 0


@pytest.mark.long
def test_bounces_that_are_nearly_elastic_take_bounded_work():
    speed, restitution = 1.45e-4, 0.9999
    run = simulate(ball(1, restitution, speed, gap="z - 1"), 0.5, 0.1)
    assert run["floor_impacts"][-1] < 1000
    assert times_of(run, "floor_closes")[-1] == approx(2 * speed / G / (1 - restitution), rel=1e-6)


def test_an_elastic_ball_keeps_its_height():
    run = simulate(ball(1, 1), 100, 0.37)
    fall = math.sqrt(2 / G)
    close(run["z"], 1 - G / 2 * ((run["t"] + fall) % (2 * fall) - fall) ** 2)


@pytest.mark.parametrize(("excess", "impacts"), [(1e-9, 1), (-1e-9, 0), (0, 0)])
def test_a_ceiling_that_is_barely_reached(excess, impacts):
    run = simulate(ball(0, 0.5, math.sqrt(2 * G * (1 + excess)), gap="1 - z"), 1, 0.1)
    assert run["floor_impacts"][-1] == impacts
    assert_lawful(run)


def test_a_pendulum_that_has_stopped_dead_at_a_wall_returns_without_an_impact():
    swinging = define(kinetic="x_dot^2 / 2", potential="x^2 / 2", coordinates={"x": 2}, contacts={"wall": "x + 1"})
    run = simulate(swinging, 200, 0.5)
    after = run["t"] > 2 * math.pi / 3
    close(run["x"][after], -np.cos(run["t"][after] - 2 * math.pi / 3))
    assert run["wall_impacts"][-1] == 1


def test_a_start_in_contact_rests_leaves_or_is_hit():
    resting, leaving, hit = (simulate(ball(0, 0.5, speed), 0.1, 0.1) for speed in (0, 2, -2))
    assert resting["floor_normal"].tolist() == [G, G] and not resting.events and not leaving.events
    assert hit["z_dot"] == approx([-2, 1 - 0.1 * G]) and hit["floor_impulse"][-1] == approx(3)


def test_a_slack_string_flies_through_its_starting_point():
    system = define(
        gravity=1,
        coordinates={"x": moving(0, math.sqrt(3.5)), "z": -1},
        points={"bob": {"mass": 1, "at": ["x", 0, "z"]}},
        contacts={"string": "1 - hypot(x, z)"},
    )
    slack, taut, *_ = (run := simulate(system, 5, 0.1)).events
    assert (slack.name, slack.before["x"], slack.before["z"]) == (
        "string_opens",
        approx(0.75**0.5, abs=1e-10),
        approx(0.5, abs=1e-10),
    )
    assert (taut.name, taut.t - slack.t, taut.before["x"]) == (
        "string_closes",
        approx(6**0.5, abs=1e-9),
        approx(0, abs=1e-9),
    )
    assert taut.after["x_dot"] == approx(-(0.125**0.5), abs=1e-9)
    assert_lawful(run)


def test_a_bob_dropped_from_the_pivot_of_its_string():
    system = define(
        gravity=2,
        coordinates={"x": 0, "z": 0},
        points={"bob": {"mass": 1, "at": ["x", 0, "z"]}},
        contacts={"string": "1 - hypot(x, z)"},
    )
    run = simulate(system, 2, 0.3)
    close(run["z"], -(np.minimum(run["t"], 1) ** 2))


def test_a_shaken_table_throws_a_ball_off_when_it_falls_faster_than_g():
    run = simulate(ball(0, 0, 0.1 * 20, gap="z - 0.1 sin(20 t)"), 3, 0.01)
    assert times_of(run, "floor_opens")[0] == approx(math.asin(G / 40) / 20, rel=1e-10)
    assert_lawful(run)


def test_a_moving_bat_gives_its_work():
    run = simulate(ball(1, 0.5, gap="z - 2 t", gravity=0), 1, 1)
    assert [run[name][-1] for name in ("z_dot", "work", "dissipated")] == approx([3, 6, 1.5], rel=1e-12)


def row_of_balls(places, speeds, restitution, masses=None, order=1):
    count = range(len(places))
    return define(
        coordinates={f"x{k}": moving(places[k], speeds[k]) for k in count},
        points={f"b{k}": {"mass": masses[k] if masses else 1, "at": [f"x{k}", 0, 0]} for k in count},
        contacts={f"c{k}": {"gap": f"x{k} - x{k - 1} - 1", "restitution": restitution} for k in count[1:][::order]},
    )


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("places", "speeds", "restitution", "after"),
    [
        ([-1, 0, 2, 3, 4], [1, 1, 0, 0, 0], 1, [0, 0, 0, 1, 1]),
        ([-2, 0, 2], [1, 0, -1], 0.5, [-0.5, 0, 0.5]),
        ([-1, 1, 2, 3], [1, 0, 0, 0], 0, [0.25] * 4),
        ([-2, 0, 1.5], [2, 0, -1], 0.05, [1 / 3] * 3),  # an inelastic collapse
    ],
)
def test_balls_in_a_row(places, speeds, restitution, after, order):
    run = simulate(row_of_balls(places, speeds, restitution, order=order), 20, 1)
    close([run[f"x{k}_dot"][-1] for k in range(len(places))], after)
    assert_lawful(run, 10)


def test_a_light_ball_on_a_heavy_one_leaves_at_three_times_its_speed():
    system = define(
        gravity=2,
        coordinates={"low": 1, "high": 2},
        points={"a": {"mass": 1e10, "at": [0, 0, "low"]}, "b": {"mass": 1, "at": [0, 0, "high"]}},
        contacts={"floor": {"gap": "low", "restitution": 1}, "between": {"gap": "high - low - 1", "restitution": 1}},
    )
    assert simulate(system, 1.5, 0.5)["high_dot"][-1] == approx(6 - 1, rel=1e-9)


def test_a_block_that_bears_a_load_stays_down_while_a_ball_bounces_on_it():
    system = define(
        gravity=2,
        coordinates={"low": 0, "high": 2},
        points={"a": {"mass": 1, "at": [0, 0, "low"]}, "b": {"mass": 1, "at": [0, 0, "high"]}},
        contacts={"floor": {"gap": "low", "restitution": 1}, "between": {"gap": "high - low - 1", "restitution": 0.5}},
    )
    run = simulate(system, 1.25, 0.25)
    assert run["high_dot"][-1] == approx(0.5) and not run["low"].any() and not run["floor_impacts"].any()


def test_a_rod_that_lands_flat_bounces_flat():
    contacts = {name: on_floor(name, 0.3, 0.5) for name in ("left", "right")}
    run = simulate(planar_body({"left": (-1, 0), "right": (1, 0)}, contacts, (0, 0.5, 0), 1 / 3), 4, 0.25)
    assert abs(run["a"]).max() < 1e-12 and run["z_dot"][5] == approx(0.25) and run["left_normal"][-1] == approx(0.5)
    assert times_of(run, "left_closes")[-1] == approx(3, rel=1e-6)


def test_a_rocking_block_loses_speed_by_housners_ratio_and_comes_to_rest():
    width, height, tilt = 0.25, 1, 0.1
    corners = {"left": (-width, -height), "right": (width, -height)}
    start = 0, width * math.sin(tilt) + height * math.cos(tilt), tilt
    contacts = {name: on_floor(name, 2) for name in corners}
    run = simulate(planar_body(corners, contacts, start, (width**2 + height**2) / 3), 25, 0.1)
    hit = next(one for one in run.events if one.name == "left_closes")
    assert hit.after["a_dot"] / hit.before["a_dot"] == approx(1 - 1.5 * width**2 / (width**2 + height**2), rel=1e-10)
    assert [run[name][-1] for name in ("a_dot", "left_normal", "right_normal", "left_friction")] == approx(
        [0, 0.5, 0.5, 0], abs=1e-12
    )
    assert_lawful(run)


def test_a_pendulum_on_a_constraint_bounces_off_a_wall():
    run = simulate(pendulum(contacts={"wall": {"gap": "x", "restitution": 0.5}}), 3, 0.1)
    hit = run.events[0]
    assert [hit.before["x_dot"], hit.after["x_dot"]] == approx([-(1.2**0.5), 0.3**0.5], rel=1e-10)
    close(np.hypot(run["x"], run["z"]), 1)


def test_a_hamiltonian_bounces_too():
    system = define(
        hamiltonian="p_z^2 / 6 + 6 z", coordinates={"z": 1}, contacts={"floor": {"gap": "z", "restitution": 0.5}}
    )
    run = simulate(system, 4, 0.25)
    assert [run["p_z"][5], run["floor_normal"][-1], run["dissipated"][-1]] == approx([1.5, 6, 6], rel=1e-10)


def test_an_event_can_kick_a_ball_off_the_floor_and_count_its_impacts():
    events = {"kick": {"when": "t > 1", "set": {"z_dot": G}}, "done": {"when": "floor_impacts >= 2", "stop": True}}
    run = simulate(ball(0, 0.5, events=events), 10, 1)
    assert [(one.name, one.t) for one in run.events[:3]] == [
        ("kick", approx(1)),
        ("floor_opens", approx(1)),
        ("floor_closes", approx(3)),
    ]
    assert run.outcome.t == approx(4, rel=1e-12)


def kanes_pendulum(restitution, friction):
    """Two uniform rods of 3 kg and 2 m, whose free end strikes the ground. It is from Kane and Levinson's Dynamics."""
    first, second = math.radians(20), math.radians(30)
    rod = {"mass": 3, "inertia": [1, 1, 0]}
    return define(
        coordinates={"a": moving(first, -0.1), "b": moving(second, -0.2)},
        bodies={
            "upper": {**rod, "at": ["sin(a)", 0, "-cos(a)"], "turn": [["y", "-a"]]},
            "lower": {**rod, "at": ["2 sin(a) + sin(b)", 0, "-2 cos(a) - cos(b)"], "turn": [["y", "-b"]]},
        },
        points={"end": {"on": "lower", "at": [0, 0, -1]}},
        contacts={
            "ground": {
                "gap": f"end_z + {2 * math.cos(first) + 2 * math.cos(second)}",
                "slip": "end_x_dot",
                "restitution": restitution,
                "friction": friction,
            }
        },
    )


@pytest.mark.parametrize(("restitution", "friction"), [(0.5, 0.5), (0.7, 0.5), (1, 0.5), (0.7, 2)])
def test_kanes_double_pendulum_follows_stronges_law_where_newtons_would_gain_energy(restitution, friction):
    hit = simulate(kanes_pendulum(restitution, friction), 0.01, 0.01).events[0]
    first, second = math.radians(20), math.radians(30)
    coupling = 6 * math.cos(first - second)
    rows = 2 * np.array([[math.sin(first), math.sin(second)], [math.cos(first), math.cos(second)]])
    (normal, mixed), (_, along) = rows @ np.linalg.solve([[16, coupling], [coupling, 4]], rows.T)
    # The slip slows, and then sticks or turns back. The gap's rate is linear in the normal impulse in each stage.
    speed, slip = rows @ [-0.1, -0.2]
    early, late = normal + friction * mixed, normal - min(friction, mixed / along) * mixed
    at_turn = speed - early * slip / (mixed + friction * along)
    compression, given_back = speed**2 / (2 * early), at_turn**2 / (2 * early)
    assert at_turn > 0
    expected = math.sqrt(at_turn**2 + 2 * late * (restitution**2 * compression - given_back))
    if restitution**2 * compression < given_back:
        expected = restitution * -speed
    assert rows[0] @ [hit.after["a_dot"], hit.after["b_dot"]] == approx(expected, rel=1e-9)
    assert hit.after["energy"] <= hit.before["energy"]


def test_the_woodpecker_falls_by_the_published_distance_from_jam_to_jam():
    sleeve = {"slip": "y_dot + 0.0031 a_dot", "friction": 0.3}
    system = define(
        kinetic="(3e-4 y_dot^2 + 5e-9 a_dot^2 + 7e-7 b_dot^2 + 4.5e-3 (y_dot + 0.01 a_dot + 0.015 b_dot)^2) / 2",
        potential="0.0056 (a - b)^2 / 2 + 9.81 (3e-4 y + 4.5e-3 (y + 0.01 a + 0.015 b))",
        coordinates={"y": moving(0, -0.3411), "a": -0.10344, "b": moving(-0.2788, -7.4583)},
        contacts={
            "beak": {
                "gap": "0.0024 - 0.02 b",
                "slip": "y_dot + 0.01 a_dot - 0.0051 b_dot",
                "friction": 0.3,
                "restitution": 0.5,
            },
            "upper": {"gap": "0.0006 + 0.0058 a", **sleeve},
            "lower": {"gap": "0.0006 - 0.0058 a", **sleeve},
        },
    )
    run = simulate(system, 0.8, 0.002)
    pecks = [one.before["y"] for one in run.events if one.name == "beak_closes"]
    assert pecks[-2] - pecks[-1] == approx(0.0195, rel=0.015)
    assert_lawful(run, 0.01)
