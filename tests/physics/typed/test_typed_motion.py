"""Typed systems against numbers from elsewhere, and motions that leave their range."""

import math

import numpy as np
import pytest
from systems import close
from typed import CASES, COUPLED, DOUBLE, FILES, HOOP, chain, orbit, particle, system_of

from physics import Pendulum, Top, define, load, predict, simulate
from physics.solver.scales import scales
from physics.symbolic.algebra import code
from physics.typed.derivation.sympy_equations import SympyEquations


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_case(case, tmp_path):
    (tmp_path / "a.toml").write_text(case["file"], "utf-8")
    run = simulate(load(tmp_path / "a.toml"), case["duration"], case["dt"])
    for name, expected in case["expected"].items():
        close((run[name] - expected) / case["scale"][name], 0, 1e-9)


@pytest.mark.parametrize("preset", Pendulum.presets)
def test_the_pendulum_of_two_springs_typed(preset):
    own = Pendulum.preset(preset)
    constants = {"M": own.upper_mass, "m": own.bob_mass, "k1": own.upper_stiffness, "k2": own.lower_stiffness}
    typed = define(
        coordinates={
            name: {"value": own.start[name], "rate": own.start[f"{name}_dot"]} for name in own.state_names[:3]
        },
        constants=constants | {"l0": own.upper_length, "g": own.gravity, "b": own.drag},
        define={"l": "l0 + stretch", "v2": "bob_x'^2 + bob_z'^2", "closed": "l0 / 5"},
        points={"bob": ["l sin θ + slide cos θ", 0, "-l cos θ + slide sin θ"]},
        kinetic="M (l'^2 + l^2 θ'^2) / 6 + m v2 / 2",
        potential="½ k1 stretch² + ½ k2 slide² - ½ M g l cos θ + m g bob_z + k1 closed² max(closed / l - 1, 0)³",
        dissipation="b v2 / 2",
    )
    mine, theirs = simulate(typed, 2, 0.05), simulate(own, 2, 0.05)
    for name in (*own.state_names, "kinetic", "potential"):
        close(mine[name], theirs[name], 1e-8)


def test_the_top_typed_in_eulers_angles():
    top = Top()
    typed = define(
        coordinates={"theta": top.theta0, "phi": 0, "psi": {"value": 0, "rate": top.spin}},
        constants={"I1": top.moments[0], "I3": top.moments[1], "mgd": top.mass * top.gravity * top.distance},
        lagrangian="I1 (θ'^2 + φ'^2 sin²θ) / 2 + I3 (ψ' + φ' cos θ)^2 / 2 - mgd cos θ",
    )
    for name in ("theta", "phi", "psi", "p_phi", "energy"):
        close(simulate(typed, 5, 0.1)[name], simulate(top, 5, 0.1)[name], 1e-9)


@pytest.mark.parametrize("rate", [0.5, 0.18, 0.01])
def test_a_comet_returns_however_near_it_passes(rate):
    period = math.tau * (2 - rate**2) ** -1.5
    run = simulate(orbit(rate=rate), period, period)
    close([run["r"][-1], run["phi"][-1]], [1, math.tau], 1e-9)


def test_a_force_that_switches_on_late_and_a_mass_matrix_with_no_diagonal():
    close(simulate(particle(x=0, forces={"x": "step(t - 500)"}), 502, 502)["x"][-1], 2, 1e-9)
    run = simulate(define(coordinates={"x": 1, "y": 2}, lagrangian="x' y' - x y"), 5, 1)
    close(run["y"], 2 * np.cos(run["t"]), 1e-11)


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_the_blackboards_equations_are_those_that_are_solved(text):
    system = system_of(text)
    run, symbolic = simulate(system, 0.3, 0.3), SympyEquations(system.equations)
    now = {name: float(column[-1]) for name, column in {**run, **system.derive(run)}.items()}
    at = {symbol: now.get(name, system.values.get(name)) for symbol, name in symbolic.names.items()}
    for index in range(len(system.typical_sizes)):
        left, right = symbolic.equation(index)
        terms = [float(term.subs(at)) for side in (left, -right) for term in side.as_ordered_terms()]
        assert abs(sum(terms)) < 1e-10 * max(map(abs, terms))


@pytest.mark.parametrize(
    ("potential", "start"),
    [
        ("10 exp(-(x / 0.03)^2)", -5),
        ("10 exp(-x^2)", -200),
        ("10 sech(100 x)^2", -3),
        ("10 / (1 + (1000 x)^4)", -100),
        ("1e6 max(0, 0.01 - abs(x))^2", -10),
        ("step(x) x^2", -1),
    ],
)
def test_a_narrow_barrier_is_not_leapt_over(potential, start):
    close(simulate(particle(potential, start, 1), 3 - 2 * start, 100)["x_dot"][-1], -1, 1e-9)


