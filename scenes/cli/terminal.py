"""Prints messages, tables and a progress bar to a terminal or a pipe, whatever its encoding."""

import codecs
import io
import sys
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

from physics.translation import tr, translated

_ASCII_FORMS = {"−": "-", "\u0307": "_dot", "√": "sqrt", "×": "x", "°": "deg", "…": "...", "“": '"', "”": '"', "„": '"'}


def _as_ascii(character: str) -> str:
    """Spell a character in ASCII, so that I₃ becomes I3 and θ becomes theta."""
    if character in _ASCII_FORMS:
        return _ASCII_FORMS[character]
    name = unicodedata.name(character, "")
    if name.startswith("GREEK"):
        return name.split()[-1].lower()
    plain = unicodedata.normalize("NFKD", character).replace("−", "-").encode("ascii", "ignore").decode()
    return plain or character.encode("ascii", "backslashreplace").decode()


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_as_ascii, error.object[error.start : error.end])), error.end


def prepare() -> None:
    """Make the standard streams spell out what they cannot encode. A pipe on Windows has no ₃ or θ, for example."""
    codecs.register_error("spell-out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell-out")


def alternatives(texts: Sequence[str]) -> str:
    """The texts with "or" between them."""
    return reduce(lambda first, second: tr("{first} or {second}", first=first, second=second), texts)


def print_paragraph(text: str) -> None:
    """Print a long text after an empty line, wrapped at a width that is easy to read."""
    print(f"\n{textwrap.fill(translated(text), 100)}")


def print_line(text: str) -> None:
    """Print a text for a person to standard output."""
    print(translated(text))


def print_message(message: object) -> None:
    """Print a message to standard error, as one line."""
    print("precess:", " ".join(translated(str(message)).split()), file=sys.stderr, flush=True)


def warn(doubts: Iterable[str]) -> None:
    for message in doubts:
        print_message(tr("warning: {message}", message=message))


@contextmanager
def progress_bar(beside_output: bool) -> Iterator[Callable[[float], None]]:
    """Yield a function that shows the fraction done, as a bar on standard error if that is a terminal.

    `beside_output` says that data is printed meanwhile. If that goes to the terminal too, no bar is shown.
    """
    visible = sys.stderr.isatty() and not (beside_output and sys.stdout.isatty())
    shown_percent = -1

    def show(fraction: float) -> None:
        nonlocal shown_percent
        percent = round(100 * fraction)
        if visible and percent != shown_percent:
            shown_percent = percent
            print(f"\r[{'#' * round(40 * fraction):<40}] {fraction:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if visible:
            print("\r" + " " * 48 + "\r", end="", file=sys.stderr, flush=True)


def print_table(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    """Print rows of cells in aligned columns."""
    rows = [[translated(cell) for cell in row] for row in rows]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    for row in rows:
        print(indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
