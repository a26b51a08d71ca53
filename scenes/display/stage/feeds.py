"""The recent past of a run, streamed to the page for its trails and graphs. A feed is a named table on the page.

Samples lie on a fixed grid of times, plus every jump and the present moment, so the picture of a moment does not
depend on the frames that led to it. Python keeps none of them, since the trajectory can give any of them again.
"""

import math
import time
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from physics.model import Array, Rows
from scenes.declare.picture.drawing import moment
from scenes.display.document import Document
from scenes.motion import Motion, Window

PHASE_STEP = 0.25  # rad of the fastest motion between samples
LONGEST_STEP = 0.015  # s on the screen; a slow motion is drawn large, so it needs more samples to look round
MAX_SAMPLES = 10_000  # in one feed; a longer one is sampled more coarsely, to six samples a cycle at worst
MAX_JUMPS = 1000  # in one stretch; more than this is chatter, too small to see
BUDGET = 0.02  # s of a frame for recomputing a forgotten past; the rest comes in later frames


class _Sent(NamedTuple):
    """What a feed on the page holds."""

    meaning: Hashable  # it changes whenever the rows that were sent no longer apply
    first: float  # s
    last: float  # s


class _Stretch(NamedTuple):
    """A part of a run, from a point of a grid of times. All the times are in seconds."""

    motion: Motion
    step: float
    since: float
    until: float


class Feeds:
    """Keeps the feeds of one tab up to date, and samples each stretch only once in a frame."""

    def __init__(self, page: Document) -> None:
        self._page = page
        self._sent: dict[str, _Sent] = {}
        self._followed: set[str] = set()  # in this frame, as are the next two
        self._sampled: dict[_Stretch, Rows] = {}
        self._moments: dict[tuple[Motion, float], Rows] = {}
        self._deadline = 0.0
        self.unfinished = False  # whether a feed still lacks rows, which the next frame will go on with

    def begin(self) -> None:
        """Start a frame. A feed that the last frame left out is forgotten, and its run with it."""
        self._sent = {feed: sent for feed, sent in self._sent.items() if feed in self._followed}
        self._followed.clear()
        self._sampled.clear()
        self._moments.clear()
        self._deadline = time.perf_counter() + BUDGET
        self.unfinished = False

    def now(self, motion: Motion, t: float) -> Rows:
        """The values at one moment. They need no sampling if a feed has reached that moment in this frame."""
        if (motion, t) not in self._moments:
            found = [rows for stretch, rows in self._sampled.items() if stretch.motion is motion and stretch.until == t]
            self._moments[motion, t] = moment(motion.system, found[0] if found else motion.sample(t))
        return self._moments[motion, t]

    def follow(
        self, feed: str, motion: Motion, window: Window, columns: Callable[[Rows], Sequence[Any]], key: Hashable = None
    ) -> None:
        """Make a feed hold these columns over a window of time. `key` must change when the columns' meaning does.

        Only the first call for a feed in each frame does anything.
        """
        if feed in self._followed:
            return
        self._followed.add(feed)
        window = Window(min(window.end, motion.end), window.span)
        fine = min(PHASE_STEP / max(motion.trajectory.rate, motion.drawing.rate), LONGEST_STEP * motion.pace.seconds)
        step, start, end = max(fine, window.span / MAX_SAMPLES), window.start, window.end
        meaning, sent = (motion, key, step), self._sent.get(feed, _Sent(None, 0, 0))
        continues = sent.meaning == meaning and sent.first <= start <= sent.last <= end
        if continues and (sent.first, sent.last) == (start, end):
            return
        since = _grid_time_before(sent.last if continues else start, step)
        if rows := self._rows(_Stretch(motion, step, since, end)):
            table: Array = np.array([rows["t"], *columns(rows)]).T
            self._page.extend(feed, table, since if continues else -1, start - step)
            self._sent[feed] = _Sent(meaning, start, rows["t"].item(-1))
        elif not continues:
            self._page.extend(feed, np.empty((0, 4)), -1, 0)
            self._sent.pop(feed, None)

    def _rows(self, stretch: _Stretch) -> Rows | None:
        """The rows of a stretch, as far as this frame's budget reaches. None if it does not even reach the start."""
        if stretch in self._sampled:
            return self._sampled[stretch]
        motion, step, since, until = stretch
        reached = motion.prepare(since, until, self._deadline)
        self.unfinished |= reached < min(until, motion.end)
        if reached < since:
            return None
        grid = np.arange(round(since / step), math.floor(reached / step) + 1) * step
        times = np.append(grid[grid < reached], reached)
        if jumps := motion.trajectory.jump_times(since, reached)[-MAX_JUMPS:]:
            times = np.sort(np.concatenate([times, jumps, np.nextafter(jumps, math.inf)]))  # both sides of each
        rows = self._sampled[stretch._replace(until=reached)] = motion.sample(times)
        return rows


def _grid_time_before(t: float, step: float) -> float:
    """The last multiple of the step that is not after t, even by rounding."""
    count = math.floor(t / step)
    return (count - 1) * step if count * step > t else count * step
