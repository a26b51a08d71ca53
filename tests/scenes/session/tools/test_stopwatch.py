"""The stopwatch, worked through a tab's commands."""

import pytest
from viewer import Viewer, session_of


@pytest.fixture
def viewer():
    return Viewer(session_of("simple-pendulum"))


def press(viewer, button, at=None):
    if at is not None:
        viewer.seek(at)
    viewer.send("measure", ["press", button, viewer.state["t"]])


def reading(viewer):
    return viewer.text("stopwatch-reading").replace("\xa0", " ")


def laps(viewer):
    return viewer.text("stopwatch-laps").replace("\xa0", " ")


@pytest.mark.parametrize("speed", [0.1, 1, 5])
def test_it_runs_on_the_motions_time_at_any_speed(viewer, speed):
    viewer.session.attempt(lambda: viewer.experiment.look(speed=speed))
    press(viewer, "start")
    viewer.frames(20, 0.01)
    press(viewer, "start")
    viewer.frames(5)
    assert viewer.experiment.view.tools == {"stopwatch"} and viewer.text("stopwatch-start") == "Start"
    assert reading(viewer) == f"{0.2 * speed:.3f} s"


def test_a_press_counts_at_the_moment_that_the_page_showed(viewer):
    viewer.frames(30, 0.01)
    viewer.send("measure", ["press", "start", 0.1])
    viewer.send("measure", ["press", "start", 0.25])
    assert reading(viewer) == "0.150 s"


def test_it_follows_steps_and_rewinds_and_adds_up_its_runs(viewer):
    press(viewer, "start", at=1)
    viewer.seek(3)
    viewer.send("step", -1)
    assert reading(viewer) == "1.980 s"
    viewer.seek(0.5)
    assert reading(viewer) == "−0.500 s"
    press(viewer, "start", at=2)
    press(viewer, "start", at=5)
    viewer.seek(5.25)
    assert reading(viewer) == "1.250 s"


def test_laps_give_the_reading_and_the_time_since_the_last_until_zero_clears_them(viewer):
    press(viewer, "lap")
    assert "Press Start before Lap" in viewer.text("message-text")
    press(viewer, "start", at=1)
    assert not viewer.text("message-text")
    press(viewer, "lap", at=3)
    press(viewer, "lap", at=5.5)
    assert laps(viewer) == "Lap 24.500 s(2.500 s)Lap 12.000 s(2.000 s)"
    press(viewer, "zero")
    viewer.seek(6)
    assert (reading(viewer), laps(viewer)) == ("0.500 s", "")


def test_after_a_restart_it_times_from_the_release_unless_it_was_stopped(viewer):
    press(viewer, "start", at=1)
    press(viewer, "lap", at=2)
    viewer.send("reset")
    press(viewer, "start", at=0.75)
    assert reading(viewer) == "0.750 s" and "1.000 s" in laps(viewer)
    viewer.send("preset", 1)
    viewer.seek(2)
    assert reading(viewer) == "0.750 s"
    assert reading(Viewer(viewer.session)) == "0.750 s"  # This is another tab, or the same after a reload.


def test_started_during_a_pause_it_says_what_it_waits_for(viewer):
    press(viewer, "start", at=1)
    assert viewer.text("stopwatch-title") == "Waiting for Run"
    viewer.send("run")
    assert viewer.text("stopwatch-title") == "Stopwatch"


def test_it_reads_in_the_clocks_unit():
    viewer = Viewer(session_of("top"))
    viewer.session.attempt(lambda: viewer.experiment.change({"gravity": 0, "spin": 1 / 86400}))
    press(viewer, "start", at=0)
    viewer.seek(3 * 86400)
    number, unit = reading(viewer).split()
    assert (float(number), unit) == (3, "days") and viewer.text("clock").endswith("days")
