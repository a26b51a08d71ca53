"""Finds where a mistake stands in a file's text, given the keys that lead to the faulty value.

The parser does not record positions. So each value in the text is replaced by its own position, and the result is
parsed: the same keys then lead to the position.
"""

import re
from typing import Any

from ..model.mistakes import Key, Mistake, Span
from ..model.names import spelling
from ..symbolic.text.spelling import canonical
from ..translation import tr
from . import toml
from .data_table import Abridged

# This matches a string, a comment, a number or a boolean. The group `key` marks a string that is a quoted key.
_VALUE = re.compile(
    rf"(?P<text>{toml.STRING_OR_COMMENT.pattern})(?P<key>(?=[ \t]*[=.]))?"
    r"|(?<![\w.-])(?:[-+]?\d[\w.+-]*+|true|false)(?![ \t]*=)",
    re.DOTALL,
)
_OPENING_QUOTE = re.compile(r"(?:\"{3}|'{3})\n?|[\"']")


class FileMistake(Mistake):
    """A mistake whose message is headed by its file's name. The parts of the message are also kept separately."""

    cause: ValueError
    line: int | None


def _positions(text: str) -> dict[str, Any]:
    """Return the file's tables with each value replaced by its position in the text, written as "start end"."""
    in_headings = {index for heading in toml.HEADING.finditer(text) for index in range(*heading.span())}

    def position(match: re.Match[str]) -> str:
        is_no_value = match[0].startswith("#") or match["key"] is not None or match.start() in in_headings
        return match[0] if is_no_value else f'"{match.start()} {match.end()}"'

    return toml.tables(_VALUE.sub(position, text))


def _entry(container: object, key: Key) -> Any:
    """Return a list's item, or a table's value however its key is spelt, or None if there is no such entry."""
    if isinstance(container, list):
        return container[key] if isinstance(key, int) and key < len(container) else None
    if not isinstance(container, dict):
        return None
    same_symbol = (name for name in container if canonical(name) == canonical(str(key)))
    return container.get(next(same_symbol, None) or spelling(key, container))


def _first_span(entry: object) -> Span | None:
    """Return the position of a value, or of the first value in a table or a list."""
    if isinstance(entry, str):
        start, end = map(int, entry.split())
        return start, end
    if isinstance(entry, dict):
        entry = list(entry.values())
    if isinstance(entry, list):
        return next(filter(None, map(_first_span, entry)), None)
    return None


def place_of(mistake: Mistake, text: str) -> Span | None:
    """Return the characters to mark: the faulty part of a value if that is known, or else its line up to its end."""
    if not mistake.keys:
        return mistake.span
    try:
        entry: object = _positions(text)
    except ValueError:
        return None
    for key in mistake.keys:
        inner = _entry(entry, key)
        if inner is not None:
            entry = inner
    span = _first_span(entry)
    if not span:
        return None
    start, end = span
    quote = _OPENING_QUOTE.match(text[start:end])
    # A backslash before the faulty part would make positions in the value differ from those in the file.
    if mistake.span and quote and isinstance(entry, str) and "\\" not in text[start : start + mistake.span[0]]:
        first, last = (min(start + quote.end() + offset, end) for offset in mistake.span)
        return first, max(last, first + 1)
    return text.rfind("\n", 0, start) + 1, end


def in_file(error: ValueError, name: str, file: Abridged | None = None) -> FileMistake:
    """Head an error with its file's name. Given the file's text, also find the line and the characters at fault."""
    span = line = None
    if file and isinstance(error, Mistake) and (place := place_of(error, file.text.replace("\xa0", " "))):
        span = file.in_whole(place[0]), file.in_whole(place[1])
        if error.keys:
            line = file.line_at(place[0])
    heading = tr("{file}, line {line}", file=name, line=line) if line else name
    mistake = FileMistake(heading + ": " + str(error), span)
    mistake.cause, mistake.line = error, line
    return mistake
