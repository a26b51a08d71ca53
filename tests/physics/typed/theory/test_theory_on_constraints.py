"""Equilibria, modes and conserved quantities of systems with constraints, bodies, events and variables."""

import math

import numpy as np
import pytest
from mechanisms import ball, close, coin, double_pendulum, moving, pendulum, spring_chain
from scipy.special import ellipk
from typed import particle

from physics import define, predict, simulate
from physics.analysis.theory import launches
from physics.typed.theory.equilibria import equilibrium


def conserved(system):
    return {name for name, value in predict(system).items() if name.startswith("constant_") and value is not None}


@pytest.mark.parametrize("z", [-1, 1])
@pytest.mark.parametrize("rods", [None, {"a": "hypot(x, z) = l", "b": "x^2 + z^2 = l^2"}])
def test_a_pendulum_in_x_and_z(z, rods):
    found = predict(pendulum(0.6, {"guess": z}, rods))
    close(found["equilibrium"], [0, -1])
    close(found["normal_frequencies"], [3**0.5])
    assert found["period"] in (None, pytest.approx(4 * ellipk((1 + 0.8 * z) / 2) / 3**0.5)) and found["cyclic"] == []


def test_a_double_pendulum_in_cartesian_coordinates():
    found = predict(double_pendulum())
    close(found["normal_frequencies"], np.sqrt([2 - 2**0.5, 2 + 2**0.5]))
    close(found["mode_shapes"], [[2**0.5 - 1, 0, 1, 0], [1, 0, 1 - 2**0.5, 0]])
    assert found["matrix_coordinates"] == ["x1", "x2"]
    close([found["mass_matrix"], found["stiffness_matrix"]], [np.eye(2), [[3, -1], [-1, 1]]])


def test_a_launch_starts_one_mode_on_the_constraints():
    system = double_pendulum()
    launched = system.changed(**list(launches(system).values())[2])
    energies = abs(equilibrium(launched).modes.amplitudes(simulate(launched, 5, 0.5))) ** 2
    assert (energies[0] < 0.01 * energies[1]).all()


@pytest.mark.parametrize("rolling", ["x = a / 2", "x_dot = a_dot / 2"])
def test_a_cylinder_rolls_on_a_spring(rolling):
    wheel = {"mass": 2, "solid": "cylinder", "radius": 0.5, "length": 1, "at": ["x", 0, 0], "turn": [["y", "a"]]}
    system = define(
        coordinates={"x": 1, "a": 2}, bodies={"wheel": wheel}, potential="6 x^2", constraints={"rolls": rolling}
    )
    found = predict(system)
    close(found["normal_frequencies"], [2])
    close(found["equilibrium"], [0, 0])
    assert found["cyclic"] == [] and conserved(system) == {"constant_hamiltonian"}


@pytest.mark.parametrize(("spin", "angle", "frequency"), [(2, math.acos(0.25), 3.75**0.5), (1, 0, 0)])
def test_a_motor_turns_a_hoop_by_a_constraint_on_its_rate(spin, angle, frequency):
    system = define(
        coordinates={"a": 0.5, "phi": 0},
        lagrangian="(a_dot^2 + sin(a)^2 phi_dot^2) / 2 + cos(a)",
        constraints={"motor": f"phi_dot = {spin}"},
    )
    found = predict(system)
    close([found["equilibrium"][0], *found["normal_frequencies"]], [angle, frequency])
    assert conserved(system) == {"constant_balance"}


def test_drag_and_a_steady_wind_on_a_constraint():
    found = predict(pendulum(forces={"bob": ["8 - 0.4 x_dot", 0, "-0.4 z_dot"]}))
    close([*found["equilibrium"], *found["normal_frequencies"], found["growth_rate"]], [0.8, -0.6, 5**0.5, -0.1])


def test_a_bead_circles_on_a_cone():
    system = define(
        coordinates={"r": 1.05, "phi": moving(0, 2**0.5 / 1.05**2), "z": {"guess": 1}},
        kinetic="(r_dot^2 + r^2 phi_dot^2 + z_dot^2) / 2",
        potential="z",
        constraints={"cone": "z = 2 r"},
    )
    found = predict(system)
    close(found["equilibrium"][::2], [1, 2])
    close(found["normal_frequencies"], [(6 / 5) ** 0.5])
    assert found["cyclic"] == ["phi"] and found["constant_p_phi"] == pytest.approx(2**0.5)


