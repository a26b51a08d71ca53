"""The editor loses no text and no value, and Save keeps both."""

import base64
import math
import random
import re
from functools import partial
from pathlib import Path

import pytest
from typed import HOOP
from viewer import Viewer, session_of

from scenes.files.scenarios import scenario
from scenes.files.scenarios.rewriting import rewritten
from scenes.hosts.rescue import rescue
from scenes.session.session import Session
from scenes.systems.catalogue import EXAMPLE

CART = EXAMPLE.read_text("utf-8")
LESSON = """# Week 3
system = "simple-pendulum"

[[steps]]  # the first
question = "One"

[[steps]]
question = "Two"
answer = "It is longer."
parameters = { theta = "20 deg" }  # gently
"""


def read(text):
    return scenario.loads(text.encode(), "a.toml")


def viewer_on(text):
    return Viewer(Session(read(text)))


def edit(viewer, old, new, apply=True):
    assert old in viewer.state["draft"]
    viewer.send("draft", text := viewer.state["draft"].replace(old, new))
    viewer.state["draft"] = text  # Python does not echo what the page has sent.
    if apply:
        viewer.send("apply")
    return text


def save_file_again(viewer, text):
    viewer.session.attempt(partial(viewer.session.editor.reload, partial(read, text)))
    viewer.settle()


def saved(viewer):
    viewer.saved.clear()
    viewer.send("save-scenario")
    (text,) = viewer.saved.values()
    return text


def comments(text):
    return set(re.findall("#.*", text))


# Values


def test_a_copy_and_apply_keep_each_value_that_the_text_did_not_change():
    viewer = Viewer(session_of("simple-pendulum", "right-angle"))
    for name, text in (("l", "1.083"), ("m", "3"), ("speed", "0.5")):
        viewer.use("winput", name, text)
    viewer.session.attempt(lambda: viewer.experiment.look(cloud="l", cloud_width=0.25, copies=20))
    system, view = viewer.experiment.setup
    viewer.use("button", "system-copy")
    assert viewer.experiment.system.values == system.values and viewer.experiment.view == view
    assert "length 1.083\xa0m, mass 3\xa0kg" in viewer.text("editor-values")
    edit(viewer, '"1 kg"', '"2 kg"')
    assert "mass" not in viewer.text("editor-values")
    assert viewer.experiment.system.values == {**system.values, "m": 2} and viewer.experiment.view == view
    edit(viewer, '"1 m"', '"70 cm"')
    assert viewer.experiment.system.values == pytest.approx({**system.values, "m": 2, "l": 0.7})


def test_saving_an_open_file_keeps_the_sliders_even_while_another_system_is_shown():
    text = 'system = "top"\n[parameters]\nspin = 100\n'
    viewer = viewer_on(text)
    viewer.use("winput", "spin", "200")
    viewer.use("winput", "theta0", "20")
    save_file_again(viewer, text + "mass = 2\n")
    assert (viewer.experiment.system.spin, viewer.experiment.system.mass) == (200, 2)
    viewer.use("button", "system-disk")
    save_file_again(viewer, text.replace("100", "300"))
    assert (viewer.experiment.system.spin, viewer.experiment.system.theta0) == (300, math.radians(20))


def test_apply_keeps_what_the_command_set():
    found = read(HOOP)
    viewer = Viewer(Session(found._replace(setup=found.setup._replace(system=found.setup.system.changed(m=3)))))
    edit(viewer, "[system]", "[system]  # edited")
    assert viewer.experiment.system.m == 3 and read(saved(viewer)).setup.system.m == 3


def test_a_lesson_keeps_its_step_and_the_values_set_in_it():
    viewer = viewer_on(LESSON)
    for _ in range(2):
        viewer.send("click", 1)
    viewer.use("winput", "l", "1.5")
    edit(viewer, "20 deg", "30 deg")
    system = viewer.experiment.system
    assert (viewer.text("question"), system.l, system.theta) == ("Two", 1.5, math.radians(30))


def test_a_value_that_the_new_text_cannot_take_is_named():
    text = """[system]
coordinates = { x = 1 }
constants = { a = 4, b = 1, k = 1 }
lagrangian = "x_dot^2 / 2 - k a b x^2 / 2"
"""
    viewer = viewer_on(text)
    viewer.use("winput", "a", "-1")
    viewer.use("winput", "b", "2")
    edit(viewer, "k a b", "k sqrt(a) b")
    assert (viewer.experiment.system.a, viewer.experiment.system.b) == (4, 2)
    assert "the value that was set for a," in viewer.session.notice


