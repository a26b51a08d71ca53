"""Works out which of a system's columns the matched data give, so that they can lie on the scene's own plots.

A match gives the column that it names. If it is a function of one column or one coordinate alone, as `-theta` and a
bob's x are, it gives that too, provided that the function is monotone wherever the model goes. A coordinate's slope
gives its rate. A rate gives no coordinate, since its integral has an unknown constant, and drifts.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from physics.fitting.configurations import configurations_of
from physics.fitting.observables import Observable
from physics.fitting.overlay import Overlay
from physics.model import Array, Rows, System
from physics.numerics import seeded_random
from physics.solver.scales import scales
from scenes.declare.timing import pilot

# A function is tabulated this many of the model's ranges from their middle: finely there, and coarsely far away.
OFFSETS = np.sinh(np.linspace(-10, 10, 1001))
ROUNDING = 1e-11  # of a function's value; a smaller change does not show that it depends on a variable
SMOOTHING = 0.25  # rad of the fastest motion on each side of a slope, which makes that about 0.5% too small
LONGEST_WINDOW = 2.5  # usual windows of a slope; a longer one has a gap in it

Function = Callable[[Rows], Array]


def _unwrapped(angles: Array) -> Array:
    is_known, result = np.isfinite(angles), angles.copy()
    result[is_known] = np.unwrap(angles[is_known])
    return result


def _inverse(x: Array, y: Array, visited: Array, values: Array) -> Array | None:
    """Where a table of y against x has these values, on the monotone branch that holds all the `visited` x."""
    directions = np.sign(np.diff(y))
    first, last = max(x.searchsorted(visited.min()) - 1, 0), x.searchsorted(visited.max(), "right")
    direction = directions[first]
    if abs(direction) != 1 or (directions[first:last] != direction).any():
        return None
    turns = np.flatnonzero(directions != direction)
    branch = slice(turns[turns < first].max(initial=-1) + 1, turns[turns >= last].min(initial=len(x)) + 1)
    return np.interp(direction * values, direction * y[branch], x[branch], left=np.nan, right=np.nan)


def _solved(function: Function, typical: Rows, names: Sequence[str], values: Array) -> dict[str, Array]:
    """The variable that gives a function these values, keyed by its name. It is empty unless there is just one."""
    sizes = {name: np.ptp(typical[name]) or abs(typical[name][0]) or 1.0 for name in names}
    # A moment of the motion may be a special one, such as an equilibrium, so this is a little off it.
    general = {name: column[-1] for name, column in typical.items()}
    for name, share in zip(names, seeded_random(len(names)), strict=True):
        general[name] += 0.1 * (1 + share) * sizes[name]

    def at(changed: Rows, count: int) -> Array:
        return function({name: np.full(count, value) for name, value in general.items()} | dict(changed))

    nudges = np.eye(len(names) + 1)
    nudged = at({name: general[name] + 0.1 * sizes[name] * nudges[k] for k, name in enumerate(names)}, len(nudges))
    (variables,) = np.nonzero(~(abs(nudged[:-1] - nudged[-1]) <= ROUNDING * abs(nudged[-1])))
    if len(variables) != 1 or (name := names[variables[0]]) == "t":
        return {}
    x = typical[name].mean() + sizes[name] * OFFSETS
    found = _inverse(x, at({name: x}, len(x)), typical[name], values)
    return {} if found is None else {name: found}


def _implied(quantity: Observable, system: System, values: Array) -> Iterator[dict[str, Array]]:
    """What these values of a quantity say of the column, and then of the coordinate, on which alone it depends."""
    typical = pilot(system)
    space = configurations_of(system, typical)

    def of_columns(rows: Rows) -> Array:
        return quantity.values(system, rows)

    def of_coordinates(rows: Rows) -> Array:
        return space.value(quantity, space.rows(rows["t"], space.coordinates(rows)))

    smooth = [name for name, column in system.columns.items() if not column.whole]
    coordinates = [name for name in space.names if name in typical]
    for function, names in ((of_columns, smooth), (of_coordinates, ["t", *coordinates])):
        try:
            with np.errstate(all="ignore"):
                found = _solved(function, typical, names, values)
        except ValueError:  # The model has no value at some of the places that were tried.
            continue
        yield found


def measured_columns(overlay: Overlay, system: System) -> dict[str, Array]:
    """The time and every column that the data give, in the overlay's rows and with NaN for a gap."""
    named: dict[str, Array] = {}
    implied: dict[str, Array] = {}
    for channel, measured, zero in zip(overlay.channels, overlay.measured, overlay.zeros, strict=True):
        quantity, values = channel.observable, _unwrapped(measured - zero) if channel.wraps else measured - zero
        if quantity.column:
            named[quantity.column] = values
        if quantity.column not in system.state_names:
            for found in _implied(quantity, system, values):
                implied = found | implied
    return implied | named | {"t": overlay.t}


def _slopes(t: Array, values: Array, reach: float) -> Array:
    """The slope at each row, between the means of the rows within `reach` (s) before it and after it."""
    slopes, rows = np.full(len(t), np.nan), np.flatnonzero(np.isfinite(values))
    if len(rows) < 3:
        return slopes
    t, values = t[rows], values[rows]
    side = int(np.clip(reach / np.median(np.diff(t)), 1, (len(t) - 1) // 2))

    def change(column: Array) -> Array:
        totals = np.append(0, np.cumsum(column - column.mean()))
        sums = totals[side:] - totals[:-side]
        return sums[side + 1 :] - sums[: -side - 1]

    windows = t[2 * side :] - t[: -2 * side]
    slopes[rows[side:-side]] = np.where(
        windows <= LONGEST_WINDOW * np.median(windows), change(values) / change(t), np.nan
    )
    return slopes


def differentiated(columns: Rows, system: System) -> dict[str, Array]:
    """The rates that were not measured, from the slopes of the columns that were."""
    names = [name for name in columns if f"{name}_dot" in system.columns and f"{name}_dot" not in columns]
    reach = SMOOTHING / scales(system).rate if names else 0.0
    return {f"{name}_dot": _slopes(columns["t"], columns[name], reach) for name in names}
