"""A typed system's modes. In each mode every `step`, `sign`, `abs`, `min` and `max` is held on one side.

The sides are constants of the generated code, so all the modes share it and a change of mode compiles nothing.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ...model import Array
from ...model.modes import Mode
from ...solver.linear import EPSILON
from ...symbolic.algebra.code import BoundCode, Code, Function
from ...symbolic.algebra.error_bounds import rounding_errors
from ...symbolic.algebra.shortening import with_half_angle_tangents
from ...symbolic.algebra.switches import Switches
from ...symbolic.algebra.terms import Term
from ...symbolic.term_builder import RiskKind
from . import brief_forces
from .base import TypedBase
from .equations import Equations

LEAST_ERROR = 1e-300  # the rounding error that is reported for an argument that is exactly zero


class ModeCodes:
    """The code that all the modes of one kind of system share. Its constants are the system's, and then the sides."""

    def __init__(self, equations: Equations) -> None:
        self._equations = equations
        self.switches = Switches(equations.state_derivatives, equations.inputs)

    @property
    def _constants(self) -> list[Term]:
        return [*self._equations.constants, *self.switches.sides]

    @cached_property
    def rhs(self) -> Code:
        """Code for the state's rate of change, from t and the whole state."""
        equations = self._equations
        if not self.switches.sides:
            return equations.rhs_code
        outputs = self.switches.held(equations.state_derivatives)
        return Code(outputs, [*equations.inputs, *equations.running_totals], self._constants, equations.domain_checks)

    @cached_property
    def slopes(self) -> Code:
        """A quicker `rhs` for arrays. Those raise no error, so an extra last output is NaN outside the domain."""
        equations = self._equations
        derivatives = self.switches.held(equations.short_state_derivatives)
        domain_check = equations.graph.total(equations.domain_checks)
        outputs = with_half_angle_tangents([*derivatives, domain_check], equations.inputs)
        return Code(outputs, equations.inputs, self._constants, in_place=True)

    @cached_property
    def switch_arguments(self) -> Code:
        """Code for the argument of every switch, and then for a bound on the rounding error of each."""
        arguments, inputs = self.switches.arguments, self._equations.inputs
        errors = [4 * EPSILON * error + LEAST_ERROR for error in rounding_errors(arguments, inputs)]
        return Code([*arguments, *errors], inputs, self._constants)


mode_codes = lru_cache(maxsize=8)(ModeCodes)


class TypedMode(Mode):
    """A typed system with each switch on a given side. Those sides are the mode's `key`."""

    system: TypedBase
    raises_outside_domain = True

    def __init__(self, system: TypedBase, sides: Array) -> None:
        """For many copies, `sides` has a column for each."""
        super().__init__(system)
        self.sides = sides
        self._codes = mode_codes(system.equations)
        self._coordinates_and_rates = system.equations.coordinates_and_rates

    @cached_property
    def key(self) -> Any:
        return self.sides.astype(int)

    def with_sides(self, sides: Array) -> Mode:
        return TypedMode(self.system, sides)

    def longest_step(self, t: Any, state: Array) -> Any:
        return brief_forces.longest_step(self.system, t, state)

    def _bind(self, code: Code) -> BoundCode:
        return self.system.bind(code, self.sides)

    @cached_property
    def rhs(self) -> Any:
        """The same as `Mode.rhs`. It is a closure, so that the stepper's many calls need no attribute look-ups."""
        function = self._bind(self._codes.rhs).on_floats
        return lambda t, state: function(float(t), *state.tolist())

    def rhs_at_each(self, t: Array, states: Array) -> Array:
        derivatives = self._bind(self._codes.rhs).on_arrays(t, *states)
        _, *rows = np.broadcast_arrays(t, *derivatives)  # a derivative that is constant comes back as one number
        return np.array(rows)

    @cached_property
    def _slopes_function(self) -> Function:
        return self._bind(self._codes.slopes).on_arrays

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        *derivatives, domain_check = self._slopes_function(t, *state[self._coordinates_and_rates])
        if domain_check.ndim:  # one NaN among a copy's derivatives is enough to make the solver refuse its step
            derivatives[-1] = derivatives[-1] + 0 * domain_check
        return derivatives

    @cached_property
    def _arguments_function(self) -> Function:
        return self._bind(self._codes.switch_arguments).on_arrays

    def switches(self, t: Any, state: Array) -> tuple[Array, Array]:
        count = len(self.sides)
        values = np.empty((2 * count, *np.shape(t)))
        for row, value in enumerate(self._arguments_function(np.asarray(t), *state[self._coordinates_and_rates])):
            values[row] = value
        arguments, errors = values[:count], values[count:]
        return arguments, errors

    def rounding(self, t: Any, state: Array) -> Array:
        equations = self.system.equations
        now = equations.layout.view(state)
        errors = self.system.evaluate(equations.state_derivative_errors, t, now.coordinates, now.rates)
        return EPSILON * np.nan_to_num(errors, posinf=0)

    def why_chatter(self, switch: int) -> str:
        argument = self._codes.switches.original_arguments[switch]
        for risk in self.system.equations.scope.risks:
            if risk.kind is RiskKind.JUMP and risk.margin in (argument, -argument):
                return (
                    f"{risk.quoted} switches back and forth without end, as dry friction does at rest; smooth it, as "
                    "with tanh(v / v0)"
                )
        return (
            "a force switches back and forth without end, as dry friction does at rest; smooth it, as with tanh(v / v0)"
        )
