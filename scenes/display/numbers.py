"""The control for one number: a label, a box and a slider."""

import math
from collections.abc import Callable
from typing import Any

from physics.model.parameters import Parameter
from physics.model.units import read_value
from scenes.declare.wording import phrase
from scenes.display.form import Form
from scenes.display.sliders import Track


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

    def text() -> str:
        return "max" if read() == math.inf else phrase(read(), parameter.shown_in, 4)

    def take(typed: str) -> None:
        write(parse(typed) if parse else read_value(name, typed, parameter, as_shown=True))

    form.box(row, name, parameter.label, text, take)
    form.slider(row, name, parameter.label, track or (lambda: fixed), read, write)
    return row
