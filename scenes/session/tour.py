"""Unattended: through the presets while the camera orbits, waiting whenever a visitor touches anything."""

from collections.abc import Callable

from scenes.session.experiment import Experiment

STAY, WAIT = 20.0, 60.0  # s on each preset, and s after a visitor's last touch
ORBIT = 0.1  # rad/s


class Tour:
    def __init__(self, experiment: Experiment, clear_up: Callable[[], None]) -> None:
        """`clear_up` undoes what a visitor has done outside the experiment."""
        self._experiment, self._clear_up, self._home = experiment, clear_up, experiment.setup
        self._left, self._last, self._visited = STAY, 0.0, False

    def wait(self) -> None:
        self._left, self._visited = WAIT, True

    def advance(self, now: float) -> bool:
        """Go on to this wall time (s). Returns whether there is a new preset."""
        experiment, elapsed, self._last = self._experiment, min(now - self._last, 0.25), now
        self._left -= elapsed
        due = self._left <= 0
        if due:
            self._clear_up()
            if self._visited:
                experiment.setups.clear()
                experiment.start(self._home)
            experiment.kept, self._left, self._visited = None, STAY, False
            experiment.reset()
            experiment.next_preset(1)
            experiment.playback.run(True)
        if self._left <= STAY:
            camera = experiment.view.camera
            experiment.look(camera=camera._replace(azimuth=camera.azimuth + ORBIT * elapsed))
        return due
