"""The names that a [system] table brings with what it declares, and the check that no name has two meanings."""

from collections.abc import Collection, Iterable, Mapping

from ...model.state import RUNNING_TOTALS
from ...symbolic.entries import Entry
from ...symbolic.text.spelling import split_rate
from ...translation import tr

ENERGY_COLUMNS = "kinetic", "potential", "energy", "hamiltonian"  # every typed system has these
# A system with masses has these columns on request, unless its file uses one of the names for something else.
TOTALS = {
    "momentum": tr("Total momentum {axis}"),
    "angular_momentum": tr("Angular momentum {axis}"),
    "centre_of_mass": tr("Centre of mass {axis}"),
}
TOTAL_NAMES = tuple(f"{total}_{axis}" for total in TOTALS for axis in "xyz")


def spin_names(body: str) -> list[str]:
    """The components of a body's angular velocity in the room."""
    return [f"{body}_omega_{axis}" for axis in "xyz"]


def own_spin_names(body: str) -> list[str]:
    """The components of a body's angular velocity along its own axes."""
    return [f"{body}_omega{number}" for number in "123"]


def quaternion_names(body: str) -> list[str]:
    return [f"{body}_quaternion_{part}" for part in "wxyz"]


def multiplier_name(constraint: str) -> str:
    return f"{constraint}_force"


def count_name(event: str) -> str:
    return f"{event}_count"


class NameRegister:
    """Takes in each name of a system, and refuses one that has a meaning already."""

    def __init__(self, coordinates: Collection[str], time_dependent: Collection[str]) -> None:
        self._coordinates, self._time_dependent = coordinates, time_dependent
        self._meanings: dict[str, str] = {}  # what each name is, as in "a coordinate"
        # A constant may take one of these names.
        self._columns = dict.fromkeys((*ENERGY_COLUMNS, *RUNNING_TOTALS), tr("a column of every system"))
        self._columns |= {f"p_{name}": tr("the momentum of {name}", name=name) for name in coordinates}

    def add_brought(self, names: Iterable[str], meaning: str, entry: Entry) -> None:
        """Take in the names that an entry brings with it, such as the components of a point."""
        for name in names:
            with entry.place():
                if other := self._meanings.get(name) or self._columns.get(name):
                    # Translators: {other} is what the name is already, such as "a coordinate".
                    raise ValueError(
                        tr("{name} would be both its part and {other}; rename one of them", name=name, other=other)
                    )
            self._meanings[name] = meaning

    def add_declared(self, entries: Mapping[str, Entry], meaning: str, may_hide_column: bool = False) -> None:
        for name, entry in entries.items():
            stem, order = split_rate(name)
            other = self._meanings.get(name) or (None if may_hide_column else self._columns.get(name))
            with entry.place():
                if order and stem in self._coordinates:
                    example = f"{stem} = {{ value = …, rate = … }}"
                    raise ValueError(
                        tr(
                            "{name} is already the rate of {quantity}; give it as {example}",
                            name=name,
                            quantity=stem,
                            example=example,
                        )
                    )
                if order and (stem == "t" or stem in self._time_dependent):
                    raise ValueError(
                        tr("{name} is already the rate of {quantity}; rename it", name=name, quantity=stem)
                    )
                if other:
                    # Translators: {other} is what the name is already, such as "a coordinate".
                    raise ValueError(tr("{name} is already {other}; choose another name", name=name, other=other))
            self._meanings[name] = meaning
