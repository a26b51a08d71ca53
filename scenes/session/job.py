"""Does work on another thread, so that it never holds up a frame."""

import sys
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from physics.model.doubts import Doubt, collected, doubt
from physics.translation import present_language, using

T = TypeVar("T")
HAS_THREADS = sys.platform != "emscripten"  # A published page has no threads.


class Job(Generic[T]):
    """One piece of work. A job is cancelled by forgetting it, so it must end by itself and change nothing shared."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._doubts: list[Doubt] = []
        self._error: Exception | None = None
        self._work, self._language = work, present_language()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._was_polled = False
        if HAS_THREADS:
            self._thread.start()

    def _run(self) -> None:
        try:
            with using(self._language), collected() as self._doubts:
                self._value = self._work()
        except Exception as error:
            self._error = error

    @property
    def done(self) -> bool:
        """Whether it is time to call `result`.

        Without threads, `result` does the work itself. A job is then done when it is polled for the second time, so
        that one frame can first tell the user to wait.
        """
        if HAS_THREADS:
            return not self._thread.is_alive()
        was_polled = self._was_polled
        self._was_polled = True
        return was_polled

    def result(self) -> T:
        """Return what the work returned and repeat its warnings, or else raise its error."""
        if HAS_THREADS:
            self._thread.join()
        else:
            self._run()
        if self._error:
            raise self._error
        for message in self._doubts:
            doubt(message)
        return self._value
