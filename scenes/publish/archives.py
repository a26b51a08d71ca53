"""Many files as one."""

import io
import json
import zipfile

Files = dict[str, bytes]  # by path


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
    """For the page, which has no reader of zip files: a line that lists names and lengths, and then the bytes."""
    return b"".join([json.dumps({name: len(data) for name, data in files.items()}).encode(), b"\n", *files.values()])
