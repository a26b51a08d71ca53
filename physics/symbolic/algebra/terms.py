"""An expression graph in which each different term is stored once, a technique known as hash-consing.

Equal terms are the same object, so a part that is used twice is differentiated once and computed once. The work of
deriving therefore grows with the number of different terms, and has a firm limit.

>>> graph = Graph()
>>> x = graph.variable("x")
>>> 2 * x + 1 is 1 + x * 2
True
"""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, Union

from ...translation import tr

MAX_TERMS = 300_000  # in one graph, including the terms that the theory adds
SHORT_SUM = 6  # terms, which are added from left to right


def sech(x: Any, exp: Callable[[Any], Any] = math.exp) -> Any:
    """1 / cosh x, in a form that cannot overflow."""
    small = exp(-abs(x))
    return 2 * small / (1 + small * small)


def logistic(x: Any, exp: Callable[[Any], Any] = math.exp) -> Any:
    """1 / (1 + exp(−x)), in a form that cannot overflow."""
    return exp((x - abs(x)) / 2) / (1 + exp(-abs(x)))


# Every operation that a term can have, with the function that carries it out on floats.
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
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
    **{name: getattr(math, name) for name in ("sinh", "cosh", "tanh", "asinh", "acosh", "atanh")},
}
FUNCTIONS_OF_ANGLES = "sin", "cos", "tan"

Operand = Union["Term", float]


class TooLarge(ValueError):
    """A graph has grown past its limit."""

    def __init__(self) -> None:
        super().__init__(tr("its equations are too large to derive; use fewer coordinates, or simpler expressions"))


class Term:
    """A number, a variable, or an operation on earlier terms. Make one with a `Graph`, or by arithmetic on others."""

    __slots__ = "graph", "index", "name", "number", "operands", "operation", "symbol_count", "variable_mask"

    def __init__(self, graph: "Graph", operation: str, operands: tuple["Term", ...] = ()) -> None:
        self.graph = graph
        self.operation = operation  # "number", "variable", or a key of OPERATIONS
        self.operands = operands
        self.index = next(graph.indices)  # terms are numbered as they are made, so its operands have lower indices
        self.number: float | None = None  # its value, if it is a number
        self.name = ""  # its name, if it is a variable; names never reach generated code
        self.variable_mask = 0  # each variable has one bit, which is set here if the term contains that variable
        self.symbol_count = 1  # its length if it were written out in full, with nothing shared
        for operand in operands:
            self.variable_mask |= operand.variable_mask
            self.symbol_count += operand.symbol_count

    def depends_on(self, variables: Iterable["Term"]) -> bool:
        """Whether any of these variables appears in the term, even where it would cancel."""
        return bool(self.variable_mask & mask_of(variables))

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

    def __abs__(self) -> "Term":
        return self.graph.apply("abs", self)

    __radd__, __rmul__ = __add__, __mul__


class Graph:
    """Makes terms, and hands back the existing one whenever the same term is asked for again.

    A notebook's cell and its scene may add to one graph from two threads. So a term is stored only when it is whole,
    and the first to be stored stays.
    """

    def __init__(self) -> None:
        self.terms: dict[object, Term] = {}  # keyed by the number, the variable itself, or the operation and operands
        self.limit = MAX_TERMS  # with more terms than this, `apply` raises TooLarge
        self.indices = itertools.count()
        self._variable_numbers = itertools.count()
        self.zero, self.one = self.number(0), self.number(1)

    def number(self, value: float) -> Term:
        """The term for a finite number."""
        value = float(value) + 0.0  # adding zero turns −0 into 0
        if not math.isfinite(value):
            raise OverflowError
        if value not in self.terms:
            term = Term(self, "number")
            term.number = value
            self.terms.setdefault(value, term)
        return self.terms[value]

    def variable(self, name: str) -> Term:
        """A new variable. It differs from every other, even one with the same name."""
        term = Term(self, "variable")
        term.name = name
        term.variable_mask = 1 << next(self._variable_numbers)
        self.terms[term] = term
        return term

    def total(self, terms: Iterable[Term]) -> Term:
        """The sum of the terms.

        A long sum is added in halves. Its derivative by one variable then passes through only a few partial sums.
        """
        summands = [term for term in terms if term is not self.zero]
        if len(summands) <= SHORT_SUM:
            return sum(summands, self.zero)
        half = len(summands) // 2
        return self.total(summands[:half]) + self.total(summands[half:])

    def dot(self, left: Iterable[Term], right: Iterable[Term]) -> Term:
        """The scalar product of two vectors of terms."""
        return self.total(a * b for a, b in zip(left, right, strict=True) if self.zero not in (a, b))

    def apply(self, operation: str, *arguments: Operand) -> Term:
        """The term for one of the `OPERATIONS`. One on numbers alone is done at once, and may raise as `math` does."""
        operands = tuple(argument if isinstance(argument, Term) else self.number(argument) for argument in arguments)
        if not any(operand.variable_mask for operand in operands):
            return self.number(OPERATIONS[operation](*(operand.number for operand in operands)))
        if operation in ("+", "*"):  # a fixed order, with any number first, makes a + b and b + a the same term
            operands = tuple(sorted(operands, key=lambda operand: (operand.number is None, operand.index)))
        key = operation, operands
        if key not in self.terms:
            term = _simplified(operation, *operands) or Term(self, operation, operands)
            self.terms.setdefault(key, term)
            if len(self.terms) > self.limit:
                raise TooLarge
        return self.terms[key]


