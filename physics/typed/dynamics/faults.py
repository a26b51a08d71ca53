"""Explains why a typed system cannot start, or why its motion cannot go on."""

from typing import Any

import numpy as np

from ...model import Array
from ...model.mistakes import Mistake
from ...model.names import listed
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.term_builder import Risk, RiskKind
from ...symbolic.text.spelling import pretty
from .base import TypedBase

HUGE = 1e150  # the square of a larger number would overflow
SINGULAR = 1e-13  # a mass matrix, with its diagonal scaled to 1, is singular if it has a smaller eigenvalue
CLOSE = 1e-4  # a margin or an inertia that has shrunk to this share of its usual size is what stopped the motion

# The messages for each kind of risk. {part} is the user's own text.
_AT_THE_START = {
    RiskKind.DIVISOR: "at the start {part} is zero, and something is divided by it; change the start or the constants",
    RiskKind.POLE: "at the start {part} is infinite; change the start or the constants",
    RiskKind.ROOT: "at the start {part} is the root of a negative number; change the start or the constants",
    RiskKind.LOGARITHM: (
        "at the start {part} is the logarithm of a number that is not positive; change the start or the constants"
    ),
    RiskKind.RANGE: "at the start {part} has an argument outside its range; change the start or the constants",
}
_ROOT_OF_ZERO_AT_THE_START = "at the start {part} is zero, where it has no slope; change the start or the constants"
_ON_THE_WAY = {  # if several risks are close at once, the first of these is blamed
    RiskKind.DIVISOR: (
        "{part} comes to zero in a divisor, as in a fall into the centre; give a start that keeps clear of it"
    ),
    RiskKind.POLE: "{part} becomes infinite; give a start that keeps clear of that",
    RiskKind.ROOT: (
        "{part} would be the root of a negative number; give a start that keeps clear of that, or other coordinates"
    ),
    RiskKind.LOGARITHM: (
        "{part} comes to the logarithm of zero, as in a fall into the centre; give a start that keeps clear of it"
    ),
    RiskKind.RANGE: (
        "{part} would have an argument outside its range; give a start that keeps clear of that, or other coordinates"
    ),
}


def _listed(names: list[str]) -> str:
    return listed([pretty(name) for name in names])


def _runs_away(name: str) -> str:
    return f"{pretty(name)} runs away without bound; look for a wrong sign in the potential or the forces"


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


def _failing_risk(system: TypedBase, t: float, q: Array, rates: Array) -> Risk | None:
    """The innermost part of an expression that has no value here, or failing that, no slope."""
    risks = [risk for risk in system.equations.scope.risks if risk.kind is not RiskKind.JUMP]
    results = system.evaluate([risk.result for risk in risks], t, q, rates)
    margins = system.evaluate([risk.margin for risk in risks], t, q, rates)
    for is_failing in (~np.isfinite(results) & np.isfinite(margins), margins == 0):
        if is_failing.any():
            return risks[int(is_failing.argmax())]
    return None


# At the start


def _no_value_error(system: TypedBase) -> ValueError:
    risk = _failing_risk(system, 0.0, *system.start_point)
    if not risk:
        return ValueError("the equations have no finite value at the start; change the start or the constants")
    is_root_of_zero = risk.kind is RiskKind.ROOT and system.evaluate_at_start([risk.margin])[0] == 0
    message = _ROOT_OF_ZERO_AT_THE_START if is_root_of_zero else _AT_THE_START[risk.kind]
    return risk.mistake(message.format(part=risk.quoted))


def _no_inertia_error(system: TypedBase, names: list[str]) -> Mistake:
    name = names[0]
    index = system.equations.coordinate_names.index(name)
    if len(names) > 1:
        cause = f"{_listed(names)} can move together with no inertia at the start; use coordinates that are independent"
    elif system.equations.mass_matrix[index][index].number == 0:
        cause = (
            f"the coordinate {name} has no inertia; make it move a point that has a mass, or put {name}_dot^2 in the "
            "kinetic energy"
        )
    else:
        cause = f"the coordinate {name} has no inertia at the start; change the start or the masses"
    return Mistake(cause, keys=("system", "coordinates", name))


def check_start(system: TypedBase) -> None:
    """Refuse a start with a negative mass, a singular mass matrix, or an equation or a column that has no value."""
    equations = system.equations
    for name, particle in equations.particles.items():
        if system.evaluate_at_start([particle.mass])[0] < 0:
            raise Mistake(f"the mass of {name} is negative; make it positive", keys=("system", "points", name))
    mass_matrix = system.mass_matrix(0.0, *system.start_point)
    if not np.isfinite(mass_matrix).all():
        raise _no_value_error(system)
    # Each inertia is judged against its magnitude, so that one which has cancelled but for rounding counts as zero.
    usual = 1e-2 * np.nan_to_num(system.evaluate_at_start(equations.inertia_magnitudes))
    if names := _coordinates_without_inertia(mass_matrix, equations.coordinate_names, SINGULAR, usual):
        raise _no_inertia_error(system, names)
    try:
        derivatives = system.rhs(0.0, system.initial_state())
    except (ValueError, ArithmeticError):
        raise _no_value_error(system) from None
    values = np.append(derivatives, system.evaluate_at_start(equations.derived_column_terms))
    if not (abs(values) < HUGE).all():
        raise _no_value_error(system)


