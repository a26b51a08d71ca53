"""The stopwatch's face, which stands among the readouts."""

import math

from physics.translation import tr, tr_context
from scenes.declare.text.typeset import escaped
from scenes.declare.timing import Pace
from scenes.display.document import Document
from scenes.display.tools.figures import fixed
from scenes.session.playback import Playback
from scenes.session.tools.stopwatch import Stopwatch


def _time(seconds: float, pace: Pace) -> str:
    """A time in the clock's unit, to a thousandth of a second on the screen."""
    return fixed(seconds / pace.seconds * pace.amount, 3 - round(math.log10(pace.amount)), pace.unit)


def show_stopwatch(page: Document, stopwatch: Stopwatch, playback: Playback) -> None:
    """Show its reading and its laps, of which the newest comes first."""
    pace = playback.pace
    # Otherwise a stopwatch that is started while the motion is paused would seem to be broken.
    page.text(
        "stopwatch-title", tr("Waiting for Run") if stopwatch.running and not playback.running else tr("Stopwatch")
    )
    page.text("stopwatch-reading", _time(stopwatch.reading(playback.t), pace))
    page.text(
        "stopwatch-start",
        tr_context("a stopwatch's button", "Stop")
        if stopwatch.running
        else tr_context("a stopwatch's button", "Start"),
    )
    page.set("stopwatch-lap", "className", "" if stopwatch.running else "idle")
    laps = []
    for lap in reversed(stopwatch.laps):
        name = escaped(tr("Lap {number}", number=lap.number))
        reading, duration = (escaped(_time(seconds, pace)) for seconds in (lap.reading, lap.duration))
        laps.append(f"<tr><th>{name}</th><td>{reading}</td><td>({duration})</td></tr>")
    page.set("stopwatch-laps", "innerHTML", "".join(laps))
