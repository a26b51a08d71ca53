"""Long work as a generator. It often yields the share that is done, so that a page can do a little in each frame."""

from collections.abc import Callable, Generator
from typing import TypeVar

T = TypeVar("T")
Work = Generator[float, None, T]


def finish(work: Work[T], progress: Callable[[float], object] = lambda share: None) -> T:
    while True:
        try:
            progress(next(work))
        except StopIteration as done:
            return done.value
