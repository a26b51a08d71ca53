"""A whole fit: the search for the right minimum, the last fit to all the rows, and the uncertainties."""

import numpy as np

from ..model import System
from ..model.recording import Recording
from ..numerics.work import Work, reporting
from .choices import checked
from .estimates import estimates_of
from .least_squares import Effort, Solution, minimised
from .objective import TOLERANCE, Objective, Refused
from .overlay import Overlay, rms
from .problem import LEAST_ERROR, Problem
from .remarks import has_failed, remarks_on, why_failed
from .result import Fit, FitFailed
from .search import Attempt, Search
from .settings import FitSettings
from .tidying import tidied
from .uncertainty import covariance_of

ROUNDS, ITERATIONS = 8, 40
LAST_STEP = 0.1  # standard deviations; a step that is shorter than this is the last
MOST_EXCESS = 5.0  # times the noise
FINEST_TOLERANCE = 1e-13
SEARCH_SHARE = 0.6  # of the work


def _polished(problem: Problem, attempt: Attempt) -> Work[tuple[Objective, Solution]]:
    """Fit all the rows. Each match is weighted by its own rms, so the fit is repeated until those have settled.

    It is also repeated with a finer tolerance if the data are so exact that the solver's error would show.
    """
    rows, guess, errors, tolerance = problem.rows(0, problem.duration), attempt.guess, attempt.errors, TOLERANCE
    # Residuals that are far above the noise are correlated, so their rows count for fewer.
    excess = np.clip(attempt.misfit / (rms(problem.noises / problem.details) or 1), 1, MOST_EXCESS)
    for _ in range(ROUNDS):
        objective = Objective(problem, guess, rows, errors, tolerance)
        effort = Effort(ITERATIONS, (excess * LAST_STEP) ** 2 / objective.count, evidence=4 * objective.count)
        solution = yield from minimised(objective, guess, np.ones(len(guess.x), dtype=bool), effort)
        found = np.maximum(rms(solution.residuals), LEAST_ERROR * problem.spreads)
        needed = max(1e-5 * float((found / problem.spreads).min()), FINEST_TOLERANCE)
        if np.ptp(np.log(found / errors)) < 0.05 and needed > tolerance / 3:
            break
        guess, errors, tolerance = solution.guess, found, min(tolerance, needed)
    return objective, solution


def fitting(system: System, recording: Recording, settings: FitSettings) -> Work[Fit]:
    """Fit a system to a recording. Settings that make no sense raise a ValueError, and a failed fit `FitFailed`."""
    settings = checked(system, settings)
    overlay = Overlay(type(system), recording, settings)
    yield 0.0
    problem = Problem(system, overlay)
    search = Search(problem)
    attempt = yield from reporting(search.best(), lambda _: SEARCH_SHARE * search.share)
    if attempt is None or attempt.end < problem.duration:
        raise FitFailed(why_failed(problem, None, "" if attempt else search.refusal))
    try:
        objective, solution = yield from reporting(_polished(problem, attempt), lambda _: SEARCH_SHARE)
    except Refused as error:
        raise FitFailed(why_failed(problem, None, str(error))) from None
    if has_failed(problem, solution.residuals):
        raise FitFailed(why_failed(problem, solution.residuals, ""))
    covariance = yield from reporting(covariance_of(objective, solution), lambda _: 0.85)
    idle = covariance.idle * objective.sizes[:, None]
    guess = yield from reporting(tidied(objective, solution, idle), lambda _: 0.9)
    found = yield from reporting(estimates_of(problem, guess.x, objective.sizes, covariance), lambda _: 0.95)
    zeros = problem.zeros_at(guess.x).tolist()
    matches = tuple(match._replace(zero=zero) for match, zero in zip(settings.matches, zeros, strict=True))
    return Fit(
        system=problem.system_at(guess.x),
        recording=recording,
        settings=settings._replace(matches=matches),
        estimates=found.fitted,
        predictions=found.predictions,
        rms=tuple(rms(solution.residuals).tolist()),
        rows=len(overlay.t),
        remarks=remarks_on(problem, guess, solution.residuals, found, solution.has_converged),
        restarts=guess.restarts,
    )
