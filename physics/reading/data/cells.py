"""Reads one cell of a table: a number in any country's style, a clock time, a gap or text."""

import datetime
import math
import re
from enum import Enum
from typing import NamedTuple

from ...model.names import shown
from ...translation import numeral, tr
from .dates import EPOCH
from .options import DECIMAL_MARKS, Ambiguous
from .vocabulary import COMMON_UNIT

DAY = 86_400  # s
LARGEST = 1e150  # A larger number is an instrument's sign for an overflow, and its square would be one.
EITHER = "either"  # the decimal mark of a column in which both a point and a comma are one
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # Its mark may be a decimal one, or may set off the thousands.

_MAX_LENGTH = 400  # characters; a longer cell is text
_SIGNS = str.maketrans({"−": "-", "–": "-", "‐": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": "'"})
_SIGNS |= {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # the full-width forms of East Asian keyboards
_ACCOUNTING = re.compile(r"\((\d+[.,][\d.,]+)\)|([\d.,]+)-")  # negative numbers, as some cell formats show them
_GAP = re.compile(r"|[-—?.*]+|[-+]?(nan|inf|infinity|∞)|n/?a|n\.a\.|null|none|missing|ovf|#[\w/]+[!?]?|#+", re.I)
_NUMBER = re.compile(
    r"(?P<digits>[-+]?(?:\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*\.?|[.,]\d+))"
    r"(?:(?:[eEdD]| ?[×x*·] ?10\^)(?P<exponent>[-+]?\d{1,3}))?"
    rf"(?: ?(?P<unit>{COMMON_UNIT}))?"
)
_IN_GROUPS = re.compile(r"[-+]?[1-9]\d{0,2}(?:([.,])\d{2,3})*?([.,])\d{3}")
_ISO_DATE = r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)"
# Its day and its month cannot always be told apart, so it is read with the rest of its column.
_OTHER_DATE = r"(?:[^\W\d]{2,9},? )?(?:\d\d?[-./ ] ?\w{1,9}|[^\W\d]{3,9}\.? \d\d?)[-./, ] ?\d{2,4}"
_CLOCK = re.compile(
    rf"(?:(?:{_ISO_DATE}|(?P<date>{_OTHER_DATE})),?[ T_]+)?"
    r"(?P<first>\d{1,4}):(?P<second>\d\d)(?::(?P<third>\d\d))?(?:[.,](?P<fraction>\d+)|:(?P<millis>\d{1,3}))?"
    r"(?: ?(?P<half>[AP])M)?(?: ?(?:Z|UTC|GMT)?(?:(?P<zone>[-+]\d\d):?(?P<zone_minutes>\d\d)?)?)",
    re.IGNORECASE,
)


class Kind(Enum):
    NUMBER = 1
    CLOCK = 2
    GAP = 3
    TEXT = 4


class Cell(NamedTuple):
    kind: Kind
    value: float = math.nan  # For a clock it is in seconds: since midnight, or since 1970 if the year comes first.
    unit: str = ""  # what follows the number in the cell
    date: str = ""  # a clock's date, if its year does not come first


GAP, TEXT = Cell(Kind.GAP), Cell(Kind.TEXT)


def _cleaned(text: str) -> str:
    """A cell without the spaces and the quotation marks that a spreadsheet may put round it."""
    text = (text if text.isascii() else text.translate(_SIGNS)).strip().lstrip("=").strip("'\" \u200b\ufeff")
    negative = text.endswith((")", "-")) and _ACCOUNTING.fullmatch(text)
    return f"-{negative[1] or negative[2]}" if negative else text


def _own_mark(digits: str) -> str | None:
    """The decimal mark that a number's digits show, or None if they do not."""
    if GROUPED.fullmatch(digits) or not (marks := re.findall("[.,]", digits)):
        return None
    if len(marks) > 1 and len(set(marks)) == 1:  # as in 1,234,567
        return "," if marks[0] == "." else "."
    return marks[-1]


def decimal_mark(text: str) -> str | None:
    """The decimal mark that a cell shows, or None if it does not."""
    number = _NUMBER.fullmatch(_cleaned(text[:_MAX_LENGTH]))
    if not number:
        return None
    if number["exponent"] and GROUPED.fullmatch(number["digits"]):
        return number["digits"][-4]
    return _own_mark(number["digits"])


def _number(match: re.Match[str], mark: str | None) -> Cell:
    digits = match["digits"].replace(" ", "").replace("'", "")
    if not GROUPED.fullmatch(digits):
        mark = _own_mark(digits) or "."
    elif mark == EITHER or match["exponent"]:
        mark = digits[-4]
    elif mark is None:
        whole, fraction = digits[:-4] + digits[-3:], digits.replace(",", ".")
        question = tr(
            "The number {number} may be {fraction} or {whole}. Which is the file's decimal mark?",
            number=shown(match[0]),
            fraction=numeral(fraction),
            whole=whole,
        )
        raise Ambiguous(question, "decimal", DECIMAL_MARKS)
    whole, _, fraction = digits.partition(mark)
    is_grouped = "." in whole or "," in whole
    if (is_grouped and not _IN_GROUPS.fullmatch(whole)) or "." in fraction or "," in fraction:
        return TEXT  # such as the date 05.07.2024
    value = float(f"{re.sub('[.,]', '', whole)}.{fraction or 0}e{match['exponent'] or 0}")
    return Cell(Kind.NUMBER, value, match["unit"] or "") if abs(value) < LARGEST else GAP


def _clock(match: re.Match[str]) -> Cell:
    first, second = int(match["first"]), int(match["second"])
    is_time_of_day = match.start("first") > 0 or match["half"]
    if match["third"] or is_time_of_day:
        hours = first % 12 + 12 * (match["half"].upper() == "P") if match["half"] else first
        seconds = 3600 * hours + 60 * second + int(match["third"] or 0)
    else:  # a stopwatch's minutes and seconds
        seconds = 60 * first + second
    if match["year"]:
        try:
            date = datetime.date(int(match["year"]), int(match["month"]), int(match["day"]))
        except ValueError:
            return TEXT
        seconds += (date - EPOCH).days * DAY
    if zone := match["zone"]:
        seconds -= 3600 * int(zone) + 60 * int(zone[0] + (match["zone_minutes"] or "0"))
    fraction = float(f"0.{match['fraction'] or 0}") + int(match["millis"] or 0) / 1000
    return Cell(Kind.CLOCK, seconds + fraction, date=match["date"] or "")


def read_cell(text: str, mark: str | None = EITHER) -> Cell:
    """What a cell holds. `mark` is its column's decimal mark, which matters only for a number such as 1,250."""
    if len(text := _cleaned(text)) > _MAX_LENGTH:
        return TEXT
    if ":" in text:
        return _clock(clock) if (clock := _CLOCK.fullmatch(text)) else TEXT
    if number := _NUMBER.fullmatch(text):
        return _number(number, mark)
    return GAP if _GAP.fullmatch(text) else TEXT
