"""The host of a published page. It runs in a web worker, and takes the messages that the server's socket would."""

import json
import re
import time
from functools import partial

from physics.model import units
from physics.reading import toml
from physics.translation import ENGLISH, from_file
from scenes.display.tab import Tab
from scenes.files.scenarios.items import Item
from scenes.languages import catalogues
from scenes.session.handout import Handout
from scenes.session.session import Session
from scenes.session.teaching.board import ReadyBoard


class Worker:
    """One student's session.

    `contents` is the JSON that was published, and `fragment` is the link that was opened. `stored` is the JSON of the
    answers that the page had kept.
    """

    def __init__(self, contents: str, fragment: str, stored: str = "{}") -> None:
        published = json.loads(contents)
        units.learn_units(published["units"])
        toml.learn_tables(published["tables"])
        handout = Handout(Item(name, from_file(title), *rest) for name, title, *rest in published["items"])
        kept = json.loads(stored)
        if site := kept.get("site"):
            from scenes.session.homework.course_site import opening_state  # Only a SCORM package needs this.

            kept = opening_state(site)
        self.session = Session(handout.scenario(handout.items[0]), handout=handout, stored=kept)
        if code := published.get("language"):
            self.session.room.fix_language(catalogues.installed(code) if code in catalogues.codes() else ENGLISH)
        self.session.board = ReadyBoard(published["derivations"])
        if self.session.has_homework:
            self.session.attempt(self.session.homework.follow)
        if site and re.fullmatch("[0-9]{1,3}", site["location"]):
            self.session.attempt(partial(self.session.homework.go_to, int(site["location"]) - 1), quiet=True)
        if fragment:
            self.session.attempt(partial(self.session.follow, fragment), quiet=True)
        self.session.history.clear()
        self.reconnect()

    def reconnect(self) -> None:
        """Start a new tab, whose first frame builds the whole page."""
        self._tab = Tab(self.session)
        self._wants_frame = False

    def exchange(self, message: str) -> str | None:
        """Take a message, and return a frame if one is wanted and there is something new.

        After an error, the page must reconnect.
        """
        content = json.loads(message)
        self._tab.receive(content["events"])
        self._wants_frame |= content["frame"]
        if not (self._wants_frame and self._tab.stale):
            return None
        self._wants_frame = False
        try:
            return self._tab.next_frame(time.perf_counter())
        except Exception as error:
            self.session.fail(error)
            raise
