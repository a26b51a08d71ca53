"""Warnings about input that is accepted, but may not be what was meant."""

import inspect
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

from ..translation import Translatable, translated

_PACKAGE = __name__.removesuffix(".model.doubts")


class PrecessWarning(UserWarning):
    """The input is accepted, but may not be what was meant."""


class Doubt(Translatable):
    """The text of a warning, with what is needed to place it in a file and to recognise a repeat of it."""

    plain: str  # This is the text as it was first raised, without the heading of a file or a step.
    check: tuple[str, int]  # This is the module and the line that raised it, which are the same whatever its numbers.
    is_about_notation: bool  # It says how a typed value was understood, and nothing about the value itself.
    keys: tuple[str | int, ...] = ()  # These lead from the top of a file to the value that it is about.

    def __new__(cls, text: str) -> "Doubt":
        # This cannot be left to `__init__`, which Python calls again whenever `str(...)` returns a doubt.
        made = super().__new__(cls, text)
        made.remake = partial(translated, text)
        return made

    def placed(self, text: str, keys: tuple[str | int, ...] = ()) -> "Doubt":
        """Return the same doubt with a text that says where it arose, and with these keys."""
        placed = Doubt(text)
        vars(placed).update(vars(self), keys=keys, remake=placed.remake)
        return placed


_collector: ContextVar[list[Doubt] | None] = ContextVar("collector", default=None)
_is_silenced = ContextVar("is_silenced", default=False)


def without(doubts: Iterable[Doubt], others: Iterable[Doubt]) -> list[Doubt]:
    """Return the doubts that are not among the others, whatever headings either have been given."""
    known = {other.plain for other in others}
    return [one for one in doubts if one.plain not in known]


def doubt(message: str, is_about_notation: bool = False) -> None:
    """Warn of doubtful input. Inside `collected` the message is gathered; otherwise it is a `PrecessWarning`."""
    if not isinstance(message, Doubt):
        caller, plain = sys._getframe(1), message
        message = Doubt(plain)
        message.plain, message.is_about_notation = plain, is_about_notation
        message.check = caller.f_code.co_filename, caller.f_lineno
    collector = _collector.get()
    if collector is None:
        # The warning should point at the user's own line that called the library.
        level, frame = 1, inspect.currentframe()
        while frame and frame.f_globals.get("__name__", "").startswith(f"{_PACKAGE}."):
            level, frame = level + 1, frame.f_back
        warnings.warn(str(message), PrecessWarning, stacklevel=level)
    elif message not in collector:
        collector.append(message)


@contextmanager
def collected() -> Iterator[list[Doubt]]:
    """Gather the block's doubts instead of warning. Unlike `warnings.catch_warnings`, it is safe beside threads."""
    messages: list[Doubt] = []
    token = _collector.set(messages)
    try:
        yield messages
    finally:
        _collector.reset(token)


@contextmanager
def silenced() -> Iterator[None]:
    """Discard the block's doubts. A costly check that could only warn is then not made at all."""
    token = _is_silenced.set(True)
    try:
        with collected():
            yield
    finally:
        _is_silenced.reset(token)


def is_silenced() -> bool:
    """Tell whether a doubt would be discarded."""
    return _is_silenced.get()
