"""The control for one number: a label, a box and a slider."""

import math
import re
from collections.abc import Callable
from typing import Any

from physics.model.parameters import Parameter, Unit
from physics.model.units import read_value
from scenes.declare.text.wording import digits_as_given, phrase
from scenes.display.panel.form import Form
from scenes.display.panel.sliders import Track

MAX_DIGITS = 15  # a float keeps no more through a change of unit


def number_box(
    form: Form,
    row: str,
    name: str,
    label: str,
    unit: Callable[[], Unit],
    read: Callable[[], float],
    take: Callable[[str], object],
    least_digits: int = 4,
) -> None:
    """A box that shows every figure that was typed, in it or in a file. `take` reads typed text and acts on it."""
    typed_value, typed_digits = math.nan, 0

    def text() -> str:
        if (value := read()) == math.inf:
            return "max"
        least = max(least_digits, typed_digits) if value == typed_value else least_digits
        return phrase(value, unit(), digits_as_given(value, unit(), least))

    def write(typed: str) -> None:
        nonlocal typed_value, typed_digits
        take(typed)
        figures = re.search(r"[1-9][\d.,]*", typed)
        typed_value, typed_digits = read(), min(sum(map(str.isdigit, figures[0])), MAX_DIGITS) if figures else 0

    form.box(row, name, label, text, write)


def number(
    form: Form,
    parent: str,
    name: str,
    parameter: Parameter,
    read: Callable[[], float],
    write: Callable[[float], object],
    track: Callable[[], Track] | None = None,
    parse: Callable[[str], Any] | None = None,
) -> str:
    """By default the slider's range and the reading of typed text are the parameter's own. Returns the row."""
    row, fixed = form.row(parent, parameter.label), Track(*parameter.slider, parameter.log, parameter.shown_in)

    def take(typed: str) -> None:
        write(parse(typed) if parse else read_value(name, typed, parameter, as_shown=True))

    number_box(form, row, name, parameter.label, lambda: parameter.shown_in, read, take)
    form.slider(row, name, parameter.label, track or (lambda: fixed), read, write)
    return row
