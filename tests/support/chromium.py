"""Finding a browser for the tests, the benchmarks and the pictures."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import Error

NAMES = "chromium", "chromium-browser"
SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
IN_ENGLISH = "--accept-lang=en-US"  # The page follows the browser's language, which would be the machine's.


def launch(playwright, args=SOFTWARE_WEBGL, names=NAMES):
    """The machine's Chromium, Chrome or Edge, or else Playwright's own, fetched if need be. None if there is none."""
    paths = filter(None, [os.environ.get("PRECESS_BROWSER"), *map(shutil.which, names)])
    options = [*({"executable_path": path} for path in paths), {"channel": "chrome"}, {"channel": "msedge"}, {}, None]
    for option in options:
        try:
            if option is None:
                subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], timeout=300)
            return playwright.chromium.launch(args=[*args, IN_ENGLISH], **(option or {}))
        except (Error, subprocess.TimeoutExpired):
            continue
    return None
