"""A recording: columns of measured values against time, in SI units. `physics/reading/data/` makes one from a file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..numerics import Array
from .names import spelling, unknown


class MeasuredColumn(NamedTuple):
    """One column of a recording, other than its time."""

    name: str  # its header without the unit; no two columns of a recording have the same
    number: int  # its place among the columns of its run in the file, from 1, counting the time's
    values: Array  # one for each row, in `unit`, with NaN for a gap
    unit: str = ""  # SI; it is "" if the file gives none, and the values are then as the file has them
    file_unit: str = ""  # the unit that the values had before they were converted


@dataclass(frozen=True, eq=False)
class Recording(Mapping[str, Array]):
    """One run of measured data. As a mapping it gives each column's values by its name, and the times as "t"."""

    t: Array  # s, on the file's own clock, and strictly increasing
    columns: tuple[MeasuredColumn, ...]
    name: str = ""  # the file's, for messages and titles
    notes: tuple[str, ...] = ()  # whole sentences on what was taken for the time and the units, and what was left out

    def column(self, key: str | int) -> MeasuredColumn:
        """The column that a name, with or without its unit, or a number from 1 means."""
        by_key = {column.name: column for column in self.columns}
        by_key = {str(column.number): column for column in self.columns} | by_key
        if (found := spelling(key, by_key)) is None:
            raise unknown("column of the data", key, [column.name for column in self.columns])
        return by_key[found]

    def __getitem__(self, name: str) -> Array:
        return self.t if name == "t" else {column.name: column.values for column in self.columns}[name]

    def __iter__(self) -> Iterator[str]:
        return iter(("t", *(column.name for column in self.columns)))

    def __len__(self) -> int:
        return 1 + len(self.columns)

    __eq__, __hash__ = object.__eq__, object.__hash__  # Comparing the arrays of a long recording would be slow.
