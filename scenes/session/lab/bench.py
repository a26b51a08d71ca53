"""The lab's long computations: the model over the data, the fit, and the comparison of two fits."""

import time

from physics.fitting.comparison import Verdict, comparing
from physics.fitting.fitted_motion import FittedMotion
from physics.fitting.overlay import Overlay
from physics.fitting.procedure import fitting
from physics.fitting.result import Fit, FitFailed
from physics.fitting.settings import FitSettings
from physics.model.doubts import doubt
from physics.translation import tr
from scenes.declare.lab import Lab
from scenes.lab_motion import ModelOverData
from scenes.session.experiment import Experiment
from scenes.session.lab.choices import Choices
from scenes.session.lab.data_file import DataReader
from scenes.session.lab.task import Task
from scenes.session.lab.zoom import Zoom
from scenes.session.room import Room

MODEL_COMPUTING = 0.02  # s of each frame, for the model over the data
# Longer work takes most of the time between frames, within these limits in seconds. While paused, it takes the longest.
MIN_COMPUTING, MAX_COMPUTING, SHARE_OF_FRAME = 0.03, 0.1, 0.8


def _without_freedoms(settings: FitSettings) -> FitSettings:
    """Return the part of the settings on which the curves and the residuals depend."""
    return settings._replace(free=(), fixed=())


