"""Draws the parts that a typed system's `draw` table names, all but its arrows."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from physics.typed.interface import describe, evaluate, position
from scenes.declare import UP, Pen
from scenes.declare.timing import pilot
from scenes.systems.typed import fittings
from scenes.systems.typed.colors import chosen_colors
from scenes.systems.typed.geometry import PartGeometry
from scenes.systems.typed.parts import MARKS, SOLIDS, Part
from scenes.systems.typed.shapes import BALL, STRING, USUAL_COLORS, PartValues, draw_shape, number

MOST_SINGLE_STRINGS = 4
LABEL_SIDE = np.array([1, 0, 1])  # a label goes above and to the right of its part
ARC = 0.36  # the radius of an arc, as a fraction of the drawing's size, unless its arm is too short for that
_PATH_RADII = {"curve": 0.012, "track": 0.006, "surface": 0.003, "field": 0.004}  # in the same way


class DrawnParts:
    """Some parts of one system's drawing."""

    def __init__(self, system: Typed, parts: Sequence[Part], mass_colors: Mapping[str, str]) -> None:
        self._system, self._mass_colors, self._bodies = system, mass_colors, describe(type(system)).bodies
        self._marks = PartGeometry(system, [part for part in parts if part.kind in MARKS])
        parts = [part for part in parts if part.kind not in ("arrow", *MARKS)]
        # Many plain strings are quicker to draw as one curve for each colour.
        strings = [part for part in parts if part.kind == "string" and part.is_plain]
        by_color: dict[str, list[Part]] = {}
        for part in strings if len(strings) > MOST_SINGLE_STRINGS else ():
            by_color.setdefault(self._color(part), []).append(part)
        bundled = {part.name for own in by_color.values() for part in own}
        self._bundles = {color: PartGeometry(system, own) for color, own in by_color.items()}
        self.single = PartGeometry(system, [part for part in parts if part.name not in bundled])
        self._turns: dict[tuple[str, float], int] = {}

    def _color(self, part: Part) -> str:
        if part.kind in SOLIDS and not part.color and part.point in (chosen := chosen_colors(type(self._system))):
            return chosen[part.point]
        if part.kind == "ball" or (part.kind == "box" and not self._bodies):
            return part.color or self._mass_colors.get(part.point, "sky")
        if part.color or part.kind in USUAL_COLORS:
            return part.color or USUAL_COLORS[part.kind]
        if self._bodies:  # it stands for a mass, or else is the scenery against which they move
            return self._mass_colors.get(part.point, "stone")
        return "stone" if part.is_fixed else "brass"

    def _turns_of(self, spring: Part, size: float) -> int:
        """The number of turns in a spring, which follows its mean length."""
        if (spring.name, size) not in self._turns:
            ((_, values),) = PartGeometry(self._system, [spring]).values(pilot(self._system))
            length = np.nan_to_num(np.linalg.norm(values["to"] - values["at"], axis=0)).mean()
            self._turns[spring.name, size] = int(np.clip(16 * length / size, 6, 20))
        return self._turns[spring.name, size]

    @cached_property
    def _mean_places(self) -> Array:
        """The middle of where each mass goes (n × 3), which tells a wall which way to face."""
        places = [np.nanmean(position(pilot(self._system), name), axis=1) for name in self._mass_colors]
        return np.array(places) if places else np.zeros((1, 3))

    def draw_solids(self, pen: Pen, now: Rows, only: Callable[[Part], bool] | None = None) -> None:
        """Draw all but the curves and the marks. `only` chooses among those that are drawn one by one."""
        for color, strings in self._bundles.items():
            ends = strings.ends(now)
            gaps = np.full((len(ends), 1, 3), np.nan)
            pen.path(f"{color} strings", np.hstack([ends, gaps]).reshape(-1, 3).T, STRING * pen.size, color)
        for part, values in self.single.values(now):
            if only and not only(part):
                continue
            key = f"part {part.name}"
            if part.kind == "tag":
                radius = abs(number(values, "radius", BALL * pen.size))
                color = part.color or self._mass_colors.get(part.point, "text")
                pen.label(key, values["at"], part.label, color, 1e-3 * (radius or 1) * UP, radius)
                continue
            self._draw_solid(pen, key, part, values)
            if part.label:
                middle = values.get("centre", (values["at"] + values.get("to", values["at"])) / 2)
                is_round = part.kind in ("ball", "sphere", "pulley")
                clearance = abs(number(values, "radius", 0)) if is_round else 0.0  # so that the label does not hide it
                pen.label(key, middle, part.label, "text", LABEL_SIDE * (1e-3 * clearance or 1), clearance)

    def _draw_solid(self, pen: Pen, key: str, part: Part, values: PartValues) -> None:
        color = self._color(part)
        if part.kind == "slope":
            fittings.draw_slope(pen, key, values, color)
        elif part.kind == "wall":
            fittings.draw_wall(pen, key, values, color, self._mean_places)
        elif part.kind == "pulley":
            fittings.draw_pulley(pen, key, values, color, has_wheel=part.point not in self._bodies)
        elif part.kind == "exhaust":
            fittings.draw_exhaust(pen, key, values, color)
        elif part.kind == "string" and ("length" in values or not part.is_framed):
            points = fittings.hanging(values["at"], values["to"], number(values, "length", 0))
            pen.path(key, points, abs(number(values, "radius", STRING * pen.size)), color)
        else:
            turns = self._turns_of(part, pen.size) if part.kind == "spring" else 0
            draw_shape(pen, key, part.kind, values, color, turns, part.kind in SOLIDS and part.can_turn)

    def draw_paths(self, pen: Pen, now: Rows) -> None:
        for part in self.single.paths:
            points, key = self.single.path(part, now), f"part {part.name}"
            radius = _PATH_RADII[part.kind] * pen.size
            if "radius" in part.expressions:
                radius = abs(np.nan_to_num(evaluate(self._system, part.expressions["radius"], now))[0]) or radius
            pen.path(key, points, radius, self._color(part), is_mesh=part.kind in ("surface", "field"))
            if part.label and (known := points[:, np.isfinite(points[0])]).size:
                end = known[:, known[0].argmax() if part.kind in ("field", "track") else -1]
                pen.label(key, end, part.label, "text", LABEL_SIDE)

    def draw_marks(self, pen: Pen, now: Rows) -> None:
        """Draw the arcs and the dimension lines, which name the coordinates."""
        for part, values in self._marks.values(now):
            key, at, to = f"part {part.name}", values["at"], values["to"]
            if part.kind == "dimension":
                pen.dimension(key, part.label, at, to, values.get("offset", np.zeros(3)), part.color)
            else:
                radius = abs(number(values, "radius", min(ARC * pen.size, 0.7 * math.dist(at, to))))
                pen.angle(key, part.label, at, values["from"], to - at, radius, part.color, values.get("axis"))
