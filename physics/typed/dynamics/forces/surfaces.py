"""Works out the floor, slope, dome or bowl that a contact's gap describes.

The contact is closed at several places near one another. If its normal is the same at all of them, the surface is a
plane. If the normals meet at one point or on one line, it is a sphere or a circle. Any other curve in a plane is
traced step by step.
"""

import math
from typing import NamedTuple

import numpy as np

from ....model import Array, Rows
from ....numerics import seeded_random
from ....solver.scales import scales
from ...equations.contacts import Contact
from ..base import TypedBase
from .free_bodies import ForceKind, free_bodies
from .pose import SLIGHT, Pose, direction_of, pose_terms
from .touches import Touches

PLACES = 6
NEARBY = 0.2  # of its size: how far each coordinate is moved to reach those places
PROFILE_STEPS = 50  # across the box in which a curve is traced


class ContactPoint(NamedTuple):
    """Where a mass meets a contact when that is closed."""

    mass: str
    at: Array  # m
    normal: Array  # the unit vector along which the mass is pushed
    is_on_surface: bool  # as for a `Touch`
    moment: Rows  # the time and the state at which it does so


class Curvature(NamedTuple):
    radius: float  # m; it is positive for a dome, negative for a bowl, and infinite for a plane
    axis: Array | None = None  # the unit vector at right angles to a circle; a sphere or a plane has none


def _steps(system: TypedBase) -> Array:
    """The size of each coordinate; or zero if it moves no mass, and so must belong to the surface."""
    terms, count = pose_terms(system.equations), len(system.start_sizes)
    rows, columns = np.asarray(terms.tangents.rows), np.asarray(terms.tangents.columns)
    of_masses = (rows < 3 * len(terms.masses)) | (rows >= len(terms.places))
    return np.asarray(system.start_sizes * np.isin(np.arange(count), columns[of_masses]))


def _closed(system: TypedBase, contact: Contact, now: Rows, offsets: Array | float) -> Rows | None:
    """The moment with its coordinates moved by these offsets, and then by Newton's method until there is no gap."""
    assert contact.gap
    names, (q, rates, auxiliary), sizes = system.equations.coordinate_names, system.phase_point(now), _steps(system)
    terms, q = [contact.gap, *system.equations.contacts.rows[contact.rows[0]].gradient[: len(q)]], q + offsets * sizes
    for _ in range(40):
        values = system.evaluate(terms, now["t"], q, rates, auxiliary)
        gap, gradient = values[0], values[1:] * sizes
        if not 0 < (length := np.linalg.norm(gradient)) < math.inf:
            return None
        if abs(gap) < 1e-11 * length:
            return {**now, **dict(zip(names, q.tolist(), strict=True))}
        step = -gap / length * gradient / length * sizes
        q = q + step / max(1, 2 * abs(step[system.equations.is_angle]).max(initial=0))  # half a radian at most
    return None


def _by_given_normal(system: TypedBase, contact: Contact, now: Rows) -> list[ContactPoint]:
    masses = [touch.mass for touch in Touches(Pose(system, now)).of(contact)]
    return [
        ContactPoint(mass, force.at, direction_of(force.vector), force.inward is None, now)
        for mass, diagram in free_bodies(system, now, masses if len(masses) == 1 else []).items()
        for force in diagram.forces
        if (force.kind, force.source) == (ForceKind.NORMAL, contact.name)
    ]


@np.errstate(all="ignore")
def contact_points(system: TypedBase, name: str, now: Rows, offsets: Array | float = 0.0) -> list[ContactPoint]:
    """Where each mass would meet a contact, if it were moved straight there at this moment."""
    contact = system.equations.contacts.named(name)
    if not contact.gap:
        return _by_given_normal(system, contact, now) if system.equations.masses.every else []
    # A gap may have no gradient just where the mass is, as at the pivot of a slack string.
    closed = _closed(system, contact, now, offsets) or _closed(system, contact, now, offsets - NEARBY)
    if not closed:
        return []
    return [
        ContactPoint(touch.mass, touch.at, direction_of(touch.forces[0]), touch.is_on_surface, closed)
        for touch in Touches(Pose(system, closed)).of(contact)
        if touch.forces[0].any()
    ]


def curvature(system: TypedBase, name: str, now: Rows) -> Curvature | None:
    """The shape of a contact's surface at one moment; or None if it has another shape, or acts on several masses."""
    if not system.equations.contacts.named(name).gap:
        return Curvature(math.inf)
    offsets = NEARBY * (2 * seeded_random(len(system.start_sizes) + 1, PLACES)[1:] - 1)
    found = [contact_points(system, name, now, offset) for offset in offsets.T]
    if any(len(own) > 1 for own in found) or sum(map(len, found)) < PLACES - 2:
        return None
    places, normals = (np.array([getattr(own[0], part) for own in found if own]) for part in ("at", "normal"))
    turns, moves = normals - normals.mean(axis=0), places - places.mean(axis=0)
    if abs(turns).max() < SLIGHT:
        return Curvature(math.inf)
    _, values, directions = np.linalg.svd(normals)
    axis = directions[2] if values[2] < SLIGHT else None
    if axis is not None:
        moves -= np.outer(moves @ axis, axis)
    radius = float((moves * turns).sum() / (turns**2).sum())
    return Curvature(radius, axis) if abs(moves - radius * turns).max() <= 100 * SLIGHT * abs(moves).max() else None


def _stepped(system: TypedBase, name: str, point: ContactPoint, move: Array) -> ContactPoint | None:
    """The contact point after the mass's centre has been moved by so much, and then back onto the surface."""
    pose, names = Pose(system, point.moment), system.equations.coordinate_names
    sizes = _steps(system)
    changes = np.linalg.lstsq(pose.motions(point.mass, pose.place(point.mass))[:, : len(names)] * sizes, move)[0]
    found = contact_points(system, name, point.moment, np.asarray(changes, dtype=float))
    is_near = len(found) == 1 and 0.2 < math.dist(found[0].at, point.at) / math.hypot(*move) < 3
    return found[0] if is_near else None


@np.errstate(all="ignore")
def profile(system: TypedBase, name: str, start: ContactPoint, low: Array, high: Array) -> list[ContactPoint]:
    """Points in order along a fixed surface of any shape, as far as it stays in the box from `low` to `high` (m).

    There are none if the surface moves, or unless its mass moves in a plane, so that it is a curve.
    """
    pose, later = Pose(system, start.moment), {**start.moment, "t": start.moment["t"] + 0.7 / scales(system).rate}
    directions, values, _ = np.linalg.svd(pose.motions(start.mass, pose.place(start.mass)))
    step, halves = float((high - low).max()) / PROFILE_STEPS, []
    is_fixed = any(math.dist(one.at, start.at) < SLIGHT * step for one in contact_points(system, name, later))
    if not is_fixed or (values > SLIGHT * values[0]).sum() != 2:
        return []
    for way in (1, -1):
        halves.append(points := [start])
        for _ in range(3 * PROFILE_STEPS):
            point = _stepped(system, name, points[-1], way * step * np.cross(directions[:, 2], points[-1].normal))
            if not point or (point.at < low).any() or (point.at > high).any():
                break
            points.append(point)
            if len(points) > 3 and math.dist(point.at, start.at) < step:  # it has come full circle
                return [*points, start]
    return halves[1][:0:-1] + halves[0]
