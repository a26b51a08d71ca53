"""The class of a typed system, as the solver sees it. `model/capabilities.py` says what each method is for."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, ClassVar, Self

import numpy as np

from ...model import Array, Rows, capabilities
from ...model.doubts import is_silenced
from ...model.modes import Mode
from ...model.outcome import Stopped
from ...model.state import Samples, Stack
from ...numerics.work import Work
from ...solver.scales import scales
from ...solver.switching import settled
from ...symbolic.algebra.code import BoundCode, Function
from ...symbolic.algebra.terms import Term
from ...translation import tr
from ..equations.numerical import Geometry
from ..equations.rounding import rounding_of
from . import brief_forces, drive, faults, modes, tallies
from .base import CHUNK, PhasePoint, TypedBase
from .constraints.geometry import geometry_of, geometry_of_copies
from .constraints.starts import StartFinder
from .contacts.changes import TOUCHING, CannotGoOn, states_at_start
from .contacts.smooth import contacts_of
from .contacts.terms import usual_scales
from .forces import reactions
from .missed_events import warn_of_missed_events
from .point_positions import ending_time, leaving_time
from .scaling import onset, sizes
from .settling import settling_time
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
    capabilities.MaySettle,
    capabilities.MayEnd,
    capabilities.CountsEvents,
    capabilities.HasFixedStarts,
    capabilities.KeepsRecords,
    capabilities.HasWalls,
    capabilities.WeighsDistances,
):
    """A system that the user has typed. `define` and `load` make a subclass for each definition."""

    file_kind: ClassVar[type["Typed"]]  # the class that has the file's own sizes, such as N; usually it is this one
    angle_columns: ClassVar[frozenset[str]]
    extra_terms: ClassVar[dict[str, Term]]  # the terms of the `extras`, all but the constraint forces
    user_predictions: ClassVar[Mapping[str, Any]]  # the file's own, each of them a `UserPrediction`

    # The motion

    def worked_out_starts(self, moved: Collection[str]) -> dict[str, float]:
        if not (self.equations.start_formulas or self.equations.constraints or self.equations.contacts.gaps):
            return {}
        starts = StartFinder(self, self.values, moved).values()
        vars(self).pop("start_sizes", None)  # it was found from the guesses
        return starts

    def settle(self) -> None:
        faults.check_start(self)
        brief_forces.refuse_jumps_in_lagrangian(self)

    def review_start(self) -> None:
        if not is_silenced():
            warn_of_missed_events(self)

    def changed(self, /, **values: Any) -> Self:
        system = super().changed(**values)
        system.review_start()
        return system

    @cached_property
    def start_point(self) -> PhasePoint:
        if not self.equations.contacts:
            return self.given_point
        if self.copied_from:
            return self.copied_from.start_point
        try:
            state = states_at_start(
                contacts_of(self).setting, self.equations.layout.build(**self.given_point._asdict())
            )
        except CannotGoOn as error:
            # Translators: {error} is a whole message, which could follow a colon.
            raise ValueError(tr("it cannot start, since {error}", error=error)) from None
        return self.point_of(state)

    def with_contact_forces(self, code: BoundCode, sides: Array) -> BoundCode:
        return contacts_of(self, sides).supplying(code)

    def initial_state(self) -> Array:
        return self.equations.layout.build(**self.start_point._asdict())

    @cached_property
    def geometry(self) -> Geometry:
        return geometry_of_copies(self, self.copied_from) if self.copied_from else geometry_of(self)

    @cached_property
    def _rhs_function(self) -> Function:
        return self.bind(modes.mode_programs(self.programs).rhs_in_any_mode).on_floats

    def rhs(self, t: float, state: Array) -> Sequence[float]:
        return self._rhs_function(float(t), *state.tolist())

    def mode(self, key: Any = None) -> Mode:
        """By default every switch is at zero, and the solver then finds the side that holds."""
        if key is None:
            return modes.TypedMode(self, np.zeros(modes.mode_programs(self.programs).side_count))
        return modes.TypedMode(self, key.astype(float))

    def why_stopped(self, t: float, state: Array) -> str:
        return faults.why_stopped(self, t, state, scales(self).sizes)

    # Columns

    def tabulate(self, t: Array, states: Array) -> dict[str, Array]:
        names, terms = list(self.equations.derived_columns), self.equations.derived_column_terms
        if len(t) == 1 and not self.copied_from:  # floats are ten times as quick as arrays of one
            values = self.evaluate(terms, t[0], *self.point_of(states[:, 0]))[:, None]
        else:
            values = self.evaluate(terms, t, *self.point_of(states))
        self._stop_where_undefined(names, values, t, self.point_of(states))
        return dict(zip(names, values, strict=True))

    def derive(self, rows: Rows) -> dict[str, Any]:
        values = self.evaluate_rows(list(self.extra_terms.values()), rows)
        if reactions.columns(self.equations):
            values = np.concatenate([values, reactions.constraint_forces(self, rows)])
        if np.ndim(rows["t"]):
            is_known = [not (self.why_empty(name) or name in self.equations.total_columns) for name in self.extras]
            names = list(compress(self.extras, is_known))
            self._stop_where_undefined(names, values[is_known], rows["t"], self.phase_point(rows))
        return dict(zip(self.extras, values, strict=True))

    def why_empty(self, column: str) -> str:
        return reactions.why_unknown(self, column)

    def _stop_where_undefined(self, names: list[str], values: Array, t: Array, point: PhasePoint) -> None:
        """If a column has no value at one of these times, stop the motion at the time before. Copies keep their NaN."""
        if self.copied_from:
            return
        is_defined = abs(values) < faults.HUGE
        if is_defined.all():
            return
        first = np.where(is_defined.all(axis=0), np.inf, t).argmin()
        column = names[is_defined[:, first].argmin()]
        cause = faults.why_no_value(self, column, t[first], PhasePoint(*(part[:, first] for part in point)))
        raise Stopped(float(t[t < t[first]].max(initial=0.99 * t[first])), cause)

    # Rates and sizes

    def first_rate(self, linear: float) -> tuple[float, bool]:
        return onset.first_rate(self, linear)

    @cached_property
    def typical_sizes(self) -> Array:
        return sizes.typical_sizes(self.copied_from or self)

    @cached_property
    def start_sizes(self) -> Array:
        if self.copied_from:
            return self.copied_from.start_sizes
        found = sizes.sizes_in(self.equations.definition, self.values)
        return np.where(found > 0, found, self.file_sizes)

    def sizes_above_noise(self, pilot_sizes: Array, rate: float) -> Array:
        return sizes.sizes_above_noise(self, pilot_sizes, rate)

    def error_scales(self, usual_sizes: Array) -> Array:
        """The scales are finer if there is a singularity, since a comet's distance matters most when it is least."""
        scope = self.equations.scope
        risks = [risk for risk in scope.risks if risk.entry.keys[0] not in ("constraints", "contacts", "events")]
        if not any(risk.margin.depends_on(scope.coordinates) for risk in risks):
            return usual_sizes
        finer = usual_sizes.copy()
        finer[self.equations.phase] *= 1e-5
        return finer

    # Conserved quantities

    def conserved(self) -> dict[str, float]:
        """Here `energy` stands for hamiltonian + dissipated − work."""
        usual = self.equations.layout.view(scales(self).sizes)
        sizes = (
            usual.rates
            if self.equations.definition.has_momenta
            else abs(self.metric(0.0, self.start_point)) @ usual.rates
        )
        usual_momenta = sizes[: len(usual.coordinates)].tolist()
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
        hamiltonian_at = self.bind(modes.mode_programs(self.programs).hamiltonian).on_arrays
        (hamiltonian,) = hamiltonian_at(samples.t, *samples.states[equations.phase])
        dissipated, work = equations.layout.view(samples.states).totals
        return (hamiltonian + dissipated - work)[None]

    def balance_sizes(self, names: Sequence[str], samples: Samples) -> Array:
        energies = self.evaluate([rounding_of(self.equations).energy_scale], samples.t, *self.point_of(samples.states))
        return energies + abs(self.equations.layout.view(samples.states).totals).sum(axis=0)

    # Poincaré sections and the page

    def whole_turns(self) -> set[str]:
        coordinates = zip(self.equations.coordinate_names, revolves(self), strict=True)
        return set(self.angle_columns) - {name for name, is_revolving in coordinates if not is_revolving}

    def drive_period(self) -> Callable[[Any], Any] | None:
        return drive.drive_period(self)

    def leaves_at(self) -> float:
        return leaving_time(self)

    def settles_at(self) -> float:
        return settling_time(self)

    def ends_at(self) -> float:
        return ending_time(self)

    def event_counts(self) -> dict[str, capabilities.EventCount]:
        return tallies.event_counts(self.equations)

    def records(self) -> capabilities.Records:
        return tallies.records(self.equations)

    @cached_property
    def _gap_lengths(self) -> list[float]:
        """A typical size for the gap of each contact that has one."""
        return [
            length for one, length in zip(self.equations.contacts.every, usual_scales(self), strict=False) if one.gap
        ]

    def distance_sizes(self) -> Array:
        return sizes.sizes_after_impacts(self) if self.equations.contacts else scales(self).sizes

    def is_beyond_wall(self, t: float, state: Array) -> Any:
        if not (gaps := self.equations.contacts.gaps):
            return np.zeros(state.shape[1:], dtype=bool)
        return (self.evaluate(gaps, t, *self.point_of(state)).T / self._gap_lengths < -TOUCHING).any(axis=-1)

    def fixed_starts(self) -> list[str]:
        unchanging = [
            part.name for part in self.equations.scope.variables if self.equations.scope.d_dt(part).number == 0
        ]
        return [*self.equations.fixed_starts, *unchanging]

    # Many copies at once

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        times = np.broadcast_to(t, np.shape(state)[1:])
        mode = self.mode(np.zeros((len(self.mode().sides), *times.shape)))
        return settled(mode, times, state).slopes(times, state)

    def stacked(self, values: Mapping[str, Array]) -> Work[Stack]:
        """The starts are screened as arrays. Only a copy that looks faulty is made as a system, to check it fully."""
        count, starts = max(map(len, values.values()), default=1), set(self.starts())
        states = np.zeros((len(self.state_names), count))
        differing = {name: array for name, array in values.items() if name not in starts}
        for first in range(0, count, CHUNK):
            part = slice(first, first + CHUNK)
            own = {name: array[part] for name, array in values.items()}
            copies = self.with_arrays({name: own[name] for name in differing})
            finder = StartFinder(copies, {**self.values, **own}, list(own), states[:, part].shape[1])
            has_start = finder.solve()
            states[self.equations.phase, part] = finder.phase
            is_suspect = ~has_start | faults.suspect_copies(copies, states[:, part])
            for number in np.flatnonzero(~is_suspect).tolist() if self.equations.contacts else ():
                try:
                    setting = contacts_of(copies).setting.of_copy(number)
                    states[:, first + number] = states_at_start(setting, states[:, first + number])
                except CannotGoOn:
                    is_suspect[number] = True
                yield 0.0
            for number in (first + np.flatnonzero(is_suspect)).tolist():
                states[:, number] = self._start_of_copy({name: array.item(number) for name, array in values.items()})
                yield 0.0
        return Stack(states, np.empty((0, count)), differing)

    def _start_of_copy(self, values: Mapping[str, float]) -> Array | float:
        """NaN if it cannot start, or cannot be run beside the others because its constraints have another rank."""
        try:
            one = self.changed(**values)
        except ValueError:
            return np.nan
        return np.nan if one.equations.constraints and one.geometry.rank != self.geometry.rank else one.initial_state()
