"""Poincaré sections of one motion or of many. A bifurcation diagram is a section of copies that differ in one value."""

import math
import time
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from ...model import Array, System
from ...model.doubts import doubt
from ...model.outcome import Stopped
from ...model.parameters import Parameter
from ...numerics.work import Work, finish
from ...solver.many.batch import Batch
from ...solver.many.copies import Copies, checked_values, demand_copies
from ...solver.many.ensemble import Ensemble, Stop, known_stop, stops_of
from ...solver.run import DURATION, check_work
from ...solver.stepping.pieces import Pieces
from ...solver.trajectory import Trajectory
from ...translation import tr, tr_context
from .cut import SLACK, CrossingFinder, Crossings, Cut

MAX_ROWS = 2_000_000
GATHERED = 4000  # about so many pieces are gathered and then searched together, which is quicker
SKIP = Parameter(tr_context("time that is left out", "Transient"), "s", low=0)

Take = Callable[[Crossings], None]  # receives crossings as they are found


def checked_times(duration: object, skip: object) -> tuple[float, float]:
    """The duration and the transient to skip (s), or a ValueError if they leave no time between them."""
    end, start = float(DURATION.checked("duration", duration)), float(SKIP.checked("skip", skip))
    if start >= end:
        raise ValueError(
            tr(
                "skip = {start:g} s leaves nothing of duration = {end:g} s, which counts from t = 0; lengthen the "
                "duration",
                start=start,
                end=end,
            )
        )
    return end, start


def follow_one(trajectory: Trajectory, finder: CrossingFinder, since: float, until: float, take: Take) -> Work[float]:
    """Give `take` the next few crossings of one motion after the time `since` (s).

    This returns the time up to which it has searched. It raises `Stopped` if the motion cannot be followed further.
    """
    try:
        reached = trajectory.prepare(since, until, time.perf_counter() + 0.005)
    except Stopped as stop:
        if stop.t <= since:
            raise
        reached = stop.t
    yield since / until
    if reached <= since:  # a past that was forgotten is being computed again
        return since
    pieces = trajectory.pieces(since, reached)
    end = float(pieces.until[-1])
    if finder.counter is None:
        take(finder.within(pieces))
    elif jumps := trajectory.jumps(math.nextafter(since, math.inf), end):
        t = np.array([jump.t for jump in jumps])
        before, after = np.transpose([(jump.before, jump.after.state) for jump in jumps], (1, 2, 0))
        take(finder.at_ends(pieces.only(pieces.until.searchsorted(t))._replace(until=t), before, after))
    return end


def follow_many(batch: Batch, finder: CrossingFinder, since: float, until: Array | float, take: Take) -> Work[None]:
    """Give `take` the crossings of a batch between two times (s), and perhaps a few beyond them.

    `take` may lower the entries of `until`, to stop those copies early.
    """
    gathered: list[Pieces] = []
    at_events: list[Crossings] = []
    share = 0.0
    while (which := batch.behind(until)).size:
        pieces = yield from batch.step(which, share)
        if finder.counter is None:
            gathered.append(pieces.only((pieces.since < pieces.until) & (since <= pieces.until)))
        else:
            has_event = batch.states[finder.counter, which] > pieces.terms[0, finder.counter] + 0.5
            ending = pieces.only(has_event)
            at_events.append(finder.at_ends(ending, ending.at(ending.until).states, batch.states[:, ending.copy]))
        if len(gathered or at_events) * max(len(which), 100) >= GATHERED or not batch.behind(until).size:
            take(finder.within(Pieces.joined(gathered)) if gathered else Crossings.joined(at_events))
            gathered, at_events, share = [], [], batch.share(until)


def varied_column(system: System, name: str) -> str:
    """The name of the column that holds a varied parameter.

    A typed system's initial condition has the same name as its coordinate, so its column gains a 0.
    """
    return varied_column(system, f"{name}0") if name in system.columns | system.extras else name


