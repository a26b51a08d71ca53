"""What a prediction is."""

from dataclasses import dataclass
from typing import NamedTuple


class Formula(NamedTuple):
    label: str
    unit: str
    text: str  # plain text with frac{…}{…}, sqrt{…} and _{…}


@dataclass(frozen=True)
class Missing:
    """Stands for a number that does not apply, and says why."""

    reason: str


Value = float | list[float] | str | Missing
