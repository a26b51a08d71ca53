"""Explains why a typed system cannot start, or why its motion cannot go on."""

from typing import Any

import numpy as np

from ...model import Array
from ...model.mistakes import Mistake
from ...model.names import listed
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.terms import Term
from ...symbolic.term_builder import Risk, RiskKind
from ...symbolic.text.spelling import pretty
from ...translation import tr
from ..equations.rounding import rounding_of
from .base import PhasePoint, TypedBase
from .constraints import corners, geometry
from .constraints.projection import LEAST_CLEARANCE, Projector
from .contacts import checks
from .contacts.changes import why_stuck
from .contacts.smooth import contacts_of
from .jumps import fires_without_end

HUGE = 1e150  # the square of a larger number would overflow
SINGULAR = 1e-13  # a mass matrix, with its diagonal scaled to 1, is singular if it has a smaller eigenvalue
CLOSE = 1e-4  # a margin or an inertia that has shrunk to this share of its usual size is what stopped the motion
ENDLESS = 1000  # an event that has happened more often than this is what stopped the motion

# The messages for each kind of risk. {part} is the user's own text.
_AT_THE_START = {
    RiskKind.DIVISOR: tr(
        "at the start {part} is zero, and something is divided by it; change the start or the constants"
    ),
    RiskKind.POLE: tr("at the start {part} is infinite; change the start or the constants"),
    RiskKind.ROOT: tr("at the start {part} is the root of a negative number; change the start or the constants"),
    RiskKind.LOGARITHM: (
        tr("at the start {part} is the logarithm of a number that is not positive; change the start or the constants")
    ),
    RiskKind.RANGE: tr("at the start {part} has an argument outside its range; change the start or the constants"),
}
_ROOT_OF_ZERO_AT_THE_START = tr("at the start {part} is zero, where it has no slope; change the start or the constants")
_ON_THE_WAY = {  # if several risks are close at once, the first of these is blamed
    RiskKind.DIVISOR: (
        tr("{part} comes to zero in a divisor, as in a fall into the centre; give a start that keeps clear of it")
    ),
    RiskKind.POLE: tr("{part} becomes infinite; give a start that keeps clear of that"),
    RiskKind.ROOT: (
        tr("{part} would be the root of a negative number; give a start that keeps clear of that, or other coordinates")
    ),
    RiskKind.LOGARITHM: (
        tr("{part} comes to the logarithm of zero, as in a fall into the centre; give a start that keeps clear of it")
    ),
    RiskKind.RANGE: (
        tr(
            "{part} would have an argument outside its range; give a start that keeps clear of that, or other "
            "coordinates"
        )
    ),
}


def _listed(names: list[str]) -> str:
    return listed([pretty(name) for name in names])


def _runs_away(name: str) -> str:
    return tr("{name} runs away without bound; look for a wrong sign in the potential or the forces", name=pretty(name))


def _coordinates_without_inertia(mass_matrix: Array, names: list[str], threshold: float, usual: Array) -> list[str]:
    """The coordinates that take part in a null vector of the mass matrix, or none if it is not singular.

    The matrix is first scaled by its diagonal, or by the `usual` inertias where those are greater.
    """
    scale = np.sqrt(np.maximum(abs(mass_matrix.diagonal()), usual))
    scale = np.where(scale, scale, np.sqrt(abs(mass_matrix).max(axis=1)))
    if not scale.all():
        return [names[scale.argmin()]]
    eigenvalues, eigenvectors = np.linalg.eigh(mass_matrix / scale / scale[:, None])
    weakest = abs(eigenvalues).argmin()
    if not abs(eigenvalues[weakest]) < threshold:
        return []
    return [name for name, share in zip(names, abs(eigenvectors[:, weakest]), strict=True) if share > 0.1]


