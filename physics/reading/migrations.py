"""Brings a file in an older format up to the present one, as it is read. No other module knows of the older formats.

Format 2 added keys, and one change of meaning: in a lesson's text, dollars enclose a formula. In format 1 a dollar is
only a dollar, which format 2 writes with a backslash before it.
"""

import math
import re
from collections.abc import Mapping
from typing import Any

from ..model import System
from ..model.doubts import doubt
from ..model.mistakes import within
from ..model.names import shown, spelling, under
from ..model.parameters import Parameter
from ..model.values import read_value
from ..translation import tr
from . import toml

FORMAT = 2  # Save writes this format, and it is the newest that can be read.

# These keys came with format 2. The lists are a record of that release, so later keys are not added to them.
_STEP_KEYS_OF_FORMAT_2 = "choices", "correct", "notes", "formulas", "pause", "reveal", "may_change"
_VIEW_KEYS_OF_FORMAT_2 = (
    *("readouts", "layout", "derivation"),
    *("cloud", "cloud_width", "copies", "section", "section_axes", "bifurcation_axes"),
)
SHEET_KEYS = "vary", "hidden", "allow"  # These later keys of format 2 may stand at the top of a file, or in a step.
_TEXT_KEYS_OF_FORMAT_1 = "question", "answer"

# This matches a pair of dollars around a TeX command. In double quotes, TOML reads \f and \b as control characters.
_LIKELY_FORMULA = re.compile(r"(?<!\\)(\$\$?)[^$\\\f\b]*+(?:\\[a-zA-Z]|[\f\b])[^$]*+\1(?!\d)")
_MAX_WARNINGS = 5  # This many formulas in one text are warned of.


def _steps(raw: Mapping[str, Any]) -> list[Any]:
    steps = under(raw, "steps")
    return steps if isinstance(steps, list) else []


def _key_of_format_2(raw: Mapping[str, Any]) -> str | None:
    """Return the first key in the file that format 1 lacks, if there is one."""
    places = [(step, key) for step in _steps(raw) for key in _STEP_KEYS_OF_FORMAT_2]
    places += [(under(table, "view"), key) for table in (raw, *_steps(raw)) for key in _VIEW_KEYS_OF_FORMAT_2]
    places += [(under(table, "view"), "tools") for table in (raw, *_steps(raw))]
    places += [(raw, "data"), *((step, "free") for step in _steps(raw))]
    places += [(table, key) for table in (raw, *_steps(raw)) for key in (*SHEET_KEYS, "ask", "goal")]
    return next((key for table, key in places if under(table, key) is not None), None)


def format_of(raw: Mapping[str, Any]) -> float:
    """Return the format that a file states, or else the oldest one that has all its keys. Refuse a newer one."""
    has_system_table = isinstance(under(raw, "system"), dict)
    new_key = _key_of_format_2(raw)
    stated = under(raw, "format")
    if stated is None:
        return 2 if has_system_table or new_key else 1
    with within("", "format"):
        number: float = read_value("format", stated, Parameter("Format", low=1))
        if number > FORMAT:
            raise ValueError(
                tr(
                    "format {stated} is newer than this Precess reads (format {newest}); update Precess",
                    stated=stated,
                    newest=FORMAT,
                )
            )
        if number < 2 and has_system_table:
            raise ValueError(tr("format 1 has no [system] table; change the file's format line to format = 2"))
        if number < 2 and new_key:
            raise ValueError(
                tr("format 1 has no key {key}; change the file's format line to format = 2", key=repr(new_key))
            )
    return number


def as_typed(formula: str) -> str:
    """Quote a formula for a message, with its backslashes single, as its author typed them."""
    return shown(formula).replace("\\\\", "\\")


def _escape_dollars(step: dict[str, Any], number: int) -> None:
    """Make a format-1 step's dollars stay dollars, and warn of any that were probably meant as a formula."""
    for key, text in list(step.items()):
        if spelling(key, _TEXT_KEYS_OF_FORMAT_1) and isinstance(text, str) and "$" in text:
            step[key] = text.replace("$", r"\$")
            for formula in list(_LIKELY_FORMULA.finditer(text))[:_MAX_WARNINGS]:
                doubt(
                    tr(
                        "step {number}: {formula} will be shown as it stands; "
                        "to typeset it, start the file with format = 2",
                        number=number,
                        formula=as_typed(formula[0]),
                    )
                )


def migrated(text: str) -> str:
    """Rewrite the text of a format-1 file so that it means the same in the present format. Its comments stay."""
    document = toml.document(text)
    for number, step in enumerate(_steps(document), start=1):
        if isinstance(step, dict):
            _escape_dollars(step, number)
    format_key = next((key for key in document if spelling(key, ["format"])), None)
    if format_key is None:
        return f"format = {FORMAT}\n{document.as_string()}"
    document[format_key] = FORMAT
    return document.as_string()


def section_with_its_unit(system: System, section: object) -> object:
    """Mend a saved section's unit. Earlier releases wrote "rad" after every level above 2π, whatever its column was."""
    saved = re.fullmatch(r"(?P<column>\w+) = (?P<level>\d+(?:\.\d+)?(?:e\+\d+)?) rad", str(section))
    columns = system.columns | system.extras
    if saved and saved["column"] in columns and float(saved["level"]) > math.tau:
        return f"{saved['column']} = {saved['level']} {columns[saved['column']].unit}"
    return section
