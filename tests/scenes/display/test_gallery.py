"""The course's names on the command line and in files, the gallery, and "Edit a copy"."""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from published import student
from viewer import Viewer, quick, session_of

from physics import load
from physics.course import FILES, SEARCH_WORDS, TOPICS
from scenes.cli import publishing
from scenes.files.scenarios import items, scenario
from scenes.files.scenarios.saving import dumps
from scenes.hosts.assets import assets
from scenes.systems.catalogue import lessons, names, topics

IN_ORDER = [name for own in topics().values() for name in own]


def cards(viewer):
    return [name[7:] for name in viewer.widgets("button") if name.startswith("system-")]


def test_every_system_has_a_card_a_picture_and_a_lesson():
    assert sorted(IN_ORDER) == sorted(names()) == sorted(lessons()) and IN_ORDER[:3] == ["top", "disk", "pendulum"]
    assert cards(Viewer(session_of("top")))[: len(IN_ORDER)] == IN_ORDER
    assert {name for name in assets() if name.startswith("pictures/")} == {f"pictures/{name}.webp" for name in names()}


def test_every_file_has_a_topic_and_every_system_has_search_words():
    listed = [name for own in TOPICS.values() for name in own]
    assert sorted(FILES.values()) == sorted(FILES["hoop"].parent.glob("*.toml"))
    assert list(SEARCH_WORDS) == listed and sorted(names()) == sorted(listed)


def test_the_top_opens_without_deriving_any_of_the_course():
    script = (
        "import viewer, physics.reading.course as c; viewer.Viewer(viewer.session_of('top')); assert not c._derived"
    )
    subprocess.run([sys.executable, "-c", f"import sys; sys.path[:] = {sys.path!r}; {script}"], check=True)


@pytest.mark.long
def test_a_name_works_wherever_the_tops_does(precess):
    assert json.loads(precess("theory hoop --preset settling --json"))["rest"] == pytest.approx(1.41486, abs=1e-5)
    precess("run Simple_Pendulum --set l=2m --duration 0.1 --out a.csv")
    assert "m g bob_z" in Path("a.toml").read_text("utf-8")  # so it outlasts any change to ours
    assert precess("run a.toml") == Path("a.csv").read_text() and load("a.toml") == load("simple-pendulum").changed(l=2)
    precess("plot driven-oscillator --plot resonance --duration 1 --out a.svg")
    assert "Steady amplitude" in Path("a.svg").read_text("utf-8")
    everything = precess("list")
    assert all(f"{name}: " in everything for name in names())
    assert len(precess("list course").splitlines()) == len(names())
    with pytest.raises(ValueError, match="did you mean 'wilberforce'"):
        load("wilberfors")


@pytest.mark.long
@pytest.mark.parametrize("name", FILES)
def test_each_shows_all_that_it_has_and_can_be_copied(name):
    viewer = Viewer(session_of("top"))
    viewer.use("button", f"system-{name}")
    scene, ours = viewer.experiment.scene, viewer.experiment.system
    viewer.use("button", "tab-theory")
    viewer.seek(2 * viewer.experiment.motion.pace.seconds)
    for number in range(len(quick(scene.plots))):
        viewer.use("menu", "plot-0", number)
    assert (viewer.state["system"], viewer.session.error) == (name, "")
    viewer.use("button", "system-copy")
    assert viewer.text("title") == f"{scene.title}, a copy" and viewer.state["panel"] == "edit"
    assert viewer.experiment.system.values == ours.values and "[[steps]]" not in viewer.state["draft"]


def test_a_copy_is_the_users_own_and_leaves_ours_alone():
    viewer = Viewer(session_of("top"))
    viewer.use("menu", "lesson", IN_ORDER.index("hoop"))
    viewer.use("button", "system-copy")
    assert "[[steps]]" in viewer.state["draft"]
    viewer.send("draft", viewer.state["draft"].partition("[[steps]]")[0].replace('"10 cm"', '"30 cm"'))
    viewer.send("apply")
    saved = dumps(viewer.experiment.setup)
    assert "[system" in saved and scenario.loads(saved.encode(), "a.toml").setup.system.R == 0.3
    viewer.use("button", "system-hoop")
    assert viewer.experiment.system.R == 0.1 and viewer.text("title") == "Bead on a hoop"
    viewer.use("button", "system-typed")
    assert viewer.experiment.system.R == 0.3


def test_each_is_as_it_was_left():
    viewer = Viewer(session_of("kapitza"))
    viewer.use("winput", "Omega", "300")
    for name in ("hoop", "top", "kapitza"):
        viewer.use("button", f"system-{name}")
    assert viewer.experiment.system.Omega == 300


def test_publishing_the_course(precess, monkeypatch):
    found = []
    monkeypatch.setattr(publishing, "publish_items", lambda chosen, title, *_: found.extend(chosen) or title)
    precess("publish course")
    assert Path("course.html").read_text() == "Classical mechanics" and [item.name for item in found] == IN_ORDER
    taught = items.built_in_lessons([type(load("foucault"))])
    assert "Nearly everyone" in FILES["foucault"].read_text("utf-8") and "Nearly everyone" not in taught[0].text
    viewer = student(*found, *taught)
    assert cards(viewer) == IN_ORDER and viewer.session.handout.items[-1].title == "Foucault’s pendulum"
    viewer.use("menu", "lesson", 0)
    viewer.send("click", 1)
    again = student(*found, *taught, fragment=viewer.state["link"])
    assert again.text("title") == "Foucault’s pendulum" and "in Paris" in again.text("question")


def test_a_card_does_not_bring_back_a_lessons_step():
    viewer = Viewer(session_of("top"))
    viewer.use("menu", "lesson", IN_ORDER.index("hoop"))
    viewer.use("button", "system-hoop")
    assert viewer.experiment.setup == viewer.experiment.scene.opening() and viewer.state["running"]


def test_the_letter_of_an_answer_cannot_be_guessed():
    letters = [re.findall(r'^correct = "(.)"', path.read_text("utf-8"), re.M) for path in lessons().values()]
    counts = Counter(letter for lesson in letters for letter in lesson)
    assert all(len(set(lesson)) > 1 for lesson in letters) and max(counts.values()) < 0.42 * counts.total()


def test_figures_of_the_course_say_what_is_drawn(precess):
    precess("plot hoop --plot pitchfork --out a.svg")
    assert "_child" not in (text := Path("a.svg").read_text("utf-8")) and "Angle of rest" in text
    precess("plot hoop --plot potential --out a.svg")
    assert "Hamiltonian" in Path("a.svg").read_text("utf-8")
    precess("plot foucault --out a.svg")
    assert "<!-- 140 -->" in Path("a.svg").read_text("utf-8")  # the last tick: its graphs cover 140 s
