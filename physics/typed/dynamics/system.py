"""A typed system as the solver and the scenes see it. Its state is the coordinates, their rates, and two totals."""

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
from .symmetry import goes_round, symmetry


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
    """`define` and `load` make a subclass for each definition."""

    extra_terms: ClassVar[dict[str, Term]]
    own_predictions: ClassVar[Mapping[str, Any]]  # those of its file

    def settle(self) -> None:
        faults.check_start(self)
        brief_forces.refuse_jumps(self)

    def initial_state(self) -> Array:
        coordinates, rates = self.start_point
        return self.equations.layout.build(coordinates=coordinates, rates=rates)

    @cached_property
    def _slopes(self) -> Function:
        return self.bound(self.equations.rhs).on_floats

    def rhs(self, t: float, state: Array) -> Sequence[float]:
        return self._slopes(float(t), *state.tolist())

    def tabulate(self, t: Array, states: Array) -> dict[str, Array]:
        columns, parts = self.equations.columns, self.equations.layout.view(states)
        q, rates = parts.coordinates, parts.rates
        if len(t) == 1 and not self.stands_for:  # floats are ten times as quick
            values = self.at([value.term for value in columns.values()], t[0], q[:, 0], rates[:, 0])[:, None]
        else:
            values = self.at([value.term for value in columns.values()], t, q, rates)
        self._demand_values(list(columns), values, t, q, rates)
        return dict(zip(columns, values, strict=True))

    def derive(self, rows: Rows) -> dict[str, Any]:
        values = self.on(list(self.extra_terms.values()), rows)
        if self.equations.particles:
            values = np.concatenate([values, constraint_forces.constraint_forces(self, rows)])
        if np.ndim(rows["t"]):
            q, rates = (np.array([rows[name + dot] for name in self.equations.names]) for dot in ("", "_dot"))
            known = [not self.why_empty(name) for name in self.extras]
            self._demand_values(list(compress(self.extras, known)), values[known], rows["t"], q, rates)
        return dict(zip(self.extras, values, strict=True))

    def why_empty(self, column: str) -> str:
        return constraint_forces.why_unknown(self, column)

    def _demand_values(self, names: list[str], values: Array, t: Array, q: Array, rates: Array) -> None:
        """The motion stops at the last of these times before any column has no value. Copies are left as they are."""
        if self.stands_for or (good := abs(values) < faults.HUGE).all():
            return
        first = np.where(good.all(axis=0), np.inf, t).argmin()
        cause = faults.why_no_value(self, names[good[:, first].argmin()], t[first], q[:, first], rates[:, first])
        raise Stopped(float(t[t < t[first]].max(initial=0.99 * t[first])), cause)

    def mode(self, key: Any = None) -> Mode:
        """By default every switch is at zero, and the solver then finds the side that holds."""
        count = len(modes.codes(self.equations).switches.sides)
        return modes.TypedMode(self, np.zeros(count) if key is None else key.astype(float))

    def leaves_at(self) -> float:
        return leaving_time(self)

    def why_stopped(self, t: float, state: Array) -> str:
        return faults.why_stopped(self, t, state, scales(self).sizes)

    def first_rate(self, linear: float) -> tuple[float, bool]:
        return onset.first_rate(self, linear)

    @cached_property
    def typical(self) -> Array:
        return sizes.typical(self.stands_for or self)

    def sizes_above_noise(self, found: Array, rate: float) -> Array:
        return sizes.above_noise(self, found, rate)

    def error_scales(self, found: Array) -> Array:
        """A comet's distance matters most when it is least, and so does its rate of turning."""
        if not any(risk.margin.depends_on(self.equations.scope.coordinates) for risk in self.equations.scope.risks):
            return found
        finer = found.copy()
        finer[self.equations.motion] *= 1e-5
        return finer

    def conserved(self) -> dict[str, float]:
        """Here `energy` stands for hamiltonian + dissipated − work."""
        names, usual = self.equations.names, self.equations.layout.view(scales(self).sizes)
        momenta = abs(self.mass_matrix(0.0, *self.start_point)) @ usual.rates
        held = zip(names, momenta.tolist(), symmetry(self).held, strict=True)
        momenta_held = {f"p_{name}": size + abs(self.start[f"p_{name}"]) for name, size, is_held in held if is_held}
        return self.watched() | momenta_held

    def watched(self) -> dict[str, float]:
        totals = self.equations.layout.view(scales(self).sizes).totals
        return {"energy": float(totals.max() + abs(self.at_start([self.equations.hamiltonian])[0]))}

    @np.errstate(all="ignore")
    def balances(self, names: Sequence[str], samples: Samples) -> Array:
        equations = self.equations
        (hamiltonian,) = self.bound(equations.watched_hamiltonian).on_arrays(
            samples.t, *samples.states[equations.motion]
        )
        dissipated, work = equations.layout.view(samples.states).totals
        return (hamiltonian + dissipated - work)[None]

    def balance_sizes(self, names: Sequence[str], samples: Samples) -> Array:
        parts = self.equations.layout.view(samples.states)
        energies = self.at([self.equations.energy_size], samples.t, parts.coordinates, parts.rates)
        return energies + abs(parts.totals).sum(axis=0)

    # Copies

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        times = np.broadcast_to(t, np.shape(state)[1:])
        mode = self.mode(np.zeros((len(self.mode().sides), *times.shape)))
        return settled(mode, times, state).slopes(times, state)

    def whole_turns(self) -> set[str]:
        angles = {name for name, column in self.columns.items() if column.unit == "rad"}
        return angles - {name for name, turns in zip(self.equations.names, goes_round(self), strict=True) if not turns}

    def drive_period(self) -> Callable[[Any], Any] | None:
        return drive.period(self)

    def stacked(self, values: Mapping[str, Array]) -> Work[Stack]:
        """All at once. Only a copy that looks faulty is made, to be sure."""
        count, equations = max(map(len, values.values()), default=1), self.equations
        states = np.zeros((len(self.state_names), count))
        for index, name in enumerate(self.state_names[equations.motion]):
            states[index] = values.get(name, self.values[name])
        differing = {name: array for name, array in values.items() if name not in self.starts()}
        for first in range(0, count, CHUNK):
            many = self.with_arrays({name: array[first : first + CHUNK] for name, array in differing.items()})
            starts = equations.layout.view(states[:, first : first + CHUNK])
            for number in first + faults.suspects(many, starts.coordinates, starts.rates):
                try:
                    self.changed(**{name: array.item(number) for name, array in values.items()})
                except ValueError:
                    states[:, number] = np.nan
                yield 0.0
        return Stack(states, np.empty((0, count)), differing)
