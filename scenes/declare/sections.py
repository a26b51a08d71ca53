"""Where a system's Poincaré section is cut, and what is on its axes and on its bifurcation diagram's."""

from functools import lru_cache
from typing import NamedTuple

from physics.analysis.chaos.cut import Cut
from physics.model import System, capabilities
from physics.model.parameters import Parameter
from physics.solver.scales import scales
from scenes.declare.timing import pilot


class Axis(NamedTuple):
    """One axis of a section or of a bifurcation diagram. As text, it is what a file would say."""

    name: str  # the name of a column, or of the parameter that a diagram varies
    ends: tuple[float, float] | None = None  # in SI; None fits the points, or takes the parameter's slider

    def __str__(self) -> str:
        return f"{self.name}={self.ends[0]!r}:{self.ends[1]!r}" if self.ends else self.name


class Section(NamedTuple):
    """Where a section is cut, and the columns on its two axes."""

    cut: Cut
    across: str
    up: str


def column_as_number(system: System, name: str) -> Parameter:
    """A column described as a parameter, so that a value of it can be read and checked like one."""
    column = (system.columns | system.extras)[name]
    return Parameter(column.label, column.unit)


def usual_level(system: System, name: str) -> float:
    """The level at which to cut a column: zero, or its mean if the motion stays clear of zero."""
    seen = pilot(system).get(name)
    if seen is None or name in capabilities.whole_turns(system) or seen.min() <= 0 <= seen.max():
        return 0.0
    return _round(seen.mean())


def usual_period(system: System) -> float:
    """The interval at which to sample a motion that has no other cut (s). It is about a third of a cycle."""
    return _round(2 / scales(system).rate)


def _round(value: float) -> float:
    return float(f"{value:.3g}")


@lru_cache(maxsize=8)
def usual_section(system: System) -> Section:
    """The section of a scene that declares none.

    A driven system is cut once in each period of its drive. Otherwise the cut is where one coordinate passes a level,
    and the axes are the next coordinate and its momentum.
    """
    columns, usual = system.columns, type(system)()  # the defaults decide, since the cut must not move with the start
    conserved = capabilities.conserved(usual)
    coordinates = [name for name in columns if f"{name}_dot" in columns]
    coordinates.sort(key=lambda name: f"p_{name}" in conserved)  # the cyclic ones go last
    fixed = [name for name, parameter in system.parameters().items() if not parameter.has_slider]
    coordinates = [name for name in coordinates if name not in fixed] or coordinates  # constraints fix the others
    if coordinates:
        across, up = coordinates[0], f"{coordinates[0]}_dot"
    else:
        across, up, *_ = [*(name for name in columns if name != "t"), "t", "t"]
    if capabilities.drive_period(system):
        return Section(Cut(), across, up)
    if len(coordinates) < 2:
        return Section(Cut(period=usual_period(usual)), across, up)
    first, second, *_ = coordinates
    cut, shown = (second, first) if f"p_{second}" in conserved else (first, second)
    return Section(Cut(cut, usual_level(usual, cut)), shown, _partner(system, shown))


def _partner(system: System, name: str) -> str:
    """The column of a coordinate's momentum, or else of its rate, or "" if it has neither."""
    return next((other for other in (f"p_{name}", f"{name}_dot") if other in system.columns), "")


def plane_for(system: System, usual: Section, cut: Cut) -> tuple[str, str]:
    """The columns on the axes for this cut. They are the usual ones, unless the cut holds one of those still."""
    held = capabilities.event_counts(system)[cut.event].fixes if cut.event else cut.column
    if held not in (usual.across, usual.up):
        return usual.across, usual.up
    freed = usual.cut.column  # the usual cut held this one still, so it can take the place of the one that now is
    other = usual.up if held == usual.across else usual.across
    return (freed, _partner(system, freed) or other) if freed else ("t", other)
