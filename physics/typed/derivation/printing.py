"""Sets SymPy's expressions in TeX, as a textbook would."""

from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter

from .notation import WIDEST_PIECE, Pieces, added, width
from .patterns import Series
from .symbols import Expression, Role, Symbols

MAX_PIECES = 120  # a sum with more terms is not written out
TOO_LONG = r"\textrm{(too long to write out)}"


def _is_open_ended(factor: Expression) -> bool:
    """Whether it is a function such as sin θ, whose argument would seem to take in a letter that followed it."""
    base = factor.as_base_exp()[0]
    return bool(base.is_Function) and not isinstance(base, (sympy.Abs, sympy.sign, sympy.Heaviside))


class Printer(LatexPrinter):  # type: ignore[misc]
    """SymPy's printer, with the order of factors and the brackets that a textbook would use."""

    def __init__(self, symbols: Symbols) -> None:
        super().__init__({"fold_func_brackets": True, "ln_notation": True, "inv_trig_style": "full"})
        self._symbols = symbols

    def pieces(self, expression: Expression) -> Pieces:
        """A sum with a piece for each term. Terms with accelerations come first, and then those with rates."""

        def rank(term: Expression) -> tuple[Any, ...]:
            accelerations, rates, positions = (
                [symbol.name for symbol in self._symbols.with_role(term, role)]
                for role in (Role.ACCELERATION, Role.RATE, Role.POSITION)
            )
            rates = accelerations + rates
            has_bracket = any(factor.as_base_exp()[0].is_Add for factor in sympy.Mul.make_args(term))
            is_of_neighbours = has_bracket and not term.free_symbols.isdisjoint(self._symbols.letters)
            coordinates = [name for name in positions if name != time]
            return (
                not accelerations,
                not rates,
                len(rates),
                rates,
                term.has(Series),
                is_of_neighbours,
                not positions,
                coordinates,
            )

        time = self._symbols.t.name
        terms = sympy.Add.make_args(expression)
        if len(terms) > MAX_PIECES:
            return [TOO_LONG]
        parts = [self._broken(term) for term in sorted(terms, key=rank)]
        firsts = added(*(first for first, *_ in parts))
        return [piece for first, (_, *others) in zip(firsts, parts, strict=True) for piece in (first, *others)]

    def _broken(self, term: Expression) -> Pieces:
        """One term. If it is too wide for the board, its brackets are taken out of any fraction and can be broken."""
        factors = sympy.Mul.make_args(term)
        powers = [factor.as_base_exp() for factor in factors]
        brackets = [(base, power) for base, power in powers if base.is_Add and power.is_Integer and power > 0]
        above = [factor for factor, (_, power) in zip(factors, powers, strict=True) if not power.is_negative]
        if not brackets or width([self._product(above)]) <= WIDEST_PIECE:
            return [self._print_Mul(term)]
        rest = term / sympy.Mul(*(base**power for base, power in brackets))
        pieces, times = [self._print_Mul(rest)], r"{} \times"
        for base, power in brackets:
            first, *others = self.pieces(base)
            bracket = [rf"{times} \big( {{{first}}}", *others]
            pieces += [" ".join(bracket)] if width(bracket) < WIDEST_PIECE else bracket
            pieces[-1] += r" \big)" if power == 1 else rf" {{\big)}}^{{{power}}}"
        return pieces

    def _product(self, factors: list[Expression]) -> str:
        """Sums of constants come first, then constants, then coordinates and rates, and functions last."""

        def rank(factor: Expression) -> tuple[bool, bool, bool, str]:
            base, _ = factor.as_base_exp()
            moves = self._symbols.moves(factor)
            is_constant_symbol_or_moving_sum = bool(base.is_Symbol) != moves
            sort_name = str(base).replace("pi", "a").replace("cos", "sio")  # so that π is first, and cos follows sin
            return _is_open_ended(factor), moves, is_constant_symbol_or_moving_sum, sort_name

        return r" \, ".join(
            rf"\left({self._print(factor)}\right)"
            if factor.is_Add or (isinstance(factor, Series) and len(factors) > 1)
            else self._print(factor)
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

    def _signed_term(self, term: Expression) -> str:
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

    def _print_Symbol(self, symbol: Expression) -> str:
        return self._symbols.meanings[symbol].tex

    def _print_Series(self, series: Expression, exp: str = "") -> str:
        summand, sign = series.args
        text = rf"{sign.name} \, {self._product([summand]) if summand.is_Add else self._print(summand)}"
        return rf"\left({text}\right)^{{{exp}}}" if exp else text

    def _print_Mul(self, expression: Expression) -> str:
        return self._signed_term(expression).removeprefix("+ ")

    def _needs_function_brackets(self, expression: Expression) -> bool:
        return not expression.is_Symbol or self._print(expression).startswith(r"\text")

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
