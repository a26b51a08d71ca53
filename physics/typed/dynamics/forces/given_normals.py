"""Finds the directions of the normal forces of contacts that give `normal`, and so state only their sizes."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ....model import Array
from .pose import SLIGHT

MOST_CONTACTS = 6  # on one mass; each has three possibilities, and all their combinations are tried


def _across(force: Array, slips: Array) -> Array:
    """The unit vector along the part of a force that is at right angles to the `slips` (k × 3), or zero."""
    part = force - np.linalg.pinv(slips, rcond=SLIGHT) @ slips @ force
    length = np.linalg.norm(part)
    return np.asarray(part / length if length > SLIGHT * np.linalg.norm(force) else np.zeros(3))


def given_normals(built_in: Array, sizes: Sequence[float], slips: Sequence[Array]) -> Array:
    """The normal force of each contact on one mass (n × 3), or zero where that cannot be told.

    Each is at right angles to its contact's directions of slip, and may push either way. Together they must make up
    all of the built-in constraints' force along their lines. As many contacts take part as can do so in just one way.
    """
    unknown = np.zeros((len(sizes), 3))
    if not 0 < len(sizes) <= MOST_CONTACTS:
        return unknown
    lines = np.array([_across(built_in, own) for own in slips])
    signs = np.array(list(product(*((1, -1, 0) if line.any() else (0,) for line in lines))))
    normals = (signs * sizes)[:, :, None] * lines
    unexplained = (built_in - normals.sum(axis=1)) @ lines.T * signs
    counts = abs(signs).sum(axis=1) * (abs(unexplained).max(axis=1) <= SLIGHT * max(sizes))
    best = np.flatnonzero(counts == counts.max())
    return np.asarray(normals[best[0]]) if counts.max() and len(best) == 1 else unknown
