"""Gathers a file that a page sends in parts, since one message may hold only a megabyte of it."""

import base64

from physics.reading.decoding import MAX_BYTES_WITH_DATA
from physics.translation import tr

MAX_UPLOAD = MAX_BYTES_WITH_DATA  # bytes; no reader takes more
TOO_LARGE = tr(
    "The file is over {size} MB, which is too large to open. Keep fewer rows or columns of it.",
    size=MAX_UPLOAD // 10**6,
)


class Upload:
    """The parts so far of the file that one tab is sending."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []
        self._size = 0

    def add(self, offset: object, encoded: str) -> None:
        """Take a part in base 64, which begins at this byte of the file. The part at 0 begins a new file."""
        if offset == 0:
            self._parts, self._size = [], 0
        part = base64.b64decode(encoded)
        if offset != self._size or self._size + len(part) > MAX_UPLOAD:
            raise ValueError("the part does not continue the file")
        self._parts.append(part)
        self._size += len(part)

    def finished(self, encoded: str, offset: object = 0) -> bytes:
        """Take the last part, and return the whole file."""
        self.add(offset, encoded)
        parts, self._parts, self._size = self._parts, [], 0
        return b"".join(parts)
