"""The HTML of a published page: what shows at once, then the packed parts in the order that they are needed."""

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

CHUNK = 400_000  # characters; the bar moves with each, while a slow network brings them
MODULES = "precess/"  # before a module's path, since a module that has no address can import only by name
MAIN = "main.js"
_IMPORT = re.compile(r'(?<=\bfrom ")\.[^"]+(?=";)')
_SWAPPED = {"link/connection.js": "published/connection.js"}


def _address(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def _inlined(files: Files, name: str) -> str:
    return _address(TYPES[posixpath.splitext(name)[1]], files[name])


def _modules(files: Files) -> dict[str, str]:
    """The main module and all that it imports, with the imports rewritten to go by name. No other script is packed."""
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
    """The styles and scripts that the page's head names, and the modules that those import."""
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
    text = base64.b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()
    starts = range(0, len(text), CHUNK)
    return [
        f'<script type="text/plain" data-part="{name}"{" data-last" * (start == starts[-1])}>'
        f"{text[start : start + CHUNK]}</script><script>arrived()</script>"
        for start in starts
    ]


def document(title: str, parts: Mapping[str, bytes], licences: str) -> str:
    """`parts` are for the worker."""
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
        worker=_address("text/javascript", files["published/worker.js"]),
        unpack=files["published/start.js"].decode(),
        body=index[index.index("<body>") + len("<body>") : index.index("</body>")],
        chunks="\n".join(chunks),
        licences=escape(licences),
    )
