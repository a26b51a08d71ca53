"""Declarations of what is read out and plotted. The page and Matplotlib both draw from these."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from physics.step import Array
from physics.system import System

Rows = Mapping[str, Any]  # columns by name: arrays for a stretch of time, floats for one moment


class Quantity(NamedTuple):
    label: str
    symbol: str
    unit: str  # as shown
    color: str
    value: Callable[[Any, Rows], Any]  # from a scene and its rows, in the unit shown

    @property
    def name(self) -> str:
        """The shortest way to name it."""
        return self.symbol or self.label

    @property
    def title(self) -> str:
        return f"{self.label} {self.symbol}".strip()


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def shown_unit(unit: str) -> tuple[str, float]:
    """The unit in which people read an SI unit, and the factor that converts to it."""
    return ("°", 180 / math.pi) if unit == "rad" else (unit, 1.0)


def column(kind: type[System], name: str, symbol: str, color: str, label: str = "") -> Quantity:
    unit, factor = shown_unit(kind.columns[name].unit)
    return Quantity(label or kind.columns[name].label, symbol, unit, color, lambda _, rows: rows[name] * factor)


class Plot(NamedTuple):
    title: str
    x: Quantity
    ys: tuple[Quantity, ...]  # each different unit gets its own axis
    equal: bool = False  # a metre is as long on both axes
    obstacle: Callable[[Any], str] = lambda scene: ""  # why the scene cannot show this plot
    holds: tuple[float, ...] = ()  # values that the vertical axis always includes
    span: Callable[[Any], float] = lambda scene: scene.durations[1]  # s of the past that the page shows
    well: bool = False  # drawn from `Scene.well`, not from the rows


TIME = Quantity("Time", "", "s", "text", lambda _, rows: rows["t"])
KINETIC, POTENTIAL, LOST, TOTAL = ENERGIES = (
    Quantity("Kinetic", "", "J", "yellow", lambda _, rows: rows["kinetic"]),
    Quantity("Potential", "", "J", "violet", lambda _, rows: rows["potential"]),
    Quantity("Lost", "", "J", "red", lambda _, rows: rows["dissipated"]),
    Quantity("Total", "", "J", "text", lambda _, rows: rows["energy"]),
)
ENERGY_READOUTS = tuple(q._replace(label=f"{q.label} energy") for q in (KINETIC, POTENTIAL, TOTAL))
ENERGY_PLOT = Plot("Energies", TIME, ENERGIES)
SEPARATION_PLOT = Plot(
    "Separation of the twin",
    TIME,
    (Quantity("log₁₀ of the separation", "", "", "text", lambda scene, rows: scene.log_separation(rows)),),
    obstacle=lambda scene: "" if scene.twin else "To see this, tick “Run a twin” on the Compare tab.",
    span=lambda scene: 2 * scene.durations[1],
    holds=(-8, 0),  # or a slow drift would be magnified into a climb
)


def error_plot(*momenta: tuple[str, Quantity]) -> Plot:
    """The drift of energy + dissipated, and of each momentum while the system conserves it."""

    def drift(name: str, like: Quantity) -> Quantity:
        def value(scene: Any, rows: Rows) -> Array:
            conserved = name in scene.system.conserved()
            return 1e12 * scene.system.drift(rows, name) if conserved else np.full_like(rows["t"], np.nan)

        return like._replace(unit="parts in 10¹²", value=value)

    energy = ("energy", TOTAL._replace(label="Energy"))
    return Plot("Conservation error", TIME, tuple(drift(*pair) for pair in (energy, *momenta)))


def well_plot(x: Quantity) -> Plot:
    """Its three series are the fields of a `Well`, in order."""
    names = [("Potential", "violet"), ("Energy", "text"), ("Now", x.color)]
    ys = tuple(Quantity(label, "", "J", color, lambda _, rows: None) for label, color in names)
    return Plot("Effective potential", x, ys, well=True)


class Well(NamedTuple):
    """An effective potential's picture, each part as an n × 2 array."""

    curve: Array
    level: Array  # the energy line, from one turning point to the other
    now: Array


def well(
    potential: Callable[[Any], Any], domain: tuple[float, float], x: float, kinetic: float, factor: float = 1
) -> Well:
    """The part of the potential that the motion at x can reach, with its walls. `factor` scales x for display."""
    here = float(potential(x))
    level = here + kinetic
    grid = np.linspace(*domain, 721)
    reach = np.append(grid[potential(grid) <= level], x)
    at_rest = min(potential(np.clip(x + np.array([-1e-6, 1e-6]), *domain))) >= level - 1e-14 * abs(level)
    margin = max(0.3 * np.ptp(reach), (0.2 if at_rest else 0.02) * (domain[1] - domain[0]))
    xs = np.linspace(max(reach.min() - margin, domain[0]), min(reach.max() + margin, domain[1]), 161)
    heights = potential(xs)
    ends = []
    for side in (xs[xs < x][::-1], xs[xs > x]):  # walk outward to where the wall rises above the energy
        path = np.append(x, side)
        excess = potential(path) - level
        wall = int(np.argmax(excess > 0))
        ends.append(np.interp(0, excess[wall - 1 : wall + 1], path[wall - 1 : wall + 1]) if wall else path[-1])
    # A wall can be a million times higher than the well is deep.
    ceiling = level + max(2 * (level - heights.min()), float(np.median(heights)) - level)
    curve = np.column_stack([xs * factor, np.where(heights <= ceiling, heights, np.nan)])
    return Well(curve, np.array([[end * factor, level] for end in ends]), np.array([[x * factor, here]]))
