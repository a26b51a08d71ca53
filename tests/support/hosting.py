"""Running the real program, as a lecturer does."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


class Program:
    def __init__(self, *arguments, port=0, start=("-m", "scenes"), cwd=ROOT):
        self._log = tempfile.TemporaryFile("w+")  # noqa: SIM115
        command = [sys.executable, *start, *arguments, "--no-browser", "--port", str(port)]
        self.process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, stderr=self._log, text=True)
        address = re.search(r"http://\S+:(\d+)/", self.process.stdout.readline())
        assert address, self.errors()
        self.url, self.port = address[0], int(address[1])

    def errors(self):
        self._log.seek(0)
        return self._log.read()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
