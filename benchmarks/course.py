"""The frame rate of every system in the course against the top's, and the size of the published course."""

import io
import tempfile
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from itertools import pairwise
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.rig import Row, blank_page, browser, program
from scenes.cli import main
from scenes.declare.timing import pace_of
from scenes.systems.catalogue import named, names

FILL_TIME, WATCH_TIME, INTERVAL = 12, 6, 0.25  # s
SYSTEMS_PER_TOP = 5  # the top is measured again after so many, since the machine's speed drifts
READ = (
    "import('precess/link/state.js').then(({ state }) => [state.running, state.t, counts.rendered, Date.now() / 1000])"
)


def while_running(chromium: Browser, name: str) -> tuple[float, float]:
    """A system's frames a second, and its share of its proper speed. A motion that ends is played again."""
    with blank_page(chromium, "counter.js") as page, program(page, "benchmarks.timed", "0", name):
        time.sleep(FILL_TIME)
        readings = []
        for _ in range(round(WATCH_TIME / INTERVAL)):
            readings.append(page.evaluate(READ))
            if not readings[-1][0]:
                page.keyboard.press("Space")
            time.sleep(INTERVAL)
    stretches = [(old, new) for old, new in pairwise(readings) if old[0] and new[0] and new[1] >= old[1]]
    simulated, frames, elapsed = (sum(new[k] - old[k] for old, new in stretches) for k in (1, 2, 3))
    return frames / elapsed, simulated / elapsed / pace_of(named(name).kind()).seconds


def course() -> Iterator[Row]:
    """Each system is compared with the mean of the top's frames before and after its group."""
    others = [name for name in names() if name != "top"]
    with browser() as chromium:
        before, _ = while_running(chromium, "top")
        for first in range(0, len(others), SYSTEMS_PER_TOP):
            found = {name: while_running(chromium, name) for name in others[first : first + SYSTEMS_PER_TOP]}
            after, _ = while_running(chromium, "top")
            for name, (frames, speed) in found.items():
                ratio = f"{2 * frames / (before + after):.2f}"
                yield {"System": name, "Frames/s": f"{frames:.0f}", "÷ the top's": ratio, "Speed": f"{speed:.2f}"}
            before = after


def course_size() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        with redirect_stdout(io.StringIO()):
            main(["publish", "course", "--out", str(path := Path(folder) / "course.html")])
        yield {"Page": "course", "Size": f"{path.stat().st_size / 1e6:.1f} MB", "Target": "15 MB or less"}
