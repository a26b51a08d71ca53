"""Lists named groups of SymPy's expressions, as text for a terminal and as TeX for a notebook."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import sympy
from sympy.core.function import AppliedUndef
from sympy.physics.vector.printing import VectorLatexPrinter, VectorStrPrinter

from .symbols import Expression

MAX_ROWS = 8  # of one section; a longer one shows its first rows and its last
MAX_TERMS = 24  # of one sum
MAX_PARTS = 1500  # the symbols and operations in the terms that are shown of one sum
TEXT_WIDTH = 100  # characters
TEX_WIDTH = 54  # about the number of letters and signs in one typeset line


class Row(NamedTuple):
    """One expression, or two with a sign between them."""

    left: Expression
    sign: str = ""
    right: Expression = None


class Section(NamedTuple):
    name: str
    rows: list[Row]
    is_one_line: bool = False  # whether its rows are short enough to stand side by side


class _TexPrinter(VectorLatexPrinter):  # type: ignore[misc]
    def __init__(self, tex_names: Mapping[str, str]) -> None:
        super().__init__({"mul_symbol": r"\,"})
        self._tex_names = tex_names

    def _print_Symbol(self, symbol: Expression, style: str = "plain") -> str:
        return self._tex_names.get(symbol.name) or super()._print_Symbol(symbol, style)

    def _print_Heaviside(self, step: Expression, exp: str | None = None) -> str:
        """SymPy's own letter for it is θ, which in mechanics is an angle."""
        power = f"^{{{exp}}}" if exp else ""
        return rf"\operatorname{{step}}{power}\left({self._print(step.args[0])}\right)"


def _place(term: Expression) -> tuple[int, list[str]]:
    """The highest derivatives come first, and then the order is that of the names, with x2 before x10."""
    order = max((one.derivative_count for one in term.atoms(sympy.Derivative)), default=0)
    names = (re.sub(r"\d+", lambda digits: digits[0].zfill(6), one.name) for one in term.atoms(AppliedUndef))
    return -order, sorted(names) or ["~"]  # a constant term comes last


def _terms(expression: Expression, write: Callable[[Expression], str], dots: str) -> list[str]:
    """Each term with its sign, the accelerations first. Dots stand for those that there is no room for."""
    terms = sorted(sympy.Add.make_args(expression), key=_place)
    shown, room = [], MAX_PARTS
    for term in terms[:MAX_TERMS]:
        room -= sum(1 for _ in islice(sympy.preorder_traversal(term), MAX_PARTS + 1))
        if room < 0:
            break
        shown.append(term)
    texts = [text if text.startswith("-") else f"+{text}" for text in map(write, shown)]
    texts += [f"+{dots}"] * (len(shown) < len(terms))
    return [texts[0].removeprefix("+"), *(f"{text[0]} {text[1:].lstrip()}" for text in texts[1:])]


def _lines(pieces: Sequence[str], size: Callable[[str], int], width: int) -> list[str]:
    """The pieces in as few lines as will hold them."""
    lines = [pieces[0]]
    for piece in pieces[1:]:
        if size(lines[-1]) + size(piece) > width and size(piece) > 3:  # "= 0" does not get a line of its own
            lines.append(piece)
        else:
            lines[-1] += f" {piece}"
    return lines


def _pieces(section: Section, write: Callable[[Expression], str], dots: str) -> list[list[str]]:
    """For each row that is shown, the pieces between which a line may be broken."""

    def of_row(row: Row) -> list[str]:
        pieces = _terms(row.left, write, dots)
        if row.sign:
            first, *others = _terms(row.right, write, dots)
            pieces += [f"{row.sign} {first}", *others]
        return pieces

    if len(section.rows) > MAX_ROWS:
        rows = [*map(of_row, section.rows[:3]), [dots], of_row(section.rows[-1])]
    else:
        rows = list(map(of_row, section.rows))
    if not section.is_one_line:
        return rows
    return [[*(" ".join(row) + "," for row in rows[:-1]), " ".join(rows[-1])]]


def as_text(title: str, sections: Sequence[Section], notes: Sequence[str]) -> str:
    """A prime marks a time derivative."""
    lines = [title]
    for section in sections:
        lines.append(f"{section.name}:")
        for pieces in _pieces(section, VectorStrPrinter().doprint, "..."):
            first, *others = _lines(pieces, len, TEXT_WIDTH - 8)
            lines += [f"    {first}", *(f"        {line}" for line in others)]
    return "\n".join([*lines, *(textwrap.fill(note, TEXT_WIDTH) for note in notes)])


def _typeset_size(tex: str) -> int:
    return len(re.sub(r"\\(left|right|d*dot|text|,)|[\s{}_^]|\\\w+(?=\w)", "", tex))


def as_tex(sections: Sequence[Section], notes: Sequence[str], tex_names: Mapping[str, str]) -> str:
    """An array with the name of each section beside its first row."""
    rows = []
    for section in sections:
        label = r"\ ".join(rf"\textsf{{{word}}}" for word in section.name.split("_"))
        for pieces in _pieces(section, _TexPrinter(tex_names).doprint, r"\ldots"):
            spaced = [re.sub(",$", r",\\;", piece) for piece in pieces]
            for number, line in enumerate(_lines(spaced, _typeset_size, TEX_WIDTH)):
                indent = r"\qquad {}" if number else ""
                rows.append(rf"{label} & \displaystyle {indent} {line}")
                label = ""
    rows += [rf"& \textsf{{{line}}}" for note in notes for line in textwrap.wrap(note, TEX_WIDTH + 24)]
    return r"$\begin{array}{ll} " + r" \\[1ex] ".join(rows) + r" \end{array}$"
