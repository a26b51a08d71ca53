"""Evaluates the contacts' forces and margins while none of them changes its state.

Each set of states that occurs gets code of its own, from `status_code.py`. Where that is ill-conditioned, as it is for
redundant contacts, the forces come from a `Snapshot` instead.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ....model import Array
from ....symbolic.algebra.code import BoundCode, Code
from ....symbolic.algebra.terms import Term
from ...equations.numerical import stacked
from ..base import MAX_BOUND, NO_SIDES, TypedBase
from .coulomb import RESULT_TOLERANCE
from .snapshot import Setting, Snapshot
from .status import OPEN, STUCK, status_span
from .status_code import Status, codes_of, lead_code, projection_of, status_of
from .terms import terms_of, usual_scales

ILL_CONDITIONED = 1e5  # the sum of the inverse pivots of the scaled W
MAX_REMEMBERED = 64

# It gives the straight-line code for a status, if there is any, and what to do for one copy where that fails.
Recipe = Callable[[Status], tuple[Code | None, Callable[[Setting, Sequence[float]], Array]]]


class _ByStatus:
    """Outputs that are computed from t and the phase, by whatever code suits the contacts' states there."""

    def __init__(self, setting: Setting, recipe: Recipe) -> None:
        self._setting, self._recipe = setting, recipe
        span = status_span(setting.equations)
        self._span, self._count = slice(span.start + 1, span.stop + 1), len(setting.equations.inputs)
        self._found: dict[Any, tuple[BoundCode | None, Any]] = {}

    def _way(self, status: tuple[float, ...]) -> tuple[BoundCode | None, Any]:
        if len(self._found) > MAX_REMEMBERED:
            self._found.clear()
        whole = tuple(min(max(round(part), OPEN), STUCK) if abs(part) < np.inf else OPEN for part in status)
        code, numerical = self._recipe(status_of(self._setting.terms, whole))
        self._found[status] = self._setting.bind(code) if code else None, numerical
        return self._found[status]

    def on_floats(self, *inputs: float) -> Sequence[float]:
        status = inputs[self._span]
        straight, numerical = self._found.get(status) or self._way(status)
        if straight:
            try:
                *outputs, conditioning = straight.on_floats(*inputs[: self._count])
                if conditioning < ILL_CONDITIONED:
                    return outputs
            except ZeroDivisionError:
                pass
        found: list[float] = numerical(self._setting, inputs[: self._count]).tolist()
        return found

    def _of_one_status(self, inputs: Array, status: tuple[float, ...], wanted: Any = True) -> Array:
        straight, numerical = self._found.get(status) or self._way(status)
        if straight:
            found = stacked(straight.on_arrays(*inputs), inputs.shape[1:])
            outputs, conditioning = found[:-1], found[-1]
        else:
            outputs, conditioning = None, np.full(inputs.shape[1], np.inf)
        for column in (wanted & ~(conditioning < ILL_CONDITIONED)).nonzero()[0].tolist():
            found = numerical(self._setting.of_copy(column), inputs[:, column].tolist())
            outputs = np.full((len(found), inputs.shape[1]), np.nan) if outputs is None else outputs
            outputs[:, column] = found
        assert outputs is not None
        return outputs

    @np.errstate(all="ignore")
    def on_array(self, inputs: Array) -> Array:
        """`inputs` has a row for t and for each part of the phase, and at least one column."""
        statuses = inputs[self._span]
        if (statuses == statuses[:, :1]).all():
            return self._of_one_status(inputs, tuple(statuses[:, 0].tolist()))
        outputs, statuses, left = None, np.nan_to_num(statuses), np.ones(inputs.shape[1], dtype=bool)
        while left.any():
            status = statuses[:, left.argmax()]
            has_it = (statuses == status[:, None]).all(axis=0)
            if self._setting.is_for_copies:  # their constants cannot be cut up
                found = self._of_one_status(inputs, tuple(status.tolist()), has_it)[:, has_it]
            else:
                found = self._of_one_status(inputs[:, has_it], tuple(status.tolist()))
            outputs = np.empty((len(found), inputs.shape[1])) if outputs is None else outputs
            outputs[:, has_it], left = found, left & ~has_it
        assert outputs is not None
        return outputs

    def at(self, t: Any, state: Array) -> Array:
        """The outputs for one state, or with a column for each of several."""
        if state.ndim == 1 and not self._setting.is_for_copies:
            with suppress(ValueError, ArithmeticError):
                return np.array(self.on_floats(float(t), *state.tolist()))
        if state.shape[1:] == (1,) and not self._setting.is_for_copies:  # floats are quicker than arrays of one
            return self.at(np.ravel(t)[0], state[:, 0])[:, None]
        inputs = np.empty((self._count, state[0].size))
        inputs[0], inputs[1:] = t, state[: self._count - 1].reshape(self._count - 1, -1)
        return self.on_array(inputs).reshape(-1, *state.shape[1:])


