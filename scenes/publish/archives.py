"""Packs many files into one, and unpacks them."""

import io
import json
import zipfile

Files = dict[str, bytes]  # This holds the contents of each file, keyed by its path.


def unzipped(data: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def zipped(files: Files) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def bundle(files: Files) -> bytes:
    """Pack files for the page, which cannot read a zip file: a line of JSON with names and lengths, then the bytes."""
    return b"".join([json.dumps({name: len(data) for name, data in files.items()}).encode(), b"\n", *files.values()])
