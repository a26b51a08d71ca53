"""A typed system in three dimensions: a ball for each mass, and the parts that its file draws."""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from physics.model import Array, Rows
from physics.solver.scales import scales
from physics.typed import Typed
from physics.typed.algebra.terms import Term
from physics.typed.places import pulled, turning_rate, within_reach
from scenes.declare import Grip, Pen
from scenes.declare.outline import Surveyor, around
from scenes.declare.timing import pilot
from scenes.systems.typed.fitted import Fitted
from scenes.systems.typed.parts import SOLIDS, Part
from scenes.systems.typed.shapes import BALL, COLORS, Numbers, draw_shape, mesh_shares

ARROW = 0.5  # of the drawing's size: the longest arrow
FORCES, VELOCITIES = "constraint-forces", "velocities"


class Arrows(NamedTuple):
    label: str
    color: str
    column: str  # the name of a point's column, from the point's and the axis's


BUILT_IN = {
    FORCES: Arrows("constraint", "red", "constraint_{}_{}"),
    VELOCITIES: Arrows("v", "yellow", "{}_{}_dot"),
}


def position(rows: Rows, point: str, column: str = "{}_{}") -> Array:
    return np.array([rows[column.format(point, axis)] for axis in "xyz"])


def arrow_layer(part: Part) -> str:
    return f"{part.name}-arrow"


def _moments(rows: Rows, count: int) -> Iterator[Rows]:
    for index in np.unique(np.linspace(0, len(rows["t"]) - 1, count).astype(int)):
        yield {name: column.item(index) for name, column in rows.items()}


