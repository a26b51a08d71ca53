"""Parses an expression into a tree, by recursive descent. The text is never evaluated as code. The grammar is:

sum     = product (("+" | "-") product)*
product = signed (("*" | "/") signed | power)*
signed  = ("+" | "-")* power
power   = atom ("²" | "^" signed)?
atom    = number | name | indexed | series | function power? (list | name) | "√" atom | "(" sum ")"
indexed = name "[" sum ("," sum)* "]" suffix?
series  = "sum" "(" sum ("," name)+ ")"
list    = "(" sum ("," sum)* ")"
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from ...model.doubts import doubt
from ...model.mistakes import Mistake, Span
from ...translation import tr
from .spelling import split_rate
from .tokens import Token, tokenise

MAX_DEPTH = 30  # of brackets, functions and powers within each other
TRIGONOMETRIC = "sin", "cos", "tan", "cot", "sec", "csc"
INVERSE_TRIGONOMETRIC = "asin", "acos", "atan"
_HYPERBOLIC = "sinh", "cosh", "tanh", "sech", "asinh", "acosh", "atanh"
_OTHERS = "exp", "log", "log10", "sqrt", "abs", "sign", "step", "ellipk"
ARGUMENT_COUNTS = {
    **dict.fromkeys((*TRIGONOMETRIC, *INVERSE_TRIGONOMETRIC, *_HYPERBOLIC, *_OTHERS), 1),
    **dict.fromkeys(("atan2", "min", "max", "hypot"), 2),
}
# The proper name of a function, for each name that it may be typed as.
FUNCTIONS = {
    **{name: name for name in ARGUMENT_COUNTS},
    "ln": "log",
    "sgn": "sign",
    "cosec": "csc",
    "heaviside": "step",
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")},
}
_REMAINDERS = "mod", "modulo", "fmod", "rem"
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_ATOM_STARTS = "number", "name", "√", *_CLOSING

SUBSCRIPT = "[]"  # stands for the subscripts in the name of an indexed node, as in x[]_dot

NodeKind = Literal[
    "number", "name", "indexed", "series", "call", "brackets", "sum", "negative", "product", "divisor", "power"
]


class Vocabulary(NamedTuple):
    """What the parser must know about the names that a user has declared."""

    names: Collection[str] = ()  # none of these is taken for a function
    time_dependent: Collection[str] = ()  # these may be followed by `(t)`
    families: Collection[str] = ()  # these take a subscript; after any other name, `[a + b]` is a factor


class Node(NamedTuple):
    """A node of an expression's tree. In a sum, a − b is a + negative(b); in a product, a / b is a · divisor(b)."""

    kind: NodeKind
    span: Span  # the characters that it came from
    children: tuple["Node", ...] = ()
    name: str = ""  # for a name, the function of a call, or the index of a series
    number: float = 0.0

    def names(self) -> Iterator["Node"]:
        """Every node within this one that is a name, with or without a subscript."""
        if self.kind in ("name", "indexed"):
            yield self
        for child in self.children:
            yield from child.names()


def _parent(kind: NodeKind, *children: Node) -> Node:
    """A node whose span covers those of its children."""
    return Node(kind, (min(child.span[0] for child in children), max(child.span[1] for child in children)), children)


def _has_no_names(node: Node) -> bool:
    return not any(node.names())


