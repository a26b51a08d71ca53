"""Warnings about input that is accepted, but may not be what was meant."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_PACKAGE = __name__.removesuffix(".model.doubts")
_collector: ContextVar[list[str] | None] = ContextVar("collector", default=None)


class PrecessWarning(UserWarning):
    """The input is accepted, but may not be what was meant."""


def doubt(message: str) -> None:
    """Warn of doubtful input. Inside `collected` the message is gathered; otherwise it is a `PrecessWarning`."""
    collector = _collector.get()
    if collector is None:
        # The warning should point at the user's own line that called the library.
        level, frame = 1, inspect.currentframe()
        while frame and frame.f_globals.get("__name__", "").startswith(f"{_PACKAGE}."):
            level, frame = level + 1, frame.f_back
        warnings.warn(message, PrecessWarning, stacklevel=level)
    elif message not in collector:
        collector.append(message)


@contextmanager
def collected() -> Iterator[list[str]]:
    """Gather the block's doubts instead of warning. Unlike `warnings.catch_warnings`, it is safe beside threads."""
    messages: list[str] = []
    token = _collector.set(messages)
    try:
        yield messages
    finally:
        _collector.reset(token)