@pytest.mark.parametrize("spin", [0.3, 0.57, 0.585, 2])
def test_an_upright_disk_is_stable_above_a_critical_spin(spin):
    found, square = predict(coin(1e-9, spin)), (3 * spin**2 - 1) / 1.25
    if square > 0:
        assert found["growth_rate"] is None and max(found["normal_frequencies"]) == pytest.approx(square**0.5)
    else:
        assert found["growth_rate"] == pytest.approx((-square) ** 0.5) and found["equilibrium"] is None
    assert found["cyclic"] == [] and found["period"] is None


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: coin(0.3, 2, 0.5), {"hamiltonian"}),
        (lambda: pendulum(constraints={"rod": "hypot(x - 0.1 sin(t), z) = l"}), {"balance"}),
        (lambda: particle("0", 0, 1, events={"wall": {"when": "x > 1", "set": {"x_dot": "-x_dot"}}}), {"hamiltonian"}),
        (lambda: particle("0", 0, 1, events={"kick": {"every": 1, "set": {"x_dot": "x_dot + 1"}}}), {"balance"}),
        (lambda: particle("0", 0, 1, events={"mark": "x > 1"}), {"hamiltonian", "p_x"}),
        (lambda: particle("k x^2", variables={"k": {"value": 1, "changes": 0.1}}), {"balance"}),
        (lambda: particle("k x^2", variables={"k": 0}, events={"on": {"when": "t > 1", "set": {"k": 1}}}), {"balance"}),
        (lambda: particle("x^2 e_count", events={"e": "t > 1"}), {"balance"}),
    ],
)
def test_only_what_is_conserved_is_named_and_no_period_is_false(make, expected):
    system = make()
    assert conserved(system) == {f"constant_{name}" for name in expected} and predict(system)["period"] is None


@pytest.mark.parametrize(
    "event",
    [{"when": "x < 0", "set": {"x_dot": "-x_dot"}}, {"every": 1, "set": {"x_dot": 0}}, {"when": "x < 0", "stop": True}],
)
def test_a_swing_that_an_event_cuts_short_has_no_period(event):
    found = predict(particle("x^2 / 2", events={"e": event}))
    assert (found["period"], found["x_min"]) == (None, None)


def test_a_bouncing_ball_has_no_equilibrium():
    found = predict(ball({"bounce": {"when": "z < 0", "set": {"z_dot": "-z_dot"}}}))
    assert found["equilibrium"] is None and found["hamiltonian_conserved"]


def test_a_variable_that_changes_a_force_or_a_constraint_leaves_no_equilibrium():
    grows = {"u": {"value": 1, "changes": 0.1}}
    assert predict(particle("x^2", variables=grows, forces={"x": "u"}))["equilibrium"] is None
    assert predict(pendulum(variables=grows, constraints={"rod": "hypot(x, z) = u"}))["equilibrium"] is None
    keys = {"variables": {"u": 1}, "events": {"sinks": {"every": 1, "set": {"u": "u + 1"}}}}
    assert predict(pendulum(constraints={"trough": "z = x^2 - u"}, **keys))["equilibrium"] is None


@pytest.mark.parametrize("moments", [[1, 2, 2.5], [2, 2, 2]])
def test_a_free_body_has_no_false_modes(moments):
    spin = {"mass": 1, "turn": "free", "inertia": moments, "omega_y": 2, "omega_x": 0.01}
    found = predict(define(bodies={"b": spin}))
    assert found["normal_frequencies"] is None and found["constant_hamiltonian"] == pytest.approx(4 + moments[0] / 2e4)


def test_a_free_ball_rolls_in_a_bowl():
    ball = {"mass": 1, "solid": "sphere", "radius": 1, "at": ["x", "y", 0], "turn": "free"}
    system = define(
        coordinates={"x": 0.1, "y": 0.2},
        bodies={"b": ball},
        potential="0.7 x^2 + 2.8 y^2",
        constraints={"along": "x_dot = b_omega_y", "across": "y_dot = -b_omega_x"},
    )
    close(predict(system)["normal_frequencies"][-2:], [1, 2])


def test_the_modes_of_a_hamiltonian():
    system = define(coordinates={"x": 1, "y": 0}, hamiltonian="((p_x + y)^2 + (p_y - x)^2) / 2 + 1.5 (x^2 + y^2)")
    close(predict(system)["normal_frequencies"], [1, 3])


@pytest.mark.parametrize(
    ("make", "tolerance"),
    [
        (lambda: spring_chain(5, coordinates={"x[i]": {"start": "i^2", "start_rate": "1 / i"}}), 1e-9),
        (lambda: double_pendulum(1e-3, -1e-3), 1e-4),
        (lambda: define(coordinates={"x": 1, "y": 2}, hamiltonian="(p_x + y)^2 + (p_y - x)^2 + x^2 + 3 y^2"), 1e-9),
        (lambda: define(coordinates={"x": 1, "y": 2}, lagrangian="x'^2 + 2 y'^2 + x y' - x^2 - 3 y^2"), 1e-9),
    ],
)
def test_the_energies_of_the_modes_add_up(make, tolerance):
    system = make()
    run, found = simulate(system, 5, 0.5), equilibrium(system)
    (least,) = system.evaluate([system.equations.hamiltonian], 0.0, *found.around.rest)
    energies = abs(found.modes.amplitudes(run)) ** 2 / 2
    close(energies.sum(axis=0), run["hamiltonian"] - least, tolerance)
    close(energies, energies[:, :1] + 0 * energies, tolerance)
    assert math.isfinite(least)