class _Parser:
    """Reads one expression. Each rule of the grammar has a method of the same name."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self._text, self._tokens = text, tokenise(text)
        self._user_names, self._time_dependent, self._families = vocabulary
        self._position = 0  # the index of the next token
        self._depth = 0

    @property
    def _next(self) -> Token:
        return self._tokens[self._position]

    def _take(self, *kinds: str) -> Token | None:
        """Move past the next token and return it, if it is of one of these kinds."""
        token = self._next
        if token.kind not in kinds:
            return None
        self._position += 1
        return token

    def _source(self, start: int, end: int) -> str:
        """The text between two positions on one line, for a message."""
        return " ".join(self._text[start:end].split())

    def _is_function(self, token: Token) -> bool:
        return token.name in FUNCTIONS and token.name not in self._user_names

    @contextmanager
    def _nested(self) -> Iterator[None]:
        """Count one more level of nesting, and refuse a depth that could overflow Python's stack."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Mistake(
                tr("it is nested more than {limit} deep; name its parts under define", limit=MAX_DEPTH), self._next.span
            )
        yield
        self._depth -= 1

    def _unexpected(self) -> Mistake:
        """The error for a next token that fits no rule."""
        token = self._next
        if token.kind == "end" and self._position == 0:
            cause = tr("it is empty; write an expression, or remove it")
        elif token.kind == "end":
            cause = tr("it ends too soon; finish it")
        elif token.kind == ",":
            cause = tr("a comma is out of place; write decimals with a point, as in 0.5")
        elif token.kind == "suffix":
            cause = tr(
                "`{name}` follows a bracket that is no subscript; check the name before the bracket", name=token.name
            )
        elif token.kind in _CLOSING.values():
            cause = tr("`{bracket}` closes nothing here; check the brackets", bracket=token.kind)
        else:
            cause = tr(
                "`{part}` needs a number or a name before it; add one, or remove it", part=self._source(*token.span)
            )
        return Mistake(cause, token.span)

    def expression(self) -> Node:
        """The tree of the whole text."""
        node = self._sum()
        if self._next.kind != "end":
            raise self._unexpected()
        return node

    def _sum(self) -> Node:
        terms = [self._product()]
        while sign := self._take("+", "-"):
            term = self._product()
            terms.append(Node("negative", term.span, (term,)) if sign.kind == "-" else term)
        return _parent("sum", *terms) if len(terms) > 1 else terms[0]

    def _product(self) -> Node:
        factors = [self._signed()]
        while self._next.kind in ("*", "/", *_ATOM_STARTS):
            sign = self._take("*", "/")
            factor = self._signed() if sign else self._power()
            if not sign:
                self._check_implied_product(factors, factor)
            factors.append(_parent("divisor", factor) if sign and sign.kind == "/" else factor)
        return _parent("product", *factors) if len(factors) > 1 else factors[0]

    def _check_implied_product(self, before: list[Node], factor: Node) -> None:
        """Refuse a factor that follows others with no sign, if readers could take it in two ways."""
        last, start, end = before[-1], before[0].span[0], factor.span[1]
        last_operand = last.children[0] if last.kind == "divisor" else last
        if factor.kind == last_operand.kind == "number":
            span = last.span[0], end
            raise Mistake(
                tr("`{part}` is two numbers; join them, or put * between them", part=self._source(*span)), span
            )
        if last.kind != "divisor":
            return
        # `1/2 m` and `1/2m` are clear enough, but many people read `p²/2m` as p²/(2m).
        touches_divisor = last.span[1] == factor.span[0] and factor.kind != "brackets"
        follows_plain_fraction = all(map(_has_no_names, before))
        if not _has_no_names(last) or (touches_divisor and not follows_plain_fraction):
            top, bottom = self._source(start, before[-2].span[1]), self._source(*last.span)
            rest = self._source(*factor.span)
            raise Mistake(
                tr(
                    "`{part}` is ambiguous; write `{top} / ({bottom} {rest})` or `({top} / {bottom}) {rest}`",
                    part=self._source(start, end),
                    top=top,
                    bottom=bottom,
                    rest=rest,
                ),
                (start, end),
            )
        if factor.name == "pi" and not follows_plain_fraction:
            doubt(
                tr(
                    "`{part}` is multiplied by π; to divide by it, write brackets, as in / (2 pi)",
                    part=self._source(start, end),
                )
            )

    def _signed(self) -> Node:
        start, negative = self._next.span[0], False
        while sign := self._take("+", "-"):
            if sign.kind == "-":
                negative = not negative
        node = self._power()
        return Node("negative", (start, node.span[1]), (node,)) if negative else node

    def _power(self) -> Node:
        base = self._atom()
        exponent = self._exponent()
        if exponent and self._next.kind in ("^", "superscript"):
            raise Mistake(tr("one power follows another; add brackets"), self._next.span)
        return _parent("power", base, exponent) if exponent else base

    def _exponent(self) -> Node | None:
        """The exponent that comes next, if one does."""
        if superscript := self._take("superscript"):
            return Node("number", superscript.span, number=superscript.number)
        if not self._take("^"):
            return None
        with self._nested():
            return self._signed()

    def _atom(self) -> Node:
        token = self._take(*_ATOM_STARTS)
        if not token:
            raise self._unexpected()
        if token.kind == "number":
            return Node("number", token.span, number=token.number)
        if token.kind == "name" and self._has_subscript(token):
            return self._indexed(token)
        if token.name == "sum" and token.name not in self._user_names and self._next.kind in _CLOSING:
            return self._series(token)
        if token.name.lower() in _REMAINDERS and token.name not in self._user_names and self._is_list_next():
            raise Mistake(
                tr(
                    'there is no function {name}; to close a ring, define "x[N + 1]" = "x[1]", or give the last '
                    'member a line of its own, as in "s[N]"',
                    name=token.name,
                ),
                token.span,
            )
        if token.kind == "name" and not self._is_function(token):
            self._skip_time_argument(token)
            return Node("name", token.span, name=token.name)
        with self._nested():
            if token.kind == "name":
                return self._call(token)
            if token.kind == "√":
                argument = self._atom()
                return Node("call", (token.span[0], argument.span[1]), (argument,), "sqrt")
            inside = self._sum()
            return Node("brackets", (token.span[0], self._close(token)), (inside,))

    def _is_list_next(self) -> bool:
        return self._next.kind in _CLOSING and any(token.kind == "," for token in self._tokens[self._position :])

    def _has_subscript(self, token: Token) -> bool:
        stem, _ = split_rate(token.name)
        is_family = stem in self._families or stem.removeprefix("p_") in self._families
        return is_family and self._next.kind == "[" and self._next.span[0] == token.span[1]

    def _list(self) -> tuple[list[Node], int]:
        """The expressions in the brackets that come next, and the position after those brackets."""
        opening = self._take(*_CLOSING)
        assert opening
        items = [self._sum()]
        while self._take(","):
            items.append(self._sum())
        return items, self._close(opening)

    def _indexed(self, family: Token) -> Node:
        """The rest of a name such as x[i + 1]_dot. Its children are the subscripts."""
        with self._nested():
            subscripts, end = self._list()
        stem, order = split_rate(family.name)
        name = stem + SUBSCRIPT + "_dot" * order
        if suffix := self._take("suffix"):
            name, end = name + suffix.name, suffix.span[1]
        return Node("indexed", (family.span[0], end), tuple(subscripts), name)

    def _series(self, word: Token) -> Node:
        """The rest of sum(EXPRESSION, i). With several indices it is a sum of sums, and the first is the outermost."""
        with self._nested():
            (node, *indices), end = self._list()
        span = word.span[0], end
        if not indices or any(index.kind != "name" for index in indices):
            raise Mistake(tr("a sum takes an expression and then its index, as in sum(m x[i]^2, i)"), span)
        for index in reversed(indices):
            node = Node("series", span, (node,), index.name)
        return node

    def _skip_time_argument(self, token: Token) -> None:
        """Read θ(t) as θ. Refuse any other name of the user's that is written like a function, as in k(x)."""
        following = self._tokens[self._position : self._position + 3]
        if [one.kind for one in following] != ["(", "name", ")"]:
            return
        opening, inside, closing = following
        stem, _ = split_rate(token.name)
        if opening.span[0] != token.span[1] or stem not in self._user_names:
            return
        if inside.name != "t" or stem not in self._time_dependent:
            name, argument, span = (
                self._source(*token.span),
                self._source(*inside.span),
                (token.span[0], closing.span[1]),
            )
            raise Mistake(
                tr(
                    "{name} is not a function; write `{name}` alone, or `{name} {argument}` for a product",
                    name=name,
                    argument=argument,
                ),
                span,
            )
        self._position += 3

    def _close(self, opening: Token) -> int:
        """Take the bracket that closes this one, and return the position after it."""
        if closing := self._take(_CLOSING[opening.kind]):
            return closing.span[1]
        if self._next.kind == "end":
            raise Mistake(
                tr(
                    "this `{opening}` is never closed; add a `{closing}`",
                    opening=opening.kind,
                    closing=_CLOSING[opening.kind],
                ),
                opening.span,
            )
        raise self._unexpected()

    def _call(self, function: Token) -> Node:
        """The rest of a call, after the function's name. It may begin with a power, as in sin²(x)."""
        name, exponent = FUNCTIONS[function.name], self._exponent()
        if exponent and not (exponent.kind == "number" and exponent.number > 0):
            span = function.span[0], exponent.span[1]
            raise Mistake(
                tr(
                    "`{part}` is ambiguous; write an inverse like asin(x), or a power like {name}(x)^-1",
                    part=self._source(*span),
                    name=name,
                ),
                span,
            )
        if self._next.kind in _CLOSING:
            arguments, end = self._list()
        else:
            arguments = [self._bare_argument(function)]
            end = arguments[0].span[1]
        span = function.span[0], end
        if len(arguments) != ARGUMENT_COUNTS[name] and (name, len(arguments)) != ("hypot", 3):
            typed = self._source(*span)
            if ARGUMENT_COUNTS[name] == 1:
                raise Mistake(
                    tr(
                        "`{typed}`: {function} takes one argument; write decimals with a point",
                        typed=typed,
                        function=function.name,
                    ),
                    span,
                )
            if name == "hypot":
                raise Mistake(
                    tr(
                        "`{typed}`: {function} takes two or three, with commas between",
                        typed=typed,
                        function=function.name,
                    ),
                    span,
                )
            raise Mistake(
                tr("`{typed}`: {function} takes two, with a comma between", typed=typed, function=function.name), span
            )
        call = Node("call", span, tuple(arguments), name)
        return _parent("power", call, exponent) if exponent else call

    def _bare_argument(self, function: Token) -> Node:
        """An argument without brackets, as in cos θ. It is allowed only where it is clear how far it goes."""
        argument = self._take("name")
        indexed = self._indexed(argument) if argument and self._has_subscript(argument) else None
        is_last = self._next.kind in ("end", "+", "-", ",", *_CLOSING.values()) or self._is_function(self._next)
        if not argument or self._is_function(argument) or not is_last:
            raise Mistake(
                tr("put the argument of {function} in brackets, as in {function}(x)", function=function.name),
                function.span,
            )
        return indexed or Node("name", argument.span, name=argument.name)


def parse(text: str, vocabulary: Vocabulary) -> Node:
    """The tree of an expression."""
    return _Parser(text, vocabulary).expression()
