"""The readouts and plots of a scene that names none: every column, each in a colour of its own."""

from itertools import cycle

from physics.model import System, capabilities
from scenes.declare.plots import ENERGY_PLOT, Plot, error_plot
from scenes.declare.quantities import ENERGIES, TIME, Quantity, column

COLORS = "sky", "pink", "orange", "green", "teal", "blue", "brown", "lime"  # those that the energies leave


def quantities(kind: type[System]) -> dict[str, Quantity]:
    colors = cycle(COLORS)
    names = [name for name in kind.columns if name != "t"]
    return {
        name: column(kind, name, color=ENERGIES[name].color if name in ENERGIES else next(colors)) for name in names
    }


def energies(kind: type[System]) -> Plot | None:
    present = tuple(quantity for name, quantity in ENERGIES.items() if name in kind.columns)
    return ENERGY_PLOT._replace(ys=present) if present else None


def plots(kind: type[System]) -> dict[str, Plot]:
    """Each column against time, with the phase plane of the first two in second place."""
    own = {name: quantity for name, quantity in quantities(kind).items() if name not in ENERGIES}
    found = [(name.replace("_", "-"), Plot(quantity.label, TIME, (quantity,))) for name, quantity in own.items()]
    if len(own) > 1:
        x, y, *_ = own.values()
        found.insert(1, ("phase", Plot(f"{y.label} against {x.label.lower()}", x, (y,))))
    if plot := energies(kind):
        found.append(("energies", plot))
    if "energy" in (conserved := capabilities.conserved(kind())):
        found.append(("error", error_plot({name: own[name] for name in conserved if name in own})))
    return dict(found)
