"""A ruler whose two ends are points of the scene, so that perspective has no effect on its length.

A pointer gives only a line of sight. An end goes to a landmark of the apparatus that is near that line. Otherwise it
goes to where the line meets the plane of the motion or, if there is none, a plane through the other end that faces the
viewer.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from physics.model import Array, Rows
from scenes.declare import UP, Drawing
from scenes.declare.picture.drawing import moment
from scenes.declare.picture.pen import turned
from scenes.declare.text.wording import round_below
from scenes.declare.timing import pilot
from scenes.declare.view import RIDE
from scenes.session.experiment import Experiment

FLAT = 1e-4  # A point that is within this share of the drawing's size from a plane lies in it.
# A motion that rises by less than this share of its width, as a Foucault bob does, counts as level if the camera looks
# down on it by at least this angle (rad).
NEARLY_LEVEL, LOOKING_DOWN = 0.2, 0.5
OFF_PLANE = 0.15  # A landmark is well clear of the plane of the motion beyond this share of the drawing's size.
EDGE_ON = 0.15  # A plane that is seen at less than this angle (rad) cannot be pointed at.
FROM_ABOVE = math.pi / 3  # Beyond this elevation (rad), the plane that faces the viewer is level and not upright.
MOMENTS_SURVEYED = 20
FARTHEST = 100  # An end stays within this multiple of the drawing's size from the other.


class Plane(NamedTuple):
    point: Array
    normal: Array  # This is a unit vector.


def _finite(points: Array) -> Array:
    return points[np.isfinite(points).all(axis=1)]


@lru_cache(maxsize=1)
def _places_visited(drawing: Drawing[Any]) -> Array:
    """Return places (n × 3) that the masses pass in the first few cycles."""
    rows = pilot(drawing.system)
    indices = np.linspace(0, len(rows["t"]) - 1, MOMENTS_SURVEYED).astype(int)
    return np.vstack([drawing.landmarks(moment(drawing.system, rows, index)).masses for index in indices])


def plane_of_motion(places: Array, tolerance: float, towards_viewer: Array) -> Plane | None:
    """Return a plane that holds these places (n × 3), unless there is none or it is seen edge-on.

    A straight line lies in many planes. Those of the axes come first, since an apparatus is drawn along them.
    """
    if not len(places):
        return None
    middle = places.mean(axis=0)
    offsets = places - middle
    blackboard, thinnest = np.array([[0.0, 1.0, 0.0]]), np.linalg.eigh(offsets.T @ offsets)[1].T[:1]
    for normals in (blackboard, np.eye(3), thinnest):
        holding = normals[abs(offsets @ normals.T).max(axis=0) <= tolerance]
        facing = abs(holding @ towards_viewer)
        if len(holding) and facing.max() > EDGE_ON:
            return Plane(middle, holding[facing.argmax()])
    *widths, height = np.ptp(places, axis=0)
    is_level = height < NEARLY_LEVEL * max(widths) and towards_viewer[2] > math.sin(LOOKING_DOWN)
    return Plane(middle, UP) if is_level else None


class Survey:
    """The apparatus at the moment that is shown, as the ruler needs it."""

    def __init__(self, experiment: Experiment, now: Rows) -> None:
        motion, view, frame = experiment.motion, experiment.view, experiment.scene.frame
        turn = float(frame.angle(motion.system, now)) if frame and RIDE in view.layers else 0.0
        self.axes = turned(turn).axes  # The columns are the axes of the frame in which the camera stands still.
        azimuth, elevation = view.camera.azimuth + turn, view.camera.elevation
        level = np.array([math.cos(azimuth), math.sin(azimuth), 0])
        self.rightward = np.cross(UP, level)
        self.facing = UP if abs(elevation) > FROM_ABOVE else level
        self.drawing = drawing = motion.drawing.viewed(view.layers)
        masses, joints, scenery = map(_finite, drawing.landmarks(now))
        tolerance, towards_viewer = FLAT * drawing.size, math.cos(elevation) * level + math.sin(elevation) * UP
        self.plane = plane_of_motion(_finite(np.vstack([_places_visited(drawing), masses])), tolerance, towards_viewer)
        landmarks = np.vstack([masses, joints])
        if self.plane:  # A post that stands behind a pivot looks close to it, and would give a wrong length.
            depths = (scenery - self.plane.point) @ self.plane.normal
            landmarks = np.vstack([landmarks, scenery[abs(depths) <= tolerance]])
        _, first = np.unique(np.round(landmarks / tolerance) + 0.0, axis=0, return_index=True)
        self.landmarks = landmarks[np.sort(first)]

    def is_landmark(self, point: Array) -> bool:
        return bool(np.linalg.norm(self.landmarks - point, axis=1).min() <= FLAT * self.drawing.size)

    def plane_to_measure_in(self, other_end: Array) -> Plane:
        """Return the plane of the motion, unless the other end is on a pivot outside it, as a conical pendulum's is."""
        if self.plane:
            distance = abs((other_end - self.plane.point) @ self.plane.normal)
            if distance < OFF_PLANE * self.drawing.size or not self.is_landmark(other_end):
                return self.plane
        return Plane(other_end, self.facing)

    def landmark_near(self, eye: Array, ray: Array, reach: float) -> Array | None:
        """Return the landmark that is nearest to a line of sight, if it is within the angle `reach` (rad)."""
        sights = self.landmarks - eye
        angles = np.arctan2(np.linalg.norm(np.cross(sights, ray), axis=1), sights @ ray)
        return np.array(self.landmarks[angles.argmin()]) if angles.min() < reach else None


