"""All that happens when a contact changes its state: impacts, and then new states for all the contacts."""

import math
from collections.abc import Collection
from contextlib import suppress

import numpy as np

from ....model import Array
from ....model.names import listed
from ....translation import tr, tr_plural
from .coulomb import Problem, Solution, Trial, unit
from .impacts import Impacts, Jammed
from .snapshot import Setting, Snapshot
from .status import OPEN, SLIDING, STUCK, contact_span
from .status_code import HIGHEST_TINY_BOUNCE, OUTGROWN

# Shares of a contact's length:
TOUCHING = 1e-11  # a smaller gap counts as none, so that impacts which are simultaneous but for rounding are so
GRAZE = 5e-12  # a motion that would turn back this little inside a contact has only the solver's error to blame
INSIDE = 1e-7  # no motion gets deeper than this, unless its gap or its coordinates jump
SETTLING = 1e-9  # lower bounces are no longer followed one by one, if they are nearly elastic
# Shares of a contact's speed scale:
LEAST_SPEED = 1e-11
DEAD_SLIP = 1e-8  # a slip that has just turned back, and is slower than this, has died

LOADED = 1e-9  # of its force scale: a contact with a greater normal force bears a load
JAMMED = 1e3  # times its force scale: a motion that fails with a greater force has failed for that reason
NEARLY_ELASTIC = 0.99
SLOW_DECAY = 0.97  # from one bounce to the next, if that is not set by the restitution, as for a rocking block
BOUNCES_LEFT = 2e-7  # of their time scale: bounces that would all be over by then are ended at once


class CannotGoOn(Exception):
    """The contacts leave the motion with no way on, or with several. The argument is the cause and its fix."""


def paradox(setting: Setting, numbers: Collection[int], has_several: bool = False) -> str:
    """Why rigid contacts give no single motion."""
    contacts = [setting.contacts[number] for number in sorted(set(numbers))]
    count, names = len(contacts), listed([contact.name for contact in contacts[:6]])
    if has_several:
        return tr_plural(
            "at the contact {names} the laws of friction allow more than one motion (Painlevé's paradox); lower the "
            "friction",
            "at the contacts {names} the laws of friction allow more than one motion (Painlevé's paradox); lower the "
            "friction",
            count,
            names=names,
        )
    if any(contact.slip_rows for contact in contacts):
        return tr_plural(
            "at the contact {names} the laws of friction allow no motion, and it jams (Painlevé's paradox); lower the "
            "friction",
            "at the contacts {names} the laws of friction allow no motion, and it jams (Painlevé's paradox); lower the "
            "friction",
            count,
            names=names,
        )
    return tr_plural(
        "no motion can keep out of the contact {names}, so something is crushed; give it more room",
        "no motion can keep out of the contacts {names}, so something is crushed; give it more room",
        count,
        names=names,
    )


