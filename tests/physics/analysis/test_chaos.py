"""Sections, period doubling and Lyapunov exponents, in the library and on the command line."""

import csv
import io
import json
import math
from pathlib import Path

import numpy as np
import pytest
from systems import close
from typed import DOUBLE, FALLING, FILES, particle, system_of

from physics import Body, Pendulum, PrecessWarning, Top, define, ensemble, lyapunov, section, simulate
from physics.analysis.chaos.cut import Cut
from physics.analysis.chaos.plane import Plane
from physics.numerics.work import finish
from scenes.cli import main

DRIVEN = FILES["Driven damped pendulum"]


def table(text):
    header, *rows = csv.reader(io.StringIO(text))
    return dict(zip(header, np.reshape(np.array(rows, dtype=float), (-1, len(header))).T, strict=True))


def test_crossings_are_upward_and_exact():
    found = section(particle("x^2 / 2"), 30, when="x = 0.5", skip=6)
    close(found["t"], math.tau * np.arange(2, 5) - math.pi / 3, 1e-11)
    close(found["x_dot"], math.sqrt(0.75), 1e-11)


@pytest.mark.parametrize("level", [0.9999, 1 - 1e-9, -1 + 1e-9])
@pytest.mark.parametrize("copies", [{}, {"x": [1.0]}])
def test_a_level_that_is_barely_passed_is_crossed_in_every_cycle(level, copies):
    found = section(particle("x^2 / 2"), 40 * math.pi + 1, when=f"x = {level}", **copies)
    close(found["t"], math.tau * np.arange(1, 21) - math.acos(level), 1e-10 / math.sqrt(1 - level**2))


def test_an_angle_crosses_once_in_every_turn_and_only_forward():
    def rotor(rate):
        return define(coordinates={"phi": {"value": "0 rad", "rate": rate}}, kinetic="phi_dot^2")

    close(section(rotor(1), 20, when="phi = 90 deg")["t"], math.pi / 2 + math.tau * np.arange(3), 1e-11)
    with pytest.warns(PrecessWarning, match="never rises"):
        assert not section(rotor(-1), 20, when="phi = 90 deg")["t"].size


@pytest.mark.parametrize(
    ("system", "column", "level"), [(Pendulum.preset("chaos"), "x", 0.1), (Top(), "psi", 1), (Body(), "e1_z", 0.2)]
)
def test_any_column_can_be_cut_and_copies_cross_where_single_runs_do(system, column, level):
    start = system.starts()[0]
    alone, run = section(system, 3, when=f"{column}={level}"), simulate(system, 3, 1e-3)
    turns = np.floor((run[column] - level) / math.tau)
    assert len(alone["t"]) == (np.diff(turns) > 0).sum() > 0
    close((alone[column] - level + 1) % math.tau, 1, 1e-10)
    many = section(system, 3, when=f"{column}={level}", **{start: [system.values[start]] * 2})
    assert next(iter(many)) == start
    close(many["t"], np.tile(alone["t"], 2), 1e-8)


def test_each_copy_has_its_own_drives_period():
    system = particle("x^2 / 2 - x cos(w t)^2", constants={"w": 2})
    close(
        section(system, 3.2, every="drive", w=[2, 3])["t"], math.pi * np.array([0, 1 / 2, 1, 0, 1 / 3, 2 / 3, 1]), 1e-12
    )
    assert len(section(system, 0.3, every=0.1)["t"]) == 4


@pytest.mark.long
def test_the_driven_pendulum_doubles_its_period():
    """At Taylor's drive strengths."""
    gammas = [1.060, 1.078, 1.081, 1.0826]
    found = section(system_of(DRIVEN), 140, every="drive", skip=124, gamma=gammas)
    for gamma, period in zip(gammas, (1, 2, 4, 8), strict=True):
        phi = found["phi"][found["gamma"] == gamma]
        assert next(n for n in range(1, 9) if abs(phi[n:] - phi[:-n]).max() < 1e-4) == period


