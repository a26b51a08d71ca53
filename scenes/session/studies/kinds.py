"""Defines the five kinds of study: a cloud, a motion's section, its fill, a bifurcation diagram and the exponent."""

import math
from contextlib import suppress
from functools import lru_cache

import numpy as np

from physics.analysis.chaos.cloud import Cloud, CloudSample
from physics.analysis.chaos.cut import Cut
from physics.analysis.chaos.lyapunov import USUAL_PHASE, Exponent, ExponentEstimator
from physics.analysis.chaos.orbits import SectionOfCopies, SectionOfRun
from physics.analysis.chaos.plane import Plane
from physics.analysis.chaos.spread import PATCH, Patch, line_of_copies
from physics.model import System, capabilities
from physics.model.doubts import collected
from physics.numerics.work import Work
from physics.solver.scales import scales
from physics.translation import tr
from scenes.declare.chaos import Spread
from scenes.declare.sections import Axis
from scenes.declare.view import USUAL_COPIES
from scenes.motion import Motion
from scenes.session.studies.study import Study

ORBITS, ORBIT_POINTS = 60, 200  # A fill has this many orbits, and this many points on each.
MANY = min(USUAL_COPIES, 400)  # A diagram has this many copies, and so has a fill that shows an attractor.
DIAGRAM_POINTS = 256  # Each copy in a diagram is followed for this many points.
SETTLED_POINTS = 48  # Only this many of the last points are shown, since the earlier ones are a transient.
TRANSIENT = 0.05  # This share of the exponent's run is left out.


class CloudStudy(Study):
    """Many copies of the system with nearly the same start, which move with the clock."""

    name = tr("cloud")

    def __init__(self, system: System, spread: Spread) -> None:
        super().__init__(system, spread)
        self.spread, self.t = spread, 0.0
        self.cloud: Cloud | None = None
        self.swarm: CloudSample | None = None  # These are the copies at `t`, the last moment that was wanted and ready.
        self._patch: Patch | None = None

    def work(self) -> Work[None]:
        over, width, count = self.spread
        if reason := self.system.unused().get(over):
            raise ValueError(tr("the cloud cannot spread over that: {reason}", reason=reason))
        self._patch = Patch(self.system, width, count) if over == PATCH else None
        values = self._patch.values if self._patch else line_of_copies(self.system, *self.spread)
        cloud = Cloud((yield from self.built(values)))
        self.cloud, self.swarm = cloud, cloud.at(0.0)
        self._first_area = self._patch and self._patch.area(self.swarm.rows)

    @property
    def area(self) -> float | None:
        """The area of a patch divided by its area at the start, for as long as that can be measured."""
        area = self.swarm and self._patch and self._patch.area(self.swarm.rows)
        return area / self._first_area if area and self._first_area else None

    @property
    def is_split(self) -> bool:
        """Whether some of a patch has had an impact, or another event, and the rest has not."""
        return bool(self.swarm and self._patch and self._patch.is_split(self.swarm.rows))

    def prepare(self, t: float, deadline: float) -> float:
        """Compute the cloud towards `t`, and return the time reached. A cloud that has failed holds nothing up."""
        self.advance(deadline)
        if self.cloud:
            return self.cloud.prepare(t, deadline)
        return 0.0 if self.busy else t

    def show(self, t: float, deadline: float) -> None:
        """Bring `swarm` to this time, or as near as the deadline allows."""
        if self.cloud and t != self.t:
            self.resume(self._catch_up())
        self._wanted, self._deadline = t, deadline
        self.advance(deadline)

    def _catch_up(self) -> Work[None]:
        assert self.cloud
        while (reached := self.cloud.prepare(self._wanted, self._deadline)) < self._wanted:
            yield reached / self._wanted
        self.swarm, self.t = self.cloud.at(self._wanted), self._wanted


