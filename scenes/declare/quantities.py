"""What is read out and plotted: a name, a unit, a colour, and a way to get the number."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from physics.model import Rows, System
from scenes.declare.text.wording import shown_unit


class Quantity(NamedTuple):
    label: str
    symbol: str  # TeX, as a formula's
    unit: str  # as shown
    color: str
    value: Callable[[Any, Rows], Any]  # from a system and its rows, in the unit shown
    whole: bool = False  # it counts something
    measured: bool = False  # a readout whose rows are the latest measurements
    wraps: float | None = None  # an angle that goes round is told within the turn that starts here (°)

    @property
    def name(self) -> str:
        """The shortest way to name it."""
        return self.symbol or self.label

    @property
    def title(self) -> str:
        return f"{self.words} {self.symbol}".strip()

    @property
    def words(self) -> str:
        """The label, without the symbol if it ends in that."""
        return f" {self.label}".removesuffix(f" {self.symbol}").strip()

    def wrapped(self, value: Any) -> Any:
        return value if self.wraps is None else (value - self.wraps) % 360 + self.wraps


def column(kind: type[System], name: str, symbol: str = "", color: str = "sky", label: str = "") -> Quantity:
    declared = kind.columns[name]
    unit, factor = shown_unit(declared.unit)
    quantity = Quantity(label or declared.label, symbol, unit, color, lambda _, rows: rows[name] * factor)
    return quantity._replace(whole=declared.whole, wraps=-180 if name in kind.periodic else None)


def over_start(quantity: Quantity) -> Quantity:
    """As a multiple of its starting value, so that unlike quantities can share an axis."""

    def value(system: System, rows: Rows) -> Any:
        return quantity.value(system, rows) / (quantity.value(system, system.start) or math.nan)

    return quantity._replace(unit="× start", value=value)


TIME = Quantity("Time", "", "s", "text", lambda _, rows: rows["t"])
KINETIC = Quantity("Kinetic", "", "J", "yellow", lambda _, rows: rows["kinetic"])
POTENTIAL = Quantity("Potential", "", "J", "violet", lambda _, rows: rows["potential"])
LOST = Quantity("Lost", "", "J", "red", lambda _, rows: rows["dissipated"])
TOTAL = Quantity("Total", "", "J", "text", lambda _, rows: rows["energy"])
ENERGIES = {"kinetic": KINETIC, "potential": POTENTIAL, "dissipated": LOST, "energy": TOTAL}  # by column
ENERGY_READOUTS = {name: q._replace(label=f"{q.label} energy") for name, q in ENERGIES.items() if q is not LOST}
