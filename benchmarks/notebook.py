"""A scene in JupyterLab against the same scene in its own tab: its frames, and what it costs when it is not playing."""

import tempfile
import time
from collections.abc import Iterator

import psutil
from playwright.sync_api import Browser, Frame, Page

from benchmarks.frame_rate import FILL_TIME, WATCH_TIME
from benchmarks.rig import NO_BROWSER, Row, blank_page, browser, column_medians, program
from tests.support.jupyter_lab import JupyterLab, Notebook

WINDOW = 1712, 960  # In a window of this size, JupyterLab gives a scene 1280 × 720 pixels.
ROUNDS = 3
REST_TIME = 5  # s, over which the cost of a resting scene is measured


def _frame_rate(scene: Frame | Page) -> float:
    """The frames a second, once the trails and graphs are full."""
    time.sleep(FILL_TIME)
    frames, then = scene.evaluate("[counts.fresh, Date.now() / 1000]")
    time.sleep(WATCH_TIME)
    more, now = scene.evaluate("[counts.fresh, Date.now() / 1000]")
    return (more - frames) / (now - then)


def _resting_load(kernel: psutil.Process) -> float:
    """The kernel's share of a core."""
    time.sleep(2)
    before = sum(kernel.cpu_times()[:2])
    time.sleep(REST_TIME)
    return (sum(kernel.cpu_times()[:2]) - before) / REST_TIME


def _round(chromium: Browser, lab: JupyterLab, name: str) -> tuple[float, ...]:
    """The frame rates in a cell and in a tab of its size, and the kernel's load with the scene hidden and paused."""
    with blank_page(chromium, "counter.js", WINDOW) as page:
        cells = [f"import precess\nscene = precess.show({name!r})", "\n" * 80, ""]
        notebook = Notebook(lab, page, f"{name}.ipynb", cells)
        notebook.run(0)
        scene = notebook.scene(0)
        in_cell, size = _frame_rate(scene), scene.evaluate("[innerWidth, innerHeight]")
        kernel = psutil.Process(notebook.value("__import__('os').getpid()"))
        notebook.go_to(2)
        hidden = _resting_load(kernel)
        notebook.go_to(0)
        notebook.python("scene.pause()")
        paused = _resting_load(kernel)
        notebook.shut_down()
    with blank_page(chromium, "counter.js", size) as page, program(page, "scenes", name, *NO_BROWSER):
        return in_cell, _frame_rate(page), hidden, paused


def notebook() -> Iterator[Row]:
    """The cell and the tab take turns, as a machine's speed wanders."""
    with browser() as chromium, tempfile.TemporaryDirectory() as folder, JupyterLab(folder) as lab:
        in_cell, in_tab, hidden, paused = column_medians(_round(chromium, lab, "top") for _ in range(ROUNDS))
        yield {
            "Scene": "top",
            "Frames/s ÷ own tab": f"{in_cell / in_tab:.2f} ({in_cell:.1f} of {in_tab:.1f})",
            "Kernel's CPU out of sight": f"{hidden:.1%}",
            "Kernel's CPU paused": f"{paused:.1%}",
        }
