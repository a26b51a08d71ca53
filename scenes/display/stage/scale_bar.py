"""The layer that shows a round length beside the apparatus."""

import math

import numpy as np

from physics.model import Array
from physics.model.parameters import Unit
from scenes.declare import UP, Camera, Pen
from scenes.declare.text.wording import phrase, round_below

CENTIMETRES, MILLIMETRES, KILOMETRES = Unit("cm", 100), Unit("mm", 1000), Unit("km", 1e-3)
LONGEST = 0.4  # of the picture's greatest extent


def _handy_unit(length: float, usual: Unit) -> Unit:
    if usual.name != "m":
        return usual
    return KILOMETRES if length >= 1e3 else usual if length >= 1 else CENTIMETRES if length >= 0.01 else MILLIMETRES


def draw_scale_bar(pen: Pen, outline: Array, camera: Camera, unit: Unit) -> None:
    """Draw it across the line of sight, in the lower left corner of the outline (n × 3) and at its middle depth.

    It is a part of the scene, so perspective and zoom change it just as they do the apparatus.
    """
    right = np.array([-math.sin(camera.azimuth), math.cos(camera.azimuth), 0])
    up = math.cos(camera.elevation) * UP + math.sin(camera.elevation) * np.cross(UP, right)
    axes = np.array([right, up, np.cross(right, up)])
    low, high = (extreme(outline @ axes.T, axis=0) for extreme in (np.min, np.max))
    length = round_below(LONGEST * float((high - low)[:2].max()) * unit.factor) / unit.factor
    start = np.array([low[0], low[1] + 0.03 * (high[1] - low[1]), (low[2] + high[2]) / 2]) @ axes
    text = phrase(length, _handy_unit(length, unit), 1)
    pen.dimension("scale bar", text, start, start + length * right, 1e-3 * pen.size * up, "text")
