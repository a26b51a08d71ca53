"""Decides what becomes of the measured data when a scenario is opened or a lesson moves on.

Data that the user has brought stay, so that another model can be tried on them, but an unrelated file sets them aside.
Data that came with a scenario leave with it, unless the next one defines a system of the user's own.
"""

from typing import TYPE_CHECKING

from physics.model.doubts import doubt
from physics.translation import tr
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.steps import LessonStep
from scenes.session.experiment import Experiment

if TYPE_CHECKING:  # The lab's code is imported only when there are data.
    from scenes.declare.lab import Lab


class ScenarioData:
    """Follows the data of the scenario that was opened last."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._found: Scenario | None = None  # This is the latest scenario with data.
        self.as_opened: Lab | None = None  # This is its lab as it was shown, before the user changed anything.
        self._saved: Lab | None = None
        self._step: LessonStep | None = None  # This was entered last. It may free other constants than its file does.

    @property
    def is_unsaved(self) -> bool:
        """Whether the lab exists in no file."""
        lab = self._experiment.lab
        return not (lab is None or lab is self.as_opened or lab is self._saved)

    def note_saved(self) -> None:
        self._saved = self._experiment.lab

    def _shows_data_of(self, found: Scenario | None) -> bool:
        lab = self._experiment.lab
        return bool(lab and found and found.lab and lab.recording is found.lab.recording)

    def _take(self, found: Scenario) -> None:
        from scenes.session.lab_carrying import as_opened, with_kept_fit

        assert found.lab
        self._found, lab, step = found, found.lab, self._step
        if step and step.free is not None and any(one is step for one in found.steps):
            lab = lab._replace(settings=lab.settings._replace(free=step.free))
        self.as_opened = as_opened(lab, found.setup.system, self._experiment.system)
        self._experiment.lab = with_kept_fit(self.as_opened, self._experiment.lab)

    def open(self, found: Scenario, as_left: "Lab | None" = None) -> None:
        """Take the data of a scenario that has just been shown, as they are written or else as they were left."""
        experiment = self._experiment
        if found.lab:
            self._take(found)
            experiment.lab, experiment.lab_graph = as_left or experiment.lab, 0
        elif self._shows_data_of(self._found) and not found.editable_text:
            experiment.lab = self.as_opened = None

    def place_earlier(self, before: "Lab | None") -> None:
        """Set aside the data from `before` a file was opened, unless it is a model for them, and say where they are."""
        experiment, lab = self._experiment, self._experiment.lab
        if not (before and lab) or lab is before:
            return
        from scenes.session.lab_carrying import is_meant_for, set_aside, taken_up

        if is_meant_for(before, experiment.system):
            experiment.lab = taken_up(lab, experiment.system)
            if before.aside:
                experiment.lab_graph = 0
            doubt(tr("The measured data now lie over this system, and the Lab tab can fit or remove them."))
        else:
            experiment.lab, experiment.lab_graph = set_aside(before), None
            doubt(tr("The measured data do not seem to belong to this system, so they wait in the Lab tab."))

    def take_up(self) -> None:
        """Lay the data that were set aside over the system that is shown."""
        if (lab := self._experiment.lab) and lab.aside:
            from scenes.session.lab_carrying import taken_up

            self._experiment.lab = taken_up(lab, self._experiment.system)

    def reload(self, found: Scenario) -> None:
        """Take the data of a new version of a file. The user's own data and settings are not replaced."""
        if found.lab and not self.is_unsaved:
            self._take(found)

    def enter_step(self, lesson: Scenario, step: LessonStep) -> None:
        """Put the lesson's data back as they are written, as the step has done with the values."""
        self._step = step
        if self._shows_data_of(lesson):
            self._take(lesson)
        self.choose_graphs(lesson, step)

    def choose_graphs(self, lesson: Scenario, step: LessonStep) -> None:
        """A lesson with data shows the lab's graphs in each step that chooses no plots or layout of its own."""
        own, usual = step.setup.view, lesson.setup.view
        is_plain = (own.plots, own.layout) == (usual.plots, usual.layout)
        self._experiment.lab_graph = 0 if self._shows_data_of(lesson) and is_plain else None

    def clear_up(self) -> None:
        """Remove the data that a visitor has brought."""
        if not self._shows_data_of(self._found):
            self._experiment.lab = None
