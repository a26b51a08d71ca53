"""Which settings the lecturer has changed from those of a lesson's step, of the ones that can change its outcome."""

import math

from physics.model import System
from scenes.declare.chaos import cut_of, spread_of
from scenes.declare.plots import BIFURCATION, SECTION
from scenes.declare.view import CLOUD, TWIN, Setup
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


def _comparison_settings(setup: Setup) -> dict[str, object]:
    """The settings that decide what the twin, the cloud and the section do, for each of those that is on the screen.

    The number of copies, the axes and the camera only change how an outcome is seen, so they are left out.
    """
    scene, view = scene_of(type(setup.system)), setup.view
    settings: dict[str, object] = {}
    if TWIN in view.layers:
        settings |= {"twin": view.twin, "twin_offset": view.twin_offset}
    if CLOUD in view.layers:
        spread = spread_of(scene, setup)
        settings |= {"cloud": spread.over, "cloud_width": spread.width}
    if {SECTION, BIFURCATION} & set(view.plots[: view.panes]):
        settings["section"] = cut_of(scene, setup)
    return settings


def changed_comparisons(written: Setup, present: Setup) -> set[str]:
    """The view's keys in which the twin, the cloud or the section differs, where both set-ups show it."""
    # Both are read with the step's system, since a default such as the cloud's width follows the parameters.
    before, after = (_comparison_settings(Setup(written.system, view)) for view in (written.view, present.view))
    return {key for key in before.keys() & after.keys() if _differ(before[key], after[key])}
