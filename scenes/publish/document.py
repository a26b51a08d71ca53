"""Writes the HTML of a published page: first what shows at once, then the packed parts in the order of their use."""

import base64
import gzip
import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from html import escape
from string import Template

from scenes.hosts import bundle
from scenes.hosts.assets import assets
from scenes.publish.archives import Files

CHUNK = 400_000  # The progress bar moves each time that this many characters have arrived.


def _page(files: Files) -> bytes:
    """Pack the page's styles, scripts and modules as JSON."""
    page = {
        "style": bundle.style(files),
        "scripts": [files[name].decode() for name in bundle.script_names(files)],
        "modules": bundle.modules(files, "main.js", "published/connection.js"),
    }
    return json.dumps(page).encode()


def _chunks(name: str, data: bytes) -> list[str]:
    """Compress a part, and cut it into elements that each tell the page when they have arrived."""
    text = base64.b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()
    chunks = []
    for start in range(0, len(text), CHUNK):
        last = " data-last" if start + CHUNK >= len(text) else ""
        chunks.append(
            f'<script type="text/plain" data-part="{name}"{last}>{text[start : start + CHUNK]}</script>'
            "<script>arrived()</script>"
        )
    return chunks


def document(title: str, parts: Mapping[str, bytes], licences: str) -> str:
    """Write the whole HTML file. `parts` are what the worker needs: Pyodide, the Python files and the contents."""
    files = assets()
    parts = {**parts, "page": _page(files)}
    with ThreadPoolExecutor() as pool:
        chunks = [chunk for part in pool.map(_chunks, parts, parts.values()) for chunk in part]
    return Template(files["published/frame.html"].decode()).substitute(
        title=escape(title),
        icon=bundle.inlined(files, "icon.svg"),
        style=files["style/palette.css"].decode() + files["published/loading.css"].decode(),
        count=len(chunks),
        check=files["published/check.js"].decode(),
        worker=bundle.inlined(files, "published/worker.js"),
        unpack=files["published/start.js"].decode(),
        body=bundle.body(files),
        chunks="\n".join(chunks),
        licences=escape(licences),
    )
