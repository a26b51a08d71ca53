"""The Legendre transform G(w) = Σ w u − F(u), where w = ∂F/∂u. It turns L into H, and H back into L.

For a quadratic F it completes one square after another, which is the LDLᵀ factorisation of ∂²F/∂u². That gives the
textbooks' forms, such as the top's (p_φ − p_ψ cos θ)² / 2 I sin² θ, where the inverse matrix would give a thicket.
"""

from collections.abc import Collection, Mapping
from enum import Enum, auto

import sympy

from .spot_checks import add_up_to_zero, is_singular
from .symbols import Expression, Symbols, derivative
from .tidying import one_fraction, shortest, summands

MAX_OPERATIONS = 36  # in one entry of the matrix, or in one square
MAX_COUPLED = 4  # the other variables to which one may be coupled

Matrix = dict[Expression, dict[Expression, Expression]]  # it holds only the entries that are not zero


class Unsolved(Enum):
    """Why a transform is not given."""

    SINGULAR = auto()  # ∂²F/∂u² has no inverse, so there is none
    UNTIDY = auto()  # it is too long, or has no closed form that is known here


def _simplified(expression: Expression) -> Expression:
    return sympy.S.Zero if add_up_to_zero((expression, {})) else shortest(one_fraction(expression), expression)


def _hessian(function: Expression, variables: Collection[Expression]) -> Matrix:
    matrix = {}
    for u in variables:
        slope = derivative(function, u)
        coupled = sorted(slope.free_symbols.intersection(variables), key=lambda v: v.name)
        matrix[u] = {v: entry for v in coupled if (entry := derivative(slope, v)) != 0}
    return matrix


def _of_quadratic(matrix: Matrix, shifted: dict[Expression, Expression]) -> Expression | Unsolved:
    """½ vᵀ M⁻¹ v, for the `shifted` variables v."""
    squares = []
    while matrix:
        pivots = [u for u, row in matrix.items() if u in row]
        if not pivots:
            return Unsolved.UNTIDY
        alone = next((u for u in pivots if len(matrix[u]) == 1), None)
        u = min(pivots, key=lambda u: sympy.count_ops(matrix[u][u])) if alone is None else alone
        row = matrix.pop(u)
        pivot = row.pop(u)
        if len(row) > MAX_COUPLED or any(
            sympy.count_ops(one) > MAX_OPERATIONS for one in (pivot, shifted[u], *row.values())
        ):
            return Unsolved.UNTIDY
        top = shifted[u] if alone is not None and len(shifted[u].free_symbols) == 1 else sympy.together(shifted[u])
        squares.append(top**2 / one_fraction(pivot) / 2)
        if sympy.count_ops(squares[-1]) > MAX_OPERATIONS:
            return Unsolved.UNTIDY
        for a, entry in row.items():
            del matrix[a][u]
            ratio = one_fraction(entry / pivot)
            shifted[a] -= sympy.Add(*(ratio * term for term in sympy.Add.make_args(shifted[u])))
            for b, other in row.items():
                matrix[a][b] = _simplified(matrix[a].get(b, 0) - ratio * other)
                if matrix[a][b] == 0:
                    del matrix[a][b]
    return sympy.Add(*squares)


def _of_root(symbols: Symbols, term: Expression, shifted: Mapping[Expression, Expression]) -> Expression | Unsolved:
    """The transform of a √(b + Σ c u²), as for a relativistic particle. It is ∓√b √(a² − Σ v²/c)."""
    a, root = term.as_independent(*shifted, as_Add=False)
    if not (root.is_Pow and root.exp == sympy.S.Half):
        return Unsolved.UNTIDY
    b = root.base.xreplace(dict.fromkeys(shifted, sympy.S.Zero))
    c = {u: root.base.diff(u, 2) / 2 for u in shifted}
    if any(one == 0 or one.has(*shifted) for one in c.values()):
        return Unsolved.UNTIDY
    is_diagonal = add_up_to_zero((root.base - b, {}), *((-c[u] * u**2, {}) for u in shifted))
    # The constants are taken to be positive, as a mass and a speed are.
    (positive_a, positive_b), originals = sympy.posify([a, b])
    sign = sympy.sign(positive_a)
    if not is_diagonal or symbols.moves(a * b) or sign not in (1, -1) or not positive_b.is_positive:
        return Unsolved.UNTIDY
    inside = a**2 - sympy.Add(*(shifted[u] ** 2 / c[u] for u in shifted))
    return -sign * sympy.sqrt(positive_b).xreplace(originals) * sympy.sqrt(inside)


def transform(
    symbols: Symbols, function: Expression, conjugates: Mapping[Expression, Expression]
) -> Expression | Unsolved:
    """G, given F and the symbol w for each of its variables u."""
    terms = summands(symbols, function)
    roots = [term for term in terms if (own := term.free_symbols & conjugates.keys()) and not term.is_polynomial(*own)]
    rest, at_zero = sympy.Add(*terms) - sympy.Add(*roots), dict.fromkeys(conjugates, sympy.S.Zero)
    matrix = _hessian(rest, conjugates)
    if is_singular(_hessian(function, conjugates) if roots else matrix):
        return Unsolved.SINGULAR
    shifted = {u: w - derivative(rest, u).xreplace(at_zero) for u, w in conjugates.items()}
    if any(entry.free_symbols & conjugates.keys() for row in matrix.values() for entry in row.values()):
        return Unsolved.UNTIDY

    parts = []
    for root in roots:
        own = [u for u in conjugates if root.has(u)]
        if any(matrix.pop(u, True) for u in own):  # it is also in a square, or in another root
            return Unsolved.UNTIDY
        parts.append(_of_root(symbols, root, {u: shifted[u] for u in own}))
    parts.append(_of_quadratic(matrix, shifted))
    failure = next((part for part in parts if isinstance(part, Unsolved)), None)
    return failure or sympy.Add(*parts) - rest.xreplace(at_zero)
