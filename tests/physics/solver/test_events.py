"""Events in general: impacts, kicks at set times, and crossings that are looked for afterwards."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest
from systems import close

from physics import simulate
from physics.analysis.history_window import HistoryWindow
from physics.model import Column, Event, System, Wall, declare
from physics.solver.trajectory import Trajectory


@dataclass(frozen=True, kw_only=True)
class Ball(System):
    """It is dropped from 1 m, and has no rate but that of its fall."""

    restitution: float = declare(0.5, "Restitution")

    name: ClassVar = "ball"
    state_names: ClassVar = ("z", "v")
    columns: ClassVar = {"z": Column("Height", "m")}

    def initial_state(self):
        return np.array([1, 0])

    def rhs(self, t, state):
        return state[1], -2

    def events(self):
        return [Wall("z", direction=-1, speed="v", jump=lambda state: state * [0, -self.restitution])]


@dataclass(frozen=True, kw_only=True)
class Kicked(System):
    """A free particle, driven from rest by cos t and kicked once a second. One column depends on time."""

    name: ClassVar = "kicked"
    state_names: ClassVar = ("v",)
    columns: ClassVar = {"v": Column("Speed", "m/s"), "drive": Column("Drive", "N")}

    def initial_state(self):
        return np.zeros(1)

    def rhs(self, t, state):
        return [math.cos(t)]

    def tabulate(self, t, states):
        return {"drive": np.cos(t)}

    def events(self):
        return [Event(lambda rows: math.sin(math.pi * (rows["t"] - 0.5)), jump=lambda state: state + 1)]


def test_a_ball_bounces_when_galileo_says():
    close(Trajectory(Ball()).jump_times(0, 2.9), [1, 2, 2.5, 2.75, 2.875], 1e-12)


def test_bounces_without_end_are_an_error_and_not_a_hang():
    with pytest.raises(ValueError, match="events pile up without end at t = 3 s"):
        simulate(Ball(), 4, 1)


def test_each_kick_comes_once_and_a_column_may_depend_on_time():
    run = simulate(Kicked(), 50, 1)
    close([run["v"], run["drive"]], [np.sin(run["t"]) + run["t"], np.cos(run["t"])], 1e-11)


@pytest.mark.parametrize(("direction", "sixths"), [(0, [10, 14, 22]), (1, [10, 22]), (-1, [2, 14])])
def test_a_measurement_finds_crossings_either_way(direction, sixths):
    times = HistoryWindow(Trajectory(Kicked()), 13).event_times(Event("drive", 0.5, direction), 3)
    close(times, np.array(sixths) * math.pi / 6, 1e-8)
