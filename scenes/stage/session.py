"""The state that every tab shows, and everything that a user can do to it. It knows nothing of pages."""

import logging
import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from physics.doubts import collected, doubt
from physics.step import Array
from physics.system import System
from scenes import scenario
from scenes.registry import SCENES
from scenes.scenario import Scenario
from scenes.stage.history import History, Kept, Moment
from scenes.stage.lesson import ANSWER, QUESTION, RUNNING, Lesson
from scenes.stage.playback import Playback
from scenes.stage.scene import TWIN, Scene, Setup, View

SPEEDS = 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, math.inf
TOUR_STAY, TOUR_WAIT = 20.0, 60.0  # s on each preset, and s after a visitor's last touch
TOUR_ORBIT = 0.1  # rad/s
MEASURE_EVERY = 0.7  # s
MAX_NOTICES = 4


class Session:
    def __init__(self, found: Scenario, tour: bool = False) -> None:
        self.setups = {name: scene.opening() for name, scene in SCENES.items()}
        self.name = found.setup.system.name
        self.playback = Playback()
        self.kept: Kept | None = None
        self.lesson: Lesson | None = None
        self.theme, self.text_size, self.panel, self.bare = "dark", 1.0, "main", False
        self.card = ""  # the formula at the top of the Theory tab, which a projector's window follows
        self._displaced: dict[str, str] = {}  # by system: the plot that made way for the twin's
        self.message = self.notice = ""  # why something was refused, and doubts about what was not
        self.history = History()
        self.blank = False  # the screen is dark, and the clock waits
        self.broken = False  # a frame has failed, and nothing is drawn until a restart
        self.ended = False
        self.version = 0  # rises with every change but the passing of time
        self._tour = TOUR_STAY if tour else None  # s until the next preset
        self._last = self._measure_at = 0.0
        self.open(found)
        self._home, self._visited = (self.name, dict(self.setups)), False  # what a tour goes back to

    @property
    def setup(self) -> Setup:
        return self.setups[self.name]

    @property
    def system(self) -> System:
        return self.setup.system

    @property
    def view(self) -> View:
        return self.setup.view

    @property
    def preset(self) -> str | None:
        return next((name for name in self.system.presets if _preset(self.name, name) == self.system), None)

    @property
    def moving(self) -> bool:
        """Whether the next frame may differ though nobody does anything."""
        return self._tour is not None or self.playback.goal is not None or (self.playback.running and not self.blank)

    def attempt(self, action: Callable[[], object], quiet: bool = False, gesture: Hashable = None) -> None:
        """Do what a user asked, or say why not. A quiet action, like turning the view, leaves a message standing."""
        self.version += 1
        self._tour, self._visited = None if self._tour is None else TOUR_WAIT, True
        if not (quiet or self.broken):
            self.message = self.notice = ""
        playback, undoable = self.playback, action != self.undo and not self.broken
        before = Moment(self.setup, self.scene, playback.t, playback.furthest, playback.running, self.kept, self.lesson)
        try:
            with collected() as doubts:
                action()
            self.warn(doubts)
        except ValueError as error:
            self.message = str(error)
        except Exception as error:
            self.fail(error)
        if undoable and self.scene is not before.scene:
            self.history.record(before, gesture)

    def warn(self, doubts: Sequence[str]) -> None:
        more = [f"There are {len(doubts) - MAX_NOTICES} more warnings."] if len(doubts) > MAX_NOTICES + 1 else []
        self.notice = "\n".join([*doubts[:MAX_NOTICES], *more] if more else doubts) or self.notice

    def undo(self) -> None:
        if not self.history:
            return
        moment = self.history.pop()
        self.name, self.scene, self.kept, self.lesson = (
            moment.setup.system.name,
            moment.scene,
            moment.kept,
            moment.lesson,
        )
        self.setups[self.name], self.broken, self.message = moment.setup, False, ""
        self.playback.restart()
        self.playback.t, self.playback.furthest = moment.t, moment.furthest
        self.playback.run(moment.running)

    def note_saving(self) -> None:
        left_out = ["the kept run"] * bool(self.kept) + ["the lesson"] * bool(self.lesson)
        if left_out:
            doubt(f"The saved file holds the present set-up only, without {' or '.join(left_out)}.")

    def fail(self, error: Exception) -> None:
        if not isinstance(error, ValueError):
            logging.getLogger(__name__).error("Precess has paused after this error:", exc_info=error)
        self.playback.run(False)
        self.playback.goal, self.broken = None, True
        self.message = f"Paused after an error: {error or type(error).__name__}. Press Reset to go on."
        self.version += 1

    def advance(self, now: float) -> None:
        """Bring the run up to this wall time (s)."""
        if self._tour is not None:
            self._go_on_tour(min(now - self._last, 0.25))
        self._last = now
        if self.broken:
            return
        if self.blank:
            self.playback.rest()
        self.playback.advance(now, self.view.speed, self.scene.prepare)
        if now >= self._measure_at or not self.playback.running:
            self.scene.measure_until = self.playback.t
            self._measure_at = now + max(MEASURE_EVERY, 30 * self.scene.measuring_cost)

    def _go_on_tour(self, elapsed: float) -> None:
        assert self._tour is not None
        self._tour -= elapsed
        if self._tour <= 0:
            self._tour = TOUR_STAY
            if self._visited or self.lesson:
                self._clear_up()
            self.next_preset(1)
            self.playback.run(True)
            self.version += 1
        if self._tour <= TOUR_STAY:
            camera = self.view.camera
            self.look(camera=camera._replace(azimuth=camera.azimuth + TOUR_ORBIT * elapsed))

    def _clear_up(self) -> None:
        """Undo whatever a visitor has done, but for the theme and the like, which suit the room."""
        name, setups = self._home
        self.setups, self.history, self._visited = dict(setups), History(), False
        self.kept = self.lesson = None
        self.message, self.notice, self.blank = "", "", False
        self.show_panel("main")
        self.start(setups[name])

    # The system

    def start(self, setup: Setup) -> None:
        """Show a set-up from t = 0. If it is refused, nothing changes."""
        self.scene = SCENES[setup.system.name](*setup)
        if setup.system.name != self.name:
            self.name, self.kept, self.card = setup.system.name, None, ""
        self.setups[self.name] = setup
        self.playback.restart()
        if self.broken:
            self.broken, self.message = False, ""

    def reset(self) -> None:
        self.start(self.setup)

    def use(self, system: System) -> None:
        self.start(Setup(system, self.view))

    def change(self, values: Mapping[str, Any]) -> None:
        self.use(self.system.changed(**values))

    def drag(self, eye: Array, ray: Array) -> None:
        now = {name: column.item() for name, column in self.scene.trajectory.sample(self.playback.t).items()}
        self.change(self.scene.dragged(now, eye, ray))

    def switch(self, name: str) -> None:
        self.lesson = None
        self.start(self.setups[name])

    def next_preset(self, direction: int) -> None:
        names, present = list(self.system.presets), self.preset
        self.use(self.system.preset(names[(names.index(present) + direction) % len(names) if present else 0]))

    def open(self, found: Scenario) -> None:
        if found.steps:
            self._enter(Lesson(found.title, found.steps))
        else:
            self.start(found.setup)
            self.lesson = self.kept = None

    def open_lesson(self, name: str) -> None:
        self.open(scenario.load(scenario.lessons()[name]))

    # The view

    def look(self, **values: Any) -> None:
        """Change the view. Only a new twin restarts the motion, since the two must set off together."""
        old, new = self.view, replace(self.view, **values)
        if TWIN in new.layers and (
            TWIN not in old.layers or (old.twin, old.twin_offset) != (new.twin, new.twin_offset)
        ):
            self.start(Setup(self.system, new))
            return
        self.setups[self.name] = Setup(self.system, new)
        if TWIN not in new.layers:
            self.scene.twin = None
        if new.speed != old.speed:
            self.playback.run(self.playback.running)

    def show_layer(self, name: str, on: bool) -> None:
        layers, plots = self.view.layers | {name} if on else self.view.layers - {name}, self.view.plots
        if name == TWIN and on and "separation" not in plots:
            self._displaced[self.name], plots = plots[1], (plots[0], "separation")
        elif name == TWIN and not on and plots[1] == "separation":
            plots = plots[0], self._displaced.get(self.name, self.scene.opening().view.plots[1])
        self.look(layers=layers, plots=plots)

    def show_panel(self, name: str) -> None:
        if name != self.panel:
            self.panel, self.card = name, ""

    def next_speed(self, direction: int) -> None:
        beyond = [speed for speed in SPEEDS[::direction] if (speed - self.view.speed) * direction > 0]
        self.look(speed=float(beyond[0]) if beyond else self.view.speed)

    def keep(self) -> None:
        self.kept = Kept(SCENES[self.name](self.system), self.playback.t or self.trail_span(self.scene))
        self.kept.scene.trajectory = self.scene.trajectory  # it has been computed already

    def trail_span(self, scene: Scene[Any]) -> float:
        return scene.span(self.view.trail or scene.durations[0])

    # Playing

    def toggle(self) -> None:
        self.playback.run(not self.playback.running and not self.broken)
        if self.lesson and self.lesson.phase == QUESTION:
            self.lesson = replace(self.lesson, phase=RUNNING)

    def step(self, direction: int) -> None:
        if not self.broken:
            self.playback.step(direction, self.view.speed)

    def click(self, direction: int) -> None:
        """A presentation clicker's two buttons: through the lesson, or else through the presets."""
        if not self.lesson:
            self.next_preset(direction)
        elif lesson := self.lesson.moved(direction):
            self._enter(lesson, lesson.number == self.lesson.number and lesson.phase != QUESTION and not self.broken)

    def _enter(self, lesson: Lesson, same_run: bool = False) -> None:
        step = lesson.step
        if not same_run:
            self.start(step.setup)
            before = lesson.steps[lesson.number - 1].setup.system
            self.kept = None
            if step.keep and lesson.number and before.name == self.name:
                ghost = SCENES[self.name](before)
                self.kept = Kept(ghost, self.trail_span(ghost))
        if not (same_run and self.lesson and self.lesson.phase != QUESTION):  # an answer leaves a paused run paused
            self.playback.run(lesson.phase != QUESTION)
        self.show_panel((step.panel if lesson.phase == ANSWER else "") or "main")
        self.lesson = lesson


@cache
def _preset(system: str, name: str) -> System:
    return SCENES[system].kind.preset(name)
