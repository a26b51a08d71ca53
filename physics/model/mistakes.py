"""Bad input that knows where it stands in its file."""

from collections.abc import Iterator
from contextlib import contextmanager

from .doubts import collected, doubt

Key = str | int
Span = tuple[int, int]  # of characters: the first, and the one after the last


class Mistake(ValueError):
    """`keys` lead from the top of the file to a value, and `span` is a part of that value, or else of the file."""

    def __init__(self, message: str, span: Span | None = None, keys: tuple[Key, ...] = ()) -> None:
        super().__init__(message)
        self.span, self.keys = span, keys


class PlacedDoubt(str):
    """The text of a doubt, which knows the `keys` that lead to the value that raised it."""

    keys: tuple[Key, ...] = ()


@contextmanager
def within(heading: str, *keys: Key) -> Iterator[None]:
    """Head the block's error, or its doubts, with a place, and note that the error lies under these keys."""
    start = f"{heading}: " if heading else ""
    try:
        with collected() as doubts:
            yield
    except ValueError as error:
        inner = error if isinstance(error, Mistake) else Mistake("")
        raise Mistake(f"{start}{error}", inner.span, (*keys, *inner.keys)) from None
    for message in doubts:
        placed = PlacedDoubt(f"{start}{message}")
        placed.keys = (*keys, *getattr(message, "keys", ()))
        doubt(placed)
