"""The clock of a run, which plays at a speed, pauses, and goes to any moment.

Three kinds of time appear here, all in seconds. Wall time is the viewer's own. The motion's time is `t`. Screen time is
the motion's time divided by its pace, so at speed 1 it keeps up with wall time.
"""

import math
import time
from collections.abc import Callable

from physics.translation import numeral
from scenes.declare.timing import REAL_TIME, Pace

# This computes the motion from one time to another, up to a deadline, and returns the time that it reached.
Prepare = Callable[[float, float, float], float]

LONGEST_GAP = 1.0  # A longer wall time between frames is a sleeping laptop or a hidden tab, and counts as none.
STEP = 0.02  # The Step button moves by this much screen time.
MIN_COMPUTING, MAX_COMPUTING = 0.012, 0.05  # A frame computes for this wall time. A slow seek gets up to twice as long.
SLOW_SEEK = 0.4  # A seek shows its progress after this wall time.
LAP = 1000.0  # The clock on the page rolls over after this much screen time.


class Playback:
    """The moment of the motion that is shown, and how that moves on from one frame to the next."""

    def __init__(self) -> None:
        self.running = True
        self.restart(REAL_TIME)

    def restart(self, pace: Pace) -> None:
        """Go back to t = 0 for a new motion, without starting or pausing."""
        self.pace = pace
        self.t = self.furthest = 0.0
        self.goal: float | None = None  # A seek wants this moment, which is not computed yet.
        self._seek_reached = 0.0  # The motion has been computed up to this time, on the way to the goal.
        self._seek_wall_time = 0.0
        self.held_to: float | None = None  # This is the speed reached, while the physics cannot give the one asked for.
        self.rest()

    def rest(self) -> None:
        """Let no time pass between now and the next frame."""
        self._last_frame: float | None = None
        self._wall_time = self._played = 0.0  # The speed that is reached is measured from these two sums.

    def run(self, running: bool) -> None:
        """Run or pause. Running in the middle of a slow seek goes on from as far as that has come."""
        if running and self.progress is not None:
            self.t, self.goal = self._rounded(self._seek_reached), None
        self.running, self.held_to = running, None
        self.rest()

    def seek(self, t: float) -> None:
        """Pause, and go to this time as soon as the motion has been computed that far."""
        self.run(False)
        self.goal = self._rounded(max(t, 0.0))
        self._seek_wall_time = 0.0

    @property
    def progress(self) -> float | None:
        """The share of a seek that is done, once it has taken long enough to notice."""
        return self._seek_reached / self.goal if self.goal and self._seek_wall_time > SLOW_SEEK else None

    def step(self, direction: int, speed: float) -> None:
        """Move one step forward (1) or back (−1)."""
        self.seek(self.wanted + direction * STEP * min(speed, 10) * self.pace.seconds)

    @property
    def wanted(self) -> float:
        """The goal of a seek that is under way, or else the time that is shown."""
        return self.t if self.goal is None else self.goal

    def _rounded(self, t: float) -> float:
        """Round a time to a nanosecond of screen time, so that steps on and back return to the same moment."""
        return round(t, 9 - round(math.log10(self.pace.seconds)))

    def advance(self, now: float, speed: float, prepare: Prepare, pause: float | None = None) -> None:
        """Move on to the wall time `now`, computing for no longer than leaves the controls responsive.

        A run that comes to the moment `pause` stops exactly there.
        """
        elapsed = 0.0 if self._last_frame is None else now - self._last_frame
        if elapsed > LONGEST_GAP:
            elapsed = 0.0
        self._last_frame = now
        deadline = time.perf_counter() + min(max(0.75 * elapsed, MIN_COMPUTING), MAX_COMPUTING)
        if self.goal is not None:
            self._seek_wall_time += elapsed
            if self._seek_wall_time > SLOW_SEEK:
                deadline += MAX_COMPUTING
            self._seek_reached = prepare(self.goal, self.goal, deadline)
            if self._seek_reached >= self.goal:
                self.t, self.goal = self.goal, None
        elif self.running and elapsed:
            wanted = self.t + elapsed * speed * self.pace.seconds
            reached = max(self._rounded(prepare(self.t, wanted, deadline)), self.t)
            if pause is not None and self.t < pause <= reached:
                reached = pause
                self.run(False)
            self._measure_speed(elapsed, reached - self.t, speed)
            self.t = reached
        self.furthest = max(self.furthest, self.t)

    def _measure_speed(self, elapsed: float, played: float, speed: float) -> None:
        """Once a second, note whether the motion has fallen short of the speed that was asked for."""
        self._wall_time += elapsed
        self._played += played
        if self._wall_time >= 1:
            achieved = self._played / self.pace.seconds / self._wall_time
            self.held_to = achieved if achieved < 0.9 * speed else None
            self._wall_time = self._played = 0.0

    def hold_to(self, end: float) -> bool:
        """Pause at the time at which a motion ends, if that has just been reached or passed. Return whether it has."""
        last = self._rounded(end) - 1e-9 * self.pace.seconds if end < math.inf else end
        if self.wanted <= end and not (self.running and self.t >= last):
            return False
        self.t = self.furthest = end
        self.goal = None
        self.run(False)
        return True

    def clock(self, speed: float) -> tuple[str, int]:
        """Return the time within the lap, as text in the pace's unit, and the number of laps completed."""
        amount = self.pace.amount
        extra_places = sum(speed < slow for slow in (0.5, 0.05))  # More digits can be read in slow motion.
        places = max(2 + extra_places - round(math.log10(amount)), 0)
        in_unit = self.t / self.pace.seconds * amount
        laps = math.floor(round(in_unit, places) / (LAP * amount))
        return numeral(f"{abs(in_unit - laps * LAP * amount):.{places}f}"), laps
