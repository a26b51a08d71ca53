"""The course's projectile, incline, Atwood's machine, collisions and cradle: their presets, formulas and lessons.

Expected values come from closed forms that are written out here, or from SciPy with equations written by hand.
"""

import math
import tomllib

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp
from scipy.special import ellipk

from physics import load, predict, simulate
from physics.course import FILES
from physics.model.values import read_value

NAMES = "projectile", "incline", "atwood", "collision", "cradle"
G = 9.81
deg = math.radians


def nine_digits(expected):
    return approx(expected, rel=1e-9, abs=1e-11)


def run_of(name, preset, duration=10, **values):
    return simulate(load(name).preset(preset).changed(**values), duration, duration / 200)


def step_of(name, number):
    """The system of a lesson's step, counted from 1, and the text of its correct choice."""
    step = tomllib.loads(FILES[name].read_text("utf-8"))["steps"][number - 1]
    system = load(name).preset(step["preset"]) if "preset" in step else load(name)
    values = {key: read_value(key, value, system.parameter(key)) for key, value in step.get("parameters", {}).items()}
    return system.changed(**values), step["choices"]["ABC".index(step["correct"])]


def first(run, event):
    return next(one for one in run.events if one.name == event)


def last(run, *columns):
    return [run[column][-1] for column in columns]


@pytest.mark.parametrize("name", NAMES)
def test_every_preset_keeps_the_balance_and_agrees_with_its_formulas(name):
    for preset in load(name).presets:
        run = run_of(name, preset, 1.5)
        assert np.ptp(run["hamiltonian"] + run["dissipated"] - run["work"]) < 1e-9 * max(abs(run["hamiltonian"][0]), 1)
        assert_formulas_agree(run.system)


def assert_formulas_agree(system):
    theory = predict(system)
    for name, prediction in system.user_predictions.items():
        if prediction.occasion and theory[name] is not None:
            assert theory[f"{name}_measured"] == approx(theory[name], rel=1e-8, abs=1e-10), (name, system)


@pytest.mark.long
@pytest.mark.parametrize("name", NAMES)
def test_the_ends_of_every_slider_give_a_sound_motion_or_a_message(name):
    system, refused = load(name), set()
    for constant in tomllib.loads(FILES[name].read_text("utf-8"))["system"]["constants"]:
        for value in system.parameter(constant).slider:
            try:
                changed = system.changed(**{constant: value})
            except ValueError as error:
                assert "static" in str(error)
                refused.add(constant)
                continue
            run = simulate(changed, 3, 0.1)
            assert np.ptp(run["hamiltonian"] + run["dissipated"]) < 1e-8 * max(abs(run["hamiltonian"][0]), 1)
            assert_formulas_agree(changed)
    assert refused == ({"mu_s", "mu_k"} if name == "incline" else set())


# The projectile


@pytest.mark.parametrize("angle", [5, 30, 45, 60, 85])
def test_a_throw_without_air_is_a_parabola(angle):
    run, alpha = run_of("projectile", "no-air", alpha=deg(angle)), deg(angle)
    assert run["z"] == nine_digits(run["x"] * math.tan(alpha) - G / 2 * (run["x"] / (30 * math.cos(alpha))) ** 2)
    assert last(run, "x", "t") == nine_digits([900 * math.sin(2 * alpha) / G, 60 * math.sin(alpha) / G])


def test_a_baseball_follows_newtons_law_with_quadratic_drag():
    def slopes(_, y):
        drag = 0.0012 / 0.15 * math.hypot(y[2], y[3])
        return y[2], y[3], -drag * y[2], -G - drag * y[3]

    run, start = run_of("projectile", "baseball"), (0, 0, 30 * math.cos(deg(50)), 30 * math.sin(deg(50)))
    mine = solve_ivp(slopes, (0, 5), start, "DOP853", run["t"], rtol=1e-13, atol=1e-13)
    assert np.array([run["x"], run["z"]]) == approx(mine.y[:2], rel=1e-9, abs=1e-8)


def test_the_furthest_throw_in_air_is_a_few_degrees_below_45():
    best = load("projectile").preset("furthest-in-air")
    lower, own, higher = (predict(best.changed(alpha=best.alpha + deg(more)))["carry"] for more in (-1, 0, 1))
    lesson, choice = step_of("projectile", 3)
    assert own > lower and own > higher > predict(lesson)["carry"] and choice == "Yes, a lower one"


@pytest.mark.parametrize(("step", "speed"), [(5, 30), (6, 20)])
def test_the_dart_meets_the_monkey(step, speed):
    system, choice = step_of("projectile", step)
    t = 40 / speed
    monkey = [40 * math.cos(deg(35)), 40 * math.sin(deg(35)) - G * t**2 / 2]
    assert last(simulate(system, 5, 0.1), "t", "x", "z") == nine_digits([t, *monkey]) and monkey[1] > 0
    assert choice in ("Into the monkey", "Still straight at it")


