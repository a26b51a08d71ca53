"""Finds the names and the units of a table's columns in the lines above it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .cells import Kind, read_cell
from .dialect import COMMENT, DELIMITERS, SPACES, split
from .grid import Caption
from .vocabulary import ACCELERATION_NAME, COMMON_UNIT, COUNTER_NAME, RUN_TITLE, names_time

LINES_SEARCHED = 12  # above a table
MAX_LENGTH = 120  # characters of a header that are kept

_BRACKETED = re.compile(
    r"(?P<before>.*?) ?[(\[] ?(?:in )?(?P<unit>(?:[^()\[\]]|\([^()]*\))*?) ?[)\]](?P<after>[^(\[]*)"
)
_APPENDED = re.compile(rf"(?P<name>.+?)(?P<joint> in |, | ?/ ?|_| |(?=°))(?P<unit>{COMMON_UNIT})")
_CAMEL_CASE = re.compile(r"(?P<name>\w*[a-z])(?P<unit>Sec|Ms|Millis|Micros|Deg|Rad|Dps|Cm|Mm)")
_UNCERTAINTY = re.compile(r",? ?(?P<open>[(\[] ?)?(?:±|\+/-) ?\d[\d.,]* ?(?P<unit>[^()\[\]]*)(?(open)[)\]])")
_UNIT_CELL = re.compile(rf"[(\[].*[)\]]|(?:in |/ ?)?(?:{COMMON_UNIT}|px|pixels?|counts|\w{{1,3}}/s)")
_WORD = re.compile(  # with the unit that follows it
    r'(?:"[^"]{0,120}"|[^\s(\[]+)(?:\s?[(\[][^)\]]{0,40}[)\]]|\s(?:/|in)\s\S+)?|[(\[][^)\]]{0,40}[)\]]'
)
_IN_GRAVITIES = re.compile("gF[xyz]|TgF")  # Physics Toolbox names these columns, but gives no unit.
_FULL_WIDTH_BRACKETS = str.maketrans("（）［］", "()[]")
_VERNIER_RUN = re.compile(r"(?P<run>[^:]+): ?(?P<rest>.+)")


class Heading(NamedTuple):
    """What stands above one column."""

    text: str = ""  # as the file has it, but for the name of its run
    name: str = ""
    unit: str = ""  # as the file spells it
    run: str = ""  # such as "Run #1"


class Header(NamedTuple):
    headings: tuple[Heading, ...]  # one for each column, or none at all
    lines: tuple[int, ...] = ()  # the lines that it was taken from


def printable(text: str) -> str:
    """A user's text on one short line, without the control codes that a terminal would obey."""
    words = " ".join(text[: 4 * MAX_LENGTH].split()).translate(_FULL_WIDTH_BRACKETS)
    return "".join(letter for letter in words if unicodedata.category(letter)[0] != "C")[:MAX_LENGTH].strip()


def _name_and_unit(text: str) -> tuple[str, str]:
    if (found := _UNCERTAINTY.search(text)) and found.start():  # Its unit serves if the header has no other.
        name, unit = _name_and_unit((text[: found.start()] + text[found.end() :]).strip())
        return name, unit or found["unit"].strip()
    if (found := _BRACKETED.fullmatch(text)) and found["unit"] not in ("t", ""):  # x(t) is a function of the time.
        return (found["before"].rstrip(" /") + found["after"]).strip() or found["unit"], found["unit"]
    if found := _CAMEL_CASE.fullmatch(text):
        return found["name"], found["unit"].lower()
    if _IN_GRAVITIES.fullmatch(text):
        return text, "g"
    if len(text) > 1 and re.fullmatch(COMMON_UNIT, text):  # One letter is a name, as s is for a distance.
        return text, text
    if not (found := _APPENDED.fullmatch(text)):
        return text, ""
    name, unit = found["name"], found["unit"]
    # After an underscore or a space, these are more often subscripts, as in F_g, F_N and x_min.
    if found["joint"] in ("_", " ") and unit in ("s", "h", "min", "g", "N", "V", "J"):
        is_meant = (
            ACCELERATION_NAME.search(name) if unit == "g" else names_time(name) or (len(name) > 3 and unit in "NVJ")
        )
        if not is_meant:
            return text, ""
    return name, unit.replace("_", "/")


def heading_of(cell: str) -> Heading:
    """Take a header's cell apart, as "Angle (rad) Run #1" into a name, a unit and a run."""
    text, run = printable(cell).strip("'\""), ""
    if found := RUN_TITLE.search(text):
        rest = (text[: found.start()] + text[found.end() :]).replace("()", "").strip(" :,-_")
        if rest and not re.fullmatch(r"[(\[].*[)\]]", rest):  # In "Trial 1 (cm)", the run is all the name there is.
            text, run = rest, found[0]
    return Heading(text, *_name_and_unit(text), run)


def _splittings(text: str, delimiter: str) -> list[list[str]]:
    """The ways in which a line may hold names, the likeliest first."""
    words = _WORD.findall(" ".join(text.split()))
    others = [split(text, mark) for mark in DELIMITERS if mark not in (delimiter, SPACES)]
    spaced = [re.split(r"\s{2,}|\t", text.strip()), words]
    return [*others, *spaced] if delimiter == SPACES else [split(text, delimiter), *others, *spaced]


