"""Makes the simulated data of the lab lesson with SciPy, from an equation that is written out here.

Run this file to print the rows of physics/course/lab-pendulum.toml again.
"""

import math

import numpy as np
from scipy.integrate import solve_ivp

LENGTH, QUADRATIC_DRAG, START = 0.743, 0.1, math.radians(50)  # m, a pure number, rad
NOISE = math.radians(0.25)
TIMES = np.arange(301) / 25  # s


def angles(length, linear, quadratic, start, rate=0.0):
    def slopes(t, y):
        return y[1], -9.81 / length * math.sin(y[0]) - linear * y[1] - quadratic * abs(y[1]) * y[1]

    return solve_ivp(slopes, (0, TIMES[-1]), (start, rate), "DOP853", TIMES, rtol=1e-10, atol=1e-12).y[0]


def measured():
    noise = np.random.RandomState(2).normal(0, NOISE, len(TIMES))  # NumPy never changes this generator's stream.
    return np.round(angles(LENGTH, 0, QUADRATIC_DRAG, START) + noise, 4)


if __name__ == "__main__":
    for t, angle in zip(TIMES, measured(), strict=True):
        print(f"{t:g},{angle:g}")
