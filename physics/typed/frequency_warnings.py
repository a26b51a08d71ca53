"""Warns of a frequency whose use does not fit its unit.

`3 Hz` is 3 s⁻¹, and needs a factor 2π in a sine. `3 rev/s` is 18.85 rad/s, and has that factor already. A constant's
name says nothing about which was meant, but the presence of π beside it does.
"""

import itertools
import math
import re
from collections.abc import Collection
from typing import NamedTuple

from ..model.doubts import doubt
from ..model.names import shown
from ..model.values import typed_unit
from ..symbolic.algebra.terms import Term, angles_in, subterms
from ..symbolic.text.dimensions import NUMBER
from ..translation import tr
from .equations import Equations

MAX_PRODUCTS = 64  # only so many products are followed in one term
_HERTZ = re.compile(r"\w*(hz|hertz)", re.IGNORECASE)
_TURNS = re.compile(r"rp[ms]|(revs?|turns?|revolutions?|r|U|tr) ?(/|per).*", re.IGNORECASE)


class _Product(NamedTuple):
    """What matters here about one of the products that a term would have if it were multiplied out."""

    has_frequency: bool  # whether it contains the frequency in question
    power: float  # the total power of all the frequencies in that kind of unit, which is 0 for a ratio of two
    has_pi: bool


def _is_like_pi(number: float) -> bool:
    """Whether a number is π or π² times a power of two, to three figures, as 6.28 and 39.5 are."""
    if not number:
        return False
    return any(abs(math.remainder(math.log2(abs(number) / math.pi**n), 1)) < 1e-3 for n in (1, 2))


def _stands_for_pi(equations: Equations, term: Term) -> bool:
    """Whether a term is π itself, or a number or a dimensionless constant that is like it."""
    constant = equations.definition.constants.get(term.name)
    if constant and constant.dimension == NUMBER:
        return _is_like_pi(constant.value)
    return term is equations.scope.pi or _is_like_pi(term.number or 0)


def _products(equations: Equations, expressions: list[Term], frequency: Term, alike: Collection[Term]) -> set[_Product]:
    """The products in all these expressions. `alike` has every constant that is in the frequency's kind of unit."""
    products: dict[Term, set[_Product]] = {}
    for term in subterms(expressions):
        of_operands = [products[operand] for operand in term.operands]
        match term.operation:
            case "+" | "-" | "negative" | "abs" | "min" | "max":
                found = set().union(*of_operands)
            case "*" | "/":
                sign = 1 if term.operation == "*" else -1
                found = {
                    _Product(a.has_frequency or b.has_frequency, a.power + sign * b.power, a.has_pi or b.has_pi)
                    for a, b in itertools.product(*of_operands)
                }
            case "pow":
                exponent = term.operands[1].number or 0
                found = {product._replace(power=product.power * exponent) for product in of_operands[0]}
            case _:
                found = {_Product(term is frequency, float(term in alike), _stands_for_pi(equations, term))}
        products[term] = set(sorted(found, reverse=True)[:MAX_PRODUCTS])  # those with the frequency are kept first
    return {product for expression in expressions for product in products[expression]}


def _angular_uses(equations: Equations, frequency: Term, alike: Collection[Term]) -> list[_Product]:
    """The products in which only an angular frequency belongs: ω t in an angle, or ω² in an energy or a force."""
    energies_and_forces = [equations.potential, *equations.generalised_forces]
    if "kinetic" in equations.definition.energies:
        energies_and_forces.append(equations.kinetic)
    named = [meaning.term for meaning in equations.scope.meanings.values()]
    angles = angles_in([*energies_and_forces, equations.dissipation, *named])
    linear = [one for one in _products(equations, angles, frequency, alike) if one.power == 1]
    squared = [one for one in _products(equations, energies_and_forces, frequency, alike) if one.power == 2]
    return [product for product in (*linear, *squared) if product.has_frequency]


def _constants_in(equations: Equations, unit: re.Pattern[str]) -> list[Term]:
    """The constants that were typed in a unit of this kind."""
    declared = equations.definition.constants
    return [term for term in equations.scope.constants if unit.fullmatch(typed_unit(declared[term.name].entry.value))]


def warn_of_frequency_units(equations: Equations) -> None:
    """Warn of hertz that are ever used without π, and of turns a second that are always used with it."""
    in_hertz, in_turns = _constants_in(equations, _HERTZ), _constants_in(equations, _TURNS)
    for frequency in in_hertz:
        constant = equations.definition.constants[frequency.name]
        if not all(use.has_pi for use in _angular_uses(equations, frequency, in_hertz)):
            with constant.entry.place():
                doubt(
                    tr(
                        "{value} is taken as {number:.4g} s⁻¹, but {name} is used as an angular frequency; for so "
                        "many turns a second write rev/s, or use 2 pi {name}",
                        value=shown(constant.entry.value),
                        number=constant.value,
                        name=constant.name,
                    )
                )
    for frequency in in_turns:
        constant, uses = equations.definition.constants[frequency.name], _angular_uses(equations, frequency, in_turns)
        if uses and all(use.has_pi for use in uses):
            with constant.entry.place():
                doubt(
                    tr(
                        "{value} is taken as {number:.4g} rad/s, and {name} is multiplied by π as well; write Hz, or "
                        "leave out the 2 pi",
                        value=shown(constant.entry.value),
                        number=constant.value,
                        name=constant.name,
                    )
                )