def _simplified(operation: str, a: Term, b: Term | None = None) -> Term | None:
    """A simpler term for this operation, or None. These few rules are enough to keep derivatives short."""
    if b is None:
        return a.operands[0] if operation == a.operation == "negative" else None
    graph, a_is_negated, b_is_negated = a.graph, a.operation == "negative", b.operation == "negative"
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
        case "/", _, float(divisor) if math.frexp(divisor)[0] == 0.5:
            # A power of two has an exact reciprocal. As a factor, the ½ in ½ v² cancels the 2 in the derivative.
            return a * (1 / divisor)
        case "pow", _, 0:
            return graph.one
        case "pow", _, float(exponent):
            return _simplified_power(a, exponent)
        case "-", _, _ if a is b:
            return graph.zero
        case "+" | "-", _, _ if b_is_negated:
            return a - b.operands[0] if operation == "+" else a + b.operands[0]
        case "+", _, _ if a_is_negated:
            return b - a.operands[0]
        case "*" | "/", _, _ if a_is_negated:
            return -graph.apply(operation, a.operands[0], b)
        case "*" | "/", _, _ if b_is_negated:
            return -graph.apply(operation, a, b.operands[0])
        case "*", _, _:
            return _simplified_product(a, b)
    return None


def _simplified_power(base: Term, exponent: float) -> Term | None:
    """Merge a power of a root into one power, so that (√u)³ has a derivative at u = 0."""
    if base.operation != "pow":
        return None
    inner_base, inner_exponent = base.operands
    if inner_exponent.number is not None and inner_exponent.number % 1:
        return inner_base ** (inner_exponent.number * exponent)
    return None


def _simplified_product(a: Term, b: Term) -> Term | None:
    """Write a · a as a square, and move numbers to the front of a product, where they combine."""
    if a is b:
        return a**2
    for scaled, other in ((a, b), (b, a)):
        if scaled.operation == "*" and (factor := scaled.operands[0].number):
            rest = scaled.operands[1]
            return factor * (other * rest) if other.number is None else (factor * other.number) * rest
    return None


class Variables(tuple[Term, ...]):
    """Some variables that know their joint mask, so that `depends_on` takes no longer for a hundred than for one."""

    @cached_property
    def mask(self) -> int:
        return mask_of(iter(self))


def mask_of(terms: Iterable[Term]) -> int:
    """The bits of all the variables in these terms, to test against a term's `variable_mask`."""
    if isinstance(terms, Variables):
        return terms.mask
    mask = 0
    for term in terms:
        mask |= term.variable_mask
    return mask


def subterms(expressions: Iterable[Term], wanted: Callable[[Term], bool] = lambda term: True) -> list[Term]:
    """The expressions and every term within them, in topological order: each term comes after its operands.

    A term that is not `wanted` is left out, and the search does not look inside it.
    """
    found: set[Term] = set()
    waiting = list(expressions)
    while waiting:
        term = waiting.pop()
        if term not in found and wanted(term):
            found.add(term)
            waiting += term.operands
    return sorted(found, key=lambda term: term.index)


def angles_in(expressions: Sequence[Term]) -> list[Term]:
    """The argument of every sine, cosine and tangent in the expressions."""
    return [term.operands[0] for term in subterms(expressions) if term.operation in FUNCTIONS_OF_ANGLES]
