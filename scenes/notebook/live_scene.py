"""What `precess.show` returns: Python's hold on a scene that is playing in a notebook."""

import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from physics.model import System
from physics.model.doubts import PrecessWarning
from physics.model.values import read_value
from physics.solver.run import DURATION, Run, check_work, simulate
from scenes.files import export
from scenes.files.scenarios.scenario import Scenario
from scenes.notebook.open_scene import OpenScene, running_request
from scenes.notebook.sources import scenario_of, with_view
from scenes.session.session import Session
from scenes.systems.catalogue import family_of


class LiveScene:
    """A scene in a notebook. What is done here shows in the scene, and what is done in the scene shows here."""

    __slots__ = ("_scene", "_shown_in")

    def __init__(self, found: Scenario) -> None:
        self._scene = OpenScene(found)
        self._shown_in: str | None = None
        self._ipython_display_()

    def _ipython_display_(self) -> None:
        """Show the scene, but only once in a cell, since `show` may be the cell's last line."""
        if self._shown_in != running_request():
            self._shown_in = running_request()
            self._scene.display()

    def __repr__(self) -> str:
        return f"<scene of {self.system.name} at t = {self.t:.6g} s>"

    def __setattr__(self, name: str, value: object) -> None:
        if name not in (*self.__slots__, "system"):
            advice = {"t": "scene.seek(…)", "is_playing": "scene.play() or scene.pause()"}.get(name)
            raise AttributeError(f"a scene's {name} cannot be assigned; use {advice or f'scene.set({name}=…)'}")
        super().__setattr__(name, value)

    # Reading

    @property
    def system(self) -> System:
        """The system as it is now, with whatever the sliders have changed. Assign another to show that instead."""
        return self._scene.moment().system

    @system.setter
    def system(self, system: System) -> None:
        if not isinstance(system, System):
            raise ValueError(f"scene.system must be a system such as Top() or load('orbit'), not {system!r}")
        found = scenario_of(system)
        self._act(lambda session: _show_system(session, found))

    @property
    def t(self) -> float:
        """The time (s) that the scene has reached."""
        return self._scene.watch().t

    @property
    def is_playing(self) -> bool:
        return self._scene.watch().is_playing

    def run_so_far(self, dt: float | None = None) -> Run:
        """The motion from t = 0 to the time that the scene has reached, as `simulate` gives it.

        By default `dt` (s) is the largest power of ten that resolves the fastest motion.
        """
        system, t, _ = self._scene.moment()
        return simulate(system, t, export.so_far(system, t).times(system)[1] if dt is None else dt)

    # Changing

    def set(self, /, **values: Any) -> None:
        """Start again with other values, as a slider does. They are in SI units and radians."""
        self._act(lambda session: session.experiment.change(values))

    def set_view(self, /, **settings: Any) -> None:
        """Change the graphs, the layers, the speed or any other setting of a scenario's [view] table."""
        self._act(partial(_set_view, settings=settings))

    def play(self) -> None:
        """Let the motion go on. One that has come to its end starts again."""
        self._act(_play)

    def pause(self) -> None:
        self._act(lambda session: session.experiment.playback.run(False))

    def seek(self, t: float) -> None:
        """Pause at the time `t` (s), or at the motion's end if that is sooner. It returns when the scene is there."""
        goal = read_value("t", t, DURATION)
        check_work(self.system, goal)
        try:
            self._act(lambda session: session.experiment.playback.seek(goal))
            is_seeking = True
            while is_seeking:  # Each piece is short, so that other scenes play on.
                with self._reporting() as session:
                    session.advance(time.perf_counter())
                    is_seeking = session.experiment.playback.goal is not None
        except KeyboardInterrupt:
            self._act(_stop_seeking)
            raise

    def close(self) -> None:
        """End the scene, and leave its still picture. Its system and its run so far can still be read."""
        self._scene.close()

    def _act(self, action: Callable[[Session], object]) -> None:
        with self._reporting(stacklevel=5) as session:
            session.attempt(partial(action, session))

    @contextmanager
    def _reporting(self, stacklevel: int = 4) -> Iterator[Session]:
        """Work on the session. What it would say on the page is raised or warned of in the cell instead."""
        with self._scene.changing() as session:
            failure = session.experiment.failure
            yield session
            refusal, notice = session.refusal, session.notice
            session.refusal = session.notice = ""
            error = refusal or (session.experiment.failure if session.experiment.failure != failure else "")
        for message in notice.splitlines():
            warnings.warn(message, PrecessWarning, stacklevel=stacklevel)
        if error:
            raise ValueError(error)


def _play(session: Session) -> None:
    if not session.experiment.playback.running:
        session.teacher.toggle()


def _stop_seeking(session: Session) -> None:
    playback = session.experiment.playback
    playback.seek(playback.t)


def _show_system(session: Session, found: Scenario) -> None:
    """Show a system, in the present view if it is of the same kind as the present one."""
    if family_of(type(found.setup.system)) is session.experiment.family:
        session.experiment.use(found.setup.system)
    else:
        session.teacher.open(found)


def _set_view(session: Session, settings: Mapping[str, Any]) -> None:
    experiment = session.experiment
    view = with_view(experiment.setup, settings).view
    experiment.look(**{name: getattr(view, name) for name in view.differences(experiment.view)})
