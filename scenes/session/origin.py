"""Knows the file that a set-up came from, and carries the user's changes over to a new version of that file."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from physics.model import System
from physics.model.doubts import collected, doubt
from physics.model.names import listed
from scenes.declare.view import CAMERA_NUMBERS, TWIN, Setup, ViewSettings
from scenes.files.scenarios import scenario
from scenes.files.scenarios.keys import view_settings
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.settings import changes_between
from scenes.systems.catalogue import scene_of

T = TypeVar("T")


class Origin(NamedTuple):
    """The file that a set-up came from."""

    scenario: Scenario
    step: int = 0  # In a lesson, this is the index of the step that was shown last.

    def written(self) -> Setup:
        """Return the set-up that the text alone gives, without the command's `--set` and `--preset`."""
        found = self.scenario
        if found.steps:
            return found.steps[self.step].setup
        return scenario.reread(found, found.text).setup if found.text else found.setup


def _with_those_allowed(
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


def _carried_system(present: System, new: System, names: set[str]) -> System:
    """Give the new system the present values of these parameters, where it still has them in the same unit."""
    known = new.parameters()
    values = {
        name: value
        for name, value in present.values.items()
        if name in names and name in known and known[name].unit == present.parameter(name).unit
    }
    system, refused = _with_those_allowed(new, values, lambda system, some: system.changed(**some))
    if refused:
        doubt(f"The new text does not allow the value that was set for {listed(refused)}, so the text's own is used.")
    return system


def _carried_view(present: ViewSettings, old: ViewSettings, new: Setup, entries: dict[str, Any]) -> ViewSettings:
    """Apply the user's changes to the new view, leaving out any that name something which the new system lacks."""
    kind, scene = type(new.system), scene_of(type(new.system))
    entries = {key: value for key, value in entries.items() if key not in ("layers", *CAMERA_NUMBERS)}
    has_lost_twin = present.twin not in kind.starts()
    if has_lost_twin:  # The offset is in the unit of that initial condition.
        entries.pop("twin_offset", None)
    view, _ = _with_those_allowed(new.view, entries, lambda view, some: view_settings(some, view, kind))

    # Layers are merged one by one, so that both the user and the text can switch some.
    switched_off = old.layers - present.layers
    switched_on = (present.layers - old.layers) & scene.layers.keys()
    if has_lost_twin:
        switched_on -= {TWIN}
    layers = (view.layers - switched_off) | switched_on
    is_aimed_anew = view.camera not in (scene.camera, old.camera)
    return replace(view, layers=frozenset(layers), camera=view.camera if is_aimed_anew else present.camera)


def carried(present: Setup, old: Setup, new: Setup, onto: Setup) -> Setup:
    """Merge the user's changes into a new version of a file. Where both have changed a setting, the text wins.

    `present` is on the screen. `old` and `new` are what the text gave before and gives now. The changes are applied to
    `onto`, which is `new` with any values from the command.
    """
    by_user, by_text = changes_between(old, present), changes_between(old, new)
    by_command = changes_between(new, onto)
    names = (by_user.parameters.keys() | by_command.parameters.keys()) - by_text.parameters.keys()
    view = {key: value for key, value in by_user.view.items() if key not in by_text.view}
    for name, setting in ViewSettings.settings().items():
        if setting.reset_by in by_text.view:  # The user's value was in the unit of what the text has now changed.
            view.pop(name, None)
    return Setup(_carried_system(present.system, onto.system, names), _carried_view(present.view, old.view, onto, view))
