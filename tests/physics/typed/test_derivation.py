"""The blackboard's derivation agrees with the equations that are solved, and reads as it would by hand."""

import re
import tomllib
from functools import cache
from pathlib import Path

import pytest
import sympy
from typed import FILES, system_of

from physics import define, load, simulate
from physics.typed.derivation import NUMERICAL_STEPS, numerical_lines, request, steps
from physics.typed.derivation.legendre import Unsolved
from physics.typed.derivation.sympy_equations import SympyEquations
from physics.typed.derivation.writing import Writer
from scenes.declare.text.typeset import mathml

KINDS = tomllib.loads((Path(__file__).parent / "derivation_cases.toml").read_text("utf-8"))


@cache
def system_named(name):
    return system_of(FILES[name]) if name in FILES else define(**KINDS[name])


@cache
def writer_of(kind):
    return Writer(kind.equations)


def board(system, step):
    """The lines of a step in a plain spelling: a/b is [a|b], and a dot is a prime before its letter."""
    system = system_named(system) if isinstance(system, str) else system
    assert step in steps(system.equations)
    lines = numerical_lines(system, step) if step in NUMERICAL_STEPS else writer_of(type(system)).lines(step)
    return [line if isinstance(line, str) else plain(line) for line in lines]


def plain(pieces):
    assert all(map(mathml, pieces))
    text = re.sub(r"\\(left|right|quad|text|mathbf|mathrm|vec|[,;]|(begin|end)\{\w+\})|\s", "", "".join(pieces))
    braced = r"\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*)\}"
    while (changed := re.sub(rf"\\frac{braced}{braced}", r"[\1|\2]", text)) != text:
        text = changed
    for command, sign in {
        r"\\": ";",
        r"\ddots": "ddots",
        r"\ddot": "''",
        r"\dot": "'",
        r"\partial": "∂",
        r"\sum": "Σ",
        r"\ldots": "…",
    }.items():
        text = text.replace(command, sign)
    return re.sub(r"[{}_\\]", "", text)


# Against the solver


@pytest.mark.long
@pytest.mark.parametrize("name", [*FILES, *KINDS])
def test_the_blackboards_equations_are_those_that_are_solved(name):
    system = system_named(name)
    derived, definition = SympyEquations(system.equations), system.equations.definition
    symbols, equations = derived.symbols, derived.equations
    run = simulate(system, 0.3, 0.3)
    now = {name: column[-1] for name, column in run.items()}
    point, scope = system.phase_point(now), system.equations.scope

    def solved(terms):
        return system.evaluate(list(terms), now["t"], *point).tolist()

    if equations is system.equations:
        values = dict(zip(symbols.terms, solved(symbols.terms.values()), strict=True))
    else:  # an indexed system is read a second time, so its terms are found by name
        names = {symbol: symbols.meanings[symbol].member.name for symbol in symbols.terms}
        names = {symbol: name for symbol, name in names.items() if name in scope.meanings}
        values = dict(zip(names, solved(scope.meanings[name].term for name in names.values()), strict=True))

    def assert_equal(left, right):
        parts = [*sympy.Add.make_args(left), *sympy.Add.make_args(-sympy.sympify(right))]
        terms = [float(symbols.with_numbers(part).xreplace(values)) for part in parts]
        assert abs(sum(terms)) <= 1e-9 * max(map(abs, terms)) + 1e-13

    for body in symbols.spins:
        for sides in derived.euler_equations(body):
            assert_equal(*sides)
    if not definition.has_momenta:
        for coordinate in definition.coordinates:
            assert_equal(*derived.equation(coordinate))
    if symbols.spins:
        return

    lagrangian, hamiltonian = solved([system.equations.lagrangian, system.equations.hamiltonian])
    if not isinstance(derived.transformed, Unsolved):
        assert_equal(derived.transformed, lagrangian if definition.has_momenta else hamiltonian)
    if not definition.has_momenta:
        assert_equal(derived.energy_function, hamiltonian)
    velocities, forces = solved(system.equations.velocities), solved(map(scope.d_dt, system.equations.momenta))
    for coordinate, velocity, force in zip(definition.coordinates, velocities, forces, strict=True):
        q_dot, p_dot = derived.hamiltons_equations(coordinate)
        assert_equal(velocity if q_dot is None else q_dot, velocity)
        assert_equal(p_dot, force)


