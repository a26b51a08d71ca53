"""The interface to a system's theory: its formulas, their predicted values, and its special motions.

The closed forms behind a prediction share no code with the equations of motion, so that each checks the other.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from ..model import System
from ..translation import tr


class Formula(NamedTuple):
    """How one prediction is presented. Its value comes from the theory's `predictions`."""

    label: str
    unit: str  # SI
    text: str  # TeX, in which symbols such as θ̇ and I₃ may be written as they are
    max_items: int = 0  # the greatest length of its value, if that is a list
    if_empty: str = tr("none")  # what is shown for an empty list
    launches: tuple[str, ...] = ()  # the special motions that it predicts
    items: tuple[tuple[str, str], ...] = ()  # the name and unit of each entry, if it lists different quantities
    each_measured: bool = False  # whether its measurement is such a list too
    dimensionless: bool = False  # whether its value is a number although it has no unit
    has_card: bool = True  # whether it has a card on the Theory tab
    occasional: bool = False  # whether it applies to few motions; the terminal then lists it only where it applies
    resolution: float = 0.0  # a change in its measurement that is too small to matter, in its own unit
    is_table: bool = False  # whether its value is a list of lists, which only `predict` and the derivation give
    is_at_event: bool = False  # whether it is measured at an event, so that the theory has one of its `answers`

    @property
    def is_number(self) -> bool:
        return bool(self.unit) or self.dimensionless


@dataclass(frozen=True)
class Missing:
    """Stands for a number that does not apply, and says why."""

    reason: str


class Unsettled(Missing):
    """Stands for a measurement that a longer run may yet give."""


class AtRest(Missing):
    """Stands for a measurement of a swing that is not there, or has died away."""


NO_FORMULA = Missing(tr("it is only measured"))  # the prediction of a quantity whose file asks only for its measurement

# What a prediction or a measurement can be. A tuple holds names, such as those of the conserved quantities.
Value = float | list[float] | str | bool | tuple[str, ...] | Missing
# A launch is a special motion, such as steady precession. Each has its initial conditions, or the reason for none.
Launches = dict[str, dict[str, float] | Missing]


class Theory(NamedTuple):
    """All that the blackboard says about one kind of system. Each function but `measure` takes the system."""

    formulas: Mapping[str, Formula] = {}
    predictions: Callable[[Any], dict[str, Value]] = lambda system: {}  # keyed by the formulas' names
    launches: Callable[[Any], Launches] = lambda system: {}
    measure: Callable[[Any], dict[str, Value]] = lambda history: {}  # the same quantities, from a `HistoryWindow`
    # The formulas that are true of the apparatus but describe some other motion than this one.
    about_other_motions: Callable[[Any], Collection[str]] = lambda system: ()
    relaxation_time: Callable[[Any], float] = lambda system: 0.0  # s, of the slowest transient, or 0 if unknown
    # The measurements at events. They need no settling, so the motion is simply run until each has been made.
    answers: Callable[[Any], dict[str, Value]] = lambda system: {}


def register(kind: type[System], theory: Theory) -> None:
    """Attach a theory to a class of systems."""
    setattr(kind, "_theory", theory)  # noqa: B010


def theory_of(system: System) -> Theory:
    """A system's theory, which is empty if none was registered."""
    return getattr(system, "_theory", None) or Theory()


def formulas(system: System) -> Mapping[str, Formula]:
    return theory_of(system).formulas


@lru_cache(maxsize=16)
def predictions(system: System) -> Mapping[str, Value]:
    """Each formula's value, or the reason why it has none."""
    values = theory_of(system).predictions(system)
    return {name: values[name] for name in formulas(system)}


@lru_cache(maxsize=16)
def about_other_motions(system: System) -> frozenset[str]:
    return frozenset(theory_of(system).about_other_motions(system))


def applicable(system: System) -> set[str]:
    """The names of the formulas that have a value and describe this motion."""
    with_value = {
        name for name, value in predictions(system).items() if not isinstance(value, Missing) or value is NO_FORMULA
    }
    return with_value - about_other_motions(system)


def launches(system: System) -> Launches:
    return theory_of(system).launches(system)


@lru_cache(maxsize=16)
def answers(system: System) -> Mapping[str, Value]:
    return theory_of(system).answers(system)


def result(system: System, name: str) -> Value:
    """A formula's prediction; or if it has none and is only measured, that measurement."""
    value = predictions(system)[name]
    return answers(system)[name] if value is NO_FORMULA else value


def plain_predictions(system: System) -> dict[str, Any]:
    """The contents of `predict`'s result: only numbers, lists, words and None."""

    def plain(value: Value) -> Any:
        if isinstance(value, Missing):
            return None
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        return str.__str__(value) if isinstance(value, str) else value

    predicted = {name: plain(result(system, name)) for name in formulas(system)}
    return predicted | {f"{name}_measured": plain(value) for name, value in answers(system).items()}
