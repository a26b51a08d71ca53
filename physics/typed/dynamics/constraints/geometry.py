"""Judges a system's constraints at its start: their scales, how many are independent, and how best to solve them."""

import numpy as np

from ....model import Array
from ....model.names import listed
from ....numerics import seeded_random
from ....translation import tr
from ...equations.numerical import Geometry
from ..base import PhasePoint, TypedBase
from .meeting import Meeting

DEPENDENT = 1e-6  # a smaller singular value of the scaled A counts as zero
# The straight-line solution loses about as many digits as the inertias in one constraint differ by.
MAX_INERTIA_RATIO = 1e4
NEARBY_POINTS = 8


def _equilibrated(matrix: Array, columns: Array) -> Array:
    """Scales for the columns that, with others for the rows, bring the greatest entry of each to 1: Ruiz's method."""
    for _ in range(12):
        greatest_in_rows = (matrix * columns).max(axis=1, keepdims=True)
        greatest_in_columns = (matrix * columns / np.where(greatest_in_rows > 0, greatest_in_rows, 1)).max(axis=0)
        columns = columns / np.sqrt(np.where(greatest_in_columns > 0, greatest_in_columns, 1))
    return columns


def _constraint_matrix(system: TypedBase, point: PhasePoint) -> Array:
    return np.nan_to_num(
        system.evaluate_matrix(system.equations.sparse_constraint_matrix, 0.0, point), posinf=0, neginf=0
    )


def _scales(system: TypedBase) -> tuple[Array, Array]:
    """Some entries of A may be zero at the start by chance, so their sizes are taken from points nearby."""
    q, rates, auxiliary = system.given_point
    offsets = 0.6 * seeded_random(len(q) + 1, NEARBY_POINTS)[1:] - 0.3
    offsets[:, 0] = 0
    nearby = PhasePoint(
        q[:, None] + system.start_sizes[:, None] * offsets,
        *(np.repeat(part[:, None], NEARBY_POINTS, axis=1) for part in (rates, auxiliary)),
    )
    matrices = _constraint_matrix(system, nearby)
    usual = np.sqrt((matrices**2).mean(axis=0))
    columns = _equilibrated(usual, system.rate_weights)
    usual_lengths, lengths = (np.linalg.norm(matrix * columns, axis=1) for matrix in (usual, matrices[0]))
    lengths = np.where(lengths > DEPENDENT * usual_lengths, lengths, usual_lengths)
    return 1 / np.where(lengths > 0, lengths, 1), columns


def _rank(scaled: Array) -> int:
    return int((np.linalg.svd(scaled, compute_uv=False) > DEPENDENT).sum())


def _has_even_inertia(system: TypedBase, point: PhasePoint, column_scales: Array) -> bool:
    """Whether M is well conditioned, and no constraint joins a heavy coordinate to a very light one, at every point."""
    metric, matrix = system.metric(0.0, point), system.equations.sparse_constraint_matrix
    diagonal = metric.diagonal(axis1=-2, axis2=-1)
    if not (np.isfinite(metric).all() and (diagonal > 0).all()):
        return False
    inertias = (diagonal * column_scales**2)[..., matrix.columns]
    row_starts = np.flatnonzero(np.diff(matrix.rows, prepend=-1))
    heaviest, lightest = (extreme.reduceat(inertias, row_starts, axis=-1) for extreme in (np.maximum, np.minimum))
    if not (heaviest < MAX_INERTIA_RATIO * lightest).all():
        return False
    if len(system.equations.sparse_metric.entries) == len(column_scales):  # it is diagonal
        return True
    roots = np.sqrt(diagonal)
    return bool(np.linalg.eigvalsh(metric / roots[..., None, :] / roots[..., None]).min() * MAX_INERTIA_RATIO > 1)


@np.errstate(all="ignore")
def geometry_of(system: TypedBase) -> Geometry:
    rows, columns = _scales(system)
    rank = _rank(_constraint_matrix(system, system.given_point) * columns * rows[:, None])
    return Geometry(rows, columns, rank, rank == len(rows) and _has_even_inertia(system, system.given_point, columns))


