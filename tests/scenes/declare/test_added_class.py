"""The manual's damped oscillator gets everything, from what the manual says alone."""

import ast
import csv
import io
import math
import re
from pathlib import Path

import numpy as np
import pytest
from systems import close
from toys import EXAMPLE, MANUAL, OSCILLATOR, catalogued
from viewer import Viewer, session_of

from physics import predict, simulate
from scenes.cli import main


@pytest.fixture(autouse=True)
def _oscillator():
    with catalogued(OSCILLATOR):
        yield


def exact(t, mass=1.0, stiffness=20.0, zeta=0.05, x0=0.3):
    omega = math.sqrt(stiffness / mass)
    damped = omega * math.sqrt(1 - zeta**2)
    return x0 * np.exp(-zeta * omega * t) * (np.cos(damped * t) + zeta * omega / damped * np.sin(damped * t))


def test_it_is_short_and_uses_documented_names_only():
    assert len(EXAMPLE.splitlines()) <= 60 and max(map(len, EXAMPLE.splitlines())) <= 120
    nodes, prose = list(ast.walk(ast.parse(EXAMPLE))), MANUAL.replace(EXAMPLE, "")
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module != "dataclasses"]
    names = {alias.name for node in imports for alias in node.names}
    names |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    names |= set(re.findall(r"pen\.(\w+)", EXAMPLE))
    assert len(names) > 12 and [name for name in names if not re.search(rf"`{name}\b", prose)] == []


@pytest.mark.parametrize("values", [{}, {"zeta": 0.7, "mass": 5}, {"stiffness": 1e9, "x0": 1e-9}], ids=str)
def test_it_is_right_to_eleven_digits(values):
    system = OSCILLATOR.kind(**values)
    period = math.tau * math.sqrt(system.mass / system.stiffness)
    run = simulate(system, 10 * period, period / 7)
    close(run["x"] / system.x0, exact(run["t"], **values) / system.x0, 1e-11)
    close((run["energy"] + run["dissipated"]) / run["energy"][0], 1, 1e-11)
    assert predict(system) == {}


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("@dataclass(frozen=True, kw_only=True)", "", "needs @dataclass"),
        ('declare(0.0, "Initial speed", "m/s", (-2, 2))', "0.0", "v0 must be made by declare"),
        ("(0.2, 5), log", "(0, 5), log", "from above zero"),
        ("self.v0, 0]", "self.v0]", "must each give 3 finite numbers"),
        ('"kinetic": ', '"kinetik": ', "return it from tabulate"),
        ('"sky"', '"skye"', "did you mean 'sky'"),
    ],
    ids=lambda text: text[:12],
)
def test_a_newcomers_slip_is_named(right, wrong, words):
    names = {"__name__": __name__}
    with pytest.raises(ValueError, match=words):
        exec(EXAMPLE.replace(right, wrong), names)
        system = names["Oscillator"]()
        simulate(system, 1, 1)
        names["BlockOnSpring"](system).outline(set())


def test_sliders_readouts_plots_and_rewind():
    viewer = Viewer(session_of("oscillator"))
    assert set(OSCILLATOR.kind.parameters()) <= set(viewer.widgets("slider"))
    viewer.use("winput", "zeta", "0,1")
    viewer.use("slider", "x0", 1000)
    viewer.frames(100, 0.03)
    viewer.use("slider", "time", 500)
    t = viewer.state["t"]
    x = exact(t, zeta=0.1, x0=0.5)
    assert 0 < t < viewer.experiment.playback.furthest and f"{x:.3f}\xa0m".replace("-", "−") in viewer.texts().values()
    assert viewer.parts()["block", "box"].pos.x == pytest.approx(x, abs=1e-11)
    _, times, positions = viewer.feeds["graph 0"].T
    close(positions, exact(times, zeta=0.1, x0=0.5), 1e-11)
    viewer.use("checkbox", "energy-bars", True)
    for plot in range(len(OSCILLATOR.plots)):
        viewer.use("menu", "plot-1", plot)
    assert list(OSCILLATOR.plots) == ["x", "phase", "v", "energies", "separation"] and not viewer.session.error


def test_its_twin_keeps_close():
    viewer = Viewer(session_of("oscillator"))
    viewer.use("checkbox", "twin", True)
    viewer.frames(60, 0.05)
    separation = viewer.feeds["graph 1"][:, 2]
    assert separation[0] == pytest.approx(math.log10(1e-8 / 0.3), abs=1e-3) and separation[-1] < separation[0]
    assert ("twin's block", "box") in viewer.parts()


def test_what_it_lacks_is_not_shown_and_does_no_harm(capsys):
    viewer = Viewer(session_of("oscillator", tour=True))
    for event in (("run",), ("preset", 1), ("click", 1), ("drag", [[0, 0, 5], [0, 0, -1], 0]), ("keep",)):
        viewer.send(*event)
    viewer.use("button", "tab-theory")
    assert viewer.state["panel"] == "main" and viewer.state["grips"] == [] and "preset" not in viewer.widgets("menu")
    viewer.frames(250, 0.25)
    assert viewer.state["running"] and not viewer.session.error
    assert main(["sweep", "oscillator", "--vary", "mass=1:2:2"]) == 2 and "no predictions" in capsys.readouterr().err


def test_csv_figures_and_saved_files(precess):
    viewer = Viewer(session_of("oscillator"))
    viewer.use("winput", "mass", "2000 g")
    viewer.frames(50, 0.03)
    for event in (("save-scenario",), ("save-data",)):
        viewer.send(*event)
    Path("a.toml").write_text(viewer.saved["oscillator.toml"], "utf-8")
    for text in (viewer.saved["oscillator.csv"], precess("run a.toml --duration 2")):
        t, x = np.array([(row["t"], row["x"]) for row in csv.DictReader(io.StringIO(text))], dtype=float).T
        assert len(t) > 10
        close(x, exact(t, mass=2), 1e-11)
    for name, plot in OSCILLATOR.plots.items():
        precess(f"plot a.toml --plot {name} --out a.svg")
        assert plot.title in Path("a.svg").read_text("utf-8")
    assert "Damping ratio" in precess("list oscillator")
