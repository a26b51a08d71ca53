"""The one finder of crossings misses no graze, whether it looks for an event, a wall, a section or a measurement."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest
from systems import close

from physics import define, section
from physics.analysis import first_crossing
from physics.analysis.history_window import HistoryWindow
from physics.model import Column, Event, System, Wall
from physics.solver.crossings import bracket, locate
from physics.solver.trajectory import Trajectory

LEVELS = [0.9999, 1 - 1e-7, 1 - 1e-10]


def sine(*events):
    @dataclass(frozen=True, kw_only=True)
    class Sine(System):
        name: ClassVar = "sine"
        state_names: ClassVar = ("x", "v")
        columns: ClassVar = {"x": Column("Place", "m")}

        def initial_state(self):
            return np.array([0.0, 1.0])

        def rhs(self, t, state):
            return state[1], -state[0]

        def events(self):
            return events

    return Sine()


def rising_through(level):
    return math.asin(level) + math.tau * np.arange(16)


def blur(level):
    """The error in time (s) that an error of 2e-12 in x makes, where the sine passes this level."""
    return 2e-12 / math.sqrt(1 - level**2)


def found_in(function, since, until):
    def signal(_, t):
        return function(t)

    return locate(signal, bracket(signal, np.array([since]), np.array([until])))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("quantity", ["x", lambda values: math.tan(math.atan(values["x"]))])
def test_an_event_fires_at_every_graze(level, quantity):
    close(Trajectory(sine(Event(quantity, level, 1))).jump_times(0, 100), rising_through(level), blur(level))
    assert len(Trajectory(sine(Event(quantity, level))).jump_times(0, 100)) == 32


def test_a_level_just_out_of_reach_is_never_crossed():
    assert Trajectory(sine(Event("x", 1 + 1e-10))).jump_times(0, 100) == []


@pytest.mark.parametrize("level", LEVELS)
def test_a_wall_is_hit_at_every_graze(level):
    wall = Wall("x", level, 1, speed="v", jump=lambda state: np.array([level, -state[1]]))
    rise = math.asin(level)
    close(Trajectory(sine(wall)).jump_times(0, 95), rise + (math.pi + 2 * rise) * np.arange(15), 20 * blur(level))


@pytest.mark.parametrize("level", LEVELS)
def test_a_measurement_and_a_pause_find_every_graze(level):
    trajectory = Trajectory(sine())
    close(HistoryWindow(trajectory, 100).event_times(Event("x", level, 1), 20), rising_through(level), blur(level))
    close(first_crossing.time_of_level(trajectory, "x", level), math.asin(level), blur(level))


@pytest.mark.parametrize("level", LEVELS)
def test_a_section_has_every_graze(level):
    spring = define(coordinates={"x": {"value": 0, "rate": 1}}, kinetic="x_dot^2 / 2", potential="x^2 / 2")
    close(section(spring, 100, f"x = {level!r}")["t"], rising_through(level), blur(level))


def test_random_clusters_of_roots_are_all_found():
    random = np.random.default_rng(5)
    for _ in range(100):
        roots = random.uniform(0.1, 0.6) + np.cumsum(10 ** random.uniform(-7, -1.2, random.integers(1, 6)))
        scale = 10 ** random.uniform(-100, 100)
        times, jumps = found_in(lambda t, r=roots, s=scale: s * np.prod(t[:, None] - r, axis=1) * np.exp(t), 0.0, 1.0)
        close(times, roots, 1e-12)
        assert not jumps.any()


def test_a_jump_across_zero_is_located_and_marked():
    times, jumps = found_in(lambda t: np.where(t < 0.3, -1, 1e6), 0.0, 1.0)
    close(times, [0.3], 1e-12)
    assert jumps.all()


def test_a_start_at_zero_is_no_crossing_but_a_prompt_return_is():
    close(found_in(lambda t: t * (1e-9 - t), 0.0, 1.0)[0], [1e-9], 1e-20)


def test_pure_noise_costs_only_a_few_searches():
    random, samples = np.random.default_rng(1), []

    def noise(_, t):
        samples.append(len(t))
        return random.normal(size=len(t))

    bracket(noise, np.arange(10.0), np.arange(10.0) + 1)
    assert sum(samples) < 2000
