"""Tells a data file from a scenario. Every file that is opened passes here, so this imports very little."""

import re
from pathlib import PurePosixPath

ZIP, OLD_EXCEL = (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0"  # the first bytes of these kinds of file
TABLE_SUFFIXES = ".csv", ".tsv", ".tab", ".dat"  # A .txt may also be a scenario.
HEAD = 20_000  # characters or bytes at the start of a file, which are enough to tell its kind
SCENARIO = re.compile(r"""^[ \t]*(format *= *\d+ *(#.*)?$|system *= *["']|\[system\]|\[\[steps?\]\])""", re.MULTILINE)


def with_unix_line_ends(text: str) -> str:
    text = text.strip("\ufeff\x1a\0")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def is_data(contents: bytes | str, name: str = "") -> bool:
    """Whether a file is meant as measured data, and not as a scenario. It looks only at the start of the file."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".toml":
        return False
    if isinstance(contents, bytes):
        if contents.startswith((*ZIP, OLD_EXCEL)):
            return True
        # Only ASCII matters here. Without its zeros, it is the same in every encoding.
        contents = contents[:HEAD].replace(b"\0", b"").decode("ascii", "ignore")
    head = with_unix_line_ends(contents[:HEAD])
    if SCENARIO.search(head):
        return False
    if suffix in (*TABLE_SUFFIXES, ".xls", ".xlsx", ".zip"):
        return True
    from .dialect import find_dialect
    from .serial_monitor import find_printout

    if find_printout(head):
        return True
    try:
        find_dialect(head, ".")
    except ValueError:
        return False
    return True
