"""Runs SymPy on a derivation. That can take any time and cannot be interrupted, so it has a process of its own."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import physics
from physics.typed.interface import Line, unpacked_lines
from scenes.session.job import Job

ROOT = Path(physics.__file__).parents[1]  # In this folder, a student's own physics.py cannot hide our package.


class Deriving:
    """One derivation in progress, from a typed system's `derivation_request`."""

    def __init__(self, request: str) -> None:
        self.lines: dict[str, list[Line]] = {}  # Each step's lines are added under its name as they come.
        command, pipe = [sys.executable, "-m", "physics.typed.derivation"], subprocess.PIPE
        self._process = subprocess.Popen(
            command, cwd=ROOT, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
        )
        self._job = Job(lambda: self._collect(request))

    def _collect(self, request: str) -> None:
        """Send the request to the process, and read its steps until it ends."""
        with suppress(OSError, ValueError), self._process as process:  # It may be ended in the middle of a line.
            assert process.stdin and process.stdout
            with process.stdin:
                process.stdin.write(request)
            for text in process.stdout:
                step, found = json.loads(text)
                self.lines[step] = unpacked_lines(found)

    @property
    def done(self) -> bool:
        return self._job.done

    def end(self) -> None:
        self._process.kill()

    def wait(self) -> dict[str, list[Line]]:
        """Wait for the whole derivation, and return its lines."""
        try:
            self._job.result()
        finally:
            self.end()
        return self.lines
