"""From an expression's characters to its numbers, names and signs."""

import math
import re
import unicodedata
from typing import NamedTuple

from ...model.mistakes import Mistake, Span
from .spelling import DOT, DOUBLE_DOT, PRIMES, canonical

MAX_LENGTH = 2000  # characters

_RAISED, _FRACTIONS = "⁰¹²³⁴-⁹", "¼-¾⅐-⅞"
_LETTER = rf"[^\W{_RAISED}{_FRACTIONS}]"
_TOKEN = re.compile(
    r"(?P<space>[\s\u200b]+)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<fraction>[{_FRACTIONS}])"
    rf"|(?P<raised>⁻?[{_RAISED}]+)"
    rf"|(?P<name>(?![\d_])(?:{_LETTER}[{DOT}{DOUBLE_DOT}\u0300-\u0303]*)+[{PRIMES}]*)"
    r"|(?P<sign>\*\*|.)",
    re.DOTALL,
)
_SAME = {"**": "^"} | dict.fromkeys("−–‐", "-") | dict.fromkeys("·×⋅∙∗", "*") | dict.fromkeys("÷⁄∕", "/")
_SIGNS = "+-*/^,√()[]{}"
_HINTS = {
    "=": "write only the right-hand side",
    "|": "write abs(x)",
    "\\": "write plain text such as sin(theta) / 2, and not TeX",
    "°": "write an angle in radians, such as pi/6, or make it a constant",
    "#": "a comment goes after the closing quote",
    ".": "for a product write a space or *",
    **dict.fromkeys(PRIMES, "a prime goes straight after a name; to take an expression's rate, name it under define"),
    **dict.fromkeys("<>", "for a switch write step(x), which is 1 above zero and 0 below"),
}


class Token(NamedTuple):
    kind: str  # number, name, raised, end, or the sign itself
    span: Span
    name: str = ""
    number: float = 0.0


def _token(kind: str, typed: str, span: Span) -> Token:
    if kind == "name":
        return Token(kind, span, name=canonical(typed))
    if kind == "fraction":
        return Token("number", span, number=unicodedata.numeric(typed))
    if kind != "sign":
        number = float(unicodedata.normalize("NFKC", typed).replace("−", "-"))
        if math.isinf(number):
            raise Mistake("this number is too large to compute with; write a smaller one", span)
        return Token(kind, span, number=number)
    if (sign := _SAME.get(typed, typed)) not in _SIGNS:
        what = f"`{typed}`" if typed.isprintable() else f"the character U+{ord(typed):04X}"
        raise Mistake(f"{what} has no meaning in an expression; {_HINTS.get(typed, 'remove it')}", span)
    return Token(sign, span)


def tokens(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise Mistake(f"it is over {MAX_LENGTH:,} characters long; name some of its parts under define")
    found = [_token(str(one.lastgroup), one[0], one.span()) for one in _TOKEN.finditer(text) if not one["space"]]
    return [*found, Token("end", (max(len(text.rstrip()) - 1, 0), len(text.rstrip())))]
