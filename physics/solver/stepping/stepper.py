"""Takes the steps of one motion, by DOP853.

`scipy.integrate.DOP853` takes the same steps, but on states this small it spends most of its time making arrays.
Here each stage is one product with a standing table, and the result, the error and the interpolant are one more.
"""

import math
from struct import Struct

import numpy as np

from ...model import Array, Mode
from ...model.outcome import StepFailed
from . import step_control
from .dop853 import END_STAGE, INTERPOLANT_TERMS, RESULTS, STAGES, TIMES, WEIGHTS
from .step import Step
from .step_control import FOR_ONE, Tolerances


class Stepper:
    """Steps one mode's equations. After a jump or a change of mode, a new one is needed."""

    def __init__(self, mode: Mode, t: float, state: Array, size: float, longest: float, tolerances: Tolerances) -> None:
        """`size` is the step to try first, and `longest` the limit on every step (s)."""
        self.t, self.state = t, state
        self._mode, self._size, self._longest, self._tolerances = mode, size, longest, tolerances
        self._magnitudes = abs(state)
        self._rounding_matters = False
        self._table = np.zeros((STAGES + 1, len(state)))  # each stage's slope, then the state
        self._slopes = self._table[:STAGES]
        self._row_weights = np.ones((STAGES, STAGES + 1))  # of the table's rows in each stage's state
        self._slope_weights = self._row_weights[:, :STAGES]
        # Packing floats into a row of the table takes half the time of assigning them to it.
        self._pack_into = Struct(f"{len(state)}d").pack_into
        self._stages = list(zip([row.data for row in self._slopes], TIMES, self._row_weights, strict=True))[1:]
        try:
            self._table[0] = mode.rhs(t, state)
        except (ValueError, ArithmeticError) as error:
            raise self._failure(error) from error.__cause__

    @np.errstate(all="ignore")  # a try that overflows is simply refused
    def step(self, most: float = math.inf) -> Step:
        """Advance `t` and `state` by the longest step that is accurate enough, up to `most` (s)."""
        t, state = self.t, self.state
        self._table[STAGES] = state
        size, was_refused = min(self._size, self._longest, most), False
        rounding = self._mode.rounding(t, state) if self._rounding_matters else None
        while True:
            size, is_last_try = FOR_ONE.size_to_try(t, size)
            raised = self._fill_stages(size)
            results = size * RESULTS.dot(self._slopes)
            last = state + results[0]
            magnitudes = abs(last)
            allowed = step_control.allowed_errors(self._tolerances, self._magnitudes, magnitudes)
            if rounding is not None:
                allowed, self._rounding_matters = step_control.allow_for_rounding(allowed, size, rounding)
            error = _error(results[INTERPOLANT_TERMS:] / allowed, magnitudes)
            if step_control.is_accurate(error, is_last_try):
                self.t, self.state, self._magnitudes = t + size, last, magnitudes
                self._slopes[0], self._size = self._slopes[END_STAGE], FOR_ONE.next_size(size, error, was_refused)
                return Step(t, self.t - t, state, last, results[:INTERPOLANT_TERMS])
            self._slopes[1:] = 0  # or an overflow would spoil the next try, even at a weight of zero
            if is_last_try:
                raise self._failure(raised)
            if rounding is None and step_control.may_be_rounding(size, self._longest, was_refused):
                rounding = self._mode.rounding(t, state)
            size, was_refused = FOR_ONE.next_size(size, error, True), True

    def _fill_stages(self, size: float) -> Exception | None:
        """Work out every stage's slope. Returns what `rhs` raised, if too long a try has left its domain."""
        rhs, pack_into, table, t = self._mode.rhs, self._pack_into, self._table, self.t
        point = np.empty(len(self.state))  # each stage's state in turn
        np.multiply(WEIGHTS, size, out=self._slope_weights)
        try:
            for row, fraction, weights in self._stages:
                pack_into(row, 0, *rhs(t + fraction * size, weights.dot(table, point)))
        except (ValueError, ArithmeticError) as error:
            has_blown_up = not (abs(point) < step_control.HUGE).all()
            self._slopes[1:] = math.nan
            return None if has_blown_up else error
        return None

    def _failure(self, raised: Exception | None) -> Exception:
        """What to raise when no step can be taken. An error that `rhs` raises however short the step is a mistake."""
        if raised is None or isinstance(raised, OverflowError) or self._mode.raises_outside_domain:
            return StepFailed(self.t)
        raised.add_note(f"It was raised by the equations of the {self._mode.system.name} at t = {self.t:.6g} s.")
        return raised


def _error(estimates: Array, magnitudes: Array) -> float:
    """A try's error in tolerances, from its two estimates in tolerances. It is NaN if the state has blown up."""
    if not sum(magnitudes.tolist()) < step_control.HUGE:
        return math.nan
    (fifth, _), (_, third) = estimates.dot(estimates.T).tolist()
    error: float = step_control.error_norm(fifth, third, len(magnitudes))
    return error
