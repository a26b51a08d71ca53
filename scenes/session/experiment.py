"""Holds what is running: one system's motion on its clock, how it is viewed, and what it is compared with."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from physics.analysis.twin import start_size
from physics.model import Rows, System
from physics.model.doubts import doubt
from physics.model.outcome import Stopped
from physics.translation import tr
from physics.typed import Typed
from scenes.declare import RotatingFrame, Scene
from scenes.declare.plots import SECTION, SEPARATION
from scenes.declare.view import CLOUD, FILL, LYAPUNOV, RIDE, TWIN, Setup, ViewSettings
from scenes.declare.view_readers import LAYOUTS
from scenes.files.scenarios.carrying import with_system
from scenes.motion import Motion
from scenes.session.playback import Playback
from scenes.session.studies import Studies
from scenes.systems.catalogue import family_of, is_ours, scene_of

if TYPE_CHECKING:  # The lab's code is imported only when there are data.
    from scenes.declare.lab import Lab

SPEEDS = 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, math.inf
MEASURE_EVERY = 0.7  # The motion is measured at most this often, in seconds of wall time.
LEFT, RIGHT = 0, 1  # These are the graph panes.


class Kept(NamedTuple):
    """A run that stays on the screen as a ghost, up to the time `t`, to be compared with the present one."""

    motion: Motion
    t: float


@lru_cache(maxsize=8)
def _presets(kind: type[System]) -> dict[str, System]:
    return {name: kind.preset(name) for name in kind.presets}


def _needs_restart(old: ViewSettings, new: ViewSettings) -> bool:
    """Tell whether a change of view starts or changes a twin or a cloud, which must set off with the motion."""
    for name, setting in ViewSettings.settings().items():
        if setting.layer not in new.layers:
            continue
        if setting.layer not in old.layers or getattr(old, name) != getattr(new, name):
            return True
    return False


class Experiment:
    """The system that is shown, with every action that changes the system, its view or its clock."""

    def __init__(self, setup: Setup) -> None:
        self.setups: dict[type[System], Setup] = {}  # Each system comes back as it was left.
        self.kind = type(setup.system)
        self.typed: type[Typed] | None = None  # This is the typed system that was shown last.
        self.playback = Playback()
        self.kept: Kept | None = None
        self.lab: Lab | None = None  # These measured data lie over whichever system is shown.
        self.lab_graph: int | None = None  # The graphs show this match and its residuals, in place of the view's plots.
        self._studies = Studies()
        self.failure = ""  # This says why a frame has failed. Nothing is then drawn until a restart.
        # For each system and pane, this is the plot that made way for a comparison.
        self._displaced: dict[tuple[type[System], int], str] = {}
        self._measured_at = -math.inf
        # Each restart with new values, or with a twin, is made inside this, so that a sheet can refuse it first.
        self.changing: Callable[[Mapping[str, Any]], AbstractContextManager[object]] = nullcontext
        self.start(setup)

    @property
    def scene(self) -> Scene:
        return scene_of(self.kind)

    @property
    def family(self) -> type[System]:
        """The kind under which the system is remembered, whatever its sizes are."""
        return family_of(self.kind)

    @property
    def name(self) -> str:
        return self.kind.name

    @property
    def setup(self) -> Setup:
        return self.setups[self.family]

    @property
    def system(self) -> System:
        return self.setup.system

    @property
    def view(self) -> ViewSettings:
        return self.setup.view

    @property
    def preset(self) -> str | None:
        """The name of the preset that the system equals, if there is one."""
        return next((name for name, system in _presets(self.family).items() if system == self.system), None)

    @property
    def comparable(self) -> Kept | None:
        """The kept run, unless it plays at another pace. A fast motion could never be computed for a planet's year."""
        return self.kept if self.kept and self.kept.motion.pace == self.motion.pace else None

    @property
    def studies(self) -> Studies:
        """The long computations that the present view asks for."""
        kept = self.comparable
        self._studies.choose(self.scene, self.setup, self.motion, kept and kept.motion)
        return self._studies

    @property
    def shows_lab(self) -> bool:
        """Whether the graphs are the lab's."""
        return self.lab is not None and self.lab_graph is not None and not self.view.derivation

    @property
    def ridden_frame(self) -> RotatingFrame | None:
        """The rotating frame in which the camera rides, if it rides in one."""
        return self.scene.frame if RIDE in self.view.layers else None

    def camera_turn(self, now: Rows) -> float:
        """The angle (rad) through which riding in that frame has turned the camera."""
        frame = self.ridden_frame
        return float(frame.angle(self.system, now)) if frame else 0.0

    # The system

    def start(self, setup: Setup) -> None:
        """Show a set-up from t = 0. If it is refused, nothing changes."""
        self.resume(setup, Motion(scene_of(type(setup.system)), *setup))

    def resume(self, setup: Setup, motion: Motion) -> None:
        """Show a set-up from t = 0, with a motion that has been made for it already."""
        kind = type(setup.system)
        if kind is not self.kind:
            self._carry_lab(setup.system)
            self.kind, self.kept = kind, None
        if issubclass(kind, Typed) and kind is not self.typed:
            self.typed, self._displaced = kind, {}
            if not is_ours(kind):  # Each Apply makes a new kind, so only the latest of the user's own is kept.
                self.setups = {other: left for other, left in self.setups.items() if is_ours(other)}
        self.setups[family_of(kind)], self.motion, self.failure = setup, motion, ""
        self.playback.restart(motion.pace)

    def _carry_lab(self, system: System) -> None:
        """Keep the data for a system of another kind, with as much of their settings as still makes sense."""
        if self.lab:
            from scenes.session.lab_carrying import with_system

            self.lab = with_system(self.lab, self.kind, system)

    def reset(self) -> None:
        self.start(self.setup)

    def use(self, system: System) -> None:
        """Restart with another system of the same family, in the same view."""
        self.start(with_system(self.setup, system))

    def change(self, values: Mapping[str, Any]) -> None:
        """Restart with these values of the parameters."""
        with self.changing(values):
            self.use(self.system.changed(**values))

    def set_off(self, values: Mapping[str, Any]) -> None:
        """Restart with these values, and run even if the motion was paused."""
        self.change(values)
        self.playback.run(True)

    def switch(self, kind: type[System]) -> None:
        """Show another system, as it was left."""
        self.start(self.setups.get(family_of(kind)) or scene_of(kind).opening())

    def next_preset(self, direction: int) -> None:
        """Go to the next preset (1) or the one before (−1). From values that are no preset, go to the first."""
        names, present = list(self.system.presets), self.preset
        if names:
            index = (names.index(present) + direction) % len(names) if present else 0
            self.use(self.system.preset(names[index]))

    # The view

    def look(self, **values: Any) -> None:
        """Change the view. Only a new twin or cloud restarts the motion, since they must set off together."""
        old, new = self.view, replace(self.view, **values)
        if values.keys() & {"layout", "plots"}:
            self.lab_graph = None
        if _needs_restart(old, new):
            with self.changing({}):
                self.start(Setup(self.system, new))
            return
        self.setups[self.family] = Setup(self.system, new)
        if TWIN not in new.layers:
            self.motion.twin = None
        if new.speed != old.speed:
            self.playback.run(self.playback.running)
        if new.trail and new.trail != old.trail:
            longest = self.motion.trail_span(new.trail)
            if longest < new.trail:
                doubt(tr("This motion is so fast that its trail can be only {longest:.3g} s long.", longest=longest))

    def show_layer(self, name: str, on: bool) -> None:
        """Switch a layer on or off, together with the plot that goes with it."""
        layers = self.view.layers | {name} if on else self.view.layers - {name}
        left, right = self.view.plots
        if name in (TWIN, LYAPUNOV) and on:  # The exponent is drawn over the twin's plot.
            layers |= {TWIN}
            if SEPARATION not in (left, right):
                self._displaced[self.kind, RIGHT] = right
                right = SEPARATION
        elif name == TWIN and right == SEPARATION:
            right = self._plot_to_restore(RIGHT)
        if (left, right) == self.view.plots:  # Naming the plots would put them in place of the lab's graphs.
            self.look(layers=layers)
        else:
            self.look(layers=layers, plots=(left, right))
        if name == FILL and on:
            self.show_large(SECTION, True)

    def is_showing(self, plot: str) -> bool:
        return plot in self.view.shown_plots and not self.shows_lab

    def show_large(self, plot: str, on: bool) -> None:
        """Put a section or a diagram in the large graph, or bring back what was there."""
        left, right = self.view.plots
        if on and not self.is_showing(plot):
            if not self.scene.plots[left].dots:
                self._displaced[self.kind, LEFT] = left
            self.look(
                plots=(plot, self._plot_to_restore(RIGHT) if right == plot else right), layout="graph", derivation=""
            )
        elif not on:
            plots = tuple(
                self._plot_to_restore(pane) if name == plot else name for pane, name in enumerate((left, right))
            )
            self.look(plots=plots, layout=ViewSettings.layout)

    def _plot_to_restore(self, pane: int) -> str:
        """Return the plot that a comparison displaced from this pane, or else the one that the scene opens with."""
        name = self._displaced.get((self.kind, pane), "")
        return name if name and not self.scene.plots[name].dots else self.scene.opening().view.plots[pane]

    def cancel_work(self) -> None:
        """Cancel every study that is showing its progress."""
        for study in self.studies.shown:
            if study.is_slow and study is self.studies.cloud:
                self.show_layer(CLOUD, False)
            elif study.is_slow:
                study.cancel()

    def show_readout(self, name: str, on: bool) -> None:
        shown = set(self.scene.shown_readouts(self.setup))
        chosen = shown | {name} if on else shown - {name}
        self.look(readouts=tuple(key for key in self.scene.readouts if key in chosen))

    def next_layout(self, names: Sequence[str] = tuple(LAYOUTS)) -> None:
        """Go to the next of these layouts, among which is the present one."""
        self.look(layout=names[(names.index(self.view.layout) + 1) % len(names)], derivation="")

    def toggle_derivation(self) -> None:
        """Show the derivation from its first step, or hide it."""
        if not self.scene.derivation:
            doubt(tr("Only a typed system has a derivation to show. The manual has this one's."))
        first_step = next(iter(self.scene.derivation), "")
        self.look(derivation="" if self.view.derivation else first_step)

    def next_in_derivation(self, direction: int) -> None:
        """Show one step more of the derivation (1), or one less (−1)."""
        if self.view.derivation:
            steps = list(self.scene.derivation)
            index = steps.index(self.view.derivation) + direction
            self.look(derivation=steps[min(max(index, 0), len(steps) - 1)])

    def choose_twin(self, start: str) -> None:
        """Make the twin differ in another initial condition, by an offset that is relatively as small as before."""
        ratio = start_size(self.scene.kind, start) / start_size(self.scene.kind, self.view.twin)
        self.look(twin=start, twin_offset=self.view.twin_offset * ratio)

    def next_speed(self, direction: int) -> None:
        """Go to the next of the usual speeds, faster (1) or slower (−1)."""
        beyond = [speed for speed in SPEEDS[::direction] if (speed - self.view.speed) * direction > 0]
        self.look(speed=float(beyond[0]) if beyond else self.view.speed)

    def keep(self, system: System | None = None) -> None:
        """Keep the run so far as a ghost. Given another system, keep one trail's length of that instead."""
        ghost = Motion(self.scene, system or self.system)
        length = 0.0
        if not system:
            ghost.trajectory = self.motion.trajectory  # It has been computed already.
            length = self.playback.t
        self.kept = Kept(ghost, length or ghost.trail_span(self.view.trail))

    # The clock

    def toggle(self) -> None:
        """Run or pause. A motion that has come to its end is played again."""
        if not self.playback.running and self.motion.has_ended_by(self.playback.wanted):
            self.playback.t, self.playback.goal = 0.0, None
        self.playback.run(not self.playback.running and not self.failure)

    def step(self, direction: int) -> None:
        if not self.failure:
            self.playback.step(direction, self.view.speed)

    def advance(self, now: float, pause: float | None = None) -> Stopped | None:
        """Bring the run up to this wall time, in seconds. If the motion ends there, pause and return the reason."""
        if self.failure:
            return None
        self.playback.advance(now, self.view.speed, self._prepare, pause)
        stop = self.motion.stop if self.playback.hold_to(self.motion.end) else None
        self.studies.advance(self.playback.t, self.kept.t if self.kept else 0.0, self.playback.running)
        # A measurement costs several frames, so one that keeps its value is repeated less and less often.
        wait = max(MEASURE_EVERY * 3 ** min(self.motion.repeats, 3), 30 * self.motion.measuring_cost)
        if now >= self._measured_at + wait or not self.playback.running:
            self.motion.measure_until, self._measured_at = self.playback.t, now
        return stop

    def _prepare(self, start: float, end: float, deadline: float) -> float:
        """Compute the motion for a frame. The clock waits for a cloud, which gets three quarters of the time."""
        cloud = self.studies.cloud
        own_deadline = (3 * time.perf_counter() + deadline) / 4 if cloud else deadline
        reached = self.motion.prepare(start, end, own_deadline)
        self.motion.work_ahead(reached, own_deadline)
        return cloud.prepare(reached, deadline) if cloud else reached

    def fail(self, reason: str) -> None:
        """Pause after an error, and draw nothing more until a restart."""
        self.playback.run(False)
        self.playback.goal, self.failure = None, reason
