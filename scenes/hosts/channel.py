"""The host of a scene in a notebook. It carries the page's messages over the notebook's own channel, with no port.

One scene may be shown in several outputs at once, which are its views. `page/notebook/connection.js` is the other end.

A notebook redraws its status for every message to the kernel, which can cost as much as a frame. So a page does not ask
for each frame. It gives credit for a few seconds' worth, and they are sent at the rate at which it can draw them.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scenes.display.tab import Tab
from scenes.hosts.pump import Pump
from scenes.session.session import Session

MAX_VIEWS = 4  # A browser that is closed does not say so. The view that has been silent for longest makes way.

Send = Callable[[dict[str, Any], Sequence[bytes]], None]  # This takes a message and its binary parts.


@dataclass
class _View:
    tab: Tab
    connection: object  # The page names each of its connections, so that it can ignore a frame for an earlier one.
    is_in_sight: bool = False
    frames: int = 0  # So many have been sent. The page counts them too, since a notebook's server may drop some.
    credit: int = 0  # So many more may be sent before the page asks again.
    interval: float = 0.0  # s between frames
    due: float = 0.0  # The next frame is not sent before this wall time (s).


class Channel:
    """Shows one session in any of a notebook's outputs. Use it only during a `turn`."""

    def __init__(self, session: Session, send: Send, pump: Pump) -> None:
        self.session, self._send, self._pump = session, send, pump
        self._views: dict[str, _View] = {}

    @property
    def has_views(self) -> bool:
        return bool(self._views)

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
        """Take a view's events and its request for frames."""
        if name not in self._views:
            self._lose(name)
            return
        view = self._views[name] = self._views.pop(name)
        view.tab.receive(message["events"])
        view.is_in_sight, view.interval = message["isInSight"], message["interval"]
        # The page may have lost every frame that it was owed. One more shows it the gap in their numbers.
        view.credit = max(message["upTo"] - view.frames, 1) if view.is_in_sight else 0
        self._send_frames()

    def wake(self) -> None:
        """Show what a cell has done, even in the views whose credit ran out while it kept the kernel busy."""
        for view in self._views.values():
            if view.is_in_sight:
                view.credit = max(view.credit, 1)
        self._send_frames()

    def _send_frames(self) -> None:
        """Send the frames that are due, and have the pump send the later ones."""
        if self._send_due_frames() is not None:
            self._pump.add(self._send_due_frames)

    def _send_due_frames(self) -> float | None:
        """Return the wall time (s) when the next frame is due, or None if no view is waiting for one."""
        for name, view in self._waiting().items():
            if time.perf_counter() >= view.due:
                self._send_frame(name, view)
        return min((view.due for view in self._waiting().values()), default=None)

    def _waiting(self) -> dict[str, _View]:
        return {name: view for name, view in self._views.items() if view.credit and view.tab.stale}

    def _send_frame(self, name: str, view: _View) -> None:
        now = time.perf_counter()
        view.due = max(view.due + view.interval, now + view.interval / 2)  # A late frame does not shift the beat.
        if not self._pump.plays_unasked:  # During a cell, the page cannot renew its credit.
            view.credit -= 1
        try:
            frame = view.tab.next_frame(now)
        except Exception as error:  # The tab's objects can no longer be trusted, so the page must get new ones.
            self.session.fail(error)
            self._lose(name)
            return
        view.frames += 1
        message = {"kind": "frame", "view": name, "connection": view.connection, "number": view.frames}
        status = {"isMoving": self.session.moving, "version": self.session.version}
        self._send(message | status, [frame.encode()])

    def _lose(self, name: str) -> None:
        """Forget a view, and tell it so. If it is still there, it connects again when it is next in sight."""
        self.close(name)
        self._send({"kind": "lost", "view": name}, [])
