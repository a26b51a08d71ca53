"""What a scene declares, and what it must be able to draw."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from physics.doubts import collected, doubt
from physics.measurement import measure
from physics.step import Array
from physics.system import System
from physics.theory import predictions
from physics.theory.formula import Value
from physics.trajectory import Trajectory
from scenes.stage.plots import ENERGY_PLOT, Plot, Quantity, Rows, Well

if TYPE_CHECKING:
    from scenes.stage.pen import Pen

S = TypeVar("S", bound=System)

MAX_SPAN = 1500  # rad of the fastest motion that trails and graphs may cover; it fits in a trajectory's memory
RIDE, BARS, TWIN = "rotating-frame", "energy-bars", "twin"  # layers that the stage itself draws
UP = np.array([0.0, 0.0, 1.0])
ORIGIN = np.zeros(3)


class Camera(NamedTuple):
    """Where the viewer stands, as seen from the middle of the scene. At zoom 1 the whole motion just fits."""

    azimuth: float  # rad, counterclockwise from +x
    elevation: float  # rad
    zoom: float = 1.0


class Layer(NamedTuple):
    label: str
    group: str
    color: str = "text"
    on: bool = False


class Trail(NamedTuple):
    layer: str
    points: Callable[[Any, Rows], Array]  # from a scene and its rows: 3 × n, in m


class Shortcut(NamedTuple):
    """A control that sets parameters. It is a button, or a checkbox if it can tell when it is on."""

    label: str
    group: str
    values: Callable[[Any], dict[str, Any]]  # from the scene
    is_on: Callable[[Any], bool] | None = None
    radio: bool = False


@dataclass(frozen=True)
class View:
    """How a system is shown. Changing it never restarts the motion, except to start a twin."""

    layers: frozenset[str]
    plots: tuple[str, str]
    camera: Camera
    speed: float = 1.0  # inf is as fast as the machine allows
    trail: float | None = None  # s; None leaves it to the scene
    twin: str = "theta0"
    twin_offset: float = 1e-8


class Setup(NamedTuple):
    system: System
    view: View


class Scene(ABC, Generic[S]):
    """One run of one system, as it is shown. Lengths are in metres on the physics' own axes."""

    kind: ClassVar[type[System]]
    title: ClassVar[str]
    main: ClassVar[tuple[str, ...]]  # the parameters on the first tab
    readouts: ClassVar[tuple[Quantity, ...]]  # after the time; the first two are large
    energies: ClassVar[Plot] = ENERGY_PLOT  # its curves are also the energy bars
    footnote: ClassVar[str] = ""  # under the readouts
    plots: ClassVar[dict[str, Plot]]  # the first two open
    layers: ClassVar[dict[str, Layer]]
    trails: ClassVar[tuple[Trail, ...]]
    shortcuts: ClassVar[tuple[Shortcut, ...]] = ()
    camera: ClassVar[Camera]
    separation: ClassVar[dict[str, float]]  # column: the weight that makes it a pure number of order 1

    def __init__(self, system: S, view: View | None = None) -> None:
        self.system = system
        self.trajectory = Trajectory(system)
        self.twin_offset = 0.0
        self.twin = type(self)(self._nudged(view)) if view and TWIN in view.layers else None
        self.measure_until = 0.0  # s; the session moves it on a few times a second
        self.measuring_cost = 0.0  # s that the last measurement took
        self._measured: tuple[float, dict[str, Value]] = -1.0, {}

    @classmethod
    def opening(cls) -> Setup:
        first, second, *_ = cls.plots
        layers = frozenset(name for name, layer in cls.layers.items() if layer.on)
        return Setup(cls.kind(), View(layers, (first, second), cls.camera))

    @classmethod
    def cameras(cls) -> dict[str, Camera]:
        return {"front": Camera(-math.pi / 2, 0), "above": Camera(-math.pi / 2, 1.57), "default": cls.camera}

    @classmethod
    def starts(cls) -> list[str]:
        """The initial conditions, any of which a twin may differ in."""
        return [name for name in cls.kind.parameters() if name.endswith("0") or name == "spin"]

    def _nudged(self, view: View) -> S:
        """The twin's system. An offset that rounding would swallow is raised until it counts."""
        value, offset = getattr(self.system, view.twin), view.twin_offset
        while True:
            with collected():
                try:
                    twin = self.system.changed(**{view.twin: value + offset})
                except ValueError:  # the start is at the end of its range
                    twin = self.system.changed(**{view.twin: value - offset})
            kept = abs(abs(getattr(twin, view.twin) - value) - offset) < 0.05 * offset
            if (kept and (twin.initial_state() != self.system.initial_state()).any()) or offset > 0.01:
                break
            offset *= 10
        if offset != view.twin_offset:
            doubt(f"twin_offset = {view.twin_offset:g} is lost in rounding {view.twin}, so {offset:g} is used")
        self.twin_offset = offset
        return twin

    @cached_property
    def predicted(self) -> dict[str, Value]:
        return predictions(self.system)

    def prepare(self, start: float, end: float, deadline: float) -> float:
        """As `Trajectory.prepare`, for the twin too. The two take turns, so neither runs far ahead."""
        if not self.twin:
            return self.trajectory.prepare(start, end, deadline)
        reached = self.trajectory.prepare(start, end, (time.perf_counter() + deadline) / 2)
        return self.twin.prepare(min(start, reached), reached, deadline)

    @property
    def measured(self) -> dict[str, Value]:
        """It costs as much as several frames, so it is worked out only when something shows it."""
        if self._measured[0] != self.measure_until:
            began = time.perf_counter()
            self._measured = self.measure_until, measure(self.trajectory, self.measure_until)
            self.measuring_cost = time.perf_counter() - began
        return self._measured[1]

    def log_separation(self, rows: Rows) -> Array:
        assert self.twin
        other = self.twin.trajectory.sample(rows["t"])
        squares = sum((weight * (rows[name] - other[name])) ** 2 for name, weight in self.separation.items())
        return 0.5 * np.log10(squares + 1e-32)

    def span(self, seconds: float) -> float:
        """So much of the past, or as much as can be kept."""
        return min(seconds, MAX_SPAN / self.system.rate)

    def slider(self, name: str) -> tuple[float, float]:
        """A slider's range, which may depend on the other parameters."""
        return self.system.parameter(name).slider

    def frame_angle(self, rows: Rows) -> Any:
        """The rotating frame's angle about the vertical (rad)."""
        return 0 * rows["t"]

    def well(self, now: Rows) -> Well:
        raise NotImplementedError(f"{self.title} declares a well plot but has no effective potential")

    @property
    @abstractmethod
    def size(self) -> float:
        """A typical length (m), by which lines and arrows are made as thick as they should look."""

    @property
    @abstractmethod
    def durations(self) -> tuple[float, float]:
        """How much time (s) suits the trails, and the graphs."""

    @abstractmethod
    def outline(self, layers: Set[str]) -> Array:
        """Points (n × 3) whose hull holds everything that will ever be drawn, for the camera to frame."""

    @abstractmethod
    def draw(self, pen: "Pen", now: Rows, layers: Set[str]) -> None:
        """Draw this moment. The pen sends only what differs from the last frame."""

    @abstractmethod
    def draw_twin(self, pen: "Pen", now: Rows) -> None:
        """Draw just enough of the twin to tell where it is."""

    @abstractmethod
    def grip(self, now: Rows) -> tuple[Array, Array]:
        """The two ends of the part that can be dragged."""

    @abstractmethod
    def dragged(self, now: Rows, eye: Array, ray: Array) -> dict[str, float]:
        """The initial conditions that move that part from where it is to a line of sight. `ray` is a unit vector."""


def shared_layers(frame: str = "") -> dict[str, Layer]:
    ride = {RIDE: Layer(frame, "View")} if frame else {}
    return {**ride, BARS: Layer("Energy bars", "View"), TWIN: Layer("Twin", "Compare", "red")}


def position(_: Any, rows: Rows) -> Array:
    return np.array([rows["x"], rows["y"], rows["z"]])


def revolved(profile: list[tuple[float, float]]) -> Array:
    """The outermost of the points that (radius, height) pairs sweep about the vertical."""
    slopes = np.linspace(0, math.pi, 17)
    outermost = (np.column_stack([np.sin(slopes), np.cos(slopes)]) @ np.transpose(profile)).argmax(axis=1)
    profile = [profile[i] for i in sorted(set(outermost.tolist()))]
    angles = np.linspace(0, math.tau, 20, endpoint=False)
    return np.array([(r * math.cos(a), r * math.sin(a), z) for r, z in profile for a in angles])


def on_plane(eye: Array, ray: Array, axis: int) -> Array:
    """Where a line of sight meets the coordinate plane across an axis."""
    if abs(ray[axis]) < 0.02:
        raise ValueError("the plane of the motion is edge-on; turn the view before dragging")
    return eye - ray * eye[axis] / ray[axis]
