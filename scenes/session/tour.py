"""The unattended tour, which goes through the presets while the camera orbits, and waits when a visitor steps in."""

from collections.abc import Callable

from scenes.session.experiment import Experiment

TIME_ON_PRESET = 20.0  # s
TIME_AFTER_VISITOR = 60.0  # The tour goes on this many seconds after a visitor's last touch.
LONGEST_FRAME = 0.25  # s
ORBIT_RATE = 0.1  # rad/s


class Tour:
    """Moves an experiment from preset to preset. `clear_up` undoes what a visitor has done outside the experiment."""

    def __init__(self, experiment: Experiment, clear_up: Callable[[], None]) -> None:
        self._experiment, self._clear_up = experiment, clear_up
        self._first_setup = experiment.setup
        self._time_left = TIME_ON_PRESET
        self._last_frame = 0.0
        self._was_visited = False

    def wait(self) -> None:
        """Leave the experiment to a visitor who has just touched something."""
        self._time_left, self._was_visited = TIME_AFTER_VISITOR, True

    def advance(self, now: float) -> bool:
        """Go on to this wall time, in seconds. Return whether a new preset has begun."""
        elapsed = min(now - self._last_frame, LONGEST_FRAME)
        self._last_frame = now
        self._time_left -= elapsed
        is_due = self._time_left <= 0
        if is_due:
            self._next_preset()
        if self._time_left <= TIME_ON_PRESET:
            camera = self._experiment.view.camera
            self._experiment.look(camera=camera._replace(azimuth=camera.azimuth + ORBIT_RATE * elapsed))
        return is_due

    def _next_preset(self) -> None:
        experiment = self._experiment
        self._clear_up()
        if self._was_visited:
            experiment.setups.clear()
            experiment.start(self._first_setup)
        self._time_left, self._was_visited = TIME_ON_PRESET, False
        experiment.kept = None
        experiment.reset()
        experiment.next_preset(1)
        experiment.playback.run(True)
