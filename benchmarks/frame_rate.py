"""Frame rate, processor use and launch time, against stock VPython."""

import time
from collections.abc import Iterator

import numpy as np
import psutil
from playwright.sync_api import Browser, Page

from benchmarks.rig import NO_BROWSER, Row, blank_page, browser, column_medians, program
from scenes.systems.catalogue import SCENES

FILL_TIME = 16  # s, in which the trails and the graphs fill
WATCH_TIME = 15  # s, over which frames are counted
STARTS = 15  # of each program; one start can be a tenth quicker or slower than the next

# This script gathers the frame times that `benchmarks.timed` reports, in the page's global `costs`.
COLLECT_COSTS = """async () => {
  window.costs = [];
  Object.defineProperty((await import("precess/link/state.js")).state, "costs", { set: (more) => costs.push(...more) });
}"""


def watch(page: Page, pid: int, seconds: float, count: str = "fresh") -> tuple[float, float]:
    """Return the page's frames a second, and the program's share of a core.

    `count` names the counter in `counter.js` that says what a frame is.
    """

    def reading() -> list[float]:
        frames, now = page.evaluate(f"[counts.{count}, Date.now() / 1000]")
        used = psutil.Process(pid).cpu_times()
        return [frames, used.user + used.system, now]

    before = reading()
    time.sleep(seconds)
    frames, busy, elapsed = np.subtract(reading(), before)
    return frames / elapsed, busy / elapsed


def play(chromium: Browser, *arguments: str) -> tuple[float, float]:
    """Run a command of Precess, and return the frames a second and the ratio of the motion's speed to real time."""
    read_clocks = "import('precess/link/state.js').then(({ state }) => [state.t, Date.now() / 1000])"
    with blank_page(chromium, "counter.js") as page, program(page, "benchmarks.timed", "0", *arguments) as pid:
        time.sleep(FILL_TIME)
        before = page.evaluate(read_clocks)
        frames, _ = watch(page, pid, WATCH_TIME)
        simulated, elapsed = np.subtract(page.evaluate(read_clocks), before)
        return frames, simulated / elapsed


def frames() -> Iterator[Row]:
    """Measure each scene's frame rate, and its use of the processor while it runs and while it is paused."""
    with browser() as chromium:
        with blank_page(chromium, "counter.js") as page, program(page, "benchmarks.stock", "empty") as pid:
            time.sleep(3)
            empty, _ = watch(page, pid, WATCH_TIME, "rendered")
        for name in SCENES:
            with blank_page(chromium, "counter.js") as page, program(page, "benchmarks.stock", name) as pid:
                time.sleep(FILL_TIME)
                stock, stock_busy = watch(page, pid, WATCH_TIME)
                page.evaluate("document.querySelector('[type=checkbox]').click()")  # This is Pause.
                time.sleep(3)
                _, stock_idle = watch(page, pid, 5)
            with blank_page(chromium, "counter.js") as page, program(page, "benchmarks.timed", "0", name) as pid:
                time.sleep(FILL_TIME)
                page.evaluate(COLLECT_COSTS)
                ours, busy = watch(page, pid, WATCH_TIME)
                slowest = np.percentile(page.evaluate("costs"), 99)
                page.keyboard.press("Space")
                time.sleep(1)
                _, idle = watch(page, pid, 5)
            yield {
                "Scene": name,
                "Frames/s": f"{ours:.0f}",
                "÷ stock": f"{ours / stock:.1f} (of {stock:.1f})",
                "÷ empty": f"{ours / empty:.2f} (of {empty:.0f})",
                "CPU running ÷ stock": f"{busy / stock_busy:.2f} ({busy:.1%} of {stock_busy:.0%})",
                "CPU paused ÷ stock": f"{idle / stock_idle:.2f} ({idle:.1%} of {stock_idle:.0%})",
                "Frame, 99th percentile ÷ 16.7 ms": f"{slowest * 0.06:.2f} ({slowest:.1f} ms)",
            }


def first_frame(chromium: Browser, *command: str) -> float:
    """The time (s) from starting a module until its first frame is drawn."""
    with blank_page(chromium, "counter.js") as page:
        began = time.time()
        with program(page, *command):
            return page.wait_for_function("counts.firstAt").json_value() / 1000 - began


def launch() -> Iterator[Row]:
    """Compare each scene's time to its first frame with that of stock VPython."""
    with browser() as chromium:
        for name in SCENES:
            commands = ("scenes", name, *NO_BROWSER), ("benchmarks.stock", name)
            pairs = [[first_frame(chromium, *command) for command in commands] for _ in range(STARTS)]
            ours, stock = column_medians(pairs)
            yield {"Scene": name, "Precess": f"{ours:.2f} s", "Stock": f"{stock:.2f} s", "Ratio": f"{ours / stock:.2f}"}
