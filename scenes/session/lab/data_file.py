"""Reads a file of measured data while the motion goes on, and reads it again when the user chooses another way."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from physics.model.recording import Recording
from physics.numerics.work import Work
from physics.reading.data import Ambiguous, reading
from physics.translation import tr
from scenes.session.experiment import Experiment
from scenes.session.lab.task import Task
from scenes.session.lab_carrying import with_recording
from scenes.session.room import Room

NO_SOURCE = tr(
    "These data came with a set-up, so they cannot be read another way. Open the file that the instrument wrote."
)


def _is_auto(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() == "auto"


class Source(NamedTuple):
    """A file, and the options of `read_data` with which it is read."""

    contents: bytes
    name: str
    options: Mapping[str, Any] = {}

    def with_option(self, option: str, value: object) -> "Source":
        """Return the same file with one more option. The value "auto" takes that option away."""
        others = {name: given for name, given in self.options.items() if name != option}
        return self._replace(options=others if _is_auto(value) else others | {option: value})

    def reading(self) -> Work[Recording]:
        return reading(self.contents, self.name, **self.options)


class Question(NamedTuple):
    """What the user must say before a file can be read."""

    source: Source
    doubt: Ambiguous


class DataReader:
    """Brings a file's data into the experiment. One reading is under way at most."""

    def __init__(self, experiment: Experiment, room: Room) -> None:
        self._experiment, self._room = experiment, room
        self._reading: tuple[Source, Task[Recording]] | None = None
        self._fallback: Source | None = None  # This is read if the reading that is under way is refused.
        self._sources: WeakKeyDictionary[Recording, Source] = WeakKeyDictionary()  # Undo may bring any of them back.
        self.question: Question | None = None

    @property
    def ready(self) -> bool:
        """Whether `finish` has something to do."""
        return self._reading is not None and not self._reading[1].busy

    @property
    def task(self) -> Task[Recording] | None:
        return self._reading[1] if self._reading else None

    @property
    def source(self) -> Source | None:
        """The file that the present data were read from. Data that came with a scenario have none."""
        lab = self._experiment.lab
        return self._sources.get(lab.recording) if lab else None

    def _start(self, source: Source) -> None:
        self._reading, self._fallback = (source, Task(source.reading(), None)), None

    def open(self, contents: bytes, name: str) -> None:
        self._start(Source(contents, name))

    def choose(self, option: str, value: object) -> None:
        """Read the present file again, with another run, time column or the like."""
        if not self.source:
            raise ValueError(NO_SOURCE)
        self._start(self.source.with_option(option, value))

    def choose_run(self, run: str) -> None:
        """Read another run. The choices for the present one are given up if they do not suit it."""
        self.choose("run", int(run))
        if self.source and self.source.options.keys() - {"run"}:
            self._fallback = self.source._replace(options={"run": int(run)})

    def choose_unit(self, column: str, unit: str) -> None:
        """Read the present file again, with this unit for one column. With "auto", it has the file's own."""
        units = dict(self.source.options.get("units", {})) if self.source else {}
        units.pop(column, None)
        self.choose("units", units if _is_auto(unit) else units | {column: unit.strip()})

    def answer(self, choice: object) -> None:
        if self.question:
            self._start(self.question.source.with_option(self.question.doubt.option, choice))

    def cancel(self) -> None:
        self._reading = self.question = None

    def remove_data(self) -> None:
        self.cancel()
        self._experiment.lab = None
        self._room.show_panel("main")

    def finish(self) -> None:
        """Show what has been read, or ask what is needed to read it. A refusal leaves the old data as they were."""
        assert self._reading
        (source, task), experiment = self._reading, self._experiment
        self._reading = None
        if isinstance(task.error, Ambiguous):
            self.question = Question(source, task.error)
        elif task.result is not None:
            experiment.lab = with_recording(experiment.lab, experiment.system, task.result)
            self._sources[task.result], self.question = source, None
            experiment.lab_graph = experiment.lab_graph or 0
        elif self._fallback:
            self._start(self._fallback)
        else:
            raise ValueError(source.name + ": " + str(task.error))
        self._room.show_panel("lab")