@np.errstate(all="ignore")
def suspect_copies(copies: TypedBase, q: Array, rates: Array) -> Any:
    """The indices of the copies whose masses or mass matrices `check_start` might refuse."""
    equations, count = copies.equations, len(q)
    masses = copies.evaluate([particle.mass for particle in equations.particles.values()], 0.0, q, rates)
    scale = np.sqrt(copies.evaluate(equations.inertia_magnitudes, 0.0, q, rates))
    matrices = copies.evaluate(equations.mass_matrix_entries, 0.0, q, rates).reshape(count, count, -1)
    scaled = np.nan_to_num((matrices / scale / scale[:, None]).T, posinf=0, neginf=0)
    least_eigenvalues = abs(np.linalg.eigvalsh(scaled)).min(axis=1)
    return np.flatnonzero((masses < 0).any(axis=0) | ~(least_eigenvalues > 100 * SINGULAR))


# On the way


def _is_contact(risk: Risk) -> bool:
    """Whether it is like Hertz's `max(x, 0)^(5/2)`, whose margin is zero much of the time and does no harm."""
    return risk.kind is RiskKind.ROOT and risk.margin.operation in ("max", "abs")


def _closest_risk(system: TypedBase, t: float, state: Array, usual_sizes: Array) -> Risk | None:
    """The risk to blame, among those whose margins have nearly come to zero."""
    equations = system.equations
    now, usual = equations.layout.view(state), equations.layout.view(usual_sizes)
    risks = [risk for risk in equations.scope.risks if not _is_contact(risk)]
    margins = [risk.margin for risk in risks]
    usual_q = np.maximum(abs(system.start_point.coordinates), 0.1 * usual.coordinates)
    sizes = magnitudes(margins)
    usual_margins = np.fmax(system.evaluate_at_start(sizes), system.evaluate(sizes, t, usual_q, usual.rates))
    # The margin of a pole is a sine or a cosine, whose size is 1.
    usual_margins = np.where([risk.kind is RiskKind.POLE for risk in risks], 1, usual_margins)
    shares = abs(system.evaluate(margins, t, now.coordinates, now.rates)) / usual_margins
    close = [risk for risk, share in zip(risks, shares, strict=True) if share < CLOSE]
    return next((risk for kind in _ON_THE_WAY for risk in close if risk.kind is kind), None)


@np.errstate(all="ignore")
def why_stopped(system: TypedBase, t: float, state: Array, usual_sizes: Array) -> str:
    """The likely cause, and its fix, if the motion cannot be followed past this state; or "" if none is found."""
    equations, names = system.equations, system.equations.coordinate_names
    now, growth = equations.layout.view(state), equations.layout.view(np.nan_to_num(abs(state) / usual_sizes))
    greatest_growth = np.maximum(growth.coordinates, growth.rates)  # for each coordinate, its own or its rate's
    fastest_growing = names[int(greatest_growth.argmax())]
    if growth.coordinates.max() > 1e6:
        return _runs_away(fastest_growing)
    if risk := _closest_risk(system, t, state, usual_sizes):
        return _ON_THE_WAY[risk.kind].format(part=risk.quoted)
    mass_matrix = system.mass_matrix(t, now.coordinates, now.rates)
    if np.isfinite(mass_matrix).all():
        massless = _coordinates_without_inertia(mass_matrix, names, CLOSE, system.start_inertias())
        if massless:
            return (
                f"the mass matrix is singular there, with no inertia for {_listed(massless)}; choose other coordinates"
            )
    if greatest_growth.max() > 1e4:
        return _runs_away(fastest_growing)
    return ""


def why_no_value(system: TypedBase, column: str, t: float, q: Array, rates: Array) -> str:
    """The likely cause, and its fix, if a column has no value at a state that the solver has reached."""
    if risk := _failing_risk(system, t, q, rates):
        return _ON_THE_WAY[risk.kind].format(part=risk.quoted)
    usual_size = max(system.typical_sizes.max(), abs(np.array(system.start_point)).max())
    if abs(np.append(q, rates)).max() > 1e6 * usual_size:
        return _runs_away(system.equations.coordinate_names[int(abs(q / system.typical_sizes).argmax())])
    return f"{pretty(column)} has no finite value there; change its definition, or the start"
