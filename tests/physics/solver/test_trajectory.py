"""A trajectory that works ahead of a scene's clock shares its steps among the frames, and changes no result."""

import math

import numpy as np
import pytest

from physics import Disk, Top, define
from physics.model.outcome import Stopped
from physics.solver import block
from physics.solver.trajectory import Trajectory


def play(trajectory, times):
    """Ask for each time as a frame of a scene does, and yield it."""
    for t in times:
        trajectory.work_ahead(trajectory.prepare(t, t, math.inf), math.inf)
        yield t


def test_no_frame_takes_the_steps_of_many(monkeypatch):
    steps, grow = [], block.Block.grow
    monkeypatch.setattr(block.Block, "grow", lambda self: (steps.append(self), grow(self)))
    trajectory = Trajectory(Top.preset("cusps"))
    so_far = [len(steps) for _ in play(trajectory, np.arange(1, 1000) * 0.25 / trajectory.rate)]
    in_each_frame = np.diff(so_far)
    assert len(set(steps)) > 2, "the run should pass from block to block"
    assert in_each_frame.max() <= 2 * math.ceil(in_each_frame.mean()) < block.MAX_UNCHECKED / 4


@pytest.mark.parametrize("system", [Top.preset("cusps"), Disk.preset("elastic-rim")])
def test_working_ahead_changes_no_bit(system):
    played = Trajectory(system)
    times = list(play(played, np.arange(1, 400) * 0.5 / played.rate))
    expected = Trajectory(system).sample(times)
    assert all(np.array_equal(column, expected[name]) for name, column in played.sample(times).items())


def test_a_stop_ahead_is_raised_only_when_it_is_reached():
    """The motion is x = 1 / (1 − t), which is infinite at t = 1."""
    system = define(coordinates={"x": {"value": 1, "rate": 1}}, lagrangian="x_dot^2 / 2 + x^4 / 2")
    trajectory = Trajectory(system)
    with pytest.raises(Stopped) as first:
        Trajectory(system).sample(2)
    last = first.value.t
    assert last == pytest.approx(1, abs=1e-3)
    assert list(play(trajectory, [0.5, last, last])) == [0.5, last, last]
    assert trajectory.sample(0.5)["x"][0] == pytest.approx(2, rel=1e-11)
    with pytest.raises(Stopped):
        trajectory.sample(2)
