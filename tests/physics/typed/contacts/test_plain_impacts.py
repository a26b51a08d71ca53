"""The impacts that are carried out for many copies at once agree with those that are carried out one by one."""

import numpy as np
import pytest
from contacts import ball, on_floor, planar_body

from physics import define, simulate
from physics.typed.dynamics.contacts.changes import Change
from physics.typed.dynamics.contacts.plain_impacts import after_plain_impacts
from physics.typed.dynamics.contacts.smooth import contacts_of

ENDS = {"left": (-1, 0), "right": (1, 0)}


def rod(angle=0.4, friction=None):
    return planar_body(ENDS, {f"{end}_end": on_floor(end, friction, 0.8) for end in ENDS}, (0, 1, angle), 1 / 3)


def at_first_impact(system):
    """The arguments of `after_plain_impacts`, for two copies that are both about to have the system's first impact."""
    run = simulate(system, 3, 3)
    jump, mode = run._trajectory.jumps(0, 3)[0], system.mode()
    spent = mode.switches(jump.t, jump.before)[0] <= 0
    return contacts_of(system).setting, np.full(2, jump.t), np.tile(jump.before, (2, 1)).T, np.tile(spent, (2, 1)).T


@pytest.mark.parametrize(
    "system",
    [
        ball(restitution=0.7),
        ball(restitution="0.9 - 0.1 z_dot^2 / (1 + z_dot^2)", gap="z - 0.3 sin(5 t)"),
        rod(),
        define(
            coordinates={"q": 1},
            hamiltonian="p_q^2 / 6 + 9 q",
            contacts={"floor": {"gap": "2 q - t / 3", "restitution": 1}},
        ),
    ],
    ids=["ball", "moving floor", "rod", "hamiltonian"],
)
def test_a_plain_impact_has_the_same_result_either_way(system):
    setting, t, states, spent = at_first_impact(system)
    after, is_done = after_plain_impacts(setting, t, states, spent)
    change = Change(setting, t[0], states[:, 0], np.flatnonzero(spent[:, 0]).tolist())
    change.carry_out()
    assert is_done.all() and after[:, 1] == pytest.approx(change.state, abs=1e-13)


@pytest.mark.parametrize(
    "system",
    [ball(restitution=0), ball(restitution=1e-4), rod(angle=0), rod(friction=0.2)],
    ids=["inelastic", "tiny bounce", "two at once", "friction"],
)
def test_any_other_impact_is_left_alone(system):
    setting, t, states, spent = at_first_impact(system)
    after, is_done = after_plain_impacts(setting, t, states, spent)
    assert not is_done.any() and (after == states).all()
