"""Tables for a notebook, written in Markdown with TeX between dollars.

JupyterLab typesets TeX in an HTML output too, but VS Code and Colab do so only in Markdown. An object that has one of
these tables must therefore offer no HTML, which a notebook would prefer.

Every string is shown as it stands. Only `Markdown`, which the functions here make, is read as markup.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .names import RAISED
from .numerals import significant
from .plain_tex import plain_tex

DIGITS = 5  # significant figures of a computed value
LONG_TABLE = 24  # rows, beyond which only the ends of each large family are shown
FIRST, LAST = 3, 1  # the items that are shown at the ends of a long list or of a large family
SHORT_LIST = 6  # items, all of which are shown

# ASCII's punctuation, other than a decimal point and the marks that mean nothing in Markdown.
_PUNCTUATION = re.compile(r"""(?!(?<=\d)\.\d|[,/'"?%;])[!-/:-@\[-`{-~]""")
_CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# A bar would end the cell, < and > could be taken for HTML, and VS Code's KaTeX knows the last two only by name.
_TEX_COMMANDS = {r"\|": r"\Vert ", "|": r"\vert ", "<": r"\lt ", ">": r"\gt ", "∥": r"\parallel ", "⊥": r"\perp "}


class Markdown(str):
    """Text that is already markup."""


class Heading(NamedTuple):
    """The heading of one column of a table."""

    text: str
    is_numeric: bool = False  # whether the column is aligned on the right


# A value in SI as Python has it, its unit, and the same value in the unit of the page if that is another.
VALUE_HEADINGS = Heading("Value", is_numeric=True), Heading("Unit"), Heading("Equal to", is_numeric=True)


def _escaped(mark: re.Match[str]) -> str:
    entity = f"&#{ord(mark[0])};"
    # MathJax reads the finished page, but never pairs two delimiters that are in different elements.
    return f"<span>{entity}</span>" if mark[0] in "$\\" else entity


def text(words: str) -> Markdown:
    """Words on one line, of which none is read as Markdown, HTML or TeX."""
    if isinstance(words, Markdown):
        return words
    return Markdown(_PUNCTUATION.sub(_escaped, _CONTROL_CODES.sub(" ", words).strip(" ")))


def code(name: str) -> Markdown:
    """A name as it is typed in Python."""
    return Markdown(f"`{name}`" if re.fullmatch(r"\w+", name) else f"<code>{text(name)}</code>")


def math(formula: str) -> Markdown:
    """One of Precess's own formulas, typeset. A user's text must never be passed as it was typed."""
    spelt = re.sub(r"\\.|[|<>∥⊥]", lambda found: _TEX_COMMANDS.get(found[0], found[0]), plain_tex(formula))
    # Without the outer braces, a narrow column would break the formula across lines.
    return Markdown(rf"${{\displaystyle {' '.join(spelt.split())}}}$" if formula else "")


def joined(parts: Sequence[str], separator: str = ", ") -> Markdown:
    """Several pieces of text or markup in a row."""
    return Markdown(separator.join(map(text, parts)))


def unbroken(words: str) -> str:
    """Words, such as a number or a unit, that stay on one line in a narrow column."""
    return words.replace(" ", "\xa0")


def number(value: float, digits: int = DIGITS, zeros: bool = False) -> str:
    """A number to so many significant figures, with any power of ten as in 6 × 10²⁴."""
    figures, _, power = significant(value, digits, zeros).partition("e")
    return f"{figures}\xa0×\xa010{str(int(power.replace('−', '-'))).translate(RAISED)}" if power else figures


def stacked(items: Sequence[str]) -> Markdown:
    """A list within one cell, with an item on each line. A long one shows only its ends."""
    return joined(items if len(items) <= SHORT_LIST else [*items[:FIRST], "⋮", *items[-LAST:]], "<br>")


def folded(rows: Mapping[str, Sequence[str]]) -> list[Sequence[str]]:
    """The rows, which are keyed by name. In a long table, a large family such as x1 … x50 shows only its ends."""
    if len(rows) <= LONG_TABLE:
        return list(rows.values())
    families = defaultdict(list)
    for name, row in rows.items():
        families[re.sub(r"\d+", "#", name)].append(row)
    kept: list[Sequence[str]] = []
    for members in families.values():
        if len(members) > SHORT_LIST:
            gap = [f"⋮ {len(members) - FIRST - LAST} more", *[""] * (len(members[0]) - 1)]
            members = [*members[:FIRST], gap, *members[-LAST:]]
        kept += members
    return kept


def table(headings: Sequence[Heading], rows: Sequence[Sequence[str]]) -> Markdown:
    """A table without its empty columns. With no rows it is nothing at all."""
    used = [index for index in range(len(headings)) if any(row[index] for row in rows)]
    rule = [Markdown("--:" if heading.is_numeric else ":--") for heading in headings]
    lines: list[Sequence[str]] = [[heading.text for heading in headings], rule, *rows] if used else []
    return Markdown("\n".join(f"| {joined([line[index] for index in used], ' | ')} |" for line in lines))


def document(title: str, *blocks: str) -> str:
    """A title in bold, and then each table or paragraph that is not empty."""
    return "\n\n".join([f"<strong>{text(title)}</strong>", *(text(block) for block in blocks if block)])
