"""Differentiates terms, and substitutes into them."""

from collections.abc import Mapping, Sequence

from .terms import Term, mask_of, subterms


def _outer_derivative(term: Term) -> Term:
    """f′(a), for a term f(a) that has one operand."""
    (a,), apply = term.operands, term.graph.apply
    match term.operation:
        case "sin":
            return apply("cos", a)
        case "cos":
            return -apply("sin", a)
        case "tan":
            return 1 + term**2
        case "sinh":
            return apply("cosh", a)
        case "cosh":
            return apply("sinh", a)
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
        case "negative":
            return term.graph.number(-1)
        case "sign":  # the delta function at its jump is left out
            return term.graph.zero
    raise NotImplementedError(term.operation)


def chain_rule(term: Term, operand_derivatives: Sequence[Term]) -> Term:
    """The derivative of a term, given the derivative of each of its operands."""
    if len(operand_derivatives) == 1:
        return _outer_derivative(term) * operand_derivatives[0]
    (a, b), (da, db), apply = term.operands, operand_derivatives, term.graph.apply
    match term.operation:
        case "+" | "-":
            return apply(term.operation, da, db)
        case "*":
            return da * b + a * db
        case "/":
            return (da - term * db) / b
        case "pow":
            through_base = b * a ** (b - 1) * da
            return through_base if db.number == 0 else through_base + term * apply("log", a) * db
        case "atan2":
            return (b * da - a * db) / (a**2 + b**2)
        case "min" | "max":
            side = apply("sign", a - b if term.operation == "max" else b - a)  # +1 while a is chosen, −1 while b is
            return (da * (1 + side) + db * (1 - side)) / 2
    raise NotImplementedError(term.operation)


class Derivative:
    """The operator Σ rate · ∂/∂variable, which is called on a term. It remembers every derivative that it finds.

    With the rates {t: 1, q: q̇, q̇: q̈} it is the total time derivative.
    """

    def __init__(self, rates: Mapping[Term, Term]) -> None:
        self._derivatives = dict(rates)
        self._changing = mask_of(rates)

    def __call__(self, expression: Term) -> Term:
        derivatives, zero = self._derivatives, expression.graph.zero
        if not expression.variable_mask & self._changing:
            return zero

        def is_needed(term: Term) -> bool:
            return bool(term.variable_mask & self._changing) and term not in derivatives

        for term in subterms([expression], is_needed):
            derivatives[term] = chain_rule(term, [derivatives.get(operand, zero) for operand in term.operands])
        return derivatives.get(expression, zero)


def partial_derivative(variable: Term) -> Derivative:
    """The operator ∂/∂variable."""
    return Derivative({variable: variable.graph.one})


def substituted(expressions: Sequence[Term], replacements: Mapping[Term, Term]) -> list[Term]:
    """The expressions with some terms replaced. Those are usually variables, but may be any terms."""
    results, replaced = dict(replacements), mask_of(replacements)

    def is_affected(term: Term) -> bool:
        return bool(term.variable_mask & replaced and term.operands) and term not in replacements

    for term in subterms(expressions, is_affected):
        results[term] = term.graph.apply(term.operation, *(results.get(operand, operand) for operand in term.operands))
    return [results.get(expression, expression) for expression in expressions]


def without_summands_in(expression: Term, variables: Sequence[Term]) -> Term:
    """The expression without its summands that depend on these variables: without t, k (a cos ωt − x) is −k x."""
    if not expression.depends_on(variables):
        return expression
    depends = [operand.depends_on(variables) for operand in expression.operands]
    operation, graph = expression.operation, expression.graph
    has_other_factor = (operation == "*" and not all(depends)) or (operation == "/" and not depends[1])
    if operation in ("+", "-", "negative") or has_other_factor:
        return graph.apply(operation, *(without_summands_in(operand, variables) for operand in expression.operands))
    return graph.zero