def test_the_projectiles_other_answers_are_true():
    system, choice = step_of("projectile", 1)
    assert np.ptp(simulate(system, 5, 0.1)["x_dot"]) < 1e-12 and choice == "Only its weight"
    system, choice = step_of("projectile", 2)
    ranges = [predict(one)["range_measured"] for one in (system, system.changed(alpha=deg(30)))]
    assert ranges[0] == nine_digits(ranges[1]) and choice == "Neither"
    system, choice = step_of("projectile", 4)
    run = simulate(system, 9, 0.1)
    assert run["t"][-1] > 2.05 * first(run, "top").t and choice == "The way down"


# The incline


def test_the_block_goes_up_quickly_and_comes_back_slowly():
    system, choice = step_of("incline", 4)
    run = simulate(system, 3, 0.1)
    up, down = (G * (math.sin(deg(30)) + sign * 0.3 * math.cos(deg(30))) for sign in (1, -1))
    distance, stops, returns = 16 / (2 * up), first(run, "stops"), first(run, "returns")
    assert (stops.t, stops.before["s"]) == nine_digits((4 / up, 0.4 + distance))
    assert returns.t - stops.t == nine_digits(math.sqrt(2 * distance / down))
    assert returns.before["dissipated"] == nine_digits(0.3 * 2 * G * math.cos(deg(30)) * 2 * distance)
    assert returns.t > 2 * stops.t and choice == "The way down"


def test_without_friction_it_comes_back_as_fast_as_it_left():
    assert first(run_of("incline", "no-friction"), "returns").before["s_dot"] == nine_digits(-3.5)


@pytest.mark.parametrize("mass", [2, 10])
def test_any_block_slips_at_the_angle_of_repose(mass):
    below, above = (run_of("incline", "just-holds", 1, m=mass, alpha=math.atan(0.5) + more) for more in (-1e-9, 1e-9))
    assert np.ptp(below["s"]) == 0 and np.ptp(above["s"]) > 0.5


@pytest.mark.parametrize(
    ("step", "answer"), [(1, r"$m g \sin\alpha$"), (2, "It too just holds"), (5, "Up the slope")], ids=range(3)
)
def test_static_friction_is_just_what_holds_the_block(step, answer):
    system, choice = step_of("incline", step)
    run, weight = simulate(system, 1, 0.1), system.m * G
    expected = [0, weight * math.sin(system.alpha), weight * math.cos(system.alpha)]
    assert last(run, "s_dot", "slope_friction", "slope_normal") == nine_digits(expected) and choice == answer


def test_a_block_that_just_slips_gathers_speed():
    system, choice = step_of("incline", 3)
    run = simulate(system, 3, 0.1)
    assert run["s_dot"] == nine_digits(-G * (math.sin(deg(27)) - 0.3 * math.cos(deg(27))) * run["t"])
    assert run["s_dot"][-1] < -2 and predict(system)["grip"] == nine_digits(run["slope_friction"][-1])
    assert choice == "It gathers speed briskly"


# Atwood's machine


@pytest.mark.parametrize("preset", ["heavy-pulley", "light-pulley", "balanced", "coasting", "nearly-free-fall"])
def test_the_multipliers_are_the_tensions_of_newtons_laws(preset):
    run = run_of("atwood", preset, 1)
    one, theory = run.system, predict(run.system)
    # m₁ a + T₁ = m₁ g, m₂ a − T₂ = −m₂ g, and M a / 2 = T₁ − T₂.
    a, left, right = np.linalg.solve(
        [[one.m1, 1, 0], [one.m2, 0, -1], [one.M / 2, -1, 1]], [one.m1 * G, -one.m2 * G, 0]
    )
    assert run["x1"] == nine_digits(0.5 + one.v0 * run["t"] + a * run["t"] ** 2 / 2)
    assert last(run, "rope1_force", "rope2_force") == nine_digits([left, right])
    assert [theory[name] for name in ("a", "T1", "T2", "load")] == nine_digits(
        [a, left, right, left + right + one.M * G]
    )


def test_atwoods_answers_are_true():
    systems, choices = zip(*(step_of("atwood", step) for step in (1, 2, 3, 4)), strict=True)
    balanced, light, falling, heavy = (simulate(system, 0.3, 0.1) for system in systems)
    assert choices == ("Nothing", "It lies between them", "Less", "On the left")
    assert np.ptp(balanced["x1"]) < 1e-12 and balanced["x2"][0] > balanced["x1"][0] + 0.3
    assert 1 * G < light["rope1_force"][-1] < 1.5 * G
    assert sum(last(falling, "rope1_force", "rope2_force")) < 3.1 * G / 4 and falling["x1_dot"][-1] > 0.85 * G * 0.3
    assert heavy["rope1_force"][-1] > heavy["rope2_force"][-1] + 1


