"""The files that one tab is saving. They go to the page a piece in each frame, so the scene goes on."""

import time
from collections import deque

from physics.model.doubts import doubt
from scenes.display.document import Document
from scenes.session.downloads import Download
from scenes.session.job import Job

BUDGET = 0.03  # s of a frame
MAX_WAITING = 4


class Outbox:
    def __init__(self, page: Document) -> None:
        self._page = page
        self._waiting: deque[Download] = deque()
        self._begun = False
        self.publishing: Job[Download] | None = None

    def __bool__(self) -> bool:
        return bool(self._waiting or self.publishing)

    def take_published(self) -> None:
        job, self.publishing = self.publishing, None
        assert job
        self.add(job.result())

    def add(self, download: Download) -> bool:
        """Returns whether there was room for it."""
        if len(self._waiting) >= MAX_WAITING:
            doubt(f"{MAX_WAITING} files are being saved already. Ask again when they are done.")
            return False
        self._waiting.append(download)
        return True

    def send(self) -> None:
        """If the first file fails, it is dropped and the error is raised."""
        self._page.text("saving", "Publishing…" if self.publishing else "")
        if not self._waiting:
            return
        download, first, self._begun = self._waiting.popleft(), not self._begun, False
        deadline, texts = time.perf_counter() + BUDGET, []
        for piece in download.pieces:
            texts.append(piece.text)
            if time.perf_counter() > deadline:
                self._waiting.appendleft(download)
                self._begun = True
                self._page.text("saving", f"Saving {download.name}: {piece.done:.0%}")
                break
        self._page.save(download.name, download.media_type, "".join(texts), first, last=not self._begun)
