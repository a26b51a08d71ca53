"""A typed system's arrows. Each layer has a scale of its own, set by its longest arrow in the first few cycles."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np

from physics.model import Array, Rows
from physics.symbolic.text.spelling import point_name, pretty
from physics.translation import tr, tr_context
from physics.typed import Typed
from physics.typed.interface import (
    Description,
    constraint_arrows,
    constraint_force,
    describe,
    evaluate,
    position,
    velocity,
)
from scenes.declare import Layer, Pen
from scenes.declare.picture.drawing import moment
from scenes.declare.scene import ARROWS
from scenes.declare.timing import pilot
from scenes.systems.typed.geometry import PartGeometry
from scenes.systems.typed.parts import Part
from scenes.systems.typed.spin_arrows import MOMENTA, SPINS, SpinArrows

LONGEST = 0.5  # the length of a layer's longest arrow, as a fraction of the drawing's size
FORCES, VELOCITIES = "constraint-forces", "velocities"  # layers
FORCE_COLOR, VELOCITY_COLOR, PART_COLOR, SPIN_COLOR, MOMENTUM_COLOR = "red", "yellow", "lime", "orange", "teal"
CONSTRAINT = tr_context("the name of a force", "constraint")
MOST_NAMED = 4  # arrows in one layer; with more, only the first has a label, and each colour has its own heads
SURVEYED_MOMENTS = 24  # of the pilot run, for arrows that are worked out one moment at a time


class Arrow(NamedTuple):
    """One arrow, at one moment or at many."""

    layer: str
    key: str
    label: str
    color: str
    tail: Array
    vector: Array
    is_true_length: bool = False
    body: str = ""  # whose ω or L it is
    axes: Array | None = None  # of that body, as in its description

    @property
    def scale(self) -> str:
        """The arrows that have the same name here are drawn to one scale. All the constraints' forces are."""
        return FORCES if self.layer.endswith("-force") else self.layer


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
        layers[VELOCITIES] = Layer(tr("Velocities"), ARROWS, VELOCITY_COLOR)
    if description.bodies:
        layers[SPINS] = Layer(tr("Angular velocity ω"), ARROWS, SPIN_COLOR)
        layers[MOMENTA] = Layer(tr("Angular momentum L"), ARROWS, MOMENTUM_COLOR)
    labels = description.constraint_labels
    for name, family in description.constraints.items() if description.points else ():
        label = labels.get(name, tr("Force of {constraint}", constraint=point_name(family)))
        layers[f"{family}-force"] = Layer(label, ARROWS, FORCE_COLOR)
    if description.has_reactions:
        layers[FORCES] = Layer(
            tr("All constraint forces") if description.constraints else tr("Constraint forces"), ARROWS, FORCE_COLOR
        )
    return layers


