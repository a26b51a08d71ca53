"""Imports our own packages, even if a student's file or folder has taken the name `physics` or `scenes`.

A package that is hidden in this way is loaded under another name, such as `precess._physics`.
"""

import builtins
import importlib.util
import sys
from collections.abc import Sequence
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

ROOT = Path(__file__).resolve().parents[1]


def _is_hidden(package: str) -> bool:
    found = importlib.util.find_spec(package)
    return not (found and found.origin and Path(found.origin).resolve() == ROOT / package / "__init__.py")


def _load_as(name: str, package: str) -> None:
    spec = importlib.util.spec_from_file_location(name, ROOT / package / "__init__.py")
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)


@cache
def _name_of(package: str) -> str:
    """The name by which one of our packages can be imported. The scenes must stand on the same physics as `precess`."""
    if not (_is_hidden(package) or (package == "scenes" and _name_of("physics") != "physics")):
        return package
    if package == "scenes":
        sys.meta_path.insert(0, _RenamedScenes())
    _load_as(f"precess._{package}", package)
    return f"precess._{package}"


def ours(module: str) -> ModuleType:
    """Import a module of `physics` or `scenes`."""
    package, dot, rest = module.partition(".")
    return importlib.import_module(_name_of(package) + dot + rest)


def _import(name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0) -> Any:
    """Carry out an import statement in the renamed `scenes`, whose modules call both packages by their usual names."""
    package, dot, rest = name.partition(".")
    if level or package not in ("physics", "scenes"):
        return builtins.__import__(name, globals, locals, fromlist, level)
    module = builtins.__import__(_name_of(package) + dot + rest, globals, locals, fromlist)
    return module if fromlist else ours(package)


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": _import}
        super().exec_module(module)


class _RenamedScenes:
    """Finds the modules of the renamed `scenes`, and gives them `_import`."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith("precess._scenes.") else None
        if spec and spec.origin:
            spec.loader = _Loader(name, spec.origin)
        return spec
