"""Rewrites the lines that Arduino's serial monitor and plotter print, such as "t:120, angle:0.52", as a plain table."""

import re
from collections import Counter
from typing import NamedTuple

from ...numerics.work import Work
from .cells import Kind, read_cell
from .grid import chunks
from .vocabulary import COMMON_UNIT

SAMPLE = 3000  # characters

_STAMP = re.compile(r"^(\d\d:\d\d:\d\d\.\d{3}) -> ", re.MULTILINE)  # The monitor can put this before each line.
_UNIT = rf" ?(?:{COMMON_UNIT})(?=[,;\s]|$)(?! ?[:=])"  # Before a colon, it would be the next label.
_VALUE = rf"-?\d+(?:\.\d+)?(?:e-?\d+)?(?:{_UNIT})?"
_PAIR = re.compile(rf"([^\W\d][\w/°()\[\] ]{{0,30}}?) ?[:=] ?({_VALUE}|nan|ovf)[,;|\s]*")


class Printout(NamedTuple):
    """The form of a sketch's lines."""

    is_stamped: bool
    labels: tuple[str, ...]  # There are none if it prints bare numbers.

    @property
    def header(self) -> str:
        """The names of the columns, or "" if the lines have no labels."""
        return "\t".join(("clock", *self.labels) if self.is_stamped and self.labels else self.labels)

    def rewriting(self, text: str) -> Work[str]:
        """The same lines with tabs between their cells, and without labels. The header is not among them."""
        pieces = []
        for done, chunk in chunks(text):
            pieces.append("\n".join(map(self._plain_line, chunk.split("\n"))))
            yield done
        return "\n".join(pieces)

    def _plain_line(self, line: str) -> str:
        stamp = _STAMP.match(line)
        rest = line[stamp.end() if stamp else 0 :].strip()
        if self.labels:
            pairs = _pairs(rest)
            cells = [value for _, value in pairs] if tuple(label for label, _ in pairs) == self.labels else []
        else:
            cells = re.split(r" *[,;\t] *" if re.search("[,;\t]", rest) else " +", rest)
        if not cells or bool(stamp) != self.is_stamped:
            return f"# {line}" if rest else ""
        if not stamp:
            return "\t".join(cells)
        return "\t".join(["clock" if read_cell(cells[0]).kind == Kind.TEXT else stamp[1], *cells])


def _pairs(line: str) -> list[tuple[str, str]]:
    """The labels and the values of a line that has nothing else."""
    found = list(_PAIR.finditer(line[:500]))
    return [(pair[1], pair[2]) for pair in found] if sum(len(pair[0]) for pair in found) == len(line) else []


def find_printout(text: str) -> Printout | None:
    """The form of a text's lines, or None if they have neither the monitor's stamps nor labels."""
    lines = [line for line in text[:SAMPLE].split("\n") if line.strip()]
    most = max(len(lines) / 2, 1)
    is_stamped = sum(bool(_STAMP.match(line)) for line in lines) > most
    forms = Counter(tuple(label for label, _ in _pairs(_STAMP.sub("", line).strip())) for line in lines)
    labels = next((form for form, count in forms.items() if count > most), ())
    return Printout(is_stamped, labels) if is_stamped or labels else None
