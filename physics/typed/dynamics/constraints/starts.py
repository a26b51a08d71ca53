"""Works out a typed system's start from its formulas, its constraints and the gaps of its contacts.

A value that has just been given is never changed. To meet the constraints the guesses move first, then the other
values, and last the starts that are formulas. The rates that nobody has given are zero if they can be, and otherwise
have the least kinetic energy.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from ....model import Array
from ....model.names import listed
from ....model.parameters import Auto
from ....numerics import seeded_random
from ....symbolic.text.spelling import pretty
from ....translation import tr
from ...definition.declared_values import Origin
from ..base import TypedBase
from .meeting import Meeting

STAGE = 0.5  # of its size, or rad: the furthest that a coordinate is moved at once while the guesses follow it
MAX_STAGES = 16
ROUNDEST = 0.015  # the share by which a typed value may have been rounded, however few figures it has


def _rounding(typed: object) -> float:
    """The share by which a typed number may be off. One with a single figure, such as 0.3 or 20, is taken as exact."""
    found = re.match(r"\s*[-+−]?([\d.,]+)", str(typed))
    figures = re.sub(r"[.,]", "", found[1]).strip("0") if found else ""
    return min(0.5 / int(figures[:18]), ROUNDEST) if len(figures) > 1 else 0.0


class StartFinder:
    """Finds the start of one system, or of copies whose `values` are arrays. `moved` names the values just given."""

    def __init__(self, system: TypedBase, values: Mapping[str, Any], moved: Collection[str], count: int = 1) -> None:
        self._system, self._values, equations = system, values, system.equations
        self._names, self._declared = [part.name for part in equations.phase_variables], equations.definition.starts
        automatic = {name for name in self._declared if isinstance(values[name], Auto)}

        def having(origin: Origin) -> set[str]:
            return {name for name, start in self._declared.items() if start.origin is origin}

        self._following, self._unset = automatic & having(Origin.FORMULA), automatic & having(Origin.DEFAULT)
        self._guesses, self._automatic, self._has_moved_guesses = having(Origin.GUESS), automatic, False
        self._is_as_in_file, self._is_restricted = not moved, bool(equations.constraints or equations.contacts.gaps)
        self._moved = (set(moved) or self._declared.keys() - self._guesses) - automatic
        starts = {name: start.value if name in automatic else values[name] for name, start in self._declared.items()}
        self.phase = np.empty((len(self._names), count))
        for row, name in zip(self.phase, self._names, strict=True):
            row[:] = starts[name] if name in starts else equations.fixed_starts[name]

    def _freedom(self, names: Iterable[str]) -> Array:
        free = set(names)
        return np.array([float(name in free) for name in self._names])

    def _formula_values(self) -> tuple[list[int], Array]:
        """The rows of the starts that follow their formulas, and what those give."""
        formulas = self._system.equations.start_formulas
        is_following = [part.name in self._following for part in formulas]
        rows = {name: row for row, name in enumerate(self._names)}
        values = self._system.evaluate(list(formulas.values()), 0.0, *self._system.point_of(self.phase))
        return [rows[part.name] for part in formulas if part.name in self._following], values[is_following]

    def _follow_formulas(self) -> None:
        """One formula may use another's start, so they are worked out again until none changes."""
        for _ in self._following:
            rows, values = self._formula_values()
            if np.array_equal(self.phase[rows], values, equal_nan=True):
                return
            self.phase[rows] = values

    def _attempts(self, on_rates: bool) -> list[tuple[set[str], bool]]:
        """The starts that may move in each attempt to meet the constraints, and whether the formulas still hold."""
        equations = self._system.equations
        own = set(equations.rate_names if on_rates else equations.coordinate_names)
        first = own & (self._unset if on_rates else self._guesses - self._moved)
        if self._is_as_in_file:
            return [(first, True)]
        others = own - self._moved
        attempts = [(first, True), (others, True)]
        if not on_rates and own & self._moved - self._guesses:
            attempts.append((others | self._guesses, True))
        return [*attempts, (others, False)] if own & self._following else attempts

    def _meeting(self, on_rates: bool, keeps_formulas: bool = True) -> Meeting:
        return Meeting(self._system, on_rates, following=self._following if keeps_formulas else ())

    def _followers(self, on_rates: bool) -> set[str]:
        rates = set(self._system.equations.rate_names)
        return {name for name in self._following if (name in rates) == on_rates}

    def _along_the_branch(self, meeting: Meeting, freedom: Array) -> tuple[Array, Any]:
        """Move the given coordinates by stages from the file's own start, so that a linkage stays on its branch."""
        defaults, count = self._system.defaults, len(self._system.equations.coordinate_names)
        phase, is_met = self.phase.copy(), np.ones(self.phase.shape[1], dtype=bool)
        phase[:count] = np.array([defaults[name] for name in self._names[:count]])[:, None]
        way = (self.phase - phase) * (freedom == 0)[:, None]
        stages = np.clip(np.ceil(np.nan_to_num(abs(way.T) / meeting.sizes).max(axis=1) / STAGE), 1, MAX_STAGES)
        change = way / stages
        for stage in range(1, int(stages.max()) + 1):
            ahead = np.where(freedom[:, None] > 0, phase + change, self.phase - way * (1 - stage / stages))
            found, is_met_now = meeting.met(np.where(is_met & (stage <= stages), ahead, phase), freedom)
            phase, change, is_met = found, found - phase, is_met & is_met_now
            if not is_met.any():
                break
        return phase, is_met

    def _from_guesses(self) -> tuple[Array, Any]:
        """The phase with only the guesses moved, for each copy that can meet the constraints so; and which can."""
        meeting, guesses = self._meeting(on_rates=False), self._freedom(self._guesses - self._moved)
        freedom = np.maximum(guesses, self._freedom(self._followers(on_rates=False)))
        # A guess may lie just between two branches, where no slope leads to either.
        offsets = guesses * meeting.sizes * (0.2 + 0.4 * seeded_random(len(guesses)))
        aside = self.phase + np.where(self.phase > 0, 1, -1) * offsets[:, None]
        tries = [partial(meeting.met, self.phase, freedom), partial(meeting.met, aside, freedom)]
        if not self._is_as_in_file and self._guesses <= self._automatic and not self._has_moved_guesses:
            tries.insert(0, partial(self._along_the_branch, meeting, freedom))
        self._has_moved_guesses = True
        phase, is_met = self.phase, np.zeros(self.phase.shape[1], dtype=bool)
        for attempt in tries:
            found, is_met_now = attempt()
            phase, is_met = np.where(is_met_now & ~is_met, found, phase), is_met | is_met_now
            if is_met.all():
                break
        return phase, is_met

    def _meet(self, on_rates: bool) -> Any:
        """Put the positions or the rates right. Returns whether that could be done for each copy."""
        before, is_met = self.phase, np.zeros(self.phase.shape[1], dtype=bool)
        if not on_rates and self._guesses - self._moved:
            self.phase, is_met = self._from_guesses()
        for free, keeps_formulas in () if is_met.all() else self._attempts(on_rates):
            freedom = self._freedom(free | self._followers(on_rates))
            freedom += 1e3 * self._freedom(self._unset if on_rates else ())  # a given rate moves only if it must
            found, is_met_now = self._meeting(on_rates, keeps_formulas).met(before, freedom)
            self.phase, is_met = np.where(is_met_now & ~is_met, found, self.phase), is_met | is_met_now
            if is_met.all():
                break
        if on_rates and (is_needed := (self.phase != before).any(axis=0)).any():
            self.phase = np.where(is_needed, self._of_least_energy(), self.phase)
        return is_met

    def _of_least_energy(self) -> Array:
        return self._meeting(True).of_least_energy(self.phase, self._freedom(self._unset | self._followers(True)) > 0)

    def solve(self) -> Any:
        """Set `phase`, and return whether each copy has a start."""
        self._follow_formulas()
        is_met = np.isfinite(self.phase).all(axis=0)
        if self._is_restricted:
            is_met &= self._meet(on_rates=False) & self._meet(on_rates=True)
            is_met &= self._meet(on_rates=False)  # in case a position's formula uses a rate that has just moved
        return is_met

    # For one system

    def values(self) -> dict[str, float]:
        """The value of each start. If there can be no start, a ValueError says why."""
        self._follow_formulas()
        for name, (value,) in zip(self._names, self.phase, strict=True):
            if not np.isfinite(value):
                raise self._declared[name].entry.mistake(
                    tr("the start of {name} has no value; change it or the constants", name=name)
                )
        for on_rates in (False, True, False) if self._is_restricted else ():
            if not self._meet(on_rates)[0] and not self._meet_within_rounding(on_rates):
                raise self._refusal(on_rates)
        still_auto = {name for name in self._declared if isinstance(self._values[name], Auto)}
        if self._following and self._is_restricted:  # one that has left its formula follows it no more
            rows, values = self._formula_values()
            has_left = ~np.isclose(self.phase[rows], values, rtol=1e-9, atol=1e-12 * abs(values).max())[:, 0]
            still_auto -= {self._names[row] for row in np.array(rows)[has_left]}
        found = zip(self._names, self.phase[:, 0].tolist(), strict=True)
        return {name: Auto(value) if name in still_auto else value for name, value in found if name in self._declared}

    def _rounding_of(self, name: str) -> float:
        """How far a constant or a start may be from the value that its user meant."""
        declared = self._declared.get(name) or self._system.equations.definition.constants[name]
        value = self._values[name]
        return abs(value) * _rounding(declared.entry.value if value == declared.value else repr(value))

    def _given(self, on_rates: bool) -> list[str]:
        """The coordinates or the rates that the user has fixed, by a value or by a formula."""
        equations = self._system.equations
        names = equations.rate_names if on_rates else equations.coordinate_names
        return [name for name in names if name in self._moved or name in self._following]

    def _meet_within_rounding(self, on_rates: bool) -> bool:
        """Meet the constraints, if the typed values break them by no more than their own rounding could."""
        system, meeting = self._system, self._meeting(on_rates)
        movable = self._freedom(self._attempts(on_rates)[0][0] | self._followers(on_rates))
        closest, _ = meeting.met(self.phase, movable)
        found = meeting.residuals(closest)
        roundings = np.array([self._rounding_of(name) if name in self._moved else 0.0 for name in self._names])
        allowed = abs(found.gradients) @ roundings + 1e-9 * found.scales
        for name in system.equations.definition.constants:
            if rounding := self._rounding_of(name):
                other = system.with_arrays({name: np.array([self._values[name] + rounding])})
                allowed += abs(
                    Meeting(other, on_rates, following=self._following).residuals(closest).values - found.values
                )
        if not (abs(found.values) <= allowed).all():
            return False
        shares = roundings / meeting.sizes
        freedom = self._freedom(self._given(on_rates)) * (shares / (shares.max() or 1) + 1e-4)
        phase, (is_met,) = meeting.met(closest, np.maximum(freedom, 1e3 * movable))
        if is_met:
            self.phase = phase
            self.phase = self._of_least_energy() if on_rates else phase
        return bool(is_met)

    def _as_text(self, name: str, value: float) -> str:
        unit = self._system.declared[name].shown_in
        return f"{pretty(name)} = {value * unit.factor:.10g} {unit.name}".replace(" °", "°").rstrip()

    def _remedy(self, on_rates: bool, movable: set[str]) -> str:
        """Other values that would meet the constraints, in words: one value if that is enough; or "" if none would."""
        given = self._given(on_rates)
        plain = self._meeting(on_rates, keeps_formulas=False)
        gradients, misses = (array[0] for array in plain.residuals(self.phase)[::-2])
        involved = [name for name in given if (gradients[misses != 0, self._names.index(name)] != 0).any()]
        for names in (*([name] for name in involved[:-9:-1]), given):
            phase, (is_met,) = plain.met(self.phase, self._freedom([*names, *movable]))
            changed = [(name, phase[self._names.index(name), 0]) for name in names]
            texts = [self._as_text(name, new) for name, new in changed if new != self.phase[self._names.index(name), 0]]
            if is_met and texts:
                return listed(texts[:6])
        return ""

    @np.errstate(all="ignore")
    def _refusal(self, on_rates: bool) -> ValueError:
        meeting, movable = self._meeting(on_rates, keeps_formulas=False), self._attempts(on_rates)[0][0]
        remedy = self._remedy(on_rates, movable)
        free = movable if remedy else {*movable, *self._given(on_rates)}
        found = meeting.residuals(meeting.met(self.phase, self._freedom(free))[0])
        misses = np.nan_to_num(abs(found.values) / found.scales, nan=0)[0] + ~np.isfinite(found.values[0])
        is_broken, count = misses >= 1e-3 * misses.max(), len(meeting.conditions.constraints)
        if inside := list(compress(meeting.conditions.contacts, is_broken[count:])):
            if len(inside) > 1 and not remedy:
                names = listed([one.name for one in inside[:6]])
                last = inside[-1].table.fields["gap"]
                return last.mistake(
                    tr("the contacts {names} leave no room near this start; check their gaps", names=names)
                )
            name, gap = inside[0].name, inside[0].table.fields["gap"]
            if remedy:
                # Translators: {remedy} is one or more values that would be right, such as "x = 0.5".
                return gap.mistake(
                    tr("the start is inside the contact {name}; {remedy} would do", name=name, remedy=remedy)
                )
            return gap.mistake(
                tr(
                    "the start is inside the contact {name}; no start near this one is outside it, so check the gap",
                    name=name,
                )
            )
        broken = list(compress(meeting.conditions.constraints, is_broken))
        names = listed([one.name for one in broken[:6]])
        if remedy and len(broken) > 1:
            message = tr("the start breaks the constraints {names}; {remedy} would do", names=names, remedy=remedy)
        elif remedy:
            message = tr("the start breaks the constraint {names}; {remedy} would do", names=names, remedy=remedy)
        elif len(broken) > 1:
            message = tr(
                "the constraints {names} contradict each other, or meet only far from this start; check them",
                names=names,
            )
        else:
            message = tr(
                "the constraint {names} cannot be met near this start; check it, or change the start or the guess",
                names=names,
            )
        return broken[-1].entry.mistake(message)
