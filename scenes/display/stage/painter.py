"""The pen that draws with VPython's objects.

It makes an object the first time that a part is drawn, and afterwards sends only what has changed. A part that a frame
does not draw is hidden.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from physics.model import Array
from physics.model.numerals import significant
from physics.translation import tr, translated
from scenes.declare.picture.pen import ORIGIN, Pen, Triple
from scenes.display.adapter import set_extra, set_vector, vp
from scenes.display.document import Document

SPATIAL_ATTRIBUTES = {"pos", "origin", "axis", "up"}  # these are positions or directions, and need `to_view`
MAX_LINKED = 40  # the most copies in a cloud whose rods and springs are drawn; more would only be a blur
SHAPES = {
    "ball": vp.sphere,
    "bead": vp.sphere,
    "box": vp.box,
    "slab": vp.box,
    "cone": vp.cone,
    "head": vp.cone,
    "label": vp.label,
}


def to_view(vector: Array | Sequence[Any]) -> Triple:
    """Convert a vector from our axes, where z is up, to VPython's, where y is up."""
    x, y, z = vector
    return x, z, -y


def from_view(vector: Sequence[float]) -> Array:
    """Convert a vector from VPython's axes to ours."""
    x, y, z = vector
    return np.array([x, -z, y], dtype=float)


@dataclass
class _Part:
    """One VPython object."""

    shape: Any
    values: dict[str, Any] = field(default_factory=dict)  # the attributes as they were last sent


class Painter(Pen):
    """Each frame's drawing goes between a call of `begin` and a call of `end`."""

    def __init__(self, page: Document) -> None:
        self._page = page
        self._parts: dict[tuple[str, str], _Part] = {}  # keyed by (key, kind)
        self._visible: set[tuple[str, str]] = set()
        self._drawn: set[tuple[str, str]] = set()  # in this frame
        self._slowing = 0.0  # the true spin divided by the spin that is shown

    def begin(self, theme: str, size: float, fastest_spin: float) -> None:
        self.theme, self.size, self.fastest_spin = theme, size, fastest_spin
        self._drawn, self._slowing = set(), 0.0

    def slowed(self, spin: float, shown: float = 0) -> None:
        self._slowing = abs(spin) / (shown or self.fastest_spin)

    def reshape(self, kind: str, points: Array) -> None:
        self._page.fill(kind, np.column_stack(to_view(points)))

    def cloud(self, dots: Sequence[Array], links: Sequence[tuple[Array, Array]] = ()) -> None:
        shades = np.linspace(0, 1, dots[0].shape[1])
        linked = slice(0, None, math.ceil(len(shades) / MAX_LINKED))
        # Each link becomes a 3 × 2n array, in which the two ends of each copy's line are side by side.
        ends = [np.stack(np.broadcast_arrays(a, b), axis=-1)[:, linked].reshape(3, -1) for a, b in links]
        for kind, points, tones in (("cloud dots", dots, shades), ("cloud links", ends, shades[linked].repeat(2))):
            if points:
                self._page.fill(kind, np.column_stack(to_view(np.hstack(points))), np.tile(tones, len(points)))
                self._curve(kind, kind, None, (ORIGIN, (1, 0, 0), (0, 0, 1)), 1, 0.009 * self.size, "text")

    def end(self) -> None:
        """Hide the parts that this frame did not draw, and say if a spin is shown slower than it is."""
        for name in self._visible - self._drawn:
            self._parts[name].shape.visible = False
        self._visible &= self._drawn
        self._page.text("slowed", self._slowing_text())

    def _slowing_text(self) -> str:
        if 1.1 < self._slowing < 1e6:
            return tr("Spin shown {factor}× slower", factor=significant(self._slowing, 2))
        return tr("Spin shown slower") if self._slowing > 1 else ""

    def put(self, key: str, kind: str, points: Callable[[], Array] | None = None, **values: Any) -> None:
        """Show one part with these attributes. `points` gives a curve's shape, and is called only for a new part."""
        name = key, kind
        if name not in self._parts:
            make = vp.curve if "origin" in values else SHAPES.get(kind, vp.cylinder)  # only a curve has an origin
            self._parts[name] = _Part(make())
            set_extra(self._parts[name].shape, "part", [key, kind])
            if points:
                self._page.fill(kind, points())
        elif name not in self._visible:
            self._parts[name].shape.visible = True
        self._visible.add(name)
        self._drawn.add(name)
        part = self._parts[name]
        if kind == "label":
            values["text"] = translated(values["text"])
        for attribute, value in values.items():
            if part.values.get(attribute) == value:
                continue
            if not isinstance(value, tuple):
                set_extra(part.shape, attribute, value)
            elif not math.isfinite(sum(value)):
                raise ArithmeticError(f"the {attribute} of the {key} is not a finite number")
            elif attribute == "away":
                set_extra(part.shape, attribute, to_view(value))
            else:
                set_vector(part.shape, attribute, to_view(value) if attribute in SPATIAL_ATTRIBUTES else value)
            part.values[attribute] = value
