"""Tells the page where the ruler is, and what it reads."""

import numpy as np

from physics.translation import tr
from scenes.declare.text.wording import round_below
from scenes.display.document import Document
from scenes.display.stage.painter import to_view
from scenes.display.tools.figures import fixed, places_for
from scenes.motion import Motion
from scenes.session.tools.ruler import FLAT, Ruler, Survey

DIVISIONS = 10  # the ruler has at least this many, and at most 25


def show_ruler(page: Document, ruler: Ruler, survey: Survey, motion: Motion) -> None:
    """Send what `page/tools/ruler.js` draws. A slanting ruler also gives its horizontal and vertical parts."""
    (unit, factor), size = motion.units.unit(motion.drawing.length_unit), survey.drawing.size
    ends, length = ruler.ends(survey), ruler.length
    places = places_for(max(length, size / 3) * factor)
    across, up = (fixed(part * factor, places, unit) for part in ruler.parts)
    is_slanting = all(round(part * factor, places) for part in ruler.parts)
    low, high = ends[np.argsort(ends[:, 2])].tolist()
    division = round_below(length * factor / DIVISIONS) / (length * factor) if length > FLAT * size else None
    drawn = {
        "ends": [to_view(end) for end in ends.tolist()],
        "snapped": [survey.is_landmark(end) for end in ends],
        "corner": to_view([*high[:2], low[2]]) if is_slanting else None,
        "division": division,  # as a share of the length
        "landmarks": [to_view(point) for point in survey.landmarks.tolist()],
    }
    page.tell("ruler", drawn)
    page.text("ruler-length", fixed(length * factor, places, unit))
    page.text("ruler-parts", tr("horizontal {across}\nvertical {up}", across=across, up=up) if is_slanting else "")
