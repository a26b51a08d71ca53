"""`fit`, as the library offers it: to a recording, or to plain arrays."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..model import Array, System
from ..model.doubts import doubt
from ..model.names import shown
from ..model.recording import MeasuredColumn, Recording
from ..numerics.work import finish
from .settings import FitSettings, Match, zero_name

if TYPE_CHECKING:
    from .library_result import FitResult


def _numbers(name: str, values: Any) -> Array:
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError):
        array = np.empty(())
    if array.ndim != 1 or np.isinf(array).any():
        raise ValueError(f"the column {shown(name)} must be a list of numbers in SI units, with NaN for a gap")
    return array


def recording_of(columns: Mapping[str, Any], wanted: Iterable[str]) -> Recording:
    """A recording of the wanted columns among some arrays. The rows may come in any order, but each time only once."""
    if "t" not in columns:
        raise ValueError('the data need their times, in seconds, as "t"; give them like {"t": times, "theta": angles}')
    t = _numbers("t", columns["t"])
    if not t.size or np.isnan(t).any() or len(np.unique(t)) < len(t):
        raise ValueError('"t" must have a different time for each row; remove the rows that repeat a time or have none')
    order, measured = t.argsort(), []
    for number, name in enumerate(wanted, 2):
        if name not in columns:
            raise ValueError(f"the data have no column {shown(name)}; they have {shown(list(columns))}")
        if len(values := _numbers(name, columns[name])) != len(t):
            raise ValueError(f"the column {shown(name)} has {len(values)} values for {len(t)} times; give one for each")
        measured.append(MeasuredColumn(str(name), number, values[order]))
    return Recording(t[order], tuple(measured))


def _names(given: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(given.replace(",", " ").split() if isinstance(given, str) else given)


def fit(
    system: System,
    data: Mapping[str, Any],
    match: Mapping[Any, str] | None = None,
    free: str | Iterable[str] = (),
    *,
    fixed: str | Iterable[str] = (),
    zeros: Mapping[str, float] | None = None,
    since: float | None = None,
    until: float | None = None,
) -> "FitResult":
    """Fit the `free` constants of a system to measured data, together with its starts and each column's zero.

    `data` comes from `read_data`, or is a dict or a pandas frame of arrays in SI units, with the times as "t". `match`
    gives the expression that each column measures; by default each column measures the quantity that has its name.
    Starts and zeros that are named in `fixed` keep their values, and `zeros`, such as {"zero1": 0.1}, sets those of
    the zeros. Only the rows from `since` to `until` are used (s). The model's t = 0 is the first of them.
    Without `since`, data that rest until a release get a warning, which gives its time.

    >>> import numpy as np, physics
    >>> t = np.linspace(0, 20, 400)
    >>> result = fit(physics.load("simple-pendulum"), {"t": t, "theta": 0.01 * np.cos(2 * t)}, free="l")
    >>> round(result.values["l"], 3)
    2.452
    """
    # These are imported only now, so that a launch need not wait for them.
    from .library_result import FitResult
    from .overlay import Overlay
    from .procedure import fitting
    from .release import proposed_start

    if not isinstance(system, System):
        raise ValueError(f"fit needs a system such as load('simple-pendulum'), not {shown(system)}")
    if not hasattr(data, "keys"):
        raise ValueError('the data must come from read_data, or be arrays like {"t": times, "theta": angles}')
    if match is not None and not isinstance(match, Mapping):
        raise ValueError('match must give an expression for each column, like {"x": "bob_x"}')
    match = {name: name for name in data if name != "t"} if match is None else match
    recording = data if isinstance(data, Recording) else recording_of(data, match)
    offsets = dict(zeros or {})
    matches = [
        Match(str(column), str(text), offsets.pop(zero_name(k), 0.0)) for k, (column, text) in enumerate(match.items())
    ]
    for name in offsets:
        doubt(f"{shown(name)} has no effect: the zeros are zero1 for the first match, zero2 for the second, and so on")
    settings = FitSettings(tuple(matches), _names(free), _names(fixed), since, until)
    if since is None and (start := proposed_start(system, Overlay(type(system), recording, settings))) is not None:
        doubt(f"the data rest until a release, which the model cannot follow; give since={start:.10g} to begin there")
    return FitResult(**vars(finish(fitting(system, recording, settings))))
