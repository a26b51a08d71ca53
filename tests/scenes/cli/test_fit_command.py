"""`precess fit`: its flags, its output and its files. The data are from SciPy, or from a closed form."""

import csv
import json
import math
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
import springs
from pytest import approx
from scipy.integrate import solve_ivp

from scenes.cli import main
from scenes.cli.fit_options import first_model, second_model
from scenes.cli.grammar import parse
from scenes.files.scenarios import scenario

LENGTH, DRAG, ZERO, NOISE = 0.8, 0.1, 0.05, 0.002
T = np.arange(120) / 20
FIT = "fit simple-pendulum swing.csv --match angle=theta --free l,b"


def slopes(t, y):
    return y[1], -9.81 / LENGTH * math.sin(y[0]) - DRAG * y[1]


THETA, RATE = solve_ivp(slopes, (0, T[-1]), (0.6, 0), t_eval=T, rtol=1e-10, atol=1e-12).y
ANGLE = THETA + ZERO + np.random.default_rng(1).normal(0, NOISE, len(T))


def write(name, header, *columns):
    np.savetxt(name, np.column_stack(columns), delimiter=",", header=header, comments="", encoding="utf-8")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("swing.csv", 't (s),angle (rad),"rate=dθ/dt, raw (rad/s)"', T + 10, ANGLE, RATE)


@pytest.fixture
def run(capsys):
    def call(line, code=0):
        assert main(shlex.split(line)) == code, capsys.readouterr().err
        return capsys.readouterr()

    return call


def models(line):
    options = parse(shlex.split(line))
    first, recording = first_model(options)
    return first, second_model(options, first, recording)


def test_the_json_has_the_values_in_si_and_null_for_what_is_not_determined(run):
    found = json.loads(run(f"{FIT},m --json").out)
    values, uncertainties = found["values"], found["uncertainties"]
    assert list(values) == list(uncertainties) == ["l", "b", "m", "theta", "theta_dot", "zero1"]
    for name, true in {"l": LENGTH, "b": DRAG, "theta": 0.6, "zero1": ZERO}.items():
        assert abs(values[name] - true) < 4 * uncertainties[name] < 0.05 * true
    assert uncertainties["m"] is None
    assert (found["rms"], found["rows"]) == ([approx(NOISE, rel=0.2)], 120)
    assert found["predictions"]["small_angle"]["value"] == approx(math.tau * math.sqrt(values["l"] / 9.81))


@pytest.mark.long
def test_the_table_has_units_and_says_what_was_proposed(run):
    write("plain.csv", "t (s),theta (deg)", T, np.degrees(ANGLE))
    out, err = run("fit simple-pendulum plain.csv")
    assert "theta = theta" in err and "No --free" in err
    length = next(line for line in out.splitlines() if line.startswith("l "))
    assert float(length.split()[2]) == approx(LENGTH, rel=1e-3) and length.endswith(" m") and "±" in length
    assert "120 rows of plain.csv" in out and "Residual rms" in out


@pytest.mark.parametrize(
    "flags",
    [
        "swing.csv --match angle=theta 'rate=dθ/dt, raw=theta_dot' --free l,b",
        "swing.csv --match 2=theta --match '3 = theta_dot' --free l --free ' b,'",
        "--free l,b --match 'angle (rad)=theta' 3=theta_dot swing.csv",
        "--match 2=theta 3=theta_dot --free l,b swing.csv",
    ],
)
def test_the_ways_to_give_matches_and_names(flags):
    settings = models(f"fit simple-pendulum {flags}")[0].settings
    assert [match[:2] for match in settings.matches] == [("angle", "theta"), ("rate=dθ/dt, raw", "theta_dot")]
    assert settings.free == ("l", "b")