class Ruler:
    """Its ends are numbered 0 and 1. They stay where they are put, in the frame from which the scene is seen."""

    def __init__(self, survey: Survey, outline: Array) -> None:
        """Lay it across the middle of the drawing's outline (n × 3), with a round length."""
        middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
        point, normal = survey.plane or Plane(middle, survey.facing)
        middle = middle - normal * ((middle - point) @ normal)
        along = survey.rightward - normal * (survey.rightward @ normal)
        along /= np.linalg.norm(along)
        half = round_below(0.45 * float(np.ptp(outline, axis=0).max())) / 2
        middle -= 0.25 * np.ptp(outline[:, 2]) * UP * (abs(normal[2]) < FLAT)  # A pivot is often in the middle.
        self._ends = np.array([middle - half * along, middle + half * along]) @ survey.axes

    def ends(self, survey: Survey) -> Array:
        """Return the places (2 × 3) of its ends in the scene."""
        return np.asarray(self._ends @ survey.axes.T)

    @property
    def length(self) -> float:
        return math.dist(*self._ends)

    @property
    def parts(self) -> tuple[float, float]:
        """The horizontal and the vertical distance between its ends."""
        x, y, z = self._ends[1] - self._ends[0]
        return math.hypot(x, y), abs(float(z))

    def aim(self, survey: Survey, end: int, eye: Array, ray: Array, reach: float) -> None:
        """Move an end onto a line of sight. `ray` is a unit vector, and it snaps within the angle `reach` (rad)."""
        place = survey.landmark_near(eye, ray, reach)
        if place is None:
            other = self.ends(survey)[1 - end]
            point, normal = survey.plane_to_measure_in(other)
            with np.errstate(all="ignore"):
                distance = ((point - eye) @ normal) / (ray @ normal)
                place = eye + distance * ray
            if not (distance > 0 and math.dist(place, other) < FARTHEST * survey.drawing.size):
                return  # The pointer is beyond the plane's horizon.
        self._ends[end] = place @ survey.axes

    def nudge(self, survey: Survey, end: int, eye: Array, swing: Array, reach: float) -> None:
        """Move an end a little, by adding the vector `swing` to the unit vector from the eye to it."""
        sight = self.ends(survey)[end] - eye
        ray = sight / np.linalg.norm(sight) + swing
        self.aim(survey, end, eye, ray / np.linalg.norm(ray), reach)

    def hop(self, survey: Survey, end: int) -> None:
        """Move an end to the nearest landmark or, if it is on one, to the next."""
        place = self.ends(survey)[end]
        index = int(np.linalg.norm(survey.landmarks - place, axis=1).argmin()) + survey.is_landmark(place)
        self._ends[end] = survey.landmarks[index % len(survey.landmarks)] @ survey.axes
