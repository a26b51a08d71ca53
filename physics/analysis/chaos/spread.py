"""How a cloud's copies differ: evenly in one parameter, or all over a patch of the phase plane."""

import math
from itertools import pairwise

import numpy as np

from ...model import Array, Rows, System
from ...solver.scales import scales

PATCH = "phase-patch"
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
AREA_TOLERANCE = 0.003  # the most by which using only half of the rim's points may change the area, as a fraction


def spreads(kind: type[System]) -> list[str]:
    """What a cloud can be spread over: any numerical parameter, with the initial conditions first.

    A system with one coordinate can also be spread over a patch of its phase plane.
    """
    starts = kind.starts()
    numbers = [name for name, parameter in kind.parameters().items() if not (parameter.choices or parameter.is_size)]
    has_patch = len(starts) == 2 and f"p_{starts[0]}" in kind.columns and not kind().mode().has_constraints
    numbers.sort(key=lambda name: name not in starts)
    return [PATCH, *numbers] if has_patch else numbers


def width_parameter(kind: type[System], over: str) -> str:
    """The parameter in which a cloud's width is measured."""
    return kind.starts()[0] if over == PATCH else over


def _size(system: System, component: str) -> float:
    """The typical size of one component of the state."""
    return float(scales(system).sizes[system.state_names.index(component)])


def usual_width(system: System, over: str) -> float:
    """A cloud's default width. A patch must be large enough to see, and a line of copies should start as one."""
    parameter = system.parameter(width_parameter(type(system), over))
    factor, (low, high) = parameter.shown_in.factor, parameter.slider
    if over == PATCH:
        width = 0.25 * _size(system, system.starts()[0]) or 0.1 * (high - low)
    else:
        width = 1e-3 * (system.values[over] if parameter.log else high - low)
    return float(f"{width * factor:.1g}") / factor


def line_of_copies(system: System, name: str, width: float, count: int) -> dict[str, Array]:
    """Evenly spaced values of one parameter, centred on the system's own unless that would pass a limit."""
    parameter = system.parameter(name)
    if width > parameter.high - parameter.low:
        raise ValueError(f"the cloud is wider than the whole range of {parameter.label}; choose a smaller width")
    low = min(max(system.values[name] - width / 2, parameter.low), parameter.high - width)
    return {name: np.linspace(low, low + width, count).clip(parameter.low, parameter.high)}


class Patch:
    """Copies that fill an ellipse about the start in the phase plane, to show Liouville's theorem.

    Half of the copies are on the rim, and give the area. The rest lie on a sunflower spiral. They are numbered from
    left to right.
    """

    def __init__(self, system: System, width: float, count: int) -> None:
        self._name, rate_name = system.starts()
        on_rim = count // 8 * 4
        inner = np.arange(count - on_rim)
        rim = np.exp(1j * math.tau * np.arange(on_rim) / max(on_rim, 1))
        points = np.append(rim, np.sqrt(inner / len(inner)) * np.exp(1j * GOLDEN_ANGLE * inner)) * width / 2
        order = points.real.argsort()
        self._rim = order.argsort()[:on_rim]  # the numbers of the copies on the rim, in order round it
        size, speed = _size(system, self._name), _size(system, rate_name)
        rate = speed / size if size and speed else scales(system).rate
        self.values = {
            self._name: system.values[self._name] + points.real[order],
            rate_name: system.values[rate_name] + points.imag[order] * rate,
        }

    def area(self, rows: Rows) -> float | None:
        """The patch's area in the plane of the coordinate and its momentum.

        This is None once the rim has been drawn out so far that its points no longer describe it.
        """
        if len(self._rim) < 16:
            return None
        q, p = (rows[name][self._rim] - rows[name][self._rim[0]] for name in (self._name, f"p_{self._name}"))
        # The shoelace formula gives the area of the polygon through every point, every second and every fourth.
        # Its error goes as the square of a side, so Richardson extrapolation removes most of it.
        polygons = [float(q[::k] @ np.roll(p[::k], -1) - p[::k] @ np.roll(q[::k], -1)) / 2 for k in (1, 2, 4)]
        fine, coarse = ((4 * a - b) / 3 for a, b in pairwise(polygons))
        is_resolved = abs(fine - coarse) < AREA_TOLERANCE * fine and fine > 1e-9 * abs(q).max() * abs(p).max()
        return fine if is_resolved else None
