"""Puts a recording on a model's clock, beside the quantities that its columns are matched to."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..model import Array, Rows, System
from ..model.names import shown
from ..model.recording import MeasuredColumn, Recording
from ..translation import tr
from .observables import Observable, dimension_of_unit, observable
from .settings import FitSettings
from .strays import strays

MAX_MATCHES = 12
LEAST_ROWS = 3


class Channel(NamedTuple):
    """One matched column."""

    column: MeasuredColumn
    observable: Observable
    wraps: bool  # whether it is an angle that counts only within a turn, in the data or in the model

    @property
    def unit(self) -> str:
        """The SI unit. A column that has none is taken to be in that of its expression."""
        return self.observable.unit or self.column.unit


def _channel(kind: type[System], column: MeasuredColumn, expression: str) -> Channel:
    quantity = observable(kind, expression)
    are_both_known = column.unit and quantity.unit and column.unit != quantity.unit
    if are_both_known and dimension_of_unit(column.unit) != dimension_of_unit(quantity.unit):
        raise ValueError(
            tr(
                "the column {column} is in {column_unit}, but {quantity} is in {unit}; match it to a quantity of its "
                "own kind, or give the column another unit",
                column=shown(column.name),
                column_unit=column.file_unit or column.unit,
                quantity=shown(quantity.text),
                unit=quantity.unit,
            )
        )
    known = column.values[np.isfinite(column.values)]
    is_within_a_turn = known.size > 1 and np.ptp(known) < 1.25 * math.tau  # Noise may carry it a little beyond.
    jumps = (changes := abs(np.diff(known)))[changes > math.pi]
    # A wide swing that is seldom sampled jumps too, but by little more than half a turn.
    has_jumps = is_within_a_turn and jumps.size and np.median(jumps) > 1.4 * math.pi
    return Channel(column, quantity, quantity.unit == "rad" and bool(has_jumps or "atan2" in quantity.text))


def within_half_turn(angles: Array) -> Array:
    """The same directions, from −π to π."""
    return (angles + math.pi) % math.tau - math.pi


class Overlay:
    """The rows of a recording that some settings use. Its arrays have a row for each match, in SI units."""

    def __init__(self, kind: type[System], recording: Recording, settings: FitSettings) -> None:
        """A ValueError says why the settings do not suit this kind of system, or this recording."""
        if not 1 <= len(settings.matches) <= MAX_MATCHES:
            raise ValueError(
                tr("match from 1 to {limit} columns of the data to quantities of the model", limit=MAX_MATCHES)
            )
        self.recording, self.settings = recording, settings
        self.channels = [_channel(kind, recording.column(one.column), one.expression) for one in settings.matches]
        self.zeros = np.array([match.zero for match in settings.matches], dtype=float)
        measured = np.array([channel.column.values for channel in self.channels])
        since = -math.inf if settings.since is None else settings.since
        until = math.inf if settings.until is None else settings.until
        is_chosen = (recording.t >= since) & (recording.t <= until)
        is_stray = np.array([strays(one.column.values, math.tau if one.wraps else None) for one in self.channels])
        self.stray_times = [recording.t[flags & is_chosen] for flags in is_stray]  # s, of each match's values left out
        measured[is_stray] = np.nan
        self.is_used = is_chosen & np.isfinite(measured).any(axis=0)  # for each of the recording's rows
        self.measured = measured[:, self.is_used]  # as the instrument read them, with NaN for a gap
        for channel, values in zip(self.channels, self.measured, strict=True):
            if np.isfinite(values).sum() < LEAST_ROWS:
                raise ValueError(
                    tr(
                        "the column {column} has too few values in the chosen time; the data run from {first:.6g} to "
                        "{last:.6g} s, so choose a longer stretch of them",
                        column=shown(channel.column.name),
                        first=recording.t[0],
                        last=recording.t[-1],
                    )
                )
        self.origin = float(recording.t[self.is_used][0])  # s: the time on the file's clock at which the model starts
        self.t = recording.t[self.is_used] - self.origin  # s, on the model's clock

    def predicted(self, system: System, rows: Rows) -> Array:
        """Each match's expression in these rows of a motion, without its zero."""
        return np.array([channel.observable.values(system, rows) for channel in self.channels])

    def differences(self, measured: Array, model: Array) -> Array:
        """The data less the model, both with a row for each match. An angle that wraps goes the short way round."""
        wraps = np.array([channel.wraps for channel in self.channels])
        differences = measured - model
        differences[wraps] = within_half_turn(differences[wraps])
        return differences

    def residuals(self, system: System, sample: Callable[[Array], Rows], which: slice = slice(None)) -> Array:
        """The data less the model and its zeros, in some of the rows. `sample` gives the motion at any times."""
        model = self.predicted(system, sample(self.t[which])) + self.zeros[:, None]
        return self.differences(self.measured[:, which], model)


def rms(residuals: Array) -> Array:
    """The root mean square of each row, without its gaps."""
    is_known = np.isfinite(residuals)
    return np.sqrt((np.where(is_known, residuals, 0) ** 2).sum(axis=-1) / np.maximum(is_known.sum(axis=-1), 1))