def test_balls_collide_and_a_brief_kick_lands():
    balls = define(
        coordinates={"a": {"value": -1, "rate": 1}, "b": 0},
        kinetic="(a'^2 + b'^2) / 2",
        potential="1e4 max(0, 0.05 - abs(b - a))^2",
    )
    close(simulate(balls, 3, 3)["b_dot"][-1], 1, 1e-9)
    assert predict(balls)["cyclic"] == []
    for kick, impulse in {"exp(-(100 (t - 5))^2)": math.pi**0.5 / 100, "step(t - 5) step(5.001 - t)": 0.001}.items():
        kicked = particle(x=0, forces={"x": kick})
        close(simulate(kicked, 10, 10)["x_dot"][-1], impulse, 1e-11)
        assert (predict(kicked)["hamiltonian_conserved"], predict(kicked)["constant_p_x"]) == (False, None)


@pytest.mark.parametrize("potential", ["10 step(x)", "x^2 / 2 - x step(t - 2)", "sign(sin(x))"])
def test_a_jump_in_the_potential_is_refused(potential):
    with pytest.raises(ValueError, match="L jumps where"):
        particle(potential)


def test_rounding_at_the_start_is_no_rate():
    assert 2 < scales(system_of(COUPLED)).rate < 10  # its spring is relaxed, to within rounding
    assert scales(particle("x^2 / 2", 1e-7, 1)).rate < 3  # a start near zero is no small size
    rotor = define(coordinates={"a": {"value": 1, "rate": 3}}, points={"p": {"mass": 1, "at": ["cos a", "sin a", 0]}})
    assert 1 < scales(rotor).rate < 10 and simulate(rotor, 100, 100)["a"][-1] == pytest.approx(301, abs=1e-10)


def test_a_slider_derives_nothing(monkeypatch):
    system = system_of(DOUBLE)
    simulate(system.changed(g=3), 1)
    terms = len(system.equations.graph.terms)
    monkeypatch.setattr(code.Code, "__init__", None)
    assert simulate(system.changed(L1=2, theta1=0.1), 1)["upper_z"][0] == pytest.approx(-2 * math.cos(0.1))
    assert len(system.equations.graph.terms) == terms


def test_a_chain_of_twelve_keeps_its_energy():
    run = simulate(define(**chain(12)), 1, 0.5)
    assert np.ptp(run["energy"]) < 1e-9 * run["kinetic"].max()


BOB = {"bob": {"mass": "m", "at": ["l sin(theta)", 0, "-l cos(theta)"]}}


@pytest.mark.parametrize(
    "energies",
    [
        {"potential": "m g bob_z"},
        {"potential": "-m g l cos(theta)"},
        {"lagrangian": "m l^2 theta_dot^2 / 2 + m g l cos(theta)"},
        {"potential": "m g bob_z", "dissipation": "theta_dot^2", "forces": {"theta": "sin(t)"}},
    ],
)
def test_the_rods_tension(energies):
    run = simulate(define(coordinates={"theta": 2}, constants={"m": 2, "l": 3, "g": 9}, points=BOB, **energies), 3, 0.2)
    tension = 2 * (9 * np.cos(run["theta"]) + 3 * run["theta_dot"] ** 2)
    close(run["constraint_bob_x"], -tension * np.sin(run["theta"]), 1e-10)
    close(run["constraint_bob_z"], tension * np.cos(run["theta"]), 1e-10)


def test_other_constraint_forces():
    hoop = simulate(system_of(HOOP), 1, 0.1)
    angle = 4 * math.pi * hoop["t"]
    sideways = np.cos(angle) * hoop["constraint_bead_y"] - np.sin(angle) * hoop["constraint_bead_x"]
    close(sideways, 2 * 0.05 * 4 * math.pi * 0.1 * np.cos(hoop["theta"]) * hoop["theta_dot"], 1e-10)  # Coriolis's
    assert not simulate(system_of(FILES["Swinging spring"]), 1, 0.1)["constraint_bob_z"].any()
    hub = {"hub": {"mass": 1, "at": ["s cos(0.5)", 0, "-s sin(0.5)"]}}
    rolling = simulate(define(coordinates={"s": 0}, points=hub, kinetic="3/4 s'^2", potential="hub_z"), 1, 1)
    along = rolling["constraint_hub_x"] * math.cos(0.5) - rolling["constraint_hub_z"] * math.sin(0.5)
    close(along, -math.sin(0.5) / 3, 1e-12)  # the friction that turns a cylinder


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
