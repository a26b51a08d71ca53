"""The scenes, by their systems' names."""

from typing import Any

from scenes.disk import DiskScene
from scenes.pendulum import PendulumScene
from scenes.stage.scene import Scene
from scenes.top import TopScene

_ALL: list[type[Scene[Any]]] = [TopScene, DiskScene, PendulumScene]
SCENES = {scene.kind.name: scene for scene in _ALL}