class Bench:
    """All that the Lab tab works with. The data, the settings and the result are the experiment's `lab`."""

    def __init__(self, experiment: Experiment, room: Room) -> None:
        self._experiment = experiment
        self.reader, self.choices = DataReader(experiment, room), Choices(experiment)
        self.fitting: Task[Fit] | None = None
        self.fits_made = 0
        self.zoom = Zoom(experiment, self.choices)
        self._followed: tuple[object, object] = None, None  # The last action left this recording and this stretch.
        self._overlay: tuple[object, Overlay] | None = None
        self._model: tuple[ModelOverData, Task[None]] | None = None
        self._comparison: Task[Verdict] | None = None
        self._last_frame = 0.0

    # The model over the data

    @property
    def overlay(self) -> Overlay | None:
        """The matched columns on the model's clock, or None if nothing is matched."""
        lab, kind = self._experiment.lab, self._experiment.kind
        if not (lab and lab.settings.matches):
            return None
        key = kind, lab.recording, _without_freedoms(lab.settings)
        if not self._overlay or self._overlay[0] != key:
            self._overlay = key, Overlay(kind, lab.recording, lab.settings)
        return self._overlay[1]

    @property
    def is_on_fit(self) -> bool:
        """Whether the values, the matches and the stretch are those of the latest fit."""
        lab = self._experiment.lab
        if not (lab and lab.fit and lab.fit.system == self._experiment.system):
            return False
        return _without_freedoms(lab.fit.settings) == _without_freedoms(lab.settings)

    @property
    def model(self) -> tuple[ModelOverData, Task[None]] | None:
        """The present values' motion over the data, and the task that computes it."""
        lab, system, overlay = self._experiment.lab, self._experiment.system, self.overlay
        if not (lab and overlay):
            return None
        chaotic = lab.fit if lab.fit and lab.fit.restarts and self.is_on_fit else None
        restarts = chaotic.restarts if chaotic else ()
        key = overlay, system, restarts
        if not self._model or self._model[1].key != key:
            model = ModelOverData(overlay, system, FittedMotion(chaotic) if chaotic else None, restarts)
            self._model = model, Task(model.work(), key)
        return self._model

    def seek(self, t: float) -> None:
        """Go to the moment at this time on the file's clock (s)."""
        if overlay := self.overlay:
            self._experiment.playback.seek(t - overlay.origin)

    # The fit

    def _fit_key(self) -> object:
        lab = self._experiment.lab
        return lab and (self._experiment.system, lab.recording, lab.settings)

    def start_fit(self) -> None:
        lab = self._experiment.lab
        if not lab or not all(row.expression for row in self.choices.rows):
            raise ValueError(
                tr("A column has no quantity of the model yet. Choose one under “Matches”, and press Fit.")
            )
        self.fitting = Task(fitting(self._experiment.system, lab.recording, lab.settings), self._fit_key())

    def cancel_fit(self) -> None:
        self.fitting = None

    def follow(self) -> None:
        """Cancel a fit whose values or settings the user has changed, since its result would undo that change."""
        self.choices.propose_stretch()
        if self.fitting and self.fitting.key != self._fit_key():
            self.fitting = None
            doubt(tr("The fit was cancelled, since its values or its settings have changed."))
        lab = self._experiment.lab
        if not lab:
            self._overlay = self._model = self._comparison = None
        recording, stretch = (lab.recording, self.choices.stretch) if lab else (None, None)
        if (recording, stretch) != self._followed:
            self.zoom.reset(stays_in=recording is self._followed[0] and not self.choices.uses_all)
            self._followed = recording, stretch
            if (overlay := self.overlay) and self._experiment.playback.t > overlay.t[-1]:
                self._rewind()

    def _rewind(self) -> None:
        """Go back to the first row, so that the ghost and the mark of the present moment are in sight."""
        playback = self._experiment.playback
        playback.t, playback.goal = 0.0, None
        playback.run(playback.running)

    def _take_fit(self, task: Task[Fit]) -> None:
        if isinstance(task.error, FitFailed):
            raise ValueError(str(task.error) + " " + tr("Nothing was changed."))
        if not task.result:
            raise ValueError(tr("The fit has failed, and nothing was changed: {problem}.", problem=task.problem))
        self._show_fit(task.result)
        self.fits_made += 1

    def _show_fit(self, fit: Fit) -> None:
        self._experiment.use(fit.system)
        self._experiment.lab = Lab(fit.recording, fit.settings, fit, self.kept_fit)

    def return_to_fit(self) -> None:
        """Put back the values and the settings of the latest fit."""
        if (lab := self._experiment.lab) and lab.fit:
            self._show_fit(lab.fit)

    # Two fits

    @property
    def kept_fit(self) -> Fit | None:
        return self._experiment.lab.kept if self._experiment.lab else None

    def keep_fit(self) -> None:
        if lab := self._experiment.lab:
            self._experiment.lab = lab._replace(kept=lab.fit)

    def forget_kept_fit(self) -> None:
        if lab := self._experiment.lab:
            self._experiment.lab = lab._replace(kept=None)

    @property
    def comparison(self) -> Task[Verdict] | None:
        """The task that compares the kept fit with the latest, if there are two."""
        lab, kept = self._experiment.lab, self.kept_fit
        if not (kept and lab and lab.fit) or lab.fit is kept:
            return None
        if not self._comparison or self._comparison.key != (kept, lab.fit):
            self._comparison = Task(comparing(kept, lab.fit), (kept, lab.fit))
        return self._comparison

    # Each frame

    def _model_task(self) -> Task[None] | None:
        model = self.model if self._experiment.shows_lab and not self._experiment.failure else None
        return model[1] if model else None

    @property
    def busy(self) -> bool:
        tasks = self._model_task(), self.comparison
        return bool(self.reader.task or self.fitting) or any(task.busy for task in tasks if task)

    def advance(self) -> None:
        """Compute for one frame."""
        now = time.perf_counter()
        usual, self._last_frame = SHARE_OF_FRAME * (now - self._last_frame), now
        allowed = min(max(usual, MIN_COMPUTING), MAX_COMPUTING) if self._experiment.playback.running else MAX_COMPUTING
        if task := self._model_task():
            task.advance(now + MODEL_COMPUTING)
        if longer := self.reader.task or self.fitting or self.comparison:
            longer.advance(now + allowed)

    @property
    def ready(self) -> bool:
        """Whether `finish` has something to do."""
        return self.reader.ready or bool(self.fitting and not self.fitting.busy)

    def finish(self) -> None:
        """Show the data that have been read or the fit that has been found, or say what went wrong."""
        if (task := self.fitting) and not task.busy:
            self.fitting = None
            self._take_fit(task)
        else:
            self.reader.finish()
