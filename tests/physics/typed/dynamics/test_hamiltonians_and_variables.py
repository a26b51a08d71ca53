"""Systems that are given by a Hamiltonian, and systems with first-order variables."""

import math

import numpy as np
import pytest
from mechanisms import close, moving
from scipy.special import ellipk
from typed import particle

from physics import define, ensemble, predict, simulate
from physics.analysis.theory import predictions


def on_a_line(hamiltonian, x=1, momentum=0, **keys):
    return define(coordinates={"x": {"value": x, "momentum": momentum}}, hamiltonian=hamiltonian, **keys)


def test_a_steady_force_gives_hyperbolic_motion():
    run = simulate(on_a_line("sqrt(1 + p_x^2) - x"), 50, 2)
    close(run["x"], np.hypot(1, run["t"]))
    close(run["x_dot"], run["t"] / run["x"])


def test_an_electron_circles_at_its_relativistic_frequency():
    mass, c, charge, momentum = 9.109e-31, 2.998e8, 1.602e-19, 5e-22
    system = define(
        coordinates={"x": {"value": "0 m", "momentum": f"{momentum} kg m/s"}, "y": "0 m"},
        constants={"m": f"{mass} kg", "c": f"{c} m/s", "q": f"{charge} C", "B": "1 T"},
        hamiltonian="c sqrt(m^2 c^2 + p_x^2 + (p_y - q B x)^2)",
    )
    frequency = charge / math.hypot(mass, momentum / c)
    run = simulate(system, 20 / frequency, 1 / frequency)
    close(run["x"], momentum / charge * np.sin(frequency * run["t"]))


@pytest.mark.parametrize(
    ("hamiltonian", "momentum", "expected"),
    [
        ("x p_x", 1, np.exp),
        ("p_x", 0, lambda t: 1 + t),
        ("abs(p_x) + x", 1.5, lambda t: 2.5 - abs(t - 1.5)),
        ("(x^2 + p_x^2)^2 / 4", 0, np.cos),
        ("p_x^4 / 4 - x", 0, lambda t: 1 + t**4 / 4),
        ("-cos(p_x) - x", 0, lambda t: 2 - np.cos(t)),
        ("p_x^2 / 2 - x cos(t)", 0, lambda t: 2 - np.cos(t)),
    ],
)
def test_a_hamiltonian_needs_no_lagrangian(hamiltonian, momentum, expected):
    system = on_a_line(hamiltonian, 1, momentum)
    run = simulate(system, 4, 0.25)
    close(run["x"], expected(run["t"]))
    close(ensemble(system, 4, 0.25, x=[1, 1.1])["x"][0], run["x"])
    predict(system)


def test_two_vortices_circle_each_other():
    system = define(coordinates={"a": 1, "b": -1}, hamiltonian="-log((a - b)^2 + (p_a - p_b)^2)")
    run = simulate(system, 8, 0.5)
    close(run["a"], np.cos(run["t"]))


@pytest.mark.parametrize("drag", [{"dissipation": "0.6 x_dot^2"}, {"forces": {"x": "-1.2 x_dot"}}])
def test_drag_acts_on_the_momentum(drag):
    system = on_a_line("(p_x^2 + x^2) / 2", 1, -0.6, **drag)
    run = simulate(system, 5, 0.25)
    close(run["x"], np.exp(-0.6 * run["t"]) * np.cos(0.8 * run["t"]))
    close(run["dissipated"] - run["work"], 0.68 - run["hamiltonian"])
    assert predict(system)["growth_rate"] == pytest.approx(-0.6) and not predict(system)["hamiltonian_conserved"]


@pytest.mark.parametrize(
    ("hamiltonian", "period"),
    [
        ("p_x^2 / 2 - cos(x)", 4 * ellipk(math.sin(0.5) ** 2)),
        ("(p_x - 3 x)^2 / 2 + 2 x^2", math.pi),
        ("-cos(p_x) + x^2 / 2", 4 * ellipk(0.25)),
        ("-cos(p_x) + 10 x^2 / 4", math.nan),
        ("sqrt(1 + p_x^2) + abs(x)", 4 * 3**0.5),
        ("(x^2 + p_x^2)^2 / 4", math.tau),
        ("(x^2 + p_x^2) / 2 + (x^2 + p_x^2)^2 / 4", math.pi),
    ],
)
def test_the_period_is_right_or_not_given(hamiltonian, period):
    found = predict(on_a_line(hamiltonian))["period"]
    assert found == pytest.approx(period, rel=1e-9) or (found is None and "^2 / 4" in hamiltonian)


@pytest.mark.parametrize(
    ("hamiltonian", "momentum"),
    [("-(p_x^2 + x^2)", 0), ("(p_x^2 - 1)^2 + x^2", 1), ("x^2 - cos(p_x) (1 + p_x^2 / 50)", 6.3)],
)
def test_nothing_false_is_said_where_rest_may_mean_several_momenta(hamiltonian, momentum):
    found = predictions(on_a_line(hamiltonian, 0.1, momentum))
    assert all("not convex" in found[name].reason for name in ("period", "normal_frequencies", "growth_rate"))


def test_an_event_sets_a_momentum():
    run = simulate(on_a_line("p_x^2 / 4", 0, 2, events={"wall": {"when": "x > 1", "set": {"p_x": "-p_x / 2"}}}), 3, 3)
    close([run["x"][-1], run["work"][-1]], [0, -0.75])


def test_a_changing_mass_enters_the_momentum_and_the_work():
    system = define(
        coordinates={"x": moving(0, 1)}, variables={"m": {"value": 1, "changes": "x_dot"}}, kinetic="m x_dot^2 / 2"
    )
    run = simulate(system, 4, 0.5)
    close(run["m"], np.sqrt(1 + 2 * run["t"]))
    close(run["work"], 0.5 / run["m"] - 0.5)
    found = predict(system)
    assert found["constant_p_x"] == 1 and not found["hamiltonian_conserved"]


def test_a_variable_much_faster_or_smaller_than_the_motion_is_followed():
    variables = {"u": {"value": 0, "changes": "1e-12 cos(40 t)"}, "v": {"value": 1e-20, "changes": "-v"}}
    run = simulate(particle("x^2 / 2", variables=variables), 3, 0.1)
    close(run["u"], 1e-12 * np.sin(40 * run["t"]) / 40)
    close(run["v"], 1e-20 * np.exp(-run["t"]))


def test_a_variable_may_integrate_the_motion_and_start_from_a_formula():
    system = particle("x^2 / 2", variables={"path": {"start": "2 x", "changes": "abs(x_dot)"}})
    assert simulate(system, math.tau, math.tau)["path"][-1] == pytest.approx(6, abs=1e-11)
    assert predict(system)["period"] == pytest.approx(math.tau) and predict(system)["hamiltonian_conserved"]
