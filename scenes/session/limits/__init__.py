"""Holds the session to what the present step of a sheet allows.

Every action runs inside `Limits.enforced`, which looks at its outcome and takes back one that is not allowed. So a new
key or widget needs no check of its own. Only an action that leaves the session, as saving a file does, must ask first.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from physics.model import Array, Rows
from physics.model.outcome import Status, Stopped
from physics.translation import tr
from scenes.declare.picture.drawing import Drawing, Grip, moment
from scenes.declare.sheet import Allowance
from scenes.declare.view import Setup
from scenes.session.experiment import Experiment
from scenes.session.limits import rules
from scenes.session.limits.grips import AllowedGrips
from scenes.session.room import Room
from scenes.session.teaching.lesson import ANSWER, Lesson, Teacher

NO_WAY_OUT = tr("A sheet cannot be left. Use ‹ and › to go through its steps.")
NO_TAB = tr("This step of the sheet does not allow that tab.")
NO_FILES = tr("This step of the sheet does not allow files to be saved or opened, except for your answers.")
NO_DATA = tr("This step of the sheet does not allow measured data to be opened or changed.")
NO_SAVING = tr("A saved set-up would give a hidden value away, so this step of the sheet cannot be saved.")
NO_REASON = tr("This cannot be computed with these values.")
LECTURERS_PANELS = "file", "edit"  # The installed program always has these.


def _checkpoint(*holders: object) -> Callable[[], None]:
    """Return a function that gives these objects their present attributes again."""
    saved = [
        (holder, {name: dict(value) if type(value) is dict else value for name, value in vars(holder).items()})
        for holder in holders
    ]

    def restore() -> None:
        for holder, attributes in saved:
            vars(holder).update(attributes)

    return restore


class Limits:
    """Says what is allowed now, and enforces it. Outside a sheet everything is allowed."""

    def __init__(self, experiment: Experiment, teacher: Teacher, room: Room, is_published: bool) -> None:
        self._experiment, self._teacher, self._room = experiment, teacher, room
        self._is_published = is_published
        self._grips = AllowedGrips()
        experiment.changing = self._changing

    # What is allowed

    @property
    def allowance(self) -> Allowance | None:
        """What the present step allows, together with all that it has revealed. It is None outside a sheet."""
        return rules.allowance_at(self._teacher.lesson)

    @property
    def hidden(self) -> frozenset[str]:
        """The parameters whose values must not be shown."""
        allowed = self._teacher.allowance
        return allowed.hidden if allowed else frozenset()

    @property
    def hidden_in_kept(self) -> frozenset[str]:
        """The same for the kept run, which may be that of the step before."""
        lesson = self._teacher.lesson
        before = lesson.steps[lesson.number - 1].allowance if lesson and rules.kept_by_step(lesson) else None
        return self.hidden | before.hidden if before else self.hidden

    @property
    def has_whole_theory(self) -> bool:
        return not self._teacher.lesson or rules.has_whole_theory(self._teacher.lesson)

    @property
    def shows_predictions(self) -> bool:
        """Whether results and predictions may appear outside the Theory tab, as they do at the end of a motion."""
        lesson = self._teacher.lesson
        return not lesson or lesson.phase == ANSWER or self.has_whole_theory

    @property
    def has_derivation(self) -> bool:
        """Whether any step of a derivation may be shown."""
        lesson = self._teacher.lesson
        return not (lesson and self.allowance) or bool(rules.derivation_steps(lesson))

    @property
    def has_presets(self) -> bool:
        """Whether presets are offered. A preset sets every parameter, so each must have a slider."""
        allowed, parameters = self.allowance, self._experiment.kind.parameters()
        return not allowed or all(name in allowed.sliders or one.is_size for name, one in parameters.items())

    def has_panel(self, name: str) -> bool:
        allowed = self.allowance
        return not allowed or name in allowed.tabs or name in LECTURERS_PANELS

    @property
    def has_files(self) -> bool:
        """Whether the File panel has more than a student needs to hand in."""
        allowed = self.allowance
        return not (allowed and self._is_published) or "file" in allowed.tabs

    def allows_values(self, values: Mapping[str, Any]) -> bool:
        """Tell whether every one of these values is the present one already, or has a slider."""
        allowed, present = self.allowance, self._experiment.system.values
        return not allowed or all(name in allowed.sliders or value == present[name] for name, value in values.items())

    def discreet(self, reason: str, instead: str = NO_REASON) -> str:
        """Return a reason that the physics has given, unless it has numbers, one of which could be a hidden value."""
        return instead if self.hidden and any(map(str.isdigit, reason)) else reason

    def cause_of(self, stop: Stopped) -> str:
        """Say why a motion has stopped. An event's name is the sheet's own, but a failure may quote a hidden value."""
        has_failed = stop.status == Status.FAILED
        return self.discreet(stop.cause, tr("it cannot be followed further")) if has_failed else stop.cause

    def grips(self, drawing: Drawing[Any], now: Rows) -> dict[int, Grip]:
        """Return those of the drawing's grips that may be dragged, keyed by their numbers in the drawing."""
        return self._grips.among(drawing, now, self.allowance)

    @property
    def has_grips(self) -> bool:
        """Whether anything can be dragged."""
        experiment = self._experiment
        start = moment(experiment.system, experiment.motion.sample(0))
        return bool(self.grips(experiment.motion.drawing.viewed(experiment.view.layers), start))

    def drag(self, eye: Array, ray: Array, grip: int) -> None:
        """Restart with one of the allowed grips moved onto the pointer's line of sight, from `eye` along `ray`.

        In a sheet it moves only what has a slider, and stops at that slider's ends.
        """
        experiment, allowed = self._experiment, self.allowance
        now = moment(experiment.system, experiment.motion.sample(experiment.playback.t))
        drawing = experiment.motion.drawing.viewed(experiment.view.layers)
        numbers = list(self.grips(drawing, now))
        if grip not in range(len(numbers)):
            return
        values = drawing.dragged(now, eye, ray, numbers[grip])
        if allowed:
            ends = allowed.sliders
            values = {name: min(max(one, ends[name][0]), ends[name][1]) for name, one in values.items() if name in ends}
        experiment.change(values)

    # Actions that must ask first

    def check_files(self) -> None:
        if not self.has_files:
            raise ValueError(NO_FILES)

    def check_saving(self) -> None:
        self.check_files()
        if self.hidden:
            raise ValueError(NO_SAVING)

    def check_presets(self) -> None:
        if not self.has_presets:
            raise ValueError(tr("This step of the sheet does not allow presets."))

    def check_data(self) -> None:
        if not self.has_panel("lab"):
            raise ValueError(NO_DATA)

    @contextmanager
    def _changing(self, values: Mapping[str, Any]) -> Iterator[None]:
        """Check new values before a system is built with them, since its own refusal could say too much."""
        if allowed := self.allowance:
            present = self._experiment.system
            differing = {name: value for name, value in values.items() if value != present.values.get(name)}
            rules.check_values(differing, present, allowed)
        with rules.discreetly(allowed):
            yield

    # The guard

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Run an action. If it leads to anything that is not allowed, take it all back and raise a ValueError."""
        experiment, teacher = self._experiment, self._teacher
        lesson, setup, lab = teacher.lesson, experiment.setup, experiment.lab
        holders = experiment, experiment.playback, experiment.motion, teacher, teacher.data, self._room
        restore = _checkpoint(*holders)
        try:
            yield
        finally:
            try:
                self._check_outcome(lesson, setup, has_changed_lab=experiment.lab is not lab)
            except ValueError:
                restore()
                raise

    def _check_outcome(self, lesson_before: Lesson | None, before: Setup, has_changed_lab: bool) -> None:
        experiment, lesson, allowed = self._experiment, self._teacher.lesson, self.allowance
        if not (lesson and allowed):
            if self._is_published and self._teacher.visit.origin.scenario.sheet.has_limits:
                raise ValueError(NO_WAY_OUT)
            return
        if lesson is not lesson_before:
            self.conform()
            return
        # Another layout, or a twin, brings plots into sight that nobody chose. Allowed ones take their places.
        view = rules.with_allowed_plots(experiment.view, allowed, before.view.plots)
        if view != experiment.view:
            if view.shown_plots == before.view.shown_plots and view.layers == before.view.layers:
                raise ValueError(tr("This step of the sheet allows no other graph."))
            experiment.look(plots=view.plots, layout=view.layout)
        rules.check_system(experiment.system, lesson.setup.system, allowed)
        rules.check_view(experiment.setup, lesson, allowed)
        if experiment.kept:
            rules.check_kept(experiment.kept.motion.system, lesson, allowed)
        if not self.has_panel(self._room.panel):
            raise ValueError(NO_TAB)
        if self._room.all_formulas and not self.has_whole_theory:
            raise ValueError(tr("This step of the sheet shows no other formulas."))
        if has_changed_lab and experiment.lab is not self._teacher.data.as_opened:
            self.check_data()

    def conform(self) -> None:
        """Drop whatever has been carried into a step and is not allowed there, as after Undo or Apply."""
        experiment, room, lesson, allowed = self._experiment, self._room, self._teacher.lesson, self.allowance
        if not (lesson and allowed):
            return
        try:
            rules.check_system(experiment.system, lesson.setup.system, allowed)
        except ValueError:
            experiment.start(lesson.setup)
        try:
            rules.check_view(experiment.setup, lesson, allowed)
        except ValueError:
            free = {name: getattr(experiment.view, name) for name in ("camera", "speed", "tools")}
            experiment.look(**vars(replace(lesson.view, **free)))
        if kept := experiment.kept:
            experiment.kept = None
            with suppress(ValueError):
                rules.check_kept(kept.motion.system, lesson, allowed)
                experiment.kept = kept
        if not self.has_panel(room.panel):
            room.show_panel("main")
        room.all_formulas &= self.has_whole_theory
