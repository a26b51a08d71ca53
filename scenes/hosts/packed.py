"""Unpacks a package in a published page when it is first imported.

Packages that most students never need are compressed tightly, and cost no time as the page starts.
"""

import json
import sys
from pathlib import Path

FOLDER = "packed"  # in the page's library; it has a file NAME.xz for each package


class Unpacker:
    """A finder of modules that finds none itself. It puts a package's files where the usual finder will look next."""

    def __init__(self, library: Path) -> None:
        self._library = library
        self._packed = {path.stem: path for path in (library / FOLDER).iterdir()}

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name not in self._packed:
            return
        import lzma

        index, _, contents = lzma.decompress(self._packed.pop(name).read_bytes()).partition(b"\n")
        start = 0
        for relative, length in json.loads(index).items():
            file = self._library / relative
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(contents[start : start + length])
            start += length
        sys.path_importer_cache.clear()  # The finders remember what their folders held before.


def unpack_on_import(library: str) -> None:
    """From now on, unpack the packed packages of the library in this folder as they are needed."""
    sys.meta_path.insert(0, Unpacker(Path(library)))
