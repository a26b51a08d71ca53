"""Gathers the page's styles and scripts into a few pieces.

A notebook and a published page have no server from which to fetch them. The server gathers them too, because a hundred
requests would delay the first frame.
"""

import base64
import json
import posixpath
import re
from collections.abc import Collection, Mapping
from functools import partial

from scenes.hosts.assets import TYPES

MODULES = "precess/"  # This goes before each module's path, since a module with no address can import only by name.
CONNECTION = "link/connection.js"  # This module talks to the server, so every other host has its own in its place.
_STYLE_SHEET = re.compile(r'<link rel="stylesheet" href="(.*?)">')
_MAIN_MODULE = '<script type="module" src="main.js"></script>'
_IMPORT = re.compile(r'(?:(?<=\bfrom ")|(?<=^import "))\.[^"]+(?=";)', re.MULTILINE)

Files = Mapping[str, bytes]  # These are the page's files, as `assets` gives them.


def data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def inlined(files: Files, name: str) -> str:
    """One of the files as a data URL."""
    return data_url(TYPES[posixpath.splitext(name)[1]], files[name])


def body(files: Files) -> str:
    """The markup inside the page's body."""
    index = files["index.html"].decode()
    return index[index.index("<body>") + len("<body>") : index.index("</body>")]


def style(files: Files, left_out: Collection[str] = ()) -> str:
    """The style sheets that the page's head names, as one text with their fonts and pictures in it."""
    names = _STYLE_SHEET.findall(files["index.html"].decode())
    text = "\n".join(files[name].decode() for name in names if name not in left_out)
    return re.sub(r'url\("\.\./(.*?)"\)', lambda file: f'url("{inlined(files, file[1])}")', text)


def script_names(files: Files) -> list[str]:
    """The plain scripts that the page's head names, which must run in this order before its modules."""
    return re.findall(r'<script defer src="(.*?)"', files["index.html"].decode())


def modules(files: Files, main: str, connection: str) -> dict[str, str]:
    """Collect the module `main` and all that it imports, with their imports rewritten to go by name.

    The module `connection` takes the place of the one that talks to the server.
    """
    found: dict[str, str] = {}
    waiting = [main]

    def by_name(folder: str, relative: re.Match[str]) -> str:
        waiting.append(posixpath.normpath(posixpath.join(folder, relative[0])))
        return MODULES + waiting[-1]

    while waiting:
        name = waiting.pop()
        if MODULES + name not in found:
            source = connection if name == CONNECTION else name
            found[MODULES + name] = _IMPORT.sub(partial(by_name, posixpath.dirname(source)), files[source].decode())
    return found


def import_map(texts: Mapping[str, str]) -> str:
    """An import map that holds these modules, as `modules` gives them."""
    named = {name: f"{text}//# sourceURL={name}".encode() for name, text in texts.items()}
    return json.dumps({"imports": {name: data_url("text/javascript", text) for name, text in named.items()}})


def served_page(files: Files, nonce: str) -> bytes:
    """The page for the server, with its style sheets and modules in it. The nonce lets those modules run."""
    page = _STYLE_SHEET.sub(lambda link: f"<style>{files[link[1]].decode()}</style>", files["index.html"].decode())
    imports = f'<script type="importmap" nonce="{nonce}">{import_map(modules(files, "main.js", CONNECTION))}</script>'
    start = f'<script type="module" nonce="{nonce}">import "{MODULES}main.js";</script>'
    return page.replace(_MAIN_MODULE, imports + start).encode()