@pytest.mark.long
@pytest.mark.parametrize("name", KINDS)
def test_every_step_can_be_typeset(name):
    for step in steps(system_named(name).equations):
        lines = board(name, step)
        assert lines and "toolong" not in "".join(lines)


# Against derivations by hand


def test_a_constraint_has_a_multiplier_in_each_equation():
    assert board("pendulum", "potential") == ["V=Σmgz=mgz"]
    assert board("pendulum", "constraints")[0] == "frod=sqrtx^2+z^2-l=0,withmultiplierλrod"
    general, worked_out = board("pendulum", "z-equation")
    assert general.endswith("=λrod[∂frod|∂z]") and worked_out == "m''z+mg=[λrodz|sqrtx^2+z^2]"
    assert board("pendulum", "hamiltons-equations")[1].endswith("=[λrodz|sqrtx^2+z^2]-mg")


def test_a_definition_that_only_the_drawing_uses_is_not_written():
    formulas = {"a": "2 b", "b": "x^2", "c": "3 x", "r": "5 x"}
    hidden = {name: {"formula": formula, "column": False} for name, formula in formulas.items()}
    system = define(
        coordinates={"x": 1},
        define=hidden | {"shown": "c_dot"},
        kinetic="x_dot^2 / 2",
        potential="a",
        draw={"ball": {"ball": ["r", 0, 0]}},
    )
    assert [line.partition("=")[0] for line in board(system, "positions")] == ["a", "b", "c", "shown"]


def test_a_contact_has_its_laws_and_its_forces_in_each_equation():
    assert board("bowling", "contacts")[:2] == ["gaplane=z-Rgeq0,withe=[1|2]", "sliplane='x-R'φ,withμs=0.3"]
    assert board("bowling", "z-equation") == ["[d|dt][∂L|∂'z]-[∂L|∂z]=Nlane[∂gaplane|∂z]", "m''z+mg=Nlane"]
    assert board("bowling", "phi-equation")[1] == "[2|5]mR^2''φ=-FlaneR"
    assert board("ladder", "a-equation")[1] == "[1|3]ml^2''a=Nfloorlsina+(Ffloor-Nwall)lcosa"
    assert board("pushed-row", "x-equation")[1] == "m''xi=Ntouchi-1+Ftablei-Ntouchifori=2,…,N-1"


def test_a_constraint_on_the_rates_is_not_put_into_the_lagrangian():
    assert "λ" not in board("sleigh", "lagrangian")[0]
    assert "never put into" in board("sleigh", "constraints")[-1]
    general, worked_out = board("sleigh", "x-equation")
    assert general.endswith("=λblade[∂hblade|∂'x]")
    assert worked_out == "m''x-ma''ψsinψ-ma'ψ^2cosψ=-λbladesinψ"


def test_a_top_has_the_textbooks_energy_and_hamiltonian():
    attitude, omega, inertia, energy = board("top", "rotation")
    assert attitude.endswith("=Rz(φ)Rx(θ)Rz(ψ)") and inertia == "I=diag(I1,I1,I3)"
    assert omega.startswith("ω=('φsinθsinψ+'θcosψ,'φsinθcosψ-'θsinψ,'φcosθ+'ψ)")
    assert energy.endswith("=[1|2]I1('φ^2sin^2θ+'θ^2)+[1|2]I3('φcosθ+'ψ)^2")
    assert "+[(pφ-pψcosθ)^2|2(ml^2+I1)sin^2θ]+mglcosθ" in board("top", "legendre")[-1]