@pytest.mark.long
@pytest.mark.parametrize(("period", "threshold"), [(1, 1.066373), (2, 1.079314), (4, 1.082084), (8, 1.082678)])
def test_each_cycle_loses_its_stability_at_its_threshold(period, threshold):
    """Just below and just above it, Newton's method finds the cycle; a multiplier must pass −1 between them."""
    system, gammas, nudge = system_of(DRIVEN), threshold + np.array([-2e-5, 2e-5]), 1e-6
    settled = simulate(system.changed(gamma=threshold - 2e-3 / period**2), 48, 48)
    cycle = np.tile([settled["phi"][-1], settled["phi_dot"][-1]], (2, 1))
    for _ in range(4):
        phi, rate = (cycle[:, None] + nudge * np.array([[0, 0], [1, 0], [0, 1]])).reshape(6, 2).T
        run = ensemble(system, period, period, gamma=gammas.repeat(3), phi=phi, phi_dot=rate)
        ends = np.transpose([run["phi"][:, -1], run["phi_dot"][:, -1]]).reshape(2, 3, 2)
        slopes = (ends[:, 1:] - ends[:, :1]).transpose(0, 2, 1) / nudge
        miss = ends[:, 0] - cycle
        cycle = cycle - np.linalg.solve(slopes - np.eye(2), miss[..., None])[..., 0]
    below, above = np.linalg.eigvals(slopes).real.min(axis=1)
    assert abs(miss).max() < 1e-6 and below > -1 > above


@pytest.mark.parametrize(
    ("system", "duration", "exact"),
    [
        (particle("2 x^2", dissipation="0.3 x_dot^2"), 200, -0.3),  # the decay of a damped oscillator
        (particle("4 cos(x)", x=0), 40, 2),  # a pendulum balanced upside down
        (particle("-2 x^2", x=0), 40, 2),
        (particle("x^2 / 2"), 300, 0),
        (Body(shape="custom", inertia1=1, inertia2=2, inertia3=3, omega1_0=0, omega2_0=3, omega3_0=0), 40, 3**0.5),
    ],
)
def test_exponents_that_are_known_exactly(system, duration, exact):
    found = lyapunov(system, duration, skip=5)
    assert abs(found.lyapunov - exact) < min(found.uncertainty, 1e-3) and found.uncertainty < 0.05
    assert found.time == (pytest.approx(1 / exact, rel=1e-3) if exact > 0 else None)


def test_chaos_is_told_from_order():
    assert lyapunov(system_of(DOUBLE), 60).time < 2
    assert lyapunov(system_of(DOUBLE).changed(theta1=0.1), 60).time is None


@pytest.mark.parametrize(
    ("system", "cut", "axes", "held"),
    [
        (system_of(DOUBLE), Cut("theta1"), ["theta2", "p_theta2"], ["hamiltonian"]),
        (Pendulum.preset("chaos"), Cut("theta"), ["slide", "slide_dot"], ["energy"]),
        (Body.preset("lopsided-top"), Cut("omega2"), ["omega1", "omega3"], ["energy", "momentum_z"]),
        (Top(), Cut("psi"), ["theta", "theta_dot"], ["energy"]),
        (system_of(DRIVEN), Cut(), ["phi", "phi_dot"], []),
    ],
    ids=["double", "pendulum", "body", "top", "driven"],
)
def test_other_orbits_start_on_the_section_with_the_same_energy(system, cut, axes, held):
    plane = Plane(system, cut, axes)
    seeds = finish(plane.spread_starts(30))
    starts = [system.changed(**{name: values.item(k) for name, values in seeds.items()}).start for k in range(30)]
    assert list(plane.shared_constants()) == held and len({round(start[axes[0]], 6) for start in starts}) == 30
    point = [starts[20][name] for name in axes]
    clicked = system.changed(**plane.start_through(point))
    assert Plane(clicked, cut, axes).contains_start
    close(np.sin(np.subtract([clicked.start[name] for name in axes], point) / 2), 0, 1e-7)
    for start in (*starts, clicked.start):
        assert all(start[name] == pytest.approx(system.start[name], abs=1e-7) for name in held)
        assert not cut.column or abs(math.sin(start[cut.column] / 2)) < 1e-8


