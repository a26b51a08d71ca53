"""A typed system's launch, its integration and its derivation, each against a yardstick from the same run."""

import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.integrate import solve_ivp

from benchmarks.drawing import first_frame
from benchmarks.integration import best_time
from benchmarks.rig import HERE, Row, browser
from physics import define, load, simulate
from physics.model import Array

M1, M2, L1, L2, G = 1.0, 1.2, 1.2, 0.9, 9.81
DOUBLE = f"""
[system]
potential = "m1 g upper_z + m2 g lower_z"
coordinates = {{ theta1 = "2 rad", theta2 = "-0.2 rad" }}
constants = {{ m1 = "{M1} kg", m2 = "{M2} kg", L1 = "{L1} m", L2 = "{L2} m", g = "{G} m/s^2" }}
points.upper = {{ mass = "m1", at = ["L1 sin(theta1)", 0, "-L1 cos(theta1)"] }}
points.lower = {{ mass = "m2", at = ["upper_x + L2 sin(theta2)", 0, "upper_z - L2 cos(theta2)"] }}
"""
TIMES = np.arange(6001) / 100
TIME_AN_IMPORT = "import time; began = time.process_time(); import sympy; print(time.process_time() - began)"


def _row(what: str, ours: float, against: str, theirs: float, target: float) -> Row:
    times = {"Precess": f"{ours:.2f} s", "Against": f"{against}, {theirs:.2f} s"}
    return {"What": what, **times, "Ratio": f"{ours / theirs:.2f}", "Target": f"{target:g} or less"}


def by_hand(_: float, state: Array) -> list[float]:
    a, b, a_dot, b_dot = state.tolist()
    sin, cos = math.sin(a - b), math.cos(a - b)
    first = -M2 * L2 * b_dot**2 * sin - (M1 + M2) * G * math.sin(a)
    second = L1 * a_dot**2 * sin - G * math.sin(b)
    inertia = M1 + M2 * sin**2
    return [
        a_dot,
        b_dot,
        (first - M2 * cos * second) / (L1 * inertia),
        ((M1 + M2) * second - cos * first) / (L2 * inertia),
    ]


def _drift(states: Any) -> float:
    """Of the energy (J). The motion is chaotic, so no trajectory could be the judge for so long."""
    a, b, a_dot, b_dot = states
    kinetic = (
        (M1 + M2) * (L1 * a_dot) ** 2 / 2 + M2 * (L2 * b_dot) ** 2 / 2 + M2 * L1 * L2 * a_dot * b_dot * np.cos(a - b)
    )
    energy = kinetic - G * ((M1 + M2) * L1 * np.cos(a) + M2 * L2 * np.cos(b))
    return float(abs(energy - energy[0]).max())


def _integration(path: Path) -> Row:
    system = load(path)
    ours = partial(simulate, system, TIMES[-1], TIMES[1])
    run = ours()
    goal = _drift([run[name] for name in system.state_names[:4]])
    for tolerance in np.logspace(-10, -13.5, 15):  # the loosest that will do
        rival = partial(
            solve_ivp, by_hand, TIMES[[0, -1]], [2, -0.2, 0, 0], "DOP853", TIMES, rtol=tolerance, atol=tolerance
        )
        if _drift(rival().y) <= goal:
            break
    against = f"`solve_ivp` DOP853 at {tolerance:.0e}"
    return _row(f"60 s of it, with the energy held to {goal:.0e} J", best_time(ours), against, best_time(rival), 1)


def _chain(count: int) -> dict[str, Any]:
    points, x, z = {}, "0", "0"
    for k in range(count):
        points[f"b{k}"] = {"mass": f"m{k}", "at": [f"{x} + l{k} sin(a{k})", 0, f"{z} - l{k} cos(a{k})"]}
        x, z = f"b{k}_x", f"b{k}_z"
    return {
        "coordinates": {f"a{k}": 1 for k in range(count)},
        "constants": {"g": G} | {f"{letter}{k}": 1 for k in range(count) for letter in "ml"},
        "points": points,
        "potential": " + ".join(f"m{k} g b{k}_z" for k in range(count)),
    }


def typed() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "double.toml"
        path.write_text(DOUBLE)
        with browser() as chromium:
            commands = [("scenes", *what, "--no-browser", "--port", "0") for what in (["open", str(path)], ["top"])]
            pairs = [[first_frame(chromium, *command) for command in commands] for _ in range(5)]
        ours, top = map(statistics.median, zip(*pairs, strict=True))
        yield _row("A double pendulum's first frame", ours, "the top's", top, 1.5)
        yield _integration(path)
    imports = (subprocess.check_output([sys.executable, "-c", TIME_AN_IMPORT], cwd=HERE) for _ in range(5))
    sympy = min(map(float, imports))
    yield _row("Deriving a chain of six", best_time(lambda: define(**_chain(6))), "importing SymPy", sympy, 3)
