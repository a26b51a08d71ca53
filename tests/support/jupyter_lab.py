"""A real JupyterLab on the loopback interface, and a notebook that is open in it."""

import json
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
}


class JupyterLab:
    """A server whose notebooks, settings and kernels are all in one folder."""

    def __init__(self, folder):
        self.folder, own = Path(folder), Path(folder) / ".jupyter"
        for name, values in SETTINGS.items():
            (file := own / "settings" / f"{name}.jupyterlab-settings").parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        self._runtime, self.token, self._log = own / "runtime", secrets.token_hex(), own / "log"
        self._environment = {
            **os.environ,
            **{f"JUPYTER_{name}_DIR": str(own / name.lower()) for name in ("CONFIG", "DATA", "RUNTIME")},
            **{f"JUPYTERLAB_{name}_DIR": str(own / name.lower()) for name in ("SETTINGS", "WORKSPACES")},
            "IPYTHONDIR": str(own / "ipython"),
            "JUPYTER_TOKEN": self.token,
            "PYTHONPATH": str(ROOT),
        }

    def __enter__(self):
        flags = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --expose-app-in-browser"
        flags += " --LabApp.extension_manager=readonly"  # The usual one would look for extensions on the network.
        command = [sys.executable, "-m", "jupyterlab", *flags.split()]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, env=self._environment, stdout=log, stderr=log)
        while "is running at" not in self._log.read_text():
            assert self.process.poll() is None, self._log.read_text()
            time.sleep(0.1)
        self.url = json.loads(next(self._runtime.glob("jpserver-*.json")).read_text())["url"]
        return self

    def __exit__(self, *_):
        self.process.terminate()  # It then ends its kernels.
        self.process.wait(60)


def notebook_of(cells):
    """The contents of a notebook's file that has these cells of code."""
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    return {
        "cells": [{**code, "id": f"cell-{number}", "source": source} for number, source in enumerate(cells)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


class Notebook:
    """A notebook in a browser's page. With `cells` it is a new one, and otherwise the file of this name."""

    PANEL = "jupyterapp.shell.currentWidget"

    def __init__(self, lab, page, name, cells=None):
        self.page, self.path = page, lab.folder / name
        if cells is not None:
            self.path.write_text(json.dumps(notebook_of(cells)))
        page.goto(f"{lab.url}lab/workspaces/{secrets.token_hex(4)}/tree/{name}?token={lab.token}")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        status = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
        self.page.wait_for_function(f"{status} === 'idle'", timeout=90_000)

    def command(self, name):
        """Do what one of JupyterLab's menu items does."""
        self.page.evaluate("async (name) => void (await jupyterapp.commands.execute(name))", name)

    def go_to(self, number):
        """Make a cell the active one, and scroll it to the top."""
        self.page.evaluate(f"{self.PANEL}.content.activeCellIndex = {number}")
        self.page.evaluate(f"{self.PANEL}.content.scrollToItem({number}, 'start')")

    def run(self, number):
        self.go_to(number)
        self.command("notebook:run-cell")

    def cell(self, number):
        return self.page.locator(f".jp-Cell[data-windowed-list-index='{number}']")

    def scene(self, number):
        """The frame of a cell's scene, once that has been drawn."""
        frame = self.cell(number).locator("iframe").element_handle(timeout=60_000).content_frame()
        frame.wait_for_function("document.querySelector('#clock')?.textContent", timeout=60_000, polling=50)
        return frame

    def python(self, code):
        """Run statements in the kernel, outside any cell. Return the value that they print as JSON, if they do."""
        outputs = self.page.evaluate(
            f"""async (code) => {{
              const future = {self.PANEL}.sessionContext.session.kernel.requestExecute({{ code }});
              const outputs = [];
              future.onIOPub = ({{ content }}) => outputs.push(content);
              await future.done;
              return outputs;
            }}""",
            code,
        )
        assert not (errors := [output["traceback"] for output in outputs if "traceback" in output]), errors
        return json.loads("".join(output["text"] for output in outputs if output.get("name") == "stdout") or "null")

    def value(self, expression):
        return self.python(f"print(__import__('json').dumps({expression}))")

    def save(self):
        """Save the notebook, and return what its file holds."""
        self.command("docmanager:save")
        return json.loads(self.path.read_text("utf-8"))

    def shut_down(self):
        self.page.evaluate(f"{self.PANEL}.sessionContext.shutdown()")
