"""The course's systems: each preset does what its name says, and each system gives known values.

"Published" values are from the source that is named; "computed" ones from SciPy, with equations written by hand.
"""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp
from scipy.special import ellipk

from physics import load, lyapunov, predict, section, simulate
from physics.course import FILES
from scenes.files.export import Output

AU, DAY, GM = 149_597_870_700, 86_400, 1.32712440018e20
deg = math.radians


def run_of(name, preset, duration, count=2000, **values):
    return simulate(load(name).preset(preset).changed(**values), duration, duration / count)


def rises(system, column, duration):
    return section(system, duration, when=f"{column}=0")["t"]


@pytest.mark.parametrize("name", FILES)
def test_each_opens_on_a_preset_and_tests_a_formula(name):
    system = load(name)
    assert system.name == name and len(system.presets) >= 3
    assert system in [system.preset(preset) for preset in system.presets] and "as-typed" not in system.presets
    assert any(prediction.measure for prediction in system.user_predictions.values())


@pytest.mark.parametrize("name", FILES)
def test_each_holds_its_energy_balance_in_its_default_run(name):
    run = simulate(system := load(name), *Output().times(system))
    balance = run["hamiltonian"] + run["dissipated"] - run["work"]
    assert np.ptp(balance) < 1e-8 * max(abs(run[part]).max() for part in ("kinetic", "potential"))


@pytest.mark.parametrize(
    ("preset", "angle"), [("small-swing", 10), ("right-angle", 90), ("wide-swing", 150), ("nearly-upright", 179)]
)
def test_the_pendulums_period_is_the_elliptic_integral(preset, angle):
    system = load("simple-pendulum").preset(preset)
    exact = 4 * ellipk(math.sin(deg(angle) / 2) ** 2) / math.sqrt(9.81)
    assert (np.diff(rises(system, "theta", 2 * exact))[0], predict(system)["elliptic"]) == approx([exact] * 2, rel=1e-8)


def test_the_separatrix_divides_swings_from_whirls():
    assert run_of("simple-pendulum", "over-the-top", 6)["theta_dot"].min() > 0
    edge = predict(load("simple-pendulum").changed(theta=0))["separatrix"]
    under, over = (run_of("simple-pendulum", "over-the-top", 5, theta_dot=edge * share) for share in (0.9999, 1.0001))
    assert under["theta"].max() < math.pi < over["theta"].max()


@pytest.mark.parametrize(
    ("preset", "lag"), [("beats", 16), ("slow-drive", 4), ("resonance", 90), ("fast-drive", 164), ("heavy-damping", 90)]
)
def test_the_oscillator_settles_on_the_complex_response(preset, lag):
    system = load("driven-oscillator").preset(preset)
    response = system.F / system.m / (system.omega0**2 - system.omega**2 + 2j * system.beta * system.omega)
    late = simulate(system, 0.1, 0.1).at(np.linspace(80, 82, 20))
    steady = (response * np.exp(1j * system.omega * late["t"])).real
    assert late["x"] == approx(steady, abs=1e-8) and late["steady"] == approx(steady)
    theory = predict(system)
    assert (theory["amplitude"], theory["lag"]) == approx((abs(response), -np.angle(response)))
    assert round(math.degrees(theory["lag"])) == lag


def test_the_oscillators_transient_beats_unless_it_is_heavily_damped():
    for preset, overshoot in (("beats", 1.4), ("heavy-damping", 1)):
        run = run_of("driven-oscillator", preset, 10)
        assert abs(run["x"]).max() / predict(run.system)["amplitude"] == approx(overshoot, abs=0.05)


def test_the_bead_leaves_the_bottom_only_above_the_critical_spin():
    assert math.degrees(run_of("hoop", "settling", 8)["theta"][-1]) == approx(81.1, abs=0.05)  # Young and Freedman
    assert run_of("hoop", "below-critical", 10, b=4)["theta"][-1] == approx(0, abs=1e-7)
    run = run_of("hoop", "off-centre", 3)
    assert run["theta"].min() > deg(34) and np.ptp(run["hamiltonian"]) < 1e-12 and np.ptp(run["energy"]) > 0.01
    # In a quartic well, half the swing takes twice the time.
    wide, narrow = (predict(load("hoop").preset("critical").changed(theta=angle))["period"] for angle in (0.02, 0.01))
    assert narrow / wide == approx(2, rel=1e-3)


def spells(run):
    """The times of the widest swings, and the bearings of their planes."""
    x, y, u, v = run["x"], run["y"], run["x_dot"], run["y_dot"]
    rate = predict(run.system)["swing"]
    squared = (x + 1j * y) ** 2 + ((u + 1j * v) / rate) ** 2
    is_wide = abs(squared) > abs(squared).max() / 2
    whole = np.split(np.arange(len(x)), np.flatnonzero(np.diff(is_wide)) + 1)[1:-1]
    wide = [rows for rows in whole if is_wide[rows[0]] and np.ptp(run["t"][rows]) > 3]
    times = [np.average(run["t"][rows], weights=abs(squared[rows])) for rows in wide]
    return np.array(times), np.degrees(np.unwrap([np.angle(squared[rows].sum()) for rows in wide])) / 2


