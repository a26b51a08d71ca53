"""A real Jupyter kernel with no browser, as a program that runs notebooks would use it."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from jupyter_client import KernelManager

ROOT = Path(__file__).parents[2]


class Result(NamedTuple):
    """What a cell has sent to the notebook."""

    messages: list

    def of_type(self, kind):
        return [message["content"] for message in self.messages if message["msg_type"] == kind]

    def stream(self, name):
        return "".join(content["text"] for content in self.of_type("stream") if content["name"] == name)

    @property
    def error(self):
        return "".join(f"{content['ename']}: {content['evalue']}" for content in self.of_type("error"))


class Kernel:
    def __init__(self, folder):
        self.folder, self._manager = Path(folder), KernelManager()

    def __enter__(self):
        own = {"PYTHONPATH": str(ROOT), "IPYTHONDIR": str(self.folder / ".ipython"), "XDG_DATA_HOME": str(self.folder)}
        self._manager.start_kernel(cwd=self.folder, env=os.environ | own)
        self._client = self._manager.client()
        self._client.start_channels()
        self._client.wait_for_ready(60)
        return self

    def __exit__(self, *_):
        self._client.stop_channels()
        self._manager.shutdown_kernel(now=True)

    def _request(self, kind, content, metadata=None):
        request = self._client.session.msg(kind, content, metadata=metadata or {})
        self._client.shell_channel.send(request)
        messages = []
        while True:
            message = self._client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") != request["msg_id"]:
                continue
            if message["content"].get("execution_state") == "idle":
                return Result(messages)
            messages.append(message)

    def attempt(self, code, cell=None):
        """Run a cell, whose id is `cell`."""
        content = {"code": code, "silent": False, "store_history": True, "stop_on_error": False}
        return self._request("execute_request", content, {"cellId": cell} if cell else {})

    def run(self, code, cell=None):
        result = self.attempt(code, cell)
        assert not result.error, result.error
        return result

    def value(self, expression):
        return json.loads(self.run(f"print(__import__('json').dumps({expression}))").stream("stdout"))

    def tell(self, widget, **message):
        """Send a widget a message, as its view in a browser would."""
        return self._request("comm_msg", {"comm_id": widget, "data": {"method": "custom", "content": message}})