@np.errstate(all="ignore")
def geometry_of_copies(copies: TypedBase, original: TypedBase) -> Geometry:
    """Copies share the geometry of the system that they vary, but some may have a much lighter part than it has."""
    geometry, equations = original.geometry, copies.equations
    differing = [term for term in equations.scope.constants if np.ndim(copies.values[term.name])]
    if not (geometry.is_regular and any(entry.depends_on(differing) for entry in equations.sparse_metric.entries)):
        return geometry
    count = len(np.atleast_1d(copies.values[differing[0].name]))
    point = PhasePoint(*(np.repeat(part[:, None], count, axis=1) for part in original.given_point))
    return geometry._replace(is_regular=_has_even_inertia(copies, point, geometry.column_scales))


def dependent_constraints(system: TypedBase, t: float, point: PhasePoint, first: int) -> list[str]:
    """The names of the constraints that take part in the singular vectors of A from the `first` on."""
    matrix = np.nan_to_num(system.evaluate_matrix(system.equations.sparse_constraint_matrix, t, point))
    shares = abs(np.linalg.svd(system.geometry.scaled(matrix))[0][:, first:]).max(axis=1)
    return [one.name for one, share in zip(system.equations.constraints, shares, strict=True) if share > 0.01]


def why_switched_off(system: TypedBase, t: float, point: PhasePoint) -> str:
    """The cause and its fix, if a variable, a count or the time has made a whole constraint vanish; or else ""."""
    equations = system.equations
    is_off = ~system.evaluate_matrix(equations.sparse_constraint_matrix, t, point).any(axis=1)
    if not is_off.any():
        return ""
    # It is no dead point if the constraint would act at this very place, at another time or with other variables.
    others = [(0.0, system.start_point.auxiliary), (t, point.auxiliary + 1)]
    for other_t, auxiliary in others:
        matrix = system.evaluate_matrix(
            equations.sparse_constraint_matrix, other_t, point._replace(auxiliary=auxiliary)
        )
        if (is_switched := is_off & np.nan_to_num(matrix).any(axis=1)).any():
            return tr(
                "the constraint {name} is switched off by a factor that is zero, but a constraint always holds; for "
                "one that lets go, use a contact",
                name=equations.constraints[int(is_switched.argmax())].name,
            )
    return ""


def at_dead_point(system: TypedBase, names: list[str]) -> ValueError:
    entry = next(one.entry for one in system.equations.constraints if one.name == names[-1])
    return entry.mistake(
        tr(
            "the start is at a dead point of {names}, where the mechanism is locked or could go more than one way; "
            "move the start a little, or check the lengths",
            names=listed(names[:6]),
        )
    )


@np.errstate(all="ignore")
def refuse_false_redundancy(system: TypedBase) -> None:
    """Constraints are truly redundant if the system can move on, and they are still redundant there."""
    geometry, equations, start = system.geometry, system.equations, system.given_point
    _, _, right = np.linalg.svd(geometry.scaled(_constraint_matrix(system, start)))
    allowed = right[geometry.rank :]
    rates = geometry.column_scales * ((0.5 + seeded_random(len(right)))[: len(allowed)] @ allowed)
    moving, resting = (
        system.evaluate(equations.velocities, 0.0, *start._replace(rates=part))[: len(start.coordinates)]
        for part in (rates, 0 * rates)
    )
    direction = (moving - resting) / system.start_sizes
    if not abs(direction).max(initial=0) > 1e-9:
        return
    shift = 0.02 * direction / abs(direction).max()
    phase = np.concatenate(start._replace(coordinates=start.coordinates + shift * system.start_sizes))[:, None]
    freedom = (np.arange(len(phase)) < len(shift)).astype(float)
    phase, (is_met,) = Meeting(system, on_rates=False).met(phase, freedom)
    there = system.point_of(phase[:, 0])
    has_moved = abs((there.coordinates - start.coordinates) / system.start_sizes).max() > 0.002
    if not (is_met and has_moved) or _rank(geometry.scaled(_constraint_matrix(system, there))) > geometry.rank:
        raise at_dead_point(system, dependent_constraints(system, 0.0, start, geometry.rank))
