"""Finds where a switch flips, and the sides of the switches afterwards. It serves one motion or many copies."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..model import Array
from ..model.modes import Mode
from .crossings import NODES, bracket, just_past, locate, stays_clear
from .stepping.step import Step, change

# A motion that switches so often in a row, each time within a moment, is caught on the switch: it chatters.
MAX_CHATTER = 30
MOMENT = 1e-9  # rad of the fastest motion
START = 1e-4  # rad; an argument that begins at zero has left it by then, unless it is at rest
BRIEF = 1e-6  # rad; a step that a switch cuts shorter than this has not drifted off the constraints
INTERPOLATION_ERROR = 1e-14  # of an argument's greatest size in a step, times the fraction of the step that has passed


def margins(mode: Mode, t: Any, state: Array) -> Array:
    """For each switch, a number that is positive while it stays on its side.

    An argument must pass zero by more than its rounding error, or noise would flip the switch back and forth.
    """
    arguments, rounding = mode.switches(t, state)
    sides = mode.sides if mode.sides.ndim == arguments.ndim else mode.sides[:, None]
    return np.where(sides, sides * arguments, -abs(arguments)) + rounding


@np.errstate(all="ignore")
def settled(mode: Mode, t: Any, state: Array) -> Mode:
    """The mode that holds at this state. One switch may be part of another's argument, so it takes several rounds."""
    for _ in range(len(mode.sides)):
        if not (flips := margins(mode, t, state) <= 0).any():
            break
        mode = mode.with_sides(np.where(flips, np.sign(mode.switches(t, state)[0]), mode.sides))
    return mode


def is_caught(chatter: Any, switch_count: int) -> Any:
    """Whether so many switches in a row are chatter. Each may flip there and back, as when many balls land together."""
    return chatter > MAX_CHATTER + 2 * max(switch_count - 1, 0)


def is_moment(elapsed: Any, t: Any, rate: Any) -> Any:
    """Whether so little time (s) has passed since the last switch that the motion has not really moved on."""
    return elapsed <= MOMENT / rate + 64 * np.spacing(t)


def _noise_slopes(sides: Array, samples: Array) -> Array:
    """How fast the interpolant's rounding grows along a step, for each argument that is at zero, and 0 for the others.

    An argument that leaves zero from rest is at first smaller than that rounding, which would then choose its side.
    `samples` has the margins in a row for each of the `NODES`.
    """
    return np.where(sides, 0, INTERPOLATION_ERROR * np.nan_to_num(abs(samples), posinf=0).max(axis=0))


@np.errstate(all="ignore")
def first_flips(mode_of: Callable[[Any], Mode], start: Array, length: Array, terms: Array) -> Array:
    """For each of some steps, the fraction of it at which a switch first flips, or infinity if none does.

    The steps are given as in `Pieces`. `mode_of` gives the mode of the steps that have certain numbers.
    """

    def margins_at(which: Any, fractions: Array) -> Array:
        own = terms if len(start) == 1 else terms[..., which]
        t, state = start[which] + fractions * length[which], own[0] + change(own[1:], fractions)
        return margins(mode_of(which), t, state)

    count, flips = len(start), np.full(len(start), np.inf)
    samples = margins_at(np.arange(len(NODES) * count) % count, NODES.repeat(count))
    samples = samples.reshape(-1, len(NODES), count).transpose(1, 0, 2)
    switch, step = np.nonzero(~stays_clear(samples))
    if not step.size:
        return flips
    sides, samples = mode_of(step).sides, samples[:, switch, step]
    noise = _noise_slopes(sides[switch] if sides.ndim == 1 else sides[switch, np.arange(len(step))], samples)

    def signal(which: Any, fractions: Array) -> Array:
        return margins_at(step[which], fractions)[switch[which], np.arange(len(which))] + noise[which] * fractions

    found = bracket(signal, np.zeros(len(step)), np.ones(len(step)), samples + noise * NODES[:, None])
    found = found.going(-1).earliest()
    latest = flips.copy()  # a flip that comes after the whole of another's bracket need not be located
    np.minimum.at(latest, step[found.stretch], found.until)
    found = found.only(found.since < latest[step[found.stretch]])
    # Finer than the clock, the state is a staircase of roundings, on which a search gains nothing and is slow.
    own = step[found.stretch]
    tick = np.spacing(start[own] + found.since * length[own]) / length[own]
    np.minimum.at(flips, own, locate(signal, found, np.maximum(2 * tick / (found.until - found.since), 1e-16))[0])
    return flips


@np.errstate(all="ignore")
def first_flip(mode: Mode, step: Step) -> float:
    """The same for one step of one motion, whose flips are quicker to locate one by one, with floats."""

    def margins_at(fractions: Array) -> Array:
        return margins(mode, step.start + fractions * step.length, step.states(fractions))

    samples = margins_at(NODES).T
    if not (switch := np.flatnonzero(~stays_clear(samples))).size:
        return math.inf
    samples, noise = samples[:, switch], np.zeros(len(switch))
    if not mode.sides.all():
        noise = _noise_slopes(mode.sides[switch], samples)
        samples = samples + noise * NODES[:, None]

    def signal(which: Any, fractions: Array) -> Array:
        return margins_at(fractions)[switch[which], np.arange(len(which))] + noise[which] * fractions

    def margin(which: int, fraction: float) -> float:
        return float(margins(mode, step.time(fraction), step.state(fraction))[switch[which]] + noise[which] * fraction)

    found, first = bracket(signal, np.zeros(len(switch)), np.ones(len(switch)), samples), math.inf
    for since, until, before, which in sorted(zip(*found[1:4], found.stretch, strict=True)):
        if before > 0 and since < first:
            tick = max(2 * math.ulp(step.time(since)) / step.length, 1e-16 * (until - since))
            first = min(first, just_past(partial(margin, which), float(since), float(until), tick))
    return first
