"""A typed system's quantities and plots: those that its file asks for, and those that come by themselves."""

import math
import re
from functools import lru_cache
from itertools import cycle

import numpy as np

from physics.model import Array, Rows
from physics.model.names import listed
from physics.symbolic.algebra.terms import Term
from physics.symbolic.entries import Entry, hyphenated
from physics.symbolic.text.spelling import canonical, pretty, symbol
from physics.typed import Typed
from physics.typed.dynamics.symmetry import goes_round, symmetry
from physics.typed.theory.reduced import Reduced
from physics.typed.theory.swing import obstacle
from scenes.declare import TIME, Plot, Quantity, column
from scenes.declare.defaults import COLORS
from scenes.declare.plots import COMPARING_PLOTS, error_plot, well_plot
from scenes.declare.quantities import ENERGIES
from scenes.declare.text.wording import shown_unit
from scenes.declare.timing import pilot
from scenes.declare.well import Well, well
from scenes.systems.typed import laws

MAX_PLOTS, MAX_CURVES = 20, 8
Quantities = dict[str, Quantity]


def quantities(kind: type[Typed]) -> Quantities:
    """Every column. A coordinate, its rate and its momentum share a colour."""
    names, colors = kind.equations.names, cycle(COLORS)
    color = {name: next(colors) for name in (*names, *kind.equations.definition.defined)}
    color |= {form.format(name): color[name] for name in names for form in ("{}_dot", "p_{}")}
    color |= {name: quantity.color for name, quantity in ENERGIES.items()} | {"hamiltonian": "lime", "work": "brown"}
    color |= dict(zip(kind.equations.definition.parts, cycle(COLORS[:3])))
    found = {name: column(kind, name, symbol(name), color[name]) for name in kind.columns if name != "t"}
    for name, round_ in zip(names, goes_round(kind()), strict=True):
        is_overhead = np.cos(pilot(kind())[name]).max() < 0
        found[name] = found[name]._replace(wraps=(0 if is_overhead else -180) if round_ else None)
    return found


@lru_cache(maxsize=8)
def _hamiltonian_differs(kind: type[Typed]) -> bool:
    """From T + V."""
    rows = pilot(kind())
    return bool(abs(rows["energy"] - rows["hamiltonian"]).max() > 1e-9 * abs(rows["kinetic"]).max())


def has_plain_energy(kind: type[Typed]) -> bool:
    """T = L + V takes in a magnetic or Coriolis term, and T + V is then no energy that a class would know."""
    return not (_hamiltonian_differs(kind) and kind.equations.is_velocity_dependent)


def energies(kind: type[Typed]) -> Plot:
    has_drag = kind.equations.dissipation.number != 0
    curves = [quantity for name, quantity in ENERGIES.items() if has_drag or name != "dissipated"]
    return Plot("Energies", TIME, tuple(curve._replace(unit=kind.columns["energy"].unit) for curve in curves))


# The effective potential


@lru_cache(maxsize=4)
def _domain(system: Typed, index: int) -> tuple[float, float]:
    seen, reduced = pilot(system)[system.equations.names[index]], Reduced(system)
    low, high = float(seen.min()), float(seen.max())
    if goes_round(system)[index]:
        low, high = (
            (-math.pi, math.pi)
            if low < -3 or high > 3 or high - low > 3
            else (min(low - 3, -math.pi), max(high + 3, math.pi))
        )
    else:
        width = 1.5 * (high - low) if high - low > 1e-6 * system.typical[index] else float(system.typical[index])
        low, high = low - width, high + width
    if not np.isfinite(reduced.energy(np.zeros(1))[0]):  # a wall at zero, with nothing real beyond it
        is_angle = system.columns[system.equations.names[index]].unit == "rad" and abs(seen).max() < math.pi
        far = math.pi if is_angle else max(abs(low), abs(high))
        low, high = sorted(math.copysign(end * far, seen[0]) for end in (1e-4, 1 - 1e-4))
    return low, high


def _well(system: Typed, now: Rows) -> Well:
    names = system.equations.names
    reduced = Reduced(system, np.array([now[f"p_{name}"] for name in names]))
    (index,) = reduced.kept
    (low, high), x = _domain(system, index), now[names[index]]
    x = math.remainder(x, math.tau) if goes_round(system)[index] else x

    def potential(place: Array | float) -> Array:
        return np.nan_to_num(reduced.energy(np.asarray(place)[None])[0], nan=1e300, posinf=1e300, neginf=1e300)

    kinetic = max(now["hamiltonian"] - float(potential(x)), 0)
    return well(
        potential, (min(low, x), max(high, x)), x, kinetic, shown_unit(system.columns[names[index]].unit).factor
    )


def _well_plot(kind: type[Typed], own: Quantities) -> dict[str, Plot]:
    if obstacle(kind()):
        return {}
    index = symmetry(kind()).ignorable.index(False)

    def in_the_way(system: Typed) -> str:
        reason = obstacle(system) or "another coordinate is cyclic" * symmetry(system).ignorable[index]
        return reason and f"There is no effective potential, since {reason}."

    level = "Hamiltonian" if _hamiltonian_differs(kind) else "Energy"
    plot = well_plot(own[kind.equations.names[index]], _well, kind.columns["energy"].unit, level)
    return {"potential": plot._replace(obstacle=in_the_way)}


# The file's own


def _curve(kind: type[Typed], own: Quantities, entry: Entry, color: str) -> Quantity:
    with entry.place():
        text = " ".join(entry.text().split())
    if (name := canonical(text[:100])) in own or name == "t":
        return own.get(name, TIME)
    term, dimension = kind.equations.scope.read(entry)
    unit, factor = shown_unit(dimension.unit if dimension else "")

    def value(system: Typed, rows: Rows, term: Term = term) -> Array:
        values = system.on([term], rows)[0] * factor
        return np.where(np.isfinite(values), values, np.nan)

    label = re.sub(r"[^\W\d]\w*", lambda found: pretty(found[0]), text).replace("-", "−")
    return Quantity(label if len(label) < 32 else f"{label[:30]}…", "", unit, color, value)


