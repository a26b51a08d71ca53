"""The readouts and plots of a scene that names none: every column, each in a colour of its own."""

from itertools import cycle

from physics.model import System, capabilities
from physics.translation import in_sentence, tr
from scenes.declare.plots import ENERGY_PLOT, Plot, error_plot
from scenes.declare.quantities import ENERGY_QUANTITIES, TIME, Quantity, column

COLORS = "sky", "pink", "orange", "green", "teal", "blue", "brown", "lime"  # those that the energies do not use


def quantities(kind: type[System]) -> dict[str, Quantity]:
    """A quantity for each column but the time."""
    colors = cycle(COLORS)
    found = {}
    for name in kind.columns:
        if name != "t":
            color = ENERGY_QUANTITIES[name].color if name in ENERGY_QUANTITIES else next(colors)
            found[name] = column(kind, name, color=color)
    return found


def energies(kind: type[System]) -> Plot | None:
    """The plot of those of the energies that the system has as columns, or None if it has none."""
    present = tuple(quantity for name, quantity in ENERGY_QUANTITIES.items() if name in kind.columns)
    return ENERGY_PLOT._replace(ys=present) if present else None


def plots(kind: type[System]) -> dict[str, Plot]:
    """A plot of each column against time, with the phase plane of the first two in second place."""
    own = {name: quantity for name, quantity in quantities(kind).items() if name not in ENERGY_QUANTITIES}
    found = [(name.replace("_", "-"), Plot(quantity.label, TIME, (quantity,))) for name, quantity in own.items()]
    if len(own) > 1:
        x, y, *_ = own.values()
        # Translators: This is the title of a graph. Each field is the name or the symbol of a quantity.
        title = tr("{y} against {x}", y=y.label, x=in_sentence(x.label))
        found.insert(1, ("phase", Plot(title, x, (y,))))
    if plot := energies(kind):
        found.append(("energies", plot))
    if "energy" in (conserved := capabilities.conserved(kind())):
        found.append(("error", error_plot({name: own[name] for name in conserved if name in own})))
    return dict(found)
