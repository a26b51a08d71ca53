"""Carries the user's choices over to another system or to other data, and proposes what cannot be carried."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from physics.fitting.choices import may_be_freed
from physics.fitting.overlay import LEAST_ROWS, MAX_MATCHES, Overlay
from physics.fitting.proposals import proposed_free, proposed_matches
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


def with_system(lab: Lab, old: type[System], system: System) -> Lab:
    """Return the lab for a system of another kind. A constant that the old kind lacked is free if it is proposed."""
    settings = _with_suitable_matches(system, lab.recording, lab.settings)
    allowed, proposed = may_be_freed(system), proposed_free(system)
    free = [name for name in settings.free if name in allowed]
    free += [name for name in proposed if name not in old.parameters() or not free]
    known = {*system.starts(), *map(zero_name, range(len(settings.matches)))}
    fixed = tuple(name for name in settings.fixed if name in known)
    return Lab(lab.recording, settings._replace(free=tuple(dict.fromkeys(free)), fixed=fixed), kept=lab.kept)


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
        return Lab(recording, _with_suitable_matches(system, recording, FitSettings(free=proposed_free(system))))
    old, settings = lab.recording, lab.settings
    if (len(old.t), old.t[0], old.t[-1]) != (len(recording.t), recording.t[0], recording.t[-1]):
        settings = settings._replace(since=None, until=None)
    matches = tuple(Match(old.column(match.column).name, match.expression) for match in settings.matches)
    settings = _with_suitable_matches(system, recording, settings._replace(matches=matches))
    return with_kept_fit(Lab(recording, settings), lab)
