"""A typed system's modes: its equations with every `step`, `sign`, `abs`, `min` and `max` held on one side."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ...model import Array
from ...model.mode import Mode
from ...symbolic.algebra.calculus import rounding_errors
from ...symbolic.algebra.code import Bound, Code
from ...symbolic.algebra.shortening import by_half_angles
from ...symbolic.algebra.switches import Switches
from ...symbolic.algebra.terms import Term
from .base import Valued
from .equations import Equations

EPSILON = float(np.finfo(float).eps)
LEAST = 1e-300  # the rounding error of an argument that is exactly zero


class Codes:
    """The code that all the modes of one kind of system share. Its constants are the system's, and then the sides."""

    def __init__(self, equations: Equations) -> None:
        self._equations = equations
        self.switches = Switches(equations.changes, equations.inputs)

    def _code(self, terms: Sequence[Term], more: Sequence[Term] = (), checks: Sequence[Term] = ()) -> Code:
        equations = self._equations
        return Code(terms, [*equations.inputs, *more], [*equations.constants, *self.switches.sides], checks)

    @cached_property
    def rhs(self) -> Code:
        equations = self._equations
        if not self.switches.sides:
            return equations.rhs
        return self._code(self.switches.held(equations.changes), equations.totals, equations.checks)

    @cached_property
    def slopes(self) -> Code:
        """Arrays raise no error, so its last output is NaN where `rhs` would fail."""
        equations = self._equations
        terms = [*self.switches.held(equations.short_changes), equations.graph.total(equations.checks)]
        return self._code(by_half_angles(terms, equations.inputs))

    @cached_property
    def arguments(self) -> Code:
        arguments = self.switches.arguments
        errors = rounding_errors(arguments, self._equations.inputs)
        return self._code([*arguments, *(4 * EPSILON * error + LEAST for error in errors)])


codes = lru_cache(maxsize=8)(Codes)


class TypedMode(Mode):
    system: Valued

    def __init__(self, system: Valued, sides: Array) -> None:
        self.system, self.sides, self._codes = system, sides, codes(system.equations)

    def _bound(self, code: Code) -> Bound:
        return self.system.bound(code, self.sides)

    @cached_property
    def rhs(self) -> Any:
        function = self._bound(self._codes.rhs).on_floats
        return lambda t, state: function(float(t), *state.tolist())

    def rhs_at_each(self, t: Array, states: Array) -> Array:
        return np.array(np.broadcast_arrays(t, *self._bound(self._codes.rhs).on_arrays(t, *states))[1:])

    @cached_property
    def _slopes(self) -> Any:
        return self._bound(self._codes.slopes).on_arrays

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        *rates, given, check = self._slopes(t, *state[:-2])
        return *rates, given + 0 * check

    @cached_property
    def _arguments(self) -> Any:
        return self._bound(self._codes.arguments).on_arrays

    def switches(self, t: Any, state: Array) -> tuple[Array, Array]:
        values = np.empty((2 * len(self.sides), *np.shape(t)))
        for row, value in enumerate(self._arguments(np.asarray(t), *state[:-2])):
            values[row] = value
        return values[: len(self.sides)], values[len(self.sides) :]

    def rounding(self, t: Any, state: Array) -> Array:
        count = len(self.system.equations.names)
        errors = self.system.at(self.system.equations.rounding, t, state[:count], state[count:-2])
        return EPSILON * np.concatenate([np.zeros_like(errors[:count]), np.nan_to_num(errors, posinf=0)])

    def why_chatter(self, switch: int) -> str:
        argument, risks = self._codes.switches.as_typed[switch], self.system.equations.scope.risks
        own = (risk.quoted for risk in risks if risk.kind == "jump" and risk.margin in (argument, -argument))
        return (
            f"{next(own, 'a force')} switches back and forth without end, as dry friction does at rest; smooth it, "
            "as with tanh(v / v0)"
        )
