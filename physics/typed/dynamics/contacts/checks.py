"""Refuses contacts whose values, gaps or slips would give a wrong motion.

Friction is μ times a force, so with friction a gap must be a true distance and a slip a true speed. That can be checked
where a contact acts on a mass that is free to move by itself in a plane or in space, since the force on it is then
known.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from ....model import Array
from ....model.doubts import doubt
from ....numerics import seeded_random
from ....symbolic.algebra.matrices import Sparse, jacobian, sparse
from ....symbolic.algebra.terms import Term
from ....translation import tr
from ...equations import Equations
from ...equations.contacts import Contact
from ..base import PhasePoint, TypedBase

PLACES = 4  # near the start, at which each contact is checked
TRUE = 1e-6  # a factor that is this near to 1 is 1


def _coefficients(system: TypedBase, point: PhasePoint) -> list[tuple[Any, ...]]:
    """Each contact with its restitution, its two coefficients of friction and any given normal force."""
    contacts, zero = system.equations.contacts.every, system.equations.graph.zero
    terms = [term for one in contacts for term in (one.restitution, one.friction, one.static, one.given_normal or zero)]
    values = system.evaluate(terms, 0.0, *point)
    return [(contact, *values[4 * k : 4 * k + 4]) for k, contact in enumerate(contacts)]


def have_impossible_values(copies: TypedBase, point: PhasePoint) -> Any:
    """Whether `refuse_impossible_values` would refuse each of these copies."""
    flags = [
        (e < 0) | (e > 1) | (mu < 0) | (static < mu) | (n < 0) for _, e, mu, static, n in _coefficients(copies, point)
    ]
    return np.any(flags, axis=0)


def _is_never_negative(gap: Term) -> bool:
    """Whether its last operation is one such as abs, a square or a root."""
    if gap.operation == "pow" and (power := gap.operands[1].number) is not None:
        return power % 2 != 1
    return gap.operation in ("abs", "exp", "cosh") or (gap.operation == "*" and gap.operands[0] is gap.operands[1])


def refuse_impossible_values(system: TypedBase) -> None:
    equations = system.equations
    for contact, restitution, friction, static, normal in _coefficients(system, system.given_point):
        name, fields = contact.name, contact.table.fields
        if not 0 <= restitution <= 1:
            raise fields["restitution"].mistake(
                tr(
                    "the restitution of {name} is {restitution:g}; make it from 0 to 1",
                    name=name,
                    restitution=restitution,
                )
            )
        if not friction >= 0:
            raise fields["friction"].mistake(
                tr("the friction of {name} is {friction:g}; make it 0 or more", name=name, friction=friction)
            )
        if not static >= friction:
            raise fields["static"].mistake(
                tr(
                    "the static friction of {name}, {static:g}, is below its sliding friction, {friction:g}; raise "
                    "it, or lower the other",
                    name=name,
                    static=static,
                    friction=friction,
                )
            )
        if not normal >= 0:
            raise fields["normal"].mistake(
                tr("the normal force of {name} is negative at the start; put it in abs()", name=name)
            )
        if contact.gap and _is_never_negative(contact.gap):
            raise fields["gap"].mistake(
                tr(
                    "the gap of {name} cannot go below zero, so it would stop nothing; write it with its sign, as in "
                    '"x2 - x1", or take the radii from a distance',
                    name=name,
                )
            )
        if contact.gap and any(entry.depends_on(equations.scope.rates) for entry in equations.sparse_metric.entries):
            raise fields["gap"].mistake(
                tr("an impact needs a kinetic energy that is quadratic in the rates; use an event")
            )


@lru_cache(maxsize=8)
def _matrices(equations: Equations) -> tuple[Sparse, Sparse]:
    """How the centres move and then the bodies turn with each velocity; and the gradients of the contacts' rows."""
    masses, count = equations.masses, len(equations.d_du)
    motions = [equations.scope.d_dt(x) for one in masses.every.values() for x in one.position]
    motions += [rate for body in masses.bodies.values() for rate in body.omega]
    rows = [row.gradient for row in equations.contacts.rows]
    return sparse(jacobian(motions, equations.d_du), count), sparse(rows, count)


def _places_in_contact(system: TypedBase, contact: Contact) -> PhasePoint:
    """The start and a few places near it, each moved by Newton's method until the contact is closed, or else NaN."""
    equations, (q, rates, auxiliary), sizes = system.equations, system.given_point, system.start_sizes[:, None]
    assert contact.gap and contact.normal_row is not None
    offsets = (0.4 * seeded_random(len(q) + 1, PLACES)[1:] - 0.2) * (np.arange(PLACES) > 0)
    rest = [np.repeat(part[:, None], PLACES, axis=1) for part in (rates, auxiliary)]
    terms = [contact.gap, *equations.contacts.rows[contact.normal_row].gradient[: len(q)]]
    q = q[:, None] + sizes * offsets
    for _ in range(20):
        values = system.evaluate(terms, 0.0, *PhasePoint(q, *rest))
        gap, gradient = values[0], values[1:] * sizes
        length = np.linalg.norm(gradient, axis=0)
        if not (is_apart := ~(abs(gap) < 1e-9 * length)).any():
            break
        q = q - np.clip(gap / length, -3, 3) * gradient / length * sizes
    return PhasePoint(np.where(is_apart, np.nan, q), *rest)


