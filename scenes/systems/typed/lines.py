"""The points of the parts that are made of many lines: a track, and the lines of a field."""

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from physics.typed.interface import evaluate
from scenes.declare import UP
from scenes.declare.picture.lines import joined
from scenes.systems.typed.parts import Part
from scenes.systems.typed.shapes import AWAY

MOST_SLEEPERS = 80
FIELD_STEPS = 40  # along a field line, each way from its seed
HEAD = 0.03  # the length of the arrowhead on a field line, as a fraction of the line's


def _unit(vectors: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(vectors / np.linalg.norm(vectors, axis=0))


def track(middle: Array, width: float) -> Array:
    """Two rails and their sleepers, about a centre line (3 × n). The sleepers are level, even in a loop."""
    middle = middle[:, np.isfinite(middle[0])]
    if middle.shape[1] < 2:
        return middle
    sides = _unit(np.cross(UP, (ahead := _unit(np.gradient(middle, axis=1))).T).T)
    if (
        not abs(ahead[2]).max() < 0.95
    ):  # where it is upright it has no left or right, so a loop keeps one side throughout
        narrowest = np.linalg.eigh(np.cov(middle[:2]) + 1e-12 * np.cov(middle[2]) * np.diag([1, 0]))[1][:, 0]
        sides = np.append(narrowest, 0)[:, None]
    left, right = (middle + sign * width / 2 * sides for sign in (1, -1))
    along = np.append(0, np.linalg.norm(np.diff(middle), axis=0).cumsum())
    places = np.linspace(0, along[-1], int(np.clip(along[-1] / (width or 1), 2, MOST_SLEEPERS)))
    ends = np.array([[np.interp(places, along, row) for row in rail] for rail in (left, right)])
    return joined([left, right, *ends.transpose(2, 1, 0)])


def field_lines(system: Typed, part: Part, seeds: Array, length: float) -> Array:
    """The lines of this length through the seeds (3 × n), each with an arrowhead there. They are traced by RK4."""
    start: Rows = system.start

    def direction(places: Array) -> Array:
        field = evaluate(system, part.expressions["vector"], {**start, **dict(zip("xyz", places, strict=True))})
        return _unit(field.reshape(3, -1))

    count, ahead = seeds.shape[1], np.broadcast_to(direction(seeds), seeds.shape)
    step, path = length / (2 * FIELD_STEPS) * np.repeat([1, -1], count), [np.hstack([seeds, seeds])]
    for _ in range(FIELD_STEPS):
        first = direction(path[-1])
        second = direction(path[-1] + step / 2 * first)
        third = direction(path[-1] + step / 2 * second)
        path.append(path[-1] + step / 6 * (first + 2 * second + 2 * third + direction(path[-1] + step * third)))
    across = _unit(np.where(abs(AWAY @ ahead) < 0.9, np.cross(AWAY, ahead.T).T, np.cross(UP, ahead.T).T))
    barbs = [seeds - HEAD * length * (ahead + side * across) for side in (0.4, -0.4)]
    heads = np.array([barbs[0], seeds, barbs[1]])
    return joined([*np.transpose(path, (2, 1, 0)), *heads.transpose(2, 1, 0)])
