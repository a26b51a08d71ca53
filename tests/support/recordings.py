"""Simulated recordings for the fits' tests. They come from closed forms or from SciPy, and never from our solver."""

import math

import numpy as np
from scipy.integrate import solve_ivp

G = 9.81


def integrated(slope, start, t):
    return solve_ivp(slope, (0, t[-1]), start, "DOP853", t, rtol=1e-12, atol=1e-14).y


def pendulum(t, length, drag, angle, rate=0.0, quadratic=0.0):
    """The angle and its rate."""

    def slope(_, y):
        return y[1], -G / length * math.sin(y[0]) - (drag + quadratic * abs(y[1])) * y[1]

    return integrated(slope, (angle, rate), t)


def double_pendulum(t, l1, l2, m2, angles):
    """Both angles, from rest, with an upper mass of 1 kg."""

    def slope(_, y):
        a, b, u, v = y
        cos, sin = math.cos(a - b), math.sin(a - b)
        masses = [[(1 + m2) * l1, m2 * l2 * cos], [l1 * cos, l2]]
        forces = [-m2 * l2 * v * v * sin - (1 + m2) * G * math.sin(a), l1 * u * u * sin - G * math.sin(b)]
        return u, v, *np.linalg.solve(masses, forces)

    return integrated(slope, (*angles, 0, 0), t)[:2]


def bouncing(t, height, restitution, gravity):
    """The height of a ball that is dropped at t = 0."""
    speed = math.sqrt(2 * gravity * height)
    since, heights = speed / gravity, np.maximum(height - gravity * t**2 / 2, 0)
    while speed > 1e-6:
        speed *= restitution
        heights = np.maximum(heights, speed * (t - since) - gravity * (t - since) ** 2 / 2)
        since += 2 * speed / gravity
    return heights


def noisy(values, deviation, seed=1):
    return values + np.random.default_rng(seed).normal(0, deviation, np.shape(values))


def wrapped(angles):
    return (angles + math.pi) % math.tau - math.pi


def assert_finds(result, **truth):
    """Each value is within four of its own standard deviations, and those are under 5% of it or of one SI unit."""
    for name, value in truth.items():
        assert abs(result.values[name] - value) < 4 * result.uncertainties[name], (name, result)
        assert result.uncertainties[name] < 0.05 * (abs(value) or 1), (name, result)
