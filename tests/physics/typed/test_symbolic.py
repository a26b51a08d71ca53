"""`system.symbolic()` agrees with SymPy's LagrangesMethod, with derivations by hand, and with the solver."""

import pickle
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import sympy
from scipy.spatial.transform import Rotation
from sympy import Rational, cos, simplify, sin, sqrt, symbols
from sympy.core.function import AppliedUndef
from sympy.physics.mechanics import LagrangesMethod, dynamicsymbols
from typed import particle

from physics import Body, Disk, Pendulum, TippeTop, Top, define, load
from physics.course import FILES
from scenes.publish.modules import ROOT, own_files

KINDS = {
    name: table
    for file in ("derivation_cases.toml", "symbolic_cases.toml")
    for name, table in tomllib.loads((Path(__file__).parent / file).read_text("utf-8")).items()
}
QUICK = "pendulum", "rocket", "book", "bowling", "mixed", "no-lagrangian", "odometer"
EVERY = [
    pytest.param(name, marks=() if name in QUICK else pytest.mark.long)
    for name in (*KINDS, *(f"course {name}" for name in FILES))
]
t = symbols("t")


@cache
def both(name):
    system = define(**KINDS[name]) if name in KINDS else load(name.removeprefix("course "))
    return system, system.symbolic()


def named_values(system, time, state):
    """Every column, with the axes of the free bodies, and with the contacts' forces even where they would pull."""
    found = {name: column[0] for name, column in system.observe([time], state[:, None]).items()}
    forces = system.equations.scope.contact_forces
    found |= dict(zip(forces, system.evaluate(list(forces.values()), time, *system.point_of(state)), strict=True))
    for body in system.equations.scope.quaternions:
        matrix = Rotation.from_quat([found[f"{body}_quaternion_{part}"] for part in "xyzw"]).as_matrix()
        found |= {f"{body}_e{k + 1}{x}": matrix[row, k] for k in range(3) for row, x in enumerate("xyz")}
    return found


def random_moment(system, s, seed):
    """A number for each of the symbols at a random state. The derivatives are those along `system.rhs`."""
    random, state = np.random.default_rng(seed), system.initial_state()
    scope, time = system.equations.scope, random.uniform(0.1, 1)
    sizes = dict(zip(system.equations.coordinate_names, system.start_sizes, strict=True))
    quaternions = [part for parts in scope.quaternions.values() for part in parts]
    for part in (*scope.coordinates, *scope.rates, *scope.variables, *quaternions):
        place = system.state_names.index(part.name)
        state[place] += random.uniform(-0.3, 0.3) * (abs(state[place]) or sizes.get(part.name, 1))
    slopes = np.array(system.rhs(time, state))
    step = 1e-4 / max(1, abs(slopes / np.maximum(abs(state), 1e-2)).max())
    before, now, after = (named_values(system, time + h, state + h * slopes) for h in (-step, 0, step))
    rates = {name: (after[name] - before[name]) / (2 * step) for name in now}
    rates |= dict(zip(system.state_names, slopes, strict=True))

    numbers = {symbols(name): value for name, value in now.items()} | s.values
    for name, value in now.items():
        function = dynamicsymbols(name)
        numbers |= {function: value, sympy.Derivative(function, t): rates[name]}
        if f"{name}_dot" in now:
            numbers[sympy.Derivative(function, (t, 2))] = rates[f"{name}_dot"]
    numbers |= {lam: -now[column] for lam, column in zip(s.multipliers, s.multiplier_columns, strict=True)}
    return {key: sympy.Float(value) for key, value in numbers.items()}


def assert_zero(expression, numbers, tolerance):
    terms = [float(term.xreplace(numbers)) for term in sympy.Add.make_args(expression)]
    assert abs(sum(terms)) <= tolerance * max(map(abs, terms)) + 1e-9, expression


@pytest.mark.parametrize("name", EVERY)
def test_the_equations_are_those_that_the_solver_follows(name):
    system, s = both(name)
    assert len(s.equations) == len(s.forces) == len(s.coordinates) + len(s.angular_velocities) > 0
    differentiated = [
        *(one.diff(t).xreplace(s.rates).diff(t) for one in s.holonomic),
        *(one.diff(t) for one in s.nonholonomic),
    ]
    first_order = [*s.hamiltons_equations, *(rate - value for rate, value in s.rates.items())]
    for seed in range(2):
        numbers = random_moment(system, s, seed)
        for expression in (*s.equations, *differentiated, *first_order):
            assert_zero(expression, numbers, 1e-6)


