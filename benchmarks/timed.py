"""Precess itself, with a stopwatch on each frame. Usage: python -m benchmarks.timed FRAMES_PER_SECOND ARGUMENTS…

At 0 frames a second it runs on the real clock. At any other rate each frame counts as one at that rate, however soon
it is asked for. The page finds the processor time of the last frames (ms) in `state.costs`.
"""

import json
import sys
import time
from typing import Any

from scenes.cli import main
from scenes.stage.tab import Tab

rate, frame = float(sys.argv[1]), Tab.frame
costs: list[float] = []
count = 0


def timed(self: Tab, now: float) -> dict[str, Any]:
    global count
    count += 1
    began = time.thread_time()
    changes = frame(self, count / rate if rate else now)
    json.dumps(changes)
    costs.append(1000 * (time.thread_time() - began))
    if len(costs) == 100:
        changes.setdefault("tell", []).append(("costs", costs.copy()))
        costs.clear()
    return changes


setattr(Tab, "frame", timed)  # noqa: B010
sys.exit(main([*sys.argv[2:], "--no-browser", "--port", "0"]))
