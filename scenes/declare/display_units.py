"""Units that suit a motion far from everyday sizes: picometres for a molecule, years for a comet."""

import math
import re

from physics.analysis.theory import Missing
from physics.model import Rows, System
from physics.model.names import RAISED
from physics.model.numerals import shown_unit
from physics.model.parameters import DEGREES, Unit
from scenes.declare.plots import FormulaCurve, Plot
from scenes.declare.quantities import TIME, Quantity
from scenes.declare.timing import REAL_TIME, TIME_UNITS, magnitude, pace_of

PREFIXES = dict(zip(range(-24, 25, 3), [*"yzafpnµm", "", *"kMGTPEZY"], strict=True))  # keyed by the power of ten
ROUNDING = 1e-12  # of the drawing's size, or of a radian, in one second on the screen
_TAKES_PREFIX = re.compile(r"(m|J|N|W|rad)(/s²?| [ms])?")


class Units:
    """The units in which the numbers of one system are shown."""

    def __init__(self, system: System, size: float) -> None:
        """`size` is the size of the system's drawing (m)."""
        self._system, pace = system, pace_of(system)
        self.everyday = pace == REAL_TIME and 1e-3 <= size <= 1e4  # if so, everything stays in SI
        self.time = Unit(pace.unit, 1 / TIME_UNITS[pace.unit])
        # Anything less is only the rounding error of a system that stays at rest.
        rate = ROUNDING / pace.seconds
        self._least = {"m/s": size * rate, "m/s²": size * rate / pace.seconds, "rad/s": rate}

    def unit(self, si: str) -> Unit:
        """The unit to show in place of an SI unit. It is the same for all quantities, so that they can share an axis.

        It is SI itself or a unit that the user typed if either gives numbers of a handy size, and else a multiple.
        """
        typical = 0.0 if self.everyday or not si else magnitude(self._system, si)
        if typical < self._least.get(si, 0.0):
            return Unit(si)
        typed = (
            [p.typed_in for p in self._system.parameters().values() if p.typed_in and p.unit == si] if typical else []
        )
        for unit in (Unit(si), *typed):
            if not typical or 0.01 <= typical * unit.factor < 1e4:
                return unit
        power = 3 * math.floor(math.log10(typical) / 3)
        if power in PREFIXES and _TAKES_PREFIX.fullmatch(si):
            return Unit(PREFIXES[power] + si, 10.0**-power)
        return Unit(f"10{str(power).translate(RAISED)} {si}", 10.0**-power)

    def of_column(self, si: str) -> Unit:
        """As `unit`, but an angle is in degrees."""
        return DEGREES if si == "rad" else self.unit(si)

    def of_theory(self, si: str) -> Unit:
        """The unit for a formula's value. As `of_column`, but a time is in the unit of the clock."""
        return self.time if si == "s" else self.of_column(si)

    def of_quantity(self, quantity: Quantity) -> Unit:
        """The unit for a quantity, with the factor from the unit in which it was declared."""
        return self.time if quantity is TIME else self.unit(quantity.unit)

    def quantity(self, quantity: Quantity) -> Quantity:
        """The same quantity in the unit that suits it."""
        name, factor = self.of_quantity(quantity)
        if factor == 1:
            return quantity

        def value(system: System, rows: Rows) -> object:
            number = quantity.value(system, rows)
            return number if number is None or isinstance(number, Missing) else number * factor

        return quantity._replace(unit=name, value=value, rescaled_from=quantity.unit)

    def plot(self, plot: Plot) -> Plot:
        """The same plot in the units that suit it."""
        formulas = tuple(formula._replace(shown_in=self._of_formula(formula, plot)) for formula in plot.formulas)
        return plot._replace(x=self.quantity(plot.x), ys=tuple(map(self.quantity, plot.ys)), formulas=formulas)

    def _of_formula(self, formula: FormulaCurve, plot: Plot) -> Unit:
        if not plot.ys:
            return self.of_theory(formula.si_unit)
        name, factor = self.of_quantity(plot.ys[0])  # it shares that curve's axis
        return Unit(name, factor * shown_unit(formula.si_unit).factor)
