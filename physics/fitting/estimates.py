"""Gives each fitted value, and each prediction that follows from them, its uncertainty."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..analysis.theory import applicable, formulas, result
from ..model import Array, System
from ..model.doubts import collected
from ..numerics.work import Work
from .problem import Problem
from .result import Estimate
from .settings import zero_label, zero_name
from .uncertainty import Covariance

STEP = 1e-4  # of an unknown's size: the longest step for the derivative of a prediction
SOLVER_ERROR = 1e-11  # of a value; it shows only with simulated data that have no noise
# A value is not determined if, over one size along an idle direction, it changes by this share of its own size; or by
# this share of its leeway, since a constant such as a drag may be tiny beside its slider.
INVOLVED, FELT = 0.02, 0.01
ROUNDING = 1e-7  # of a size: the error in the components of an idle direction
# Nor is a value determined if its uncertainty is over so many sizes. For a logarithm, that is a factor of 1.6.
VAGUE_LOGARITHM, VAGUE_CONSTANT, VAGUE_START = 0.5, 1.5, 5.0


class Found(NamedTuple):
    """The estimates of a fit."""

    fitted: dict[str, Estimate]
    predictions: dict[str, Estimate]
    entangled: list[list[str]]  # the groups of fitted values that can change together without changing the model


def _predictions(system: System) -> dict[str, Estimate]:
    """The theory's numbers for this motion, with no uncertainties yet. A list gives an entry for each of its items."""
    found = {}
    with collected():
        for name in sorted(applicable(system), key=list(formulas(system)).index):
            formula, value = formulas(system)[name], result(system, name)
            if not formula.has_card or name.startswith("constant_"):  # A conserved quantity only restates the start.
                continue
            if isinstance(value, float) and formula.is_number:
                found[name] = Estimate(value, None, formula.unit, formula.label)
            elif isinstance(value, list) and formula.is_number and not (formula.items or formula.is_table):
                for number, item in enumerate(value, 1):
                    label = formula.label + f", {number}" if len(value) > 1 else formula.label
                    found[f"{name}{number}"] = Estimate(item, None, formula.unit, label)
    return {name: one for name, one in found.items() if math.isfinite(one.value)}


def _following_starts(problem: Problem, system: System) -> dict[str, Estimate]:
    """The starts that were neither fitted nor fixed, since they follow from the others."""
    names = [name for name in system.starts() if name not in (*problem.starts, *problem.overlay.settings.fixed)]
    return {name: _parameter(system, name) for name in names}


def _parameter(system: System, name: str) -> Estimate:
    return Estimate(float(system.values[name]), None, system.parameter(name).unit, system.parameter(name).label)


def _slopes(values: Callable[[Array], Mapping[str, Estimate]], at: Mapping[str, Estimate], steps: Array) -> Work[Array]:
    """The change of each value for each column of `steps`. It is NaN if the value is there on neither side."""
    slopes = np.full((len(at), steps.shape[1]), np.nan)
    for column, step in zip(slopes.T, steps.T, strict=True):
        for share in np.array([1, -1]) * STEP / abs(step).max():
            if np.isnan(column).any():
                with suppress(ValueError, ArithmeticError):
                    moved = values(share * step)
                    after = np.array([moved[name].value if name in moved else np.nan for name in at])
                    np.copyto(column, (after - [one.value for one in at.values()]) / share, where=np.isnan(column))
                yield 0.0
    return slopes


def estimates_of(problem: Problem, x: Array, sizes: Array, covariance: Covariance) -> Work[Found]:
    """`sizes` are the units of the covariance's directions."""
    system, values = problem.system_at(x), problem.values(x)
    deviations = np.array([covariance.deviation(row) for row in covariance.determined])  # in sizes
    idle = covariance.idle
    is_involved = abs(idle) > np.clip(FELT * covariance.leeways, ROUNDING, INVOLVED)[:, None]
    limits = np.select([problem.is_logarithm, problem.is_constant], [VAGUE_LOGARITHM, VAGUE_CONSTANT], VAGUE_START)
    is_vague = deviations > limits
    is_unknown = is_involved.any(axis=1) | is_vague
    in_si = np.hypot(deviations * sizes * np.where(problem.is_logarithm, values, 1), SOLVER_ERROR * values)

    fitted = {name: _parameter(system, name) for name in problem.parameters}
    for index, zero in zip(problem.free_zeros, values[len(problem.parameters) :].tolist(), strict=True):
        channel = problem.overlay.channels[index]
        fitted[zero_name(index)] = Estimate(zero, None, channel.unit, zero_label(channel.column.name))
    for index in np.flatnonzero(~is_unknown).tolist():
        fitted[problem.names[index]] = fitted[problem.names[index]]._replace(uncertainty=float(in_si[index]))

    def derived(step: Array) -> dict[str, Estimate]:
        moved = problem.system_at(x + step * sizes)
        return {f"start {name}": one for name, one in _following_starts(problem, moved).items()} | _predictions(moved)

    at, count = derived(0 * x), covariance.determined.shape[1]
    steps = np.column_stack([covariance.determined, idle])
    slopes = yield from _slopes(derived, at, steps)
    predictions = {}
    for (name, one), row in zip(at.items(), slopes, strict=True):
        per_size = abs(row) / abs(steps).max(axis=0)
        if not (np.isfinite(row).all() and per_size.max() > 1e-7 * abs(one.value)):
            continue  # It does not follow from the fitted values, or holds only just at them.
        deviation = covariance.deviation(row[:count])
        is_moved = (abs(row[count:]) > max(INVOLVED * abs(one.value), deviation)).any()
        is_as_vague = is_vague.any() and deviation > VAGUE_LOGARITHM * abs(one.value)
        estimate = one if is_moved or is_as_vague else one._replace(uncertainty=deviation)
        if name.startswith("start "):
            fitted[name.removeprefix("start ")] = estimate
        else:
            predictions[name] = estimate
    order = [*problem.constants, *system.starts(), *problem.names[len(problem.parameters) :]]
    groups = [[name for name, flag in zip(problem.names, flags, strict=True) if flag] for flags in is_involved.T]
    return Found({name: fitted[name] for name in order if name in fitted}, predictions, groups)
