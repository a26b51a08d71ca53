"""Leaves an expression in the form that a lecturer would."""

import math
from collections import defaultdict
from functools import reduce

import sympy
from sympy.simplify.fu import TR5, TR10i

from .axis_identities import shortened
from .symbols import Expression, Role, Symbols

MAX_EXPANDED = 4000  # an expression that would multiply out to more terms is left as it is
# SymPy's slower methods are tried only on expressions with fewer operations than these.
MAX_FACTORED = 40
MAX_SIMPLIFIED = 600
MAX_IN_BRACKET = 14  # operations; a line cannot be broken inside a bracket


def _expanded_size(expression: Expression) -> float:
    """A bound on the number of terms that the expression would have if it were multiplied out."""
    if expression.is_Add:
        return sum(map(_expanded_size, expression.args))
    if expression.is_Mul:
        return math.prod(map(_expanded_size, expression.args))
    if expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        return min(_expanded_size(expression.base), 1e6) ** min(int(expression.exp), 20)
    return 1.0


def _expanded_terms(expression: Expression) -> list[Expression]:
    """The terms of the expression with products of sums multiplied out, but not inside functions, roots or divisors."""
    if expression.is_Add:
        return [term for part in expression.args for term in _expanded_terms(part)]
    is_power = expression.is_Pow and expression.exp.is_Integer and expression.exp > 1
    if not (expression.is_Mul or is_power):
        return [expression]
    product = sympy.S.One
    factors = [expression.base] * int(expression.exp) if is_power else expression.args
    for factor in factors:
        parts = _expanded_terms(factor)
        product = sympy.Add(*(a * b for a in sympy.Add.make_args(product) for b in parts))
    return list(sympy.Add.make_args(product))


def _grouped(expression: Expression, symbols: set[Expression]) -> dict[Expression, Expression]:
    """The coefficient of each different product of these symbols and their functions."""
    groups = defaultdict(list)
    for term in _expanded_terms(expression):
        present = term.free_symbols & symbols
        factor, product = term.as_independent(*present, as_Add=False) if present else (term, sympy.S.One)
        groups[product].append(factor)
    return {product: sympy.Add(*factors) for product, factors in groups.items()}


def shortest(*forms: Expression) -> Expression:
    return min(forms, key=sympy.count_ops)


def _simplified_trigonometry(expression: Expression) -> Expression:
    """The expression with sin² + cos² as 1, and cos cos + sin sin as the cosine of a difference, if that is shorter."""
    if not (expression.is_Add and expression.has(sympy.sin, sympy.cos)):
        return expression
    in_sines = expression.replace(
        lambda part: part.is_Pow and isinstance(part.base, sympy.cos) and part.exp == 2,
        lambda part: 1 - sympy.sin(part.base.args[0]) ** 2,
    )
    # Of SymPy's rules, TR5 writes sin² as 1 − cos², and TR10i joins products into the sine or cosine of a sum.
    best = shortest(expression, *(sympy.Add(*_expanded_terms(form)) for form in (in_sines, TR5(expression))))
    return shortest(best, sympy.Add(*_expanded_terms(TR10i(best)))) if sympy.count_ops(best) < MAX_SIMPLIFIED else best


def _factored(constant: Expression) -> Expression:
    """A constant coefficient in its shortest factored form."""
    gathered = sympy.factor_terms(constant, clear=True)
    is_small = constant.is_Add and sympy.count_ops(constant) < MAX_FACTORED
    return shortest(gathered, sympy.factor(constant)) if is_small else gathered


def _is_square_of_sum(term: Expression) -> bool:
    return any(part.is_Pow and part.base.is_Add and part.exp.is_Integer for part in sympy.Mul.make_args(term))


def _with_orthonormal_axes(symbols: Symbols, expression: Expression) -> Expression:
    """The expression with each of its sums, even one inside a root, shortened by what a free body's axes obey."""

    def of_sum(total: Expression) -> Expression:
        spins = [spin for spin in symbols.spins.values() if any(total.has(*axis) for axis in spin.axes)]
        if not spins or _expanded_size(total) > MAX_EXPANDED:
            return total
        multiplied_out = sympy.Add(*_expanded_terms(total))
        result = reduce(shortened, spins, multiplied_out)
        return total if result == multiplied_out else result

    return expression.replace(lambda part: part.is_Add, of_sum) if symbols.spins else expression


