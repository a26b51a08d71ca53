"""Long computations, written as generators so that a page can do a little of one in each frame.

Such a generator often yields the fraction that is done, and finally returns its result.
"""

from collections.abc import Callable, Generator
from typing import TypeVar

T = TypeVar("T")
Work = Generator[float, None, T]


def finish(work: Work[T], progress: Callable[[float], object] = lambda share: None) -> T:
    """Run a computation to its end and return its result. `progress` is told each fraction that is done."""
    while True:
        try:
            progress(next(work))
        except StopIteration as done:
            return done.value


def reporting(work: Work[T], reported: Callable[[float], float]) -> Work[T]:
    """The same computation, which yields what `reported` makes of each of its fractions."""
    while True:
        try:
            share = next(work)
        except StopIteration as done:
            return done.value
        yield reported(share)


def part(work: Work[T], first: float, last: float) -> Work[T]:
    """A computation as one stage of a longer one, whose fraction done it takes from `first` to `last`."""
    return reporting(work, lambda share: first + (last - first) * share)
