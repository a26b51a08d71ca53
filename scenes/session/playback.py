"""The clock of a run: playing at a speed, pausing, and going to any moment."""

import math
import time
from collections.abc import Callable

from scenes.declare.timing import REAL_TIME, Pace

Prepare = Callable[[float, float, float], float]  # as Trajectory.prepare

STALL = 1.0  # s; a longer gap between frames is a sleeping laptop or a hidden tab, and counts as no time
STEP = 0.02  # s on the screen
MOST = 0.05  # s of computing in a frame; a long seek takes up to twice that
NOTICED = 0.4  # s
LAP = 1000.0  # s on the screen, after which its clock rolls over


class Playback:
    def __init__(self) -> None:
        self.running = True
        self.restart(REAL_TIME)

    def restart(self, pace: Pace) -> None:
        self.pace = pace
        self.t = self.furthest = 0.0
        self.goal: float | None = None  # a moment that is wanted but not yet computed
        self._computed, self._sought = 0.0, 0.0  # s: how far toward it, and for how long on the wall
        self.held_to: float | None = None  # the speed reached, while the physics cannot give the one asked for
        self.rest()

    def rest(self) -> None:
        """Let no time pass between now and the next frame."""
        self._last: float | None = None
        self._wall = self._played = 0.0

    def run(self, running: bool) -> None:
        """Running in the middle of a long seek goes on from as far as that has come."""
        if running and self.progress is not None:
            self.t, self.goal = self._rounded(self._computed), None
        self.running, self.held_to = running, None
        self.rest()

    def seek(self, t: float) -> None:
        self.run(False)
        self.goal, self._sought = self._rounded(max(t, 0.0)), 0.0

    @property
    def progress(self) -> float | None:
        """The share of a seek that is done, once it has taken long enough to notice."""
        return self._computed / self.goal if self.goal and self._sought > NOTICED else None

    def step(self, direction: int, speed: float) -> None:
        self.seek(self.wanted + direction * STEP * min(speed, 10) * self.pace.seconds)

    @property
    def wanted(self) -> float:
        return self.t if self.goal is None else self.goal

    def _rounded(self, t: float) -> float:
        """So that steps on and back return to the same moment."""
        return round(t, 9 - round(math.log10(self.pace.seconds)))

    def advance(self, now: float, speed: float, prepare: Prepare, pause: float | None = None) -> None:
        """Move on to the wall time `now`, computing for no longer than leaves the controls responsive.

        A run that comes to the moment `pause` stops exactly there.
        """
        elapsed = 0.0 if self._last is None or now - self._last > STALL else now - self._last
        self._last = now
        deadline = time.perf_counter() + min(max(0.75 * elapsed, 0.012), MOST)
        if self.goal is not None:
            self._sought += elapsed
            self._computed = prepare(self.goal, self.goal, deadline + MOST * (self._sought > NOTICED))
            if self._computed >= self.goal:
                self.t, self.goal = self.goal, None
        elif self.running and elapsed:
            reached = max(
                self._rounded(prepare(self.t, self.t + elapsed * speed * self.pace.seconds, deadline)), self.t
            )
            if pause is not None and self.t < pause <= reached:
                reached = pause
                self.run(False)
            self._wall, self._played, self.t = self._wall + elapsed, self._played + reached - self.t, reached
            if self._wall >= 1:
                achieved, self._wall, self._played = self._played / self.pace.seconds / self._wall, 0.0, 0.0
                self.held_to = achieved if achieved < 0.9 * speed else None
        self.furthest = max(self.furthest, self.t)

    def hold_to(self, end: float) -> bool:
        """Pause at a motion's end (s), if it has just been reached or asked for. Returns whether it has."""
        last = self._rounded(end) - 1e-9 * self.pace.seconds if end < math.inf else end
        if self.wanted <= end and not (self.running and self.t >= last):
            return False
        self.t, self.furthest, self.goal = end, end, None
        self.run(False)
        return True

    def clock(self, speed: float) -> tuple[str, int]:
        """The time within the lap, in the pace's unit and to as many places as can be read, and the laps completed."""
        amount = self.pace.amount
        places = max(2 + (speed < 0.5) + (speed < 0.05) - round(math.log10(amount)), 0)
        told = self.t / self.pace.seconds * amount
        laps = math.floor(round(told, places) / (LAP * amount))
        return f"{abs(told - laps * LAP * amount):.{places}f}", laps
