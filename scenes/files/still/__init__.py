"""A still picture of a scene, drawn without a browser, for a notebook that is saved before any page has shown it.

It has the apparatus, its twin, its trails and its labels. It has no strobe, scale bar, cloud or impulses.
"""

import copy
import math
from io import BytesIO

import numpy as np
from PIL import Image

from physics.model import Rows
from scenes.declare.picture.drawing import moment
from scenes.declare.picture.pen import turned
from scenes.declare.picture.trails import TWIN_STYLE
from scenes.declare.picture.twin import COLOR, NAME, draw_named_twin
from scenes.declare.view import RIDE, ViewSettings
from scenes.files.still.canvas import Canvas
from scenes.files.still.labels import write_labels
from scenes.files.still.sketch import Sketch
from scenes.motion import Motion, Window

PHASE_STEP = 0.1  # rad of the fastest motion between the points of a trail
TRAIL_POINTS = 200, 4000  # the fewest and the most


def still_picture(motion: Motion, view: ViewSettings, t: float, theme: str) -> bytes:
    """A PNG of the apparatus at the time t (s), or at the motion's end if that is sooner, in a theme's colours."""
    layers, now = view.layers, moment(motion.system, motion.sample(t))
    drawing = copy.copy(motion.drawing.viewed(layers)).at(now)  # the page's own stage must not grow
    frame = motion.scene.frame if RIDE in layers else None
    turn = float(frame.angle(motion.system, now)) if frame else 0.0
    canvas = Canvas(drawing.outline(layers), view.camera._replace(azimuth=view.camera.azimuth + turn), theme)
    pen = Sketch(canvas, theme, drawing.size)
    drawing.draw(pen, now, layers)
    if motion.twin:
        draw_named_twin(pen, drawing, moment(motion.twin.system, motion.twin.sample(now["t"])), now)

    trails = motion.scene.trails(layers) if now["t"] > 0 else {}
    for name, trail in trails.items():
        runs = [(motion, trail)]
        if motion.twin and not trail.swept and not frame:  # a twin would have a rotating frame of its own
            runs.insert(0, (motion.twin, trail.of_twin()))
        for run, look in runs:
            own = run.drawing.viewed(layers)
            if trail.span and (trail.swept or not view.trail):  # the user's length does not apply to a swept area
                span = run.limited(trail.span(own))
            else:
                span = run.trail_span(view.trail)
            rows = _rows(run, Window(now["t"], span))
            x, y, z = np.broadcast_arrays(*trail.points(own, rows), rows["t"])[:3]
            angle = frame.angle(run.system, rows) if frame and not trail.carrier else 0.0
            level = (x + 1j * y) * np.exp(-1j * angle)
            pen.reshape(f"trail {name}", np.array([level.real, level.imag, z]))
            carrier = trail.carrier(drawing, now) if trail.carrier else turned(turn)
            pen.trail(f"trail {name}", carrier, look.color, trail.swept, drawing.trail_weight(), look.style)

    image, file = pen.finish(), BytesIO()
    key = {trail.label: (trail.color, trail.style.dashes) for trail in trails.values()}
    if motion.twin:
        key[NAME] = COLOR, TWIN_STYLE.dashes
    write_labels(image, pen.labels, key, theme)
    # A palette makes the file a third of the size. This method keeps the colour of even a small label, and a round of
    # k-means (the number is a threshold, in pixels) then brings the background back to its own.
    image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=image.width * image.height).save(file, "PNG")
    return file.getvalue()


def _rows(motion: Motion, window: Window) -> Rows:
    """The rows of a trail. They include the impacts, so that its corners are sharp."""
    phase = (window.end - window.start) * max(motion.trajectory.rate, motion.drawing.rate)
    times = np.linspace(window.start, window.end, np.clip(math.ceil(phase / PHASE_STEP), *TRAIL_POINTS))
    jumps = motion.trajectory.jump_times(window.start, min(window.end, motion.end))[-TRAIL_POINTS[1] :]
    return motion.sample(np.union1d(times, jumps))
