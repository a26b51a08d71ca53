"""Long work, of which a little is done in each frame. So it needs no thread, and to cancel it is to leave it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from physics.model import Array, System
from physics.model.doubts import collected
from physics.numerics.work import Work
from physics.solver.many.batch import Batch
from physics.solver.many.copies import Copies, demand_copies, why_no_neighbours

NOTICED = 0.3  # s of work, after which its progress is shown


class Study(ABC):
    name: str  # as it stands in a sentence

    def __init__(self, system: System, key: Any) -> None:
        """`key` stands for all that its result depends on."""
        self.system, self.key = system, key
        self.share, self.problem, self.cancelled = 0.0, "", False
        self._work: Work[None] | None = self._whole()
        self._since = time.perf_counter()

    @abstractmethod
    def work(self) -> Work[None]:
        """A ValueError says why it cannot be done."""

    def _whole(self) -> Work[None]:
        demand_copies(self.system, self.name, why_no_neighbours)
        yield from self.work()

    def serves(self, system: System, key: object) -> bool:
        return (self.system, self.key) == (system, key)

    @property
    def busy(self) -> bool:
        return self._work is not None

    @property
    def is_slow(self) -> bool:
        return self.busy and time.perf_counter() > self._since + NOTICED

    def advance(self, deadline: float) -> None:
        """Until `time.perf_counter()` passes the deadline."""
        try:
            with collected():  # the values are ours, and not the user's
                while self._work:
                    self.share = next(self._work)
                    if time.perf_counter() > deadline:
                        break
        except StopIteration:
            self._work = None
        except ValueError as error:
            self._work, self.problem = None, f"{str(error)[0].upper()}{str(error)[1:]}."

    def resume(self, work: Work[None]) -> None:
        """Go on with more."""
        if not (self.busy or self.cancelled or self.problem):
            self._work, self._since = work, time.perf_counter()

    def cancel(self) -> None:
        """What has been found so far stays."""
        self._work, self.cancelled = None, True

    def built(self, values: Mapping[str, Array]) -> Work[Copies]:
        copies = Copies(self.system, values)
        yield from copies.survey()
        yield from copies.build()
        return copies


def failures(batch: Batch, until: float = float("inf")) -> str:
    """How many copies have failed by this time (s), if any."""
    count = int((batch.failed & (batch.t <= until)).sum())
    return f"{count:,} of {batch.copies.count:,} copies could not be followed" * bool(count)
