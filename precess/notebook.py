"""`show`, which imports the scenes and the notebook's packages only when it is called."""

import os
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from .packages import ours

if TYPE_CHECKING:
    from physics.model import System
    from scenes.notebook.live_scene import LiveScene

NEEDED = {"anywidget": "anywidget", "PIL": "pillow"}  # These are the packages that have each module.


def show(source: "System | str | os.PathLike[str]", /, **view: Any) -> "LiveScene":
    """Put the live scene of a system in the output of a notebook's cell, with its sliders and graphs.

    `source` is a system, the name of one, or the path of a scenario or a lesson. Any keywords are settings of a
    scenario's [view] table, such as `plots=["tilt", "path"]` or `speed=0.5`.

    The result follows the scene, and can change it:

        scene = show("top")
        scene.set(spin=200)
        scene.seek(4.0)
        scene.system, scene.t, scene.run_so_far()
    """
    if missing := [package for module, package in NEEDED.items() if not find_spec(module)]:
        command = f"%pip install {' '.join(missing)}"
        raise ImportError(
            'show needs the notebook extra. Run `pip install ".[notebook]"` in the Precess folder, '
            f"or `{command}` in a cell. Then reload the notebook's page."
        )
    return ours("scenes.notebook").show(source, view)
