"""Writes each step of a derivation as lines of TeX."""

from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter

from ...symbolic.entries import Entry
from ...symbolic.text import spelling
from ...symbolic.text.tex import tex
from ..equations import Equations
from . import Line, equation_step
from .sympy_equations import Expression, SympyEquations

MAX_SYMBOLS = 20_000  # an energy with more is not written out
MAX_PIECES = 120  # a sum with more terms is not written out
TOO_LONG = r"\text{(too long to write out)}"


def _is_open_ended(factor: Expression) -> bool:
    """Whether it is a function such as sin θ, whose argument would seem to take in a letter that followed it."""
    base = factor.as_base_exp()[0]
    return bool(base.is_Function) and not isinstance(base, (sympy.Abs, sympy.sign, sympy.Heaviside))


class _Printer(LatexPrinter):  # type: ignore[misc]
    """SymPy's printer, with the order of factors and the brackets that a textbook would use."""

    def __init__(self, derived: SympyEquations) -> None:
        names = {symbol: spelling.tex(name) for symbol, name in derived.names.items()}
        super().__init__(
            {"symbol_names": names, "fold_func_brackets": True, "ln_notation": True, "inv_trig_style": "full"}
        )
        self._time_dependent = derived.time_dependent
        self._letters = {symbol for symbol, text in names.items() if not text.startswith(r"\text")}

    def _product(self, factors: list[Expression]) -> str:
        """Sums of constants come first, then constants, then coordinates and rates, and functions last."""

        def rank(factor: Expression) -> tuple[bool, bool, bool, str]:
            base, _ = factor.as_base_exp()
            moves = factor.has(*self._time_dependent)
            is_constant_symbol_or_moving_sum = bool(base.is_Symbol) != moves
            sort_name = str(base).replace("pi", "a").replace("cos", "sio")  # so that π is first, and cos follows sin
            return _is_open_ended(factor), moves, is_constant_symbol_or_moving_sum, sort_name

        return r" \, ".join(
            rf"\left({self._print(factor)}\right)" if factor.is_Add else self._print(factor)
            for factor in sorted(factors, key=rank)
        )

    def _with_number(self, number: Expression, factors: list[Expression]) -> str:
        if not factors:
            return str(self._print(number))
        return self._product(factors) if number == 1 else f"{self._print(number)} {self._product(factors)}"

    def _part_of_fraction(self, number: Expression, factors: list[Expression]) -> str:
        """A sum that stands alone above or below the bar needs no brackets."""
        is_alone = number == 1 and len(factors) == 1
        return self._print(factors[0]) if is_alone else self._with_number(number, factors)

    def signed_term(self, term: Expression) -> str:
        """One term of a sum, beginning with "+ " or "- "."""
        number, factors = term.as_coeff_mul(rational=False)
        below = [1 / factor for factor in factors if factor.is_Pow and factor.exp.is_negative]
        above = [factor for factor in factors if not (factor.is_Pow and factor.exp.is_negative)]
        sign, size = "-" if number < 0 else "+", abs(number)
        if not below:
            return f"{sign} {self._with_number(size, above)}"
        top, bottom = map(self._part_of_fraction, sympy.fraction(size), (above, below))
        return rf"{sign} \frac{{{top}}}{{{bottom}}}"

    # The rest replace SymPy's own methods.

    def _print_Mul(self, expression: Expression) -> str:
        return self.signed_term(expression).removeprefix("+ ")

    def _needs_function_brackets(self, expression: Expression) -> bool:
        return expression not in self._letters

    def _as_ordered_terms(self, expression: Expression, order: str | None = None) -> list[Expression]:
        """Put positive terms first, to give l − l₀ and not −l₀ + l."""
        return sorted(expression.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())

    def _print_Float(self, number: Expression) -> str:
        return str(super()._print_Float(sympy.Float(number, 6)))

    def _print_sign(self, expression: Expression, exp: str = "") -> str:
        name = "sign" if isinstance(expression, sympy.sign) else "step"  # and not θ, which would pass for an angle
        call = rf"\text{{{name}}}\left({self._print(expression.args[0])}\right)"
        return f"{call}^{{{exp}}}" if exp else call

    _print_Heaviside = _print_sign


def _partial(top: str, bottom: str) -> str:
    return rf"\frac{{\partial {top}}}{{\partial {bottom}}}"


