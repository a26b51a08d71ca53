"""Gives a set-up's settings under the keys that a file has for them, and the differences between two set-ups.

Saving, links and the editor all work from these tables, which follow the declarations in `ViewSettings`.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from physics.model import System
from physics.model.parameters import Auto
from physics.typed import Typed
from scenes.declare.view import Setup, ViewSettings


def parameter_table(system: System) -> dict[str, Any]:
    """Return every parameter in SI units, or as "auto" if it follows the others."""
    return {name: "auto" if isinstance(value, Auto) else value for name, value in system.values.items()}


def changed_from_file(system: Typed) -> list[str]:
    """Return the parameters that a file must give, to turn its [system] table's own values into this system's."""
    own = parameter_table(system.file_kind()) | {
        name: value for name, value in parameter_table(type(system)()).items() if not system.parameter(name).is_size
    }
    return list(differing(own, parameter_table(system)))


def view_table(setup: Setup) -> dict[str, Any]:
    """Return every setting of the view in the form that `view_settings` reads. The camera's numbers come last."""
    table: dict[str, Any] = {}
    parts: dict[str, float] = {}
    for name, setting in ViewSettings.settings().items():
        value = getattr(setup.view, name)
        if setting.parts:
            parts |= value._asdict()
        else:
            table[name] = "auto" if value is None else setting.write(value, setup.system)
    return table | parts


def differing(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    """Return the entries of the second table that the first lacks, or has with another value."""
    return {name: value for name, value in after.items() if value != before.get(name)}


class Changes(NamedTuple):
    """The entries of a file's [parameters] and [view] that turn one set-up into another."""

    parameters: dict[str, Any]
    view: dict[str, Any]

    def __bool__(self) -> bool:
        return bool(self.parameters or self.view)


def changes_between(before: Setup, after: Setup) -> Changes:
    """Return what a file that gives one set-up must add to give another."""
    wanted = view_table(after)
    view = differing(view_table(before), wanted)
    for name, setting in ViewSettings.settings().items():
        if setting.reset_by in view:  # Reading that change would reset this setting, so it is given too.
            view[name] = wanted[name]
    old, new = parameter_table(before.system), parameter_table(after.system)
    if type(before.system) is not type(after.system):  # A size has changed, and has brought new parameters with it.
        old = parameter_table(type(after.system)()) | old
    return Changes(differing(old, new), view)
