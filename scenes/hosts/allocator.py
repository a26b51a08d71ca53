"""Gives freed memory back to the operating system. GNU's C library would keep all that the busiest moment needed."""

import ctypes
import sys

EVERY = 10.0  # s; it takes a few milliseconds


class Allocator:
    """Calls `malloc_trim` now and then. Only that library has it."""

    def __init__(self) -> None:
        self._trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
        self._due = 0.0  # the wall time (s)

    def trim_if_due(self, now: float) -> None:
        if self._trim and now >= self._due:
            self._trim(0)
            self._due = now + EVERY
