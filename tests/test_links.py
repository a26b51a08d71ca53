"""A published page's session: its menus, and the links that hold its state."""

import base64
import random
import zlib

import pytest
from published import item_of, student
from typed import DOUBLE, HOOP

from physics import Top
from scenes.files import items
from scenes.systems.catalogue import SCENES

TOP, DISK = (item_of(f'system = "{name}"', name) for name in ("top", "disk"))
LESSON = items.built_in_lessons([Top])[0]
MIXED = """
[[steps]]
system = "top"
question = "One"
[[steps]]
system = "disk"
answer = "Two"
"""


def state(viewer):
    (system, view), lesson, playback = (
        viewer.experiment.setup,
        viewer.session.teacher.lesson,
        viewer.experiment.playback,
    )
    assert viewer.session.error == ""
    camera = [int(round(1000 * value, 6)) for value in view.camera]
    return system, {**vars(view), "camera": camera}, lesson and (lesson.number, lesson.phase), playback.running


def opened(viewer, text, name="mine.toml"):
    viewer.send("open", [name, base64.b64encode(text.encode()).decode()])


def test_a_link_is_short_and_can_be_read():
    viewer = student(TOP)
    assert viewer.state["link"] == "open=top"
    viewer.use("winput", "spin", "92.5")
    viewer.use("checkbox", "tip-trail", False)
    viewer.seek(1.25)
    assert viewer.state["link"] == "set.spin=92.5&view.layers=&time=1.25&open=top"
    other = student(TOP, fragment="set.spin=3000rpm&time=1.25&open=top")
    other.settle()
    assert other.experiment.system.spin == pytest.approx(314.159265) and other.state["t"] == 1.25
    assert not other.state["running"] and not other.session.history


@pytest.mark.parametrize("seed", range(4))
def test_whatever_a_student_does_the_link_brings_it_back(seed):
    chosen = [[TOP, LESSON], [DISK, TOP], [item_of(HOOP, "hoop"), TOP], [item_of(MIXED, "mixed")]][seed]
    viewer, other, dice = student(*chosen), student(*chosen), random.Random(seed)
    for _ in range(40):
        kind = dice.choice(["slider", "checkbox", "menu", "command", "command"])
        if kind == "command":
            viewer.send(*dice.choice([("click", 1), ("click", 1), ("run",), ("undo",), ("layout",), ("speed", 1)]))
        else:
            value = {"slider": dice.randrange(300, 700), "checkbox": dice.random() < 0.5, "menu": dice.randrange(2)}
            viewer.use(kind, dice.choice(sorted(viewer.widgets(kind))), value[kind])
        if dice.random() < 0.1:
            viewer.use("button", "lesson-close")
        viewer.send("dismiss")
        other.send("link", viewer.state["link"])
        assert state(other) == state(viewer) and other.state["link"] == viewer.state["link"], viewer.state["link"]
        assert viewer.state["running"] or other.state["t"] == viewer.state["t"]


def test_a_link_to_an_answer_shows_it_and_the_kept_run():
    viewer = student(TOP, LESSON, fragment="step=3&stage=answer&open=top-lesson")
    assert viewer.text("answer").startswith("Slower, by half") and viewer.experiment.kept.motion.system.spin == 300
    viewer.send("link", "")
    assert viewer.state["link"] == "open=top" and not viewer.experiment.kept


@pytest.mark.parametrize(
    ("fragment", "message"),
    [
        ("set.spin=15", "copy the whole of it"),
        ("set.spin=15&open=to", "this page has no 'to'"),
        ("set.spn=15&open=top", "did you mean 'spin'"),
        ("set.spin=nan&open=top", "not a finite number"),
        ("set.mass=-1&open=top", "mass"),
        ("set.spin=1&set.spin=2&open=top", "given twice"),
        ("view.zoom=900&open=top", "zoom"),
        ("view.layers=<img>&open=top", "unknown layer"),
        ("time=-1&open=top", "time"),
        ("colour=red&open=top", "unknown key"),
        ("step=2&open=top", "no lesson"),
        ("step=9&open=top-lesson", "unknown step"),
        ("system=disk&open=top", "unknown system"),
        ("file=eJwrriwuSc1VsF", "damaged or cut short"),
        ("file=" + base64.urlsafe_b64encode(zlib.compress(b" " * 50_000_000)).decode(), "over 1 MB"),
        ("a=1&" * 500, "too long"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_link_gets_one_message_and_loses_nothing(fragment, message):
    viewer = student(TOP, LESSON, fragment="set.spin=92&open=top")
    viewer.send("link", fragment)
    assert viewer.session.error.startswith("This link cannot be opened: ") and message in viewer.session.error
    assert viewer.state["link"] == "set.spin=92&open=top"
    assert message in student(TOP, LESSON, fragment=fragment).text("message-text")


def test_a_students_own_file_joins_the_menu_and_travels_in_the_link():
    viewer = student(TOP)
    assert viewer.text("title") == "Spinning top"
    opened(viewer, DOUBLE)
    viewer.use("winput", "m1", "3")
    assert state(student(TOP, fragment=viewer.state["link"])) == state(viewer)
    viewer.use("button", "system-top")
    assert viewer.state["system"] == "top"
    opened(viewer, "system = 'tp'")
    assert "did you mean 'top'" in viewer.session.error and len(viewer.session.handout.items) == 2


def test_what_cannot_work_is_left_out():
    hoop = item_of(HOOP, "hoop")
    source = student(hoop).experiment.kind.source
    viewer = student(hoop, derivations={source: {"positions": [["r = 7"]]}})

    def hidden(name):
        slot = next(key for key, made in viewer.elements.items() if made.get("data-name") == name)
        return viewer.properties[slot, "hidden"]

    viewer.send("derivation")
    assert "r=7" in viewer.text("derived") and hidden("tab-edit") and not hidden("derivation")
    assert "lesson" not in viewer.widgets("menu") and not {*SCENES} & {
        item.name for item in viewer.session.handout.items
    }
    opened(viewer, DOUBLE)
    viewer.send("derivation")
    assert hidden("derivation") and "only the derivations that were published" in viewer.text("derived")


def test_with_no_threads_a_frame_says_that_it_is_busy_first(monkeypatch):
    monkeypatch.setattr("scenes.session.job.HAS_THREADS", False)
    viewer = student(TOP, item_of(HOOP, "hoop"))
    viewer.tab.receive([[viewer.widgets("button")["system-hoop"], None]])
    viewer.frames(1)
    assert not viewer.properties["deriving", "hidden"] and viewer.state["system"] == "top"
    viewer.frames(1)
    assert viewer.properties["deriving", "hidden"] and viewer.state["system"] == "bead-on-a-turning-hoop"


def test_a_refused_link_leaves_the_menu_and_the_address_alone():
    viewer = student(DISK, item_of(MIXED, "mixed"))
    for link, words in [
        ("step=9&open=mixed", "step"),
        ("open=dis", "did you mean 'disk'"),
        ("https://course.test/a.html", "Copy link"),
    ]:
        viewer.send("link", link)
        assert words in viewer.session.error and viewer.state["link"] == "open=disk"


def test_a_late_time_shows_its_progress_and_run_cuts_it_short():
    viewer = student(DISK, fragment="time=100000&open=disk")
    viewer.frames(6, 0.1)
    assert viewer.text("pace").startswith("Going to 100000\xa0s… ")
    viewer.send("run")
    assert 0 < viewer.state["t"] < 1e5 and viewer.state["running"] and viewer.text("pace") == ""
