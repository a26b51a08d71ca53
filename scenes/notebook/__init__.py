"""The live scene in a notebook's cell. `precess.show` is the way in."""

import warnings
from collections.abc import Mapping
from typing import Any

from physics.model.doubts import PrecessWarning, collected
from scenes.notebook.live_scene import LiveScene
from scenes.notebook.open_scene import kernel_shell
from scenes.notebook.sources import scenario_of, with_view


def show(source: object, view: Mapping[str, Any]) -> LiveScene:
    """Do the work of `precess.show`."""
    kernel_shell()
    with collected() as doubts:
        found = scenario_of(source)
        if view and found.steps:
            raise ValueError("a lesson's steps set their own view; leave out the settings, or edit the file")
        scene = LiveScene(found._replace(setup=with_view(found.setup, view)))
    for message in doubts:
        warnings.warn(str(message), PrecessWarning, stacklevel=3)
    return scene
