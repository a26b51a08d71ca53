"""What is shown of a typed system."""

from scenes.systems.typed.scene import typed_scene

__all__ = ["typed_scene"]
