"""A typed system's launch, its integration and its derivation, each against a yardstick from the same run."""

import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.integrate import solve_ivp

from benchmarks.frame_rate import first_frame
from benchmarks.rig import HERE, NO_BROWSER, Row, best_time, browser, column_medians
from physics import define, load, simulate
from physics.model import Array

M1, M2, L1, L2, G = 1.0, 1.2, 1.2, 0.9, 9.81  # in SI units
DOUBLE_PENDULUM = f"""
[system]
potential = "m1 g upper_z + m2 g lower_z"
coordinates = {{ theta1 = "2 rad", theta2 = "-0.2 rad" }}
constants = {{ m1 = "{M1} kg", m2 = "{M2} kg", L1 = "{L1} m", L2 = "{L2} m", g = "{G} m/s^2" }}
points.upper = {{ mass = "m1", at = ["L1 sin(theta1)", 0, "-L1 cos(theta1)"] }}
points.lower = {{ mass = "m2", at = ["upper_x + L2 sin(theta2)", 0, "upper_z - L2 cos(theta2)"] }}
"""
TIMES = np.arange(6001) / 100  # s
TIME_AN_IMPORT = "import time; began = time.process_time(); import sympy; print(time.process_time() - began)"


def ratio_row(what: str, ours: float, against: str, theirs: float, target: float) -> Row:
    """A row that compares two times (s). `target` is the greatest ratio that we accept."""
    times = {"Precess": f"{ours:.2f} s", "Against": f"{against}, {theirs:.2f} s"}
    return {"What": what, **times, "Ratio": f"{ours / theirs:.2f}", "Target": f"{target:g} or less"}


def double_pendulum_accelerations(state: Any, functions: Any = math) -> tuple[Any, Any]:
    """The double pendulum's angular accelerations, written by hand. `functions` is a module with `sin` and `cos`."""
    theta1, theta2, theta1_dot, theta2_dot = state
    sin, cos = functions.sin(theta1 - theta2), functions.cos(theta1 - theta2)
    forcing1 = -M2 * L2 * theta2_dot**2 * sin - (M1 + M2) * G * functions.sin(theta1)
    forcing2 = L1 * theta1_dot**2 * sin - G * functions.sin(theta2)
    inertia = M1 + M2 * sin**2
    return (forcing1 - M2 * cos * forcing2) / (L1 * inertia), ((M1 + M2) * forcing2 - cos * forcing1) / (L2 * inertia)


def double_pendulum_rhs(_: float, state: Array) -> list[float]:
    """The right-hand side for `solve_ivp`. It works on plain floats, which are quicker than NumPy's."""
    values = state.tolist()
    theta1_ddot, theta2_ddot = double_pendulum_accelerations(values)
    return [values[2], values[3], theta1_ddot, theta2_ddot]


def _energy_drift(states: Any) -> float:
    """The greatest change in the energy (J). It measures the error, since no reference can follow chaos for so long."""
    theta1, theta2, theta1_dot, theta2_dot = states
    upper, lower = L1 * theta1_dot, L2 * theta2_dot  # the speed of each arm's end about its own pivot
    kinetic = (M1 + M2) * upper**2 / 2 + M2 * lower**2 / 2 + M2 * upper * lower * np.cos(theta1 - theta2)
    energy = kinetic - G * ((M1 + M2) * L1 * np.cos(theta1) + M2 * L2 * np.cos(theta2))
    return float(abs(energy - energy[0]).max())


def _integration(path: Path) -> Row:
    """Compare 60 s of the typed double pendulum with `solve_ivp` at the same drift of the energy."""
    system = load(path)
    ours = partial(simulate, system, TIMES[-1], TIMES[1])
    run = ours()
    goal = _energy_drift([run[name] for name in ("theta1", "theta2", "theta1_dot", "theta2_dot")])
    for tolerance in np.logspace(-10, -13.5, 15):  # Find the loosest tolerance that meets the goal.
        theirs = partial(
            solve_ivp,
            double_pendulum_rhs,
            TIMES[[0, -1]],
            [2, -0.2, 0, 0],
            "DOP853",
            TIMES,
            rtol=tolerance,
            atol=tolerance,
        )
        if _energy_drift(theirs().y) <= goal:
            break
    against = f"`solve_ivp` DOP853 at {tolerance:.0e}"
    return ratio_row(
        f"60 s of it, with the energy held to {goal:.0e} J", best_time(ours), against, best_time(theirs), 1
    )


def _chain(count: int) -> dict[str, Any]:
    """The definition of a chain of this many pendulums, each of which hangs from the one before."""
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
    """Time a typed system's first frame, its integration and its derivation."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "double.toml"
        path.write_text(DOUBLE_PENDULUM)
        with browser() as chromium:
            commands = [("scenes", *what, *NO_BROWSER) for what in (["open", str(path)], ["top"])]
            pairs = [[first_frame(chromium, *command) for command in commands] for _ in range(5)]
        ours, top = column_medians(pairs)
        yield ratio_row("A double pendulum's first frame", ours, "the top's", top, 1.5)
        yield _integration(path)
    imports = (subprocess.check_output([sys.executable, "-c", TIME_AN_IMPORT], cwd=HERE) for _ in range(5))
    sympy = min(map(float, imports))
    yield ratio_row("Deriving a chain of six", best_time(lambda: define(**_chain(6))), "importing SymPy", sympy, 3)
