"""Terms of arithmetic, each made only once.

Equal terms are the same object, so a part that is used twice is differentiated once and computed once. The work of
deriving therefore grows with the number of different terms, and has a firm limit.
"""

import itertools
import math
from collections.abc import Callable, Iterable
from typing import Any, Union

MAX_TERMS = 300_000  # in one graph, with all that its theory adds


def sech(x: Any, exp: Callable[[Any], Any] = math.exp) -> Any:
    """1 / cosh x, in a form that cannot overflow."""
    small = exp(-abs(x))
    return 2 * small / (1 + small * small)


def logistic(x: Any, exp: Callable[[Any], Any] = math.exp) -> Any:
    """1 / (1 + exp(−x)), in a form that cannot overflow."""
    return exp((x - abs(x)) / 2) / (1 + exp(-abs(x)))


OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "negative": lambda a: -a,
    "abs": abs,
    "sign": lambda a: float((a > 0) - (a < 0)),
    "min": min,
    "max": max,
    "sech": sech,
    "logistic": logistic,
    **{name: getattr(math, name) for name in ("pow", "exp", "log", "atan2")},
    **{
        form.format(name): getattr(math, form.format(name))
        for name in ("sin", "cos", "tan")
        for form in ("{}", "{}h", "a{}", "a{}h")
    },
}

Operand = Union["Term", float]


class TooLarge(ValueError):
    def __init__(self) -> None:
        super().__init__("its equations are too large to derive; use fewer coordinates, or simpler expressions")


class Term:
    """A number, a variable, or an operation on earlier terms. Make one through its graph."""

    __slots__ = "graph", "index", "inputs", "name", "number", "operation", "parts", "size"

    def __init__(self, graph: "Graph", operation: str, parts: tuple["Term", ...] = ()) -> None:
        self.graph, self.operation, self.parts = graph, operation, parts
        self.index = next(graph.indices)  # its parts have lower ones
        self.number: float | None = None
        self.name = ""  # of a variable; it never reaches generated code
        self.inputs, self.size = 0, 1  # a bit for each variable in it, and its symbols if written out in full
        for part in parts:
            self.inputs |= part.inputs
            self.size += part.size

    def depends_on(self, variables: Iterable["Term"]) -> bool:
        return any(self.inputs & variable.inputs for variable in variables)

    def __add__(self, other: Operand) -> "Term":
        return self.graph.apply("+", self, other)

    def __sub__(self, other: Operand) -> "Term":
        return self.graph.apply("-", self, other)

    def __rsub__(self, other: float) -> "Term":
        return self.graph.apply("-", other, self)

    def __mul__(self, other: Operand) -> "Term":
        return self.graph.apply("*", self, other)

    def __truediv__(self, other: Operand) -> "Term":
        return self.graph.apply("/", self, other)

    def __rtruediv__(self, other: float) -> "Term":
        return self.graph.apply("/", other, self)

    def __pow__(self, other: Operand) -> "Term":
        return self.graph.apply("pow", self, other)

    def __neg__(self) -> "Term":
        return self.graph.apply("negative", self)

    __radd__, __rmul__ = __add__, __mul__


class Graph:
    def __init__(self) -> None:
        self.made: dict[object, Term] = {}
        self.limit = MAX_TERMS
        self.indices, self._variables = itertools.count(), 0
        self.zero, self.one = self.number(0), self.number(1)

    def number(self, value: float) -> Term:
        value = float(value) + 0.0  # which turns −0 into 0
        if not math.isfinite(value):
            raise OverflowError
        if value not in self.made:
            self.made[value] = Term(self, "number")
            self.made[value].number = value
        return self.made[value]

    def variable(self, name: str) -> Term:
        """A new one, whatever its name."""
        term = Term(self, "variable")
        term.name, term.inputs = name, 1 << self._variables
        self.made[term], self._variables = term, self._variables + 1
        return term

    def total(self, terms: Iterable[Term]) -> Term:
        return sum(terms, self.zero)

    def dot(self, left: Iterable[Term], right: Iterable[Term]) -> Term:
        return self.total(a * b for a, b in zip(left, right, strict=True))

    def apply(self, operation: str, *operands: Operand) -> Term:
        """Numbers are worked out at once, and may raise what `math` raises."""
        parts = tuple(operand if isinstance(operand, Term) else self.number(operand) for operand in operands)
        if not any(part.inputs for part in parts):
            return self.number(OPERATIONS[operation](*(part.number for part in parts)))
        if operation in "+*":  # in a fixed order, with any number first
            parts = tuple(sorted(parts, key=lambda part: (part.number is None, part.index)))
        key = operation, parts
        if key not in self.made:
            term = _simpler(operation, *parts) or Term(self, operation, parts)
            self.made[key] = term
            if len(self.made) > self.limit:
                raise TooLarge
        return self.made[key]


def _simpler(operation: str, a: Term, b: Term | None = None) -> Term | None:
    """The few rules that keep derivatives short."""
    if b is None:
        return a.parts[0] if operation == a.operation == "negative" else None
    graph, a_negative, b_negative = a.graph, a.operation == "negative", b.operation == "negative"
    match operation, a.number, b.number:
        case ("+", 0, _) | ("*", 1, _):
            return b
        case ("-", _, 0) | ("/" | "pow", _, 1):
            return a
        case ("-", 0, _) | ("*", -1, _):
            return -b
        case "*" | "/", 0, _:
            return graph.zero
        case "/", _, 0:
            raise ZeroDivisionError
        case "/", _, float(divisor) if math.frexp(divisor)[0] == 0.5:  # by a power of two, so that ½ · 2 cancels
            return a * (1 / divisor)
        case "pow", _, 0:
            return graph.one
        case "pow", _, float(exponent):
            return _simpler_power(a, exponent)
        case "-", _, _ if a is b:
            return graph.zero
        case "+" | "-", _, _ if b_negative:
            return a - b.parts[0] if operation == "+" else a + b.parts[0]
        case "+", _, _ if a_negative:
            return b - a.parts[0]
        case "*" | "/", _, _ if a_negative or b_negative:
            return -graph.apply(operation, *((a.parts[0], b) if a_negative else (a, b.parts[0])))
        case "*", _, _:
            return _simpler_product(a, b)
    return None


def _simpler_power(base: Term, exponent: float) -> Term | None:
    """So that v³, where v is a root, has a derivative at v = 0."""
    if base.operation == "pow" and (inner := base.parts[1].number) and inner % 1:
        return base.parts[0] ** (inner * exponent)
    return None


def _simpler_product(a: Term, b: Term) -> Term | None:
    """Numbers move to the front, where they combine."""
    if a is b:
        return a**2
    for scaled, other in ((a, b), (b, a)):
        if scaled.operation == "*" and (factor := scaled.parts[0].number):
            rest = scaled.parts[1]
            return factor * (other * rest) if other.number is None else (factor * other.number) * rest
    return None


def ordered(roots: Iterable[Term], wanted: Callable[[Term], bool] = lambda term: True) -> list[Term]:
    """These terms and all within them, each after its parts. The search stops at a term that is not wanted."""
    found: set[Term] = set()
    waiting = list(roots)
    while waiting:
        if (term := waiting.pop()) not in found and wanted(term):
            found.add(term)
            waiting += term.parts
    return sorted(found, key=lambda term: term.index)
