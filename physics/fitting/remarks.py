"""Says in words what a student should know about a fit, beyond its numbers."""

import math
from collections.abc import Collection, Iterator

import numpy as np

from ..model import Array
from ..model.names import listed, shown
from ..symbolic.text.spelling import pretty
from .estimates import Found
from .noise import autocorrelation
from .overlay import Channel, rms
from .problem import Guess, Problem

UNEXPLAINED = 0.5  # of a column's spread: a model that misses it by more, beyond its noise, has not followed it
NEGLIGIBLE = 1e-6  # of a column's spread: smaller residuals are rounding, whatever their pattern
PATTERN = 4.0  # standard errors of a correlation
STRAY = 8.0  # times the typical residual


def _name(channel: Channel) -> str:
    return shown(channel.column.name)


def unexplained(problem: Problem, residuals: Array) -> Array:
    """Whether each match is one that the model has not followed. Nor is it followed if it is nothing but noise."""
    counts = np.isfinite(residuals).sum(axis=1)
    explained = 1 - (rms(residuals) / problem.spreads) ** 2
    return (problem.misfits(residuals) > UNEXPLAINED * problem.spreads) | (explained < np.minimum(40 / counts, 0.5))


def why_failed(problem: Problem, residuals: Array | None, refusal: str) -> str:
    """The message for a fit that has failed. `residuals` are those of the best attempt that covers all the data."""
    channels = problem.overlay.channels
    if residuals is not None:
        worst = int((rms(residuals) / problem.spreads).argmax())
        cause = (
            f"The fit has failed: the model does not follow {_name(channels[worst])}. At best it misses by an rms of "
            f"{rms(residuals)[worst] / problem.spreads[worst]:.0%} of the data’s own spread."
        )
    elif refusal:
        cause = f"The fit has failed, since {refusal.rstrip('.')}."
    else:
        cause = "The fit has failed: the model leaves the data before their end."
    advice = "Check the matches and their signs, free more constants, or choose a stretch in which nothing touches it."
    for channel, signal in zip(channels, problem.signals, strict=True):
        if channel.unit.startswith("rad") and not channel.column.unit and np.ptp(signal.values) > math.tau:
            advice = f"The column {_name(channel)} has no unit, so it was read in radians; if it is in degrees, say so."
    return f"{cause} {advice}"


def _about_undetermined(problem: Problem, found: Found) -> Iterator[str]:
    groups: list[set[str]] = []
    for group in map(set, found.entangled):
        groups = [*(other for other in groups if not other & group), group.union(*(g for g in groups if g & group))]

    def in_words(names: Collection[str]) -> str:
        return listed([pretty(name) for name in found.fitted if name in names])

    if idle := {name for group in groups if len(group) == 1 for name in group}:
        yield f"The data cannot determine {in_words(idle)}, on which nothing that was measured depends."
    for group in (group for group in groups if len(group) > 1):
        yield (
            f"The data cannot determine {in_words(group)} separately, since only a combination of them affects what "
            "was measured. Fix one of them at a value that you know."
        )
    if vague := {name for name in problem.names if found.fitted[name].uncertainty is None}.difference(*groups):
        yield f"The data say too little about {in_words(vague)} to give a number. Record for longer, or fix more."


def _about_limits(problem: Problem, x: Array, found: Found) -> Iterator[str]:
    is_at_limit = np.minimum(x - problem.lows, problem.highs - x) <= 1e-9 * problem.sizes(x)
    for name in np.array(problem.names)[is_at_limit].tolist():
        if (estimate := found.fitted[name]).uncertainty is not None:
            yield f"{pretty(name)} has stopped at its limit of {estimate.value:.3g}, so the data only bound it."


def _has_pattern(residuals: Array, rows_per_radian: float) -> bool:
    """Whether neighbouring residuals are alike; or their means over half a radian, since noise may hide a pattern."""
    for size in (1, max(int(rows_per_radian / 2), 2)):
        means = residuals[: len(residuals) // size * size].reshape(-1, size).mean(axis=1)
        if len(means) > 4 and autocorrelation(means, 1) > min(PATTERN / math.sqrt(len(means)), 0.7):
            return True
    return False


def _about_residuals(problem: Problem, residuals: Array) -> Iterator[str]:
    overlay, is_lost = problem.overlay, unexplained(problem, residuals)
    patterned = []
    for channel, signal, row, lost in zip(overlay.channels, problem.signals, residuals, is_lost, strict=True):
        known = row[np.isfinite(row)]
        if lost:
            yield f"The model does not follow {_name(channel)}. Check its match, or leave it out."
        elif rms(known) > NEGLIGIBLE * signal.spread:
            if _has_pattern(known, len(known) * problem.time_scale / problem.duration):
                patterned.append(_name(channel))
            worst = int(abs(known).argmax())
            if abs(known[worst]) > STRAY * rms(np.sort(abs(known))[: math.ceil(0.98 * len(known))]):
                when = overlay.origin + signal.t[worst]
                yield f"The value of {_name(channel)} at {when:.6g} s is far from the model, and may be a stray one."
    if patterned:
        yield (
            f"The residuals of {listed(patterned)} show a pattern, so the model lacks something or the instrument "
            "drifts. The uncertainties allow for that correlation, but not for a systematic error."
        )


def remarks_on(problem: Problem, guess: Guess, residuals: Array, found: Found, has_converged: bool) -> tuple[str, ...]:
    """The most serious comes first."""
    remarks = [] if has_converged else ["The fit was still improving when it stopped. Fit again from these values."]
    remarks += [*_about_undetermined(problem, found), *_about_limits(problem, guess.x, found)]
    remarks += _about_residuals(problem, residuals)
    if guess.restarts:
        remarks.append(
            f"The motion is chaotic, so the model was fitted in {len(guess.restarts) + 1} pieces, which share the "
            "constants but each have their own start. One unbroken run soon leaves the data."
        )
    return tuple(remarks)
