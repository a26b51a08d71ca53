"""The host of a scene in a notebook."""

import json

import pytest
from viewer import session_of

from scenes.hosts.channel import MAX_VIEWS, Channel


class Wire:
    """A channel, and all that it has sent."""

    def __init__(self):
        self.session, self.sent = session_of("top"), []
        self.channel = Channel(self.session, lambda message, parts: self.sent.append((message, parts)))

    def exchange(self, view, asked, *events, is_in_sight=True):
        self.sent.clear()
        self.channel.receive(view, {"events": list(events), "asked": asked, "isInSight": is_in_sight})
        return [(message["kind"], message["view"]) for message, _ in self.sent]

    def told(self):
        return dict(json.loads(self.sent[-1][1][0]).get("tell", []))


@pytest.fixture
def wire():
    made = Wire()
    made.channel.open("a", "first")
    return made


def test_each_request_brings_one_numbered_frame(wire):
    for asked in (1, 2, 3):
        assert wire.exchange("a", asked) == [("frame", "a")]
        assert {"number": asked, "answered": asked, "connection": "first"}.items() <= wire.sent[0][0].items()
    assert wire.exchange("a", 3, ["theme", None]) == []


def test_a_paused_scene_sends_nothing_until_it_changes(wire):
    wire.exchange("a", 1, ["run", None])
    assert not wire.sent[0][0]["isMoving"] and wire.exchange("a", 2) == []
    wire.session.attempt(lambda: wire.session.experiment.look(layout="view"))
    wire.channel.send_frames()
    assert wire.told()["layout"] == "view"


def test_a_view_that_is_out_of_sight_gets_no_frame_until_it_is_back(wire):
    assert wire.exchange("a", 1, is_in_sight=False) == []
    wire.channel.push_frames(0)
    assert wire.sent == [] and wire.exchange("a", 1) == [("frame", "a")]


def test_frames_can_be_pushed_but_only_so_often(wire):
    wire.exchange("a", 1)
    wire.channel.push_frames(0)
    wire.channel.push_frames(1000)
    assert [(message["number"], message["answered"]) for message, _ in wire.sent] == [(1, 1), (2, 1)]


def test_a_change_in_one_view_shows_in_another(wire):
    wire.channel.open("b", "second")
    wire.exchange("a", 1, ["run", None])
    wire.exchange("b", 1)
    assert wire.exchange("b", 2) == []
    assert wire.exchange("a", 1, ["run", None]) == [("frame", "b")] and wire.told()["running"]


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
