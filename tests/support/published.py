"""Published pages for the tests: the real file, and its session without a browser."""

import base64
import gzip
import json
import os
import re
from functools import cache

import pytest
from viewer import Viewer

from scenes.files.scenarios import items, scenario
from scenes.hosts.worker import Worker
from scenes.publish.runtime import runtime


@cache
def need_runtime():
    """It is fetched once. Without it a test skips, or fails if `CI` is set."""
    try:
        return runtime(None, print)
    except ValueError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


def part(html, name):
    chunks = re.findall(rf'data-part="{name}"[^>]*>([^<]*)<', html)
    return gzip.decompress(base64.b64decode("".join(chunks)))


def item_of(text, name):
    return items.of_scenario(scenario.loads(text.encode(), name), name)


def student(*chosen, fragment="", derivations=None):
    contents = json.dumps({"items": chosen, "derivations": derivations or {}, "units": {}, "tables": {}})
    return Viewer(Worker(contents, fragment).session)
