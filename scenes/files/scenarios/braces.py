"""Fills in the numbers in a lesson's text.

{name} or {name:digits} stands for a prediction, a parameter or a starting value, and {name_measured} for a
prediction's measurement at an event. {name at pause} stands for a column's value at the moment at which the step
pauses. What stands between dollars is a formula, whose braces are its own.

The values are worked out once. They are put into a text after it is translated, so a translation may reorder them.
"""

import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from physics.analysis.theory import NO_FORMULA, Missing, Value, answers, formulas, predictions
from physics.model import System
from physics.model.doubts import doubt
from physics.model.names import nearest, shown
from physics.model.parameters import Unit
from physics.reading.migrations import as_typed
from physics.translation import derived, tr
from scenes.declare.display_units import Units
from scenes.declare.text.typeset import DOLLARS, mathml
from scenes.declare.text.wording import formula_phrase, phrase
from scenes.files.scenarios.pause import ValuesAtPause

BRACES = re.compile(r"\{(?P<inside>[^{}]*)\}|[{}]")  # This matches a pair of braces, or else a lone one.
AT_PAUSE = re.compile(r"\s+at\s+(?:the\s+)?pause$", re.IGNORECASE)
# In double quotes, TOML takes the start of \frac or \theta for a control character.
MISREAD_COMMAND = re.compile("[\f\b\r]|\t(?=heta|au|anh?|imes|ext|ilde|frac|o\\b)|\n(?=(?:u|abla|eq?|ot)(?![a-z]))")
MAX_DOUBTS = 5  # One text gets at most this many warnings.
MAX_NAME = 200  # Only this many characters of a name in braces are read.
USUAL_DIGITS = 3
# Translators: This stands in a lesson's text in place of a value that does not exist.
NO_VALUE = tr("(none)")
DRAWN_DIGITS = 9  # A value that was drawn for a student is quoted in full, since the answer is worked out from it.


class Filled(NamedTuple):
    """A text with its numbers filled in, and the names of the quantities that it quotes."""

    text: str
    names: tuple[str, ...]
    lacks_value: bool = False  # It quotes a prediction that does not apply.


class _Quotable(NamedTuple):
    """A value that a text can quote, and the function that writes it to a given number of significant figures."""

    value: Value
    write: Callable[[Value, int], str]
    answer: str = ""  # The measurement at an event that stands in for NO_FORMULA. It is found only if it is quoted.


def _quotables(system: System) -> dict[str, _Quotable]:
    """Collect the starting values, predictions and parameters. If they share a name, the later of these wins."""

    def in_unit(unit: str | Unit) -> Callable[[Value, int], str]:
        return lambda value, digits: phrase(value, unit, digits)

    units = Units(system, size=1)  # Predictions are in the same units as on the Theory tab.
    quotables = {name: _Quotable(system.start[name], in_unit(column.unit)) for name, column in system.columns.items()}
    for name, value in predictions(system).items():
        formula = formulas(system)[name]
        write = partial(formula_phrase, formula, shown=units.of_theory)
        if not formula.is_table:
            quotables[name] = _Quotable(value, write, name)
        if formula.is_at_event:
            quotables.setdefault(f"{name}_measured", _Quotable(NO_FORMULA, write, name))
    for name, parameter in system.parameters().items():
        quotables[name] = _Quotable(system.values[name], in_unit(parameter.shown_in))
    return quotables


def _unknown_name(typed: str, valid: Collection[str]) -> ValueError:
    if meant := nearest(typed, valid):
        return ValueError(tr("it names no quantity; did you mean {meant}?", meant=repr(meant)))
    return ValueError(tr("it names no quantity"))


def _with_backslashes(formula: str) -> str:
    """Give a formula back the backslashes that TOML took away."""
    return MISREAD_COMMAND.sub(lambda control: json.dumps(control[0]).strip('"'), formula)


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """Yield each stretch of words with the formula that follows it. The last has no formula."""
    done = 0
    for formula in DOLLARS.finditer(text):
        yield text[done : formula.start()], formula[0]
        done = formula.end()
    yield text[done:], ""


def _with_values(placeholders: Sequence[str], text: str, *values: str) -> str:
    value_of = dict(zip(placeholders, values, strict=True))
    return "".join(
        BRACES.sub(lambda braces: value_of.get(braces[0], braces[0]), words) + _with_backslashes(formula)
        for words, formula in _pieces(text)
    )


