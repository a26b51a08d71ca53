"""Looks for a set-up that meets a goal, within the sliders that a step allows.

It samples the sliders evenly, and then improves the best samples by compass search: try a step along each slider, and
halve the step when none helps. That needs no derivatives, which a goal does not have where its event stops happening.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from physics.model import System
from physics.model.doubts import silenced
from physics.solver.budget import OverBudget
from scenes.files.homework.checking import miss, with_sliders
from scenes.files.scenarios.steps import LessonStep

SAMPLES_PER_SLIDER = 32
MOST_SAMPLES = 256
SEARCHES = 4  # This many of the best samples are improved.
FINEST_STEP = 1e-6  # of a slider's length
MOST_ROUNDS = 60  # of steps along every slider, in one search

Point = tuple[float, ...]  # This has a fraction from 0 to 1 for each slider, or for each range.
_PRIMES = 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53


def _radical_inverse(index: int, base: int) -> float:
    """Mirror a number's digits about the decimal point."""
    return 0.0 if not index else (index % base + _radical_inverse(index // base, base)) / base


def even_points(dimensions: int, count: int) -> Iterator[Point]:
    """Yield the points of Halton's sequence, which fill a unit cube evenly however many are taken."""
    for index in range(1, count + 1):
        laps_and_bases = (divmod(axis, len(_PRIMES)) for axis in range(dimensions))
        yield tuple(_radical_inverse(index + 1009 * lap, _PRIMES[base]) for lap, base in laps_and_bases)


def _value(system: System, name: str, ends: tuple[float, float], fraction: float) -> float | str:
    parameter, (low, high) = system.parameter(name), ends
    if choices := parameter.choices:
        return choices[min(int(fraction * len(choices)), len(choices) - 1)]
    value = low * (high / low) ** fraction if parameter.log and low > 0 else low + fraction * (high - low)
    return float(round(value)) if parameter.is_whole else value


def _compass_search(cost: Callable[[Point], float], point: Point, step: float) -> Point | None:
    """Walk downhill from a point. Return the first point at which the cost is not above zero, if one is found."""
    for _ in range(MOST_ROUNDS):
        if cost(point) <= 0 or step < FINEST_STEP:
            break
        neighbours = (
            (*point[:axis], min(max(point[axis] + sign * step, 0.0), 1.0), *point[axis + 1 :])
            for axis, sign in product(range(len(point)), (1, -1))
        )
        if better := next((other for other in neighbours if cost(other) < cost(point)), None):
            point = better
        else:
            step /= 2
    return point if cost(point) <= 0 else None


def find_setup(step: LessonStep, near: Sequence[Point] = ()) -> Point | None:
    """Return the sliders' places in a set-up that meets a step's goal, or None. The places `near` are tried first."""
    task, system = step.task, step.setup.system
    assert task and step.allowance
    sliders, costs = step.allowance.sliders, dict[Point, float]()

    def cost(point: Point) -> float:
        if point not in costs:
            values = {name: _value(system, name, sliders[name], x) for name, x in zip(sliders, point, strict=True)}
            try:
                with silenced():
                    costs[point] = miss(task, with_sliders(system, values, sliders))
            except (ValueError, OverBudget):
                costs[point] = math.inf
        return costs[point]

    for point in near:
        if cost(point) < math.inf and (found := _compass_search(cost, point, 1 / SAMPLES_PER_SLIDER)):
            return found
    count = min(SAMPLES_PER_SLIDER * len(sliders), MOST_SAMPLES)
    samples = list(even_points(len(sliders), count))
    if found := next((point for point in samples if cost(point) <= 0), None):
        return found
    best = [point for point in sorted(samples, key=cost)[:SEARCHES] if cost(point) < math.inf]
    searches = (_compass_search(cost, point, count ** (-1 / len(sliders))) for point in best)
    return next(filter(None, searches), None)
