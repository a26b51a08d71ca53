"""The scene of any typed system, made from what `physics.typed.interface` tells about it."""

from scenes.systems.typed.scene import typed_scene

__all__ = ["typed_scene"]
