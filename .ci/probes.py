"""Checks that `installed.py` runs with an installed copy's Python. Usage: python probes.py NAME [ARGUMENT]"""

import asyncio
import base64
import gzip
import json
import re
import sys
from collections.abc import Callable
from pathlib import Path

import aiohttp

from scenes.files.scenarios import saving, scenario
from scenes.languages.catalogues import codes
from scenes.session.session import Session
from scenes.systems.catalogue import EXAMPLE

PUBLISHED_MODULES = "scenes/hosts/worker.py", "physics/numerics/routines.py", "vpython/vpython.py"


def typed_system() -> None:
    """The example of a typed system must open, show its derivation, and be saved."""
    session = Session(scenario.load(EXAMPLE))
    session.experiment.toggle_derivation()
    session.advance(0)
    while session.board.busy:
        session.advance(0)
    assert "theta-equation" in session.board.lines
    assert "[system.points]" in saving.dumps(session.experiment.setup)


def first_frame(address: str) -> None:
    """The program at this address must answer a page's request for a frame."""

    async def ask() -> None:
        async with aiohttp.ClientSession() as client, client.ws_connect(address + "socket") as socket:
            await socket.send_json({"frame": True})
            frame = await socket.receive_json(timeout=60)
            assert "outline" in dict(frame["tell"])

    asyncio.run(ask())


def published_page(path: str) -> None:
    """The top's published lesson must hold our modules, our dependencies, the languages, the licences and its text."""
    html = Path(path).read_text("utf-8")
    packed = "".join(re.findall('data-part="library"[^>]*>([^<]*)<', html))
    index, _, _ = gzip.decompress(base64.b64decode(packed)).partition(b"\n")
    names = json.loads(index)
    for module in PUBLISHED_MODULES:
        assert f"site-packages/{module}" in names or f"site-packages/{module}c" in names, module
    assert {"packed/pint.xz", "packed/openpyxl.xz", "packed/xlrd.xz"} <= names.keys()
    for code in codes():
        assert f"site-packages/scenes/languages/{code}.json.xz" in names, code
    for text in ("Precess maintainers", "Mozilla Public License", "Why a top does not fall"):
        assert text in html, text
    print(f"The wheel publishes a page of {len(html) / 1e6:.1f} MB.")


PROBES: dict[str, Callable[..., None]] = {
    "typed-system": typed_system,
    "first-frame": first_frame,
    "published-page": published_page,
}

if __name__ == "__main__":
    PROBES[sys.argv[1]](*sys.argv[2:])
