"""How a cloud's copies differ: evenly in one parameter, or all over a patch of the phase plane."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ...model import Array, Rows, System
from ...model.capabilities import records
from ...model.doubts import collected
from ...solver.scales import scales
from ...translation import tr

PATCH = "phase-patch"
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
AREA_TOLERANCE = 0.003  # the most by which using only half of the rim's points may change the area, as a fraction


def _can_start(system: System, name: str, value: float) -> bool:
    """Whether the system can start with just this value of one parameter."""
    try:
        with collected():
            return bool(system.changed(**{name: value}).values[name] == value)
    except ValueError:
        return False


@lru_cache(maxsize=16)
def _has_free_rate(kind: type[System]) -> bool:
    """Whether a system with one coordinate can start at any rate. A constraint fixes that, but no contact does."""
    system, (_, rate) = kind(), kind.starts()
    return not system.mode().has_constraints or _can_start(system, rate, kind.parameter(rate).slider[1] * 0.9)


def _low_end(system: System, name: str, width: float) -> float:
    """The least value of a parameter in a cloud. The cloud is centred, unless a limit or a wall is in the way."""
    parameter, own = system.parameter(name), system.values[name]
    lows = [min(max(own - share * width, parameter.low), parameter.high - width) for share in (0.5, 0, 1)]
    fitting = (low for low in lows if all(_can_start(system, name, end) for end in (low, low + width)))
    return float(next(fitting, lows[0]))


def spreads(kind: type[System]) -> list[str]:
    """What a cloud can be spread over: any numerical parameter, with the initial conditions first.

    A system with one coordinate can also be spread over a patch of its phase plane.
    """
    starts = kind.starts()
    numbers = [name for name, parameter in kind.parameters().items() if not (parameter.choices or parameter.is_whole)]
    has_patch = len(starts) == 2 and f"p_{starts[0]}" in kind.columns and _has_free_rate(kind)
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
    """Evenly spaced values of one parameter, about the system's own."""
    parameter = system.parameter(name)
    if width > parameter.high - parameter.low:
        raise ValueError(
            tr("the cloud is wider than the whole range of {label}; choose a smaller width", label=parameter.label)
        )
    low = _low_end(system, name, width)
    return {name: np.linspace(low, low + width, count).clip(parameter.low, parameter.high)}


class Patch:
    """Copies that fill an ellipse about the start in the phase plane, to show Liouville's theorem.

    Half of the copies are on the rim, and give the area. The rest lie on a sunflower spiral. They are numbered from
    left to right.
    """

    def __init__(self, system: System, width: float, count: int) -> None:
        self._name, rate_name = system.starts()
        self._records = [name for name in records(system).discrete if name in system.columns]
        on_rim = count // 8 * 4
        inner = np.arange(count - on_rim)
        rim = np.exp(1j * math.tau * np.arange(on_rim) / max(on_rim, 1))
        points = np.append(rim, np.sqrt(inner / len(inner)) * np.exp(1j * GOLDEN_ANGLE * inner)) * width / 2
        order = points.real.argsort()
        self._rim = order.argsort()[:on_rim]  # the numbers of the copies on the rim, in order round it
        size, speed = _size(system, self._name), _size(system, rate_name)
        rate = speed / size if size and speed else scales(system).rate
        self.values = {
            self._name: _low_end(system, self._name, width) + width / 2 + points.real[order],
            rate_name: system.values[rate_name] + points.imag[order] * rate,
        }

    def is_split(self, rows: Rows) -> bool:
        """Whether some of the copies on the rim have had an event, such as an impact, that others have not."""
        return any(np.ptp(rows[name][self._rim]) > 0 for name in self._records if len(self._rim))

    def area(self, rows: Rows) -> float | None:
        """The patch's area in the plane of the coordinate and its momentum.

        This is None once the rim has been drawn out so far that its points no longer describe it, and while the
        patch `is_split`.
        """
        if len(self._rim) < 16 or self.is_split(rows):
            return None
        q, p = (rows[name][self._rim] - rows[name][self._rim[0]] for name in (self._name, f"p_{self._name}"))
        # The shoelace formula gives the area of the polygon through every point, every second and every fourth.
        # Its error goes as the square of a side, so Richardson extrapolation removes most of it.
        polygons = [float(q[::k] @ np.roll(p[::k], -1) - p[::k] @ np.roll(q[::k], -1)) / 2 for k in (1, 2, 4)]
        fine, coarse = ((4 * a - b) / 3 for a, b in pairwise(polygons))
        is_resolved = abs(fine - coarse) < AREA_TOLERANCE * fine and fine > 1e-9 * abs(q).max() * abs(p).max()
        return fine if is_resolved else None
