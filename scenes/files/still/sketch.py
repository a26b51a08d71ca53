"""The pen that turns a drawing's parts into quadrilaterals on a canvas."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from physics.model import Array
from scenes.declare.line_styles import Dashes
from scenes.declare.palette import Rgb, rgb
from scenes.declare.picture.pen import Pen
from scenes.files.still.canvas import SAMPLES, Canvas
from scenes.files.still.labels import Label
from scenes.files.still.shapes import SHADOWLESS, mesh

PASSES = "scenery", "solids", "sweeps", "lines", "marks"  # in the order of painting
IN_FRONT = 1e30  # the depth of a mark, which no solid hides
LIGHTS = np.array([[-0.42, 0.68, 0.6], [0.35, -0.55, 0.76]])  # the page's key and fill lights, on the camera's axes
MOST_REPEATS = 3000  # of a pattern of dashes along one line
GAP = np.full((1, 3), np.nan)  # between two strokes of one line


def _circle(angle: float = math.tau) -> Array:
    """Points of a unit circle about x, from y through this angle (rad)."""
    angles = np.linspace(0, angle, 49)
    return np.column_stack([0 * angles, np.cos(angles), np.sin(angles)])


def _dashed(line: Array, dashes: Dashes) -> tuple[Array, Array]:
    """A line with a further point at each end of a dash, and whether each of its segments is in a dash.

    The columns of the line are x, y, depth, width and opacity.
    """
    distance = np.append(0, np.nan_to_num(np.linalg.norm(np.diff(line[:, :2], axis=0), axis=1)).cumsum())
    unit = max(np.nan_to_num(line[:, 3]).mean(), 2.5, distance[-1] / sum(dashes) / MOST_REPEATS)
    edges = unit * np.tile(dashes, math.ceil(distance[-1] / unit / sum(dashes))).cumsum()
    places = np.union1d(distance, edges[edges < distance[-1]])
    cut = np.column_stack([np.interp(places, distance, column) for column in line.T])
    return cut, edges.searchsorted(places[:-1], side="right") % 2 == 0


class Sketch(Pen):
    """Draw with it, and then call `finish` for the image. The labels are only collected."""

    def __init__(self, canvas: Canvas, theme: str, size: float) -> None:
        self._canvas, self.theme, self.size = canvas, theme, size
        self.labels: list[Label] = []
        self._quads: dict[str, list[Array]] = {name: [] for name in PASSES}
        self._points: dict[str, Array] = {}  # on a curve's own axes, keyed by its kind
        self._casting: list[Array] = []  # the faces that cast shadows
        self._floor: float | None = None  # its height (m)

    def reshape(self, kind: str, points: Array) -> None:
        self._points[kind] = np.column_stack([points[0], points[2], -points[1]])

    def put(self, key: str, kind: str, points: Callable[[], Array] | None = None, **values: Any) -> None:
        origin, color = np.array(values.get("pos") or values["origin"]), values["color"]
        if kind == "label":
            away = np.array(values["away"]) * 1e-4 * self.size / (math.hypot(*values["away"]) or 1)
            at, beyond = self._canvas.project(np.array([origin, origin + away]))
            self.labels.append(Label(values["text"], color, at[:2], (beyond - at)[:2], values["clear"] * at[2]))
            return
        axes = np.array([values["axis"], values["up"], np.cross(values["axis"], values["up"])], float)
        axes /= np.linalg.norm(axes, axis=1, keepdims=True).clip(1e-300)
        size = np.array(values["size"], float)
        if "pos" in values:
            self._solid(kind, origin, axes, size, color)
        elif kind in ("floor", "grid", "sphere", "globe"):
            self._scenery(kind, origin, size[1], values)
        else:
            own = points() if points else self._points.get(kind, np.array([[0, 0, 0], [1, 0, 0]]))
            own = _circle(values["sweep"]) if "sweep" in values else own
            self._line(kind, origin, origin + own * size @ axes, values)

    def finish(self) -> Image.Image:
        if self._floor is not None and self._casting and self._canvas.eye[2] > self._floor:
            flattened = np.concatenate(self._casting)
            flattened[..., 2] = self._floor + 1e-4 * self.size
            self._fill("solids", self._canvas.project(flattened), rgb(self.theme, "shadow"))
        passes = [(np.concatenate(quads), name == "solids") for name, quads in self._quads.items() if quads]
        return self._canvas.render(passes)

    def _fill(self, where: str, corners: Array, color: Array | Rgb, opacity: Array | float = 1.0) -> None:
        quads = np.empty((len(corners), 4, 7))
        quads[..., :3], quads[..., 3:6], quads[..., 6] = corners, color, opacity
        self._quads[where].append(quads)

    def _solid(self, kind: str, origin: Array, axes: Array, size: Array, color: Rgb) -> None:
        corners, normals, tint = mesh(kind)
        corners, normals = origin + corners * size @ axes, normals / size.clip(1e-9 * size[0]) @ axes
        normals /= np.linalg.norm(normals, axis=2, keepdims=True).clip(1e-300)
        if kind not in SHADOWLESS:
            self._casting.append(corners[normals[..., 2].max(axis=1) > 0])
        seen = (normals * (self._canvas.eye - corners)).sum(axis=2).max(axis=1) > 0
        light = 0.44 + (normals[seen] @ (LIGHTS @ self._canvas.axes).T).clip(0) @ [0.58, 0.34]
        self._fill("solids", self._canvas.project(corners[seen]), light[..., None] * tint[seen] * color)

    def _line(self, kind: str, origin: Array, points: Array, values: dict[str, Any]) -> None:
        """Draw any curve, through these points of the room."""
        color, radius, project = values["color"], values["radius"], self._canvas.project
        if kind == "dimension":
            moved = points + values["away"]
            self._stroke("marks", project(np.array([points[0], moved[0], *GAP, points[1], moved[1]])), 1, color, 0.7)
            for end in moved:
                self._arrow("marks", project(np.array([moved.mean(axis=0), end])), 1.8, color)
        elif kind == "angle":
            self._stroke(
                "marks", project(np.array([1.3 * points[0] - 0.3 * origin, origin, points[-1]])), 1, color, 0.7
            )
            self._arrow("marks", project(points), 1.8, color)
        elif kind in ("flat arrow", "turning arrow"):
            width = np.clip(2 * radius * project(origin)[2], 2.5, 7)
            self._arrow("marks" if kind == "flat arrow" else "lines", project(points), width, color)
            if (marker := values.get("marker")) is not None:
                self._marker(
                    project(0.6 * points[0] + 0.4 * points[-1]), marker or _circle()[:, 1:], 1.2 * width, color
                )
        else:
            line, opacity = project(points), np.full(len(points), 0.6 if kind.startswith("mesh") else 1.0)
            if kind.startswith("cage"):  # its far side is faint
                opacity = np.interp(
                    (points - origin) @ self._canvas.axes[2] / values["size"][1], [-0.25, 0.2], [0.2, 0.9]
                )
            elif kind.startswith("trail") and not values["swept"]:  # its old end fades
                opacity = np.linspace(0.25, 2.75, len(points)).clip(max=1)
            if values.get("swept"):
                apex = np.broadcast_to(project(origin), line[1:].shape)
                self._fill("sweeps", np.stack([apex, line[:-1], line[1:], apex], axis=1), color, 0.2)
            width = np.maximum(2 * radius * line[:, 2], 1.8 if kind.startswith("trail") else 1.2)
            if dashes := values.get("dashes"):
                cut, is_dash = _dashed(np.column_stack([line, width, opacity]), dashes)
                inks = np.where(is_dash[:, None, None], color, rgb(self.theme, "view"))  # the gaps hide earlier laps
                self._stroke("lines", cut[:, :3], cut[:, 3], inks, cut[:, 4])
            else:
                self._stroke("solids" if kind.startswith("wire") else "lines", line, width, color, opacity)

    def _marker(self, centre: Array, corners: Any, radius: float, color: Rgb) -> None:
        """Draw a shape about a projected point, in front of everything."""
        rim = np.column_stack([centre[:2] + np.array(corners) * [radius, -radius], np.full(len(corners), IN_FRONT)])
        middle = np.broadcast_to([*centre[:2], IN_FRONT], rim.shape)
        self._fill("marks", np.stack([middle, rim, np.roll(rim, 1, axis=0), middle], axis=1), color)

    def _stroke(
        self, where: str, line: Array, width: Array | float, color: Array | Rgb, opacity: Array | float = 1.0
    ) -> None:
        """Draw a line through projected points. Its width (pixels) and opacity may differ from point to point."""
        ends = np.add.outer(np.arange(len(line) - 1), [0, 1, 1, 0])
        along = np.diff(line[:, :2], axis=0)[:, None]
        along /= np.linalg.norm(along, axis=2, keepdims=True).clip(1e-9)
        # The segments overlap a little, so that there is no crack at a bend.
        outward = along[..., ::-1] * [[-1, 1], [-1, 1], [1, -1], [1, -1]] + 0.3 * along * [[-1], [1], [1], [-1]]
        corners = line[ends]
        corners[..., :2] += outward * np.broadcast_to(width, len(line))[ends, None] / 2
        corners[..., 2] = IN_FRONT if where == "marks" else corners[..., 2] * 1.001  # it shows on a surface it lies in
        self._fill(where, corners, color, np.broadcast_to(opacity, len(line))[ends])

    def _arrow(self, where: str, line: Array, width: float, color: Rgb) -> None:
        """Draw a line through projected points, with a head at the last."""
        distance = np.append(0, np.linalg.norm(np.diff(line[:, :2], axis=0), axis=1).cumsum())
        head = min(5 + 2.4 * width, 0.7 * distance[-1])
        neck = np.array([np.interp(distance[-1] - head, distance, part) for part in line.T])
        self._stroke(where, np.vstack([line[distance < distance[-1] - head], neck]), min(width, head / 2), color)
        self._stroke(where, np.array([neck, line[-1]]), np.array([0.9 * head, 0]), color)

    def _scenery(self, kind: str, centre: Array, radius: float, values: dict[str, Any]) -> None:
        """Draw what lies behind everything else: a floor, its grid, or a sphere."""
        project, level = self._canvas.project, _circle()[:, ::-1]
        if kind in ("sphere", "globe"):
            back = (self._canvas.eye - centre) / radius
            right = np.cross(self._canvas.axes[1], back)
            axes = np.array([axis / math.hypot(*axis) for axis in (back, right, np.cross(back, right))])
            rim = centre + radius / math.sqrt(max(1 - 1 / (back @ back), 0.1)) * _circle() @ axes
            if kind == "globe":
                self._patch(rim, "grid", 0.5)
            else:
                self._stroke(
                    "scenery", project(np.vstack([rim, GAP, centre + radius * level])), 1, values["color"], 0.3
                )
            return
        if kind == "floor":
            self._floor = centre[2]
            for share in np.linspace(0, 1, 12)[1:]:  # it fades toward its edge
                self._patch(centre + (1 - 0.7 * share) * radius * level, "floor", share)
            if values["radius"]:
                self._patch(centre + values["radius"] * level, "shadow", 1)
        if not values.get("bare"):
            shift = np.array(values.get("away", (0, 0, 0))) / radius % (1 / 6) * [1, 1, 0]
            x, y = np.meshgrid(np.append(np.linspace(-1, 1, 13), np.nan), np.linspace(-1, 1, 13))
            grid = np.vstack([np.stack([a, b, 0 * a], axis=-1).reshape(-1, 3) for a, b in ((x, y), (y, x))]) + shift
            opacity = np.interp(np.linalg.norm(grid, axis=1), [0.25, 1], [0.35, 0])
            self._stroke("scenery", project(centre + radius * grid), 1, values["color"], opacity)

    def _patch(self, rim: Array, color: str, strength: float) -> None:
        """Paint a plain polygon on the background, in a mixture of its colour and this one."""
        corners = self._canvas.project(rim)[:, :2] * SAMPLES
        ink = 255 * (strength * np.array(rgb(self.theme, color)) + (1 - strength) * np.array(rgb(self.theme, "view")))
        if np.isfinite(corners).all():
            ImageDraw.Draw(self._canvas.image).polygon(corners.ravel().tolist(), tuple(map(round, ink)))
