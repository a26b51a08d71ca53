"""Starts the server and the browser, in the order that gets the first frame up soonest."""

import asyncio
import contextlib
import errno
import gc
import os
import socket
import ssl
import threading
import webbrowser
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from physics import numerics
from physics.translation import tr, translated
from scenes.files.scenarios.scenario import Scenario
from scenes.hosts.rescue import rescuing
from scenes.hosts.watch import stamp, watch
from scenes.session.session import Session

PORT = 8765  # The port is the same each time, so that a tab that was left open finds the next run.


class Watched(NamedTuple):
    """A file that is shown again whenever it is saved, and the function that reads it."""

    path: Path
    read: Callable[[], Scenario]


def listen(port: int | None) -> socket.socket:
    """Open a port on the loopback interface. If none is asked for, take the usual one, or else any that is free."""
    if port is not None and not 0 <= port <= 65535:
        raise ValueError(
            tr("--port {port} is not allowed; it must be from 1 to 65535, or 0 for any free port", port=port)
        )
    try:
        return socket.create_server(("127.0.0.1", PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        if error.errno == errno.EADDRINUSE:
            message = tr("port {port} is in use; choose another with --port, or leave --port out")
        else:
            message = tr("port {port} cannot be opened ({reason}); choose another with --port, or leave --port out")
        raise ValueError(message.format(port=port, reason=os.strerror(error.errno or 0))) from None


async def _warm_up(work: Callable[[], object], delay: float = 0) -> None:
    """Do slow first-time work on another thread, so that the page's files go out meanwhile and no frame waits."""
    await asyncio.sleep(delay)
    with contextlib.suppress(Exception):  # A frame will meet the same error, and show it.
        await asyncio.to_thread(work)
    gc.freeze()  # Otherwise a full collection would walk every module's objects, and drop a frame or two.
    gc.enable()


@contextlib.contextmanager
def _without_certificates() -> Iterator[None]:
    """Keep aiohttp from reading every certificate on the computer as it is imported.

    Only its client needs them, and reading them would take a sixth of the launch.
    """
    real = ssl.SSLContext.set_default_verify_paths
    setattr(ssl.SSLContext, "set_default_verify_paths", lambda _: None)  # noqa: B010
    try:
        yield
    finally:
        setattr(ssl.SSLContext, "set_default_verify_paths", real)  # noqa: B010


def launch(session: Session, port: int | None, open_browser: bool, watched: Watched | None = None) -> None:
    """Serve a session until the user quits."""
    stamp_as_read = watched and stamp(watched.path)
    with listen(port) as listener, contextlib.suppress(KeyboardInterrupt):
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(translated(tr("Precess is at {address} (Ctrl-C ends it)", address=address)), flush=True)
        if open_browser:  # It gets a thread, since some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        gc.disable()  # Starting makes little garbage, so collection waits until `_warm_up` is done.
        # The slow imports overlap with the browser's start, and then with its loading of the page.
        with _without_certificates():
            from scenes.hosts.server import Server

        async def serve() -> None:
            server = Server(session, listener)
            ready = asyncio.create_task(_warm_up(server.rehearse))

            async def follow(file: Watched) -> None:
                await asyncio.shield(ready)  # The session must not change while another thread draws it.
                await watch(file.path, stamp_as_read, partial(server.act, partial(session.editor.reload, file.read)))

            background = [asyncio.create_task(_warm_up(numerics.warm_up, delay=3))]
            if watched:
                background.append(asyncio.create_task(follow(watched)))
            await server.serve(ready)
            for task in background:
                task.cancel()

        with rescuing(session.editor.drafts):
            asyncio.run(serve())
