"""The linear response of a system's equations at its start, found without assuming the size of anything."""

import numpy as np

from ..model import Array
from ..model.modes import Mode

NUDGES = 10.0 ** np.arange(-100, 101, 2)  # every size that a component, or the time, could have
CLEAR = 1e3  # rounding errors that a change must exceed
TRIES = 3  # nudges, from the first whose effect is clear, among which the response must be linear
EPSILON = float(np.finfo(float).eps)


@np.errstate(all="ignore")
def jacobian(mode: Mode, state: Array) -> Array:
    """The derivatives of `rhs` at t = 0, by each component of the state and, in the last column, by time.

    Ever larger nudges are tried. A change counts once it is clear of rounding and grows in proportion to the nudge.
    One that does not is a jump, or is of a higher order, and gives zero.
    """
    start, slope = np.append(state, 0.0), np.array(mode.rhs(0.0, state), dtype=float)
    nudged = start[:, None] + NUDGES
    nudges = nudged - start[:, None]  # as they are after rounding
    component, size = np.nonzero(nudges)  # any other nudge is lost in its component, and changes nothing
    points = np.repeat(start[:, None], len(size), axis=1)
    points[component, np.arange(len(size))] = nudged[component, size]
    slopes = mode.rhs_at_each(points[-1], points[:-1])

    # In a large system most slopes do not depend on most components, so only those that do are looked at.
    row, column = np.nonzero(slopes != slope[:, None])
    pairs, pair = np.unique(row * len(start) + component[column], return_inverse=True)
    changes = np.zeros((len(pairs), len(NUDGES)))
    changes[pair, size[column]] = slopes[row, column] - slope[row]
    rows, columns = np.divmod(pairs, len(start))

    noise = EPSILON * abs(slope) + np.nan_to_num(mode.rounding(0.0, state)) + 1e-290
    is_clear, ratios = abs(changes) > CLEAR * noise[rows, None], changes / nudges[columns]
    is_linear = is_clear[..., :-1] & (abs(ratios[..., 1:] - ratios[..., :-1]) < 0.1 * abs(ratios[..., :-1]))
    is_linear &= is_clear.cumsum(axis=-1)[..., :-1] <= TRIES
    first = np.take_along_axis(ratios[..., 1:], is_linear.argmax(axis=-1)[..., None], axis=-1)[..., 0]
    result = np.zeros((len(state), len(start)))
    result[rows, columns] = np.where(is_linear.any(axis=-1), first, 0)
    return result


def fastest_rate(response: Array) -> float:
    """The greatest size of an eigenvalue of the square part of a `jacobian` (rad/s)."""
    return float(abs(np.linalg.eigvals(response[:, :-1])).max())