@pytest.mark.parametrize("name", EVERY)
def test_the_equations_are_those_of_lagranges_method(name):
    _, s = both(name)
    if not s.coordinates:
        assert len(s.equations) == 3  # a lone free body has only Euler's equations
        return
    method = LagrangesMethod(s.lagrangian, s.coordinates, hol_coneqs=s.holonomic, nonhol_coneqs=s.nonholonomic)
    theirs, random = method.form_lagranges_equations(), np.random.default_rng(1)
    assert list(method.lam_vec) == s.multipliers
    for one, ours, force in zip(theirs, s.equations, s.forces, strict=False):
        difference = (one - force - ours).xreplace(s.rates if s.angular_velocities else {})
        parts = sorted(sympy.Tuple(one, force, ours).atoms(sympy.Symbol, AppliedUndef, sympy.Derivative), key=str)
        for _ in range(3):  # the constants are the larger, so that a root such as √(l² − x²) is real
            numbers = {part: random.uniform(1, 2) if part.is_Symbol else random.uniform(-0.5, 0.5) for part in parts}
            numbers = {part: sympy.Float(value) for part, value in numbers.items()}
            assert abs(complex(difference.xreplace(numbers))) < 1e-9 * (1 + abs(complex(ours.xreplace(numbers))))


# Against derivations by hand


def test_a_students_symbols_are_ours():
    system = load("simple-pendulum").changed(l=0.25)
    s, (m, length, g, b), theta = system.symbolic(), symbols("m l g b"), dynamicsymbols("theta")
    assert s.coordinates == [theta] and s.constraints == s.multipliers == []
    assert s.lagrangian == m * length**2 * theta.diff(t) ** 2 / 2 + m * g * length * cos(theta)
    mine = m * length**2 * (theta.diff(t, 2) + b * theta.diff(t) + g / length * sin(theta))
    assert simplify(mine - s.equations[0]) == 0
    assert s.values[length] == 0.25 and s.equations[0].subs(s.values).free_symbols == {t}


def test_names_that_sympy_or_python_has_are_plain_symbols():
    s = define(
        coordinates={"γ": 1}, constants={"I": 1, "E": 2, "lambda": 3}, lagrangian="I γ'^2 / 2 - E lambda γ"
    ).symbolic()
    inertia, field, charge = symbols("I E lambda")
    assert s.equations == [inertia * dynamicsymbols("gamma", 2) + field * charge]
    assert r"I\,\ddot{γ} + E\,λ = 0" in s._repr_latex_()


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("1/3", Rational(1, 3)),
        ("1/1001", Rational(1, 1001)),
        ("0.1 * 3", Rational(3, 10)),
        ("6.674e-11", Rational(6674, 10**14)),
        ("1e20", 10**20),
        ("-sqrt(3) / 2", -sqrt(3) / 2),
        ("ln(2)", sympy.log(2)),
        ("2 pi / 7", 2 * sympy.pi / 7),
        ("ellipk(k)", sympy.elliptic_k(symbols("k"))),
        ("cos(1)", sympy.Float(np.cos(1))),
    ],
)
def test_numbers_stay_exact(typed, number):
    assert particle(f"({typed}) x", constants={"k": 0.5}).symbolic().equations == [dynamicsymbols("x", 2) + number]


def test_holonomic_constraints_come_first_whatever_the_files_order():
    _, s = both("mixed")
    x, y, z, lam1, lam2 = dynamicsymbols("x y z lam1 lam2")
    assert s.constraints == [z - x**2, y.diff(t) - z * x.diff(t)] == [*s.holonomic, *s.nonholonomic]
    assert s.multiplier_columns == ["bowl_force", "skate_force"]
    assert s.equations[0] == x.diff(t, 2) - 2 * x * lam1 - z * lam2


def test_a_rocket_obeys_the_rocket_equation():
    _, s = both("rocket")
    (m, z), (g, k, u, burning) = dynamicsymbols("m z"), symbols("g k u burning")
    assert s.rates == {m.diff(t): -k * burning} and burning not in s.values
    assert simplify(s.equations[0].subs(s.rates) - (m * z.diff(t, 2) + m * g - k * burning * u)) == 0


