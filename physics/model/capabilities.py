"""What a system may offer beyond the little that `System` requires. Each capability is a small interface.

A class has a capability if it inherits from it, or simply if it has all of its methods. The function after an
interface gives the answer for any system, with the default for one that lacks the capability.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ..numerics import Array
from ..numerics.work import Work
from ..translation import BETWEEN_NUMBERS, joined, numeral, tr
from .columns import Rows
from .doubts import doubt
from .events import Event
from .state import RUNNING_TOTALS, Samples, Stack


class Capability(ABC):  # noqa: B024
    """The base of the interfaces below. `isinstance` is true for any class that has an interface's methods."""

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        is_interface = Capability in cls.__bases__
        if is_interface and all(callable(getattr(other, name, None)) for name in cls.__abstractmethods__):
            return True
        return NotImplemented


# For the motion itself


class HasEvents(Capability):
    """The state jumps at some moments, or the motion ends at one."""

    @abstractmethod
    def events(self) -> Sequence[Event]:
        """The events of the system, in every mode that does not list its own."""


class TracksAngles(Capability):
    """Some columns are angles that count whole turns, though the state knows only their directions.

    The solver follows the arguments of some complex functions of the state, the phasors, and keeps them continuous.
    """

    @abstractmethod
    def phasors(self, state: Any) -> Sequence[Any]:
        """The phasors for one state, or for an array of states."""

    @abstractmethod
    def initial_angles(self) -> list[float]:
        """The phasors' arguments at t = 0, whole turns included."""

    @abstractmethod
    def tabulate_with_angles(self, samples: Samples) -> dict[str, Array]:
        """Takes the place of `System.tabulate`."""


def phasors(system: object, state: Any) -> Sequence[Any]:
    return system.phasors(state) if isinstance(system, TracksAngles) else ()


def initial_angles(system: object) -> list[float]:
    return system.initial_angles() if isinstance(system, TracksAngles) else []


class EventCount(NamedTuple):
    label: str  # of the event
    component: str  # the part of the state that counts it
    fixes: str = ""  # the column that has the same value each time that it happens, if one is known to


class CountsEvents(Capability):
    """Some events have names, and the state counts how often each has happened."""

    @abstractmethod
    def event_counts(self) -> dict[str, EventCount]:
        """Keyed by the events' names."""


def event_counts(system: object) -> dict[str, EventCount]:
    return system.event_counts() if isinstance(system, CountsEvents) else {}


class HasUnknownExtras(Capability):
    """Some of the `extras` cannot always be worked out."""

    @abstractmethod
    def why_empty(self, column: str) -> str:
        """Why one of the `extras` has no values, or "" if it has them."""


def warn_if_empty(system: object, column: str) -> None:
    """Tell a user who has asked for a column why it has no values, if it has none."""
    if isinstance(system, HasUnknownExtras) and (cause := system.why_empty(column)):
        doubt(tr("{column} is empty: {cause}", column=column, cause=cause))


# For the control of the steps


class Rate(NamedTuple):
    """One of a system's natural frequencies."""

    value: float  # rad/s
    cause: str  # what moves at this rate, such as "the spring"
    parameters: tuple[str, ...] = ()  # those that set it, to show in a message

    def describe(self, values: Mapping[str, Any]) -> str:
        """`values` are the system's parameters."""
        # Translators: {part} is a singular noun with its article, such as "the spring" or "the precession".
        sentence = tr("{part} has a rate of {rate:.3g} rad/s", part=self.cause, rate=self.value)
        if not self.parameters:
            return sentence
        settings = (numeral(f"{name} = {values[name]:g}") for name in self.parameters)
        return sentence + " (" + joined(BETWEEN_NUMBERS, settings) + ")"


class HasRates(Capability):
    """The system knows how fast it moves."""

    @abstractmethod
    def rates(self) -> list[Rate]:
        """Estimates of the natural frequencies. Without them, a pilot run finds the fastest."""


