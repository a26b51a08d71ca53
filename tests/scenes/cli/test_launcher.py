"""What run.py installs and says, and how the page's figure asks it for Matplotlib. No test here runs pip."""

import importlib.util
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

import run
from scenes.display.outbox import Outbox
from scenes.files import extras
from scenes.session.job import Job


@pytest.fixture
def pip(tmp_path, monkeypatch):
    """An empty environment for run.py, with the commands that it calls, and the status that they give."""
    pip = SimpleNamespace(calls=[], status=0)
    monkeypatch.setattr(run, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(run, "PYTHON", tmp_path / ".venv/python")
    run.VENV.mkdir()
    run.PYTHON.touch()
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(returncode=0))
    monkeypatch.setattr(subprocess, "call", lambda line, **_: pip.calls.append(line) or pip.status)
    monkeypatch.setattr(run.os, "execv", lambda *_: None)
    return pip


def test_each_installation_is_quiet_and_says_what_it_adds(pip, capsys):
    for extra in ("scene", "plot", "plot", "notebook"):
        run.set_up(extra)
    said = [line.split()[:2] for line in capsys.readouterr().err.replace(",", "").splitlines() if "Done" not in line]
    assert said == [["Setting", "up"], ["Adding", "Matplotlib"], ["Adding", "JupyterLab."]]
    assert all("-qq" in line for line in pip.calls)
    assert ["-e" in line for line in pip.calls] == [False, False, True, False, False]


@pytest.mark.parametrize("command", ["notebook", "test", "fit"])
def test_help_installs_no_extra(pip, capsys, command):
    run.set_up("scene")
    assert run.main([command, "--help"]) == 0 and not run.is_installed("plot")
    assert ("JupyterLab" in capsys.readouterr().out) == (command != "fit")


def test_without_a_network_install_fails_but_a_table_can_be_made(pip, capsys):
    run.set_up("scene")
    pip.status = 1
    assert run.main(["install", "plot"]) == 1
    run.set_up("plot")
    assert "Could not add Matplotlib" in capsys.readouterr().err
    pip.status = 0
    assert run.main(["install", "plot"]) == 0 and run.is_installed("plot")


@pytest.fixture
def without_matplotlib(pip, tmp_path, monkeypatch):
    (tmp_path / "run.py").touch()
    monkeypatch.setattr(extras, "LAUNCHER", tmp_path / "run.py")
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    monkeypatch.setattr(sys, "prefix", str(run.VENV))
    run.stamp("scene").touch()


@pytest.mark.usefixtures("without_matplotlib")
def test_the_figure_has_the_launcher_install_matplotlib(pip):
    extras.require_matplotlib()
    assert pip.calls == [[sys.executable, extras.LAUNCHER, "install", "plot"]]
    pip.status = 1
    with pytest.raises(ValueError, match="Check the network"):
        extras.require_matplotlib()


@pytest.mark.usefixtures("without_matplotlib")
@pytest.mark.parametrize("is_elsewhere", [True, False])
def test_nothing_is_installed_in_an_environment_that_the_launcher_did_not_make(pip, monkeypatch, is_elsewhere):
    if is_elsewhere:
        monkeypatch.setattr(sys, "prefix", str(run.VENV.with_name("other")))
    else:
        run.stamp("scene").unlink()
    with pytest.raises(ValueError, match="pip install matplotlib"):
        extras.require_matplotlib()
    assert pip.calls == []


@pytest.mark.usefixtures("without_matplotlib")
def test_the_page_says_that_it_is_installing(monkeypatch):
    has_begun, may_end, texts = threading.Event(), threading.Event(), {}
    monkeypatch.setattr(subprocess, "call", lambda *_, **__: has_begun.set() or not may_end.wait(30))
    outbox = Outbox(SimpleNamespace(text=texts.__setitem__))
    outbox.drawing = Job(extras.require_matplotlib)
    has_begun.wait(30)
    outbox.send()
    may_end.set()
    outbox.drawing.result()
    assert texts["saving"].startswith("Installing Matplotlib")
