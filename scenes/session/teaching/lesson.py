"""Keeps a lecturer's place in a lesson, and makes each click act on the experiment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple, Self

from physics.analysis.theory import formulas
from physics.model import System
from physics.reading.recipe import launched
from scenes.declare.sheet import Allowance, Ask
from scenes.declare.view import Setup, ViewSettings
from scenes.files.scenarios.carrying import with_system
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.steps import SAME_ENERGY, LessonStep
from scenes.motion import Motion
from scenes.session.experiment import Experiment, Kept
from scenes.session.origin import Origin
from scenes.session.room import Room
from scenes.session.scenario_data import ScenarioData
from scenes.session.teaching.departures import changed_comparisons, changed_parameters, have_same_energy
from scenes.systems.catalogue import family_of, scene_of

if TYPE_CHECKING:
    from scenes.declare.lab import Lab

QUESTION, RUNNING, ANSWER = range(3)  # These are the phases of a step, in the order in which they are clicked through.


class BeforeLesson(NamedTuple):
    """What the lecturer had when a lesson was opened, to be put back when it ends."""

    setups: Mapping[type[System], Setup] = {}
    kept: Kept | None = None

    def setup(self, kind: type[System]) -> Setup:
        """Return a system's earlier set-up. One that had not been shown yet goes back to the way it opens."""
        return self.setups.get(kind) or scene_of(kind).opening()


@dataclass(frozen=True)
class Lesson:
    """A place in a lesson: a step, and a phase of that step."""

    scenario: Scenario
    number: int = 0  # The steps are counted from 0.
    phase: int = QUESTION
    before: BeforeLesson = field(default=BeforeLesson(), compare=False)
    own_steps: tuple[LessonStep, ...] = ()  # In a sheet, these steps have the values of the student who is answering.

    @property
    def steps(self) -> tuple[LessonStep, ...]:
        return self.own_steps or self.scenario.steps

    @property
    def step(self) -> LessonStep:
        return self.steps[self.number]

    @property
    def view(self) -> ViewSettings:
        return self.step.revealed if self.phase == ANSWER else self.step.setup.view

    @property
    def setup(self) -> Setup:
        return Setup(self.step.setup.system, self.view)

    @property
    def kinds(self) -> set[type[System]]:
        """The kinds of system that its steps show."""
        return {family_of(type(step.setup.system)) for step in self.steps}

    def moved(self, direction: int) -> Self | None:
        """Move one click forward (1) or back (−1), or return None past either end. Some steps have no answer."""
        places = [
            (number, phase)
            for number, step in enumerate(self.steps)
            for phase in (QUESTION, RUNNING, ANSWER)
            if phase != ANSWER or step.has_reveal
        ]
        index = places.index((self.number, self.phase)) + direction
        if not 0 <= index < len(places):
            return None
        number, phase = places[index]
        return replace(self, number=number, phase=phase)


class Visit(NamedTuple):
    """A file as it is shown, or as it was left, with the user's changes."""

    origin: Origin
    setup: Setup
    lesson: Lesson | None = None  # This is None if the file is no lesson, or if the lesson has been left.

    def written(self) -> Setup:
        """Return the set-up without the user's changes. Once a lesson is left, the view is no longer the step's."""
        if self.lesson:
            return self.lesson.setup
        written = self.origin.written()
        return with_system(self.setup, written.system) if self.origin.scenario.steps else written


