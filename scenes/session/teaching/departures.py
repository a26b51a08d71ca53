"""Which settings the lecturer has changed from those of a lesson's step, of the ones that can change its outcome."""

import math

from physics.model import System
from scenes.declare.view import Setup, ViewSettings
from scenes.systems.catalogue import scene_of

ROUNDING = 1e-14  # relative: a value that is typed again in another unit may differ by this much


def _differ(first: object, second: object) -> bool:
    if isinstance(first, float) and isinstance(second, float):
        return not math.isclose(first, second, rel_tol=ROUNDING)
    return first != second


def _without_effect(system: System) -> set[str]:
    return {*system.unused(), *system.idle()}


def changed_parameters(written: System, present: System) -> set[str]:
    """The names of the parameters that differ between two systems of one kind, and that affect the motion."""
    changed = {name for name, value in written.values.items() if _differ(value, present.values[name])}
    return changed and changed - (_without_effect(written) & _without_effect(present))


def have_same_energy(written: System, present: System) -> bool:
    """Whether two systems start with one energy, to the accuracy with which a click on a section finds a start."""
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
        matters = setting.changes_outcome and written.view.is_in_use(name) and present.view.is_in_use(name)
        if matters and _differ(
            written.view.in_effect(name, scene, system), present.view.in_effect(name, scene, system)
        ):
            changed.add(name)
    return changed
