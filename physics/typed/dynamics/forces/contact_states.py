"""Tells whether a contact rolls, how near it is to slipping, and whether the equations determine its forces."""

from enum import Enum

import numpy as np

from ....model import Array, Rows
from ....solver.scales import scales
from ...equations.contacts import Contact
from ..base import TypedBase
from ..contacts.coulomb import pseudo_inverse
from ..contacts.smooth import contacts_of
from ..contacts.snapshot import Snapshot
from ..contacts.status import OPEN, STUCK
from .pose import SLIGHT, Pose
from .touches import Touches

NUDGE = 1e-3  # rad, by which a body is turned on to see if another of its points then touches


class ContactState(Enum):
    OPEN = "open"
    CLOSED = "closed"  # it has no friction, and nothing slides along it
    SLIDING = "sliding"
    STUCK = "stuck"
    ROLLING = "rolling"


def _least_rates(system: TypedBase) -> Array:
    """The size below which each rate is only rounding."""
    return np.asarray(1e-9 * system.point_of(scales(system).sizes).rates)


def _rates(system: TypedBase, now: Rows) -> Array:
    rates = system.phase_point(now).rates
    return np.where(abs(rates) > _least_rates(system), rates, 0)


def _point_on_body(system: TypedBase, contact: Contact, body: str, now: Rows) -> Array:
    """Where a contact acts on a body, along the body's own axes."""
    pose, attitude = Pose(system, now), system.equations.masses.bodies[body].attitude
    arms = [one.at - pose.place(body) for one in Touches(pose).of(contact) if one.mass == body]
    axes = system.evaluate_rows([component for axis in attitude for component in axis], now).reshape(3, 3)
    return np.asarray(axes @ sum(arms, np.zeros(3)))


def _rolls_on_a_body(system: TypedBase, contact: Contact, now: Rows) -> bool | None:
    """Whether the point of contact moves over a body, as on a wheel but not at a pivot; or None if it is on no body."""
    equations, pose = system.equations, Pose(system, now)
    bodies = [one.mass for one in Touches(pose).of(contact) if one.mass in pose.terms.bodies]
    quaternions = (part for quaternion in equations.scope.quaternions.values() for part in quaternion)
    positions = [equations.scope.t, *equations.scope.coordinates, *quaternions]
    changes = system.evaluate_rows([equations.scope.d_dt(part) for part in positions], now)
    for body in bodies:
        if spin := np.linalg.norm(pose.turnings(body) @ _rates(system, now)):
            steps = zip(positions, (changes * NUDGE / spin).tolist(), strict=True)
            later = {**now, **{part.name: now[part.name] + step for part, step in steps}}
            first, second = (_point_on_body(system, contact, body, moment) for moment in (now, later))
            if np.linalg.norm(second - first) > 0.02 * NUDGE * np.linalg.norm(first) + SLIGHT**2 * pose.size:
                return True
    return False if bodies else None


def _rolls(system: TypedBase, contact: Contact, now: Rows) -> bool:
    """With no body to look at, it rolls if its slip has a fixed radius times the rate of an angle that is turning."""
    equations = system.equations
    if equations.masses.bodies and (found := _rolls_on_a_body(system, contact, now)) is not None:
        return found
    is_turning = equations.is_angle & (_rates(system, now)[: len(equations.is_angle)] != 0)
    radii = (equations.contacts.rows[row].gradient[k] for row in contact.slip_rows for k in np.flatnonzero(is_turning))
    return any(radius.number != 0 and not radius.depends_on(equations.scope.changing) for radius in radii)


def _slides_smoothly(system: TypedBase, contact: Contact, now: Rows) -> bool:
    """Whether the masses at a contact without friction move along it."""
    if not system.equations.definition.owners or system.equations.definition.has_momenta:
        return False
    pose, rates = Pose(system, now), _rates(system, now)
    if not (touches := Touches(pose).of(contact)):
        return False
    velocities = [pose.motions(one.mass, one.at) @ rates for one in touches[:2]]
    along = np.cross(velocities[0] - sum(velocities[1:]), touches[0].forces[0])
    return bool(np.linalg.norm(along) > SLIGHT * np.linalg.norm(velocities[0]) * np.linalg.norm(touches[0].forces[0]))


@np.errstate(all="ignore")
def contact_state(system: TypedBase, name: str, now: Rows) -> ContactState:
    contact, state = system.equations.contacts.named(name), round(now[f"{name}_state"])
    if state == OPEN:
        return ContactState.OPEN
    if state == STUCK:
        return ContactState.ROLLING if _rolls(system, contact, now) else ContactState.STUCK
    return ContactState.SLIDING if contact.slip_rows or _slides_smoothly(system, contact, now) else ContactState.CLOSED


def friction_and_limits(system: TypedBase, name: str, rows: Rows) -> Array:
    """The size of a contact's friction, μ N for its static friction, and μ N for its sliding friction (N)."""
    contact = system.equations.contacts.named(name)
    size = np.sqrt(sum(rows[column] ** 2 for column in contact.table.friction_names))
    limits = system.evaluate_rows([contact.static, contact.friction], rows) * rows[f"{name}_normal"]
    return np.array([size, *limits])


@np.errstate(all="ignore")
def undetermined_contacts(system: TypedBase, now: Rows) -> list[str]:
    """The contacts whose forces could be other than they are, with just the same motion."""
    contacts = system.equations.contacts.every
    owners: dict[int, int] = {}  # the contact of each row whose force comes from the equations
    for number, contact in enumerate(contacts):
        state = round(now[f"{contact.name}_state"])
        rows = contact.rows if state == STUCK else contact.rows[:1] if state != OPEN and contact.gap else []
        owners |= dict.fromkeys(rows, number)
    if not owners:
        return []
    snapshot = Snapshot(contacts_of(system).setting, now["t"], np.concatenate(system.phase_point(now)))
    roots = np.sqrt([snapshot.masses[number] for number in owners.values()])
    _, null_space = pseudo_inverse(roots[:, None] * snapshot.responses[np.ix_(list(owners), list(owners))] * roots)
    is_free = (abs(null_space) > SLIGHT).any(axis=0)
    return list(dict.fromkeys(contacts[number].name for number in np.array(list(owners.values()))[is_free]))