def _failing_risk(system: TypedBase, t: float, point: PhasePoint) -> Risk | None:
    """The innermost part of an expression that has no value here, or failing that, no slope."""
    risks = [risk for risk in system.equations.scope.risks if risk.kind is not RiskKind.JUMP]
    results = system.evaluate([risk.result for risk in risks], t, *point)
    margins = system.evaluate([risk.margin for risk in risks], t, *point)
    for is_failing in (~np.isfinite(results) & np.isfinite(margins), margins == 0):
        if is_failing.any():
            return risks[int(is_failing.argmax())]
    return None


# At the start


def _no_value_error(system: TypedBase) -> ValueError:
    risk = _failing_risk(system, 0.0, system.given_point)
    if not risk:
        return ValueError(tr("the equations have no finite value at the start; change the start or the constants"))
    is_root_of_zero = risk.kind is RiskKind.ROOT and system.evaluate_at_start([risk.margin])[0] == 0
    message = _ROOT_OF_ZERO_AT_THE_START if is_root_of_zero else _AT_THE_START[risk.kind]
    return risk.mistake(message.format(part=risk.quoted))


def _rate_owners(system: TypedBase) -> list[str]:
    """For each rate, the name by which a message calls what moves: its coordinate, or the rate itself for a spin."""
    return [*system.equations.coordinate_names, *system.equations.definition.spins]


def _inertia_of_free_motions(system: TypedBase, t: float, point: PhasePoint) -> Array:
    """The metric, with inertia added to the motions that the constraints forbid, since those need none."""
    metric = system.metric(t, point)
    if not system.equations.constraints:
        return metric
    rows = (
        system.evaluate_matrix(system.equations.sparse_constraint_matrix, t, point)
        * system.geometry.row_scales[:, None]
    )
    inertias = abs(metric.diagonal()) * system.geometry.column_scales**2
    return metric + rows.T @ (
        rows * np.where(rows != 0, inertias, 0).max(axis=1, keepdims=True).clip(1e-6 * inertias.max())
    )


def _no_inertia_error(system: TypedBase, names: list[str]) -> Mistake:
    name, definition = names[0], system.equations.definition
    index = _rate_owners(system).index(name)
    if name in definition.spins:
        return definition.spins[name].entry.mistake(
            tr(
                "a free body needs inertia about every axis; give it three moments above zero, or give its turn as "
                "angles"
            )
        )
    if len(names) > 1:
        cause = tr(
            "{names} can move together with no inertia at the start; use coordinates that are independent",
            names=_listed(names),
        )
    elif definition.has_momenta:
        cause = tr(
            "with constraints every coordinate needs inertia, and {name} has none; put p_{name}^2 in H", name=name
        )
    elif system.equations.metric[index][index].number == 0:
        cause = tr(
            "the coordinate {name} has no inertia; make it move a point that has a mass, or put {name}_dot^2 in the "
            "kinetic energy",
            name=name,
        )
    else:
        cause = tr("the coordinate {name} has no inertia at the start; change the start or the masses", name=name)
    return Mistake(cause, keys=("system", *definition.coordinates[name].entry.keys[:2]))


def _refuse_negative_values(system: TypedBase) -> None:
    equations, definition = system.equations, system.equations.definition
    owners = definition.owners
    for name, mass in zip(equations.masses.every, system.evaluate_at_start(_masses(system)), strict=True):
        if mass < 0:
            raise owners[name].entry.mistake(tr("the mass of {name} is negative; make it positive", name=name))
    for name, body in equations.masses.bodies.items():
        for key, sizes in body.sizes.items():
            if (system.evaluate_at_start(sizes) < 0).any():
                # Translators: {key} is a word of the file, such as radius, which stays in English.
                raise owners[name].entry.mistake(
                    tr("the {key} of {name} is negative; make it positive", key=key, name=name)
                )
        if (system.evaluate_at_start(body.moments) < 0).any():
            raise owners[name].entry.mistake(
                tr("a moment of inertia of {name} is negative; make it positive", name=name)
            )
    for event in equations.events.every:
        if event.period and not system.evaluate_at_start([event.period])[0] > 0:
            raise event.entry.mistake(
                tr("the period of the event {name} must be above zero; make it so", name=event.name)
            )