# Collisions


def velocities(run):
    """The final velocity of each puck, as a complex number."""
    return [complex(*last(run, f"x{k}_dot", f"y{k}_dot")) for k in (1, 2)]


@pytest.mark.parametrize(
    ("preset", "shares"),
    [
        ("head-on", (0, 1)),
        ("sticky", (1 / 2, 1 / 2)),
        ("heavy-on-light", (9 / 11, 20 / 11)),
        ("light-on-heavy", (-9 / 11, 2 / 11)),
    ],
)
def test_a_head_on_collision_shares_out_the_speed(preset, shares):
    assert velocities(run_of("collision", preset)) == nine_digits([0.8 * share for share in shares])


@pytest.mark.parametrize("e", [0, 0.6, 1])
def test_an_oblique_collision_keeps_the_momentum_and_obeys_newtons_rule(e):
    run = run_of("collision", "glancing", e=e, m2=0.5, u2=-0.3)
    (striker, target), normal = velocities(run), complex(0.8, -0.6)  # from centre to centre, at b = 1.2 R
    assert 0.2 * striker + 0.5 * target == nine_digits(0.2 * 0.8 - 0.5 * 0.3)
    before, after = 1.1 / normal, (striker - target) / normal
    assert after == nine_digits(complex(-e * before.real, before.imag))
    assert_formulas_agree(run.system)


@pytest.mark.parametrize("b", [0.02, 0.12, 0.19])
def test_equal_pucks_part_at_a_right_angle(b):
    system, choice = step_of("collision", 4)
    striker, target = velocities(simulate(system.changed(b=b), 3, 1))
    assert np.angle(striker / target) == nine_digits(math.pi / 2) and choice == "Always 90°"


def test_the_other_answers_about_collisions_are_true():
    systems, choices = zip(*(step_of("collision", step) for step in (1, 2, 3, 5)), strict=True)
    unequal, sticky, riding, turned = (simulate(system, 3, 0.1) for system in systems)
    assert choices == ("Neither", "The momentum", "The same", "It only turns them")
    assert np.ptp(unequal["p_x1"]) == nine_digits(np.ptp(unequal["p_x2"]))
    assert np.ptp(sticky["P"]) < 1e-14 and sticky["kinetic"][-1] == nine_digits(sticky["kinetic"][0] / 2)
    assert last(riding, "dissipated", "kinetic", "P") == nine_digits([sticky["dissipated"][-1], 0, 0])
    assert np.array([turned["v1"], turned["v2"]]) == nine_digits(0.4) and sum(velocities(turned)) == nine_digits(0)
    assert turned["y1_dot"][-1] > 0.3


# Newton's cradle


def shares_after_impact(system):
    """The speed of each ball just after the first impact, as a share of the speed that came in."""
    impact = first(simulate(system, 0.3, 0.1), "click")
    assert impact.t == nine_digits(math.sqrt(0.25 / G) * ellipk(math.sin(deg(15)) ** 2))
    incoming = math.sqrt(2 * G / 0.25 * (1 - math.cos(deg(30))))
    return [impact.after[f"theta{k}_dot"] / incoming for k in range(1, 6)]


@pytest.mark.parametrize(
    ("preset", "shares"),
    [
        ("one-ball", [0, 0, 0, 0, 1]),
        ("two-balls", [0, 0, 0, 1, 1]),
        ("three-balls", [0, 0, 1, 1, 1]),
        ("heavy-first", [1 / 81, 4 / 81, 4 / 27, 4 / 9, 4 / 3]),  # it keeps a third at each of four impacts
        ("light-first", [-1 / 3, 0, 0, 0, 2 / 3]),
    ],
)
def test_the_cradle_passes_the_blow_from_ball_to_ball(preset, shares):
    assert shares_after_impact(load("cradle").preset(preset)) == nine_digits(shares)


def test_real_steel_loses_a_little_at_each_ball_and_putty_four_fifths_of_the_energy():
    assert shares_after_impact(load("cradle").preset("real-steel"))[-1] == nine_digits(0.975**4)
    run = run_of("cradle", "putty", 0.5)
    assert run["energy"][-1] == nine_digits(run["energy"][0] / 5)
    assert last(run, "theta1", "theta3") == nine_digits(last(run, "theta5") * 2)


def test_the_cradles_lesson_asks_about_those_presets():
    expected = {
        "three-balls": "Three",
        "two-balls": "It would have too much energy",
        "heavy-first": "No, all five move differently",
        "light-first": "It bounces back",
        "putty": "A fifth",
    }
    steps = [step_of("cradle", step) for step in range(1, 6)]
    assert steps == [(load("cradle").preset(preset), answer) for preset, answer in expected.items()]
