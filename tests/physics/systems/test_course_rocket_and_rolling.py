"""The course's rocket, rolling race, ladder, coin and turntable, against closed forms and equations written by hand."""

import math
import tomllib
from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import quad, solve_ivp

from physics import load, predict, section, simulate
from physics.course import FILES
from scenes.files.scenarios import scenario

G = 9.81
deg = math.radians


def run_of(system, duration, count=200):
    return simulate(system, duration, duration / count)


def event(run, name):
    return next(one for one in run.events if one.name == name)


@cache
def steps_of(name):
    return scenario.load(FILES[name]).steps


def taught(name):
    """The system of each step of a lesson."""
    return [step.setup.system for step in steps_of(name)]


def marked(name):
    """The choice that is marked as correct in each step of a lesson."""
    steps = tomllib.loads(FILES[name].read_text("utf-8"))["steps"]
    return [step["choices"]["ABCD".index(step["correct"])] for step in steps]


# The rocket


def climb(mass, t, k=20, g=G):
    """The speed and the height that a rocket of this starting mass gains from rest, with an exhaust of 3 km/s."""
    left = mass - k * t
    return 3000 * np.log(mass / left) - g * t, 3000 * (t - left / k * np.log(mass / left)) - g * t**2 / 2


@pytest.mark.parametrize(("preset", "k", "g"), [("one-stage", 20, G), ("in-space", 20, 0), ("slow-burn", 10, G)])
def test_one_stage_obeys_the_rocket_equation(preset, k, g):
    run = run_of(load("rocket").preset(preset), 250)
    speed, height = climb(2300, run["t"], k, g)
    assert run["t"][-1] == approx(2000 / k) and run["m"][-1] == approx(300)
    assert run["z_dot"] == approx(speed, rel=1e-9) and run["z"] == approx(height, rel=1e-9)
    theory = predict(run.system)
    assert (theory["final"], theory["in_space"]) == approx((speed[-1], 3000 * math.log(23 / 3)), rel=1e-12)


def test_the_second_stage_starts_without_the_first_tank():
    run = run_of(load("rocket").preset("two-stages"), 120)
    (first_speed, first_height), (speed, height) = climb(2300, 80), climb(540, 20)
    staging = event(run, "staging")
    assert (staging.t, staging.before["m"], staging.after["m"]) == approx((80, 700, 540))
    assert (run["z_dot"][-1], predict(run.system)["final"]) == approx([first_speed + speed] * 2, rel=1e-9)
    assert run["z"][-1] == approx(first_height + 20 * first_speed + height, rel=1e-9)


def test_a_rocket_that_is_too_heavy_waits_until_the_thrust_can_lift_it():
    run, lifted = run_of(load("rocket").preset("too-heavy"), 320), 6.5 * 3000 / G
    wait = (2300 - lifted) / 6.5
    assert (event(run, "pad_opens").t, predict(run.system)["liftoff"]) == approx([wait] * 2, rel=1e-9)
    assert run["z_dot"][-1] == approx(climb(lifted, 2000 / 6.5 - wait, 6.5)[0], rel=1e-9)


def test_the_rockets_answers_are_true():
    runs = [run_of(system, 250) for system in taught("rocket")]
    space, doubled, quick, slow, staged = (run["z_dot"][-1] for run in runs)
    assert space > 3000 and runs[0]["gas"][-1] > 0
    assert 1 < doubled / space < 1.1 and (round(space, -1), round(doubled, -1)) == (6110, 6590)
    assert (np.diff(runs[2]["z_dot"][:-1], 2) > 0).all()
    assert slow == approx(quick - 100 * G)
    assert staged - quick > 3 * (doubled - space)
    assert marked("rocket") == ["Yes", "Under 10 % faster", "At burnout", "Lower", "Dropping the tank"]


# The rolling race


