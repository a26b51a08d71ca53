"""Other people's computers: their files, their variables and their pipes."""

import errno
import os
import subprocess
import sys

import pytest
from hosting import ROOT

import physics
import precess
import run
from scenes import cli


def python(*arguments, cwd=ROOT, **variables):
    environment = {**os.environ, "PYTHONPATH": str(ROOT), **variables}
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def test_precess_has_the_librarys_names():
    assert precess.__all__ == [*physics.__all__, "show"]
    assert all(getattr(precess, name) is getattr(physics, name) for name in physics.__all__)


@pytest.mark.parametrize("theirs", ["physics.py", "physics/__init__.py"])
def test_a_students_own_physics_hides_nothing_and_stays_theirs(tmp_path, theirs):
    (tmp_path / theirs).parent.mkdir(exist_ok=True)
    (tmp_path / theirs).write_text("g = 10")
    assert b"r_max" in python("-m", "scenes", "theory", "disk", cwd=tmp_path)
    code = (
        "import pickle, precess, physics; top = pickle.loads(pickle.dumps(precess.Top(spin=500)));"
        "print(physics.g, precess.simulate(top, 1, 1)['t'][-1], precess.predict(top)['path'])"
    )
    assert python("-c", code, cwd=tmp_path).split() == [b"10", b"1.0", b"cusps"]


def test_a_sign_of_spyder_does_no_harm():
    code = "import sys, scenes.hosts.server; print({'spyder', 'IPython', 'vpython'} & set(sys.modules))"
    assert python("-c", code, SPYDER_ARGS="[]").strip() == b"set()"


@pytest.mark.skipif(sys.platform != "linux", reason="counts the threads in /proc")
def test_the_command_leaves_the_other_cores_to_the_browser(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    code = "import os, scenes.cli, scipy.linalg; print(len(os.listdir('/proc/self/task')))"
    assert int(python("-c", code)) == 1


def test_the_library_leaves_a_programs_threads_alone(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    code = "import os, precess; precess.load('hoop'); print(os.environ.get('OMP_NUM_THREADS'))"
    assert python("-c", code).strip() == b"None"


def test_a_windows_pipe_can_tell_the_inertias_apart():
    text = python("-m", "scenes", "list", "top", PYTHONIOENCODING="cp1252").decode("cp1252")
    assert "Custom I1" in text and "Custom I3" in text and "kg m²" in text and "?" not in text


def test_a_closed_pipe_on_windows_ends_it_quietly(monkeypatch, capfd):
    def closed(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys.stdout, "write", closed)
    monkeypatch.setattr(os, "dup2", lambda *_: None)
    assert cli.main(["run", "top"]) == 0
    monkeypatch.undo()
    assert capfd.readouterr().err == ""


def test_the_launcher_installs_vpython_without_its_dependencies(monkeypatch):
    steps = []
    monkeypatch.setattr(subprocess, "call", lambda step, **_: steps.append(" ".join(step)))
    assert run.install("test")
    assert ["--no-deps" in step for step in steps if "vpython" in step] == [True]
    assert all(name in steps[0] for name in ("numpy", "matplotlib", "pytest")) and "precess[" not in steps[0]


def test_the_launcher_leaves_matplotlib_until_a_command_can_draw(monkeypatch):
    extras = []
    monkeypatch.setattr(run, "set_up", extras.append)
    monkeypatch.setattr(run.os, "execv", lambda *_: None)
    monkeypatch.setattr(subprocess, "call", lambda *_: 0)
    for arguments in ([], ["disk"], ["data", "a.csv"], ["fit", "a.toml"], ["plot", "top"]):
        run.main(arguments)
    has_matplotlib = ["matplotlib" in " ".join(run.requirements(extra)) for extra in extras]
    assert has_matplotlib == [False, False, False, True, True]
    assert "openpyxl" in " ".join(run.requirements(extras[0]))


def test_no_clock_is_the_one_that_ticks_coarsely_on_windows():
    sources = [path for name in ("physics", "scenes") for path in (ROOT / name).rglob("*.py")]
    assert len(sources) > 30 and [path for path in sources if "monotonic" in path.read_text("utf-8")] == []
