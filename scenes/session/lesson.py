"""A lecturer's place in a lesson, and what each click does to the experiment."""

from dataclasses import dataclass, replace
from typing import Self

from physics.analysis.theory import formulas
from physics.model import System
from physics.reading.recipe import launched
from scenes.declare.view import Setup, ViewSettings
from scenes.files.scenario import Scenario
from scenes.files.steps import LessonStep
from scenes.session.experiment import Experiment
from scenes.session.room import Room
from scenes.systems.catalogue import is_ours, scene_of

QUESTION, RUNNING, ANSWER = range(3)


@dataclass(frozen=True)
class Lesson:
    scenario: Scenario
    number: int = 0
    phase: int = QUESTION

    @property
    def steps(self) -> tuple[LessonStep, ...]:
        return self.scenario.steps

    @property
    def step(self) -> LessonStep:
        return self.steps[self.number]

    @property
    def view(self) -> ViewSettings:
        return self.step.revealed if self.phase == ANSWER else self.step.setup.view

    @property
    def setup(self) -> Setup:
        return Setup(self.step.setup.system, self.view)

    def moved(self, direction: int) -> Self | None:
        """One click forward (1) or back (−1), or None past either end. A step with no reveal takes two clicks."""
        places = [
            (number, phase)
            for number, step in enumerate(self.steps)
            for phase in (QUESTION, RUNNING, ANSWER)
            if phase != ANSWER or step.has_reveal
        ]
        index = places.index((self.number, self.phase)) + direction
        return replace(self, number=places[index][0], phase=places[index][1]) if 0 <= index < len(places) else None


class Teacher:
    """Opens scenarios, and leads the experiment through those that have steps."""

    def __init__(self, experiment: Experiment, room: Room) -> None:
        self._experiment, self._room = experiment, room
        self.lesson: Lesson | None = None
        self.titles: dict[type[System], str] = {}  # of the set-up that was last opened, by its kind

    @property
    def asking(self) -> bool:
        """Whether an answer is yet to be revealed."""
        return self.lesson is not None and self.lesson.phase != ANSWER and self.lesson.step.has_reveal

    @property
    def step(self) -> LessonStep | None:
        """The present one, unless the settings have been changed, so that it may no longer hold."""
        return self.lesson.step if self.lesson and self.lesson.step.setup.system == self._experiment.system else None

    @property
    def formulas(self) -> tuple[str, ...]:
        """Those that the Theory tab is held to, if any."""
        return self.lesson.step.formulas if self.lesson and not self._room.all_formulas else ()

    def open(self, found: Scenario, step: int = 0) -> None:
        if found.steps:
            self.enter(Lesson(found, min(step, len(found.steps) - 1)))
        else:
            self._experiment.start(found.setup)
            self.lesson = self._experiment.kept = None
            self.titles = {type(found.setup.system): found.title}

    def leave(self) -> None:
        """A step's choice of readouts and layout was for its own point."""
        if self.lesson:
            self._experiment.look(readouts=None, layout=ViewSettings.layout, derivation="")
        self.lesson = None

    def launch(self, name: str) -> None:
        """Start a special motion, and bring its formula into view."""
        system = self._experiment.system
        self._experiment.use(launched(system, name))
        self._room.all_formulas = True
        self._room.cite(tuple(key for key, formula in formulas(system).items() if name in formula.launches))

    def switch(self, kind: type[System]) -> None:
        """To a system as it was left, unless that was on a lesson's step."""
        experiment, lesson = self._experiment, self.lesson
        if lesson:
            taught = experiment.setups.keys() & {type(step.setup.system) for step in lesson.steps}
            experiment.setups |= {one: scene_of(one).opening() for one in taught}
        self.lesson = None
        experiment.switch(kind)
        if lesson:
            experiment.playback.run(True)
        if self._room.panel == "edit" and is_ours(kind):
            self._room.show_panel("main")

    def toggle(self) -> None:
        """Running a question is the same as clicking on from it."""
        self._experiment.toggle()
        if self.lesson and self.lesson.phase == QUESTION:
            self.lesson = replace(self.lesson, phase=RUNNING)

    def click(self, direction: int) -> None:
        """A presentation clicker's two buttons: through the lesson, or else the derivation, or else the presets."""
        if not self.lesson and self._experiment.view.derivation:
            self._experiment.next_in_derivation(direction)
        elif not self.lesson:
            self._experiment.next_preset(direction)
        elif lesson := self.lesson.moved(direction):
            same_step = lesson.number == self.lesson.number
            self.enter(lesson, same_run=same_step and lesson.phase != QUESTION and not self._experiment.failure)

    def enter(self, lesson: Lesson, same_run: bool = False) -> None:
        experiment, step = self._experiment, lesson.step
        if not same_run:
            experiment.start(lesson.setup)
            experiment.kept = None
            self._room.all_readouts = self._room.all_formulas = False
            before = lesson.steps[lesson.number - 1].setup.system
            if step.keep and lesson.number and type(before) is experiment.kind:
                experiment.keep(before)
        elif self.lesson:  # only what the reveal changes, so that the lecturer's own turning of the view stays
            old = vars(self.lesson.view)
            experiment.look(**{name: value for name, value in vars(lesson.view).items() if value != old[name]})
        under_way = same_run and self.lesson and self.lesson.phase != QUESTION
        if not under_way:  # an answer leaves a paused run paused
            experiment.playback.run(lesson.phase != QUESTION)
        self._room.show_panel((step.panel if lesson.phase == ANSWER else "") or "main")
        self._room.cite(step.cited if lesson.phase == ANSWER and not step.formulas else ())
        self.lesson = lesson
