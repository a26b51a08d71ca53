"""A rigid body in three dimensions, with the arrows and the constructions that explain its motion."""

import math
from collections.abc import Set
from functools import cached_property
from typing import Self

import numpy as np

from physics.analysis.theory import predictions
from physics.body import Body, bounds, theory
from physics.body.equations import omega
from physics.body.launches import starting_angles
from physics.model import Array, Rows, rotations
from physics.model.rotations import attitude, to_room
from physics.solver.scales import scales
from physics.translation import tr
from scenes.declare import ORIGIN, UP, Camera, Drawing, Grip, Pen, Placing
from scenes.declare.picture.drawing import draw_twin_axis, on_sphere
from scenes.declare.picture.lines import ball_of_lines, circle
from scenes.declare.picture.outline import UNIT_BALL, Profile, around, revolved
from scenes.declare.timing import pace_of
from scenes.declare.view import RIDE
from scenes.systems.body.solids import AXIS_COLORS, SUBSCRIPTS, SolidDrawing
from scenes.systems.body.sphere import AXIS_LENGTH, MomentumSphere

CAMERA = Camera(azimuth=math.radians(32), elevation=math.radians(20))  # it sees the positive end of each axis
# Lengths, over the body's greatest radius: of an axis, of the longest ω and L, and the radius of the invariable plane.
TIP, LONGEST_OMEGA, LONGEST_MOMENTUM, PLANE_RADIUS = 1.12, 1.28, 1.42, 1.0
WITH_OMEGA = frozenset({"angular-velocity", "cones", "poinsot"})  # the layers that draw ω
SHRUNK = 0.55  # the body's scale while a construction is drawn round it
BLURRED_SPIN, SLOWED_SPIN = 100.0, 3.0  # rad in a second on the screen: too fast to see, and what is shown in its place


def body_momentum(body: Body, rows: Rows) -> Array:
    """L on the body's axes, at one moment or at many."""
    return (omega(rows).T * body.moments).T


def marked_axis(body: Body) -> tuple[int, float]:
    """The index of the axis about which the body mainly spins at the start, and the sign of that spin."""
    spin = omega(body.start)
    index = int(abs(spin).argmax())
    return index, -1.0 if spin[index] < 0 else 1.0


def _body_scale(layers: Set[str]) -> float:
    return SHRUNK if layers & {"cones", "poinsot"} else 1.0


