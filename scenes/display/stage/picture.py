"""The 3D picture in one tab: the drawing, its trails, the twin, the kept run, the ghost, and the camera's frame."""

import math
from collections.abc import Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from physics.model import Rows
from physics.solver.many.copies import why_no_copies
from physics.translation import tr
from scenes.declare import Drawing, RotatingFrame, Trail
from scenes.declare.palette import rgb
from scenes.declare.picture.pen import turned
from scenes.declare.picture.trails import KEPT_STYLE, TWIN_STYLE
from scenes.declare.picture.twin import draw_named_twin
from scenes.declare.text.typeset import escaped
from scenes.declare.text.wording import difference, in_sentence, phrase
from scenes.declare.view import ASKING, RIDE, SCALE_BAR, STROBE
from scenes.display.adapter import Space, vp
from scenes.display.document import Document
from scenes.display.stage.feeds import Feeds
from scenes.display.stage.findings import cloud_key
from scenes.display.stage.legend import inked
from scenes.display.stage.painter import Painter, to_view
from scenes.display.stage.samples import line_sample, swept_sample
from scenes.display.stage.scale_bar import draw_scale_bar
from scenes.display.stage.strobe import Strobe
from scenes.motion import Motion, Window
from scenes.session.experiment import Experiment
from scenes.session.limits import Limits

if TYPE_CHECKING:
    from scenes.display.stage.ghost import Ghost
    from scenes.session.lab.bench import Bench

FASTEST_MARKINGS = 5.0  # rad in a second on the screen; the eye cannot follow stripes that turn faster
EVENT_SHOWN_FOR = 0.6  # s on the screen, at a speed of 1


def layers_to_draw(layers: frozenset[str], asking: bool, limits: Limits) -> frozenset[str]:
    """The layers that a drawing is given. They include `ASKING` if it must not give a prediction away."""
    return layers | {ASKING} if asking or not limits.shows_predictions else layers


def _fastest_spin(experiment: Experiment) -> float:
    """The fastest that markings may turn (rad/s of the motion). A paused picture shows their true angle."""
    if not experiment.playback.running:
        return math.inf
    return FASTEST_MARKINGS / (min(experiment.view.speed, 100) * experiment.playback.pace.seconds)


