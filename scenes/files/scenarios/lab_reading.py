"""Reads a scenario's [data] table: the recording, what it is matched to, and the results of its fits."""

from collections.abc import Iterator
from contextlib import contextmanager

from physics.fitting.overlay import Overlay
from physics.fitting.settings import FitSettings, zero_name
from physics.model import System
from physics.model.doubts import doubt
from physics.model.mistakes import Key, within
from physics.model.names import choose
from physics.model.recording import Recording
from physics.translation import tr
from scenes.declare.lab import Lab
from scenes.files.scenarios import data_keys, saved_fit, saved_kept_fit, saved_recording, saved_settings

KEYS = *saved_recording.KEYS, *saved_settings.KEYS, "fit", "kept"


@contextmanager
def _only_warning(*keys: Key) -> Iterator[None]:
    """Turn a refusal in the block into a warning about the value under these keys."""
    with within("", *keys):
        try:
            yield
        except ValueError as error:
            doubt(str(error))


def _review(settings: FitSettings, system: System, recording: Recording) -> None:
    """Warn of settings that no fit could use. Save keeps work that is half done, so the file must still open."""
    kind = type(system)
    for index, match in enumerate(settings.matches):
        with _only_warning("matches", index):
            Overlay(kind, recording, settings._replace(matches=(match,)))
    valid = [*kind.parameters(), *map(zero_name, range(len(settings.matches)))]
    for key, names in (("free", settings.free), ("fixed", settings.fixed)):
        for index, name in enumerate(names):
            with _only_warning(key, index):
                choose(tr("parameter"), name, valid, kind.spelling, owner=kind.name)


def read_lab(given: object, system: System, file_name: str) -> Lab:
    """The lab in a [data] table, in a file that sets up this system."""
    table = data_keys.table(given, KEYS, required=["rows"])
    settings = saved_settings.read_settings(table, type(system))
    recording = saved_recording.read_recording(table, file_name)
    _review(settings, system, recording)
    with within("", "fit"):
        fit = saved_fit.read_fit(table["fit"], system, recording) if "fit" in table else None
    with within("", "kept"):
        kept = saved_kept_fit.read_kept(table["kept"], system, recording) if "kept" in table else None
    return Lab(recording, settings, fit, fit if kept == fit else kept)
