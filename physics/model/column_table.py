"""Named columns of numbers, such as a run or a recording, as a table for a notebook or as a pandas frame."""

from collections.abc import Mapping, Sequence
from typing import Any

from .columns import Rows
from .tables import Heading, Markdown, code, joined, number, table, unbroken

END_ROWS = 3  # that are shown at each end of a long table
END_COLUMNS = 10  # that are shown at each side of a wide one


def end_indices(count: int, at_each_end: int) -> Sequence[int | None]:
    """The indices to show out of so many, with None for those that are left out in the middle."""
    if count <= 2 * at_each_end + 1:
        return range(count)
    return [*range(at_each_end), None, *range(count - at_each_end, count)]


def column_table(columns: Rows, units: Mapping[str, str]) -> Markdown:
    """The first and last rows of the columns that `units` names, under their names and units."""
    names, rows = list(units), end_indices(len(columns["t"]), END_ROWS)
    headings, cells = [], []
    for index in end_indices(len(names), END_COLUMNS):
        if index is None:
            headings.append(Heading("…"))
            cells.append(["…"] * len(rows))
            continue
        name = names[index]
        unit = unbroken(units[name]) or "\xa0"  # so that every heading has just two lines
        headings.append(Heading(joined([code(str(name)), unit], "<br>"), is_numeric=True))
        cells.append(["⋮" if row is None else number(columns[name][row]) for row in rows])
    return table(headings, list(zip(*cells, strict=True)))


def frame(columns: Rows, units: Mapping[str, str]) -> Any:
    """A pandas frame with a copy of each column that `units` names, and with those units as `attrs["units"]`."""
    try:
        import pandas  # type: ignore[import-untyped, unused-ignore]
    except ImportError:
        raise ValueError("to_pandas() needs pandas; install it with: pip install pandas") from None
    result = pandas.DataFrame({name: columns[name] for name in units})
    result.attrs["units"] = dict(units)
    return result
