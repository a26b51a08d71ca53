"""The recent past of a run, streamed to the page for its trails and graphs.

Samples lie on a fixed grid of times, plus every impact and the present moment, so the picture of a moment does not
depend on the frames that led to it. Python keeps none of them: the trajectory is the memory.
"""

import math
import time
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from physics.step import Array
from scenes.stage.document import Page
from scenes.stage.plots import Rows
from scenes.stage.scene import Scene

PHASE_STEP = 0.25  # rad of the fastest motion between samples
LONGEST_STEP = 0.015  # s; a slow motion is drawn large, so it needs more samples to look round
MAX_IMPACTS = 1000  # in one stretch; more than this is chatter, too small to see
BUDGET = 0.02  # s of a frame for recomputing a forgotten past; the rest comes in later frames


class Feeds:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._sent: dict[str, tuple[Hashable, float, float]] = {}  # feed: what it shows, from when, until when
        self._sampled: dict[tuple[Scene[Any], float, float], Rows] = {}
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

    def now(self, scene: Scene[Any], t: float) -> Rows:
        """One moment's values. They are free if a feed has sampled them in this frame."""
        found = (rows for (source, _, end), rows in self._sampled.items() if source is scene and end == t)
        return {name: column.item(-1) for name, column in (next(found, None) or scene.trajectory.sample(t)).items()}

    def follow(
        self,
        feed: str,
        scene: Scene[Any],
        window: tuple[float, float],
        columns: Callable[[Rows], Sequence[Any]],
        key: Hashable = None,
    ) -> None:
        """Make a feed hold these columns over a window of time. `key` must change when the columns' meaning does."""
        self._followed.add(feed)
        step = min(PHASE_STEP / scene.system.rate, LONGEST_STEP)
        start, end = max(window[0], 0), window[1]
        shows, first, last = self._sent.get(feed, (None, 0, 0))
        continues = shows == (scene, key) and first <= start <= last <= end
        if continues and (first, last) == (start, end):
            return
        index = math.floor((last if continues else start) / step)  # the last sample sent was off the grid
        since = min(index * step, end)
        rows = self._rows(scene, index, step, end)
        if rows is None:
            if not continues:
                self._page.extend(feed, np.empty((0, 4)), -1, 0)
                self._sent.pop(feed, None)
            return
        table: Array = np.array([rows["t"], *columns(rows)]).T
        self._page.extend(feed, table, since if continues else -1, start - step)
        self._sent[feed] = (scene, key), start, rows["t"].item(-1)

    def _rows(self, scene: Scene[Any], index: int, step: float, end: float) -> Rows | None:
        """From one grid point to the end, or as far as this frame's budget reaches."""
        since = min(index * step, end)
        if (scene, since, end) in self._sampled:
            return self._sampled[scene, since, end]
        reached = scene.prepare(since, end, self._deadline)
        self.unfinished |= reached < end
        if reached < since:
            return None
        grid = np.arange(index, math.floor(reached / step) + 1) * step
        times = np.append(grid[grid < reached], reached)
        if impacts := scene.trajectory.impacts(since, reached)[-MAX_IMPACTS:]:
            times = np.sort(np.concatenate([times, impacts, np.nextafter(impacts, math.inf)]))  # both sides of a jump
        rows = self._sampled[scene, since, reached] = scene.trajectory.sample(times)
        return rows
