"""Finds the [data] table in a scenario's text, and takes its long blocks of numbers out before the text is parsed.

A saved recording may have a million rows, over which the TOML parser would take minutes. The file is still plain TOML.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..model.names import spelling, under
from .decoding import MAX_BYTES, TOO_LARGE
from .toml import HEADING, STRING_OR_COMMENT

# The keys whose values are blocks, each with the keys that lead to its table.
BLOCKS = {"rows": ("data",), "restarts": ("data", "fit")}

_OPENING = rf"""^[ \t]*(?P<key>(?i:{"|".join(BLOCKS)}))[ \t]*=[ \t]*(?P<quotes>'{{3}}|"{{3}})"""
_TOKEN = re.compile(f"{_OPENING}|(?P<heading>{HEADING.pattern})|{STRING_OR_COMMENT.pattern}", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    """The text between a pair of triple quotes."""

    text: str
    line: int  # the line of the file on which it begins
    position: int  # where it stood in the text that is left


class _Token(NamedTuple):
    """A heading, a string or a comment."""

    match: re.Match[str]
    table: tuple[str, ...]  # the keys in the latest heading, in small letters
    block_end: int | None  # where the closing quotes are, if it opens a block


def _tokens(text: str) -> Iterator[_Token]:
    """Go through a text, and leap over its blocks. One that is too long without them is refused before it is read."""
    table: tuple[str, ...] = ()
    position, limit = 0, MAX_BYTES
    while match := _TOKEN.search(text, position, limit):
        position, block_end = match.end(), None
        if match["heading"]:
            table = tuple(re.findall(r"[^\s.\[\]\"']+", match["heading"].lower()))
        elif match["key"]:
            closing = text.find(match["quotes"], position)
            # Between double quotes a backslash begins an escape, which is left to the parser.
            has_escapes = match["quotes"] == '"""' and text.find("\\", position, closing) >= 0
            if closing >= 0 and not has_escapes and table == BLOCKS[match["key"].lower()]:
                limit += closing - position
                position, block_end = closing + 3, closing
            else:
                position = match.start("quotes")
        yield _Token(match, table, block_end)
    if len(text) > limit:
        raise ValueError(TOO_LARGE)


class Abridged:
    """A file's text with its blocks emptied, and those blocks keyed by their names."""

    def __init__(self, whole: str) -> None:
        self.text, self.blocks, kept_from = "", dict[str, Block](), 0
        for match, _, block_end in _tokens(whole):
            if block_end is not None:
                self.text += whole[kept_from : match.end()]
                line = whole.count("\n", 0, match.end()) + 1
                self.blocks[match["key"].lower()] = Block(whole[match.end() : block_end], line, len(self.text))
                kept_from = block_end
        self.text += whole[kept_from:]

    def in_whole(self, position: int) -> int:
        """Turn a position in the abridged text into one in the file."""
        return position + sum(len(block.text) for block in self.blocks.values() if block.position <= position)

    def line_at(self, position: int) -> int:
        """The line of the file that has this position in the abridged text."""
        left_out = sum(block.text.count("\n") for block in self.blocks.values() if block.position <= position)
        return self.text.count("\n", 0, position) + 1 + left_out

    def put_back(self, raw: dict[str, Any]) -> None:
        """Put each `Block` in its place among the tables of the abridged text."""
        for name, block in self.blocks.items():
            table = raw
            for key in BLOCKS[name]:
                table = under(table, key)
            if isinstance(table, dict):
                table.update({key: block for key in table if spelling(key, [name])})


def split_data(text: str) -> tuple[str, str]:
    """Divide a text into what is outside its [data] table, and that table. Comments in the table stay outside."""
    outside, inside, done, was_in_data = list[str](), list[str](), 0, False
    for match, table, _ in _tokens(text):
        is_in_data, is_comment = table[:1] == ("data",), match[0].startswith("#")
        if is_in_data != was_in_data or (is_in_data and is_comment):
            (inside if was_in_data else outside).append(text[done : match.start()])
            done, was_in_data = match.start(), is_in_data
        if is_in_data and is_comment:
            outside.append(f"{match[0]}\n")
            done = match.end()
    (inside if was_in_data else outside).append(text[done:])
    return ("".join(outside).rstrip("\n") + "\n", "".join(inside)) if inside else (text, "")


def without_data(text: str) -> str:
    """A scenario's text without its [data] table."""
    return split_data(text)[0]
