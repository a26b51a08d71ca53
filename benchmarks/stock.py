"""The yardstick: a scene's objects, trail and graphs written the ordinary way, on VPython's own server.

That server listens on every interface while it runs. Usage: python -m benchmarks.stock SYSTEM|empty
"""

import importlib
import sys
import webbrowser
from types import SimpleNamespace
from typing import Any

import numpy as np

from physics.top.bounds import Bounds
from scenes.declare.palette import rgb
from scenes.declare.timing import pace_of
from scenes.systems import top_drawing
from scenes.systems.catalogue import SCENES

RATE = 60  # frames a second
STEPS_PER_FRAME = 4
SIZE = 737, 452  # pixels, as our view has in a window of 1280 × 720

# VPython is made to print its address instead of opening a browser. It also imports pkg_resources, only to find a
# version number, and newer releases of setuptools no longer have that module.
setattr(webbrowser, "open", lambda address: print(address, flush=True))  # noqa: B010
stand_in = SimpleNamespace(get_distribution=lambda _: SimpleNamespace(version=""), DistributionNotFound=LookupError)
sys.modules["pkg_resources"] = stand_in  # type: ignore[assignment]
vp: Any = importlib.import_module("vpython")


def stock_vector(point: Any) -> Any:
    """Convert a point from the physics' axes, which have z up, to VPython's, which have y up."""
    return vp.vector(float(point[0]), float(point[2]), -float(point[1]))


def stock_color(color: str) -> Any:
    return vp.vector(*rgb("dark", color))


class StockPen:
    """A pen that draws each part as one stock VPython object. It offers only what the opening presets need."""

    fastest_spin = np.inf

    def __init__(self) -> None:
        self.parts: dict[Any, Any] = {}

    def put(self, key: str, kind: Any, color: str, pos: Any, axis: Any = None, **fixed: Any) -> Any:
        """Make the part when it is first drawn. After that, set only what has moved."""
        moving = {"pos": stock_vector(pos)}
        if axis is not None:
            moving["axis"] = stock_vector(axis)
        if (key, kind) not in self.parts:
            self.parts[key, kind] = kind(color=stock_color(color), **moving, **fixed)
        part = self.parts[key, kind]
        for name, value in moving.items():
            if not getattr(part, name).equals(value):
                setattr(part, name, value)
        return part

    def _leave_out(self, *_: Any, **__: Any) -> None:
        """The yardstick has no scenery, which could only slow it further."""

    slowed = floor = sphere = drop_line = cage = _leave_out

    def arrow(self, label: str, at: Any, along: Any, color: str) -> None:
        self.put(label, vp.arrow, color, at, along)
        self.label(label, at + along, label, color)

    def solid(self, key: str, shape: str, pos: Any, axis: Any, radius: float, color: str, *_: Any) -> None:
        if shape == "rim":
            self.put(key, vp.ring, color, pos + axis, axis, radius=radius, thickness=0.03 * radius)
        else:
            self.put(key, vp.cone if shape in ("head", "flare") else vp.cylinder, color, pos, axis, radius=radius)

    def box(self, key: str, centre: Any, axis: Any, height: float, depth: float, color: str) -> None:
        self.put(key, vp.box, color, centre, axis, height=height, width=depth)

    def rod(self, key: str, a: Any, b: Any, radius: float, color: str) -> None:
        self.solid(key, "rod", a, b - a, radius, color)

    line = rod

    def guide(self, key: str, a: Any, b: Any, color: str) -> None:
        self.rod(key, np.array(a), np.array(b), 1e-3, color)

    def ball(self, key: str, centre: Any, radius: float, color: str) -> None:
        self.put(key, vp.sphere, color, centre, radius=radius)

    def label(self, key: str, at: Any, text: str, color: str, *_: Any) -> None:
        self.put(key, vp.label, color, at, text=text, box=False)

    def coil(self, key: str, a: Any, b: Any, radius: float, turns: int, wire: float, color: str, *_: Any) -> None:
        self.put(key, vp.helix, color, a, b - a, radius=radius, coils=turns, thickness=2 * wire)

    def arc(self, key: str, centre: Any, normal: Any, start: Any, angle: float, color: str, **_: Any) -> None:
        """Draw an arc once, and leave it where it first was."""
        if key not in self.parts:
            side = np.cross(normal, start)
            points = [centre + np.cos(a) * np.array(start) + np.sin(a) * side for a in np.linspace(0, angle, 23)]
            self.parts[key] = vp.curve(pos=list(map(stock_vector, points)), color=stock_color(color))


