"""What constraints and indices cost, each against the plain way of doing the same thing in the same run."""

import math
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.integrate import solve_ivp
from scipy.special import ellipj, ellipk

from benchmarks.frame_rate import play
from benchmarks.rig import Row, best_time, browser
from benchmarks.typed import ratio_row
from physics import define, load, simulate
from physics.model import Array
from physics.solver.trajectory import TOLERANCE, Trajectory
from scenes.systems.catalogue import EXAMPLE

G, LENGTH, SWING = 9.81, 0.5, 1.0  # m/s², m and rad
RADIUS, START = 0.1, {"psi_dot": -1.0, "lean": 0.2, "lean_dot": 0.5, "chi_dot": 15.0}  # the coin's, in SI units
TIMES = np.arange(6001) / 100  # s
CHAIN = EXAMPLE.with_stem("chain").read_text("utf-8")


def _pendulum() -> Row:
    """The pendulum in x and z gets the loosest tolerance at which it is as accurate as the pendulum in θ."""
    shared: dict[str, Any] = {"gravity": "g", "constants": {"g": G, "l": LENGTH}}
    in_angle = define(
        coordinates={"a": SWING}, points={"bob": {"mass": 1, "at": ["l sin(a)", 0, "-l cos(a)"]}}, **shared
    )
    on_rod = define(
        coordinates={"x": LENGTH * math.sin(SWING), "z": {"guess": -LENGTH}},
        points={"bob": {"mass": 1, "at": ["x", 0, "z"]}},
        constraints={"rod": "hypot(x, z) = l"},
        **shared,
    )
    modulus = math.sin(SWING / 2)
    sn, *_ = ellipj(ellipk(modulus**2) - math.sqrt(G / LENGTH) * TIMES, modulus**2)
    exact = LENGTH * np.sin(2 * np.arcsin(modulus * sn))

    def error(system: Any, tolerance: float) -> float:
        return float(abs(Trajectory(system, tolerance).sample(TIMES)["bob_x"] - exact).max())

    goal = error(in_angle, TOLERANCE)
    tolerances = TOLERANCE * np.logspace(1, -2, 13)
    tolerance = next((one for one in tolerances if error(on_rod, one) <= goal), tolerances[-1])
    ours, theirs = (best_time(partial(error, *case), 5) for case in ((on_rod, tolerance), (in_angle, TOLERANCE)))
    return ratio_row(
        f"60 s of a pendulum in x and z, to {error(on_rod, tolerance):.0e} m", ours, "the same in θ", theirs, 3
    )


def _coin_rhs(_: float, state: Array) -> list[float]:
    """A uniform disk, with the rolling worked into the equations by hand. The ω are along its leaning axes."""
    psi, lean, _, _, _, omega1, omega2, omega3 = state.tolist()
    tan = math.tan(lean)
    chi_dot = omega2 - omega3 * tan
    return [
        *(omega3 / math.cos(lean), omega1, chi_dot),
        *(RADIUS * chi_dot * math.cos(psi), RADIUS * chi_dot * math.sin(psi)),
        (6 * omega2 * omega3 - omega3**2 * tan + 4 * G / RADIUS * math.sin(lean)) / 5,
        -2 / 3 * omega1 * omega3,
        omega1 * (omega3 * tan - 2 * omega2),
    ]


def _coin() -> Row:
    """The rival gets the loosest tolerance at which its lean is as accurate as ours."""
    body = {
        "mass": 1,
        "inertia": ["R^2 / 4", "R^2 / 2", "R^2 / 4"],
        "at": ["x + R sin(lean) sin(psi)", "y - R sin(lean) cos(psi)", "R cos(lean)"],
        "turn": [["z", "psi"], ["x", "lean"], ["y", "chi"]],
    }
    coin = define(
        gravity="g",
        coordinates=dict.fromkeys(["psi", "lean", "chi", "x", "y"], 0),
        constants={"R": RADIUS, "g": G},
        bodies={"coin": body},
        constraints={"along": "x_dot = R chi_dot cos(psi)", "across": "y_dot = R chi_dot sin(psi)"},
    ).changed(**START)
    lean, turning = START["lean"], START["psi_dot"]
    start = [0, lean, 0, 0, 0, START["lean_dot"], START["chi_dot"] + turning * math.sin(lean), turning * math.cos(lean)]
    rival = partial(solve_ivp, _coin_rhs, TIMES[[0, -1]], start, "DOP853", TIMES)
    exact = rival(rtol=2.3e-14, atol=1e-15, max_step=0.002).y[1]
    ours = partial(simulate, coin, TIMES[-1], TIMES[1])
    goal = abs(ours()["lean"] - exact).max()
    for tolerance in np.logspace(-10, -13.5, 15):
        theirs = partial(rival, rtol=tolerance, atol=tolerance)
        if abs(theirs().y[1] - exact).max() <= goal:
            break
    against = f"its reduced equations under `solve_ivp` DOP853 at {tolerance:.0e}"
    return ratio_row(f"60 s of a rolling coin, to {goal:.0e} rad", best_time(ours), against, best_time(theirs), 1)


def _chains() -> Iterator[Row]:
    """The beads on a string from the editor's examples."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{count}.toml" for count in (64, 8)]
        for path in paths:
            path.write_text(CHAIN.replace("N = 12", f"N = {path.stem}"), "utf-8")
        long, short = (best_time(partial(load, path), 5) for path in paths)
        yield ratio_row("Deriving a chain of 64", long, "a chain of 8", short, 10)
        long, short = (best_time(partial(simulate, load(path), TIMES[-1], TIMES[1])) for path in paths)
        yield ratio_row("60 s of it", long, "a chain of 8", short, 10)
        with browser() as chromium:
            long, short = (play(chromium, "open", str(path))[0] for path in paths)
    rates = {"Precess": f"{long:.0f} a second", "Against": f"a chain of 8, {short:.0f} a second"}
    yield {"What": "Its frames", **rates, "Ratio": f"{long / short:.2f}", "Target": "0.5 or more"}


def mechanics() -> Iterator[Row]:
    yield _pendulum()
    yield _coin()
    yield from _chains()
