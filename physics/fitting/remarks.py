"""Says in words what a student should know about a fit, beyond its numbers."""

import math
from collections.abc import Collection, Iterator
from itertools import islice

import numpy as np

from ..model import Array
from ..model.names import listed, shown
from ..symbolic.text.spelling import pretty
from .estimates import Found
from .noise import autocorrelation
from .overlay import Channel, Overlay, rms
from .problem import Guess, Problem

ROUGH, LOST = 0.2, 0.5  # of a column's spread: a model that misses it by more follows it only roughly, or not at all
BY_CHANCE = 40.0  # rows' worth of the variance, which a search can explain even of noise
NEGLIGIBLE = 1e-6  # of a column's spread: smaller residuals are rounding, whatever their pattern
PATTERN = 4.0  # standard errors of a correlation
STRAY = 8.0  # times the typical residual


def _name(channel: Channel) -> str:
    return shown(channel.column.name)


def _missed_shares(problem: Problem, residuals: Array) -> Array:
    """For each match, by how much of its spread the model misses it, beyond its noise."""
    return problem.misfits(residuals) / problem.spreads


def has_failed(problem: Problem, residuals: Array) -> bool:
    """Whether the model has lost most of the matches, or has explained no more of any than it could of mere noise."""
    explained = 1 - (rms(residuals) / [signal.spread for signal in problem.signals]) ** 2
    by_chance = np.minimum(BY_CHANCE / np.isfinite(residuals).sum(axis=1), 0.5)
    return bool((_missed_shares(problem, residuals) > LOST).mean() > 0.5 or (explained < by_chance).all())


def _about_units(problem: Problem) -> Iterator[str]:
    """A guess at why a fit has failed, if a column has no unit."""
    for channel, signal in zip(problem.overlay.channels, problem.signals, strict=True):
        if channel.column.unit or not channel.unit:
            continue
        if not channel.unit.startswith("rad"):
            yield f"The column {_name(channel)} has no unit, so it was read in {channel.unit}, and not in pixels, say."
        elif np.ptp(signal.values) > math.tau:
            yield f"The column {_name(channel)} has no unit, so it was read in radians; if it is in degrees, say so."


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
    advice = "Check the matches and their signs, free more constants, or choose a stretch of undisturbed motion."
    return " ".join([cause, advice, *islice(_about_units(problem), 1)])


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
    overlay, shares = problem.overlay, _missed_shares(problem, residuals)
    patterned = []
    for channel, signal, row, share in zip(overlay.channels, problem.signals, residuals, shares, strict=True):
        known = row[np.isfinite(row)]
        if share > LOST:
            yield f"The model does not follow {_name(channel)}. Check its match, or leave it out."
        elif share > ROUGH:
            yield (
                f"The model follows {_name(channel)} only roughly, and misses it by {share:.0%} of its spread, so "
                "do not rely on these values. Try another model, or another stretch."
            )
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


def _about_strays(overlay: Overlay) -> Iterator[str]:
    for channel, times in zip(overlay.channels, overlay.stray_times, strict=True):
        if len(times) == 1:
            yield f"A stray value of {_name(channel)} at {times[0]:.6g} s was left out."
        elif len(times):
            yield f"{len(times):,} stray values of {_name(channel)} were left out. The first is at {times[0]:.6g} s."


def remarks_on(problem: Problem, guess: Guess, residuals: Array, found: Found, has_converged: bool) -> tuple[str, ...]:
    """The most serious comes first."""
    remarks = [] if has_converged else ["The fit was still improving when it stopped. Fit again from these values."]
    remarks += [*_about_undetermined(problem, found), *_about_limits(problem, guess.x, found)]
    remarks += [*_about_residuals(problem, residuals), *_about_strays(problem.overlay)]
    if guess.restarts:
        remarks.append(
            f"The model’s motion is chaotic, or at least very sensitive, so it was fitted in {len(guess.restarts) + 1} "
            "pieces. They share the constants, but each has its own start. One unbroken run soon leaves the data."
        )
    return tuple(remarks)
