"""The text of a typed system, and the reading of it or of a file while the last good system goes on."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from physics.course import without_lesson
from physics.model import System
from physics.model.doubts import doubt
from physics.model.mistakes import Mistake, Span
from physics.reading import course, toml
from physics.reading.systems import defines_system
from physics.typed import Typed
from scenes.declare.drawing import moment
from scenes.declare.view import TWIN, ViewSettings
from scenes.files import scenario
from scenes.files.scenario import Scenario
from scenes.motion import Motion
from scenes.session.experiment import Experiment
from scenes.session.job import Job
from scenes.session.lesson import Teacher
from scenes.session.room import Room
from scenes.systems.catalogue import EXAMPLE, SCENES, named, scene_of

DRAFT = "The text"  # its name in messages


class _Reading(NamedTuple):
    job: Job[Scenario]
    text: str | None  # the editor's, if that is what is read
    is_revision: bool  # of what is shown, so that the lecturer's view of it stays
    is_switch: bool  # only to the system, with the values that it last had


def _warmed(read: Callable[[], Scenario]) -> Scenario:
    """With the slow part of its first frame done too."""
    found = read()
    system = found.setup.system
    motion = Motion(scene_of(type(system)), system)
    moment(system, motion.sample(0))
    return found


def _carried(present: ViewSettings, old: ViewSettings, found: Scenario) -> ViewSettings:
    """The new file's view, with the changes that the lecturer had made to the old file's, where they still apply."""
    (system, new), scene = found.setup, scene_of(type(found.setup.system))
    valid = {
        "speed": True,
        "layout": True,
        "trail": True,
        "plots": set(present.plots) <= scene.plots.keys(),
        "readouts": set(present.readouts or ()) <= scene.readouts.keys(),
        "copies": True,
        "derivation": present.derivation in scene.derivation,
        "twin": present.twin in system.starts(),
        "twin_offset": present.twin in system.starts(),
    }
    mine = {name: value for name, value in vars(present).items() if value != vars(old)[name]}
    kept = {name: mine[name] for name in mine if valid.get(name) and vars(new)[name] == vars(old)[name]}
    layers = (new.layers - (old.layers - present.layers)) | ((present.layers - old.layers) & scene.layers.keys())
    is_aimed_anew = new.camera not in (scene.camera, old.camera)
    if not valid["twin"]:
        layers -= {TWIN} - new.layers
    return replace(new, layers=frozenset(layers), camera=new.camera if is_aimed_anew else present.camera, **kept)


def _doubt_overridden(old: System, new: System) -> None:
    """Save writes the sliders' values under [parameters], where they stand over the definition's."""
    if isinstance(old, Typed) and isinstance(new, Typed):
        for name, value in new.defaults.items():
            if old.defaults.get(name, value) != value != new.values[name]:
                doubt(f"The new {name} has no effect, since [parameters] or a preset sets it again. Remove that line.")


class Editor:
    def __init__(self, experiment: Experiment, teacher: Teacher, room: Room, found: Scenario) -> None:
        self._experiment, self._teacher, self._room = experiment, teacher, room
        self.text: str | None = found.source or None
        self.earlier = ""  # what the lecturer had typed when other text took its place
        self.error = ""  # in the text
        self.mark: Span | None = None  # its place, until the text changes
        self._pristine, self._last = self.text, found.setup
        self._reading: _Reading | None = None

    @property
    def busy(self) -> bool:
        return self._reading is not None

    @property
    def ready(self) -> bool:
        """Whether `finish` has something to do."""
        return self._reading is not None and self._reading.job.done

    # The text

    def edit(self, text: str) -> None:
        if text != self.text:
            self.text, self.mark = text, None

    def _replace(self, text: str) -> None:
        if self.text and self.text not in (self._pristine, text):
            self.earlier = self.text
        self.text = self._pristine = text
        self.error, self.mark = "", None

    def bring_back(self) -> None:
        self.text, self.earlier, self.error, self.mark = self.earlier, self.text or "", "", None

    def new(self) -> None:
        self._begin(EXAMPLE.read_text("utf-8"))

    def copy(self) -> None:
        """Of the course's system that is shown, with its lesson if that is being taught."""
        if course.has(self._experiment.kind):
            name, title = self._experiment.name, self._experiment.scene.title
            text = course.text(name).replace(f'"{title}"', f'"{title}, a copy"', 1)
            text = text.replace(f'name = "{name}"', f'name = "{name}-copy"', 1)
            self._begin(text if self._teacher.lesson else without_lesson(text))

    def _begin(self, text: str) -> None:
        self._replace(text)
        self._room.show_panel("edit")
        self.apply(is_revision=False)

    # Choosing a system

    @property
    def title(self) -> str:
        """Of the user's own typed system, while another is shown."""
        own = self._experiment.own
        return own.title if own and own is not self._experiment.kind else ""

    def go_back(self) -> None:
        if own := self._experiment.own:
            self.cancel()
            self._teacher.switch(own)

    def switch(self, name: str) -> None:
        """To one of ours, as it was left."""
        if name in SCENES:
            self.cancel()
            self._teacher.switch(SCENES[name].kind)
        else:
            self._start(lambda: Scenario(named(name).opening()), None, is_revision=False, is_switch=True)

    def show(self, read: Callable[[], Scenario], at_once: bool) -> None:
        if at_once:
            self._teacher.open(read())
            self.cancel()
        else:
            self.load(read)

    # Reading

    def _start(
        self, read: Callable[[], Scenario], text: str | None, is_revision: bool, is_switch: bool = False
    ) -> None:
        self._reading = _Reading(Job(partial(_warmed, read)), text, is_revision, is_switch)

    def apply(self, is_revision: bool = True) -> None:
        text = self.text or ""
        self._start(partial(scenario.loads, text.encode(errors="replace"), DRAFT), text, is_revision)

    def open(self, data: bytes, name: str) -> None:
        is_typed = False
        with suppress(ValueError):
            is_typed = defines_system(toml.tables(data))
        self.show(partial(scenario.loads, data, name), at_once=not is_typed)

    def load(self, read: Callable[[], Scenario]) -> None:
        self._start(read, None, is_revision=False)

    def reload(self, read: Callable[[], Scenario]) -> None:
        """The file that was opened by its path has been saved again."""
        self._start(read, None, is_revision=True)

    def cancel(self) -> None:
        self._reading = None

    def finish(self) -> None:
        """Show what has been read, or say what is wrong with it."""
        assert self._reading
        (job, text, is_revision, is_switch), self._reading = self._reading, None
        try:
            found = job.result()
        except Exception as error:  # whatever it is, the last good system goes on
            message = str(error) if isinstance(error, ValueError) else f"it cannot be read ({error!r}); simplify it"
            if text is None:
                raise ValueError(message) from None
            message = message.removeprefix(DRAFT).lstrip(",: ")
            self.error = message[:1].upper() + message[1:]
            self.mark = error.span if isinstance(error, Mistake) and text == self.text else None
            return
        if is_switch:
            return self._teacher.switch(type(found.setup.system))
        if text is None and found.source:
            self._replace(found.source)
        self.error, self.mark = "", None
        self._show(found, is_revision)

    def _show(self, found: Scenario, is_revision: bool) -> None:
        experiment, lesson, panel = self._experiment, self._teacher.lesson, self._room.panel
        last, self._last = self._last, found.setup
        is_same = (
            is_revision
            and experiment.kind is type(last.system)
            and (found.source or type(found.setup.system) is experiment.kind)
        )
        camera = experiment.view.camera
        if is_same:
            _doubt_overridden(last.system, found.setup.system)
        if is_same and not found.steps:
            found = found._replace(setup=found.setup._replace(view=_carried(experiment.view, last.view, found)))
        self._teacher.open(found, lesson.number if lesson and is_revision else 0)
        if is_same and found.steps:
            experiment.look(camera=camera)
        if not found.steps:
            experiment.playback.run(True)
        if panel == "edit":
            self._room.show_panel(panel)
