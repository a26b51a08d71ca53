"""What Undo goes back to."""

from collections import deque
from collections.abc import Hashable
from typing import Any, NamedTuple

from scenes.stage.lesson import Lesson
from scenes.stage.scene import Scene, Setup

DEPTH = 20


class Kept(NamedTuple):
    scene: Scene[Any]
    t: float


class Moment(NamedTuple):
    """A run as it stood just before something restarted it."""

    setup: Setup
    scene: Scene[Any]
    t: float
    furthest: float
    running: bool
    kept: Kept | None
    lesson: Lesson | None


class History:
    def __init__(self) -> None:
        self._moments: deque[Moment] = deque(maxlen=DEPTH)
        self._gesture: Hashable = None

    def __bool__(self) -> bool:
        return bool(self._moments)

    def record(self, moment: Moment, gesture: Hashable) -> None:
        """The many restarts of one gesture, such as dragging a slider, are undone together."""
        if gesture is None or gesture != self._gesture:
            self._moments.append(moment)
            for scene in filter(None, (moment.scene, moment.scene.twin)):
                scene.trajectory.forget()
        self._gesture = gesture

    def end_gesture(self) -> None:
        self._gesture = None

    def pop(self) -> Moment:
        self._gesture = None
        return self._moments.pop()
