"""Splits an expression's characters into tokens: numbers, names and signs."""

import math
import re
import unicodedata
from typing import NamedTuple

from ...model.mistakes import Mistake, Span
from ...translation import tr
from .spelling import DOT, DOUBLE_DOT, PRIMES, canonical

MAX_LENGTH = 2000  # characters

_SUPERSCRIPTS, _FRACTIONS = "⁰¹²³⁴-⁹", "¼-¾⅐-⅞"
_LETTER = rf"[^\W{_SUPERSCRIPTS}{_FRACTIONS}]"  # to Python these are word characters, but x² is not one name
_TOKEN = re.compile(
    r"(?P<space>[\s\u200b]+)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<fraction>[{_FRACTIONS}])"
    rf"|(?P<superscript>⁻?[{_SUPERSCRIPTS}]+)"
    rf"|(?P<name>(?![\d_])(?:{_LETTER}[{DOT}{DOUBLE_DOT}\u0300-\u0303]*)+[{PRIMES}]*)"
    rf"|(?P<suffix>(?<=\])(?:_{_LETTER}+[{PRIMES}]*|[{PRIMES}]+))"  # what follows the subscript in x[i]_dot
    r"|(?P<sign>\*\*|.)",
    re.DOTALL,
)
# The plain sign for each one that a word processor or another language may give.
_PLAIN_SIGNS = {"**": "^"} | dict.fromkeys("−–‐", "-") | dict.fromkeys("·×⋅∙∗", "*") | dict.fromkeys("÷⁄∕", "/")
_SIGNS = "+-*/^,√()[]{}"
# What to do instead, for each character that is often typed but has no meaning here.
_HINTS = {
    "=": tr("write only the right-hand side"),
    "|": tr("write abs(x)"),
    "\\": tr("write plain text such as sin(theta) / 2, and not TeX"),
    "°": tr("write an angle in radians, such as pi/6, or make it a constant"),
    "%": tr(
        'write a percentage as a decimal; or to close a ring, define "x[N + 1]" = "x[1]", or give the last member a '
        'line of its own, as in "s[N]"'
    ),
    "#": tr("a comment goes after the closing quote"),
    ".": tr("for a product write a space or *"),
    **dict.fromkeys(
        PRIMES, tr("a prime goes straight after a name; to take an expression's rate, name it under define")
    ),
    **dict.fromkeys("<>", tr("for a switch write step(x), which is 1 above zero and 0 below")),
}


class Token(NamedTuple):
    """One number, name or sign, and the characters that it came from."""

    kind: str  # "number", "name", "suffix", "superscript", "end", or the sign itself
    span: Span
    name: str = ""
    number: float = 0.0


def _token(kind: str, typed: str, span: Span) -> Token:
    """The token for some text that matched the group `kind` of the pattern."""
    if kind == "name":
        return Token(kind, span, name=canonical(typed))
    if kind == "suffix":
        return Token(kind, span, name=typed)
    if kind == "fraction":
        return Token("number", span, number=unicodedata.numeric(typed))
    if kind != "sign":
        number = float(unicodedata.normalize("NFKC", typed).replace("−", "-"))
        if math.isinf(number):
            raise Mistake(tr("this number is too large to compute with; write a smaller one"), span)
        return Token(kind, span, number=number)
    sign = _PLAIN_SIGNS.get(typed, typed)
    if sign in _SIGNS:
        return Token(sign, span)
    if typed.isprintable():
        cause = tr("`{typed}` has no meaning in an expression", typed=typed)
    else:
        cause = tr("the character U+{code:04X} has no meaning in an expression", code=ord(typed))
    fix = _HINTS.get(typed, tr("remove it"))
    raise Mistake(cause + "; " + fix, span)


def tokenise(text: str) -> list[Token]:
    """The tokens of an expression. The last one always has the kind "end"."""
    if len(text) > MAX_LENGTH:
        raise Mistake(tr("it is over {limit:,} characters long; name some of its parts under define", limit=MAX_LENGTH))
    matches = [match for match in _TOKEN.finditer(text) if not match["space"]]
    tokens = [_token(str(match.lastgroup), match[0], match.span()) for match in matches]
    end = len(text.rstrip())
    return [*tokens, Token("end", (max(end - 1, 0), end))]  # a mistake at the end marks the last character