def test_the_springs_plane_turns_in_steps():
    times, bearings = spells(run_of("spring-pendulum", "gentle", 560, 8000))
    assert np.diff(times) == approx(167.0, abs=0.3) and abs(np.diff(bearings)) == approx(29.744, abs=0.05)  # computed
    steps = np.diff(spells(run_of("spring-pendulum", "turning-in-steps", 80))[1])
    assert len(steps) > 1 and np.ptp(steps) < 2 and abs(steps).min() > 15


def test_the_spring_swings_only_near_two_to_one():
    tuned, stiff = (run_of("spring-pendulum", preset, 25) for preset in ("in-a-plane", "off-resonance"))
    assert predict(tuned.system)["ratio"] == approx(2) and not tuned["y"].any()
    assert tuned["x"].max() > 0.2 and stiff["x"].max() < 0.02


@pytest.mark.parametrize(
    ("preset", "stands"),
    [("upside-down", True), ("small-tilt", True), ("too-slow", False), ("tilted-too-far", False)],
)
def test_kapitzas_pendulum_stands_or_falls(preset, stands):
    assert (abs(run_of("kapitza", preset, 1)["theta"]).max() < deg(60)) == stands


def test_kapitzas_limits():
    system = load("kapitza").preset("small-tilt")
    assert np.diff(rises(system, "theta", 3)).max() == approx(predict(system)["slow_period"], rel=0.05)
    assert run_of("kapitza", "too-violent", 0.5)["theta"].max() > deg(30)
    shaken = [run_of("kapitza", "too-violent", 1, theta=1e-6, g=0, a=0.2 * share) for share in (0.4535, 0.4545)]
    assert [abs(run["theta"]).max() < 1e-4 for run in shaken] == [True, False]  # Mathieu's equation: 0.454


@pytest.mark.parametrize(
    ("preset", "a", "e"), [("circle", 1, 0), ("outer-planet", 2, 0), ("ellipse", 1, 0.6)], ids=lambda value: value
)
def test_keplers_laws(preset, a, e):
    theory = predict(load("orbit").preset(preset))
    assert theory["year"] == approx(365.2569 * DAY * a**1.5, rel=1e-4)
    run = run_of("orbit", preset, theory["year"])
    assert run["phi"][-1] == approx(math.tau, rel=1e-9) and run["e"] == approx(e, abs=1e-4)
    to_other_focus = np.hypot(run["planet_x"] - 2 * theory["a"] * run["e"][0] * bool(e), run["planet_y"])
    assert run["r"] + to_other_focus == approx(2 * theory["a"], rel=1e-7)
    assert run["r"] ** 2 * run["phi_dot"] / 2 == approx(theory["swept"], rel=1e-9)


def test_precession_and_scattering():
    system = load("orbit").preset("precessing")
    angles = section(system, 1200 * DAY, when="r_dot=0")["phi"]
    assert np.diff(angles) % math.tau == approx(math.tau / math.sqrt(0.9) - math.tau, rel=0.05)
    comet = run_of("orbit", "scattering", 1e6 * DAY, 10).at([0, 1e6 * DAY])
    speed = math.sqrt(comet["r_dot"][0] ** 2 + (comet["r"][0] * comet["phi_dot"][0]) ** 2 - 2 * GM / comet["r"][0])
    miss = comet["r"][0] ** 2 * comet["phi_dot"][0] / speed
    rutherford = 2 * math.atan(GM / (miss * speed**2))
    assert (comet["phi"][-1], predict(load("orbit").preset("scattering"))["deflection"]) == approx(
        [rutherford] * 2, 1e-4
    )


def test_foucaults_pendulum_in_paris():
    system = load("foucault").preset("paris")
    assert np.diff(rises(system.changed(x=0.1), "x", 40))[0] == approx(16.420, abs=5e-4)
    turn = simulate(system, 3600, 3600)["bearing"][-1]
    assert math.degrees(turn) == approx(11.325, rel=2e-3)  # a swing of 3 m is that much slower to turn
    assert 2.5e-3 < 3 * turn * 16.42 / 3600 < 3e-3  # m in each swing, as the lesson says


@pytest.mark.parametrize(
    ("preset", "latitude"), [("rosette", 48.846), ("north-pole", 90), ("equator", 0), ("sydney", -33.87)]
)
def test_the_plane_turns_as_the_sine_of_the_latitude(preset, latitude):
    assert run_of("foucault", preset, 40, 2)["bearing"][-1] == approx(math.tau * math.sin(deg(latitude)) / 5, abs=3e-3)


