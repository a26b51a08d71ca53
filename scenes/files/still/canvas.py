"""A perspective camera, and an image with a depth buffer on which quadrilaterals are filled."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from physics.model import Array
from scenes.declare import UP, Camera
from scenes.declare.palette import THEMES

WIDTH, HEIGHT = 720, 405  # pixels
SAMPLES = 3  # along each side of a pixel, for anti-aliasing
SLOPE = 0.24  # the tangent of half the vertical field of view, as on the page
FILL = 0.88  # of the picture's width or height; it is less than the page's, to leave room for the labels

Indices = NDArray[np.intp]


class Canvas:
    """It frames an outline (n × 3) just as `page/view/framing.js` does."""

    def __init__(self, outline: Array, camera: Camera, theme: str) -> None:
        right = np.array([-math.sin(camera.azimuth), math.cos(camera.azimuth), 0])
        back = math.cos(camera.elevation) * np.cross(right, UP) + math.sin(camera.elevation) * UP
        self.axes = np.array([right, np.cross(back, right), back])
        seen, slopes = outline @ self.axes.T, SLOPE * FILL * np.array([WIDTH / HEIGHT, 1])
        high, low = (seen[:, :2] + slopes * seen[:, 2:]).max(axis=0), (seen[:, :2] - slopes * seen[:, 2:]).min(axis=0)
        distance = ((high - low) / (2 * slopes)).max()
        self.eye = np.array([*(high + low) / 2, distance]) @ self.axes
        self._focal = HEIGHT * camera.zoom / (2 * SLOPE)  # pixels
        self._near = (distance - seen[:, 2].min()) / 100
        self.image = Image.new("RGB", (WIDTH * SAMPLES, HEIGHT * SAMPLES), THEMES[theme]["view"])

    def project(self, points: Array) -> Array:
        """For each point, its pixels from the left and from the top, and the pixels in a metre there.

        The last grows toward the eye, so it also serves as the depth. A point behind the eye gives NaN.
        """
        x, y, z = np.moveaxis((points - self.eye) @ self.axes.T, -1, 0)
        scale = self._focal / np.where(-z > self._near, -z, np.nan)
        return np.stack([WIDTH / 2 + x * scale, HEIGHT / 2 - y * scale, scale], axis=-1)

    def render(self, passes: list[tuple[Array, bool]]) -> Image.Image:
        """Blend each set of convex quadrilaterals over the image in turn. Each says if it hides what is behind it.

        A set is n × 4 × 7, and each corner is a projected point and its red, green, blue and opacity, from 0 to 1.
        """
        pixels = np.array(self.image).reshape(-1, 3)
        nearest = np.zeros(len(pixels), np.float32)  # the depth of the nearest solid at each sample
        for quads, is_solid in passes:
            first, lengths, start, step = _spans(quads)
            span, place = _runs(lengths)
            index, along = first[span] + place, place.astype(np.float32)
            depth = start[0][span] + step[0][span] * along
            if is_solid:
                np.maximum.at(nearest, index, depth)
            shown = depth >= nearest[index]  # of those that share a sample, the last is kept
            span, along, index = span[shown], along[shown], index[shown]
            *color, opacity = (a[span] + b[span] * along for a, b in zip(start[1:], step[1:], strict=True))
            for channel, ink in zip(pixels.T, color, strict=True):
                channel[index] = channel[index] * (1 - opacity) + 255 * np.clip(ink, 0, 1) * opacity + 0.5
        return Image.fromarray(pixels.reshape(HEIGHT * SAMPLES, -1, 3)).reduce(SAMPLES)


def _runs(lengths: Indices) -> tuple[Indices, Indices]:
    """For runs of these lengths, laid end to end: the run that each item is in, and its place in that run."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) - (np.cumsum(lengths) - lengths)[run]


def _spans(quads: Array) -> tuple[Indices, Indices, Array, Array]:
    """Cut quadrilaterals into rows of samples.

    For each row, give the index of its first sample, its length, the depth and colour there, and their step (5 × n).
    """
    quads = quads[np.isfinite(quads).all(axis=(1, 2))].astype(np.float32)
    quads[..., :2] = quads[..., :2] * SAMPLES - 0.5
    top, bottom = (np.ceil(f(quads[..., 1], axis=1).clip(0, HEIGHT * SAMPLES)).astype(int) for f in (np.min, np.max))
    quad, row = _runs(bottom - top)
    row += top[quad]
    corners, y = quads.reshape(-1, 7).T.copy(), row.astype(np.float32)
    is_below = quads[..., 1].take(quad, axis=0) > y[:, None]
    ends = []
    for side in (is_below, ~is_below):  # going round, one edge crosses the row upward and one downward
        edge = (side & ~np.roll(side, -1, axis=1)).argmax(axis=1)
        a, b = corners.take(4 * quad + edge, axis=1), corners.take(4 * quad + (edge + 1) % 4, axis=1)
        ends.append(a + (b - a) * ((y - a[1]) / (b[1] - a[1])))
    a, b = ends
    first, last = (np.ceil(f(a[0], b[0]).clip(0, WIDTH * SAMPLES)) for f in (np.minimum, np.maximum))
    step = (b[2:] - a[2:]) / np.where(last > first, b[0] - a[0], 1)
    return row * WIDTH * SAMPLES + first.astype(int), (last - first).astype(int), a[2:] + step * (first - a[0]), step
