"""The motions of typed systems agree with reference trajectories, the built-in systems and closed forms."""

import math

import numpy as np
import pytest
from systems import close
from typed import CASES, COUPLED, DOUBLE, chain, orbit, particle, system_of

from physics import Pendulum, Top, define, load, simulate
from physics.solver.scales import scales
from physics.symbolic.algebra import code


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_case(case, tmp_path):
    (tmp_path / "a.toml").write_text(case["file"], "utf-8")
    run = simulate(load(tmp_path / "a.toml"), case["duration"], case["dt"])
    for name, expected in case["expected"].items():
        close((run[name] - expected) / case["scale"][name], 0, 1e-9)


@pytest.mark.parametrize("preset", Pendulum.presets)
def test_the_pendulum_of_two_springs_typed(preset):
    own = Pendulum.preset(preset)
    constants = {"M": own.upper_mass, "m": own.bob_mass, "k1": own.upper_stiffness, "k2": own.lower_stiffness}
    typed = define(
        coordinates={
            name: {"value": own.start[name], "rate": own.start[f"{name}_dot"]} for name in own.state_names[:3]
        },
        constants=constants | {"l0": own.upper_length, "g": own.gravity, "b": own.drag},
        define={"l": "l0 + stretch", "v2": "bob_x'^2 + bob_z'^2", "closed": "l0 / 5"},
        points={"bob": ["l sin θ + slide cos θ", 0, "-l cos θ + slide sin θ"]},
        kinetic="M (l'^2 + l^2 θ'^2) / 6 + m v2 / 2",
        potential="½ k1 stretch² + ½ k2 slide² - ½ M g l cos θ + m g bob_z + k1 closed² max(closed / l - 1, 0)³",
        dissipation="b v2 / 2",
    )
    mine, theirs = simulate(typed, 2, 0.05), simulate(own, 2, 0.05)
    for name in (*own.state_names, "kinetic", "potential"):
        close(mine[name], theirs[name], 1e-8)


def test_the_top_typed_in_eulers_angles():
    top = Top()
    typed = define(
        coordinates={"theta": top.theta0, "phi": 0, "psi": {"value": 0, "rate": top.spin}},
        constants={"I1": top.moments[0], "I3": top.moments[1], "mgd": top.mass * top.gravity * top.distance},
        lagrangian="I1 (θ'^2 + φ'^2 sin²θ) / 2 + I3 (ψ' + φ' cos θ)^2 / 2 - mgd cos θ",
    )
    for name in ("theta", "phi", "psi", "p_phi", "energy"):
        close(simulate(typed, 5, 0.1)[name], simulate(top, 5, 0.1)[name], 1e-9)


@pytest.mark.parametrize("rate", [0.5, 0.18, 0.01])
def test_a_comet_returns_however_near_it_passes(rate):
    period = math.tau * (2 - rate**2) ** -1.5
    run = simulate(orbit(rate=rate), period, period)
    close([run["r"][-1], run["phi"][-1]], [1, math.tau], 1e-9)


def test_a_force_that_switches_on_late_and_a_mass_matrix_with_no_diagonal():
    close(simulate(particle(x=0, forces={"x": "step(t - 500)"}), 502, 502)["x"][-1], 2, 1e-9)
    run = simulate(define(coordinates={"x": 1, "y": 2}, lagrangian="x' y' - x y"), 5, 1)
    close(run["y"], 2 * np.cos(run["t"]), 1e-11)


def test_rounding_at_the_start_is_no_rate():
    assert 2 < scales(system_of(COUPLED)).rate < 10  # its spring is relaxed, to within rounding
    assert scales(particle("x^2 / 2", 1e-7, 1)).rate < 3  # a start near zero is no small size
    rotor = define(coordinates={"a": {"value": 1, "rate": 3}}, points={"p": {"mass": 1, "at": ["cos a", "sin a", 0]}})
    assert 1 < scales(rotor).rate < 10 and simulate(rotor, 100, 100)["a"][-1] == pytest.approx(301, abs=1e-10)


def test_a_slider_derives_nothing(monkeypatch):
    system = system_of(DOUBLE)
    simulate(system.changed(g=3), 1)
    terms = len(system.equations.graph.terms)
    monkeypatch.setattr(code.Code, "__init__", None)
    assert simulate(system.changed(L1=2, theta1=0.1), 1)["upper_z"][0] == pytest.approx(-2 * math.cos(0.1))
    assert len(system.equations.graph.terms) == terms


def test_a_chain_of_twelve_keeps_its_energy():
    run = simulate(define(**chain(12)), 1, 0.5)
    assert np.ptp(run["energy"]) < 1e-9 * run["kinetic"].max()
