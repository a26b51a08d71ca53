"""A stopwatch that runs on the motion's own time, so it is right at any speed and waits while the motion is paused."""

from collections import deque
from typing import NamedTuple

from physics.translation import tr

LAPS_KEPT = 100


class Lap(NamedTuple):
    """One press of Lap."""

    number: int  # Laps are counted from 1.
    reading: float  # s
    duration: float  # s since the lap before, or since the stopwatch read zero


class Stopwatch:
    """Each method takes the motion's time `t` (s). A running stopwatch goes back when that time does."""

    def __init__(self) -> None:
        self.laps: deque[Lap] = deque(maxlen=LAPS_KEPT)
        self._started_at: float | None = None  # This is None while it is stopped.
        self._reading_at_start = self._reading_at_lap = 0.0

    @property
    def running(self) -> bool:
        return self._started_at is not None

    def reading(self, t: float) -> float:
        """Return the time that it shows (s)."""
        return self._reading_at_start + (0.0 if self._started_at is None else t - self._started_at)

    def start_or_stop(self, t: float) -> None:
        self._reading_at_start = self.reading(t)
        self._started_at = None if self.running else t

    def lap(self, t: float) -> None:
        """Note the reading, and go on."""
        if not self.running:
            raise ValueError(tr("The stopwatch is not running. Press Start before Lap."))
        reading = self.reading(t)
        self.laps.append(Lap(self.laps[-1].number + 1 if self.laps else 1, reading, reading - self._reading_at_lap))
        self._reading_at_lap = reading

    def zero(self, t: float) -> None:
        """Clear the reading and the laps. If it is running, it runs on from zero."""
        self.laps.clear()
        self._reading_at_start = self._reading_at_lap = 0.0
        if self.running:
            self._started_at = t

    def follow_restart(self) -> None:
        """If it is running, time the new motion from its release. The laps stay, and so does a stopped reading."""
        if self.running:
            self._started_at = self._reading_at_start = self._reading_at_lap = 0.0
