"""A lecturer's place in a lesson, and what each click does to the experiment."""

from dataclasses import dataclass, replace
from typing import Self

from scenes.files.scenario import LessonStep, Scenario
from scenes.session.experiment import Experiment
from scenes.session.room import Room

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


class Teacher:
    """Opens scenarios, and leads the experiment through those that have steps."""

    def __init__(self, experiment: Experiment, room: Room) -> None:
        self._experiment, self._room = experiment, room
        self.lesson: Lesson | None = None

    @property
    def asking(self) -> bool:
        """Whether an answer is yet to be revealed."""
        return self.lesson is not None and self.lesson.phase != ANSWER and bool(self.lesson.step.answer)

    def open(self, found: Scenario) -> None:
        if found.steps:
            self._enter(Lesson(found.title, found.steps))
        else:
            self._experiment.start(found.setup)
            self.lesson = self._experiment.kept = None

    def leave(self) -> None:
        self.lesson = None

    def switch(self, name: str) -> None:
        self._experiment.switch(name)
        self.leave()

    def toggle(self) -> None:
        """Running a question is the same as clicking on from it."""
        self._experiment.toggle()
        if self.lesson and self.lesson.phase == QUESTION:
            self.lesson = replace(self.lesson, phase=RUNNING)

    def click(self, direction: int) -> None:
        """A presentation clicker's two buttons: through the lesson, or else through the presets."""
        if not self.lesson:
            self._experiment.next_preset(direction)
        elif lesson := self.lesson.moved(direction):
            same_step = lesson.number == self.lesson.number
            self._enter(lesson, same_run=same_step and lesson.phase != QUESTION and not self._experiment.failure)

    def _enter(self, lesson: Lesson, same_run: bool = False) -> None:
        experiment, step = self._experiment, lesson.step
        if not same_run:
            experiment.start(step.setup)
            experiment.kept = None
            before = lesson.steps[lesson.number - 1].setup.system
            if step.keep and lesson.number and before.name == experiment.name:
                experiment.keep(before)
        under_way = same_run and self.lesson and self.lesson.phase != QUESTION
        if not under_way:  # an answer leaves a paused run paused
            experiment.playback.run(lesson.phase != QUESTION)
        self._room.show_panel((step.panel if lesson.phase == ANSWER else "") or "main")
        self.lesson = lesson
