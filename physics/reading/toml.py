"""Parses TOML text into plain tables. A syntax error is reported with its line and a hint that fits it.

TOML Kit is imported only inside functions, so that a launch that opens no file does not wait for it.
"""

import re
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from ..model.mistakes import Mistake
from ..model.names import shown
from ..model.values import GROUPED
from ..translation import tr

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

MAX_KEY_PARTS = 20  # A dotted key with many parts would take the parser very long.
MAX_NESTING = 90  # The parser recurses once for each bracket that is open.

STRING_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?(?:"{3,5}|\Z)|' r"'''.*?(?:'{3,5}|\Z)|" r'"(?:\\.|[^\\"\n])*+"?|' r"'[^'\n]*'?|#[^\n]*",
    re.DOTALL,
)
HEADING = re.compile(r"^[ \t]*\[\[?(?:[^\[\]\n,=\"]|\"[^\"\n]*\")+\]\]?[ \t]*(?=#|$)", re.MULTILINE)
_PARSER_MESSAGES = {
    "Invalid number": tr("Invalid number"),
    "Invalid unicode value": tr("Invalid unicode value"),
    "Empty table name": tr("Empty table name"),
    "Unexpected end of file": tr("Unexpected end of file"),
    "Unexpected character: (?P<character>.+)": tr("Unexpected character: {character}"),
    "Invalid character (?P<character>.+) in string": tr("Invalid character {character} in string"),
    "Invalid key (?P<key>.+)": tr("Invalid key {key}"),
    "Invalid table name (?P<name>.+)": tr("Invalid table name {name}"),
    "Key (?P<key>.+) already exists": tr("Key {key} already exists"),
}

LineAt = Callable[[int], int]  # If a text is only a part of a file, this gives the file's line for a position in it.

_parsed_beforehand: dict[str, dict[str, Any]] = {}  # The tables of each text that `learn_tables` was given.


def learn_tables(tables_by_text: Mapping[str, dict[str, Any]]) -> None:
    """Accept texts that were parsed elsewhere. A published page then starts without importing the parser."""
    _parsed_beforehand.update(tables_by_text)


def document(text: str, line_at: LineAt | None = None) -> "TOMLDocument":
    """Parse a file's text into a document that can be changed and written again, with its comments and layout."""
    _check_depth(text)
    try:
        return _parse(text, line_at)
    except Mistake:
        # Pasted text brings no-break and zero-width spaces, which TOML does not count as spaces.
        with_plain_spaces = text.replace("\xa0", " ").replace("\u200b", "")
        if with_plain_spaces == text:
            raise
        return _parse(with_plain_spaces, line_at)


def tables(text: str, line_at: LineAt | None = None) -> dict[str, Any]:
    """Parse a file's text into dictionaries, lists, strings and numbers, which the caller is free to change."""
    if text in _parsed_beforehand:
        return deepcopy(_parsed_beforehand[text])
    return _plain(document(text, line_at))


def _check_depth(text: str) -> None:
    """Refuse a text that is nested so deeply that the parser would hang or run out of stack."""
    without_strings = STRING_OR_COMMENT.sub("_", text)
    if any(key.count(".") >= MAX_KEY_PARTS for key in re.split(r"[\n=,]", without_strings)):
        raise ValueError(
            tr(
                "a key has more than {most} parts, so the file is nested too deeply to be a scenario",
                most=MAX_KEY_PARTS,
            )
        )
    depth = 0
    for bracket in re.findall(r"[][{}]", without_strings):
        depth += 1 if bracket in "[{" else -1
        if depth > MAX_NESTING:
            raise ValueError(tr("the file is nested too deeply to be a scenario"))


def _parse(text: str, line_at: LineAt | None) -> "TOMLDocument":
    from tomlkit.exceptions import ParseError, TOMLKitError
    from tomlkit.parser import Parser

    parser = Parser(text.removesuffix("\n") + "\n")
    try:
        document = parser.parse()
        document.unwrap()  # A key that is repeated under two separate headings is noticed only here.
        return document
    except TOMLKitError as error:
        place = error if isinstance(error, ParseError) else parser.parse_error()
        raise _syntax_mistake(text, error, place.line, place.col, parser.end(), line_at) from None


def _plain(item: Any) -> Any:
    """Convert one of TOML Kit's items to plain Python values."""
    if isinstance(item, dict):
        return {key: _plain(value) for key, value in item.items()}
    if isinstance(item, list):
        return [_plain(value) for value in item]
    if isinstance(item, bool):
        return item
    if isinstance(item, float) and GROUPED.fullmatch(digits := item.as_string()):  # type: ignore[attr-defined]
        return digits  # 3.000 stays text, so that it gets the warning that it would get in quotes.
    return item.unwrap()


def _syntax_mistake(
    text: str, error: Exception, line_number: int, column: int, is_at_end: bool, line_at: LineAt | None
) -> Mistake:
    """Describe the parser's error. `line_number` and `column` are where the parser had got to."""
    from tomlkit import exceptions

    lines = text.rstrip("\n").split("\n")
    is_repeat = not isinstance(error, exceptions.ParseError) or isinstance(error.__cause__, exceptions.TOMLKitError)
    cause = re.sub(r"\.? at line \d+ col \d+$|\.$", "", str(error))[:80]
    if is_repeat:
        stands_before_line = column == 0 and not is_at_end
        lines_read = lines[: line_number - 1] if stands_before_line else lines[:line_number]
        line_number = _line_of_repeat(lines_read, cause)
    line_number = min(line_number, len(lines))
    line = lines[line_number - 1]

    if is_repeat:
        hint = tr("it is given twice, so remove one")
    elif isinstance(error, exceptions.InvalidCharInStringError | exceptions.InvalidUnicodeValueError):
        hint = tr("write a backslash twice, or put the text in 'single quotes'")
    else:
        hint = _hint(line.strip())
    # The parser's own words for these are misleading when the cause is the usual one.
    if isinstance(error, exceptions.InvalidControlChar):
        cause = tr("Unclosed text, or an illegal character")
    elif isinstance(error, exceptions.EmptyKeyError):
        cause = tr("Invalid name")
    elif isinstance(error, exceptions.UnexpectedCharError) and is_at_end:
        cause = tr("Unexpected end of file")
    else:
        cause = _translatable(cause)

    start = sum(len(before) + 1 for before in lines[: line_number - 1])
    if line_at:
        line_number = line_at(start)
    # Translators: {text} is the faulty line of a file. {cause} and {hint} are whole clauses.
    message = tr(
        "line {line}, {text}: {cause}; {hint}", line=line_number, text=shown(line.strip()), cause=cause, hint=hint
    )
    return Mistake(message, (start, start + len(line)))


def _translatable(cause: str) -> str:
    """Return one of the parser's messages as a text that can be translated. A rare one stays in English."""
    for pattern, message in _PARSER_MESSAGES.items():
        if found := re.fullmatch(pattern, cause):
            return message.format(**found.groupdict())
    return cause


def _line_of_repeat(lines_read: list[str], cause: str) -> int:
    """Find the line that repeats a key or a heading, which the parser notices only after the whole value or table."""
    quoted_key = re.search('"(.*)"', cause)
    heading = r"^\s*\["
    pattern = rf"""(^|[\[{{,.])\s*["']?{re.escape(quoted_key[1])}["']?\s*[=.\]]""" if quoted_key else heading
    numbers = [number for number, line in enumerate(lines_read, start=1) if re.search(pattern, line)]
    return numbers[-1] if numbers else max(len(lines_read), 1)


def _hint(line: str) -> str:
    """Say how to mend a line that is not valid TOML, judging by the slips that people usually make."""
    key, equals, value = (part.strip() for part in line.partition("="))
    if line.startswith("```"):
        return tr("remove the lines of backticks that came with the pasted text")
    if line.startswith("["):
        return tr("a heading stands alone on its line, like [parameters] or [[steps]]")
    if not (key and equals and value):
        return tr("each line must look like name = value")
    if unquoted := re.search(r"[{,]\s*(\w*[^\W\x00-\x7f]\w*)\s*=", value):
        return tr('a name that is not in plain letters goes in quotes, like "{name}"', name=unquoted[1][:20])
    if not re.fullmatch(r"""[\w.-]+|".*"|'.*'""", key, re.ASCII):
        if key.isascii():
            return tr("a name has only plain letters, digits and underscores")
        return tr(
            'a name has only plain letters, digits and underscores; or put it in quotes, like "{name}"', name=key[:20]
        )
    number = value.partition("#")[0].strip()
    if re.fullmatch(r"[-+]?\d+,\d+", number):
        return tr("write a decimal point, as in {number}", number=number.replace(",", "."))
    if re.fullmatch(r"[-+]?[\d.]+", number):
        return tr("write a number like 0.5 or 2")
    if value.count("[") != value.count("]") or value.count("{") != value.count("}"):
        return tr("a bracket is left open")
    has_unquoted_words = re.search(r"[^\s\d,.\[\]]", STRING_OR_COMMENT.sub(_only_if_unclosed, value))
    if has_unquoted_words:
        return tr('text and values with units go in straight quotes, like "30 deg"')
    return tr("put commas between a list's items, and nothing after it")


def _only_if_unclosed(string_or_comment: re.Match[str]) -> str:
    """Return a string that lacks its closing quote as it is, and nothing for a comment or a complete string."""
    text = string_or_comment[0]
    is_closed = len(text) > 1 and text[-1] == text[0]
    return "" if is_closed or text.startswith("#") else text
