"""Says what a set-up's cloud, Poincaré section and bifurcation diagram are, and how the last two are plotted.

Wherever the view leaves a setting automatic, these functions give the scene's own choice.
"""

from typing import NamedTuple

import numpy as np

from physics.analysis.chaos.cut import Cut
from physics.model import Array, System, capabilities
from physics.translation import tr
from scenes.declare.display_units import Units
from scenes.declare.plots import BIFURCATION, SECTION, Plot
from scenes.declare.quantities import Quantity, column, of_parameter
from scenes.declare.scene import Scene
from scenes.declare.sections import Axis, plane_for
from scenes.declare.text.wording import in_sentence, phrase
from scenes.declare.view import CLOUD, TWIN, Setup
from scenes.declare.view_readers import diagram_parameters


class Spread(NamedTuple):
    """How the copies in a cloud differ from one another."""

    over: str  # This is the name of a parameter, or of a patch of phase space.
    width: float  # The width is in SI units.
    copies: int


def spread_of(scene: Scene, setup: Setup) -> Spread:
    """Return the spread of a set-up's cloud."""
    system, view = setup
    return Spread(*(view.in_effect(name, scene, system) for name in ("cloud", "cloud_width", "copies")))


def cut_of(scene: Scene, setup: Setup) -> Cut:
    """Return the cut at which the section and the diagram take their points."""
    return setup.view.in_effect("section", scene, setup.system)


def section_axes(scene: Scene, setup: Setup) -> tuple[Axis, Axis]:
    """Return the horizontal and the vertical axis of the Poincaré section."""
    if setup.view.section_axes:
        return setup.view.section_axes
    across, up = plane_for(setup.system, scene.section(setup.system), cut_of(scene, setup))
    return Axis(across), Axis(up)


def _usual_diagram_axes(scene: Scene, setup: Setup) -> tuple[Axis, Axis]:
    """Vary a parameter of the first tab, a constant if possible, and show the section's first column that is not t."""
    allowed = diagram_parameters(scene.kind)
    starts = scene.kind.starts()
    on_first_tab = sorted((name for name in scene.main if name in allowed), key=lambda name: name in starts)
    across, up = section_axes(scene, setup)
    return Axis([*on_first_tab, *allowed][0]), Axis(up.name if across.name == "t" else across.name)


def diagram_axes(scene: Scene, setup: Setup) -> tuple[Axis, Axis]:
    """Return the axes of the bifurcation diagram. The horizontal one always has ends: by default, its slider's."""
    system, view = setup
    across, up = view.bifurcation_axes or _usual_diagram_axes(scene, setup)
    slider = scene.sliders(system).get(across.name, system.parameter(across.name).slider)
    return Axis(across.name, across.ends or slider), up


def varied_parameters(scene: Scene, setup: Setup) -> dict[str, str]:
    """Return the parameter that the twin, the cloud and the diagram would each vary, keyed by that layer or plot."""
    varied = {TWIN: setup.view.twin}
    if CLOUD in scene.layers:
        varied[CLOUD] = setup.view.in_effect("cloud", scene, setup.system)
        varied[BIFURCATION] = diagram_axes(scene, setup)[0].name
    return varied


def axes_of(scene: Scene, setup: Setup, plot: str) -> tuple[Axis, Axis]:
    """Return the axes of the section or of the diagram, whichever `plot` names."""
    return section_axes(scene, setup) if plot == SECTION else diagram_axes(scene, setup)


def _column_quantity(scene: Scene, system: System, name: str) -> Quantity:
    """Describe a column with its readout's symbol and colour. An angle that goes round is kept within one turn."""
    readout = scene.readouts.get(name) or column(scene.kind, name)
    wraps = None
    if name in capabilities.whole_turns(system):
        wraps = -180 if readout.wraps is None else readout.wraps
    return column(scene.kind, name, readout.symbol, readout.color)._replace(wraps=wraps)


class DotPlot(NamedTuple):
    """The section or the diagram, as it is drawn."""

    plot: Plot
    axes: tuple[Axis, Axis]
    factors: tuple[float, float]  # These convert each axis from SI units to the units that are shown.

    @property
    def meaning(self) -> object:
        """Everything that decides where a point is drawn. If it changes, the points must be placed again."""
        return [axis.name for axis in self.axes], self.factors, self.plot.x.wraps, self.plot.ys[0].wraps

    @property
    def ends(self) -> list[list[float] | None]:
        """The ends of each axis in the units that are shown, or None for an axis that fits the points."""
        pairs = zip(self.axes, self.factors, strict=True)
        return [[end * factor for end in axis.ends] if axis.ends else None for axis, factor in pairs]

    def shown(self, x: Array, y: Array) -> Array:
        """Convert values in SI units to an n × 2 array of points on the plot."""
        x_factor, y_factor = self.factors
        return np.column_stack([self.plot.x.wrapped(x * x_factor), self.plot.ys[0].wrapped(y * y_factor)])


def dot_plot(scene: Scene, setup: Setup, units: Units, name: str) -> DotPlot:
    """Describe the section or the diagram, whichever is named, with the quantity on each axis."""
    system = setup.system
    across, up = axes_of(scene, setup, name)
    if name == SECTION:
        x = units.quantity(_column_quantity(scene, system, across.name))
    else:
        x = of_parameter(scene.kind, across.name)
    y = units.quantity(_column_quantity(scene, system, up.name))
    factors = x.value(system, {across.name: 1.0}), y.value(system, {up.name: 1.0})
    return DotPlot(scene.plots[name]._replace(x=x, ys=(y,)), (across, up), factors)


def when(scene: Scene, system: System, cut: Cut) -> str:
    """Say when a cut takes its points, in a whole phrase such as "once each drive period"."""
    if cut.event:
        return tr("just before each “{event}”", event=capabilities.event_counts(system)[cut.event].label)
    if cut.column:
        name, level = crossing_words(scene, system, cut)
        # Translators: {name} is a symbol, or a noun with no article. This says when a section takes its points.
        return tr("as {name} rises through {level}", name=name, level=level)
    if cut.period:
        return tr("every {time}", time=phrase(cut.period, "s", 6))
    return tr("once each drive period")


def crossing_words(scene: Scene, system: System, cut: Cut) -> tuple[str, str]:
    """Return, as text, the name of the column that a cut watches and the level that it must rise through."""
    declared, readout = (system.columns | system.extras)[cut.column], scene.readouts.get(cut.column)
    name = readout.symbol if readout and readout.symbol.isalnum() else in_sentence(declared.label)
    return name, phrase(cut.level, declared.unit, 4)
