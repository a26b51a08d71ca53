"""The Python that runs in a published page: Pyodide and its NumPy. It is pinned, fetched once, and kept."""

import hashlib
import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from platformdirs import user_cache_path

from physics.model.doubts import doubt
from scenes.files import writing
from scenes.publish.archives import Files

PYODIDE, NUMPY = "314.0.8", "2.6.0rc1"
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
WHEEL = f"numpy-{NUMPY}-cp314-cp314-{PLATFORM}.whl"
HASHES = {  # SHA-256
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    WHEEL: "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
}
MIRROR = f"https://cdn.jsdelivr.net/npm/pyodide@{PYODIDE}"
PATIENCE = 600  # s for a program that fetches
MAX_BYTES = 20_000_000  # of one file


def cache() -> Path:
    return Path(os.environ.get("PRECESS_CACHE") or user_cache_path("precess", appauthor=False)) / f"runtime-{PYODIDE}"


def _sound(files: Files) -> Files:
    return {name: data for name, data in files.items() if hashlib.sha256(data).hexdigest() == HASHES.get(name)}


def _in_folder(folder: Path) -> Files:
    """The sound ones there, or as deep as npm puts them."""
    found: Files = {}
    for name in HASHES:
        for path in (path for depth in range(3) for path in folder.glob("*/" * depth + name)):
            with suppress(OSError):
                found |= _sound({name: path.read_bytes()})
    return found


def _download(name: str, command: list[str]) -> bytes:
    """The one file that a package manager leaves in an empty folder."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=PATIENCE
        )
        left = [path for path in Path(folder).iterdir() if path.is_file()]
        if done.returncode or not left:
            said = next((line for line in done.stderr.splitlines() if "error" in line.lower()), done.stderr)
            raise OSError(f"{name} failed: {said.strip()[:160] or 'it gave no reason'}")
        return left[0].read_bytes()


def _pyodide(names: list[str]) -> Files:
    mirror = os.environ.get("PRECESS_MIRROR")
    if not mirror and (npm := shutil.which("npm")):
        packed = _download("npm", [npm, "pack", f"pyodide@{PYODIDE}", "--fetch-retries=0"])
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            members = {name: archive.extractfile(f"package/{name}") for name in names}
            return {name: member.read(MAX_BYTES) for name, member in members.items() if member}
    files = {}
    for name in names:
        with urlopen(f"{(mirror or MIRROR).rstrip('/')}/{name}", timeout=30) as response:
            files[name] = response.read(MAX_BYTES)
    return files


def _numpy(_: list[str]) -> Files:
    target = ["--platform", PLATFORM, "--python-version", PYTHON, "--only-binary=:all:", "--no-deps", "--retries=1"]
    return {WHEEL: _download("pip", [sys.executable, "-m", "pip", "download", *target, f"numpy=={NUMPY}"])}


def _fetched(what: str, fetch: Callable[[list[str]], Files], names: list[str]) -> Files:
    try:
        files = _sound(fetch(names))
        if spoilt := [name for name in names if name not in files]:
            raise OSError(f"{spoilt[0]} came with the wrong hash")
    except (
        OSError,
        EOFError,
        KeyError,
        ValueError,
        HTTPException,
        subprocess.TimeoutExpired,
        tarfile.TarError,
    ) as error:
        raise ValueError(
            f"cannot fetch {what}, which a published page needs ({error}). Check the network and try again; or publish "
            f"once on another computer, copy its {cache().name} folder here, and give that as `publish --runtime DIR`"
        ) from None
    return files


def _keep(files: Files) -> None:
    try:
        cache().mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            with writing.atomic(cache() / name) as file:
                file.write(data)
    except (OSError, ValueError):
        doubt(f"the runtime cannot be kept in {cache()}; set PRECESS_CACHE to a folder that you can write to")


def runtime(folder: Path | None, say: Callable[[str], None]) -> Files:
    """Its files by name: from the folder if one is given, and else from the cache or the network."""
    files = _in_folder(cache())
    if folder:
        if not folder.is_dir():
            raise ValueError(f"--runtime {folder} is not a folder; give a copy of another computer's {cache()}")
        given = _in_folder(folder)
        if missing := [name for name in HASHES if name not in given]:
            raise ValueError(
                f"--runtime {folder} has no sound copy of {', '.join(missing)}; publish once on a computer with a "
                f"network, and copy the whole of its folder {cache()}"
            )
        if new := {name: data for name, data in given.items() if name not in files}:
            _keep(new)  # so that the page's Publish button works too
        return given
    for what, fetch, names in (("Pyodide", _pyodide, sorted(HASHES.keys() - {WHEEL})), ("NumPy", _numpy, [WHEEL])):
        if missing := [name for name in names if name not in files]:
            say(f"Fetching {what} for the page, once…")
            _keep(new := _fetched(what, fetch, missing))
            files |= new
    return files
