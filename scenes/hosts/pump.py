"""The one thread that sends the frames of all a notebook's scenes. A kernel's own thread may be busy with a cell."""

import threading
import time
from collections.abc import Callable

from scenes.hosts.turns import turn

SHORTEST_REST = 0.002  # s; a thread that is waiting for its turn gets it then
# A kernel takes no messages while a cell runs, so it cannot hear that a scene has been paused or scrolled away. The
# scenes play on for this many seconds after the cell began or last used one. Then they leave it the whole processor.
PLAYS_DURING_CELL = 30.0

Task = Callable[[], float | None]  # This returns the wall time (s) when it is next due, or None if it is finished.


class Pump:
    """Repeats each task until it is finished. With no tasks, the thread sleeps."""

    def __init__(self) -> None:
        self._tasks: set[Task] = set()
        self._has_news = threading.Event()
        self._thread: threading.Thread | None = None
        self.cell_heard: float | None = None  # The running cell, if any, began or last used a scene at this wall time.

    @property
    def plays_unasked(self) -> bool:
        """Whether a cell is running, and the scenes have not yet made way for it."""
        heard = self.cell_heard
        return heard is not None and time.perf_counter() < heard + PLAYS_DURING_CELL

    def add(self, task: Task) -> None:
        """Do a task soon. Call this only during a `turn`."""
        self._tasks.add(task)
        self._has_news.set()
        if not (self._thread and self._thread.is_alive()):
            self._thread = threading.Thread(target=self._run, name="Precess's frames", daemon=True)
            self._thread.start()

    def _run(self) -> None:
        while True:
            due = self._do_tasks()
            time.sleep(SHORTEST_REST)
            self._has_news.wait(None if due is None else due - time.perf_counter())

    def _do_tasks(self) -> float | None:
        with turn():
            self._has_news.clear()
            dues = {task: due for task in self._tasks if (due := task()) is not None}
            self._tasks = set(dues)
            return min(dues.values(), default=None)
