"""Reads a typed system's contacts.

A contact has up to three rows: the rate of its gap, and the components of its slip. Each row is a velocity J u + j, and
has a force, which acts as that force times J. The forces depend on which contacts are closed or stuck, so they stand
here as variables, and `dynamics/contacts` gives them their values.
"""

from collections.abc import Callable
from typing import NamedTuple

from ...model.names import choose
from ...symbolic.algebra.calculus import Derivative, substituted
from ...symbolic.algebra.terms import Term, Variables
from ...symbolic.entries import NOUNS, Entry
from ...symbolic.term_builder import DimensionedTerm
from ...symbolic.text.dimensions import ENERGY, LENGTH, NUMBER, POWER, TIME, Dimension
from ...symbolic.text.spelling import pretty
from ...translation import from_file, tr, tr_context
from ..definition.contacts import ContactTable
from ..definition.scope import Scope
from .constraints import is_linear


class Row(NamedTuple):
    """The rate of a gap, or one component of a slip."""

    velocity: Term
    gradient: list[Term]  # by each of the system's velocities
    at_rest: Term  # j, which is zero unless the surface moves
    force: Term


class Contact(NamedTuple):
    table: ContactTable
    label: str
    gap: Term | None
    given_normal: Term | None
    restitution: Term
    friction: Term
    static: Term
    normal_force: Term
    normal_row: int | None  # among the rows of all the contacts
    slip_rows: list[int]
    at: list[Term]  # x, y and z of the place where its forces are drawn, if the file gives one
    at_point: str  # the name of the point or the body that is at that place, if the file gives one

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def rows(self) -> list[int]:
        return self.slip_rows if self.normal_row is None else [self.normal_row, *self.slip_rows]


