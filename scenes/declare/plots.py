"""What is plotted. The page and Matplotlib both draw from these."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from physics.model import Array, Rows, capabilities
from physics.solver import balance
from scenes.declare.quantities import ENERGIES, TIME, TOTAL, Quantity
from scenes.declare.well import Well


class Law(NamedTuple):
    """A formula, as a curve against a plot's x."""

    quantity: Quantity  # its name and colour, and a unit that is SI until it has been fitted
    values: Callable[[Any, Array], Array]  # from a system and values of x, both in SI
    measured: str = ""  # the measurement that tests it
    factor: float = 1.0  # from SI to that unit


class Plot(NamedTuple):
    title: str
    x: Quantity
    ys: tuple[Quantity, ...]  # each different unit gets its own axis, and there may be two
    equal: bool = False  # a metre is as long on both axes
    obstacle: Callable[[Any], str] = lambda system: ""  # why a system cannot show this plot
    holds: tuple[float, ...] = ()  # values that the vertical axis always includes
    span: Callable[[Any], float] | None = None  # from a system: s of the past to show, if not the scene's usual
    well: Callable[[Any, Rows], Well] | None = None  # from a system and a moment; the curves are then its parts
    twin: bool = False  # it needs a twin, and its rows have `log_separation`
    laws: tuple[Law, ...] = ()  # in the unit of the first of the ys, if there are any
    over: tuple[str, float, float] = ("", 0, 1)  # the name of x, and the range in which to draw the laws (SI)
    dots: bool = False  # it is a section or a bifurcation diagram, whose axes the view chooses

    @property
    def curves(self) -> tuple[Quantity, ...]:
        return *self.ys, *(law.quantity for law in self.laws)

    @property
    def against_time(self) -> bool:
        return self.x.label == TIME.label


NOW = "Now"  # the name of the dot in a well
ENERGY_PLOT = Plot("Energies", TIME, tuple(ENERGIES.values()))
SEPARATION_PLOT = Plot(
    "Separation of the twin",
    TIME,
    (Quantity("log₁₀ of the separation", "", "", "text", lambda _, rows: rows["log_separation"]),),
    holds=(-8, 0),  # or a slow drift would be magnified into a climb
    twin=True,
)
SEPARATION, SECTION, BIFURCATION = "separation", "section", "bifurcation"
COMPARING_PLOTS = {
    SEPARATION: SEPARATION_PLOT,
    SECTION: Plot("Poincaré section", TIME, (), dots=True),
    BIFURCATION: Plot("Bifurcation diagram", TIME, (), dots=True),
}


def error_plot(momenta: Mapping[str, Quantity], energy: str = "Energy") -> Plot:
    """The drift of energy + dissipated, and of each of these columns while the system conserves it."""

    def drift(name: str, like: Quantity) -> Quantity:
        def value(system: Any, rows: Rows) -> Array:
            if name not in capabilities.conserved(system):
                return np.full_like(rows["t"], np.nan)
            return 1e12 * balance.drift(system, rows, name)

        return like._replace(unit="parts in 10¹²", value=value)

    quantities = {"energy": TOTAL._replace(label=energy), **momenta}
    return Plot("Conservation error", TIME, tuple(drift(name, like) for name, like in quantities.items()))


def well_plot(x: Quantity, well: Callable[[Any, Rows], Well], unit: str = "J", level: str = "Energy") -> Plot:
    colors = {"Potential": "violet", level: "text", NOW: x.color}
    ys = tuple(Quantity(label, "", unit, color, lambda _, rows: None) for label, color in colors.items())
    return Plot("Effective potential", x, ys, well=well)
