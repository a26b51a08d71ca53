"""The shipped lessons, played through click by click."""

import math
import re
import tomllib
from functools import cache

import numpy as np
import pytest
from viewer import Viewer, session_of

from physics import predict, simulate
from scenes.declare.text.typeset import prose
from scenes.files.scenarios import scenario
from scenes.files.scenarios.braces import BRACES
from scenes.systems.catalogue import SCENES, lessons

LESSONS = lessons()


@cache
def steps_of(name):
    return scenario.load(LESSONS[name]).steps


@pytest.mark.long
@pytest.mark.parametrize("name", LESSONS)
def test_every_step_asks_runs_and_answers_and_back_retraces_them(name):
    viewer, steps, seen = Viewer(session_of("top")), steps_of(name), []
    playback = viewer.experiment.playback
    viewer.use("menu", "lesson", list(LESSONS).index(name))
    assert len(steps) in ((6, 7, 8) if name in SCENES else (4, 5, 6)) and steps[0].choices

    def click(direction):
        viewer.send("click", direction)
        return (
            *(viewer.properties[part, "innerHTML"] for part in ("question", "answer")),
            playback.running,
            viewer.experiment.system,
        )

    for step in steps:
        assert (viewer.properties["question", "innerHTML"], viewer.text("answer")) == (prose(step.question), "")
        assert not playback.running and playback.t == 0 and viewer.experiment.setup == step.setup
        assert bool(viewer.experiment.kept) == step.keep
        seen += [(prose(step.question), "", False, step.setup.system), click(1)]
        viewer.frames(5)
        t = playback.t
        seen.append(click(1))
        assert playback.t == t > 0 and seen[-1][1] == prose(step.answer) and not re.search("[{$]", seen[-1][1])
        assert not viewer.session.error
        assert viewer.properties["lesson-over", "hidden"] == (step is not steps[-1])
        click(1)
    assert [click(-1) for _ in seen[1:]] == seen[-2::-1]


@pytest.mark.parametrize("name", SCENES)  # the course's few are held in its own tests
def test_no_answer_has_a_typed_number(name):
    for step in tomllib.loads(lessons()[name].read_text("utf-8"))["steps"]:
        assert not re.search(r"\d\.\d|\d\d|\d ?(rad|s|m|J|°)\b", BRACES.sub("", step["answer"]))


@pytest.mark.long
@pytest.mark.parametrize("name", LESSONS)
def test_no_answer_shows_before_its_reveal(name):
    viewer = Viewer(session_of("top"))
    viewer.use("menu", "lesson", list(LESSONS).index(name))
    for step in steps_of(name):
        viewer.send("click", 1)
        viewer.frames(30 if name in SCENES else 3, 0.1)
        assert not set(viewer.readouts()) & set(step.cited)
        assert viewer.state["panel"] == ("lab" if viewer.experiment.lab else "main")
        assert "✓" not in viewer.text("choices") and ("greatest tilt", "arc") not in viewer.parts()
        if name in SCENES:  # some of the course's questions are about a graph, or a labelled place
            labels = {key for key, kind in viewer.parts() if kind == "label"}
            assert viewer.state["layout"] == "view" and labels <= {"L", "τ", "ω", "F", "m g", "relaxed", "static"}
        viewer.send("click", 1)
        assert viewer.text("choices").count("✓") == bool(step.choices)
        viewer.send("click", 1)


def test_a_step_hides_the_presets_name_and_says_when_it_no_longer_holds():
    viewer = Viewer(session_of("top"))
    viewer.use("menu", "lesson", 0)
    assert viewer.properties["presets", "hidden"] and viewer.properties["lesson-changed", "hidden"]
    viewer.use("winput", "spin", "300")
    assert not viewer.properties["lesson-changed", "hidden"]


def system(lesson, step):
    return steps_of(lesson)[step - 1].setup.system


def test_the_tops_answers_are_true():
    rates = [predict(system("top", step))["mean_precession"] for step in (2, 3)]
    assert rates[1] / rates[0] == pytest.approx(0.5, rel=0.03)
    assert [predict(system("top", step))["path"] for step in (4, 5, 6)] == ["cusps", "loops", "waves"]
    slow = predict(system("top", 6))
    assert slow["mean_precession"] > 1.1 * slow["gyroscopic_precession"]
    asleep, awake = (simulate(system("top", step), 5, 0.01)["theta"].max() for step in (7, 8))
    assert asleep < math.radians(5) < math.radians(45) < awake


def test_the_disks_answers_are_true():
    assert np.ptp(simulate(system("disk", 2), 5, 0.01)["theta_dot"]) < 0.03
    assert np.ptp(simulate(system("disk", 5), 5, 0.01)["r"]) < 1e-9
    run = simulate(system("disk", 7), 1, 0.001)
    assert run["impacts"][-1] == 1 and np.ptp(run["angular_momentum"]) < 1e-9 and run["dissipated"][-1] > 5


def test_the_pendulums_answers_are_true():
    slow, fast = (simulate(system("pendulum", step), 3, 0.01) for step in (2, 3))
    assert np.corrcoef(slow["theta"], slow["slide"])[0, 1] > 0.9
    assert np.corrcoef(fast["theta"], fast["slide"])[0, 1] < -0.9
    assert np.ptp(fast["x"]) < 0.25 * np.ptp(fast["slide"])
    theory = predict(fast.system)
    assert theory["normal_frequencies"][1] == pytest.approx(math.tau / theory["bounce_period"])


def test_the_bodys_answers_are_true():
    assert simulate(system("body", 1), 20, 0.1)["e1_z"].min() > 0.98
    assert 1 < predict(system("body", 3))["flip_time"] / predict(type(system("body", 3))())["flip_time"] < 1.5
    assert predict(system("body", 4))["wobbles_per_spin"] == pytest.approx(2, rel=0.02)
    assert predict(system("body", 6))["period"] == pytest.approx(305 * 86400)
    assert steps_of("body")[5].answer.startswith("305\xa0days")
    thrown = simulate(system("body", 5), 5, 0.1)
    assert np.ptp(thrown["omega_z"]) < 1e-3 and np.ptp(thrown["omega_x"]) > 1


def test_the_tippe_tops_answers_are_true():
    ends = [predict(system("tippe-top", step)) for step in (1, 5, 6, 7)]
    assert [end["outcome"] for end in ends] == ["turned over", "turned over", "on its side", "upright"]
    run = simulate(system("tippe-top", 5), 6, 3)
    assert run["omega3"][-1] == pytest.approx(ends[0]["final_spin"], rel=0.01) and run["vertical_spin"].min() > 0
