"""Finds on which masses each contact acts, in which directions, and at which point.

A contact has a row for its gap and for each component of its slip. `Pose.spread` gives the force and the torque on
each mass for a unit of each row's force. The point of action is where the lines of those forces meet.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ....model import Array
from ....symbolic.algebra.matrices import sparse
from ...equations import Equations
from ...equations.contacts import Contact
from .pose import SLIGHT, Pose, cross_matrix, pose_terms


class Touch(NamedTuple):
    """How one contact acts on one mass. The arrays have a row for each of the contact's `rows`."""

    mass: str
    at: Array  # m
    forces: Array  # for a unit force on each row
    torques: Array  # about the centre of the mass
    is_on_surface: bool  # if not, the point is only known to lie on the normal's line, and `at` is abreast the centre


class _Terms:
    def __init__(self, equations: Equations) -> None:
        terms, contacts, stated = pose_terms(equations), equations.contacts, []
        for table in (contact.table for contact in contacts.every):
            for entry in [table.fields["gap"]] if table.has_gap else []:
                stated.append(terms.gradient(terms.cartesian.scope.read(entry).term))
            stated += [terms.gradient(terms.cartesian.scope.read(slip).term, by_rates=True) for slip in table.slips]
        self.stated = sparse(stated, len(terms.places))
        self.rows = sparse([row.gradient for row in contacts.rows], len(equations.d_du))


_terms_of = lru_cache(maxsize=4)(_Terms)


class Touches:
    """The contacts of a system at one moment, whether they are closed or not."""

    def __init__(self, pose: Pose) -> None:
        self.pose, self._terms = pose, _terms_of(pose.system.equations)
        self.rows = pose.matrix(self._terms.rows)  # J

    @cached_property
    def _spread(self) -> tuple[Array, Array]:
        return self.pose.spread(self.rows, self.pose.matrix(self._terms.stated))

    def _on(self, mass: str, rows: list[int]) -> Touch:
        """A force that is stated on one point of a body acts just there."""
        pose, (forces, torques) = self.pose, (part[rows] for part in self._spread)
        centre, own = pose.place(mass), [k for k, bearer in enumerate(pose.terms.bearers) if bearer == mass]
        total, moments = forces[:, own].sum(axis=1), np.zeros((len(rows), 3))
        if mass not in pose.terms.bodies:
            return Touch(mass, centre, total, moments, False)
        further, strengths = torques[:, pose.terms.bodies.index(mass)], abs(forces[:, own]).max(axis=(0, 2))
        moments = further + sum(forces[:, k] @ cross_matrix(pose.places[k] - centre).T for k in own)
        if pose.is_couple(total, moments):
            return Touch(mass, centre, 0 * total, moments, False)
        pushed = [k for k, strength in zip(own, strengths, strict=True) if strength > SLIGHT * strengths.max()]
        if len(pushed) == 1 and pushed != own[:1] and abs(further).max() <= SLIGHT * pose.size * strengths.max():
            return Touch(mass, pose.places[pushed[0]], total, moments, True)
        arm, fixed = pose.arm(mass, total, moments)
        return Touch(mass, centre + arm, total, moments, len(rows) > 1 and bool(total[0] @ fixed @ total[0] > 0.5))

    def _does_the_same_work(self, touches: list[Touch], rows: list[int]) -> bool:
        pose = self.pose
        parts = [one.forces @ pose.motions(one.mass, pose.place(one.mass)) for one in touches]
        parts += [one.torques @ pose.turnings(one.mass) for one in touches]
        misses, sizes = abs(np.sum(parts, axis=0) - self.rows[rows]), np.abs(parts).max(axis=(0, 2))
        return bool((misses.max(axis=1) <= SLIGHT * sizes).all())

    def _equal_and_opposite(self, pair: list[Touch], rows: list[int]) -> list[Touch]:
        """Virtual work misses the force across a mass's path, as on a sliding wedge. Newton's third law gives it."""
        first, second = pair
        is_stronger = np.linalg.norm(first.forces, axis=1) >= np.linalg.norm(second.forces, axis=1)
        forces = np.where(is_stronger[:, None], first.forces, -second.forces)
        opposite = [first._replace(forces=forces), second._replace(forces=-forces)]
        return opposite if self._does_the_same_work(opposite, rows) else pair

    def _at_given_place(self, contact: Contact, found: list[Touch]) -> list[Touch]:
        """If `at` names a mass that the forces seem to miss, they act on it alone, provided that does the same work."""
        pose, at = self.pose, self.pose.system.evaluate_rows(contact.at, self.pose.now)
        mass = pose.terms.bearers[pose.terms.targets.index(contact.at_point)] if contact.at_point else ""
        if not mass and len(found) == 1:
            mass = found[0].mass
        if mass and not any(one.mass == mass and one.forces.any() for one in found):
            forces = self.rows[contact.rows] @ np.linalg.pinv(pose.motions(mass, at), 1e-10)
            alone = [Touch(mass, at, forces, forces @ cross_matrix(at - pose.place(mass)).T, False)]
            found = alone if self._does_the_same_work(alone, contact.rows) else found
        return [one._replace(at=at, is_on_surface=bool((at != pose.place(one.mass)).any())) for one in found]

    def of(self, contact: Contact) -> list[Touch]:
        """How a contact acts on each mass that it acts on at all."""
        pose, (forces, torques) = self.pose, (abs(part[contact.rows]).max(axis=(0, 2)) for part in self._spread)
        strengths = np.append(forces, torques / pose.size)
        pairs = zip([*pose.terms.bearers, *pose.terms.bodies], strengths, strict=True)
        masses = dict.fromkeys(mass for mass, strength in pairs if mass and strength > SLIGHT * strengths.max())
        found = [self._on(mass, contact.rows) for mass in masses]
        if len(found) == 2:
            found = self._equal_and_opposite(found, contact.rows)
        return self._at_given_place(contact, found) if contact.at else found
