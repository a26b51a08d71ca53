"""`--out` loses nothing: not the old data, not the input, and not another run's scenario."""

import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hosting import ROOT

from scenes.cli import main


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_it_comes_with_a_scenario_that_reproduces_it(precess):
    assert precess("run pendulum --preset chaos --set theta0=100deg --duration 1 --columns t,x --out a.csv") == ""
    assert precess("run a.toml") == Path("a.csv").read_text()
    precess("run a.toml --out a.csv")
    precess("run disk --duration 0 --out a.csv")
    assert set(folder()) == {"a.csv", "a.toml"} and precess("run a.toml") == Path("a.csv").read_text()


def test_a_scenario_that_a_person_wrote_is_never_replaced(precess):
    Path("a.toml").write_text('system = "disk"')
    precess("run a.toml --duration 1 --out a.csv")
    assert Path("a.toml").read_text() == 'system = "disk"' and precess("run a.run.toml") == Path("a.csv").read_text()


def test_nor_is_the_input_though_precess_wrote_it(precess):
    precess("run top --duration 0 --out a.csv")
    before = Path("a.toml").read_text()
    precess("run a.toml --set spin=9 --out a.csv", warns="reproduces a.csv is a.run.toml")
    assert Path("a.toml").read_text() == before and precess("run a.run.toml") == Path("a.csv").read_text()
    precess("run disk --duration 0 --out a.csv", warns="a.run.toml is kept, but was written for the old a.csv")


@pytest.mark.parametrize("command", ["run", "sweep --vary damping=0:1:2"])
def test_the_input_is_refused_as_the_output(precess, capsys, command):
    Path("mine.toml").write_text('system = "disk"')
    assert main(f"{command} mine.toml --out ./mine.toml".split()) == 2
    assert "is the input file" in capsys.readouterr().err and folder() == {"mine.toml": b'system = "disk"'}


@pytest.mark.parametrize("names", [("spin0.5", "spin0.7"), ("spin0.5.csv", "spin0.7.csv"), ("a.csv", "a.txt", "a")])
def test_two_data_files_never_share_a_scenario(precess, names):
    for spin, name in enumerate(names):
        precess(f"run top --set spin={spin} --duration 0 --out {name}")
    reproduced = {precess(f"run {path}") for path in Path().glob("*.toml")}
    assert reproduced == {Path(name).read_text() for name in names} and len(reproduced) == len(names)


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize(
    ("call", "number", "code", "fix"),
    [("fsync", n, errno.ENOSPC, "free some space") for n in (1, 2)]
    + [("replace", n, errno.EACCES, "another program") for n in (1, 2, 3)],
)
def test_a_failure_at_any_stage_leaves_all_as_it_was(precess, capsys, monkeypatch, old, call, number, code, fix):
    if old:
        precess("run top --duration 0 --out a.csv")
    before, real, calls = folder(), getattr(os, call), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == number:
            raise OSError(code, os.strerror(code))
        return real(*arguments)

    monkeypatch.setattr(os, call, failing)
    assert main(["run", "disk", "--duration", "0", "--out", "a.csv"]) == 2
    assert fix in capsys.readouterr().err and folder() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_an_interrupted_run_leaves_the_old_file(tmp_path, name):
    (tmp_path / "a.csv").write_text("old")
    number = getattr(signal, name)
    arguments = [sys.executable, "-m", "scenes", "run", "disk", "--duration", "1e5", "--out", tmp_path / "a.csv"]
    previous = signal.signal(number, signal.default_int_handler)  # under nohup it would inherit "ignore"
    with subprocess.Popen(arguments, cwd=ROOT, stderr=subprocess.PIPE) as process:
        signal.signal(number, previous)
        while process.poll() is None and not any(path.stat().st_size > 5000 for path in tmp_path.glob(".*.tmp")):
            time.sleep(0.02)
        process.send_signal(number)
        assert (process.stderr.read(), process.wait()) == (b"", 130)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.csv", "old")]


def test_a_file_that_another_program_has_locked_is_refused_before_the_run(capsys, tmp_path, monkeypatch):
    locked, real_open = tmp_path / "a.csv", Path.open
    locked.write_text("old")

    def open_unless_locked(path, mode="r", *args, **kwargs):
        if path.name == locked.name and mode != "r":
            raise PermissionError(errno.EACCES, "Permission denied")
        return real_open(path, mode, *args, **kwargs)

    monkeypatch.setattr(Path, "open", open_unless_locked)
    assert main(["run", "top", "--duration", "0", "--out", str(locked)]) == 2
    assert "close it if another program has it open" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [locked] and locked.read_text() == "old"
