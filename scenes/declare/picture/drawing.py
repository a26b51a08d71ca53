"""The base class of a system's picture in three dimensions, and helpers for drawing and dragging."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence, Set
from functools import cached_property
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np

from physics.model import Array, Rows, System
from physics.solver.event_log import Happening
from physics.translation import tr
from physics.typed import Typed
from scenes.declare.palette import rgb
from scenes.declare.picture.outline import Surveyor
from scenes.declare.picture.pen import ORIGIN, Pen
from scenes.declare.timing import magnitude, pilot

S = TypeVar("S", bound=System)


class Grip(NamedTuple):
    """A part that can be dragged. The pointer takes hold of `end`."""

    start: Array
    end: Array
    radius: float = 0.0  # m; how far the part extends from the line between those two

    @classmethod
    def at(cls, point: Array, radius: float = 0.0) -> "Grip":
        """The grip of something round, such as a bob."""
        return cls(point, point, radius)


class Landmarks(NamedTuple):
    """The points of an apparatus to which the ruler snaps. Each array is n × 3, and may have rows of NaN."""

    masses: Array  # these decide the plane of the motion
    joints: Array = ORIGIN[None]  # the origin, pivots, and the ends of parts that move
    scenery: Array = np.empty((0, 3))  # these count only if they lie in the plane of the motion


class Drawing(ABC, Generic[S]):
    """The picture of one system. Only `draw` is needed; the rest has defaults, which come from a pilot run.

    A drawing is made anew whenever a parameter changes. In its methods, `now` has every column and every extra at one
    moment, and `layers` has the names of the layers that are on.
    """

    is_to_scale = True  # whether it shows the room, as opposed to a chart
    length_unit = "m"  # or "" for a system that has no units
    rate = 0.0  # how fast its parts turn (rad/s), if that can be faster than anything in the equations

    def __init__(self, system: S) -> None:
        self.system = system

    @abstractmethod
    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        """Draw this moment, with the layers that are on."""

    @cached_property
    def size(self) -> float:
        """A typical length (m), in proportion to which lines and arrows get their thickness."""
        system = self.system
        lengths = [abs(system.values[name]) for name, p in system.parameters().items() if p.unit == "m"]
        return max([magnitude(system, "m"), *lengths]) or 1.0

    def at(self, now: Rows) -> Self:
        """The drawing to use at this moment. A drawing whose stage must grow with the motion returns a new one."""
        return self

    def viewed(self, layers: Set[str]) -> Self:
        """The drawing to use with these layers. One whose camera can ride with a tumbling body has another for that."""
        return self

    def outline(self, layers: Set[str]) -> Array:
        """Points (n × 3) whose hull holds everything that will ever be drawn, for the camera to frame."""
        surveyor, rows = Surveyor(self.size), pilot(self.system)
        for index in range(0, len(rows["t"]), 2):
            self.draw(surveyor, moment(self.system, rows, index), layers)
        return surveyor.outline()

    def trail_weight(self) -> float:
        """The thickness of its trails, as a multiple of the usual one."""
        return 1.0

    def shown_events(self, layers: Set[str]) -> Set[str]:
        """The names of the events that `draw_event` shows with these layers."""
        return frozenset()

    def draw_event(self, pen: Pen, event: Happening, layers: Set[str]) -> None:
        """Draw the latest of the `shown_events`, which happened a moment ago."""

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        """Draw just enough of the twin to tell where it is."""
        self.draw(_TwinPen(pen), now, frozenset())

    def draw_flash(self, pen: Pen, now: Rows) -> None:
        """Draw one image of the strobe picture, which is just the parts that move."""
        self.draw(_BallsPen(pen), now, frozenset())

    def draw_cloud(self, pen: Pen, copies: S, rows: Rows) -> None:
        """Call `pen.cloud`. There is a row for each copy, and the values in which `copies` differ are arrays."""
        if {"x", "y", "z"} <= rows.keys():
            pen.cloud([position(rows)])

    def landmarks(self, now: Rows) -> Landmarks:
        """The points to which the ruler snaps. Unless a drawing knows better, its balls and grips are its masses."""
        pen = _CentresPen(self.size)
        self.draw_flash(pen, now)
        return Landmarks(np.reshape([*pen.centres, *(grip.end for grip in self.grips(now))], (-1, 3)))

    def grips(self, now: Rows) -> list[Grip]:
        """The parts that can be dragged while the motion is paused."""
        return []

    def dragged(self, now: Rows, eye: Array, ray: Array, grip: int) -> dict[str, float]:
        """The initial conditions that move a grip from where it is to a line of sight. `ray` is a unit vector."""
        return {}

    def takes_clicks(self, layers: Set[str]) -> bool:
        """Whether a click anywhere in the view can choose a start."""
        return False

    def clicked(self, eye: Array, ray: Array, layers: Set[str]) -> dict[str, float]:
        """The initial conditions that a click along this line of sight asks for, if any."""
        return {}

    def rounded(self, length: float) -> float:
        """A length rounded to about a thousandth of the drawing's size."""
        return round(length, 3 - round(math.log10(self.size)))


