"""Runs the long computations that a view asks for. Each lasts for as long as it serves the set-up that is shown."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from physics.model import System
from scenes.declare import Scene
from scenes.declare.chaos import cut_of, diagram_axes, section_axes, spread_of
from scenes.declare.plots import BIFURCATION, SECTION
from scenes.declare.view import CLOUD, FILL, LYAPUNOV, Setup
from scenes.motion import Motion
from scenes.session.studies.kinds import CloudStudy, DiagramStudy, ExponentStudy, FillStudy, SectionStudy
from scenes.session.studies.study import Study

S = TypeVar("S", bound=Study)
KEPT_SECTION = "kept section"
# The studies compute for half of each frame, within these limits in seconds. While paused, they take the longest.
MIN_COMPUTING, MAX_COMPUTING = 0.012, 0.04


def _may_wait(name: str, study: Study, system: System) -> bool:
    """Tell whether a study that is out of sight is worth its memory.

    A result that took long is kept. Unfinished work, which is larger, is kept only while it serves the system shown.
    """
    if name not in (FILL, BIFURCATION, LYAPUNOV) or study.cancelled:
        return False
    return not study.busy or study.serves(system, study.key)


class Studies:
    """The studies that are on the screen. Each attribute is None while the view does not ask for that study."""

    def __init__(self) -> None:
        self._all: dict[str, Any] = {}  # A study that is out of sight waits here, in case it is wanted again.
        self._shown: dict[str, Study] = {}
        self._chosen_for: object = None
        self._turn = 0
        self._last_frame = 0.0
        self.cloud: CloudStudy | None = None
        self.section: SectionStudy | None = None
        self.kept_section: SectionStudy | None = None
        self.fill: FillStudy | None = None
        self.diagram: DiagramStudy | None = None
        self.exponent: ExponentStudy | None = None

    def choose(self, scene: Scene, setup: Setup, motion: Motion, kept: Motion | None) -> None:
        """Start the studies that this set-up needs, unless they are there already."""
        if self._chosen_for == (setup, motion, kept):
            return
        self._chosen_for = setup, motion, kept
        self._shown = {}
        system, view = setup
        plots = view.shown_plots
        self.cloud = self.section = self.kept_section = self.fill = self.diagram = self.exponent = None
        if CLOUD in view.layers:
            self.cloud = self._study(CLOUD, CloudStudy, system, spread_of(scene, setup))
        if SECTION in plots:
            plane = cut_of(scene, setup), tuple(axis.name for axis in section_axes(scene, setup))
            self.section = self._study(SECTION, partial(SectionStudy, motion), system, plane)
            if kept:
                self.kept_section = self._study(KEPT_SECTION, partial(SectionStudy, kept), kept.system, plane)
            if FILL in view.layers:
                self.fill = self._study(FILL, FillStudy, system, plane)
        if BIFURCATION in plots:
            across, _ = diagram_axes(scene, setup)
            self.diagram = self._study(BIFURCATION, DiagramStudy, system, (cut_of(scene, setup), across))
        if LYAPUNOV in view.layers:
            self.exponent = self._study(LYAPUNOV, ExponentStudy, system, None)
        hidden = {name: study for name, study in self._all.items() if name not in self._shown}
        remaining = {name: study for name, study in hidden.items() if _may_wait(name, study, system)} | self._shown
        for name, study in self._all.items():
            if remaining.get(name) is not study:
                study.cancel()  # Its unfinished work refers back to it, which would keep its arrays in memory.
        self._all = remaining

    def _study(self, name: str, make: Callable[[System, Any], S], system: System, key: object) -> S:
        """Show the earlier study of this name if its result still holds, or else a new one."""
        old = self._all.get(name)
        study: S = old if old and old.serves(system, key) else make(system, key)
        self._shown[name] = study
        return study

    @property
    def shown(self) -> list[Study]:
        return list(self._shown.values())

    @property
    def busy(self) -> bool:
        return any(study.busy for study in self.shown)

    def advance(self, t: float, kept_t: float, running: bool) -> None:
        """Compute for one frame. The studies that follow the clock come first, and the rest take turns."""
        now = time.perf_counter()
        half_a_frame = (now - self._last_frame) / 2
        self._last_frame = now
        deadline = now + (min(max(half_a_frame, MIN_COMPUTING), MAX_COMPUTING) if running else MAX_COMPUTING)
        if self.cloud:
            self.cloud.show(t, deadline)
        for section, until in ((self.section, t), (self.kept_section, kept_t)):
            if section:
                section.follow(until)
                section.advance(deadline)
        if others := [study for study in (self.fill, self.diagram, self.exponent) if study and study.busy]:
            self._turn += 1
            others[self._turn % len(others)].advance(deadline)
