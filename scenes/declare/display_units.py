"""Units that fit a motion far from everyday sizes: picometres for a molecule, years for a comet."""

import math
import re

from physics.analysis.theory import Missing
from physics.model import Rows, System
from physics.model.names import RAISED
from physics.model.parameters import Unit
from scenes.declare.plots import Law, Plot
from scenes.declare.quantities import TIME, Quantity
from scenes.declare.text.wording import shown_unit
from scenes.declare.timing import REAL_TIME, UNITS, magnitude, pace_of

PREFIXES = dict(zip(range(-24, 25, 3), [*"yzafpnµm", "", *"kMGTPEZY"], strict=True))
_TAKES_PREFIX = re.compile(r"(m|J|N|W|rad)(/s²?| [ms])?")


class Units:
    def __init__(self, system: System, size: float) -> None:
        """`size` is the drawing's (m)."""
        self._system, pace = system, pace_of(system)
        self.everyday = pace == REAL_TIME and 1e-3 <= size <= 1e4
        self.time = Unit(pace.unit, 1 / UNITS[pace.unit])

    def unit(self, si: str) -> Unit:
        """All quantities in one SI unit get the same, so that they can share an axis."""
        typical = 0.0 if self.everyday or not si else magnitude(self._system, si)
        typed = (p.typed_in for p in self._system.parameters().values() if p.typed_in and p.unit == si)
        if fitting := next(
            (unit for unit in (Unit(si), *typed) if not typical or 0.01 <= typical * unit.factor < 1e4), None
        ):
            return fitting
        power = 3 * math.floor(math.log10(typical) / 3)
        if power in PREFIXES and _TAKES_PREFIX.fullmatch(si):
            return Unit(PREFIXES[power] + si, 10.0**-power)
        return Unit(f"10{str(power).translate(RAISED)} {si}", 10.0**-power)

    def quantity(self, quantity: Quantity) -> Quantity:
        name, factor = self.time if quantity is TIME else self.unit(quantity.unit)
        if factor == 1:
            return quantity

        def value(system: System, rows: Rows) -> object:
            number = quantity.value(system, rows)
            return number if number is None or isinstance(number, Missing) else number * factor

        return quantity._replace(unit=name, value=value)

    def of_theory(self, si: str) -> Unit:
        """For a formula's value."""
        return self.time if si == "s" else shown_unit(si) if si == "rad" else self.unit(si)

    def plot(self, plot: Plot) -> Plot:
        ys, laws = tuple(map(self.quantity, plot.ys)), tuple(map(self._law, plot.laws))
        return plot._replace(x=self.quantity(plot.x), ys=ys, laws=laws)

    def _law(self, law: Law) -> Law:
        name, factor = self.of_theory(law.quantity.unit)
        return law._replace(quantity=law.quantity._replace(unit=name), factor=factor)
