"""The same terms in fewer operations, for arrays, on which each one counts.

Derivatives leave much that cancels only once it is multiplied out, with cos² = 1 − sin². A sum with a bare coordinate
in it stays whole, since multiplying out (x − a)³ would lose its digits near a.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

from .terms import Graph, Term, TooLarge, ordered

MAX_PRODUCTS = 20_000  # of two monomials, in all: a few hundredths of a second

Monomial = tuple[Term, ...]  # its factors, in the order of their making
Polynomial = dict[Monomial, float]


def _sorted(factors: Sequence[Term]) -> Monomial:
    return tuple(sorted(factors, key=lambda factor: factor.index))


def _add(total: Polynomial, factors: Monomial, number: float) -> None:
    if cos := next((a for a, b in pairwise(factors) if a is b and a.operation == "cos"), None):
        place, sin = factors.index(cos), cos.graph.apply("sin", *cos.parts)
        rest = factors[:place] + factors[place + 2 :]
        _add(total, rest, number)
        _add(total, _sorted([*rest, sin, sin]), -number)
    elif whole := total.pop(factors, 0) + number:
        total[factors] = whole


def _multiplied_out(terms: Sequence[Term], coordinates: Sequence[Term]) -> list[Polynomial]:
    known: dict[Term, Polynomial] = {}
    products = 0

    def is_bare(factor: Term) -> bool:
        return factor.depends_on(coordinates) and factor.operation not in ("sin", "cos")

    for term in ordered(terms):
        parts, found = [known[part] for part in term.parts], Polynomial()
        if term.number is not None:
            _add(found, (), term.number)
        elif term.operation == "negative":
            found = {factors: -number for factors, number in parts[0].items()}
        elif term.operation in "+-":
            found = dict(parts[0])
            for factors, number in parts[1].items():
                _add(found, factors, number if term.operation == "+" else -number)
        elif term.operation == "*" or (term.operation == "pow" and term.parts[1].number == 2):
            left, right = parts if term.operation == "*" else parts[:1] * 2
            if (products := products + len(left) * len(right)) > MAX_PRODUCTS:
                raise TooLarge
            for a, x in left.items():
                for b, y in right.items():
                    _add(found, _sorted(a + b), x * y)
        else:
            found = {(term,): 1}
        is_whole = len(found) > 1 and any(is_bare(factor) for factors in found for factor in factors)
        known[term] = {(term,): 1} if is_whole else found
    return [known[term] for term in terms]


def _nested(graph: Graph, sums: dict[Monomial, Term]) -> Term:
    """By Horner's rule, taking out the commonest factor first. Each monomial has a constant term as its weight."""
    counts = Counter(factor for factors in sums for factor in dict.fromkeys(factors))
    factor, count = counts.most_common(1)[0] if counts else (graph.one, 0)
    if count < 2:
        alike = defaultdict(list)
        for factors, weight in sums.items():
            is_negative = weight.operation == "negative"
            product = reduce(Term.__mul__, factors, graph.one)
            alike[weight.parts[0] if is_negative else weight].append(-product if is_negative else product)
        return graph.total(weight * graph.total(products) for weight, products in alike.items())
    having = {f[: f.index(factor)] + f[f.index(factor) + 1 :]: weight for f, weight in sums.items() if factor in f}
    return factor * _nested(graph, having) + _nested(
        graph, {f: weight for f, weight in sums.items() if factor not in f}
    )


def _rebuilt(graph: Graph, polynomial: Polynomial, inputs: Sequence[Term]) -> Term:
    sums: dict[Monomial, Term] = defaultdict(lambda: graph.zero)
    for factors, number in polynomial.items():
        constant = reduce(Term.__mul__, (f for f in factors if not f.depends_on(inputs)), graph.number(abs(number)))
        sums[tuple(f for f in factors if f.depends_on(inputs))] += constant if number > 0 else -constant
    return _nested(graph, sums)


def shortened(terms: Sequence[Term], coordinates: Sequence[Term], inputs: Sequence[Term]) -> list[Term]:
    """Or the terms themselves, if it does not help."""

    def cost(wholes: Sequence[Term]) -> int:
        return sum(term.depends_on(inputs) for term in ordered(wholes))

    try:
        others = [_rebuilt(terms[0].graph, one, inputs) for one in _multiplied_out(terms, coordinates)]
    except (TooLarge, OverflowError, RecursionError):
        return list(terms)
    return min(list(terms), others, key=cost)


def by_half_angles(terms: Sequence[Term], inputs: Sequence[Term]) -> list[Term]:
    """A sine and a cosine from the tangent of half the angle, which NumPy finds sooner than either."""
    new: dict[Term, Term] = {}
    for term in ordered(terms):
        parts, apply = [new[part] for part in term.parts], term.graph.apply
        if term.operation in ("sin", "cos") and term.depends_on(inputs):
            tangent = apply("tan", 0.5 * parts[0])
            share = 2 / (1 + tangent**2)
            new[term] = tangent * share if term.operation == "sin" else share - 1
        else:
            new[term] = apply(term.operation, *parts) if parts else term
    return [new[term] for term in terms]
