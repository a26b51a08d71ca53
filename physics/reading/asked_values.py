"""Reads the value that a question asks for: an expression, which is perhaps taken at a moment of the motion.

range                           a prediction
nutation_period_measured        its measurement in the computed motion
steady_precession[1]            the first of a list of predictions
2 pi sqrt(l / g)                an expression in these, the parameters and the columns at the start
hypot(x_dot, z_dot) at lands    the same, with the columns at a moment
x / x0 at min x                 a coordinate's name with a zero is its starting value
"""

import math
import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..analysis.settling import measure_run
from ..analysis.theory import Missing, Value, answers, formulas, result
from ..fitting.observables import Observable, dimension_of_unit, expression
from ..model import System
from ..model.names import shown
from ..model.units import Unreadable
from ..solver.trajectory import Trajectory
from ..translation import tr
from .moments import row_at, time_of

MAX_LENGTH = 400  # characters
SAMPLES_BEFORE = 7
_MOMENT = re.compile(r"\s(?:just\s+(?=before|after))?(?P<word>at|before|after)\s+(?:the\s+)?(?=\S)")
_START = re.compile(r"start|(t ?= ?)?0( ?s)?", re.IGNORECASE)
_ITEM = re.compile(r"(?P<name>\w+)\[\s*(?P<number>\d{1,3})\s*\]")


class _Result(NamedTuple):
    """A prediction or a measurement that an expression uses."""

    formula: str
    is_measured: bool = False
    item: int = 0  # This is its place in a list, counted from 1, or 0 if it is a single number.

    def unit(self, system: System) -> str:
        formula = formulas(system)[self.formula]
        return formula.items[self.item - 1][1] if 0 < self.item <= len(formula.items) else formula.unit

    def of(self, system: System) -> float:
        name = self.formula
        value = _measurement(system, name) if self.is_measured else result(system, name)
        if isinstance(value, Missing):
            raise ValueError(tr("{name} has no value, since {reason}", name=name, reason=value.reason))
        if isinstance(value, list) and not self.item:
            raise ValueError(tr("{name} is a list; choose one of its values, as in {name}[1]", name=name))
        if isinstance(value, list) and self.item <= len(value):
            return value[self.item - 1]
        if self.item:
            raise ValueError(tr("{name} has no value number {number}", name=name, number=self.item))
        if not isinstance(value, float):
            raise ValueError(tr("{name} is not a number", name=name))
        return value


class _Start(NamedTuple):
    """The starting value of a typed system's coordinate or rate. At a moment, its own name means its value then."""

    name: str

    def unit(self, system: System) -> str:
        return system.parameter(self.name).unit

    def of(self, system: System) -> float:
        return system.start[self.name]


def _starts(system: System) -> dict[str, _Start]:
    taken = {*system.parameters(), *system.columns, *system.extras, *formulas(system)}
    return {
        f"{name}0": _Start(name) for name in system.parameters() if name in system.columns and f"{name}0" not in taken
    }


_measure_run = lru_cache(maxsize=4)(measure_run)


def _measurement(system: System, name: str) -> Value:
    measured = answers(system) if formulas(system)[name].is_at_event else _measure_run(system)
    return measured.get(name, Missing(tr("no single motion shows it")))


class AskedValue(NamedTuple):
    """A number that follows from a system's values."""

    text: str
    expression: Observable
    results: dict[str, _Result | _Start]  # These are keyed by the words that stand for them in the expression.
    moment: object = None  # This is as `moments.py` reads it. None stands for the start.
    is_after: bool = False

    @property
    def unit(self) -> str:
        """The SI unit."""
        return self.expression.unit

    def needs_motion(self, system: System) -> bool:
        """Tell whether the motion must be computed for it, which is slow."""
        known, results = formulas(system), [one for one in self.results.values() if isinstance(one, _Result)]
        is_measured = any(one.is_measured or known[one.formula].is_at_event for one in results)
        return is_measured or self.moment is not None

    def of(self, system: System) -> float:
        """Work out the value in SI units, or raise a ValueError that says why there is none."""
        row = system.start if self.moment is None else row_at("moment", self.moment, system, self.is_after)
        known = row | {word: one.of(system) for word, one in self.results.items()}
        value = float(self.expression.values(system, {name: np.array([x]) for name, x in known.items()})[0])
        if not math.isfinite(value):
            raise ValueError(tr("{value} has no finite value", value=shown(self.text)))
        return value

    def size_before(self, system: System) -> float:
        """Return the expression's greatest size on the way to its moment, against which to judge a rounding error."""
        if self.moment is None:
            return 0.0
        times = np.linspace(0, time_of("moment", self.moment, system), SAMPLES_BEFORE, endpoint=False)
        known = {word: np.full(times.size, one.of(system)) for word, one in self.results.items()}
        sizes = abs(self.expression.values(system, {**Trajectory(system).sample(times), **known}))
        return float(sizes[np.isfinite(sizes)].max(initial=0.0))


def _moment(text: str, pause: object) -> object:
    """Return the moment that follows "at" as `moments.py` reads it, or None for the start."""
    if _MOMENT.search(text):
        raise ValueError(
            tr('a value is taken at one moment, which comes last, as in "x - x0 at 2 s"; remove the other')
        )
    if text.casefold() != "pause":
        return None if _START.fullmatch(text) else text
    if pause is None:
        raise ValueError(tr('the step does not pause; add a line like pause = "2 s"'))
    return pause


def read_asked_value(text: str, system: System, pause: object = None) -> AskedValue:
    """Read an expression for systems of this one's kind. `pause` is the moment for which "at pause" stands."""
    if len(text) > MAX_LENGTH:
        raise ValueError(tr("it is over {most} characters long; shorten it", most=MAX_LENGTH))
    text = " ".join(text.split())
    word = _MOMENT.search(text)
    formula = text[: word.start()] if word else text
    moment = _moment(text[word.end() :], pause) if word else None
    results = {name: _Result(name) for name in formulas(system)}
    results = {f"{name}_measured": _Result(name, is_measured=True) for name in results} | results

    def as_word(item: re.Match[str]) -> str:
        if item["name"] not in results:
            return item[0]
        name = f"{item['name']}_{item['number']}"
        results[name] = results[item["name"]]._replace(item=int(item["number"]))
        return name

    formula = _ITEM.sub(as_word, system.spelling(formula, results) or formula)
    others = results | _starts(system)
    read = expression(type(system), formula, {name: one.unit(system) for name, one in others.items()})
    used = {name: one for name, one in others.items() if name in re.findall(r"\w+", formula)}
    return AskedValue(text, read, used, moment, bool(word and word["word"] == "after"))


def si_unit(unit: str) -> str:
    """Return the SI unit of a unit's dimension. That of an angle, or of its rate, keeps the radian."""
    try:
        dimension = dimension_of_unit(unit.replace("°", "deg"))
    except Unreadable as error:
        raise error.about("unit", unit) from None
    if dimension is None:
        raise ValueError(tr("unit = {unit} cannot be converted to SI; choose another", unit=shown(unit)))
    return dimension.unit_with_radians


def have_same_dimension(first: str, second: str) -> bool:
    """Tell whether two SI units measure the same kind of quantity, if radians count as pure numbers."""
    return dimension_of_unit(first) == dimension_of_unit(second)
