"""The host of a published page. It runs in a worker, and takes the messages that the server's socket would."""

import json
import time
from functools import partial

from physics.model import units
from physics.reading import toml
from scenes.display.tab import Tab
from scenes.files.scenarios.items import Item
from scenes.session.handout import Handout
from scenes.session.session import Session
from scenes.session.teaching.board import ReadyBoard


class Worker:
    def __init__(self, contents: str, fragment: str) -> None:
        published = json.loads(contents)
        units.learn_units(published["units"])
        toml.learn_tables(published["tables"])
        handout = Handout(Item(*fields) for fields in published["items"])
        self.session = Session(handout.scenario(handout.items[0]), handout=handout)
        self.session.board = ReadyBoard(published["derivations"])
        if fragment:
            self.session.attempt(partial(self.session.follow, fragment))
            self.session.history.clear()
        self.reconnect()

    def reconnect(self) -> None:
        self._tab, self._wanted = Tab(self.session), False

    def exchange(self, message: str) -> str | None:
        """A frame, if one has been asked for and there is something new. After an error, the page must reconnect."""
        content = json.loads(message)
        self._tab.receive(content["events"])
        self._wanted |= content["frame"]
        if not (self._wanted and self._tab.stale):
            return None
        self._wanted = False
        try:
            return self._tab.next_frame(time.perf_counter())
        except Exception as error:
            self.session.fail(error)
            raise
