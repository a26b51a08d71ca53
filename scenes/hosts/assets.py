"""Collects the files that the page is made of."""

from pathlib import Path

from scenes.declare import palette
from scenes.display import adapter
from scenes.systems import catalogue

PAGE = Path(__file__).parents[1] / "page"
VPYTHON_SCRIPTS = "jquery.min.js", "jquery-ui.custom.min.js", "glow.min.js"
TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
    ".webp": "image/webp",
    ".txt": "text/plain",
}


def assets() -> dict[str, bytes]:
    """Return the contents of every file that the page can ask for, keyed by its path. A few are generated here."""
    files = {path.relative_to(PAGE).as_posix(): path.read_bytes() for path in PAGE.rglob("*") if path.suffix in TYPES}
    files |= {f"vpython/{name}": (adapter.LIBRARIES / name).read_bytes() for name in VPYTHON_SCRIPTS}
    files["vpython/glowcomm.js"] = adapter.page_script().encode()
    files["style/palette.css"] = palette.stylesheet().encode()
    files["style/pictures.css"] = "\n".join(
        f'[data-picture="{name}"] {{ background-image: url("../pictures/{name}.webp"); }}'
        for name in catalogue.names()
        if f"pictures/{name}.webp" in files
    ).encode()
    return files
