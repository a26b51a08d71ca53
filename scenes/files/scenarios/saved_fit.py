"""Reads and writes the result of a fit as the table [data.fit], so that it can be shown again without fitting."""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from physics.fitting.result import Estimate, Fit
from physics.fitting.saved_texts import with_translatable_texts
from physics.model import System
from physics.model.doubts import collected, doubt
from physics.model.mistakes import within
from physics.model.names import keyed, shown
from physics.model.recording import Recording
from physics.model.state import Restart
from physics.reading.recipe import apply
from physics.translation import tr
from physics.typed import Typed
from physics.typed.interface import describe
from scenes.files.scenarios import data_keys, saved_settings
from scenes.files.scenarios.keys import parameters_table
from scenes.files.scenarios.settings import parameter_table

REQUIRED_KEYS = "checksum", "matches", "rows_used", "rms", "parameters", "values"
KEYS = tuple(dict.fromkeys([*REQUIRED_KEYS, *saved_settings.KEYS, "predictions", "remarks", "restarts"]))
UNDETERMINED = "undetermined"  # This stands in place of an uncertainty.
KEYS_OF_APPEARANCE = "name", "draw", "plots", "show", "colours", "pace", "presets"  # No fit depends on these.


def _checksum(system: System, recording: Recording) -> str:
    """A mark of the equations and the data, which tells whether either has been edited since the fit."""
    model: object = system.name
    if isinstance(system, Typed):
        table = describe(system.file_kind).table
        model = {key: value for key, value in table.items() if key not in KEYS_OF_APPEARANCE}
    checksum = zlib.crc32(json.dumps([model, list(recording)], sort_keys=True, default=str).encode())
    for values in (recording.t, *(column.values for column in recording.columns)):
        # One NaN may have other bits than the next, and its text does not keep them.
        checksum = zlib.crc32(np.where(np.isnan(values), np.inf, values).astype("<f8").tobytes(), checksum)
    return f"{checksum:08x}"


def _estimate_tables(estimates: Mapping[str, Estimate]) -> dict[str, Any]:
    return {
        name: {"value": float(value), "uncertainty": UNDETERMINED if spread is None else float(spread)}
        | {"unit": unit, "label": label}
        for name, (value, spread, unit, label) in estimates.items()
    }


def fit_table(fit: Fit) -> dict[str, Any]:
    """All of a fit but its recording and its restarts."""
    return saved_settings.settings_table(fit.settings) | {
        "rows_used": int(fit.rows),
        "rms": [float(value) for value in fit.rms],
        "remarks": list(fit.remarks),
        "checksum": _checksum(fit.system, fit.recording),
        "values": _estimate_tables(fit.estimates),
        "predictions": _estimate_tables(fit.predictions),
        "parameters": parameter_table(fit.system),
    }


def restart_lines(fit: Fit) -> Iterator[str]:
    """A line for each restart. Semicolons divide it into the time, the state, the angles and the mode."""
    for t, state, angles, mode in fit.restarts:
        parts: list[Iterable[float]] = [[float(t)], map(float, state), map(float, angles), map(int, mode)]
        yield ";".join(",".join(map(repr, part)) for part in parts) + "\n"


def _restarts(table: Mapping[str, Any], system: System) -> Iterator[Restart]:
    block, size = data_keys.block(table, "restarts"), len(system.initial_state())
    for number, line in enumerate(block.text.split("\n"), block.line):
        if not line.strip():
            continue
        try:
            (t,), state, angles, mode = (part.split(",") if part.strip() else [] for part in line.split(";"))
            restart = Restart(float(t), tuple(map(float, state)), tuple(map(float, angles)), tuple(map(int, mode)))
        except ValueError:
            restart = None
        if not restart or len(restart.state) != size:
            raise ValueError(
                tr(
                    "the restart {line} on line {number} is damaged; remove [data.fit] and fit again",
                    line=shown(line),
                    number=number,
                )
            )
        yield restart


def _estimates(table: Mapping[str, Any], key: str) -> dict[str, Estimate]:
    estimates = {}
    with within("", key):
        for name, given in keyed(table.get(key, {}), tr("value"), str).items():
            with within("", name):
                entry = data_keys.table(given, Estimate._fields, required=["value", "uncertainty"])
                spread = None if entry["uncertainty"] == UNDETERMINED else data_keys.number(entry, "uncertainty")
                unit, label = data_keys.text(entry, "unit"), data_keys.text(entry, "label")
                estimates[name] = Estimate(data_keys.number(entry, "value"), spread, unit, label or name)
    return estimates


def _fitted_system(table: Mapping[str, Any], like: System) -> System:
    kind = like.file_kind if isinstance(like, Typed) else type(like)
    with within("", "parameters"):
        values = parameters_table(table["parameters"], kind)
    with collected():  # These values are the fit's, so the user can do nothing about a doubt.
        return apply(kind(), values)


def read_fit(given: object, system: System, recording: Recording) -> Fit | None:
    """The fit in a [data.fit] table. It is left out, with a warning, unless it is of this system and this recording."""
    table = data_keys.table(given, KEYS, REQUIRED_KEYS)
    if data_keys.text(table, "checksum") != _checksum(system, recording):
        doubt(tr("the saved fit is left out, since the system or the data have been edited; fit them again"))
        return None
    fitted = _fitted_system(table, system)
    settings = saved_settings.read_settings(table, type(fitted))
    rms = tuple(data_keys.number({"rms": value}, "rms") for value in data_keys.items(table, "rms"))
    with within("", "rms"):
        if len(rms) != len(settings.matches):
            raise ValueError(
                tr("rms must have a number for each of the fit's matches; remove [data.fit] and fit again")
            )
    with within("", "restarts"):
        restarts = tuple(_restarts(table, fitted))
    estimates, predictions = _estimates(table, "values"), _estimates(table, "predictions")
    rows, remarks = int(data_keys.number(table, "rows_used", is_whole=True)), data_keys.texts(table, "remarks")
    fit = Fit(fitted, recording, settings, estimates, predictions, rms, rows, remarks, restarts)
    return with_translatable_texts(fit)
