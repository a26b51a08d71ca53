"""The theory that comes by itself, against closed forms and published values."""

import math

import pytest
from scipy.integrate import quad
from scipy.special import ellipk
from typed import COUPLED, DOUBLE, FILES, HOOP, chain, orbit, particle, system_of

from physics import define, predict
from physics.analysis.settling import measure_run
from physics.analysis.theory import launches


def exactly(value):
    return pytest.approx(value, rel=1e-10, abs=1e-13)


@pytest.mark.parametrize(
    ("name", "cyclic", "conserved", "has_rest", "has_period"),
    [
        ("Bead on a turning hoop", [], True, True, True),
        ("Double pendulum", [], True, True, False),
        ("Driven damped pendulum", [], False, True, False),
        ("Pendulum on a cart, with drag", [], False, True, False),
        ("Kapitza's pendulum", [], False, False, False),
        ("A comet, in SI", ["phi"], True, True, True),
        ("Charge in crossed fields", [], True, False, False),
    ],
)
def test_what_applies(name, cyclic, conserved, has_rest, has_period):
    found = predict(system_of(FILES[name]))
    assert (found["cyclic"], found["hamiltonian_conserved"]) == (cyclic, conserved)
    assert [found[key] is not None for key in ("equilibrium", "normal_frequencies", "period")] == [has_rest] * 2 + [
        has_period
    ]


def test_the_hoops_pitchfork():
    hoop = system_of(HOOP)
    fast, slow = predict(hoop.changed(Omega=8 * math.pi, theta=0)), predict(hoop.changed(Omega=5))
    assert math.degrees(fast["equilibrium"][0]) == pytest.approx(81.1, abs=0.05)  # Young and Freedman's problem
    assert fast["normal_frequencies"] == exactly([8 * math.pi * math.sin(fast["equilibrium"][0])])
    assert (slow["equilibrium"], slow["normal_frequencies"]) == ([0], exactly([math.sqrt(98.1 - 25)]))
    assert predict(hoop.changed(theta=-0.2))["equilibrium"][0] < 0


@pytest.mark.parametrize("amplitude", [1e-7, 1e-3, 1, 3.1])
def test_a_pendulums_period_at_any_amplitude(amplitude):
    expected = 4 * ellipk(math.sin(amplitude / 2) ** 2)
    for pendulum in (particle("-cos(x)", amplitude), particle("-cos(x)", 0, 2 * math.sin(amplitude / 2))):
        found = predict(pendulum)
        assert [found["period"], found["x_max"], -found["x_min"]] == pytest.approx(
            [expected, amplitude, amplitude], 1e-10
        )
        assert measure_run(pendulum)["period"] == pytest.approx(expected, rel=1e-8)


def test_a_pendulum_that_goes_round_rests_or_balances():
    whirling = particle("-cos(x)", 0, 3)
    assert (predict(whirling)["period"], predict(whirling)["turn_time"]) == (None, exactly(4 / 3 * ellipk(4 / 9)))
    assert measure_run(whirling)["turn_time"] == pytest.approx(4 / 3 * ellipk(4 / 9), rel=1e-8)
    assert predict(particle("-cos(x)", 0))["period"] == exactly(math.tau)
    assert [predict(particle("-cos(x)", math.pi))[key] for key in ("period", "equilibrium")] == [None, [0]]
    assert predict(particle("-cos(x)", 7))["equilibrium"] == exactly([math.tau])


@pytest.mark.parametrize("rate", [0.01, 0.5, 1, 1.0001, 1.4])
def test_keplers_orbits(rate):
    found, axis = predict(orbit(rate=rate)), 1 / (2 - rate**2)
    assert [found["period"], found["r_min"] + found["r_max"]] == exactly([math.tau * axis**1.5, 2 * axis])
    assert (found["equilibrium"], found["normal_frequencies"]) == (exactly([rate**2, 0]), exactly([rate**-3]))
    assert found["constant_p_phi"] == exactly(rate) and found["constant_p_r"] is None


@pytest.mark.parametrize("system", [lambda: orbit(rate=1.5), lambda: orbit(rate=0), lambda: particle("x"), particle])
def test_a_motion_that_never_returns_has_no_period(system):
    assert predict(system())["period"] is None


def test_wells_that_are_not_parabolas():
    assert predict(particle("abs(x)"))["period"] == pytest.approx(32**0.5, rel=1e-8)
    walled = predict(particle("x^2 / 2 + 10 exp(-(1e4 (x - 0.3))^2)"))
    assert walled["x_min"] == pytest.approx(0.3, abs=3e-4)
    assert walled["period"] == pytest.approx(2 * math.acos(0.3), rel=1e-3)
    quartic = predict(particle("x^4 / 4"))
    assert (quartic["period"], quartic["normal_frequencies"]) == (exactly(4 * ellipk(0.5)), [0])
    relativistic = define(coordinates={"x": 1}, lagrangian="-sqrt(1 - x'^2) - x^2 / 2")

    def slowness(angle):  # with x = sin(angle), so that γ = 1 + cos²(angle) / 2
        gamma = 1 + math.cos(angle) ** 2 / 2
        return gamma / math.sqrt((gamma + 1) / 2)

    assert predict(relativistic)["period"] == exactly(4 * quad(slowness, 0, math.pi / 2, epsrel=1e-13)[0])


