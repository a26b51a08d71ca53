"""Compiles a page's Python beforehand, which halves the time that the page takes to start.

Only the page's own version of Python can do that, and it runs here only under Node.js. If Node.js is not installed, the
page gets the sources instead.
"""

import hashlib
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from physics.translation import tr
from scenes.files import writing
from scenes.publish.archives import Files, unzipped, zipped
from scenes.publish.runtime import cache
from scenes.publish.sources import TIMEOUT

SCRIPT = Path(__file__).with_name("compile.mjs")


def _compile(node: str, sources: Files, runtime: Files) -> Files:
    """Run `compile.py` on these sources, in the page's Python under Node.js."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, data in {**runtime, "sources.zip": zipped(sources)}.items():
            Path(folder, name).write_bytes(data)
        subprocess.run([node, SCRIPT], cwd=folder, capture_output=True, check=True, timeout=TIMEOUT)
        return unzipped(Path(folder, "compiled.zip").read_bytes())


def compiled(files: Files, runtime: Files, say: Callable[[str], None]) -> Files:
    """Replace each source with its bytecode, as far as that is in the cache or can be made."""
    keys = {name: f"{hashlib.sha256(data).hexdigest()}/{name}" for name, data in files.items() if name.endswith(".py")}
    store = cache() / "compiled.zip"
    known: Files = {}
    with suppress(OSError, zipfile.BadZipFile):
        known = unzipped(store.read_bytes())
    missing = {key: files[name] for name, key in keys.items() if key not in known}
    if missing and (node := shutil.which("node")):
        say(tr("Compiling the page's Python, once…"))
        with suppress(OSError, ValueError, subprocess.SubprocessError):  # Node.js may be old, or the cache read-only.
            known |= _compile(node, missing, runtime)
            with writing.atomic(store) as file:
                file.write(zipped({key: known[key] for key in keys.values()}))
    result: Files = {}
    for name, data in files.items():
        if name in keys and keys[name] in known:
            result[name.removesuffix(".py") + ".pyc"] = known[keys[name]]
        else:
            result[name] = data
    return result