class Contacts:
    """The contacts of one kind of system, in the file's order."""

    def __init__(self, scope: Scope, d_dvelocity: list[Derivative]) -> None:
        self._scope, self._d_dvelocity, variable = scope, d_dvelocity, scope.graph.variable
        self.rows: list[Row] = []
        self.columns: dict[str, DimensionedTerm] = {}
        self.every = [self._read(table) for table in scope.definition.contacts.values()]

        # What all the contacts do together: their generalised forces, and the power that they take and give.
        touched = [any(row.gradient[i].number != 0 for row in self.rows) for i in range(len(d_dvelocity))]
        self.generalised_forces = [variable("contact force") if flag else scope.graph.zero for flag in touched]
        self.is_moving = any(row.at_rest.number != 0 for row in self.rows)
        has_friction = any(contact.slip_rows for contact in self.every)
        self.power_lost = variable("power of friction") if has_friction else scope.graph.zero
        self.power_supplied = variable("power of surfaces") if self.is_moving else scope.graph.zero
        totals = *self.generalised_forces, self.power_lost, self.power_supplied
        # A program that needs any of these takes them all as further inputs.
        self.unknowns = Variables([*scope.contact_unknowns, *(term for term in totals if term.number is None)])

    def __bool__(self) -> bool:
        return bool(self.every)

    def named(self, name: str) -> Contact:
        return next(contact for contact in self.every if contact.name == name)

    def _add_row(self, entry: Entry, velocity: Term, force: Term, if_empty: str) -> int:
        scope, gradient = self._scope, [d(velocity) for d in self._d_dvelocity]
        with entry.place():
            if not is_linear(scope, velocity, gradient):
                raise ValueError(
                    tr(
                        'it is not linear in the rates; write the velocity with its sign, as in "x_dot - R '
                        'theta_dot", or its two components as a list'
                    )
                )
            if all(part.number == 0 for part in gradient):
                raise ValueError(if_empty)
        (at_rest,) = substituted([velocity], dict.fromkeys(scope.velocity_variables, scope.graph.zero))
        self.rows.append(Row(velocity, gradient, at_rest, force))
        return len(self.rows) - 1

    def _read_gap(self, table: ContactTable) -> DimensionedTerm:
        """Without friction a gap may be an angle, and its force is then a torque."""
        entry = table.fields["gap"]
        gap = self._scope.read(
            entry,
            LENGTH if table.slips else None,
            tr_context("the subject of a message", "a gap with friction"),
            is_integrated=True,
        )
        with entry.place():
            if gap.term.depends_on(self._scope.motion_variables):
                raise ValueError(tr("a gap cannot depend on a rate; write it in constants, coordinates and t"))
        return gap

    def _read_slips(self, table: ContactTable, wanted: Dimension | None) -> tuple[list[int], Dimension | None]:
        """The rows of a contact's slip, and its dimension."""
        scope, rows = self._scope, []
        for entry, name, force_name in zip(table.slips, table.slip_names, table.friction_names, strict=True):
            slip = self.columns[name] = scope.read(
                entry, wanted, tr_context("the subject of a message", "a slip"), is_integrated=True
            )
            with entry.place():
                if slip.term.depends_on(scope.highest_derivatives):
                    raise ValueError(tr("a slip cannot hold an acceleration; write it in coordinates, rates and t"))
            message = tr('a slip is a velocity, and this holds no rate; write one like "x_dot - R theta_dot"')
            rows.append(self._add_row(entry, slip.term, scope.contact_forces[force_name], message))
            wanted = slip.dimension
        return rows, wanted

    def _read_place(self, entry: Entry | None) -> tuple[list[Term], str]:
        """Read the name of a point or a body, or a list of x, y and z."""
        if entry is None:
            return [], ""
        scope, owners = self._scope, self._scope.definition.owners
        with entry.place():
            if scope.definition.has_momenta or not (
                scope.definition.bodies or any(one.mass for one in owners.values())
            ):
                raise ValueError(
                    tr(
                        "at has no effect here, since only a mass in a system without a hamiltonian has a free-body "
                        "diagram; remove it"
                    )
                )
            if isinstance(entry.value, str):
                name = scope.definition.indexing.name_in(entry)
                name = name if name in owners else choose(NOUNS["point"], name, list(owners))
                return scope.position(name), name
        # Translators: This is the {example} of "… must be a list of {count}, like {example}".
        items = entry.items(3, tr('["x", 0, 0], or the name of a point'))
        return [
            scope.read_without_rates(item, LENGTH, tr_context("the subject of a message", "a position"))
            for item in items
        ], ""

    def _read(self, table: ContactTable) -> Contact:
        scope, fields, name = self._scope, table.fields, table.name
        normal_force, gap, given, normal_row = scope.contact_forces[f"{name}_normal"], None, None, None
        if table.has_gap:
            gap, dimension = self.columns[f"{name}_gap"] = self._read_gap(table)
            message = tr("it holds no coordinate, so it can never close; correct it, or remove it")
            normal_row = self._add_row(fields["gap"], scope.d_dt(gap), normal_force, message)
            slip_rows, _ = self._read_slips(table, LENGTH / TIME)
            force = dimension and ENERGY / dimension
        else:
            slip_rows, dimension = self._read_slips(table, None)
            force = dimension and POWER / dimension
            given = scope.read_given(
                fields["normal"], force, tr_context("the subject of a message", "the normal force")
            )
        for force_name in (f"{name}_normal", *table.friction_names):
            self.columns[force_name] = DimensionedTerm(scope.contact_forces[force_name], force)
        restitution, friction, static = (
            scope.read_given(entry, NUMBER, tr_context("the subject of a message", "a coefficient"))
            for entry in (
                fields.get("restitution"),
                fields.get("friction"),
                fields.get("static", fields.get("friction")),
            )
        )
        label = fields["label"].label() if "label" in fields else from_file(pretty(name).replace("_", " "))
        laws, place = (restitution, friction, static), self._read_place(fields.get("at"))
        return Contact(table, label, gap, given, *laws, normal_force, normal_row, slip_rows, *place)

    def rewrite(self, new: Callable[[Term], Term]) -> None:
        """Pass every term that may hold a velocity through a function."""
        self.rows = [row._replace(velocity=new(row.velocity)) for row in self.rows]
        self.columns = {name: column._replace(term=new(column.term)) for name, column in self.columns.items()}
        self.every = [
            one._replace(
                given_normal=one.given_normal and new(one.given_normal),
                restitution=new(one.restitution),
                friction=new(one.friction),
                static=new(one.static),
            )
            for one in self.every
        ]

    @property
    def gaps(self) -> list[Term]:
        return [contact.gap for contact in self.every if contact.gap]

    @property
    def laws(self) -> list[Term]:
        """The coefficients of friction and the given normal forces."""
        return [term for one in self.every for term in (one.friction, one.static, one.given_normal) if term]
