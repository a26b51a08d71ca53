"""What holds for every system: conservation, time reversal, and independence from sampling."""

import math
import time

import numpy as np
import pytest
from hypothesis import assume, given
from systems import PRESETS, any_system, close, on_the_table

from physics import Body, Disk, Pendulum, TippeTop, Top, simulate
from physics.model.rotations import angles_of, attitude
from physics.solver import block, trajectory
from physics.solver.scales import scales
from physics.solver.trajectory import Trajectory
from scenes.declare.timing import pace_of


def assert_conserved(system, duration):
    """Scales are taken from the run itself, not from the system under test."""
    run = simulate(system, duration, duration / 997)
    assert all(np.isfinite(column).all() for column in run.values())
    scale = max(run["kinetic"].max(), np.abs(run["potential"]).max())
    assert np.ptp(run["energy"] + run["dissipated"]) <= 1e-9 * scale + 1e-15
    assert np.diff(run["dissipated"]).min() >= -1e-11 * scale - 1e-15
    if isinstance(system, Top) and not system.drag:
        momentum = math.sqrt(2 * max(system.moments) * run["kinetic"].max())
        assert max(np.ptp(run["p_phi"]), np.ptp(run["p_psi"])) <= 1e-9 * momentum
    if isinstance(system, Body):
        size = math.sqrt(2 * max(system.moments) * run["kinetic"].max())
        assert all(np.ptp(run[f"momentum_{axis}"]) <= 1e-9 * size for axis in ("z" if system.torque else "xyz"))
    if isinstance(system, TippeTop):
        size = math.sqrt(2 * system.axial_inertia * run["kinetic"].max()) * system.radius
        assert np.ptp(run["jellett"]) <= 1e-9 * size + 1e-25 and run["normal_force"].min() >= 0
    if isinstance(system, Disk):
        assert np.ptp(run["angular_momentum"]) <= 1e-9 * abs(run["angular_momentum"][0])
        assert system.bob_radius <= run["r"].min() and run["r"].max() <= system.radius - system.bob_radius
    if isinstance(system, Pendulum) and not system.gravity and not system.drag:
        assert np.ptp(run["angular_momentum"]) <= 1e-9 * max(1, abs(run["angular_momentum"][0]))


def without_losses(system):
    lossless = {"drag": 0, "damping": 0, "restitution": 1, "internal_friction": 0, "friction": 0}
    return system.changed(**{name: value for name, value in lossless.items() if name in system.parameters()})


def assert_reversible(system, duration):
    there = simulate(system, duration, duration)
    if isinstance(system, Body | TippeTop):
        return assert_turns_back(system, there)
    values = {}
    for name in system.parameters():
        column = "psi_dot" if name == "spin" else name.removesuffix("0")
        if column in there and name != "gravity":
            values[name] = there[column][-1] * (-1 if column.endswith("_dot") else 1)
    back = simulate(system.changed(**values), duration, duration)
    for column in "xyz":
        close(back[column][-1], there[column][0], 1e-7)


def assert_turns_back(system, there):
    """These have no columns for their angles."""
    duration, axes = there["t"][-1], attitude(there)[:, :, -1]
    theta, phi, psi = angles_of(axes)
    if isinstance(system, Body):
        spins = {f"omega{n}_0": -there[f"omega{n}"][-1] for n in "123"}
        back = simulate(system.changed(theta0=theta, phi0=phi, psi0=psi, **spins), duration, duration)
        return close(attitude(back)[:, :, -1], attitude(there)[:, :, 0], 1e-7)
    momentum = -np.array([there[f"momentum_{axis}"][-1] for axis in "xyz"]) / system.transverse_inertia
    nodes = np.array([-math.sin(phi), math.cos(phi), 0])
    precession = momentum @ np.cross(axes[:, 2], nodes) / math.sin(theta) if math.sin(theta) > 1e-9 else 0
    start = {"theta0": theta, "phi0": phi, "theta_dot0": momentum @ nodes, "phi_dot0": precession}
    start["spin"] = -there["omega3"][-1] - start["phi_dot0"] * math.cos(theta)
    close(simulate(system.changed(**start), duration, duration)["e3_x"][-1], there["e3_x"][0], 1e-7)


def assert_same_at_any_step(system, duration):
    fine, coarse = simulate(system, duration, duration / 256), simulate(system, duration, duration / 2)
    again = fine.at(coarse["t"])
    for column in fine:
        assert np.array_equal(again[column], coarse[column]), column
        close(fine[column][-1], coarse[column][-1], 0)


@pytest.mark.long
@pytest.mark.parametrize("system", PRESETS)
def test_every_preset(system):
    second = pace_of(system).seconds
    assert_conserved(system, 60 * second)
    assert_reversible(without_losses(system), 2 * second)
    assert_same_at_any_step(system, 4 * second)


@given(any_system)
def test_any_sliders_conserve(system):
    assert_conserved(system, 60 / scales(system).rate)


@given(any_system)
def test_any_sliders_reverse(system):
    system = without_losses(system)
    system = on_the_table(dict(system.values)) if isinstance(system, TippeTop) else system
    assume(not isinstance(system, Disk) or system.bob_radius < system.r0 < system.radius - system.bob_radius)
    assert_reversible(system, 10 / scales(system).rate)


@given(any_system)
def test_any_sliders_ignore_the_step(system):
    assert_same_at_any_step(system, 20 / scales(system).rate)


@pytest.mark.parametrize("system", [Disk.preset("elastic-rim"), Top.preset("no-spin"), Pendulum.preset("chaos")])
def test_forgotten_history_returns_bit_for_bit_from_bounded_memory(system, monkeypatch):
    monkeypatch.setattr(block, "BLOCK_ROWS", 8)
    for name, value in {"MAX_BLOCKS": 3, "MAX_CHECKPOINTS": 16}.items():
        monkeypatch.setattr(trajectory, name, value)
    times = np.linspace(0, 400 / scales(system).rate, 50)
    expected, rewound = Trajectory(system).sample(times), Trajectory(system)
    while rewound.prepare(times[-1], times[-1], time.perf_counter() + 1e-3) < times[-1]:
        pass
    for index in np.random.default_rng(0).permutation(50):
        assert all(column[0] == expected[name][index] for name, column in rewound.sample([times[index]]).items())
        assert len(rewound._blocks) <= 3 and len(rewound._checkpoints) <= 16


@pytest.mark.long
def test_an_hour_of_bouncing_holds_to_eight_digits():
    run = simulate(Disk.preset("elastic-rim"), 3600, 1.7)
    assert run["impacts"][-1] > 2000
    assert np.ptp(run["energy"]) < 1e-8 * run["energy"][0]
    assert np.ptp(run["angular_momentum"]) < 1e-8 * run["angular_momentum"][0]
