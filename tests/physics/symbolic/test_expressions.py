"""Expressions mean what they should, a mistake in one is named and marked, and no text breaks the parser."""

import math
import re

import numpy as np
import pytest
import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st
from typed import particle

from physics import define, predict, simulate
from physics.model.mistakes import Mistake
from physics.solver.scales import scales
from physics.symbolic.text.grammar import ARGUMENT_COUNTS
from scenes.declare.text.typeset import mathml

A, B, C, X, V = 2.0, 3.0, 5.0, 0.3, 0.7


UNITS = {"m": "1 kg", "g": "9.81 m/s^2", "l": "2 m", "k": "3 N/m", "n": 2}


def values(**expressions):
    start = {"theta": {"value": X, "rate": V}}
    constants = {"a": A, "b": B, "c": C}
    return define(coordinates=start, constants=constants, kinetic="theta_dot^2", define=expressions).start


def refusal(text, **more):
    with pytest.raises(Mistake) as caught:
        define(coordinates={"theta": "1 rad"}, constants=UNITS, kinetic="m l^2 theta_dot^2", potential=text, **more)
    return str(caught.value), caught.value.span and text[slice(*caught.value.span)]


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        (A * V**2 / 2, ["1/2 a theta_dot^2", "½a θ̇²", "a·θ'**2/2", "0.5 × a θ′ θ’", "(a/2) θ̇²"]),
        (-(A**2), ["-a^2", "−a²", "0 - a a", "a * -a", "+-a**2"]),
        (math.sin(X) ** 2, ["sin(theta)^2", "sin^2(θ)", "sin²θ", "sin θ sin θ", "sin [ϑ] ^ 2"]),
        (A / B * C, ["a / b * c", "(a / b) c", "a c / b", "a b^-1 c", "a b⁻¹ c"]),
        (A ** (B**2), ["a^b^2", "a**(b²)"]),
        (2 * math.pi * A, ["2 pi a", "2π a", "a 2 pi", "2e0pi\n  * a", "{2} pi (a)"]),
        (math.sqrt(A) * B, ["√a b", "sqrt(a) b", "a^½ b", "a^(1/2) b", "exp(ln(a) / 2) b"]),
        (X * V, ["theta(t) theta'(t)", "θ θ̇(t)"]),
        (A * (B + C) ** 2, ["a (b + c)^2", "a(b+c)²"]),
    ],
)
def test_different_spellings_have_the_same_value(expected, spellings):
    found = values(**{f"e{k}": text for k, text in enumerate(spellings)})
    assert [found[f"e{k}"] for k in range(len(spellings))] == pytest.approx([expected] * len(spellings), rel=1e-14)


