"""The names that stand for terms: a system's definitions, and the places and the spins of its points and bodies."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ...symbolic.algebra.matrices import Matrix
from ...symbolic.algebra.terms import Term
from ...symbolic.entries import Entry
from ...symbolic.term_builder import DimensionedTerm
from ...symbolic.text.dimensions import ANGLE, LENGTH, TIME, Dimension
from ...translation import tr_context
from . import kinematics, names
from .state_variables import StateVariables
from .system_table import Definition


class TypedFormula(NamedTuple):
    """An expression in the file."""

    entry: Entry
    wanted: Dimension | None = None
    role: str = ""  # what a message calls it


class DerivedFormula(NamedTuple):
    """A term that follows from other names, as a body's ω does from its turns."""

    entry: Entry  # where a mistake in it is marked
    build: Callable[[StateVariables], DimensionedTerm]
    uses: Sequence[str]


Formulas = dict[str, TypedFormula | DerivedFormula]


def angle_names(definition: Definition, body: str) -> list[str]:
    """Names for the angles of a body's turns. They have spaces, so no expression can use them."""
    return [f"turn {number + 1} of {body}" for number in range(len(definition.bodies[body].turns))]


def _offset_names(point: str) -> list[str]:
    return [f"{axis} of {point} in its body" for axis in "xyz"]


def _turns(scope: StateVariables, body: str) -> list[tuple[int, Term]]:
    axes = [turn.axis for turn in scope.definition.bodies[body].turns]
    return list(zip(axes, scope.vector(angle_names(scope.definition, body)), strict=True))


def attitude(scope: StateVariables, body: str) -> Matrix:
    """The body's three axes, each as a vector in the room."""
    if body in scope.quaternions:
        return kinematics.attitude_of_quaternion(scope.quaternions[body])
    return kinematics.attitude_after(scope.graph, _turns(scope, body))


def _on_body(scope: StateVariables, point: str, axis: int) -> DimensionedTerm:
    body = scope.definition.points[point].body
    offset = kinematics.to_room(attitude(scope, body), scope.vector(_offset_names(point)))
    return DimensionedTerm(scope.position(body)[axis] + offset[axis], LENGTH if scope.has_units else None)


def _positions(definition: Definition) -> Formulas:
    formulas: Formulas = {}
    for name, (point, axis, entry) in definition.components.items():
        formulas[name] = TypedFormula(entry, LENGTH, tr_context("the subject of a message", "a position"))
        if body := point in definition.points and definition.points[point].body:
            offsets, index = _offset_names(point), "xyz".index(axis)
            formulas[offsets[index]] = formulas[name]
            uses = [*offsets, *(f"{body}_{k}" for k in "xyz"), *angle_names(definition, body)]
            formulas[name] = DerivedFormula(entry, partial(_on_body, point=point, axis=index), uses)
    return formulas


def _spin(scope: StateVariables, body: str, axis: int, in_room: bool) -> DimensionedTerm:
    if body in scope.quaternions:
        omega = kinematics.to_body(attitude(scope, body), scope.vector(names.spin_names(body)))
    else:
        turns, spin = _turns(scope, body), kinematics.spin_in_room if in_room else kinematics.spin_in_body
        omega = spin(scope.graph, turns, [scope.d_dt(angle) for _, angle in turns])
    return DimensionedTerm(omega[axis], ANGLE / TIME if scope.has_units else None)


def _spins(definition: Definition) -> Formulas:
    formulas: Formulas = {}
    for name, body in definition.bodies.items():
        angles = angle_names(definition, name)
        for key, turn in zip(angles, body.turns, strict=True):
            formulas[key] = TypedFormula(turn.angle, ANGLE, tr_context("the subject of a message", "an angle"))
        for in_room, components in ((True, names.spin_names(name)), (False, names.own_spin_names(name))):
            for axis, component in enumerate(() if in_room and body.is_free else components):
                build = partial(_spin, body=name, axis=axis, in_room=in_room)
                formulas[component] = DerivedFormula(body.entry, build, angles)
    return formulas


def formulas_of(definition: Definition) -> Formulas:
    formulas: Formulas = {name: TypedFormula(entry) for name, entry in definition.definitions.items()}
    return formulas | _positions(definition) | _spins(definition)