# Texts


def test_every_unsaved_text_can_be_brought_back_with_its_values():
    viewer, texts = Viewer(session_of("top")), []
    for number in (1, 2, 3):
        viewer.send("new-system")
        viewer.use("winput", "M", str(number))
        texts.append(edit(viewer, "Change anything", f"Text {number}", apply=number == 2))
    viewer.send("open", ["h.toml", base64.b64encode(HOOP.encode()).decode()])
    assert "Unsaved texts" in viewer.session.notice and len(viewer.state["setAside"]) == 3
    for number, text in enumerate(texts, start=1):
        viewer.send("bring-back", len(viewer.state["setAside"]) - 1)
        assert viewer.state["draft"] == text and number == viewer.experiment.system.M
    assert len(viewer.session.editor.drafts.unsaved) == 3
    saved(viewer)
    assert len(viewer.session.editor.drafts.unsaved) == 2


def test_undo_brings_back_the_text_with_its_system():
    viewer = Viewer(session_of("simple-pendulum"))
    viewer.use("button", "system-copy")
    copy = edit(viewer, "[system]", "[system]  # not applied", apply=False)
    viewer.send("new-system")
    viewer.send("undo")
    assert (viewer.state["draft"], viewer.state["system"]) == (copy, "simple-pendulum-copy")
    pasted = edit(viewer, copy, HOOP)
    viewer.send("undo")
    assert "Simple pendulum, a copy" in viewer.state["draft"] and viewer.state["system"] == "simple-pendulum-copy"
    assert [draft.text for draft in viewer.session.editor.drafts.set_aside] == [pasted]
    viewer.send("undo")
    assert (viewer.state["system"], viewer.state["panel"]) == ("simple-pendulum", "main")
    viewer.use("button", "tab-edit")
    assert (viewer.state["system"], viewer.state["panel"]) == ("simple-pendulum-copy", "edit")


def test_a_file_that_is_saved_again_sets_aside_what_was_typed():
    viewer = viewer_on(HOOP)
    typed = edit(viewer, "50 g", "60 g", apply=False)
    save_file_again(viewer, HOOP + "# more")
    assert viewer.state["draft"] == HOOP + "# more"
    viewer.send("bring-back", 0)
    assert viewer.state["draft"] == typed


def test_a_text_from_before_a_restart_can_be_brought_back_beside_any_system():
    viewer = Viewer(session_of("top"))
    viewer.send("recover-draft", HOOP)
    viewer.send("new-system")
    assert viewer.state["setAside"] == ["1. Bead on a turning hoop"]
    viewer.send("bring-back", 0)
    viewer.send("apply")
    assert (viewer.state["draft"], viewer.state["system"]) == (HOOP, "bead-on-a-turning-hoop")


def test_apply_does_not_send_back_a_text_that_is_still_being_typed():
    viewer = viewer_on(HOOP)
    viewer.send("draft", HOOP.replace("50 g", "60 g"))
    viewer.state["draft"] = "what the page has by now"
    viewer.send("apply")
    assert viewer.experiment.system.m == 0.06 and viewer.state["draft"] == "what the page has by now"


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(2, 12))])
def test_whatever_a_lecturer_does_no_typed_line_is_lost_and_the_text_is_the_motions(seed):
    viewer, dice, lines, files = viewer_on([HOOP, LESSON][seed % 2]), random.Random(seed), [], []
    drafts, teacher = viewer.session.editor.drafts, viewer.session.teacher

    def type_a_line():
        viewer.use("button", "tab-edit")
        lines.append(f"# Line {len(lines)}.")
        viewer.state["draft"] += f"\n{lines[-1]}\n" + dice.choice(["", "", "", "[oops\n"])
        viewer.send("draft", viewer.state["draft"])

    actions = [
        *[type_a_line] * 4,
        *(partial(viewer.send, name) for name in ("apply", "apply", "undo", "undo", "new-system", "click")),
        *(partial(viewer.use, "button", f"system-{name}") for name in ("top", "simple-pendulum", "copy", "typed")),
        partial(viewer.use, "button", "lesson-close"),
        lambda: viewer.use("slider", dice.choice(sorted(viewer.widgets("slider"))), dice.randrange(400, 600)),
        lambda: viewer.send("open", ["b.toml", base64.b64encode(dice.choice([HOOP, LESSON]).encode()).decode()]),
        lambda: save_file_again(viewer, dice.choice([HOOP, LESSON])),
        lambda: drafts.set_aside and viewer.send("bring-back", dice.randrange(len(drafts.set_aside))),
        lambda: files.append(saved(viewer)),
    ]
    for _ in range(50):
        dice.choice(actions)()
        everything = "".join([*files, *(draft.text for draft in drafts.unsaved)])
        assert [line for line in lines if line not in everything] == [] and not viewer.experiment.failure
        assert viewer.state["draft"] == drafts.text
        assert viewer.state["panel"] != "edit" or drafts.belongs_to(teacher.visit)


