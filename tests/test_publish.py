"""The `publish` command and button, and the fetching of the runtime. `browser/test_published.py` runs the page."""

import hashlib
import json
import os
import sys
import tarfile
import threading
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from published import item_of, need_runtime, part
from toys import OSCILLATOR, catalogued
from typed import HOOP
from viewer import Viewer, session_of

from physics import Disk, Top
from scenes.cli import main, publishing
from scenes.files import scenario
from scenes.publish import bytecode, runtime

LESSON = """
title = "</title><script>alert(1)</script> $x"
system = "top"  # a secret remark
[[steps]]
question = "Is $x$ a formula?"
" Notes " = "a secret note"
"""


@pytest.fixture
def chosen(precess, monkeypatch):
    """Runs the command as far as its choice of items, and gives their scenarios."""
    found = []
    monkeypatch.setattr(publishing, "publish_items", lambda items, *_: found.extend(items) or "")
    Path("lesson.toml").write_text(LESSON)
    Path("hoop.toml").write_text(HOOP)

    def call(line):
        precess(f"publish {line} --out a.html")
        return [scenario.loads(item.text.encode(), item.name) for item in found]

    return call


def test_a_preset_and_values(chosen):
    assert [one.setup.system for one in chosen("top --preset fast --set spin=7")] == [
        Top.preset("fast").changed(spin=7)
    ]


def test_among_several_sources_each_takes_the_values_that_it_knows(chosen):
    top, lesson, disk, hoop = chosen("top lesson.toml disk hoop.toml --preset fast --set spin=7 --set stiffness=9")
    assert (top.setup.system, disk.setup.system) == (Top.preset("fast").changed(spin=7), Disk(stiffness=9))
    assert lesson.steps[0].setup.system == Top() and hoop.setup.system.title == "Bead on a turning hoop"


def test_a_lesson_by_name_is_whole_but_for_its_notes(chosen):
    (published,), whole = (
        chosen("top --lesson"),
        scenario.load(Path(scenario.__file__).parents[1] / "systems/lessons/top.toml"),
    )
    assert whole.steps[0].notes and published.steps == tuple(step._replace(notes="") for step in whole.steps)


def test_a_typed_lesson_keeps_the_order_of_its_coordinates():
    text = """[system]
coordinates = { b = { value = 1, rate = 2 }, a = 0 }
kinetic = "a_dot^2 + b_dot^2"
[[steps]]
question = "Why?"
"""
    assert scenario.loads(item_of(text, "a").text.encode(), "a").setup.system.state_names[:2] == ("b", "a")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tp --out a.html", "did you mean 'top'"),
        ("top --out a.pdf", "must end in .html"),
        ("top --out no/a.html", "make its folder first"),
        ("lesson.toml --out lesson.toml", "is the input file"),
        ("lesson.toml --set spin=3 --out a.html", "steps set their own values"),
        ("top disk --lesson --set spin=3 --out a.html", "steps set their own values"),
        ("top disk --set spn=3 --out a.html", "did you mean 'spin'"),
        ("top disk --preset chaos --out a.html", "--preset fits none"),
        ("hoop.toml --lesson --out a.html", "have no steps"),
        ("top " * 101 + "--out a.html", "at most 100"),
    ],
    ids=lambda text: text[:24],
)
def test_bad_input(chosen, capsys, line, message):
    assert main(["publish", *line.split()]) == 2 and message in capsys.readouterr().err
    assert sorted(os.listdir()) == ["hoop.toml", "lesson.toml"]


def test_a_system_written_in_python_elsewhere_is_refused(precess, capsys):
    with catalogued(OSCILLATOR):
        assert main(["publish", OSCILLATOR.kind.name, "--out", "a.html"]) == 2
    assert "written in Python outside Precess" in capsys.readouterr().err and os.listdir() == []


def test_the_button_publishes_a_lesson_with_no_notes_and_its_text_as_text():
    need_runtime()
    viewer = Viewer(session_of("disk"))
    viewer.session.publish = publishing.publish_items
    viewer.session.attempt(partial(viewer.session.editor.open, LESSON.encode(), "a.toml"))
    viewer.send("publish")
    html = viewer.saved["top-lesson.html"]
    (mine,) = json.loads(part(html, "contents"))["items"]
    assert scenario.loads(mine[2].encode(), "a").steps[0].has_math
    everything = b"".join([html.encode(), part(html, "contents"), part(html, "library")])
    assert not any(
        secret in everything for secret in (b"a secret", b"Count the seconds", b"<script>alert(1)</script> $x<")
    )
    assert (
        len(html.encode()) <= 15e6
        and 0 < html.index('<h1 dir="auto">&lt;/title&gt;') < html.index("data-part") < 50_000
    )
    holders = "Precess maintainers", "Mozilla Public", "Python Software", "NumPy Developers", "John Coady", "Grecco"
    assert all(name in unescape(html) for name in (*holders, "Eustace", "Ronie Martinez", "jQuery", "SIL OPEN FONT"))


