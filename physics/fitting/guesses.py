"""First guesses for a fit, with the likeliest first. Only as many are made as the search asks for."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import numpy as np

from ..model import Array
from ..numerics import Mask, seeded_random
from ..solver.scales import scales
from ..symbolic.text.spelling import rate_of
from .problem import Problem

RANDOM_GUESSES = 20
GENTLE = 0.2  # of the user's starts
FAR_OFF = 2.0  # a model that is so many times faster or slower than the data is first brought to their pace


def is_off_zero(problem: Problem) -> Mask:
    """Whether each match has a free zero and lies well to one side of it, so that its zero is in doubt."""
    means = np.array([signal.values.mean() for signal in problem.signals])
    is_free = np.isin(np.arange(len(means)), problem.free_zeros)
    return is_free & (abs(means - problem.overlay.zeros) > 0.5 * problem.spreads)


def _zeros(problem: Problem) -> Iterator[Array]:
    """The zeros as given; then as if each column swung about zero; and then with angles from the other vertical."""
    given = problem.overlay.zeros
    is_free = np.isin(np.arange(len(given)), problem.free_zeros)
    is_angle = np.array([channel.unit == "rad" for channel in problem.overlay.channels])
    means = np.array([signal.values.mean() for signal in problem.signals])
    lowest = np.array([signal.values.min() for signal in problem.signals])
    is_off = is_off_zero(problem)
    yield given
    for zeros, applies in ((means, is_off), (given + math.pi, is_angle), (lowest, is_off & ~is_angle)):
        if (applies & is_free).any():
            yield np.where(applies & is_free, zeros, given)


def _with_measured_starts(problem: Problem, x: Array) -> Array:
    """Take from the data each start that a column measures, and the start of its rate."""
    x, measured = x.copy(), dict[str, float]()
    for channel, signal, zero in zip(problem.overlay.channels, problem.signals, problem.zeros_at(x), strict=True):
        value, rate = signal.start()
        measured = {rate_of(channel.observable.column): rate} | measured | {channel.observable.column: value - zero}
    for name in problem.starts:
        if (column := name if name in problem.system.columns else name.removesuffix("0").rstrip("_")) in measured:
            x[problem.names.index(name)] = measured[column]
    return np.clip(x, problem.lows, problem.highs)


def _at_pace_of_data(problem: Problem, x: Array) -> Array | None:
    """The constants changed as little as makes the model as fast as the data; or None if it nearly is already."""

    def log_rate(x: Array) -> float:
        return math.log(scales(problem.system_at(x)).rate * problem.time_scale)

    def scaled(logarithms: Array) -> Array:
        return np.where(problem.is_logarithm, x + logarithms, x * np.exp(logarithms))

    with suppress(ValueError, ArithmeticError):
        if abs(excess := log_rate(x)) > math.log(FAR_OFF):
            directions = np.eye(len(x))[problem.is_constant]
            powers = np.array([(excess - log_rate(scaled(-0.5 * one))) / 0.5 for one in directions])
            powers[abs(powers) < 0.2] = 0
            if powers.any():
                return scaled(-excess * (powers @ directions) / (powers @ powers))
    return None


def _with_needed_zeros(problem: Problem, x: Array) -> Array:
    """Choose the zeros so that the model and the data agree at t = 0."""
    x = x.copy()
    with suppress(ValueError, ArithmeticError):
        system = problem.system_at(x)
        at_start = problem.overlay.predicted(system, {name: np.array([value]) for name, value in system.start.items()})
        needed = np.array([signal.start()[0] for signal in problem.signals]) - at_start[:, 0]
        if np.isfinite(needed).all():
            x[len(problem.parameters) :] = needed[problem.free_zeros]
    return x


def _systematic(problem: Problem, present: Array) -> Iterator[Array]:
    """The user's own values, with the starts at zero and as they are, and with each choice of zeros.

    Last come gentler starts than the user's, for a quantity such as a height, which says nothing at rest.
    """
    at_zero = np.clip(np.where(problem.is_start, 0, present), problem.lows, problem.highs)
    # With more than one moving part, the user's starts say more of how it was set off than a start at zero does.
    choices = (at_zero, present) if len(problem.starts) <= 2 else (present, at_zero)
    paced = _at_pace_of_data(problem, present)
    for constants in [present] if paced is None else [paced, present]:
        for zeros, starts in product(_zeros(problem), choices):
            x = np.where(problem.is_constant, constants, starts)
            x[len(problem.parameters) :] = zeros[problem.free_zeros]
            yield _with_measured_starts(problem, x)
        for starts in (GENTLE * present, present):
            yield _with_needed_zeros(problem, np.where(problem.is_constant, constants, starts))


def _random(problem: Problem, around: list[Array]) -> Iterator[Array]:
    """Guesses in which the constants, and the starts that are not measured, are scattered by about their sizes."""
    is_parameter = problem.is_constant | problem.is_start
    for number, shares in enumerate(seeded_random(RANDOM_GUESSES, len(problem.names))):
        x = around[number % len(around)]
        x = x + is_parameter * problem.sizes(x) * (3 * shares - 1.5)
        x = _with_measured_starts(problem, np.where(x < problem.lows, 2 * problem.lows - x, x))
        yield _with_needed_zeros(problem, x) if number % 3 == 2 else x


def first_guesses(problem: Problem) -> tuple[list[Array], Iterator[Array]]:
    """The guesses that have a reason, and then random ones."""
    present = problem.vector(problem.system, problem.overlay.zeros)
    reasoned = list({x.tobytes(): x for x in _systematic(problem, present)}.values())
    return reasoned, _random(problem, reasoned)