class _Recipes:
    """The recipes of one `SmoothContacts`.

    As its own methods they would make a reference cycle, and the arrays of its copies would outlive it.
    """

    def __init__(self, is_regular: bool) -> None:
        self._is_regular = is_regular
        self._remembered: dict[bytes, list[float]] = {}

    def _forces(self, setting: Setting, inputs: Sequence[float], rows: list[int]) -> list[float]:
        """The forces of these rows, and the spare slack. They are remembered, since a system at rest asks often."""
        snapshot = Snapshot(setting, inputs[0], np.array(inputs[1:]))
        key = np.append(snapshot.values, snapshot.states).tobytes()
        if key not in self._remembered:
            if len(self._remembered) > MAX_REMEMBERED:
                self._remembered.clear()
            try:
                problem, solution = snapshot.present
            except np.linalg.LinAlgError:
                return [np.nan] * (len(rows) + 1)
            excess = max(problem.disagreement(solution) - 2, 0) * RESULT_TOLERANCE
            self._remembered[key] = [*solution.forces[rows].tolist(), -1e6 * excess if excess else solution.spare]
        return self._remembered[key]

    def with_forces(self, outputs: Callable[[Status], list[Term]], status: Status) -> tuple[Code | None, Any]:
        codes = codes_of(status, outputs, self._is_regular)

        def numerical(setting: Setting, inputs: Sequence[float]) -> Array:
            return setting.evaluate(codes.numerical, *inputs, *self._forces(setting, inputs, status.rows))

        return codes.straight, numerical

    def projecting(self, status: Status) -> tuple[Code | None, Any]:
        def numerical(setting: Setting, inputs: Sequence[float]) -> Array:
            with suppress(np.linalg.LinAlgError):
                return Snapshot(setting, inputs[0], np.array(inputs[1:])).projected()
            return np.array(inputs[1:])

        return projection_of(status, self._is_regular), numerical


class SmoothContacts:
    """The contacts of one system, or of its copies, with each switch on a given side."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        recipes = _Recipes(is_regular=not setting.geometry or setting.geometry.is_regular)
        self._unknowns = _ByStatus(setting, partial(recipes.with_forces, Status.unknowns))
        self.margins = _ByStatus(setting, partial(recipes.with_forces, Status.margins)).at
        self._projected = _ByStatus(setting, recipes.projecting).at

    def projected(self, t: Any, state: Array) -> Array:
        """The state with no gap at the closed contacts and no slip at the stuck ones, and with its leads up to date."""
        equations = self.setting.equations
        if not state[status_span(equations)][: len(self.setting.contacts)].any():
            return state
        state = state.copy()
        state[equations.phase] = self._projected(t, state)
        if code := lead_code(self.setting.terms):
            with np.errstate(all="ignore"):
                phase = self.setting.bind(code).on_arrays(np.asarray(t), *state[equations.phase])
            state[equations.phase] = np.where(
                np.isfinite(found := stacked(phase, state.shape[1:])), found, state[equations.phase]
            )
        return state

    def supplying(self, code: BoundCode) -> BoundCode:
        """Code whose last inputs are the contacts' unknowns, as code that works those out for itself."""
        unknowns, count = self._unknowns, len(self.setting.equations.inputs)
        own_on_floats, unknowns_on_floats = code.on_floats, unknowns.on_floats

        def on_floats(*inputs: float) -> tuple[Any, ...]:
            return own_on_floats(*inputs, *unknowns_on_floats(*inputs))

        def on_arrays(*inputs: Any) -> tuple[Any, ...]:
            shapes = {np.shape(value) for value in (*inputs, *self.setting.constants)}
            shape = np.broadcast_shapes(*shapes)
            table = stacked(inputs[:count], shape).reshape(count, -1)
            found = unknowns.on_array(table) if table.size else np.empty((len(self.setting.terms.contacts.unknowns), 0))
            return code.on_arrays(*inputs, *found.reshape(len(found), *shape))

        return BoundCode(on_arrays if self.setting.is_for_copies else on_floats, on_arrays)


def _scales_of(system: TypedBase) -> list[float]:
    """Copies share the scales of the system that they vary."""
    system = system.copied_from or system
    cache = system.cache
    if usual_scales not in cache:
        cache[usual_scales] = usual_scales(system)
    return list(cache[usual_scales])


def contacts_of(system: TypedBase, sides: Array = NO_SIDES) -> SmoothContacts:
    """A system's contacts, with each switch held on its side if any sides are given."""
    held = sides[: len(system.equations.switches.sides)]
    key = SmoothContacts, held.tobytes() if held.ndim == 1 or not len(held) else None
    if not (found := system.cache.get(key)):
        constants = [*system.constant_values, *_scales_of(system), *held]
        geometry = system.geometry if system.equations.constraints else None
        found = SmoothContacts(Setting(terms_of(system.programs, bool(len(held))), constants, geometry))
        if key[1] is not None and len(system.cache) < MAX_BOUND:
            system.cache[key] = found
    return found
