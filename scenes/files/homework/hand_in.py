"""A student's answers, and the text in which they are handed in.

The same text is the file, what is pasted into a course site, and what a page keeps. Its answers are in one block of
compressed JSON in base 64, which survives the line breaks, quoting marks and HTML that mail and course sites add, and
whose checksum shows any damage. Nothing in it is trusted: it holds no marks, and its size is bounded.
"""

import base64
import html
import json
import math
import re
import textwrap
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from physics.translation import tr
from scenes.declare.text.wording import one_line
from scenes.files.scenarios.sheets.ranges import student_key

VERSION = 1
MAX_NAME = 100  # characters
MAX_ANSWER = 2000  # characters in one answer
MAX_BYTES = 2_000_000  # of a hand-in, both as a file and unpacked
BEGIN, END = "BEGIN PRECESS HAND-IN", "END PRECESS HAND-IN"
DAMAGED = tr("the hand-in is damaged or cut short; get it again from the page's “Hand in”")
# On the way to the lecturer, a line break, a quoting mark or another kind of hyphen may come between any two letters.
_BEGIN, _END = (re.compile(r"\W*+".join(re.findall(r"\w", mark))) for mark in (BEGIN, END))
# This matches a tag, a line end as Excel stores it, or a reference to a character that is too long to be read.
_TAG = re.compile(r"</?[A-Za-z][^<>]{0,2000}>|_x000[AD]_|&#\d{20,}")
_RTF_COMMAND = re.compile(r"\\[a-z]+-?\d*|\\'[0-9a-f]{2}")


class Response(NamedTuple):
    """A student's answer to one step."""

    text: str = ""  # This is the letter of a choice, a number as it was typed, or some sentences.
    values: Mapping[str, float | str] | None = None  # For a goal, these are the allowed sliders' values, in SI units.
    is_final: bool = False  # The page has shown the right answer, so this one can no longer be changed.

    @property
    def is_given(self) -> bool:
        return bool(self.text.strip()) or self.values is not None


class HandIn(NamedTuple):
    """All of one student's work on one sheet."""

    edition: str
    title: str  # This is the sheet's.
    student: str
    responses: Mapping[int, Response] = {}  # These are keyed by the index of the step, which counts from 0.
    saved: float = 0.0  # This is when it was last changed by the student's own clock, in seconds since 1970.


def read_name(typed: str) -> str:
    """Return a student's name or number on one line, or raise a ValueError that says what is wrong with it."""
    name = one_line(typed[: 10 * MAX_NAME])
    if not student_key(name):
        raise ValueError(tr("Type your name or your student number."))
    if len(name) > MAX_NAME:
        raise ValueError(tr("A name may have up to {most} characters. Shorten it.", most=MAX_NAME))
    return name


def packed(work: HandIn) -> str:
    """Return the block alone, on one line. This is the shortest form."""
    responses = {index: list(response) for index, response in sorted(work.responses.items())}
    content = [VERSION, work.edition, work.title, work.student, responses, round(work.saved)]
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(errors="replace"), 9)).decode().rstrip("=")


def as_text(work: HandIn) -> str:
    """Return the text that a student hands in."""
    heading = [work.title, work.student, "To go on with these answers, open this file in the sheet. Do not edit it."]
    heading = [_END.sub("", _BEGIN.sub("", line)) for line in heading]
    return "\n".join([*heading, "", BEGIN, *textwrap.wrap(packed(work), 64), END, ""])


def _checked(value: Any, kind: type, longest: int = MAX_ANSWER) -> Any:
    if type(value) is not kind or (isinstance(value, str | dict) and len(value) > longest):
        raise ValueError(DAMAGED)
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _slider_value(value: Any) -> float | str:
    if isinstance(value, str):
        return str(_checked(value, str, MAX_NAME))
    if isinstance(value, bool) or not math.isfinite(value):
        raise ValueError(DAMAGED)
    return float(value)


def _response(text: Any, values: Any, is_final: Any) -> Response:
    if values is not None:
        values = {_checked(name, str, MAX_NAME): _slider_value(one) for name, one in _checked(values, dict).items()}
    return Response(_checked(text, str), values, _checked(is_final, bool))


def unpacked(block: str) -> HandIn:
    """Read what `packed` wrote, or raise a ValueError that says why that cannot be done."""
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(base64.b64decode(re.sub("[^A-Za-z0-9+/]", "", block[:MAX_BYTES]) + "=="), MAX_BYTES)
        version, *fields = json.loads(data) if stream.eof else []
        if _checked(version, int) <= VERSION:
            edition, title, student, given, saved = fields
            responses = {int(index): _response(*one) for index, one in _checked(given, dict).items()}
            name = read_name(student) if _checked(student, str, MAX_NAME) else ""
            saved = min(max(_checked(saved, int), 0), 2**33)
            return HandIn(_checked(edition, str, MAX_NAME), _checked(title, str), name, responses, saved)
    except (ValueError, TypeError, ArithmeticError, RecursionError, zlib.error):
        raise ValueError(DAMAGED) from None
    raise ValueError(tr("the hand-in comes from a newer Precess; update Precess"))


def blocks_in(text: str) -> list[str]:
    """Return the block of each hand-in in a text, for `unpacked` to read. The text may be HTML, XML or RTF."""
    if text.startswith(r"{\rtf"):
        text = _RTF_COMMAND.sub("", text)
    # What lies between the signs of "a<b" and "c>d" is no tag, if a hand-in begins there.
    plain = html.unescape(_TAG.sub(lambda tag: tag[0] if _BEGIN.search(tag[0]) else "", text))
    return [_END.split(rest, maxsplit=1)[0] for rest in _BEGIN.split(plain)[1:]]


def ascii_in(contents: bytes) -> str:
    """Return enough of a file's text for `blocks_in`, whatever its encoding. The zeros are those of UTF-16."""
    return contents.replace(b"\0", b"").decode("ascii", errors="ignore")
