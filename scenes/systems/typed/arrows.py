"""A typed system's arrows. Each layer has a scale of its own, set by its longest arrow in the first few cycles."""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from typing import NamedTuple

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from physics.typed.interface import Description, constraint_force, describe, position, velocity
from scenes.declare import Layer, Pen
from scenes.declare.picture.drawing import moment
from scenes.declare.scene import ARROWS
from scenes.declare.timing import pilot
from scenes.systems.typed.geometry import PartGeometry
from scenes.systems.typed.parts import Part

LONGEST = 0.5  # the length of a layer's longest arrow, as a fraction of the drawing's size
FORCES, VELOCITIES = "constraint-forces", "velocities"  # layers
FORCE_COLOR, VELOCITY_COLOR, PART_COLOR = "red", "yellow", "lime"


class Arrow(NamedTuple):
    """One arrow, at one moment or at many."""

    layer: str
    key: str
    label: str
    color: str
    tail: Array
    vector: Array
    is_true_length: bool = False


def _layer_name(part: Part) -> str:
    return f"{part.name}-arrow"


def arrow_layers(description: Description, parts: Sequence[Part]) -> dict[str, Layer]:
    """A layer for each arrow that the file draws, and those that any system with points has."""
    layers = {
        _layer_name(part): Layer(part.label or part.name, ARROWS, part.color or PART_COLOR, on=True)
        for part in parts
        if part.kind == "arrow"
    }
    if description.points:
        layers[VELOCITIES] = Layer("Velocities", ARROWS, VELOCITY_COLOR)
    if description.particles:
        layers[FORCES] = Layer("Constraint forces", ARROWS, FORCE_COLOR)
    return layers


class Arrows:
    """Scales and draws the arrows of one system."""

    def __init__(self, system: Typed, geometry: PartGeometry, bodies: Sequence[str]) -> None:
        self._system, self._geometry, self._bodies = system, geometry, bodies
        self._particles = describe(type(system)).particles

    def _all(self, rows: Rows) -> Iterator[Arrow]:
        """The arrows of every layer, with their vectors in SI."""
        for part, values in self._geometry.values(rows):
            if part.kind == "arrow":
                key, label, color = f"part {part.name}", part.label or part.name, part.color or PART_COLOR
                yield Arrow(_layer_name(part), key, label, color, values["at"], values["vector"], part.is_true_length)
        for name in self._bodies:
            tail = position(rows, name)
            yield Arrow(VELOCITIES, f"velocity of {name}", "v", VELOCITY_COLOR, tail, velocity(rows, name))
        for name in self._particles:
            tail = position(rows, name)
            yield Arrow(FORCES, f"force on {name}", "constraint", FORCE_COLOR, tail, constraint_force(rows, name))

    @cached_property
    def _in_pilot_run(self) -> list[Arrow]:
        rows = pilot(self._system)
        return list(self._all({**rows, **self._system.derive(rows)}))

    @cached_property
    def _longest_in_pilot_run(self) -> dict[str, float]:
        return _longest_by_layer(self._in_pilot_run, {})

    def _scaled(self, arrows: list[Arrow], size: float) -> list[Arrow]:
        """The same arrows with their vectors in metres, for a drawing of this size."""
        longest = _longest_by_layer(arrows, self._longest_in_pilot_run) if arrows else {}
        scales = {layer: LONGEST * size / length if length else 0.0 for layer, length in longest.items()}
        return [one if one.is_true_length else one._replace(vector=one.vector * scales[one.layer]) for one in arrows]

    def draw(self, pen: Pen, now: Rows, layers: Set[str], shift: Array) -> None:
        """Draw the arrows of these layers, each moved by `shift`."""
        for arrow in self._scaled([one for one in self._all(now) if one.layer in layers], pen.size):
            pen.arrow(arrow.label, arrow.tail + shift, np.nan_to_num(arrow.vector), arrow.color, arrow.key)
            if arrow.layer == FORCES and np.isnan(arrow.vector).all():
                above = arrow.tail + shift + np.array([0, 0, 0.3 * pen.size])  # clear of the mass itself
                pen.label(arrow.key, above, "force not known", arrow.color)

    def heads(self, layers: Set[str], size: float) -> list[Array]:
        """Where the head of each arrow in these layers goes in the first few cycles (n × 3)."""
        start = moment(self._system, pilot(self._system), 0)
        if not any(arrow.layer in layers for arrow in self._all(start)):
            return []  # which saves working out the forces for the whole pilot run
        shown = [arrow for arrow in self._in_pilot_run if arrow.layer in layers]
        return [(arrow.tail + arrow.vector).T for arrow in self._scaled(shown, size)]


def _longest_by_layer(arrows: list[Arrow], so_far: dict[str, float]) -> dict[str, float]:
    longest = dict(so_far)
    for arrow in arrows:
        length = float(np.linalg.norm(np.nan_to_num(arrow.vector), axis=0).max())
        longest[arrow.layer] = max(longest.get(arrow.layer, 0.0), length)
    return longest
