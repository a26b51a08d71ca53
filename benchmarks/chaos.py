"""A thousand double pendulums: the time to compute them, and the frames with which they play."""

import importlib
import importlib.util
import math
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.integrate import solve_ivp

from benchmarks.frame_rate import play
from benchmarks.rig import Row, browser, column_medians, processor_time
from benchmarks.typed import DOUBLE_PENDULUM, double_pendulum_accelerations, double_pendulum_rhs
from physics import ensemble, load
from physics.model import Array

COPIES = 1000
CHECK_EVERY = 20  # One copy in this many is compared with a far more accurate run.
ROUNDS = 5
ANGLES = np.linspace(1.8, 2.2, COPIES)  # rad, the upper arm's starting angle in each copy
TIMES = np.arange(101) / 10  # s
PREDICTABLE = TIMES <= 4  # After 4 s, chaos has magnified the errors too much to compare them.
RODS = """
draw.first = { rod = [[0, 0, 0], "upper"] }
draw.second = { rod = ["upper", "lower"] }
[view]
plots = ["coordinates", "theta2-phase"]
"""

# A method takes the upper arm's starting angles. It returns the lower arm's angle, with a row for each copy.
Method = Callable[[Array], Array]


def _loop(tolerance: float, angles: Array) -> Array:
    """Integrate the copies one after another with `solve_ivp`."""
    solve = partial(
        solve_ivp, double_pendulum_rhs, TIMES[[0, -1]], method="DOP853", t_eval=TIMES, rtol=tolerance, atol=tolerance
    )
    return np.array([solve([angle, -0.2, 0, 0]).y[1] for angle in angles])


def _heyoka() -> Method:
    """Compile the equations with heyoka, which integrates as many copies at once as the processor's vectors hold."""
    hy: Any = importlib.import_module("heyoka")
    state = hy.make_vars("theta1", "theta2", "theta1_dot", "theta2_dot")
    _, _, theta1_dot, theta2_dot = state
    derivatives = theta1_dot, theta2_dot, *double_pendulum_accelerations(state, hy)
    width = hy.recommended_simd_size()
    solver = hy.taylor_adaptive_batch(list(zip(state, derivatives, strict=True)), np.zeros((4, width)), tol=1e-12)

    def solve(angles: Array) -> Array:
        found = []
        batches = math.ceil(len(angles) / width)
        for batch in np.resize(angles, (batches, width)):  # The last batch is filled up with repeats.
            solver.set_time(0.0)
            solver.state[:] = np.broadcast_arrays(batch, -0.2, 0, 0)
            *_, states = solver.propagate_grid(TIMES.repeat(width).reshape(-1, width))
            found.append(states[:, 1].T)
        return np.vstack(found)[: len(angles)]

    return solve


def ensemble_speed() -> Iterator[Row]:
    """Compare `ensemble` with a loop over `solve_ivp` that is as accurate, and with heyoka if it is installed."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "double.toml"
        path.write_text(DOUBLE_PENDULUM)
        system = load(path)
    checked = ANGLES[::CHECK_EVERY]
    reference = _loop(2.3e-14, checked)  # This is the tightest tolerance that SciPy accepts.

    def ours(angles: Array) -> Array:
        return ensemble(system, TIMES[-1], TIMES[1], theta1=angles)["theta2"]

    def error(method: Method) -> float:
        return float(np.median(abs(method(checked) - reference)[:, PREDICTABLE].max(axis=1)))

    goal = error(ours)
    loosest = next(tolerance for tolerance in np.logspace(-9, -13, 33) if error(partial(_loop, tolerance)) <= goal)
    loop_name = f"A loop over `solve_ivp`, DOP853 at {loosest:.0e}"
    methods: dict[str, Method] = {loop_name: partial(_loop, loosest), "`ensemble`": ours}
    if importlib.util.find_spec("heyoka"):
        methods["heyoka"] = _heyoka()

    # The methods take turns, since a machine's speed wanders. The slow loop does only part of the copies in each round.
    seconds = dict.fromkeys(methods, 0.0)
    for turn in range(ROUNDS):
        for name, method in methods.items():
            if name == loop_name:
                seconds[name] += processor_time(partial(method, ANGLES[turn::ROUNDS]))
            else:
                seconds[name] += processor_time(partial(method, ANGLES)) / ROUNDS
    for name, method in methods.items():
        yield {
            "Method": name,
            "Error": f"{error(method):.1e} rad",
            "Time": f"{seconds[name]:.1f} s",
            "Speed ÷ loop": f"{seconds[loop_name] / seconds[name]:.0f}",
        }


def cloud() -> Iterator[Row]:
    """Compare the frame rate and the speed of a cloud of a thousand with those of one double pendulum."""
    single_text = f'{DOUBLE_PENDULUM}{RODS}layers = "upper-trail, lower-trail"'
    cloud_text = f'{DOUBLE_PENDULUM}{RODS}layers = "upper-trail, lower-trail, cloud"'
    single_runs, cloud_runs = [], []
    with tempfile.TemporaryDirectory() as folder, browser() as chromium:
        single_path, cloud_path = Path(folder) / "one.toml", Path(folder) / "cloud.toml"
        single_path.write_text(single_text)
        cloud_path.write_text(cloud_text)
        for _ in range(3):
            single_runs.append(play(chromium, "open", str(single_path)))
            cloud_runs.append(play(chromium, "open", str(cloud_path)))
    single_frames, _ = column_medians(single_runs)
    for name, runs in {"One double pendulum": single_runs, "A cloud of 1,000": cloud_runs}.items():
        frames, speed = column_medians(runs)
        yield {
            "Shown": name,
            "Frames/s": f"{frames:.1f}",
            "÷ one": f"{frames / single_frames:.2f}",
            "Speed ÷ real time": f"{speed:.2f}",
        }
