"""A graph's curves as tables that are short enough to be listened to."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from physics.model import Array
from physics.translation import tr, translated
from scenes.declare import Quantity
from scenes.declare.quantities import TIME
from scenes.declare.text.wording import round_below, with_unit
from scenes.display.narration.curves import Curve, Scale, spoken_name
from scenes.display.narration.trends import turning_points
from scenes.series import RunPoints

USUAL_ROWS, MOST_ROWS = 20, 60
ROWS_PER_SWING = 3  # With fewer, the table could show a slower oscillation than the true one.


class Table(NamedTuple):
    """All of it is plain text, in the present language."""

    caption: str
    headings: list[str]
    rows: list[tuple[str, ...]]


def _heading(name: str, unit: str) -> str:
    return translated(with_unit(name, unit))


def _column(values: Array, scale: Scale) -> list[str]:
    return [translated(scale.bare(value)) for value in values]


def _time_step(curves: Sequence[Curve]) -> float:
    """A round step that resolves the quickest of these curves against time."""
    known = [curve.without_gaps() for curve in curves]
    swings = max((len(turning_points(curve.y)) for curve in known if len(curve.y)), default=0)
    return round_below(float(np.ptp(curves[0].x)) / max(USUAL_ROWS, ROWS_PER_SWING * (swings + 1)))


def table_of_run(run: RunPoints, curves: Sequence[Curve], figures: int) -> Table:
    """The motion at round times. If it has too many swings for one table, the latest are given.

    `curves` are the plot's x, unless that is the time, and its ys. The values come from the motion itself.
    """
    unit, factor = run.motion.units.time
    step, (start, end) = _time_step(curves), curves[0].x[[0, -1]]
    times = step * np.arange(math.ceil(start / step - 1e-9), math.floor(end / step + 1e-9) + 1)[-MOST_ROWS:]
    rows = run.motion.sample(np.minimum(times, end) / factor)
    if run.plot.twin:  # Only the plot can work its curve out.
        values = run.columns(rows)[1:]
    else:  # The plot would leave a gap wherever an angle goes round between two rows.
        values = [curve.quantity.value(run.motion.system, rows) for curve in curves]
    if not run.plot.against_time:
        values = [curve.quantity.wrapped(own) for curve, own in zip(curves, values, strict=True)]
    clock = Scale(unit, max(-math.floor(math.log10(step) + 1e-9), 0))
    columns = [_column(own, curve.scale(figures)) for curve, own in zip(curves, values, strict=True)]
    return Table(
        translated(
            tr("Every {step}, from {start} to {end}", step=clock(step), start=clock(times[0]), end=clock(times[-1]))
        ),
        [_heading(TIME.label, unit), *(_heading(curve.name, curve.quantity.unit) for curve in curves)],
        list(zip(_column(times, clock), *columns, strict=True)),
    )


def table_of_points(curve: Curve, across: Quantity, figures: int, is_line: bool) -> Table:
    """Some of a curve's own points, evenly spread among them. A line's peaks and troughs are included."""
    curve = curve.without_gaps()
    count = len(curve.x)
    chosen = np.linspace(0, count - 1, USUAL_ROWS + 1 if is_line else MOST_ROWS).round().astype(int)
    turns = turning_points(curve.y)[: MOST_ROWS - USUAL_ROWS - 1] if is_line else []
    chosen = np.array(sorted({*chosen.tolist(), *turns}))
    x_scale = Scale.of(curve.x, across.unit, figures)
    caption = tr("{name}: {number} of {total} points", name=curve.name, number=len(chosen), total=count)
    return Table(
        translated(caption),
        [_heading(spoken_name(across), across.unit), _heading(curve.name, curve.quantity.unit)],
        list(zip(_column(curve.x[chosen], x_scale), _column(curve.y[chosen], curve.scale(figures)), strict=True)),
    )
