"""Keeps a notebook's scenes playing while a cell runs.

A busy kernel takes no messages, so no request for a frame arrives. The frames are sent unasked from another thread.
"""

import threading
import time
from collections.abc import Sequence

from scenes.hosts.channel import LOCK, Channel

INTERVAL = 1 / 30  # s between frames
# Nor can the kernel hear that a scene has been paused or scrolled away. After this many seconds the scenes therefore
# wait, and leave a long computation the whole processor.
LONGEST = 30.0


class Pump:
    def __init__(self) -> None:
        self._stopped = threading.Event()

    def start(self, channels: Sequence[Channel]) -> None:
        """Begin to send the frames of those channels that are in sight."""
        self.stop()
        if in_sight := [channel for channel in channels if channel.is_in_sight]:
            self._stopped = threading.Event()
            threading.Thread(target=self._run, args=(in_sight, self._stopped), daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    @staticmethod
    def _run(channels: Sequence[Channel], stopped: threading.Event) -> None:
        end = time.perf_counter() + LONGEST
        while not stopped.wait(INTERVAL / 2) and time.perf_counter() < end:
            with LOCK:
                for channel in channels:
                    channel.push_frames(INTERVAL)
