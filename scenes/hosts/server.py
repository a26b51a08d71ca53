"""The web server: one port on the loopback interface, a fixed list of files, and one socket for each tab.

A tab asks for a frame whenever it has drawn the last one, and the answer waits until there is something new. So a
slow browser sets its own pace, and a paused scene costs nothing.
"""

import asyncio
import contextlib
import json
import secrets
import socket
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from aiohttp import WSMsgType, web

from physics.reading.decoding import MAX_BYTES
from scenes.display.tab import Tab
from scenes.hosts.allocator import Allocator
from scenes.hosts.assets import TYPES, assets
from scenes.hosts.bundle import served_page
from scenes.session.session import Session

MAX_MESSAGE = 2 * MAX_BYTES  # This leaves room for the largest file in base 64.
ENDED = "ended"  # Each tab gets this message when the program ends on purpose.
FAREWELL = 0.3  # s for which the program then waits for the tabs to close their sockets
NONCE = secrets.token_urlsafe()  # A script that is written in the page runs only if it carries this.
HEADERS = {
    # VPython's library calls eval, and styles its widgets inline.
    "Content-Security-Policy": f"default-src 'self'; script-src 'self' 'nonce-{NONCE}' 'unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Server:
    """Serves one session to any number of tabs."""

    def __init__(self, session: Session, listener: socket.socket) -> None:
        self.session, self._listener = session, listener
        self.ended = asyncio.Event()
        self.wakers: dict[web.WebSocketResponse, asyncio.Event] = {}  # Setting a tab's event makes it look for news.
        port = listener.getsockname()[1]
        self._host_names = {f"{name}:{port}".removesuffix(":80") for name in ("localhost", "127.0.0.1")}
        self._files = assets()
        self._files["index.html"] = served_page(self._files, NONCE)
        self._allocator = Allocator()

    def rehearse(self) -> None:
        """Draw a frame that nobody sees. Its imports and caches are then ready by the time that the page has loaded."""
        Tab(self.session).frame(time.perf_counter())

    async def serve(self, ready: "asyncio.Task[None]") -> None:
        """Serve until someone quits. Files go out at once, and frames when `ready` is done."""
        self._ready = ready
        app = web.Application(middlewares=[self._guard])
        app.router.add_get("/socket", self._socket)
        app.router.add_get("/{name:.*}", self._file)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        try:
            await web.SockSite(runner, self._listener).start()
            await self.ended.wait()
        finally:
            with contextlib.suppress(TimeoutError):  # A frozen tab never answers.
                await asyncio.wait_for(self._take_leave(), FAREWELL)
            await runner.cleanup()

    async def _take_leave(self) -> None:
        """Tell the tabs, and let them close. A closing code would be lost whenever a tab's own message crossed it."""
        await asyncio.gather(*(tab.send_str(ENDED) for tab in list(self.wakers)), return_exceptions=True)
        while self.wakers:
            await asyncio.sleep(0.01)

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Refuse another site's page. It can reach this port through the lecturer's browser, but must name itself."""
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        if host not in self._host_names or origin not in (None, *(f"http://{name}" for name in self._host_names)):
            raise web.HTTPForbidden(text="Precess answers only its own page, at localhost.")
        return await handler(request)

    async def _file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        if name not in self._files:
            raise web.HTTPNotFound()
        return web.Response(
            body=self._files[name], content_type=TYPES[Path(name).suffix], charset="utf-8", headers=HEADERS
        )

    def act(self, action: Callable[[], object]) -> None:
        """Do an action that no tab has asked for, and show its result in all of them."""
        self.session.attempt(action)
        self._wake()

    def _wake(self) -> None:
        for waker in self.wakers.values():
            waker.set()

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        """Pass one tab's events to the session, and note when it wants a frame, until it closes."""
        connection = web.WebSocketResponse(max_msg_size=MAX_MESSAGE, compress=False)
        await connection.prepare(request)
        await asyncio.shield(self._ready)
        tab, wanted = Tab(self.session), asyncio.Event()
        if not self.wakers:
            self.session.experiment.playback.rest()  # A reload comes back to the moment that it left.
        self.wakers[connection] = asyncio.Event()
        sender = asyncio.create_task(self._send_frames(connection, tab, wanted))
        try:
            async for message in connection:
                content = _parsed(message.data) if message.type is WSMsgType.TEXT else {}
                if content.get("events"):
                    tab.receive(content["events"])
                    self._wake()
                if content.get("frame"):
                    wanted.set()
                if self.session.ended:
                    self.ended.set()
        finally:
            sender.cancel()
            del self.wakers[connection]
        return connection

    async def _send_frames(self, connection: web.WebSocketResponse, tab: Tab, wanted: asyncio.Event) -> None:
        """Send a tab a frame whenever it wants one and there is something new."""
        waker = self.wakers[connection]
        try:
            while await wanted.wait():
                while not tab.stale:
                    waker.clear()
                    await waker.wait()
                wanted.clear()
                frame = tab.next_frame(time.perf_counter())
                if not self.session.moving:
                    self._wake()  # This frame may have ended a seek or met an error, and the other tabs must follow.
                await connection.send_str(frame)
                self._allocator.trim_if_due(time.perf_counter())
        except ConnectionError:
            pass
        except Exception as error:  # The tab's objects can no longer be trusted, so it reconnects and gets new ones.
            self.session.fail(error)
            await connection.close()


def _parsed(text: str) -> dict[str, object]:
    """Parse a tab's message. A malformed one counts as empty."""
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return content if isinstance(content, dict) else {}
