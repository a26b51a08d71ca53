"""How a `Run` shows itself in a terminal or a notebook: as a short table, or as a quick plot."""

import textwrap
from collections.abc import Sequence
from typing import Any

from ..model import Rows, System
from ..model.column_table import END_ROWS, column_table, end_indices
from ..model.tables import document

TEXT_COLUMNS = 7  # so that a line has under 88 characters


def _unit(system: System, name: str) -> str:
    column = (system.columns | system.extras).get(name)
    return column.unit if column else ""


def units(system: System, run: Rows) -> dict[str, str]:
    """The SI unit of each column, keyed by its name."""
    return {name: _unit(system, name) for name in run}


def _cells(system: System, run: Rows, names: Sequence[str]) -> list[list[str]]:
    """The names, the units, and the first and last rows."""
    shown = end_indices(len(run["t"]), END_ROWS)
    body = [["…" if row is None else f"{run[name][row]:.5g}" for name in names] for row in shown]
    return [list(names), [_unit(system, name) for name in names], *body]


def text_table(system: System, run: Rows) -> str:
    """The first few columns as plain text, and the names of the others."""
    names = list(run)
    cells = _cells(system, run, names[:TEXT_COLUMNS])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) for row in cells]
    others = textwrap.wrap(f"Also: {', '.join(names[TEXT_COLUMNS:])}", 88) if names[TEXT_COLUMNS:] else []
    summary = f"A run of the {system.name}: {len(run['t']):,} rows, {len(run)} columns"
    return "\n".join([summary, *lines, *others])


def notebook_table(system: System, run: Rows) -> str:
    """The first and last rows, for a notebook."""
    title = f"{system.display_title()}: a run of {len(run['t']):,} rows and {len(run)} columns"
    return document(title, column_table(run, units(system, run)))


def plot(system: System, run: Rows, names: Sequence[str], x: str) -> Any:
    """Draw each of these columns against `x`, one above another. Returns Matplotlib's axes."""
    across, curves = run[x], [run[name] for name in names]  # an unknown name is refused before a figure is made
    try:
        from matplotlib import pyplot
    except ImportError:
        raise ValueError("run.plot() needs Matplotlib; install it with: pip install matplotlib") from None

    def label(name: str) -> str:
        return f"{name} ({_unit(system, name)})".removesuffix(" ()")

    size = 7, 2.4 + 1.3 * len(names)  # inches
    figure, grid = pyplot.subplots(len(names), sharex=True, squeeze=False, figsize=size, layout="constrained")
    for axes, name, curve in zip(grid[:, 0], names, curves, strict=True):
        axes.plot(across, curve, color="black", linewidth=1)
        axes.set_ylabel(label(name))
        axes.grid(alpha=0.4)
    grid[-1, 0].set_xlabel(label(x))
    used = {name: system.values[name] for name in system.parameters() if name not in system.unused()}
    values = ", ".join(
        f"{name}={value if isinstance(value, str) else format(value, '.4g')}" for name, value in used.items()
    )
    figure.suptitle(textwrap.fill(f"Simulated {system.name}, in SI units: {values}", 100), fontsize=8)
    return grid[:, 0]
