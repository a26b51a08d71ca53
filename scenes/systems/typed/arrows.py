"""A typed system's arrows. Each layer has a scale of its own, from its longest arrow in the first few cycles."""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from typing import NamedTuple

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from scenes.declare import Layer, Pen
from scenes.declare.picture.drawing import moment
from scenes.declare.timing import pilot
from scenes.systems.typed.parts import Part
from scenes.systems.typed.placing import Placing, position

LONGEST = 0.5  # of the drawing's size
FORCES, VELOCITIES = "constraint-forces", "velocities"
FORCE_COLOR, VELOCITY_COLOR, OWN_COLOR = "red", "yellow", "lime"


class Arrow(NamedTuple):
    layer: str
    key: str
    label: str
    color: str
    tail: Array
    vector: Array
    is_true_length: bool = False


def _layer(part: Part) -> str:
    return f"{part.name}-arrow"


def arrow_layers(kind: type[Typed], parts: Sequence[Part], has_bodies: bool) -> dict[str, Layer]:
    layers = {
        _layer(part): Layer(part.label or part.name, "Arrows", part.color or OWN_COLOR, on=True)
        for part in parts
        if part.kind == "arrow"
    }
    if has_bodies:
        layers[VELOCITIES] = Layer("Velocities", "Arrows", VELOCITY_COLOR)
    if kind.equations.particles:
        layers[FORCES] = Layer("Constraint forces", "Arrows", FORCE_COLOR)
    return layers


class Arrows:
    def __init__(self, system: Typed, placing: Placing, bodies: Sequence[str]) -> None:
        self._system, self._placing, self._bodies = system, placing, bodies

    def _all(self, rows: Rows) -> Iterator[Arrow]:
        for part, values in self._placing.values(rows):
            if part.kind == "arrow":
                look = f"part {part.name}", part.label or part.name, part.color or OWN_COLOR
                yield Arrow(_layer(part), *look, values["at"], values["vector"], part.is_true_length)
        for name in self._bodies:
            velocity = position(rows, name, "{}_{}_dot")
            yield Arrow(VELOCITIES, f"velocity of {name}", "v", VELOCITY_COLOR, position(rows, name), velocity)
        for name in self._system.equations.particles:
            force = position(rows, name, "constraint_{}_{}")
            yield Arrow(FORCES, f"force on {name}", "constraint", FORCE_COLOR, position(rows, name), force)

    @cached_property
    def _seen(self) -> list[Arrow]:
        rows = pilot(self._system)
        return list(self._all({**rows, **self._system.derive(rows)}))

    @cached_property
    def _greatest(self) -> dict[str, float]:
        return _greatest(self._seen, {})

    def _scaled(self, arrows: list[Arrow], size: float) -> list[Arrow]:
        greatest = _greatest(arrows, self._greatest) if arrows else {}
        scales = {layer: LONGEST * size / length if length else 0.0 for layer, length in greatest.items()}
        return [one if one.is_true_length else one._replace(vector=one.vector * scales[one.layer]) for one in arrows]

    def draw(self, pen: Pen, now: Rows, layers: Set[str], shift: Array) -> None:
        for arrow in self._scaled([one for one in self._all(now) if one.layer in layers], pen.size):
            pen.arrow(arrow.label, arrow.tail + shift, np.nan_to_num(arrow.vector), arrow.color, arrow.key)
            if arrow.layer == FORCES and np.isnan(arrow.vector).all():
                above = arrow.tail + shift + np.array([0, 0, 0.3 * pen.size])  # clear of the mass itself
                pen.label(arrow.key, above, "force not known", arrow.color)

    def heads(self, layers: Set[str], size: float) -> list[Array]:
        """Where they go in the first few cycles, each as n × 3."""
        if not any(arrow.layer in layers for arrow in self._all(moment(self._system, pilot(self._system), 0))):
            return []
        return [(one.tail + one.vector).T for one in self._scaled([a for a in self._seen if a.layer in layers], size)]


def _greatest(arrows: list[Arrow], so_far: dict[str, float]) -> dict[str, float]:
    """The greatest length in each layer."""
    found = dict(so_far)
    for arrow in arrows:
        length = float(np.linalg.norm(np.nan_to_num(arrow.vector), axis=0).max())
        found[arrow.layer] = max(found.get(arrow.layer, 0.0), length)
    return found
