"""A typed system as the solver and the scenes see it. Its state is the coordinates, their rates, and two totals."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, ClassVar

import numpy as np

from ...model import Array, Rows
from ...model.mode import Mode
from ...model.stack import Stack
from ...model.stopped import Stopped
from ...numerics.work import Work
from ...solver.scales import scales
from ...solver.switching import settled
from ...symbolic.algebra.code import Function
from ...symbolic.algebra.terms import Term
from . import brief_forces, constraint_forces, drive, faults, modes, onset, sizes
from .base import CHUNK, Valued
from .point_positions import leaving_time
from .symmetry import goes_round, symmetry


class Typed(Valued):
    """`define` and `load` make a subclass for each definition."""

    extra_terms: ClassVar[dict[str, Term]]
    own_predictions: ClassVar[Mapping[str, Any]]  # those of its file

    def settle(self) -> None:
        faults.check_start(self)
        brief_forces.refuse_jumps(self)

    def initial_state(self) -> Array:
        return np.concatenate([*self.start_point, [0.0, 0.0]])

    @cached_property
    def _slopes(self) -> Function:
        return self.bound(self.equations.rhs).on_floats

    def rhs(self, t: float, state: Array) -> Sequence[float]:
        return self._slopes(float(t), *state.tolist())

    def tabulate(self, t: Array, states: Array) -> dict[str, Array]:
        columns, count = self.equations.columns, len(self.equations.names)
        q, rates = states[:count], states[count : 2 * count]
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

    def mode(self, sides: Array | None = None) -> Mode:
        count = len(modes.codes(self.equations).switches.sides)
        return modes.TypedMode(self, np.zeros(count) if sides is None else sides)

    def longest_step(self, t: Any, state: Array) -> Any:
        return brief_forces.longest_step(self, t, state)

    def leaves_at(self) -> float:
        return leaving_time(self)

    def why_stopped(self, t: float, state: Array) -> str:
        return faults.why_stopped(self, t, state, scales(self).sizes)

    def first_rate(self, linear: float) -> tuple[float, bool]:
        return onset.first_rate(self, linear)

    @cached_property
    def typical(self) -> Array:
        return sizes.typical(self.stands_for or self)

    def widened(self, found: Array, rate: float) -> Array:
        return sizes.widened(self, found, rate)

    def error_scales(self, found: Array) -> Array:
        """A comet's distance matters most when it is least, and so does its rate of turning."""
        if not any(risk.margin.depends_on(self.equations.scope.coordinates) for risk in self.equations.scope.risks):
            return found
        return np.append(1e-5 * found[:-2], found[-2:])

    def conserved(self) -> dict[str, float]:
        """Here `energy` stands for hamiltonian + dissipated − work."""
        names, found = self.equations.names, scales(self).sizes
        momenta = abs(self.mass_matrix(0.0, *self.start_point)) @ found[len(names) : 2 * len(names)]
        held = zip(names, momenta.tolist(), symmetry(self).held, strict=True)
        momenta_held = {f"p_{name}": size + abs(self.start[f"p_{name}"]) for name, size, is_held in held if is_held}
        return self.watched() | momenta_held

    def watched(self) -> dict[str, float]:
        return {"energy": float(scales(self).sizes[-2:].max() + abs(self.at_start([self.equations.hamiltonian])[0]))}

    @np.errstate(all="ignore")
    def balances(self, names: Sequence[str], t: Array, states: Array) -> Array:
        (hamiltonian,) = self.bound(self.equations.watched_hamiltonian).on_arrays(t, *states[:-2])
        return (hamiltonian + states[-2] - states[-1])[None]

    def balance_sizes(self, names: Sequence[str], t: Array, states: Array) -> Array:
        return self._along(self.equations.energy_size, t, states) + abs(states[-2:]).sum(axis=0)

    def _along(self, term: Term, t: Array, states: Array) -> Array:
        count = len(self.equations.names)
        return self.at([term], t, states[:count], states[count:-2])

    def drift(self, rows: Rows, name: str) -> Array:
        if name != "energy":
            return super().drift(rows, name)
        return (balance(rows) - self.start["hamiltonian"]) / max(self.conserved()[name], 1e-200)

    # Copies

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        mode = self.mode(np.zeros((len(self.mode().sides), *np.shape(state[0]))))
        return settled(mode, t + 0 * state[0], state).slopes(t, state)

    def whole_turns(self) -> set[str]:
        twisted = (name for name, round_ in zip(self.equations.names, goes_round(self), strict=True) if not round_)
        return super().whole_turns().difference(twisted)

    def drive_period(self) -> Callable[[Any], Any] | None:
        return drive.period(self)

    def stacked(self, values: Mapping[str, Array]) -> Work[Stack]:
        """All at once. Only a copy that looks faulty is made, to be sure."""
        count, size = max(map(len, values.values()), default=1), len(self.state_names)
        starts = (values.get(name, self.values[name]) for name in self.state_names[:-2])
        states = np.array([np.broadcast_to(start, count) for start in (*starts, 0, 0)], dtype=float)
        differing = {name: array for name, array in values.items() if name not in self.starts()}
        for first in range(0, count, CHUNK):
            many = self.with_arrays({name: array[first : first + CHUNK] for name, array in differing.items()})
            for number in first + faults.suspects(many, *np.split(states[: size - 2, first : first + CHUNK], 2)):
                try:
                    self.changed(**{name: array.item(number) for name, array in values.items()})
                except ValueError:
                    states[:, number] = np.nan
                yield 0.0
        return Stack(states, np.empty((0, count)), differing)


def balance(rows: Rows) -> Any:
    """It is constant in every motion."""
    return rows["hamiltonian"] + rows["dissipated"] - rows["work"]
