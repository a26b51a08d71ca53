"""Finds how large balls are to be drawn, so that two which collide touch at that moment and do not overlap."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from physics.typed import Typed
from physics.typed.interface import ContactPoint, contact_points, describe, moments_of_events, position
from scenes.declare.timing import pilot

COINCIDENT = 1e-6  # of the drawing's size; two balls that are closer than this are at one point
LARGEST_BALL = 0.4  # of the drawing's size, for a radius that comes from a contact
MOST_IN_FAMILY = 16  # contacts of one indexed key that are looked at, since each costs a few milliseconds


@lru_cache(maxsize=4)
def points_at_start(system: Typed) -> dict[str, list[ContactPoint]]:
    """Where the masses would meet each contact, near their start."""
    description, found, counts = describe(type(system)), {}, Counter[str]()
    for name, contact in description.contacts.items() if description.has_contact_points else ():
        counts[contact.family] += 1
        if counts[contact.family] <= MOST_IN_FAMILY:
            found[name] = contact_points(system, name, system.start)
    return found


def radii_in_contact(system: Typed, proportions: Mapping[str, float], size: float) -> dict[str, float]:
    """The radius (m) at which each ball touches another at a contact. Two share the distance in these proportions."""
    points, radii = describe(type(system)).points, dict[str, float]()
    for first, second in (pair for pair in points_at_start(system).values() if len(pair) == 2):
        distance = float((first.at - second.at) @ first.normal)  # it is negative for a string between them
        if {first.mass, second.mass} <= proportions.keys() and distance > COINCIDENT * size:
            for name in (first.mass, second.mass):
                share = proportions[name] / (proportions[first.mass] + proportions[second.mass])
                radii[name] = min(radii.get(name, LARGEST_BALL * size), share * distance)
    of_family = {points[name].family: radius for name, radius in radii.items()}
    return {name: of_family[points[name].family] for name in proportions if points[name].family in of_family} | radii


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
