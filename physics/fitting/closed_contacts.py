"""Keeps the contacts that are closed at a system's start closed, when a fit moves some of its starts.

A ladder that leans at another angle, or that is already falling, must still touch the wall and the floor.
"""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from ..model import Array, System
from ..symbolic.algebra.terms import Term
from ..typed import Typed

ROUNDS = 8  # of Newton's method
STEP = 1e-7  # of a slider's range, for a derivative


@lru_cache(maxsize=16)
def closed_gaps(system: System) -> tuple[Term, ...]:
    """The gap of each contact that is closed at the start, and then the rate of each."""
    if not isinstance(system, Typed):
        return ()
    contacts, state = system.equations.contacts, dict(zip(system.state_names, system.initial_state(), strict=True))
    closed = [one for one in contacts.every if one.gap and state[f"{one.name}_state"]]
    rates = [contacts.rows[one.normal_row].velocity for one in closed if one.normal_row is not None]
    return (*(one.gap for one in closed if one.gap), *rates)


def with_contacts_closed(system: System, values: Mapping[str, float]) -> dict[str, float]:
    """These values, with the least change of the other starts that keeps each closed gap and its rate at zero."""
    others = [name for name in system.starts() if name not in values]
    if not (isinstance(system, Typed) and others and (gaps := closed_gaps(system))):
        return dict(values)
    trial = system.restored({**system.values, **values})
    widths = np.array([np.ptp(system.parameter(name).slider) for name in others])
    offsets = STEP * widths[:, None] * np.eye(len(others), len(others) + 1, 1)
    starts: Array = np.array([system.values[name] for name in others])
    is_involved = np.zeros(len(others), dtype=bool)
    for _ in range(ROUNDS):
        named = (
            system.equations.fixed_starts
            | dict(trial.values)
            | dict(zip(others, starts[:, None] + offsets, strict=True))
        )
        rows = {name: np.broadcast_to(value, len(others) + 1) for name, value in named.items()}
        found = trial.evaluate(gaps, 0.0, *trial.phase_point(rows))
        if not np.isfinite(found).all():
            break
        slopes = (found[:, 1:] - found[:, :1]) / STEP
        is_involved |= slopes.any(axis=0)
        step = np.linalg.lstsq(slopes, -found[:, 0], rcond=1e-6)[0]
        starts = starts + step * widths
        if abs(step).max() < 1e-16:
            break
    moved = {name: start for name, start, flag in zip(others, starts.tolist(), is_involved, strict=True) if flag}
    return moved | dict(values)
