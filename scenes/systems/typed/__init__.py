"""What is shown of a typed system."""

from scenes.systems.typed.scene import EXAMPLE, typed_scene

__all__ = ["EXAMPLE", "typed_scene"]