def runge_kutta_step(system: Any, t: float, state: Any, step: float) -> Any:
    """The state after one step of the classic fourth-order Runge–Kutta method."""
    slopes = [np.array(system.rhs(t, state))]
    for share in (0.5, 0.5, 1):
        slopes.append(np.array(system.rhs(t, state + share * step * slopes[-1])))
    return state + step * np.dot([1, 2, 2, 1], slopes) / 6


def show(name: str) -> None:
    """Build the scene of this name, and animate it until the process is ended."""
    scene: Any = SCENES[name]
    system, view = scene.opening()
    # The stock top has no theory, and must not pay for SciPy.
    setattr(top_drawing, "bounds", lambda _: Bounds(0.524, 0.759, 0, 0, 0))  # noqa: B010
    trail_time, graph_time = (2.42, 4) if name == "top" else scene.durations(system)
    drawing = scene.drawing(system)
    first_trail = next(iter(scene.trails(view.layers).values()))
    outline = drawing.outline(view.layers)
    low, high = outline.min(axis=0), outline.max(axis=0)
    camera = {"center": stock_vector((low + high) / 2), "range": 0.55 * float(max(high - low)), "fov": 0.47}
    forward = vp.vector(0, -np.sin(view.camera.elevation), -np.cos(view.camera.elevation))
    vp.canvas(width=SIZE[0], height=SIZE[1], forward=forward, **camera)
    paused, pen, curves = vp.checkbox(text="Pause", bind=lambda _: None), StockPen(), []
    readouts = vp.wtext()
    for plot in (scene.plots[plot] for plot in view.plots):
        window = {"scroll": True, "xmin": 0, "xmax": graph_time} if plot.against_time else {}
        graph = vp.graph(width=465, height=180, align="left", fast=True, **window)
        curves += [(vp.gcurve(graph=graph, color=stock_color(y.color)), plot.x, y) for y in plot.ys]
    trail_options = {
        "make_trail": True,
        "interval": 1,
        "retain": round(RATE * trail_time / pace_of(system).seconds),
        "trail_radius": 0.009 * drawing.size,
    }
    state, t, step = system.initial_state(), 0.0, pace_of(system).seconds / (STEPS_PER_FRAME * RATE)
    while True:
        vp.rate(RATE)
        if paused.checked:
            continue
        for _ in range(STEPS_PER_FRAME):
            state = runge_kutta_step(system, t, state, step)
            t += step
        now = {key: float(column[0]) for key, column in system.observe(np.array([t]), state[:, None]).items()}
        drawing.draw(pen, now | system.derive(now), view.layers)
        pen.put(
            "tracer", vp.sphere, "sky", first_trail.points(drawing, now), radius=0.01 * drawing.size, **trail_options
        )
        for curve, x, y in curves:
            curve.plot(x.value(system, now), y.value(system, now))
        readouts.text = "  ".join(
            f"{q.title} {q.value(system, now) or 0:.3f}" for q in list(scene.readouts.values())[::2][:3]
        )


def show_empty_canvas() -> None:
    vp.canvas(width=SIZE[0], height=SIZE[1])
    vp.sphere(visible=False)  # A canvas is not shown until it has an object.
    while True:
        vp.rate(RATE)


if sys.argv[1] == "empty":
    show_empty_canvas()
else:
    show(sys.argv[1])