class _Reader:
    """Goes through the pieces of one text, and notes the values and names that they quote, and their faults."""

    def __init__(self, system: System, at_pause: ValuesAtPause, drawn: Collection[str]) -> None:
        self._system, self._at_pause, self._drawn = system, at_pause, drawn
        self._quotables, self._unused = _quotables(system), system.unused()
        self.values: dict[str, str] = {}  # These are keyed by their placeholders, with the braces.
        self.names: list[str] = []
        self.faults: list[str] = []

    def braces(self, braces: re.Match[str]) -> None:
        """Work out the value of a placeholder."""
        try:
            self.values[braces[0]] = self._value(braces)
        except ValueError as reason:
            self.faults.append(
                tr("{placeholder} will be shown as it stands: {reason}", placeholder=shown(braces[0]), reason=reason)
            )

    def _value(self, braces: re.Match[str]) -> str:
        """Write the value that a pair of braces stands for, or raise a ValueError that says why there is none."""
        if braces["inside"] is None:
            raise ValueError(tr("the brace has no partner"))
        typed, colon, typed_digits = (part.strip() for part in braces["inside"].partition(":"))
        typed, is_at_pause = AT_PAUSE.subn("", typed[:MAX_NAME])
        valid = self._at_pause.columns if is_at_pause else self._quotables
        name = self._system.spelling(typed, valid)
        if name is None:
            if is_at_pause and self._system.spelling(typed, self._quotables):
                raise ValueError(tr("{text} does not change during the motion; write {{{text}}}", text=typed))
            # Looking for the nearest name is slow, and is wasted on a fault that will not be told.
            raise _unknown_name(typed, valid if len(set(self.faults)) < MAX_DOUBTS else ())
        if colon and not re.fullmatch("[1-9]", typed_digits):
            raise ValueError(tr("the figures to show go from 1 to 9, as in {{{name}:4}}", name=name))
        digits = int(typed_digits or USUAL_DIGITS)
        if is_at_pause:
            return self._at_pause.written(name, digits)
        if not typed_digits and (name in self._drawn or f"{name}0" in self._drawn):  # {theta} is theta0 too.
            digits = DRAWN_DIGITS
        value, write, answer = self._quotables[name]
        if value is NO_FORMULA:
            name, value = answer, answers(self._system)[answer]
        if isinstance(value, Missing):
            self.faults.append(
                tr(
                    "{placeholder} has no value here, since {reason}; remove it or change the step",
                    placeholder=braces[0],
                    reason=value.reason,
                )
            )
            return NO_VALUE
        if name in self._unused:
            self.faults.append(
                tr("{placeholder} is not in use: {reason}", placeholder=braces[0], reason=self._unused[name])
            )
        self.names.append(name)
        return write(value, digits)

    def formula(self, typed: str) -> None:
        """Check a formula, which is given with its dollars."""
        meant = _with_backslashes(typed)
        without_words = re.sub(r"\\(text|mathrm)\{.*?\}", "", meant)
        for name in re.findall(r"\{(\w{4,}|\w+ at pause)(?::\d)?\}", without_words):
            if name in self._quotables or AT_PAUSE.search(name):
                self.faults.append(
                    tr("{{{name}}} is between dollars, so it is not filled in; move it outside them", name=name)
                )
        try:
            if meant != r"\$":
                mathml(DOLLARS.sub(r"\g<tex>", meant))
        except ValueError as error:
            self.faults.append(
                tr("{formula} will be shown as it stands, since {reason}", formula=as_typed(meant), reason=error)
            )


def fill(text: str, system: System, at_pause: ValuesAtPause, drawn: Collection[str] = ()) -> Filled:
    """Fill in a text's braces. Those that mean nothing stay as they are, with a warning. Nothing is evaluated."""
    if not re.search("[{}$]", text):
        return Filled(text, ())
    reader = _Reader(system, at_pause, drawn)
    for words, formula in _pieces(text):
        for braces in BRACES.finditer(words):
            reader.braces(braces)
        if formula:
            reader.formula(formula)
    for fault in list(dict.fromkeys(reader.faults))[:MAX_DOUBTS]:
        doubt(fault)
    values = reader.values
    filled = derived(partial(_with_values, tuple(values)), text, *values.values())
    return Filled(filled, tuple(reader.names), any(value is NO_VALUE for value in values.values()))
