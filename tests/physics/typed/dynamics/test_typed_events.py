"""Events of typed systems: when they happen, what they set, and what is measured at them."""

import math

import numpy as np
import pytest
from mechanisms import ball, close, moving, pendulum, pendulum_angles
from typed import particle

from physics import define, ensemble, predict, simulate
from physics.solver.trajectory import Trajectory

LANDS = {"lands": {"when": "z < 0", "stop": True}}


def bounce(restitution, when="z < 0"):
    return {"bounce": {"when": when, "set": {"z_dot": f"-{restitution} z_dot"}}}


def times(run, name=None):
    return [event.t for event in run.events if name in (None, event.name)]


def swinging(events, **keys):
    """x = sin t."""
    return particle("x^2 / 2", 0, 1, events=events, **keys)


@pytest.mark.parametrize("depth", [1e-3, 1e-7, 1e-11])
def test_an_event_that_barely_happens(depth):
    run = simulate(swinging({"over": f"x > 1 - {depth}", "never": f"x > 1 + {depth}"}), 20, 10)
    first = math.pi / 2 - math.acos(1 - depth)
    assert times(run) == pytest.approx(first + math.tau * np.arange(3), abs=1e-12 / depth**0.5)
    assert (run["over_count"][-1], run["never_count"][-1]) == (3, 0)


@pytest.mark.parametrize(
    ("when", "sixths"),
    [
        ("x > 0.5 and x_dot < 0", [3]),
        ("x > 0.5 or x < -0.5", [1, 7]),
        ("abs(x) > 0.5", [1, 7]),
        ("-0.5 < x < 0.5", [5, 11]),
        ("(x > 0.5 or x < -0.5) and t > 1", [6 / math.pi, 7]),
        ("x > 0.5 or x_dot < 0", [1]),
        ("x > 0", []),
        ("x >= 0", []),
        ("x < 0", [6]),
        ("x <= 0", [6]),
        ("t > 0", []),
        ("x_ddot > 0.5", [7]),
        ("kinetic < potential", [1.5, 7.5]),
        ("step(x - 0.5) > 0.5", [1]),
    ],
)
def test_an_event_happens_each_time_that_its_condition_becomes_true(when, sixths):
    assert times(simulate(swinging({"e": when}), 6.2, 1)) == pytest.approx(np.array(sixths) * math.pi / 6, abs=1e-10)


def test_a_condition_that_changes_much_faster_than_the_motion_is_followed():
    assert simulate(swinging({"e": "sin(500 t) > 0.9"}), 0.2, 1)["e_count"][-1] == 16
    assert times(simulate(swinging({"e": "exp(-((t - 2) / 1e-4)^2) > 0.5"}), 3, 1)) == pytest.approx([2], abs=1e-3)


def test_periodic_kicks_make_the_standard_map():
    system = define(
        coordinates={"a": moving(1, 0.3)},
        constants={"K": 0.6},
        kinetic="a_dot^2 / 2",
        events={"kick": {"every": 1, "set": {"a_dot": "a_dot + K sin(a)"}}},
    )
    angle, rate, expected = 1, 0.3, []
    for _ in range(30):
        angle += rate
        rate += 0.6 * math.sin(angle)
        expected.append((angle, rate))
    run = simulate(system, 30.5, 0.5)
    close([(event.after["a"], event.after["a_dot"]) for event in run.events], expected)
    assert times(run) == pytest.approx(range(1, 31), abs=1e-13)
    close(run["work"], run["kinetic"] - 0.045)
    close(ensemble(system, 30.5, 0.5, K=[0.6, 0.1])["a"][0], run["a"])


@pytest.mark.parametrize(("start", "speed"), [(0, 1e-6), (1e-12, 1)])
def test_a_late_kick_may_be_far_larger_than_the_motion_before_it(start, speed):
    system = particle("x^2 / 2", start, 0, events={"kick": {"when": "t > 50", "set": {"x_dot": speed}}})
    run = simulate(system, 60, 1)
    close(run["x"], speed * np.sin(run["t"] - 50) * (run["t"] > 50))
    close(ensemble(system, 60, 1, x=[start, 2 * start])["x"][0], run["x"])


