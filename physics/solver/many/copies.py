"""Copies of one system with other values, and the limits on their number and their work."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...model import Array, System
from ...model.capabilities import Vectorised, why_stopped
from ...model.doubts import collected, doubt
from ...model.names import keyed, shown
from ...model.state import Samples
from ...numerics.work import Work
from ...translation import tr
from .. import switching
from ..scales import LEAST_SIZE, scales
from .stack import stacked, with_arrays

MAX_COPIES = 100_000
# Copies times rad of the fastest motion: about an hour's computing. A batch costs as much as this many more copies.
MAX_WORK, OVERHEAD = 5e8, 500
PROBES = 5  # copies whose scales are found, and stand for those near them
MOST_MADE = 4096  # copies that are kept as systems of their own, which their events need
CHUNK = 4096  # rows at once


def why_no_copies(system: System) -> str:
    """Why a system cannot be integrated in a batch, or "" if it can."""
    if isinstance(system, Vectorised):
        return ""
    return tr("the {system}'s equations are not written for arrays", system=system.name)


def demand_copies(system: object, wanted: str) -> None:
    """Refuse a system that cannot give what is `wanted`, such as a section."""
    if not isinstance(system, System):
        raise ValueError(f"{wanted} needs a system such as Pendulum() or load('a.toml'), not {shown(system)}")
    if reason := why_no_copies(system):
        # Translators: {wanted} is a noun with no article, such as "section". {reason} is a main clause.
        raise ValueError(
            tr("there can be no {wanted}, since {reason}; compare single runs instead", wanted=wanted, reason=reason)
        )


def checked_values(system: System, given: Mapping[str, Any]) -> dict[str, Array]:
    """Arrays of one length, under the parameters' proper names. A single number stands for all the copies."""

    def proper(name: str) -> str:
        if system.parameter(name := system.spelling(name, system.parameters()) or name).choices:
            raise ValueError(
                tr("copies cannot differ in {name}, which is not a number; choose it in the system", name=name)
            )
        if system.parameter(name).is_size:
            raise ValueError(
                tr("copies cannot differ in {name}, which shapes their equations; choose it in the system", name=name)
            )
        return name

    arrays = {name: np.asarray(value) for name, value in keyed(dict(given), tr("parameter"), proper).items()}
    for name, array in arrays.items():
        if array.dtype.kind not in "iuf" or not array.size:
            raise ValueError(f"{name} must be a list of numbers in SI, one for each copy, not {shown(array.tolist())}")
        if array.ndim > 1:
            raise ValueError(f"{name} must be a list of numbers, one for each copy; flatten a grid with ravel()")
        for extreme in (array.min(), array.max(), array.flat[(array % 1).argmax()]):  # the last is the least whole
            system.parameter(name).checked(name, float(extreme))
    counts = {name: array.size for name, array in arrays.items() if array.ndim}
    if len(set(counts.values())) > 1:
        raise ValueError(f"the lists differ in length ({shown(counts)}); give each one value for each copy")
    if (count := max(counts.values(), default=1)) > MAX_COPIES:
        raise ValueError(
            tr(
                "{count:,} copies are over the limit of {limit:,}; run them in several parts",
                count=count,
                limit=MAX_COPIES,
            )
        )
    for name in arrays.keys() & system.unused():
        doubt(tr("{given} has no effect: {reason}", given=name, reason=system.unused()[name]))
    return {name: np.broadcast_to(array, count).astype(float) for name, array in arrays.items()}


