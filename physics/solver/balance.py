"""The last line of defence: watches what must stay constant in a motion, such as its energy balance.

The stepper's own error estimate can be fooled, as by a brief force that falls between its stages. So no step is shown
until its balances have been checked, at its end and in its middle, which is interpolated from stages of its own. A step
that fails is taken again in shorter steps, and if even the shortest fail, the motion stops.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..model import Array, System
from .pieces import Pieces

# The drift that is allowed, as a share of a balance's scale. A sound run uses about a hundredth of it.
AT_START = 1e-8
IN_TOLERANCES = 1e4  # at the start, for a run whose tolerance is so coarse that this is more
PER_RADIAN = 200  # tolerances, for each radian of the fastest motion
STEP_SHARE = 0.1  # of the allowance that is left, which one step may use; so a fault is caught where it happens
SHORTER = 0.25  # of a step that has failed: the longest of the steps that take its place
FINEST = 1e-10  # rad of the fastest motion: if so short a step fails, the motion stops
HALF_WAY = 0.5 ** np.arange(8)  # the weights of an interpolant's terms in the middle of its step
PROBES = np.linspace(0, 1, 21)  # fractions of a step at which the rounding noise of a balance is measured


def allowance(t: Any, rate: Any, tolerance: float) -> Any:
    """How far a balance may have drifted by the time t (s), as a share of its scale."""
    return max(AT_START, IN_TOLERANCES * tolerance) + PER_RADIAN * tolerance * rate * t


def fails(before: Array, after: Array, allowed: Array) -> Any:
    """Whether a step that takes each drift from `before` to `after` has used too much of what is allowed.

    A balance that has no value does not fail here, since the column without one has a message of its own.
    """
    return abs(after) - abs(before) > STEP_SHARE * (allowed - abs(before))


def middles(pieces: Pieces) -> tuple[Array, Array]:
    """The time and the state half way through each piece."""
    t = (pieces.since + pieces.until) / 2
    states = HALF_WAY.dot(pieces.terms.reshape(8, -1)).reshape(pieces.terms.shape[1:])
    # That is quick, but is right only for a piece that is a whole step. A try that was refused covers no time.
    is_empty = pieces.until == pieces.start
    np.copyto(states, pieces.terms[0], where=is_empty)
    states = np.concatenate([states, pieces.angles]) if len(pieces.angles) else states
    is_whole = (pieces.since == pieces.start) & (pieces.until == pieces.start + pieces.length)
    if (is_part := ~(is_whole | is_empty)).any():
        states[:, is_part] = pieces.only(is_part).states(t[is_part])
    return t, states


def is_finest(longest: Any, t: Any, rate: Any) -> Any:
    """Whether steps of this length (s) at the time t are too short to be worth trying."""
    return longest < np.maximum(FINEST / rate, 8 * np.spacing(t))


@np.errstate(all="ignore")
def scales_within(system: System, names: Sequence[str], pieces: Pieces) -> Array:
    """The scale of each balance in some pieces of motion. It has a row for each name, and a column for each piece.

    A scale that was declared at the start may be outgrown, as when a comet falls toward the Sun. Nor can a balance
    be held more finely than the rounding of its own formula, which shows as roughness along a piece.
    """
    times = pieces.since + (pieces.until - pieces.since) * PROBES[:, None]
    values = np.array([system.balances(names, t, pieces.states(t)) for t in times])
    # Fourth differences magnify noise sixfold. A jump spoils only four of them, so it is not mistaken for noise.
    noise = np.median(abs(np.diff(values, 4, axis=0)), axis=0) / 6
    sizes = np.fmax(*(system.balance_sizes(names, t, pieces.states(t)) for t in (pieces.since, pieces.until)))
    return np.nan_to_num(np.fmax(sizes, 300 * noise / AT_START), posinf=0)


def why_lost(name: str) -> str:
    what = "the energy balance" if name == "energy" else f"the conserved quantity {name}"
    fix = "look for a force that is very brief or has no value there, or for a jump in the potential"
    return f"{what} is lost there, however short the steps; {fix}"
