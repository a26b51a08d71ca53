"""Collects the Python files that a published page runs: the standard library, the packages, and Precess itself."""

import lzma
import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from scenes.hosts import packed
from scenes.publish.archives import Files, bundle, unzipped
from scenes.publish.modules import own_files
from scenes.publish.runtime import numpy_wheel

# These run as pure Python, and come from this installation, so that the page has the same versions.
PACKAGES = (
    *("vpython", "latex2mathml", "tomlkit", "charset_normalizer"),
    *("pint", "flexcache", "flexparser", "platformdirs", "typing_extensions"),
    *("openpyxl", "et_xmlfile", "xlrd"),
)
# A page starts without these, so they stay packed until they are imported.
PACKED = (
    *("tomlkit", "charset_normalizer", "pint", "flexcache", "flexparser", "platformdirs"),
    *("openpyxl", "et_xmlfile", "xlrd", "email", "logging"),
)
SUFFIXES = ".py", ".txt", ".json", ".toml"  # Compiled extensions are left out, since they were built for this computer.
# These two patterns match the files that a page never uses, in the packages and in the standard library.
UNUSED = re.compile(
    r"""
    .*/(tests|testsuite|__pycache__)/ | .*_tests\. | .*\.dist-info/
    | numpy/(f2py|fft|random|testing|conftest|_pyinstaller|linalg/lapack_lite|_core/(include|lib)/)
    | charset_normalizer/(cli/|__main__)
    | vpython/(cyvector|vpython_|no_notebook|with_notebook|qtbrowser)
    """,
    re.VERBOSE,
)
UNUSED_STANDARD = re.compile(
    r"""
    (_pyrepl|asyncio|concurrent|dbm|http|multiprocessing|sqlite3|tomllib|unittest|wsgiref|xml/dom|xmlrpc|zoneinfo)/
    | pyodide/(http/|console) | urllib/(?!__init__|parse)
    | encodings/(?!__init__|aliases|utf_|ascii|latin_1|cp1252|cp437|\w*escape)
    | (_pydatetime|_pyio|bdb|compileall|doctest|ftplib|imaplib|mailbox|modulefinder|optparse|pdb|pickletools
       |plistlib|poplib|profile|pstats|pydoc|smtplib|socketserver|ssl|statistics|tarfile|trace|tracemalloc|wave)\.py
    """,
    re.VERBOSE,
)
# Every module that is imported must be compiled in the page. Pyodide's event loop and package installer are never used,
# but would be a third of its start, so only the names that it looks up are left.
STANDARD_STAND_INS = {
    "asyncio.py": b"class Future: pass\nclass CancelledError(BaseException): pass\n"
    b"ensure_future = get_event_loop = None",
    "pyodide/webloop.py": b"def _initialize_event_loop(): pass",
    "pyodide/_package_loader.py": b"import pathlib, site\ndef init_loaded_packages(): pass\n"
    b"SITE_PACKAGES = DSO_DIR = pathlib.Path(site.getsitepackages()[0])",
}
# These files of the packages are replaced by the least that will do.
STAND_INS = {
    "latex2mathml/__init__.py": b"",  # It only looks up its version, which would import the e-mail package.
    "vpython/vpython_libraries/glow.min.js": b'glowscript={version:"published"}',  # Only its version is read.
    "vpython/shapespaths.py": b"",  # Only extrusions need it.
    "numpy/_core/_add_newdocs.py": b"",  # These two hold only documentation.
    "numpy/_core/_add_newdocs_scalars.py": b"",
}


def _files_at(place: Path) -> Files:
    """Read the files that a page needs from a package's folder, or from a single module."""
    paths = sorted(place.rglob("*")) if place.is_dir() else [place]
    names = {path.relative_to(place.parent).as_posix(): path for path in paths if path.suffix in SUFFIXES}
    return {name: path.read_bytes() for name, path in names.items() if not UNUSED.match(name)}


def _place_of(package: str) -> Path:
    """Return the folder of an installed package, or its file if it is a single module."""
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)


def _standard_library(runtime: Files) -> Files:
    files = unzipped(runtime["python_stdlib.zip"])
    # latex2mathml wants one small function from here, which would bring in a whole web client.
    files["xml/sax/saxutils.py"] = files["xml/sax/saxutils.py"].replace(b", urllib.request", b"")
    return {name: data for name, data in files.items() if not UNUSED_STANDARD.match(name)} | STANDARD_STAND_INS


def _site_packages(runtime: Files) -> Files:
    numpy = unzipped(runtime[numpy_wheel(runtime)])
    files = {name: data for name, data in numpy.items() if name.endswith((*SUFFIXES, ".so")) and not UNUSED.match(name)}
    for package in PACKAGES:
        files |= _files_at(_place_of(package))
    return files | own_files() | STAND_INS


def library(runtime: Files) -> Files:
    """Return every Python file for the page. They stay unzipped, since Python compiles a zipped module twice."""
    packages = {f"site-packages/{name}": data for name, data in _site_packages(runtime).items()}
    return _standard_library(runtime) | packages


def with_packed(files: Files) -> Files:
    """Replace the files of each of the `PACKED` packages with one archive, which `scenes/hosts/packed.py` opens."""
    groups: defaultdict[str, Files] = defaultdict(dict)
    for name, data in files.items():
        package = name.removeprefix("site-packages/").partition("/")[0]
        groups[package if package in PACKED else ""][name] = data
    loose = groups.pop("")
    with ThreadPoolExecutor() as pool:
        archives = pool.map(lzma.compress, map(bundle, groups.values()))
    return loose | {f"{packed.FOLDER}/{package}.xz": data for package, data in zip(groups, archives, strict=True)}
