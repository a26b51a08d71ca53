"""How much of a recording the lab's graphs show: all of it, the stretch that is used, or a part of that stretch."""

import math

from scenes.session.experiment import Experiment
from scenes.session.lab.choices import Choices

FACTOR = 4  # Each step within the stretch shows this many times less.
LEAST_ROWS = 40  # No step shows fewer, if the rows are evenly spaced.
MARGIN = 0.04  # A part of the recording is shown with this share more on each side of it.


class Zoom:
    """Its times are on the file's clock, in seconds. Zooming changes nothing that is fitted."""

    def __init__(self, experiment: Experiment, choices: Choices) -> None:
        self._experiment, self._choices = experiment, choices
        self._level = 0

    def _page_counts(self) -> list[int]:
        """For each step in from the whole recording, the number of pages into which it divides the stretch."""
        assert self._experiment.lab
        first, last = self._experiment.lab.recording.t.searchsorted(self._choices.stretch)
        deepest = math.floor(math.log(max((last - first) / LEAST_ROWS, 1), FACTOR))
        return [FACTOR**power for power in range(1 if self._choices.uses_all else 0, deepest + 1)]

    @property
    def level(self) -> int:
        """The number of steps in from the whole recording."""
        return min(self._level, len(self._page_counts()))

    @property
    def can_go_in(self) -> bool:
        return self.level < len(self._page_counts())

    def step(self, direction: int) -> None:
        """Zoom in (1) or out (−1)."""
        self._level = max(self.level + direction, 0)

    def reset(self, stays_in: bool) -> None:
        """Show the whole recording. With `stays_in`, a user who has zoomed in gets the whole stretch instead."""
        self._level = min(self._level, 1) if stays_in else 0

    @property
    def span(self) -> tuple[float, float]:
        """The time that the graphs show. Within the stretch, they turn the page as the motion reaches its end."""
        assert self._experiment.lab
        t, (since, until) = self._experiment.lab.recording.t, self._choices.stretch
        if not self.level:
            return t.item(0), t.item(-1)
        pages = self._page_counts()[self.level - 1]
        width = (until - since) / pages
        start = since + width * min(math.floor(self._experiment.playback.t / width), pages - 1)
        return max(start - MARGIN * width, t.item(0)), min(start + (1 + MARGIN) * width, t.item(-1))
