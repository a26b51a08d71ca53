"""Errors and warnings that know their place in a user's file, so that the editor can mark it."""

from collections.abc import Iterator
from contextlib import contextmanager

from .doubts import collected, doubt

Key = str | int
Span = tuple[int, int]  # of characters: the first, and the one after the last


class Mistake(ValueError):
    """Bad input with its place in the file.

    `keys` lead from the top of the file to a value. `span` is a range of characters in that value, or in the file
    itself if there are no keys.
    """

    def __init__(self, message: str, span: Span | None = None, keys: tuple[Key, ...] = ()) -> None:
        super().__init__(message)
        self.span, self.keys = span, keys


@contextmanager
def within(heading: str, *keys: Key) -> Iterator[None]:
    """Give a place to any error or warning of the enclosed block.

    Its message is headed with `heading`, and these keys are put before any that it already has.
    """
    start = heading + ": " if heading else ""
    try:
        with collected() as doubts:
            yield
    except ValueError as error:
        inner = error if isinstance(error, Mistake) else Mistake("")
        raise Mistake(start + str(error), inner.span, (*keys, *inner.keys)) from None
    for message in doubts:
        doubt(message.placed(start + message, (*keys, *message.keys)))
