"""The control for one number, which has a label, a text box and a slider."""

import math
import re
from collections.abc import Callable
from typing import Any

from physics.model import System
from physics.model.numerals import digits_as_given
from physics.model.parameters import Parameter, Unit
from physics.model.values import read_value
from physics.symbolic.text.spelling import has_subscript_word
from physics.translation import translated
from scenes.declare import Scene
from scenes.declare.text.wording import phrase, with_unit
from scenes.display.panel.form import Form
from scenes.display.panel.sliders import Track

MAX_DIGITS = 15  # a float keeps no more through a change of unit


def parameter_track(scene: Scene, system: System, name: str) -> Track:
    """The range of a parameter's slider, which may depend on the system's other values."""
    parameter = scene.kind.parameter(name)
    low, high = scene.sliders(system).get(name, parameter.slider)
    return Track(low, high, parameter.log, parameter.shown_in, whole=parameter.is_whole)


def _with_english_unit(typed: str, unit: str) -> str:
    """A box may show its unit as a translated word, such as that for days. Only the English can be read."""
    shown = translated(unit)
    number = typed.rstrip().removesuffix(shown)
    return f"{number}{unit}" if shown != unit and number != typed.rstrip() and not number[-1:].isalpha() else typed


def number_box(
    form: Form,
    row: str,
    name: str,
    label: str,
    unit: Callable[[], Unit],
    read: Callable[[], float],
    take: Callable[[str], object],
    least_digits: int = 4,
) -> Callable[[], str]:
    """Add a text box for a number. `take` is given the typed text, which it must read and act on.

    The box shows every figure that was typed, whether in the box or in a file. This returns the function that
    writes its text, which is also what the number's slider says.
    """
    typed_value, typed_digits = math.nan, 0

    def text() -> str:
        if (value := read()) == math.inf:
            return "max"
        least = max(least_digits, typed_digits) if value == typed_value else least_digits
        return phrase(value, unit(), digits_as_given(value, unit(), least))

    def write(typed: str) -> None:
        nonlocal typed_value, typed_digits
        take(_with_english_unit(typed, unit().name))
        figures = re.search(r"[1-9][\d.,]*", typed)
        typed_value = read()
        typed_digits = min(sum(map(str.isdigit, figures[0])), MAX_DIGITS) if figures else 0

    slot = form.text_box(row, name, label, text, write)
    form.watch(lambda: form.page.set(slot, "ariaLabel", translated(with_unit(label, unit().name))))
    return text


def number_control(
    form: Form,
    parent: str,
    name: str,
    parameter: Parameter,
    read: Callable[[], float],
    write: Callable[[float], object],
    track: Callable[[], Track] | None = None,
    parse: Callable[[str], Any] | None = None,
) -> str:
    """Add a row with a label, a box and a slider, and return its id.

    The parameter gives the slider's range and reads the typed text, unless `track` or `parse` is given.
    """
    symbol = parameter.symbol if parameter.label == name and has_subscript_word(name) else ""
    # Another size means deriving anew and building the page again, so its slider acts only when it is let go.
    row = form.row(parent, parameter.label, "on-release" if parameter.is_size else "", symbol)
    fixed = Track(*parameter.slider, parameter.log, parameter.shown_in)

    def take(typed: str) -> None:
        write(parse(typed) if parse else read_value(name, typed, parameter, as_shown=True))

    text = number_box(form, row, name, parameter.label, lambda: parameter.shown_in, read, take)
    if parameter.has_slider:
        form.slider(row, name, parameter.label, track or (lambda: fixed), read, write, text)
    return row