class HasSizes(Capability):
    """The system knows how large its motion is."""

    @abstractmethod
    def sizes(self) -> Sequence[float]:
        """A typical size for each component of the state, against which its error is judged."""


def declared_rates(system: object) -> list[Rate]:
    return system.rates() if isinstance(system, HasRates) else []


def declared_sizes(system: object) -> Sequence[float]:
    return system.sizes() if isinstance(system, HasSizes) else ()


class GuidesPilotRun(Capability):
    """The system knows enough of its own equations to improve the short run that finds its rate and sizes."""

    @abstractmethod
    def first_rate(self, linear: float) -> tuple[float, bool]:
        """The rate with which the pilot run begins (rad/s), or 0; and whether the motion has no time scale at all.

        `linear` is the fastest rate of the linearised equations at the start.
        """

    @abstractmethod
    def sizes_above_noise(self, sizes: Array, rate: float) -> Array:
        """The sizes that a pilot run has found at this rate (rad/s), raised where they are only rounding noise."""

    @abstractmethod
    def error_scales(self, sizes: Array) -> Array:
        """What each component's error is judged against, while the component itself is smaller."""


class ExplainsFailures(Capability):
    """The system may well be singular somewhere, so the solver gives up sooner and asks it why."""

    patience: ClassVar[int] = 100_000  # steps for one radian of the fastest motion, after which the solver gives up

    @abstractmethod
    def why_stopped(self, t: float, state: Array) -> str:
        """The likely cause, and its fix, if the motion cannot be followed past this state; or "" if none is known."""


def why_stopped(system: object, t: float, state: Array) -> str:
    return system.why_stopped(t, state) if isinstance(system, ExplainsFailures) else ""


def patience(system: object) -> int:
    return int(getattr(type(system), "patience", ExplainsFailures.patience))


# For checking the result


class Conserves(Capability):
    """Some columns stay constant, which checks the computation."""

    @abstractmethod
    def conserved(self) -> dict[str, float]:
        """The scale of each column that stays constant. `energy` stands for energy + dissipated.

        The solver watches them all, and stops rather than let one drift.
        """


def conserved(system: object) -> dict[str, float]:
    return system.conserved() if isinstance(system, Conserves) else {}


class HasOwnBalances(Capability):
    """The system works out its conserved quantities itself, more quickly or otherwise than from its columns."""

    @abstractmethod
    def watched(self) -> dict[str, float]:
        """Those of `conserved` that the solver checks in every step."""

    @abstractmethod
    def balances(self, names: Sequence[str], samples: Samples) -> Array:
        """A row of values for each of these watched quantities."""


class HasBalanceSizes(Capability):
    """A conserved quantity is a small difference of large parts, whose rounding must be allowed for."""

    @abstractmethod
    def balance_sizes(self, names: Sequence[str], samples: Samples) -> Array:
        """The size of the parts that each watched quantity is made of, if its columns hide parts that cancel."""


# For many copies at once


class Vectorised(Capability):
    """The equations also work on arrays, which clouds, sections and ensembles need."""

    copied: ClassVar[tuple[str, ...]] = ()  # the cached constants that `slopes`, `tabulate` and `derive` use

    @abstractmethod
    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        """`rhs` for many copies: each component is an array, and so may any parameter be. NaN is for no value."""


class StacksItself(Capability):
    """The system can set up many copies more quickly than by making each one."""

    @abstractmethod
    def stacked(self, values: Mapping[str, Array]) -> Work[Stack]:
        """The starts of the copies that have these values."""

    @abstractmethod
    def with_arrays(self, differing: Mapping[str, Array]) -> Self:
        """One object that stands for several copies, with an array in place of each of these values."""


# For Poincaré sections and the page


class HasWholeTurns(Capability):
    """Some columns in radians are twists, for which a whole turn matters."""

    @abstractmethod
    def whole_turns(self) -> set[str]:
        """The columns that are angles, and count only within a turn. By default they are all those in radians."""


def whole_turns(system: Any) -> set[str]:
    if isinstance(system, HasWholeTurns):
        return system.whole_turns()
    return {name for name, column in system.columns.items() if column.unit == "rad"}


