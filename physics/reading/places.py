"""From the keys that lead to a mistake to the characters that it stands at in the file."""

import re
import tomllib
from typing import Any

from ..model.mistakes import Key, Mistake, Span
from ..model.names import spelling
from ..symbolic.text.spelling import canonical
from .toml import TEXT_OR_COMMENT

_VALUE = re.compile(
    rf"(?P<text>{TEXT_OR_COMMENT.pattern})(?P<key>(?=[ \t]*[=.]))?"
    r"|(?<![\w.-])(?:[-+]?\d[\w.+-]*+|true|false)(?![ \t]*=)",
    re.DOTALL,
)
_HEADING = re.compile(r"^[ \t]*\[\[?[^\[\]\n,=]+\]\]?[ \t]*(?=#|$)", re.MULTILINE)


def _spans(text: str) -> dict[str, Any]:
    """The file's tables, with each value's place, as "start end", standing for the value."""
    headings = {at for found in _HEADING.finditer(text) for at in range(*found.span())}

    def place(found: re.Match[str]) -> str:
        stays = found[0].startswith("#") or found["key"] is not None or found.start() in headings
        return found[0] if stays else f'"{found.start()} {found.end()}"'

    return tomllib.loads(_VALUE.sub(place, text))


def _under(table: object, key: Key) -> Any:
    if isinstance(table, list):
        return table[key] if isinstance(key, int) and key < len(table) else None
    if not isinstance(table, dict):
        return None
    same = (name for name in table if canonical(name) == canonical(str(key)))
    return table.get(next(same, None) or spelling(key, table))


def _whole(value: object) -> Span | None:
    """Of a value, or of a table's first."""
    if isinstance(value, str):
        start, end = map(int, value.split())
        return start, end
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return next(filter(None, map(_whole, parts)), None)


def place_of(mistake: Mistake, text: str) -> Span | None:
    """A part of a value if the mistake knows one, or else the line up to the value's end."""
    if not mistake.keys:
        return mistake.span
    try:
        value: object = _spans(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return None
    for key in mistake.keys:
        inner = _under(value, key)
        value = value if inner is None else inner
    if not (whole := _whole(value)):
        return None
    start, end = whole
    inside = re.match(r"(?:\"{3}|'{3})\n?|[\"']", text[start:end])
    if mistake.span and inside and isinstance(value, str) and "\\" not in text[start : start + mistake.span[0]]:
        first, last = (min(start + inside.end() + at, end) for at in mistake.span)
        return first, max(last, first + 1)
    return text.rfind("\n", 0, start) + 1, end


def located(mistake: Mistake, name: str, text: str) -> Mistake:
    """Headed by the file's name and the line, and with its span in the file."""
    span = place_of(mistake, text)
    line = f", line {text.count(chr(10), 0, span[0]) + 1}" if span and mistake.keys else ""
    return Mistake(f"{name}{line}: {mistake}", span)
