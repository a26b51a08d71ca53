"""Frame rate, processor use and launch time, against stock VPython."""

import statistics
import time
from collections.abc import Iterator

import numpy as np
import psutil
from playwright.sync_api import Browser, Page

from benchmarks.rig import Row, blank_page, browser, program
from scenes.systems.catalogue import SCENES

FILL, WATCH = 16, 15  # s to let trails and graphs fill, and s to measure
COLLECT_COSTS = """async () => {
  window.costs = [];
  Object.defineProperty((await import("/link/state.js")).state, "costs", { set: (more) => costs.push(...more) });
}"""


def watch(page: Page, pid: int, seconds: float, count: str = "fresh") -> tuple[float, float]:
    """Frames a second, and the program's share of a core."""

    def reading() -> list[float]:
        frames, now = page.evaluate(f"[counts.{count}, Date.now() / 1000]")
        return [frames, sum(psutil.Process(pid).cpu_times()[:2]), now]

    before = reading()
    time.sleep(seconds)
    frames, busy, elapsed = np.subtract(reading(), before)
    return frames / elapsed, busy / elapsed


def frames() -> Iterator[Row]:
    with browser() as chromium:
        with blank_page(chromium, "counter.js") as page, program(page, "benchmarks.stock", "empty") as pid:
            time.sleep(3)
            empty, _ = watch(page, pid, WATCH, "rendered")
        for name in SCENES:
            with blank_page(chromium, "counter.js") as page, program(page, "benchmarks.stock", name) as pid:
                time.sleep(FILL)
                stock, stock_busy = watch(page, pid, WATCH)
                page.evaluate("document.querySelector('[type=checkbox]').click()")
                time.sleep(3)
                _, stock_idle = watch(page, pid, 5)
            with blank_page(chromium, "counter.js") as page, program(page, "benchmarks.timed", "0", name) as pid:
                time.sleep(FILL)
                page.evaluate(COLLECT_COSTS)
                ours, busy = watch(page, pid, WATCH)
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
    """Seconds from starting a module to its first drawn frame."""
    with blank_page(chromium, "counter.js") as page:
        began = time.time()
        with program(page, *command):
            return page.wait_for_function("counts.firstAt").json_value() / 1000 - began


def launch() -> Iterator[Row]:
    with browser() as chromium:
        for name in SCENES:
            commands = ("scenes", name, "--no-browser", "--port", "0"), ("benchmarks.stock", name)
            pairs = [[first_frame(chromium, *command) for command in commands] for _ in range(5)]
            ours, stock = map(statistics.median, zip(*pairs, strict=True))
            yield {"Scene": name, "Precess": f"{ours:.2f} s", "Stock": f"{stock:.2f} s", "Ratio": f"{ours / stock:.2f}"}
