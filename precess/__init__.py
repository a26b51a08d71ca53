"""Classical mechanics, integrated to nine digits. `__all__` is the whole public surface.

>>> run = simulate(Top(spin=500), duration=8, dt=0.01)
>>> round(float(run["phi"][-1]), 2)
6.35
"""

import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING


def _library() -> ModuleType:
    """Our `physics` package, even if a student's own file or folder has taken that name."""
    ours = Path(__file__).resolve().parents[1] / "physics" / "__init__.py"
    found = importlib.util.find_spec("physics")
    if found and found.origin and Path(found.origin).resolve() == ours:
        return importlib.import_module("physics")
    spec = importlib.util.spec_from_file_location("precess._physics", ours)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


if TYPE_CHECKING:
    from physics import *  # noqa: F403
else:
    _physics = _library()
    __all__ = list(_physics.__all__)
    globals().update({name: getattr(_physics, name) for name in __all__})
