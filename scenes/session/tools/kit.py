"""Holds the three measuring tools, and keeps them in step with the experiment."""

from physics.model import Rows
from scenes.declare.picture.drawing import moment
from scenes.declare.view import CURSOR, RULER
from scenes.session.experiment import Experiment
from scenes.session.tools.cursor import Cursor
from scenes.session.tools.ruler import Ruler, Survey
from scenes.session.tools.stopwatch import Stopwatch

RESCALED = 8  # The ruler is laid out afresh when the drawing's size has changed by this factor.


class Kit:
    """The tools that all tabs share."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment, self._motion = experiment, experiment.motion
        self._family = experiment.family
        self.stopwatch, self.cursor = Stopwatch(), Cursor()
        self._ruler: Ruler | None = None
        self._ruled_size = 1.0  # This was the size of the drawing when the ruler was laid out (m).

    def follow(self) -> None:
        """Take note of a restart, of another system, and of a tool that has been put away."""
        experiment = self._experiment
        if experiment.family is not self._family:
            self.stopwatch, self.cursor, self._ruler = Stopwatch(), Cursor(), None
        elif experiment.motion is not self._motion:
            self.stopwatch.follow_restart()
            self.cursor.clear()
        self._motion, self._family = experiment.motion, experiment.family
        if CURSOR not in experiment.view.tools:
            self.cursor.clear()
        if RULER not in experiment.view.tools:
            self._ruler = None

    def time_of_press(self, seen: float) -> float:
        """Return the moment (s) of a press on the stopwatch. The page showed `seen`, which may be a frame behind."""
        playback = self._experiment.playback
        return min(seen, playback.t) if playback.running else min(playback.wanted, self._experiment.motion.end)

    def survey(self, now: Rows | None = None) -> Survey:
        """Survey the apparatus. `now` is the moment that is shown, if the caller has it already."""
        experiment = self._experiment
        return Survey(experiment, now or moment(experiment.system, experiment.motion.sample(experiment.playback.t)))

    def ruler(self, survey: Survey) -> Ruler:
        """Return the ruler, which is laid out when it is first needed."""
        size = survey.drawing.size
        if not (self._ruler and 1 / RESCALED < size / self._ruled_size < RESCALED):
            self._ruler, self._ruled_size = Ruler(survey, survey.drawing.outline(self._experiment.view.layers)), size
        return self._ruler
