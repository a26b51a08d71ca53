"""The end of a motion that cannot be followed any further."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..numerics import Array

T = TypeVar("T")
TOO_FAST = "it has become too violent or too stiff to follow; choose gentler values"  # when no cause is known


class Stopped(ValueError):
    """The motion is good until the time `t` (s). From `simulate`, `run` holds the rows up to there."""

    run: Any = None
    state: Any = None  # at that time, if the solver has stopped

    def __init__(self, t: float, cause: str) -> None:
        super().__init__(t, cause)
        self.t, self.cause = t, cause

    def __str__(self) -> str:
        return f"the motion stops at t = {self.t:.6g} s, since {self.cause}"


def until_stopped(sample: Callable[[Array], T], times: Array) -> tuple[T, Stopped | None]:
    """What the times up to any stop give, and that stop."""
    stop = None
    while True:
        try:
            return sample(times), stop
        except Stopped as error:
            if not (times > error.t).any():
                raise
            times, stop = times[times <= error.t], error
