"""Rewrites terms with fewer operations. This matters on arrays, where each operation is a call of NumPy.

Differentiation leaves much that cancels only once it is multiplied out, with cos² = 1 − sin². So each term is expanded
into a polynomial, and is then factored again by Horner's rule. A sum that holds a coordinate outside any sine or
cosine is not expanded, since multiplying out (x − a)³ would lose its digits near x = a.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

from .terms import Graph, Term, TooLarge, subterms

MAX_PRODUCTS = 20_000  # multiplications of two monomials in one expansion, which take a few hundredths of a second

Monomial = tuple[Term, ...]  # the factors of a product, sorted by their indices
Polynomial = dict[Monomial, float]  # the coefficient of each monomial


def _monomial(factors: Sequence[Term]) -> Monomial:
    return tuple(sorted(factors, key=lambda factor: factor.index))


def _add(polynomial: Polynomial, monomial: Monomial, coefficient: float) -> None:
    """Add a multiple of a monomial to the polynomial, writing any cos² in it as 1 − sin²."""
    squared_cosine = next((a for a, b in pairwise(monomial) if a is b and a.operation == "cos"), None)
    if squared_cosine:
        sine = squared_cosine.graph.apply("sin", *squared_cosine.operands)
        rest = _without(_without(monomial, squared_cosine), squared_cosine)
        _add(polynomial, rest, coefficient)
        _add(polynomial, _monomial([*rest, sine, sine]), -coefficient)
        return
    total = polynomial.pop(monomial, 0) + coefficient
    if total:
        polynomial[monomial] = total


def _without(monomial: Monomial, factor: Term) -> Monomial:
    """The monomial divided once by one of its factors."""
    position = monomial.index(factor)
    return monomial[:position] + monomial[position + 1 :]


def _expanded(expressions: Sequence[Term], coordinates: Sequence[Term]) -> list[Polynomial]:
    """Each expression multiplied out. It raises TooLarge if that would take too long."""
    polynomials: dict[Term, Polynomial] = {}
    product_count = 0

    def has_bare_coordinate(factor: Term) -> bool:
        return factor.depends_on(coordinates) and factor.operation not in ("sin", "cos")

    for term in subterms(expressions):
        operands = [polynomials[operand] for operand in term.operands]
        result: Polynomial = {}
        if term.number is not None:
            _add(result, (), term.number)
        elif term.operation == "negative":
            result = {monomial: -coefficient for monomial, coefficient in operands[0].items()}
        elif term.operation in ("+", "-"):
            result = dict(operands[0])
            for monomial, coefficient in operands[1].items():
                _add(result, monomial, coefficient if term.operation == "+" else -coefficient)
        elif term.operation == "*" or (term.operation == "pow" and term.operands[1].number == 2):
            left = operands[0]
            right = operands[1] if term.operation == "*" else left
            product_count += len(left) * len(right)
            if product_count > MAX_PRODUCTS:
                raise TooLarge
            for left_monomial, left_coefficient in left.items():
                for right_monomial, right_coefficient in right.items():
                    _add(result, _monomial(left_monomial + right_monomial), left_coefficient * right_coefficient)
        else:
            result = {(term,): 1}
        stays_whole = len(result) > 1 and any(has_bare_coordinate(factor) for monomial in result for factor in monomial)
        polynomials[term] = {(term,): 1} if stays_whole else result
    return [polynomials[expression] for expression in expressions]


def _horner(graph: Graph, coefficients: dict[Monomial, Term]) -> Term:
    """Σ coefficient · monomial by Horner's rule, taking out the commonest factor first."""
    counts = Counter(factor for monomial in coefficients for factor in dict.fromkeys(monomial))
    commonest, count = counts.most_common(1)[0] if counts else (graph.one, 0)
    if count < 2:
        return _grouped_by_coefficient(graph, coefficients)
    quotient, remainder = {}, {}
    for monomial, coefficient in coefficients.items():
        if commonest in monomial:
            quotient[_without(monomial, commonest)] = coefficient
        else:
            remainder[monomial] = coefficient
    return commonest * _horner(graph, quotient) + _horner(graph, remainder)


def _grouped_by_coefficient(graph: Graph, coefficients: dict[Monomial, Term]) -> Term:
    """Σ coefficient · monomial, with a x − a y written as a (x − y)."""
    groups = defaultdict(list)
    for monomial, coefficient in coefficients.items():
        product = reduce(Term.__mul__, monomial, graph.one)
        if coefficient.operation == "negative":
            groups[coefficient.operands[0]].append(-product)
        else:
            groups[coefficient].append(product)
    return graph.total(coefficient * graph.total(products) for coefficient, products in groups.items())


def _factored(graph: Graph, polynomial: Polynomial, inputs: Sequence[Term]) -> Term:
    """The polynomial as a term. Factors that depend on no input join the coefficients, which are computed only once."""
    coefficients: dict[Monomial, Term] = defaultdict(lambda: graph.zero)
    for monomial, number in polynomial.items():
        varying = tuple(factor for factor in monomial if factor.depends_on(inputs))
        constants = [factor for factor in monomial if factor not in varying]
        coefficient = reduce(Term.__mul__, constants, graph.number(abs(number)))
        coefficients[varying] += coefficient if number > 0 else -coefficient
    return _horner(graph, coefficients)


def shortened(expressions: Sequence[Term], coordinates: Sequence[Term], inputs: Sequence[Term]) -> list[Term]:
    """Equal expressions that take fewer operations, or the same ones if expanding them does not help."""

    def cost(candidates: Sequence[Term]) -> int:
        return sum(term.depends_on(inputs) for term in subterms(candidates))

    try:
        polynomials = _expanded(expressions, coordinates)
        rewritten = [_factored(expressions[0].graph, polynomial, inputs) for polynomial in polynomials]
    except (TooLarge, OverflowError, RecursionError):
        return list(expressions)
    return min(list(expressions), rewritten, key=cost)


def with_half_angle_tangents(expressions: Sequence[Term], inputs: Sequence[Term]) -> list[Term]:
    """The expressions with each sine and cosine found from u = tan(x/2), which NumPy computes sooner than either.

    sin x = 2u / (1 + u²),    cos x = 2 / (1 + u²) − 1
    """
    rewritten: dict[Term, Term] = {}
    for term in subterms(expressions):
        operands, apply = [rewritten[operand] for operand in term.operands], term.graph.apply
        if term.operation in ("sin", "cos") and term.depends_on(inputs):
            tangent = apply("tan", 0.5 * operands[0])
            one_plus_cosine = 2 / (1 + tangent**2)
            rewritten[term] = tangent * one_plus_cosine if term.operation == "sin" else one_plus_cosine - 1
        else:
            rewritten[term] = apply(term.operation, *operands) if operands else term
    return [rewritten[expression] for expression in expressions]
