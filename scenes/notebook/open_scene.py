"""Decides how long each scene lives. A notebook does not tell its kernel when an output has gone for good.

A scene ends when its cell shows another in a later run. One whose output has been removed may come back, as when its
cell is moved, so the last few of those are kept.
"""

import atexit
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from IPython.core.getipython import get_ipython

from physics.model import System
from scenes.files.figures.page_figure import fit_as_png
from scenes.files.scenarios.scenario import Scenario
from scenes.hosts.pump import Pump
from scenes.hosts.rescue import rescue
from scenes.hosts.turns import turn
from scenes.notebook.output import Output
from scenes.session.session import Session

MAX_REMOVED = 8

_pump = Pump()
_open: list["OpenScene"] = []
_removed: list["OpenScene"] = []  # The oldest is first.


def kernel_shell() -> Any:
    """The IPython shell of the notebook that is running this code."""
    shell = get_ipython()
    if not hasattr(shell, "kernel"):
        raise ValueError(
            "show puts a scene in a notebook's cell, and this is not running in a notebook; "
            "to show it in a browser, run `precess NAME` or `precess open FILE` in a terminal"
        )
    return shell


def running_request() -> str:
    """The id of the request that the kernel is working on. Each run of a cell is another request."""
    return kernel_shell().get_parent().get("header", {}).get("msg_id", "")


def _running_cell() -> str | None:
    """The id of the cell that is running, if the front end gives one."""
    metadata = kernel_shell().get_parent().get("metadata", {})
    return metadata.get("cellId") or metadata.get("colab", {}).get("cell_id")


class Moment(NamedTuple):
    """What a scene shows."""

    system: System
    t: float  # s
    is_playing: bool


class OpenScene:
    """A session and its output, until it is closed. After that it holds only the last moment."""

    def __init__(self, found: Scenario) -> None:
        self._cell, self._request = _running_cell(), running_request()
        session = Session(found)
        session.draw_fit = fit_as_png
        self._is_sketch_due = False
        with turn():
            self._state: Output | Moment = Output(session, _pump, self._note_removal)
            for other in list(_open):
                if self._cell and other._cell == self._cell and other._request != self._request:
                    other.close()
            _open.append(self)
        kernel_shell().events.register("pre_run_cell", _before_cell)
        kernel_shell().events.register("post_run_cell", _after_cell)

    @property
    def _output(self) -> Output:
        if isinstance(self._state, Moment):
            raise ValueError("this scene has been closed, or its cell has been run again; call show for a new one")
        return self._state

    def moment(self) -> Moment:
        with turn():
            if isinstance(self._state, Moment):
                return self._state
            experiment = self._state.session.experiment
            return Moment(experiment.system, experiment.playback.t, experiment.playback.running)

    def watch(self) -> Moment:
        """The present moment, for a cell that may be waiting for a later one. The scene plays on meanwhile."""
        with turn():
            if isinstance(self._state, Output) and _pump.cell_heard is not None:
                self._wake()
            return self.moment()

    def _wake(self) -> None:
        if _pump.cell_heard is not None:
            _pump.cell_heard = time.perf_counter()
        self._output.channel.wake()

    def display(self) -> None:
        with turn():
            self._output.display()

    @contextmanager
    def changing(self) -> Iterator[Session]:
        """Let a cell change the session, and then show the result."""
        with turn():
            yield self._output.session
            self._is_sketch_due = True
            self._wake()

    def sketch_if_changed(self) -> None:
        if self._is_sketch_due and not self._output.session.experiment.failure:
            self._is_sketch_due = False
            self._output.sketch()

    def _note_removal(self, is_removed: bool) -> None:
        if self in _removed:
            _removed.remove(self)
        if is_removed:
            _removed.append(self)
        if len(_removed) > MAX_REMOVED:
            _removed[0].close()

    def close(self) -> None:
        """Free all that the scene holds. A text that was typed in its editor and not saved is written to a file."""
        with turn():
            if isinstance(self._state, Moment):
                return
            self.sketch_if_changed()
            output, self._state = self._state, self.moment()._replace(is_playing=False)
            _open.remove(self)
            self._note_removal(False)
            output.close()
            rescue(output.session.editor.drafts.unsaved)


def _before_cell(_: object) -> None:
    _pump.cell_heard = time.perf_counter()


def _after_cell(_: object) -> None:
    """Bring up to date the pictures of the scenes that the cell has changed, which may be out of sight."""
    _pump.cell_heard = None
    with turn():
        for scene in _open:
            scene.sketch_if_changed()


@atexit.register
def _rescue_texts() -> None:
    for scene in _open:
        rescue(scene._output.session.editor.drafts.unsaved)
