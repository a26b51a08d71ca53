"""Turns a file's bytes into text, whichever editor saved it."""

import math
import re
from pathlib import Path

from ..translation import tr

MAX_BYTES = 1_000_000  # of a scenario, without the rows of its data
MAX_BYTES_WITH_DATA = 700_000_000  # enough for the most cells that a data file may have, each to its last digit
TOO_LARGE = tr("the file is over 1 MB, which is too large for a scenario; only the rows under [data] may take more")
TOO_LARGE_WITH_DATA = tr("the file is over 700 MB, which is too large for a scenario with its data; keep fewer rows")
# Windows-1252 is what Notepad calls "ANSI". ASCII is a part of UTF-8; once the library has tried both, it accepts a
# plausible UTF-8 reading at once, instead of weighing it against the others.
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
NOT_TEXT = tr("the file is not text; save it as UTF-8")


def _size_limit(data: bytes) -> int:
    """The most bytes that a file which begins like this may have. The zeros that are dropped are those of UTF-16."""
    has_data = re.search(rb"(?im)^[ \t]*\[[ \t]*data[ \t]*\]", data[:MAX_BYTES].replace(b"\0", b""))
    return MAX_BYTES_WITH_DATA if has_data else MAX_BYTES


def read_bytes(path: Path) -> bytes:
    """Read a file, but at most one byte more than a scenario may have, which is enough for `text_of` to refuse it."""
    try:
        with path.open("rb") as file:
            start = file.read(MAX_BYTES + 1)
            if len(start) <= MAX_BYTES or _size_limit(start) == MAX_BYTES:
                return start
            if path.stat().st_size > MAX_BYTES_WITH_DATA:
                raise ValueError(f"{path.name}: " + TOO_LARGE_WITH_DATA)
            return start + file.read(MAX_BYTES_WITH_DATA - MAX_BYTES)
    except OSError as error:
        raise ValueError(
            tr("cannot read {path}: {reason}; give the path of a scenario file", path=path, reason=error.strerror)
        ) from None


def decode(data: bytes) -> str:
    """The text that some bytes hold, in whichever of the `ENCODINGS` they are."""
    from charset_normalizer import from_bytes  # A launch that opens no file need not wait for this import.

    # The library takes mathematical symbols for noise, so no reading is rejected as noisy, and UTF-8 comes first.
    matches = from_bytes(data, threshold=math.inf, cp_isolation=ENCODINGS, preemptive_behaviour=False)
    match = max(matches, key=lambda reading: reading.encoding == "utf_8", default=None)
    if match is None:
        raise ValueError(NOT_TEXT)
    return str(match)


def text_of(contents: bytes | str) -> str:
    """Return a file's contents as text with Unix line ends, without a byte-order mark or an end-of-file mark."""
    # Text from a browser can hold half of a surrogate pair, which could never be saved.
    data = contents.encode(errors="replace") if isinstance(contents, str) else contents
    if len(data) > MAX_BYTES and _size_limit(data) == MAX_BYTES:
        raise ValueError(TOO_LARGE)
    if len(data) > MAX_BYTES_WITH_DATA:
        raise ValueError(TOO_LARGE_WITH_DATA)
    text = data.decode() if isinstance(contents, str) else decode(data)
    if "\0" in text:
        raise ValueError(NOT_TEXT)
    return re.sub(r"\r+\n?", "\n", text.strip("\ufeff\x1a"))
