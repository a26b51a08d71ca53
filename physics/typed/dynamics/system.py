"""The class of a typed system, as the solver sees it. `model/capabilities.py` says what each method is for."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, ClassVar

import numpy as np

from ...model import Array, Rows, capabilities
from ...model.modes import Mode
from ...model.outcome import Stopped
from ...model.state import Samples, Stack
from ...numerics.work import Work
from ...solver.scales import scales
from ...solver.switching import settled
from ...symbolic.algebra.code import Function
from ...symbolic.algebra.terms import Term
from . import brief_forces, constraint_forces, drive, faults, modes, onset, sizes
from .base import CHUNK, TypedBase
from .point_positions import leaving_time
from .symmetry import revolves, symmetry


class Typed(
    TypedBase,
    capabilities.HasUnknownExtras,
    capabilities.GuidesPilotRun,
    capabilities.ExplainsFailures,
    capabilities.Conserves,
    capabilities.HasOwnBalances,
    capabilities.HasBalanceSizes,
    capabilities.Vectorised,
    capabilities.StacksItself,
    capabilities.HasWholeTurns,
    capabilities.MayBeDriven,
    capabilities.MayEscape,
):
    """A system whose Lagrangian the user has typed. `define` and `load` make a subclass for each definition."""

    angle_columns: ClassVar[frozenset[str]]
    extra_terms: ClassVar[dict[str, Term]]  # the terms of the `extras`, all but the constraint forces
    user_predictions: ClassVar[Mapping[str, Any]]  # the file's own, each of them a `UserPrediction`

    # The motion

    def settle(self) -> None:
        faults.check_start(self)
        brief_forces.refuse_jumps_in_lagrangian(self)

    def initial_state(self) -> Array:
        coordinates, rates = self.start_point
        return self.equations.layout.build(coordinates=coordinates, rates=rates)

    @cached_property
    def _rhs_function(self) -> Function:
        return self.bind(self.equations.rhs_code).on_floats

    def rhs(self, t: float, state: Array) -> Sequence[float]:
        return self._rhs_function(float(t), *state.tolist())

    def mode(self, key: Any = None) -> Mode:
        """By default every switch is at zero, and the solver then finds the side that holds."""
        if key is None:
            return modes.TypedMode(self, np.zeros(len(modes.mode_codes(self.equations).switches.sides)))
        return modes.TypedMode(self, key.astype(float))

    def why_stopped(self, t: float, state: Array) -> str:
        return faults.why_stopped(self, t, state, scales(self).sizes)

    # Columns

    def tabulate(self, t: Array, states: Array) -> dict[str, Array]:
        names, terms = list(self.equations.derived_columns), self.equations.derived_column_terms
        state = self.equations.layout.view(states)
        q, rates = state.coordinates, state.rates
        if len(t) == 1 and not self.copied_from:  # floats are ten times as quick as arrays of one
            values = self.evaluate(terms, t[0], q[:, 0], rates[:, 0])[:, None]
        else:
            values = self.evaluate(terms, t, q, rates)
        self._stop_where_undefined(names, values, t, q, rates)
        return dict(zip(names, values, strict=True))

    def derive(self, rows: Rows) -> dict[str, Any]:
        values = self.evaluate_rows(list(self.extra_terms.values()), rows)
        if self.equations.particles:
            values = np.concatenate([values, constraint_forces.constraint_forces(self, rows)])
        if np.ndim(rows["t"]):
            is_known = [not self.why_empty(name) for name in self.extras]
            names = list(compress(self.extras, is_known))
            self._stop_where_undefined(names, values[is_known], rows["t"], *self.phase_point(rows))
        return dict(zip(self.extras, values, strict=True))

    def why_empty(self, column: str) -> str:
        return constraint_forces.why_unknown(self, column)

    def _stop_where_undefined(self, names: list[str], values: Array, t: Array, q: Array, rates: Array) -> None:
        """If a column has no value at one of these times, stop the motion at the time before. Copies keep their NaN."""
        if self.copied_from:
            return
        is_defined = abs(values) < faults.HUGE
        if is_defined.all():
            return
        first = np.where(is_defined.all(axis=0), np.inf, t).argmin()
        column = names[is_defined[:, first].argmin()]
        cause = faults.why_no_value(self, column, t[first], q[:, first], rates[:, first])
        raise Stopped(float(t[t < t[first]].max(initial=0.99 * t[first])), cause)

    # Rates and sizes

    def first_rate(self, linear: float) -> tuple[float, bool]:
        return onset.first_rate(self, linear)

    @cached_property
    def typical_sizes(self) -> Array:
        return sizes.typical_sizes(self.copied_from or self)

    def sizes_above_noise(self, pilot_sizes: Array, rate: float) -> Array:
        return sizes.sizes_above_noise(self, pilot_sizes, rate)

    def error_scales(self, usual_sizes: Array) -> Array:
        """The scales are finer if there is a singularity, since a comet's distance matters most when it is least."""
        scope = self.equations.scope
        if not any(risk.margin.depends_on(scope.coordinates) for risk in scope.risks):
            return usual_sizes
        finer = usual_sizes.copy()
        finer[self.equations.coordinates_and_rates] *= 1e-5
        return finer

    # Conserved quantities

    def conserved(self) -> dict[str, float]:
        """Here `energy` stands for hamiltonian + dissipated − work."""
        usual = self.equations.layout.view(scales(self).sizes)
        usual_momenta = (abs(self.mass_matrix(0.0, *self.start_point)) @ usual.rates).tolist()
        momenta = zip(self.equations.momentum_columns, usual_momenta, symmetry(self).momentum_conserved, strict=True)
        conserved = {name: size + abs(self.start[name]) for name, size, is_conserved in momenta if is_conserved}
        return self.watched() | conserved

    def watched(self) -> dict[str, float]:
        usual = self.equations.layout.view(scales(self).sizes)
        (hamiltonian,) = self.evaluate_at_start([self.equations.hamiltonian])
        return {"energy": float(usual.totals.max() + abs(hamiltonian))}

    @np.errstate(all="ignore")
    def balances(self, names: Sequence[str], samples: Samples) -> Array:
        equations = self.equations
        hamiltonian_at = self.bind(equations.hamiltonian_code).on_arrays
        (hamiltonian,) = hamiltonian_at(samples.t, *samples.states[equations.coordinates_and_rates])
        dissipated, work = equations.layout.view(samples.states).totals
        return (hamiltonian + dissipated - work)[None]

    def balance_sizes(self, names: Sequence[str], samples: Samples) -> Array:
        state = self.equations.layout.view(samples.states)
        energies = self.evaluate([self.equations.energy_scale], samples.t, state.coordinates, state.rates)
        return energies + abs(state.totals).sum(axis=0)

    # Poincaré sections and the page

    def whole_turns(self) -> set[str]:
        coordinates = zip(self.equations.coordinate_names, revolves(self), strict=True)
        return set(self.angle_columns) - {name for name, is_revolving in coordinates if not is_revolving}

    def drive_period(self) -> Callable[[Any], Any] | None:
        return drive.drive_period(self)

    def leaves_at(self) -> float:
        return leaving_time(self)

    # Many copies at once

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        times = np.broadcast_to(t, np.shape(state)[1:])
        mode = self.mode(np.zeros((len(self.mode().sides), *times.shape)))
        return settled(mode, times, state).slopes(times, state)

    def stacked(self, values: Mapping[str, Array]) -> Work[Stack]:
        """The starts are screened as arrays. Only a copy that looks faulty is made as a system, to check it fully."""
        count, equations = max(map(len, values.values()), default=1), self.equations
        states = np.zeros((len(self.state_names), count))
        for index, name in enumerate(self.state_names):
            if name in self.starts():
                states[index] = values.get(name, self.values[name])
        differing = {name: array for name, array in values.items() if name not in self.starts()}
        for first in range(0, count, CHUNK):
            copies = self.with_arrays({name: array[first : first + CHUNK] for name, array in differing.items()})
            starts = equations.layout.view(states[:, first : first + CHUNK])
            for number in first + faults.suspect_copies(copies, starts.coordinates, starts.rates):
                try:
                    self.changed(**{name: array.item(number) for name, array in values.items()})
                except ValueError:
                    states[:, number] = np.nan
                yield 0.0
        return Stack(states, np.empty((0, count)), differing)
