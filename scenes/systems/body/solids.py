"""Draws each shape of rigid body as a familiar object, with its sides coloured so that they can be told apart."""

import itertools
import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from physics.body import Body
from physics.body.solids import bar_offset
from physics.model import Array
from scenes.declare import ORIGIN, Pen, Placing
from scenes.declare.picture.lines import circle
from scenes.declare.picture.outline import UNIT_BALL

E1, E2, E3 = np.eye(3)
SUBSCRIPTS = "₁₂₃"
AXIS_COLORS = "blue", "lime", "pink"
SIDE_COLORS = "brass", "ivory", "brown"
CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)))
THINNEST = 0.05  # the least side of a box, over its longest; impossible moments would give no thickness at all

Locate = Callable[[Array], Array]  # from a point on the body's axes to where it is drawn


class SolidDrawing:
    """The picture of one body's shape. Its points are on the body's axes, and measured from its centre of mass."""

    def __init__(self, body: Body) -> None:
        self._body = body

    @cached_property
    def _box(self) -> tuple[Array, Array]:
        """The sides (m) and the axes of the uniform box that has a custom body's mass, centre and moments."""
        spread = self._body.second_moments
        is_diagonal = np.count_nonzero(self._body.centre) < 2
        squares, axes = (np.diag(spread), np.eye(3)) if is_diagonal else np.linalg.eigh(spread)
        longest = math.sqrt(12 * max(*squares, 0.05 * max(self._body.moments) / self._body.mass))
        return np.sqrt(np.maximum(12 * squares, (THINNEST * longest) ** 2)), axes

    @cached_property
    def hull(self) -> Array:
        """Points (n × 3) that enclose the body. These alone are measured from the fixed point."""
        body, half = self._body, self._body.thickness / 2
        sides, axes = self._box if body.shape == "custom" else ((body.length, body.width, body.thickness), np.eye(3))
        bar = -bar_offset(body.length, body.stem, body.thickness) * E2
        ends = [(bar + side * body.length / 2 * E1, 0, half) for side in (1, -1)]
        rims = {  # the circles that bound each round shape: a centre, the axis that it goes round, and a radius
            "t-handle": [*ends, (bar + (body.stem + half) * E2, 1, half)],
            "plate": [(ORIGIN, 2, body.radius)],
            "cylinder": [(side * body.length / 2 * E3, 2, body.radius) for side in (1, -1)],
        }
        if body.shape in rims:
            points = np.vstack([at + r * np.roll(circle(17), k + 1, axis=0).T for at, k, r in rims[body.shape]])
        else:
            unit = UNIT_BALL if body.shape == "ellipsoid" else CORNERS
            points = unit * sides / 2 @ axes.T
        return points + body.centre

    def draw(self, pen: Pen, placing: Placing, scale: float) -> None:
        """Draw the body at this scale, with its centre of mass at the placing's origin."""
        draw = {
            "t-handle": self._draw_t_handle,
            "book": self._draw_book,
            "plate": self._draw_plate,
            "cylinder": self._draw_cylinder,
            "ellipsoid": self._draw_ellipsoid,
            "custom": self._draw_custom,
        }[self._body.shape]
        draw(pen, lambda point: placing.origin + scale * placing.axes @ point, scale * placing.axes, scale)

    # In each of these, `axes` are the body's axes times the scale.

    def _draw_t_handle(self, pen: Pen, at: Locate, axes: Array, scale: float) -> None:
        body, (e1, e2, e3) = self._body, axes.T
        middle, radius = at(-bar_offset(body.length, body.stem, body.thickness) * E2), scale * body.thickness / 2
        for side, color in ((1, "brass"), (-1, "brown")):
            pen.solid(f"bar {side}", "drum", middle, side * body.length / 2 * e1, radius, color, e3)
        pen.solid("stem", "drum", middle, (body.stem + body.thickness / 2) * e2, 0.98 * radius, "steel", e3)

    def _draw_book(self, pen: Pen, at: Locate, axes: Array, scale: float) -> None:
        length, width, thickness = self._body.length, self._body.width, self._body.thickness
        cover = 0.08 * min(length, width, thickness)
        parts = {  # each part's key and colour, with its centre and its three sides
            ("pages", "ivory"): ((0, 0, 0), (length - 3 * cover, width - 3 * cover, thickness - 2 * cover)),
            ("front", "brass"): ((0, -cover / 2, (thickness - cover) / 2), (length, width - cover, cover)),
            ("back", "smoke"): ((0, -cover / 2, (cover - thickness) / 2), (length, width - cover, cover)),
            ("spine", "brown"): ((0, (width - cover) / 2, 0), (length, cover, thickness)),
            ("title", "ivory"): ((0.22 * length, 0, thickness / 2), (0.2 * length, 0.6 * width, 0.012 * length)),
        }
        for (key, color), (middle, (long, wide, thick)) in parts.items():
            pen.box(key, at(np.array(middle)), long * axes[:, 0], scale * thick, scale * wide, color, axes[:, 2])

    def _draw_plate(self, pen: Pen, at: Locate, axes: Array, scale: float) -> None:
        radius, (e1, _, e3) = self._body.radius, axes.T
        half = 0.025 * radius
        pen.solid("plate", "drum", at(ORIGIN), half * e3, scale * radius, "ivory", e1)
        pen.solid("underside", "drum", at(ORIGIN), -half * e3, scale * radius, "smoke", e1)
        pen.solid("well", "spot", at(ORIGIN), 1.2 * half * e3, 0.58 * scale * radius, "steel", e1)
        pen.solid("medallion", "spot", at(0.79 * radius * E1), 1.2 * half * e3, 0.17 * scale * radius, "brown", e1)

    def _draw_cylinder(self, pen: Pen, at: Locate, axes: Array, scale: float) -> None:
        length, radius, (e1, _, e3) = self._body.length, scale * self._body.radius, axes.T
        pen.solid("cylinder", "striped drum", at(-length / 2 * E3), length * e3, radius, "brass", e1)
        pen.solid("lid", "spot", at(ORIGIN), 0.505 * length * e3, 0.8 * radius, "ivory", e1)

    def _draw_ellipsoid(self, pen: Pen, at: Locate, axes: Array, scale: float) -> None:
        body, (e1, _, e3) = self._body, axes.T
        girth = scale * body.length, scale * body.width
        pen.mesh("ellipsoid", "capped ball", at(-body.thickness / 2 * E3), body.thickness * e3, e1, girth, "blue")

    def _draw_custom(self, pen: Pen, at: Locate, axes: Array, scale: float) -> None:
        sides, own = self._box
        if self._body.centre.any():
            return self._draw_frame(pen, at, scale)
        along, _, up = (axes @ own).T
        pen.box("box", at(ORIGIN), sides[0] * along, scale * sides[2], scale * sides[1], "smoke", up)
        for k, color in enumerate(SIDE_COLORS):
            long, wide, thick = np.where(np.arange(3) == k, 0.01 * sides.max(), sides - 0.25 * sides.min())
            pen.box(f"face {k}", at(sides[k] / 2 * own[:, k]), long * along, scale * thick, scale * wide, color, up)

    def _draw_frame(self, pen: Pen, at: Locate, scale: float) -> None:
        """Draw only the edges of a custom body's box, since the pivot may be inside it."""
        sides, own = self._box
        radius = 0.017 * scale * float(np.linalg.norm(sides))
        pen.ball("centre of mass", at(ORIGIN), 2.6 * radius, "green")
        for k, color in enumerate(SIDE_COLORS):
            for number, corner in enumerate(CORNERS[CORNERS[:, k] < 0]):
                start = own @ (corner * sides / 2)
                pen.rod(f"edge {k} {number}", at(start), at(start + sides[k] * own[:, k]), radius, color)
