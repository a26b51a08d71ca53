"""Works out what a fit varies: the constants that are free, and the starts and zeros that are not fixed."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..model import System
from ..model.doubts import collected
from ..model.names import shown, spelling, unknown
from ..model.parameters import Auto
from ..numerics import seeded_random
from ..translation import tr
from .closed_contacts import closed_gaps, with_contacts_closed
from .settings import FitSettings, zero_name

NUDGE = 1e-3  # of a slider's range, by which a value is moved to see what it does


def may_be_freed(system: System) -> list[str]:
    """The constants that a fit can vary. It cannot vary a choice, a whole number, or what the model does not use."""
    left_out = {*system.starts(), *system.unused()}
    parameters = system.parameters().items()
    return [name for name, one in parameters if not (name in left_out or one.choices or one.is_whole)]


def quietly_changed(system: System, values: Mapping[str, float], closes: bool = False) -> System:
    """The system with a trial's values, of which nobody is warned. With `closes`, closed contacts stay closed."""
    with collected():
        return system.changed(**(with_contacts_closed(system, values) if closes else values))


def checked(system: System, settings: FitSettings) -> FitSettings:
    """The same settings with the proper spelling of each name. A ValueError says why a name will not do."""
    zeros = [zero_name(index) for index in range(len(settings.matches))]

    def proper(name: str) -> str:
        if found := system.spelling(name, system.parameters()) or spelling(name, zeros):
            return found
        raise unknown(tr("parameter"), name, [*system.parameters(), *zeros], owner=system.name)

    free, fixed = (tuple(dict.fromkeys(map(proper, names))) for names in (settings.free, settings.fixed))
    for name in free:
        if name in fixed:
            raise ValueError(tr("{name} is both free and fixed; choose one", name=shown(name)))
        if name in system.unused():
            raise ValueError(
                tr("{name} cannot be fitted, since it has no effect: {reason}", name=name, reason=system.unused()[name])
            )
        if name not in (*may_be_freed(system), *system.starts(), *zeros):
            raise ValueError(
                tr("{name} cannot be fitted, since it does not vary smoothly; set it, and leave it fixed", name=name)
            )
    return settings._replace(free=free, fixed=fixed)


def _nudged(system: System, names: Sequence[str], sign: int) -> dict[str, float]:
    """Values a little off the system's own. No two are moved alike, so they cannot keep a constraint by chance."""
    shares = sign * NUDGE * (1 + seeded_random(len(names)))
    widths = [np.ptp(system.parameter(name).slider) for name in names]
    return {
        name: system.values[name] + float(share * width)
        for name, share, width in zip(names, shares, widths, strict=True)
    }


def _can_move_together(system: System, names: Sequence[str], pinned: Mapping[str, float], closes: bool) -> bool:
    """Whether these starts can all be given values of their own, with no constraint broken."""
    for sign in (1, -1):
        values = {**pinned, **_nudged(system, names, sign)}
        try:
            moved = quietly_changed(system, values, closes)
        except ValueError:
            continue
        if all(moved.values[name] == value for name, value in values.items()):
            return not closes or set(closed_gaps(moved)) >= set(closed_gaps(system))
    return False


def _starts_set_by(system: System, constant: str) -> list[str]:
    """The starts that follow a constant which has no other effect, as those of a throw follow its speed."""
    try:
        moved = quietly_changed(system, _nudged(system, [constant], 1))
        followers = [name for name in system.starts() if moved.values[name] != system.values[name]]
        state = np.array(system.initial_state()) * (1 + NUDGE) + NUDGE
        acts_alone = not np.array_equal(moved.rhs(NUDGE, state), system.rhs(NUDGE, state))
    except (ValueError, ArithmeticError):
        return []
    return [] if acts_alone else followers


def keeps_contacts(system: System, settings: FitSettings) -> bool:
    """Whether the contacts that are closed at the start stay so. They may open if some start is named as free."""
    return set(system.starts()).isdisjoint(settings.free)


def fitted_starts(system: System, settings: FitSettings) -> list[str]:
    """The starts that a fit varies. The others are fixed, or follow from these and from the free constants."""
    starts = system.starts()
    left_out = set(settings.fixed).union(
        *(_starts_set_by(system, name) for name in settings.free if name not in starts)
    )
    named = [name for name in starts if name in settings.free]
    others = [name for name in starts if name not in left_out and name not in named]
    pinned = {name: float(system.values[name]) for name in starts if name in settings.fixed}
    if _can_move_together(system, [*named, *others], pinned, keeps_contacts(system, settings)):
        chosen = [*named, *others]
    else:
        chosen = []
        for name in [*named, *sorted(others, key=lambda name: isinstance(system.values[name], Auto))]:
            if _can_move_together(system, [*chosen, name], pinned, keeps_contacts(system, settings)):
                chosen.append(name)
    return [name for name in starts if name in chosen]