class Writer:
    """Writes the derivation of one kind of system."""

    def __init__(self, equations: Equations) -> None:
        self._equations, self._definition, self._derived = equations, equations.definition, SympyEquations(equations)
        self._printer = _Printer(self._derived)
        self._is_short_enough = max(equations.lagrangian.symbol_count, equations.dissipation.symbol_count) < MAX_SYMBOLS

    # Expressions

    def _sum(self, expression: Expression, before: str = "=") -> Line:
        """A sum with a piece for each term. Terms with accelerations come first, and then those with rates."""
        derived = self._derived

        def rank(term: Expression) -> tuple[Any, ...]:
            rates = [k for k, symbol in enumerate([*derived.accelerations, *derived.rates]) if term.has(symbol)]
            coordinates = [k for k, symbol in enumerate(derived.coordinates) if term.has(symbol)]
            return not term.has(*derived.accelerations), not rates, len(rates), rates, coordinates

        terms = sorted(sympy.Add.make_args(expression), key=rank)
        if len(terms) > MAX_PIECES:
            return [f"{before} {TOO_LONG}"]
        first, *others = map(self._printer.signed_term, terms)
        # The {} makes TeX space a leading sign as a binary operator.
        return [f"{before} {first.removeprefix('+')}", *(f"{{}} {text}" for text in others)]

    def _as_typed(self, entry: Entry) -> Line:
        """The right-hand side that the user typed, with a piece for each term."""
        tree = self._equations.scope.parse(entry)
        first, *others = map(tex, tree.children if tree.kind == "sum" else [tree])
        return [f"= {first}", *(f"{{}} {'' if text.startswith('-') else '+'} {text}" for text in others)]

    def _energy(self, key: str, letter: str, general_form: str) -> list[Line]:
        """An energy as it was typed or in its general form, and then in the coordinates if that is different."""
        entry, scope = self._definition.energies.get(key), self._equations.scope
        line = [letter]
        if entry:
            line += self._as_typed(entry)
            if not any(scope.is_formula(node.name) for node in scope.parse(entry).names()):
                return [line]
        elif general_form:
            line.append(general_form)
        in_coordinates = self._sum(getattr(self._derived, key)) if self._is_short_enough else [f"= {TOO_LONG}"]
        return [line + in_coordinates]

    # Steps

    def _positions(self) -> list[Line]:
        lines = [[spelling.tex(name), *self._as_typed(entry)] for name, entry in self._definition.definitions.items()]
        for name, point in self._definition.points.items():
            x, y, z = (tex(self._equations.scope.parse(entry)) for entry in point.position)
            lines.append([rf"\vec{{r}}_{{{spelling.tex(name)}}}", rf"= ({x},", rf"\; {y},", rf"\; {z})"])
        return lines

    def _forces(self) -> list[Line]:
        named = {f"Q_{{{spelling.tex(name)}}}": entry for name, entry in self._definition.forces.items()}
        if "dissipation" in self._definition.energies:
            named["D"] = self._definition.energies["dissipation"]
        return [[symbol, *self._as_typed(entry)] for symbol, entry in named.items()]

    def _momentum(self, index: int, name: str) -> Line:
        value = self._sum(self._derived.momentum(index)) if self._is_short_enough else [f"= {TOO_LONG}"]
        return [spelling.tex(f"p_{name}"), f"= {_partial('L', spelling.tex(f'{name}_dot'))}", *value]

    def _equation(self, name: str) -> list[Line]:
        """A coordinate's Euler–Lagrange equation, first in general and then worked out."""
        index, q, rate = self._equations.coordinate_names.index(name), spelling.tex(name), spelling.tex(f"{name}_dot")
        applied = f"Q_{{{q}}}" if name in self._definition.forces else ""
        if "dissipation" in self._definition.energies:
            applied += f" - {_partial('D', rate)}"
        general = [rf"\frac{{d}}{{dt}} {_partial('L', rate)} - {_partial('L', q)}", f"= {applied or 0}"]
        if not self._is_short_enough:
            return [general, [TOO_LONG]]
        left, right = self._derived.equation(index)
        return [general, [*self._sum(left, ""), *self._sum(right)]]

    def lines(self, step: str) -> list[Line]:
        """The lines of one of the `steps`."""
        lagrangian_is_typed = "lagrangian" in self._definition.energies
        match step:
            case "positions":
                return self._positions()
            case "kinetic":
                return self._energy(step, "T", "= L + V" if lagrangian_is_typed else r"= \sum \frac{1}{2} m v^2")
            case "potential":
                return self._energy(step, "V", r"= -L(\dot{q} = 0)" if lagrangian_is_typed else "")
            case "lagrangian":
                return self._energy(step, "L", "= T - V")
            case "forces":
                return self._forces()
            case "momenta":
                return [self._momentum(index, name) for index, name in enumerate(self._equations.coordinate_names)]
        coordinates = {equation_step(name): name for name in self._equations.coordinate_names}
        return self._equation(coordinates[step])