def test_a_free_body_has_eulers_equations():
    _, s = both("book")
    (w1, w2, w3), (i1, i2, i3, b) = s.angular_velocities, symbols("I1 I2 I3 b")
    assert w1 == dynamicsymbols("book_omega1")
    assert simplify(s.equations[0].subs(b, 0) - (i1 * w1.diff(t) - (i2 - i3) * w2 * w3)) == 0


def test_the_contacts_give_the_friction_of_rolling():
    _, s = both("bowling")
    (x, z, phi), (normal, friction) = s.coordinates, dynamicsymbols("lane_normal lane_friction")
    m, g, radius = symbols("m g R")
    assert s.contacts == {normal: z - radius, friction: x.diff(t) - radius * phi.diff(t)}
    held = [s.contacts[normal].diff(t, 2), s.contacts[friction].diff(t)]
    solved = sympy.solve([*s.equations, *held], [normal, friction, *(q.diff(t, 2) for q in s.coordinates)])
    assert (solved[normal], solved[friction]) == (m * g, 0)


def test_a_hamiltonian_gives_both_kinds_of_equation():
    _, s = both("henon")
    x, y, p_x = dynamicsymbols("x y p_x")
    assert s.coordinates == [x, y] and s.equations[0] == x.diff(t, 2) + x + 2 * x * y
    assert s.hamiltons_equations[::2] == [x.diff(t) - p_x, p_x.diff(t) + x + 2 * x * y]


@pytest.mark.parametrize("name", ["no-lagrangian", "negative-energy"])
def test_a_hamiltonian_without_a_known_lagrangian_has_that_of_phase_space(name):
    _, s = both(name)
    assert s.coordinates == dynamicsymbols(["x", "p_x"]) and "phase space" in repr(s)


def test_quadratic_drag_is_written_as_by_hand():
    s = particle(dissipation="abs(x_dot)^3 / 3", forces={"x": "step(x)"}).symbolic()
    (x,) = s.coordinates
    assert s.forces == [sympy.Heaviside(x) - x.diff(t) * abs(x.diff(t))]


def test_a_chain_is_written_out_at_its_present_size():
    s = define(**KINDS["chain"]).changed(N=3).symbolic()
    x1, x2, x3 = dynamicsymbols("x1:4")
    assert s.coordinates == [x1, x2, x3]
    assert sympy.expand(s.equations[1].subs(s.values)) == x2.diff(t, 2) + 2 * x2 - x1 - x3


# Messages, displays and imports


@pytest.mark.parametrize("kind", [Top, Disk, Pendulum, Body, TippeTop])
def test_a_built_in_system_says_what_to_do(kind):
    with pytest.raises(ValueError, match=r"is built in.*define"):
        kind().symbolic()


def test_what_would_give_a_wrong_equation_is_refused():
    with pytest.raises(ValueError, match="rename your own lam1"):
        define(coordinates={"x": 0, "lam1": 0}, kinetic="x'^2 + lam1'^2", constraints={"a": "x = lam1"}).symbolic()
    body = {"mass": 1, "inertia": [2, 3, 4], "turn": "free", "omega_x": 1}
    with pytest.raises(ValueError, match="not top_quaternion_x"):
        define(bodies={"top": body}, potential="top_quaternion_x^2").symbolic()


def test_it_shows_as_text_and_as_tex():
    _, s = both("pendulum")
    assert "m*x'' + lam1*x/sqrt(x**2 + z**2) = 0" in repr(s) and "lam1 = -rod_force" in repr(s)
    assert r"m\,\ddot{x} + \frac{\lambda_{1}\,x}{\sqrt{x^{2} + z^{2}}} = 0" in s._repr_latex_()
    assert pickle.loads(pickle.dumps(s)) == s


@pytest.mark.long
def test_a_long_chain_shows_briefly():
    text = repr(define(**KINDS["chain"]).changed(N=16).symbolic())
    assert "x1, x2, x3, ..., x16" in text and "x16''" in text and "x8''" not in text


@pytest.mark.long
def test_sympy_is_neither_imported_early_nor_published():
    code = "import sys, precess; precess.load('hoop'); assert 'sympy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
    assert [name for name, data in own_files().items() if b"import sympy" in data] == []