@pytest.mark.parametrize(
    ("preset", "skidding"), [("all-roll", 0), ("big-ring", 0), ("ring-slips", 1), ("too-steep", 3), ("ice", 3)]
)
def test_each_racer_rolls_or_skids_with_the_textbooks_acceleration(preset, skidding):
    system = load("rolling-race").preset(preset)
    run, theory = run_of(system, 2), predict(system)
    pull, grip = G * math.sin(system.alpha), system.mu * G * math.cos(system.alpha)
    for number, k, radius in ((1, 1, system.R1), (2, 1 / 2, system.R), (3, 2 / 5, system.R)):
        friction = grip if number <= skidding else pull * k / (1 + k)
        assert run[f"s{number}"] == approx((pull - friction) * run["t"] ** 2 / 2, rel=1e-9)
        assert run[f"phi{number}_dot"] == approx(friction * run["t"] / (k * radius), rel=1e-9)
        assert theory[f"a{number}"] == approx(pull - friction)
        assert theory.get(f"rolling{number}") == (None if number <= skidding else approx(pull / (1 + k)))
    assert (run["s3"][-1], run["t"][-1]) == approx((1.5, theory["time"]), rel=1e-9)


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_racer_starts_to_skid_at_the_slope_that_is_predicted(number):
    system = load("rolling-race")
    steepest = predict(system)[f"steepest{number}"]
    runs = [run_of(system.changed(alpha=steepest + more), 0.1, 1) for more in (-1e-6, 1e-6)]
    assert [run[f"rim{number}_state"][-1] for run in runs] == [2, 1]


def test_the_races_answers_are_true():
    race, big, heat, steep, steeper = (run_of(system, 2) for system in taught("rolling-race"))
    assert race["s1"][-1] < race["s2"][-1] < race["s3"][-1]
    assert big["s1"] == approx(race["s1"]) and (big.system.m1, big.system.R1) == (10, 0.2)
    assert abs(heat["rim1_friction"]) == approx(G * math.sin(deg(15)) / 2) and heat["dissipated"] == approx(0)
    assert [steep[f"rim{number}_slip"][-1] > 1e-9 for number in (1, 2, 3)] == [True, False, False]
    assert [steeper[f"s{number}"][-1] for number in (1, 2, 3)] == approx([1.5] * 3)
    assert marked("rolling-race") == ["The sphere", "Just as before", "None", "The ring", "They tie"]


# The ladder


@pytest.mark.parametrize("angle", [20, 70, 88])
def test_a_smooth_ladder_leaves_the_wall_at_two_thirds_of_its_height(angle):
    system, start = load("ladder").preset("no-friction").changed(theta=deg(angle)), deg(angle)
    run, theory = run_of(system, 4), predict(system)
    leaves, last = event(run, "wall_opens"), math.asin(2 / 3 * math.sin(start))

    def slowness(root):  # l θ̇² = 3 g (sin θ₀ − sin θ), with θ = θ₀ − root²
        return 2 * root / math.sqrt(2 * G * math.cos(start - root**2 / 2) * math.sin(root**2 / 2))

    assert leaves.t == approx(quad(slowness, 0, math.sqrt(start - last), epsabs=1e-13)[0], rel=1e-9)
    assert (leaves.before["h"], theory["leaves"]) == approx([2 * math.sin(start)] * 2, rel=1e-9)
    drift = 1.5 * math.sin(last) * math.sqrt(G * (math.sin(start) - math.sin(last)))
    assert (run["x_dot"][-1], theory["drift"]) == approx([drift] * 2, rel=1e-9)
    assert run["theta"][-1] == approx(0, abs=1e-9)


@pytest.mark.parametrize(("preset", "angle"), [("stands", 60), ("only-just-stands", 46)])
def test_a_standing_ladder_has_only_the_friction_that_it_needs(preset, angle):
    run, push = run_of(load("ladder").preset(preset), 5), 5 * G / math.tan(deg(angle))
    assert run["theta"] == approx(deg(angle), rel=1e-12) and run["floor_normal"] == approx(10 * G, rel=1e-9)
    assert (run["wall_normal"][-1], -run["floor_friction"][-1], predict(run.system)["grip"]) == approx([push] * 3, 1e-9)


