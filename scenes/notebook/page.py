"""The page as one HTML document, for the frame in a cell's output."""

import gzip
import hashlib
from functools import cache
from string import Template
from typing import NamedTuple

from scenes.hosts import bundle
from scenes.hosts.assets import assets

SMALL_SCREENS = "style/small.css", "style/homework_small.css"  # A cell has a layout of its own in place of these.


class Page(NamedTuple):
    """The compressed document, and a name that differs whenever it does, under which a browser keeps it."""

    gzipped: bytes
    edition: str


@cache
def page() -> Page:
    files = assets()
    modules = bundle.modules(files, "notebook/main.js", "notebook/connection.js")
    html = Template(files["notebook/frame.html"].decode()).substitute(
        style=bundle.style(files, left_out=SMALL_SCREENS) + files["notebook/cell.css"].decode(),
        body=bundle.body(files),
        scripts="\n".join(
            f'<script src="{bundle.inlined(files, name)}"></script>' for name in bundle.script_names(files)
        ),
        imports=bundle.import_map(modules),
    )
    gzipped = gzip.compress(html.encode(), compresslevel=3, mtime=0)
    return Page(gzipped, hashlib.sha256(gzipped).hexdigest()[:16])
