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

from benchmarks.frame_rate import COLLECT_COSTS
from benchmarks.rig import Row, blank_page, browser, column_medians, program
from scenes.files.scenarios.saving import dumps
from scenes.systems.catalogue import SCENES, named

RATE = 20  # frames a second, as on a poor classroom PC
FIRST_READING = 10  # minutes of warming up, after which the memory is first read
LECTURE = 90  # minutes
CHANGE_EVERY = 10  # s between two random changes
SETTLE_TIME = 90  # s for which the opening set-up plays before a reading
TURNS = 20  # The soaked instance and a new one are timed this many times each, in turns.
TURN_TIME = 5  # s


class Instance:
    """A running Precess with its page, on a clock that advances only when the page is told to play."""

    def __init__(self, stack: ExitStack, chromium: Browser, name: str) -> None:
        self._name, self._page = name, stack.enter_context(blank_page(chromium, "soak.js"))
        self._pid = stack.enter_context(program(self._page, "benchmarks.timed", str(RATE), name))
        self._devtools = self._page.context.new_cdp_session(self._page)
        self._devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        self._page.evaluate("document.documentElement.style.visibility = 'hidden'")  # It is still laid out.
        self._page.evaluate(COLLECT_COSTS)
        time.sleep(10)  # The first frame has come by then.
        self.play(1)
        self._open_tab("compare")  # A tab builds its controls when it is first opened.
        self.play(1)

    def _open_tab(self, tab: str) -> None:
        self._page.evaluate(f"document.querySelector('[data-name=tab-{tab}] button').click()")

    def play(self, seconds: int, change_every: int = 0) -> None:
        """Play this many seconds' worth of frames, with a random change every `change_every` seconds unless it is 0."""
        self._page.evaluate(f"costs = []; soak.play({seconds * RATE}, {RATE}, {change_every * RATE})")

    def settle(self) -> None:
        """Go back to the opening set-up, so that readings compare like with like."""
        opening = dumps(named(self._name).opening()).encode()
        self._page.set_input_files("#chooser", {"name": "a.toml", "mimeType": "text/plain", "buffer": opening})
        self._open_tab("main")
        self.play(SETTLE_TIME)

    def megabytes(self) -> tuple[float, float]:
        """Python's resident memory, and the page's heap after a garbage collection."""
        self._devtools.send("HeapProfiler.collectGarbage")
        heap = self._devtools.send("Runtime.getHeapUsage")["usedSize"]
        return psutil.Process(self._pid).memory_info().rss / 1e6, heap / 1e6

    def milliseconds(self) -> tuple[float, float]:
        """Play one turn, and return the processor time that Python and the page each take for a frame."""

        def busy() -> float:
            metrics = self._devtools.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        before = busy()
        self.play(TURN_TIME)
        return statistics.median(self._page.evaluate("costs")), 1000 * (busy() - before) / (TURN_TIME * RATE)


def _growth(first: float, last: float) -> str:
    return f"{first:.3g} → {last:.3g} ({last / first - 1:+.0%})"


def _soak(name: str, minutes: int) -> Row:
    """Play one scene for this many minutes, and find how much its memory and its time for a frame have grown."""
    with browser() as chromium, ExitStack() as stack:
        soaked, sizes = Instance(stack, chromium, name), []
        for minute in range(1, minutes + 1):
            soaked.play(60, CHANGE_EVERY)
            if minute in (FIRST_READING, minutes):
                soaked.settle()
                sizes.append(soaked.megabytes())
            if minute % 10 == 0:
                print(f"{name}: {minute} of {minutes} minutes", file=sys.stderr, flush=True)
        # A machine's speed wanders by more than a tenth in an hour, so times are compared side by side.
        new = Instance(stack, chromium, name)
        new.settle()
        turns = [(*new.milliseconds(), *soaked.milliseconds()) for _ in range(TURNS)]
    (first_memory, first_heap), (last_memory, last_heap) = sizes
    new_python, new_page, soaked_python, soaked_page = column_medians(turns)
    return {
        "Scene": name,
        "Python's memory (MB)": _growth(first_memory, last_memory),
        "Page's heap (MB)": _growth(first_heap, last_heap),
        "Python's frame (ms)": _growth(new_python, soaked_python),
        "Page's frame (ms)": _growth(new_page, soaked_page),
    }


def soak(names: Iterable[str] = SCENES, minutes: int = LECTURE) -> Iterator[Row]:
    """Soak these scenes, all at the same time."""
    with ThreadPoolExecutor() as pool:
        yield from pool.map(partial(_soak, minutes=minutes), names)


def short_soak() -> Iterator[Row]:
    """Soak for 30 minutes. Clouds, sections and diagrams come and go, and the cradle has contacts."""
    return soak(("top", "double-pendulum", "driven-pendulum", "cradle"), 30)
