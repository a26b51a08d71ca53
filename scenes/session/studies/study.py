"""Defines a study: long work, of which a little is done in each frame, so that it needs no thread."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from physics.model import Array, System
from physics.model.doubts import collected
from physics.numerics.work import Work
from physics.solver.many.batch import Batch
from physics.solver.many.copies import Copies, demand_copies
from physics.translation import capitalised, tr_plural

SLOW_AFTER = 0.3  # A study shows its progress after this many seconds.


class Study(ABC):
    """One long computation about a system. `key` holds everything else that its result depends on."""

    name: str  # A message that refuses the study calls it by this name.

    def __init__(self, system: System, key: Any) -> None:
        self.system, self.key = system, key
        self.share = 0.0  # This share of the work is done.
        self.problem = ""  # This says why the study cannot be done, if it cannot.
        self.cancelled = False
        self._work: Work[None] | None = self._checked_work()
        self._since = time.perf_counter()

    @abstractmethod
    def work(self) -> Work[None]:
        """Do the work, yielding the share that is done. A ValueError says why it cannot be done."""

    def _checked_work(self) -> Work[None]:
        demand_copies(self.system, self.name)
        yield from self.work()

    def serves(self, system: System, key: object) -> bool:
        """Tell whether this study's result also holds for that system and key."""
        return (self.system, self.key) == (system, key)

    @property
    def busy(self) -> bool:
        return self._work is not None

    @property
    def is_slow(self) -> bool:
        """Whether the study has been busy for long enough to show its progress."""
        return self.busy and time.perf_counter() > self._since + SLOW_AFTER

    def advance(self, deadline: float) -> None:
        """Work until `time.perf_counter()` passes the deadline."""
        try:
            with collected():  # Nobody has typed the copies' values, so they get no warnings.
                while self._work:
                    self.share = next(self._work)
                    if time.perf_counter() > deadline:
                        break
        except StopIteration:
            self._work = None
        except ValueError as error:
            self._work, self.problem = None, capitalised(str(error)) + "."

    def resume(self, work: Work[None]) -> None:
        """Take on more work, unless the study is busy, was cancelled or has failed."""
        if not (self.busy or self.cancelled or self.problem):
            self._work, self._since = work, time.perf_counter()

    def cancel(self) -> None:
        """Stop working. What has been found so far stays."""
        self._work, self.cancelled = None, True

    def built(self, values: Mapping[str, Array]) -> Work[Copies]:
        """Build copies of the system with these values, a little at a time."""
        copies = Copies(self.system, values)
        yield from copies.survey()
        yield from copies.build()
        return copies


def failures(batch: Batch, until: float = float("inf")) -> str:
    """Say how many copies have failed by this time, in seconds. The text is empty if none has."""
    count = int((batch.failed & (batch.t <= until)).sum())
    if not count:
        return ""
    return tr_plural(
        "{count:,} of {total:,} copies could not be followed",
        "{count:,} of {total:,} copies could not be followed",
        count,
        total=batch.copies.count,
    )
