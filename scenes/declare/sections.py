"""Where a system's Poincaré section is cut, and what is on its axes and on its bifurcation diagram's."""

from functools import lru_cache
from typing import NamedTuple

from physics.analysis.chaos.cut import Cut
from physics.model import System, capabilities
from physics.model.parameters import Parameter
from physics.solver.scales import scales
from scenes.declare.timing import pilot


class Axis(NamedTuple):
    name: str  # of a column, or of the parameter that a diagram varies
    ends: tuple[float, float] | None = None  # in SI; None fits the points, or takes the parameter's slider

    def __str__(self) -> str:
        return f"{self.name}={self.ends[0]!r}:{self.ends[1]!r}" if self.ends else self.name


class Section(NamedTuple):
    cut: Cut
    across: str
    up: str


def column_as_number(system: System, name: str) -> Parameter:
    """For reading a value of it."""
    column = (system.columns | system.extras)[name]
    return Parameter(column.label, column.unit)


def usual_level(system: System, name: str) -> float:
    """Zero, unless the motion stays clear of that."""
    seen = pilot(system).get(name)
    return (
        0.0
        if seen is None or name in capabilities.whole_turns(system) or seen.min() <= 0 <= seen.max()
        else _round(seen.mean())
    )


def usual_period(system: System) -> float:
    """A fraction of a cycle (s)."""
    return _round(2 / scales(system).rate)


def _round(value: float) -> float:
    return float(f"{value:.3g}")


@lru_cache(maxsize=8)
def usual_section(system: System) -> Section:
    """With the drive, if there is one. Else one coordinate passes a level, and the next and its momentum are shown."""
    columns, usual = system.columns, type(system)()  # the cut must not move with the start
    names = [name for name in columns if f"{name}_dot" in columns]
    first, *others = sorted(names, key=lambda name: f"p_{name}" in capabilities.conserved(usual)) or [""]
    plane = (first, f"{first}_dot") if first else (*list(columns)[1:], "t", "t")[:2]
    if capabilities.drive_period(system):
        return Section(Cut(), *plane)
    if not others:
        return Section(Cut(period=usual_period(usual)), *plane)
    cut, shown = (others[0], first) if f"p_{others[0]}" in capabilities.conserved(usual) else (first, others[0])
    return Section(Cut(cut, usual_level(usual, cut)), shown, _partner(system, shown))


def _partner(system: System, name: str) -> str:
    """A coordinate's momentum, or else its rate; or nothing."""
    return next((other for other in (f"p_{name}", f"{name}_dot") if other in system.columns), "")


def plane_for(system: System, usual: Section, cut: Cut) -> tuple[str, str]:
    """The usual axes, unless the cut holds one of them still."""
    if cut.column not in (usual.across, usual.up):
        return usual.across, usual.up
    freed, other = usual.cut.column, usual.up if cut.column == usual.across else usual.across
    return (freed, _partner(system, freed) or other) if freed else ("t", other)