class BodyDrawing(Drawing[Body]):
    """The picture of a body as seen from the room, or with `riding` as seen from the body itself."""

    def __init__(self, body: Body, riding: bool = False) -> None:
        super().__init__(body)
        self._solid, self._riding = SolidDrawing(body), riding
        self.size = float(np.linalg.norm(self._solid.hull, axis=1).max())
        self._sweeps: dict[frozenset[str], Array] = {}
        beside = np.array([-math.sin(CAMERA.azimuth), math.cos(CAMERA.azimuth), 0])
        self.sphere = MomentumSphere(body, 2.9 * self.size * beside, TIP * self.size)
        self._marked_index, sense = marked_axis(body)
        self._marked_axis = sense * np.eye(3)[self._marked_index]

        # At the pace of a very slow wobble, such as the Earth's, the turning about L is shown slower throughout.
        self._turning, second = math.hypot(*body.steady_turn), pace_of(body).seconds
        is_blur = self._turning * second > BLURRED_SPIN and self._turning > 30 * scales(body).rate
        self.rate = SLOWED_SPIN / second if is_blur else self._turning
        self._lag = (self.rate / self._turning - 1) * body.steady_turn if is_blur else None

    @cached_property
    def _ridden(self) -> Self:
        return type(self)(self.system, riding=True)

    def viewed(self, layers: Set[str]) -> Self:
        return self._ridden if RIDE in layers else self

    # Orientations as they are drawn

    def axes(self, rows: Rows) -> Array:
        """The body's axes as the camera sees them, as the columns of a matrix, at one moment or at many."""
        if self._riding:
            return np.multiply.outer(np.eye(3), np.ones_like(rows["t"]))
        return self._attitude(rows)

    def _attitude(self, rows: Rows) -> Array:
        """The body's axes in the room, turned back by any lag that slows a blurred spin."""
        if self._lag is None:
            return attitude(rows)
        lag = rotations.matrix(rotations.about(self._lag.tolist(), rows["t"]))
        return np.einsum("ij...,jk...->ik...", lag, attitude(rows))

    def body_placing(self, now: Rows) -> Placing:
        return Placing(ORIGIN, self.axes(now))

    def room_placing(self, now: Rows) -> Placing:
        return Placing(ORIGIN, self._attitude(now).T if self._riding else np.eye(3))

    def in_room(self, rows: Rows, vector: Array) -> Array:
        """Convert a vector from the body's axes to the room's, wherever the camera is."""
        return to_room(self._attitude(rows), vector)

    # Points on the body's axes

    @property
    def marked_tip(self) -> Array:
        """The tip of the axis about which the body starts by spinning."""
        return TIP * self.size * self._marked_axis

    def omega_tip(self, rows: Rows) -> Array:
        return LONGEST_OMEGA * self.size * omega(rows) / (bounds.greatest_spin(self.system) or 1)

    def momentum_tip(self, rows: Rows) -> Array:
        length = TIP if self.system.torque else LONGEST_MOMENTUM  # on a pivot it points every way
        return length * self.size * body_momentum(self.system, rows) / (bounds.greatest_momentum(self.system) or 1)

    def momentum_on_sphere(self, rows: Rows) -> Array:
        """Where L is on the sphere that stands beside the body."""
        momentum = body_momentum(self.system, rows)
        return self.sphere.radius * momentum / np.maximum(np.linalg.norm(momentum, axis=0), 1e-200)

    @cached_property
    def _semi_axes(self) -> Array:
        """The semi-axes of Poinsot's ellipsoid, as fractions of the longest."""
        return np.sqrt(min(self.system.moments) / np.array(self.system.moments))

    def contact(self, rows: Rows) -> Array:
        """Where ω passes through Poinsot's ellipsoid, which is where that touches the invariable plane."""
        spin = omega(rows)
        return TIP * self.size * spin / np.maximum(np.linalg.norm(spin.T / self._semi_axes, axis=-1), 1e-200)

    # How long the constructions' trails are (s)

    def polhode_span(self) -> float:
        """The time for ω to go once round the polhode, within a limit."""
        period, most = predictions(self.system)["period"], 30 * pace_of(self.system).seconds
        if isinstance(period, float):
            return min(1.01 * period, most)
        return most / 6 if self.system.torque else most

    def turn_span(self) -> float:
        """The time for the body to turn once about L."""
        return 1.02 * math.tau / (self.rate or scales(self.system).rate)

    # Drawing

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        body, size, axes = self.system, self.size, self.axes(now)
        scale, floor = _body_scale(layers), self._floor(layers)
        centre = scale * axes @ body.centre
        if self._lag is not None and not self._riding:
            pen.slowed(self._turning, shown=self.rate)
        if not self._riding:
            pen.floor(floor, 1.7 * size)
        self._solid.draw(pen, Placing(centre, axes), scale)
        if body.centre.any():
            pen.ball("pivot", ORIGIN, 0.04 * size, "steel")
            pen.rod("arm", ORIGIN, centre, 0.02 * size, "steel")
            if not self._riding:
                pen.solid("base", "foot", floor * UP, 0.05 * size * UP, 0.17 * size, "stone")
                pen.solid("post", "post", floor * UP, -floor * UP, 0.025 * size, "smoke")
        if "axis-trail" in layers:
            pen.rod("axis", ORIGIN, axes @ self.marked_tip, 0.01 * size, "steel")
            pen.ball("tip", axes @ self.marked_tip, 0.035 * size, "sky")
        if "momentum" in layers:
            pen.arrow("L", ORIGIN, axes @ self.momentum_tip(now), "teal")
        if layers & WITH_OMEGA:
            pen.arrow("ω", ORIGIN, axes @ self.omega_tip(now), "orange")
        if "weight" in layers and body.torque:
            pen.arrow("m g", centre, -0.6 * size * self.room_placing(now).axes[:, 2], "violet")
        if "body-axes" in layers:
            for axis, color, number in zip(axes.T, AXIS_COLORS, SUBSCRIPTS, strict=True):
                pen.arrow(f"e{number}", ORIGIN, TIP * size * axis, color)
        if "poinsot" in layers:
            self._draw_poinsot(pen, now, axes)
        if "momentum-sphere" in layers:
            self.sphere.draw(pen, body_momentum(self.system, now))

    @cached_property
    def _ellipsoid(self) -> Array:
        """The lines of Poinsot's ellipsoid. They run round the axis that L circles, as the polhodes do."""
        return self._semi_axes[:, None] * np.roll(ball_of_lines(), self._marked_index + 1, axis=0)

    def _draw_poinsot(self, pen: Pen, now: Rows, axes: Array) -> None:
        """Draw the ellipsoid, and the plane that touches it where ω passes through it, at right angles to L."""
        radius, momentum = TIP * self.size, axes @ body_momentum(self.system, now)
        pen.cage("ellipsoid", self._ellipsoid, Placing(ORIGIN, axes), radius, "muted")
        if not (size := math.hypot(*momentum)):
            return
        normal, contact = momentum / size, axes @ self.contact(now)
        # Its name goes on the rim: at the top, or if the plane is nearly level, at the side.
        across = UP if abs(normal[2]) < 0.8 else -self.sphere.placing.origin
        across = across - (across @ normal) * normal
        across /= np.linalg.norm(across)
        plane = Placing((contact @ normal) * normal, np.column_stack([across, np.cross(normal, across), normal]))
        pen.cage("plane", circle(), plane, PLANE_RADIUS * self.size, "teal", swept=True)
        pen.ball("contact", contact, 0.035 * self.size, "text")
        name = tr("tangent plane") if self.system.torque else tr("invariable plane")
        pen.label("plane", plane.origin + PLANE_RADIUS * self.size * across, name, "teal", across)

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        """Draw the twin's marked axis. Seen from the body the two bodies coincide, so draw the twin's L instead."""
        end = self.momentum_tip(now) if self._riding else 1.05 * self.axes(now) @ self.marked_tip
        draw_twin_axis(pen, end, 0.008 * self.size)

    def draw_flash(self, pen: Pen, now: Rows) -> None:
        end = self.momentum_tip(now) if self._riding else self.axes(now) @ self.marked_tip
        draw_twin_axis(pen, end, 0.006 * self.size, "steel")

    def draw_cloud(self, pen: Pen, copies: Body, rows: Rows) -> None:
        tips = self.momentum_tip(rows) if self._riding else to_room(self.axes(rows), self.marked_tip)
        pen.cloud([tips], [(ORIGIN[:, None], tips)])

    # Framing

    def _extremes(self, layers: Set[str], rows: Rows) -> Array:
        """Points (n × 3), on the body's axes, that enclose all that is drawn at one moment."""
        parts = [_body_scale(layers) * self._solid.hull, self.marked_tip]
        if layers & {"momentum", "momentum-trail"}:
            parts.append(self.momentum_tip(rows))
        if layers & {*WITH_OMEGA, "omega-trail"}:
            parts.append(self.omega_tip(rows))
        if layers & {"body-axes", "axes-trails"}:
            parts.append(TIP * self.size * np.eye(3))
        if "poinsot" in layers:
            parts.append(TIP * self.size * UNIT_BALL * self._semi_axes)
        return np.vstack(parts)

    def _work_out_sweep(self, layers: Set[str]) -> Array:
        """Points that enclose all that will ever be drawn.

        A free body turns about L, which keeps to one orbit in the body. Any other body may turn every way.
        """
        body = self.system
        if self._riding or theory.why_not_free(body) or not self._turning:
            return self._whole_ball(layers)
        profile: Profile = []
        for spin in theory.exact(body).orbit(24).T:
            rows = dict(zip(("omega1", "omega2", "omega3"), spin, strict=True))
            points, pole = self._extremes(layers, rows), spin * body.moments / math.hypot(*body.momentum)
            profile += zip(np.linalg.norm(np.cross(points, pole), axis=1), points @ pole, strict=True)
            if "poinsot" in layers:
                profile.append((PLANE_RADIUS * self.size, self.contact(rows) @ pole))
        return revolved(profile) @ rotations.between(UP, body.steady_turn).T

    def _whole_ball(self, layers: Set[str]) -> Array:
        """Points that enclose all that is drawn, whichever way the body turns."""
        body, reaches = self.system, [TIP]
        if self._riding and layers & {"momentum", "momentum-trail"}:
            reaches.append(LONGEST_MOMENTUM)
        if layers & {*WITH_OMEGA, "omega-trail"}:
            reaches.append(LONGEST_OMEGA)
        if "poinsot" in layers:
            reaches.append(1.35 * TIP)
        if "weight" in layers:
            reaches.append(math.hypot(*body.centre) / self.size + 0.6)
        points = [max(reaches) * self.size * UNIT_BALL]
        if "momentum" in layers:
            points.append(self.axes(body.start) @ self.momentum_tip(body.start))
        return np.vstack(points)

    def _sweep(self, layers: Set[str]) -> Array:
        if (key := frozenset(layers)) not in self._sweeps:
            self._sweeps[key] = self._work_out_sweep(key)
        return self._sweeps[key]

    def _floor(self, layers: Set[str]) -> float:
        return float(self._sweep(layers)[:, 2].min()) - 0.12 * self.size

    def outline(self, layers: Set[str]) -> Array:
        parts = [around(self._sweep(layers), 0.06 * self.size, finely=True)]
        if not self._riding:
            parts.append(revolved([(0.3 * self.size, self._floor(layers))]))
        if "momentum-sphere" in layers:
            parts.append(self.sphere.placing.origin + (AXIS_LENGTH + 0.1) * self.sphere.radius * UNIT_BALL)
        return np.vstack(parts)

    # Dragging and clicking

    def grips(self, now: Rows) -> list[Grip]:
        tip = self.axes(now) @ self.marked_tip
        return [] if self._riding else [Grip(0.6 * tip, tip)]

    def dragged(self, now: Rows, eye: Array, ray: Array, grip: int) -> dict[str, float]:
        axes = self.axes(now)
        tip = axes @ self.marked_tip
        return starting_angles(rotations.between(tip, on_sphere(eye, ray, TIP * self.size, tip)) @ axes)

    def takes_clicks(self, layers: Set[str]) -> bool:
        return "momentum-sphere" in layers

    def clicked(self, eye: Array, ray: Array, layers: Set[str]) -> dict[str, float]:
        return self.sphere.clicked(eye, ray) if self.takes_clicks(layers) else {}
