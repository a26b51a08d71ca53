"""Words the lists that end the notes on a file."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...translation import joined, tr

MOST_LISTED = 6


def some_of(items: Sequence[str], most: int = 12) -> str:
    """A list of names, which is cut short if it is long."""
    listed = joined(", ", items[:most])
    return listed if len(items) <= most else tr("{items}, … ({count:,} in all)", items=listed, count=len(items))


def _ranges(firsts: Iterable[int], lasts: Iterable[int]) -> str:
    return ", ".join(str(a) if a == b else f"{a}–{b}" for a, b in zip(firsts, lasts, strict=True))


def on_lines(statement: str, lines: ArrayLike) -> str:
    """A statement followed by the lines of the file that it is about, such as "lines 1–3, 7"."""
    numbers = np.sort(lines)
    if len(numbers) == 1:
        # Translators: {statement} is a whole sentence about some rows of a file, without its full stop.
        return tr("{statement}: line {line}.", statement=statement, line=numbers[0])
    breaks = np.diff(numbers) > 1
    firsts, lasts = numbers[np.r_[True, breaks]], numbers[np.r_[breaks, True]]
    listed = _ranges(firsts[:MOST_LISTED], lasts[:MOST_LISTED])
    if len(firsts) > MOST_LISTED:
        listed = tr("{items}, … ({count:,} in all)", items=listed, count=len(numbers))
    return tr("{statement}: lines {lines}.", statement=statement, lines=listed)
