"""Work that is done beside the frames, so that it never holds them up."""

import sys
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from physics.model.doubts import Doubt, collected, doubt

T = TypeVar("T")
HAS_THREADS = sys.platform != "emscripten"  # a published page has none


class Job(Generic[T]):
    """The work must be bounded, and must change nothing that is shared: to cancel it is to forget it."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._doubts: list[Doubt] = []
        self._error: Exception | None = None
        self._work, self._thread = work, threading.Thread(target=self._run, daemon=True)
        self._asked = False
        if HAS_THREADS:
            self._thread.start()

    def _run(self) -> None:
        try:
            with collected() as self._doubts:
                self._value = self._work()
        except Exception as error:
            self._error = error

    @property
    def done(self) -> bool:
        """With no threads, `result` does the work. One frame goes out first, to say that it is being done."""
        if HAS_THREADS:
            return not self._thread.is_alive()
        was_asked, self._asked = self._asked, True
        return was_asked

    def result(self) -> T:
        """What the work returned, with its doubts; or else its error is raised."""
        if HAS_THREADS:
            self._thread.join()
        else:
            self._run()
        if self._error:
            raise self._error
        for message in self._doubts:
            doubt(message)
        return self._value
