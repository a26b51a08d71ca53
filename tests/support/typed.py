"""Typed systems to test."""

import json
import re
from pathlib import Path

from viewer import Viewer

from physics import define
from scenes.files.scenarios import scenario
from scenes.session.session import Session

CASES = json.loads((Path(__file__).parents[1] / "data" / "typed-cases.json").read_text("utf-8"))
FILES = {case["name"]: case["file"] for case in CASES}
MANUAL = (Path(__file__).parents[2] / "docs" / "typed.md").read_text("utf-8")
PENDULUM, HOOP, COUPLED = re.findall(r"```toml\n(.*?)```", MANUAL, re.S)[:3]
DOUBLE = FILES["Double pendulum"]
FALLING = """
[system]
coordinates = { r = 1 }
points = { rock = { mass = 1, at = ["r", 0, 0] } }
potential = "-1 / r"
"""


def system_of(text):
    return scenario.loads(text.encode(), "a.toml").setup.system


def viewer_of(text):
    return Viewer(Session(scenario.loads(text.encode(), "a.toml")))


def particle(potential="0", x=1, rate=0, **keys):
    """A unit mass on a line."""
    return define(coordinates={"x": {"value": x, "rate": rate}}, kinetic="x_dot^2 / 2", potential=potential, **keys)


def orbit(potential="-1 / r", rate=1):
    start = {"r": 1, "phi": {"value": 0, "rate": rate}}
    return define(coordinates=start, kinetic="(r_dot^2 + r^2 phi_dot^2) / 2", potential=potential)


def chain(count):
    """The keys of a chain of pendulums."""
    points, x, z = {}, "0", "0"
    for k in range(count):
        points[f"b{k}"] = {"mass": "m", "at": [f"{x} + l sin(a{k})", 0, f"{z} - l cos(a{k})"]}
        x, z = f"b{k}_x", f"b{k}_z"
    return {
        "coordinates": {f"a{k}": 0.5 + 0.1 * k for k in range(count)},
        "constants": {"m": 1, "l": 1, "g": 1},
        "points": points,
        "potential": f"m g ({' + '.join(f'b{k}_z' for k in range(count))})",
    }
