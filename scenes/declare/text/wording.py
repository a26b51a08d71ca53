"""Numbers and names as they are written for people."""

import math
import re
from collections.abc import Callable, Set

from physics import translation
from physics.analysis.theory import Formula, Missing, Value
from physics.model import System
from physics.model.names import listed
from physics.model.numerals import digits_as_given, shown_unit, significant, spaced
from physics.model.parameters import Auto, Unit
from physics.symbolic.text.spelling import pretty
from physics.translation import BETWEEN_NUMBERS, from_file, joined, tr, tr_context, tr_plural
from physics.typed import Typed

NONE = tr_context("an empty list of values", "none")


def title(name: str) -> str:
    """A hyphenated name as a menu shows it. Those of the course's presets and choices have translations."""
    return from_file(re.sub(r"(?<!^\w)-", " ", name).capitalize())  # a T-handle keeps its hyphen


def one_line(text: str) -> str:
    """A stranger's text on one line, with a single space in place of any spaces and control codes."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def round_below(value: float) -> float:
    """The greatest number that is 1, 2 or 5 times a power of ten, and is not above a positive value."""
    power = 10.0 ** math.floor(math.log10(value) + 1e-9)
    return max(digit * power for digit in (1, 2, 5) if digit * power <= value * (1 + 1e-8))


def with_unit(name: str, unit: str) -> str:
    """A name followed by its unit in brackets, as on an axis."""
    return name + " (" + unit + ")" if unit else name


def _with_small_initial(label: str) -> str:
    begins_with_word = re.match(r"[^\W\d_\u0370-\u03ff]{2}", label) and label[:2].istitle()  # Greek letters are symbols
    return label[0].lower() + label[1:] if begins_with_word else label


def in_sentence(label: str) -> str:
    """A label with a small first letter, unless that letter is a symbol or the language's nouns keep their capitals."""
    return translation.in_sentence(label, _with_small_initial)


def phrase(value: Value, unit: str | Unit, digits: int, if_empty: str = NONE, zeros: bool = False) -> str:
    """An SI value as text, with its unit and with angles in degrees. For a missing value, it is the reason."""
    if isinstance(value, str):
        return value
    if isinstance(value, Missing):
        return value.reason
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    if isinstance(value, tuple):
        return listed([pretty(name) for name in value]) if value else if_empty
    name, factor = shown_unit(unit)
    values = value if isinstance(value, list) else [value]
    numbers = [significant(number * factor, digits, zeros) for number in values]
    return listed(numbers) + spaced(name) if numbers else if_empty


def formula_phrase(
    formula: Formula, value: Value, digits: int, zeros: bool = False, shown: Callable[[str], Unit] = shown_unit
) -> str:
    """The value of a formula as text. `shown` gives the unit to show in place of an SI unit."""
    if not (formula.items and isinstance(value, list)):
        return phrase(value, shown(formula.unit), digits, formula.if_empty, zeros)
    pairs = zip(formula.items, value, strict=True)
    items = (name + "\xa0=\xa0" + phrase(number, shown(unit), digits, zeros=zeros) for (name, unit), number in pairs)
    return joined(BETWEEN_NUMBERS, items)


def setting(system: System, name: str, radians: bool = False) -> str:
    """A parameter's label and value, as they stand in a sentence."""
    parameter, value = system.parameter(name), system.values[name]
    in_radians = radians and parameter.unit == "rad"
    label = parameter.label if parameter.label == name else in_sentence(parameter.label)
    unit = Unit("rad") if in_radians else parameter.shown_in
    digits = digits_as_given(value, unit) if isinstance(value, float) else 4
    written = in_sentence(title(value)) if isinstance(value, str) else phrase(value, unit, digits)
    # Translators: This is one item in a list of settings, such as "length 0.5 m".
    return tr("{label} {value}", label=label, value=written)


def difference(before: System, after: System, hidden: Set[str] = frozenset()) -> str:
    """The settings of an earlier system that differ from those of a later one, as a short list.

    A `hidden` one is named without its value.
    """
    names = [name for name, value in before.values.items() if value != after.values.get(name, value)]
    given = [name for name in names if not isinstance(before.values[name], Auto)]  # the others only follow these
    # Translators: {label} is a noun of any gender, such as "length", whose value has changed but must not be shown.
    another = tr("another {label}")
    changes = [
        another.format(label=in_sentence(before.parameter(name).label)) if name in hidden else setting(before, name)
        for name in (given if (isinstance(before, Typed) or hidden) and given else names)
    ]
    if not changes:
        # Translators: This follows "Kept run:".
        return tr("the same settings")
    if len(changes) > 2:
        two = joined(BETWEEN_NUMBERS, changes[:2])
        return tr_plural("{settings}, and {count} more", "{settings}, and {count} more", len(changes) - 2, settings=two)
    return joined(BETWEEN_NUMBERS, changes)
