"""Work that is done beside the frames, so that it never holds them up."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from physics.model.doubts import collected, doubt

T = TypeVar("T")


class Job(Generic[T]):
    """The work must be bounded, and must change nothing that is shared: to cancel it is to forget it."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._doubts: list[str] = []
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[], T]) -> None:
        try:
            with collected() as self._doubts:
                self._value = work()
        except Exception as error:
            self._error = error

    @property
    def done(self) -> bool:
        return not self._thread.is_alive()

    def result(self) -> T:
        """What the work returned, with its doubts; or else its error is raised."""
        self._thread.join()
        if self._error:
            raise self._error
        for message in self._doubts:
            doubt(message)
        return self._value
