"""Every scene, by its system's name, and the lessons that come with them. The first scene is the one that opens."""

from pathlib import Path

from physics.model import System
from physics.typed import Typed
from scenes.declare import Scene
from scenes.systems import body, disk, pendulum, tippe, top

EXAMPLE = Path(__file__).with_name("typed") / "example.toml"  # the text that a new system starts from
SCENES: dict[str, Scene] = {}


def add(scene: Scene) -> None:
    if SCENES.setdefault(scene.kind.name, scene) is not scene:
        raise ValueError(f"there is already a system named {scene.kind.name!r}; give yours another name")


def scene_of(kind: type[System]) -> Scene:
    if not issubclass(kind, Typed):
        return SCENES[kind.name]
    from scenes.systems.typed import typed_scene  # a built-in system need not wait for it

    return typed_scene(kind)


def lessons() -> dict[str, Path]:
    folder = Path(__file__).with_name("lessons")
    return {name: path for name in SCENES if (path := folder / f"{name}.toml").exists()}


for module in (top, disk, pendulum, body, tippe):
    add(module.SCENE)
