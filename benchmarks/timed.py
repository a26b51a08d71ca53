"""Precess itself, with a stopwatch on each frame. Usage: python -m benchmarks.timed FRAMES_PER_SECOND ARGUMENTS…

With 0 frames a second it runs on the real clock. With any other rate, each frame advances the clock by one interval of
that rate, however soon the page asks for it. The page finds the processor time of the latest frames (ms) in
`state.costs`.
"""

import json
import sys
import time
from typing import Any

from scenes.cli import main
from scenes.display.tab import Tab
from scenes.session.session import Session

FRAMES_PER_REPORT = 100


class Stopwatch:
    """The clock that the session is given, and the processor time that each frame takes."""

    def __init__(self, frame_rate: float) -> None:
        self._frame_rate = frame_rate
        self._frames = 0
        self._began = 0.0
        self._costs: list[float] = []  # ms

    def clock(self, wall_time: float) -> float:
        return self._frames / self._frame_rate if self._frame_rate else wall_time

    def start(self) -> None:
        self._frames += 1
        self._began = time.thread_time()

    def stop(self, frame: dict[str, Any]) -> None:
        """Note the frame's cost, and add a report to the frame if one is due."""
        json.dumps(frame)  # The encoding is part of the cost.
        self._costs.append(1000 * (time.thread_time() - self._began))
        if len(self._costs) == FRAMES_PER_REPORT:
            frame.setdefault("tell", []).append(("costs", self._costs))
            self._costs = []


def attach(stopwatch: Stopwatch) -> None:
    """Wrap the two calls that make a frame. The host advances the session, and then asks the tab for its changes."""
    plain_advance, plain_frame = Session.advance, Tab.frame

    def advance(self: Session, now: float) -> None:
        stopwatch.start()
        plain_advance(self, stopwatch.clock(now))

    def frame(self: Tab, now: float) -> dict[str, Any]:
        changes = plain_frame(self, stopwatch.clock(now))
        stopwatch.stop(changes)
        return changes

    Session.advance = advance  # type: ignore[method-assign]
    Tab.frame = frame  # type: ignore[method-assign]


if __name__ == "__main__":
    attach(Stopwatch(float(sys.argv[1])))
    sys.exit(main([*sys.argv[2:], "--no-browser", "--port", "0"]))
