"""Bounds the steps that a computation may take in all its motions, for values that come from a stranger.

It counts steps and not seconds, so that the outcome is the same on every computer.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import repeat

_steps_left: ContextVar[Iterator[bool] | None] = ContextVar("steps_left", default=None)


class OverBudget(Exception):
    """A computation has used up its steps. This is no `Stopped`, since it says nothing about the motion."""


@contextmanager
def step_budget(steps: int) -> Iterator[None]:
    """Raise `OverBudget` in the block if its trajectories need more than this many steps."""
    token = _steps_left.set(repeat(True, steps))
    try:
        yield
    finally:
        _steps_left.reset(token)


def count_step() -> None:
    """Take one step from the budget, if there is one."""
    if (left := _steps_left.get()) and not next(left, False):
        raise OverBudget
