"""A browser that prefers reduced motion finds each scene paused, unless that would stop what others are watching."""

from published import item_of, student
from viewer import Viewer, session_of

HINT = "waiting-to-start"


def test_each_set_up_of_a_published_page_waits_to_be_run():
    viewer = student(*(item_of(f'format = 2\nsystem = "{name}"', f"{name}.toml") for name in ("top", "disk")))
    viewer.send("reduce-motion")
    for _ in range(2):
        viewer.frames(5)
        assert viewer.state["t"] == 0 and not viewer.properties[HINT, "hidden"]
        viewer.send("run")
        viewer.frames(5)
        assert viewer.state["t"] > 0 and viewer.properties[HINT, "hidden"]
        viewer.use("button", f"system-{viewer.session.handout.items[1].name}")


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
