"""Holds a typed system's values, and evaluates any of its terms with them."""

import re
from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self, cast

import numpy as np

from ...model import Array, Rows, System
from ...model.names import keyed, spelling, unknown
from ...model.parameters import Auto, Parameter
from ...symbolic.algebra.code import BoundCode
from ...symbolic.algebra.matrices import Sparse
from ...symbolic.algebra.terms import Term, Variables
from ...symbolic.entries import NOUNS
from ...symbolic.text.spelling import canonical, rate_of, split_rate, suggestion
from ..equations import Equations
from ..equations.numerical import Geometry, dense
from ..equations.programs import Program, Programs

CHUNK = 2048  # moments that are evaluated at once, so that the intermediate arrays fit in the processor's cache
MAX_BOUND = 500  # programs that a system keeps with its constants, of which each mode has a few
NO_SIDES = np.empty(0)


class PhasePoint(NamedTuple):
    """A state without its running totals. For many moments, each part has a column for every moment."""

    coordinates: Array
    rates: Array  # q̇ and the ω of each free body, or with a Hamiltonian, the momenta
    auxiliary: Array  # the quaternions of free bodies, the variables, the counts of events, and the contacts' states


class TypedBase(System):
    """The part of `Typed` that the other modules here need, kept apart so that they need not import the whole.

    Its parameters are kept in a dict, because a constant called `lambda` or `name` could not be a dataclass's field.
    """

    title: ClassVar[str]
    equations: ClassVar[Equations]
    programs: ClassVar[Programs]
    declared: ClassVar[dict[str, Parameter]]  # the parameters: the constants, and the starts
    defaults: ClassVar[dict[str, float]]  # the file's own value for each parameter
    file_sizes: ClassVar[Array]  # a guess at each coordinate's size, from the file alone
    source: ClassVar[str]  # the title and the table as JSON, which is equal for equal definitions
    as_typed: ClassVar[Any] = None  # the system with the file's own values, once its start has been worked out
    _values: dict[str, float]
    copied_from: "TypedBase | None" = None  # for an object that stands for many copies, the system that they vary

    def __new__(cls, /, **values: Any) -> Self:
        """The system is made here and not in `__init__`, since another value of a size such as N has another class."""
        kind = cls.kind_for(values)
        return kind.as_typed if kind.as_typed and not values else kind._made(kind.defaults, values)

    def __init__(self, /, **values: Any) -> None:
        pass

    @classmethod
    def _made(cls, before: Mapping[str, float], changes: Mapping[str, Any]) -> Self:
        given = keyed(changes, "parameter", cls.proper)
        checked = {name: cls.declared[name].checked(name, value) for name, value in given.items()}
        system = cls.restored({**before, **checked})
        system._values.update(system.worked_out_starts(checked))
        system.settle()
        return system

    @classmethod
    def restored(cls, values: Mapping[str, Any]) -> Self:
        """The system that had just these `values`. Nothing is worked out again, so it is the same to the last digit."""
        system = object.__new__(cls)
        vars(system).update(_values=dict(values), _cache={})
        return system

    @abstractmethod
    def worked_out_starts(self, moved: Collection[str]) -> dict[str, float]:
        """The starts that follow from formulas and constraints, now that these parameters have been given values."""

    @property
    def values(self) -> Mapping[str, float]:
        return self._values

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and (proper := self.spelling(name, self.declared)):
            return self._values[proper]
        raise AttributeError(f"the {self.name} has no parameter or attribute {name!r}")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a system is frozen; make another with changed({name}=…)")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TypedBase) and (self.source, self._values) == (other.source, other._values)

    def __hash__(self) -> int:
        return hash((self.source, *self._values.values()))

    def __repr__(self) -> str:
        return f"<{self.title}: {', '.join(f'{name}={value:g}' for name, value in self._values.items())}>"

    def changed(self, /, **values: Any) -> Self:
        kind = self.kind_for(values)
        if kind is type(self):
            return self._made(self._values, values) if values else self
        # What the user has changed is carried over, where the other kind has it too.
        kept = {name: value for name, value in self._values.items() if name in kind.defaults}
        kept = {
            name: value for name, value in kept.items() if value != self.defaults[name] and not isinstance(value, Auto)
        }
        return kind._made(kind.defaults | kept, values)

    def with_arrays(self, differing: Mapping[str, Array]) -> Self:
        """One object that stands for many copies, with an array in place of each of these values. It is not checked."""
        copies = object.__new__(type(self))
        vars(copies).update(_values={**self._values, **differing}, _cache={}, copied_from=self)
        return copies

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:  # type: ignore[override]
        return cls.declared

    @classmethod
    def starts(cls) -> list[str]:
        return [name for name, parameter in cls.declared.items() if parameter.start]

    @classmethod
    def spelling(cls, name: object, valid: Iterable[str]) -> str | None:
        """The valid name that this one means, or None.

        Case matters in the user's own names, since m and M may differ. `theta0` means the start of `theta`, unless
        the user has given that name another meaning.
        """
        options, equations = list(valid), cls.equations
        typed = canonical(re.sub(r"\[(\d+)\]", r"\1", str(name)[:200]))  # x[3] is x3
        if typed in options:
            return typed
        provided = *equations.momentum_columns, *equations.energy_columns, *equations.total_columns
        user_names = equations.scope.meanings.keys() - {"t", *provided}
        stem, order = split_rate(typed)
        if stem.endswith("0") and typed not in user_names:
            start = rate_of(stem.removesuffix("0").removesuffix("_"), order)
            if start in options and start in cls.starts():
                return start
        built_in = [option for option in options if split_rate(option.removeprefix("p_"))[0] not in user_names]
        return spelling(name, built_in)

    @classmethod
    def proper(cls, name: str) -> str:
        """The proper name of the parameter that this one means. A name that means none is refused."""
        found = name if name in cls.declared else cls.spelling(name, cls.declared)
        if found is None:
            meant = suggestion(canonical(name[:200]), cls.declared, ())
            raise unknown(
                NOUNS["parameter"], name, cls.declared, meant if meant in cls.declared else "", owner=cls.name
            )
        return found

    @classmethod
    def parameter(cls, name: str) -> Parameter:
        return cls.declared[cls.proper(name)]

    @property
    @abstractmethod
    def typical_sizes(self) -> Array:
        """For each coordinate, a distance over which it matters."""

    @property
    @abstractmethod
    def start_sizes(self) -> Array:
        """A size for each coordinate from the system's values alone, for use before it has moved."""

    @property
    def rate_weights(self) -> Array:
        """The relative sizes of the rates, if every coordinate moves by its size in the same time."""
        sizes = np.append(self.start_sizes, np.ones(len(self.equations.definition.spins)))
        return 1 / sizes if self.equations.definition.has_momenta else sizes

    @property
    @abstractmethod
    def geometry(self) -> Geometry:
        """Only a system with constraints has one."""

    # Evaluating terms

    @cached_property
    def given_point(self) -> PhasePoint:
        """The start, with every contact taken as open."""
        return self.phase_point(self.equations.fixed_starts | self._values)

    @property
    @abstractmethod
    def start_point(self) -> PhasePoint:
        """The start, with each contact in the state that holds there."""

    def _with_hidden_parts(self, rows: Mapping[str, Any]) -> Mapping[str, Any]:
        """The columns, with those parts of the state that are no columns.

        A very long lead against friction makes each contact slide just the way that it did.
        """
        scope = self.equations.scope
        if not scope.hidden or scope.hidden[0].name in rows:
            return rows
        hidden = {part.name: 0 * rows["t"] for part in scope.hidden}
        for contact, leads in zip(scope.definition.contacts.values(), scope.leads, strict=True):
            hidden |= {lead.name: -1e60 * rows[name] for lead, name in zip(leads, contact.friction_names, strict=True)}
        return {**rows, **hidden}

    def phase_point(self, rows: Mapping[str, Any]) -> PhasePoint:
        """The parts of the state among some named values or columns."""
        equations, rows = self.equations, self._with_hidden_parts(rows)
        shape = np.shape(rows[equations.rate_names[0]])
        parts = equations.coordinate_names, equations.rate_names, equations.auxiliary_names
        return PhasePoint(*(np.reshape([rows[name] for name in names], (len(names), *shape)) for names in parts))

    def point_of(self, state: Array) -> PhasePoint:
        """The parts of a state, or of an array of states. It makes no copy."""
        places = self.equations.layout.places
        return PhasePoint(state[places["coordinates"]], state[places["rates"]], state[places["auxiliary"]])

    @property
    def constant_values(self) -> list[Any]:
        """The value of each of the programs' `constants`."""
        scope = self.equations.scope
        return [*(self._values[constant.name] for constant in scope.constants), *scope.fixed_constants.values()]

    @abstractmethod
    def with_contact_forces(self, code: BoundCode, sides: Array) -> BoundCode:
        """Code whose last inputs are the contacts' unknowns, as code that works those out for itself."""

    @property
    def cache(self) -> dict[Any, Any]:
        """Code that has been bound to this system's constants, and the like."""
        cache: dict[Any, Any] = vars(self)["_cache"]
        return cache

    def empty_cache(self) -> None:
        """Give up the memory of the `cache`. The dictionary is replaced, since another thread may be reading it."""
        vars(self)["_cache"] = {}

    def bind(self, program: Program, sides: Array = NO_SIDES) -> BoundCode:
        """The program with this system's constants. That of a mode also takes the `sides` of the switches."""
        cache = self.cache
        key = program, sides.tobytes() if sides.ndim == 1 else None
        if key in cache:
            return cast("BoundCode", cache[key])
        bound = program.bind(self.constant_values, lambda: self.geometry, sides)
        if program.needs_contacts:
            bound = self.with_contact_forces(bound, sides if program.is_held else NO_SIDES)
        if sides.ndim == 1 and len(cache) < MAX_BOUND:
            cache[key] = bound
        return bound

    def evaluate(
        self, terms: Sequence[Term], t: Any, q: Any, rates: Any, auxiliary: Any, others: Mapping[Term, Any] = {}
    ) -> Array:
        """A row of values for each term, with NaN where it has none.

        The time and each part of the state may be a float or an array, and the arrays must broadcast together.
        `others` has the values of any further variables that are in the terms.
        """
        bound = self.bind(self.programs.program(terms, list(others)))
        arguments = [t, *q, *rates, *auxiliary, *others.values()]
        if not any(isinstance(argument, np.ndarray) for argument in arguments):
            try:
                return np.array(bound.on_floats(*map(float, arguments)), dtype=float)
            except (ValueError, ArithmeticError):
                pass  # the code for arrays gives NaN for just those terms that fail
        shape = np.broadcast_shapes(*{np.shape(argument) for argument in arguments})
        inputs = np.empty((len(arguments), *shape))
        for index, argument in enumerate(arguments):
            inputs[index] = argument
        inputs = inputs.reshape(len(arguments), -1)
        count = inputs.shape[1]
        results = np.empty((len(terms), count))
        chunk = count + 1 if self.copied_from else CHUNK  # the constants of copies are arrays, and are not cut up
        with np.errstate(all="ignore"):
            for first in range(0, count, chunk):
                for result, values in zip(results, bound.on_arrays(*inputs[:, first : first + chunk]), strict=True):
                    result[first : first + chunk] = values
        return results.reshape(len(terms), *shape)

    def evaluate_rows(self, terms: Sequence[Term], rows: Rows, others: Mapping[Term, Any] = {}) -> Array:
        """As `evaluate`, at the moments in some rows."""
        equations, rows = self.equations, self._with_hidden_parts(rows)
        parts = equations.coordinate_names, equations.rate_names, equations.auxiliary_names
        q, rates, auxiliary = ([rows[name] for name in names] for names in parts)
        return self.evaluate(terms, rows["t"], q, rates, auxiliary, others)

    def evaluate_at_start(self, terms: Sequence[Term]) -> Array:
        """Terms that the contacts do not affect can be evaluated before their states are known."""
        scope = self.equations.scope
        of_contacts = Variables([*scope.unknowns, *scope.contact_states, *self.equations.contacts.unknowns])
        is_affected = bool(self.equations.contacts) and any(term.depends_on(of_contacts) for term in terms)
        return self.evaluate(terms, 0.0, *(self.start_point if is_affected else self.given_point))

    def evaluate_matrix(self, matrix: Sparse, t: Any, point: PhasePoint, others: Mapping[Term, Any] = {}) -> Array:
        """The matrix at a point, or a stack of matrices for many points."""
        return dense(matrix, self.evaluate(matrix.entries, t, *point, others))

    def velocities(self, point: PhasePoint) -> Array:
        """q̇, and the ω of each free body, for a system whose equations do not depend on the time."""
        return (
            self.evaluate(self.equations.velocities, 0.0, *point)
            if self.equations.definition.has_momenta
            else point.rates
        )

    def metric(self, t: Any, point: PhasePoint) -> Array:
        """The mass matrix, or with a Hamiltonian its inverse."""
        return self.evaluate_matrix(self.equations.sparse_metric, t, point)

    @cached_property
    def start_inertias(self) -> Array:
        """The sizes of the metric's diagonal entries at t = 0. A momentum on which H depends linearly is given 1."""
        inertias = abs(self.metric(0.0, self.start_point).diagonal())
        return np.where(inertias > 0, inertias, 1) if self.equations.definition.has_momenta else inertias

    @property
    def speeds_per_rate(self) -> Array:
        """How fast each coordinate moves for one unit of its rate, which is 1 unless the rate is a momentum."""
        return self.start_inertias if self.equations.definition.has_momenta else np.ones(len(self.start_inertias))
