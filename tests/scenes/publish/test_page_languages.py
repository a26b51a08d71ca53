"""The languages that a published page holds, and the one that it opens in."""

import io
import json
import lzma
import os
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from html import unescape
from pathlib import Path

import pseudo_language
import pytest
from pseudo_language import pseudo
from published import need_runtime, part
from viewer import Viewer, session_of

from physics.course import FILES
from physics.reading import toml
from physics.reading.data_table import without_data
from physics.translation import ENGLISH, Language
from scenes.cli import main, publishing, setting_sheets
from scenes.files.homework.trial import Tried
from scenes.hosts import launch
from scenes.languages import catalogues, catalogues_packed
from scenes.publish import modules
from scenes.systems.catalogue import lessons, sheets

SHEET = toml.tables(sheets()["planet-sheet"].read_text("utf-8"))


@pytest.fixture
def publish(precess, monkeypatch):
    """Publishes with the pseudo-language installed as Spanish, and as German in any .po file that is named."""
    need_runtime()
    language = pseudo_language.language()
    monkeypatch.setattr(catalogues, "codes", lambda: ["es"])
    monkeypatch.setattr(catalogues, "installed", lambda code: replace(language, code=code))
    monkeypatch.setattr(catalogues, "read", lambda path: language)
    return precess


def packed_catalogues(html):
    index, _, data = part(html, "library").partition(b"\n")
    stream = io.BytesIO(data)
    files = {Path(name).name: stream.read(length) for name, length in json.loads(index).items()}
    return {name: data for name, data in files.items() if name.endswith(catalogues_packed.SUFFIX)}


def frames(html, folder, *events):
    """Run the page's own files, without Babel, and return the frame that follows each event."""
    files = modules.own_files() | {f"scenes/languages/{name}": data for name, data in packed_catalogues(html).items()}
    for name, data in {**files, "contents.json": part(html, "contents")}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    code = f"""
import json, sys
sys.modules["babel"] = None
from scenes.hosts.worker import Worker
worker = Worker(open("contents.json").read(), "")
for event in {events!r}:
    print(worker.exchange(json.dumps({{"events": [event], "frame": True}})))
"""
    environment = os.environ | {"PYTHONPATH": "", "PYTHONUTF8": "1"}
    output = subprocess.check_output([sys.executable, "-c", code], cwd=folder, env=environment)
    return [json.loads(line) for line in output.splitlines()]


def language_of(frame):
    return dict(frame["tell"])["language"]


@pytest.mark.long
def test_homework_opens_in_its_language_and_has_no_answers_in_its_catalogues(publish, tmp_path, monkeypatch):
    monkeypatch.setattr(
        setting_sheets, "try_sheet", lambda found, _: [Tried(1, 1, 1)] * len(found.steps)
    )  # It is slow.
    publish("publish planet-sheet --homework --scorm --language own.po --out a.zip")
    with zipfile.ZipFile("a.zip") as package:
        html, manifest = (package.read(name).decode() for name in ("index.html", "imsmanifest.xml"))
    title = pseudo(SHEET["title"])
    assert f"<title>{title}</title>" in manifest and f"<title>{title}</title>" in unescape(html)
    assert '<html lang="de"' in html and re.search('<noscript>\\s*<p lang="de">⟦[^<]*</p>\\s*</noscript>', html)
    assert len(html.encode()) <= 15e6

    paths = [*sheets().values(), *lessons().values(), *FILES.values()]
    steps = [
        step for path in set(paths) for step in toml.tables(without_data(path.read_text("utf-8"))).get("steps", [])
    ]
    secrets = {step[key] for step in steps for key in ("answer", "notes") if key in step}
    assert len(secrets) > 100 and SHEET["steps"][1]["answer"] in secrets
    catalogue_files = packed_catalogues(html)
    assert catalogue_files.keys() == {"de.json.xz", "es.json.xz"}
    for data in catalogue_files.values():
        messages = json.loads(lzma.decompress(data))["messages"]
        everything = "\n".join(text for key, forms in messages.items() for text in (key, *forms))
        assert [one for one in secrets if one in everything or pseudo(one) in everything] == []
        assert all(pseudo(step["question"]) in everything for step in SHEET["steps"])

    first, second = frames(html, tmp_path / "page", ["browser-languages", [["es", ","]]], ["language", "en"])
    assert (language_of(first)["code"], language_of(first)["available"]) == ("de", ["en", "de", "es"])
    assert language_of(second)["code"] == "en"


@pytest.mark.long
def test_without_the_flag_a_page_follows_the_browser(publish, tmp_path):
    publish("publish top --out a.html")
    html = Path("a.html").read_text("utf-8")
    (frame,) = frames(html, tmp_path / "page", ["browser-languages", [["fr", ","], ["es-MX", "."]]])
    assert (language_of(frame)["code"], language_of(frame)["decimalMark"]) == ("es", ".")
    assert ["title", "textContent", pseudo(session_of("top").experiment.scene.title)] in frame["set"]


def test_the_button_keeps_a_language_only_if_it_was_chosen(precess, monkeypatch):
    viewers, given, german = [], [], Language("de", {}, ",")
    monkeypatch.setattr(launch, "launch", lambda session, *_: viewers.append(Viewer(session)))
    monkeypatch.setattr(publishing, "publish_items", lambda *arguments: given.append(arguments[-1]) or "")
    assert main(["top"]) == 0
    (viewer,) = viewers
    viewer.session.room.language = german  # as from the lecturer's browser
    viewer.send("publish")
    viewer.send("language", "en")
    viewer.send("publish")
    viewer.send("language", "de")
    viewer.send("publish")
    assert given == [None, ENGLISH, german]


def test_the_two_readers_of_catalogues_agree(tmp_path, monkeypatch):
    polish = Language("pl", {"{count} row": ["{count} wiersz", "{count} wiersze"]}, ",", "n==1 ? 0 : 1")
    (tmp_path / "pl.json.xz").write_bytes(catalogues_packed.packed(polish))
    monkeypatch.setattr(catalogues_packed, "FOLDER", tmp_path)
    assert catalogues_packed.codes() == ["pl"] and catalogues_packed.installed("pl") == polish
    assert catalogues_packed.PAGE == catalogues.PAGE
