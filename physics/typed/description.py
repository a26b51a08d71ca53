"""What the file of a typed system defines, in the form in which `interface.py` offers it to the scenes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

from ..symbolic.algebra.terms import Term
from ..symbolic.entries import Entry
from ..symbolic.term_builder import DimensionedTerm
from ..symbolic.text.dimensions import Dimension
from ..symbolic.text.spelling import canonical
from . import derivation
from .dynamics.system import Typed


class Expression(NamedTuple):
    """An expression of the file, which has been read and checked. `evaluate` gives its values."""

    term: Term  # only the physics looks inside it
    dimension: Dimension | None  # None if the file has no units
    depends_on_coordinates: bool
    changes: bool  # whether it depends on the time, the coordinates or the rates

    @property
    def unit(self) -> str:
        """Its SI unit, or "" if it has none."""
        return self.dimension.unit if self.dimension else ""


class PointDescription(NamedTuple):
    """One entry of the `points` table, or the centre of a body."""

    position: list[Expression]  # x, y and z
    family: str  # the same for all the points of one indexed key, and otherwise its own
    body: str = ""  # the body in which it is fixed, if any

    @property
    def is_movable(self) -> bool:
        """Whether a change of the coordinates can move it."""
        return any(component.depends_on_coordinates for component in self.position)


class BodyDescription(NamedTuple):
    """One entry of the `bodies` table. Its centre is among the points."""

    mass: Expression
    moments: list[Expression]  # the principal ones
    solid: str  # "" if the file gives only its inertia
    sizes: dict[str, list[Expression]]  # "radius", "length" or a box's "size"
    axis: list[Expression]  # the solid's axis of symmetry, along the body's own axes
    axes: list[Expression]  # x, y and z in the room of the body's first axis, and then of the other two
    omega: list[Expression]  # in the room
    angular_momentum: list[Expression]  # about its centre
    last_turn: tuple[int, Expression] | None  # the number of that turn's axis, and its angle


class ContactDescription(NamedTuple):
    """One entry of the `contacts` table."""

    label: str
    family: str  # as for a point
    events: dict[str, str]  # the name of each event that it brings, keyed by its verb
    columns: list[str]
    friction_columns: list[str]  # none, if it is smooth
    has_static_friction: bool  # whether that is given apart from the sliding friction
    may_make_heat: bool


class PredictionFormula(NamedTuple):
    """One entry of the `predictions` table."""

    expression: Expression | None  # None if it is only measured
    label: str
    unit: str  # SI
    is_measured: bool  # whether a measurement of the motion tests it


class Ranges(NamedTuple):
    """The variables that a curve or a surface runs over. Each is driven by a fraction that goes from 0 to 1."""

    variables: dict[str, DimensionedTerm]
    fractions: list[Term]


class Description:
    """What the file of one kind of typed system defines."""

    def __init__(self, kind: type[Typed]) -> None:
        self._kind, self._equations = kind, kind.equations
        self._definition, self._scope = kind.equations.definition, kind.equations.scope

    # Names, each in the file's order

    @property
    def coordinates(self) -> list[str]:
        """The generalised coordinates. For each there are the columns NAME, NAME_dot and p_NAME."""
        return self._equations.coordinate_names

    @property
    def constants(self) -> list[str]:
        return list(self._definition.constants)

    @property
    def rates(self) -> list[str]:
        """The parameter that starts each coordinate moving, its rate or its momentum; and then each free body's ω."""
        return self._equations.rate_names

    @property
    def variables(self) -> list[str]:
        return list(self._definition.variables)

    @property
    def constraints(self) -> dict[str, str]:
        """The family of each constraint, keyed by its name. Each has the column NAME_force."""
        return {one.name: _family(one.entry, one.name) for one in self._equations.constraints}

    @property
    def constraint_labels(self) -> dict[str, str]:
        """The label of each constraint's force, if the file gives one, keyed by the constraint's name."""
        typed = self._definition.constraints
        return {name: fields["label"].label() for name, fields in typed.items() if "label" in fields}

    @cached_property
    def contacts(self) -> dict[str, ContactDescription]:
        return {
            one.name: ContactDescription(
                label=one.label,
                family=_family(one.table.entry, one.name),
                events=one.table.events,
                columns=one.table.column_names,
                friction_columns=one.table.friction_names,
                has_static_friction=one.static is not one.friction,
                may_make_heat=bool(one.slip_rows) or one.restitution.number != 1,
            )
            for one in self._equations.contacts.every
        }

    @property
    def bookkeeping_columns(self) -> list[str]:
        """The quaternions of free bodies, which mean little to a class."""
        return [part.name for quaternion in self._scope.quaternions.values() for part in quaternion]

    @property
    def is_chain(self) -> bool:
        """Whether all the coordinates are of one indexed family."""
        entries = [(name, start.entry) for name, start in self._definition.coordinates.items()]
        stems = {name.rstrip("0123456789") for name, _ in entries}
        return len(stems) == 1 and any(entry.indices for _, entry in entries)

    @property
    def definitions(self) -> list[str]:
        """The names in the `define` table that are columns."""
        return list(self._definition.definition_columns)

    @property
    def featured_parameters(self) -> list[str]:
        """The parameters to which the file gives a label or the range of a slider."""
        declared = self._definition.constants | self._definition.coordinates | self._definition.variables
        featured = [
            name for name, given in declared.items() if (given.slider or given.label) and not given.entry.indices
        ]
        return [name for name in featured if self._kind.parameter(name).has_slider]

    # Points

    @cached_property
    def points(self) -> dict[str, PointDescription]:
        """The points, and then the centres of the bodies."""
        return {
            name: PointDescription(
                self._expressions(self._scope.position(name)), _family(owner.entry, name), getattr(owner, "body", "")
            )
            for name, owner in self._definition.owners.items()
        }

    @cached_property
    def bodies(self) -> dict[str, BodyDescription]:
        found = {}
        for name, body in self._equations.masses.bodies.items():
            typed, expressions = self._definition.bodies[name], self._expressions
            found[name] = BodyDescription(
                mass=expressions([body.mass])[0],
                moments=expressions(body.moments),
                solid=typed.solid,
                sizes={key: expressions(terms) for key, terms in body.sizes.items()},
                axis=expressions(body.axis),
                axes=expressions(component for axis in body.attitude for component in axis),
                omega=expressions(body.omega),
                angular_momentum=expressions(body.angular_momentum),
                last_turn=(typed.turns[-1].axis, self.read(typed.turns[-1].angle)) if typed.turns else None,
            )
        return found

    @property
    def has_reactions(self) -> bool:
        """Whether its particles have a `constraint_force`."""
        return bool(self._equations.particles) and not self._definition.has_momenta

    @property
    def has_contact_points(self) -> bool:
        """Whether `contact_points` can tell where its contacts touch."""
        return bool(self._definition.owners) and not self._definition.has_momenta

    @property
    def has_free_bodies(self) -> bool:
        """Whether the forces on its masses can be told apart, for `free_bodies` and the like."""
        return bool(self._equations.masses.every) and not self._definition.has_momenta

    @property
    def particles(self) -> list[str]:
        """The points that have a mass."""
        return list(self._equations.particles)

    @property
    def point_columns(self) -> list[str]:
        """The columns that hold the points' x, y and z."""
        return list(self._definition.components)

    @property
    def length_unit(self) -> str:
        """The unit of the points' positions, which is "" if the file has no units."""
        return "m" if any(column.unit == "J" for column in self._kind.columns.values()) else ""

    @property
    def origin(self) -> list[Expression]:
        """The position (0, 0, 0)."""
        return [self._expression(DimensionedTerm(self._scope.graph.zero, None))] * 3

    # Forces

    @property
    def has_dissipation(self) -> bool:
        """Whether the file gives Rayleigh's dissipation function, even as zero."""
        return "dissipation" in self._definition.energies

    @property
    def has_drag(self) -> bool:
        """Whether the dissipation function is other than zero."""
        return self._equations.dissipation.number != 0

    @property
    def may_have_velocity_dependent_force(self) -> bool:
        """Whether L may hold a force that depends on the rates, such as a magnetic or a Coriolis force."""
        return self._equations.may_have_velocity_dependent_force

    # Theory

    @property
    def predictions(self) -> dict[str, PredictionFormula]:
        found = {}
        for name, prediction in self._kind.user_predictions.items():
            expression, formula = prediction.term and self._expressions([prediction.term])[0], prediction.formula
            found[name] = PredictionFormula(expression, formula.label, formula.unit, bool(prediction.measure))
        return found

    @property
    def derivation_steps(self) -> dict[str, str]:
        """The title of each step of the derivation, keyed by the step's name."""
        return derivation.steps(self._equations)

    # The tables that the scenes read for themselves

    @property
    def table(self) -> Mapping[str, Any]:
        """The whole [system] table, as plain data."""
        return self._definition.table

    def entry(self, key: Literal["draw", "plots", "show", "colours", "frame"]) -> Entry:
        """One key of the [system] table. If the file lacks it, the entry is an empty table."""
        return self._definition.entry(key)

    def indexed(self, entry: Entry, kind: str, limit: int, proper: Callable[[str], str]) -> dict[str, Entry]:
        """As `Entry.table`, with a key such as "spring[j]" repeated for each value of its index."""
        return self._definition.indexing.table(entry, kind, limit, proper)

    def name_in(self, entry: Entry) -> str:
        """The canonical name that an entry's text gives, such as ball3 for "ball[i + 1]"."""
        return self._definition.indexing.name_in(entry)

    def read(
        self, entry: Entry, wanted: Dimension | None = None, role: str = "", ranges: Ranges | None = None
    ) -> Expression:
        """Read an expression in the system's names. If it lacks the `wanted` dimension, the error calls it `role`."""
        return self._expression(self._scope.read(entry, wanted, role, ranges.variables if ranges else {}))

    def read_ranges(self, entry: Entry) -> Ranges:
        """Read a table such as { u = [0, "R"], v = [0, "2 pi"] }. The second range may use the first variable."""
        ranges = Ranges({}, [])
        for name, ends in entry.named("range", 2).items():
            low, high = (self.read(end, ranges=ranges) for end in ends.items(2, '[0, "2 pi"]'))
            fraction = self._scope.graph.variable(name)
            # An end that is a plain number fits any dimension, so it says nothing about the variable's.
            telling = [end.dimension for end in (high, low) if end.term.depends_on(self._scope.named_variables)]
            value = low.term + (high.term - low.term) * fraction
            ranges.variables[name] = DimensionedTerm(value, telling[0] if telling else None)
            ranges.fractions.append(fraction)
        return ranges

    def only_when(self, entry: Entry, expressions: Sequence[Expression]) -> list[Expression]:
        """The same expressions, with no value while the comparison in this entry is false."""
        from .theory.user_predictions import read_condition

        condition, graph = read_condition(self._scope, entry, {}), self._scope.graph
        sign = graph.apply("sign", condition.difference)
        below, level, above = (float(condition.holds(side)) for side in (-1, 0, 1))
        truth = level + (above - below) / 2 * sign + ((above + below) / 2 - level) * abs(sign)
        factor = (2 * truth - 1) ** 0.5
        return [self._expression(DimensionedTerm(one.term * factor, one.dimension)) for one in expressions]

    def is_fixed_in_space(self, expression: Expression) -> bool:
        """Whether it changes with nothing but the coordinates x, y and z."""
        others = [part for part in self._scope.changing if part.name not in ("x", "y", "z")]
        return not expression.term.depends_on(others)

    def _expression(self, value: DimensionedTerm) -> Expression:
        term, scope = value.term, self._scope
        return Expression(term, value.dimension, term.depends_on(scope.coordinates), term.depends_on(scope.changing))

    def _expressions(self, terms: Iterable[Term]) -> list[Expression]:
        return [self._expression(DimensionedTerm(term, None)) for term in terms]


def _family(entry: Entry, name: str) -> str:
    """The name without its subscript, if its key is indexed."""
    return canonical(str(entry.keys[1]).partition("[")[0]) if entry.indices else name


@lru_cache(maxsize=32)
def describe(kind: type[Typed]) -> Description:
    return Description(kind)
