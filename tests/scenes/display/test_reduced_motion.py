"""A browser that prefers reduced motion finds each scene paused, unless that would stop what others are watching."""

from published import student
from viewer import Viewer, session_of


def test_each_set_up_of_a_published_page_waits_to_be_run():
    viewer = student("top", "disk")
    viewer.send("reduce-motion")
    for _ in range(2):
        viewer.frames(5)
        assert viewer.state["t"] == 0 and viewer.shown("waiting-to-start")
        viewer.send("run")
        viewer.frames(5)
        assert viewer.state["t"] > 0 and not viewer.shown("waiting-to-start")
        viewer.use("button", "system-disk")


def test_a_tour_goes_on():
    viewer = Viewer(session_of("top", tour=True))
    viewer.send("reduce-motion")
    viewer.frames(5)
    assert viewer.state["t"] > 0


def test_a_warning_from_the_start_stays():
    viewer = Viewer(session_of("top"))
    viewer.session.warn(["Mind the unit."])
    viewer.send("reduce-motion")
    assert viewer.text("message-text") == "Mind the unit." and not viewer.state["running"]
