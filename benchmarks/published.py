"""A published page against the installed program: its size, its start and its frames."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.drawing import FILL, WATCH, first_frame
from benchmarks.rig import HERE, Row, blank_page, browser, program
from scenes.systems.catalogue import EXAMPLE

SHOWS = {"top": ["top"], "pendulum": ["pendulum"], "typed cart": ["open", str(EXAMPLE)]}
QUIETLY = "--no-browser", "--port", "0"


def _first_frame(chromium: Browser, file: Path) -> float:
    with blank_page(chromium, "counter.js") as page:
        began = time.time()
        page.goto(file.as_uri())
        return page.wait_for_function("counts.firstAt", polling=250, timeout=120_000).json_value() / 1000 - began


def _frame_rate(page: Page) -> float:
    page.wait_for_function("counts.firstAt", polling=250, timeout=120_000)
    time.sleep(FILL)
    frames, then = page.evaluate("[counts.fresh, Date.now() / 1000]")
    time.sleep(WATCH / 2)
    more, now = page.evaluate("[counts.fresh, Date.now() / 1000]")
    return (more - frames) / (now - then)


def _frame_rates(chromium: Browser, file: Path, arguments: list[str]) -> tuple[float, float]:
    with blank_page(chromium, "counter.js") as page:
        page.goto(file.as_uri())
        own = _frame_rate(page)
    with blank_page(chromium, "counter.js") as page, program(page, "scenes", *arguments, *QUIETLY):
        return own, _frame_rate(page)


def _ratio(pairs: list[tuple[float, float]], unit: str) -> str:
    own, installed = map(statistics.median, zip(*pairs, strict=True))
    return f"{own / installed:.2f} ({own:.1f} of {installed:.1f}{unit})"


def published() -> Iterator[Row]:
    """The two take turns, since a machine's own speed wanders."""
    with browser() as chromium, tempfile.TemporaryDirectory() as folder:
        for name, arguments in SHOWS.items():
            file = Path(folder) / "page.html"
            command = [sys.executable, "-m", "scenes", "publish", arguments[-1], "--out", str(file)]
            subprocess.run(command, cwd=HERE.parent, check=True, stdout=subprocess.DEVNULL)
            starts = [
                (_first_frame(chromium, file), first_frame(chromium, "scenes", *arguments, *QUIETLY)) for _ in range(5)
            ]
            yield {
                "Scene": name,
                "Size": f"{file.stat().st_size / 1e6:.1f} MB",
                "First frame ÷ installed": _ratio(starts, " s"),
                "Frames/s ÷ installed": _ratio([_frame_rates(chromium, file, arguments) for _ in range(3)], ""),
            }
