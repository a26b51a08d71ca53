"""The command line, with good input and bad."""

import csv
import io
import json
import socket
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from viewer import quick

from physics import Top, simulate
from scenes import __version__
from scenes.cli import main
from scenes.files import export
from scenes.files.export import Output
from scenes.systems.catalogue import SCENES

ROOT = Path(__file__).parents[3]
COMMAND = [sys.executable, "-m", "scenes"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and pipes")


def test_run_writes_every_column_in_full_precision(precess):
    text = precess("run top --preset fast --set spin=200 --set theta0=0.5 --duration 8 --dt 0.01")
    header, *rows = csv.reader(io.StringIO(text))
    expected = simulate(Top(spin=200, theta0=0.5), 8, 0.01)
    assert header == list(expected) and len(rows) == 801 and rows[-1][0] == "8.0"
    np.testing.assert_array_equal(np.array(rows, dtype=float).T, list(expected.values()))


def test_columns_and_european_spreadsheets(precess):
    assert precess("run disk --duration 0 --columns r_dot,T --european") == "r_dot;t\n1,2;0,0\n"


def test_theory(precess):
    values = json.loads(precess("theory top --preset fast --json"))
    assert values["gyroscopic_precession"] == pytest.approx(0.7848) and values["path"] == "cusps"
    assert json.loads(precess("theory top --set spin=0 --json"))["gyroscopic_precession"] is None
    assert "does not apply: the formula needs spin" in precess("theory top --set spin=0")


@pytest.mark.parametrize("name", SCENES)
def test_list_names_everything(precess, name):
    text, kind = precess(f"list {name}"), SCENES[name].kind
    assert all(word in text for word in [*kind.presets, *kind.parameters(), *kind.columns, *SCENES[name].plots])


@pytest.mark.parametrize(("name", "plot"), [(name, plot) for name in SCENES for plot in quick(SCENES[name].plots)])
@pytest.mark.long
def test_every_plot_can_be_drawn(precess, name, plot):
    precess(f"plot {name} --plot {plot} --duration 1 --out a.svg")
    assert SCENES[name].plots[plot].title in Path("a.svg").read_text("utf-8")


def test_figure_formats(precess):
    for suffix, magic in (("pdf", b"%PDF"), ("png", b"\x89PNG")):
        precess(f"sweep top --vary spin=200:400:2 --out a.{suffix}")
        assert Path(f"a.{suffix}").read_bytes().startswith(magic)


def test_a_sweep_shows_where_the_gyroscopic_formula_stops_holding(precess):
    rows = list(csv.DictReader(io.StringIO(precess("sweep top --vary spin=125:500:4"))))
    misses = [float(row["gyroscopic_precession_percent"]) for row in rows]
    assert misses == sorted(misses, reverse=True) and misses[0] > 15 and misses[-1] < 1.5
    assert all(abs(float(row["mean_precession_percent"])) < 1e-5 for row in rows)


def refusal(capsys, line):
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert not out and err.count("\n") == 1
    return err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run top --set spin=nan", "spin = 'nan'"),
        ("run top --set spin=inf", "spin = 'inf'"),
        ("run top --set mass=0", "above zero"),
        ("run top --set axial_inertia=-1", "axial_inertia = -1"),
        ("run top --set spin", "NAME=VALUE"),
        ("run disk --set r0=5", "r0 = 5"),
        ("run tops", "did you mean 'top'"),
        ("run top --preset slow", "Choose from: cusps"),
        ("run top --set spinn=1", "did you mean 'spin'"),
        ("run top --columns t,thta", "did you mean 'theta'"),
        ("run top --dt 0", "--dt = 0"),
        ("run top --dt -1", "--dt = -1"),
        ("run top --dt 1e-12", "rows"),
        ("run top --duration 1e12", "duration = 1e+12"),
        ("run disk --set bob_mass=1e-12", "bob_mass = 1e-12"),
        ("run top --out nowhere/a.csv", "cannot write nowhere"),
        ("run missing.toml", "cannot read missing.toml"),
        ("plot top --out a.doc", ".pdf, .png or .svg"),
        ("plot top --preset slowed-by-drag --plot exact --out a.pdf", "no closed form"),
        ("sweep top --vary spin=1:2", "spin=50:500:20"),
        ("sweep top --vary spin=1:2:0000000020000", "from 2 to 1000"),
        ("sweep top --vary shape=1:2:3", "choose it with --set"),
        ("run pendulum --set theta0=1e9", "theta0 = 1000000000"),
        ("run top --set mass=100gr --set spin=x", "spin = 'x'"),
        ("open nothing", "Choose from: top"),
        ("top --port 99999", "--port 99999"),
        ("frobnicate", "invalid choice"),
    ],
)
def test_bad_input_gets_one_line(capsys, tmp_path, monkeypatch, line, words):
    monkeypatch.chdir(tmp_path)
    assert words in refusal(capsys, line)
    assert not list(tmp_path.iterdir())


def test_a_port_in_use(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in refusal(capsys, f"top --no-browser --port {port}")


def test_without_matplotlib_the_message_says_how_to_get_it(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert "pip install" in refusal(capsys, "plot top --out a.pdf")


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        ("run top --duration 0.1 --set theta0=30deg", "vpython aiohttp pint matplotlib"),
        ("--help", "vpython aiohttp pint scipy"),
    ],
)
def test_slow_modules_load_only_when_needed(arguments, absent):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments.split()], cwd=ROOT, capture_output=True, text=True
    )
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "numpy" in loaded and not loaded & set(absent.split())


def test_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"precess {__version__}\n"


@posix
def test_head_ends_it_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "run", "disk", "--duration", "1e5"], cwd=ROOT, **pipes) as process:
        assert process.stdout.readline().startswith(b"t,")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_streaming_takes_flat_memory():
    peaks = []
    for rows in (4000, 4000, 40_000):  # the first run only warms up
        tracemalloc.start()
        for _ in export.csv_stream(Top(), Output(1, 1 / rows, ("t", "theta"))):
            pass
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.3 * peaks[1]