def test_all_new_values_come_from_the_old_ones():
    run = simulate(swinging({"swap": {"when": "t > 1", "set": {"x": "x_dot", "x_dot": "x"}}}), 2, 1)
    assert (run.events[0].after["x"], run.events[0].after["x_dot"]) == pytest.approx((math.cos(1), math.sin(1)))


def test_one_event_sets_off_another_at_the_same_instant():
    events = {"second": {"when": "n > 0.5", "set": {"x_dot": 0}}, "first": {"when": "x > 0.5", "set": {"n": 1}}}
    run = simulate(swinging(events, variables={"n": 0}), 3, 1)
    assert [event.name for event in run.events] == ["first", "second"] and times(run) == pytest.approx(
        [math.pi / 6] * 2
    )
    assert [event.before["n"] for event in run.events] == [0, 1]
    close(run["x"][-1], 0.5 * math.cos(3 - math.pi / 6))


def test_events_at_one_instant_all_happen():
    run = simulate(swinging({"a": {"every": 0.1}, "b": {"every": 0.3}, "c": "t > 0.6", "d": "2 t > 1.2"}), 1.25, 1)
    assert [run[f"{name}_count"][-1] for name in "abcd"] == [12, 4, 1, 1]


def test_a_ball_meets_both_walls_in_a_corner():
    events = {f"wall_{q}": {"when": f"{q} > 1", "set": {f"{q}_dot": f"-{q}_dot"}} for q in "xy"}
    start = {"x": moving(0, 1), "y": moving(0.7, 0.3)}
    run = simulate(define(coordinates=start, kinetic="x_dot^2 + y_dot^2", events=events), 2, 2)
    close([run["x"][-1], run["y"][-1]], [0, 0.7])


def test_a_rate_that_is_set_takes_the_others_along_the_constraints():
    wall = {"wall": {"when": "x < -0.28", "set": {"x_dot": "-x_dot"}}}
    run = simulate(pendulum(events=wall), 6, 0.1)
    first = run.events[0]
    assert first.after["z_dot"] == pytest.approx(-first.before["z_dot"]) and run["x"].min() > -0.28
    assert abs(run["work"]).max() < 1e-10 and np.ptp(run["energy"]) < 1e-10
    close(ensemble(pendulum(events=wall), 6, 0.1, x=[0.6, 0.5])["x"][0], run["x"])
    with pytest.raises(ValueError, match="break the constraints"):
        simulate(pendulum(events={"jump": {"when": "t > 1", "set": {"x": 0, "z": 0.5}}}), 2)


def test_a_string_goes_slack_sixty_degrees_from_the_top():
    keys = {"events": {"slack": {"when": "rod_force > 0", "stop": True}}}
    keys["predictions"] = {"height": {"measure": "z at slack"}, "pull": {"measure": "rod_force at slack"}}
    found = predict(pendulum(moving(0, 10.5**0.5), **keys))
    assert (found["height"], found["pull"]) == pytest.approx((0.5, 0), abs=1e-11)


def test_a_variable_may_release_a_string_from_a_peg():
    peg = {"peg": {"when": "x < 0", "set": {"l": 0.5, "h": -0.5}}}
    keys = {"constants": {"m": 2, "g": 3}, "variables": {"l": 1, "h": 0}, "events": peg}
    run = simulate(pendulum(constraints={"rod": "hypot(x, z - h) = l"}, **keys), 1.4, 0.1)
    since = run.events[0].t
    close(run["x"][-1], 0.5 * np.sin(pendulum_angles([1.4 - since], 0, -2 * 1.2**0.5, 6)[0, 0]))


def test_a_stop_is_a_result():
    run = simulate(ball(LANDS), 10, 0.3)
    assert run["t"] == pytest.approx([0, 0.3, 0.6, 0.9, 1]) and run["lands_count"].tolist() == [0, 0, 0, 0, 1]
    assert (run.outcome.status, run.outcome.t) == ("ended", pytest.approx(1)) and times(run) == [run.outcome.t]
    assert simulate(ball(LANDS), 10, 0.5)["t"] == pytest.approx([0, 0.5, 1])
    runs = ensemble(ball(LANDS), 3, 1.5, z=[1, 4, 16])
    assert not runs.failed.any() and [runs.outcome(k).t for k in range(3)] == pytest.approx([1, 2, 3])


