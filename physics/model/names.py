"""Matches names as people type them, and suggests the right one for a name that means nothing."""

import difflib
import math
import re
import reprlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..translation import BETWEEN_NUMBERS, derived, tr, translated
from .mistakes import within

GREEK = "theta", "phi", "psi"
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")  # turns an exponent into superscripts

Spelling = Callable[[object, Iterable[str]], str | None]


def shown(value: object) -> str:
    """A user's value, short and on one line, for a message."""
    if isinstance(value, int) and abs(value) >= 10**60:
        return tr("a huge number")
    if isinstance(value, float) and math.isfinite(value):
        return f"{value:.12g}"
    text = repr(value) if isinstance(value, str) else reprlib.repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def listed(items: Sequence[str]) -> str:
    """The items in words, as in "a, b and c"."""
    if len(items) == 1:
        return items[0]
    # Translators: This ends a list, as in "a, b and c".
    return tr("{items} and {last}", items=derived(_separated, *items[:-1]), last=items[-1])


def _separated(*items: str) -> str:
    has_decimal_comma = any(re.search(r"\d,\d", item) for item in items)
    return (translated(BETWEEN_NUMBERS) if has_decimal_comma else ", ").join(items)


def nearest(name: object, valid: Iterable[str], cutoff: float = 0.4) -> str:
    """The valid name that this one may be a misspelling of, or "". One Greek letter is never taken for another."""
    typed = str(name)[:60].lower()

    def letter(text: str) -> str:
        return re.split("[^a-z]", text)[0]

    if letter(typed) in GREEK:
        valid = [option for option in valid if letter(option) == letter(typed) or letter(option) not in GREEK]
    return next(iter(difflib.get_close_matches(typed, list(valid), n=1, cutoff=cutoff)), "")


def unknown(kind: str, name: object, valid: Iterable[str], meant: str = "", owner: str = "") -> ValueError:
    """The error for a name that is not on a list, with the one that was probably meant.

    `kind` is a noun such as `tr("column")`, and `owner` is the name of the system that the list belongs to, if any.
    """
    names = list(valid)
    if owner:
        # Translators: {kind} is a singular noun of any gender, with no article, such as "column" or "parameter".
        # {system} is the name that is typed for a system, such as top.
        problem = tr("unknown {system} {kind} {name}", system=owner, kind=kind, name=shown(name))
    else:
        # Translators: {kind} is a singular noun of any gender, with no article, such as "column" or "parameter".
        problem = tr("unknown {kind} {name}", kind=kind, name=shown(name))
    return not_among(problem, ", ".join(names), meant or nearest(name, names))


def not_among(problem: str, choices: str, meant: str = "") -> ValueError:
    """The error that says what is wrong with a name, what was probably meant, and what can be chosen."""
    if meant:
        message = tr("{problem}; did you mean {meant}? Choose from: {choices}")
        return ValueError(message.format(problem=problem, meant=repr(meant), choices=choices))
    return ValueError(tr("{problem}. Choose from: {choices}", problem=problem, choices=choices))


def _fold(name: object) -> str:
    """A name without the differences of case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "_", str(name).strip().casefold())


def spelling(name: object, valid: Iterable[str]) -> str | None:
    """The valid name that this one means, whatever its case, spaces, hyphens and underscores."""
    alike = [option for option in valid if _fold(option) == _fold(name)]
    return next((option for option in alike if len(set(alike)) == 1 or option == str(name).strip()), None)


def under(table: object, key: str) -> Any:
    """The value of a key in a table that has not been checked yet, however the key is spelt; or None."""
    if not isinstance(table, dict):
        return None
    return next((table[name] for name in table if spelling(name, [key])), None)


def choose(kind: str, name: object, valid: Iterable[str], spell: Spelling = spelling, owner: str = "") -> str:
    """As `spelling`, but a name that means nothing is refused."""
    options = list(valid)
    if (found := spell(name, options)) is None:
        raise unknown(kind, name, options, owner=owner)
    return found


def keyed(value: object, kind: str, proper: Callable[[str], str]) -> dict[str, Any]:
    """A user's table with every key in its proper spelling. `proper` gives that spelling, or refuses the key."""
    if not isinstance(value, dict):
        # Translators: {kind} is a SINGULAR noun of any gender, such as "key" or "parameter". It says what the table's
        # entries are, so it could go in brackets or after a colon.
        raise ValueError(tr("expected a table of {kind}s, not {value}", kind=kind, value=shown(value)))
    table: dict[str, Any] = {}
    for key, item in value.items():
        with within("", str(key)):
            if (name := proper(str(key))) in table:
                raise ValueError(tr("{name} is given twice; remove one", name=name))
        table[name] = item
    return table