def test_a_ladder_slips_on_a_rough_floor_as_newtons_laws_say():
    def rates(_, state):  # for a unit mass, with the unknowns θ̈ and the normal forces of the wall and the floor
        rate, s, c = state[1], 1.5 * math.sin(state[0]), 1.5 * math.cos(state[0])
        matrix = [[-s, -1, 0.3], [c, 0, -1], [0.75, -s, c - 0.3 * s]]
        return rate, np.linalg.solve(matrix, [c * rate**2, s * rate**2 - G, 0])[0]

    run = run_of(load("ladder").preset("slips"), 3)
    early = run["t"] < event(run, "wall_opens").t
    times = run["t"][early]
    mine = solve_ivp(rates, (0, times[-1]), (deg(55), 0), "DOP853", times, rtol=1e-13, atol=1e-13)
    assert run["theta"][early] == approx(mine.y[0], rel=1e-9) and mine.y[0, -1] < deg(40)


def test_the_ladders_answers_are_true():
    standing, heavy, smooth, lower, leaving = (run_of(system, 4) for system in taught("ladder"))
    assert 0 < -standing["floor_friction"][-1] < 0.6 * 0.5 * 10 * G
    light = run_of(heavy.system.changed(m=2), 4)
    assert heavy["theta"] == approx(light["theta"], abs=1e-8) and heavy["theta"][-1] == approx(0, abs=1e-9)
    least = predict(heavy.system)["least"]
    assert [np.ptp(run_of(heavy.system.changed(theta=least + more), 1)["h"]) > 1e-6 for more in (-1e-4, 1e-4)] == [1, 0]
    assert [event(run, "wall_opens").before["h"] / run["h"][0] for run in (smooth, lower)] == approx([2 / 3] * 2)
    assert np.ptp(leaving["x_dot"][leaving["t"] > event(leaving, "wall_opens").t]) < 1e-9
    assert marked("ladder") == ["Less than μ m g", "No", "It leaves on the way", "Again 2/3", "It stays the same"]


# The coin


@pytest.mark.parametrize(("preset", "k"), [("stays-up", 0.5), ("stays-up", 1), ("too-slow", 0.5)])
def test_the_coin_obeys_eulers_equations_about_its_point_of_contact(preset, k):
    def rates(_, state):  # `spin` is about the coin's axis, and `swerve` about its steepest diameter
        lean, _, rate, swerve, spin = state
        tilting = G / 0.013 * math.sin(lean) + (1 + k) * spin * swerve - k / 2 * swerve**2 * math.tan(lean)
        swerving = (swerve * math.tan(lean) - 2 * spin) * rate
        return rate, swerve / math.cos(lean), tilting / (1 + k / 2), swerving, -rate * swerve / (1 + k)

    system = load("coin").preset(preset).changed(k=k)
    run, start = run_of(system, 0.4, 40), (0, 0, system.theta_dot, 0, system.v / 0.013)
    mine = solve_ivp(rates, (0, 0.4), start, "DOP853", run["t"], rtol=1e-13, atol=1e-14)
    assert run["theta"] == approx(mine.y[0], abs=1e-9) and run["psi"] == approx(mine.y[1], abs=1e-9)


@pytest.mark.parametrize(("k", "divisor"), [(0.5, 3), (1, 4)], ids=["disk", "hoop"])
def test_the_coin_stays_up_only_above_the_critical_speed(k, divisor):
    system, critical = load("coin").changed(k=k, theta_dot=1e-4), math.sqrt(G * 0.013 / divisor)
    assert predict(system)["critical"] == approx(critical, rel=1e-12)
    slower, faster = (run_of(system.changed(v=share * critical), 3)["theta"].max() for share in (0.98, 1.02))
    assert faster < 1e-4 and slower > 0.1
    crossings = section(system, 0.6, when="theta=0")["t"]
    assert predict(system)["wobble"] == approx(math.tau / np.diff(crossings)[0], rel=1e-8)


def test_a_coin_that_is_not_rolling_falls_flat():
    run = run_of(load("coin").preset("not-rolling"), 1)
    assert run["theta_dot"] ** 2 == approx(0.09 + 8 * G / (5 * 0.013) * (1 - np.cos(run["theta"])), rel=1e-9)
    assert run["theta"][-1] > deg(85) and run["psi"] == approx(0)


