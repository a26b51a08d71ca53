"""Derivatives, substitution and linear equations, on terms."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from .terms import Term, ordered


def _slope(term: Term, a: Term) -> Term:
    """Of a function of one argument, by that argument."""
    apply = term.graph.apply
    match term.operation:
        case "sin" | "sinh" | "cosh":
            return apply({"sin": "cos", "sinh": "cosh", "cosh": "sinh"}[term.operation], a)
        case "cos":
            return -apply("sin", a)
        case "tan":
            return 1 + term**2
        case "tanh":
            return 1 - term**2
        case "sech":
            return -term * apply("tanh", a)
        case "logistic":
            return term * apply("logistic", -a)
        case "asin":
            return (1 - a**2) ** -0.5
        case "acos":
            return -((1 - a**2) ** -0.5)
        case "atan":
            return 1 / (1 + a**2)
        case "asinh":
            return (a**2 + 1) ** -0.5
        case "acosh":
            return (a**2 - 1) ** -0.5
        case "atanh":
            return 1 / (1 - a**2)
        case "exp":
            return term
        case "log":
            return 1 / a
        case "abs":
            return apply("sign", a)
    return term.graph.number({"negative": -1, "sign": 0}[term.operation])


def _chain_rule(term: Term, changes: Sequence[Term]) -> Term:
    if len(changes) == 1:
        return _slope(term, term.parts[0]) * changes[0]
    (a, b), (da, db), apply = term.parts, changes, term.graph.apply
    match term.operation:
        case "+" | "-":
            return apply(term.operation, da, db)
        case "*":
            return da * b + a * db
        case "/":
            return (da - term * db) / b
        case "pow":
            by_base = b * a ** (b - 1) * da
            return by_base if db.number == 0 else by_base + term * apply("log", a) * db
        case "atan2":
            return (b * da - a * db) / (a**2 + b**2)
    side = apply("sign", a - b if term.operation == "max" else b - a)
    return (da * (1 + side) + db * (1 - side)) / 2


class Derivative:
    """Along a direction, given as each variable's own rate of change. It remembers what it has worked out."""

    def __init__(self, rates: Mapping[Term, Term]) -> None:
        self._known, self._moving = dict(rates), sum(variable.inputs for variable in rates)

    def __call__(self, whole: Term) -> Term:
        known, zero = self._known, whole.graph.zero
        for term in ordered([whole], lambda term: bool(term.inputs & self._moving) and term not in known):
            known[term] = _chain_rule(term, [known.get(part, zero) for part in term.parts])
        return known.get(whole, zero)


def by(variable: Term) -> Derivative:
    """The partial derivative."""
    return Derivative({variable: variable.graph.one})


def substituted(wholes: Sequence[Term], values: Mapping[Term, Term]) -> list[Term]:
    known, replaced = dict(values), reduce(operator.or_, (term.inputs for term in values), 0)
    for term in ordered(wholes, lambda term: bool(term.inputs & replaced and term.parts) and term not in values):
        known[term] = term.graph.apply(term.operation, *(known.get(part, part) for part in term.parts))
    return [known.get(whole, whole) for whole in wholes]


def magnitudes(wholes: Sequence[Term]) -> list[Term]:
    """How large each would be if nothing in it cancelled. Its rounding error is about 1e-16 of that."""
    known: dict[Term, Term] = {}
    for term in ordered(wholes):
        parts = [known[part] for part in term.parts]
        match term.operation:
            case "+" | "-":
                known[term] = parts[0] + parts[1]
            case "*":
                known[term] = parts[0] * parts[1]
            case "/":
                known[term] = parts[0] / term.graph.apply("abs", term.parts[1])
            case "negative":
                known[term] = parts[0]
            case "pow" if (term.parts[1].number or 0) >= 1:
                known[term] = parts[0] ** term.parts[1]
            case _:
                known[term] = term.graph.apply("abs", term)
    return [known[whole] for whole in wholes]


def rounding_errors(wholes: Sequence[Term], inputs: Sequence[Term]) -> list[Term]:
    """A bound on the rounding error of each, to first order, in units of the float's precision.

    Every input and every operation is rounded. What depends on no input is always rounded alike, and so is no noise.
    """
    known: dict[Term, Term] = {}
    for term in ordered(wholes, lambda term: term.depends_on(inputs)):
        graph = term.graph
        known[term] = graph.zero if term.operation in ("negative", "abs", "sign", "min", "max") else _size(term)
        for place, part in enumerate(term.parts):
            if part in known:
                slope = _chain_rule(term, [graph.number(other == place) for other in range(len(term.parts))])
                known[term] += _size(slope) * known[part]
    return [known.get(whole, whole.graph.zero) for whole in wholes]


def _size(term: Term) -> Term:
    return term.graph.apply("abs", term)


def everywhere(wholes: Sequence[Term]) -> list[Term]:
    """With each function that acts only in some region made to act in all, so that a random point can find it."""
    known: dict[Term, Term] = {}
    for term in ordered(wholes):
        parts, apply = [known[part] for part in term.parts], term.graph.apply
        if term.operation in ("min", "max"):
            known[term] = 0.3 * parts[0] + 0.7 * parts[1]
        elif term.operation in ("sign", "exp", "sinh", "cosh", "tanh", "sech", "logistic"):
            within_one = parts[0] / (magnitudes(parts)[0] + 1e-300)
            known[term] = apply("sin" if term.operation == "sign" else term.operation, within_one)
        else:
            known[term] = apply(term.operation, *parts) if parts else term
    return [known[whole] for whole in wholes]


def solved(matrix: Iterable[Iterable[Term]], right: Iterable[Term]) -> list[Term]:
    """By Gauss's elimination. A mass matrix needs no exchange of rows, unless a pivot is plainly zero."""
    rows = [[*row, last] for row, last in zip(matrix, right, strict=True)]
    inverses = []
    for k in range(len(rows)):
        best = next((i for i in range(k, len(rows)) if rows[i][k].number != 0), k)
        rows[k], rows[best] = rows[best], rows[k]
        inverses.append(1 / rows[k][k])
        for row in rows[k + 1 :]:  # in this order of products, a symmetric matrix stays so, at half the work
            row[k + 1 :] = [a - row[k] * b * inverses[k] for a, b in zip(row[k + 1 :], rows[k][k + 1 :], strict=True)]
    answers: list[Term] = []
    for k in reversed(range(len(rows))):
        *coefficients, last = rows[k][k + 1 :]
        answers.insert(0, (last - last.graph.dot(coefficients, answers)) * inverses[k])
    return answers
