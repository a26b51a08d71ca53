"""A set-up's settings under the keys that a file gives them, and the differences between two set-ups.

Saving, links and the editor all work from these tables, so none of them has a list of the view's settings.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from physics.analysis.chaos.cut import Cut
from physics.model import System
from physics.model.parameters import Auto
from scenes.declare.view import Setup


def _plain(value: object, system: System) -> object:
    """A setting as a number, a text or a list of texts, which is how a file gives it."""
    if value is None or isinstance(value, Auto):
        return "auto"
    if isinstance(value, Cut):
        return value.as_text(system)
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, tuple):
        return [str(item) for item in value]
    if value == "":
        return "none"
    return "max" if value == math.inf else value


def parameter_table(system: System) -> dict[str, Any]:
    """Every parameter in SI units, or "auto" if it follows the others."""
    return {name: _plain(value, system) for name, value in system.values.items()}


def view_table(setup: Setup) -> dict[str, Any]:
    """Every setting of the view, in the form that `view_settings` reads."""
    system, view = setup
    settings = {name: _plain(value, system) for name, value in vars(view).items() if name != "camera"}
    return settings | view.camera._asdict()


def differing(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    """The entries of the second table that the first lacks, or has with another value."""
    return {name: value for name, value in after.items() if value != before.get(name)}


class Changes(NamedTuple):
    """The entries of a file's [parameters] and [view] that turn one set-up into another."""

    parameters: dict[str, Any]
    view: dict[str, Any]

    def __bool__(self) -> bool:
        return bool(self.parameters or self.view)


def changes_between(before: Setup, after: Setup) -> Changes:
    view = differing(view_table(before), settings := view_table(after))
    if "cloud" in view:  # A cloud that is named without a width takes its usual one.
        view["cloud_width"] = settings["cloud_width"]
    return Changes(differing(parameter_table(before.system), parameter_table(after.system)), view)
