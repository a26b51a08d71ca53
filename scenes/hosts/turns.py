"""Lets a notebook's cells and the thread that sends its frames work on the scenes in turn."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# VPython's state belongs to the whole process, so one lock serves all scenes.
_LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):  # A process that a cell forks must not begin in the middle of a frame.
    os.register_at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release)


@contextmanager
def turn() -> Iterator[None]:
    """Have the scenes to oneself.

    A scene outlives an interrupted cell, and must not be left with half a step or half a frame. So the kernel's
    interrupt waits for the end of the turn. A second one does not wait.
    """
    with _interrupt_deferred(), _LOCK:
        yield


@contextmanager
def _interrupt_deferred() -> Iterator[None]:
    is_main_thread = threading.current_thread() is threading.main_thread()  # No other is ever interrupted.
    if not is_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    is_interrupted = False

    def defer(_number: int, _frame: FrameType | None) -> None:
        nonlocal is_interrupted
        is_interrupted = True
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, defer)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if is_interrupted:
            raise KeyboardInterrupt