def test_a_free_body_has_eulers_equations_and_no_hamiltons():
    lefts = [line.split("=")[0] for line in board("book", "book-euler-equation")[1:4]]
    assert lefts == ["I1'ω1+(I3-I2)ω2ω3", "I2'ω2+(I1-I3)ω1ω3", "I3'ω3+(I2-I1)ω1ω2"]
    assert not {"momenta", "legendre", "hamiltons-equations"} & steps(system_named("book").equations).keys()
    assert board("turntable", "ball-euler-equation")[1:] == ["mR^2k'ωx=λacrossR", "mR^2k'ωy=-λalongR", "mR^2k'ωz=0"]


def test_forces_and_torques_become_generalised_forces():
    assert "rpedal=rwheel+Re1" in board("wheel", "positions")
    assert "I=diag([1|12](3R^2+h^2)m,[1|2]mR^2,[1|12](3R^2+h^2)m)" in board("wheel", "rotation")
    assert board("wheel", "forces")[-1] == "Qφ=-b'φ+RFcosφ+τ"
    assert board("drag", "forces")[-1] == "Qz=-c'zsqrt'x^2+'z^2"


def test_variables_and_events_are_listed():
    assert board("rocket", "variables")[0] == "[d|dt]m=-kburning"
    assert board("rocket", "z-equation")[1].startswith("m''z-kburning'z+mg=")
    assert board("rocket", "events") == ["burnout:whenm<dry,burningto0"]
    assert board("drag", "events") == ["lands:whenz<0,themotionends"]
    assert board("kicked", "events") == ["kick:everyT,pxtopx-ksin(x)"]


def test_a_hamiltonian_gives_its_equations_and_its_lagrangian():
    assert list(steps(system_named("henon").equations))[:3] == ["hamiltonian", "hamiltons-equations", "legendre"]
    assert board("henon", "hamiltons-equations")[0] == "'x=[∂H|∂px]=px,'px=-[∂H|∂x]=-x-2xy"
    assert board("kicked", "legendre")[-1].endswith("=-mc^2sqrt1-['x^2|c^2]-[1|2]kx^2")


@pytest.mark.parametrize("hamiltonian", ["x p_x + p_y^2", "(p_x + p_y)^2", "hypot(p_x, p_y)"])
def test_a_degenerate_hamiltonian_has_no_lagrangian(hamiltonian):
    system = define(coordinates={"x": {"value": 1, "momentum": 1}, "y": 0}, hamiltonian=hamiltonian)
    assert board(system, "legendre")[0].endswith("has no Lagrangian.")


def test_a_transform_that_is_not_tidy_is_left_in_the_velocities():
    energy, note = board("cart", "legendre")
    assert energy.startswith("H=Σp'q-L=[1|2](5m+M)'x^2+") and note.startswith("No short formula")


# Families


@pytest.mark.parametrize("size", [3, 8, pytest.param(128, marks=pytest.mark.long)])
def test_a_chain_has_one_equation_at_any_size(size):
    chain = system_named("chain").changed(N=size)
    assert steps(chain.equations) == steps(system_named("chain").equations)
    assert board(chain, "positions")[0].endswith(f"N={size}")
    assert board(chain, "lagrangian") == ["L=T-V=Σi=1^N[1|2]'xi^2-Σi=0^N[1|2](xi+1-xi)^2-Σi=0^N[1|3]α(xi+1-xi)^3"]
    assert board(chain, "x-equation")[1:] == [
        "''xi-xi-1+2xi-xi+1+α((xi-xi-1)^2-(xi+1-xi)^2)=0",
        "fori=1,…,Nwithx0=0,xN+1=0",
    ]


def test_ends_that_differ_are_listed():
    assert board("free-ends", "x-equation")[1:] == [
        "m''xi+k(2xi-xi-1-xi+1)=-b'xifori=2,…,N-1",
        "m''x1+k(x1-x2)=-b'x1",
        "m''x6+k(x6-x5)=-b'x6",
    ]


