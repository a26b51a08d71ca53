"""Splits a condition such as `z < 0 and (x > 1 or x < -1)` into its inequalities.

`and` binds more tightly than `or`.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from ...model.mistakes import Mistake, Span
from ...translation import tr
from .grammar import MAX_DEPTH
from .tokens import MAX_LENGTH

_RELATION = re.compile(r"[<>]=?|[≤≥]")
_EQUALITY = re.compile(r"(?<![<>])=+|[!≠]=?")
_WORDS = {"or": re.compile(r"\b(?:or|OR)\b|\|\|"), "and": re.compile(r"\b(?:and|AND)\b|&&?")}


class Inequality(NamedTuple):
    """Says that one expression is greater than another. Each is given by its place in the text."""

    greater: Span
    lesser: Span
    is_strict: bool  # whether it is false where the two are equal


class Combination(NamedTuple):
    word: Literal["and", "or"]
    parts: list["Inequality | Combination"]


def _outside_brackets(text: str, span: Span, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    for found in pattern.finditer(text, *span):
        before = text[span[0] : found.start()]
        if sum(map(before.count, "([{")) == sum(map(before.count, ")]}")):
            yield found


def _between(span: Span, separators: list[re.Match[str]]) -> list[Span]:
    ends = [span[0], *(end for found in separators for end in found.span()), span[1]]
    return list(zip(ends[::2], ends[1::2], strict=True))


def _condition(text: str, span: Span, depth: int) -> Inequality | Combination:
    word: Literal["and", "or"]
    for word in ("or", "and"):
        if separators := list(_outside_brackets(text, span, _WORDS[word])):
            return Combination(word, [_condition(text, part, depth) for part in _between(span, separators)])
    if relations := list(_outside_brackets(text, span, _RELATION)):  # there are two in a < x < b
        parts: list[Inequality | Combination] = []
        for relation, (left, right) in zip(relations, pairwise(_between(span, relations)), strict=True):
            greater, lesser = (left, right) if relation[0][0] in ">≥" else (right, left)
            parts.append(Inequality(greater, lesser, relation[0] in ("<", ">")))
        return Combination("and", parts)
    bracketed = re.compile(r"\s*\((.*)\)\s*", re.DOTALL).fullmatch(text, *span)
    if bracketed and depth < MAX_DEPTH and _RELATION.search(bracketed[1]):
        return _condition(text, bracketed.span(1), depth + 1)
    raise Mistake(tr('it needs an inequality here, like "z < 0"'), span if span[0] < span[1] else None)


def split_condition(text: str) -> Inequality | Combination:
    if len(text) > MAX_LENGTH:
        raise Mistake(tr("it is over {limit:,} characters long; name some of its parts under define", limit=MAX_LENGTH))
    if equality := _EQUALITY.search(text):
        raise Mistake(
            tr('write an inequality, like "z < 0", which also says which way the level is passed'), equality.span()
        )
    return _condition(text, (0, len(text)), 0)
