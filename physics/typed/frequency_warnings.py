"""Warns of a frequency whose use does not fit its unit.

`3 Hz` is 3 s⁻¹, and wants a factor 2π in a sine. `3 rev/s` is 18.85 rad/s, and has that factor already. A constant's
name says nothing about which was meant, but the presence of π beside it does.
"""

import itertools
import math
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..model.doubts import doubt
from ..model.names import shown
from ..model.units import typed_unit
from ..symbolic.algebra.terms import Term, subterms
from .dynamics.equations import Equations

MAX_PRODUCTS = 64  # that are followed in one term
_HERTZ = re.compile(r"\w*(hz|hertz)", re.IGNORECASE)
_TURNS = re.compile(r"rp[ms]|(revs?|turns?|revolutions?|r|U|tr) ?(/|per).*", re.IGNORECASE)


class _Product(NamedTuple):
    """One of the products in a term, if that were multiplied out."""

    has_it: bool = False  # whether it holds the constant in question
    power: float = 0.0  # of that and of all others in its kind of unit, so that a ratio of two counts for nothing
    has_pi: bool = False


def _is_like_pi(number: float) -> bool:
    """Whether it is π or π² to three figures, times a power of two, as 6.28 and 39.5 are."""
    return any(abs(math.remainder(math.log2(abs(number) / math.pi**n), 1)) < 1e-3 for n in (1, 2)) if number else False


def _products(equations: Equations, wholes: list[Term], constant: Term, alike: Collection[Term]) -> list[set[_Product]]:
    known: dict[Term, set[_Product]] = {}
    givens = equations.definition.constants
    for term in subterms(wholes):
        parts = [known[part] for part in term.operands]
        match term.operation:
            case "+" | "-" | "negative" | "abs" | "min" | "max":
                found = set().union(*parts)
            case "*" | "/":
                sign = 1 if term.operation == "*" else -1
                pairs = itertools.product(*parts)
                found = {
                    _Product(a.has_it or b.has_it, a.power + sign * b.power, a.has_pi or b.has_pi) for a, b in pairs
                }
            case "pow":
                found = {one._replace(power=one.power * (term.operands[1].number or 0)) for one in parts[0]}
            case _:
                given = givens.get(term.name)
                number = given.value if given and not any(given.dimension.powers) else term.number or 0
                found = {_Product(term is constant, term in alike, term is equations.scope.pi or _is_like_pi(number))}
        known[term] = set(sorted(found, reverse=True)[:MAX_PRODUCTS])
    return [known[whole] for whole in wholes]


def _angular_uses(equations: Equations, constant: Term, alike: Collection[Term]) -> Iterator[_Product]:
    """Where only an angular frequency belongs: in an angle, or squared in an energy or a force."""
    scope, energies = equations.scope, equations.definition.energies
    stiff = [equations.potential, *equations.forces, *([equations.kinetic] if "kinetic" in energies else [])]
    every = subterms([*stiff, equations.dissipation, *(value.term for value in scope.values.values())])
    angles = [term.operands[0] for term in every if term.operation in ("sin", "cos", "tan")]
    for wholes, powers in ((angles, (1,)), (stiff, (2,))):
        for products in _products(equations, wholes, constant, alike):
            yield from (product for product in products if product.has_it and product.power in powers)


def doubt_frequencies(equations: Equations) -> None:
    givens = equations.definition.constants
    for unit in (_HERTZ, _TURNS):
        alike = [
            term for term in equations.scope.constants if unit.fullmatch(typed_unit(givens[term.name].entry.value))
        ]
        for constant in alike:
            name, value, _, entry, *_ = givens[constant.name]
            with_pi = {use.has_pi for use in _angular_uses(equations, constant, alike)}
            with entry.place():
                if unit is _HERTZ and False in with_pi:
                    doubt(
                        f"{shown(entry.value)} is taken as {value:.4g} s⁻¹, but {name} is used as an angular "
                        f"frequency; for so many turns a second write rev/s, or use 2 pi {name}"
                    )
                elif unit is _TURNS and with_pi == {True}:
                    doubt(
                        f"{shown(entry.value)} is taken as {value:.4g} rad/s, and {name} is multiplied by π as well; "
                        "write Hz, or leave out the 2 pi"
                    )
