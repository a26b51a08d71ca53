"""Reads the ranges under `vary`, and draws each student's values from them."""

import math
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from physics.model import System
from physics.model.doubts import doubt
from physics.model.mistakes import within
from physics.model.names import choose, keyed, shown
from physics.model.parameters import DEGREES, Parameter, Unit
from physics.model.values import read_value, typed_unit
from physics.reading.recipe import Recipe
from physics.translation import tr
from scenes.files.scenarios.keys import parameters_table

FEWEST_STEPS = 50  # Unless a range gives its step, that is the greatest power of ten that fits this many times.
ROUNDING = 1e-9  # of one step

# From a parameter's name, this gives a fraction of the way along its range: at least 0, and below 1.
Draw = Callable[[str], float]


class Range(NamedTuple):
    """Evenly spaced values of a parameter. The first and the step are in the unit that the page shows."""

    first: float
    step: float
    count_of_values: int
    unit: Unit

    def value(self, fraction: float) -> float:
        """Return the value, in SI units, at a fraction of the way along the range."""
        index = min(int(fraction * self.count_of_values), self.count_of_values - 1)
        number = round(self.first + index * self.step, 9 - math.floor(math.log10(self.step)))
        return math.radians(number) if self.unit == DEGREES else number / self.unit.factor


def student_key(student: str) -> str:
    """Return a name or a number without the differences of case and spacing, which must not change its values."""
    return " ".join(unicodedata.normalize("NFKC", student).casefold().split())


def draw_for(student: str) -> Draw:
    """Return a student's draw. It is the same on every computer and in every release, so hand-ins can be marked."""

    def fraction(name: str) -> float:
        from hashlib import sha256  # Only a sheet with ranges needs it.

        digest = sha256(f"{name}\n{student_key(student)}".encode(errors="replace")).digest()
        return int.from_bytes(digest[:6]) / 2**48

    return fraction


def _doubt_plain_number(name: str, table: Mapping[str, object], parameter: Parameter) -> None:
    """Warn of a range like [50, "90 cm"], whose plain number is read in SI but was hardly meant to be."""
    units = {typed_unit(value) for value in table.values() if value not in (0, "0")}
    if "" in units and parameter.unit and units - {"", parameter.unit}:
        doubt(
            tr(
                "a number in the range of {name} has no unit, so it is read in {unit}; give each its unit",
                name=name,
                unit=parameter.unit,
            )
        )


def _read_range(name: str, given: object, parameter: Parameter) -> Range:
    if parameter.choices or parameter.is_size:
        raise ValueError(
            tr("{name} shapes the apparatus, so it cannot differ between students; vary another value", name=name)
        )
    if isinstance(given, list) and len(given) == 2:
        given = dict(zip(("from", "to"), given, strict=True))
    if not isinstance(given, dict):
        raise ValueError(
            tr(
                '{name} = {value} is not a range; give its two ends, like ["20 m/s", "30 m/s"]',
                name=name,
                value=shown(given),
            )
        )
    table = keyed(given, tr("range key"), lambda key: choose(tr("range key"), key, ("from", "to", "step")))
    if not {"from", "to"} <= table.keys():
        raise ValueError(tr("the range of {name} needs both `from` and `to`", name=name))
    unit, limits = parameter.shown_in, replace(parameter, auto="")
    low, high = sorted(read_value(name, table[end], limits) * unit.factor for end in ("from", "to"))
    if low == high:
        raise ValueError(
            tr("the two ends of the range of {name} are the same; give one value under parameters instead", name=name)
        )
    if "step" in table:
        step_limits = Parameter("Step", parameter.unit, low=0, is_whole=parameter.is_whole)
        first, step = low, read_value("step", table["step"], step_limits) * unit.factor
        if not (high - low) * 1e-9 <= step <= (high - low) * (1 + ROUNDING):
            raise ValueError(
                tr(
                    "step = {step} does not suit the range of {name}; choose a part of it",
                    step=shown(table["step"]),
                    name=name,
                )
            )
    else:
        step = 1.0 if parameter.is_whole else 10.0 ** math.floor(math.log10((high - low) / FEWEST_STEPS) + ROUNDING)
        first = math.ceil(low / step - ROUNDING) * step
    _doubt_plain_number(name, table, parameter)
    return Range(first, step, math.floor((high - first) / step + ROUNDING) + 1, unit)


def read_ranges(given: object, kind: type[System]) -> dict[str, Range]:
    """Read a `vary` table."""
    ranges = {}
    for name, ends in parameters_table(given, kind).items():
        with within("", name):
            ranges[name] = _read_range(name, ends, kind.parameter(name))
    return ranges


def ranges_in(recipe: Recipe) -> dict[str, Range]:
    """Return the ranges that a recipe has in place of values, apart from any that a later value replaces."""
    values = {name: value for layer in recipe.layers for name, value in layer.items()}
    return {name: value for name, value in values.items() if isinstance(value, Range)}


def drawn(recipe: Recipe, draw: Draw) -> Recipe:
    """Return the recipe with a value in place of each of its ranges."""
    layers = tuple(
        {name: value.value(draw(name)) if isinstance(value, Range) else value for name, value in layer.items()}
        for layer in recipe.layers
    )
    return replace(recipe, layers=layers)
