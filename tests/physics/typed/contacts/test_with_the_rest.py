"""Contacts beside the rest of Precess: the built-in disk, the theory, and the rewind."""

import numpy as np
import pytest
from contacts import assert_lawful, ball, block, on_floor, planar_body

from physics import Disk, define, predict, simulate
from physics.solver.trajectory import Trajectory


def typed_disk(disk):
    names = "disk_mass", "radius", "bob_mass", "stiffness", "rest_length", "damping"
    hub, rim = disk.limits
    return define(
        coordinates={
            "r": {"value": float(disk.r0), "rate": disk.r_dot0},
            "theta": {"value": disk.theta0, "rate": disk.theta_dot0},
        },
        constants={name: float(getattr(disk, name)) for name in names},
        kinetic="(disk_mass radius^2 / 2 + bob_mass r^2) theta_dot^2 / 2 + bob_mass r_dot^2 / 2",
        potential="stiffness (r - rest_length)^2 / 2",
        dissipation="damping r_dot^2 / 2",
        contacts={
            "hub": {"gap": f"r - {hub}", "restitution": disk.restitution},
            "rim": {"gap": f"{rim} - r", "restitution": disk.restitution},
        },
    )


@pytest.mark.parametrize(
    "disk",
    [
        *map(Disk().preset, ("elastic-rim", "inelastic-rim", "bouncing-to-rest")),
        Disk(r_dot0=-8, restitution=0.9, damping=0.1),
    ],
    ids=["elastic", "inelastic", "to rest", "hub and rim"],
)
def test_the_typed_disk_with_its_rim_moves_as_the_built_in_one(disk):
    built_in, typed = simulate(disk, 15, 0.1), simulate(typed_disk(disk), 15, 0.1)
    assert_lawful(typed)
    assert built_in["impacts"][-1] > 0
    for name in ("r", "r_dot", "theta", "theta_dot", "energy"):
        assert typed[name] == pytest.approx(built_in[name], rel=1e-9, abs=1e-9), name
    assert typed["p_theta"] == pytest.approx(predict(typed.system)["constant_p_theta"], rel=1e-10)


def thrown(**contact):
    return ball(
        coordinates={"x": {"value": 0, "rate": 2}, "z": 1},
        points={"ball": {"mass": 3, "at": ["x", 0, "z"]}},
        contacts={"floor": {"gap": "z", "restitution": 1} | contact},
    )


@pytest.mark.parametrize(
    ("contact", "cyclic", "keeps_energy"),
    [
        ({}, ["x"], True),
        ({"restitution": 0.5}, ["x"], False),
        ({"slip": "x_dot", "friction": 0.2}, [], False),
        ({"gap": "(4 z - 3 x) / 5"}, [], True),
        ({"gap": "z - sin(t) / 9"}, ["x"], False),
    ],
    ids=["smooth", "inelastic", "rough", "sloping", "shaken"],
)
def test_theory_names_just_the_quantities_that_a_contact_leaves_conserved(contact, cyclic, keeps_energy):
    system = thrown(**contact)
    theory, run = predict(system), simulate(system, 3, 0.1)
    assert (list(theory["cyclic"]), theory["hamiltonian_conserved"]) == (cyclic, keeps_energy)
    assert (np.ptp(run["p_x"]) < 1e-10, np.ptp(run["hamiltonian"]) < 1e-9) == (bool(cyclic), keeps_energy)


@pytest.mark.parametrize(
    "system",
    [
        ball(0.5, 1, potential="50 (z - 0.1)^2"),
        block(0.2, potential="(x - 1)^2 / 2"),
    ],
    ids=["a wall in its swing", "dry friction"],
)
def test_theory_claims_no_mode_or_period_that_a_contact_breaks(system):
    theory = predict(system)
    assert [theory[name] for name in ("normal_frequencies", "period", "equilibrium")] == [None] * 3


def test_a_rewind_is_exact_through_impacts_and_slips():
    corners = {"left": (-0.5, 0), "right": (0.5, 0)}
    rod = planar_body(corners, {name + "_end": on_floor(name, 0.4, 0.6) for name in corners}, (0, 1, 0.4), 1 / 12)
    times = np.linspace(0, 12, 49)
    forward, trajectory = simulate(rod, 12, 0.25), Trajectory(rod)
    assert forward["left_end_impacts"][-1] > 10 and forward["left_end_normal"][-1] == pytest.approx(0.5)
    trajectory.sample([12])
    trajectory.forget()
    backward = trajectory.sample(times[::-1])
    for name in ("x", "z", "a", "a_dot", "left_end_normal", "right_end_impacts", "dissipated"):
        assert np.array_equal(backward[name][::-1], forward[name]), name
