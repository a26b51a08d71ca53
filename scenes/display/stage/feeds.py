"""The recent past of a run, streamed to the page for its trails and graphs.

Samples lie on a fixed grid of times, plus every jump and the present moment, so the picture of a moment does not
depend on the frames that led to it. Python keeps none of them: the trajectory is the memory.
"""

import math
import time
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from physics.model import Array, Rows
from scenes.declare.picture.drawing import moment
from scenes.display.document import Document
from scenes.motion import Motion

PHASE_STEP = 0.25  # rad of the fastest motion between samples
LONGEST_STEP = 0.015  # s on the screen; a slow motion is drawn large, so it needs more samples to look round
MAX_SAMPLES = 10_000  # in one feed; a longer one is sampled more coarsely, to six samples a cycle at worst
MAX_JUMPS = 1000  # in one stretch; more than this is chatter, too small to see
BUDGET = 0.02  # s of a frame for recomputing a forgotten past; the rest comes in later frames


class Window(NamedTuple):
    end: float  # s
    span: float


class _Sent(NamedTuple):
    shows: Hashable
    first: float  # s
    last: float


class _Stretch(NamedTuple):
    motion: Motion
    step: float  # s
    since: float
    until: float


class Feeds:
    def __init__(self, page: Document) -> None:
        self._page = page
        self._sent: dict[str, _Sent] = {}
        self._sampled: dict[_Stretch, Rows] = {}  # in this frame
        self._followed: set[str] = set()
        self._deadline = 0.0
        self.unfinished = False

    def begin(self) -> None:
        """Start a frame. A feed that the last frame left out is forgotten, and its run with it."""
        self._sent = {feed: sent for feed, sent in self._sent.items() if feed in self._followed}
        self._followed.clear()
        self._sampled.clear()
        self._deadline = time.perf_counter() + BUDGET
        self.unfinished = False

    def now(self, motion: Motion, t: float) -> Rows:
        """One moment's values. They are free if a feed has sampled them in this frame."""
        found = [rows for stretch, rows in self._sampled.items() if stretch.motion is motion and stretch.until == t]
        return moment(motion.system, found[0] if found else motion.sample(t))

    def follow(
        self, feed: str, motion: Motion, window: Window, columns: Callable[[Rows], Sequence[Any]], key: Hashable = None
    ) -> None:
        """Make a feed hold these columns over a window of time. `key` must change when the columns' meaning does."""
        self._followed.add(feed)
        window = window._replace(end=min(window.end, motion.end))
        fine = min(PHASE_STEP / max(motion.trajectory.rate, motion.drawing.rate), LONGEST_STEP * motion.pace.seconds)
        step, start, end = max(fine, window.span / MAX_SAMPLES), max(window.end - window.span, 0), window.end
        shows, sent = (motion, key, step), self._sent.get(feed, _Sent(None, 0, 0))
        continues = sent.shows == shows and sent.first <= start <= sent.last <= end
        if continues and (sent.first, sent.last) == (start, end):
            return
        last = sent.last if continues else start  # it is off the grid, if only by rounding
        whole = math.floor(last / step)
        since = (whole - (whole * step > last)) * step
        if rows := self._rows(_Stretch(motion, step, since, end)):
            table: Array = np.array([rows["t"], *columns(rows)]).T
            self._page.extend(feed, table, since if continues else -1, start - step)
            self._sent[feed] = _Sent(shows, start, rows["t"].item(-1))
        elif not continues:
            self._page.extend(feed, np.empty((0, 4)), -1, 0)
            self._sent.pop(feed, None)

    def _rows(self, stretch: _Stretch) -> Rows | None:
        """From a grid point to the stretch's end, or as far as this frame's budget reaches."""
        if stretch in self._sampled:
            return self._sampled[stretch]
        motion, step, since, until = stretch
        reached = motion.prepare(since, until, self._deadline)
        self.unfinished |= reached < min(until, motion.end)
        if reached < since:
            return None
        grid = np.arange(round(since / step), math.floor(reached / step) + 1) * step
        times = np.append(grid[grid < reached], reached)
        if jumps := motion.trajectory.jumps(since, reached)[-MAX_JUMPS:]:
            times = np.sort(np.concatenate([times, jumps, np.nextafter(jumps, math.inf)]))  # both sides of each
        rows = self._sampled[stretch._replace(until=reached)] = motion.sample(times)
        return rows
