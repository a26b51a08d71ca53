"""Writes the HTML of a published page: first what shows at once, then the packed parts in the order of their use."""

import base64
import gzip
import json
import posixpath
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from html import escape
from string import Template

from scenes.hosts.assets import TYPES, assets
from scenes.publish.archives import Files

CHUNK = 400_000  # The progress bar moves each time that this many characters have arrived.
MODULES = "precess/"  # This goes before each module's path, since a module with no address can import only by name.
MAIN = "main.js"
_IMPORT = re.compile(r'(?<=\bfrom ")\.[^"]+(?=";)')
_SWAPPED = {
    "link/connection.js": "published/connection.js"
}  # A published page talks to its worker, and not to a socket.


def _data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def _inlined(files: Files, name: str) -> str:
    return _data_url(TYPES[posixpath.splitext(name)[1]], files[name])


def _modules(files: Files) -> dict[str, str]:
    """Collect the main module and all that it imports, with imports rewritten to go by name. No other is packed."""
    found: dict[str, str] = {}
    waiting = [MAIN]

    def by_name(folder: str, relative: re.Match[str]) -> str:
        waiting.append(posixpath.normpath(posixpath.join(folder, relative[0])))
        return MODULES + waiting[-1]

    while waiting:
        name = waiting.pop()
        if MODULES + name not in found:
            source = _SWAPPED.get(name, name)
            found[MODULES + name] = _IMPORT.sub(partial(by_name, posixpath.dirname(source)), files[source].decode())
    return found


def _page(files: Files, index: str) -> bytes:
    """Pack the styles and scripts that the page's head names, and the modules, as JSON."""
    style = "\n".join(files[name].decode() for name in re.findall(r'rel="stylesheet" href="(.*?)"', index))
    style = re.sub(r'url\("\.\./(.*?)"\)', lambda file: f'url("{_inlined(files, file[1])}")', style)
    scripts = re.findall(r'<script defer src="(.*?)"', index)
    page = {
        "style": style,
        "scripts": [files[name].decode() for name in scripts],
        "modules": _modules(files),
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
    index = files["index.html"].decode()
    parts = {**parts, "page": _page(files, index)}
    with ThreadPoolExecutor() as pool:
        chunks = [chunk for part in pool.map(_chunks, parts, parts.values()) for chunk in part]
    return Template(files["published/frame.html"].decode()).substitute(
        title=escape(title),
        icon=_inlined(files, "icon.svg"),
        style=files["style/palette.css"].decode() + files["published/loading.css"].decode(),
        count=len(chunks),
        check=files["published/check.js"].decode(),
        worker=_data_url("text/javascript", files["published/worker.js"]),
        unpack=files["published/start.js"].decode(),
        body=index[index.index("<body>") + len("<body>") : index.index("</body>")],
        chunks="\n".join(chunks),
        licences=escape(licences),
    )
