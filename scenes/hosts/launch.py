"""Starting the host and the browser, in the order that gets the first frame up soonest."""

import asyncio
import contextlib
import errno
import gc
import os
import socket
import threading
import webbrowser
from collections.abc import Callable

from physics.model import numerics
from scenes.session.session import Session

PORT = 8765  # the same each time, so that a tab left open finds the next run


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


async def _warm_up(load: Callable[[], None], delay: float = 0) -> None:
    """Import on another thread, so that no frame has to wait for it."""
    await asyncio.sleep(delay)
    await asyncio.to_thread(load)
    gc.freeze()  # or a full collection would walk every module's objects, and drop a frame or two


def launch(session: Session, port: int | None, open_browser: bool) -> None:
    with listen(port) as listener, contextlib.suppress(KeyboardInterrupt):
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(f"Precess is at {address} (Ctrl-C ends it)", flush=True)
        if open_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        # The slow imports overlap with the browser's start, and then with its loading of the page.
        from scenes.hosts.server import Server

        async def serve() -> None:
            later = asyncio.create_task(_warm_up(numerics.load_roots_and_integrals, delay=3))
            await Server(session, listener).serve(asyncio.create_task(_warm_up(numerics.load_special_functions)))
            later.cancel()

        asyncio.run(serve())