class Change:
    """One instant of one copy's motion. `state` is brought up to date by `carry_out`."""

    def __init__(self, setting: Setting, t: float, state: Array, spent: Collection[int] = ()) -> None:
        """`spent` has the numbers of the margins that have just run out. Each contact has three."""
        self._setting, self._t, self._contacts, self._places = setting, t, setting.contacts, setting.places
        self._spent = [[3 * k + margin in spent for margin in range(3)] for k in range(len(self._contacts))]
        self._before = self._now = Snapshot(setting, t, state)
        self.state = state.copy()
        self.has_impact = False
        self._gaps = list(self._before.gaps)
        for k, place in enumerate(self._places):
            if self._before.states[k] == OPEN and state[place.bounce_flag]:
                self._gaps[k] = max(float(state[place.bounce_size]), 0.0)
        self._least = {k: LEAST_SPEED * scale for k, scale in enumerate(self._before.speed_scales)}
        self._hits: dict[int, int] = {}
        self._rattles: dict[int, float] = {}  # the speed of the bounces that are no longer followed
        self._lost = 0.0  # J, in the impacts

    def _speed(self, number: int) -> float:
        """The rate of a contact's gap."""
        return float(self._now.velocities[self._contacts[number].rows[0]])

    def _refuse_impossible_values(self, touching: Collection[int]) -> None:
        now = self._before
        for k in (*touching, *(k for k, contact in enumerate(self._contacts) if not contact.gap)):
            name = self._contacts[k].name
            if self._gaps[k] < -INSIDE * now.lengths[k] - 8 * abs(self._speed(k)) * math.ulp(self._t):
                raise CannotGoOn(
                    tr(
                        "it has jumped inside the contact {name}; make the gap continuous, and let no event set a "
                        "place there",
                        name=name,
                    )
                )
            if self._spent[k][0] and now.given_normals[k] < 0:
                raise CannotGoOn(
                    tr(
                        "the normal force of the contact {name} becomes negative; put it in abs(), or give a gap "
                        "instead",
                        name=name,
                    )
                )
            if not (0 <= now.restitutions[k] <= 1 and now.frictions[k] >= 0):
                raise CannotGoOn(
                    tr(
                        "a coefficient of the contact {name} is out of its range there; limit it with min() and max()",
                        name=name,
                    )
                )

    # The impacts

    def _grazes(self, touching: Collection[int]) -> dict[int, float]:
        """How deep each contact would go that only grazes, as a pendulum does that has been released at a wall."""
        depths = {}
        for k in touching:
            if self._before.states[k] == OPEN and self._speed(k) < -self._least[k]:
                lifting = self._accelerations_before()[self._contacts[k].rows[0]]
                if self._speed(k) ** 2 < 2 * lifting * GRAZE * self._before.lengths[k]:
                    depths[k] = self._speed(k) ** 2 / (2 * lifting)
        return depths

    def _accelerations_before(self) -> Array:
        return self._before.present[1].results if self._before.closed else self._before.free_accelerations

    def _take(self, impacts: Impacts) -> None:
        """Give the state the rates after these impulses, and count the energy."""
        equations = self._setting.equations
        view, before = equations.layout.view(self.state), self._now.hamiltonian
        view.rates += self._now.rate_changes @ impacts.impulses
        self._now = self._now.with_rates_of(self.state.copy())
        is_driven = equations.contacts.is_moving or any(one.at_rest.number != 0 for one in equations.constraints)
        view.totals += impacts.lost, (self._now.hamiltonian - before + impacts.lost) * is_driven
        self._lost += impacts.lost

    def _collide(self, touching: Collection[int]) -> None:
        if all(self._speed(k) >= -self._least[k] for k in touching):
            return
        before, closed = self._before, [k for k in self._before.closed if k in touching]
        normals = {k: before.present[1].forces[self._contacts[k].rows[0]] for k in closed}
        loaded = [k for k in closed if normals[k] > LOADED * before.force_scales[k]]
        impacts = Impacts(self._now, {k: self._least[k] for k in touching}, loaded)
        try:
            impacts.resolve()
        except Jammed as jam:
            raise CannotGoOn(paradox(self._setting, jam.numbers)) from None
        self._take(impacts)
        self.has_impact = True
        for k, count in impacts.counts.items():
            self._least[k] = impacts.least_speed(k)
            if count:
                self._hits[k] = self._hits.get(k, 0) + count
                self.state[self._places[k].tallies["impulse"]] = impacts.impulses[self._contacts[k].rows[0]]

    # The new states

    def _follows_its_lead(self, number: int) -> bool:
        """Whether a contact slides very slowly on a surface, and goes on doing so."""
        rows, lead = self._contacts[number].slip_rows, self.state[self._places[number].lead]
        if len(rows) < 2 or self._before.states[number] != SLIDING or self._spent[number][1] or self.has_impact:
            return False
        return bool(np.hypot(*self._now.velocities[rows]) < OUTGROWN * np.hypot(*lead))

    def _direction(self, number: int) -> Array | None:
        """The way in which a contact slips, or None if it does not."""
        rows = self._contacts[number].slip_rows
        if self._follows_its_lead(number):
            return self._now.directions[rows]
        least = self._least[number]
        if self._spent[number][1] and not self.has_impact:
            has_lead = len(rows) == 2 and self._before.states[number] == SLIDING
            least = max(least, DEAD_SLIP * self._now.speed_scales[number], has_lead * self._now.lead_lengths[number])
        return unit(self._now.velocities[rows]) if (abs(self._now.velocities[rows]) > least).any() else None

    def _come_to_rest(self, resting: Collection[int]) -> dict[int, Array | None]:
        """Take away what little is left of the velocities that count as zero. Returns each contact's `_direction`."""
        directions = {k: self._direction(k) for k in resting}
        rows = [self._contacts[k].rows[0] for k in resting if self._contacts[k].gap]
        rows += [row for k, way in directions.items() if way is None for row in self._contacts[k].slip_rows]
        if self._now.velocities[rows].any():
            impacts = Impacts(self._now, {}, ())
            impacts.apply(self._now.least_impulses(rows, -self._now.velocities[rows]))
            self._take(impacts)
        return {k: way if way is None else self._direction(k) for k, way in directions.items()}

    def _decide(self, directions: dict[int, Array | None]) -> Solution:
        now, numbers = self._now, list(directions)
        problem = Problem(now.responses, now.free_accelerations, [now.law(k, way) for k, way in directions.items()])
        states, has_failed = self._before.states, False
        for k in self._before.closed:
            has_failed |= self._spent[k][0] or (self._spent[k][1] and states[k] == STUCK)
        is_same = has_failed and not self.has_impact and set(self._before.closed) <= set(numbers)
        solution = problem.solve(self._before.present_trial(numbers) if is_same else None)
        if not solution or problem.has_another(solution):
            raise CannotGoOn(paradox(self._setting, numbers, has_several=bool(solution)))
        return solution

    def _has_died_away(self, number: int, pressing: float) -> bool:
        """Whether the bounces of a contact that is leaving, against this acceleration, need no longer be followed."""
        speed, restitution, length = self._speed(number), self._now.restitutions[number], self._now.lengths[number]
        if not pressing > 0:
            return False
        flight, time_scale = 2 * speed / pressing, min(math.sqrt(length / pressing), self._t)
        decay = restitution if self._hits.get(number) and restitution else SLOW_DECAY
        if flight < BOUNCES_LEFT * time_scale * (1 - decay) or flight < 1e3 * math.ulp(self._t):
            return True
        if restitution > NEARLY_ELASTIC and self._t and speed**2 < 2 * pressing * SETTLING * length:
            # `status_code.py` slows the bounces by the usual mass, so their speed is put in those terms.
            row = self._contacts[number].rows[0]
            self._rattles[number] = speed / (self._now.responses[row, row] * self._now.masses[number])
            return True
        return False

    def _new_states(self, touching: Collection[int]) -> tuple[list[int], Solution | None]:
        """The contacts that stay together, at least for this instant, and what they do."""
        always = [k for k, contact in enumerate(self._contacts) if not contact.gap]
        resting = sorted([*always, *(k for k in touching if abs(self._speed(k)) <= self._least[k])])
        while True:
            solution = self._decide(self._come_to_rest(resting)) if resting else None
            results = solution.results if solution else self._now.free_accelerations
            leaving = (k for k in touching if k not in resting and self._speed(k) > 0)
            dying = [k for k in leaving if self._has_died_away(k, -results[self._contacts[k].rows[0]])]
            if not dying:
                return resting, solution
            # Ending one contact's bounces jolts the others, so any that are as slow end with it.
            left = 10 * max(map(self._speed, dying))
            self._least = {k: max(least, left) for k, least in self._least.items()}
            resting = sorted({*resting, *(k for k in touching if abs(self._speed(k)) <= self._least[k])})

    # Writing them down

    def _set_lead(self, number: int, direction: Array) -> None:
        if not self._follows_its_lead(number):
            length = self._now.lead_lengths[number] if len(direction) == 2 else 1
            self.state[self._places[number].lead] = length * direction

    def _set_bounce(self, number: int, is_closed: bool, pressing: float) -> None:
        place, was_closed = self._places[number], self._before.states[number] != OPEN
        size = self._rattles.get(number, 0.0) if is_closed else max(self._gaps[number], 0.0)
        if is_closed and was_closed and self.state[place.bounce_flag] and number not in self._rattles:
            size = 0.0 if self._spent[number][2] else float(self.state[place.bounce_size])
            self.state[place.tallies["closes"]] += not size  # it is the last of the bounces that were not followed
        speed, highest = self._speed(number), HIGHEST_TINY_BOUNCE / 10 * self._now.lengths[number]
        is_tiny = size > 0 if is_closed else speed > self._least[number] and speed**2 < 2 * pressing * highest
        self.state[[place.bounce_flag, place.bounce_size]] = (1.0, size) if is_tiny else 0.0

    def _count(self, number: int, state: int) -> None:
        old, hits, tallies = self._before.states[number], self._hits.get(number, 0), self._places[number].tallies
        counts = {
            "impacts": hits,
            "closes": hits or (old == OPEN and state != OPEN),
            "opens": state == OPEN and bool(hits or old != OPEN),
            "sticks": state == STUCK and old != STUCK,
            "slips": state == SLIDING and old == STUCK,
        }
        for word in counts.keys() & tallies.keys():
            self.state[tallies[word]] += counts[word]

    def _write(self, touching: Collection[int], resting: list[int], solution: Solution | None, counts: bool) -> None:
        trial = solution.trial if solution else Trial((), ())
        states = dict(zip(resting, trial.states, strict=True))
        directions = dict(zip(resting, trial.directions, strict=True))
        results = solution.results if solution else self._now.free_accelerations
        for k, (contact, place) in enumerate(zip(self._contacts, self._places, strict=True)):
            state, direction = states.get(k, OPEN), directions.get(k)
            if state == SLIDING and direction is not None:
                self._set_lead(k, direction)
            else:
                self.state[place.lead] = 0
            if k in touching:
                self._set_bounce(k, state != OPEN, -results[contact.rows[0]])
            elif self._spent[k][2] or self._before.states[k] != OPEN:
                self.state[[place.bounce_flag, place.bounce_size]] = 0
            if counts:
                self._count(k, state)
            self.state[place.state] = state

    def _lift(self, heights: dict[int, float]) -> None:
        """Widen these gaps by so much, since an impact is found a rounding error inside its surface.

        The energy that this takes comes out of the heat, or it would add up over thousands of bounces.
        """
        before = self._before
        lifted, pushes = before.with_gaps_changed(heights)
        self.state += lifted - before.state
        if self._lost > 0 and pushes is not None:
            gain = -float(pushes @ before.free_accelerations)
            self._setting.equations.layout.view(self.state).totals -= min(max(gain, 0), self._lost), 0

    @np.errstate(all="ignore")
    def carry_out(self, is_start: bool = False) -> None:
        """At the start nothing is counted, and a contact that approaches is left open, to be hit a moment later."""
        before = self._before
        touching = [
            k for k, gap in enumerate(self._gaps) if self._contacts[k].gap and gap <= TOUCHING * before.lengths[k]
        ]
        self._refuse_impossible_values(touching)
        try:
            depths = {} if is_start else self._grazes(touching)
            touching = [k for k in touching if k not in depths]
            if not is_start:
                self._collide(touching)
            resting, solution = self._new_states(touching)
            self._write(touching, resting, solution, counts=not is_start)
            gaps = {k: 0.0 if k in resting else max(before.gaps[k], 0.0) for k in touching}
            gaps |= {k: max(before.gaps[k], 1.001 * depth) for k, depth in depths.items()}
            for k in depths:
                self.state[[self._places[k].bounce_flag, self._places[k].bounce_size]] = 0
            self._lift({k: gap - before.gaps[k] for k, gap in gaps.items()})
        except np.linalg.LinAlgError:
            raise CannotGoOn(tr("the forces of the contacts have no value there; choose other coordinates")) from None


def states_at_start(setting: Setting, state: Array) -> Array:
    """A start with each contact in the state that holds there."""
    change = Change(setting, 0.0, state)
    change.carry_out(is_start=True)
    # The coordinates and the rates stay exactly as they were given, and are put right by the first step.
    span = contact_span(setting.equations)
    return np.concatenate([state[: span.start], change.state[span], state[span.stop :]])


def why_stuck(setting: Setting, t: float, state: Array) -> str:
    """The cause and its fix, if the contacts are why a motion cannot be followed past this state; or else ""."""
    now = Snapshot(setting, t, state)
    impacts = [state[place.tallies["impacts"]] if "impacts" in place.tallies else 0 for place in setting.places]
    with suppress(np.linalg.LinAlgError):
        forces = now.present[1].forces
        if jammed := [
            k for k in now.closed if abs(forces[setting.contacts[k].rows]).max() > JAMMED * now.force_scales[k]
        ]:
            return paradox(setting, jammed)
    if max(impacts) > 10_000:
        name = setting.contacts[int(np.argmax(impacts))].name
        return tr(
            "the contact {name} is hit too often to follow; lower its restitution, or give it more room", name=name
        )
    return ""
