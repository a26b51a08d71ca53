"""The 3D view of one tab: the scene, its trails, the twin, the kept run, and what the camera must frame."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from scenes.stage.adapter import Space, vp
from scenes.stage.document import Page
from scenes.stage.feeds import Feeds
from scenes.stage.pen import Pen, to_view
from scenes.stage.plots import Rows
from scenes.stage.scene import RIDE, Scene, Trail
from scenes.stage.session import Session
from scenes.stage.theme import rgb
from scenes.wording import difference, phrase


class View3D:
    def __init__(self, space: Space, page: Page, feeds: Feeds) -> None:
        self._canvas: Any = space.canvas
        self._page, self._feeds, self._pen = page, feeds, Pen(page)
        self._framed: Hashable = None
        self._trails: list[tuple[str, bool, str]] = []  # feed, whether it turns with the frame, colour

    def send_trails(self, session: Session) -> None:
        scene, layers, t = session.scene, session.view.layers, session.playback.t
        runs = [("", scene, t)]
        runs += [("twin ", scene.twin, t)] if scene.twin and RIDE not in layers else []  # its frame is another
        runs += [("kept ", *session.kept)] if session.kept else []
        self._trails = []
        for trail in scene.trails:
            for prefix, run, end in runs if trail.layer in layers else ():
                feed = f"trail {prefix}{trail.layer}"
                self._follow(feed, run, trail, (end - session.trail_span(run), end), RIDE in layers)
                color = {"twin ": "red", "kept ": "ghost"}.get(prefix, scene.layers[trail.layer].color)
                self._trails.append((feed, RIDE in layers, color))

    def _follow(self, feed: str, scene: Scene[Any], trail: Trail, window: tuple[float, float], ride: bool) -> None:
        def columns(rows: Rows) -> list[Any]:
            x, y, z = trail.points(scene, rows)
            if ride:
                turned = (x + 1j * y) * np.exp(-1j * scene.frame_angle(rows))
                x, y = turned.real, turned.imag
            return [x, z, -y]

        self._feeds.follow(feed, scene, window, columns, ride)

    def draw(self, session: Session, now: Rows, frame_time: float) -> None:
        scene, layers, pen, page = session.scene, session.view.layers, self._pen, self._page
        turn = float(scene.frame_angle(now)) if RIDE in layers else 0.0
        pen.begin(session.theme, scene.size, frame_time)
        scene.draw(pen, now, layers)
        if scene.twin:
            scene.draw_twin(pen, self._feeds.now(scene.twin, now["t"]))
        for feed, ride, color in self._trails:
            pen.trail(feed, turn * ride, color)
        pen.end()
        page.tell("turn", turn)
        page.tell("grip", None if session.playback.running else [to_view(end) for end in scene.grip(now)])
        if (key := (scene, scene.twin, layers, session.kept, session.theme)) != self._framed:
            self._framed = key
            runs = [scene, *([session.kept.scene] if session.kept else [])]
            page.tell("outline", [to_view(point) for run in runs for point in run.outline(layers).tolist()])
            self._canvas.background = vp.vector(*rgb(session.theme, "view"))
            page.set("key", "innerHTML", _key(session))


def _key(session: Session) -> str:
    """The name of each trail, in its colour. None of this text is a user's."""
    scene, view = session.scene, session.view
    layers = [scene.layers[trail.layer] for trail in scene.trails if trail.layer in view.layers]
    entries = [(layer.color, layer.label) for layer in layers]
    if scene.twin:
        parameter = scene.system.parameter(view.twin)
        offset = phrase(scene.twin_offset, "", 3)
        entries.append(("red", f"Twin: {parameter.label.lower()} differs by {offset} {parameter.unit}"))
    if session.kept:
        entries.append(("muted", f"Kept run: {difference(session.kept.scene.system, scene.system)}"))
    names = "".join(f'<span class="swatch {color}-ink">{text}</span>' for color, text in entries)
    return names + ("<span>Seen from the rotating frame</span>" if RIDE in view.layers else "")
