"""Takes a student's answers, and keeps a lesson in step with them: its values, its set-ups and what it reveals."""

from dataclasses import replace
from string import ascii_uppercase

from physics.model import System
from physics.model.doubts import doubt
from physics.model.values import without_doubtful_comma
from physics.translation import tr
from scenes.declare.sheet import Ask
from scenes.files.homework.checking import with_sliders
from scenes.files.homework.hand_in import MAX_ANSWER, HandIn, Response
from scenes.files.scenarios.scenario import Scenario, for_student
from scenes.files.scenarios.sheets.ranges import student_key
from scenes.files.scenarios.steps import LessonStep
from scenes.session.experiment import Experiment
from scenes.session.history import History
from scenes.session.homework.progress import Marker, Standing, reading, standing
from scenes.session.homework.shelf import Shelf, key_of
from scenes.session.teaching.departures import changed_parameters
from scenes.session.teaching.lesson import ANSWER, QUESTION, RUNNING, Lesson, Teacher

FINAL = tr("This answer is final, since the right one has been shown.")


class Homework:
    """The answering of whichever lesson is shown. An action on an answer does nothing if no step is asking for one."""

    def __init__(
        self, experiment: Experiment, teacher: Teacher, history: History, shelf: Shelf, is_published: bool
    ) -> None:
        self._experiment, self._teacher, self._history = experiment, teacher, history
        self.shelf, self.is_published = shelf, is_published
        self.marker = Marker()
        self.typing: int | None = None  # The student is still typing the answer to the step with this index.
        self._drawn: dict[str, tuple[Scenario, tuple[LessonStep, ...]]] = {}  # These are keyed as the shelf's work is.
        self._place: tuple[str, int] | None = None  # This is the work's key and the step, after the last action.

    # What is shown

    def takes_answers(self, found: Scenario) -> bool:
        """The installed program takes answers to an ordinary lesson only once a hand-in for it has been opened."""
        is_asking = self.is_published and any(step.task for step in found.steps)
        return is_asking or found.sheet.has_limits or found.sheet.edition in self.shelf.students

    @property
    def lesson(self) -> Lesson | None:
        """The lesson that is shown, if it takes answers."""
        lesson = self._teacher.lesson
        return lesson if lesson and self.takes_answers(lesson.scenario) else None

    def work_on(self, found: Scenario) -> HandIn:
        """Return the present student's answers to a sheet."""
        return self.shelf.work(found, self.shelf.student(found))

    def response(self, lesson: Lesson) -> Response:
        """Return the answer to a step. A page that cannot show the right answer treats none as final."""
        response = self.work_on(lesson.scenario).responses.get(lesson.number, Response())
        return response if lesson.step.has_reveal else response._replace(is_final=False)

    def needs_name(self, found: Scenario) -> bool:
        """Whether the questions must wait for the name from which their values are drawn."""
        return self.is_published and found.sheet.is_personal and not self.shelf.student(found)

    def is_open(self, lesson: Lesson) -> bool:
        """Whether a step's answer can be given or changed now."""
        is_settled = lesson.phase == ANSWER or self.response(lesson).is_final or self.shelf.is_read_only
        return bool(lesson.step.task) and not is_settled and not self.needs_name(lesson.scenario)

    def standings(self, lesson: Lesson) -> list[Standing]:
        responses = self.work_on(lesson.scenario).responses
        return [
            standing(step, responses.get(index, Response()), index == self.typing)
            for index, step in enumerate(lesson.steps)
        ]

    def recorded_system(self, lesson: Lesson) -> System | None:
        """Return the system with the set-up that answers a goal. A ValueError refuses one that is not allowed."""
        step, values = lesson.step, self.response(lesson).values
        if values is None or not step.allowance:
            return None
        return with_sliders(step.setup.system, values, step.allowance.sliders)

    def is_showing(self, system: System) -> bool:
        """Whether the motion on the screen is this system's."""
        present = self._experiment.system
        return type(present) is type(system) and not changed_parameters(system, present)

    # Moving among the steps

    def steps_for(self, found: Scenario, student: str) -> tuple[LessonStep, ...]:
        """Return the steps with a student's values. They are the same object every time."""
        if not (found.sheet.is_personal and student_key(student)):
            return found.steps
        key = key_of(found.sheet.edition, student)
        if key not in self._drawn or self._drawn[key][0] is not found:
            self._drawn[key] = found, for_student(found, student).steps
        return self._drawn[key][1]

    def admit(self, lesson: Lesson) -> Lesson:
        """Give a place in a sheet the student's values. A published sheet shows just the answers that were earned."""
        found = lesson.scenario
        if not found.sheet.has_limits:
            return lesson
        lesson = replace(lesson, own_steps=self.steps_for(found, self.shelf.student(found)))
        if not self.is_published or not (lesson.step.task or self.needs_name(found)):
            return lesson
        return replace(lesson, phase=ANSWER if self.response(lesson).is_final else min(lesson.phase, RUNNING))

    def go_to(self, number: int) -> None:
        """Show a step from its start, with its answer if the student's is final. Steps are counted from 0."""
        if (lesson := self.lesson) and number in range(len(lesson.steps)):
            lesson = replace(lesson, number=number, phase=QUESTION)
            is_revealed = lesson.scenario.sheet.has_limits and self.response(lesson).is_final
            self._teacher.enter(replace(lesson, phase=ANSWER) if is_revealed else lesson)
            self._restore_set_up()
            self._history.clear()  # Undo would otherwise lead to another step, or to another student's values.

    def show_again(self) -> None:
        """Show the present step again, after the student or the answers have been replaced."""
        if lesson := self.lesson:
            self.go_to(lesson.number)

    def follow(self) -> None:
        """Keep up after any action, since a link, a clicker or a menu may have led to another step or sheet."""
        lesson, before = self.lesson, self._place
        if not lesson:
            self._place = None
            return
        work = self.work_on(lesson.scenario)
        self._place = key_of(work.edition, work.student), lesson.number
        if self._place == before:
            return
        self.typing = None
        if self._experiment.system == lesson.step.setup.system:
            self._restore_set_up()
        is_other_work = not before or before[0] != self._place[0]
        if self.is_published and is_other_work and not work.responses:
            self._explain_empty(work)

    def _explain_empty(self, work: HandIn) -> None:
        """Tell a student who may expect to find answers why there are none."""
        if any(other.edition != work.edition for other in self.shelf.unused(work)):
            doubt(
                tr(
                    "This device has answers to another edition of this sheet. They are not filled in, since the "
                    "questions or their values have changed. You can read and copy them under “Hand in”."
                )
            )
        elif self.shelf.has_damaged:
            doubt(tr("Some stored answers cannot be read. If you have saved a file, open it under “Hand in”."))

    def _restore_set_up(self) -> None:
        try:
            system = self.recorded_system(self.lesson) if self.lesson else None
        except ValueError:  # The step shows why this set-up, which came in a file, cannot be used.
            return
        if system and not self.is_showing(system):
            self._experiment.use(system)

    # Answering

    def _asking(self, *kinds: Ask) -> Lesson | None:
        """Return the lesson if its step is waiting for an answer of one of these kinds."""
        lesson = self.lesson
        return (
            lesson if lesson and lesson.step.task and lesson.step.task.ask in kinds and self.is_open(lesson) else None
        )

    def _record(self, lesson: Lesson, response: Response) -> None:
        work = self.work_on(lesson.scenario)
        self.shelf.keep(work, {**work.responses, lesson.number: response})

    def choose(self, number: int, letter: str) -> None:
        """Take a tap on a choice of the step with this index."""
        lesson = self.lesson
        if not lesson or lesson.number != number or letter not in set(ascii_uppercase[: len(lesson.step.choices)]):
            return
        if self._asking(Ask.CHOICE):
            self._record(lesson, Response(letter))
            if lesson.step.has_reveal:
                self.check()
            elif not lesson.scenario.sheet.has_limits:
                self._run()
        elif self.response(lesson).is_final:
            if letter != self.response(lesson).text:
                doubt(FINAL)
            if lesson.phase != ANSWER:
                self.reveal()

    def as_kept(self, number: int, text: str) -> str:
        """A box's text in a form that means the same in any language, since a lecturer may mark it in another."""
        steps = self.lesson.steps if self.lesson else ()
        task = steps[number].task if number in range(len(steps)) else None
        return without_doubtful_comma(text) if task and task.ask is Ask.NUMBER else text

    def write(self, number: int, text: str) -> None:
        """Take the text of a box as it is so far. Its last letters may arrive after the step has been left."""
        if not self.lesson or number not in range(len(self.lesson.steps)):
            return
        lesson = self.lesson if number == self.lesson.number else replace(self.lesson, number=number, phase=QUESTION)
        if not (lesson.step.task and lesson.step.task.ask in (Ask.NUMBER, Ask.TEXT) and self.is_open(lesson)):
            return
        if len(text) > MAX_ANSWER:
            raise ValueError(tr("An answer may have up to {most} characters. Shorten it.", most=MAX_ANSWER))
        self._record(lesson, Response(text.encode(errors="replace").decode()))
        self.typing = number

    def stop_typing(self) -> None:
        self.typing = None

    def use_set_up(self) -> None:
        """Take the present values of the allowed sliders as the answer to a goal."""
        if not (lesson := self._asking(Ask.GOAL)):
            return
        assert lesson.step.allowance
        sliders, present = lesson.step.allowance.sliders, self._experiment.system.values
        values = {name: present[name] if isinstance(present[name], str) else float(present[name]) for name in sliders}
        try:
            with_sliders(lesson.step.setup.system, values, sliders)
        except ValueError as error:
            raise ValueError(tr("This set-up cannot be your answer: {reason}.", reason=error)) from None
        self._record(lesson, Response(values=values))
        self._restore_set_up()  # Only the allowed sliders count, so the student must see what they alone give.

    def check(self) -> None:
        """Make the answer final, and show the right one. An answer that is missing or unreadable is not taken."""
        lesson = self._asking(*Ask)
        if not (lesson and lesson.step.has_reveal and lesson.step.task):
            return
        task, response, self.typing = lesson.step.task, self.response(lesson), None
        if not response.is_given:
            raise ValueError(
                tr("Press “Use this set-up” first.") if task.ask is Ask.GOAL else tr("Type your answer first.")
            )
        if task.ask is Ask.NUMBER and reading(response.text, task).value is None:
            raise ValueError(tr("Your number cannot be read, so it has not been checked. Correct it first."))
        self._record(lesson, response._replace(is_final=True))
        if lesson.scenario.sheet.has_limits:  # The motion must be the one that was asked about, or that was recorded.
            self._experiment.use(lesson.step.setup.system)
            self._restore_set_up()
            self._history.clear()
        self.reveal()

    def may_reveal(self, lesson: Lesson) -> bool:
        """Whether a step's answer can be shown without the student's: by a lecturer, or where none is asked for."""
        is_free = not self.is_published or not lesson.step.task or self.response(lesson).is_final
        return is_free and lesson.step.has_reveal and lesson.phase != ANSWER and not self.needs_name(lesson.scenario)

    def reveal(self) -> None:
        """Run the motion, and show the answer."""
        if (lesson := self.lesson) and self.may_reveal(lesson):
            self._teacher.enter(replace(lesson, phase=ANSWER), same_run=not self._experiment.failure)
            self._run()

    def _run(self) -> None:
        if not self._experiment.playback.running and not self._teacher.is_at_pause:
            self._teacher.toggle()

    def may_start_afresh(self, lesson: Lesson) -> bool:
        """Only a sheet for practice needs this, since in any other every answer can be changed."""
        is_for_practice = any(step.task and step.has_reveal for step in lesson.steps)
        return self.shelf.may_start_afresh and is_for_practice and bool(self.work_on(lesson.scenario).responses)

    def start_afresh(self) -> None:
        """Remove the present student's answers, and go to the first step."""
        if (lesson := self.lesson) and self.may_start_afresh(lesson):
            self.shelf.keep(self.work_on(lesson.scenario), {})
            self.go_to(0)
