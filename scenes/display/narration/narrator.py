"""Answers one tab's requests for a description, and follows the motion with a pitch while that is switched on."""

from collections.abc import Mapping, Sequence

from physics.model import Rows
from physics.translation import joined, tr, translated
from scenes.declare import Quantity
from scenes.declare.view import CURSOR
from scenes.display.document import Document
from scenes.display.narration.announcer import Announcer
from scenes.display.narration.curves import spoken_name
from scenes.display.narration.graphs import describe_graph
from scenes.display.narration.scene import describe_motion, describe_picture, narrated
from scenes.display.narration.sentences import Detail
from scenes.display.narration.tones import LiveTone
from scenes.display.panel.form import Action
from scenes.display.stage.graphs import Pane
from scenes.display.stage.shown_graphs import graph_in_sight, plot_in_pane
from scenes.motion import Motion
from scenes.session.session import Session

REQUESTS = "say", "describe", "sound-on", "sound-off"


def _sounded(motion: Motion, shown: Sequence[str]) -> Quantity:
    """The first readout that is shown and changes, or else the first of those that tell what the picture does."""
    candidates = [*narrated(motion, shown).values(), *narrated(motion).values()]
    return next((one for one in candidates if LiveTone(motion, one).varies), candidates[0])


class Narrator:
    """A request is answered with the next frame, so that the answer is about what that frame shows."""

    def __init__(self, page: Document, session: Session, announcer: Announcer) -> None:
        self._page, self._session, self._announcer = page, session, announcer
        self._requests: list[str] = []
        self._descriptions = 0  # It tells a description from an earlier one with the same words.
        self._is_sounding = False
        self._tone: LiveTone | None = None
        self._sounded: object = None  # The tone was chosen for this motion and these readouts.

    def action(self, request: object) -> Action | None:
        return (lambda: self._requests.append(str(request))) if request in REQUESTS else None

    def update(self, panes: Sequence[Pane], now: Rows | None, readings: Mapping[str, str]) -> None:
        """Call this when the frame has been drawn. There is no `now` if an error has stopped that."""
        requests, self._requests = self._requests, []
        for request in requests[-len(REQUESTS) :]:  # A flood of requests must not hold the frame up.
            if request == "say":
                self._announcer.say(joined(" ", self._motion(now, readings)))
            elif request == "describe":
                self._describe(panes, now, readings)
            else:
                self._is_sounding, self._tone = request == "sound-on", None
        self._page.tell("pitch", self._pitch(now, list(readings)))

    def _motion(self, now: Rows | None, readings: Mapping[str, str]) -> list[str]:
        return describe_motion(self._session, readings) if now else [self._session.experiment.failure]

    def _describe(self, panes: Sequence[Pane], now: Rows | None, readings: Mapping[str, str]) -> None:
        session, experiment, allowed = self._session, self._session.experiment, self._session.limits.allowance
        picture = describe_picture(session, now) if now else []
        detail, has_cursor = (Detail.BY_EYE, CURSOR in allowed.tools) if allowed else (Detail.FULL, True)
        graphs = [
            describe_graph(graph, plot_in_pane(experiment, number), detail, has_cursor)
            for number, pane in enumerate(panes)
            if now and (graph := graph_in_sight(experiment, pane, number))
        ]
        self._descriptions += 1
        description = {
            "number": self._descriptions,
            "title": translated(experiment.scene.title),
            "picture": [translated(text) for text in (experiment.scene.description, *picture) if text],
            "motion": [translated(text) for text in self._motion(now, readings)],
            "graphs": graphs,
        }
        self._page.tell("description", description)

    def _pitch(self, now: Rows | None, shown: list[str]) -> float | None:
        """The height of the live tone from 0 to 1, or None for silence."""
        motion = self._session.experiment.motion
        if not (self._is_sounding and now):
            return None
        if (motion, shown) != self._sounded or not self._tone:
            self._sounded = motion, shown
            earlier, self._tone = self._tone, LiveTone(motion, _sounded(motion, shown))
            if not earlier or earlier.quantity.title != self._tone.quantity.title:
                name = spoken_name(self._tone.quantity)
                self._announcer.say(tr("While the motion runs, the pitch follows {name}.", name=name))
        return self._tone.height(now)
