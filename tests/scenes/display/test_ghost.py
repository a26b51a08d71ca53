"""The ghost in the 3D view, through a tab's real frames."""

import math

import numpy as np
import pytest
from swings import ZERO, drop, swing, swing_file, table, use
from viewer import Viewer, session_of


@pytest.fixture
def viewer():
    viewer = Viewer(session_of("simple-pendulum"))
    viewer.send("run")
    return viewer


def ghost_parts(viewer):
    return {key: part for key, part in viewer.parts().items() if key[0].startswith("measured")}


def ghosts_angle(viewer, t):
    """The angle of the ghost's bob from the downward vertical, or None if there is no ghost."""
    viewer.seek(t)
    rings = [part for (_, kind), part in ghost_parts(viewer).items() if kind == "wire rings"]
    return math.atan2(rings[0].origin.x, -rings[0].origin.y) if rings else None


def test_the_ghost_moves_as_the_data_do_and_ends_with_them(viewer):
    assert not ghost_parts(viewer)
    drop(viewer, swing_file())
    _, angle, _ = swing()
    assert ghosts_angle(viewer, 1.5) == pytest.approx(angle[45], abs=1e-4)
    assert ("measured", "label") in ghost_parts(viewer)
    assert ghosts_angle(viewer, 8.5) is None and not ghost_parts(viewer)


@pytest.mark.long
def test_a_fit_takes_the_zero_off(viewer):
    drop(viewer, swing_file(duration=3.0))
    use(viewer, "button", "lab-fit")
    assert ghosts_angle(viewer, 1.5) == pytest.approx(swing(duration=3.0)[1][45] - ZERO, abs=2e-3)


def test_a_rate_gives_no_ghost(viewer):
    t, _, turning = swing()
    drop(viewer, table(["t (s)", "gyroscope (rad/s)"], t, turning))
    assert viewer.session.bench.overlay and ghosts_angle(viewer, 1.5) is None


def test_the_camera_frames_a_swing_that_is_wider_than_the_models(viewer):
    viewer.use("winput", "theta", "5")
    narrow = np.array(viewer.state["outline"])[:, 0].max()
    t, angle, _ = swing()
    drop(viewer, table(["t (s)", "angle (rad)"], t, 2 * angle))
    assert narrow < 0.7 * viewer.session.experiment.system.l < np.array(viewer.state["outline"])[:, 0].max()
