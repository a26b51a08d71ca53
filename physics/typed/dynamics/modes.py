"""A typed system's modes: its equations with every `step`, `sign`, `abs`, `min` and `max` held on one side."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ...model import Array
from ...model.modes import Mode
from ...symbolic.algebra.code import BoundCode, Code
from ...symbolic.algebra.error_bounds import rounding_errors
from ...symbolic.algebra.shortening import with_half_angle_tangents
from ...symbolic.algebra.switches import Switches
from ...symbolic.algebra.terms import Term
from ...symbolic.term_builder import RiskKind
from . import brief_forces
from .base import TypedBase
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
        constants = [*equations.constants, *self.switches.sides]
        return Code(with_half_angle_tangents(terms, equations.inputs), equations.inputs, constants, in_place=True)

    @cached_property
    def arguments(self) -> Code:
        arguments = self.switches.arguments
        errors = rounding_errors(arguments, self._equations.inputs)
        return self._code([*arguments, *(4 * EPSILON * error + LEAST for error in errors)])


codes = lru_cache(maxsize=8)(Codes)


class TypedMode(Mode):
    """Its key is the side of each switch."""

    system: TypedBase
    raises_outside_domain = True

    def __init__(self, system: TypedBase, sides: Array) -> None:
        """For many copies, `sides` has a column for each."""
        super().__init__(system)
        self.sides, self._codes, self._motion = sides, codes(system.equations), system.equations.motion

    @cached_property
    def key(self) -> Any:
        return self.sides.astype(int)

    def with_sides(self, sides: Array) -> Mode:
        return TypedMode(self.system, sides)

    def longest_step(self, t: Any, state: Array) -> Any:
        return brief_forces.longest_step(self.system, t, state)

    def _bound(self, code: Code) -> BoundCode:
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
        *rates, given, check = self._slopes(t, *state[self._motion])
        return *rates, given + 0 * check if check.ndim else given

    @cached_property
    def _arguments(self) -> Any:
        return self._bound(self._codes.arguments).on_arrays

    def switches(self, t: Any, state: Array) -> tuple[Array, Array]:
        values = np.empty((2 * len(self.sides), *np.shape(t)))
        for row, value in enumerate(self._arguments(np.asarray(t), *state[self._motion])):
            values[row] = value
        return values[: len(self.sides)], values[len(self.sides) :]

    def rounding(self, t: Any, state: Array) -> Array:
        equations = self.system.equations
        parts = equations.layout.view(state)
        errors = self.system.at(equations.rounding, t, parts.coordinates, parts.rates)  # of the rates and the totals
        return EPSILON * np.concatenate([np.zeros_like(parts.coordinates), np.nan_to_num(errors, posinf=0)])

    def why_chatter(self, switch: int) -> str:
        argument, risks = self._codes.switches.original_arguments[switch], self.system.equations.scope.risks
        own = (risk.quoted for risk in risks if risk.kind == RiskKind.JUMP and risk.margin in (argument, -argument))
        return (
            f"{next(own, 'a force')} switches back and forth without end, as dry friction does at rest; smooth it, "
            "as with tanh(v / v0)"
        )
