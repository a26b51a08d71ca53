"""What a user can say about a data file, and the questions that a file can raise."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from ...model.names import choose, shown
from ...model.parameters import Parameter
from ...model.values import read_value
from ...translation import tr, tr_context

DECIMAL_MARKS = {tr_context("a decimal mark", "point"): ".", tr_context("a decimal mark", "comma"): ","}
DAMAGED = tr("the file is damaged, cut short or locked with a password; export the data again")


class Ambiguous(ValueError):
    """A file can be read in more than one way. Read it again with `option` set to one of the `choices`.

    For the options `rate` and `time_unit`, the choices are only the usual answers.
    """

    def __init__(self, question: str, option: str, choices: Iterable[str]) -> None:
        self.question, self.option, self.choices = question, option, tuple(choices)
        super().__init__(question, option, self.choices)

    def __str__(self) -> str:
        choices = ", ".join(map(shown, self.choices))
        return (
            self.question
            + " "
            + tr("Give the option `{option}`, such as: {choices}", option=self.option, choices=choices)
        )


class NoTable(ValueError):
    """A file, or a sheet of one, holds no table of numbers."""


class Options(NamedTuple):
    """The options of `read_data`, after they have been checked."""

    time: str | None
    run: str | None
    units: dict[str, str]
    time_unit: str | None
    rate: float | None  # 1/s
    decimal: str | None  # "." or ","

    @classmethod
    def checked(
        cls,
        time: str | int | None,
        run: str | int | None,
        units: Mapping[str, str] | None,
        time_unit: str | None,
        rate: float | str | None,
        decimal: str | None,
    ) -> Self:
        if rate is not None and time_unit is not None:
            raise ValueError(tr("a rate and a unit of time cannot both be given; leave out one of them"))
        if not isinstance(units or {}, Mapping):
            raise ValueError(
                tr('units = {units} names no column; write it like {{"angle": "deg"}}', units=shown(units))
            )
        if decimal is not None and decimal not in DECIMAL_MARKS.values():
            words = ["point", "comma"]  # They are typed in English in any language.
            decimal = DECIMAL_MARKS[choose(tr("decimal mark"), decimal, words)]
        return cls(
            None if time is None else str(time),
            None if run is None else str(run),
            {str(column): str(unit).strip() for column, unit in (units or {}).items()},
            None if time_unit is None else str(time_unit).strip(),
            None if rate is None else _rate(rate),
            decimal,
        )


def _rate(given: float | str) -> float:
    """The frames or rows in a second, from a number or from text such as "29,97" or "100 Hz"."""
    text = str(given).strip().removesuffix("fps")
    rate = read_value("rate", text, Parameter("rate", "Hz"))
    if not 1e-12 < rate < 1e12:
        raise ValueError(
            tr("the rate {value} is not possible; give the frames or rows in a second, such as 30", value=shown(given))
        )
    return float(rate)
