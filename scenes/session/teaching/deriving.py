"""SymPy at work on a derivation. It can take any time, and cannot be interrupted, so it has a process of its own."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import physics
from physics.typed.interface import Line
from scenes.session.job import Job

ROOT = Path(physics.__file__).parents[1]  # from here, no physics.py of a student's can hide ours


class Deriving:
    def __init__(self, source: str) -> None:
        self.lines: dict[str, list[Line]] = {}  # by step, as they come
        command, pipe = [sys.executable, "-m", "physics.typed.derivation"], subprocess.PIPE
        self._process = subprocess.Popen(
            command, cwd=ROOT, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
        )
        self._job = Job(lambda: self._collect(source))

    def _collect(self, source: str) -> None:
        with suppress(OSError, ValueError), self._process as process:  # it may be ended in the middle of a line
            assert process.stdin and process.stdout
            with process.stdin:
                process.stdin.write(source)
            for text in process.stdout:
                step, found = json.loads(text)
                self.lines[step] = found

    @property
    def done(self) -> bool:
        return self._job.done

    def end(self) -> None:
        self._process.kill()

    def wait(self) -> dict[str, list[Line]]:
        try:
            self._job.result()
        finally:
            self.end()
        return self.lines
