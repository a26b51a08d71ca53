"""The lab lesson: its data are what their script makes, and what its steps say of them is true."""

import math
from functools import cache

import lab_lesson
import numpy as np
import pytest
from lab_lesson import LENGTH, NOISE, QUADRATIC_DRAG, TIMES
from pytest import approx
from viewer import Viewer

from physics import load, simulate
from physics.course import FILES, without_lesson
from physics.fitting.comparison import comparing
from physics.fitting.procedure import fitting
from physics.model.doubts import collected
from physics.numerics.work import finish
from scenes.files.scenarios import scenario
from scenes.session.session import Session

PATH = FILES["lab-pendulum"]


@cache
def lesson():
    return scenario.load(PATH)


@cache
def fit_of_step(number):
    step, (recording, settings, *_) = lesson().steps[number - 1], lesson().lab
    return finish(fitting(step.setup.system, recording, settings._replace(free=step.free or settings.free)))


def test_the_data_are_those_of_their_script_and_say_that_they_are_simulated():
    recording = lesson().lab.recording
    assert list(recording.t) == list(TIMES) and recording["angle"] == approx(lab_lesson.measured(), abs=1.1e-4)
    assert all("simulated" in text.lower() for text in (recording.name, *recording.notes, lesson().steps[0].question))
    assert "[data]" not in without_lesson(PATH.read_text("utf-8"))  # So only the lesson carries them.


@pytest.mark.parametrize("preset", ["no-friction", "linear-drag", "quadratic-drag"])
def test_each_drag_follows_its_equation(preset):
    system = load("lab-pendulum").preset(preset)
    assert (bool(system.b), bool(system.c)) == (preset == "linear-drag", preset == "quadratic-drag")
    expected = lab_lesson.angles(system.l, system.b, system.c, system.theta)[:100]
    assert simulate(system, TIMES[99], TIMES[1])["theta"] == approx(expected, abs=1e-7)


def test_dry_friction_takes_the_same_angle_from_every_small_swing_and_then_holds():
    system = load("lab-pendulum").preset("dry-friction").changed(mu=0.037, theta=0.0095)
    dead_band, half_period = system.mu * system.r / system.l, math.pi * math.sqrt(system.l / system.g)
    angles = simulate(system, 7 * half_period, half_period)["theta"]
    assert abs(angles[:5]) == approx(0.0095 - 2 * dead_band * np.arange(5), rel=1e-3)
    assert angles[6] == approx(angles[7]) and abs(angles[7]) < dead_band


@pytest.mark.long
def test_each_step_frees_its_own_constants():
    viewer, seen = Viewer(Session(lesson())), []
    for _ in lesson().steps:
        seen.append(",".join(viewer.experiment.lab.settings.free))
        for _ in range(3):
            viewer.send("click", 1)
    assert seen == ["l,b", "l,b", "l,b", "l,mu", "l,c", "l,c,m,g"]


def test_a_step_that_frees_constants_needs_data():
    with collected() as doubts:
        scenario.loads('system = "top"\n[[steps]]\nfree = ["mass"]', "a.toml")
    assert ["has no effect" in message for message in doubts] == [True]


@pytest.mark.long
def test_the_answers_are_true():
    assert lesson().steps[0].setup.system.l > LENGTH
    linear, dry, quadratic, everything = map(fit_of_step, (2, 4, 5, 6))
    assert abs(linear.values["l"] - LENGTH) < 3 * linear.uncertainties["l"] < 0.005
    assert ["pattern" in "".join(fit.remarks) for fit in (linear, dry, quadratic)] == [True, True, False]
    assert [finish(comparing(linear, other)).better for other in (dry, quadratic)] == [0, 1]
    assert quadratic.rms[0] == approx(NOISE, rel=0.1) and quadratic.uncertainties["l"] < linear.uncertainties["l"] / 4
    for name, true in {"l": LENGTH, "c": QUADRATIC_DRAG}.items():
        assert abs(quadratic.values[name] - true) < 3 * quadratic.uncertainties[name]
    assert [name for name, value in everything.uncertainties.items() if value is None] == ["l", "m", "g"]
    period = everything.predictions["small_angle"]
    assert abs(period.value - math.tau * math.sqrt(LENGTH / 9.81)) < 3 * period.uncertainty
