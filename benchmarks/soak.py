"""Ninety minutes' worth of frames through the real host and the real page, with the controls changing at random."""

import statistics
import time
from collections.abc import Iterator

import psutil

from benchmarks.drawing import COLLECT_COSTS
from benchmarks.rig import Row, blank_page, browser, program
from scenes.registry import SCENES
from scenes.scenario import dumps

RATE = 30  # frames a second, as on a poor classroom PC
WARM_UP, LECTURE = 10, 90  # minutes
CHANGE_EVERY = 10  # s
SETTLE, PROBE = 240, 60  # s of the opening set-up before a reading, so that its history is full, and s of the reading


def soak() -> Iterator[Row]:
    with browser() as chromium:
        for name in SCENES:
            with blank_page(chromium, "soak.js") as page, program(page, "benchmarks.timed", str(RATE), name) as pid:
                device, readings = page.context.new_cdp_session(page), []
                time.sleep(5)  # for the first frame
                page.evaluate(COLLECT_COSTS)
                for minutes in (WARM_UP, LECTURE):
                    for _ in range(minutes):
                        page.evaluate(
                            f"soak.costs = []; costs = []; soak.play({60 * RATE}, {RATE}, {CHANGE_EVERY * RATE})"
                        )
                    # Both readings are of the same scene, or they would compare two different loads.
                    opening = dumps(SCENES[name].opening()).encode()
                    page.set_input_files("#chooser", {"name": "a.toml", "mimeType": "text/plain", "buffer": opening})
                    page.evaluate("document.querySelector('[data-name=tab-main] button').click()")
                    page.evaluate(f"soak.play({SETTLE * RATE}, {RATE}, 0)")
                    page.evaluate(f"soak.costs = []; costs = []; soak.play({PROBE * RATE}, {RATE}, 0)")
                    python, script = page.evaluate("[costs, soak.costs]")
                    device.send("HeapProfiler.collectGarbage")
                    readings.append(
                        {
                            "Python's memory (MB)": psutil.Process(pid).memory_info().rss / 1e6,
                            "Page's heap (MB)": device.send("Runtime.getHeapUsage")["usedSize"] / 1e6,
                            "Python's frame (ms)": statistics.median(python),
                            "Page's frame (ms)": statistics.fmean(script),
                        }
                    )
            first, last = readings
            yield {"Scene": name} | {
                key: f"{first[key]:.3g} → {last[key]:.3g} ({last[key] / first[key] - 1:+.0%})" for key in first
            }