def _masses(system: TypedBase) -> list[Term]:
    return [one.mass for one in system.equations.masses.every.values()]


def _refuse_dead_point(system: TypedBase) -> None:
    equations, start = system.equations, system.given_point
    if not np.isfinite(system.evaluate_at_start(equations.sparse_constraint_matrix.entries)).all():
        raise _no_value_error(system)
    if cause := geometry.why_switched_off(system, 0.0, start):
        raise Mistake(cause, keys=("system", "constraints"))
    if system.geometry.is_redundant:
        geometry.refuse_false_redundancy(system)
    if (
        not system.geometry.rank
        or Projector(system).clearance(0.0, equations.layout.build(**start._asdict()))[0] < LEAST_CLEARANCE**2
    ):
        weakest = max(system.geometry.rank - 1, 0)
        raise geometry.at_dead_point(system, geometry.dependent_constraints(system, 0.0, start, weakest))


def check_start(system: TypedBase) -> None:
    """Refuse a start with a negative mass, a dead point, a motion with no inertia, or anything that has no value."""
    equations = system.equations
    _refuse_negative_values(system)
    if equations.constraints:
        _refuse_dead_point(system)
    if equations.constraints or not equations.definition.has_momenta:  # Hamilton's equations need no inertia
        inertia = _inertia_of_free_motions(system, 0.0, system.given_point)
        if not np.isfinite(inertia).all():
            raise _no_value_error(system)
        # Each inertia is judged against its magnitude, so that one which has cancelled but for rounding counts as zero.
        usual = 1e-2 * np.nan_to_num(system.evaluate_at_start(rounding_of(equations).inertia_magnitudes))
        if names := _coordinates_without_inertia(inertia, _rate_owners(system), SINGULAR, usual):
            raise _no_inertia_error(system, names)
    if equations.contacts:
        checks.refuse_impossible_values(system)
        checks.refuse_false_distances(system)
    state = system.initial_state()
    try:
        derivatives = system.rhs(0.0, state)
    except (ValueError, ArithmeticError):
        raise _no_value_error(system) from None
    values = np.append(derivatives, system.evaluate_at_start(equations.derived_column_terms))
    if not (abs(values) < HUGE).all():
        raise _no_value_error(system)
    if equations.constraints:
        corners.refuse_start_on_corner(system)


@np.errstate(all="ignore")
def suspect_copies(copies: TypedBase, states: Array) -> Any:
    """Whether `check_start` might refuse each of these copies."""
    equations, point = copies.equations, copies.point_of(states)
    must_be_positive = [
        *_masses(copies),
        *(moment for body in equations.masses.bodies.values() for moment in body.moments),
        *(size for body in equations.masses.bodies.values() for sizes in body.sizes.values() for size in sizes),
    ]
    is_suspect = (copies.evaluate(must_be_positive, 0.0, *point) < 0).any(axis=0)
    periods = [event.period for event in equations.events.every if event.period]
    is_suspect |= ~(copies.evaluate(periods, 0.0, *point) > 0).all(axis=0)
    if equations.contacts:
        is_suspect |= checks.have_impossible_values(copies, point)
    if equations.constraints:
        is_suspect |= Projector(copies).projected(np.zeros(states.shape[1]), states)[1]
    if equations.constraints or equations.definition.has_momenta:
        return is_suspect | ~np.isfinite(copies.evaluate(equations.scope.accelerations, 0.0, *point)).all(axis=0)
    scale = np.sqrt(copies.evaluate(rounding_of(equations).inertia_magnitudes, 0.0, *point)).T
    scaled = np.nan_to_num(copies.metric(0.0, point) / scale[:, None] / scale[..., None], posinf=0, neginf=0)
    return is_suspect | ~(abs(np.linalg.eigvalsh(scaled)).min(axis=1) > 100 * SINGULAR)


# On the way


