"""The host of a scene in a notebook. It carries the page's messages over the notebook's own channel, with no port.

One scene may be shown in several outputs at once, which are its views. `page/notebook/connection.js` is the other end.
"""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scenes.display.tab import Tab
from scenes.session.session import Session

MAX_VIEWS = 4  # A browser that is closed does not say so. The view that has been silent for longest makes way.
# Frames are sent from another thread while a cell runs. VPython's state belongs to the whole process, so all scenes
# take turns.
LOCK = threading.RLock()

Send = Callable[[dict[str, Any], Sequence[bytes]], None]  # This takes a message and its binary parts.


@dataclass
class _View:
    tab: Tab
    connection: object  # The page names each of its connections, so that it can ignore a frame for an earlier one.
    frames: int = 0  # So many have been sent. The page counts them too, since a notebook's server may drop some.
    asked: int = 0  # This is the number of the page's latest request for a frame.
    answered: int = 0
    is_in_sight: bool = True
    framed_at: float = 0.0  # The last frame was sent at this wall time (s).


class Channel:
    """Shows one session in any of a notebook's outputs. Hold `LOCK` while using it."""

    def __init__(self, session: Session, send: Send) -> None:
        self.session, self._send = session, send
        self._views: dict[str, _View] = {}

    @property
    def has_views(self) -> bool:
        return bool(self._views)

    @property
    def is_in_sight(self) -> bool:
        return any(view.is_in_sight for view in self._views.values())

    def open(self, name: str, connection: object) -> None:
        """Start a view afresh. Its first frame builds the whole page."""
        self.close(name)
        if not self._views:
            self.session.experiment.playback.rest()
        self._views[name] = _View(Tab(self.session), connection)
        if len(self._views) > MAX_VIEWS:
            self._lose(next(iter(self._views)))

    def close(self, name: str) -> None:
        self._views.pop(name, None)

    def close_all(self) -> None:
        self._views.clear()

    def receive(self, name: str, message: Mapping[str, Any]) -> None:
        """Take a view's events and its request for a frame."""
        if name not in self._views:
            self._lose(name)
            return
        view = self._views[name] = self._views.pop(name)
        view.tab.receive(message["events"])
        view.asked, view.is_in_sight = message["asked"], message["isInSight"]
        self.send_frames()

    def send_frames(self) -> None:
        """Send a frame to each view that wants one, if there is something new."""
        for _ in range(2):  # One view's frame may end a seek or meet an error, and the others must then follow.
            for name, view in list(self._views.items()):
                if view.is_in_sight and view.asked != view.answered and view.tab.stale:
                    self._send_frame(name, view)

    def push_frames(self, interval: float) -> None:
        """Send a frame, unasked, to each view in sight that has had none for this long (s)."""
        for name, view in list(self._views.items()):
            if view.is_in_sight and view.tab.stale and time.perf_counter() > view.framed_at + interval:
                self._send_frame(name, view)

    def _send_frame(self, name: str, view: _View) -> None:
        view.framed_at = time.perf_counter()
        try:
            frame = view.tab.next_frame(view.framed_at)
        except Exception as error:  # The tab's objects can no longer be trusted, so the page must get new ones.
            self.session.fail(error)
            self._lose(name)
            return
        view.frames, view.answered = view.frames + 1, view.asked
        message = {"kind": "frame", "view": name, "connection": view.connection, "number": view.frames}
        status = {"answered": view.answered, "isMoving": self.session.moving, "version": self.session.version}
        self._send(message | status, [frame.encode()])

    def _lose(self, name: str) -> None:
        """Forget a view, and tell it so. If it is still there, it connects again when it is next in sight."""
        self.close(name)
        self._send({"kind": "lost", "view": name}, [])
