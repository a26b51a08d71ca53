"""The menu of a published page: what the lecturer chose, and then any files that the student has opened."""

import re
from collections.abc import Iterable
from itertools import count

from physics.model.doubts import collected
from scenes.files.scenarios import scenario
from scenes.files.scenarios.items import Item, title_of
from scenes.files.scenarios.scenario import Scenario
from scenes.session.teaching.lesson import Visit


def _unique(text: str, taken: list[str], form: str) -> str:
    return next(new for n in count(1) if (new := form.format(text, n) if n > 1 else text) not in taken)


class Handout:
    def __init__(self, items: Iterable[Item]) -> None:
        self.items: list[Item] = []
        self.opened: list[Item] = []  # those that are the student's own, and so are in no other copy of the page
        self._read: dict[Item, Scenario] = {}
        self.as_left: dict[Item, Visit] = {}  # each that has been shown
        for item in items:
            self.add(item)

    def add(self, item: Item) -> Item:
        """Under a name and a title that no other in its menus has."""
        name = re.sub(r"[\W_]+", "-", item.name.lower()).strip("-")[:40] or "item"
        name = _unique(name, [other.name for other in self.items], "{}-{}")
        beside = [
            other for other in self.items if (item.listed and other.listed) or (item.is_lesson and other.is_lesson)
        ]
        title = _unique(item.title, [other.title for other in beside], "{} ({})")
        self.items.append(item._replace(name=name, title=title))
        return self.items[-1]

    def scenario(self, item: Item) -> Scenario:
        if item not in self._read:
            with collected():  # the lecturer has been told of any doubts
                self._read[item] = scenario.loads(item.text, item.title)
        return self._read[item]

    def read_own(self, data: bytes | str, name: str) -> Scenario:
        """A student's own file. If it is in the menu already, that reading of it is returned."""
        found = scenario.loads(data, name)
        return next((self._read[item] for item in self.opened if item.text == found.text), found)

    def adopt(self, found: Scenario, name: str) -> Scenario:
        """Put a student's own file in the menu."""
        if not any(item.text == found.text for item in self.opened):
            title = title_of(found) if found.title else name
            item = self.add(Item(name, title, found.text, bool(found.steps), has_title=True))
            self.opened.append(item)
            self._read[item] = found
        return found

    def open(self, data: bytes, name: str) -> Scenario:
        return self.adopt(self.read_own(data, name), name)

    def item_of(self, visit: Visit) -> Item:
        return next(item for item, found in self._read.items() if found is visit.origin.scenario)

    def note(self, visit: Visit) -> None:
        self.as_left[self.item_of(visit)] = visit
