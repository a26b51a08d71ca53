"""The names of a typed system's points and bodies, as they stand in labels."""

from string import digits

from physics.symbolic.text.spelling import pretty
from physics.translation import from_file


def shown_name(point: str) -> str:
    """A point's symbol, or else its name. The words that the course uses, such as "bob", have translations."""
    if (symbol := pretty(point)) != point:
        return symbol
    word = point.rstrip(digits + "_")
    return from_file(word) + point[len(word) :]
