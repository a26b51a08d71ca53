"""Reads what is given to `precess.show`: a system, a name or a file, and settings for its view."""

import os
from collections.abc import Mapping
from typing import Any

from physics.model import System
from physics.typed import Typed
from scenes.declare.view import Setup
from scenes.files.scenarios import scenario
from scenes.files.scenarios.keys import view_settings
from scenes.files.scenarios.naming import file_named
from scenes.files.scenarios.scenario import Scenario
from scenes.systems.catalogue import SCENES, named, scene_of


def scenario_of(source: object) -> Scenario:
    """The scenario of a system, of a system's or a sheet's name, or of a file's path."""
    if isinstance(source, System):
        kind = type(source)
        if not (issubclass(kind, Typed) or kind in (scene.kind for scene in SCENES.values())):
            raise ValueError(f"{kind.__name__} has no scene to show; write its Lagrangian with define(…) instead")
        return Scenario(Setup(source, scene_of(kind).opening().view))
    if isinstance(source, type) and issubclass(source, System):
        raise ValueError(f"show needs a system and not its class; write {source.__name__}() with the brackets")
    if not isinstance(source, str | os.PathLike):
        advice = "; to show its system, write .system after it" if hasattr(source, "system") else ""
        raise ValueError(f"show needs a system, a name or a file's path, not a {type(source).__name__}{advice}")
    if path := file_named(os.fspath(source)):
        return scenario.load(path)
    return Scenario(named(os.fspath(source), "system or file").opening())


def with_view(setup: Setup, settings: Mapping[str, Any]) -> Setup:
    """The set-up with these keys of a [view] table. A tuple or a set stands for a list."""
    table = {key: list(value) if isinstance(value, tuple | set) else value for key, value in settings.items()}
    system = setup.system
    if name := next((key for key in table if key in system.parameters() and key not in setup.view.file_keys()), None):
        raise ValueError(f"{name} is a value of the system and not a setting of the view; use scene.set({name}=…)")
    return Setup(system, view_settings(table, setup.view, type(system)))
