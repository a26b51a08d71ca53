"""A published page's session: its menus, and the links that hold its state."""

import base64
import random
import re
import zlib

import pytest
from published import item_of, student
from typed import DOUBLE, HOOP

from physics import Top
from physics.typed.interface import packed_lines
from scenes.files.scenarios import items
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
    kept = viewer.experiment.kept and (viewer.experiment.kept.motion.system, viewer.experiment.kept.t)
    place = viewer.text("title"), lesson and (lesson.number, lesson.phase)
    return system, {**vars(view), "camera": camera}, place, kept, playback.running


def short_link(viewer):
    return re.sub(r"edition=[0-9a-f]{8}&(?=open=)", "", viewer.state["link"])


def opened(viewer, text, name="mine.toml"):
    viewer.send("open", [name, base64.b64encode(text.encode()).decode()])


def test_a_link_is_short_and_can_be_read():
    viewer = student(TOP)
    assert short_link(viewer) == "open=top"
    viewer.use("winput", "spin", "92.5")
    viewer.use("checkbox", "tip-trail", False)
    viewer.seek(1.25)
    assert short_link(viewer) == "set.spin=92.5&view.layers=&time=1.25&open=top"
    other = student(TOP, fragment="set.spin=3000rpm&time=1.25&open=top")
    other.settle()
    assert other.experiment.system.spin == pytest.approx(314.159265) and other.state["t"] == 1.25
    assert not other.state["running"] and not other.session.history


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4))
def test_whatever_a_student_does_the_link_brings_it_back(seed):
    chosen = [[TOP, LESSON], [DISK, TOP], [item_of(HOOP, "hoop"), TOP], [item_of(MIXED, "mixed")]][seed]
    viewer, other, dice = student(*chosen), student(*chosen), random.Random(seed)
    for _ in range(40):
        kind = dice.choice(["slider", "checkbox", "menu", "command", "command"])
        if kind == "command":
            viewer.send(
                *dice.choice([("click", 1), ("click", 1), ("run",), ("undo",), ("layout",), ("speed", 1), ("keep",)])
            )
        else:
            value = {"slider": dice.randrange(300, 700), "checkbox": dice.random() < 0.5, "menu": dice.randrange(2)}
            viewer.use(kind, dice.choice(sorted(viewer.widgets(kind))), value[kind])
        if dice.random() < 0.1:
            viewer.use("button", "lesson-close")
        if dice.random() < 0.15:
            viewer.use(
                "button",
                dice.choice(
                    ["clear", f"system-{chosen[0].name}", f"system-{chosen[-1].name}" if chosen[-1].listed else "clear"]
                ),
            )
        viewer.send("dismiss")
        other.send("link", viewer.state["link"])
        assert state(other) == state(viewer) and other.state["link"] == viewer.state["link"], viewer.state["link"]
        assert viewer.state["running"] or other.state["t"] == viewer.state["t"]


def test_a_link_to_an_answer_shows_it_and_the_kept_run():
    viewer = student(TOP, LESSON, fragment="step=3&stage=answer&open=top-lesson")
    assert viewer.text("answer").startswith("Slower, by half") and viewer.experiment.kept.motion.system.spin == 300
    viewer.send("link", "")
    assert short_link(viewer) == "open=top" and not viewer.experiment.kept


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
        ("kept=-1&open=top", "kept"),
        ("kept.spin=3&open=top", "not its length"),
        ("kept=1&kept.mass=-1&open=top", "mass"),
        ("edition=00000000&open=top", "published with other settings"),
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
    assert short_link(viewer) == "set.spin=92&open=top"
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
    viewer = student(hoop, derivations={source: {"positions": packed_lines([["r = 7"]])}})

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
        assert words in viewer.session.error and short_link(viewer) == "open=disk"


def test_a_late_time_shows_its_progress_and_run_cuts_it_short():
    viewer = student(DISK, fragment="time=100000&open=disk")
    viewer.frames(6, 0.1)
    assert viewer.text("pace").startswith("Going to 100000\xa0s… ")
    viewer.send("run")
    assert 0 < viewer.state["t"] < 1e5 and viewer.state["running"] and viewer.text("pace") == ""


def test_a_link_is_tied_to_what_was_published():
    short, long = (item_of(f'system = "simple-pendulum"\nparameters.l = {length}', "swing") for length in (1, 2))
    sender = student(short)
    sender.use("winput", "theta", "40")
    assert state(student(short, TOP, fragment=sender.state["link"])) == state(sender)
    other = student(long, fragment=sender.state["link"])
    assert "published with other settings" in other.session.error and other.experiment.system.l == 2


def test_a_link_holds_the_kept_run_or_that_it_was_cleared():
    viewer = student(TOP, LESSON, fragment="set.spin=92&time=1.5&open=top")
    viewer.settle()
    viewer.send("keep")
    viewer.use("winput", "spin", "200")
    assert short_link(viewer) == "set.spin=200&kept=1.5&kept.spin=92&time=0&open=top"
    other = student(TOP, fragment=viewer.state["link"])
    assert (other.experiment.kept.motion.system.spin, other.experiment.kept.t) == (92, 1.5)
    viewer.send("link", "step=3&stage=answer&open=top-lesson")
    viewer.use("button", "clear")
    assert student(TOP, LESSON, fragment=viewer.state["link"]).experiment.kept is None


def test_each_source_of_a_page_is_as_it_was_left():
    fast = item_of('title = "Fast"\nsystem = "top"\nparameters.spin = 400', "fast")
    viewer = student(TOP, fast, item_of(HOOP, "hoop"), item_of(DOUBLE, "double"), item_of(MIXED, "mixed"))
    typed = {"top": ("spin", 92), "fast": ("spin", 500), "hoop": ("g", 2), "double": ("m1", 3), "mixed": ("spin", 7)}
    left = {}
    for item, (name, value) in typed.items():
        viewer.use("button", f"system-{item}")
        viewer.use("winput", name, str(value))
        left[item] = state(viewer)
    for item, (name, value) in typed.items():
        viewer.use("button", f"system-{item}")
        assert state(viewer) == left[item] and viewer.experiment.system.values[name] == value
    viewer.send("link", "")
    viewer.use("button", "system-fast")
    assert viewer.experiment.system.spin == 400


def test_the_heading_and_the_link_name_what_is_shown():
    slow, fast = (item_of(f'title = "{name}"\nsystem = "top"', name) for name in ("Slow", "Fast"))
    viewer = student(slow, fast, item_of(MIXED, "mixed"), LESSON)
    viewer.use("button", "system-fast")
    viewer.send("undo")
    assert viewer.text("title") == "Slow" and short_link(viewer) == "open=slow"
    viewer.use("button", "system-mixed")
    assert viewer.text("title") == "Spinning top"
    for _ in range(2):
        viewer.send("click", 1)
    assert viewer.text("title") == "Rotating disk"
    viewer.use("menu", "lesson", 1)
    assert viewer.text("title") == "Spinning top"  # The built-in lesson is about neither set-up.
