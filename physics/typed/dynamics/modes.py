"""A typed system's modes. In each mode every `step`, `sign`, `abs`, `min` and `max` is held on one side.

The margins of the contacts have sides too, and so has each comparison in the condition of an event, in that order. The
sides are constants of the generated code, so all the modes share it and a change of mode compiles nothing.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ...model import Array
from ...model.modes import Mode, Sequel
from ...solver.linear import EPSILON
from ...symbolic.algebra.code import BoundCode, Function
from ...symbolic.algebra.error_bounds import rounding_errors
from ...symbolic.term_builder import RiskKind
from ...translation import tr
from ..equations.programs import Program, Programs
from ..equations.rounding import rounding_of
from . import brief_forces
from .base import TypedBase
from .constraints import corners
from .constraints.projection import Projector
from .contacts.smooth import SmoothContacts, contacts_of
from .contacts.status import MARGINS, margin_span
from .jumps import Jumps, fires_without_end, never_settles

LEAST_ERROR = 1e-300  # the rounding error that is reported for an argument that is exactly zero
MOST_IMPACTS = 40_000  # in one radian; that lets two colliding blocks count out 31,415


class ModePrograms:
    """The programs that all the modes of one kind of system share."""

    def __init__(self, programs: Programs) -> None:
        self._programs, self._equations = programs, programs.equations
        self.margins = margin_span(self._equations)  # of the contacts, among the sides
        self.side_count = self.margins.stop + len(self._equations.events.comparisons)

    def _rhs(self, is_held: bool) -> Program:
        """From t and the whole state to its rate of change. With constraints, shortening pays even on floats."""
        equations = self._equations
        return Program(
            self._programs,
            equations.state_derivatives,
            equations.running_totals,
            checks=equations.domain_checks,
            is_held=is_held,
            is_short=bool(equations.constraints),
        )

    @cached_property
    def rhs_in_any_mode(self) -> Program:
        return self._rhs(is_held=False)

    @cached_property
    def rhs(self) -> Program:
        return self._rhs(is_held=True) if self._equations.switches.sides else self.rhs_in_any_mode

    @cached_property
    def slopes(self) -> Program:
        """A quicker `rhs` for arrays. Those raise no error, so an extra last output is NaN outside the domain."""
        equations = self._equations
        domain_check = [equations.graph.total(equations.domain_checks)]
        outputs = equations.state_derivatives
        return Program(self._programs, outputs, unheld=domain_check, is_held=True, is_short=True, is_for_arrays=True)

    @cached_property
    def switch_arguments(self) -> Program:
        """The argument of every switch and the margin of every comparison, and then a bound on the rounding of each."""
        equations = self._equations
        margins = equations.switches.held([comparison.margin for comparison in equations.events.comparisons])
        arguments = [*equations.switches.arguments, *margins]
        errors = [4 * EPSILON * error + LEAST_ERROR for error in rounding_errors(arguments, equations.scope.changing)]
        return Program(self._programs, [], unheld=[*arguments, *errors], is_held=True)

    @cached_property
    def hamiltonian(self) -> Program:
        """H in a form that is quick on arrays, since the solver checks it twice in every step."""
        return Program(self._programs, self._programs.shortened([self._equations.hamiltonian]), is_for_arrays=True)


mode_programs = lru_cache(maxsize=16)(ModePrograms)


class TypedMode(Mode):
    """A typed system with each switch on a given side. Those sides are the mode's `key`."""

    system: TypedBase
    raises_outside_domain = True

    def __init__(self, system: TypedBase, sides: Array) -> None:
        """For many copies, `sides` has a column for each."""
        super().__init__(system)
        self.sides = sides
        self._has_contacts = bool(system.equations.contacts)
        self.has_constraints = self._has_contacts or bool(system.equations.constraints)
        self.most_jumps = MOST_IMPACTS if self._has_contacts else Mode.most_jumps
        self._programs, self._phase = mode_programs(system.programs), system.equations.phase

    @cached_property
    def key(self) -> Any:
        return self.sides.astype(int)

    def with_sides(self, sides: Array) -> Mode:
        return TypedMode(self.system, sides)

    def longest_step(self, t: Any, state: Array) -> Any:
        longest = brief_forces.longest_step(self.system, t, state)
        if not self.system.equations.constraints:
            return longest
        return (min if state.ndim == 1 else np.minimum)(longest, self._projector.longest_step(t, state))

    @cached_property
    def _projector(self) -> Projector:
        return Projector(self.system)

    @cached_property
    def _contacts(self) -> SmoothContacts:
        return contacts_of(self.system, self.sides)

    def projected(self, t: Any, state: Array) -> tuple[Array, Any]:
        projected, must_stop = self._on_constraints(t, state) if self.system.equations.constraints else (state, False)
        return self._contacts.projected(t, projected) if self._has_contacts else projected, must_stop

    def _on_constraints(self, t: Any, state: Array) -> tuple[Array, Any]:
        projected, must_stop = self._projector.projected(t, state)
        if not corners.may_have_corners(self.system.equations):
            return projected, must_stop
        is_at_corner = corners.turned_corners(self.system, t, state, self.sides).any(axis=0)
        return np.where(is_at_corner, state, projected), must_stop | is_at_corner

    def sequel(self, earlier_sides: Array, t: Any, state: Array, is_start: Any) -> Sequel | None:
        if not (self.system.equations.events.every or self._has_contacts):
            return None
        if state.ndim > 1:
            return Jumps(self.system, self, t, state).sequel(earlier_sides, is_start)
        as_copy = self.with_sides(self.sides[:, None])
        found = Jumps(self.system, as_copy, np.array([t]), state[:, None]).sequel(earlier_sides[:, None], is_start)
        if not found:
            return None
        mode, between = self.with_sides(found.mode.sides[:, 0]), tuple(states[:, 0] for states in found.between)
        return found._replace(state=found.state[:, 0], mode=mode, between=between)

    def _bind(self, program: Program) -> BoundCode:
        return self.system.bind(program, self.sides)

    @cached_property
    def rhs(self) -> Any:
        """The same as `Mode.rhs`. It is a closure, so that the stepper's many calls need no attribute look-ups."""
        function = self._bind(self._programs.rhs).on_floats
        return lambda t, state: function(float(t), *state.tolist())

    def rhs_at_each(self, t: Array, states: Array) -> Array:
        """The contacts keep the forces that they have at the start, near which all these states lie."""
        system, program = self.system, self._programs.rhs
        forces = system.evaluate_at_start(system.equations.contacts.unknowns) if program.needs_contacts else ()
        code = program.bind(system.constant_values, lambda: system.geometry, self.sides)
        derivatives = code.on_arrays(t, *states, *forces)
        _, *rows = np.broadcast_arrays(t, *derivatives)  # a derivative that is constant comes back as one number
        return np.array(rows)

    @cached_property
    def _slopes_function(self) -> Function:
        return self._bind(self._programs.slopes).on_arrays

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        *derivatives, domain_check = self._slopes_function(t, *state[self._phase])
        if domain_check.ndim:  # one NaN among a copy's derivatives is enough to make the solver refuse its step
            derivatives[-1] = derivatives[-1] + 0 * domain_check
        return derivatives

    @cached_property
    def _arguments_function(self) -> Function:
        return self._bind(self._programs.switch_arguments).on_arrays

    def switches(self, t: Any, state: Array) -> tuple[Array, Array]:
        margins = self._programs.margins
        count = len(self.sides) - (margins.stop - margins.start)
        values = np.empty((2 * count, *np.shape(t)))
        for row, value in enumerate(self._arguments_function(np.asarray(t), *state[self._phase]) if count else ()):
            values[row] = value
        # The bound has no value where a root is zero, as hypot(x, y) is at the origin, but the switch must still flip.
        arguments, errors = values[:count], np.where(values[count:] < np.inf, values[count:], LEAST_ERROR)
        if not self._has_contacts:
            return arguments, errors
        own = self._contacts.margins(t, state)  # these allow for their rounding already
        if not count:
            return own, np.zeros(own.shape)
        before, after = slice(margins.start), slice(margins.start, None)
        return np.concatenate([arguments[before], own, arguments[after]]), np.concatenate(
            [errors[before], 0 * own, errors[after]]
        )

    def rounding(self, t: Any, state: Array) -> Array:
        terms = rounding_of(self.system.equations).state_derivative_errors
        return EPSILON * np.nan_to_num(self.system.evaluate(terms, t, *self.system.point_of(state)), posinf=0)

    def why_chatter(self, switch: int) -> str:
        equations = self.system.equations
        if (comparison := switch - self._programs.margins.stop) >= 0:
            return fires_without_end(equations.events.every[equations.events.comparisons[comparison].event])
        if (margin := switch - self._programs.margins.start) >= 0:
            return never_settles(equations.contacts.every[margin // MARGINS])
        for contact in equations.contacts.every:
            if contact.gap and equations.switches.held([contact.gap])[0].depends_on([equations.switches.sides[switch]]):
                return tr(
                    "the motion settles into a corner of the contact {name}, where one force cannot hold it; write a "
                    "contact for each side of the corner",
                    name=contact.name,
                )
        argument = equations.switches.original_arguments[switch]
        risks = (risk for risk in equations.scope.risks if risk.kind is RiskKind.JUMP)
        example = 'contacts.floor = { normal = "m g", slip = "x_dot", friction = "mu" }'
        if part := next((risk.quoted for risk in risks if risk.margin in (argument, -argument)), ""):
            return tr(
                "{part} switches back and forth without end, as dry friction does at rest; write such friction as a "
                "contact, like {example}",
                part=part,
                example=example,
            )
        return tr(
            "a force switches back and forth without end, as dry friction does at rest; write such friction as a "
            "contact, like {example}",
            example=example,
        )
