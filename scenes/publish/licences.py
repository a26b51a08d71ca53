"""The licences of all that a published page holds."""

from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from scenes.hosts.assets import PAGE
from scenes.publish.archives import Files, unzipped
from scenes.publish.python import PACKAGES
from scenes.publish.runtime import NUMPY, WHEEL

KEPT = Path(__file__).with_name("licence_texts")  # for what comes without its own
OURS = Path(__file__).parents[2] / "LICENSE"  # in a checkout


def _installed(package: str) -> list[str]:
    try:
        files = distribution(package).files or []
    except PackageNotFoundError:
        return []
    return [file.read_text("utf-8") for file in files if file.name.startswith(("LICENSE", "AUTHORS"))]


def licences(runtime: Files) -> str:
    numpy = [text.decode() for name, text in unzipped(runtime[WHEEL]).items() if ".dist-info/licenses/" in name]
    texts = {
        "Precess": _installed("precess") or [OURS.read_text("utf-8")],
        **{package: _installed(package) for package in PACKAGES},
        f"NumPy {NUMPY}": numpy,
        "Noto Sans Math": [(PAGE / "font/OFL.txt").read_text("utf-8")],
    }
    sections = ["\n\n".join([name, *found]) for name, found in texts.items() if found]
    sections += [path.read_text("utf-8") for path in sorted(KEPT.iterdir(), reverse=True)]
    return f"\n\n{'=' * 40}\n\n".join(section.strip() for section in sections)