def test_a_stretch_is_on_the_files_clock_and_a_zero_can_be_set_and_fixed(run):
    found = json.loads(run(f"{FIT} --from 11 --to 14000ms --set zero1=2.8648deg --fixed zero1 --json").out)
    assert found["rows"] == 61 and "zero1" not in found["values"]
    assert found["matches"][0]["zero"] == approx(ZERO, rel=1e-4)
    assert found["values"]["theta"] == approx(THETA[20], abs=NOISE)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fit simple-pendulum", "has no data; give a data file"),
        ("fit simple-pendulum none.csv", "cannot read none.csv"),
        (f"{FIT} --match angle", "must look like COLUMN=EXPRESSION"),
        (f"{FIT} --match angel=theta", "did you mean 'angle'"),
        (f"{FIT} --match 7=theta", "Choose from: 2 or 'angle', 3 or 'rate=dθ/dt, raw'"),
        (f"{FIT} --match theta=angle", "write 'angle=theta'"),
        (f"{FIT} --match 2=theta,3=theta_dot", "put spaces between them"),
        ("fit swing.csv", "name the system before it"),
        ("fit swing.csv simple-pendulum", "name the system before it"),
        ("fit simple-pendulum --match angle=theta swing.csv --free l b", "join names with commas"),
        (f"{FIT} --match 3=bob_x", "is in rad/s"),
        (f"{FIT},length", "unknown simple-pendulum parameter 'length'"),
        (f"{FIT} --fixed l", "both free and fixed"),
        (f"{FIT} --from 14 --to 11", "is empty"),
        (f"{FIT} --from 100", "the data run from 10 to 15.95 s"),
        (f"{FIT} --set zero2=1", "Choose from: zero1"),
        (f"{FIT} --set zero1=1kg", "wrong dimension"),
        (f"{FIT} --out swing.csv", "would be lost"),
        (f"{FIT} --out a.docx", "must end in"),
        (f"{FIT} --out none/a.toml", "make its folder first"),
        (f"{FIT} --against-free k", "the second model: unknown"),
        ("fit lab-pendulum --unit angle=deg", "saved data have been read already"),
    ],
)
def test_bad_input_is_one_line_and_loses_nothing(run, line, words):
    before = Path("swing.csv").read_bytes()
    out, err = run(line, code=2)
    assert words in err and err.count("\n") == 1 and not out
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


@pytest.mark.long
def test_a_fit_that_fails_says_so_and_keeps_the_old_file(run):
    write("noise.csv", "t (s),angle (rad)", np.tile(T, 2), np.random.default_rng(2).normal(0, 0.3, 2 * len(T)))
    Path("old.toml").write_text("mine")
    out, err = run("fit simple-pendulum noise.csv --match angle=theta --free l --out old.toml --json", code=2)
    assert "failed" in err and err.count("\n") == 1 and not out and Path("old.toml").read_text() == "mine"
    assert "the fit uses run 1 of 2" in err


@pytest.mark.long
def test_the_fitted_scenario_keeps_its_comments_and_needs_no_data_file(run):
    Path("mine.toml").write_text('format = 2\nsystem = "simple-pendulum"  # bench 4\n')
    first = json.loads(run(FIT.replace("simple-pendulum", "mine.toml") + " --from 11 --out fitted.toml --json").out)
    Path("swing.csv").unlink()
    found = scenario.load(Path("fitted.toml"))
    assert "# bench 4" in found.text and found.lab.fit.values == first["values"]
    assert found.setup.system == found.lab.fit.system and list(found.lab.recording["angle"]) == list(ANGLE)
    for line in ("fit fitted.toml", "fit simple-pendulum fitted.toml --match angle=theta --free l,b --from 11"):
        again = json.loads(run(f"{line} --json").out)
        assert again["rows"] == 100 and again["values"]["l"] == approx(first["values"]["l"], rel=1e-5)
    assert "would be lost" in run("fit fitted.toml --out fitted.toml", code=2).err


@pytest.mark.long
@pytest.mark.parametrize("flags", ["--title A", "--size 9x9", "--european", "--json --radians"])
def test_a_flag_that_has_no_effect_gets_a_warning(run, flags):
    assert "no effect" in run(f"{FIT} {flags}").err


