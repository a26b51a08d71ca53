"""Says what the picture shows, and what the motion is doing."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from physics.model import Array, Rows
from physics.model.numerals import significant, spaced
from physics.translation import BETWEEN_NUMBERS, joined, tr
from scenes.declare import Quantity
from scenes.declare.picture.pen import Pen, Vector
from scenes.declare.plots import ENERGY_PLOT
from scenes.display.narration.announcer import clock_sentence
from scenes.display.narration.curves import Curve, sampling_times, spoken_name
from scenes.display.narration.sentences import Detail, describe_angle, describe_curve
from scenes.display.stage.picture import layers_to_draw
from scenes.motion import Motion, Window
from scenes.session.session import Session

MOST_ARROWS, MOST_NARRATED = 12, 3
# Translators: {name} is the label of an arrow in the picture, such as "weight" or "L".
ON_THE_SCREEN = (  # The directions go counterclockwise from the right, in eighths of a turn.
    tr("The arrow “{name}” points right."),
    tr("The arrow “{name}” points up and right."),
    tr("The arrow “{name}” points up."),
    tr("The arrow “{name}” points up and left."),
    tr("The arrow “{name}” points left."),
    tr("The arrow “{name}” points down and left."),
    tr("The arrow “{name}” points down."),
    tr("The arrow “{name}” points down and right."),
)
TOWARDS, AWAY = tr("The arrow “{name}” points towards you."), tr("The arrow “{name}” points away from you.")
SLANT = math.radians(8)  # An arrow that is further than this from level or upright is said to slant.


class _ArrowFinder(Pen):
    """Draws nothing, but notes each arrow that has a label and is long enough to be drawn."""

    def __init__(self, size: float) -> None:
        self.size = size
        self.arrows: list[tuple[str, Vector]] = []
        self._is_drawing_arrow = False

    def put(self, key: str, kind: str, points: Callable[[], Array] | None = None, **values: Any) -> None:
        if kind == "label" and self._is_drawing_arrow:
            self.arrows.append((values["text"], values["away"]))

    def arrow(self, *arguments: Any, **options: Any) -> None:
        self._note(partial(super().arrow, *arguments, **options))

    def flat_arrow(self, *arguments: Any, **options: Any) -> None:
        self._note(partial(super().flat_arrow, *arguments, **options))

    def _note(self, draw_arrow: Callable[[], None]) -> None:
        self._is_drawing_arrow = True
        draw_arrow()
        self._is_drawing_arrow = False


def _direction(vector: Vector, azimuth: float) -> str:
    """The sentence for an arrow, for somebody who stands upright where the camera is. Up is the room's."""
    x, y, up = vector
    towards, right = x * math.cos(azimuth) + y * math.sin(azimuth), y * math.cos(azimuth) - x * math.sin(azimuth)
    if abs(towards) > 2 * math.hypot(right, up):
        return TOWARDS if towards > 0 else AWAY
    quarters = math.atan2(up, right) / (math.pi / 2)
    is_square = abs(quarters - round(quarters)) * math.pi / 2 < SLANT
    return ON_THE_SCREEN[(2 * round(quarters) if is_square else 2 * math.floor(quarters) + 1) % 8]


def _arrows(session: Session, now: Rows) -> list[str]:
    experiment = session.experiment
    layers = experiment.view.layers
    drawing = experiment.motion.drawing.viewed(layers).at(now)
    finder = _ArrowFinder(drawing.size)
    drawing.draw(finder, now, layers_to_draw(layers, session.teacher.asking, session.limits))
    azimuth = experiment.view.camera.azimuth + experiment.camera_turn(now)
    return [_direction(vector, azimuth).format(name=name) for name, vector in finder.arrows[:MOST_ARROWS]]


def describe_picture(session: Session, now: Rows) -> list[str]:
    """The layers that are on, and where the arrows point."""
    scene, layers = session.experiment.scene, session.experiment.view.layers
    labels = [layer.label for name, layer in scene.layers.items() if name in layers]
    # Translators: {layers} is a list of the labels of tick boxes, such as "Tip of the axis; Body axes".
    listing = tr("Switched on: {layers}.", layers=joined("; ", labels)) if labels else ""
    return [paragraph for paragraph in (listing, joined(" ", _arrows(session, now))) if paragraph]


def narrated(motion: Motion, names: Sequence[str] | None = None) -> dict[str, Quantity]:
    """The first few of these readouts that have a number at each moment, in the units that are shown.

    By default they are those that tell what the picture is doing.
    """
    readouts = motion.scene.readouts
    names = [*motion.scene.narrated, *readouts] if names is None else names
    found = {name: one for name in names if (one := readouts.get(name)) and not (one.measured or one.in_words)}
    count = min(len(motion.scene.narrated) or MOST_NARRATED, MOST_NARRATED)
    return {name: motion.units.quantity(found[name]) for name in list(found)[:count]}


def _recent_past(session: Session) -> str:
    motion, allowed = session.experiment.motion, session.limits.allowance
    times = sampling_times(motion, Window(session.experiment.playback.t, motion.plot_span(ENERGY_PLOT)))
    if len(times) < 2:
        return ""
    rows, (unit, factor) = motion.sample(times), motion.units.time
    sentences = []
    for name, quantity in narrated(motion).items():
        values = np.broadcast_to(quantity.value(motion.system, rows), times.shape)
        curve = Curve(spoken_name(quantity), times * factor, values, unit, quantity).without_gaps()
        detail = Detail.FULL if not allowed else Detail.BY_EYE if name in allowed.readouts else Detail.SHAPE
        if len(curve.x):
            sentences.append((describe_curve if quantity.wraps is None else describe_angle)(curve, detail))
    span = significant((times[-1] - times[0]) * factor, 2) + spaced(unit)
    # Translators: {sentences} are whole sentences, such as "Height rises from 0 m to 2 m."
    return tr("In the last {time}: {sentences}", time=span, sentences=joined(" ", sentences)) if sentences else ""


def describe_motion(session: Session, readings: Mapping[str, str]) -> list[str]:
    """Whether it runs, the readouts, and what it has lately done. `readings` has the text of each that is shown."""
    readouts = session.experiment.scene.readouts
    values = [spoken_name(readouts[name]) + " " + text for name, text in readings.items()]
    # Translators: {values} is a list of readouts, such as "Tilt θ 30°, Spin 5 rad/s".
    present = tr("Now: {values}.", values=joined(BETWEEN_NUMBERS, values)) if values else ""
    return [
        paragraph for paragraph in (clock_sentence(session.experiment), present, _recent_past(session)) if paragraph
    ]