@pytest.mark.parametrize("speed", [1e-6, 1, 1e6])
def test_a_ball_that_is_thrown_from_the_ground_lands(speed):
    system = ball(LANDS, 0, speed, predictions={"flight": {"measure": "t at lands"}})
    assert predict(system)["flight"] == pytest.approx(speed, rel=1e-12)


@pytest.mark.parametrize(("z", "rate"), [(0, -1), (0, 0)])
def test_no_event_happens_at_the_start(z, rate):
    run = simulate(ball(LANDS, z, rate), 1, 1)
    assert run["lands_count"][-1] == 0


@pytest.mark.long
@pytest.mark.parametrize("force", ["g", "g + z", "g cos(t)", "g t", "g sin(t) + z", "g t^2", "g t^3"])
def test_rounding_does_not_choose_the_side_on_which_a_ball_at_rest_leaves_its_level(force):
    keys = {"coordinates": {"z": 0}, "constants": {"g": 1}, "kinetic": "z_dot^2 / 2", "forces": {"z": f"-({force})"}}
    system, strengths = define(**keys, events={"sinks": "z < 0", "rises": "z > 0"}), np.geomspace(1e-3, 1e3, 8)
    assert not any(simulate(system.changed(g=g), 1, 1).events for g in strengths)
    runs = ensemble(system, 1, 1, g=strengths)
    assert not runs["sinks_count"].any() and not runs["rises_count"].any()


@pytest.mark.parametrize(("height", "drag"), [(1, 1e-12), (1, 1e-16), (0, 1e-14)])
def test_a_drag_that_is_all_but_zero_does_not_blur_an_early_event(height, drag):
    system = ball({"passes": f"z < {height - 1}"}, height, dissipation=f"{drag} z_dot^2")
    assert times(simulate(system, 2, 1)) == pytest.approx([1], abs=1e-11)
    close(ensemble(system, 2, 1, g=[2, 3])["z"][0], height - np.arange(3) ** 2)


def test_answers_at_events():
    predictions = {
        "third": {"measure": "t at bounce 3"},
        "speed": {"measure": "z_dot at the second bounce", "formula": "-sqrt(2 g z) / 2"},
        "late": {"measure": "t at bounce 500"},
    }
    found = predict(ball(bounce(0.5), predictions=predictions))
    assert (found["third"], found["speed"], found["speed_measured"]) == pytest.approx((2.5, -1, -1), abs=1e-12)
    assert found["late"] is None


def test_what_has_been_dissipated_can_be_measured_at_an_event():
    predictions = {"lost": {"measure": "dissipated at lands"}, "left": {"measure": "kinetic at lands"}}
    found = predict(ball(LANDS, dissipation="z_dot^2", predictions=predictions))
    assert found["lost"] + found["left"] == pytest.approx(2) and found["lost"] > 1


@pytest.mark.long
def test_what_an_event_has_cancelled_is_measured_as_zero():
    system = define(
        coordinates={"x": {"value": 0, "rate": 0.3}},
        kinetic="x_dot^2 / 2",
        events={"brake": {"every": 1, "set": {"x_dot": "x_dot - 0.1"}}},
        predictions={"slow": {"measure": "x_dot at brake 3"}, "still": {"measure": "x_dot at brake 4"}},
    )
    assert (predict(system)["slow"], predict(system)["still"]) == (pytest.approx(0.1), 0)


def test_a_prediction_that_does_not_apply_is_not_measured():
    system = define(
        coordinates={"x": {"value": 0, "rate": 2}},
        kinetic="x_dot^2 / 2",
        events={"arrives": {"when": "x > 1", "stop": True}},
        predictions={"time": {"formula": "1 / x_dot", "measure": "t at arrives", "when": "x = 0"}},
    )
    assert predict(system)["time_measured"] == pytest.approx(0.5)
    assert predict(system.changed(x=0.5))["time_measured"] is None


def test_an_event_that_never_happens_has_no_answer():
    assert predict(swinging({"far": "x > 2"}, predictions={"when": {"measure": "t at far"}}))["when"] is None
    assert predict(ball({"up": "z > 2"}, predictions={"when": {"measure": "t at up"}}))["when"] is None