def test_a_member_that_differs_only_beyond_a_wall_is_an_exception():
    potential = KINDS["chain"]["potential"] + " + step(x[4] - 50) (x[4] - 50)^2"
    lines = board(define(**KINDS["chain"] | {"potential": potential}), "x-equation")
    assert lines[2].endswith("foreveryibutthese:") and lines[3].startswith("''x4") and len(lines) == 4


def test_a_ring_a_lattice_and_a_coefficient_that_holds_the_index():
    assert board("toda", "hamiltonian")[0].endswith("=Σi=1^N[1|2]pqi^2+Σi=1^Ne^qi-qi+1")
    assert board("toda", "hamiltons-equations")[0].endswith("=e^qi-1-qi-e^qi-qi+1")
    assert board("lattice", "u-equation")[1] == "''ui,j+k(4ui,j-ui-1,j-ui,j-1-ui,j+1-ui+1,j)=0"
    assert "[(2N+1-2i)mgyi|l]" in board("hanging", "y-equation")[1]


def test_each_of_many_bodies_has_a_sum_over_the_others():
    assert board("stars", "lagrangian")[0].endswith("+Σi<j[Gmimj|sqrt(xi-xj)^2+(yi-yj)^2]")
    pull = "Σjneqi[Gmimj(xj-xi)|((xj-xi)^2+(yj-yi)^2)^[3|2]]"
    assert board("stars", "x-equation")[1] == f"mi''xi-{pull}=0fori=1,…,N"


def test_a_family_without_a_pattern_shows_a_few_members():
    _, note, first, _, dots, last = board("pendulums", "theta-equation")
    assert note.startswith("No one formula") and dots == "vdots"
    assert first.startswith("5ml^2''θ1+") and last.endswith("+mglsinθ5=0")


def test_each_size_has_its_own_request():
    chain = system_named("chain")
    assert request(type(chain)) == chain.source != request(type(chain.changed(N=5)))


# Small swings


def test_the_matrices_and_modes_follow_the_values():
    pendulums = load("double-pendulum").changed(m1=1, m2=1, l1=1, l2=1, g=10)
    assert board(pendulums, "small-swings") == ["M''ξ+Kξ=0,ξ=(θ1,θ2)", "M=2&1;1&1kgm²,K=20&0;0&10Nm"]
    # ω² = (2 ∓ √2) g / l, and θ₂ = ±√2 θ₁.
    assert board(pendulums, "normal-modes")[1] == "ω1=2.42rad/s;a1=0.7071;1ω2=5.843rad/s;a2=-0.7071;1"
    assert board(pendulums.changed(g=5), "small-swings")[1].endswith("K=10&0;0&5Nm")


def test_small_swings_on_a_constraint_with_mixed_units_and_with_turning():
    assert board("pendulum", "small-swings")[:2] == ["M''ξ+Kξ=0,ξ=x", "M=0.2kg,K=3.924N/m"]
    assert "M=8kg&-0.05kgm&cdots&-0.05kgm;-0.05kgm&0.003333kgm²" in board("cart", "small-swings")[1]
    equation, matrices, _ = board("turntable", "small-swings")
    assert equation.startswith("M''ξ+G'ξ+Kξ=0,") and "G=0&0.2kg/s&0;-0.2kg/s&0&0;" in matrices
    assert board("turntable", "normal-modes")[1].startswith("ω3=1.429rad/s")  # 2/7 of the table's rate


def test_a_large_matrix_has_dots():
    matrices = board(system_named("chain").changed(N=16), "small-swings")[1]
    assert matrices.endswith(
        "K=2&-1&0&cdots&0;-1&2&-1&cdots&0;0&-1&2&cdots&0;vdots&vdots&vdots&ddots&vdots;0&0&0&cdots&2"
    )


def test_a_system_without_small_swings_says_why():
    assert board("rocket", "small-swings") == ["There are no small swings to show: a variable changes the equations."]
