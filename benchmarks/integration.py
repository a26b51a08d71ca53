"""The integrator's speed and accuracy."""

import math
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.integrate import solve_ivp

from benchmarks.rig import Row, best_time
from physics import Body, Disk, ExactTop, Pendulum, TippeTop, Top, load, simulate
from physics.model import Array, System, capabilities
from physics.solver.balance import drift
from scenes.declare.timing import pace_of
from scenes.files.export import Output, csv_stream

FAST_TOP = Top.preset("fast")
TIMES = np.arange(6001) / 100  # s


def _tilt_by_solve_ivp(**options: Any) -> Array:
    """The fast top's tilt at `TIMES`, from its equations in Euler angles as a student would write them."""
    (i1, i3), torque = FAST_TOP.moments, FAST_TOP.mass * FAST_TOP.gravity * FAST_TOP.distance

    def rhs(_: float, state: Array) -> list[float]:
        theta, _, _, theta_dot, phi_dot, psi_dot = state.tolist()
        sin, cos = math.sin(theta), math.cos(theta)
        axial = i3 * (psi_dot + phi_dot * cos)
        theta_ddot = sin * (phi_dot**2 * cos + (torque - axial * phi_dot) / i1)
        phi_ddot = theta_dot * (axial / i1 - 2 * phi_dot * cos) / sin
        return [theta_dot, phi_dot, psi_dot, theta_ddot, phi_ddot, phi_dot * theta_dot * sin - phi_ddot * cos]

    return solve_ivp(rhs, (0, 60), [FAST_TOP.theta0, 0, 0, 0, 0, FAST_TOP.spin], t_eval=TIMES, **options).y[0]


def against_solve_ivp() -> Iterator[Row]:
    """Compare the time and the error of 60 s of the fast top with those of `solve_ivp`, at several tolerances."""
    exact = ExactTop(FAST_TOP).theta(TIMES)

    def error(tilt: Callable[[], Array]) -> float:
        return float(abs(tilt() - exact).max())

    def ours() -> Array:
        return simulate(FAST_TOP, 60, 0.01)["theta"]

    methods = {"Precess": ours}
    tolerances = iter(np.logspace(-8, -13.5, 23))
    for label, goal in (("to 1e-9 rad", 1e-9), ("as accurate as Precess", error(ours))):
        for tolerance in tolerances:  # Find the loosest tolerance that meets the goal.
            theirs = partial(_tilt_by_solve_ivp, method="DOP853", rtol=tolerance, atol=tolerance)
            if error(theirs) <= goal:
                break
        methods[f"Euler angles, DOP853, {label} (tolerance {tolerance:.0e})"] = theirs
    methods["Euler angles, `solve_ivp`'s defaults"] = _tilt_by_solve_ivp
    costs = {label: best_time(tilt) for label, tilt in methods.items()}
    for label, tilt in methods.items():
        yield {
            "Method": label,
            "Greatest error in tilt": f"{error(tilt):.1e} rad",
            "Time ÷ Precess": f"{costs[label] / costs['Precess']:.2f} ({costs[label]:.2f} s)",
        }


def scaling() -> Iterator[Row]:
    """Show how the time and the memory grow when ten times the duration is written as CSV."""
    for system in (Top(), Disk(), Pendulum()):

        def stream(duration: float, system: Any = system) -> None:
            for _ in csv_stream(system, Output(duration)):
                pass

        seconds, peaks = [], []
        for duration in (60, 600):
            seconds.append(best_time(partial(stream, duration), 2))
            tracemalloc.start()
            stream(duration)
            peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
            tracemalloc.stop()
        yield {
            "System": system.name,
            "Time, 600 s ÷ 60 s": f"{seconds[1] / seconds[0]:.1f}",
            "Peak memory, 600 s ÷ 60 s": f"{peaks[1] / peaks[0]:.1f} ({peaks[1]:.0f} MB)",
        }


def one_hour() -> Iterator[Row]:
    """Find the greatest drift of each conserved quantity in an hour on the screen, as a fraction of its scale."""
    cases: dict[type[System], tuple[str, ...]] = {
        Top: ("cusps", "fast"),
        Disk: ("skater", "elastic-rim"),
        Pendulum: ("gentle-swing", "chaos"),
        Body: ("t-handle-flip", "lopsided-top"),
        TippeTop: ("turns-over", "no-friction"),
        type(load("double-pendulum")): ("chaos",),
        type(load("hoop")): ("off-centre",),
        type(load("orbit")): ("ellipse",),
    }
    for kind, presets in cases.items():
        for preset in presets:
            system = kind.preset(preset)
            second = pace_of(system).seconds  # how much of the motion (s) plays in a second on the screen
            run = simulate(system, 3600 * second, 0.37 * second)
            drifts = {name: abs(drift(system, run, name)).max() for name in capabilities.conserved(system)}
            energy = drifts.pop("energy")
            momenta = f"{max(drifts.values()):.0e}" if drifts else "none conserved"
            yield {"Preset": f"{system.name}, {preset}", "Energy": f"{energy:.0e}", "Momenta": momenta}
