"""The declaration of a plot. `scenes/series.py` turns it and a run into the series that are drawn."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from physics.model import Array, Rows, capabilities
from physics.model.parameters import Unit
from physics.solver import balance
from physics.translation import tr, tr_context
from scenes.declare.quantities import ENERGY_QUANTITIES, TIME, TOTAL, Quantity
from scenes.declare.well import Well


class FormulaCurve(NamedTuple):
    """A formula, drawn as a curve against the parameter that is a plot's x."""

    label: str  # empty if it is another branch of the curve before it
    si_unit: str
    color: str
    values: Callable[[Any, Array], Array]  # from a system and values of the parameter, both in SI
    measurement: str = ""  # the name of the measurement that tests it, if there is one
    shown_in: Unit = Unit("")  # `Units.plot` chooses this


class ParameterRange(NamedTuple):
    """The values of a parameter over which formulas are drawn, in SI."""

    name: str
    low: float
    high: float


class Plot(NamedTuple):
    """Some quantities against another. Most plots need only the first three fields."""

    title: str
    x: Quantity
    ys: tuple[Quantity, ...]  # each different unit gets its own axis, and there may be two
    equal: bool = False  # whether both axes have the same scale, as on a map
    obstacle: Callable[[Any], str] = lambda system: ""  # from a system: why it cannot show this plot, or ""
    y_includes: tuple[float, ...] = ()  # values that the vertical axis always reaches
    span: Callable[[Any], float] | None = None  # from a system: how much of the past to show (s), if not the usual
    well: Callable[[Any, Rows], Well] | None = None  # from a system and a moment; the `ys` then name its three parts
    twin: bool = False  # whether it needs a twin; its rows then have the column `log_separation`
    formulas: tuple[FormulaCurve, ...] = ()  # in the unit of the first of the `ys`, if there are any
    over: ParameterRange | None = None  # where the formulas are drawn
    dots: bool = False  # whether it is a section or a bifurcation diagram, whose axes the view chooses

    @property
    def against_time(self) -> bool:
        return self.x.is_time


ENERGY = tr("Energy")
ENERGY_PLOT = Plot(tr("Energies"), TIME, tuple(ENERGY_QUANTITIES.values()))

SEPARATION, SECTION, BIFURCATION = "separation", "section", "bifurcation"
COMPARING_PLOTS = {  # every system that has an initial condition gets these
    SEPARATION: Plot(
        tr("Separation of the twin"),
        TIME,
        (Quantity(tr("log₁₀ of the separation"), "", "", "text", lambda _, rows: rows["log_separation"]),),
        y_includes=(-8, 0),  # or else a slow drift would be magnified into a climb
        twin=True,
    ),
    SECTION: Plot(tr("Poincaré section"), TIME, (), dots=True),
    BIFURCATION: Plot(tr("Bifurcation diagram"), TIME, (), dots=True),
}


def error_plot(momenta: Mapping[str, Quantity], energy_label: str = ENERGY) -> Plot:
    """The plot of the drift in energy + dissipated, and in each of these columns while the system conserves it."""

    def drift(name: str, like: Quantity) -> Quantity:
        def value(system: Any, rows: Rows) -> Array:
            if name not in capabilities.conserved(system):
                return np.full_like(rows["t"], np.nan)
            return 1e12 * balance.drift(system, rows, name)

        return like._replace(unit=tr("parts in 10¹²"), value=value)

    quantities = {"energy": TOTAL._replace(label=energy_label), **momenta}
    return Plot(tr("Conservation error"), TIME, tuple(drift(name, like) for name, like in quantities.items()))


def well_plot(x: Quantity, well: Callable[[Any, Rows], Well], unit: str = "J", level_label: str = ENERGY) -> Plot:
    """The plot of an effective potential in `x`, with the level of the energy and a dot where the motion is."""
    ys = (
        Quantity(tr_context("the curve of a potential", "Potential"), "", unit, "violet"),
        Quantity(level_label, "", unit, "text"),
    )
    return Plot(tr("Effective potential"), x, (*ys, Quantity(tr("Now"), "", unit, x.color)), well=well)
