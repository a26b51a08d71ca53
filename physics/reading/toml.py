"""From a file's bytes to its tables, however it was saved. A fault gets its line and a hint that fits it."""

import codecs
import re
import tomllib
from typing import Any

from ..model.mistakes import Mistake
from ..model.names import shown
from ..model.units import GROUPED

MAX_BYTES = 1_000_000
MAX_DEPTH = 20  # parts of a dotted key; the parser's time and memory grow as the square of it

TEXT_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?(?:"{3,5}|\Z)|' r"'''.*?(?:'{3,5}|\Z)|" r'"(?:\\.|[^\\"\n])*+"?|' r"'[^'\n]*'?|#[^\n]*",
    re.DOTALL,
)
_QUOTES = 'text and values with units go in straight quotes, like "30 deg"'


def tables(data: bytes) -> dict[str, Any]:
    text = decode(data)
    _check_depth(text)
    try:
        return _parse(text)
    except tomllib.TOMLDecodeError:
        text = text.replace("\xa0", " ").replace("\u200b", "")  # pasted text brings spaces that TOML does not count
    try:
        return _parse(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line (\d+)", str(error))
        lines = text.rstrip("\n").split("\n")
        number = min(int(place[1]), len(lines)) if place else len(lines)
        line, cause = lines[number - 1].strip(), re.sub(r" \(at .*", "", str(error))[:80]
        start = sum(len(before) + 1 for before in lines[: number - 1])
        span = start, start + len(lines[number - 1])
        raise Mistake(f"line {number}, {shown(line)}: {cause}; {_hint(line, cause)}", span) from None


def decode(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise ValueError("the file is over 1 MB, which is too large for a scenario")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8-sig", "cp1252"]  # the second is Notepad's "ANSI"
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return re.sub(r"\r+\n?", "\n", text.strip("\ufeff\x1a"))
    raise ValueError("the file is not text; save it as UTF-8")


def _check_depth(text: str) -> None:
    bare = TEXT_OR_COMMENT.sub("_", text)
    if any(key.count(".") >= MAX_DEPTH for key in re.split(r"[\n=,]", bare)):
        raise ValueError(f"a key has more than {MAX_DEPTH} parts, so the file is nested too deeply to be a scenario")


def _parse(text: str) -> dict[str, Any]:
    try:  # 3.000 stays text, so that it gets the warning that it would get in quotes
        return tomllib.loads(text, parse_float=lambda digits: digits if GROUPED.fullmatch(digits) else float(digits))
    except RecursionError:
        raise ValueError("the file is nested too deeply to be a scenario") from None


def _hint(line: str, cause: str) -> str:
    key, equals, value = (part.strip() for part in line.partition("="))
    if "overwrite" in cause or "twice" in cause or "Duplicate" in cause:
        return "it is given twice, so remove one"
    if "\\" in cause or ("\\" in line and re.search("hex|escape", cause, re.IGNORECASE)):
        return "write a backslash twice, or put the text in 'single quotes'"
    if line.startswith("```"):
        return "remove the lines of backticks that came with the pasted text"
    if line.startswith("["):
        return "a heading stands alone on its line, like [parameters] or [[steps]]"
    if not (key and equals and value):
        return "each line must look like name = value"
    if unquoted := re.search(r"[{,]\s*(\w*[^\W\x00-\x7f]\w*)\s*=", value):
        return f'a name that is not in plain letters goes in quotes, like "{unquoted[1][:20]}"'
    if not re.fullmatch(r"""[\w.-]+|".*"|'.*'""", key, re.ASCII):
        greek = "" if key.isascii() else f'; or put it in quotes, like "{key[:20]}"'
        return f"a name has only plain letters, digits and underscores{greek}"
    number = value.partition("#")[0].strip()
    if re.fullmatch(r"[-+]?\d+,\d+", number):
        return f"write a decimal point, as in {number.replace(',', '.')}"
    if re.fullmatch(r"[-+]?[\d.]+", number):
        return "write a number like 0.5 or 2"
    if value.count("[") != value.count("]") or value.count("{") != value.count("}"):
        return "a bracket is left open"
    bare = TEXT_OR_COMMENT.sub(lambda found: found[0] * (found[0][0] not in (found[0][1:][-1:], "#")), value)
    return _QUOTES if re.search(r"[^\s\d,.\[\]]", bare) else "put commas between a list's items, and nothing after it"
