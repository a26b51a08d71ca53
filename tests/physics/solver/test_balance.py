"""The last line of defence: a motion that loses a conserved quantity is taken again more finely, or stopped."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest
from scipy.special import erf
from systems import close
from typed import particle

from physics import PrecessWarning, ensemble, lyapunov, simulate
from physics.model import ENERGIES, Column, System, declare


@dataclass(frozen=True, kw_only=True)
class Stepped(System):
    """An oscillator whose potential rises by `rise` over so short a way, at x = 0.5, that long steps miss it."""

    rise: float = declare(0.1, "Rise", "J", (0, 1))
    leak: float = declare(0.0, "Drag that no column accounts for", "kg/s", (0, 1))

    name: ClassVar = "stepped"
    state_names: ClassVar = ("x", "v")
    columns: ClassVar = {"x": Column("x", "m"), "v": Column("v", "m/s"), **ENERGIES}
    WIDTH: ClassVar = 1e-3

    def initial_state(self):
        return np.array([0.0, 1.0])

    def slopes(self, t, state):
        x, v = state
        bump = np.exp(-(((x - 0.5) / self.WIDTH) ** 2)) / (self.WIDTH * math.sqrt(math.pi))
        return v, -x - self.rise * bump - self.leak * v * np.maximum(t - 2, 0) ** 4

    rhs = slopes

    def tabulate(self, t, states):
        x, v = states
        step = (1 + erf((x - 0.5) / self.WIDTH)) / 2
        return {"kinetic": v**2 / 2, "potential": x**2 / 2 + self.rise * step, "dissipated": 0}

    def conserved(self):
        return {"energy": 1.0}


class Unwatched(Stepped):
    def conserved(self):
        return {}


def test_a_force_that_the_stepper_misses_is_found_by_the_energy():
    assert abs(simulate(Unwatched(), 20)["energy"] - 0.5).max() > 0.05
    run = simulate(Stepped(), 20, 0.001)
    close(run["energy"], 0.5, 1e-8)
    close(run["x"].max(), math.sqrt(0.8), 1e-6)


def test_every_copy_is_watched():
    rises = np.array([0, 0.1, 0.2])
    copies = ensemble(Stepped(), 8, 0.001, rise=rises)
    close(copies["energy"], 0.5, 1e-8)
    close(copies["x"].max(axis=1), np.sqrt(1 - 2 * rises), 1e-6)


def test_a_balance_that_no_step_can_hold_stops_the_run_before_any_wrong_row():
    with pytest.raises(ValueError, match="the energy balance is lost") as caught:
        simulate(Stepped(rise=0, leak=1), 5)
    assert 2 <= caught.value.t < 2.1
    close(caught.value.run["energy"], 0.5, 2e-8)


def test_it_stops_only_the_copy_that_loses_it():
    with pytest.warns(PrecessWarning, match="the energy balance is lost"):
        copies = ensemble(Stepped(rise=0), 5, 1, leak=[0, 1])
    close(copies["x"][0], np.sin(np.arange(6)), 1e-9)
    assert np.isnan(copies["x"][1]).tolist() == [False] * 3 + [True] * 3


@pytest.mark.long
def test_it_stops_an_exponent():
    with pytest.raises(ValueError, match="the energy balance is lost"):
        lyapunov(Stepped(rise=0, leak=1), 50)


def test_copies_and_exponents_meet_a_stiff_floor():
    ball = particle("9.81 x + 1e8 min(x, 0)^2 / 2")
    heights = np.array([0.5, 1, 2])
    close(ensemble(ball, 3, 0.5, x=heights)["energy"], 9.81 * heights[:, None] * np.ones(7), 1e-8)
    assert lyapunov(ball, 100).time is None  # one degree of freedom has no chaos
