"""Modes, events that end a motion, and the outcome of a run: for one motion and for a batch."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest
from systems import close

from physics import Disk, TippeTop, ensemble, lyapunov, section, simulate
from physics.model import Column, Event, Mode, StateLayout, System, Transition, declare
from physics.model.capabilities import Conserves, HasEvents, HasRates, Vectorised

STATE = StateLayout(height="z", speed="v")


class Burning(Mode):
    def slopes(self, t, state):
        return STATE.view(state).speed, self.system.thrust - 10

    def rhs(self, t, state):
        return self.slopes(t, state)

    def events(self):
        return [Event(lambda now: now["t"], 2.0, jump=lambda state: Transition(state, Coasting(self.system)))]

    def tabulate(self, samples):
        return {"engine": 1}


class Coasting(Mode):
    def events(self):
        return [Event("z", direction=-1, ends="it lands")]


@dataclass(frozen=True, kw_only=True)
class Rocket(System):
    """It burns for two seconds, and then falls at 10 m/s²."""

    thrust: float = declare(20.0, "Thrust", "m/s²", (11, 50))

    name = "rocket"
    state_names = STATE.names
    columns: ClassVar = {"z": Column("Height", "m"), "v": Column("Speed", "m/s"), "engine": Column("Engine")}
    modes = Burning, Coasting

    def initial_state(self):
        return STATE.build()

    def slopes(self, t, state):
        return STATE.view(state).speed, -10

    rhs = slopes

    def tabulate(self, t, states):
        return {"engine": 0}


def landing(thrust):
    burnt = 2 * (thrust - 10)  # both the speed and the height at 2 s
    return 2 + (burnt + math.sqrt(burnt**2 + 20 * burnt)) / 10


def height(thrust, t):
    return (thrust - 10) * t**2 / 2 - thrust * np.maximum(t - 2, 0) ** 2 / 2


def test_a_run_that_lasts_its_duration_is_completed():
    assert simulate(Rocket(), 3, 1).outcome == ("completed", 3.0, "")


def test_each_mode_has_its_own_equations_and_columns():
    run = simulate(Rocket(), 6, 0.7)
    close(run["z"], height(20, run["t"]), 1e-11)
    assert run["engine"].tolist() == [1, 1, 1] + [0] * 7
    assert run.at([5, 1, 3, 0.5])["engine"].tolist() == [0, 1, 0, 1]


def test_an_event_ends_the_run_with_a_row_at_its_moment():
    run = simulate(Rocket(), 20, 1)
    assert run.outcome == ("ended", pytest.approx(landing(20), rel=1e-12), "it lands")
    assert run["t"].tolist() == [*range(7), run.outcome.t] and abs(run["z"][-1]) < 1e-11
    with pytest.raises(ValueError, match=r"the motion ends at t = 6\.82843 s, when it lands"):
        run.at([7])


def test_each_copy_changes_its_mode_and_ends_by_itself():
    thrusts = [12, 20, 45]
    runs = ensemble(Rocket(), 10, 0.3, thrust=thrusts)
    assert not runs.failed.any() and [runs.outcome(k).status for k in range(3)] == ["ended", "ended", "completed"]
    for number, thrust in enumerate(thrusts):
        t, is_flying = runs["t"][number], runs["t"][number] < landing(thrust)
        close(runs["z"][number, is_flying], height(thrust, t[is_flying]), 1e-10)
        assert np.isnan(runs["z"][number, ~is_flying]).all() and runs["engine"][number, 6:8].tolist() == [1, 0]
        assert runs.outcome(number).t == pytest.approx(min(landing(thrust), 10), rel=1e-11)


@pytest.mark.parametrize(
    "disk, restitutions",
    [
        (Disk.preset("elastic-rim"), [1, 0.9]),
        (Disk.preset("bouncing-to-rest"), [0, 0.4, 0.75]),  # it comes to rest at once, or after some bounces
        (Disk.preset("bouncing-to-rest").changed(r0=1.79999), [0.5, 0.995, 0.999]),  # it chatters
    ],
)
def test_copies_of_the_disk_bounce_and_come_to_rest_as_single_runs_do(disk, restitutions):
    runs = ensemble(disk, 8, 0.25, restitution=restitutions)
    for number, restitution in enumerate(restitutions):
        alone = simulate(disk.changed(restitution=restitution), 8, 0.25)
        assert alone["impacts"][-1] > 0 and runs["impacts"][number].tolist() == alone["impacts"].tolist()
        for name in ("r", "theta", "energy", "dissipated"):
            close(runs[name][number], alone[name], 1e-7)


def test_a_section_of_many_disks_has_the_points_of_each():
    disk = Disk.preset("elastic-rim")
    together = section(disk, 12, when="r = 1.5", theta_dot0=[2, 2.2])
    apart = [section(disk.changed(theta_dot0=spin), 12, when="r = 1.5")["t"] for spin in (2, 2.2)]
    assert min(map(len, apart)) > 2
    close(together["t"], np.concatenate(apart), 1e-9)


def test_a_tippe_top_that_would_leave_the_table_fails_where_its_normal_force_is_zero():
    top = TippeTop(spin=250, theta0=0.3, offset=0.01, friction=2)
    with pytest.raises(ValueError, match="the top jumps") as caught:
        simulate(top, 3)
    run = caught.value.run
    assert run.outcome.status == "failed" and run.outcome.t == caught.value.t
    assert abs(run.at([run.outcome.t])["normal_force"][0]) < 1e-9 and run["normal_force"].min() > 0
    copies = ensemble(top, 3, 0.1, spin=[250, 20])
    assert copies.failed.tolist() == [True, False] and copies.outcome(0).t == pytest.approx(run.outcome.t, rel=1e-7)
    with pytest.raises(ValueError, match="the top jumps"):
        lyapunov(top, 3)


def test_a_class_has_a_capability_by_having_its_methods():
    assert isinstance(Rocket(), Vectorised) and isinstance(Disk(), HasRates)
    assert not any(isinstance(Rocket(), capability) for capability in (HasRates, HasEvents, Conserves))
