"""The pen that draws with VPython's objects.

It makes an object the first time that it hears a part's key, sends only what has changed, and hides what a frame has
not mentioned.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from physics.model import Array
from scenes.declare.picture.pen import ORIGIN, Pen, Triple
from scenes.declare.text.wording import significant
from scenes.display.adapter import set_extra, set_vector, vp
from scenes.display.document import Document

DIRECTED = {"pos", "origin", "axis", "up"}  # the attributes that are places or directions
MAX_LINKED = 40  # copies of a cloud that are drawn with their lines; more would only be a blur
SHAPES = {"ball": vp.sphere, "bead": vp.sphere, "box": vp.box, "cone": vp.cone, "head": vp.cone, "label": vp.label}


def to_view(vector: Array | Sequence[Any]) -> Triple:
    """VPython's y is up."""
    x, y, z = vector
    return x, z, -y


def from_view(vector: Sequence[float]) -> Array:
    x, y, z = vector
    return np.array([x, -z, y], dtype=float)


@dataclass
class _Part:
    shape: Any
    values: dict[str, Any] = field(default_factory=dict)  # as last sent


class Painter(Pen):
    def __init__(self, page: Document) -> None:
        self._page = page
        self._parts: dict[tuple[str, str], _Part] = {}
        self._visible: set[tuple[str, str]] = set()
        self._mentioned: set[tuple[str, str]] = set()
        self._slowing = 0.0

    def begin(self, theme: str, size: float, fastest_spin: float) -> None:
        self.theme, self.size, self.fastest_spin = theme, size, fastest_spin
        self._mentioned, self._slowing = set(), 0.0

    def slowed(self, spin: float, shown: float = 0) -> None:
        self._slowing = abs(spin) / (shown or self.fastest_spin)

    def reshape(self, kind: str, points: Array) -> None:
        self._page.fill(kind, np.column_stack(to_view(points)))

    def cloud(self, dots: Sequence[Array], links: Sequence[tuple[Array, Array]] = ()) -> None:
        shades = np.linspace(0, 1, dots[0].shape[1])
        few = slice(0, None, math.ceil(len(shades) / MAX_LINKED))
        ends = [np.stack(np.broadcast_arrays(a, b), axis=-1)[:, few].reshape(3, -1) for a, b in links]
        for kind, points, own in (("cloud dots", dots, shades), ("cloud links", ends, shades[few].repeat(2))):
            if points:
                self._page.fill(kind, np.column_stack(to_view(np.hstack(points))), np.tile(own, len(points)))
                self._curve(kind, kind, None, (ORIGIN, (1, 0, 0), (0, 0, 1)), 1, 0.009 * self.size, "text")

    def end(self) -> None:
        for name in self._visible - self._mentioned:
            self._parts[name].shape.visible = False
        self._visible &= self._mentioned
        how = f"{significant(self._slowing, 2)}× " if 1.1 < self._slowing < 1e6 else ""
        self._page.text("slowed", f"Spin shown {how}slower" if self._slowing > 1 else "")

    def put(self, key: str, kind: str, points: Callable[[], Array] | None = None, **values: Any) -> None:
        name = key, kind
        if name not in self._parts:
            self._parts[name] = _Part(vp.curve() if "origin" in values else SHAPES.get(kind, vp.cylinder)())
            set_extra(self._parts[name].shape, "part", [key, kind])
            if points:
                self._page.fill(kind, points())
        elif name not in self._visible:
            self._parts[name].shape.visible = True
        self._visible.add(name)
        self._mentioned.add(name)
        part = self._parts[name]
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
                set_vector(part.shape, attribute, to_view(value) if attribute in DIRECTED else value)
            part.values[attribute] = value
