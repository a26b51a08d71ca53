"""A free mass needs no built-in force, so its diagram and its impulses must account for all of its motion."""

import numpy as np
import pytest
from systems import close
from test_random_scenes import scene

from physics import define, simulate
from physics.typed.interface import ForceKind, describe, evaluate, free_bodies, impulses, position, velocity


@pytest.mark.parametrize("seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.long) for seed in range(3, 24))])
def test_the_forces_and_the_impulses_change_the_momenta(seed):
    system = define(**scene(seed))
    run, bodies = simulate(system, 3, 0.25), describe(type(system)).bodies
    for k in range(len(run["t"])):
        now = {name: run[name].item(k) for name in system.columns}
        for diagram in free_bodies(system, now, bodies).values():
            assert ForceKind.CONSTRAINT not in {force.kind for force in diagram.forces}
    impacts = [event for event in run.events if event.name.endswith("_closes")][:6]
    assert impacts
    for _, _, _, before, after in impacts:
        found = impulses(system, before, after)
        for name, body in bodies.items():
            own, (mass,) = [one for one in found if one.mass == name], evaluate(system, [body.mass], before)
            speeds = [velocity(system.derive(now), name) for now in (before, after)]
            spins = [evaluate(system, body.angular_momentum, now) for now in (before, after)]
            moments = [np.cross(one.at - position(before, name), one.vector) for one in own]
            close(sum((one.vector for one in own), np.zeros(3)), mass * (speeds[1] - speeds[0]), 1e-5)
            close(sum(moments, np.zeros(3)), spins[1] - spins[0], 1e-5)