def _several(entry: Entry) -> list[Entry]:
    entries = [entry.under(k) for k in range(len(entry.value))] if isinstance(entry.value, list) else [entry]
    with entry.place():
        if not 1 <= len(entries) <= MAX_CURVES:
            raise ValueError(f'it needs 1 to {MAX_CURVES} curves, like {{ x = "theta", y = ["kinetic", "potential"] }}')
    return entries


def _typed_plot(kind: type[Typed], own: Quantities, name: str, entry: Entry) -> Plot:
    with entry.place():
        if name in COMPARING_PLOTS:
            raise ValueError(f"every system has a plot named {name}; give this one another name")
    fields = (
        entry.fields(["x", "y", "formula", "over", "title", "equal"]) if isinstance(entry.value, dict) else {"y": entry}
    )
    across, up, formulas = fields.get("x"), fields.get("y", Entry([], entry.keys)), fields.get("formula")
    with entry.place():
        if (formulas and not across) or ("over" in fields and not formulas):
            raise ValueError('a formula needs a constant or a start as x, like { x = "w", formula = "amplitude" }')
    entries = _several(up) if "y" in fields or not formulas else []
    ys = [_curve(kind, own, one, "") for one in entries]
    spare = cycle([color for color in COLORS if color not in {y.color for y in ys}] or COLORS)
    ys = [
        y if y.color and y.color not in {z.color for z in ys[:k]} else y._replace(color=next(spare))
        for k, y in enumerate(ys)
    ]
    with up.place():
        if len({y.unit for y in ys}) > 2:
            raise ValueError("its curves are in more than two units; split it in two")
    x = TIME if not across else _curve(kind, own, across, "text") if ys else laws.across(kind, across)
    title = fields["title"].label() if "title" in fields else name[0].upper() + name[1:].replace("-", " ")
    is_map = bool(ys) and all(quantity.unit == "m" for quantity in (x, *ys))
    plot = Plot(title, x, tuple(ys), equal=fields["equal"].flag() if "equal" in fields else is_map)
    if not (formulas and across):
        return plot
    with across.place():
        if ys and canonical(across.text().strip()) not in kind.starts():
            raise ValueError("beside a y, a formula needs a coordinate or a rate as x")
    return laws.with_laws(kind, plot, across, _several(formulas), fields.get("over"))


# All of them


def _paths(kind: type[Typed], own: Quantities) -> dict[str, Plot]:
    """Each point's, in the plane in which it moves most."""
    rows, found = pilot(kind()), {}
    for point in kind.equations.definition.points:
        reach = {axis: float(np.ptp(rows[f"{point}_{axis}"])) for axis in "xyz"}
        across, up = sorted(sorted(reach, key=lambda axis: -reach[axis])[:2])
        if reach[across] and reach[up]:
            found[f"{point}-path"] = Plot(
                f"Path of {pretty(point)}", own[f"{point}_{across}"], (own[f"{point}_{up}"],), equal=True
            )
    return found


def _automatic(kind: type[Typed], own: Quantities) -> dict[str, Plot]:
    names, defined = kind.equations.names, kind.equations.definition.defined
    alone = {name: Plot(f"{own[name].label} against time", TIME, (own[name],)) for name in (*names, *defined)}
    moving = [name for name, cyclic in zip(names, symmetry(kind()).cyclic, strict=True) if not cyclic] or names
    together = [own[name] for name in moving if own[name].unit in list({own[n].unit: 0 for n in moving})[:2]][:4]
    if len(together) > 1:
        first = {
            "coordinates": Plot(
                listed([pretty(name) for name in moving if own[name] in together]), TIME, tuple(together)
            )
        }
    else:
        first = {moving[0]: alone[moving[0]]}
    phases = {f"{n}-phase": Plot(f"Phase plane of {pretty(n)}", own[n], (own[f"{n}_dot"],)) for n in names}
    potential, is_driven = _well_plot(kind, own), any(symmetry(kind()).driven)
    others = {"energies": energies(kind)} if len(names) > 1 and has_plain_energy(kind) else phases
    second = potential if potential and not is_driven else others
    momenta = {f"p_{name}": own[f"p_{name}"] for name in names}
    held = {name: momentum for name, momentum in momenta.items() if name in kind().conserved()}
    return {
        **first,
        **second,
        **{name: plot for name, plot in alone.items() if name not in second},
        **phases,
        **potential,
        **_paths(kind, own),
        "energies": energies(kind),
        "hamiltonian": Plot(
            "Hamiltonian and energy", TIME, (own["hamiltonian"], own["energy"]._replace(label="T + V"))
        ),
        **{name: Plot(momentum.label, TIME, (momentum,)) for name, momentum in momenta.items()},
        "error": error_plot(held, "Balance of H"),
    }


def plots(kind: type[Typed], own: Quantities) -> dict[str, Plot]:
    """The first two open."""
    table = kind.equations.definition.entry("plots").table("plot", hyphenated, MAX_PLOTS)
    found = {name: _typed_plot(kind, own, name, entry) for name, entry in table.items()}
    found |= {name: plot for name, plot in _automatic(kind, own).items() if name not in found}
    titles = [plot.title for plot in found.values()]  # a menu goes by these, so they must differ
    return {
        name: plot._replace(title=f"{plot.title} ({name})") if plot.title in titles[:k] else plot
        for k, (name, plot) in enumerate(found.items())
    }
