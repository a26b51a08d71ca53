"""Lists the Python files and data of Precess itself that a published page holds.

No folder is ever searched, so a file that a lecturer has left among ours, such as an examination, is not published.
"""

from modulefinder import ModuleFinder
from pathlib import Path
from typing import Any

from physics.course import FILES, without_lesson
from physics.reading import course
from scenes.publish.archives import Files

ROOT = Path(__file__).parents[2]
OUR_PACKAGES = "physics", "scenes"
# A page holds these modules, and all of ours that they import. A test checks that nothing else is needed.
ENTRY_POINTS = "scenes.hosts.packed", "scenes.hosts.worker"
# Each of these modules is replaced by another, since a page has neither SciPy nor Babel.
REPLACEMENTS = {
    "physics.numerics.routines": "physics.numerics.routines_numpy",
    "scenes.languages.catalogues": "scenes.languages.catalogues_packed",
}
DATA_FILES = ("physics/solver/stepping/dop853.json",)


class _OurImports(ModuleFinder):
    """A finder that follows import statements, even inside functions, but not into other people's packages."""

    def find_module(self, name: str, path: Any, parent: Any = None) -> Any:
        if path is None and name not in OUR_PACKAGES:
            raise ImportError(name)
        return super().find_module(name, path, parent)


def _imported_files() -> list[str]:
    finder = _OurImports([str(ROOT)])
    for name in (*ENTRY_POINTS, *REPLACEMENTS.values()):
        finder.import_hook(name)
    paths = (Path(vars(module)["__file__"]) for module in finder.modules.values())
    return sorted(path.relative_to(ROOT).as_posix() for path in paths)


def own_files() -> Files:
    """Return our files as the page gets them."""
    files = {name: (ROOT / name).read_bytes() for name in (*_imported_files(), *DATA_FILES)}
    for module, replacement in REPLACEMENTS.items():
        files[module.replace(".", "/") + ".py"] = files.pop(replacement.replace(".", "/") + ".py")
    for name in FILES:  # Their lessons have the presenter's notes.
        files[f"physics/course/{name}.toml"] = without_lesson(course.text(name)).encode()
    return files
