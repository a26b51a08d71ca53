"""The bounds by which the disk's picture and graphs are sized, against the motion itself."""

import pytest

from physics import Disk, simulate
from physics.disk.bounds import reachable


def test_the_reachable_radii_and_speeds_are_those_that_the_bob_reaches():
    disk = Disk()
    run, bounds = simulate(disk, 10, 0.01), reachable(disk)
    for name in ("r", "theta_dot"):
        assert [bounds[name].min(), bounds[name].max()] == pytest.approx([run[name].min(), run[name].max()], rel=0.02)
    assert bounds["r_dot"].max() == pytest.approx(abs(run["r_dot"]).max(), rel=0.01)