class Teacher:
    """Opens scenarios, and leads the experiment through those that have steps."""

    def __init__(self, experiment: Experiment, room: Room, admit: Callable[[Lesson], Lesson]) -> None:
        self._experiment, self._room = experiment, room
        self.admit = admit  # This gives a place in a sheet the student's values, and withholds an unearned answer.
        self.lesson: Lesson | None = None
        self.origins: dict[type[System], Origin] = {}  # Outside a lesson, each system came from this file.
        self.data = ScenarioData(experiment)

    @property
    def visit(self) -> Visit:
        """The file that is shown now, with the user's changes."""
        experiment, lesson = self._experiment, self.lesson
        if lesson:
            return Visit(Origin(lesson.scenario, lesson.number), experiment.setup, lesson)
        return Visit(self.origins.get(experiment.family) or Origin(Scenario(experiment.setup)), experiment.setup)

    @property
    def asking(self) -> bool:
        """Whether an answer is yet to be revealed."""
        return self.lesson is not None and self.lesson.phase != ANSWER and self.lesson.step.has_reveal

    @property
    def allowance(self) -> Allowance | None:
        """What the present step of a sheet allows. Outside a sheet it is None, and everything is allowed."""
        return self.lesson.step.allowance if self.lesson else None

    @property
    def step(self) -> LessonStep | None:
        """The present step, unless any parameter has been changed from the value that it gives."""
        return self.lesson.step if self.lesson and self.lesson.step.setup.system == self._experiment.system else None

    @property
    def may_not_hold(self) -> bool:
        """Whether the lecturer has changed a setting on which the present step's words depend."""
        if not self.lesson or ((task := self.lesson.step.task) and task.ask is Ask.GOAL):  # A goal asks for changes.
            return False
        written, present = self.lesson.setup, self._experiment.setup
        if type(written.system) is not type(present.system):
            return True
        changed = changed_parameters(written.system, present.system) | changed_comparisons(written, present)
        may_change = self.lesson.step.may_change
        if SAME_ENERGY in may_change and have_same_energy(written.system, present.system):
            may_change |= set(written.system.starts())
        return bool(changed - may_change)

    @property
    def pause(self) -> float | None:
        """The time (s) at which the present step pauses. A motion that has been changed does not pause."""
        if not self.lesson or self.lesson.step.pause is None:
            return None
        written, present = self.lesson.step.setup.system, self._experiment.system
        is_same_motion = type(written) is type(present) and not changed_parameters(written, present)
        return self.lesson.step.pause if is_same_motion else None

    @property
    def is_at_pause(self) -> bool:
        """Whether the motion stands at the moment at which the present step pauses."""
        playback = self._experiment.playback
        return not playback.running and playback.wanted == self.pause

    @property
    def formulas(self) -> tuple[str, ...]:
        """The only formulas that the Theory tab may show. If there are none, it shows all."""
        return self.lesson.step.formulas if self.lesson and not self._room.all_formulas else ()

    def open(self, found: Scenario) -> None:
        """Show a file as it is written, from its first step if it is a lesson."""
        before = self._experiment.lab
        if found.steps:
            self.enter(Lesson(found, before=self._outside_lesson()))
        else:
            self._show(Origin(found), found.setup)
        self.take_data(found, before=before)

    def take_data(self, found: Scenario, as_left: "Lab | None" = None, before: "Lab | None" = None) -> None:
        """Take the data of a file that has just been shown, and open the Lab tab; or place those from `before` it."""
        self.data.open(found, as_left)
        if not found.lab:
            self.data.place_earlier(before)
        if (lab := self._experiment.lab) and lab.aside and self._room.panel == "lab":
            self._room.show_panel("main")
        if found.steps:
            self.data.choose_graphs(found, found.steps[self.visit.origin.step])
        if found.lab and self._experiment.shows_lab and self._room.panel == "main":
            self._room.show_panel("lab")

    def resume(self, visit: Visit) -> None:
        """Show a file with the user's changes. It runs unless it is at a question. A refusal changes nothing."""
        origin, setup, lesson = visit
        if not lesson:
            self._show(origin, setup)
            self._experiment.playback.run(not self._room.reduces_motion)
            return
        is_as_written = (
            setup == lesson.setup or self.admit(lesson).setup != lesson.setup
        )  # It may be another student's.
        changed = None if is_as_written else Motion(scene_of(type(setup.system)), *setup)
        self.enter(replace(lesson, before=self._outside_lesson()))
        if changed:
            self._experiment.resume(setup, changed)

    def _show(self, origin: Origin, setup: Setup) -> None:
        """Show a set-up outside any lesson."""
        experiment = self._experiment
        experiment.start(setup)
        self._put_back_other_systems()
        self.lesson = experiment.kept = None
        self.origins = {kind: left for kind, left in self.origins.items() if kind in experiment.setups}
        self.origins[experiment.family] = origin

    def leave(self) -> None:
        """Put back the view from before the lesson. The step's motion goes on, for the class to explore."""
        experiment, lesson = self._experiment, self.lesson
        if not lesson:
            return
        lab_graph = experiment.lab_graph
        experiment.look(**vars(with_system(lesson.before.setup(experiment.family), experiment.system).view))
        experiment.lab_graph = lab_graph
        kept = lesson.before.kept
        experiment.kept = kept if kept and type(kept.motion.system) is experiment.kind else None
        self._put_back_other_systems()
        if self._room.panel == lesson.step.panel:
            self._room.show_panel("main")
        self._room.cite(())
        self.origins[experiment.family] = self.visit.origin
        self.lesson = None

    def _outside_lesson(self) -> BeforeLesson:
        """Return what the lecturer has now, without anything that a lesson in progress has set."""
        experiment, lesson = self._experiment, self.lesson
        if not lesson:
            return BeforeLesson(dict(experiment.setups), experiment.kept)
        taught = {kind: lesson.before.setup(kind) for kind in lesson.kinds & experiment.setups.keys()}
        return BeforeLesson(experiment.setups | taught, lesson.before.kept)

    def _put_back_other_systems(self) -> None:
        """Give each system of the lesson in progress its set-up from before, except the one that is shown."""
        experiment = self._experiment
        experiment.setups = {**self._outside_lesson().setups, experiment.family: experiment.setup}

    def launch(self, name: str) -> None:
        """Start a special motion, and bring its formula into view."""
        system = self._experiment.system
        self._experiment.use(launched(system, name))
        self._room.all_formulas = True
        self._room.cite(tuple(key for key, formula in formulas(system).items() if name in formula.launches))

    def switch(self, kind: type[System]) -> None:
        """Go to a system as it was last left outside a lesson."""
        experiment, lesson = self._experiment, self.lesson
        experiment.setups = dict(self._outside_lesson().setups)
        self.lesson = None
        experiment.switch(kind)
        if lesson or self._room.reduces_motion:
            experiment.playback.run(not self._room.reduces_motion)

    def toggle(self) -> None:
        """Run or pause. Running a question is the same as clicking on from it."""
        self._experiment.toggle()
        if self.lesson and self.lesson.phase == QUESTION:
            self.lesson = replace(self.lesson, phase=RUNNING)

    def click(self, direction: int) -> None:
        """Act on a presentation clicker: move through the lesson, or else the derivation, or else the presets."""
        if not self.lesson and self._experiment.view.derivation:
            self._experiment.next_in_derivation(direction)
        elif not self.lesson:
            self._experiment.next_preset(direction)
        elif lesson := self.lesson.moved(direction):
            same_step = lesson.number == self.lesson.number
            self.enter(lesson, same_run=same_step and lesson.phase != QUESTION and not self._experiment.failure)

    def enter(self, lesson: Lesson, same_run: bool = False) -> None:
        """Go to a place in a lesson. With `same_run`, the motion goes on instead of starting again."""
        lesson = self.admit(lesson)
        experiment, step = self._experiment, lesson.step
        if not same_run:
            experiment.start(lesson.setup)
            if self.lesson and self.lesson.scenario is not lesson.scenario:
                self._put_back_other_systems()
            experiment.kept = None
            self.data.enter_step(lesson.scenario, step)
            self._room.all_readouts = self._room.all_formulas = False
            before = lesson.steps[lesson.number - 1].setup.system
            if step.keep and lesson.number and type(before) is experiment.kind:
                experiment.keep(before)
        elif self.lesson:  # Only what the reveal changes is set, so the lecturer's own turning of the view stays.
            changed = lesson.view.differences(self.lesson.view)
            experiment.look(**{name: getattr(lesson.view, name) for name in changed})
        under_way = same_run and self.lesson and self.lesson.phase != QUESTION
        if not under_way:  # An answer leaves a paused run paused.
            experiment.playback.run(lesson.phase != QUESTION)
        is_answered = lesson.phase == ANSWER
        usual_panel = "lab" if lesson.scenario.lab and experiment.shows_lab else "main"
        self._room.show_panel(step.panel if is_answered and step.panel else usual_panel)
        self._room.cite(step.cited if is_answered and not step.formulas else ())
        self.lesson = lesson
