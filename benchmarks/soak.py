"""Ninety minutes' worth of frames through the real host and the real page, with the controls changing at random."""

import statistics
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import psutil
from playwright.sync_api import Browser

from benchmarks.drawing import COLLECT_COSTS
from benchmarks.rig import Row, blank_page, browser, program
from scenes.files.scenarios.saving import dumps
from scenes.systems.catalogue import SCENES, named

RATE = 20  # frames a second, as on a poor classroom PC
FILLED, LECTURE = 10, 90  # minutes at the two readings of memory
CHANGE_EVERY = 10  # s
SETTLE = 90  # s of the opening set-up before a reading
TURNS, TURN = 20, 5  # the old and the new instance take so many turns of so many seconds


class Instance:
    def __init__(self, stack: ExitStack, chromium: Browser, name: str) -> None:
        self._name, self._page = name, stack.enter_context(blank_page(chromium, "soak.js"))
        self._pid = stack.enter_context(program(self._page, "benchmarks.timed", str(RATE), name))
        self._device = self._page.context.new_cdp_session(self._page)
        self._device.send("Performance.enable", {"timeDomain": "threadTicks"})
        self._page.evaluate("document.documentElement.style.visibility = 'hidden'")  # laid out, but not painted
        self._page.evaluate(COLLECT_COSTS)
        time.sleep(10)  # for the first frame
        self.play(1)
        self._open("compare")  # which builds its controls
        self.play(1)

    def _open(self, tab: str) -> None:
        self._page.evaluate(f"document.querySelector('[data-name=tab-{tab}] button').click()")

    def play(self, seconds: int, change_every: int = 0) -> None:
        self._page.evaluate(f"costs = []; soak.play({seconds * RATE}, {RATE}, {change_every * RATE})")

    def settle(self) -> None:
        """Go back to the opening set-up, so that readings compare like with like."""
        opening = dumps(named(self._name).opening()).encode()
        self._page.set_input_files("#chooser", {"name": "a.toml", "mimeType": "text/plain", "buffer": opening})
        self._open("main")
        self.play(SETTLE)

    def megabytes(self) -> tuple[float, float]:
        """Python's memory and the page's heap."""
        self._device.send("HeapProfiler.collectGarbage")
        return psutil.Process(self._pid).memory_info().rss / 1e6, self._device.send("Runtime.getHeapUsage")[
            "usedSize"
        ] / 1e6

    def milliseconds(self) -> tuple[float, float]:
        """Python's and the page's processor time for a frame."""

        def busy() -> float:
            return next(
                m["value"]
                for m in self._device.send("Performance.getMetrics")["metrics"]
                if m["name"] == "TaskDuration"
            )

        before = busy()
        self.play(TURN)
        return statistics.median(self._page.evaluate("costs")), 1000 * (busy() - before) / (TURN * RATE)


def _soak(name: str, minutes: int) -> Row:
    with browser() as chromium, ExitStack() as stack:
        old, sizes = Instance(stack, chromium, name), []
        for minute in range(1, minutes + 1):
            old.play(60, CHANGE_EVERY)
            if minute in (FILLED, minutes):
                old.settle()
                sizes.append(old.megabytes())
            if minute % 10 == 0:
                print(f"{name}: {minute} of {minutes} minutes", file=sys.stderr, flush=True)
        # A machine's speed wanders by more than a tenth in an hour, so times are compared side by side.
        new = Instance(stack, chromium, name)
        new.settle()
        turns = zip(*[(new.milliseconds(), old.milliseconds()) for _ in range(TURNS)], strict=True)
        times = [[statistics.median(column) for column in zip(*readings, strict=True)] for readings in turns]
    labels = "Python's memory (MB)", "Page's heap (MB)", "Python's frame (ms)", "Page's frame (ms)"
    pairs = [*zip(*sizes, strict=True), *zip(*times, strict=True)]
    return {"Scene": name} | {
        label: f"{first:.3g} → {last:.3g} ({last / first - 1:+.0%})"
        for label, (first, last) in zip(labels, pairs, strict=True)
    }


def soak(names: Iterable[str] = SCENES, minutes: int = LECTURE) -> Iterator[Row]:
    with ThreadPoolExecutor() as pool:
        yield from pool.map(partial(_soak, minutes=minutes), names)


def short_soak() -> Iterator[Row]:
    """With two typed systems, whose clouds, sections and diagrams come and go."""
    return soak(("top", "double-pendulum", "driven-pendulum"), 30)
