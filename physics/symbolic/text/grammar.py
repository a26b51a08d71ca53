"""The grammar of expressions. Text becomes a tree, and is never evaluated as code.

sum     = product (("+" | "-") product)*
product = signed (("*" | "/") signed | power)*
signed  = ("+" | "-")* power
power   = atom ("²" | "^" signed)?
atom    = number | name | function power? ("(" sum ("," sum)* ")" | name) | "√" atom | "(" sum ")"
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ...model.doubts import doubt
from ...model.mistakes import Mistake, Span
from .spelling import split_rate
from .tokens import Token, tokens

MAX_DEPTH = 30  # of brackets, functions and powers within each other
TRIGONOMETRIC = "sin", "cos", "tan", "cot", "sec", "csc"
INVERSE = "asin", "acos", "atan"
_OTHERS = (
    "sinh",
    "cosh",
    "tanh",
    "sech",
    "asinh",
    "acosh",
    "atanh",
    "exp",
    "log",
    "log10",
    "sqrt",
    "abs",
    "sign",
    "step",
    "ellipk",
)
ARGUMENTS = dict.fromkeys((*TRIGONOMETRIC, *INVERSE, *_OTHERS), 1) | dict.fromkeys(("atan2", "min", "max", "hypot"), 2)
FUNCTIONS = {name: name for name in ARGUMENTS} | {"ln": "log", "sgn": "sign", "cosec": "csc", "heaviside": "step"}
FUNCTIONS |= {f"arc{name[1:]}": name for name in (*INVERSE, "atan2", "asinh", "acosh", "atanh")}
CLOSING = {"(": ")", "[": "]", "{": "}"}
_ATOMS = "number", "name", "√", *CLOSING


class Node(NamedTuple):
    kind: str  # number, name, call, brackets, sum, negative, product, divisor or power
    span: Span
    parts: tuple["Node", ...] = ()
    name: str = ""
    number: float = 0.0

    def names(self) -> Iterator["Node"]:
        if self.kind == "name":
            yield self
        for part in self.parts:
            yield from part.names()


def _over(kind: str, *parts: Node) -> Node:
    return Node(kind, (min(part.span[0] for part in parts), max(part.span[1] for part in parts)), parts)


def _is_number(node: Node) -> bool:
    return not any(node.names())


class _Parser:
    def __init__(self, text: str, own: Collection[str], moving: Collection[str]) -> None:
        self._text, self._tokens, self._own, self._moving = text, tokens(text), own, moving
        self._at = self._depth = 0

    @property
    def _next(self) -> Token:
        return self._tokens[self._at]

    def _take(self, *kinds: str) -> Token | None:
        if (token := self._next).kind not in kinds:
            return None
        self._at += 1
        return token

    def _typed(self, start: int, end: int) -> str:
        return " ".join(self._text[start:end].split())

    def _is_function(self, token: Token) -> bool:
        return token.name in FUNCTIONS and token.name not in self._own

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Mistake(f"it is nested more than {MAX_DEPTH} deep; name its parts under define", self._next.span)
        yield
        self._depth -= 1

    def _unexpected(self) -> Mistake:
        token = self._next
        if token.kind == "end":
            cause = "it ends too soon; finish it" if self._at else "it is empty; write an expression, or remove it"
        elif token.kind == ",":
            cause = "a comma is out of place; write decimals with a point, as in 0.5"
        elif token.kind in CLOSING.values():
            cause = f"`{token.kind}` closes nothing here; check the brackets"
        else:
            cause = f"`{self._typed(*token.span)}` needs a number or a name before it; add one, or remove it"
        return Mistake(cause, token.span)

    def whole(self) -> Node:
        node = self._sum()
        if self._next.kind != "end":
            raise self._unexpected()
        return node

    def _sum(self) -> Node:
        terms = [self._product()]
        while sign := self._take("+", "-"):
            term = self._product()
            terms.append(Node("negative", term.span, (term,)) if sign.kind == "-" else term)
        return _over("sum", *terms) if len(terms) > 1 else terms[0]

    def _product(self) -> Node:
        factors = [self._signed()]
        while self._next.kind in ("*", "/", *_ATOMS):
            sign = self._take("*", "/")
            factor = self._signed() if sign else self._power()
            if not sign:
                self._check_side_by_side(factors, factor)
            factors.append(_over("divisor", factor) if sign and sign.kind == "/" else factor)
        return _over("product", *factors) if len(factors) > 1 else factors[0]

    def _check_side_by_side(self, before: list[Node], factor: Node) -> None:
        last, start, end = before[-1], before[0].span[0], factor.span[1]
        if factor.kind == "number" and (last.parts[0] if last.kind == "divisor" else last).kind == "number":
            span = last.span[0], end
            raise Mistake(f"`{self._typed(*span)}` is two numbers; join them, or put * between them", span)
        if last.kind != "divisor":
            return
        touching = last.span[1] == factor.span[0] and factor.kind != "brackets"  # p²/2m means p²/(2m) to many
        if not _is_number(last) or (touching and not all(map(_is_number, before))):
            top, bottom = self._typed(start, before[-2].span[1]), self._typed(*last.span)
            rest = self._typed(*factor.span)
            raise Mistake(
                f"`{self._typed(start, end)}` is ambiguous; write `{top} / ({bottom} {rest})` or "
                f"`({top} / {bottom}) {rest}`",
                (start, end),
            )
        if factor.name == "pi" and not all(map(_is_number, before)):
            doubt(f"`{self._typed(start, end)}` is multiplied by π; to divide by it, write brackets, as in / (2 pi)")

    def _signed(self) -> Node:
        start, negative = self._next.span[0], False
        while sign := self._take("+", "-"):
            negative ^= sign.kind == "-"
        node = self._power()
        return Node("negative", (start, node.span[1]), (node,)) if negative else node

    def _power(self) -> Node:
        base = self._atom()
        exponent = self._exponent()
        if exponent and self._next.kind in ("^", "raised"):
            raise Mistake("one power follows another; add brackets", self._next.span)
        return _over("power", base, exponent) if exponent else base

    def _exponent(self) -> Node | None:
        if raised := self._take("raised"):
            return Node("number", raised.span, number=raised.number)
        if not self._take("^"):
            return None
        with self._deeper():
            return self._signed()

    def _atom(self) -> Node:
        if not (token := self._take(*_ATOMS)):
            raise self._unexpected()
        if token.kind == "number" or (token.kind == "name" and not self._is_function(token)):
            self._drop_argument(token)
            return Node(token.kind, token.span, name=token.name, number=token.number)
        with self._deeper():
            if token.kind == "name":
                return self._call(token)
            if token.kind == "√":
                argument = self._atom()
                return Node("call", (token.span[0], argument.span[1]), (argument,), "sqrt")
            inside = self._sum()
            return Node("brackets", (token.span[0], self._close(token)), (inside,))

    def _drop_argument(self, token: Token) -> None:
        """θ(t) is θ. Any other name that is written like a function might be taken for one."""
        opening, inside, closing = [*self._tokens[self._at : self._at + 3], token, token][:3]
        looks_like_call = (token.kind, opening.kind, inside.kind, closing.kind) == ("name", "(", "name", ")")
        if not (looks_like_call and opening.span[0] == token.span[1] and split_rate(token.name)[0] in self._own):
            return
        if inside.name != "t" or split_rate(token.name)[0] not in self._moving:
            name, argument, span = self._typed(*token.span), self._typed(*inside.span), (token.span[0], closing.span[1])
            raise Mistake(f"{name} is not a function; write `{name}` alone, or `{name} {argument}` for a product", span)
        self._at += 3

    def _close(self, opening: Token) -> int:
        if closing := self._take(CLOSING[opening.kind]):
            return closing.span[1]
        if self._next.kind == "end":
            raise Mistake(f"this `{opening.kind}` is never closed; add a `{CLOSING[opening.kind]}`", opening.span)
        raise self._unexpected()

    def _call(self, function: Token) -> Node:
        name, exponent = FUNCTIONS[function.name], self._exponent()
        if exponent and not (exponent.kind == "number" and exponent.number > 0):
            span = function.span[0], exponent.span[1]
            raise Mistake(
                f"`{self._typed(*span)}` is ambiguous; write an inverse like asin(x), or a power like {name}(x)^-1",
                span,
            )
        if opening := self._take(*CLOSING):
            arguments = [self._sum()]
            while self._take(","):
                arguments.append(self._sum())
            end = self._close(opening)
        else:
            arguments = [self._bare_argument(function)]
            end = arguments[0].span[1]
        span = function.span[0], end
        if len(arguments) != ARGUMENTS[name]:
            needed = (
                "one argument; write decimals with a point" if ARGUMENTS[name] == 1 else "two, with a comma between"
            )
            raise Mistake(f"`{self._typed(*span)}`: {function.name} takes {needed}", span)
        call = Node("call", span, tuple(arguments), name)
        return _over("power", call, exponent) if exponent else call

    def _bare_argument(self, function: Token) -> Node:
        """As in cos θ, where there can be no doubt how far the argument goes."""
        argument = self._take("name")
        is_last = self._next.kind in ("end", "+", "-", ",", *CLOSING.values()) or self._is_function(self._next)
        if not argument or self._is_function(argument) or not is_last:
            raise Mistake(f"put the argument of {function.name} in brackets, as in {function.name}(x)", function.span)
        return Node("name", argument.span, name=argument.name)


def parse(text: str, own: Collection[str], moving: Collection[str]) -> Node:
    """A name that is the user's `own` is never taken for a function. Those that are `moving` depend on the time."""
    return _Parser(text, own, moving).whole()