def test_the_button_keeps_a_set_ups_title():
    viewer = Viewer(session_of("disk"))
    viewer.session.publish = lambda chosen: chosen[0].title
    viewer.session.attempt(partial(viewer.session.editor.open, b'title = "Homework 4"\nsystem = "top"', "a.toml"))
    viewer.send("publish")
    assert viewer.saved == {"top.html": "Homework 4"}


def test_a_failure_of_the_button_does_not_stop_the_lecture():
    def publish(items):
        raise ValueError(f"no network for {items[0].text.count('spin = 77.0')} set-up")

    viewer = Viewer(session_of("top"))
    viewer.session.publish = publish
    viewer.use("winput", "spin", "77")
    viewer.send("publish")
    assert viewer.session.error == "Nothing was published: no network for 1 set-up." and viewer.state["running"]


# The runtime, with small files in the place of the real ones.

FILES = {"pyodide.mjs": b"one", "pyodide.asm.wasm": b"two", runtime.WHEEL: b"three"}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder that is served, with an empty cache and nothing on the path."""
    (folder := tmp_path / "mirror").mkdir()
    for name, data in FILES.items():
        (folder / name).write_bytes(data)
    monkeypatch.setattr(runtime, "HASHES", {name: hashlib.sha256(data).hexdigest() for name, data in FILES.items()})
    monkeypatch.setattr(runtime, "_numpy", lambda _: {runtime.WHEEL: (folder / runtime.WHEEL).read_bytes()})
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("PRECESS_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("PRECESS_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("PATH", str(tmp_path))
        yield folder
        server.shutdown()


def cached():
    return {path.name: path.read_bytes() for path in runtime.cache().glob("*")}


def program(path, line):
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)


def test_it_is_fetched_once_and_again_if_the_cache_is_spoilt(mirror):
    said = []
    assert runtime.runtime(None, said.append) == FILES == cached() and len(said) == 2
    assert runtime.runtime(None, said.append) == FILES and len(said) == 2
    (runtime.cache() / "pyodide.mjs").write_bytes(b"on")
    assert runtime.runtime(None, said.append) == FILES == cached() and len(said) == 3


@pytest.mark.parametrize(("spoil", "cause"), [(Path.unlink, "404"), (lambda path: path.write_text("x"), "wrong hash")])
def test_a_failed_fetch_says_what_to_do_and_leaves_nothing(mirror, precess, capsys, spoil, cause):
    spoil(mirror / "pyodide.mjs")
    Path("a.html").write_text("the old page")
    assert main(["publish", "top", "--out", "a.html"]) == 2
    error = capsys.readouterr().err
    assert cause in error and "--runtime DIR" in error and error.count("\n") == 1
    assert cached() == {} and Path("a.html").read_text() == "the old page" and not list(Path().glob(".*"))


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
def test_npm_is_used_if_it_is_there_and_no_mirror_is_named(mirror, tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "MIRROR", os.environ["PRECESS_MIRROR"])
    monkeypatch.delenv("PRECESS_MIRROR")
    program(tmp_path / "npm", "echo 'npm error code ENOTFOUND' >&2; exit 1")
    with pytest.raises(ValueError, match="npm failed: npm error code ENOTFOUND"):
        runtime.runtime(None, print)
    with tarfile.open(tmp_path / "packed", "w:gz") as archive:
        for name in FILES.keys() - {runtime.WHEEL}:
            archive.add(mirror / name, f"package/{name}")
            (mirror / name).unlink()
    program(tmp_path / "npm", f"/bin/cp '{tmp_path}/packed' .")
    assert runtime.runtime(None, print) == FILES


def test_a_folder_serves_a_machine_with_no_network(mirror, tmp_path):
    with pytest.raises(ValueError, match=r"no sound copy of pyodide\.mjs"):
        runtime.runtime(Path(__file__).with_name("data"), print)
    with pytest.raises(ValueError, match="nowhere is not a folder"):
        runtime.runtime(tmp_path / "nowhere", print)
    assert runtime.runtime(tmp_path, pytest.fail) == FILES == cached()


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
def test_without_a_working_node_the_page_gets_sources(mirror, tmp_path):
    sources = {"a.py": b"x = 1", "b.txt": b""}
    assert bytecode.compiled(sources, FILES, print) == sources
    program(tmp_path / "node", "exit 1")
    assert bytecode.compiled(sources, FILES, print) == sources and cached() == {}
