"""Holds a typed system's values, and evaluates any of its terms with them."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ...model import Array, Rows, System
from ...model.names import keyed, spelling, unknown
from ...model.parameters import Parameter
from ...symbolic.algebra.code import BoundCode, Code
from ...symbolic.algebra.terms import Term
from ...symbolic.text.spelling import canonical, rate_of, split_rate, suggestion
from .equations import Equations

CHUNK = 2048  # moments that are evaluated at once, so that the intermediate arrays fit in the processor's cache
NO_SIDES = np.empty(0)


class PhasePoint(NamedTuple):
    """The coordinates q and their rates q̇. For many moments, each has a column for every moment."""

    coordinates: Array
    rates: Array


class TypedBase(System):
    """The part of `Typed` that the other modules here need, kept apart so that they need not import the whole.

    Its parameters are kept in a dict, because a constant called `lambda` or `name` could not be a dataclass's field.
    """

    title: ClassVar[str]
    equations: ClassVar[Equations]
    declared: ClassVar[dict[str, Parameter]]  # the parameters: the constants, and the starts of coordinates and rates
    defaults: ClassVar[dict[str, float]]  # the file's own value for each parameter
    file_sizes: ClassVar[Array]  # a guess at each coordinate's size, from the file alone
    source: ClassVar[str]  # the title and the table as JSON, which is equal for equal definitions
    _values: dict[str, float]
    copied_from: "TypedBase | None" = None  # for an object that stands for many copies, the system that they vary

    def __init__(self, /, **values: Any) -> None:
        given = keyed(values, "parameter", self.proper)
        checked = {name: self.declared[name].checked(name, value) for name, value in given.items()}
        vars(self).update(_values=self.defaults | checked, _bound_codes={})
        self.settle()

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
        return type(self)(**self._values | keyed(values, "parameter", self.proper))

    def with_arrays(self, differing: Mapping[str, Array]) -> Self:
        """One object that stands for many copies, with an array in place of each of these values. It is not checked."""
        copies = object.__new__(type(self))
        vars(copies).update(_values={**self._values, **differing}, _bound_codes={}, copied_from=self)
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
        options, typed, equations = list(valid), canonical(str(name)[:200]), cls.equations
        if typed in options:
            return typed
        user_names = equations.scope.meanings.keys() - {"t", *equations.momentum_columns, *equations.energy_columns}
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
        found = cls.spelling(name, cls.declared)
        if found is None:
            meant = suggestion(canonical(name[:200]), cls.declared, ())
            raise unknown("parameter", name, cls.declared, meant if meant in cls.declared else "", owner=cls.name)
        return found

    @classmethod
    def parameter(cls, name: str) -> Parameter:
        return cls.declared[cls.proper(name)]

    @property
    @abstractmethod
    def typical_sizes(self) -> Array:
        """For each coordinate, a distance over which it matters."""

    # Evaluating terms

    @cached_property
    def start_point(self) -> PhasePoint:
        """The coordinates and the rates at t = 0."""
        return self.phase_point(self._values)

    def phase_point(self, rows: Mapping[str, Any]) -> PhasePoint:
        """The coordinates and the rates among some named values or columns."""
        return PhasePoint(
            np.array([rows[name] for name in self.equations.coordinate_names]),
            np.array([rows[name] for name in self.equations.rate_names]),
        )

    def bind(self, code: Code, sides: Array = NO_SIDES) -> BoundCode:
        """The code with this system's constants. The code of a mode also takes the `sides` of the switches."""
        cache, scope = vars(self)["_bound_codes"], self.equations.scope
        if code in cache:
            return cache[code]
        constants = [self._values[constant.name] for constant in scope.constants]
        bound = code.bind([*constants, *scope.fixed_constants.values(), *sides])
        if not len(sides):
            cache[code] = bound
        return bound

    def evaluate(self, terms: Sequence[Term], t: Any, q: Any, rates: Any, others: Mapping[Term, Any] = {}) -> Array:
        """A row of values for each term, with NaN where it has none.

        The time, each coordinate and each rate may be a float or an array, and the arrays must broadcast together.
        `others` has the values of any further variables that are in the terms.
        """
        bound = self.bind(self.equations.code(terms, list(others)))
        arguments = [t, *q, *rates, *others.values()]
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
        q = [rows[name] for name in self.equations.coordinate_names]
        rates = [rows[name] for name in self.equations.rate_names]
        return self.evaluate(terms, rows["t"], q, rates, others)

    def evaluate_at_start(self, terms: Sequence[Term]) -> Array:
        return self.evaluate(terms, 0.0, *self.start_point)

    def mass_matrix(self, t: float, q: Array, rates: Array) -> Array:
        return self.evaluate(self.equations.mass_matrix_entries, t, q, rates).reshape(len(q), -1)

    def start_inertias(self) -> Array:
        """The sizes of the mass matrix's diagonal entries at t = 0."""
        return abs(self.mass_matrix(0.0, *self.start_point).diagonal())
