"""The five kinds of study: a cloud, a motion's section, its fill, a bifurcation diagram and the exponent."""

import math
from contextlib import suppress
from functools import lru_cache

import numpy as np

from physics.analysis.chaos.cloud import Cloud, Swarm
from physics.analysis.chaos.cut import Cut
from physics.analysis.chaos.lyapunov import USUAL_PHASE, Exponent, Growth
from physics.analysis.chaos.orbits import Orbits, Trace
from physics.analysis.chaos.plane import Plane
from physics.analysis.chaos.spread import PATCH, Patch, line
from physics.model import System, capabilities
from physics.model.doubts import collected
from physics.numerics.work import Work
from physics.solver.scales import scales
from scenes.declare.chaos import Spread
from scenes.declare.sections import Axis
from scenes.declare.view import USUAL_COPIES
from scenes.motion import Motion
from scenes.session.studies.study import Study

ORBITS, ORBIT_POINTS = 60, 200  # of a fill
MANY = min(USUAL_COPIES, 400)  # copies for a diagram, or for an attractor
DIAGRAM_POINTS, SETTLED_POINTS = 256, 48  # that each is followed for, and the last of those, which are shown
TRANSIENT = 0.05  # the share of the exponent's run that is left out


class CloudStudy(Study):
    name = "cloud"

    def __init__(self, system: System, spread: Spread) -> None:
        super().__init__(system, spread)
        self.spread, self.t = spread, 0.0
        self.cloud: Cloud | None = None
        self.swarm: Swarm | None = None  # at `t`, the last moment that was wanted and ready
        self._patch: Patch | None = None

    def work(self) -> Work[None]:
        over, width, count = self.spread
        if reason := self.system.unused().get(over):
            raise ValueError(f"the cloud cannot spread over that: {reason}")
        self._patch = Patch(self.system, width, count) if over == PATCH else None
        cloud = Cloud((yield from self.built(self._patch.values if self._patch else line(self.system, *self.spread))))
        self.cloud, self.swarm = cloud, cloud.at(0.0)
        self._first_area = self._patch and self._patch.area(self.swarm.rows)

    @property
    def area(self) -> float | None:
        """A patch's, over that at the start, while it can be measured."""
        area = self.swarm and self._patch and self._patch.area(self.swarm.rows)
        return area / self._first_area if area and self._first_area else None

    def prepare(self, t: float, deadline: float) -> float:
        """As `Cloud.prepare`. One that cannot be had holds nothing up."""
        self.advance(deadline)
        return self.cloud.prepare(t, deadline) if self.cloud else 0.0 if self.busy else t

    def show(self, t: float, deadline: float) -> None:
        if self.cloud and t != self.t:
            self.resume(self._going())
        self._wanted, self._deadline = t, deadline
        self.advance(deadline)

    def _going(self) -> Work[None]:
        assert self.cloud
        while (reached := self.cloud.prepare(self._wanted, self._deadline)) < self._wanted:
            yield reached / self._wanted
        self.swarm, self.t = self.cloud.at(self._wanted), self._wanted


class SectionStudy(Study):
    name = "section"

    def __init__(self, motion: Motion, system: System, key: tuple[Cut, tuple[str, str]]) -> None:
        super().__init__(system, key)
        self._motion, self._wanted = motion, 0.0
        self.trace: Trace | None = None

    def work(self) -> Work[None]:
        cut, axes = self.key
        self.plane = Plane(self.system, cut, axes)
        self.trace = Trace(self._motion.trajectory, (yield from self.built({})), cut, axes, self.plane.holds_start)
        yield from self._following()

    def _following(self) -> Work[None]:
        assert self.trace
        while self.trace.reached < self._wanted:
            yield from self.trace.follow(self._wanted)

    def follow(self, t: float) -> None:
        self._wanted = min(t, self._motion.end)
        if self.trace and t < self.trace.earliest:  # those points have been dropped
            self.trace = None
            self.resume(self.work())
        elif self.trace and self.trace.reached < self._wanted:
            self.resume(self._following())


class Many(Study):
    orbits: Orbits | None = None


class FillStudy(Many):
    name = "fill"
    _held: dict[str, float] | None = None

    def work(self) -> Work[None]:
        cut, axes = self.key
        plane = Plane(self.system, cut, axes)
        self._held = plane.held()
        attracts = plane.has_drag and bool(capabilities.drive_period(self.system))
        copies = yield from self.built((yield from plane.seeds(MANY if attracts else ORBITS)))
        self.orbits = Orbits(copies, cut, *(2 * SETTLED_POINTS, SETTLED_POINTS) if attracts else (ORBIT_POINTS, 0))
        yield from self.orbits.follow()

    def serves(self, system: System, key: object) -> bool:
        """It does for any start with the same energy."""
        if self.key != key or type(system) is not type(self.system) or self._held is None or self.problem:
            return super().serves(system, key)
        starts, sizes = system.starts(), capabilities.conserved(self.system)
        same = all(value == self.system.values[name] for name, value in system.values.items() if name not in starts)
        return same and all(
            math.isclose(system.start[name], value, abs_tol=1e-7 * sizes.get(name, sizes.get("energy", 0)))
            for name, value in self._held.items()
        )


@lru_cache(maxsize=4)
def _at_first(system: System, across: Axis) -> System:
    assert across.ends
    with collected(), suppress(ValueError):
        return system.changed(**{across.name: across.ends[0]})
    return system


class DiagramStudy(Many):
    name = "bifurcation diagram"

    def work(self) -> Work[None]:
        cut, across = self.key
        if reason := self.system.unused().get(across.name):
            raise ValueError(f"there can be no diagram against that: {reason}")
        low, high = across.ends
        copies = yield from self.built({across.name: np.linspace(low, high, MANY)})
        self.orbits = Orbits(copies, cut, DIAGRAM_POINTS, SETTLED_POINTS)
        yield from self.orbits.follow()

    def serves(self, system: System, key: object) -> bool:
        """It does for any value of what it varies."""
        is_alike = self.key == key and type(system) is type(self.system)
        return is_alike and _at_first(system, self.key[1]) == _at_first(self.system, self.key[1])


class ExponentStudy(Study):
    name = "Lyapunov exponent"
    exponent: Exponent | None = None  # as far as it is known
    is_final = False

    def work(self) -> Work[None]:
        duration = USUAL_PHASE / scales(self.system).rate
        growth, told = Growth(self.system, duration, TRANSIENT * duration), TRANSIENT
        for share in growth.work():
            if share > told + 0.05:
                self.exponent, told = growth.so_far(), share
            yield share
        self.exponent, self.is_final = growth.so_far(), True
