"""A published page against the installed program: its size, its start and its frames."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.frame_rate import FILL_TIME, WATCH_TIME, first_frame
from benchmarks.rig import HERE, NO_BROWSER, Row, blank_page, browser, column_medians, program
from scenes.systems.catalogue import EXAMPLE

COMMANDS = {"top": ["top"], "pendulum": ["pendulum"], "typed cart": ["open", str(EXAMPLE)]}


def _first_frame(chromium: Browser, file: Path) -> float:
    """The time (s) from opening a published file until its first frame is drawn."""
    with blank_page(chromium, "counter.js") as page:
        began = time.time()
        page.goto(file.as_uri())
        return page.wait_for_function("counts.firstAt", polling=250, timeout=120_000).json_value() / 1000 - began


def _frame_rate(page: Page) -> float:
    """The page's frames a second, once its trails and graphs are full."""
    page.wait_for_function("counts.firstAt", polling=250, timeout=120_000)
    time.sleep(FILL_TIME)
    frames, then = page.evaluate("[counts.fresh, Date.now() / 1000]")
    time.sleep(WATCH_TIME / 2)
    more, now = page.evaluate("[counts.fresh, Date.now() / 1000]")
    return (more - frames) / (now - then)


def _frame_rates(chromium: Browser, file: Path, arguments: list[str]) -> tuple[float, float]:
    """The frame rate of the published file, and that of the installed program with these arguments."""
    with blank_page(chromium, "counter.js") as page:
        page.goto(file.as_uri())
        from_file = _frame_rate(page)
    with blank_page(chromium, "counter.js") as page, program(page, "scenes", *arguments, *NO_BROWSER):
        return from_file, _frame_rate(page)


def _ratio(pairs: list[tuple[float, float]], unit: str) -> str:
    """A cell that compares the published file's median with the installed program's."""
    from_file, installed = column_medians(pairs)
    return f"{from_file / installed:.2f} ({from_file:.1f} of {installed:.1f}{unit})"


def published() -> Iterator[Row]:
    """Publish each scene and compare it with the installed program. They take turns, as a machine's speed wanders."""
    with browser() as chromium, tempfile.TemporaryDirectory() as folder:
        for name, arguments in COMMANDS.items():
            file = Path(folder) / "page.html"
            command = [sys.executable, "-m", "scenes", "publish", arguments[-1], "--out", str(file)]
            subprocess.run(command, cwd=HERE.parent, check=True, stdout=subprocess.DEVNULL)
            starts = [
                (_first_frame(chromium, file), first_frame(chromium, "scenes", *arguments, *NO_BROWSER))
                for _ in range(5)
            ]
            yield {
                "Scene": name,
                "Size": f"{file.stat().st_size / 1e6:.1f} MB",
                "First frame ÷ installed": _ratio(starts, " s"),
                "Frames/s ÷ installed": _ratio([_frame_rates(chromium, file, arguments) for _ in range(3)], ""),
            }
