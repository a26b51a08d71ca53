"""Opens a sheet's text as the installed program or a published page would, and records all that the page is sent."""

import html
import json
import re

from viewer import Viewer

from physics.model.doubts import collected
from scenes.files.scenarios import scenario
from scenes.files.scenarios.items import of_scenario
from scenes.session.handout import Handout
from scenes.session.session import Session


class Recorder(Viewer):
    """A viewer that keeps every text of every frame, whether or not the page would show it."""

    def __init__(self, session):
        self.heard = set()
        super().__init__(session)

    def _apply(self, frame):
        self._note({kind: changes for kind, changes in frame.items() if kind != "feeds"})
        super()._apply(frame)

    def _note(self, part):
        if isinstance(part, str):
            if not re.fullmatch(r"[a-z]\d+[a-zA-Z][-\d.e,+]+|left: .*%", part):  # These are places, and not texts.
                self.heard.add(html.unescape(part))
        elif isinstance(part, dict | list):
            for one in part.values() if isinstance(part, dict) else part:
                self._note(one)

    def is_visible(self, element):
        """Whether neither it nor anything around it is hidden."""
        while not self.properties.get((element, "hidden")):
            if element not in self.elements:
                return True
            element = self.elements[element]["parent"]
        return False

    def offered(self, kind, within=None):
        """The names of the visible widgets of a kind, or of those that are within one of the page's elements."""

        def outermost(element):
            return outermost(self.elements[element]["parent"]) if element in self.elements else element

        slots = [made["location"] for made in self.made.values() if made.get("cmd") == kind]
        slots = [slot for slot in slots if self.is_visible(slot) and within in (None, outermost(slot))]
        return [self.elements[slot]["data-name"] for slot in slots]

    def go_to(self, step, stage=0):
        """Go to a step, which is counted from 1, without answering those before it."""
        teacher = self.session.teacher
        lesson = teacher.lesson
        self.session.attempt(lambda: teacher.enter(type(lesson)(lesson.scenario, step - 1, stage, lesson.before)))
        self.settle()


def open_sheet(text, is_published=True):
    with collected():
        found = scenario.loads(text, "sheet")
    if not is_published:
        return Recorder(Session(found))
    handout = Handout([of_scenario(found, "sheet")])
    return Recorder(Session(handout.scenario(handout.items[0]), handout=handout))


def table(**entries):
    """Write an inline table of TOML."""
    return "{ " + ", ".join(f"{key} = {json.dumps(value)}" for key, value in entries.items()) + " }"
