"""How a run ends: at its full duration, at an event that ends the motion, or where it cannot be followed."""

import copy
from collections.abc import Callable
from enum import StrEnum
from traceback import walk_tb
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np

from ..numerics import Array
from ..translation import tr

T = TypeVar("T")
# Translators: "It" is the motion. This is the cause in "the motion stops at t = 2 s, since …".
TOO_FAST = tr("it has become too violent or too stiff to follow; choose gentler values")  # when no cause is known
SAME_MOMENT = 1e-11  # a time that is within this share of an ending gets no row of its own
_PACKAGE = __name__.removesuffix(".model.outcome")


class Status(StrEnum):
    COMPLETED = "completed"  # the run lasted its whole duration
    ENDED = "ended"  # an event ended the motion, which is a result and not an error
    FAILED = "failed"  # the motion could not be followed any further


class Outcome(NamedTuple):
    status: Status
    t: float  # s, the last moment that the run reached
    cause: str = ""  # why it went no further, unless it was completed


class Stopped(ValueError):
    """Raised when a moment is asked for that the motion does not reach. The motion is good until the time `t` (s)."""

    status: ClassVar = Status.FAILED
    run: Any = None  # from `simulate`, the rows up to that time
    state: Any = None  # at that time, if the solver itself has stopped

    def __init__(self, t: float, cause: str) -> None:
        super().__init__(t, cause)
        self.t, self.cause = t, cause

    def __str__(self) -> str:
        # Translators: {cause} is a main clause, which often goes on to a fix. It also stands alone, so use a colon.
        return tr("the motion stops at t = {t:.6g} s, since {cause}", t=float(self.t), cause=self.cause)

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.status, self.t, self.cause)

    def detached(self) -> Self:
        """A copy without a traceback. A stop that is stored must be such a copy, and only a copy of it may be raised.

        A traceback keeps the variables of every function that was running in memory, which can be a whole cloud.
        """
        return copy.copy(self)


class Ended(Stopped):
    """An event has ended the motion."""

    status: ClassVar = Status.ENDED

    def __str__(self) -> str:
        # Translators: {cause} is a main clause such as "the ball lands". It also stands alone, so use a colon.
        return tr("the motion ends at t = {t:.6g} s, when {cause}", t=float(self.t), cause=self.cause)


class StepFailed(Stopped):
    """No step is short enough to be accurate. The system may know the reason."""

    def __init__(self, t: float, cause: str = TOO_FAST) -> None:
        super().__init__(t, cause)


def until_stopped(sample: Callable[[Array], T], times: Array) -> tuple[T, Stopped | None]:
    """Sample those of the ascending times that the motion reaches. Returns the result, and the stop if there is one.

    If an event ends the motion, its own moment is sampled last.
    """
    stop = None
    while True:
        try:
            return sample(times), stop
        except Stopped as error:
            if not (times > error.t).any():
                raise
            stop = error.detached()
            if isinstance(stop, Ended):
                times = np.append(times[times < stop.t * (1 - SAME_MOMENT)], stop.t)
            else:
                times = times[times <= stop.t]


def is_mistake_in_equations(error: BaseException) -> bool:
    """Whether an error was raised inside the `rhs` or `slopes` of a user's own class.

    Such an error must reach its author with its traceback, even if it is a ValueError like those of bad input.
    """
    for frame, _ in walk_tb(error.__traceback__):
        is_ours = frame.f_globals.get("__name__", "").startswith(f"{_PACKAGE}.")
        if frame.f_code.co_name in ("rhs", "slopes") and not is_ours:
            return True
    return False
