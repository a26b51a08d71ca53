"""Compiling a page's Python beforehand, which halves its start.

Only the page's own version of Python can do it, and that runs here only under Node.js. Without, the page gets sources.
"""

import hashlib
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from scenes.files import writing
from scenes.publish.archives import Files, unzipped, zipped
from scenes.publish.runtime import cache
from scenes.publish.sources import PATIENCE

SCRIPT = Path(__file__).with_name("compile.mjs")


def _compile(node: str, sources: Files, runtime: Files) -> Files:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, data in {**runtime, "sources.zip": zipped(sources)}.items():
            Path(folder, name).write_bytes(data)
        subprocess.run([node, SCRIPT], cwd=folder, capture_output=True, check=True, timeout=PATIENCE)
        return unzipped(Path(folder, "compiled.zip").read_bytes())


def compiled(files: Files, runtime: Files, say: Callable[[str], None]) -> Files:
    """With bytecode in the place of each source, as far as it is in the cache or can be made."""
    keys = {name: f"{hashlib.sha256(data).hexdigest()}/{name}" for name, data in files.items() if name.endswith(".py")}
    store, known = cache() / "bytecode.zip", {}
    with suppress(OSError, zipfile.BadZipFile):
        known = unzipped(store.read_bytes())
    missing = {key: files[name] for name, key in keys.items() if key not in known}
    if missing and (node := shutil.which("node")):
        say("Compiling the page's Python, once…")
        with suppress(OSError, ValueError, subprocess.SubprocessError):  # an old Node.js, or a cache that is read-only
            known |= _compile(node, missing, runtime)
            with writing.atomic(store) as file:
                file.write(zipped({key: known[key] for key in keys.values()}))
    done = {name: known[key] for name, key in keys.items() if key in known}
    return {name + "c" * (name in done): done.get(name, data) for name, data in files.items()}