MU = 0.012277471
FLAT = {"x": {"value": 1, "rate": 1}, "y": 0}


@pytest.mark.parametrize(
    ("keys", "frequencies"),
    [
        (chain(2), [math.sqrt(2 - 2**0.5), math.sqrt(2 + 2**0.5)]),
        (chain(3), [math.sqrt(root) for root in (0.41577455678347908, 2.2942803602790417, 6.2899450829374792)]),
        (
            {"coordinates": FLAT, "lagrangian": "(x'^2 + y'^2 + x y' - y x' - x^2 - y^2) / 2"},
            [5**0.5 / 2 - 0.5, 5**0.5 / 2 + 0.5],
        ),
        ({"coordinates": FLAT, "lagrangian": "(x'^2 + y'^2) / 2 + 3 x y'"}, [3]),
        ({"coordinates": FLAT, "kinetic": "(x'^2 + y'^2) / 2", "potential": "(x - y)^2 / 2"}, [0, 2**0.5]),
        ({"coordinates": FLAT, "kinetic": "(x'^2 + y'^2) / 2", "forces": {"x": "1 - 4 x", "y": "-9 y"}}, [2, 3]),
        (
            {
                "coordinates": {"x": 0.49, "y": 0.87},
                "constants": {"mu": MU},
                "lagrangian": "((x' - y)^2 + (y' + x)^2) / 2 + (1 - mu) / hypot(x + mu, y) + mu / hypot(x - 1 + mu, y)",
            },
            [math.sqrt((1 + side * math.sqrt(1 - 27 * MU * (1 - MU))) / 2) for side in (-1, 1)],
        ),
        (
            {
                "coordinates": {"x": {"value": 0, "rate": 1}, "a": 0.5},
                "points": {
                    "cart": {"mass": 1, "at": ["x", 0, 0]},
                    "bob": {"mass": 3, "at": ["x + sin a", 0, "-cos a"]},
                },
                "potential": "3 bob_z",
            },
            [2],
        ),
    ],
    ids=["double", "Laguerre's roots", "Zeeman", "Landau's gauge", "free pair", "forces", "L4", "free cart"],
)
def test_normal_frequencies_and_their_launches(keys, frequencies):
    system = define(**keys)
    assert predict(system)["normal_frequencies"] == exactly(frequencies)
    for number, frequency in enumerate(frequencies, start=1):
        if frequency:
            launched = system.changed(**launches(system)[f"mode-{number}"])
            assert measure_run(launched)[f"frequency_{number}"] == pytest.approx(frequency, rel=0.02)


def test_wilberforces_modes():
    constants = {"w": 2.314, "eps": 9.27e-3, "m": 0.4905, "I": 1.39e-4}
    lagrangian = "m (z'^2 - w^2 z^2) / 2 + I (a'^2 - w^2 a^2) / 2 - eps z a / 2"
    system = define(coordinates={"z": 0.1, "a": 0}, constants=constants, lagrangian=lagrangian)
    assert predict(system)["normal_frequencies"] == pytest.approx([2.189352, 2.432269], abs=1e-6)


def test_conserved_quantities_are_seen_to_hold():
    for text, name in (
        (DOUBLE, "hamiltonian"),
        (FILES["Kapitza's pendulum"], "balance"),
        (FILES["A comet, in SI"], "p_phi"),
    ):
        system = system_of(text)
        assert measure_run(system)[f"constant_{name}"] == pytest.approx(predict(system)[f"constant_{name}"], rel=1e-9)
    dragged = predict(particle(dissipation="x'^2"))
    assert (dragged["cyclic"], dragged["constant_p_x"], dragged["hamiltonian_conserved"]) == (["x"], None, False)


def test_a_files_own_formulas_and_measures():
    measures = {
        "period of x": math.pi,
        "frequency(x)": 2,
        "mean x^2": 9 + 2,
        "least of x": 1,
        "max of x_dot": 4,
        "amplitude of x": 2,
        "mean of kinetic": 4,
        "value of energy": 8,
        "period of sin(pi t) + sin(2 pi t)": 2,
    }
    own = {f"m{k}": {"formula": "x0 + k", "measure": text} for k, text in enumerate(measures)}
    system = particle("k (x - 3)^2 / 2", constants={"k": 4}, predictions=own)
    assert [measure_run(system)[name] for name in own] == pytest.approx(list(measures.values()), rel=1e-8)
    assert predict(system.changed(x=2))["m0"] == 6
    coupled = system_of(COUPLED).changed(theta1=0.01)
    assert measure_run(coupled)["opposed"] == pytest.approx(math.sqrt(9.81 + 2.4), rel=1e-4)
