"""The host of a scene in a notebook."""

import json
import threading
import time

import pytest
from viewer import session_of

from scenes.hosts.channel import MAX_VIEWS, Channel
from scenes.hosts.pump import Pump
from scenes.hosts.turns import turn


class HandPump(Pump):
    """A pump with no thread, which the test turns."""

    def add(self, task):
        self._tasks.add(task)

    def turn(self, times=20):
        """Return whether there is more to do."""
        return [self._do_tasks() for _ in range(times)][-1] is not None


class Wire:
    """A channel, and all that it has sent."""

    def __init__(self):
        self.session, self.sent, self.pump = session_of("top"), [], HandPump()
        self.channel = Channel(self.session, lambda message, parts: self.sent.append((message, parts)), self.pump)

    def exchange(self, view, up_to, *events, is_in_sight=True, interval=0):
        """Send a page's message, and return the kind and the view of each message that follows."""
        self.sent.clear()
        message = {"events": list(events), "upTo": up_to, "isInSight": is_in_sight, "interval": interval}
        self.channel.receive(view, message)
        self.pump.turn()
        return [(message["kind"], message["view"]) for message, _ in self.sent]

    def told(self):
        return dict(json.loads(self.sent[-1][1][0]).get("tell", []))


@pytest.fixture
def wire():
    made = Wire()
    made.channel.open("a", "first")
    return made


def test_numbered_frames_come_until_the_credit_is_used(wire):
    assert wire.exchange("a", 3) == [("frame", "a")] * 3 and not wire.pump.turn()
    assert [(message["number"], message["connection"]) for message, _ in wire.sent] == [(n, "first") for n in (1, 2, 3)]
    assert wire.exchange("a", 5) == [("frame", "a")] * 2


def test_a_page_that_has_lost_its_last_frames_gets_one_more(wire):
    wire.exchange("a", 3)
    assert wire.exchange("a", 3) == [("frame", "a")] and wire.sent[0][0]["number"] == 4


def test_frames_come_no_faster_than_the_page_can_draw_them(wire):
    assert wire.exchange("a", 9, interval=1000) == [("frame", "a")] and wire.pump.turn()


def test_a_paused_scene_sends_nothing_until_it_changes(wire):
    wire.exchange("a", 9, ["run", None])
    assert not wire.sent[0][0]["isMoving"] and wire.exchange("a", 9) == [] and not wire.pump.turn()
    wire.session.attempt(lambda: wire.session.experiment.look(layout="view"))
    wire.channel.wake()
    assert wire.told()["layout"] == "view"


def test_a_view_that_is_out_of_sight_gets_no_frame_until_it_is_back(wire):
    assert wire.exchange("a", 1, is_in_sight=False) == [] and not wire.pump.turn()
    assert wire.exchange("a", 1) == [("frame", "a")]


def test_a_scene_needs_no_credit_early_in_a_cell_but_does_later(wire):
    wire.pump.cell_heard = time.perf_counter() + 1000
    assert len(wire.exchange("a", 2)) == 21
    wire.pump.cell_heard -= 2000
    assert not wire.pump.turn() and len(wire.sent) == 23


@pytest.mark.parametrize(("is_in_sight", "frames"), [(True, 21), (False, 0)])
def test_a_cell_wakes_a_view_whose_credit_has_run_out_if_it_is_in_sight(wire, is_in_sight, frames):
    wire.exchange("a", 2, is_in_sight=is_in_sight)
    wire.sent.clear()
    wire.pump.cell_heard = time.perf_counter() + 1000
    wire.channel.wake()
    wire.pump.turn()
    assert len(wire.sent) == frames


def test_a_change_in_one_view_shows_in_another(wire):
    wire.channel.open("b", "second")
    wire.exchange("a", 9, ["run", None])
    wire.exchange("b", 9)
    assert wire.exchange("b", 9) == []
    assert ("frame", "b") in wire.exchange("a", 9, ["run", None]) and wire.session.experiment.playback.running


def test_the_view_that_has_been_silent_longest_makes_way_and_is_told(wire):
    for number in range(MAX_VIEWS - 1):
        wire.channel.open(str(number), number)
    wire.exchange("a", 1)
    wire.channel.open("new", 0)
    assert wire.sent[-1][0] == {"kind": "lost", "view": "0"}
    assert wire.exchange("0", 1) == [("lost", "0")] and wire.exchange("a", 2) == [("frame", "a")]


def test_a_frame_that_fails_pauses_the_scene_and_has_the_page_built_afresh(wire, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(wire.session, "advance", lambda _: 1 / 0)
        assert wire.exchange("a", 1) == [("lost", "a")]
    wire.channel.open("a", "second")
    assert wire.exchange("a", 1) == [("frame", "a")] and not wire.told()["running"]


def test_the_pump_repeats_a_task_until_it_is_finished_and_wakes_for_another():
    pump = Pump()
    for _ in range(2):
        calls, finished = [], threading.Event()

        def task(calls=calls, finished=finished):
            calls.append(threading.current_thread())
            return 0.0 if len(calls) < 3 else finished.set()

        with turn():
            pump.add(task)
        assert finished.wait(30)
        with turn():
            assert len(calls) == 3 and threading.current_thread() not in calls and not pump._tasks
