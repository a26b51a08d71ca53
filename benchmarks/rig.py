"""What the benchmarks share: a browser, a page, a running program, and a stopwatch."""

import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.support import chromium

HERE = Path(__file__).parent
NO_BROWSER = "--no-browser", "--port", "0"  # These flags make Precess print its address, on any free port.

Row = dict[str, str]  # a table's cells, keyed by their headings


def processor_time(work: Callable[[], object]) -> float:
    """The processor time (s) that one call takes."""
    began = time.process_time()
    work()
    return time.process_time() - began


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The least processor time (s) of several calls."""
    return min(processor_time(work) for _ in range(repeats))


def column_medians(rows: Iterable[Sequence[float]]) -> list[float]:
    """The median of each measurement, from rows that hold one round of the measurements each."""
    return [statistics.median(column) for column in zip(*rows, strict=True)]


@contextmanager
def browser() -> Iterator[Browser]:
    """A headless Chromium, which is closed afterwards."""
    with sync_playwright() as playwright:
        found = chromium.launch(playwright)
        if not found:
            sys.exit("This needs Chrome or Chromium. Install one, or set PRECESS_BROWSER to its path.")
        yield found
        found.close()


def _printed_address(lines: Iterable[str]) -> str:
    for line in lines:
        if found := re.search(r"http://\S+", line):
            return found[0]
    sys.exit("The program ended before it printed its address.")


@contextmanager
def program(page: Page, module: str, *arguments: str) -> Iterator[int]:
    """Run a module, and open the address that it prints in the page. Yield the id of its process."""
    command = [sys.executable, "-m", module, *arguments]
    with subprocess.Popen(command, cwd=HERE.parent, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            page.goto(_printed_address(process.stdout))
            yield process.pid
        finally:
            process.kill()


@contextmanager
def blank_page(
    within: Browser, script: str = "", size: tuple[int, int] = (1280, 720), ratio: float = 1
) -> Iterator[Page]:
    """A new page of this size (pixels) and pixel ratio.

    `script` names a file in this folder, which runs before the page's own scripts.
    """
    with within.new_context(viewport={"width": size[0], "height": size[1]}, device_scale_factor=ratio) as context:
        if script:
            context.add_init_script(path=HERE / script)
        yield context.new_page()
