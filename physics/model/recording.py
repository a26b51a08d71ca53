"""A recording: columns of measured values against time, in SI units. `physics/reading/data/` makes one from a file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..numerics import Array
from ..translation import joined, tr
from .column_table import column_table, frame
from .names import nearest, not_among, shown, spelling
from .tables import document


class MeasuredColumn(NamedTuple):
    """One column of a recording, other than its time."""

    name: str  # its header without the unit; no two columns of a recording have the same
    number: int  # its place among the columns of its run in the file, from 1, counting the time's
    values: Array  # one for each row, in `unit`, with NaN for a gap
    unit: str = ""  # SI; it is "" if the file gives none, and the values are then as the file has them
    file_unit: str = ""  # the unit that the values had before they were converted
    header: str = ""  # as the file has it, with its unit


def find_column(key: str | int, columns: Sequence[tuple[str, str, int]]) -> int:
    """The index of the column that a key means. Each column is given as its name, its header and its number."""
    names = {name: index for index, (name, _, _) in enumerate(columns)}
    numbers = {str(number): index for index, (_, _, number) in enumerate(columns)}
    headers = {header: index for index, (_, header, _) in reversed(list(enumerate(columns))) if header}
    stems = [_without_unit(name) for name, _, _ in columns]
    unique_stems = {stem: index for index, stem in enumerate(stems) if stems.count(stem) == 1}
    text = str(key).strip()
    # A whole header may also have the name of its run in front, as in "Data Set 1:Position(m)", or after its unit.
    for wanted in (text, _without_unit(text), _without_unit(text.partition(":")[2])):
        for indices in (names, numbers, headers, unique_stems) if wanted == text else (names,):
            if (found := spelling(wanted, indices)) is not None:
                return indices[found]
    problem = tr("unknown column of the data {name}", name=shown(key))
    raise not_among(problem, _choices(columns), nearest(key, list(names)))


def _choices(columns: Sequence[tuple[str, str, int]]) -> str:
    # Translators: A column of data can be chosen by its number or by its name.
    return joined(", ", (tr("{number} or {name}", number=number, name=shown(name)) for name, _, number in columns))


def _without_unit(header: str) -> str:
    return re.sub(r"\s*[(\[].*", "", header)


@dataclass(frozen=True, eq=False)
class Recording(Mapping[str, Array]):
    """One run of measured data. As a mapping it gives each column's values by its name, and the times as "t"."""

    t: Array  # s, on the file's own clock, and strictly increasing
    columns: tuple[MeasuredColumn, ...]
    name: str = ""  # the file's, for messages and titles
    notes: tuple[str, ...] = ()  # whole sentences on what was taken for the time and the units, and what was left out
    runs: tuple[str, ...] = ()  # the title of each run in the file
    run: int = 1  # which of them this is, from 1
    time_column: str = ""  # the name of the column that the times came from, or "" if the rows were counted
    time_columns: tuple[str, ...] = ()  # the names of all that could be the time

    @property
    def _keys(self) -> list[tuple[str, str, int]]:
        return [(one.name, one.header, one.number) for one in self.columns]

    @property
    def choices(self) -> str:
        """The number and the name of each column, as a list for a message."""
        return _choices(self._keys)

    def column(self, key: str | int) -> MeasuredColumn:
        """The column that a name, with or without its unit, or a number from 1 means."""
        try:
            return self.columns[find_column(key, self._keys)]
        except ValueError:
            if spelling(_without_unit(str(key)), ["t", self.time_column]) or (str(key) == "1" and self.time_column):
                problem = tr("{name} is not a measured column of the data, since the time does not count as one")
                raise not_among(problem.format(name=shown(key)), self.choices) from None
            raise

    @property
    def _units(self) -> dict[str, str]:
        return {"t": "s"} | {column.name: column.unit for column in self.columns if column.name != "t"}

    def to_pandas(self) -> Any:
        """A pandas frame of the times and the columns. Its `attrs["units"]` has the unit of each."""
        return frame(self, self._units)

    def _repr_markdown_(self) -> str:
        title = f"{self.name or 'Measured data'}: {len(self.t):,} rows, {len(self)} columns"
        return document(title, column_table(self, self._units), *self.notes)

    def __getitem__(self, name: str) -> Array:
        return self.t if name == "t" else {column.name: column.values for column in self.columns}[name]

    def __iter__(self) -> Iterator[str]:
        return iter(("t", *(column.name for column in self.columns)))

    def __len__(self) -> int:
        return 1 + len(self.columns)

    __eq__, __hash__ = object.__eq__, object.__hash__  # Comparing the arrays of a long recording would be slow.