def _cells(caption: Caption, delimiter: str, columns: Sequence[int], width: int) -> list[str] | None:
    """A line's cell for each of `width` columns, if it can be a header of those `columns` that hold numbers."""
    comment = COMMENT.match(caption.text)
    text = caption.text[comment.end() :] if comment and '"' not in comment[0] else caption.text
    text = re.sub(r"^ ?(columns?|fields?) ?[:=]", "", text, flags=re.IGNORECASE)
    for index, cells in enumerate(_splittings(text, delimiter)):
        is_aligned = index == 0 and delimiter != SPACES  # Otherwise only their number ties the cells to the columns.
        if len(cells) != width and not (is_aligned and (len(cells) > width or not comment)):
            continue
        cells = [*map(printable, cells[:width]), *[""] * (width - len(cells))]
        named = [cells[column] for column in columns if re.search(r"[\w°%]", cells[column])]
        if len(named) < min(2, len(columns)) and not (
            is_aligned and named and len(split(text, delimiter)) >= width > 1
        ):
            continue
        is_prose = all(cell.rstrip(".,:").isalpha() for cell in named) and max(map(len, named)) > 5
        if is_aligned or not is_prose or _has_time_or_counter(cells) or _is_unit_row(cells):
            return cells
    return None


def _has_time_or_counter(cells: Sequence[str]) -> bool:
    names = (heading_of(cell).name for cell in cells)
    return any(names_time(name) or COUNTER_NAME.fullmatch(name) for name in names)


def _is_unit_row(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell and read_cell(cell).kind != Kind.GAP]
    units = sum(bool(_UNIT_CELL.fullmatch(cell)) for cell in filled)
    return 2 * units >= len(filled) > 0 and not any(cell.lower() in ("t", "time") for cell in filled)


def _bare_unit(cell: str) -> str:
    """The unit in a cell such as "[cm]" or "in cm"."""
    return re.sub(r"^(in |/ ?)", "", re.sub(r"^[(\[] ?(.*?) ?[)\]]$", r"\1", cell))


def _with_groups(headings: list[Heading], above: Sequence[str]) -> list[Heading]:
    """Add the line above the names, which may name the runs, or the objects whose columns have the same names."""
    repeats, group, grouped = Counter(heading.name for heading in headings), "", []
    is_side_by_side = any(repeats[heading.name] > 1 and names_time(heading.name) for heading in headings)
    for heading, cell in zip(headings, above, strict=True):
        group = cell or group
        if is_side_by_side:
            heading = heading._replace(run=heading.run or group)
        elif group and heading.name and repeats[heading.name] > 1:
            heading = heading._replace(name=f"{group} {heading.name}", text=f"{group} {heading.text}")
        grouped.append(heading)
    return grouped


def _with_vernier_runs(headings: list[Heading]) -> list[Heading]:
    """Vernier puts a run's name, which can be anything, before every one of its columns, as in "Latest: Time (s)"."""
    found = [_VERNIER_RUN.fullmatch(heading.text) for heading in headings]
    if not all(match or heading.run or not heading.text for match, heading in zip(found, headings, strict=True)):
        return headings
    return [
        heading_of(match["rest"])._replace(run=match["run"]) if match and not heading.run else heading
        for match, heading in zip(found, headings, strict=True)
    ]


def _unit_line(rows: dict[int, list[str]]) -> tuple[int | None, list[int]]:
    """Among the lines that can be headers, the one that gives the units, and those that may give the names."""
    lines = list(rows)
    if len(lines) < 2:
        return None, lines
    *above, second_last, last = lines
    if _is_unit_row(rows[last]):
        return last, lines[:-1]
    if not (_is_unit_row(rows[second_last]) and {"s", "sec", "ms"} & set(map(_bare_unit, rows[second_last]))):
        return None, lines
    # The last line has the names, unless they are above the units. Then it is a remark, such as each column's sensor.
    return second_last, above if above and _has_time_or_counter(rows[above[-1]]) else [last]


def find_header(captions: Sequence[Caption], delimiter: str, columns: Sequence[int], width: int) -> Header:
    """The header among the lines above a table of `width` columns, of which `columns` hold numbers."""
    rows = {
        caption.line: cells
        for caption in captions[-LINES_SEARCHED:]
        if (cells := _cells(caption, delimiter, columns, width))
    }
    if not rows:
        return Header(())
    unit_line, lines = _unit_line(rows)
    comments = {caption.line for caption in captions[-LINES_SEARCHED:] if COMMENT.match(caption.text)}
    # Further up, a line is likelier to be a setting, such as "Start time, noon", unless it names all the columns.
    timed = [
        line
        for line in lines[-3:]
        if _has_time_or_counter(rows[line]) and all(rows[line][each] for each in columns[1:])
    ]
    plain = [line for line in lines if line not in comments]
    name_line = ([line for line in timed if line in plain[-2:] or not plain] or plain or lines)[-1]
    used = [name_line]
    if unit_line and name_line - 1 in timed:  # Logger Pro has long names, short names and units.
        name_line -= 1
        used.append(name_line)
    headings = _with_vernier_runs([heading_of(cell) for cell in rows[name_line]])
    if unit_line:
        used.append(unit_line)
        units = ("" if read_cell(cell).kind != Kind.TEXT else cell for cell in rows[unit_line])
        headings = [
            heading._replace(unit=_bare_unit(unit)) if unit else heading
            for heading, unit in zip(headings, units, strict=True)
        ]
    if name_line - 1 in rows.keys() - comments - {unit_line}:
        grouped = _with_groups(headings, rows[name_line - 1])
        used += [name_line - 1] if grouped != headings else []
        headings = grouped
    return Header(tuple(headings), tuple(used))


def has_time(header: Header) -> bool:
    """Whether one of the names is that of a time."""
    return any(names_time(heading.name) for heading in header.headings)