class Picture:
    """Draws an experiment's 3D view in each frame."""

    def __init__(self, space: Space, page: Document, feeds: Feeds) -> None:
        self._canvas: Any = space.canvas
        self._page, self._feeds, self._pen = page, feeds, Painter(page)
        self._framed: Hashable = None
        self._outline, self._strobe = np.zeros((1, 3)), Strobe()
        self._trails: dict[str, Trail] = {}  # by feed
        self._ghost: Ghost | None = None

    def follow_data(self, experiment: Experiment, bench: "Bench | None") -> None:
        """Bring the ghost up to date with the measured data. There is no `bench` if there are no data."""
        if not (bench and (overlay := bench.overlay)):
            self._ghost = None
            return
        from scenes.display.stage.ghost import Ghost

        fit = experiment.lab.fit if experiment.lab and bench.is_on_fit else None
        key = experiment.motion.system, overlay, bool(fit and not fit.restarts)  # A chaotic run leaves the data.
        if not self._ghost or self._ghost.key != key:
            self._ghost = Ghost(*key, earlier=self._ghost)

    def send_trails(self, experiment: Experiment) -> None:
        """Bring the feeds of the trails up to date. It comes before `draw`, which can then use its samples."""
        motion, kept, t, view = experiment.motion, experiment.comparable, experiment.playback.t, experiment.view
        self._trails = {}

        def follow(feed: str, trail: Trail, source: Motion, end: float) -> None:
            drawing = source.drawing.viewed(view.layers)
            frame = None if trail.carrier else experiment.ridden_frame
            if trail.span and (trail.swept or not view.trail):  # the user's length does not apply to a swept area
                span = source.limited(trail.span(drawing))
            else:
                span = source.trail_span(view.trail)
            points = partial(_trail_points, drawing, trail, frame)
            self._feeds.follow(feed, source, Window(end, span), points, (frame, drawing))
            self._trails[feed] = trail

        for name, trail in experiment.scene.trails(view.layers).items():
            follow(f"trail {name}", trail, motion, t)
            if motion.twin and not trail.swept and not experiment.ridden_frame:  # it would have a frame of its own
                follow(f"trail twin {name}", trail.of_twin(), motion.twin, t)
            if kept and not trail.swept:
                follow(f"trail kept {name}", trail.of_kept_run(), kept.motion, kept.t)

    def draw(self, experiment: Experiment, now: Rows, theme: str, asking: bool, limits: Limits) -> None:
        """Draw one moment. `asking` says that a lesson's question is open, so nothing may give its answer away."""
        motion, layers, pen, frame = experiment.motion, experiment.view.layers, self._pen, experiment.ridden_frame
        turn = experiment.camera_turn(now)
        drawing = motion.drawing.viewed(layers).at(now)
        pen.begin(theme, drawing.size, _fastest_spin(experiment))
        drawing.draw(pen, now, layers_to_draw(layers, asking, limits))
        if names := drawing.shown_events(layers):
            recent = Window(now["t"], EVENT_SHOWN_FOR * motion.pace.seconds)
            if event := motion.latest_event(names, recent):
                drawing.draw_event(pen, event, layers)
        if STROBE in layers:
            self._strobe.draw(pen, motion, drawing, now, motion.trail_span(experiment.view.trail), frame)
        if motion.twin:
            draw_named_twin(pen, drawing, self._feeds.now(motion.twin, now["t"]), now)
        if ghost := self._ghost:
            ghost.draw(pen, drawing, now)
        if (cloud := experiment.studies.cloud) and cloud.swarm:
            with np.errstate(all="ignore"):
                drawing.draw_cloud(pen, *cloud.swarm)
        for feed, trail in self._trails.items():
            carrier = trail.carrier(drawing, now) if trail.carrier else turned(turn)
            pen.trail(feed, carrier, trail.color, trail.swept, drawing.trail_weight(), trail.style)
        hidden = limits.hidden_in_kept
        if (framed := (drawing, motion.twin, cloud, layers, experiment.kept, ghost, theme, hidden)) != self._framed:
            self._framed = framed
            self._send_outline(experiment, drawing, ghost)
            self._canvas.background = vp.vector(*rgb(theme, "view"))
            self._page.set("key", "innerHTML", _legend(experiment, hidden))
        if SCALE_BAR in layers:
            camera = experiment.view.camera._replace(azimuth=experiment.view.camera.azimuth + turn)
            draw_scale_bar(pen, self._outline, camera, motion.units.unit(motion.drawing.length_unit))
        pen.end()
        grips = [] if experiment.playback.running else list(limits.grips(drawing, now).values())
        self._page.tell("turn", turn)
        self._page.tell("grips", [[to_view(grip.start.tolist()), to_view(grip.end.tolist())] for grip in grips])
        self._page.tell("gripRadii", [grip.radius for grip in grips])

    def _send_outline(self, experiment: Experiment, drawing: Drawing[Any], ghost: "Ghost | None") -> None:
        """Tell the page what its camera must frame: this drawing, and any kept run's and any ghost."""
        layers, drawings = experiment.view.layers, [drawing]
        if kept := experiment.comparable:
            drawings.append(kept.motion.drawing.viewed(layers).at(self._feeds.now(kept.motion, kept.t)))
        outlines = [one.outline(layers) for one in drawings]
        if ghost and experiment.motion.drawing.viewed(layers) is experiment.motion.drawing:  # The camera stands still.
            outlines.append(ghost.outline(drawing))
        self._outline = np.vstack(outlines)
        self._page.tell("outline", [to_view(point) for point in self._outline.tolist()])


def _trail_points(drawing: Drawing[Any], trail: Trail, frame: RotatingFrame | None, rows: Rows) -> Sequence[Any]:
    """A trail's points for these rows, on the page's axes, as seen from the rotating frame if there is one."""
    x, y, z = np.broadcast_arrays(*trail.points(drawing, rows), rows["t"])[:3]
    if frame:
        seen = (x + 1j * y) * np.exp(-1j * frame.angle(drawing.system, rows))
        x, y = seen.real, seen.imag
    return to_view((x, y, z))


def _legend(experiment: Experiment, hidden: frozenset[str]) -> str:
    """The name of each trail and of each comparison, in its colour and after a sample of its line, as HTML."""
    motion, view, kept = experiment.motion, experiment.view, experiment.kept
    entries = [
        inked(trail.color, (swept_sample if trail.swept else line_sample)(trail.style) + escaped(trail.label))
        for trail in experiment.scene.trails(view.layers).values()
    ]
    if motion.twin:
        parameter = motion.system.parameter(view.twin)
        offset = phrase(motion.twin_offset, "", 3) + " " + parameter.unit
        text = tr("Twin: {label} differs by {offset}", label=in_sentence(parameter.label), offset=offset)
        entries.append(inked("red", line_sample(TWIN_STYLE) + escaped(text)))
    if (cloud := experiment.studies.cloud) and not why_no_copies(motion.system):
        entries.append(f'<span class="swatch ramp-ink">{escaped(cloud_key(cloud))}</span>')
    if kept:
        text = tr("Kept run: on another time scale")
        if experiment.comparable:
            text = tr("Kept run: {settings}", settings=difference(kept.motion.system, motion.system, hidden))
        entries.append(inked("muted", line_sample(KEPT_STYLE) + escaped(text)))
    notes = []
    if STROBE in view.layers:
        notes.append(tr("Strobe: every {interval}", interval=phrase(motion.strobe_interval, motion.units.time, 3)))
    if RIDE in view.layers:
        notes.append(tr("Seen from the rotating frame"))
    return "".join([*entries, *(f"<span>{escaped(note)}</span>" for note in notes)])
