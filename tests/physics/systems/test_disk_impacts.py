"""The disk's impacts, against a bob on a disk that does not turn: a harmonic oscillator with a wall."""

import math

import numpy as np
import pytest
from systems import close

from physics import Disk, simulate
from physics.disk import modes

STILL = {"theta_dot0": 0, "stiffness": 50, "bob_mass": 2}  # ω = 5 rad/s
PRESSED = {"disk_mass": 10, "stiffness": 5, "theta_dot0": 4, "r0": 1.3, "r_dot0": 0}


@pytest.mark.parametrize("depth", np.geomspace(1e-10, 1e-2, 17))
@pytest.mark.parametrize("side", [1, -1])
def test_no_graze_is_missed_and_no_miss_is_hit(depth, side):
    def run(amplitude):
        relaxed = 1 + 0.1 * side
        return simulate(Disk(**STILL, rest_length=relaxed, r_dot0=5 * side * amplitude, restitution=0), 0.6, 0.6)

    hit = run(0.7 + depth)
    assert hit["impacts"][-1] == 1 and run(0.7 - depth)["impacts"][-1] == 0
    assert hit["dissipated"][-1] == pytest.approx(25 * ((0.7 + depth) ** 2 - 0.49), abs=1e-10)


def test_an_impact_is_located_exactly():
    when = math.asin(0.6 / 0.8) / 5
    rows = simulate(Disk(**STILL, rest_length=1.2, r_dot0=4, restitution=0.5), 0).at([when - 1e-11, when + 1e-11])
    speed = 4 * math.cos(5 * when)
    close(rows["r_dot"], [speed, -speed / 2], 1e-9)


def test_after_an_inelastic_impact_the_bob_only_touches():
    run = simulate(Disk(**STILL, rest_length=1.2, r_dot0=4, restitution=0), 200, 1)
    close(run["r"][1:], 1.2 + 0.6 * np.cos(5 * run["t"][1:] - math.asin(0.75)), 1e-8)
    assert run["impacts"][-1] == 1


@pytest.mark.parametrize("losses", [{"restitution": e} for e in (0, 0.5, 0.95)] + [{"damping": 3}])
def test_bouncing_ends_in_rest(losses):
    run = simulate(Disk(**PRESSED, **losses), 60, 0.05)
    assert (run["r"][-1], run["r_dot"][-1]) == (1.8, 0) and run["r"].max() == 1.8
    assert np.ptp(run["energy"] + run["dissipated"]) < 1e-9 * run["energy"][0]


def test_chatter_follows_the_bounces_that_it_stands_for(monkeypatch):
    disk = Disk(**{**PRESSED, "r0": 1.8 - 2e-6}, damping=2, restitution=0.9995)
    averaged = simulate(disk, 0.5, 0.01)
    monkeypatch.setattr(modes, "CHATTER", 0)
    one_by_one = simulate(disk, 0.5, 0.01)
    assert one_by_one["impacts"][-1] > 500 and abs(averaged["impacts"][-1] - one_by_one["impacts"][-1]) <= 1
    for column in ("r", "theta"):
        close(averaged[column], one_by_one[column], 1e-8)
    # The loss is a staircase and its average a ramp. They differ by less than the first and tallest stair.
    stair = (1 - disk.restitution**2) * one_by_one.at(one_by_one._trajectory.jump_times(0, 0.5)[:1])["r_dot"][0] ** 2
    close(averaged["dissipated"], one_by_one["dissipated"], disk.bob_mass * stair / 2)
    assert averaged._trajectory.jump_times(0, 0.5) == one_by_one._trajectory.jump_times(0, 0.5)[:1]


def test_a_start_on_a_stop():
    assert set(simulate(Disk(**{**PRESSED, "r0": 1.8}), 2)["r"]) == {1.8}
    leaving = simulate(Disk(**STILL, r0=1.8, r_dot0=0, rest_length=1.1), 1)
    close(leaving["r"], 1.1 + 0.7 * np.cos(5 * leaving["t"]), 1e-9)
    outward = simulate(Disk(**STILL, r0=1.8, r_dot0=1), 0.01)
    assert outward["r_dot"][0] == 1 and outward["r_dot"][1] < -1


def test_defaults_follow_the_radius_and_a_shrinking_disk_carries_the_bob():
    assert Disk(radius=3).rest_length == Disk().changed(radius=3).rest_length == 1.5
    assert Disk(rest_length=1).changed(radius=3).rest_length == 1
    assert Disk(r0=1.7).changed(radius=1).r0 == 0.8
    with pytest.raises(ValueError, match=r"r0 = 1.7 .* from 0.2 to 0.8 m"):
        Disk().changed(radius=1, r0=1.7)
