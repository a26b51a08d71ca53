"""The 3D picture in one tab: the drawing, its trails, the twin, the kept run, and what the camera must frame."""

import math
from collections.abc import Hashable, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np

from physics.model import Rows
from scenes.declare import Layer, RotatingFrame
from scenes.declare.palette import rgb
from scenes.declare.view import ASKING, RIDE
from scenes.declare.wording import difference, in_sentence, phrase
from scenes.display.adapter import Space, vp
from scenes.display.document import Document
from scenes.display.feeds import Feeds, Window
from scenes.display.painter import Painter, to_view
from scenes.motion import Motion
from scenes.session.experiment import Experiment

FASTEST_MARKINGS = 5.0  # rad in a second on the screen


class _Trail(NamedTuple):
    feed: str
    color: str


def _frame(experiment: Experiment) -> RotatingFrame | None:
    """The frame that the camera rides in."""
    return experiment.scene.frame if RIDE in experiment.view.layers else None


def _fastest_spin(experiment: Experiment) -> float:
    """A still picture is exact."""
    if not experiment.playback.running:
        return math.inf
    return FASTEST_MARKINGS / (min(experiment.view.speed, 100) * experiment.playback.pace.seconds)


class Picture:
    def __init__(self, space: Space, page: Document, feeds: Feeds) -> None:
        self._canvas: Any = space.canvas
        self._page, self._feeds, self._pen = page, feeds, Painter(page)
        self._framed: Hashable = None
        self._trails: list[_Trail] = []

    def send_trails(self, experiment: Experiment) -> None:
        motion, kept, t, frame = experiment.motion, experiment.kept, experiment.playback.t, _frame(experiment)
        self._trails = []

        def follow(trail: _Trail, source: Motion, layer: Layer, end: float) -> None:
            window = Window(end, source.trail_span(experiment.view.trail))
            self._feeds.follow(trail.feed, source, window, lambda rows: _points(source, layer, frame, rows), frame)
            self._trails.append(trail)

        for name, layer in experiment.scene.trails.items():
            if name not in experiment.view.layers:
                continue
            follow(_Trail(f"trail {name}", layer.color), motion, layer, t)
            if motion.twin and not frame:  # its frame is another
                follow(_Trail(f"trail twin {name}", "red"), motion.twin, layer, t)
            if kept:
                follow(_Trail(f"trail kept {name}", "ghost"), kept.motion, layer, kept.t)

    def draw(self, experiment: Experiment, now: Rows, theme: str, asking: bool) -> None:
        motion, layers, pen, frame = experiment.motion, experiment.view.layers, self._pen, _frame(experiment)
        turn = float(frame.angle(motion.system, now)) if frame else 0.0
        drawing, kept = motion.drawing.at(now), experiment.kept
        pen.begin(theme, drawing.size, _fastest_spin(experiment))
        drawing.draw(pen, now, layers | {ASKING} if asking else layers)
        if motion.twin:
            drawing.draw_twin(pen, self._feeds.now(motion.twin, now["t"]))
        for trail in self._trails:
            pen.trail(trail.feed, turn, trail.color)
        pen.end()
        grips = [] if experiment.playback.running else motion.drawing.grips(now)
        self._page.tell("turn", turn)
        self._page.tell("grips", [[to_view(end.tolist()) for end in grip] for grip in grips])
        if (framed := (drawing, motion.twin, layers, kept, theme)) != self._framed:
            self._framed = framed
            shown = [drawing, *([kept.motion.drawing.at(self._feeds.now(*kept))] if kept else [])]
            points = np.vstack([one.outline(layers) for one in shown])
            self._page.tell("outline", [to_view(point) for point in points.tolist()])
            self._canvas.background = vp.vector(*rgb(theme, "view"))
            self._page.set("key", "innerHTML", _key(experiment))


def _points(motion: Motion, layer: Layer, frame: RotatingFrame | None, rows: Rows) -> Sequence[Any]:
    assert layer.trail
    x, y, z = layer.trail(motion.drawing, rows)
    if frame:
        turned = (x + 1j * y) * np.exp(-1j * frame.angle(motion.system, rows))
        x, y = turned.real, turned.imag
    return to_view((x, y, z))


def _key(experiment: Experiment) -> str:
    """The name of each trail, in its colour."""
    motion, view, kept = experiment.motion, experiment.view, experiment.kept
    entries = [(layer.color, layer.label) for name, layer in experiment.scene.trails.items() if name in view.layers]
    if motion.twin:
        parameter = motion.system.parameter(view.twin)
        offset = phrase(motion.twin_offset, "", 3)
        entries.append(("red", f"Twin: {in_sentence(parameter.label)} differs by {offset} {parameter.unit}"))
    if kept:
        entries.append(("muted", f"Kept run: {difference(kept.motion.system, motion.system)}"))
    names = "".join(f'<span class="swatch {color}-ink">{escape(text)}</span>' for color, text in entries)
    return names + ("<span>Seen from the rotating frame</span>" if _frame(experiment) else "")
