"""What a user chooses for a fit: which column stands for what, which values are free, and which rows are used."""

from typing import NamedTuple

from ..translation import tr


class Match(NamedTuple):
    """Says that a column of the data measures an expression of the model: column = expression + zero."""

    column: str  # as `Recording.column` takes it
    expression: str
    zero: float = 0.0  # SI: what the column reads when the expression is zero


class FitSettings(NamedTuple):
    """The starts and the zeros are fitted unless they are `fixed`, and the other parameters only if they are `free`."""

    matches: tuple[Match, ...] = ()
    free: tuple[str, ...] = ()
    fixed: tuple[str, ...] = ()
    since: float | None = None  # s, on the file's clock; the model's t = 0 is the first row that is used
    until: float | None = None  # s, on the file's clock


def zero_name(index: int) -> str:
    """The name of the zero of the match with this index: zero1 for the first."""
    return f"zero{index + 1}"


def zero_label(column: str) -> str:
    # Translators: This is the offset of a measured column: what it reads when the model's quantity is zero.
    return tr("Zero of {column}", column=column)