@pytest.mark.parametrize("preset", ["circling", "spun-down"])
def test_a_leaning_coin_turns_steadily(preset):
    run = run_of(load("coin").preset(preset), 0.5)
    assert run["theta"] == approx(run.system.theta, rel=1e-9)
    assert run["steer"] == approx(predict(run.system)["turning"], rel=1e-9)
    assert run["coin_omega2"] == approx(run.system.v / 0.013, abs=1e-7)


def test_the_coins_answers_are_true():
    steady, slow, large, circling, spun = taught("coin")
    run = run_of(steady, 1)
    assert abs(run["theta"]).max() < deg(10) and np.corrcoef(run["theta"], run["steer"])[0, 1] > 0.99
    assert run["coin_y"][3] < 0  # it first leans to the right of its way, which is along x
    lean = run_of(slow, 0.6)["theta"]
    assert deg(50) < lean.max() < deg(70) and lean[lean.argmax() :].min() < deg(1)
    assert run_of(large, 1)["theta"].max() > 2 * abs(run["theta"]).max() and approx(3 * steady.R) == large.R
    end = run_of(circling, steps_of("coin")[3].pause, 1)
    assert (end["x"][-1], end["y"][-1]) == approx((0, 0), abs=1e-9) and 0.2 < end["phi"][-1] / math.tau % 1 < 0.8
    for angle in (70, 85):
        rattle = run_of(spun.changed(theta=deg(angle)), 0.05)
        assert rattle["psi_dot"] ** 2 == approx(4 * G / (0.013 * math.cos(deg(angle))), rel=1e-9)
        assert np.ptp(rattle["coin_x"]) < 1e-10
    assert marked("coin")[:3] == ["It steers into the fall", "It dips, and rises again", "No, it tips over further"]
    assert marked("coin")[3:] == ["Not in general", "Speed up"]


# The turntable


@pytest.mark.parametrize(
    ("preset", "share"), [("solid-ball", 2 / 7), ("hollow-ball", 2 / 5), ("on-the-spot", 2 / 7), ("tilted", 2 / 7)]
)
def test_the_ball_circles_at_a_share_of_the_tables_rate(preset, share):
    system = load("turntable").preset(preset)
    run, table, theory = run_of(system, 8), 35 * math.tau / 60, predict(system)
    rate, t = share * table, run["t"]
    drift = (1 - share) * G * math.sin(system.alpha) / rate
    arm = (1j * system.y_dot - drift) / (1j * rate)
    path = system.x + drift * t + arm * (np.exp(1j * rate * t) - 1)
    assert t[-1] == 8 and run["x"] + 1j * run["y"] == approx(path, abs=1e-10)
    assert run["X"] + 1j * run["Y"] == approx(path * np.exp(-1j * table * t), abs=1e-10)
    assert theory["lap"] == approx(math.tau / rate)
    if system.alpha:
        assert theory["drift"] == approx(drift)
    elif system.y_dot:
        assert (theory["circling"], theory["radius"]) == approx((rate, abs(arm)))


def test_the_turntables_answers_are_true():
    pushed, solid, hollow, spot, tilted = taught("turntable")
    run = run_of(pushed, 6)
    assert run["roll_x_force"] * run["x_dot"] + run["roll_y_force"] * run["y_dot"] == approx(0, abs=1e-10)
    assert run["t"][-1] == approx(6) and np.ptp(run["r"]) > 0.1
    for system, step, turns in zip((solid, hollow), steps_of("turntable")[1:], (3.5, 2.5), strict=False):
        end = run_of(system, step.pause, 1)
        assert (end["turns"][-1], end["x"][-1], end["y"][-1]) == approx((turns, 0.2, 0), abs=1e-9)
    still = run_of(spot, 3)
    assert np.hypot(still["roll_x_force"], still["roll_y_force"]) == approx(0, abs=1e-10)
    end = run_of(tilted, steps_of("turntable")[4].pause, 1)
    assert end["y"][-1] == approx(0, abs=1e-9) and end["x"][-1] > end["x"][0] + 0.3
    assert marked("turntable") == ["It goes round a circle", "3½", "Less", "There is none", "Across the slope"]