class _CentresPen(Pen):
    """Draws nothing, but notes the centre of each ball."""

    def __init__(self, size: float) -> None:
        self.size = size
        self.centres: list[Array] = []

    def put(self, key: str, kind: str, points: Callable[[], Array] | None = None, **values: Any) -> None:
        if kind in ("ball", "bead"):
            self.centres.append(np.array(values["pos"]))


class _BallsPen(Pen):
    """Draws only the balls and the boxes, which in most drawings are the masses."""

    def __init__(self, pen: Pen) -> None:
        self._pen, self.theme, self.size = pen, pen.theme, pen.size

    def put(self, key: str, kind: str, points: Callable[[], Array] | None = None, **values: Any) -> None:
        if kind in ("ball", "bead", "box"):
            self._pen.put(key, kind, None, **values)


class _TwinPen(_BallsPen):
    """Draws them in red, a little smaller, so that each hides in the original until the two part."""

    def put(self, key: str, kind: str, points: Callable[[], Array] | None = None, **values: Any) -> None:
        if "size" in values:
            smaller = {name: tuple(0.9 * part for part in values[name]) for name in ("axis", "size")}
            super().put(f"twin's {key}", kind, None, **values | smaller | {"color": rgb(self.theme, "red")})


class _DeferredExtras(dict[str, Any]):
    """One row, whose extras are worked out when the first of them is asked for."""

    system: System

    def __missing__(self, name: str) -> Any:
        if name not in self.system.extras:
            raise KeyError(name)
        self.update(self.system.derive(self))
        return self[name]


def _row(rows: Rows, index: int) -> dict[str, Any]:
    return {name: column.item(index) for name, column in rows.items()}


def spread_moments(rows: Rows, count: int) -> list[Rows]:
    """Up to `count` single rows as floats, evenly spread through these."""
    return [_row(rows, index) for index in np.unique(np.linspace(0, len(rows["t"]) - 1, count).astype(int))]


def moments_at(rows: Rows, shares: Sequence[float]) -> list[Rows]:
    """The single rows, as floats, that are these shares of the way through."""
    return [_row(rows, int(share * len(rows["t"]))) for share in shares]


def moment(system: System, rows: Rows, index: int = -1) -> Rows:
    """One row as floats, with the system's extras."""
    now = _row(rows, index)
    if not isinstance(system, Typed):
        return now | system.derive(now)
    deferred = _DeferredExtras(now)  # a long chain has thousands, which most frames do not need
    deferred.system = system
    return deferred


def position(rows: Rows) -> Array:
    """The vector whose components are the columns x, y and z."""
    return np.array([rows["x"], rows["y"], rows["z"]])


def vector(rows: Rows, name: str) -> Array:
    """The vector whose components are the columns NAME_x, NAME_y and NAME_z."""
    return np.array([rows[f"{name}_{axis}"] for axis in "xyz"])


def draw_twin_axis(pen: Pen, tip: Array, radius: float, color: str = "red") -> None:
    """Show a copy of a spinning body by its axis alone, as a rod of this radius from the origin."""
    pen.rod("twin's axis", ORIGIN, tip, radius, color)
    pen.ball("twin's tip", tip, 0.025 * pen.size, color)


def on_plane(eye: Array, ray: Array, axis: int) -> Array:
    """Where a line of sight meets the plane through the origin that is normal to an axis: 0 for x, 1 for y, 2 for z."""
    if abs(ray[axis]) < 0.02:
        raise ValueError(tr("the plane of the motion is edge-on; turn the view before dragging"))
    return eye - ray * eye[axis] / ray[axis]


def on_sphere(eye: Array, ray: Array, radius: float, near: Array) -> Array:
    """Where a line of sight meets a sphere about the origin, on the side of `near`; or where it comes closest."""
    nearest = eye - (eye @ ray) * ray
    depth = math.sqrt(max(radius**2 - float(nearest @ nearest), 0))
    return nearest + math.copysign(depth, near @ ray) * ray


def tilt_and_heading(direction: Array) -> dict[str, float]:
    """The initial conditions that point a top's axis in this direction, with the tilt to a tenth of a degree."""
    x, y, z = direction
    return {"theta0": math.radians(round(math.degrees(math.atan2(math.hypot(x, y), z)), 1)), "phi0": math.atan2(y, x)}
