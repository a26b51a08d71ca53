"""The part of a tab's page that is not VPython's: HTML elements, the scripts' state, and tables of points."""

import base64
from html import escape
from typing import Any

import numpy as np

from physics.model import Array
from physics.translation import translated

TEXTS = "textContent", "innerHTML", "title"  # the properties that hold an element's words
_UNSET = object()


def _is_added(element: str) -> bool:
    """Whether an id is one that `Document.add` has given, and not one of the page's own."""
    return element[1:].isdigit()


class Document:
    """Remembers what the page holds, and queues only the changes for the next frame."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], Any] = {}  # keyed by (element, property), or ("", name) for the state
        self._count = 0  # of the elements that have been added
        self._changes: dict[str, list[Any]] = {}

    def restart(self) -> None:
        """Have the page drop all that was built or written, as on a new connection. The editor keeps its text."""
        # The page's own elements stay, and their words may be in a language that is no longer the room's.
        written = [key for key, value in self._known.items() if key[1] in TEXTS and value and not _is_added(key[0])]
        # Sending the draft again would overwrite the letters that have been typed since the page last reported it.
        self._known = {key: value for key, value in self._known.items() if key == ("", "draft")}
        self._changes = {"restart": [], "set": [(element, name, "") for element, name in written]}

    def _queue(self, kind: str, *change: Any) -> None:
        self._changes.setdefault(kind, []).append(change)

    def _remember(self, key: tuple[str, str], value: Any) -> bool:
        """Note a value, and return whether it differs from the one that the page has."""
        known = self._known.get(key, _UNSET)
        self._known[key] = value
        return known is not value and known != value

    def add(self, parent: str, css: str, markup: str = "", tag: str = "div", **data: str) -> str:
        """Append an element, and return its id. The markup must be ours, and any text in it must be `escaped`."""
        self._count += 1
        attributes = "".join(f' data-{name}="{escape(value)}"' for name, value in data.items())
        self._queue("add", parent, f'<{tag} id="e{self._count}" class="{css}" data-built{attributes}>{markup}</{tag}>')
        return f"e{self._count}"

    def set(self, element: str, name: str, value: str | bool) -> None:
        """Set an element's property, such as `hidden`."""
        if self._remember((element, name), value):
            self._queue("set", element, name, value)

    def text(self, element: str, text: str) -> None:
        """Set an element's text, in the present language. It is never read as markup, so it may be a user's."""
        self.set(element, "textContent", translated(text))

    def tooltip(self, element: str, text: str) -> None:
        self.set(element, "title", translated(text))

    def tell(self, name: str, value: Any) -> None:
        """Set a field of the scripts' `state`. It may be a file's text, so the caller translates what is to be read."""
        if self._remember(("", name), value):
            self._queue("tell", name, value)

    def heard(self, name: str, value: Any) -> None:
        """Note a value that came from the page. Sending it back would arrive late, and undo the user's next move."""
        self._known["", name] = value

    def extend(self, feed: str, rows: Array, after: float, start: float) -> None:
        """In a table whose first column is time, replace the rows from `after` on, and drop those before `start`."""
        self._known.pop((feed, "rows"), None)
        data = base64.b64encode(rows.astype("<f8", copy=False).tobytes()).decode()
        self._queue("feeds", feed, rows.shape[1], data, after, start)

    def fill(self, feed: str, points: Array, shades: Array | None = None) -> None:
        """Replace a whole table by points that have no time. The time column holds their shades, from 0 to 1."""
        content = points.tobytes()
        if self._known.get((feed, "rows")) != content:
            self.extend(feed, np.column_stack([np.zeros(len(points)) if shades is None else shades, points]), -1, 0)
            self._known[feed, "rows"] = content

    def save(self, name: str, media_type: str, text: str, first: bool, last: bool) -> None:
        """Send a part of a file. The page saves the file when it has the last part."""
        self._queue("save", {"name": name, "type": media_type, "text": text, "first": first, "last": last})

    def changes(self) -> dict[str, Any]:
        """Return the queued changes, and empty the queue."""
        changes, self._changes = self._changes, {}
        return changes
