"""Warns of weights that are counted twice, act upward, or have been forgotten."""

from ..model.doubts import doubt
from ..translation import tr
from .dynamics.base import TypedBase
from .dynamics.random_points import vanish_for_any_constants

_OTHER_CAUSES = "lagrangian", "hamiltonian", "forces", "torques", "variables"  # These keys could set masses moving.


def warn_of_doubled_weights(system: TypedBase) -> None:
    """Warn if the potential has the weights in it, although `gravity` adds them."""
    equations = system.equations
    if equations.weights.number == 0 or "potential" not in equations.definition.energies:
        return
    slopes = [d_dq(equations.weights) for d_dq in equations.d_dq]
    excess = [d_dq(equations.potential) - 2 * slope for d_dq, slope in zip(equations.d_dq, slopes, strict=True)]
    if all(vanish_for_any_constants(system, excess)) and not all(vanish_for_any_constants(system, slopes)):
        with equations.definition.energies["potential"].place():
            doubt(tr("gravity adds the weights to V already, so this counts them twice; remove one or the other"))


def _can_never_move(system: TypedBase) -> bool:
    """Whether the masses start at rest, and the file has nothing that could move them, whatever its constants are."""
    equations = system.equations
    if not equations.masses.every or any(key in equations.definition.table for key in _OTHER_CAUSES):
        return False
    if system.start_point.rates.any() or equations.events.with_jumps or equations.contacts.is_moving:
        return False
    imposed = equations.lagrangian, *(constraint.difference for constraint in equations.constraints)
    if any(term.depends_on([equations.scope.t]) for term in imposed):
        return False
    return all(d_dq(equations.potential).number == 0 for d_dq in equations.d_dq)


def warn_of_missing_weights(system: TypedBase) -> None:
    """Warn if gravity pulls upward, or if nothing can move. The usual cause of that is a height along y."""
    equations = system.equations
    has_gravity = "gravity" in equations.definition.table
    if has_gravity and system.evaluate_at_start([equations.gravity])[0] < 0:
        with equations.definition.entry("gravity").place():
            doubt(tr("it is negative, so the weights pull upward; gravity is the size of g, and acts along −z"))
    elif _can_never_move(system):
        if has_gravity:
            doubt(tr("nothing can move, since no mass can change its height; z is up, and it is the third in `at`"))
        else:
            doubt(tr('nothing can move, since no force acts; add gravity = "g", a potential or a starting rate'))
