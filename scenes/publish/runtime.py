"""Provides the Python that runs in a published page: Pyodide and a NumPy for it. Both are pinned, and fetched once."""

import hashlib
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path

from physics.model.doubts import doubt
from physics.translation import joined, tr
from scenes.files import writing
from scenes.publish.archives import Files
from scenes.publish.sources import CHECK_NETWORK, Unavailable, by_npm, by_pip, from_address

PYODIDE, NUMPY = "314.0.8", "2.6.0rc1"
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
# Either NumPy will do. The first is NumPy's own build. The second is the build that this Pyodide was released with,
# so it does not depend on the first staying available; its name and hash are those in pyodide-lock.json.
WHEEL = f"numpy-{NUMPY}-cp314-cp314-{PLATFORM}.whl"
PYODIDE_WHEEL = f"numpy-2.4.6-cp314-cp314-{PLATFORM}.whl"
WHEELS = WHEEL, PYODIDE_WHEEL
HASHES = {  # SHA-256
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    WHEEL: "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
    PYODIDE_WHEEL: "a292c1f5d7d8a2208cd5e94fc467604c131cabcd2fc14fed6eefde121e7fabdf",
}
MIRROR = f"https://cdn.jsdelivr.net/npm/pyodide@{PYODIDE}"  # This mirrors the npm package, which has no NumPy.
DISTRIBUTION = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full"  # This is Pyodide with all its packages.

Source = Callable[[], Files]  # A source downloads some files, or raises `Unavailable`.


def cache() -> Path:
    """Return the folder in which the runtime is kept."""
    return Path(os.environ.get("PRECESS_CACHE") or user_cache_path("precess", appauthor=False)) / f"runtime-{PYODIDE}"


def numpy_wheel(files: Files) -> str:
    """Return the name of the NumPy wheel among these files, or an empty text if they have none."""
    return next((name for name in WHEELS if name in files), "")


def _missing_pyodide(files: Files) -> list[str]:
    return [name for name in HASHES if name not in WHEELS and name not in files]


def _verified(files: Files) -> Files:
    """Return those of the files that have the pinned hashes."""
    return {name: data for name, data in files.items() if hashlib.sha256(data).hexdigest() == HASHES.get(name)}


def _in_folder(folder: Path) -> Files:
    """Find the runtime's files in a folder, or up to two levels below it, where npm puts them."""
    found: Files = {}
    for name in HASHES:
        for path in (path for depth in range(3) for path in folder.glob("*/" * depth + name)):
            with suppress(OSError):
                found |= _verified({name: path.read_bytes()})
    return found


def _pyodide_sources(names: list[str]) -> list[Source]:
    """List the places from which these files of Pyodide can be fetched, in the order to try them."""
    if own_mirror := os.environ.get("PRECESS_MIRROR"):
        return [partial(from_address, own_mirror, names)]
    mirror = partial(from_address, MIRROR, names)
    npm = shutil.which("npm")
    return [partial(by_npm, npm, f"pyodide@{PYODIDE}", names), mirror] if npm else [mirror]


def _numpy_sources() -> list[Source]:
    """List the places from which a NumPy can be fetched, in the order to try them."""
    target = ["--platform", PLATFORM, "--python-version", PYTHON, "--only-binary=:all:", "--no-deps", "--retries=1"]
    pip = partial(by_pip, [*target, f"numpy=={NUMPY}"], WHEEL)
    if own_mirror := os.environ.get("PRECESS_MIRROR"):
        return [pip, *(partial(from_address, own_mirror, [wheel]) for wheel in WHEELS)]
    return [pip, partial(from_address, DISTRIBUTION, [PYODIDE_WHEEL])]


def _fetched(what: str, sources: list[Source]) -> Files:
    """Return the files of the first source that gives them with the right hashes."""
    failures = []
    for source in sources:
        try:
            files = source()
            if spoilt := files.keys() - _verified(files).keys():
                raise Unavailable(tr("{file} came with the wrong hash", file=min(spoilt)))
        except Unavailable as failure:
            failures.append(failure)
        else:
            return files
    causes = joined("; ", dict.fromkeys(map(str, failures)))
    fixes = dict.fromkeys(failure.fix for failure in failures if failure.fix) or [CHECK_NETWORK]
    raise ValueError(
        tr(
            "cannot fetch {package}, which a published page needs ({causes}). {fixes} Or publish once on another "
            "computer, copy its {folder} folder here, and give that as `publish --runtime DIR`",
            package=what,
            causes=causes,
            fixes=joined(" ", fixes),
            folder=cache().name,
        )
    )


def _store_in_cache(files: Files) -> None:
    try:
        cache().mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            with writing.atomic(cache() / name) as file:
                file.write(data)
    except (OSError, ValueError):
        doubt(
            tr(
                "the runtime cannot be kept in {folder}; set PRECESS_CACHE to a folder that you can write to",
                folder=cache(),
            )
        )


def _from_given_folder(folder: Path) -> Files:
    """Read the whole runtime from the folder that `--runtime` names, or refuse the folder."""
    if not folder.is_dir():
        raise ValueError(
            tr(
                "--runtime {folder} is not a folder; give a copy of another computer's {cache}",
                folder=folder,
                cache=cache(),
            )
        )
    given = _in_folder(folder)
    missing = _missing_pyodide(given)
    if not numpy_wheel(given):
        missing.append(WHEEL)
    if missing:
        raise ValueError(
            tr(
                "--runtime {folder} has no sound copy of {files}; publish once on a computer with a network, and "
                "copy the whole of its folder {cache}",
                folder=folder,
                files=", ".join(missing),
                cache=cache(),
            )
        )
    return given


def runtime(folder: Path | None, say: Callable[[str], None]) -> Files:
    """Return the runtime's files: from the folder if one is given, and otherwise from the cache or the network."""
    files = _in_folder(cache())
    if folder:
        given = _from_given_folder(folder)
        if new := {name: data for name, data in given.items() if name not in files}:
            _store_in_cache(new)  # The page's Publish button will then work too.
        return given

    def fetch(what: str, sources: list[Source]) -> None:
        say(tr("Fetching {package} for the page, once…", package=what))
        fetched = _fetched(what, sources)
        _store_in_cache(fetched)
        files.update(fetched)

    if missing := _missing_pyodide(files):
        fetch("Pyodide", _pyodide_sources(missing))
    if not numpy_wheel(files):
        fetch("NumPy", _numpy_sources())
    return files
