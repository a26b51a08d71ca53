"""Why a typed system cannot start, or why its motion cannot go on."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...model import Array
from ...model.mistakes import Mistake
from ...model.names import listed
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.term_builder import Risk, RiskKind
from ...symbolic.text.spelling import pretty
from .base import TypedBase

HUGE = 1e150  # its square would overflow
SINGULAR = 1e-13  # the least eigenvalue of a mass matrix whose diagonal is scaled to 1
CLOSE = 1e-4  # of its usual size: a margin that has shrunk so far is what stopped the motion

_AT_THE_START = {
    RiskKind.DIVISOR: "{} is zero, and something is divided by it",
    RiskKind.POLE: "{} is infinite",
    RiskKind.ROOT: "{} is the root of a negative number",
    RiskKind.LOGARITHM: "{} is the logarithm of a number that is not positive",
    RiskKind.RANGE: "{} has an argument outside its range",
}
_BLOW_UP = "{} runs away without bound; look for a wrong sign in the potential or the forces"
_ON_THE_WAY = {
    RiskKind.DIVISOR: (
        "{} comes to zero in a divisor, as in a fall into the centre; give a start that keeps clear of it"
    ),
    RiskKind.POLE: "{} becomes infinite; give a start that keeps clear of that",
    RiskKind.ROOT: (
        "{} would be the root of a negative number; give a start that keeps clear of that, or other coordinates"
    ),
    RiskKind.LOGARITHM: (
        "{} comes to the logarithm of zero, as in a fall into the centre; give a start that keeps clear of it"
    ),
    RiskKind.RANGE: (
        "{} would have an argument outside its range; give a start that keeps clear of that, or other coordinates"
    ),
}


def _listed(names: Iterable[str]) -> str:
    return listed([pretty(name) for name in names])


def _without_inertia(mass: Array, names: list[str], least: float, usual: Array | None = None) -> list[str]:
    """The coordinates of a motion that has none, judged against their `usual` inertias."""
    sizes = np.sqrt(np.maximum(abs(mass.diagonal()), 0 if usual is None else usual))
    sizes = np.where(sizes, sizes, np.sqrt(abs(mass).max(axis=1)))
    if not sizes.all():
        return [name for name, size in zip(names, sizes, strict=True) if not size][:1]
    values, vectors = np.linalg.eigh(mass / sizes / sizes[:, None])
    weakest = abs(values).argmin()
    shares = abs(vectors[:, weakest]) * (abs(values[weakest]) < least)
    return [name for name, share in zip(names, shares, strict=True) if share > 0.1]


def _broken(system: TypedBase, t: float, q: Array, rates: Array) -> Risk | None:
    """The innermost part of an expression that has no value here, or failing that no slope."""
    risks = [risk for risk in system.equations.scope.risks if risk.kind != RiskKind.JUMP]
    results, margins = (
        system.at(terms, t, q, rates) for terms in ([r.result for r in risks], [r.margin for r in risks])
    )
    suspects = np.flatnonzero(~np.isfinite(results) & np.isfinite(margins)).tolist() or np.flatnonzero(margins == 0)
    return risks[suspects[0]] if len(suspects) else None


def _is_contact(risk: Risk) -> bool:
    """Whether it is like Hertz's `max(x, 0)^(5/2)`, whose margin is zero much of the time and does no harm."""
    return risk.kind == RiskKind.ROOT and risk.margin.operation in ("max", "abs")


def _no_value(system: TypedBase) -> ValueError:
    risk = _broken(system, 0.0, *system.start_point)
    if not risk:
        return ValueError("the equations have no finite value at the start; change the start or the constants")
    is_root_of_zero = risk.kind == RiskKind.ROOT and system.at_start([risk.margin])[0] == 0
    cause = ("{} is zero, where it has no slope" if is_root_of_zero else _AT_THE_START[risk.kind]).format(risk.quoted)
    message = f"at the start {cause}; change the start or the constants"
    return Mistake(message, risk.node.span, ("system", *risk.entry.keys))


def _no_inertia(system: TypedBase, names: list[str]) -> Mistake:
    equations, name = system.equations, names[0]
    if names[1:]:
        cause = f"{_listed(names)} can move together with no inertia at the start; use coordinates that are independent"
    elif equations.mass[equations.names.index(name)][equations.names.index(name)].number == 0:
        cause = (
            f"the coordinate {name} has no inertia; make it move a point that has a mass, or put {name}_dot^2 in the "
            "kinetic energy"
        )
    else:
        cause = f"the coordinate {name} has no inertia at the start; change the start or the masses"
    return Mistake(cause, keys=("system", "coordinates", name))


