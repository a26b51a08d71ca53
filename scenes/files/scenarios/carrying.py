"""Carries the changes that a user has made to a view over to another system, which may lack some of its names."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from physics.model import System
from physics.model.doubts import collected
from scenes.declare.view import CAMERA_NUMBERS, TWIN, Setup, ViewSettings
from scenes.files.scenarios.keys import view_settings
from scenes.files.scenarios.settings import changes_between
from scenes.systems.catalogue import scene_of

T = TypeVar("T")


def with_those_allowed(
    start: T, entries: Mapping[str, Any], change: Callable[[T, dict[str, Any]], T]
) -> tuple[T, list[str]]:
    """Apply the entries together, or else each that is accepted by itself. Also return the keys of those refused."""
    refused = []
    with collected():  # Any doubts were raised when the user gave these values.
        with suppress(ValueError):
            return change(start, dict(entries)), []
        for key, value in entries.items():
            try:
                start = change(start, {key: value})
            except ValueError:
                refused.append(key)
    return start, refused


def carried_view(present: ViewSettings, old: ViewSettings, new: Setup, entries: dict[str, Any]) -> ViewSettings:
    """Apply the user's changes to the new view, leaving out any that name something which the new system lacks."""
    kind, scene = type(new.system), scene_of(type(new.system))
    entries = {key: value for key, value in entries.items() if key not in ("layers", *CAMERA_NUMBERS)}
    has_lost_twin = present.twin not in kind.starts()
    if has_lost_twin:  # The offset is in the unit of that initial condition.
        entries.pop("twin_offset", None)
    view, _ = with_those_allowed(new.view, entries, lambda view, some: view_settings(some, view, kind))

    # Layers are merged one by one, so that both the user and the text can switch some.
    switched_off = old.layers - present.layers
    switched_on = (present.layers - old.layers) & scene.layers.keys()
    if has_lost_twin:
        switched_on -= {TWIN}
    layers = (view.layers - switched_off) | switched_on
    is_aimed_anew = view.camera not in (scene.camera, old.camera)
    return replace(view, layers=frozenset(layers), camera=view.camera if is_aimed_anew else present.camera)


def with_system(setup: Setup, system: System) -> Setup:
    """Return the set-up with another system. If a size such as N differs, so do the names that the view can use."""
    if type(system) is type(setup.system):
        return Setup(system, setup.view)
    old, new = (scene_of(type(one)).opening() for one in (setup.system, system))
    return Setup(system, carried_view(setup.view, old.view, new, changes_between(old, setup).view))