class SectionStudy(Study):
    """The Poincaré section of one motion, whose points appear as the clock passes them."""

    name = tr("section")

    def __init__(self, motion: Motion, system: System, key: tuple[Cut, tuple[str, str]]) -> None:
        super().__init__(system, key)
        self._motion, self._wanted = motion, 0.0
        self.trace: SectionOfRun | None = None

    def work(self) -> Work[None]:
        cut, axes = self.key
        self.plane = Plane(self.system, cut, axes)
        copies = yield from self.built({})
        from_start = self.plane.contains_start and cut.may_hold_start(self.system)
        self.trace = SectionOfRun(self._motion.trajectory, copies, cut, axes, from_start)
        yield from self._catch_up()

    def _catch_up(self) -> Work[None]:
        assert self.trace
        while self.trace.reached < self._wanted:
            yield from self.trace.follow(self._wanted)

    def follow(self, t: float) -> None:
        """Ask for the points up to this time."""
        self._wanted = min(t, self._motion.end)
        if self.trace and t < self.trace.earliest:  # The points from that time have been dropped.
            self.trace = None
            self.resume(self.work())
        elif self.trace and self.trace.reached < self._wanted:
            self.resume(self._catch_up())


class OrbitsStudy(Study):
    """A study that takes the points of many orbits at a cut."""

    orbits: SectionOfCopies | None = None


class FillStudy(OrbitsStudy):
    """Other orbits that fill the Poincaré section around the motion's own."""

    # Translators: These are the other orbits that fill a Poincaré section.
    name = tr("fill")
    _held: dict[str, float] | None = None  # Every orbit has these values of the conserved quantities.

    def work(self) -> Work[None]:
        cut, axes = self.key
        plane = Plane(self.system, cut, axes)
        self._held = plane.shared_constants()
        has_attractor = plane.has_drag and bool(capabilities.drive_period(self.system))
        starts = yield from plane.spread_starts(MANY if has_attractor else ORBITS)
        copies = yield from self.built(starts)
        if has_attractor:
            self.orbits = SectionOfCopies(copies, cut, 2 * SETTLED_POINTS, SETTLED_POINTS)
        else:
            self.orbits = SectionOfCopies(copies, cut, ORBIT_POINTS, 0)
        yield from self.orbits.follow()

    def serves(self, system: System, key: object) -> bool:
        """A fill serves every start that has the same energy and conserved momenta."""
        if self.key != key or type(system) is not type(self.system) or self._held is None or self.problem:
            return super().serves(system, key)
        starts, sizes = system.starts(), capabilities.conserved(self.system)
        has_same_constants = all(
            value == self.system.values[name] for name, value in system.values.items() if name not in starts
        )
        return has_same_constants and all(
            math.isclose(system.start[name], value, abs_tol=1e-7 * sizes.get(name, sizes.get("energy", 0)))
            for name, value in self._held.items()
        )


@lru_cache(maxsize=4)
def _at_start_of_axis(system: System, across: Axis) -> System:
    """Return the system with the diagram's parameter at the start of its range, if that value is allowed."""
    assert across.ends
    with collected(), suppress(ValueError):
        return system.changed(**{across.name: across.ends[0]})
    return system


class DiagramStudy(OrbitsStudy):
    """A bifurcation diagram: the settled points of the section, against one parameter."""

    name = tr("bifurcation diagram")

    def work(self) -> Work[None]:
        cut, across = self.key
        if reason := self.system.unused().get(across.name):
            raise ValueError(tr("there can be no diagram against that: {reason}", reason=reason))
        low, high = across.ends
        copies = yield from self.built({across.name: np.linspace(low, high, MANY)})
        self.orbits = SectionOfCopies(copies, cut, DIAGRAM_POINTS, SETTLED_POINTS)
        yield from self.orbits.follow()

    def serves(self, system: System, key: object) -> bool:
        """A diagram serves every value of the parameter that it varies."""
        is_alike = self.key == key and type(system) is type(self.system)
        _, across = self.key
        return is_alike and _at_start_of_axis(system, across) == _at_start_of_axis(self.system, across)


class ExponentStudy(Study):
    """The largest Lyapunov exponent, whose estimate improves as the work goes on."""

    name = tr("Lyapunov exponent")
    exponent: Exponent | None = None  # This is the estimate so far.
    is_final = False

    def work(self) -> Work[None]:
        duration = USUAL_PHASE / scales(self.system).rate
        growth = ExponentEstimator(self.system, duration, TRANSIENT * duration)
        estimated_at = TRANSIENT  # The estimate is renewed after each twentieth of the run.
        for share in growth.work():
            if share > estimated_at + 0.05:
                self.exponent, estimated_at = growth.so_far(), share
            yield share
        self.exponent, self.is_final = growth.so_far(), True