@pytest.mark.parametrize("floor", [0, 1000])
@pytest.mark.parametrize("restitution", [0, 0.1, pytest.param(0.9, marks=pytest.mark.long)])
@pytest.mark.parametrize("also", ["", " and z_dot < 0"])
def test_bounces_that_die_away_stop_and_never_fall_through(restitution, floor, also):
    with pytest.raises(ValueError, match="bounce happens again and again") as caught:
        simulate(ball(bounce(restitution, f"z < {floor}{also}"), floor + 1), 100, 0.1)
    assert caught.value.t == pytest.approx((1 + restitution) / (1 - restitution), rel=1e-3)
    assert caught.value.run["z"].min() > floor - 1e-9


def test_an_event_that_switches_itself_off_may_stop_a_ball_dead_and_let_it_go():
    run = simulate(ball(bounce(0, "z < 0 and bounce_count < 1")), 3, 3)
    close(run["z"][-1], -4)


@pytest.mark.long
def test_many_balls_may_land_all_but_together():
    system = define(
        indices={"i": [1, 24]},
        coordinates={"z[i]": {"start": "1 + i / 1e11"}},
        lagrangian="sum(z[i]_dot^2 / 2 - 2 z[i], i)",
        events={"bounce[i]": {"when": "z[i] < 0", "set": {"z[i]_dot": "-z[i]_dot"}}},
    )
    run = simulate(system, 2, 2)
    assert len(run.events) == 24 and run["z24"][-1] == pytest.approx(1)


@pytest.mark.parametrize(("mass", "count"), [(1, 3), (1e2, 31), pytest.param(1e6, 3141, marks=pytest.mark.long)])
def test_two_blocks_and_a_wall_count_out_pi(mass, count):
    exchange = {"x_dot": "((1 - M) x_dot + 2 M y_dot) / (1 + M)", "y_dot": "((M - 1) y_dot + 2 x_dot) / (1 + M)"}
    system = define(
        coordinates={"x": 1, "y": moving(2, -1)},
        constants={"M": mass},
        kinetic="(x_dot^2 + M y_dot^2) / 2",
        events={"wall": {"when": "x < 0", "set": {"x_dot": "-x_dot"}}, "blocks": {"when": "y < x", "set": exchange}},
    )
    assert len(simulate(system, 100, 100).events) == count


def collision(lower, upper, restitution, ratio=1):
    """The event at which two masses on a line meet, of which the upper is so many times as heavy."""
    impulse = f"(1 + {restitution}) ({lower}_dot - {upper}_dot) / (1 + {ratio})"
    rates = {f"{lower}_dot": f"{lower}_dot - {ratio} {impulse}", f"{upper}_dot": f"{upper}_dot + {impulse}"}
    return {"when": f"{upper} < {lower}", "set": rates}


def stack_of_balls(restitution, ratio, gap=0):
    return define(
        coordinates={"z": 1, "top": 1 + gap},
        lagrangian=f"z_dot^2 / 2 - 2 z + {ratio} (top_dot^2 / 2 - 2 top)",
        events=bounce(restitution) | {"hit": collision("z", "top", restitution, ratio)},
    )


def test_a_ball_that_is_sent_back_into_the_floor_at_the_instant_of_its_bounce_bounces_again():
    system = stack_of_balls(1, 3)  # the floor, the hit, the floor and the hit take (−2, −2) to (−2, 2); then the floor
    run = simulate(system, 1.5, 1.5)
    # The balls then rise together and touching, so rounding decides whether they have a later hit that does nothing.
    assert [event.name for event in run.events if event.t < 1 + 1e-9] == ["bounce", "hit", "bounce", "hit", "bounce"]
    close([run["z"][-1], run["top"][-1]], [0.75, 0.75])
    close(ensemble(system, 1.5, 1.5, top=[1, 2])["z"][0], run["z"])


@pytest.mark.parametrize(("restitution", "ratio", "gap"), [(0.1, 5, 0), (0.1, 5, 0.1), (0.1, 0.1, 0)])
def test_a_stack_that_collapses_never_falls_through(restitution, ratio, gap):
    with pytest.raises(ValueError, match="again and again") as caught:
        simulate(stack_of_balls(restitution, ratio, gap), 6)
    run = caught.value.run
    assert min(run["z"].min(), (run["top"] - run["z"]).min()) > -1e-9


