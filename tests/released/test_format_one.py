"""What version 1.0.0 offered, which every later release must. Names may be added, but none may go or change."""

import csv
import dataclasses
import importlib
import io
import json
import pickle
import tomllib
from pathlib import Path
from urllib.request import urlopen

import pytest
from hosting import Program

import physics
from scenes.cli import main
from scenes.files.scenarios.saving import dumps
from scenes.files.scenarios.scenario import load

FILES = Path(__file__).with_name("format_one")
RELEASED = json.loads((FILES / "interface.json").read_bytes())
each_system = pytest.mark.parametrize(("name", "was"), RELEASED["systems"].items(), ids=RELEASED["systems"])


@pytest.fixture
def output(capsys):
    def call(*arguments):
        assert main(list(map(str, arguments))) == 0
        out, err = capsys.readouterr()
        assert not err
        return out

    return call


def about(value):
    return value if isinstance(value, str) else pytest.approx(value, rel=1e-11)


def assert_holds(now, was):
    """Everything in a saved file is there still, with its value."""
    assert (now["format"], now["system"]) == (2, was["system"])
    for key, value in was["parameters"].items():
        assert now["parameters"][key] == about(value), key
    assert {key: now["view"][key] for key in was["view"]} == was["view"]


def test_the_librarys_names():
    assert {"Disk", "ExactTop", "Pendulum", "Run", "Top", "predict", "simulate"} <= set(physics.__all__)
    run = physics.simulate(system=physics.Top(), duration=1, dt=0.5)
    exact = physics.ExactTop(top=run.system)
    assert isinstance(run, physics.Run) and isinstance(run, dict) and len(physics.simulate(run.system)["t"]) == 1001
    assert run.at(times=[0.7])["theta"] == pytest.approx(exact.theta(t=[0.7]))
    assert run["phi"] == pytest.approx(exact.phi(t=run["t"]))


@each_system
def test_a_systems_class(name, was):
    kind = getattr(importlib.import_module(f"physics.{name}"), was["class"])
    system = kind()
    assert kind is getattr(physics, was["class"]) and kind(**was["defaults"]) == system
    assert {key: getattr(system, key) for key in was["defaults"]} == was["defaults"]
    assert {key: kind.presets[key] for key in was["presets"]} == was["presets"]
    assert all(kind.preset(name=key) == system.changed(**values) for key, values in was["presets"].items())
    # The disk's mode was a seventh component of its state, which the manual never named.
    count = len(names := [name for name in was["state_names"] if name != "held"])
    assert list(kind.state_names) == names
    assert system.initial_state() == pytest.approx(was["initial_state"][:count])
    assert system.rhs(t=0, state=system.initial_state()) == pytest.approx(was["rhs"][:count])
    observed = system.observe(t=[0.0], states=system.initial_state()[:, None])
    assert list(observed)[: len(was["columns"])] == was["columns"]
    assert dataclasses.replace(system, theta0=0.1).theta0 == 0.1 and pickle.loads(pickle.dumps(system)) == system
    for key, value in was["predictions"].items():
        assert physics.predict(system=system)[key] == about(value)


@pytest.mark.parametrize(("command", "flags"), RELEASED["flags"].items(), ids=RELEASED["flags"])
def test_every_command_has_its_flags(capsys, command, flags):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert set(flags) <= set(capsys.readouterr().out.replace(",", " ").split())


@each_system
def test_the_commands_tables(output, name, was):
    assert output("run", name, "--duration", 0).startswith(",".join(was["columns"]))
    assert set(was["predictions"]) <= set(json.loads(output("theory", name, "--json")))
    header = output("sweep", name, "--vary", was["vary"]).split("\n")[0].split(",")
    assert header[: len(was["sweep"])] == was["sweep"]


@each_system
def test_every_name_that_a_file_could_use(tmp_path, name, was):
    steps = [f"view.plots = ['{plot}']" for plot in was["plots"]]
    steps += [f"view.layers = ['{layer}']" for layer in was["layers"]]
    steps += [f"view.twin = '{start}'" for start in was["twins"]]
    steps += [f"view.camera = '{camera}'" for camera in ("front", "above", "default")]
    steps += [f"launch = '{launch}'" for launch in was["launches"]]
    steps += [f"preset = '{preset}'" for preset in was["presets"]]
    steps += [f"panel = '{panel}'" for panel in ("main", "all", "show", "theory", "compare", "file")]
    (tmp_path / "a.toml").write_text("\n[[steps]]\n".join([f"system = '{name}'", *steps]))
    assert len(load(tmp_path / "a.toml").steps) == len(steps)


@pytest.mark.parametrize("name", ["top", "disk", "pendulum", "sidecar"])
def test_a_saved_file_opens_whole_and_is_saved_again_in_format_2(name):
    path = FILES / f"{name}.toml"
    assert_holds(tomllib.loads(dumps(load(path).setup)), tomllib.loads(path.read_text("utf-8")))


def test_a_data_files_scenario_gives_that_data(output):
    def table(text):
        header, *rows = csv.reader(io.StringIO(text), delimiter=";")
        return [*header, *(float(cell.replace(",", ".")) for row in rows for cell in row)]

    was = table((FILES / "sidecar.csv").read_text())
    assert table(output("run", FILES / "sidecar.toml")) == [about(cell) for cell in was]


@pytest.mark.parametrize("name", RELEASED["lessons"])
def test_a_lesson_reads_as_it_did(name):
    for step, was in zip(load(FILES / f"{name}-lesson.toml").steps, RELEASED["lessons"][name], strict=True):
        assert [getattr(step, key) == was[key] for key in ("question", "answer", "keep", "panel")] == [True] * 4
        assert_holds(tomllib.loads(dumps(step.setup)), was["saved"])


def test_the_addresses():
    with Program("open", FILES / "disk.toml") as program:
        page, projector = (urlopen(program.url + path).read().decode() for path in ("", "?view=projector"))
    assert "<title>Precess</title>" in page and page == projector