def _is_contact(risk: Risk) -> bool:
    """Whether it is like Hertz's `max(x, 0)^(5/2)`, whose margin is zero much of the time and does no harm."""
    return risk.kind is RiskKind.ROOT and risk.margin.operation in ("max", "abs")


def _closest_risk(system: TypedBase, t: float, state: Array, usual_sizes: Array) -> Risk | None:
    """The risk to blame, among those whose margins have nearly come to zero."""
    equations = system.equations
    now, usual = system.point_of(state), system.point_of(usual_sizes)
    risks = [risk for risk in equations.scope.risks if not (_is_contact(risk) or risk.entry.keys[0] == "contacts")]
    margins = [risk.margin for risk in risks]
    usual_q = np.maximum(abs(system.start_point.coordinates), 0.1 * usual.coordinates)
    sizes = magnitudes(margins)
    usual_margins = np.fmax(system.evaluate_at_start(sizes), system.evaluate(sizes, t, usual_q, *usual[1:]))
    # The margin of a pole is a sine or a cosine, whose size is 1.
    usual_margins = np.where([risk.kind is RiskKind.POLE for risk in risks], 1, usual_margins)
    shares = abs(system.evaluate(margins, t, *now)) / usual_margins
    close = [risk for risk, share in zip(risks, shares, strict=True) if share < CLOSE]
    return next((risk for kind in _ON_THE_WAY for risk in close if risk.kind is kind), None)


@np.errstate(all="ignore")
def why_stopped(system: TypedBase, t: float, state: Array, usual_sizes: Array) -> str:
    """The likely cause, and its fix, if the motion cannot be followed past this state; or "" if none is found."""
    equations, now = system.equations, system.point_of(state)
    growth = np.nan_to_num(abs(state) / usual_sizes)[equations.phase]
    growth[[name in equations.fixed_starts for name in equations.layout.names[equations.phase]]] = 0
    owners = [*equations.coordinate_names, *_rate_owners(system), *equations.auxiliary_names]
    fastest_growing = owners[int(growth.argmax())]
    if system.point_of(growth).coordinates.max(initial=0) > 1e6:
        return _runs_away(fastest_growing)
    if equations.constraints and (
        cause := geometry.why_switched_off(system, t, now)
        or corners.why_stopped(system, t, state)
        or Projector(system).why_stopped(t, state)
    ):
        return cause
    if equations.contacts and (cause := why_stuck(contacts_of(system).setting, t, state)):
        return cause
    if risk := _closest_risk(system, t, state, usual_sizes):
        return _ON_THE_WAY[risk.kind].format(part=risk.quoted)
    inertia = _inertia_of_free_motions(system, t, now)
    if np.isfinite(inertia).all() and not equations.definition.has_momenta:
        massless = _coordinates_without_inertia(inertia, _rate_owners(system), CLOSE, system.start_inertias)
        if massless:
            return tr(
                "the mass matrix is singular there, with no inertia for {names}; choose other coordinates",
                names=_listed(massless),
            )
    if growth.max() > 1e4:
        return _runs_away(fastest_growing)
    counts = system.evaluate(equations.scope.counts, t, *now)
    if counts.max(initial=0) > ENDLESS:
        return fires_without_end(equations.events.every[int(counts.argmax())])
    return ""


def why_no_value(system: TypedBase, column: str, t: float, point: PhasePoint) -> str:
    """The likely cause, and its fix, if a column has no value at a state that the solver has reached."""
    if risk := _failing_risk(system, t, point):
        return _ON_THE_WAY[risk.kind].format(part=risk.quoted)
    usual_size = abs(np.concatenate([system.typical_sizes, *system.start_point])).max()
    if point.coordinates.size and abs(np.concatenate(point[:2])).max() > 1e6 * usual_size:
        return _runs_away(
            system.equations.coordinate_names[int(abs(point.coordinates / system.typical_sizes).argmax())]
        )
    return tr("{name} has no finite value there; change its definition, or the start", name=pretty(column))
