"""Reads the editor's text, or a file, on another thread, while the last good system goes on."""

import json
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from physics.course import without_lesson
from physics.model import System
from physics.model.doubts import doubt
from physics.reading import course
from physics.reading.data_table import without_data
from physics.reading.decoding import MAX_BYTES
from physics.reading.places import FileMistake
from physics.reading.systems import file_defines_system
from physics.translation import capitalised, tr, translated
from physics.typed import Typed
from scenes.declare.picture.drawing import moment
from scenes.files.scenarios import scenario
from scenes.files.scenarios.scenario import Scenario
from scenes.motion import Motion
from scenes.session.editing.drafts import Draft, Drafts
from scenes.session.experiment import Experiment
from scenes.session.job import Job
from scenes.session.origin import Origin, carried
from scenes.session.room import Room
from scenes.session.teaching.lesson import Lesson, Teacher, Visit
from scenes.systems.catalogue import EXAMPLE, SCENES, family_of, is_ours, named, scene_of

if TYPE_CHECKING:
    from scenes.declare.lab import Lab

# Translators: This stands in place of a file's name, at the head of a message about the editor's text.
DRAFT = tr("The text")


class _Reading(NamedTuple):
    """A text that is being read, and what to do when that succeeds or fails."""

    job: Job[Scenario]
    on_success: Callable[[Scenario], object]
    on_failure: Callable[[Exception], object]


def _read_and_prepare(read: Callable[[], Scenario]) -> Scenario:
    """Read a scenario, and also do the slow part of its first frame."""
    found = read()
    system = found.setup.system
    motion = Motion(scene_of(type(system)), system)
    moment(system, motion.sample(0))
    return found


def _reader(text: str) -> Callable[[], Scenario]:
    return partial(scenario.loads, text, DRAFT)


def _message(error: Exception) -> str:
    return (
        str(error)
        if isinstance(error, ValueError)
        else tr("it cannot be read ({error}); simplify it", error=repr(error))
    )


def _message_in_editor(error: Exception) -> str:
    """Describe an error beside the text that it is in, where the text needs no name."""
    if isinstance(error, FileMistake) and error.line:
        return tr("Line {line}: {cause}", line=error.line, cause=error.cause)
    return capitalised(_message(error.cause if isinstance(error, FileMistake) else error))


def _refuse(error: Exception) -> None:
    raise ValueError(_message(error)) from None


def _warn_of_overridden_defaults(old: System, new: System) -> None:
    """Warn if the user has edited a default that [parameters] overrides, as it does once Save has written it there."""
    if isinstance(old, Typed) and isinstance(new, Typed):
        for name, value in new.defaults.items():
            was_edited = old.defaults.get(name, value) != value
            if was_edited and new.values[name] != value:
                doubt(
                    tr(
                        "The new {name} has no effect, since [parameters] or a preset sets it again. Remove that line.",
                        name=name,
                    )
                )


def _revised(visit: Visit | None, found: Scenario) -> Visit:
    """Visit a new version of a file, at the same step and with the changes that the user had made to the old one."""
    step = min(visit.origin.step, len(found.steps) - 1) if visit and found.steps else 0
    origin = Origin(found, step)
    lesson = Lesson(found, origin.step) if found.steps else None
    setup = lesson.setup if lesson else found.setup
    if visit and (found.editable_text or family_of(type(setup.system)) is family_of(type(visit.setup.system))):
        old, new = visit.written(), origin.written()
        _warn_of_overridden_defaults(old.system, new.system)
        setup = carried(visit.setup, old, new, setup)
    return Visit(origin, setup, lesson)


