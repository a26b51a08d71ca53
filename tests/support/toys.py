"""Small systems that are not in the catalogue: the manual's own example, and some on other scales."""

import math
import re
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from physics.model import Column, System, declare
from scenes.declare import Drawing, Layer, Scene
from scenes.systems import catalogue

MANUAL = (Path(__file__).parents[2] / "docs/adding-a-system.md").read_text("utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", MANUAL, re.S)[1]


def example(**replacements):
    """The manual's scene. Each keyword gives a parameter another declaration."""
    code = EXAMPLE
    for name, declaration in replacements.items():
        code = re.sub(rf"({name}: float = declare)\(.*", rf"\1({declaration})", code)
    names = {"__name__": __name__}
    exec(code, names)
    return names["SCENE"]


OSCILLATOR = example()
MOLECULE = example(  # carbon monoxide: its reduced mass and its bond
    mass="1.139e-26, 'Mass', 'kg', (1e-27, 1e-25), log=True",
    stiffness="1857.0, 'Stiffness', 'N/m', (100, 3000), log=True",
    zeta="0.0, 'Damping ratio', '', (0, 2), low=0",
    x0="5e-12, 'Initial position', 'm', (-1e-11, 1e-11)",
)


@dataclass(frozen=True, kw_only=True)
class Comet(System):
    """Encke's, from its furthest point. It has no energy columns, presets or theory."""

    gm: float = declare(1.327e20, "GM", "m³/s²", (1e19, 1e21), log=True)
    x0: float = declare(6.13e11, "Distance", "m", (1e11, 1e12), log=True)
    vy0: float = declare(5.76e3, "Speed", "m/s", (3e3, 2e4))

    name: ClassVar = "comet"
    state_names: ClassVar = ("x", "y", "vx", "vy")
    columns: ClassVar = {"x": Column("x", "m"), "y": Column("y", "m"), "eccentricity": Column("Eccentricity")}

    def initial_state(self):
        return np.array([self.x0, 0, 0, self.vy0])

    def rhs(self, t, state):
        x, y, vx, vy = state
        pull = -self.gm / math.hypot(x, y) ** 3
        return vx, vy, pull * x, pull * y

    def tabulate(self, t, states):
        return {"eccentricity": abs(1 - self.x0 * self.vy0**2 / self.gm)}


class Orbit(Drawing):
    def draw(self, pen, now, layers):
        pen.ball("sun", (0, 0, 0), 0.03 * self.size, "yellow")
        pen.ball("comet", (now["x"], 0, now["y"]), 0.015 * self.size, "sky")


TRACK = Layer("Orbit", "Trails", "sky", on=True, trail=lambda _, rows: (rows["x"], 0 * rows["t"], rows["y"]))
COMET = Scene(Comet, "Comet", Orbit, layers={"orbit": TRACK})


@contextmanager
def catalogued(scene):
    catalogue.add(scene)
    try:
        yield scene
    finally:
        del catalogue.SCENES[scene.kind.name]
