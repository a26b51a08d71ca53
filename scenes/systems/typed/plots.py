"""A typed system's quantities, and the plots that it gets without asking."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import cycle

import numpy as np

from physics.symbolic.text.spelling import point_name, pretty, symbol
from physics.translation import tr, tr_context
from physics.typed import Typed, interface
from physics.typed.interface import describe
from scenes.declare import TIME, Plot, Quantity, column
from scenes.declare.defaults import COLORS
from scenes.declare.plots import error_plot
from scenes.declare.quantities import ENERGY_QUANTITIES
from scenes.declare.timing import pilot
from scenes.systems.typed.colors import chosen_colors
from scenes.systems.typed.contact_reports import contact_plots, contact_quantities
from scenes.systems.typed.file_plots import read_plots
from scenes.systems.typed.mode_energies import mode_energy_plots
from scenes.systems.typed.potential import potential_plot

NEGLIGIBLE = 1e-7  # a change by this fraction may be only the error of the pilot run


def quantities(kind: type[Typed]) -> dict[str, Quantity]:
    """A quantity for every column. A coordinate, its rate and its momentum share a colour."""
    description = describe(kind)
    colors = dict(zip([*description.coordinates, *description.definitions, *description.variables], cycle(COLORS)))
    colors |= (chosen := chosen_colors(kind))
    for name in description.coordinates:
        colors[f"{name}_dot"] = colors[f"p_{name}"] = colors[name]
    colors |= {name: quantity.color for name, quantity in ENERGY_QUANTITIES.items()} | {
        "hamiltonian": "lime",
        "work": "brown",
    }
    colors |= dict(zip(description.point_columns, cycle(COLORS[:3])))
    colors |= {f"{name}_force": "red" for name in description.constraints}
    for body in description.bodies:  # its ω along its own axes must not be taken for its ω in the room
        parts = "1", "2", "3", "_x", "_y", "_z"
        colors |= {f"{body}_omega{part}": color for part, color in zip(parts, COLORS, strict=False)}
    colors |= dict(zip((name for name in kind.columns if name not in colors and name != "t"), cycle(COLORS[:3])))
    found = {name: column(kind, name, symbol(name), colors[name]) for name in kind.columns if name != "t"}
    for name in interface.revolving_coordinates(kind()):
        stays_overhead = np.cos(pilot(kind())[name]).max() < 0  # so it reads best from 0° to 360°
        found[name] = found[name]._replace(wraps=0 if stays_overhead else -180)
    for name in interface.redundant_forces(kind()):
        found[name] = found[name]._replace(label=tr("{force} (not unique)", force=found[name].label))
    found |= contact_quantities(description, found)
    return {name: quantity._replace(color=chosen.get(name, quantity.color)) for name, quantity in found.items()}


def moving_coordinates(kind: type[Typed]) -> list[str]:
    """The coordinates, but for any that the constraints or the contacts hold still while others move."""
    names = list(describe(kind).coordinates)
    if not (describe(kind).constraints or describe(kind).contacts):
        return names
    rows, sizes = pilot(kind()), interface.typical_sizes(kind())
    return [name for name in names if np.ptp(rows[name]) > NEGLIGIBLE * sizes[name]] or names


def _turns_back(kind: type[Typed], coordinate: str) -> bool:
    rates = pilot(kind()).get(f"{coordinate}_dot", np.zeros(1))
    return bool(min(rates.max(), -rates.min()) > NEGLIGIBLE * abs(rates).max())


@lru_cache(maxsize=8)
def _hamiltonian_differs(kind: type[Typed]) -> bool:
    """Whether H differs from T + V, as it does if a constraint moves."""
    rows = pilot(kind())
    return bool(abs(rows["energy"] - rows["hamiltonian"]).max() > 1e-9 * abs(rows["kinetic"]).max())


def has_plain_energy(kind: type[Typed]) -> bool:
    """Whether T + V is an energy that a class would know. It is not if T = L + V takes in a magnetic term."""
    return not (_hamiltonian_differs(kind) and describe(kind).may_have_velocity_dependent_force)


def energy_plot(kind: type[Typed]) -> Plot:
    description, quantities = describe(kind), dict(ENERGY_QUANTITIES)
    if any(contact.may_make_heat for contact in description.contacts.values()):
        quantities["dissipated"] = quantities["dissipated"]._replace(label=tr_context("a kind of energy", "Heat"))
        quantities["energy"] = quantities["energy"]._replace(label="T + V")
    elif not description.has_drag:
        del quantities["dissipated"]
    curves = quantities.values()
    return Plot(tr("Energies"), TIME, tuple(curve._replace(unit=kind.columns["energy"].unit) for curve in curves))


def _path_plots(kind: type[Typed], columns: Mapping[str, Quantity]) -> dict[str, Plot]:
    """The path of each point, in the plane in which it moves most. A point that keeps to an axis has none."""
    rows, found = pilot(kind()), {}
    for point in describe(kind).points:
        reach = {axis: float(np.ptp(rows[f"{point}_{axis}"])) for axis in "xyz"}
        across, up = sorted(sorted(reach, key=lambda axis: -reach[axis])[:2])
        if reach[across] and reach[up]:
            x, y = columns[f"{point}_{across}"], columns[f"{point}_{up}"]
            found[f"{point}-path"] = Plot(tr("Path of {name}", name=point_name(point)), x, (y,), equal=True)
    return found


def _against_time(quantity: Quantity) -> Plot:
    return Plot(tr("{quantity} against time", quantity=quantity.label), TIME, (quantity,))


def _first_plot(kind: type[Typed], columns: Mapping[str, Quantity]) -> dict[str, Plot]:
    """The coordinates that move and are not cyclic, against time: up to four of them, in up to two units."""
    coordinates, cyclic = moving_coordinates(kind), interface.cyclic_coordinates(kind())
    names = [name for name in coordinates if name not in cyclic] or coordinates
    if describe(kind).constraints:  # one that only ever grows, as a wheel's angle does, would flatten the others
        names = [name for name in names if _turns_back(kind, name)] or names
    if describe(kind).is_chain and len(names) > 4:  # its ends and its middle tell more than four neighbours would
        names = [names[0], names[len(names) // 2 - 1], names[-1]]
    units = list(dict.fromkeys(columns[name].si_unit for name in names))[:2]
    names = [name for name in names if columns[name].si_unit in units][:4]
    if len(names) == 1:
        return {names[0]: _against_time(columns[names[0]])}
    *others, last = map(pretty, names)
    # Translators: This lists the symbols in a plot's title, as in "x, y and z". Use a comma if "and" looks like one.
    title = tr_context("symbols", "{items} and {last}", items=", ".join(others), last=last)
    return {"coordinates": Plot(title, TIME, tuple(columns[name] for name in names))}


def _automatic_plots(kind: type[Typed], columns: Mapping[str, Quantity]) -> dict[str, Plot]:
    """The plots that every typed system has, with the two that tell most about it first."""
    description = describe(kind)
    coordinates = description.coordinates
    singly = {
        name: _against_time(columns[name]) for name in (*coordinates, *description.definitions, *description.variables)
    }
    singly |= {f"{name}_force": _against_time(columns[f"{name}_force"]) for name in description.constraints}
    phase_planes = {
        f"{name}-phase": Plot(
            tr("Phase plane of {coordinate}", coordinate=pretty(name)), columns[name], (columns[rate],)
        )
        for name, rate in zip(coordinates, description.rates, strict=False)
    }
    spins = {
        f"{name}-spin": Plot(
            tr("ω of {name}", name=point_name(name)), TIME, tuple(columns[f"{name}_omega{k}"] for k in "123")
        )
        for name in description.bodies
    }
    well = potential_plot(kind, columns, tr("Hamiltonian") if _hamiltonian_differs(kind) else tr("Energy"))
    potential, energies = {"potential": well} if well else {}, {"energies": energy_plot(kind)}
    if potential and not interface.driven_coordinates(kind()):
        second = potential
    elif len(coordinates) != 1 and has_plain_energy(kind):
        second = energies
    else:
        second = phase_planes
    momenta = {f"p_{name}": columns[f"p_{name}"] for name in coordinates}
    conserved = kind().conserved()
    conserved_momenta = {name: momentum for name, momentum in momenta.items() if name in conserved}
    hamiltonian_and_energy = columns["hamiltonian"], columns["energy"]._replace(label="T + V")
    return {
        **(_first_plot(kind, columns) if coordinates else spins),
        **second,
        **{name: plot for name, plot in singly.items() if name not in second},
        **phase_planes,
        **potential,
        **contact_plots(description, columns),
        **_path_plots(kind, columns),
        **energies,
        **spins,
        **mode_energy_plots(kind),
        "hamiltonian": Plot(tr("Hamiltonian and energy"), TIME, hamiltonian_and_energy),
        **{name: Plot(momentum.label, TIME, (momentum,)) for name, momentum in momenta.items()},
        "error": error_plot(conserved_momenta, tr("Balance of H")),
    }


def all_plots(kind: type[Typed], columns: Mapping[str, Quantity]) -> dict[str, Plot]:
    """The file's plots and then the automatic ones. Where two have the same title, the second gains its name."""
    found = read_plots(kind, columns)
    found |= {name: plot for name, plot in _automatic_plots(kind, columns).items() if name not in found}
    titles = [plot.title for plot in found.values()]
    return {
        name: plot._replace(title=plot.title + f" ({name})") if plot.title in titles[:k] else plot
        for k, (name, plot) in enumerate(found.items())
    }
