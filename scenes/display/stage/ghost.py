"""The ghost in the 3D view: an outline of the moving parts, where the measured data put them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from physics.fitting.overlay import Overlay
from physics.fitting.poses import Poses
from physics.fitting.readings import Readings
from physics.model import Array, Rows, System
from physics.translation import tr
from scenes.declare import Drawing, Pen
from scenes.declare.palette import rgb
from scenes.declare.picture.drawing import moment
from scenes.declare.picture.outline import Surveyor
from scenes.declare.picture.pen import UP, Triple
from scenes.declare.timing import pilot

LABEL = tr("Data")  # as in the graphs' legends; the data may be simulated
COLOR = "text"  # The ghost is often drawn over a body, which may have any other colour.
SWELLING = 1.25  # of an outline against its solid, so that it shows round the model when the two agree
WIRE = 0.005  # the thickness of an outline, as a share of the drawing's size
_GAP = [[math.nan] * 3]


def _rings() -> Array:
    """Three great circles of a ball of diameter 1."""
    angles = np.linspace(0, math.tau, 33)
    ring = np.vstack([np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]) / 2, _GAP])
    return np.vstack([np.roll(ring, turn, axis=1) for turn in range(3)])


def _edges() -> Array:
    """The edges of a cube of side 1."""
    four = np.vstack([[[-0.5, y, z], [0.5, y, z], *_GAP] for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
    return np.vstack([np.roll(four, turn, axis=1) for turn in range(3)])


_OUTLINES = {"ball": ("wire rings", _rings), "bead": ("wire rings", _rings), "box": ("wire edges", _edges)}


class _GhostPen(Pen):
    """Draws in the ghost's colour and under keys of its own, with an outline for each ball and box."""

    def __init__(self, pen: Pen) -> None:
        self._pen, self.theme, self.size = pen, pen.theme, pen.size
        self.draws_only_outlines = False
        self.name_at: Array | None = None  # just below the last outline, or else at the end of the last line
        self._outlined: list[tuple[Triple, float]] = []  # the centre and the least half-width of each outline

    def reshape(self, kind: str, points: Array) -> None:
        if not self.draws_only_outlines:
            self._pen.reshape(f"{kind} as measured", points)
            self.name_at = points[:, -1]

    def put(self, key: str, kind: str, points: Callable[[], Array] | None = None, **values: Any) -> None:
        values["color"] = rgb(self.theme, COLOR)
        if kind in _OUTLINES:
            self._outline(key, kind, values)
        elif not self.draws_only_outlines:
            self._pen.put(f"measured {key}", f"{kind} as measured" if " of " in kind else kind, points, **values)

    def _outline(self, key: str, kind: str, values: dict[str, Any]) -> None:
        centre = values.pop("pos")
        if any(math.dist(centre, other) < half_width for other, half_width in self._outlined):
            return
        values |= {name: tuple(SWELLING * part for part in values[name]) for name in ("axis", "size")}
        self._outlined.append((centre, min(values["size"]) / 2))
        self.name_at = np.array(centre) - values["size"][1] / 2 * UP
        self._pen.put(f"measured {key}", *_OUTLINES[kind], origin=centre, radius=WIRE * self.size, **values)


class Ghost:
    """The ghost of one system and one set of matches. It is made anew when either changes."""

    def __init__(self, system: System, overlay: Overlay, is_fitted: bool, earlier: "Ghost | None") -> None:
        """`is_fitted` says that the system's own motion follows the data."""
        self.key: tuple[System, Overlay, bool] = system, overlay, is_fitted
        self._readings: Readings = earlier._readings if earlier and earlier.key[1] is overlay else Readings(overlay)
        self._system, self._poses = system, Poses(system, self._readings, pilot(system), is_fitted)

    def _draw_pose(self, pen: Pen, drawing: Drawing[Any], model: Rows, pose: dict[str, float]) -> Array | None:
        """What the data do not give, such as the velocities, is the model's. Returns the place for the name."""
        rows = {name: np.array([pose.get(name, model[name])]) for name in self._system.columns}
        ghost_pen, now = _GhostPen(pen), moment(self._system, rows)
        # A strobe's image has the moving solids in their true shapes, and a twin has the rods and strings between them.
        ghost_pen.draws_only_outlines = True
        drawing.draw_flash(ghost_pen, now)
        ghost_pen.draws_only_outlines = False
        drawing.draw_twin(ghost_pen, now)
        return ghost_pen.name_at

    def draw(self, pen: Pen, drawing: Drawing[Any], now: Rows) -> None:
        """Draw the pose at the moment of the model's row `now`, if the data have one."""
        if (pose := self._poses.at(now["t"], now)) and (place := self._draw_pose(pen, drawing, now, pose)) is not None:
            pen.label("measured", place, LABEL, COLOR, away=-UP)

    def outline(self, drawing: Drawing[Any]) -> Array:
        """Points (n × 3) whose hull holds the ghost, for the camera to frame."""
        surveyor = Surveyor(drawing.size)
        for pose in self._poses.landmarks():
            self._draw_pose(surveyor, drawing, self._system.start, pose)
        return surveyor.outline() if surveyor.has_parts else np.empty((0, 3))