def compute_section(
    system: System, cut: Cut, duration: float, skip: float, values: Mapping[str, Array], extras: bool = False
) -> Work[Ensemble]:
    """Compute a section, with a copy for each entry of `values`. The rows are in order of copy, and then of time."""
    demand_copies(system, tr("section"))
    (duration, skip), copies = checked_times(duration, skip), Copies(system, values)
    yield from copies.survey()
    if values:
        copies.check_work(duration)
    else:
        check_work(system, duration)
    yield from copies.build()
    finder, since, until = CrossingFinder(cut, copies), skip * (1 - SLACK), duration * (1 + SLACK)
    found: list[Crossings] = []
    count = 0

    def check_rows(rows: float) -> None:
        if rows > MAX_ROWS:
            raise ValueError(
                tr("the section has over {limit:,} rows, the limit; skip more, or shorten the duration", limit=MAX_ROWS)
            )

    def take(crossings: Crossings) -> None:
        nonlocal count
        found.append(crossings.only((since <= crossings.t) & (crossings.t <= until)))
        count += len(found[-1].t)
        check_rows(count)

    if finder.periods is not None:
        check_rows(float(((duration - skip) / finder.periods).sum()))
    take(finder.at_start())
    end = until if cut.event else duration  # an event at the very end may be located a little after it
    if values:
        batch = Batch(copies)
        yield from follow_many(batch, finder, since, end, take)
        stops = stops_of(batch, duration)
    else:  # floats are ten times as quick as arrays of one
        stops = yield from _alone(Trajectory(system), finder, since, end, take)
    crossings = Crossings.joined(found)
    crossings = crossings.only(np.lexsort((crossings.t, crossings.copy)))
    varied = {varied_column(system, name): array[crossings.copy] for name, array in values.items()}
    if not count and not stops:
        if cut.event:
            doubt(
                tr(
                    "the section is empty, since {event} does not happen from {skip:g} to {duration:g} s",
                    event=cut.event,
                    skip=skip,
                    duration=duration,
                )
            )
        elif cut.column:
            doubt(
                tr(
                    "the section is empty, since {column} never rises through {level:g} from {skip:g} to {duration:g} "
                    "s",
                    column=cut.column,
                    level=cut.level,
                    skip=skip,
                    duration=duration,
                )
            )
        else:
            doubt(
                tr(
                    "the section is empty, since no period ends from {skip:g} to {duration:g} s",
                    skip=skip,
                    duration=duration,
                )
            )
    return Ensemble(varied | copies.table(*crossings, extras=extras), copies, stops, duration)


def _alone(
    trajectory: Trajectory, finder: CrossingFinder, since: float, until: float, take: Take
) -> Work[dict[int, Stop]]:
    """Give `take` all the crossings of a single motion. The result says why it stopped early, if it did."""
    reached = since * (1 - SLACK)
    try:
        while (computed := trajectory.prepare(reached, reached, time.perf_counter() + 0.1)) < reached:
            yield computed / until
        while reached < until:
            reached = yield from follow_one(trajectory, finder, reached, until, take)
    except Stopped as stop:
        return {0: known_stop(stop)}
    return {}


def section(
    system: System,
    duration: float,
    when: str | None = None,
    every: float | str | None = None,
    skip: float = 0.0,
    **arrays: ArrayLike,
) -> Ensemble:
    """Every column at each upward crossing, like `when="theta=0"`, or `every` so many seconds, or `every="drive"`.

    `when` may instead name an event, which gives the values from just before each time that it happens. `skip` leaves
    out the first seconds of the duration. Lists of values make copies, as in `ensemble`, and come first among the
    columns.
    """
    demand_copies(system, tr("section"))
    if (when is None) == (every is None):
        raise ValueError('a section needs one of when and every, like when="theta=0" or every="drive"')
    cut = Cut.every(every) if when is None else Cut.when(system, when)
    points = finish(compute_section(system, cut, duration, skip, checked_values(system, arrays)))
    points.report()
    return points
