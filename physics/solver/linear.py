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
    start = np.append(state, 0.0)
    points = start[:, None, None] + np.eye(len(start))[..., None] * NUDGES  # component, nudged component, nudge
    nudges = np.einsum("iik->ik", points) - start[:, None]  # as they are after rounding
    flat = points.reshape(len(start), -1)
    slope = np.array(mode.rhs(0.0, state), dtype=float)
    changes = mode.rhs_at_each(flat[-1], flat[:-1]).reshape(len(state), *nudges.shape) - slope[:, None, None]

    noise = EPSILON * abs(slope) + np.nan_to_num(mode.rounding(0.0, state)) + 1e-290
    is_clear, ratios = abs(changes) > CLEAR * noise[:, None, None], changes / nudges
    is_linear = is_clear[..., :-1] & (abs(ratios[..., 1:] - ratios[..., :-1]) < 0.1 * abs(ratios[..., :-1]))
    is_linear &= is_clear.cumsum(axis=-1)[..., :-1] <= TRIES
    first = np.take_along_axis(ratios[..., 1:], is_linear.argmax(axis=-1)[..., None], axis=-1)[..., 0]
    return np.where(is_linear.any(axis=-1), first, 0)


def fastest_rate(response: Array) -> float:
    """The greatest size of an eigenvalue of the square part of a `jacobian` (rad/s)."""
    return float(abs(np.linalg.eigvals(response[:, :-1])).max())
