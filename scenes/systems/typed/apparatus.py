"""A typed system in three dimensions: a ball for each mass, and the parts that its file draws."""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from typing import ClassVar

import numpy as np

from physics.model import Array, Rows
from physics.solver.scales import scales
from physics.symbolic.algebra.terms import Term
from physics.typed import Typed
from physics.typed.dynamics.point_positions import pulled, turning_rate, within_reach
from scenes.declare import Grip, Pen
from scenes.declare.picture.outline import Surveyor, around
from scenes.declare.timing import pilot
from scenes.systems.typed.arrows import Arrows
from scenes.systems.typed.fitted import Fitted
from scenes.systems.typed.parts import SOLIDS, Part
from scenes.systems.typed.placing import Placing, position
from scenes.systems.typed.shapes import BALL, COLORS, draw_shape

BESIDE = np.array([1, 0, 1])  # the side on which a label goes


def _moments(rows: Rows, count: int) -> Iterator[Rows]:
    for index in np.unique(np.linspace(0, len(rows["t"]) - 1, count).astype(int)):
        yield {name: column.item(index) for name, column in rows.items()}


class Apparatus(Fitted):
    """A subclass for each kind of system gives its `parts`, and the colour of each point that is a body."""

    parts: ClassVar[Sequence[Part]]
    bodies: ClassVar[dict[str, str]]

    def __init__(self, system: Typed) -> None:
        super().__init__(system)
        self._placing, rows = Placing(system, self.parts), pilot(system)
        self._arrows = Arrows(system, self._placing, list(self.bodies))
        paths = [self._placing.path(part, now).T for part in self._placing.paths for now in _moments(rows, 12)]
        self.fit(np.vstack([self.places(rows), self.places(within_reach(system, rows)), *paths]))
        self.rate = min(turning_rate(system, rows), 30 * scales(system).rate)

    # Framing

    def places(self, rows: Rows) -> Array:
        ends = [values[key] for _, values in self._placing.values(rows) for key in ("at", "to") if key in values]
        found = [*(position(rows, name) for name in self.bodies), *ends]
        return np.hstack([np.empty((3, 0)), *(place.reshape(3, -1) for place in found)]).T

    def fit(self, cloud: Array) -> None:
        super().fit(cloud)
        at_start, distance = list(self._placing.values(self.system.start)), float(abs(self.cloud).max())
        given = [float(abs(values[key]).max()) for _, values in at_start for key in ("radius", "size") if key in values]
        spread = 0.6 * self.extent if self.extent > 1e-9 * distance else 0.0
        self.size = max([spread, *given]) or distance or float(self.system.typical.max())
        surveyor = Surveyor(self.size)
        for now in _moments(pilot(self.system), 16):
            self._draw_solids(surveyor, now)
        self._outline = np.vstack([surveyor.outline(), around(self.cloud, BALL * self.size)])
        self.floor = float(self._outline[:, 2].min())

    def outline(self, layers: Set[str]) -> Array:
        heads = self._arrows.heads(layers, self.size)
        points = np.vstack([self._outline, *heads])
        return around(points[np.isfinite(points).all(axis=1)], 0.03 * self.size if heads else 0)

    # Drawing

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
        """Of each spring, by its mean length."""
        springs = ((part, values) for part, values in self._placing.values(pilot(self.system)) if part.kind == "spring")
        lengths = {part.name: np.nan_to_num(np.linalg.norm(v["to"] - v["at"], axis=0)).mean() for part, v in springs}
        return {name: int(np.clip(16 * length / self.size, 6, 20)) for name, length in lengths.items()}

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        if self.has_floor:
            pen.floor(self.floor, 1.3 * max(float(np.hypot(*self._outline[:, :2].T).max()), self.size))
        self._draw_solids(pen, now)
        for part in self._placing.paths:
            self._draw_path(pen, part, now)
        is_flat = self.high[1] - self.low[1] < 1e-6 * self.size  # arrows then stand in front, or rods would hide them
        self._arrows.draw(pen, now, layers, np.array([0, -1.1 * BALL * self.size * is_flat, 0]))

    def _draw_solids(self, pen: Pen, now: Rows) -> None:
        for name, share in self._radii.items():
            pen.ball(name, position(now, name), share * self.size, self.bodies[name])
        for part, values in self._placing.values(now):
            if part.kind == "arrow":
                continue
            own = self.bodies.get(part.point, "sky") if part.kind in ("ball", "box") else "brass"
            color, key = part.color or COLORS.get(part.kind, own), f"part {part.name}"
            draw_shape(pen, key, part.kind, values, color, self._turns.get(part.name, 10))
            if part.label:
                middle = (values["at"] + values.get("to", values["at"])) / 2
                clear = abs(float(values["radius"][0])) if part.kind in ("ball", "sphere") else 0.0  # no label hides it
                pen.label(key, middle, part.label, "text", BESIDE * (1e-3 * clear or 1), clear)

    def _draw_path(self, pen: Pen, part: Part, now: Rows) -> None:
        points, is_mesh, key = self._placing.path(part, now), part.kind == "surface", f"part {part.name}"
        given = np.nan_to_num(self.system.on(part.terms["radius"], now))[0] if "radius" in part.terms else 0
        radius = abs(given) or (0.003 if is_mesh else 0.012) * self.size
        pen.path(key, points, radius, part.color or COLORS[part.kind], is_mesh)
        if part.label and (known := points[:, np.isfinite(points[0])]).size:
            pen.label(key, known[:, -1], part.label, "text", BESIDE)

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        for name in self.bodies:
            pen.ball(f"twin's {name}", position(now, name), 0.9 * self._radii.get(name, 0.6 * BALL) * self.size, "red")
        for part, values in self._placing.values(now):
            if "to" in values:
                pen.guide(f"twin's part {part.name}", values["at"], values["to"], "red")

    def draw_cloud(self, pen: Pen, copies: Typed, rows: Rows) -> None:
        """The bodies that can move, but of a chain only the last; or if there are none, the ends of the parts."""
        parts = [(part, values) for part, values in Placing(copies, self.parts).values(rows) if self._moves(part)]
        joints = [values["at"] for part, values in parts if part.kind in ("rod", "string")]
        bodies = [position(rows, name) for name in self.bodies if name in self._movable]
        ends = [body for body in bodies if not any(np.array_equal(body, at, equal_nan=True) for at in joints)]
        if dots := ends or bodies or [values.get("to", values["at"]) for _, values in parts]:
            pen.cloud(dots, [(values["at"], values["to"]) for _, values in parts if "to" in values])

    def _moves(self, part: Part) -> bool:
        terms = [term for key in ("at", "to") for term in part.terms.get(key, ())]
        return part.kind != "arrow" and any(term.depends_on(self.system.equations.scope.coordinates) for term in terms)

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
        lowest = [p.slider[0] if (p := self.system.declared[name]).log else -np.inf for name in names]  # as a radius is
        q = np.maximum(q, lowest)
        places = 4 - np.floor(np.log10(self.system.typical)).astype(int)
        return {
            name: round(value, digits) for name, value, digits in zip(names, q.tolist(), places.tolist(), strict=True)
        }
