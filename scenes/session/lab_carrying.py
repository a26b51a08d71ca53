"""Carries the user's choices over to another system or to other data, and proposes what cannot be carried."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from physics.fitting.choices import may_be_freed
from physics.fitting.overlay import LEAST_ROWS, MAX_MATCHES, Overlay
from physics.fitting.proposals import has_named_column, proposed_free, proposed_matches, still_quantities
from physics.fitting.settings import FitSettings, Match, zero_name
from physics.model import System
from physics.model.recording import Recording
from scenes.declare.lab import Lab


def suits(system: System, recording: Recording, settings: FitSettings) -> bool:
    """Tell whether these matches and this stretch of time can be used with the system and the data."""
    try:
        Overlay(type(system), recording, settings)
    except ValueError:
        return False
    return True


def with_matches_kept(settings: FitSettings, kept: Sequence[int]) -> FitSettings:
    """Return the settings with only the matches of these indices. A zero that is fixed follows its match."""
    zeros = [zero_name(index) for index in range(len(settings.matches))]
    fixed = [name for name in settings.fixed if name not in zeros]
    fixed += [zero_name(new) for new, old in enumerate(kept) if zeros[old] in settings.fixed]
    free = tuple(name for name in settings.free if name not in zeros)  # A zero is free without being named.
    return settings._replace(matches=tuple(settings.matches[index] for index in kept), free=free, fixed=tuple(fixed))


def _with_suitable_matches(system: System, recording: Recording, settings: FitSettings) -> FitSettings:
    """Keep the matches that still make sense. If none does, propose new ones."""

    def is_suitable(match: Match) -> bool:
        return suits(system, recording, settings._replace(matches=(match,)))

    kept = [index for index, match in enumerate(settings.matches) if is_suitable(match)]
    settings = with_matches_kept(settings, kept[:MAX_MATCHES])
    if settings.matches:
        return settings
    return settings._replace(matches=tuple(filter(is_suitable, proposed_matches(system, recording)))[:MAX_MATCHES])


def _without_still_matches(system: System, settings: FitSettings) -> FitSettings:
    """Drop the matches to quantities that this system has by name, but does not move."""
    still = still_quantities(system)
    return with_matches_kept(settings, [k for k, match in enumerate(settings.matches) if match.expression not in still])


def with_system(lab: Lab, old: type[System], system: System) -> Lab:
    """Return the lab for a system of another kind. A constant that the old kind lacked is free if it is proposed."""
    if lab.aside and not is_meant_for(lab, system):
        return lab
    settings = lab.aside or lab.settings
    if lab.proposes_stretch:  # Nothing has been fitted yet, so the matches may have been guessed for another system.
        settings = _without_still_matches(system, settings)
    settings = _with_suitable_matches(system, lab.recording, settings)
    allowed, proposed = may_be_freed(system), proposed_free(system)
    free = [name for name in settings.free if name in allowed]
    free += [name for name in proposed if name not in old.parameters() or not free]
    known = {*system.starts(), *map(zero_name, range(len(settings.matches)))}
    fixed = tuple(name for name in settings.fixed if name in known)
    settings = settings._replace(free=tuple(dict.fromkeys(free)), fixed=fixed)
    return lab._replace(settings=settings, fit=None, aside=None)


def is_meant_for(lab: Lab, system: System) -> bool:
    """Tell whether a system that has just been opened seems to be a model for the data that were there before.

    It does if a match still holds and so does a free constant, since many systems have an x. It also does if a fit is
    kept for a comparison, or if the data have not been fitted and have a column with the name of one of its quantities.
    """
    settings = _without_still_matches(system, lab.aside or lab.settings)
    has_match = any(suits(system, lab.recording, FitSettings((match,))) for match in settings.matches)
    has_constant = not settings.free or not set(settings.free).isdisjoint(system.parameters())
    if lab.kept or (has_match and has_constant):
        return True
    return not (lab.fit or lab.aside) and has_named_column(system, lab.recording)


def set_aside(lab: Lab) -> Lab:
    """Return the lab with no matches, so that nothing of it is drawn. It remembers them for a system that they suit."""
    unmatched = FitSettings(since=lab.settings.since, until=lab.settings.until)
    return lab._replace(settings=unmatched, fit=None, aside=lab.aside or lab.settings)


def taken_up(lab: Lab, system: System) -> Lab:
    """Return a lab that was set aside with matches for this system."""
    return with_system(lab._replace(settings=lab.aside, aside=None), type(system), system) if lab.aside else lab


def as_opened(lab: Lab, made_for: System, system: System) -> Lab:
    """Return a file's lab for the system that is shown, without what its reader has warned of as unusable."""
    t, (*_, since, until) = lab.recording.t, lab.settings
    if (
        (t >= (-math.inf if since is None else since)) & (t <= (math.inf if until is None else until))
    ).sum() < LEAST_ROWS:
        lab = lab._replace(settings=lab.settings._replace(since=None, until=None))
    if type(made_for) is not type(system):
        return with_system(lab, type(made_for), system)
    settings = _with_suitable_matches(system, lab.recording, lab.settings)
    known = [*system.parameters(), *map(zero_name, range(len(settings.matches)))]

    def proper(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(filter(None, (system.spelling(name, known) for name in names)))

    return lab._replace(settings=settings._replace(free=proper(settings.free), fixed=proper(settings.fixed)))


def with_kept_fit(lab: Lab, before: Lab | None) -> Lab:
    """Return a lab that has no kept fit with that of the lab before it, if their data are the same."""
    if lab.kept or not (before and before.kept) or list(lab.recording) != list(before.recording):
        return lab
    new, old = ([one.t, *(column.values for column in one.columns)] for one in (lab.recording, before.recording))
    if not all(np.array_equal(one, other, equal_nan=True) for one, other in zip(new, old, strict=True)):
        return lab
    return lab._replace(kept=replace(before.kept, recording=lab.recording))


def with_recording(lab: Lab | None, system: System, recording: Recording) -> Lab:
    """Return the lab for new data. The matches stay if their columns do, and the stretch if the times do."""
    if not lab:
        settings = _with_suitable_matches(system, recording, FitSettings(free=proposed_free(system)))
        return Lab(recording, settings, proposes_stretch=True)
    old, settings, proposes_stretch = lab.recording, taken_up(lab, system).settings, lab.proposes_stretch
    if (len(old.t), old.t[0], old.t[-1]) != (len(recording.t), recording.t[0], recording.t[-1]):
        settings, proposes_stretch = settings._replace(since=None, until=None), True
    matches = tuple(Match(old.column(match.column).name, match.expression) for match in settings.matches)
    settings = _with_suitable_matches(system, recording, settings._replace(matches=matches))
    return with_kept_fit(Lab(recording, settings, proposes_stretch=proposes_stretch), lab)
