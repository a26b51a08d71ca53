"""A motion that follows the steps of another differs from it only by its values, and not by the solver's error."""

import numpy as np

from physics import define
from physics.solver.trajectory import StepPlan, Trajectory


def test_two_events_at_one_instant_do_not_put_it_out_of_step():
    """The drag and the friction both reverse at each turn. The mass cancels, so it may change nothing."""
    system = define(
        coordinates={"x": 0.9},
        constants={"m": 0.2},
        kinetic="m x_dot^2 / 2",
        potential="-13 m cos(x)",
        dissipation="0.05 m abs(x_dot)^3 / 3",
        contacts={"axle": {"normal": "m", "slip": "x_dot", "friction": 0.02}},
    )
    times, plan = np.linspace(0, 10, 50), StepPlan()
    first = Trajectory(system, 1e-8, plan=plan).sample(times)["x"]
    for mass in (0.2 + 1e-9, 0.2 + 1e-7, 0.21):
        follower = Trajectory(system.changed(m=mass), 1e-5, like=Trajectory(system), plan=plan.copy())
        assert abs(follower.sample(times)["x"] - first).max() < 1e-11
