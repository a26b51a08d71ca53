"""A term as an expression that a user could type."""

from .terms import Term

_BINDING = {"+": 1, "-": 1, "negative": 1, "*": 2, "/": 2, "pow": 3}
_SIGNS = {"+": " + ", "-": " - ", "*": " ", "/": " / ", "pow": "^"}


def _inside(term: Term, binding: int) -> str:
    """In brackets, unless it holds together at least so tightly. So is a quotient, since `a / b c` is ambiguous."""
    own = 1 if term.operation == "/" or (term.number or 0) < 0 else _BINDING.get(term.operation, 4)
    return as_typed(term) if own >= binding else f"({as_typed(term)})"


def as_typed(term: Term) -> str:
    match term.operation, term.parts:
        case _, ():
            return term.name or f"{term.number:.15g}"
        case "negative", (part,):
            return f"-{_inside(part, 2)}"
        case "logistic", (part,):
            return f"(1 / (1 + exp({as_typed(-part)})))"
        case "*", (left, right) if _inside(right, 2)[0] in "(0123456789":  # `f (x)` could be read as a call
            return f"{_inside(left, 2)} * {_inside(right, 2)}"
        case operation, (left, right) if operation in _SIGNS:
            on_left, on_right = {"/": (2, 3), "pow": (4, 4)}.get(operation, (_BINDING[operation], 2))
            return f"{_inside(left, on_left)}{_SIGNS[operation]}{_inside(right, on_right)}"
    return f"{term.operation}({', '.join(map(as_typed, term.parts))})"
