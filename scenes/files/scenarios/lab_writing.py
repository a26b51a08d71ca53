"""Writes a lab into a scenario's text as its [data] table, which comes last since its rows may be many.

The text that the editor shows and that `Scenario.text` holds never has that table. So Save first writes the set-up
into the text as usual, and then calls `with_lab`, or `pieces_with_lab` if it must not hold up a frame.
"""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from physics.reading.data_table import without_data
from physics.reading.decoding import MAX_BYTES, MAX_BYTES_WITH_DATA
from physics.translation import tr
from scenes.declare.lab import Lab
from scenes.files.export import Piece
from scenes.files.scenarios import saved_fit, saved_kept_fit, saved_recording, saved_settings

LONGEST_NUMBER = 25  # characters, with its comma
LINE_LENGTH = 100  # A list that would be longer has a line for each item.


def _value(value: object) -> str:
    """A value as TOML on one line. TOML Kit would take seconds over a wide table's columns."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, str):  # A file's name may hold half of a surrogate pair, which could not be saved.
        return json.dumps(value.encode(errors="replace").decode(), ensure_ascii=False).replace("\x7f", r"\u007f")
    if isinstance(value, bool):
        return json.dumps(value)
    return repr(float(value)) if isinstance(value, float) else str(value)


def _key(key: str) -> str:
    return key if re.fullmatch(r"\w+", key, re.ASCII) else _value(key)


def _lines(table: Mapping[str, Any]) -> str:
    lines = []
    for key, value in table.items():
        line = f"{_key(key)} = {_value(value)}\n"
        if isinstance(value, list) and len(line) > LINE_LENGTH:
            line = f"{_key(key)} = [\n" + "".join(f"    {_value(item)},\n" for item in value) + "]\n"
        lines.append(line if value != [] else "")
    return "".join(lines)


def _tables_of_fit(name: str, table: dict[str, Any]) -> tuple[str, str]:
    """The table of a fit under this heading, and the tables within it."""
    inner = {key: table.pop(key) for key in ("values", "predictions", "parameters")}
    after = "".join(f"\n[{name}.{key}]\n{_lines(entries)}" for key, entries in inner.items())
    return f"\n[{name}]\n{_lines(table)}", after


def _fit_text(lab: Lab) -> tuple[str, str, str]:
    """The fits' tables in three parts: what comes before the latest one's restarts, their block, and the rest."""
    kept = "".join(_tables_of_fit("data.kept", saved_kept_fit.kept_table(lab.kept))) if lab.kept else ""
    if not lab.fit:
        return "", "", kept
    before, after = _tables_of_fit("data.fit", saved_fit.fit_table(lab.fit))
    restarts = "".join(saved_fit.restart_lines(lab.fit))
    return before, f"restarts = '''\n{restarts}'''\n" if restarts else "", after + kept


def pieces_with_lab(text: str, lab: Lab | None) -> Iterator[Piece]:
    """As `with_lab`, in pieces that each take a few milliseconds. A refusal comes before this returns."""
    text = without_data(text)
    if lab is None:
        return iter([Piece(1.0, text)])
    recording, (fit, restarts, fitted_values) = lab.recording, _fit_text(lab)
    keys = saved_settings.settings_table(lab.settings) | saved_recording.recording_table(recording)
    head = f"{text.rstrip()}\n\n[data]\n{_lines(keys)}rows = '''\n"
    if len(f"{head}'''\n{fit}{fitted_values}".encode()) > MAX_BYTES - LINE_LENGTH:
        raise ValueError(
            tr("the set-up would be over 1 MB even without the data's rows; shorten its text or its comments")
        )
    if LONGEST_NUMBER * len(recording.t) * len(recording) + len(restarts) > MAX_BYTES_WITH_DATA - MAX_BYTES:
        raise ValueError(tr("the data are too many to be saved with the set-up; cut their file down and open it again"))

    def pieces() -> Iterator[Piece]:
        yield Piece(0.0, head)
        yield from saved_recording.row_pieces(recording)
        yield Piece(1.0, f"'''\n{fit}{restarts}{fitted_values}")

    return pieces()


def with_lab(text: str, lab: Lab | None) -> str:
    """A scenario's text with this lab in place of any [data] table that it had. With None, it has no such table."""
    return "".join(piece.text for piece in pieces_with_lab(text, lab))