class MayBeDriven(Capability):
    """The equations may depend periodically on the time."""

    @abstractmethod
    def drive_period(self) -> Callable[[Any], Any] | None:
        """If the equations repeat in time, a function from this system, or from copies of it, to their period (s)."""


def drive_period(system: object) -> Callable[[Any], Any] | None:
    return system.drive_period() if isinstance(system, MayBeDriven) else None


class HasOtherStarts(Capability):
    """Some initial conditions are not simply named after a column, as `theta0` is after `theta`."""

    @abstractmethod
    def other_starts(self, rows: Rows) -> dict[str, Any]:
        """Those initial conditions, for a start as in these rows. A ValueError says why there can be no such start."""


def starting_from(system: Any, rows: Rows) -> dict[str, Any]:
    """The initial conditions that start a system as in these rows."""
    names = system.starts()
    known = {**rows, **system.other_starts(rows)} if isinstance(system, HasOtherStarts) else rows
    return {name: known[name if name in known else name.removesuffix("0").rstrip("_")] for name in names}


class HasFixedStarts(Capability):
    """Some parts of the state, such as an attitude, are the same at the start of all neighbouring motions."""

    @abstractmethod
    def fixed_starts(self) -> list[str]:
        """Their names."""


class Records(NamedTuple):
    """The parts of a state that say what has happened, or what is in contact. All are zero if nothing has or is."""

    discrete: Sequence[str] = ()  # counts and flags, in which two motions agree if they have had the same events
    continuous: Sequence[str] = ()  # the others, such as the last impulse


class KeepsRecords(Capability):
    """Some parts of the state are records, which have no part in the distance between two motions."""

    @abstractmethod
    def records(self) -> Records:
        """Their names."""


def records(system: object) -> Records:
    return system.records() if isinstance(system, KeepsRecords) else Records()


def free_starts(system: Any) -> list[bool]:
    """Whether each component of the state may differ between the starts of neighbouring motions."""
    fixed = {*RUNNING_TOTALS, *(system.fixed_starts() if isinstance(system, HasFixedStarts) else ())}
    return [name not in fixed.union(*records(system)) for name in system.state_names]


class WeighsDistances(Capability):
    """The sizes that suit the control of the steps may not suit the distance between two motions."""

    @abstractmethod
    def distance_sizes(self) -> Array:
        """The size in which to measure each component of that distance."""


class HasWalls(Capability):
    """Some places cannot be reached, such as those under a floor."""

    @abstractmethod
    def is_beyond_wall(self, t: float, state: Array) -> Any:
        """Whether a state is in such a place by more than rounding; or for an array of states, whether each is."""


def is_beyond_wall(system: object, t: float, state: Array) -> Any:
    return system.is_beyond_wall(t, state) if isinstance(system, HasWalls) else np.zeros(state.shape[1:], dtype=bool)


class MayEscape(Capability):
    """The motion may leave for good, as a falling stone or a scattered planet does."""

    @abstractmethod
    def leaves_at(self) -> float:
        """When the motion has run away from the scale of its start for good (s), or infinity if it never does."""


def leaves_at(system: object) -> float:
    return system.leaves_at() if isinstance(system, MayEscape) else math.inf


class MaySettle(Capability):
    """The motion may go through a few changes, and then only rest or travel on, as a ball does once it rolls."""

    @abstractmethod
    def settles_at(self) -> float:
        """Roughly when the last of those changes comes (s), or infinity if the motion is not of that kind."""


def settles_at(system: object) -> float:
    return system.settles_at() if isinstance(system, MaySettle) else math.inf


class MayEnd(Capability):
    """An event may end the motion, and the page should then frame the whole of it."""

    @abstractmethod
    def ends_at(self) -> float:
        """Roughly when the motion ends (s), or infinity if it does not end within its first few dozen cycles."""


def ends_at(system: object) -> float:
    return system.ends_at() if isinstance(system, MayEnd) else math.inf
