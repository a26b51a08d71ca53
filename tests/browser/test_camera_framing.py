"""How much of the view each preset's motion fills, by the page's own camera."""

import itertools
import json
import math

import numpy as np
import pytest

from physics.solver.trajectory import Trajectory
from scenes.declare.picture.drawing import moment
from scenes.declare.picture.pen import Pen
from scenes.declare.timing import pace_of
from scenes.display.stage.painter import to_view
from scenes.systems.catalogue import SCENES

EXTENT = """(text) => {
  const [outline, camera, points] = JSON.parse(text);
  const shot = app.frame(outline, camera, app.viewport.width / app.viewport.height, 0);
  const places = points.map((point) => app.project(shot, point));
  return [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...places.map((place) => place[axis]))));
}"""
RING = np.linspace(0, math.tau, 8, endpoint=False)


class Bodies(Pen):
    """Notes points on each solid and wire. Shadows, arcs, guides and labels are no part of the motion."""

    def __init__(self, size):
        self.size, self.points = size, {}

    def put(self, key, kind, points=None, **values):
        if "axis" not in values or ("origin" in values and not kind.startswith("wire")) or kind == "spot":
            return
        start, axis, up = (np.array(values[name]) for name in ("pos" if "pos" in values else "origin", "axis", "up"))
        if kind in ("ball", "bead"):
            found = start + np.vstack([np.eye(3), -np.eye(3)]) * values["size"][0] / 2
        elif kind == "box":
            up = up / np.linalg.norm(up)
            sides = [axis, values["size"][1] * up, values["size"][2] * np.cross(axis / np.linalg.norm(axis), up)]
            found = start + np.array(list(itertools.product((-0.5, 0.5), repeat=3))) @ sides
        elif kind in ("capped ball", "striped bowl"):
            found = start + axis / 2 + np.vstack([np.eye(3), -np.eye(3)]) * min(values["size"]) / 2
        elif kind.startswith(("striped", "table", "drum")):
            ends = (0, 1) if kind.endswith("drum") else (0,) if kind == "striped cone" else (0.5,)
            up = up / np.linalg.norm(up)
            around = np.outer(np.cos(RING), up) + np.outer(np.sin(RING), np.cross(axis / np.linalg.norm(axis), up))
            found = np.vstack([start + end * axis + around * values["size"][1] / 2 for end in ends])
        else:
            found = np.array([start, start + axis])
        self.points.setdefault(key, []).append(found)

    def moving(self):
        return np.vstack([np.vstack(seen) for seen in self.points.values() if np.ptp(seen, axis=0).max() > 0])


@pytest.mark.long
def test_every_presets_motion_fills_the_view_and_stays_in_it(show):
    page, shares = show("top"), {}
    page.pause()
    for scene in SCENES.values():
        view = scene.opening().view
        page.system(scene.title)
        page.until(f"app.state.system === '{scene.kind.name}'")
        for number, preset in enumerate(scene.kind.presets):
            # The view takes the shape with which the page opens for this preset.
            page.control("menu", "preset").locator("select").select_option(index=number)
            page.until(f"app.state.preset === '{preset}'")
            page.reload()
            system = scene.kind.preset(preset)
            seconds = pace_of(system).seconds * (3 if scene.kind.pace or preset == "flexing-satellite" else 1)
            drawing, rows = scene.drawing(system), Trajectory(system).sample(np.linspace(0, 12, 101) * seconds)
            pen, last = Bodies(drawing.size), drawing.at(moment(system, rows))
            for index in range(len(rows["t"])):
                last.draw(pen, moment(system, rows, index), view.layers)
            outline, points = (
                [to_view(p) for p in both.tolist()] for both in (last.outline(view.layers), pen.moving())
            )
            extent = np.array(page.page.evaluate(EXTENT, json.dumps([outline, view.camera, points])))
            assert abs(extent).max() < 1, preset
            if scene.kind.name == "pendulum":  # the bob is never a speck
                assert np.ptp(pen.points["bob"][0], axis=0).max() / np.ptp(pen.moving(), axis=0).max() > 0.05, preset
            shares[preset] = round(np.ptp(extent, axis=1).max() / 2, 2)
    assert {preset: share for preset, share in shares.items() if share < 0.7} == {}
