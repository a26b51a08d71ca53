"""Precess itself, with a stopwatch on each frame. Usage: python -m benchmarks.timed FRAMES_PER_SECOND ARGUMENTS…

At 0 frames a second it runs on the real clock. At any other rate each frame counts as one at that rate, however soon
it is asked for. The page finds the processor time of the last frames (ms) in `state.costs`.
"""

import json
import sys
import time
from typing import Any

from scenes.cli import main
from scenes.display.tab import Tab
from scenes.session.session import Session

rate, advance, frame = float(sys.argv[1]), Session.advance, Tab.frame
costs: list[float] = []
count, began = 0, 0.0


def clock(now: float) -> float:
    return count / rate if rate else now


def start(self: Session, now: float) -> None:
    """The host advances the clock just before each frame."""
    global count, began
    count, began = count + 1, time.thread_time()
    advance(self, clock(now))


def timed(self: Tab, now: float) -> dict[str, Any]:
    changes = frame(self, clock(now))
    json.dumps(changes)
    costs.append(1000 * (time.thread_time() - began))
    if len(costs) == 100:
        changes.setdefault("tell", []).append(("costs", costs.copy()))
        costs.clear()
    return changes


setattr(Session, "advance", start)  # noqa: B010
setattr(Tab, "frame", timed)  # noqa: B010
sys.exit(main([*sys.argv[2:], "--no-browser", "--port", "0"]))