def test_unsaved_texts_outlast_the_program(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path)
    viewer = viewer_on(HOOP)
    assert viewer.properties["quitting-unsaved", "hidden"]
    typed = edit(viewer, "50 g", "60 g")
    assert not viewer.properties["quitting-unsaved", "hidden"]
    rescue(viewer.session.editor.drafts.unsaved)
    assert Path(capsys.readouterr().out.partition("is kept in ")[2].strip()).read_text("utf-8") == typed


# Save


def test_save_has_the_comments_the_values_and_what_was_not_applied_yet():
    viewer = Viewer(session_of("top"))
    viewer.send("new-system")
    assert saved(viewer) == CART
    viewer.use("winput", "l", "108.26")
    viewer.send("camera", [1, 0.5, 2])
    typed = edit(viewer, '"12 N/m"', '"15 N/m"  # stiffer', apply=False)
    text = saved(viewer)
    (system, view), shown = read(text).setup, viewer.experiment.setup
    assert text.startswith(typed) and 'l = "108.26 cm"' in text
    assert (system.values, view) == (shown.system.values, shown.view) and system.k == 15


def test_a_text_with_a_mistake_is_saved_as_it_is_with_the_values():
    viewer = viewer_on(CART)
    viewer.use("winput", "l", "80")
    typed = edit(viewer, "[system]", "[system", apply=False)
    text = saved(viewer)
    assert text.startswith(typed) and '# parameters = {l = "80 cm"}' in text
    assert "saved with its mistake" in viewer.session.notice and viewer.text("editor-error")


@pytest.mark.parametrize("leaves", [False, True])
def test_a_lesson_in_the_editor_is_saved_whole(leaves):
    viewer = viewer_on(LESSON)
    for _ in range(2):
        viewer.send("click", 1)
    assert saved(viewer) == "format = 2\n" + LESSON
    viewer.use("winput", "l", "1.5")
    if leaves:
        viewer.use("button", "lesson-close")
    text = saved(viewer)
    assert [step.setup.system.l for step in read(text).steps] == [1, 1.5] and comments(text) == comments(LESSON)
    assert "in step 2" in viewer.session.notice


@pytest.mark.parametrize(
    "rest",
    [
        "",
        '[Parameters]  # a\n# b\nSPIN = "900 rpm"  # c\n[VIEW]\nSpeed = 2  # d\ncamera = "front"\n[run]\ndt = 0.1  # e',
        "parameters = { spin = 90 }  # a\nview = {}  # b",
        "parameters.spin = 90  # a\nview.speed = 2  # b\nparameters.mass = 2  # c\n[run]\ndt = 0.1",
        'preset = "fast"  # a\nlaunch = "slow-precession"  # b\n[view]\nspeed = 2',
        '[parameters]\nspin = "1.5 critical_spin"  # a',
        "[parameters]\nspin\xa0= 90  # a",
    ],
)
def test_a_scenario_keeps_its_comments_however_it_is_laid_out(rest):
    found = read(text := f'# Monday\nformat = 1  # old\ntitle = "Mine"\nsystem = "top"\n{rest}')
    viewer = Viewer(Session(found))
    for name, typed in (("mass", "0.7"), ("theta0", "33"), ("speed", "max")):
        viewer.use("winput", name, typed)
    viewer.send("layout")
    new = saved(viewer)
    assert new == rewritten(found, viewer.experiment.setup) and all(comment in new for comment in comments(text))
    again = read(new)
    assert (again.setup, again.title, again.output) == (viewer.experiment.setup, "Mine", found.output)


def test_saving_a_saved_file_leaves_no_stale_note_of_an_angle():
    viewer = viewer_on(saved(Viewer(session_of("top"))))
    viewer.use("winput", "theta0", "33")
    assert '\ntheta0 = "33 deg"\n' in saved(viewer)
