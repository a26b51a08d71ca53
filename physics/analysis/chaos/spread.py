"""How a cloud's copies differ: evenly in one parameter, or all over a patch of the phase plane."""

import math
from itertools import pairwise

import numpy as np

from ...model import Array, Rows, System
from ...solver.scales import scales

PATCH = "phase-patch"
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
DOUBTFUL = 0.003  # of the area: what halving the points of the patch's rim may change


def spreads(kind: type[System]) -> list[str]:
    """What a cloud can be spread over. There is a patch where there is one coordinate."""
    starts = kind.starts()
    numbers = [name for name, parameter in kind.parameters().items() if not parameter.choices]
    has_patch = len(starts) == 2 and f"p_{starts[0]}" in kind.columns
    return [*[PATCH] * has_patch, *sorted(numbers, key=lambda name: name not in starts)]


def widened(kind: type[System], over: str) -> str:
    """The parameter in which a cloud's width is measured."""
    return kind.starts()[0] if over == PATCH else over


def usual_width(system: System, over: str) -> float:
    """A patch must be seen from the first, and a line of copies should look like one."""
    parameter = system.parameter(widened(type(system), over))
    factor, (low, high) = parameter.shown_in.factor, parameter.slider
    if over == PATCH:
        width = 0.25 * scales(system).sizes[0] or 0.1 * (high - low)
    else:
        width = 1e-3 * (system.values[over] if parameter.log else high - low)
    return float(f"{width * factor:.1g}") / factor


def line(system: System, name: str, width: float, count: int) -> dict[str, Array]:
    """About the system's own value, unless that is near the end of what is allowed."""
    parameter = system.parameter(name)
    if width > parameter.high - parameter.low:
        raise ValueError(f"the cloud is wider than the whole range of {parameter.label}; choose a smaller width")
    low = min(max(system.values[name] - width / 2, parameter.low), parameter.high - width)
    return {name: np.linspace(low, low + width, count).clip(parameter.low, parameter.high)}


class Patch:
    """An ellipse about the start. Half of its copies are on its rim, and all are in order from left to right."""

    def __init__(self, system: System, width: float, count: int) -> None:
        self._name, rate_name = system.starts()
        on_rim = count // 8 * 4
        inner = np.arange(count - on_rim)
        rim = np.exp(1j * math.tau * np.arange(on_rim) / max(on_rim, 1))
        points = np.append(rim, np.sqrt(inner / len(inner)) * np.exp(1j * GOLDEN_ANGLE * inner)) * width / 2
        order = points.real.argsort()
        self._rim, (size, speed) = order.argsort()[:on_rim], scales(system).sizes[:2]
        rate = speed / size if size and speed else scales(system).rate
        self.values = {
            self._name: system.values[self._name] + points.real[order],
            rate_name: system.values[rate_name] + points.imag[order] * rate,
        }

    def area(self, rows: Rows) -> float | None:
        """In the plane of the coordinate and its momentum, unless the rim is drawn out too far for its points."""
        if len(self._rim) < 16:
            return None
        q, p = (rows[name][self._rim] - rows[name][self._rim[0]] for name in (self._name, f"p_{self._name}"))
        polygons = [float(q[::k] @ np.roll(p[::k], -1) - p[::k] @ np.roll(q[::k], -1)) / 2 for k in (1, 2, 4)]
        fine, coarse = ((4 * a - b) / 3 for a, b in pairwise(polygons))  # a polygon's error goes as its side squared
        is_resolved = abs(fine - coarse) < DOUBTFUL * fine and fine > 1e-9 * abs(q).max() * abs(p).max()
        return fine if is_resolved else None
