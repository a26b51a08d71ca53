"""Keeps the menu of a published page: the items that the lecturer chose, and then the files that the student opens."""

import re
from collections.abc import Iterable
from itertools import count
from typing import TYPE_CHECKING

from physics.model.doubts import collected
from scenes.files.scenarios import scenario
from scenes.files.scenarios.items import Item, title_of
from scenes.files.scenarios.scenario import Scenario
from scenes.session.teaching.lesson import Visit

if TYPE_CHECKING:
    from scenes.declare.lab import Lab


def _unique(text: str, taken: list[str], numbered: str) -> str:
    """Return the text if it is not taken, or else followed by the first free number, in the format `numbered`."""
    if text not in taken:
        return text
    candidates = (text + numbered.format(number) for number in count(2))
    return next(candidate for candidate in candidates if candidate not in taken)


class Handout:
    """The set-ups and lessons on a published page, each of which is read when it is first shown."""

    def __init__(self, items: Iterable[Item]) -> None:
        self.items: list[Item] = []
        self.opened: list[Item] = []  # These items are the student's own, so no other copy of the page has them.
        self._scenarios: dict[Item, Scenario] = {}
        self.as_left: dict[Item, Visit] = {}  # Each item that has been shown comes back as it was left.
        self.labs_as_left: dict[Item, Lab | None] = {}
        for item in items:
            self.add(item)

    def add(self, item: Item) -> Item:
        """Add an item, under a name that no other has, and a title that no other in the same menu has."""
        name = re.sub(r"[\W_]+", "-", item.name.lower()).strip("-")[:40] or "item"
        name = _unique(name, [other.name for other in self.items], "-{}")
        in_same_menu = [
            other for other in self.items if (item.listed and other.listed) or (item.is_lesson and other.is_lesson)
        ]
        title = _unique(item.title, [other.title for other in in_same_menu], " ({})")
        self.items.append(item._replace(name=name, title=title))
        return self.items[-1]

    def scenario(self, item: Item) -> Scenario:
        """Return an item's scenario, which is the same object every time."""
        if item not in self._scenarios:
            with collected():  # The lecturer saw any warnings when the page was published.
                self._scenarios[item] = scenario.loads(item.text, item.title)
        return self._scenarios[item]

    def read_own(self, data: bytes | str, name: str) -> Scenario:
        """Read a student's own file. If it is in the menu already, return the scenario that the menu has."""
        found = scenario.loads(data, name)
        return next((self._scenarios[item] for item in self.opened if self._is_same(item, found)), found)

    def _is_same(self, item: Item, found: Scenario) -> bool:
        """Tell whether an opened item is this file. A text has no data, so two files with data may share one."""
        return item.text == found.text and self._scenarios[item].lab is found.lab

    def adopt(self, found: Scenario, name: str) -> Scenario:
        """Put a student's own file in the menu, unless it is there already."""
        if not any(self._is_same(item, found) for item in self.opened):
            title = title_of(found) if found.title else name
            item = self.add(Item(name, title, found.text, bool(found.steps), has_title=True))
            self.opened.append(item)
            self._scenarios[item] = found
        return found

    def open(self, data: bytes, name: str) -> Scenario:
        """Read a student's own file and put it in the menu."""
        return self.adopt(self.read_own(data, name), name)

    def item_of(self, visit: Visit) -> Item:
        """Return the item that a visit shows."""
        return next(item for item, found in self._scenarios.items() if found is visit.origin.scenario)

    def has_published(self, visit: Visit) -> bool:
        """Tell whether a visit shows an item that every copy of the page has."""
        return self.item_of(visit) not in self.opened

    def note(self, visit: Visit, lab: "Lab | None") -> None:
        """Remember the user's changes to the item that is shown."""
        item = self.item_of(visit)
        self.as_left[item], self.labs_as_left[item] = visit, lab
