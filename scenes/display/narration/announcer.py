"""Tells a screen reader of what happens, as it happens, and keeps quiet about whatever would be chatter."""

from collections import Counter

from physics.model.numerals import significant, spaced
from physics.translation import capitalised, joined, numeral, tr, translated
from scenes.display.document import Document
from scenes.motion import Motion
from scenes.session.experiment import Experiment

QUIET_TIME = 2.5  # After an announcement, events wait for this wall time (s). It takes about as long to hear one.
MOST_REPEATS = 3  # One kind of event is announced only so many times in a run.


def clock_sentence(experiment: Experiment) -> str:
    """Say whether the motion is running, and the time that the clock shows."""
    playback = experiment.playback
    time = numeral(playback.clock(experiment.view.speed)[0]) + spaced(playback.pace.unit)
    if experiment.motion.has_ended_by(playback.t):
        return tr("The motion has ended, at {time}.", time=time)
    return tr("Running, at {time}.", time=time) if playback.running else tr("Paused at {time}.", time=time)


class Announcer:
    """Announces another system, running and pausing, and the motion's named events."""

    def __init__(self, page: Document) -> None:
        self._page = page
        self._count = 0  # It tells an announcement from an earlier one with the same words.
        self._scene: object = None
        self._was_running = False
        self._quiet_until = 0.0  # wall time (s)
        self._motion: Motion | None = None
        self._heard_until = 0.0  # The events up to this time of the motion (s) have been dealt with.
        self._repeats = Counter[str]()

    def say(self, text: str) -> None:
        self._count += 1
        self._page.tell("announcement", {"number": self._count, "text": translated(text)})

    def update(self, experiment: Experiment, now: float) -> None:
        """Announce what has happened since the last call. `now` is the wall time (s)."""
        scene, playback = experiment.scene, experiment.playback
        self._page.text("apparatus", scene.description)
        if experiment.motion is not self._motion or playback.t < self._heard_until or not playback.running:
            self._motion, self._heard_until = experiment.motion, playback.t
            self._repeats.clear()
        if scene is not self._scene:
            # A page that has just opened is read out anyway.
            news = joined(". ", (scene.title, scene.description)) if self._scene else ""
        elif playback.running != self._was_running:
            # The end of a motion has a live region of its own, which says why it has ended.
            news = "" if experiment.motion.has_ended_by(playback.t) else clock_sentence(experiment)
        else:
            news = self._events(experiment.motion, playback.t) if now >= self._quiet_until else ""
        self._scene, self._was_running = scene, playback.running
        if news:
            self.say(news)
            self._quiet_until = now + QUIET_TIME

    def _events(self, motion: Motion, t: float) -> str:
        """A sentence for the latest time of each kind of event that has happened since the last were announced."""
        since, self._heard_until = self._heard_until, t
        if not motion.event_labels:
            return ""
        found = motion.event_times(since, t).items()
        latest = sorted((times[-1], name) for name, times in found if times and times[-1] > since)
        unit, factor = motion.units.time
        sentences = []
        for when, name in latest[-MOST_REPEATS:]:
            self._repeats[name] += 1
            values = {
                "event": capitalised(motion.event_labels[name]),
                "time": significant(when * factor, 3) + spaced(unit),
            }
            if self._repeats[name] < MOST_REPEATS:
                # Translators: {event} is the label of an event, such as "Bounce".
                sentences.append(tr("{event}, at {time}.", **values))
            elif self._repeats[name] == MOST_REPEATS:
                sentences.append(tr("{event}, at {time}. Further ones are not announced.", **values))
        return joined(" ", sentences)
