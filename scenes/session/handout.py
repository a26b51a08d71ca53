"""The menu of a published page: what the lecturer chose, and then any files that the student has opened."""

import re
from collections.abc import Iterable
from itertools import count

from physics.model import System
from physics.model.doubts import collected
from physics.reading import toml
from scenes.files import scenario
from scenes.files.items import Item, kinds_in, title_of
from scenes.files.scenario import Scenario
from scenes.session.lesson import Lesson


def _unique(text: str, taken: list[str], form: str) -> str:
    return next(new for n in count(1) if (new := form.format(text, n) if n > 1 else text) not in taken)


class Handout:
    def __init__(self, items: Iterable[Item]) -> None:
        self.items: list[Item] = []
        self.opened: list[Item] = []  # those that are the student's own, and so are in no other copy of the page
        self._read: dict[Item, Scenario] = {}  # the latest to be chosen is last
        for item in items:
            self.add(item)

    def add(self, item: Item) -> Item:
        """Under a name and a title that no other has."""
        name = re.sub(r"[\W_]+", "-", item.name.lower()).strip("-")[:40] or "item"
        name = _unique(name, [other.name for other in self.items], "{}-{}")
        title = _unique(item.title, [other.title for other in self.items], "{} ({})")
        self.items.append(item._replace(name=name, title=title))
        return self.items[-1]

    def scenario(self, item: Item) -> Scenario:
        with collected():  # the lecturer has been told of any doubts
            found = self._read.pop(item, None) or scenario.loads(item.text.encode(), item.title)
        self._read[item] = found
        return found

    def open(self, data: bytes, name: str) -> Scenario:
        found = scenario.loads(data, name)
        text = toml.decode(data)
        if known := [item for item in self.opened if item.text == text]:
            return self.scenario(known[0])
        title = title_of(found) if found.title else name
        self.opened.append(self.add(Item(name, title, text, is_lesson=bool(found.steps))))
        self._read[self.opened[-1]] = found
        return found

    def source_of(self, kind: type[System], lesson: Lesson | None) -> tuple[Item, Scenario]:
        """Where what is shown has come from."""
        read = reversed(self._read.items())
        if lesson:
            return next((item, found) for item, found in read if found.steps is lesson.steps)
        return next((item, found) for item, found in read if kind in kinds_in(found))