class Arrows:
    """Scales and draws the arrows of one system."""

    def __init__(self, system: Typed, geometry: PartGeometry, bodies: Sequence[str]) -> None:
        self._system, self._geometry, self._bodies = system, geometry, bodies
        self._description = describe(type(system))
        self._labels, self._spin_arrows = self._description.constraint_labels, SpinArrows(system)
        self._surveyed: dict[str, list[Arrow]] = {}  # the arrows of each scale in the pilot run, once they are needed
        self._longest: dict[str, float] = {}
        self._part_layers = {_layer_name(part) for part in geometry.parts if part.kind == "arrow"}
        self._force_layers = {f"{family}-force" for family in self._description.constraints.values()}

    def _along_motion(self, rows: Rows, layers: Set[str]) -> Iterator[Arrow]:
        """The arrows of these layers that can be found for many moments at once, with their vectors in SI."""
        description = self._description
        for part, values in self._geometry.values(rows) if layers & self._part_layers else ():
            if part.kind == "arrow" and _layer_name(part) in layers:
                key, label, color = f"part {part.name}", part.label or part.name, part.color or PART_COLOR
                yield Arrow(_layer_name(part), key, label, color, values["at"], values["vector"], part.is_true_length)
        for name in self._bodies if VELOCITIES in layers else ():
            yield Arrow(
                VELOCITIES, f"velocity of {name}", "v", VELOCITY_COLOR, position(rows, name), velocity(rows, name)
            )
        for name, body in description.bodies.items():
            for layer, label, color, vector in (
                (SPINS, "ω", SPIN_COLOR, body.omega),
                (MOMENTA, "L", MOMENTUM_COLOR, body.angular_momentum),
            ):
                if layer in layers:
                    both, key = evaluate(self._system, [*vector, *body.axes], rows), f"{label} of {name}"
                    yield Arrow(layer, key, label, color, position(rows, name), both[:3], body=name, axes=both[3:])
        for name in description.particles if FORCES in layers and description.has_reactions else ():
            tail = position(rows, name)
            yield Arrow(FORCES, f"force on {name}", CONSTRAINT, FORCE_COLOR, tail, constraint_force(rows, name))

    def _of_constraints(self, now: Rows, layers: Set[str]) -> Iterator[Arrow]:
        families = self._description.constraints
        for name, target, at, force in constraint_arrows(self._system, now) if layers & self._force_layers else ():
            if (layer := f"{families[name]}-force") in layers:
                label = self._labels.get(name) or pretty(families[name])
                yield Arrow(layer, f"{name} on {target}", label, FORCE_COLOR, at, force)

    def _in_pilot_run(self, layer: str) -> list[Arrow]:
        """The arrows that share a scale with this layer."""
        layers = {FORCES, *self._force_layers} if layer in (FORCES, *self._force_layers) else {layer}
        scale = FORCES if FORCES in layers else layer
        if scale not in self._surveyed:
            system, rows = self._system, pilot(self._system)
            arrows = list(self._along_motion({**rows, **system.derive(rows)}, layers))
            for index in np.linspace(0, len(rows["t"]) - 1, SURVEYED_MOMENTS).astype(int).tolist():
                arrows += self._of_constraints(moment(system, rows, index), layers)
            self._surveyed[scale], self._longest = arrows, _longest_by_scale(arrows, self._longest)
        return self._surveyed[scale]

    def _scaled(self, arrows: list[Arrow], size: float) -> list[Arrow]:
        """The same arrows with their vectors in metres, for a drawing of this size."""
        for layer in {arrow.layer for arrow in arrows}:
            self._in_pilot_run(layer)
        longest = _longest_by_scale(arrows, self._longest)
        scales = {name: LONGEST * size / length if length else 0.0 for name, length in longest.items()}
        arrows = [one if one.is_true_length else one._replace(vector=one.vector * scales[one.scale]) for one in arrows]
        return [self._beside_its_body(one, size) for one in arrows]

    def _beside_its_body(self, arrow: Arrow, size: float) -> Arrow:
        if arrow.axes is None:
            return arrow
        offset, vector = self._spin_arrows.placed(arrow.layer, arrow.body, arrow.vector, arrow.axes, size)
        return arrow._replace(tail=arrow.tail + offset, vector=vector)

    def draw(self, pen: Pen, now: Rows, layers: Set[str], shift: Array) -> None:
        """Draw the arrows of these layers, each moved by `shift`."""
        arrows = [*self._along_motion(now, layers), *self._of_constraints(now, layers)]
        counts, named = Counter(arrow.layer for arrow in arrows), set()
        crowded = list(dict.fromkeys(arrow.color for arrow in arrows if counts[arrow.layer] > MOST_NAMED))
        for arrow in self._scaled(arrows, pen.size):
            heads = 1 + crowded.index(arrow.color) if counts[arrow.layer] > MOST_NAMED else 1
            label = "" if counts[arrow.layer] > MOST_NAMED and arrow.layer in named else arrow.label
            tail, weight = arrow.tail if arrow.body else arrow.tail + shift, 0.8 if arrow.layer == MOMENTA else 1
            pen.arrow(label, tail, np.nan_to_num(arrow.vector), arrow.color, arrow.key, weight, heads)
            if math.hypot(*arrow.vector) > 0.05 * pen.size:
                named.add(arrow.layer)
            if arrow.layer == FORCES and np.isnan(arrow.vector).all():
                above = arrow.tail + shift + np.array([0, 0, 0.3 * pen.size])  # clear of the mass itself
                pen.label(arrow.key, above, tr("force not known"), arrow.color)

    def heads(self, layers: Set[str], size: float) -> list[Array]:
        """Where the far end of each arrow in these layers goes in the first few cycles (n × 3)."""
        own = layers & {FORCES, VELOCITIES, SPINS, MOMENTA, *self._part_layers, *self._force_layers}
        shown = [arrow for layer in sorted(own) for arrow in self._in_pilot_run(layer) if arrow.layer == layer]
        scaled = self._scaled(shown, size)
        ends = [arrow.tail + arrow.vector for arrow in scaled] + [arrow.tail for arrow in scaled if arrow.body]
        return [end.T.reshape(-1, 3) for end in ends]


def _longest_by_scale(arrows: list[Arrow], so_far: dict[str, float]) -> dict[str, float]:
    longest = dict(so_far)
    for arrow in arrows:
        length = float(np.linalg.norm(np.nan_to_num(arrow.vector), axis=0).max())
        longest[arrow.scale] = max(longest.get(arrow.scale, 0.0), length)
    return longest
