"""A lecturer's place in a lesson."""

from dataclasses import dataclass, replace
from typing import Self

from scenes.scenario import LessonStep

QUESTION, RUNNING, ANSWER = range(3)


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[LessonStep, ...]
    number: int = 0
    phase: int = QUESTION

    @property
    def step(self) -> LessonStep:
        return self.steps[self.number]

    def moved(self, direction: int) -> Self | None:
        """One click forward (1) or back (−1), or None past either end. A step without an answer takes two clicks."""
        places = [
            (number, phase)
            for number, step in enumerate(self.steps)
            for phase in (QUESTION, RUNNING, ANSWER)
            if phase != ANSWER or step.answer
        ]
        index = places.index((self.number, self.phase)) + direction
        return replace(self, number=places[index][0], phase=places[index][1]) if 0 <= index < len(places) else None
