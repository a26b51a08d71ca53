"""Writes a fit as CSV: each row that was used, with the data, the model and the residual of every match."""

from collections.abc import Iterator

import numpy as np

from physics.fitting.fitted_motion import FittedMotion
from physics.fitting.overlay import Overlay
from physics.fitting.result import Fit
from scenes.files.export import csv_header, csv_lines

ROWS_AT_ONCE = 2000


def csv_pieces(fit: Fit, european: bool) -> Iterator[str]:
    """The file's text. The time is on the data's own clock, values are in SI units, and the model has its zero."""
    overlay, motion = Overlay(type(fit.system), fit.recording, fit.settings), FittedMotion(fit)
    columns = [("t", "s")]
    for channel in overlay.channels:
        columns += [(channel.column.name + part, channel.unit) for part in ("", " model", " residual")]
    yield csv_header(columns, european)
    times = fit.recording.t[overlay.is_used]
    for start in range(0, len(times), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        measured = overlay.measured[:, rows]
        model = overlay.predicted(fit.system, motion.sample(overlay.t[rows])) + overlay.zeros[:, None]
        triples = np.stack([measured, model, overlay.differences(measured, model)], axis=1)
        yield csv_lines(np.column_stack([times[rows], *triples.reshape(-1, measured.shape[1])]).tolist(), european)