def test_balls_that_touch_pass_on_a_blow_and_never_overlap():
    events = {"first": collision("a", "b", 0.8), "second": collision("b", "c", 0.8)}
    start = {"a": moving(-1, 1), "b": 0, "c": 0}
    run = simulate(define(coordinates=start, kinetic="a_dot^2 + b_dot^2 + c_dot^2", events=events), 2, 2)
    close([run[name][-1] for name in "abc"], [0.091, 0.099, 0.81])


def test_copies_whose_bounces_die_away_fail_alone():
    runs = ensemble(ball(bounce("e"), constants={"e": 0.5}), 5, 0.5, e=[0.1, 1, 0])
    assert runs.failed.tolist() == [True, False, True] and "again and again" in runs.why(0)
    assert np.nanmin(runs["z"]) > -1e-9


def test_a_ball_that_dies_away_on_a_shaking_table_never_falls_through():
    table = {"when": "z < 0.1 sin(t)", "set": {"z_dot": "0.15 cos(t) - 0.5 z_dot"}}
    with pytest.raises(ValueError, match="again and again"):
        simulate(ball({"bounce": table}), 20)


@pytest.mark.parametrize(
    "events",
    [
        {"a": {"when": "n > 0.5", "set": {"n": 0}}, "b": {"when": "n < 0.5 and t > 1", "set": {"n": 1}}},
        {"a": {"when": "x > 0.5", "set": {"x": "x - 1e-13"}}},
        {"a": {"when": "x > 0.5", "set": {"x": 0.5}}},
        pytest.param({"a": {"when": "sin(1 / (1 - t)) > 0"}}, marks=pytest.mark.long),
        {"a": {"every": 1e-12}},
    ],
)
def test_endless_events_get_one_message(events):
    with pytest.raises(ValueError, match=r"again and again|too much work"):
        simulate(swinging(events, variables={"n": 0}), 3)


def test_a_thermostat_switches_a_variable():
    variables = {"heat": {"value": 0, "changes": "on - heat"}, "on": 1}
    events = {"hot": {"when": "heat > 0.75", "set": {"on": 0}}, "cold": {"when": "heat < 0.25", "set": {"on": 1}}}
    run = simulate(particle("0", 0, 0, variables=variables, events=events), 6, 1)
    close(times(run), math.log(4) + math.log(3) * np.arange(5))


def test_an_event_may_wrap_a_coordinate():
    run = simulate(particle("0", 0, 1, events={"wrap": {"when": "x > 1", "set": {"x": "x - 1"}}}), 20.5, 20.5)
    assert (run["x"][-1], run["wrap_count"][-1]) == pytest.approx((0.5, 20))


def test_the_motion_is_the_same_at_any_sampling_and_after_a_rewind():
    system = ball(bounce(1))
    coarse, fine = simulate(system, 67.5, 7.5), simulate(system, 67.5, 0.25)
    assert np.array_equal(coarse["z"], fine["z"][::30]) and times(coarse) == times(fine)
    close(times(fine), 1 + 2 * np.arange(34), 1e-11)
    trajectory = Trajectory(system)
    trajectory.sample([67.5])
    trajectory.forget()
    assert np.array_equal(trajectory.sample(coarse["t"][::-1])["z"][::-1], coarse["z"])


@pytest.mark.parametrize(
    "distance", ["hypot(x, y)", "hypot(x, 0.6 y, 0.8 y)", "sqrt(x^2 + y^2)", "sqrt(abs(x y)) sqrt(25 / 12)"]
)
def test_an_event_on_a_distance_that_starts_at_zero_is_not_missed(distance):
    system = define(
        coordinates={"x": {"value": 0, "rate": 3}, "y": {"value": 0, "rate": 4}},
        kinetic="(x_dot^2 + y_dot^2) / 2",
        events={"out": {"when": f"{distance} > 10", "stop": True}},
    )
    assert simulate(system, 5, 1)["t"][-1] == pytest.approx(2, rel=1e-12)
    assert np.isnan(ensemble(system, 3, 1.5, x_dot=[3, -3])["x"]).tolist() == [[False, False, True]] * 2
