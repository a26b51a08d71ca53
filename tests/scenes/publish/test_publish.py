"""The `publish` command and button, and what they pack. `browser/test_published.py` runs the page."""

import base64
import json
import os
import shutil
import subprocess
import sys
from functools import partial
from html import unescape
from pathlib import Path

import pytest
from published import item_of, need_runtime, part
from toys import OSCILLATOR, catalogued
from typed import HOOP
from viewer import Viewer, session_of

from physics import Disk, Top
from scenes.cli import main, publishing
from scenes.files.scenarios import scenario
from scenes.publish import modules, page
from scenes.systems.catalogue import named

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
        scenario.load(Path(scenario.__file__).parents[2] / "systems/lessons/top.toml"),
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


@pytest.mark.long
def test_the_button_publishes_a_lesson_with_no_notes_and_its_text_as_text():
    need_runtime()
    viewer = Viewer(session_of("disk"))
    viewer.session.publish = publishing.publish_items
    viewer.session.attempt(partial(viewer.session.editor.open, LESSON.encode(), "a.toml"))
    viewer.send("publish")
    html = viewer.saved["top-lesson.html"]
    (mine,) = json.loads(part(html, "contents"))["items"]
    assert scenario.loads(mine[2], "a").steps[0].question == "Is $x$ a formula?"
    everything = b"".join([html.encode(), part(html, "contents"), part(html, "library")])
    assert not any(
        secret in everything for secret in (b"a secret", b"Count the seconds", b"<script>alert(1)</script> $x<")
    )
    assert (
        len(html.encode()) <= 15e6
        and 0 < html.index('<h1 dir="auto">&lt;/title&gt;') < html.index("data-part") < 50_000
    )
    holders = "Precess maintainers", "Mozilla Public", "Python Software", "NumPy Developers", "John Coady", "Grecco"
    assert all(
        name in unescape(html) for name in (*holders, "Eustace", "TAHRI", "Ronie Martinez", "jQuery", "SIL OPEN FONT")
    )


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


@pytest.mark.long
def test_a_file_that_was_left_in_the_project_is_not_published(tmp_path):
    need_runtime()
    for package in modules.OUR_PACKAGES:
        shutil.copytree(modules.ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(modules.ROOT / "LICENSE", tmp_path)
    strays = [
        *("scenes/systems/exam.toml", "scenes/systems/exam.py", "physics/course/exam.toml", "physics/marks.json"),
        *("scenes/page/exam.js", "scenes/page/pictures/exam.webp", "scenes/publish/licence_texts/exam.txt"),
    ]
    secret = b"the_answer_is_forty_two"
    for name in strays:
        (tmp_path / name).write_bytes(secret)
    command = [sys.executable, "-m", "scenes", "publish", "top"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path), "PATH": ""}, check=True)
    html = (tmp_path / "top.html").read_text("utf-8")
    everything = b"".join([html.encode(), *(part(html, name) for name in ("contents", "library", "page"))])
    assert not any(trace in everything for trace in (secret, base64.b64encode(secret), b"/exam.", b"marks.json"))


def test_a_page_starts_without_the_parser_or_the_decoder():
    chosen = [item_of('system = "hoop"', "hoop")]
    tables = page._parsed_texts(chosen, [named("hoop").kind])
    contents = json.dumps({"items": chosen, "derivations": {}, "units": {}, "tables": tables})
    code = f"""
import sys
from scenes.hosts.worker import Worker
assert Worker({contents!r}, "view.speed=2&open=hoop").session.experiment.view.speed == 2
assert not {{"tomlkit", "charset_normalizer"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], cwd=modules.ROOT, check=True)


def test_the_listed_files_are_enough_to_run_a_page(tmp_path):
    for name, data in modules.own_files().items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    chosen = [item_of(f'system = "{name}"', name) for name in ("top", "hoop")]
    code = f"""
import json, os, scenes
from scenes.hosts.worker import Worker
assert os.path.samefile(scenes.__path__[0], "scenes")
for name in ("top", "hoop"):
    worker = Worker({json.dumps({"items": chosen, "derivations": {}, "units": {}, "tables": {}})!r}, f"open={{name}}")
    frame = worker.exchange(json.dumps({{"events": [["save-scenario", None]], "frame": True}}))
    assert f"{{name}}.toml" in frame and not worker.session.error, worker.session.error
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=os.environ | {"PYTHONPATH": ""}, check=True)