def _forces_on_free_masses(tangents: Array, rows: Array, count: int) -> Array:
    """For a unit force on each row, the force on each of the first so many masses; or zero where that is not known."""
    lengths = np.linalg.norm(tangents, axis=0) + 1e-300
    inverse = np.linalg.pinv(tangents / lengths, 1e-10)
    forces, alone = rows / lengths @ inverse, tangents / lengths @ inverse
    found = np.zeros((count, len(rows), 3))
    for number in range(count):
        own = slice(3 * number, 3 * number + 3)
        freedoms = np.linalg.eigvalsh(alone[own, own])  # 1 for a motion that it can make alone, and 0 for one it cannot
        is_plain = (abs(freedoms - freedoms.round()) < TRUE).all()
        if is_plain and freedoms.sum() > max(len(rows), 2) - 0.5:
            found[number] = forces[:, own]
    return found


def _refuse_factors(contact: Contact, forces: Array) -> None:
    """`forces` are those on one mass, for a unit of the normal force and then of each component of friction."""
    (normal, *frictions), name = forces, contact.name
    if abs((factor := np.linalg.norm(normal)) - 1) > TRUE:
        raise contact.table.fields["gap"].mistake(
            tr(
                "the gap of {name} is {factor:.6g} times the true distance where it closes, so its friction would be "
                "wrong; divide it by that factor, as (z - x tan(alpha)) cos(alpha) does for a slope",
                name=name,
                factor=factor,
            )
        )
    for number, (entry, friction) in enumerate(zip(contact.table.slips, frictions, strict=True)):
        along = friction - normal * (friction @ normal)
        if abs((factor := np.linalg.norm(along)) - 1) > TRUE:
            raise entry.mistake(
                tr(
                    "the slip of {name} is {factor:.6g} times the true speed along the surface, so its friction would "
                    "be wrong; write the velocity's component along it, like x_dot cos(alpha) + z_dot sin(alpha)",
                    name=name,
                    factor=factor,
                )
            )
        if abs(share := friction @ normal) > TRUE:
            raise entry.mistake(
                tr(
                    "the slip of {name} holds {share:.6g} times the rate of its gap, so friction would not act along "
                    "the surface; write the velocity's component along it, like x_dot cos(alpha) + z_dot sin(alpha)",
                    name=name,
                    share=share,
                )
            )
        if number and abs(friction @ frictions[0]) > TRUE:
            raise entry.mistake(tr("the two slips of {name} are not at right angles; give two that are", name=name))


def _warn_of_far_side(system: TypedBase, contact: Contact, mass: str, tangents: Array, rows: Array) -> None:
    """A wrong sign in the slip of a ball or a wheel puts its friction on the side that is away from the surface."""
    equations = system.equations
    every, bodies = list(equations.masses.every), list(equations.masses.bodies)
    if mass not in bodies or equations.definition.bodies[mass].solid not in ("sphere", "cylinder"):
        return  # a ring or a shell may be touched from inside
    (radius,) = system.evaluate_at_start(equations.masses.bodies[mass].sizes["radius"])
    lengths = np.linalg.norm(tangents, axis=0) + 1e-300
    loads = (rows / lengths @ np.linalg.pinv(tangents / lengths, 1e-10)).reshape(len(rows), -1, 3)
    (normal, *frictions), (_, *torques) = loads[:, every.index(mass)], loads[:, len(every) + bodies.index(mass)]
    for entry, friction, torque in zip(contact.table.slips, frictions, torques, strict=True):
        if abs(np.cross(friction, torque) @ normal - radius) < TRUE * radius:
            with entry.place():
                doubt(
                    tr(
                        "the slip of {name} is that of the side of {mass} that is away from the surface, so friction "
                        "turns it the wrong way; change the sign of the term with its spin",
                        name=contact.name,
                        mass=mass,
                    )
                )


@np.errstate(all="ignore")
def refuse_false_distances(system: TypedBase) -> None:
    equations, count = system.equations, len(system.equations.masses.every)
    if not count or equations.definition.has_momenta:
        return
    for contact in (one for one in equations.contacts.every if one.gap and one.slip_rows):
        places = _places_in_contact(system, contact)
        for tangents, rows in zip(
            *(system.evaluate_matrix(one, 0.0, places) for one in _matrices(equations)), strict=True
        ):
            if np.isfinite(tangents).all() and np.isfinite(rows[contact.rows]).all():
                forces = _forces_on_free_masses(tangents, rows[contact.rows], count)
                strengths = np.linalg.norm(forces[:, 0], axis=1)
                if strengths.max() > TRUE:
                    _refuse_factors(contact, forces[strengths.argmax()])
                    mass = list(equations.masses.every)[strengths.argmax()]
                    _warn_of_far_side(system, contact, mass, tangents, rows[contact.rows])
