"""A lecturer's own changes and a lesson: what is put back when it ends, and when a step's words may no longer hold."""

import math
from dataclasses import replace

import pytest
from viewer import Viewer, session_of

from scenes.files.scenarios import scenario
from scenes.session.session import Session
from scenes.systems.catalogue import lessons, named

LESSONS = lessons()


def open_lesson(viewer, name, clicks=0):
    viewer.use("menu", "lesson", list(LESSONS).index(name))
    for _ in range(clicks):
        viewer.send("click", 1)


def at_step(name, number):
    session = session_of("top")
    session.teacher.open(scenario.load(LESSONS[name]))
    session.teacher.enter(replace(session.teacher.lesson, number=number - 1))
    return Viewer(session)


def written(step, system="top"):
    return Viewer(Session(scenario.loads(f"format = 2\nsystem = '{system}'\n[[steps]]\n{step}".encode(), "a.toml")))


def look(viewer, **settings):
    viewer.session.attempt(lambda: viewer.experiment.look(**settings))
    viewer.frames(1, 0)


def change(viewer, **values):
    viewer.session.attempt(lambda: viewer.experiment.change(values))
    viewer.frames(1, 0)


def is_warned(viewer):
    assert not viewer.session.error
    return not viewer.properties["lesson-changed", "hidden"]


# Leaving


def test_leaving_puts_back_the_view_from_before_the_lesson():
    viewer = Viewer(session_of("simple-pendulum"))
    look(viewer, plots=("energies", "theta"), speed=0.5, readouts=("energy",))
    viewer.send("camera", [1, 0.2, 2])
    before = viewer.experiment.view
    open_lesson(viewer, "simple-pendulum", clicks=9)
    assert viewer.experiment.studies.cloud
    viewer.use("button", "lesson-close")
    assert viewer.experiment.view == before and not viewer.experiment.studies.cloud
    assert viewer.experiment.system.theta == pytest.approx(math.pi / 2)  # the step's motion is there to explore


@pytest.mark.parametrize("name", ["top", "pendulum", "double-pendulum"])
def test_a_lesson_that_the_program_opened_on_leaves_the_systems_usual_view(name):
    found = scenario.load(LESSONS[name])
    session = Session(found)
    for _ in range(3 * len(found.steps)):
        session.teacher.click(1)
    session.teacher.leave()
    assert session.experiment.view == named(name).opening().view and session.room.panel == "main"


def test_leaving_takes_away_the_lessons_kept_run_and_brings_back_the_lecturers():
    viewer = Viewer(session_of("top"))
    open_lesson(viewer, "top", clicks=8)
    assert viewer.experiment.kept and viewer.state["panel"] == "theory"
    viewer.use("button", "lesson-close")
    assert viewer.experiment.kept is None and viewer.state["panel"] == "main"
    viewer.send("keep")
    kept = viewer.experiment.kept
    open_lesson(viewer, "top", clicks=8)
    viewer.use("button", "lesson-close")
    assert viewer.experiment.kept is kept


@pytest.mark.parametrize("way_out", ["another system", "another lesson", "a file"])
def test_every_way_out_of_a_lesson_puts_back_its_system(way_out):
    viewer = Viewer(session_of("top"))
    change(viewer, spin=222.0)
    look(viewer, speed=2.0)
    before, teacher = viewer.experiment.setup, viewer.session.teacher
    open_lesson(viewer, "top", clicks=4)
    if way_out == "another system":
        teacher.switch(named("disk").kind)
    elif way_out == "another lesson":
        open_lesson(viewer, "disk")
    else:
        teacher.open(scenario.loads(b"system = 'disk'", "a.toml"))
    teacher.switch(named("top").kind)
    assert viewer.experiment.setup == before


def test_opening_a_lesson_again_does_not_take_its_own_view_for_the_lecturers():
    viewer = Viewer(session_of("top"))
    look(viewer, speed=2.0)
    before = viewer.experiment.view
    open_lesson(viewer, "top", clicks=4)
    open_lesson(viewer, "top")
    viewer.use("button", "lesson-close")
    assert viewer.experiment.view == before


def test_undo_back_into_a_lesson_brings_back_the_steps_view():
    viewer = Viewer(session_of("top"))
    before = viewer.experiment.view
    open_lesson(viewer, "top", clicks=2)
    in_lesson = viewer.experiment.view
    viewer.send("click", 1)
    viewer.use("button", "lesson-close")
    viewer.send("undo")
    assert viewer.session.teacher.lesson and viewer.experiment.view == in_lesson
    viewer.use("button", "lesson-close")
    assert viewer.experiment.view == before


# "The settings have changed"


def test_a_wider_cloud_is_a_change_but_fewer_copies_and_another_view_are_not():
    viewer = at_step("double-pendulum", 2)
    look(viewer, copies=20, speed=2.0, layout="both", twin_offset=0.1)
    assert not is_warned(viewer)
    look(viewer, cloud_width=math.pi / 2)
    assert is_warned(viewer)
    look(viewer, cloud_width=math.radians(0.01))
    assert not is_warned(viewer)
    look(viewer, cloud="m2")
    assert is_warned(viewer)


def test_the_twin_and_the_section_count_only_in_a_step_that_shows_them():
    viewer = written("view = { layers = ['twin'], plots = ['section'], section = 'theta = 0' }", "pendulum")
    view = viewer.experiment.view
    other_cut = view.section.every(0.5)
    for settings in ({"twin_offset": 0.1}, {"twin": "slide0"}, {"section": other_cut}):
        look(viewer, **settings)
        assert is_warned(viewer)
        look(viewer, **vars(view))
        assert not is_warned(viewer)
    viewer = written("question = 'q'", "pendulum")
    look(viewer, layers=frozenset({"twin"}), twin_offset=0.1, plots=("section", "theta"), section=other_cut)
    assert not is_warned(viewer)


def test_a_step_names_the_settings_that_may_change():
    viewer = written("may_change = ['drag', 'twin_offset']\nview.layers = ['twin']")
    change(viewer, drag=1e-4)
    look(viewer, twin_offset=1e-3)
    assert not is_warned(viewer)
    change(viewer, spin=99.0)
    assert is_warned(viewer)
    with pytest.raises(ValueError, match=r"step 1: .*did you mean 'drag'"):
        written("may_change = ['drg']")


def test_a_parameter_that_has_no_effect_is_no_change():
    viewer = written("pause = 0.25")
    change(viewer, axial_inertia=0.5)  # only a custom top uses it
    assert not is_warned(viewer) and viewer.session.teacher.pause == 0.25
    change(viewer, mass=0.5)
    assert is_warned(viewer) and viewer.session.teacher.pause is None