def test_saved_settings_are_the_defaults_of_the_flags():
    saved = "[data]\nmatches = { angle = 'theta' }\nfree = ['l', 'b']\nfixed = ['theta_dot']\nfrom = 1\n"
    Path("a.toml").write_text(f"system = 'simple-pendulum'\n{saved}rows = '''\nt,angle\n0,1\n1,0\n2,1\n3,0\n'''")
    assert models("fit a.toml")[0].settings[1:] == (("l", "b"), ("theta_dot",), 1, None)
    assert models("fit a.toml --fixed b --from 0")[0].settings[1:] == (("l",), ("b",), 0, None)
    other_data = models("fit a.toml swing.csv")[0].settings
    assert other_data.matches[0][:2] == ("angle", "theta") and other_data.since is None


def test_the_table_of_residuals_keeps_a_header_as_text(run):
    write("odd.csv", "t (s),=1+1 (rad)", T + 10, ANGLE)
    run("fit simple-pendulum odd.csv --match =1+1=theta --free l,b --out a.csv")
    header, *rows = csv.reader(Path("a.csv").read_text("utf-8").splitlines())
    assert header == ["t (s)", "'=1+1 (rad)", "'=1+1 model (rad)", "'=1+1 residual (rad)"]
    t, data, model, residual = np.array(rows, dtype=float).T
    assert (list(t), list(data), list(residual)) == (list(T + 10), list(ANGLE), list(data - model))
    assert model == approx(THETA + ZERO, abs=NOISE)


def test_a_second_model_inherits_what_its_flags_leave_open():
    first, second = models(f"{FIT} --set g=9.8 --set m=2 --from 11 --against-free l --against-set m=3")
    assert second.settings == first.settings._replace(free=("l",))
    assert (second.scenario.setup.system.g, second.scenario.setup.system.m) == (9.8, 3)
    first, second = models(f"{FIT} --set g=9.8 --against lab-pendulum")
    assert second.settings == first.settings and second.scenario.setup.system.g == 9.81


@pytest.mark.long
def test_a_model_with_drag_beats_one_without(run):
    found = json.loads(run(f"{FIT} --against-free l --json").out)
    assert found["better"] == 0 and found["against"]["rms"][0] > 10 * found["rms"][0]
    assert "b" not in found["against"]["values"]
    assert "The second model is better" in run(f"{FIT.removesuffix(',b')} --against-free l,b").out


@pytest.mark.long
@pytest.mark.parametrize(("suffix", "magic"), [("pdf", b"%PDF"), ("png", b"\x89PNG"), ("svg", b"<?xml")])
def test_a_figure_in_each_format(run, suffix, magic):
    assert "warning" not in run(f"{FIT} --out a.{suffix}").err
    assert Path(f"a.{suffix}").read_bytes().startswith(magic)


def test_a_spring_that_is_held_at_first_is_fitted_from_its_release(run):
    Path("spring.csv").write_text(springs.spring_file())
    printed = run(f"fit {shlex.quote(str(springs.EXAMPLE))} spring.csv --json --out fitted.toml")
    values = json.loads(printed.out)["values"]
    assert (values["k"], values["b"]) == (approx(springs.STIFFNESS, rel=1e-3), approx(springs.DRAG, rel=0.05))
    assert "No --from is given, so the fit begins at 1.2" in printed.err

    def since(line):
        return first_model(parse(shlex.split(line)))[0].settings.since

    assert since("fit fitted.toml") == since("fit driven-oscillator spring.csv") == approx(springs.RELEASE, abs=0.05)
    assert since("fit fitted.toml spring.csv --from 0") == 0
    Path("all.toml").write_text(re.sub(r"(?m)^from = .*\n", "", Path("fitted.toml").read_text("utf-8")), "utf-8")
    assert since("fit all.toml") is None
