"""A set-up's choices for its cloud, its section and its diagram, with the scene's own wherever it has made none."""

import sys
from typing import NamedTuple

import numpy as np

from physics.analysis.chaos.cut import Cut
from physics.analysis.chaos.spread import spreads, usual_width
from physics.model import Array, System, capabilities
from scenes.declare.display_units import Units
from scenes.declare.plots import SECTION, Plot
from scenes.declare.quantities import Quantity, column
from scenes.declare.scene import Scene
from scenes.declare.sections import Axis, plane_for
from scenes.declare.text.wording import in_sentence, phrase
from scenes.declare.view import Setup

USUAL_COPIES = 300 if sys.platform == "emscripten" else 1000  # a published page computes more slowly


class Spread(NamedTuple):
    over: str
    width: float  # in SI
    copies: int


def spread_of(scene: Scene, setup: Setup) -> Spread:
    system, view = setup
    first = spreads(scene.kind)[0]
    over = view.cloud or (scene.twin if first in system.parameters() else first)
    return Spread(over, view.cloud_width or usual_width(system, over), view.copies or USUAL_COPIES)


def cut_of(scene: Scene, setup: Setup) -> Cut:
    return setup.view.section or scene.section(setup.system).cut


def section_axes(scene: Scene, setup: Setup) -> tuple[Axis, Axis]:
    if setup.view.section_axes:
        return setup.view.section_axes
    across, up = plane_for(setup.system, scene.section(setup.system), cut_of(scene, setup))
    return Axis(across), Axis(up)


def variable(kind: type[System]) -> list[str]:
    """What a diagram can be drawn against, with the constants first."""
    return sorted((name for name in spreads(kind) if name in kind.parameters()), key=lambda name: name in kind.starts())


def diagram_axes(scene: Scene, setup: Setup) -> tuple[Axis, Axis]:
    """The first always has its ends."""
    system, view = setup
    main = sorted((name for name in scene.main if name in variable(scene.kind)), key=system.starts().__contains__)
    first, second = (axis.name for axis in section_axes(scene, setup))
    usual = Axis([*main, *variable(scene.kind)][0]), Axis(second if first == "t" else first)
    across, up = view.bifurcation_axes or usual
    slider = scene.sliders(system).get(across.name, system.parameter(across.name).slider)
    return Axis(across.name, across.ends or slider), up


def axes_of(scene: Scene, setup: Setup, plot: str) -> tuple[Axis, Axis]:
    return section_axes(scene, setup) if plot == SECTION else diagram_axes(scene, setup)


def _column(scene: Scene, system: System, name: str) -> Quantity:
    """With its readout's name and colour, and an angle within one turn."""
    like = scene.readouts.get(name) or column(scene.kind, name)
    wraps = (-180 if like.wraps is None else like.wraps) if name in capabilities.whole_turns(system) else None
    return column(scene.kind, name, like.symbol, like.color)._replace(wraps=wraps)


class DotPlot(NamedTuple):
    """The section or the diagram."""

    plot: Plot
    axes: tuple[Axis, Axis]
    factors: tuple[float, float]  # from SI to the units shown

    @property
    def meaning(self) -> object:
        """All that decides where a point is drawn."""
        return [axis.name for axis in self.axes], self.factors, self.plot.x.wraps, self.plot.ys[0].wraps

    @property
    def ends(self) -> list[list[float] | None]:
        """Of each axis, in the units shown."""
        pairs = zip(self.axes, self.factors, strict=True)
        return [[end * factor for end in axis.ends] if axis.ends else None for axis, factor in pairs]

    def shown(self, x: Array, y: Array) -> Array:
        """Points (n × 2), from their values in SI."""
        return np.column_stack([self.plot.x.wrapped(x * self.factors[0]), self.plot.ys[0].wrapped(y * self.factors[1])])


def dot_plot(scene: Scene, setup: Setup, units: Units, name: str) -> DotPlot:
    system, (across, up) = setup.system, axes_of(scene, setup, name)
    if name == SECTION:
        x = units.quantity(_column(scene, system, across.name))
    else:
        parameter = system.parameter(across.name)
        unit, factor = parameter.shown_in
        x = Quantity(parameter.label, "", unit, "text", lambda _, rows: rows[across.name] * factor)
    y = units.quantity(_column(scene, system, up.name))
    factors = x.value(system, {across.name: 1.0}), y.value(system, {up.name: 1.0})
    return DotPlot(scene.plots[name]._replace(x=x, ys=(y,)), (across, up), factors)


def when(scene: Scene, system: System, cut: Cut) -> str:
    """The moments of a cut, as they follow a verb."""
    if not cut.column:
        return f"every {phrase(cut.period, 's', 6)}" if cut.period else "once each drive period"
    name, level = crossing_words(scene, system, cut)
    return f"as {name} rises through {level}"


def crossing_words(scene: Scene, system: System, cut: Cut) -> tuple[str, str]:
    """The name of the column that a cut watches, and the level that it must rise through, as text."""
    declared, readout = (system.columns | system.extras)[cut.column], scene.readouts.get(cut.column)
    name = readout.symbol if readout and readout.symbol.isalnum() else in_sentence(declared.label)
    return name, phrase(cut.level, declared.unit, 4)
