"""What is read out and plotted: a name, a unit, a colour, and a way to get the number."""

from collections.abc import Callable
from typing import Any, NamedTuple

from physics.model import Rows, System
from scenes.declare.wording import shown_unit


class Quantity(NamedTuple):
    label: str
    symbol: str
    unit: str  # as shown
    color: str
    value: Callable[[Any, Rows], Any]  # from a system and its rows, in the unit shown
    whole: bool = False  # it counts something
    measured: bool = False  # a readout whose rows are the latest measurements

    @property
    def name(self) -> str:
        """The shortest way to name it."""
        return self.symbol or self.label

    @property
    def title(self) -> str:
        return f"{self.label} {self.symbol}".strip()


def column(kind: type[System], name: str, symbol: str = "", color: str = "sky", label: str = "") -> Quantity:
    declared = kind.columns[name]
    unit, factor = shown_unit(declared.unit)
    return Quantity(label or declared.label, symbol, unit, color, lambda _, rows: rows[name] * factor, declared.whole)


TIME = Quantity("Time", "", "s", "text", lambda _, rows: rows["t"])
KINETIC = Quantity("Kinetic", "", "J", "yellow", lambda _, rows: rows["kinetic"])
POTENTIAL = Quantity("Potential", "", "J", "violet", lambda _, rows: rows["potential"])
LOST = Quantity("Lost", "", "J", "red", lambda _, rows: rows["dissipated"])
TOTAL = Quantity("Total", "", "J", "text", lambda _, rows: rows["energy"])
ENERGIES = {"kinetic": KINETIC, "potential": POTENTIAL, "dissipated": LOST, "energy": TOTAL}  # by column
ENERGY_READOUTS = tuple(q._replace(label=f"{q.label} energy") for q in (KINETIC, POTENTIAL, TOTAL))
