"""Builds terms that estimate the rounding error of other terms, so that noise can be told from a real value."""

from collections.abc import Sequence

from .calculus import chain_rule
from .terms import Term, subterms

_EXACT_OPERATIONS = "negative", "abs", "sign", "min", "max"  # these add no rounding of their own


def magnitudes(expressions: Sequence[Term], looks_inside: bool = False) -> list[Term]:
    """How large each expression would be if nothing in it cancelled. Its rounding error is about 1e-16 of that.

    For example, the magnitude of a − b c is |a| + |b| |c|. If it `looks_inside`, a root takes the magnitude of what is
    under it, and a sine or a cosine adds that of its angle. Unlike `rounding_errors`, that has a value everywhere.
    """
    magnitude: dict[Term, Term] = {}
    for term in subterms(expressions):
        of_operands = [magnitude[operand] for operand in term.operands]
        match term.operation:
            case "+" | "-":
                magnitude[term] = of_operands[0] + of_operands[1]
            case "*":
                magnitude[term] = of_operands[0] * of_operands[1]
            case "/":
                magnitude[term] = of_operands[0] / abs(term.operands[1])
            case "negative":
                magnitude[term] = of_operands[0]
            case "pow" if (term.operands[1].number or 0) >= 1:
                magnitude[term] = of_operands[0] ** term.operands[1]
            case "pow" if looks_inside and (term.operands[1].number or 0) > 0:
                magnitude[term] = of_operands[0] ** term.operands[1]
            case "sin" | "cos" if looks_inside:
                magnitude[term] = abs(term) + of_operands[0]
            case _:
                magnitude[term] = abs(term)
    return [magnitude[expression] for expression in expressions]


def rounding_errors(expressions: Sequence[Term], inputs: Sequence[Term]) -> list[Term]:
    """A first-order bound on each expression's rounding error, in units of the machine epsilon.

    Every input and every operation is rounded, so the error of f(a, b) is |f| + |∂f/∂a| error(a) + |∂f/∂b| error(b).
    A term that depends on no input is rounded in the same way every time, so it adds no noise and is not counted.
    """
    error: dict[Term, Term] = {}
    for term in subterms(expressions, lambda term: term.depends_on(inputs)):
        graph = term.graph
        error[term] = graph.zero if term.operation in _EXACT_OPERATIONS else abs(term)
        for position, operand in enumerate(term.operands):
            if operand in error:
                unit_change = [graph.number(other == position) for other in range(len(term.operands))]
                error[term] += abs(chain_rule(term, unit_change)) * error[operand]
    return [error.get(expression, expression.graph.zero) for expression in expressions]
