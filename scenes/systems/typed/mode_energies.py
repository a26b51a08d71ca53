"""The plot of the energy in each normal mode of a typed system."""

from functools import partial

import numpy as np

from physics.analysis.theory import formulas
from physics.model import Array, Rows
from physics.translation import tr, tr_context
from physics.typed import Typed
from physics.typed.interface import mode_energies, why_no_mode_energies
from scenes.declare import TIME, Plot, Quantity
from scenes.declare.defaults import COLORS

MOST_MODES = 5  # have a curve each; any further ones share one


def _energy(modes: slice, system: Typed, rows: Rows) -> Array:
    if why_no_mode_energies(system):
        return np.nan * rows["t"]
    return mode_energies(system, rows)[modes].sum(axis=0)


def _obstacle(system: Typed) -> str:
    reason = why_no_mode_energies(system)
    # Translators: {reason} is a whole clause, such as "it has constraints or a free body". It could follow a colon.
    return tr("There are no normal modes, since {reason}.", reason=reason) if reason else ""


def mode_energy_plots(kind: type[Typed]) -> dict[str, Plot]:
    """The plot under its name, if the system can have two modes or more."""
    count, unit = formulas(kind())["normal_frequencies"].max_items, kind.columns["energy"].unit
    if count < 2:
        return {}
    singly = count if count <= MOST_MODES + 1 else MOST_MODES
    curves = [
        Quantity(tr("Mode {number}", number=k + 1), f"E_{k + 1}", unit, COLORS[k], partial(_energy, slice(k, k + 1)))
        for k in range(singly)
    ]
    if singly < count:
        curves.append(
            Quantity(
                tr_context("of the normal modes", "The rest"), "", unit, "muted", partial(_energy, slice(singly, None))
            )
        )
    return {"mode-energies": Plot(tr("Energy in each mode"), TIME, tuple(curves), y_includes=(0,), obstacle=_obstacle)}