@pytest.mark.parametrize("name", ARGUMENT_COUNTS)
def test_each_function_and_its_rate_against_sympy(name):
    x, shift = sympy.Symbol("x", real=True), 1 if name == "acosh" else 0
    others = {"abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max, "step": sympy.Heaviside, "ellipk": sympy.elliptic_k}
    others |= {"log10": lambda a: sympy.log(a, 10), "hypot": lambda a, b: sympy.sqrt(a**2 + b**2)}
    exact = (others.get(name) or getattr(sympy, name))(*[x + shift, x**2][: ARGUMENT_COUNTS[name]])
    found = values(f=f"{name}({', '.join([f'theta + {shift}', 'theta^2'][: ARGUMENT_COUNTS[name]])})", rate="f_dot")
    expected = [float(part.subs(x, X)) for part in (exact, exact.diff(x) * V)]
    assert [found["f"], found["rate"]] == pytest.approx(expected, rel=1e-13)


@pytest.mark.parametrize(
    ("text", "says", "marked"),
    [
        ("mgl cos(theta)", "unknown name mgl: did you mean `m g l`?", "mgl"),
        ("m g l cosθ", "did you mean `cos(theta)`?", "cosθ"),
        ("m g L", "did you mean `l`?", "L"),
        ("k thetadot", "did you mean `theta_dot`?", "thetadot"),
        ("k(theta) l^2", "k is not a function", "k(theta)"),
        ("e^theta", "write exp(x)", "e"),
        ("m g / l sin(theta)", "write `m g / (l sin(theta))` or `(m g / l) sin(theta)`", "m g / l sin(theta)"),
        ("g^2/2k", "is ambiguous", "g^2/2k"),
        ("m g sin(theta)", "`m g sin(theta)` is a force, but the potential must be an energy", "m g sin(theta)"),
        ("k l^2 - m g", "`m g` is a force, but", "m g"),
        ("m g (l + theta)", "`l` is a length and `theta` is a pure number, so they cannot be added", "l + theta"),
        ("m g l cos(l)", "the argument of cos must be a pure number", "l"),
        ("k l^n", "its power must be written as a number", "l^n"),
        ("m g n", "n may need a unit", "m g n"),
        ("m g (l", "never closed", "("),
        ("m g l)", "closes nothing", ")"),
        ("m g l +", "ends too soon", "+"),
        ("0,5 m g l", "decimals with a point", ","),
        ("1 000 m g l", "two numbers", "1 000"),
        ("V = m g l", "only the right-hand side", "="),
        ("m g l sin^-1(theta)", "like asin(x)", "sin^-1"),
        ("m g l cos 2 theta", "in brackets", "cos"),
        ("m g l / 0", "divides by zero", "m g l / 0"),
        ("m g l sqrt(-1)", "has no real value", "sqrt(-1)"),
        ("m g l sqrt(theta - 2)", "at the start `sqrt(theta - 2)` is the root of a negative", "sqrt(theta - 2)"),
        ("9^9^9^9", "over the limit of 100", "9^9"),
        ("(" * 500 + "m" + ")" * 500, "nested more than 30", "("),
        ("m + " * 600, "over 2,000 characters", None),
        ("m l^2 theta''", "cannot depend on an acceleration", None),
        ("hamiltonian", "comes from the Lagrangian", "hamiltonian"),
        ("__import__('os').system('x')", "has no meaning", "_"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_named_and_marked(text, says, marked):
    message, place = refusal(text)
    assert says in message and place == marked


PIECES = [
    *"+-*/^()[],' .²½√θ",
    "**",
    "x",
    "x_dot",
    "a",
    "t",
    "pi",
    "2",
    "0",
    "1e308",
    "1e-320",
    *ARGUMENT_COUNTS,
    "\u0307",
]


sums = st.recursive(
    st.sampled_from(["x", "x_dot", "t", "a", "0", "1", "2", "0.5", "1e30"]),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*/^"), inner),
        st.builds(
            "{}({})".format, st.sampled_from([name for name in ARGUMENT_COUNTS if ARGUMENT_COUNTS[name] == 1]), inner
        ),
    ),
    max_leaves=6,
)


def is_clear(error):
    message = str(error)
    return "\n" not in message and len(message) < 400 and not re.search(r"\b(nan|inf)\b", message)


@pytest.mark.long
@settings(max_examples=20 * settings().max_examples)
@given(st.one_of(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), st.text(max_size=12)))
def test_any_text_is_a_formula_or_one_clear_message(text):
    try:
        system = particle(constants={"a": 2}, predictions={"mine": text})
    except ValueError as error:
        assert is_clear(error)
    else:
        value = predict(system)["mine"]
        assert (value is None or math.isfinite(value)) and mathml(system._theory.formulas["mine"].text)


@settings(max_examples=2 * settings().max_examples)
@given(sums, st.sampled_from([0, 0.5, -2]), st.sampled_from([0, 1]))
@example("(1 / x)", -2, 1)
def test_any_potential_runs_or_gives_one_clear_message(potential, x, rate):
    try:
        system = particle(potential, x, rate, constants={"a": 2})
        assert not re.search("nan|inf", str(predict(system)))
        run = simulate(system, min(3, 30 / scales(system).rate), 1)
    except ValueError as error:
        assert is_clear(error)
        run = getattr(error, "run", None) or {}
    assert all(np.isfinite(column).all() for column in run.values())


def test_a_label_with_a_control_character_is_refused():
    with pytest.raises(ValueError, match="must be text in quotes"):
        particle("k x^2", constants={"k": {"value": 1, "label": "Stiff\x1bness"}})
