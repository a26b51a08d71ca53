"""Says in words what a student should know about a fit, beyond its numbers."""

import math
from collections.abc import Collection, Iterator
from itertools import islice

import numpy as np

from ..model import Array
from ..model.names import listed, shown
from ..symbolic.text.spelling import pretty
from ..translation import derived, joined, numeral, tr
from . import remark_texts as texts
from .estimates import Found
from .noise import autocorrelation
from .overlay import Channel, Overlay, rms
from .problem import Guess, Problem
from .release import advice_on_release, proposed_start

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
            yield tr(
                "The column {column} has no unit, so it was read in {unit}, and not in pixels, say.",
                column=_name(channel),
                unit=channel.unit,
            )
        elif np.ptp(signal.values) > math.tau:
            yield tr(
                "The column {column} has no unit, so it was read in radians; if it is in degrees, say so.",
                column=_name(channel),
            )


def why_failed(problem: Problem, residuals: Array | None, refusal: str) -> str:
    """The message for a fit that has failed. `residuals` are those of the best attempt that covers all the data."""
    channels = problem.overlay.channels
    if residuals is not None:
        worst = int((rms(residuals) / problem.spreads).argmax())
        cause = tr(
            "The fit has failed: the model does not follow {column}. At best it misses by an rms of {percent:.0f}% of "
            "the data’s own spread.",
            column=_name(channels[worst]),
            percent=100 * rms(residuals)[worst] / problem.spreads[worst],
        )
    elif refusal:
        # Translators: {reason} is a main clause that also stands alone, so use a colon.
        cause = tr("The fit has failed, since {reason}.", reason=derived(_without_full_stop, refusal))
    else:
        cause = tr("The fit has failed: the model leaves the data before their end.")
    if (start := proposed_start(problem.system, problem.overlay)) is not None:
        return joined(" ", [cause, advice_on_release(start)])
    advice = tr("Check the matches and their signs, free more constants, or choose a stretch of undisturbed motion.")
    return joined(" ", [cause, advice, *islice(_about_units(problem), 1)])


def _without_full_stop(message: str) -> str:
    return message.rstrip(".")


def _about_undetermined(problem: Problem, found: Found) -> Iterator[str]:
    groups: list[set[str]] = []
    for group in map(set, found.entangled):
        groups = [*(other for other in groups if not other & group), group.union(*(g for g in groups if g & group))]

    def in_words(names: Collection[str]) -> str:
        return listed([pretty(name) for name in found.fitted if name in names])

    if idle := {name for group in groups if len(group) == 1 for name in group}:
        yield texts.IDLE.format(names=in_words(idle))
    for group in (group for group in groups if len(group) > 1):
        yield texts.ENTANGLED.format(names=in_words(group))
    if vague := {name for name in problem.names if found.fitted[name].uncertainty is None}.difference(*groups):
        yield texts.VAGUE.format(names=in_words(vague))


def _about_limits(problem: Problem, x: Array, found: Found) -> Iterator[str]:
    is_at_limit = np.minimum(x - problem.lows, problem.highs - x) <= 1e-9 * problem.sizes(x)
    for name in np.array(problem.names)[is_at_limit].tolist():
        if (estimate := found.fitted[name]).uncertainty is not None:
            yield texts.AT_LIMIT.format(name=pretty(name), limit=numeral(f"{estimate.value:.3g}"))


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
            yield texts.NOT_FOLLOWED.format(column=_name(channel))
        elif share > ROUGH:
            yield texts.ROUGHLY_FOLLOWED.format(column=_name(channel), percent=f"{100 * share:.0f}")
        elif rms(known) > NEGLIGIBLE * signal.spread:
            if _has_pattern(known, len(known) * problem.time_scale / problem.duration):
                patterned.append(_name(channel))
            worst = int(abs(known).argmax())
            if abs(known[worst]) > STRAY * rms(np.sort(abs(known))[: math.ceil(0.98 * len(known))]):
                when = overlay.origin + signal.t[worst]
                yield texts.MAY_BE_STRAY.format(column=_name(channel), t=numeral(f"{when:.6g}"))
    if patterned:
        yield texts.PATTERNED.format(columns=listed(patterned))


def _about_strays(overlay: Overlay) -> Iterator[str]:
    for channel, times in zip(overlay.channels, overlay.stray_times, strict=True):
        if len(times) == 1:
            yield texts.ONE_STRAY.format(column=_name(channel), t=numeral(f"{times[0]:.6g}"))
        elif len(times):
            yield texts.STRAYS.format(count=len(times), column=_name(channel), t=numeral(f"{times[0]:.6g}"))


def remarks_on(problem: Problem, guess: Guess, residuals: Array, found: Found, has_converged: bool) -> tuple[str, ...]:
    """The most serious comes first."""
    remarks = [] if has_converged else [texts.NOT_CONVERGED]
    remarks += [*_about_undetermined(problem, found), *_about_limits(problem, guess.x, found)]
    remarks += [*_about_residuals(problem, residuals), *_about_strays(problem.overlay)]
    if guess.restarts:
        remarks.append(texts.IN_PIECES.format(count=len(guess.restarts) + 1))
    return tuple(remarks)