class Copies:
    """Copies of a system, of which each takes one entry from each array of `values`.

    `survey` and then `build` must be finished before anything else is used.
    """

    def __init__(self, system: System, values: Mapping[str, Array]) -> None:
        self.system, self.values = system, values
        self.count = max(map(len, values.values()), default=1)
        self.probes: list[System] = []
        self._made: dict[int, System] = {}

    def one(self, number: int) -> System:
        """One copy, as a system of its own."""
        if number not in self._made:
            if len(self._made) >= MOST_MADE:
                self._made.clear()
            with collected():
                values = {name: array.item(number) for name, array in self.values.items()}
                self._made[number] = self.system.changed(**values)
        return self._made[number]

    def survey(self) -> Work[None]:
        """Find each copy's rate.

        A pilot run for every copy would take longer than the motion. So a few copies, the probes, are chosen as far
        apart in their values as possible, and every copy takes the scales of the nearest probe.
        """
        ranks = [np.unique(array, return_inverse=True)[1] for array in self.values.values()]
        places = np.reshape([rank / (rank.max() or 1) for rank in ranks], (-1, self.count))
        distances, self._nearest = np.full(self.count, np.inf), np.zeros(self.count, dtype=int)
        self.probes = []
        for _ in range(2 * PROBES):
            number = int(distances.argmax())
            if len(self.probes) == PROBES or not distances[number]:
                break
            distance = ((places - places[:, number, None]) ** 2).sum(axis=0)
            try:
                scales(probe := self.one(number))
            except ValueError:
                distances[distance < 1e-3] = 0  # this copy cannot start, so nor is one beside it tried
                continue
            self._nearest[distance < distances] = len(self.probes)
            distances = np.minimum(distance, distances)
            self.probes.append(probe)
            yield 0.0
        self.probes = self.probes or [self.system]
        self.rates = self.spread([scales(probe).rate for probe in self.probes])  # rad/s
        self.are_scale_free = self.spread([scales(probe).is_scale_free for probe in self.probes])

    def spread(self, of_probes: Sequence[Any]) -> Array:
        """Give each copy the number, or the list of numbers, of its nearest probe. The copies are on the last axis."""
        return np.transpose(of_probes)[..., self._nearest]

    def check_work(self, duration: float) -> None:
        """Refuse a duration (s) that would take over about an hour to compute."""
        rates = np.where(self.are_scale_free, 0, self.rates)
        work = float(rates.sum() + OVERHEAD * rates.max())
        if work * duration > MAX_WORK:
            raise ValueError(
                tr(
                    "{count:,} copies for {duration:g} s are too much work at up to {rate:.3g} rad/s; use fewer, or "
                    "{longest:.3g} s or less",
                    count=self.count,
                    duration=duration,
                    rate=self.rates.max(),
                    longest=0.995 * MAX_WORK / work,
                )
            )

    def build(self) -> Work[None]:
        """Work out the copies' starts, and the sizes against which their errors are judged."""
        states, angles, self._differing = yield from stacked(self.system, self.values)
        self._alike = with_arrays(self.system, {})
        t, modes = np.zeros(self.count), np.repeat(self.system.mode().key[:, None], self.count, axis=1)
        if (mode := self.these(slice(None)).mode(modes)).sides.size:
            modes = switching.settled(mode, t, states).key
        self.at_start = Samples(t, states, angles, modes)
        self.shares = self._shares()
        self._early_sizes, self._sizes = (
            self.spread([scales(probe).for_errors(probe, t) for probe in self.probes]) * self.shares + LEAST_SIZE
            for t in (0.0, np.inf)
        )
        self._grown_at = self.spread([scales(probe).growth.until for probe in self.probes])  # s

    def error_scales(self, which: Any, t: Array) -> Array:
        """As `Scales.for_errors`, with a column for each of these copies at its own time (s)."""
        is_early, sizes = t < self._grown_at[which], self._sizes[:, which]
        return np.where(is_early, self._early_sizes[:, which], sizes) if is_early.any() else sizes

    @np.errstate(all="ignore")
    def _shares(self) -> Array:
        """How large each copy's motion is beside its probe's, at most 1. A tiny swing needs tolerances to match."""

        def relative_size(state: Any, slopes: Any, sizes: Array, rate: Any) -> Any:
            """The largest component, or its change in a radian, as a share of its usual size."""
            return np.nan_to_num(np.maximum(np.abs(state), np.abs(slopes) / rate) / sizes, posinf=0).max(axis=0)

        found = [(probe, scales(probe), np.array(probe.initial_state(), dtype=float)) for probe in self.probes]
        of_probes = [relative_size(state, probe.rhs(0.0, state), own.sizes, own.rate) for probe, own, state in found]
        t, states, _, modes = self.at_start
        slopes = np.broadcast_arrays(t, *self.these(slice(None)).mode(modes).slopes(t, states))[1:]
        own = relative_size(states, slopes, self.spread([own.sizes for _, own, _ in found]), self.rates)
        shares = own / self.spread(of_probes)
        return np.where((shares > 0) & (shares < 0.01), 100 * shares, 1)

    def these(self, which: Any) -> System:
        """The copies with these numbers, as one system."""
        if not self._differing:
            return self._alike
        return with_arrays(self.system, {name: array[..., which] for name, array in self._differing.items()})

    @np.errstate(all="ignore")
    def table(self, which: Any, samples: Samples, extras: bool = False) -> dict[str, Array]:
        """The columns of a row for each of these numbers, from the sample in the same place."""
        parts = []
        for first in range(0, len(samples.t) or 1, CHUNK):
            part = slice(first, first + CHUNK)
            many = self.these(which[part])
            rows = many.table(samples.only(part))
            parts.append(rows | many.derive(rows) if extras else rows)
        if len(parts) == 1:
            return parts[0]
        return {name: np.concatenate([rows[name] for rows in parts]) for name in parts[0]}

    def why_stopped(self, number: int, t: float, state: Array) -> str:
        """The cause that one copy knows for stopping at this state, or the reason why it cannot be made; or ""."""
        try:
            system = self.one(number)
        except ValueError as error:
            return str(error)
        return why_stopped(system, t, state)
