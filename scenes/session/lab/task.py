"""Long work with a result, of which a little is done in each frame."""

import time
from typing import Generic, TypeVar

from physics.model.doubts import collected
from physics.model.outcome import is_mistake_in_equations
from physics.numerics.work import Work
from physics.translation import tr
from scenes.session.messages import without_full_stop

T = TypeVar("T")


class Task(Generic[T]):
    """It is cancelled by forgetting it. `key` holds everything that its result depends on."""

    def __init__(self, work: Work[T], key: object) -> None:
        self._work: Work[T] | None = work
        self.key = key
        self.share = 0.0  # This share of the work is done.
        self.result: T | None = None
        self.error: ValueError | None = None  # This says why there is no result, if the work has failed.

    @property
    def busy(self) -> bool:
        return self._work is not None

    @property
    def problem(self) -> str:
        """The reason for a failure, without a full stop. It is empty if there has been none."""
        return without_full_stop(str(self.error)) if self.error else ""

    def advance(self, deadline: float) -> None:
        """Work until `time.perf_counter()` passes the deadline."""
        work, self._work = self._work, None
        try:
            with collected():  # Nobody has typed the values that are tried, so they get no warnings.
                while work:
                    self.share = next(work)
                    if time.perf_counter() > deadline:
                        self._work = work
                        break
        except StopIteration as done:
            self.result = done.value
        except ValueError as error:
            self.error = error
            if is_mistake_in_equations(error):
                raise
            error.__traceback__ = None  # It would keep the arrays of the failed work in memory.
        except Exception:
            self.error = ValueError(tr("it has met an error in Precess"))
            raise
