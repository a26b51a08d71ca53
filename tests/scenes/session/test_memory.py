"""A long lecture holds no more memory than what is on the screen needs."""

import gc
import platform
import subprocess
import sys
import tracemalloc
import weakref
from pathlib import Path

import numpy as np
import pytest
from viewer import Viewer, session_of

from physics.solver.many.batch import Batch
from physics.typed.dynamics.contacts.snapshot import Setting
from scenes.session.studies.study import Study
from scenes.systems.catalogue import named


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


def test_undo_keeps_no_drawing_or_code_of_a_run_that_is_out_of_sight_and_still_brings_it_back():
    viewer = Viewer(session_of("cradle"))
    viewer.seek(1.0)
    first = viewer.experiment.motion
    rows, size, drawing = first.sample([0.9]), first.drawing.size, weakref.ref(first.drawing)
    viewer.send("preset", 1)
    viewer.frames(2)
    gc.collect()
    assert drawing() is None
    assert not first.system.cache
    viewer.send("undo")
    viewer.frames(2)
    assert viewer.experiment.motion is first
    assert first.drawing.size == size
    np.testing.assert_equal(first.sample([0.9]), rows)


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


def count_large_objects():
    return sum(issubclass(type(one), Study | Batch | Setting) for one in gc.get_objects())


@pytest.fixture
def no_collection():
    """In a lecture, the next full garbage collection can be many minutes away."""
    gc.collect()
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize(
    ("name", "boxes"),
    [
        ("cradle", ["cloud", "lyapunov"]),
        ("cradle", ["bifurcation"]),
        ("double-pendulum", ["section", "fill", "cloud"]),
    ],
)
def test_an_unfinished_study_is_freed_when_the_set_up_changes(no_collection, name, boxes):
    viewer = Viewer(session_of(name))
    viewer.frames(2)
    viewer.use("button", "tab-compare")
    viewer.frames(1)
    for box in boxes:
        viewer.use("checkbox", box, True)
    for preset in (1, 0):
        viewer.frames(10, 0.1)
        viewer.use("menu", "preset", preset)
    viewer.frames(2)
    before = count_large_objects()
    gc.collect()
    assert count_large_objects() == before


def test_a_cloud_that_is_dropped_in_the_middle_of_a_step_is_freed(no_collection):
    viewer = Viewer(session_of("double-pendulum"))
    viewer.session.attempt(lambda: viewer.experiment.show_layer("cloud", True))
    viewer.finish()
    cloud = weakref.ref(viewer.experiment.studies.cloud.cloud)
    assert cloud().prepare(100.0, deadline=0.0) < 100  # It has time for one stage of a step.
    viewer.send("preset", 1)
    assert cloud() is None


def test_unfinished_work_waits_out_of_sight_only_while_it_serves_the_set_up(no_collection):
    viewer = Viewer(session_of("driven-pendulum"))
    experiment = viewer.experiment
    experiment.show_large("bifurcation", True)
    diagram = weakref.ref(experiment.studies.diagram)
    experiment.show_large("bifurcation", False)
    assert experiment.studies.diagram is None
    experiment.show_large("bifurcation", True)
    assert experiment.studies.diagram is diagram()
    assert diagram().busy
    experiment.switch(named("top").kind)
    assert experiment.studies.diagram is None
    assert diagram() is None


def test_a_finished_study_is_still_there_after_a_visit_to_another_system():
    viewer = Viewer(session_of("double-pendulum"))
    experiment, kind = viewer.experiment, viewer.experiment.kind
    experiment.show_layer("lyapunov", True)
    viewer.finish()
    finished = experiment.studies.exponent
    experiment.switch(named("top").kind)
    assert experiment.studies.exponent is None
    experiment.switch(kind)
    assert experiment.studies.exponent is finished


@pytest.mark.parametrize(("name", "values"), [("tippe-top", {"spin": 400.0, "friction": 0.9}), ("projectile", {})])
def test_a_run_that_has_stopped_keeps_neither_its_cloud_nor_its_steps_for_undo(no_collection, name, values):
    viewer = Viewer(session_of(name))
    session, experiment = viewer.session, viewer.experiment
    session.attempt(lambda: experiment.use(experiment.system.changed(**values)))
    session.attempt(lambda: experiment.show_layer("cloud", True))
    viewer.finish()
    viewer.seek(10.0)
    stopped, cloud = experiment.motion, weakref.ref(experiment.studies.cloud.cloud)
    blocks = [weakref.ref(block) for block in stopped.trajectory._blocks.values()]
    assert blocks and stopped.end < 10
    viewer.send("preset", 1)
    assert cloud() is None
    assert not any(block() for block in blocks)
    viewer.send("undo")
    assert experiment.motion is stopped


@pytest.mark.parametrize("boxes", [["bifurcation"], ["section", "fill"]])
def test_a_graph_does_not_keep_the_copies_of_a_study_that_is_gone(no_collection, boxes):
    viewer = Viewer(session_of("driven-pendulum"))
    studies = viewer.experiment.studies
    viewer.use("button", "tab-compare")
    for box in boxes:
        viewer.use("checkbox", box, True)
    viewer.finish(until=lambda: (studies.diagram or studies.fill).orbits)
    orbits = weakref.ref((studies.diagram or studies.fill).orbits)
    viewer.use("button", "system-top")
    assert orbits() is None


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
