"""The derivation of the typed system that is shown, as far as it has been worked out.

SymPy can take any time to simplify, and cannot be interrupted, so it works in a process that can be ended.
"""

import json
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import physics
from physics.typed import Typed
from physics.typed.derivation import Line
from scenes.session.job import Job

ROOT = Path(physics.__file__).parents[1]  # from here, no physics.py of a student's can hide ours


def _collect(process: "subprocess.Popen[str]", source: str, lines: dict[str, list[Line]]) -> None:
    with suppress(OSError, ValueError), process:  # it may be ended in the middle of a line
        assert process.stdin and process.stdout
        with process.stdin:
            process.stdin.write(source)
        for text in process.stdout:
            step, found = json.loads(text)
            lines[step] = found


class Board:
    def __init__(self) -> None:
        self.lines: dict[str, list[Line]] = {}  # by step
        self._source = ""
        self._work: tuple[subprocess.Popen[str], Job[None]] | None = None
        self._seen = 0

    @property
    def busy(self) -> bool:
        return self._work is not None

    def follow(self, kind: type[Typed] | None) -> bool:
        """Work on this system's, or on none. Returns whether there is something new to show."""
        if self._work and not (kind and kind.source == self._source):
            self._work[0].kill()
            self._work, self._source = None, ""
        if kind and kind.source != self._source:
            command, pipe = [sys.executable, "-m", "physics.typed.derivation"], subprocess.PIPE
            self.lines, self._source = {}, kind.source
            process = subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)
            self._work = process, Job(partial(_collect, process, kind.source, self.lines))
            return True
        has_ended = self._work is not None and self._work[1].done
        is_new, self._seen = has_ended or len(self.lines) != self._seen, len(self.lines)
        if has_ended:
            self._work = None
        return is_new
