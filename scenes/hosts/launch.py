"""Starting the host and the browser, in the order that gets the first frame up soonest."""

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
from scenes.files.scenarios.scenario import Scenario
from scenes.hosts.rescue import rescuing
from scenes.hosts.watch import stamp, watch
from scenes.session.session import Session

PORT = 8765  # the same each time, so that a tab left open finds the next run


class Watched(NamedTuple):
    path: Path
    read: Callable[[], Scenario]


def listen(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= 65535:
        raise ValueError(f"--port {port} is not allowed; it must be from 1 to 65535, or 0 for any free port")
    try:
        return socket.create_server(("127.0.0.1", PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        cause = (
            "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened ({os.strerror(error.errno or 0)})"
        )
        raise ValueError(f"port {port} {cause}; choose another with --port, or leave --port out") from None


async def _warm_up(work: Callable[[], object], delay: float = 0) -> None:
    """Do on another thread what takes a slow import, so that files go out meanwhile and no frame has to wait."""
    await asyncio.sleep(delay)
    with contextlib.suppress(Exception):  # a frame will meet the same error, and show it
        await asyncio.to_thread(work)
    gc.freeze()  # or a full collection would walk every module's objects, and drop a frame or two
    gc.enable()


@contextlib.contextmanager
def _without_certificates() -> Iterator[None]:
    """On import, aiohttp reads every certificate on the machine for its client. That is a sixth of our start."""
    real = ssl.SSLContext.set_default_verify_paths
    setattr(ssl.SSLContext, "set_default_verify_paths", lambda _: None)  # noqa: B010
    try:
        yield
    finally:
        setattr(ssl.SSLContext, "set_default_verify_paths", real)  # noqa: B010


def launch(session: Session, port: int | None, open_browser: bool, watched: Watched | None = None) -> None:
    known = watched and stamp(watched.path)
    with listen(port) as listener, contextlib.suppress(KeyboardInterrupt):
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(f"Precess is at {address} (Ctrl-C ends it)", flush=True)
        if open_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        gc.disable()  # until the first frame is ready: starting makes much that lasts, and little garbage
        # The slow imports overlap with the browser's start, and then with its loading of the page.
        with _without_certificates():
            from scenes.hosts.server import Server

        async def serve() -> None:
            server, later = Server(session, listener), [asyncio.create_task(_warm_up(numerics.load, delay=3))]
            if watched:
                reload = partial(server.act, partial(session.editor.reload, watched.read))
                later.append(asyncio.create_task(watch(watched.path, known, reload)))
            framing = partial(session.experiment.motion.drawing.outline, session.experiment.view.layers)
            await server.serve(asyncio.create_task(_warm_up(framing)))
            for task in later:
                task.cancel()

        with rescuing(session.editor.drafts):
            asyncio.run(serve())
