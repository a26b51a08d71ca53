"""Finds the right minimum, by fitting a short stretch of the data first and then ever longer ones.

Over a fraction of a swing the sum of squares has a wide valley. Each fit is good enough to keep the model in step with
the data somewhat further, and so leads into the narrow valley of the whole recording. A chaotic motion leaves the data
however well it is fitted, so it is continued by multiple shooting.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..model import Array
from ..numerics import Indices, Mask
from ..numerics.work import Work
from ..solver.scales import scales
from ..solver.trajectory import Trajectory
from .guesses import first_guesses, is_off_zero
from .least_squares import Effort, minimised
from .objective import TOLERANCE, Objective, Refused
from .overlay import rms
from .problem import Guess, Problem
from .sensitivity import horizon
from .shots import prepared

ROUGH = Effort(iterations=12, gain=0.03, evidence=30, is_rough=True)
OPENING = 12.0  # rad of the data's motion, on which first guesses are compared: about two swings
ROWS_PER_RADIAN, LEAST_ROWS_KEPT = 8, 600  # more rows than these are thinned
# Misfits, as `Problem.misfit` gives them.
PERFECT, CLOSE, FAIR, LOST = 0.002, 0.08, 0.25, 0.5
LEAST_GROWTH, GREATEST_GROWTH = 1.6, 6.0  # of the stretch, from one fit to the next
DISTINCT = 0.2  # of an unknown's size: two fits that differ by more are in different valleys
MOST_ATTEMPTS = 3  # first guesses that are carried through the whole recording
# Single shooting gives way to multiple shooting where neighbouring motions part by these factors, as in `horizon`.
CHAOTIC = 300.0, 20.0
PIECE = 30.0, 0.0  # the factors by which they part within one piece
LONGEST_PIECE = 40.0  # rad of the data's motion


class Attempt(NamedTuple):
    """A guess that has been fitted to the data up to some time."""

    guess: Guess
    end: float  # s
    misfit: float
    errors: Array  # the typical residual of each match


class Search:
    """`share` says roughly how much of the search is done."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self.share, self.refusal = problem, 0.0, ""
        self._everything = np.ones(len(problem.names), dtype=bool)

    # One fit

    def _rows(self, start: float, end: float) -> Indices:
        problem = self._problem
        return problem.rows(start, end, max(LEAST_ROWS_KEPT, ROWS_PER_RADIAN * (end - start) / problem.time_scale))

    def _with_enough_rows(self, start: float, end: float, unknowns: int) -> float:
        """This end of a stretch (s), or a later one if it would have too few rows for so many unknowns."""
        t = self._problem.overlay.t
        last = int(t.searchsorted(start)) + 2 + math.ceil(2 * unknowns / len(self._problem.signals))
        return min(max(end, float(t[min(last, len(t) - 1)])), self._problem.duration)

    def _fitted(self, attempt: Attempt, end: float, varied: Mask, start: float = 0.0) -> Work[Attempt]:
        problem = self._problem
        objective = Objective(problem, attempt.guess, self._rows(start, end), attempt.errors)
        guess, residuals, *_ = yield from minimised(objective, attempt.guess, varied, ROUGH)
        errors = np.maximum(rms(residuals), np.maximum(problem.noises, CLOSE * problem.details))
        return Attempt(guess, end, problem.misfit(residuals), errors)

    # Single shooting

    def _opened(self, x: Array) -> Work[Attempt]:
        """Fit a first guess to the opening of the data: its starts alone at first, and then everything."""
        problem = self._problem
        attempt, last = Attempt(Guess(x), 0.0, math.inf, problem.details), self._opening_end
        if problem.starts:
            end = self._with_enough_rows(0, problem.time_scale / 2, len(problem.starts))
            attempt = yield from self._fitted(attempt, end, problem.is_start)
        rate = scales(problem.system_at(attempt.guess.x)).rate
        end = self._with_enough_rows(0, 2.5 * np.clip(1 / rate, problem.time_scale / 10, problem.time_scale), len(x))
        while True:
            attempt = yield from self._fitted(attempt, end, self._everything)
            if end >= last or attempt.misfit > 2 * LOST:
                return attempt
            end = last if 3 * end > last else 2.2 * end

    @property
    def _opening_end(self) -> float:
        return self._with_enough_rows(0, OPENING * self._problem.time_scale, 2 * len(self._problem.names))

    def _reach(self, attempt: Attempt) -> Work[float]:
        """The end of the next stretch (s): as far as the model stays roughly in step with the data, within limits."""
        problem = self._problem
        least, most = (min(factor * attempt.end, problem.duration) for factor in (LEAST_GROWTH, GREATEST_GROWTH))
        least = self._with_enough_rows(attempt.end, least, 0)
        with suppress(Refused):
            objective = Objective(problem, attempt.guess, self._rows(0, most), attempt.errors)
            residuals = objective.residuals((yield from objective.model(attempt.guess)))
            for rows in np.array_split(np.flatnonzero(objective.t > least), 12):
                if rows.size and problem.misfit(residuals[:, rows]) > LOST + attempt.misfit:
                    break
                least = float(objective.t[rows].max(initial=least))
        return problem.duration if 1.15 * least > problem.duration else least

    def _parts_by(self, attempt: Attempt, end: float) -> Work[bool]:
        problem = self._problem
        return (yield from horizon(problem.system_at(attempt.guess.x), None, end, problem.time_scale, *CHAOTIC)) < end

    def _grown(self, attempt: Attempt) -> Work[Attempt]:
        """Carry a fit of the opening through the whole recording."""
        problem = self._problem
        while attempt.end < problem.duration:
            self.share = max(self.share, 0.15 + 0.85 * attempt.end / problem.duration)
            end = yield from self._reach(attempt)
            if (yield from self._parts_by(attempt, end)):
                return (yield from self._in_pieces(attempt))
            longer = yield from self._fitted(attempt, end, self._everything)
            if longer.misfit > max(FAIR, 2 * attempt.misfit):
                if (yield from self._parts_by(attempt, problem.duration)):
                    return (yield from self._in_pieces(attempt))
                if end > 1.25 * attempt.end:  # It may have fallen into a false minimum, so take a shorter step first.
                    shorter = yield from self._fitted(attempt, (end * attempt.end**2) ** (1 / 3), self._everything)
                    again = yield from self._fitted(shorter, end, self._everything)
                    longer = min(longer, again, key=lambda one: one.misfit)
            attempt = longer
            if attempt.misfit > 2 * LOST:
                break
        return attempt

    # Multiple shooting

    def _with_next_piece(self, attempt: Attempt) -> Work[Attempt]:
        """Restart the model where the last piece ends, and fit only the state at that restart to the next piece."""
        problem, guess = self._problem, attempt.guess
        system, last = problem.system_at(guess.x), guess.restarts[-1] if guess.restarts else None
        trajectory = Trajectory(system, TOLERANCE, start=last)
        yield from prepared(trajectory, last.t if last else 0.0, attempt.end)
        # A restart that is just at an impact could not be moved smoothly.
        earliest = max(attempt.end - problem.time_scale, ((last.t if last else 0.0) + attempt.end) / 2)
        times = np.array([earliest, *trajectory.jump_times(earliest, attempt.end), attempt.end])
        widest = int(np.diff(times).argmax())
        restart = trajectory.restart_at(float(times[widest : widest + 2].mean()))

        longest = restart.t + LONGEST_PIECE * problem.time_scale
        end = min(longest, (yield from horizon(system, restart, longest, problem.time_scale, *PIECE)))
        end = self._with_enough_rows(attempt.end, max(end, attempt.end + problem.time_scale), 2 * len(restart.state))
        if problem.duration - end < (end - restart.t) / 3:
            end = problem.duration
        attempt, nothing = attempt._replace(guess=Guess(guess.x, (*guess.restarts, restart))), ~self._everything
        for share in (0.3, 0.6, 1.0):
            part = self._with_enough_rows(restart.t, restart.t + share * (end - restart.t), len(restart.state))
            attempt = (yield from self._fitted(attempt, min(part, end), nothing, restart.t))._replace(
                errors=attempt.errors
            )
        return attempt._replace(end=end)

    def _in_pieces(self, attempt: Attempt) -> Work[Attempt]:
        """Add pieces one by one. Whenever the stretch has grown by half, the shared unknowns are fitted again too."""
        problem, refitted = self._problem, attempt.end
        while attempt.end < problem.duration:
            self.share = max(self.share, 0.15 + 0.85 * attempt.end / problem.duration)
            attempt = yield from self._with_next_piece(attempt)
            if attempt.end >= min(1.5 * refitted, problem.duration) or len(attempt.guess.restarts) < 4:
                attempt, refitted = (yield from self._fitted(attempt, attempt.end, self._everything)), attempt.end
                if attempt.misfit > LOST:
                    break
        return attempt

    # The first guesses

    @property
    def _within_noise(self) -> float:
        """The misfit that a perfect model may seem to have, since the noise is only estimated."""
        return PERFECT + 0.5 * float(rms(self._problem.noises / self._problem.details))

    def _openings(self, guesses: Iterator[Array], found: list[Attempt], reasoned: int) -> Work[None]:
        """Add to the fits of the opening until the best is good enough, or has been found again and again.

        If a zero is in doubt, a close fit is not enough: a whirling pendulum's rate is much like a swing's, off zero.
        """
        is_in_doubt = is_off_zero(self._problem).any()
        for number, x in enumerate(guesses, 1):
            self.share = max(self.share, 0.15 * number / (number + 3))
            try:
                found.append((yield from self._opened(x)))
            except ValueError as error:
                self.refusal = self.refusal or str(error)
                continue
            least = min(one.misfit for one in found)
            repeats = sum(one.misfit < 1.1 * least for one in found)
            is_confirmed = number >= reasoned and (least < CLOSE or repeats >= (2 if least < FAIR else 4))
            if is_confirmed or least < (PERFECT if is_in_doubt else CLOSE):
                return

    def _differ(self, one: Attempt, other: Attempt) -> bool:
        return bool((abs(one.guess.x - other.guess.x) > DISTINCT * self._problem.sizes(one.guess.x)).any())

    def best(self) -> Work[Attempt | None]:
        """The best fit that was found, or None if the model could not be followed from any guess."""
        reasoned, random = first_guesses(self._problem)
        guesses, openings, results = chain(reasoned, random), list[Attempt](), list[Attempt]()
        for _ in range(MOST_ATTEMPTS):
            if not any(result.misfit < FAIR for result in results):
                yield from self._openings(guesses, openings, len(reasoned))
            if not openings:
                break
            least = min(one.misfit for one in openings)
            chosen = next(one for one in openings if one.misfit <= 1.1 * least)  # An earlier guess is more natural.
            openings = [one for one in openings if self._differ(chosen, one)]
            try:
                results.append((yield from self._grown(chosen)) if chosen.misfit < 2 * LOST else chosen)
            except ValueError as error:
                self.refusal = str(error)
                continue
            misfit = results[-1].misfit
            has_rival = any(one.misfit < 1.5 * least + self._within_noise for one in openings)
            is_no_better = len(results) > 1 and 0.95 * results[0].misfit < misfit < min(1.05 * results[0].misfit, LOST)
            if misfit < self._within_noise or (misfit < FAIR and not has_rival) or is_no_better:
                break
        complete = [one for one in results if one.end >= self._problem.duration] or results
        least = min((one.misfit for one in complete), default=0.0)
        return next((one for one in complete if one.misfit <= 1.02 * least), None)
