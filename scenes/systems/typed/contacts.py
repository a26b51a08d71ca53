"""Finds how large balls may be drawn, so that two which collide touch at the event and do not overlap."""

from collections.abc import Mapping

import numpy as np

from physics.typed import Typed
from physics.typed.interface import moments_of_events, position
from scenes.declare.timing import pilot

COINCIDENT = 1e-6  # of the drawing's size; two balls that are closer than this are at one point


def touching_radii(system: Typed, proportions: Mapping[str, float], size: float) -> dict[str, float]:
    """The radius (m) at which each ball touches its nearest neighbour at an event in the first few cycles.

    Two balls share the distance between them in these proportions. Those that meet at one point set no limit.
    """
    if len(proportions) < 2:
        return {}
    shares = np.array(list(proportions.values()))
    radii = np.full(len(shares), np.inf)
    for now in moments_of_events(system, float(pilot(system)["t"][-1])):
        centres = np.array([position(now, name) for name in proportions])
        distances = np.linalg.norm(centres[:, None] - centres, axis=2)
        distances[~(distances > COINCIDENT * size)] = np.inf
        radii = np.minimum(radii, shares * (distances / (shares[:, None] + shares)).min(axis=1))
    return dict(zip(proportions, radii.tolist(), strict=True))
