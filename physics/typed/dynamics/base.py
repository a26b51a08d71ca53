"""A typed system's values, and the evaluation of any of its terms with them."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ...model import Array, Rows, System
from ...model.names import keyed, spelling, unknown
from ...model.parameters import Parameter
from ...symbolic.algebra.code import BoundCode, Code
from ...symbolic.algebra.terms import Term
from ...symbolic.text.spelling import canonical, rate_of, split_rate, suggestion
from .equations import Equations

CHUNK = 2048  # rows at once, so that the terms in between fit in the processor's cache
NO_MORE = np.empty(0)


class TypedBase(System):
    """Its parameters are kept in a dict, because `lambda` or `name` could not be a field."""

    title: ClassVar[str]
    equations: ClassVar[Equations]
    declared: ClassVar[dict[str, Parameter]]
    defaults: ClassVar[dict[str, float]]
    file_sizes: ClassVar[Array]  # a guess at each coordinate's size from the file alone, which only serves to show it
    source: ClassVar[str]  # its definition, as text that is the same whenever the definition is
    _values: dict[str, float]
    stands_for: "TypedBase | None" = None  # if its values are arrays, the system that they are copies of

    def __init__(self, /, **values: Any) -> None:
        given = keyed(values, "parameter", self.proper)
        checked = {name: self.declared[name].checked(name, value) for name, value in given.items()}
        vars(self).update(_values=self.defaults | checked, _bound={})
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
        """As in `StacksItself`."""
        many = object.__new__(type(self))
        vars(many).update(_values={**self._values, **differing}, _bound={}, stands_for=self)
        return many

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:  # type: ignore[override]
        return cls.declared

    @classmethod
    def starts(cls) -> list[str]:
        return [name for name, parameter in cls.declared.items() if parameter.start]

    @classmethod
    def spelling(cls, name: object, valid: Iterable[str]) -> str | None:
        """The user's names are told apart by their case, and `theta0` is `theta` unless it is something else."""
        options, typed, equations = list(valid), canonical(str(name)[:200]), cls.equations
        own = equations.scope.values.keys() - {"t", *equations.own_columns}
        stem, order = split_rate(typed)
        start = rate_of(stem.removesuffix("0").removesuffix("_"), order)
        if typed in options:
            return typed
        if stem.endswith("0") and typed not in own and start in options and start in cls.starts():
            return start
        return spelling(name, [option for option in options if split_rate(option.removeprefix("p_"))[0] not in own])

    @classmethod
    def proper(cls, name: str) -> str:
        if (found := cls.spelling(name, cls.declared)) is None:
            meant = suggestion(canonical(name[:200]), cls.declared, ())
            raise unknown(f"{cls.name} parameter", name, cls.declared, meant * (meant in cls.declared))
        return found

    @classmethod
    def parameter(cls, name: str) -> Parameter:
        return cls.declared[cls.proper(name)]

    @property
    @abstractmethod
    def typical(self) -> Array:
        """For each coordinate, a distance over which it matters."""

    # Evaluating

    @cached_property
    def start_point(self) -> tuple[Array, Array]:
        """The coordinates and the rates at t = 0."""
        names = self.equations.names
        coordinates, rates = (np.array([self._values[rate_of(name, n)] for name in names]) for n in (0, 1))
        return coordinates, rates

    def bound(self, code: Code, more: Array = NO_MORE) -> BoundCode:
        """The code with this system's constants. `more` has the values of any further constants that it takes."""
        known, scope = vars(self)["_bound"], self.equations.scope
        if code in known:
            return known[code]
        bound = code.bind([*(self._values[term.name] for term in scope.constants), *scope.fixed.values(), *more])
        return bound if len(more) else known.setdefault(code, bound)

    def at(self, terms: Sequence[Term], t: Any, q: Any, rates: Any, more: Mapping[Term, Any] = {}) -> Array:
        """One row for each term, with NaN where it has no value. The arguments are floats, or arrays that broadcast."""
        bound, arguments = self.bound(self.equations.code(terms, list(more))), [t, *q, *rates, *more.values()]
        if not any(isinstance(argument, np.ndarray) for argument in arguments):
            try:
                return np.array(bound.on_floats(*map(float, arguments)), dtype=float)
            except (ValueError, ArithmeticError):
                pass
        shape = np.broadcast_shapes(*{np.shape(argument) for argument in arguments})
        flat = np.empty((len(arguments), *shape))
        for index, argument in enumerate(arguments):
            flat[index] = argument
        flat = flat.reshape(len(arguments), -1)
        results = np.empty((len(terms), flat.shape[1]))
        chunk = flat.shape[1] + 1 if self.stands_for else CHUNK  # the constants of copies cannot be cut to match
        with np.errstate(all="ignore"):
            for first in range(0, flat.shape[1], chunk):
                for result, values in zip(results, bound.on_arrays(*flat[:, first : first + chunk]), strict=True):
                    result[first : first + chunk] = values
        return results.reshape(len(terms), *shape)

    def on(self, terms: Sequence[Term], rows: Rows, more: Mapping[Term, Any] = {}) -> Array:
        """As `at`, for the moments in some rows."""
        names = self.equations.names
        return self.at(terms, rows["t"], [rows[name] for name in names], [rows[f"{name}_dot"] for name in names], more)

    def at_start(self, terms: Sequence[Term]) -> Array:
        return self.at(terms, 0.0, *self.start_point)

    def mass_matrix(self, t: float, q: Array, rates: Array) -> Array:
        return self.at(self.equations.mass_entries, t, q, rates).reshape(len(self.equations.mass), -1)
