"""Numbers in a lesson's text: {name} or {name:digits} stands for a prediction, a parameter or a starting value.

{name at pause} stands for a column's value at the moment at which the step pauses.
In format 2, what stands between dollars is a formula, whose braces are its own.
"""

import json
import re
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from physics.analysis.theory import Missing, Value, formulas, predictions
from physics.model import System
from physics.model.doubts import doubt
from physics.model.names import nearest, shown
from physics.model.parameters import Unit
from scenes.declare.display_units import Units
from scenes.declare.text.typeset import DOLLARS, mathml
from scenes.declare.text.wording import formula_phrase, phrase
from scenes.files.scenarios.pause import ValuesAtPause

BRACES = re.compile(r"\{(?P<inside>[^{}]*)\}|[{}]")
AT_PAUSE = re.compile(r"\s+at\s+(?:the\s+)?pause$", re.IGNORECASE)
# In double quotes, TOML takes the start of \frac or \theta for a control character.
MISREAD = re.compile("[\f\b\r]|\t(?=heta|au|anh?|imes|ext|ilde|frac|o\\b)|\n(?=(?:u|abla|eq?|ot)(?![a-z]))")
MAX_DOUBTS = 5  # for one text
MAX_BRACE = 200  # characters between braces that are read


class Filled(NamedTuple):
    text: str
    names: tuple[str, ...]  # of the quantities in it


def _quantities(system: System) -> dict[str, tuple[Value, Callable[[Value, int], str]]]:
    """Each value, and the way to tell it to so many figures."""

    def in_unit(unit: str | Unit) -> Callable[[Value, int], str]:
        return lambda value, digits: phrase(value, unit, digits)

    units = Units(system, size=1)  # as on the Theory tab
    return {
        **{name: (system.start[name], in_unit(column.unit)) for name, column in system.columns.items()},
        **{
            name: (value, partial(formula_phrase, formulas(system)[name], shown=units.of_theory))
            for name, value in predictions(system).items()
        },
        **{name: (system.values[name], in_unit(p.shown_in)) for name, p in system.parameters().items()},
    }


def fill(text: str, system: System, has_math: bool, at_pause: ValuesAtPause) -> Filled:
    """Braces that mean nothing stay as they are, with a warning. Nothing is evaluated."""
    if not re.search("[{}$]", text):
        return Filled(text, ())
    known, unused = _quantities(system), system.unused()
    names: list[str] = []
    faults: list[str] = []

    def as_it_stands(match: re.Match[str], reason: str) -> str:
        if len(faults) < MAX_DOUBTS:
            faults.append(f"{shown(match[0])} will be shown as it stands: {reason}")
        return match[0]

    def replacement(match: re.Match[str]) -> str:
        typed, colon, digits = (part.strip() for part in (match["inside"] or "").partition(":"))
        typed, is_at_pause = AT_PAUSE.subn("", typed[:MAX_BRACE])
        valid = at_pause.columns if is_at_pause else known
        name = system.spelling(typed, valid)
        if name is None and is_at_pause and system.spelling(typed, known):
            return as_it_stands(match, f"{typed} does not change during the motion; write {{{typed}}}")
        if name is None or (colon and not re.fullmatch("[1-9]", digits)):
            return as_it_stands(match, _why(match, name, typed, valid))
        if is_at_pause:
            try:
                return at_pause.told(name, int(digits or 3))
            except ValueError as error:
                return as_it_stands(match, str(error))
        value, tell = known[name]
        if isinstance(value, Missing):
            faults.append(f"{match[0]} has no value here, since {value.reason}; remove it or change the step")
            return "(none)"
        if name in unused:
            faults.append(f"{match[0]} is not in use: {unused[name]}")
        names.append(name)
        return tell(value, int(digits or 3))

    pieces, done = [], 0
    for found in DOLLARS.finditer(text):
        if has_math:
            pieces += [BRACES.sub(replacement, text[done : found.start()]), _formula(found[0], known, faults)]
            done = found.end()
        elif re.search(r"\\[a-zA-Z]|[\f\b]", found["tex"] or ""):
            faults.append(
                f"{_as_typed(found[0])} will be shown as it stands; to typeset it, start the file with format = 2"
            )
    text = "".join([*pieces, BRACES.sub(replacement, text[done:])])
    for fault in list(dict.fromkeys(faults))[:MAX_DOUBTS]:
        doubt(fault)
    return Filled(text, tuple(names))


def _as_typed(formula: str) -> str:
    return shown(formula).replace("\\\\", "\\")


def _formula(typed: str, known: Collection[str], faults: list[str]) -> str:
    """With its dollars, and with the backslashes that TOML took away."""
    meant = MISREAD.sub(lambda found: json.dumps(found[0])[1:-1], typed)
    without_words = re.sub(r"\\(text|mathrm)\{.*?\}", "", meant)
    for name in re.findall(r"\{(\w{4,}|\w+ at pause)(?::\d)?\}", without_words):
        if name in known or AT_PAUSE.search(name):
            faults.append(f"{{{name}}} is between dollars, so it is not filled in; move it outside them")
    try:
        if meant != r"\$":
            mathml(DOLLARS.sub(r"\g<tex>", meant))
    except ValueError as error:
        faults.append(f"{_as_typed(meant)} will be shown as it stands, since {error}")
    return meant


def _why(match: re.Match[str], name: str | None, typed: str, known: Collection[str]) -> str:
    if match["inside"] is None:
        return "the brace has no partner"
    if name:
        return f"the figures to show go from 1 to 9, as in {{{name}:4}}"
    meant = nearest(typed, known)
    return "it names no quantity" + (f"; did you mean {meant!r}?" if meant else "")
