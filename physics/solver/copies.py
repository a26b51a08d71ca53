"""Copies of one system with other values, and the limits on their number and their work."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..model import Array, System
from ..model.doubts import collected, doubt
from ..model.names import keyed, shown
from ..numerics.work import Work
from .scales import LEAST_SIZE, scales

MAX_COPIES = 100_000
# Copies times rad of the fastest motion: about an hour's computing. A batch costs as much as this many more copies.
MAX_WORK, OVERHEAD = 5e8, 500
PROBES = 5  # copies whose scales are found, and stand for those near them
CHUNK = 4096  # rows at once


def demand_copies(system: object, wanted: str) -> None:
    if not isinstance(system, System):
        raise ValueError(f"{wanted} needs a system such as Pendulum() or load('a.toml'), not {shown(system)}")
    if reason := system.why_no_copies():
        raise ValueError(f"there can be no {wanted}, since {reason}; compare single runs instead")


def checked_values(system: System, given: Mapping[str, Any]) -> dict[str, Array]:
    """Arrays of one length, under the parameters' proper names. A single number stands for all the copies."""

    def proper(name: str) -> str:
        if system.parameter(name := system.spelling(name, system.parameters()) or name).choices:
            raise ValueError(f"copies cannot differ in {name}, which is not a number; choose it in the system")
        return name

    arrays = {name: np.asarray(value) for name, value in keyed(dict(given), "parameter", proper).items()}
    for name, array in arrays.items():
        if array.dtype.kind not in "iuf" or not array.size:
            raise ValueError(f"{name} must be a list of numbers in SI, one for each copy, not {shown(array.tolist())}")
        if array.ndim > 1:
            raise ValueError(f"{name} must be a list of numbers, one for each copy; flatten a grid with ravel()")
        for end in (array.min(), array.max()):
            system.parameter(name).checked(name, float(end))
    counts = {name: array.size for name, array in arrays.items() if array.ndim}
    if len(set(counts.values())) > 1:
        raise ValueError(f"the lists differ in length ({shown(counts)}); give each one value for each copy")
    if (count := max(counts.values(), default=1)) > MAX_COPIES:
        raise ValueError(f"{count:,} copies are over the limit of {MAX_COPIES:,}; run them in several parts")
    for name in arrays.keys() & system.unused():
        doubt(f"{name} has no effect: {system.unused()[name]}")
    return {name: np.broadcast_to(array, count).astype(float) for name, array in arrays.items()}


class Copies:
    """`survey` and then `build` must be finished before anything else is used."""

    def __init__(self, system: System, values: Mapping[str, Array]) -> None:
        self.system, self.values = system, values
        self.count = max(map(len, values.values()), default=1)
        self.probes: list[System] = []

    def one(self, number: int) -> System:
        with collected():
            return self.system.changed(**{name: array.item(number) for name, array in self.values.items()})

    def survey(self) -> Work[None]:
        """A pilot run for every copy would take longer than the motion. So a few are tried, as far apart as may be."""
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
                distances[distance < 1e-3] = 0
                continue
            self._nearest[distance < distances], distances = len(self.probes), np.minimum(distance, distances)
            self.probes.append(probe)
            yield 0.0
        self.probes = self.probes or [self.system]
        self.rates = self.spread([scales(probe).rate for probe in self.probes])  # rad/s
        self.are_scale_free = self.spread([scales(probe).is_scale_free for probe in self.probes])

    def spread(self, of_probes: Sequence[Any]) -> Array:
        """From a number or a list of them for each probe, the same for each copy, with the copies on the last axis."""
        return np.transpose(of_probes)[..., self._nearest]

    def check_work(self, duration: float) -> None:
        rates = np.where(self.are_scale_free, 0, self.rates)
        work = float(rates.sum() + OVERHEAD * rates.max())
        if work * duration > MAX_WORK:
            raise ValueError(
                f"{self.count:,} copies for {duration:g} s are too much work at up to {self.rates.max():.3g} rad/s; "
                f"use fewer, or {0.995 * MAX_WORK / work:.3g} s or less"
            )

    def build(self) -> Work[None]:
        self.states, self.angles, self._differing = yield from self.system.stacked(self.values)
        self._alike = self.system.with_arrays({})
        self.shares = self._shares()
        self.sizes = self.spread([scales(probe).for_errors(probe) for probe in self.probes]) * self.shares + LEAST_SIZE

    @np.errstate(all="ignore")
    def _shares(self) -> Array:
        """How large each copy's motion is beside its probe's, at most 1. A tiny swing needs tolerances to match."""

        def liveliness(state: Any, slopes: Any, sizes: Array, rate: Any) -> Any:
            return np.nan_to_num(np.maximum(np.abs(state), np.abs(slopes) / rate) / sizes, posinf=0).max(axis=0)

        found = [(probe, scales(probe), np.array(probe.initial_state(), dtype=float)) for probe in self.probes]
        of_probes = [liveliness(state, probe.rhs(0.0, state), own.sizes, own.rate) for probe, own, state in found]
        t = np.zeros(self.count)
        slopes = np.broadcast_arrays(t, *self.these(slice(None)).slopes(t, self.states))[1:]
        own = liveliness(self.states, slopes, self.spread([own.sizes for _, own, _ in found]), self.rates)
        shares = own / self.spread(of_probes)
        return np.where((shares > 0) & (shares < 0.01), 100 * shares, 1)

    @property
    def rows_at_start(self) -> Array:
        """As `System.table` takes them."""
        return np.concatenate([self.states, self.angles])

    def these(self, which: Any) -> System:
        """The copies with these numbers, as one system."""
        if not self._differing:
            return self._alike
        return self.system.with_arrays({name: array[..., which] for name, array in self._differing.items()})

    @np.errstate(all="ignore")
    def table(self, which: Any, t: Array, states: Array, extras: bool = False) -> dict[str, Array]:
        """The columns of a row for each of these numbers, from its time and state."""
        parts = []
        for first in range(0, len(t) or 1, CHUNK):
            many = self.these(which[(part := slice(first, first + CHUNK))])
            rows = many.table(t[part], states[:, part])
            parts.append(rows | many.derive(rows) if extras else rows)
        return {name: np.concatenate([rows[name] for rows in parts]) for name in parts[0]} if parts[1:] else parts[0]

    def why_stopped(self, number: int, t: float, state: Array) -> str:
        try:
            system = self.one(number)
        except ValueError as error:
            return str(error)
        return system.why_stopped(t, state[: len(system.state_names)])
