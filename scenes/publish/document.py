"""The HTML of a published page: what shows at once, then the packed parts in the order that they are needed."""

import base64
import gzip
import json
import posixpath
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from html import escape
from string import Template

from scenes.hosts.assets import TYPES, assets
from scenes.publish.archives import Files

CHUNK = 400_000  # characters; the bar moves with each, while a slow network brings them
MODULES = "precess/"  # before a module's path, since a module that has no address can import only by name
_IMPORT = re.compile(r'(?<=\bfrom ")\.[^"]+(?=";)')
_SWAPPED = {"link/line.js": "published/line.js"}


def _address(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def _inlined(files: Files, name: str) -> str:
    return _address(TYPES[posixpath.splitext(name)[1]], files[name])


def _module(files: Files, name: str) -> str:
    source = _SWAPPED.get(name, name)

    def by_name(found: re.Match[str]) -> str:
        return MODULES + posixpath.normpath(posixpath.join(posixpath.dirname(source), found[0]))

    return _IMPORT.sub(by_name, files[source].decode())


def _page(files: Files, index: str) -> bytes:
    """The styles and scripts that the page's head names, and the modules that those import."""
    style = "\n".join(files[name].decode() for name in re.findall(r'rel="stylesheet" href="(.*?)"', index))
    style = re.sub(r'url\("\.\./(.*?)"\)', lambda file: f'url("{_inlined(files, file[1])}")', style)
    scripts = re.findall(r'<script defer src="(.*?)"', index)
    modules = [name for name in sorted(files) if name.endswith(".js") and name not in scripts]
    page = {
        "style": style,
        "scripts": [files[name].decode() for name in scripts],
        "modules": {MODULES + name: _module(files, name) for name in modules if not name.startswith("published/")},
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
