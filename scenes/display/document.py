"""What one tab's page holds apart from VPython's objects. Only changes are sent."""

import base64
from html import escape
from typing import Any

import numpy as np

from physics.model import Array

_UNSET = object()


class Document:
    def __init__(self) -> None:
        self._known: dict[tuple[str, str], Any] = {}
        self._count = 0
        self._changes: dict[str, list[Any]] = {}

    def restart(self) -> None:
        """Have the page drop all that was built, as on a new connection. The editor keeps its text."""
        # If that were sent again, it would replace the letters that have been typed since it was last heard.
        self._known = {key: value for key, value in self._known.items() if key == ("", "draft")}
        self._changes = {"restart": []}

    def _queue(self, kind: str, *change: Any) -> None:
        self._changes.setdefault(kind, []).append(change)

    def _differs(self, key: tuple[str, str], value: Any) -> bool:
        known, self._known[key] = self._known.get(key, _UNSET), value
        return known is not value and known != value

    def add(self, parent: str, css: str, markup: str = "", tag: str = "div", **data: str) -> str:
        """Append an element, and return its id. The markup must be ours, never a user's."""
        self._count += 1
        attributes = "".join(f' data-{name}="{escape(value)}"' for name, value in data.items())
        self._queue("add", parent, f'<{tag} id="e{self._count}" class="{css}" data-built{attributes}>{markup}</{tag}>')
        return f"e{self._count}"

    def set(self, element: str, name: str, value: str | bool) -> None:
        """Set an element's property, such as `hidden`."""
        if self._differs((element, name), value):
            self._queue("set", element, name, value)

    def text(self, element: str, text: str) -> None:
        """Show text as text, whoever wrote it."""
        self.set(element, "textContent", text)

    def tell(self, name: str, value: Any) -> None:
        """Set a field of the scripts' `state`."""
        if self._differs(("", name), value):
            self._queue("tell", name, value)

    def heard(self, name: str, value: Any) -> None:
        """Note a value that came from the page. An echo would arrive late and undo the user's next move."""
        self._known["", name] = value

    def extend(self, feed: str, rows: Array, after: float, start: float) -> None:
        """In a table whose first column is time, replace the rows from `after` on, and drop those before `start`."""
        self._known.pop((feed, "rows"), None)
        data = base64.b64encode(rows.astype("<f8", copy=False).tobytes()).decode()
        self._queue("feeds", feed, rows.shape[1], data, after, start)

    def fill(self, feed: str, points: Array, shades: Array | None = None) -> None:
        """Replace a whole table by points that have no time. Shades, from 0 to 1, take its place."""
        content = points.tobytes()
        if self._known.get((feed, "rows")) != content:
            self.extend(feed, np.column_stack([np.zeros(len(points)) if shades is None else shades, points]), -1, 0)
            self._known[feed, "rows"] = content

    def save(self, name: str, media_type: str, text: str, first: bool, last: bool) -> None:
        """Part of a file, which the page saves when it has the last."""
        self._queue("save", {"name": name, "type": media_type, "text": text, "first": first, "last": last})

    def changes(self) -> dict[str, Any]:
        changes, self._changes = self._changes, {}
        return changes
