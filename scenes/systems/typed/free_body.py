"""Draws free-body diagrams. All the forces that are shown have one scale, and impulses have another."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set

import numpy as np

from physics.model import Array, Rows
from physics.model.parameters import Unit
from physics.solver.event_log import Happening
from physics.symbolic.text.spelling import point_name, pretty
from physics.translation import joined, tr, tr_context
from physics.typed import Typed
from physics.typed.interface import (
    Description,
    Force,
    ForceKind,
    FreeBody,
    Impulse,
    describe,
    free_bodies,
    impulses,
    position,
    resolved_along,
)
from scenes.declare import UP, Layer, Pen
from scenes.declare.line_styles import MARKERS, Marker
from scenes.declare.picture.drawing import spread_moments
from scenes.declare.scene import ARROWS
from scenes.declare.text.wording import phrase
from scenes.declare.timing import pilot
from scenes.systems.typed.depths import Depths
from scenes.systems.typed.force_arrows import Arrow, beside, kept_apart
from scenes.systems.typed.geometry import PartGeometry
from scenes.systems.typed.parts import LINKS, Part
from scenes.systems.typed.tethers import is_string

LONGEST = 0.55  # the length of the longest force in the first few cycles, as a fraction of the drawing's size
LONGEST_IMPULSE = 0.45
SIDEWAYS = 0.15  # the distance of the sum from its mass, in the same way
SURVEYED_MOMENTS = 20
MOST_GROWTH = 6  # the scale leaves room for forces that are so many times the first ones, and no more
MOST_IN_FAMILY = 12  # of a longer indexed family, only the two ends and the middle have a diagram
MOST_NAMED = 2  # diagrams; with more, each name is written only once, and each colour has its own marker
MOST_NAMED_ARROWS = 7  # in one diagram, in the same way
MOST_AVOIDED = 3  # the sum keeps clear of so many of the nearest masses
NORMAL_COLOR, FRICTION_COLOR, SUM_COLOR, INERTIA_COLOR, IMPULSE_COLOR = "green", "orange", "text", "yellow", "pink"
_ALONG = np.linspace(0, 1, 7)[:, None]  # the places along an arrow that must be clear
SPRING = tr_context("the name of a force", "spring")
TENSION = tr_context("the name of a force", "tension")
THRUST = tr_context("the push of a rod", "thrust")
SUM = tr_context("of the forces on a mass", "sum")
_LOOKS = {  # the name and the colour of each kind of force
    ForceKind.WEIGHT: (tr_context("the name of a force", "weight"), "violet"),
    ForceKind.POTENTIAL: (tr_context("the name of a force", "field"), "teal"),
    ForceKind.DRAG: (tr_context("the name of a force", "drag"), "brown"),
    ForceKind.APPLIED: (tr_context("the name of a force", "applied"), "lime"),
    ForceKind.CONSTRAINT: (tr_context("the name of a force", "constraint"), "red"),
    ForceKind.NORMAL: (tr_context("the name of a force", "normal"), NORMAL_COLOR),
    ForceKind.FRICTION: (tr_context("the name of a force", "friction"), FRICTION_COLOR),
    ForceKind.OTHER: (tr_context("the name of a force", "all other forces"), "red"),
}


def layer_of(mass: str) -> str:
    return f"{mass}-free-body"


def free_body_layers(description: Description) -> dict[str, Layer]:
    families, layers = defaultdict(list), {}
    for name in [*description.particles, *description.bodies] if description.has_free_bodies else ():
        families[description.points[name].family].append(name)
    for own in families.values():
        for name in own if len(own) <= MOST_IN_FAMILY else (own[0], own[len(own) // 2 - 1], own[-1]):
            layers[layer_of(name)] = Layer(tr("Free-body diagram of {name}", name=point_name(name)), ARROWS)
    return layers


class FreeBodyDiagrams:
    """The diagrams of one system. Nothing is worked out until a layer is on."""

    def __init__(self, system: Typed, parts: Sequence[Part]) -> None:
        self._system, self._description = system, describe(type(system))
        self._masses = {layer_of(name): name for name in (*self._description.particles, *self._description.bodies)}
        self._links = PartGeometry(system, [part for part in parts if part.kind in LINKS])
        self._surveyed: dict[str, list[tuple[Rows, FreeBody]]] = {}
        self._longest: dict[str, float] = {}  # the greatest force on each mass in the pilot run
        self._impact: tuple[Happening, list[Impulse]] | None = None  # the last that was drawn
        self._markers: dict[str, Marker | None] = {}  # by colour

    def _shown(self, layers: Set[str]) -> list[str]:
        return [self._masses[layer] for layer in sorted(self._masses.keys() & layers)]

    def _survey(self, masses: list[str]) -> None:
        if new := [mass for mass in masses if mass not in self._surveyed]:
            moments = spread_moments(pilot(self._system), SURVEYED_MOMENTS)
            found = [free_bodies(self._system, now, new) for now in moments]
            for mass in new:
                self._surveyed[mass] = [(now, own[mass]) for now, own in zip(moments, found, strict=True)]
                longest = [length for own in found if (length := _longest(own[mass]))] or [0]
                self._longest[mass] = min(max(longest), MOST_GROWTH * longest[0])

    def _scale(self, diagrams: Mapping[str, FreeBody], size: float) -> float:
        """Metres for each newton. A force may outgrow those that were surveyed a little before all are made shorter."""
        self._survey(list(diagrams))
        longest = max(max(self._longest[mass], _longest(own) / 1.3) for mass, own in diagrams.items())
        return LONGEST * size / longest if longest else 0.0

    # The arrows

    def _along_links(self, force: Force, kinds: Sequence[str], now: Rows, size: float) -> list[Arrow]:
        """A force as the pulls of the drawn links of these kinds that end where it acts, if it is made up of those."""
        links = [
            (part.kind, (other - end) / math.dist(other, end))
            for part, values in self._links.values(now)
            for end, other in ((values["at"], values["to"]), (values["to"], values["at"]))
            if part.kind in kinds and math.dist(end, force.at) < 1e-6 * size < math.dist(other, end)
        ]
        tensions = resolved_along(force.vector, [direction for _, direction in links])
        if tensions is None:
            return []
        _, color = _LOOKS[force.kind]
        return [
            Arrow(SPRING if kind == "spring" else TENSION if tension > 0 else THRUST, color, force.at, tension * way)
            for (kind, way), tension in zip(links, tensions, strict=True)
        ]

    def _look(self, force: Force, contacts: Set[str]) -> tuple[str, str]:
        """The name and the colour of a force, in a diagram with these contacts."""
        description, (label, color) = self._description, _LOOKS[force.kind]
        if force.source in description.constraints:
            family = description.constraints[force.source]
            return description.constraint_labels.get(force.source) or pretty(family), color
        if is_tension := is_string(self._system, force.source):
            label, color = TENSION, _LOOKS[ForceKind.CONSTRAINT][1]
        if force.source and sum(is_string(self._system, name) == is_tension for name in contacts) == 2:
            return joined("", (label, " (", description.contacts[force.source].label, ")")), color
        return label, color

    def _tail(self, mass: str, load: Force | Impulse, now: Rows, depths: Depths) -> Array:
        """Where a force acts. On a body it is moved along its line to the surface, if only that line is known."""
        if load.inward is None or mass not in self._description.bodies:
            return load.at
        return depths.on_surface(mass, load.at, load.inward, now)

    def _arrows(self, mass: str, diagram: FreeBody, now: Rows, depths: Depths) -> Iterator[Arrow]:
        contacts = {force.source for force in diagram.forces} & self._description.contacts.keys()
        for force in diagram.forces:
            kinds = {ForceKind.POTENTIAL: ["spring"], ForceKind.CONSTRAINT: ["rod", "string"]}.get(force.kind)
            if kinds and not force.source and (pulls := self._along_links(force, kinds, now, depths.size)):
                yield from pulls
            else:  # the weight is thinner, so that a normal force shows on both sides of it
                is_weight, tail = force.kind is ForceKind.WEIGHT, self._tail(mass, force, now, depths)
                look = self._look(force, contacts)
                yield Arrow(*look, tail, force.vector, 0.7 if is_weight else 1, force.inward, is_weight)

    def _clearances_of_masses(self, mass: str, lines: Array, now: Rows, depths: Depths) -> Array:
        """How far each line (n × points × 3) is from the nearest other masses, as seen from the front or from above."""
        centres = {name: position(now, name) for name in self._masses.values() if name != mass}
        clearances = np.full(len(lines), math.inf)
        for name in sorted(centres, key=lambda name: math.dist(centres[name], lines[0, 0]))[:MOST_AVOIDED]:
            x, y, z = np.moveaxis(lines - centres[name], -1, 0)
            distances = np.hypot(x, np.maximum(abs(z + y / 2) - abs(y / 2), 0))  # from any height up to 45°
            clearances = np.minimum(clearances, distances.min(axis=1) - depths.along(name, UP, now))
        return clearances

    def _sum_and_inertia(
        self, mass: str, diagrams: Mapping[str, FreeBody], forces: list[Arrow], now: Rows, depths: Depths, scale: float
    ) -> list[Arrow]:
        """They stand side by side next to the mass, in the first of a few places that is clear of forces and masses.

        The places on the right come first, unless the other diagrams are on that side.
        """
        diagram, middle = diagrams[mass], np.mean([one.centre[0] for one in diagrams.values()])
        outward = [-1 if diagram.centre[0] < middle - 1e-6 * depths.size else 1, 0, 0.8]
        side, size, vector = beside(diagram.momentum_rate), depths.size, scale * diagram.momentum_rate
        ahead = SIDEWAYS * size * vector / (math.hypot(*vector) or 1)
        places = [
            (diagram.centre + (depths.along(mass, way, now) + SIDEWAYS * size) * way + shift, way)
            for way in ((side, -side) if side @ outward > 0 else (-side, side))
            for shift in (-vector / 4, ahead, -ahead - vector)
        ]
        taken = np.vstack([diagram.centre, *(one.tail + 1.25 * scale * _ALONG * one.vector for one in forces)])
        lines = np.array([tail + SIDEWAYS / 4 * size * way + _ALONG * vector for tail, way in places])
        clearances = np.linalg.norm((lines[:, :, None] - taken)[..., ::2], axis=-1).min(axis=(1, 2))
        clearances = np.minimum(clearances, self._clearances_of_masses(mass, lines, now, depths))
        tail, way = places[np.minimum(clearances, 0.9 * SIDEWAYS * size).argmax()]
        total = sum((force.vector for force in forces), np.zeros(3))
        return [
            Arrow(SUM, SUM_COLOR, tail, total, 0.8),
            Arrow("m a", INERTIA_COLOR, tail + SIDEWAYS / 2 * size * way, diagram.momentum_rate, 0.8),
        ]

    def draw(self, pen: Pen, now: Rows, layers: Set[str], depths: Depths) -> None:
        if not (masses := self._shown(layers)):
            return
        diagrams = free_bodies(self._system, now, masses)
        scale, named, of_masses = self._scale(diagrams, pen.size), set(), {}
        for mass, diagram in diagrams.items():
            arrows = of_masses[mass] = kept_apart(self._arrows(mass, diagram, now, depths), scale, depths.size)
            pair = self._sum_and_inertia(mass, diagrams, arrows, now, depths, scale)
            if diagram.momentum_rate.any():
                arrows += pair
            elif len(masses) <= MOST_NAMED:
                pen.label(f"sum on {mass}", pair[0].tail, SUM + " = m a = 0", SUM_COLOR, pair[1].tail - pair[0].tail)
        is_crowded = len(masses) > MOST_NAMED or any(map(_repeats_many_names, of_masses.values()))
        for mass, arrows in of_masses.items():
            counts = Counter[str]()
            for label, color, tail, vector, weight, *_ in arrows:
                counts[color] += 1
                key, text = f"{color} force {counts[color]} on {mass}", "" if is_crowded and label in named else label
                pen.flat_arrow(
                    key, text, tail, scale * vector, color, weight, self._marker(color) if is_crowded else None
                )
                if scale * math.hypot(*vector) > 1e-3 * pen.size:  # or else it is not drawn
                    named.add(label)

    def _marker(self, color: str) -> Marker | None:
        """The colours take markers in the order in which they first appear, and the first needs none."""
        return self._markers.setdefault(color, (None, *MARKERS)[len(self._markers) % (1 + len(MARKERS))])

    def heads(self, layers: Set[str], depths: Depths) -> list[Array]:
        """Where the ends of the arrows go in the first few cycles (n × 3)."""
        self._survey(masses := self._shown(layers))
        ends = []
        for moments in zip(*(self._surveyed[mass] for mass in masses), strict=True):
            diagrams = {mass: own for mass, (_, own) in zip(masses, moments, strict=True)}
            scale = self._scale(diagrams, depths.size)
            for mass, (now, diagram) in zip(masses, moments, strict=True):
                arrows = kept_apart(self._arrows(mass, diagram, now, depths), scale, depths.size)
                for arrow in (*arrows, *self._sum_and_inertia(mass, diagrams, arrows, now, depths, scale)):
                    ends += [arrow.tail, arrow.tail + scale * arrow.vector]
        return [np.array(ends)] if ends else []

    # Impacts

    def impact_events(self, layers: Set[str]) -> set[str]:
        """The events at which these layers may have an impulse to show."""
        contacts = self._description.contacts.values() if self._shown(layers) else ()
        return {contact.events["closes"] for contact in contacts if "closes" in contact.events}

    def draw_impulses(self, pen: Pen, impact: Happening, layers: Set[str], depths: Depths) -> None:
        """Each stays where the impact happened. They are drawn against the greatest momentum in the first cycles."""
        if not self._impact or self._impact[0] is not impact:
            self._impact = impact, impulses(self._system, impact.before, impact.after)
        masses = self._shown(layers)
        if not (shown := [one for one in self._impact[1] if one.mass in masses]):
            return
        usual = max(pilot(self._system)[f"{one.contact}_impulse"].max() for one in shown)
        scale = LONGEST_IMPULSE * pen.size / max(usual, *(math.hypot(*one.vector) for one in shown))
        for k, one in enumerate(shown):
            unit = Unit(self._system.columns[f"{one.contact}_impulse"].unit and "N s")
            # Translators: This is the impulse of a force at an impact, such as "impulse 0.5 N s". It is not a momentum.
            label = tr("impulse {size}", size=phrase(math.hypot(*one.vector), unit, 3)) if k < 2 * MOST_NAMED else ""
            tail = self._tail(one.mass, one, impact.before, depths)
            if one.mass not in self._description.bodies and math.hypot(*one.vector[:2]) < 0.2 * abs(one.vector[2]):
                tail = tail - [0.8 * SIDEWAYS * pen.size, 0, 0]  # the weight of a point that bounces would hide it
            marker = self._marker(IMPULSE_COLOR) if len(shown) > 2 * MOST_NAMED else None
            pen.flat_arrow(f"impulse {k}", label, tail, scale * one.vector, IMPULSE_COLOR, 2, marker)


def _repeats_many_names(arrows: Sequence[Arrow]) -> bool:
    return len(arrows) > max(MOST_NAMED_ARROWS, len({arrow.label for arrow in arrows}))


def _longest(diagram: FreeBody) -> float:
    return max(math.hypot(*vector) for vector in (diagram.momentum_rate, *(one.vector for one in diagram.forces)))