def test_arenstorfs_orbit_closes():
    run = run_of("three-body", "arenstorf", 17.0652165601580, 2)  # Hairer, Nørsett and Wanner
    assert (run["x"][-1], run["y"][-1]) == approx((0.994, 0), abs=1e-8)


def test_the_lagrange_points_that_hold_and_those_that_do_not():
    def strays(preset, duration):
        run = run_of("three-body", preset, duration)
        return np.hypot(run["x"] - run["x"][0], run["y"] - run["y"][0]).max()

    assert strays("trojan", 100) < 0.3 and strays("off-the-saddle", 5) > 1 and strays("heavy-moon", 30) > 1
    run = run_of("three-body", "horseshoe", 220)
    bearing = np.degrees(np.unwrap(np.arctan2(run["y"], run["x"]))) % 360
    assert 5 < bearing.min() < 60 and 300 < bearing.max() < 355  # round L₄, L₃ and L₅, but never past the Moon
    theory = predict(load("three-body").preset("trojan"))
    assert theory["routh"] == approx(0.0385209, abs=1e-7) and theory["libration"] == approx(theory["frequency_1"])


def test_the_coupled_pendulums_modes_and_beats():
    for preset, sign, rate in (("in-step", 1, math.sqrt(9.81)), ("opposed", -1, math.sqrt(9.81 + 2.4))):
        run = run_of("coupled-pendulums", preset, 3)
        assert run["theta1"] == approx(sign * run["theta2"], abs=1e-9)
        assert run["theta1"] == approx(deg(8) * np.cos(rate * run["t"]), abs=3e-3)
    for preset, stiffness in (("weak-spring", 0.3), ("beats", 0.6), ("strong-spring", 5)):
        slow, fast = np.sqrt([9.81, 9.81 + 4 * stiffness])
        run = run_of("coupled-pendulums", preset, math.tau / (fast - slow), theta1=1e-3)
        assert predict(run.system)["beat"] == approx(run["t"][-1])
        assert run["theta2"] == approx(5e-4 * (np.cos(slow * run["t"]) - np.cos(fast * run["t"])), abs=1e-7)


def test_wilberforces_modes_and_beats():
    for preset, rate in (("slow-mode", 2.189352), ("fast-mode", 2.432269)):  # from Berg and Marshall's values
        run = run_of("wilberforce", preset, 20)
        assert run["z"] == approx(0.05 * np.cos(rate * run["t"]), abs=1e-6)
    tuned, untuned = (run_of("wilberforce", preset, 15)["bouncing"] for preset in ("beats", "out-of-tune"))
    assert tuned.min() < 0.01 * tuned[0] and untuned.min() > 0.8 * untuned[0]


def test_the_double_pendulum_from_modes_to_chaos():
    system = load("double-pendulum")
    run = simulate(system.changed(m2=1.2, l1=1.2, l2=0.9, g=5, theta1=math.pi / 8, theta2=0), 0.25, 0.25)
    assert (run["theta1"][-1], run["theta2"][-1]) == approx((0.30155, 0.11152), abs=1e-5)  # myPhysicsLab's tests
    rates = np.sqrt(9.81 * (2 + np.array([-1, 1]) * math.sqrt(2)))
    for preset, rate in zip(("slow-mode", "fast-mode"), rates, strict=True):
        run = run_of("double-pendulum", preset, math.tau / rate)
        assert run["theta1"] == approx(run["theta1"][0] * np.cos(rate * run["t"]), abs=0.05 * run["theta1"][0])
    for preset, is_chaotic in (("both-modes", False), ("chaos", True)):
        one, twin = (run_of("double-pendulum", preset, 14, theta1_dot=rate)["theta1"] for rate in (0, 1e-4))
        assert (abs(one - twin).max() > 0.1) == is_chaotic


@pytest.mark.parametrize("period", [1, 2, 4, 8])
def test_the_driven_pendulums_periods(period):
    angles = section(load("driven-pendulum").preset(f"period-{period}"), 100, every=1, skip=70)["phi"]
    assert next(n for n in range(1, 17) if abs(angles[n:] - angles[:-n]).max() < 1e-3) == period


def test_the_driven_pendulum_is_taylors():
    def slopes(t, y):
        omega0 = 3 * math.pi
        return y[1], omega0**2 * (1.105 * math.cos(math.tau * t) - math.sin(y[0])) - omega0 / 2 * y[1]

    run = run_of("driven-pendulum", "chaos", 4, 40)
    mine = solve_ivp(slopes, (0, 4), (-math.pi / 2, 0), "DOP853", run["t"], rtol=1e-12, atol=1e-12)
    assert run["phi"] == approx(mine.y[0], abs=1e-7)
    weak = run_of("driven-pendulum", "weak-drive", 10)
    assert weak["phi"][-200:].max() == approx(predict(weak.system)["linear"], rel=0.01)
    for preset in ("chaos", "attractor"):
        assert lyapunov(load("driven-pendulum").preset(preset), 30).lyapunov > 0.3
