"""All that one tab shows of the measuring tools, and the commands that work them."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from physics.model import Array, Rows
from physics.model.parameters import Parameter
from scenes.declare.view import CURSOR, RULER, STOPWATCH
from scenes.display.document import Document
from scenes.display.panel.form import Action
from scenes.display.stage.graphs import Pane
from scenes.display.stage.painter import from_view
from scenes.display.tools.cursor import CursorOnPane
from scenes.display.tools.ruler import show_ruler
from scenes.display.tools.stopwatch import show_stopwatch
from scenes.session.session import Session
from scenes.session.tools.cursor import Cursor
from scenes.session.tools.curves import Pointer
from scenes.session.tools.ruler import Ruler
from scenes.session.tools.stopwatch import Stopwatch

STOPWATCH_BUTTONS = {"start": Stopwatch.start_or_stop, "lap": Stopwatch.lap, "zero": Stopwatch.zero}


def _number(value: Any, low: float = -math.inf) -> float:
    """A number from the page, checked as any parameter's value would be."""
    return float(Parameter("", low=low).checked("", value))


def _vector(value: Any) -> Array:
    return from_view([_number(part) for part in value])


def _first_or_second(value: Any) -> int:
    """The number of a pane, a mark or an end."""
    return (0, 1).index(value)


def _direction(value: Any) -> int:
    return -1 if value == -1 else 1


class ToolsDisplay:
    """The tab builds this when a tool is first used."""

    def __init__(self, page: Document, session: Session, panes: Sequence[Pane]) -> None:
        self._page, self._session = page, session
        self._cursors = [CursorOnPane(page, session.experiment, pane, number) for number, pane in enumerate(panes)]

    def draw(self, now: Rows, with_numbers: bool) -> None:
        """Show the tools that are on. The stopwatch is updated only `with_numbers`, as the clock is."""
        page, experiment = self._page, self._session.experiment
        kit, is_on = self._session.kit, self._session.tools.is_on
        page.set("stopwatch", "hidden", not is_on(STOPWATCH))
        if is_on(STOPWATCH) and with_numbers:
            show_stopwatch(page, kit.stopwatch, experiment.playback)
        page.set("ruler", "hidden", not is_on(RULER))
        if is_on(RULER):
            survey = kit.survey(now)
            show_ruler(page, kit.ruler(survey), survey, experiment.motion)
        else:
            page.tell("ruler", None)
        for on_pane in self._cursors:
            on_pane.show(kit.cursor if is_on(CURSOR) else None)

    def action(self, verb: str, *values: Any) -> Action | None:
        """The action for one use of a tool, if there is any. A malformed command raises an error at once."""
        commands: dict[str, tuple[str, Callable[..., Action | None]]] = {
            "press": (STOPWATCH, self._press),
            "aim": (RULER, partial(self._move_end, Ruler.aim)),
            "nudge": (RULER, partial(self._move_end, Ruler.nudge)),
            "hop": (RULER, self._hop),
            "point": (CURSOR, self._point),
            "step": (CURSOR, self._step),
            "curve": (CURSOR, self._curve),
        }
        tool, read = commands[verb]
        if tool == STOPWATCH:  # its keys work while it is off, and switch it on
            return read(*values)
        return read(*values) if self._session.tools.is_on(tool) and not self._session.experiment.failure else None

    def _press(self, button: Any, seen: Any) -> Action:
        """`seen` is the motion's time that the page showed."""
        session, press, t = self._session, STOPWATCH_BUTTONS[button], _number(seen, low=0)

        def act() -> None:
            session.tools.switch(STOPWATCH, True)
            press(session.kit.stopwatch, session.kit.time_of_press(t))

        return act

    def _on_ruler(self, move: Callable[..., None], *values: Any) -> None:
        kit = self._session.kit
        survey = kit.survey()
        move(kit.ruler(survey), survey, *values)

    def _move_end(self, move: Callable[..., None], end: Any, eye: Any, direction: Any, reach: Any) -> Action:
        values = _first_or_second(end), _vector(eye), _vector(direction), _number(reach, low=0)
        return partial(self._on_ruler, move, *values)

    def _hop(self, end: Any) -> Action:
        return partial(self._on_ruler, Ruler.hop, _first_or_second(end))

    def _on_graph(self, pane: Any, move: Callable[..., None], *values: Any) -> Action | None:
        plotted = self._cursors[_first_or_second(pane)].plotted()
        return partial(move, self._session.kit.cursor, plotted, *values) if plotted else None

    def _point(self, pane: Any, mark: Any, values: Any, per_pixel: Any, reach: Any, choose_curve: Any) -> Action | None:
        """`values` and `per_pixel` have three numbers: for the x axis, and for the left and the right vertical axis."""
        (x, left, right), (dx, d_left, d_right) = map(_number, values), (_number(one, 1e-300) for one in per_pixel)
        pointer = Pointer((x, left, right), (dx, d_left, d_right), _number(reach, low=0))
        return self._on_graph(pane, Cursor.point, _first_or_second(mark), pointer, bool(choose_curve))

    def _step(self, pane: Any, mark: Any, direction: Any, fine: Any) -> Action | None:
        return self._on_graph(pane, Cursor.step, _first_or_second(mark), _direction(direction), bool(fine))

    def _curve(self, pane: Any, direction: Any) -> Action | None:
        return self._on_graph(pane, Cursor.next_curve, _direction(direction))
