"""Writes a term as an expression that a user could type, for a message that suggests one."""

from .terms import Term

_SUM, _PRODUCT, _POWER, _ATOM = range(4)  # precedences, from the loosest to the tightest
_PRECEDENCE = {
    "+": _SUM,
    "-": _SUM,
    "negative": _SUM,
    "*": _PRODUCT,
    "/": _SUM,  # a quotient is bracketed even as a factor, since `a / b c` is ambiguous
    "pow": _POWER,
}
# Each operator's sign, and the precedences that its left and right operands need if they are to have no brackets.
_OPERATORS = {
    "+": (" + ", _SUM, _PRODUCT),
    "-": (" - ", _SUM, _PRODUCT),
    "*": (" ", _PRODUCT, _PRODUCT),
    "/": (" / ", _PRODUCT, _POWER),
    "pow": ("^", _ATOM, _ATOM),
}


def _operand(term: Term, needed: int) -> str:
    """The term's text, in brackets if its precedence is lower than is needed."""
    is_negative_number = term.number is not None and term.number < 0
    precedence = _SUM if is_negative_number else _PRECEDENCE.get(term.operation, _ATOM)
    return as_text(term) if precedence >= needed else f"({as_text(term)})"


def as_text(term: Term) -> str:
    """The term in the grammar of typed expressions."""
    match term.operation, term.operands:
        case _, ():
            return term.name or f"{term.number:.15g}"
        case "negative", (operand,):
            return f"-{_operand(operand, _PRODUCT)}"
        case "logistic", (operand,):
            return f"(1 / (1 + exp({as_text(-operand)})))"
        case "*", (left, right) if _operand(right, _PRODUCT)[0] in "(0123456789":  # `f (x)` could be read as a call
            return f"{_operand(left, _PRODUCT)} * {_operand(right, _PRODUCT)}"
        case operation, (left, right) if operation in _OPERATORS:
            sign, left_needs, right_needs = _OPERATORS[operation]
            return f"{_operand(left, left_needs)}{sign}{_operand(right, right_needs)}"
    return f"{term.operation}({', '.join(map(as_text, term.operands))})"
