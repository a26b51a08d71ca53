"""The ruler, aimed along lines of sight from an eye that is close enough for perspective to matter."""

import math

import numpy as np
import pytest
from viewer import Viewer, session_of

from scenes.declare import Camera
from scenes.display.stage.painter import from_view, to_view
from scenes.session.tools.ruler import plane_of_motion

REACH = 0.01  # rad


def with_ruler(name, preset=None, azimuth=-1.2, elevation=0.3):
    viewer = Viewer(session_of(name, preset))
    viewer.seek(0)
    viewer.send("camera", Camera(azimuth, elevation))
    viewer.send("tool", "ruler")
    return viewer


def eye_of(viewer):
    azimuth, elevation, _ = viewer.experiment.view.camera
    back = [math.cos(elevation) * math.cos(azimuth), math.cos(elevation) * math.sin(azimuth), math.sin(elevation)]
    return 4 * viewer.experiment.motion.drawing.size * np.array(back)


def aim(viewer, end, point, reach=REACH):
    eye = eye_of(viewer)
    ray = (point - eye) / np.linalg.norm(point - eye)
    viewer.send("measure", ["aim", end, to_view(eye.tolist()), to_view(ray.tolist()), reach])


def ends(viewer):
    return np.array([from_view(end) for end in viewer.state["ruler"]["ends"]])


def length(viewer):
    return viewer.text("ruler-length").replace("\xa0", " ")


def test_it_snaps_to_a_pendulums_pivot_and_bob_and_not_to_the_post_behind():
    viewer = with_ruler("simple-pendulum", azimuth=-math.pi / 2, elevation=0.1)
    aim(viewer, 0, np.array([0, 0.14, 0]))  # This is the top of the post.
    aim(viewer, 1, np.array([0.52, 0, 0.85]))  # The bob is at 150°.
    assert length(viewer) == "1.000 m" and viewer.state["ruler"]["snapped"] == [True, True]
    assert viewer.text("ruler-parts") == "horizontal 0.500\xa0m\nvertical 0.866\xa0m"


def test_a_free_end_lies_in_the_plane_of_the_motion_and_stays_there():
    viewer, points = with_ruler("simple-pendulum"), np.array([[-0.9, 0, -0.7], [0.3, 0, -0.2]])
    for end, point in enumerate(points):
        aim(viewer, end, point)
    viewer.send("camera", Camera(0.4, 1.0))
    viewer.send("reset")
    viewer.seek(1)
    assert ends(viewer) == pytest.approx(points) and length(viewer) == "1.300 m"
    assert length(Viewer(viewer.session)) == "1.300 m"


def test_it_gives_a_projectiles_range():
    viewer, reach = with_ruler("projectile", "no-air"), 30**2 / 9.81
    viewer.seek(10)
    aim(viewer, 0, np.array([0.3, 0, 0.4]))
    aim(viewer, 1, np.array([reach - 0.3, 0, 0.2]))
    assert length(viewer) == f"{reach:.2f} m" and not viewer.text("ruler-parts")


def test_a_motion_in_space_has_a_free_end_at_the_depth_of_the_other():
    viewer = with_ruler("top", azimuth=0)
    aim(viewer, 0, np.array([1e-3, 0, 1e-3]))
    aim(viewer, 1, np.array([0, 0.09, 0.12]), reach=0)
    assert ends(viewer) == pytest.approx(np.array([[0, 0, 0], [0, 0.09, 0.12]])) and length(viewer) == "0.1500 m"


def test_from_a_steady_tops_pivot_it_measures_upright_and_snaps_to_the_centre_of_mass():
    viewer = with_ruler("top", azimuth=0)
    viewer.session.attempt(lambda: viewer.session.teacher.launch("slow-precession"))
    aim(viewer, 0, np.zeros(3))
    aim(viewer, 1, np.array([0, 0.09, 0.12]), reach=0)  # The tip goes round in a level plane, far above this.
    assert length(viewer) == "0.1500 m"
    tilt, heading = (viewer.experiment.system.values[name] for name in ("theta0", "phi0"))
    axis = [math.sin(tilt) * math.cos(heading), math.sin(tilt) * math.sin(heading), math.cos(tilt)]
    aim(viewer, 1, 0.203 * np.array(axis))
    assert length(viewer) == "0.2000 m"


def test_a_shallow_swing_is_level_only_when_it_is_seen_from_above():
    places = np.array([[-3, 0, 0.1], [0, 0, 0], [3, 0.2, 0.1], [0, 1, 0.01]])
    assert plane_of_motion(places, 1e-6, np.array([0, -0.8, 0.6])).normal.tolist() == [0, 0, 1]
    assert plane_of_motion(places, 1e-6, np.array([0, -0.96, 0.28])) is None


def test_a_plane_is_found_at_any_tilt_unless_it_is_edge_on():
    angles, normal = np.linspace(0, 5, 9), np.array([0.6, 0, 0.8])
    circle = np.outer(np.cos(angles), [0.8, 0, -0.6]) + np.outer(np.sin(angles), [0, 1, 0]) + 2 * normal
    point, found = plane_of_motion(circle, 1e-6, np.array([0, 0, 1]))
    assert abs(found @ normal) == pytest.approx(1) and point @ normal == pytest.approx(2)
    assert plane_of_motion(circle, 1e-6, np.array([0, 1, 0])) is None


def test_an_end_stays_where_it_is_when_the_pointer_misses_the_plane():
    viewer = with_ruler("simple-pendulum")
    before = ends(viewer)
    aim(viewer, 0, 2 * eye_of(viewer))
    viewer.send("measure", ["aim", 0, [0, 0, 5], [0, 0, 0], 0])
    assert (ends(viewer) == before).all() and not viewer.session.error


def test_keys_go_from_landmark_to_landmark_and_move_an_end_by_an_angle():
    viewer, visited = with_ruler("simple-pendulum", azimuth=-math.pi / 2, elevation=0), []
    for _ in range(2):
        viewer.send("measure", ["hop", 0])
        visited.append(ends(viewer)[0])
    assert np.array(sorted(visited, key=np.linalg.norm)) == pytest.approx(np.array([[0, 0, 0], [0.5, 0, 0.75**0.5]]))
    aim(viewer, 0, np.zeros(3))
    viewer.send("measure", ["nudge", 0, to_view([0, -5, 0]), to_view([0.02, 0, 0]), REACH])
    assert ends(viewer)[0] == pytest.approx([0.1, 0, 0])
