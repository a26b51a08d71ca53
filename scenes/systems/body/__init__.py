"""How a rigid body is shown."""

from scenes.systems.body.scene import SCENE

__all__ = ["SCENE"]
