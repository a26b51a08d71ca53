"""A thousand double pendulums: the time to compute them, and the frames with which they play."""

import importlib
import importlib.util
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.integrate import solve_ivp

from benchmarks.drawing import WATCH, watch
from benchmarks.rig import Row, blank_page, browser, program
from benchmarks.typed import DOUBLE, L1, L2, M1, M2, G, by_hand
from physics import ensemble, load
from physics.model import Array

COPIES, JUDGED = 1000, 20  # one in so many is compared with a far more accurate run
ANGLES, TIMES = np.linspace(1.8, 2.2, COPIES), np.arange(101) / 10
PREDICTABLE = TIMES <= 4  # s
RODS = """
draw.first = { rod = [[0, 0, 0], "upper"] }
draw.second = { rod = ["upper", "lower"] }
[view]
plots = ["coordinates", "theta2-phase"]
"""
Method = Callable[[Array], Array]  # from the upper arm's first angles to the lower arm's angles: copies × times


def _loop(tolerance: float, angles: Array) -> Array:
    solve = partial(solve_ivp, by_hand, TIMES[[0, -1]], method="DOP853", t_eval=TIMES, rtol=tolerance, atol=tolerance)
    return np.array([solve([angle, -0.2, 0, 0]).y[1] for angle in angles])


def _heyoka() -> Method:
    """Compiled, in batches as wide as the processor's vectors."""
    hy: Any = importlib.import_module("heyoka")
    a, b, a_dot, b_dot = hy.make_vars("a", "b", "a_dot", "b_dot")
    sin, cos, width = hy.sin(a - b), hy.cos(a - b), hy.recommended_simd_size()
    first, second = -M2 * L2 * b_dot**2 * sin - (M1 + M2) * G * hy.sin(a), L1 * a_dot**2 * sin - G * hy.sin(b)
    inertia = M1 + M2 * sin**2
    slopes = (
        a_dot,
        b_dot,
        (first - M2 * cos * second) / (L1 * inertia),
        ((M1 + M2) * second - cos * first) / (L2 * inertia),
    )
    solver = hy.taylor_adaptive_batch(
        list(zip((a, b, a_dot, b_dot), slopes, strict=True)), np.zeros((4, width)), tol=1e-12
    )

    def solve(angles: Array) -> Array:
        found = []
        for some in np.resize(angles, (-(-len(angles) // width), width)):
            solver.set_time(0.0)
            solver.state[:] = np.broadcast_arrays(some, -0.2, 0, 0)
            found.append(solver.propagate_grid(TIMES.repeat(width).reshape(-1, width))[-1][:, 1].T)
        return np.vstack(found)[: len(angles)]

    return solve


def _timed(method: Method, angles: Array) -> float:
    began = time.process_time()
    method(angles)
    return time.process_time() - began


def many() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "double.toml").write_text(DOUBLE)
        system = load(path)
    judged = ANGLES[::JUDGED]
    truth = _loop(2.3e-14, judged)

    def ours(angles: Array) -> Array:
        return ensemble(system, TIMES[-1], TIMES[1], theta1=angles)["theta2"]

    def error(method: Method) -> float:
        return float(np.median(abs(method(judged) - truth)[:, PREDICTABLE].max(axis=1)))

    goal = error(ours)
    tolerance = next(one for one in np.logspace(-9, -13, 33) if error(partial(_loop, one)) <= goal)  # the loosest
    loop, rivals = partial(_loop, tolerance), {"heyoka": _heyoka()} if importlib.util.find_spec("heyoka") else {}
    methods: dict[str, Method] = {"`ensemble`": ours, **rivals}
    # In turns, since a machine's speed wanders. The loop does a fifth of the copies in each round.
    rounds = [[_timed(loop, ANGLES[k::5]), *(_timed(one, ANGLES) for one in methods.values())] for k in range(5)]
    looped, *others = np.mean(rounds, axis=0)
    methods = {f"A loop over `solve_ivp`, DOP853 at {tolerance:.0e}": loop, **methods}
    for (name, method), spent in zip(methods.items(), (5 * looped, *others), strict=True):
        yield {
            "Method": name,
            "Error": f"{error(method):.1e} rad",
            "Time": f"{spent:.1f} s",
            "Speed ÷ loop": f"{5 * looped / spent:.0f}",
        }


def cloud() -> Iterator[Row]:
    def play(path: Path) -> tuple[float, float]:
        """Frames a second, and seconds of the motion in each."""
        with (
            blank_page(chromium, "counter.js") as page,
            program(page, "benchmarks.timed", "0", "open", str(path)) as pid,
        ):
            clock = "import('/link/state.js').then(({ state }) => [state.t, Date.now() / 1000])"
            time.sleep(12)  # until it has fanned out
            before, (frames, _), after = page.evaluate(clock), watch(page, pid, WATCH), page.evaluate(clock)
            return frames, (after[0] - before[0]) / (after[1] - before[1])

    with tempfile.TemporaryDirectory() as folder, browser() as chromium:
        paths = {"One double pendulum": Path(folder) / "one.toml", "A cloud of 1,000": Path(folder) / "cloud.toml"}
        for path, layers in zip(paths.values(), ("", ", cloud"), strict=True):
            path.write_text(f'{DOUBLE}{RODS}layers = "upper-trail, lower-trail{layers}"')
        rounds = [[play(path) for path in paths.values()] for _ in range(3)]
    medians = [[statistics.median(values) for values in zip(*runs, strict=True)] for runs in zip(*rounds, strict=True)]
    for name, (frames, speed) in zip(paths, medians, strict=True):
        yield {
            "Shown": name,
            "Frames/s": f"{frames:.1f}",
            "÷ one": f"{frames / medians[0][0]:.2f}",
            "Speed ÷ real time": f"{speed:.2f}",
        }
