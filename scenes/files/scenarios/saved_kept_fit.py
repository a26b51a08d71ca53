"""Reads and writes the fit that is kept for a comparison, as the table [data.kept].

It has the keys of [data.fit], and also its own system, which need not be the file's.
"""

from typing import Any

from physics.fitting.result import Fit
from physics.model import System
from physics.model.doubts import collected, doubt
from physics.model.recording import Recording
from physics.reading.data_table import Block
from physics.reading.systems import defines_system, typed_kind
from physics.translation import tr
from physics.typed import Typed
from physics.typed.interface import describe
from scenes.files.scenarios import data_keys, saved_fit
from scenes.systems.catalogue import family_of, named

SYSTEM_KEYS = "title", "system"
LEFT_OUT = tr("the kept fit is left out, since [data.kept] or the data have been edited; fit that model again")


def _system_table(system: System) -> dict[str, Any]:
    if isinstance(system, Typed):
        return {"title": system.title, "system": dict(describe(system.file_kind).table)}
    return {"system": system.name}


def kept_table(kept: Fit) -> dict[str, Any]:
    """All of a kept fit but its recording."""
    restarts = {"restarts": "".join(saved_fit.restart_lines(kept))} if kept.restarts else {}
    return _system_table(kept.system) | saved_fit.fit_table(kept) | restarts


def _read(given: object, own: System, recording: Recording) -> Fit | None:
    table = data_keys.table(given, [*SYSTEM_KEYS, *saved_fit.KEYS], required=["system"])
    definition = {key: table.pop(key) for key in SYSTEM_KEYS if key in table}
    if definition == _system_table(own):
        kind = family_of(type(own))
    else:
        kind = typed_kind(definition) if defines_system(definition) else named(definition["system"]).kind
    table["restarts"] = Block(data_keys.text(table, "restarts"), line=1, position=0)
    return saved_fit.read_fit(table, kind(), recording)


def read_kept(given: object, own: System, recording: Recording) -> Fit | None:
    """The fit in a [data.kept] table, in a file that sets up the system `own`. A damaged one gets only a warning."""
    try:
        with collected():
            kept = _read(given, own, recording)
    except ValueError:
        kept = None
    if not kept:
        doubt(LEFT_OUT)
    return kept
