"""What the blackboard says about a system, if anything. Closed forms share no formula with the equations they check."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from ..model import System


class Formula(NamedTuple):
    label: str
    unit: str
    text: str  # TeX, in which θ̇, I₃ and the like may stand as they are
    most: int = 0  # if its value is a list, how long that can be
    if_empty: str = "none"
    launches: tuple[str, ...] = ()  # the special motions that it predicts
    items: tuple[tuple[str, str], ...] = ()  # if its value is a list of different things, the name and unit of each
    each_measured: bool = False  # its measurement is such a list too
    pure: bool = False  # its value is a number, though it has no unit
    has_card: bool = True  # on the Theory tab
    occasional: bool = False  # it applies to few motions, so the terminal lists it only where it does
    resolution: float = 0.0  # a change in its measurement that is too small to matter, in its own unit

    @property
    def is_number(self) -> bool:
        return bool(self.unit) or self.pure


@dataclass(frozen=True)
class Missing:
    """Stands for a number that does not apply, and says why."""

    reason: str


class Unsettled(Missing):
    """Stands for a measurement that a longer run may yet give."""


class AtRest(Missing):
    """Stands for a measurement of a swing that is not there, or has died away."""


Value = float | list[float] | str | bool | tuple[str, ...] | Missing  # the tuple is of names
Launches = dict[str, dict[str, float] | Missing]  # each special motion's initial conditions, or why there is none


class Theory(NamedTuple):
    formulas: Mapping[str, Formula] = {}
    predictions: Callable[[Any], dict[str, Value]] = lambda system: {}
    launches: Callable[[Any], Launches] = lambda system: {}
    measure: Callable[[Any], dict[str, Value]] = lambda past: {}  # from a `Past`, under the formulas' names
    # The formulas that are true of the apparatus but describe some other motion than this one.
    about_other_motions: Callable[[Any], Collection[str]] = lambda system: ()
    relaxation_time: Callable[[Any], float] = lambda system: 0.0  # s, of the slowest transient, if that is known


def register(kind: type[System], theory: Theory) -> None:
    setattr(kind, "_theory", theory)  # noqa: B010


def theory_of(system: System) -> Theory:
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
    """The formulas that have a value, and describe this motion."""
    with_value = {name for name, value in predictions(system).items() if not isinstance(value, Missing)}
    return with_value - about_other_motions(system)


def launches(system: System) -> Launches:
    return theory_of(system).launches(system)


def predict(system: System) -> dict[str, Any]:
    """The theory's predictions by name, in SI units, with None where one does not apply."""

    def plain(value: Value) -> Any:
        return None if isinstance(value, Missing) else list(value) if isinstance(value, list | tuple) else value

    return {name: plain(value) for name, value in predictions(system).items()}
