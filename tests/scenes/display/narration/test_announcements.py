"""What a screen reader is told without asking, and what it is spared."""

from typed import viewer_of
from viewer import Viewer, session_of

from scenes.systems.catalogue import named

TICKING = """
[system]
potential = "x^2 / 2"
kinetic = "x_dot^2 / 2"
coordinates = { x = 1 }
pace = "1 s"
events = { kick = { every = "%s", set = { x_dot = "-x_dot" }, label = "Kick" } }
"""


def heard(viewer, seconds):
    """The announcements of so many seconds, each with the time at which it came."""
    found, began, before = [], viewer.now, viewer.state.get("announcement")
    for _ in range(round(seconds * 20)):
        viewer.frames(1, 0.05)
        if (latest := viewer.state.get("announcement")) != before:
            found.append((viewer.now - began, latest["text"].replace("\xa0", " ")))
            before = latest
    return found


def test_a_scene_that_just_runs_says_nothing_even_when_a_slider_moves():
    viewer = Viewer(session_of("top"))
    assert heard(viewer, 3) == []
    viewer.use("slider", "spin", 400)
    assert heard(viewer, 3) == [] and "announcement" not in viewer.state


def test_pausing_running_and_another_system_are_announced_once_each():
    viewer = Viewer(session_of("top"))
    viewer.seek(2)
    viewer.send("run")
    assert viewer.state["announcement"]["text"] == "Running, at 2.00\xa0s."
    viewer.send("run")
    assert viewer.state["announcement"]["text"] == "Paused at 2.00\xa0s." and heard(viewer, 1) == []
    viewer.session.attempt(lambda: viewer.experiment.switch(named("hoop").kind))
    ((_, text),) = heard(viewer, 1)
    assert text.startswith("Bead on a hoop. A bead slides on an upright circular hoop")


def test_an_event_is_announced_when_it_happens_and_only_three_times():
    found = heard(viewer_of(TICKING % "3"), 16)
    assert [text for _, text in found] == [
        "Kick, at 3 s.",
        "Kick, at 6 s.",
        "Kick, at 9 s. Further ones are not announced.",
    ]
    assert all(0 <= when - 3 * (k + 1) < 0.3 for k, (when, _) in enumerate(found))


def test_quick_events_leave_time_to_hear_each_announcement():
    times = [when for when, _ in heard(viewer_of(TICKING % "0.2"), 10)]
    assert len(times) == 3 and times[1] - times[0] >= 2.5 and times[2] - times[1] >= 2.5


def test_going_to_a_later_moment_does_not_announce_the_events_on_the_way():
    viewer = viewer_of(TICKING % "3")
    viewer.seek(10)
    viewer.send("run")
    assert [text for _, text in heard(viewer, 3)] == ["Kick, at 12 s."]