class Apparatus(Fitted):
    """A subclass for each kind of system gives its `parts`, and the colour of each point that is a body."""

    parts: ClassVar[Sequence[Part]]
    bodies: ClassVar[dict[str, str]]

    def __init__(self, system: Typed) -> None:
        super().__init__(system)
        self._rigid = [part for part in self.parts if not part.shares]
        self._terms = [term for part in self._rigid for terms in part.terms.values() for term in terms]
        self._still_paths: dict[str, Array] = {}
        self._longest: dict[str, float] = {}
        rows = pilot(system)
        paths = [self._path(part, now).T for part in self.parts if part.shares for now in _moments(rows, 12)]
        self.fit(np.vstack([self.places(rows), self.places(within_reach(system, rows)), *paths]))
        self.rate = min(turning_rate(system, rows), 30 * scales(system).rate)

    def fit(self, cloud: Array) -> None:
        super().fit(cloud)
        given = [
            abs(values[key]).max()
            for _, values in self._values(self.system.start)
            for key in ("radius", "size")
            if key in values
        ]
        at_rest = self.extent <= 1e-9 * abs(self.cloud).max()
        self.size = max([0.0 if at_rest else 0.6 * self.extent, *np.nan_to_num(given).tolist()]) or float(
            abs(self.cloud).max() or self.system.typical.max()
        )
        surveyor = Surveyor(self.size)
        for now in _moments(pilot(self.system), 16):
            self._draw_bodies(surveyor, now)
            for part, values in self._values(now):
                if part.kind != "arrow":
                    self._draw_part(surveyor, part, values)
        self._outline = np.vstack([surveyor.outline(), around(self.cloud, BALL * self.size)])
        self.floor = float(self._outline[:, 2].min())

    # Numbers

    def _values(self, rows: Rows) -> Iterator[tuple[Part, Numbers]]:
        """For one moment, a part that has no value is left out."""
        table, first = self.system.on(self._terms, rows), 0
        for part in self._rigid:
            values, start = {}, first
            for key, terms in part.terms.items():
                values[key], first = table[first : first + len(terms)], first + len(terms)
            if table.ndim > 1 or np.isfinite(table[start:first]).all():
                yield part, values

    def _path(self, part: Part, now: Rows) -> Array:
        if part.name in self._still_paths:
            return self._still_paths[part.name]
        shares = mesh_shares(len(part.shares))
        points = self.system.on(part.terms["at"], now, dict(zip(part.shares, shares, strict=True)))
        points[:, ~np.isfinite(points).all(axis=0) | np.isnan(shares).any(axis=0)] = np.nan
        if not any(term.depends_on(self.system.equations.inputs) for term in part.terms["at"]):
            self._still_paths[part.name] = points
        return points

    def places(self, rows: Rows) -> Array:
        ends = [values[key] for _, values in self._values(rows) for key in ("at", "to") if key in values]
        found = [*(position(rows, name) for name in self.bodies), *ends]
        return np.hstack([np.empty((3, 0)), *(place.reshape(3, -1) for place in found)]).T

    @cached_property
    def _radii(self) -> dict[str, float]:
        """As shares of the size. A point that has a part of its own has no ball."""
        particles = self.system.equations.particles
        masses = dict(zip(particles, self.system.at_start([p.mass for p in particles.values()]).tolist(), strict=True))
        heaviest, crowd = max(masses.values(), default=0) or 1, min(1, (3 / (len(self.bodies) or 1)) ** 0.4)
        clothed = {part.point for part in self.parts if part.kind in ("ball", *SOLIDS)}
        shares = {name: max(masses.get(name, heaviest) / heaviest, 0.3) ** (1 / 3) for name in self.bodies}
        return {name: BALL * crowd * share for name, share in shares.items() if name not in clothed}

    @cached_property
    def _turns(self) -> dict[str, int]:
        springs = ((part, values) for part, values in self._values(pilot(self.system)) if part.kind == "spring")
        lengths = {part.name: np.nan_to_num(np.linalg.norm(v["to"] - v["at"], axis=0)).mean() for part, v in springs}
        return {name: int(np.clip(16 * length / self.size, 6, 20)) for name, length in lengths.items()}

    @cached_property
    def _greatest(self) -> dict[str, float]:
        """Of each family of arrows, in the first few cycles."""
        rows = pilot(self.system)
        found = {part.name: values["vector"] for part, values in self._values(rows) if part.kind == "arrow"}
        rows = {**rows, **self.system.derive(rows)}
        for layer, arrows in BUILT_IN.items():
            found[layer] = np.hstack(
                [np.zeros((3, 1)), *(position(rows, name, arrows.column) for name in self._with(layer))]
            )
        return {name: float(np.linalg.norm(np.nan_to_num(vectors), axis=0).max()) for name, vectors in found.items()}

    def _with(self, layer: str) -> list[str]:
        return list(self.system.equations.particles if layer == FORCES else self.bodies)

    # Drawing

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        pen.floor(self.floor, 1.3 * max(float(np.hypot(*self._outline[:, :2].T).max()), self.size))
        self._draw_bodies(pen, now)
        for part, values in self._values(now):
            if part.kind != "arrow":
                self._draw_part(pen, part, values)
            elif arrow_layer(part) in layers:
                scale = 1 if part.is_true_length else self._scale(part.name, [values["vector"]])
                pen.arrow(
                    part.label or part.name,
                    values["at"],
                    scale * values["vector"],
                    part.color or "lime",
                    f"part {part.name}",
                )
        for part in self.parts:
            if part.shares:
                self._draw_path(pen, part, now)
        for layer in layers & BUILT_IN.keys():
            label, color, column = BUILT_IN[layer]
            vectors = {name: np.nan_to_num(position(now, name, column)) for name in self._with(layer)}
            scale = self._scale(layer, list(vectors.values()))
            for name, vector in vectors.items():
                pen.arrow(label, position(now, name) + self._lift, scale * vector, color, f"{layer} {name}")

    @property
    def _lift(self) -> Array:
        """Arrows stand in front of a flat apparatus, or a rod would hide its own tension."""
        is_flat = self.high[1] - self.low[1] < 1e-6 * self.size
        return np.array([0, -1.1 * BALL * self.size * is_flat, 0])

    def _scale(self, family: str, vectors: list[Array]) -> float:
        greatest = max([self._greatest.get(family, 0), *(float(np.linalg.norm(vector)) for vector in vectors)])
        return ARROW * self.size / greatest if greatest else 0.0

    def _draw_bodies(self, pen: Pen, now: Rows) -> None:
        for name, share in self._radii.items():
            pen.ball(name, position(now, name), share * self.size, self.bodies[name])

    def _draw_part(self, pen: Pen, part: Part, values: Numbers) -> None:
        own = self.bodies.get(part.point, "sky") if part.kind in ("ball", "box") else "brass"
        color, key = part.color or COLORS.get(part.kind, own), f"part {part.name}"
        draw_shape(pen, key, part.kind, values, color, self._turns.get(part.name, 10))
        if part.label:
            pen.label(key, (values["at"] + values.get("to", values["at"])) / 2, part.label, "text", (1, 0, 1))

    def _draw_path(self, pen: Pen, part: Part, now: Rows) -> None:
        points, is_mesh, key = self._path(part, now), part.kind == "surface", f"part {part.name}"
        given = np.nan_to_num(self.system.on(part.terms["radius"], now))[0] if "radius" in part.terms else 0
        pen.path(
            key,
            points,
            abs(given) or (0.003 if is_mesh else 0.012) * self.size,
            part.color or COLORS[part.kind],
            is_mesh,
        )
        if part.label and (known := points[:, np.isfinite(points[0])]).size:
            pen.label(key, known[:, -1], part.label, "text", (1, 0, 1))

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        for name in self.bodies:
            pen.ball(f"twin's {name}", position(now, name), 0.9 * self._radii.get(name, 0.6 * BALL) * self.size, "red")
        for part, values in self._values(now):
            if "to" in values:
                pen.guide(f"twin's part {part.name}", values["at"], values["to"], "red")

    def outline(self, layers: Set[str]) -> Array:
        """With room for the arrows that are on."""
        found, rows = [self._outline], pilot(self.system)
        for part, values in self._values(rows):
            if part.kind == "arrow" and arrow_layer(part) in layers:
                found.append((values["at"] + values["vector"] * (part.is_true_length or self._scale(part.name, []))).T)
        for layer in layers & BUILT_IN.keys():
            rows = {**rows, **self.system.derive(rows)}
            vectors = {name: position(rows, name, BUILT_IN[layer].column) for name in self._with(layer)}
            found += [(position(rows, name) + self._scale(layer, []) * vector).T for name, vector in vectors.items()]
        points = np.vstack(found)
        return around(points[np.isfinite(points).all(axis=1)], 0.03 * self.size * (len(found) > 1))

    # Dragging

    @cached_property
    def _movable(self) -> dict[str, list[Term]]:
        scope = self.system.equations.scope
        points = {name: [scope.values[f"{name}_{axis}"].term for axis in "xyz"] for name in scope.definition.points}
        return {name: at for name, at in points.items() if any(part.depends_on(scope.coordinates) for part in at)}

    def grips(self, now: Rows) -> list[Grip]:
        return [Grip(position(now, name), position(now, name)) for name in self._movable]

    def dragged(self, now: Rows, eye: Array, ray: Array, grip: int) -> dict[str, float]:
        names = self.system.equations.names
        q = pulled(self.system, list(self._movable.values())[grip], np.array([now[name] for name in names]), eye, ray)
        places = 4 - np.floor(np.log10(self.system.typical)).astype(int)
        return {
            name: round(value, digits) for name, value, digits in zip(names, q.tolist(), places.tolist(), strict=True)
        }
