"""Finds the settings in which the lecturer has departed from a lesson's step in a way that can change its outcome."""

import math

from physics.model import System
from scenes.declare.view import Setup, ViewSettings
from scenes.systems.catalogue import scene_of

ROUNDING = 1e-14  # A value that is typed again in another unit may differ by this share of itself.


def _differ(first: object, second: object) -> bool:
    if isinstance(first, float) and isinstance(second, float):
        return not math.isclose(first, second, rel_tol=ROUNDING)
    return first != second


def _without_effect(system: System) -> set[str]:
    return {*system.unused(), *system.idle()}


def changed_parameters(written: System, present: System) -> set[str]:
    """Return the names of the parameters that differ between two systems of one kind, and that affect the motion."""
    changed = {name for name, value in written.values.items() if _differ(value, present.values[name])}
    if not changed:  # This is the usual case, and it is asked in every frame.
        return changed
    return changed - (_without_effect(written) & _without_effect(present))


def have_same_energy(written: System, present: System) -> bool:
    """Tell whether two systems start with one energy, as nearly as a click on a Poincaré section keeps it."""
    first, second = written.start, present.start
    if "energy" not in first:
        return False
    size = max(abs(row.get(name, 0.0)) for row in (first, second) for name in ("energy", "kinetic", "potential"))
    return abs(first["energy"] - second["energy"]) <= 1e-6 * size


def changed_comparisons(written: Setup, present: Setup) -> set[str]:
    """Return the view's settings in which the twin, the cloud or the section differs, where both set-ups show it."""
    # Both views are read with the step's system, since a default such as the cloud's width follows the parameters.
    system = written.system
    scene = scene_of(type(system))
    changed = set()
    for name, setting in ViewSettings.settings().items():
        if not (setting.changes_outcome and written.view.is_in_use(name) and present.view.is_in_use(name)):
            continue
        if _differ(written.view.in_effect(name, scene, system), present.view.in_effect(name, scene, system)):
            changed.add(name)
    return changed
