"""Programs and pages to measure."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.support import chromium

HERE = Path(__file__).parent
Row = dict[str, str]


@contextmanager
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        found = chromium.launch(playwright)
        if not found:
            sys.exit("This needs Chrome or Chromium. Install one, or set PRECESS_BROWSER to its path.")
        yield found
        found.close()


@contextmanager
def program(page: Page, module: str, *arguments: str) -> Iterator[int]:
    """Run a module, and open the address that it prints. Gives its process id."""
    command = [sys.executable, "-m", module, *arguments]
    with subprocess.Popen(command, cwd=HERE.parent, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            page.goto(next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line))))
            yield process.pid
        finally:
            process.kill()


@contextmanager
def blank_page(
    within: Browser, script: str = "", size: tuple[int, int] = (1280, 720), ratio: float = 1
) -> Iterator[Page]:
    """`script` names a file in this folder, to run before the page's own."""
    with within.new_context(viewport={"width": size[0], "height": size[1]}, device_scale_factor=ratio) as context:
        if script:
            context.add_init_script(path=HERE / script)
        yield context.new_page()