def test_the_section_command(precess):
    Path("a.toml").write_text(DRIVEN)
    found = table(precess("section pendulum --preset chaos --when theta=0 --duration 6 --skip 1"))
    expected = section(Pendulum.preset("chaos"), 6, when="theta=0", skip=1)
    assert list(found) == list(Pendulum.columns) and all((found[name] == expected[name]).all() for name in found)
    found = table(precess("section a.toml --every 1 --duration 3 --skip 2 --vary gamma=1:1.1:3"))
    assert list(found)[:2] == ["gamma", "t"] and found["gamma"].tolist() == [1, 1, 1.05, 1.05, 1.1, 1.1]
    close(found["phi"][-1], simulate(system_of(DRIVEN).changed(gamma=1.1), 3, 3)["phi"][-1], 1e-8)
    assert precess("section a.toml --duration 1 --columns t --european --vary phi=0:0.5:2").split() == [
        *("phi0;t", "0,0;0,0", "0,0;1,0", "0,5;0,0", "0,5;1,0")
    ]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("section a.toml --columns phi_dot,energy", ["Poincaré section", "A point is taken", "Total energy"]),
        ("section a.toml --vary gamma=1:1.1:3", ["Bifurcation diagram"]),
        ("plot a.toml --plot section", ["Poincaré section"]),
        ("plot a.toml --plot bifurcation", ["Bifurcation diagram", "from 2.4"]),
    ],
)
def test_figures(precess, line, words):
    Path("a.toml").write_text(DRIVEN)
    precess(f"{line} --duration 3 --out a.svg")
    assert all(word in Path("a.svg").read_text("utf-8") for word in words)


def test_the_lyapunov_command(precess):
    Path("a.toml").write_text('[system]\ncoordinates = { x = 0 }\nkinetic = "x_dot^2 / 2"\npotential = "-2 x^2"')
    found = json.loads(precess("lyapunov a.toml --duration 30 --skip 5 --json"))
    assert found == pytest.approx({"lyapunov": 2, "uncertainty": 1 / 25, "lyapunov_time": 0.5}, rel=0.01)
    assert "2 1/s" in precess("lyapunov a.toml --duration 30 --skip 5")


def test_a_motion_that_stops_gives_its_rows_and_one_of_many_only_a_warning(precess, capsys):
    Path("a.toml").write_text(FALLING)
    assert main(["section", "a.toml", "--every", "0.5", "--duration", "2"]) == 2
    out, err = capsys.readouterr()
    assert table(out)["t"].tolist() == [0, 0.5, 1] and "1.11" in err
    assert len(table(precess("section a.toml --every 1 --duration 2 --vary r=1:4:2", warns="1 of 2 copies"))["t"]) == 5


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("section top --when theta", "a column and a level"),
        ("section top --when thta=0", "did you mean 'theta'"),
        ("section top --when theta=1kg", "theta = '1kg'"),
        ("section top --when theta=0 --every 1", "leave one out"),
        ("section top --every drive", "no drive that repeats"),
        ("section top --every 0", "above zero"),
        ("section top --every 1e-9 --duration 10", "2,000,000 rows"),
        ("section top --duration 5 --skip 5", "leaves nothing"),
        ("section top --duration 1e7 --vary spin=100:200:1000", "too much work"),
        ("section top --vary spin=1:2:2001", "from 2 to 2000"),
        ("section top --columns theta --out a.svg", "two columns"),
        ("section double-pendulum --vary m2=0:2:3", "--vary reaches m2 = 0, where"),
        ("lyapunov top --skip -1", "--skip"),
    ],
)
def test_bad_input_gets_one_line(line, words, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert not out and err.count("\n") == 1 and words in err and not list(tmp_path.iterdir())


def test_a_flag_that_is_given_twice_is_not_lost_in_silence(precess):
    found = table(precess("section top --when psi=0 --when psi=1 --duration 0.1", warns="--when 'psi=0' has no effect"))
    close(found["psi"] % math.tau, 1, 1e-9)
