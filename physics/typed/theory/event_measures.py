"""Measurements at events, such as "x at lands" or "t at third bounce". They answer a problem's where and when."""

import math
import re
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from ...analysis.theory import Missing, Unsettled, Value
from ...model.mistakes import Mistake
from ...model.names import unknown
from ...model.outcome import Stopped
from ...model.state import RUNNING_TOTALS
from ...solver.event_log import find, happenings
from ...solver.scales import PREVIEW_TOLERANCE, scales
from ...solver.trajectory import Trajectory
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.terms import Term
from ...symbolic.entries import NOUNS, Entry
from ...symbolic.term_builder import DimensionedTerm
from ...symbolic.text.dimensions import ENERGY
from ...symbolic.text.spelling import canonical
from ...translation import tr
from ..definition.scope import Scope
from ..dynamics.base import TypedBase
from ..dynamics.point_positions import ENDING_PHASE
from ..dynamics.resting import rests_for_good

MAX_NUMBER = 10_000
ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"
NOT_YET = Unsettled(tr("it has not happened yet"))
NEVER = Missing(tr("the event does not happen"))

_AT = re.compile(r"\s(?:just\s+(?=before|after))?(?P<word>at|before|after)\s+(?:the\s+)?(?=\S)")
_OCCASION = re.compile(
    rf"(?:(?P<word>{'|'.join(ORDINALS)})\s+|(?P<ordinal>\d{{1,9}})(?:st|nd|rd|th)\s+)?"
    r"(?P<event>.+?)(?:(?:\s+number\s+|\s*#\s*|\s+|\s*\()(?P<number>\d{1,9})\)?)?\s*"
)


class Occasion(NamedTuple):
    """One time that an event happens."""

    event: str
    number: int = 1
    is_after: bool = False  # whether the moment just after it is meant, when an impact or a `set` has had its effect


def read_occasion(text: str, events: list[str]) -> Occasion:
    """Read "bounce", "third bounce", "3rd bounce" or "bounce 3"."""
    found = _OCCASION.fullmatch(text.strip()[:200])
    name = canonical(re.sub(r"\[(\d+)\]", r"\1", found["event"])) if found else text
    if not found or name not in events:
        raise unknown(NOUNS["event"], name, events)
    number = ORDINALS.index(found["word"]) + 1 if found["word"] else int(found["ordinal"] or found["number"] or 1)
    if not 1 <= number <= MAX_NUMBER or (found["number"] and (found["word"] or found["ordinal"])):
        raise ValueError(
            tr(
                'say which time it happens by one number from 1 to {limit:,}, as in "{name} 3"',
                limit=MAX_NUMBER,
                name=name,
            )
        )
    return Occasion(name, number)


def split_at_event(scope: Scope, entry: Entry) -> tuple[Entry, Occasion] | None:
    """The expression and the occasion of a measure such as "x at lands", or None for any other measure."""
    with entry.place():
        text = entry.text()
        words = list(_AT.finditer(text))
        if not words and not scope.is_declared("when") and (when := re.search(r"\bwhen\b", text)):
            raise Mistake(tr('a value at an event is written with at, like "x at lands"'), when.span())
        if not words or (scope.is_declared(words[-1]["word"]) and not scope.definition.event_names):
            return None
        span = words[-1].end(), len(text.rstrip())
        if not scope.definition.event_names:
            raise Mistake(
                tr("there are no events; add one, like {example}", example='events.lands = { when = "z < 0" }'), span
            )
        try:
            occasion = read_occasion(text[slice(*span)], scope.definition.event_names)
        except ValueError as error:
            raise Mistake(str(error), span) from None
        return entry.part(0, words[-1].start()), occasion._replace(is_after=words[-1]["word"] == "after")


def running_totals(scope: Scope) -> dict[str, DimensionedTerm]:
    """What has been dissipated and the work that has been done, which only a measurement at an event can use."""
    dimension = ENERGY if scope.has_units else None
    totals = (name for name in RUNNING_TOTALS if not scope.is_declared(name))
    return {name: DimensionedTerm(scope.running_totals[name], dimension) for name in totals}


def seen_to_jump(system: TypedBase, columns: Collection[str]) -> set[str]:
    """Those of the momenta and H that an event changes in the first cycles of the motion."""
    equations, seen = system.equations, set[str]()
    if not columns:
        return seen
    terms = dict(zip(equations.momentum_columns, equations.momenta, strict=False), hamiltonian=equations.hamiltonian)
    sizes = magnitudes([terms[name] for name in columns])
    with suppress(Stopped):
        trajectory = Trajectory(system, PREVIEW_TOLERANCE)
        for jumps in trajectory.jumps_towards(0, -math.inf, ENDING_PHASE / trajectory.rate):
            for one in happenings(system, jumps):
                for name, size in zip(columns, system.evaluate_rows(sizes, one.before), strict=True):
                    if abs(one.after[name] - one.before[name]) > 1e-7 * size:
                        seen.add(name)
            if len(seen) == len(columns):
                break
    return seen


def _size_at_start(system: TypedBase, term: Term) -> float:
    """How large a term is at the start if nothing in it cancels. The running totals count as the kinetic energy."""
    totals = dict.fromkeys(system.equations.scope.running_totals.values(), system.start["kinetic"])
    size = abs(float(system.evaluate_rows(magnitudes([term]), system.start, totals)[0]))
    return size if math.isfinite(size) else 0.0


def value_at(trajectory: Trajectory, term: Term, occasion: Occasion, until: float = math.inf) -> Value:
    """A term's value just before or just after an event. `until` (s) is how far the motion has been shown."""
    system = trajectory.system
    assert isinstance(system, TypedBase)
    try:
        soon = ENDING_PHASE / trajectory.rate if until == math.inf else until
        found = find(trajectory, occasion.event, occasion.number, soon)
        if not found and soon < until and not rests_for_good(trajectory, soon):
            found = find(trajectory, occasion.event, occasion.number, until)
    except Stopped as stop:
        return Missing(tr("before the event, {stop}", stop=stop))
    if not found:
        return NEVER if until == math.inf else NOT_YET
    row = found.after if occasion.is_after else found.before
    totals = {total: row[name] for name, total in system.equations.scope.running_totals.items()}
    value = float(system.evaluate_rows([term], row, totals)[0])
    if not math.isfinite(value):
        return Missing(tr("it has no value"))
    # The moment is known only to its rounding, so a quantity that passes zero then, as z does on landing, is zero.
    if not term.depends_on(system.equations.scope.unknowns):
        (rate,) = system.evaluate_rows([system.equations.scope.d_dt(term)], row, totals)
        if abs(value) < 1e-13 * abs(rate) * min(found.t, 1e3 / scales(system).rate):
            return 0.0
        if abs(value) < 1e-14 * _size_at_start(system, term):  # such as a velocity that an impact has cancelled
            return 0.0
    return value
