"""What the command says on a terminal or down a pipe, whatever its encoding."""

import codecs
import io
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

_PLAIN = {"−": "-", "\u0307": "_dot", "√": "sqrt", "×": "x", "°": "deg", "…": "...", "“": '"', "”": '"'}


def _spelt(character: str) -> str:
    """I₃ as I3, θ as theta."""
    if character in _PLAIN:
        return _PLAIN[character]
    name = unicodedata.name(character, "")
    if name.startswith("GREEK"):
        return name.split()[-1].lower()
    plain = unicodedata.normalize("NFKD", character).replace("−", "-").encode("ascii", "ignore").decode()
    return plain or character.encode("ascii", "backslashreplace").decode()


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_spelt, error.object[error.start : error.end])), error.end


def prepare() -> None:
    """A Windows pipe has no ₃ or θ, so such characters are spelt out there."""
    codecs.register_error("spell-out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell-out")


def complain(message: object) -> None:
    print("precess:", " ".join(str(message).split()), file=sys.stderr, flush=True)


def warn(doubts: Iterable[str]) -> None:
    for message in doubts:
        complain(f"warning: {message}")


@contextmanager
def progress_bar(beside_output: bool) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal's standard error, unless the data would be printed through it."""
    visible = sys.stderr.isatty() and not (beside_output and sys.stdout.isatty())

    shown = -1

    def show(fraction: float) -> None:
        nonlocal shown
        if visible and shown != (shown := round(100 * fraction)):
            print(f"\r[{'#' * round(40 * fraction):<40}] {fraction:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if visible:
            print("\r" + " " * 48 + "\r", end="", file=sys.stderr, flush=True)


def print_table(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    for row in rows:
        print(indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
