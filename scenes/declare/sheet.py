"""What a homework sheet asks of a student in each step, and what it allows the student to see and to change."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from physics.model.parameters import Unit

if TYPE_CHECKING:  # A launch that asks for no number need not import the reader of expressions.
    from physics.reading.asked_values import AskedValue

ROUNDING = 1e-9  # A number at the very edge of a tolerance or of a slider is accepted, to within this share.


class Ask(StrEnum):
    """The kinds of answer that a step can ask for."""

    CHOICE = "choice"
    NUMBER = "number"
    TEXT = "text"
    GOAL = "goal"  # The answer is a set-up that meets a goal.


class Tolerance(NamedTuple):
    """How far a number may be from the right one. Only one of the two fields is not zero."""

    share: float = 0.02  # of the right value
    size: float = 0.0  # in SI units

    def around(self, right: float) -> float:
        """Return the greatest difference from this value that is accepted, in SI units."""
        return self.size or self.share * abs(right)


class Condition(NamedTuple):
    """One comparison that a goal requires."""

    left: "AskedValue"
    relation: str  # This is "=", "<" or ">".
    right: "AskedValue | float"


class Task(NamedTuple):
    """What a step asks for. The right choices are not here, but in the step, since a lecture uses them too."""

    ask: Ask
    marks: float = 1.0
    si_unit: str = ""  # This and the next field belong to a number.
    unit: Unit = Unit("")  # It is shown beside the box, and a plain number is taken to be in it.
    tolerance: Tolerance = Tolerance()
    correct: "AskedValue | float | None" = None  # A page that is published as homework has neither this nor the goal.
    goal: tuple[Condition, ...] = ()


class Allowance(NamedTuple):
    """What a student may use in one step of a sheet. All that the step's own view shows is included."""

    sliders: Mapping[str, tuple[float, float]]  # This gives the least and the greatest value of each, in SI units.
    readouts: tuple[str, ...]
    plots: tuple[str, ...]
    layers: tuple[str, ...]
    tabs: tuple[str, ...]  # These are names from `PANELS`. "main" is always among them.
    tools: tuple[str, ...]
    hidden: frozenset[str]  # The values of these parameters must not be shown anywhere.


class Sheet(NamedTuple):
    """What a lesson needs so that it can be answered and handed in."""

    edition: str = ""  # This is a checksum of the questions and their values, but not of their answers.
    student: str = ""  # The values were drawn for this name or number.
    is_personal: bool = False  # Some of the values differ for each student.
    has_limits: bool = False  # Every step has an `Allowance`. Otherwise the file is an ordinary lesson.


def is_on_slider(value: float, ends: tuple[float, float]) -> bool:
    """Tell whether a value lies between the ends of a slider. The page and the marks must agree on this."""
    low, high = ends
    return low - ROUNDING * abs(low) <= value <= high + ROUNDING * abs(high)