class Editor:
    """The actions that bring a text or a file to the screen. One reading is under way at most."""

    def __init__(self, experiment: Experiment, teacher: Teacher, room: Room) -> None:
        self._experiment, self._teacher, self._room = experiment, teacher, room
        self._reading: _Reading | None = None
        self._first = teacher.visit  # This follows the file that the session began with, which may be reloaded.
        self.drafts = Drafts()
        self.drafts.note_saved(self._first.origin.scenario.text)
        self.follow()

    @property
    def busy(self) -> bool:
        """Whether a text is being read."""
        return self._reading is not None

    @property
    def ready(self) -> bool:
        """Whether `finish` has something to do."""
        return self._reading is not None and self._reading.job.done

    def follow(self) -> None:
        """Keep up with the file that is shown, so that one file's text never stands beside another's motion."""
        visit = self._teacher.visit
        if visit.origin.scenario.name == self._first.origin.scenario.name:
            self._first = visit
        self.drafts.follow(visit)
        if self._room.panel == "edit" and self.drafts.visit and not self.drafts.belongs_to(visit):
            self._room.show_panel("main")

    # The text

    def new(self, name: str = EXAMPLE.stem) -> None:
        """Start a new system from one of the examples."""
        self._begin(EXAMPLE.with_stem(name).read_text("utf-8"), None)

    def copy(self) -> None:
        """Edit a copy of the course's system that is shown, with its values, and its lesson if that is being taught."""
        experiment, visit = self._experiment, self._teacher.visit
        if not course.has(experiment.kind):
            return
        name, title, text = experiment.name, experiment.scene.title, without_data(course.text(experiment.name))
        if not (visit.lesson and visit.origin.scenario.text == text):
            text = without_lesson(text)
            visit = Visit(Origin(Scenario(experiment.scene.opening())), visit.setup)
        new_title = translated(tr("{title}, a copy", title=title))  # From now on it is the user's own text.
        text = text.replace(f'"{title}"', json.dumps(new_title, ensure_ascii=False), 1)
        self._begin(text.replace(f'name = "{name}"', f'name = "{name}-copy"', 1), visit)

    def _begin(self, text: str, original: Visit | None) -> None:
        """Put a new text in the editor and run it, with the changes that the user had made to `original`."""

        def show(found: Scenario) -> None:
            self.drafts.note_saved(found.text)
            self._resume(_revised(original, found))
            self._room.show_panel("edit")

        self._start(_reader(text), show)

    def apply(self, then: Callable[[], object] = lambda: None) -> None:
        """Run the text, or mark its mistake. `then` is called after either."""
        drafts, text = self.drafts, self.drafts.text or ""

        def show(found: Scenario) -> None:
            if drafts.visit:
                found = found._replace(name=drafts.visit.origin.scenario.name)
            try:
                visit = _revised(drafts.visit, found)
                self._resume(visit)
            except ValueError as error:
                mark(error)
                return
            drafts.visit, drafts.error, drafts.mark = visit, "", None
            if found.lab:  # Left in the text, they would replace the matches and the fit at every Apply.
                self._teacher.data.open(found)
                drafts.edit(found.text)
                doubt(tr("The [data] table has moved from the text to the Lab tab. Save writes it back."))
            then()

        def mark(error: Exception) -> None:
            drafts.error = _message_in_editor(error)
            drafts.mark = error.span if isinstance(error, FileMistake) and text == drafts.text else None
            then()

        self._start(_reader(text), show, mark)

    def bring_back(self, draft: Draft) -> None:
        """Return to a text that was set aside, with its set-up as it was left."""
        self.cancel()
        if draft.visit:
            self._resume(draft.visit)
        self.drafts.take_up(draft)

    def show_text(self) -> None:
        """Open the Edit panel, and go back to the text's own system if another is shown."""
        self.go_back()
        self._room.show_panel("edit")

    # Choosing a system

    @property
    def title(self) -> str:
        """The title of the user's own typed system while another is shown, and otherwise empty."""
        visit = self.drafts.visit
        if not visit or self.drafts.belongs_to(self._teacher.visit):
            return ""
        kind = type(visit.origin.scenario.setup.system)
        return "" if is_ours(kind) else scene_of(kind).title

    def go_back(self) -> None:
        """Show the system of the editor's text again, as it was left."""
        if self.drafts.visit and not self.drafts.belongs_to(self._teacher.visit):
            self.cancel()
            self._resume(self.drafts.visit)

    def switch(self, name: str) -> None:
        """Show a built-in system as it was left. One from the course may have to be derived first."""
        if name in SCENES:
            self.cancel()
            self._teacher.switch(SCENES[name].kind)
        else:
            self._start(lambda: Scenario(named(name).opening()), lambda _: self._teacher.switch(named(name).kind))

    def _resume(self, visit: Visit) -> None:
        """Show a visit, and stay in the Edit panel if that is open."""
        panel = self._room.panel
        self._teacher.resume(visit)
        if panel == "edit":
            self._room.show_panel(panel)

    # Files

    def show(self, read: Callable[[], Scenario], at_once: bool) -> None:
        """Show a file from its start. Unless it is read `at_once`, the present motion goes on meanwhile."""
        if at_once:
            found = read()
            self.drafts.note_saved(found.text)
            self._teacher.open(found)
            self.cancel()
        else:
            self.load(read)

    def open(self, data: bytes, name: str) -> None:
        """Show a file that the user has chosen. Only one that defines a system or has many data is slow to read."""
        is_slow = len(data) > MAX_BYTES or file_defines_system(data)
        self.show(partial(scenario.loads, data, name), at_once=not is_slow)

    def load(
        self, read: Callable[[], Scenario], as_left: Visit | None = None, lab_as_left: "Lab | None" = None
    ) -> None:
        """Read a file on another thread, and then show it from its start, or else as it was left."""

        def show(found: Scenario) -> None:
            self.drafts.note_saved(found.text)
            before = self._experiment.lab
            self._resume(as_left or _revised(None, found))
            self._teacher.take_data(found, lab_as_left, before)

        self._start(read, show)

    def reload(self, read: Callable[[], Scenario]) -> None:
        """Show a new version of the file that the session began with, after another program has saved it."""

        def show(found: Scenario) -> None:
            self.drafts.note_saved(found.text)
            self._resume(_revised(self._first, found))
            self._teacher.data.reload(found)

        self._start(read, show)

    # Reading

    def _start(
        self,
        read: Callable[[], Scenario],
        on_success: Callable[[Scenario], object],
        on_failure: Callable[[Exception], object] = _refuse,
    ) -> None:
        """Start to read, in place of any reading that is under way."""
        self._reading = _Reading(Job(partial(_read_and_prepare, read)), on_success, on_failure)

    def cancel(self) -> None:
        self._reading = None

    def finish(self) -> None:
        """Show what has been read, or say what is wrong with it."""
        assert self._reading
        job, on_success, on_failure = self._reading
        self._reading = None
        try:
            found = job.result()
        except Exception as error:  # Whatever it is, the last good system goes on.
            on_failure(error)
        else:
            on_success(found)
