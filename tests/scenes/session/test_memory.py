"""A long lecture holds no more memory than what is on the screen needs."""

import platform
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from viewer import Viewer, session_of


def test_undo_keeps_no_steps_of_runs_that_are_out_of_sight_and_still_brings_them_back():
    viewer = Viewer(session_of("top"))
    viewer.seek(2.0)
    first = viewer.experiment.motion.trajectory
    tilt = first.sample([1.5])["theta"]
    viewer.send("keep")
    viewer.send("preset", 1)
    assert first.steps > 0  # The kept run is drawn.
    viewer.seek(0.5)
    viewer.send("keep")
    assert first.steps == 0
    viewer.send("undo")
    assert np.array_equal(viewer.experiment.motion.sample([1.5])["theta"], tilt)


def test_a_bifurcation_diagram_needs_only_a_few_megabytes_at_a_time():
    viewer = Viewer(session_of("top"))
    viewer.session.attempt(lambda: viewer.experiment.look(plots=("bifurcation", "tilt")))
    tracemalloc.start()
    try:
        viewer.finish(until=lambda: (orbits := viewer.experiment.studies.diagram.orbits) and orbits.changes > 1)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert 1e6 < peak < 25e6


FRAGMENTED = """
from scenes.hosts.allocator import Allocator
resident = lambda: int(open("/proc/self/statm").read().split()[1])
blocks = [b"x" * 100_000 for _ in range(600)]
blocks = blocks[::20] + blocks[-1:]  # These few hold the heap in place.
before = resident()
Allocator().trim_if_due(0)
print(resident() / before)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only GNU's C library is trimmed")
def test_memory_that_was_freed_between_blocks_in_use_is_given_back():
    printed = subprocess.check_output([sys.executable, "-c", FRAGMENTED], cwd=Path(__file__).parents[3])
    assert float(printed) < 0.7