def tidy(symbols: Symbols, expression: Expression) -> Expression:
    """The expression with one term for each product of rates and positions, and its constants in front."""
    expression = _with_orthonormal_axes(symbols, expression)
    if _expanded_size(expression) > MAX_EXPANDED:
        return expression
    rates = set(symbols.with_role(expression, Role.RATE, Role.ACCELERATION))
    positions, terms = set(symbols.with_role(expression, Role.POSITION)), []
    for of_rates, factor in _grouped(expression, rates).items():
        groups = _grouped(_simplified_trigonometry(factor), positions)
        terms += [_factored(constant) * of_position * of_rates for of_position, constant in groups.items()]
    return sympy.Add(*terms)


def summands(symbols: Symbols, expression: Expression) -> list[Expression]:
    """The terms of a sum, with any constant that stands before a bracket taken into it."""
    found = []
    for term in sympy.Add.make_args(expression):
        moving = [factor for factor in sympy.Mul.make_args(term) if symbols.moves(factor)]
        if len(moving) == 1 and moving[0].is_Add:
            found += [term / moving[0] * inner for inner in summands(symbols, moving[0])]
        else:
            found.append(term)
    return found


def tidy_energy(symbols: Symbols, energy: Expression) -> Expression:
    """As `tidy`, but a term such as ½ k (x − l)² is left as it is, which is clearer than multiplied out."""
    squares, others, momenta = [], [], set(symbols.momenta)
    for term in summands(symbols, energy):
        if _is_square_of_sum(term) and momenta.issuperset(symbols.with_role(term, Role.RATE)):
            squares.append(term)
        else:
            others.append(term)
    return sympy.Add(*squares) + tidy(symbols, sympy.Add(*others))


def compact(symbols: Symbols, expression: Expression) -> Expression:
    """As `tidy`, unless it is shorter with its brackets, as k (xᵢ − xⱼ)³ is."""
    gathered = sympy.Add(*(sympy.factor_terms(term, clear=True) for term in summands(symbols, expression)))
    if gathered.count(sympy.Abs) > expression.count(sympy.Abs):  # a constant has been taken out of a root
        return tidy(symbols, expression)
    return shortest(tidy(symbols, expression), gathered)


def collected(symbols: Symbols, expression: Expression) -> Expression:
    """As `compact`, or else with one bracket for each constant, as in k (2 xᵢ − xᵢ₋₁ − xᵢ₊₁), if that is shorter."""
    short, brackets = compact(symbols, expression), defaultdict(list)
    for term in summands(symbols, short):
        constant = sympy.Mul(*(one for one in sympy.Mul.make_args(term) if not (one.is_Number or symbols.moves(one))))
        brackets[constant, bool(symbols.with_role(term, Role.ACCELERATION))].append(term / constant)
    if any(len(terms) > 1 and sympy.count_ops(sympy.Add(*terms)) > MAX_IN_BRACKET for terms in brackets.values()):
        return short
    return shortest(short, sympy.Add(*(constant * sympy.Add(*terms) for (constant, _), terms in brackets.items())))


def one_fraction(expression: Expression) -> Expression:
    """The expression over one denominator, with its factors taken out and its sines and cosines simplified."""
    if not expression.has(sympy.Add):
        return expression
    factors = [factor.as_base_exp() for factor in sympy.Mul.make_args(sympy.together(expression))]
    if max(_expanded_size(base) for base, _ in factors) > MAX_SIMPLIFIED / 4:
        return expression
    return sympy.Mul(*(_simplified_sum(base) ** power if base.is_Add else base**power for base, power in factors))


def _simplified_sum(expression: Expression) -> Expression:
    multiplied_out = _simplified_trigonometry(sympy.Add(*_expanded_terms(expression)))
    return shortest(sympy.factor_terms(expression), _factored(multiplied_out))
