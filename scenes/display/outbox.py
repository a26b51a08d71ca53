"""The files that one tab is saving. A piece goes to the page in each frame, so the motion does not pause."""

import time
from collections import deque

from physics.model.doubts import doubt
from physics.translation import tr
from scenes.display.document import Document
from scenes.files.extras import INSTALLING
from scenes.session.downloads import Download
from scenes.session.job import Job

TIME_PER_FRAME = 0.03  # s that each frame may spend on a file
MAX_WAITING = 4


class Outbox:
    """A queue of downloads. It is true while it has anything to send."""

    def __init__(self, page: Document) -> None:
        self._page = page
        self._waiting: deque[Download] = deque()
        self._begun = False  # whether a part of the first file has been sent
        self.publishing: Job[Download] | None = None  # a page that is being built in the background
        self.drawing: Job[Download] | None = None  # a figure, likewise

    def __bool__(self) -> bool:
        return bool(self._waiting or self.publishing or self.drawing)

    def take_published(self) -> None:
        """Queue the page that the finished job has built."""
        job, self.publishing = self.publishing, None
        assert job
        self.add(job.result())

    def take_drawn(self) -> None:
        """Queue the figure that the finished job has drawn."""
        job, self.drawing = self.drawing, None
        assert job
        self.add(job.result())

    def add(self, download: Download) -> bool:
        """Queue a download, and return whether there was room for it."""
        if len(self._waiting) >= MAX_WAITING:
            doubt(tr("{number} files are being saved already. Ask again when they are done.", number=MAX_WAITING))
            return False
        self._waiting.append(download)
        return True

    def _work_in_background(self) -> str:
        if self.publishing:
            return tr("Publishing…")
        if self.drawing:
            return tr("Installing Matplotlib…") if INSTALLING.locked() else tr("Drawing the figure…")
        return ""

    def send(self) -> None:
        """Send the next part of the first file. If that file fails, it is dropped and the error is raised."""
        self._page.text("saving", self._work_in_background())
        if not self._waiting:
            return
        download = self._waiting.popleft()
        first = not self._begun
        self._begun = False
        deadline = time.perf_counter() + TIME_PER_FRAME
        texts = []
        for piece in download.pieces:
            texts.append(piece.text)
            if time.perf_counter() > deadline:
                self._waiting.appendleft(download)
                self._begun = True
                self._page.text("saving", tr("Saving {name}: {share:.0%}", name=download.name, share=piece.done))
                break
        self._page.save(download.name, download.media_type, "".join(texts), first, last=not self._begun)
