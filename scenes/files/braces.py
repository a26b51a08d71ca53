"""Numbers in a lesson's text: {name} or {name:digits} stands for a prediction, a parameter or a starting value."""

import re
from typing import NamedTuple

from physics.analysis.theory import Missing, Value, formulas, predictions
from physics.model import System
from physics.model.doubts import doubt
from physics.model.names import nearest, shown, spelling
from scenes.declare.wording import phrase

BRACES = re.compile(r"\{(?P<inside>[^{}]*)\}|[{}]")
MAX_DOUBTS = 5  # for one text


class Filled(NamedTuple):
    text: str
    names: tuple[str, ...]  # of the quantities in it


def _quantities(system: System) -> dict[str, tuple[Value, str]]:
    """Each value with its unit."""
    known: dict[str, tuple[Value, str]] = {name: (system.start[name], c.unit) for name, c in system.columns.items()}
    known |= {name: (getattr(system, name), parameter.unit) for name, parameter in system.parameters().items()}
    return known | {name: (value, formulas(system)[name].unit) for name, value in predictions(system).items()}


def fill(text: str, system: System) -> Filled:
    """Braces that mean nothing stay as they are, with a warning. Nothing is evaluated."""
    if not BRACES.search(text):
        return Filled(text, ())
    known, unused = _quantities(system), system.unused()
    names: list[str] = []
    faults: list[str] = []

    def replacement(match: re.Match[str]) -> str:
        typed, colon, digits = (part.strip() for part in (match["inside"] or "").partition(":"))
        name = spelling(typed, known)
        if name is None or (colon and not re.fullmatch("[1-9]", digits)):
            if len(faults) < MAX_DOUBTS:
                faults.append(f"{shown(match[0])} will be shown as it stands: {_why(match, name, typed, known)}")
            return match[0]
        value, unit = known[name]
        if isinstance(value, Missing):
            faults.append(f"{match[0]} has no value here, since {value.reason}; remove it or change the step")
            return "(none)"
        if name in unused:
            faults.append(f"{match[0]} is not in use: {unused[name]}")
        names.append(name)
        if_empty = formulas(system)[name].if_empty if name in formulas(system) else ""
        return phrase(value, unit, int(digits or 3), if_empty)

    text = BRACES.sub(replacement, text)
    for fault in list(dict.fromkeys(faults))[:MAX_DOUBTS]:
        doubt(fault)
    return Filled(text, tuple(names))


def _why(match: re.Match[str], name: str | None, typed: str, known: dict[str, tuple[Value, str]]) -> str:
    if match["inside"] is None:
        return "the brace has no partner"
    if name:
        return f"the figures to show go from 1 to 9, as in {{{name}:4}}"
    meant = nearest(typed, known)
    return "it names no quantity" + (f"; did you mean {meant!r}?" if meant else "")
