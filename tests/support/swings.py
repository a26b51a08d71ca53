"""Look-alikes of a lab's files, made by SciPy from a pendulum whose values are known."""

import base64
from functools import cache

import numpy as np
from scipy.integrate import solve_ivp

LENGTH, DRAG, START, ZERO, NOISE = 0.62, 0.11, 0.7, 0.03, 0.004  # m, 1/s, rad, rad, rad
FIRST_TIME = 12.0  # s, on the file's clock


@cache
def swing(duration=8.0, rate=30):
    """The file's times, the measured angles and the true turning rates."""

    def slopes(_, state):
        return state[1], -9.81 / LENGTH * np.sin(state[0]) - DRAG * state[1]

    t = np.arange(round(duration * rate) + 1) / rate
    angle, turning = solve_ivp(slopes, (0, t[-1]), (START, 0), "DOP853", t, rtol=1e-10, atol=1e-12).y
    return t + FIRST_TIME, angle + ZERO + np.random.default_rng(1).normal(0, NOISE, len(t)), turning


def table(header, *columns, separator=","):
    rows = (separator.join(f"{value:.6f}" for value in row) for row in zip(*columns, strict=True))
    return "\n".join([separator.join(header), *rows]) + "\n"


def swing_file(**options):
    t, angle, _ = swing(**options)
    return table(["t (s)", "angle (deg)"], t, np.degrees(angle))


def settle(viewer):
    """Take frames, with no time passing, until the lab has nothing left to compute."""
    viewer.settle()
    while viewer.session.has_lab or viewer.session.data_read is not None:
        if not (viewer.session.bench.busy or viewer.session.bench.ready):
            break
        viewer.frames(1, 0)
    viewer.frames(1, 0)


def drop(viewer, text, name="swing.csv"):
    viewer.send("open", [name, base64.b64encode(text.encode()).decode()])
    settle(viewer)


def use(viewer, kind, name, value=None):
    viewer.use(kind, name, value)
    settle(viewer)
