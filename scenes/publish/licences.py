"""Collects the licences of everything that a published page holds."""

from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from scenes.hosts.assets import PAGE
from scenes.publish.archives import Files, unzipped
from scenes.publish.python import PACKAGES
from scenes.publish.runtime import numpy_wheel

BUNDLED = Path(__file__).with_name("licence_texts")  # These are for the parts that come without a licence file.
BUNDLED_NAMES = "python.txt", "pyodide.txt", "others.txt"
OUR_LICENCE = Path(__file__).parents[2] / "LICENSE"  # This is used in a checkout that has not been installed.


def _installed(package: str) -> list[str]:
    """Return the licence files of an installed package."""
    try:
        files = distribution(package).files or []
    except PackageNotFoundError:
        return []
    return [file.read_text("utf-8") for file in files if file.name.startswith(("LICENSE", "LICENCE", "AUTHORS"))]


def licences(runtime: Files) -> str:
    """Join all the licences into one text."""
    wheel = numpy_wheel(runtime)
    numpy = [text.decode() for name, text in unzipped(runtime[wheel]).items() if ".dist-info/licenses/" in name]
    texts = {
        "Precess": _installed("precess") or [OUR_LICENCE.read_text("utf-8")],
        **{package: _installed(package) for package in PACKAGES},
        f"NumPy {wheel.split('-')[1]}": numpy,
        "Noto Sans Math": [(PAGE / "font/OFL.txt").read_text("utf-8")],
    }
    sections = ["\n\n".join([name, *found]) for name, found in texts.items() if found]
    sections += [(BUNDLED / name).read_text("utf-8") for name in BUNDLED_NAMES]
    return f"\n\n{'=' * 40}\n\n".join(section.strip() for section in sections)