def check_start(system: TypedBase) -> None:
    equations = system.equations
    for name, particle in equations.particles.items():
        if system.at_start([particle.mass])[0] < 0:
            raise Mistake(f"the mass of {name} is negative; make it positive", keys=("system", "points", name))
    mass = system.mass_matrix(0.0, *system.start_point)
    if not np.isfinite(mass).all():
        raise _no_value(system)
    # An inertia that has cancelled, to rounding, is none.
    uncancelled = np.nan_to_num(system.at_start(equations.inertia_magnitudes))
    if names := _without_inertia(mass, equations.names, SINGULAR, 1e-2 * uncancelled):
        raise _no_inertia(system, names)
    try:
        slopes = system.rhs(0.0, system.initial_state())
    except (ValueError, ArithmeticError):
        raise _no_value(system) from None
    values = np.append(slopes, system.at_start([value.term for value in equations.columns.values()]))
    if not (abs(values) < HUGE).all():
        raise _no_value(system)


@np.errstate(all="ignore")
def suspects(many: TypedBase, q: Array, rates: Array) -> Any:
    """The numbers of the copies whose masses `check_start` might refuse."""
    equations, count = many.equations, len(q)
    masses = many.at([particle.mass for particle in equations.particles.values()], 0.0, q, rates)
    sizes = np.sqrt(many.at(equations.inertia_magnitudes, 0.0, q, rates))
    scaled = many.at(equations.mass_entries, 0.0, q, rates).reshape(count, count, -1) / sizes / sizes[:, None]
    least = abs(np.linalg.eigvalsh(np.nan_to_num(scaled.T, posinf=0, neginf=0))).min(axis=1)
    return np.flatnonzero((masses < 0).any(axis=0) | ~(least > 100 * SINGULAR))


@np.errstate(all="ignore")
def why_stopped(system: TypedBase, t: float, state: Array, sizes: Array) -> str:
    """As in `ExplainsFailures`. `sizes` are those that the state usually has."""
    equations, count = system.equations, len(system.equations.names)
    now, usual_sizes = equations.layout.view(state), equations.layout.view(sizes)
    q, rates = now.coordinates, now.rates
    risks = [risk for risk in equations.scope.risks if not _is_contact(risk)]
    growth = np.nan_to_num(abs(state) / sizes)[equations.motion]
    runaway = pretty(equations.names[int(growth.argmax()) % count])
    blow_up = _BLOW_UP.format(runaway)
    if equations.layout.view(growth).coordinates.max() > 1e6:
        return blow_up

    margins = [risk.margin for risk in risks]
    usual_q = np.maximum(abs(system.start_point[0]), 0.1 * usual_sizes.coordinates)
    usual = np.fmax(system.at_start(magnitudes(margins)), system.at(magnitudes(margins), t, usual_q, usual_sizes.rates))
    shrunk = abs(system.at(margins, t, q, rates)) / np.where([risk.kind == RiskKind.POLE for risk in risks], 1, usual)
    close = {risk.kind: risk for risk, share in reversed(list(zip(risks, shrunk, strict=True))) if share < CLOSE}
    if kind := next((kind for kind in _ON_THE_WAY if kind in close), None):
        return _ON_THE_WAY[kind].format(close[kind].quoted)

    mass, at_first = system.mass_matrix(t, q, rates), system.mass_matrix(0.0, *system.start_point)
    if np.isfinite(mass).all() and (names := _without_inertia(mass, equations.names, CLOSE, abs(at_first.diagonal()))):
        return f"the mass matrix is singular there, with no inertia for {_listed(names)}; choose other coordinates"
    if growth.max() > 1e4:
        return blow_up
    return ""


def why_no_value(system: TypedBase, name: str, t: float, q: Array, rates: Array) -> str:
    """For a column that has none, at a state that the solver has reached."""
    if risk := _broken(system, t, q, rates):
        return _ON_THE_WAY[risk.kind].format(risk.quoted)
    is_huge = abs(np.append(q, rates)).max() > 1e6 * max(system.typical.max(), abs(np.array(system.start_point)).max())
    if is_huge:
        return _BLOW_UP.format(pretty(system.equations.names[int(abs(q / system.typical).argmax())]))
    return f"{pretty(name)} has no finite value there; change its definition, or the start"
