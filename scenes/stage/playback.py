"""The clock of a run: playing at a speed, pausing, and going to any moment."""

import math
import time
from collections.abc import Callable

Prepare = Callable[[float, float, float], float]  # as Trajectory.prepare

STALL = 1.0  # s; a longer gap between frames is a sleeping laptop or a hidden tab, and counts as no time
STEP = 0.02  # s at real time
LAP = 1000.0  # s; the clock on the screen rolls over


class Playback:
    def __init__(self) -> None:
        self.running = True
        self.restart()

    def restart(self) -> None:
        self.t = self.furthest = 0.0
        self.goal: float | None = None  # a moment that is wanted but not yet computed
        self.held_to: float | None = None  # the speed reached, while the physics cannot give the one asked for
        self.rest()

    def rest(self) -> None:
        """Let no time pass between now and the next frame."""
        self._last: float | None = None
        self._wall = self._played = 0.0

    def run(self, running: bool) -> None:
        self.running, self.held_to = running, None
        self.rest()

    def seek(self, t: float) -> None:
        self.run(False)
        self.goal = round(max(t, 0.0), 9)

    def step(self, direction: int, speed: float) -> None:
        self.seek((self.t if self.goal is None else self.goal) + direction * STEP * min(speed, 10))

    def advance(self, now: float, speed: float, prepare: Prepare) -> None:
        """Move on to the wall time `now`, computing for no longer than leaves the controls responsive."""
        elapsed = 0.0 if self._last is None or now - self._last > STALL else now - self._last
        self._last = now
        deadline = time.perf_counter() + min(max(0.75 * elapsed, 0.012), 0.05)
        if self.goal is not None:
            if prepare(self.goal, self.goal, deadline) >= self.goal:
                self.t, self.goal = self.goal, None
        elif self.running and elapsed:
            reached = max(round(prepare(self.t, self.t + elapsed * speed, deadline), 9), self.t)
            self._wall, self._played, self.t = self._wall + elapsed, self._played + reached - self.t, reached
            if self._wall >= 1:
                achieved, self._wall, self._played = self._played / self._wall, 0.0, 0.0
                self.held_to = achieved if achieved < 0.9 * speed else None
        self.furthest = max(self.furthest, self.t)

    def clock(self, speed: float) -> tuple[str, int]:
        """The time within the lap, to as many places as can be read at this speed, and the laps completed."""
        places = 2 + (speed < 0.5) + (speed < 0.05)
        laps = math.floor(round(self.t, places) / LAP)
        return f"{abs(self.t - laps * LAP):.{places}f}", laps
