"""The spinning top. Run this file to show it."""

import math
import sys
from collections.abc import Set
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

if not __package__:  # run as a file, so the project's root takes this folder's place
    sys.path[0] = str(Path(__file__).resolve().parents[1])

import numpy as np

from physics import Top
from physics.step import Array
from physics.theory import top as theory
from scenes.stage.plots import (
    ENERGY_PLOT,
    ENERGY_READOUTS,
    SEPARATION_PLOT,
    TIME,
    Plot,
    Quantity,
    Rows,
    Well,
    column,
    error_plot,
    well,
    well_plot,
)
from scenes.stage.scene import ORIGIN, UP, Camera, Layer, Scene, Trail, position, revolved, shared_layers

if TYPE_CHECKING:
    from scenes.stage.pen import Pen

THETA, THETA_DOT = column(Top, "theta", "θ", "sky"), column(Top, "theta_dot", "θ̇", "sky")
PHI, PHI_DOT = column(Top, "phi", "φ", "pink"), column(Top, "phi_dot", "φ̇", "pink", "Precession")
PSI, PSI_DOT = column(Top, "psi", "ψ", "orange"), column(Top, "psi_dot", "ψ̇", "orange", "Spin")
X, Y, Z = column(Top, "x", "x", "blue"), column(Top, "y", "y", "brown"), column(Top, "z", "z", "lime")
P_PHI = column(Top, "p_phi", "p_{φ}", "teal", "Momentum")
P_PSI = column(Top, "p_psi", "p_{ψ}", "orange", "Momentum")
GYROSCOPIC = Quantity("m g d / I₃ψ̇", "", "rad/s", "pink", lambda scene, now: scene.gyroscopic(now))
MEASURED = Quantity("Measured mean", "φ̇", "rad/s", "pink", lambda scene, _: scene.measured.get("mean_precession"))
OFF_EXACT = (
    Quantity("", "Δθ", "10⁻¹² rad", "sky", lambda scene, rows: 1e12 * scene.off_exact(rows)[0]),
    Quantity("", "sin θ Δφ", "10⁻¹² rad", "pink", lambda scene, rows: 1e12 * scene.off_exact(rows)[1]),
)


def direction(rows: Rows) -> Array:
    sin = np.sin(rows["theta"])
    return np.array([sin * np.cos(rows["phi"]), sin * np.sin(rows["phi"]), np.cos(rows["theta"])])


def phi_with_gaps(_: Any, rows: Rows) -> Array:
    """In degrees. A line across its jump at the vertical would look like precession."""
    jumps = (np.abs(np.diff(rows["phi"], append=rows["phi"][-1])) > 2.5) & (np.sin(rows["theta"]) < 0.3)
    return np.where(jumps, np.nan, np.degrees(rows["phi"]))


class TopScene(Scene[Top]):
    kind = Top
    title = "Spinning top"
    main = ("spin", "theta0", "phi_dot0", "distance")
    camera = Camera(math.radians(-70), math.radians(22))
    readouts = (THETA, PHI_DOT, PSI_DOT, GYROSCOPIC, MEASURED, *ENERGY_READOUTS, P_PHI, P_PSI)
    separation: ClassVar = {"theta": 1, "phi": 1, "theta_dot": 0.1, "phi_dot": 0.1}
    trails = (Trail("tip-trail", lambda scene, rows: scene.tip * direction(rows)), Trail("centre-trail", position))
    layers: ClassVar = {
        "tip-trail": Layer("Tip of the axis", "Trails", "sky", on=True),
        "centre-trail": Layer("Centre of mass", "Trails", "green"),
        "momentum": Layer("Angular momentum L", "Arrows", "teal"),
        "angular-velocity": Layer("Angular velocity ω", "Arrows", "orange"),
        "torque": Layer("Gravity's torque τ", "Arrows", "pink"),
        "weight": Layer("Weight m g", "Arrows", "violet"),
        "body-axes": Layer("Body axes", "Arrows"),
        "tilt-circles": Layer("Predicted tilt circles", "View", "sky"),
        **shared_layers("Ride with the precession"),
    }
    plots: ClassVar = {
        "tilt": Plot("Tilt and precession", TIME, (THETA, PHI_DOT), span=lambda scene: scene.few_nutations),
        "path": Plot("Centre of mass from above", X, (Y._replace(color="green"),), equal=True),
        "phi-psi": Plot("φ against ψ", PSI, (PHI._replace(value=phi_with_gaps),)),
        "xyz": Plot("x, y and z", TIME, (X, Y, Z)),
        "phase": Plot("Tilt rate against tilt", THETA, (THETA_DOT,)),
        "energies": ENERGY_PLOT,
        "potential": well_plot(THETA),
        "error": error_plot(("p_phi", P_PHI), ("p_psi", P_PSI)),
        "exact": Plot(
            "Distance from closed form",
            TIME,
            OFF_EXACT,
            obstacle=lambda scene: "There is no closed form with drag." if scene.system.drag else "",
        ),
        "separation": SEPARATION_PLOT,
    }

    @cached_property
    def body(self) -> tuple[float, float]:
        """The cone's height and the greatest radius (m). Custom moments are drawn as the disk with that I₃."""
        top = self.system
        radius = math.sqrt(2 * top.axial_inertia / top.mass) if top.shape == "custom" else top.radius
        return top.distance * (4 / 3 if top.shape == "cone" else 1), radius

    @cached_property
    def size(self) -> float:
        return max(self.body)

    @cached_property
    def tip(self) -> float:
        return self.face + 0.55 * self.size

    @cached_property
    def face(self) -> float:
        """How far along the axis the body reaches (m)."""
        height, radius = self.body
        return height + radius * (self.system.shape == "sphere")

    @cached_property
    def tilts(self) -> tuple[float, float]:
        """The range of θ. With drag the top may end up anywhere."""
        low, high = self.predicted["theta_min"], self.predicted["theta_max"]
        return (low, high) if isinstance(low, float) and isinstance(high, float) else (0, math.pi)

    @cached_property
    def precession(self) -> float | None:
        rate = self.predicted["mean_precession"]
        return rate if isinstance(rate, float) else None

    @cached_property
    def durations(self) -> tuple[float, float]:
        turn = math.tau / abs(self.precession) if self.precession else 3.0
        return min(max(1.15 * turn, 1), 30), 20 if self.system.drag else min(max(round(1.1 * turn), 4), 20)

    @cached_property
    def few_nutations(self) -> float:
        """The graphs' time (s), cut short if the nutations in it would run together."""
        period = self.predicted["nutation_period"]
        return min(self.durations[1], 12 * period) if isinstance(period, float) else self.durations[1]

    def _sweep(self, along: float, across: float = 0, spread: float = 0) -> list[tuple[float, float]]:
        """The radii and heights that a circle about the axis reaches, if it may also lean by `spread` (rad)."""
        low, high = max(self.tilts[0] - spread, 0), min(self.tilts[1] + spread, math.pi)
        tilt, turn = np.meshgrid(np.linspace(low, high, 17), np.linspace(0, math.pi, 9 if across else 1))
        down, sideways = across * np.cos(turn), across * np.sin(turn)
        radii = np.hypot(along * np.sin(tilt) + down * np.cos(tilt), sideways)
        return list(
            zip(radii.ravel().tolist(), (along * np.cos(tilt) - down * np.sin(tilt)).ravel().tolist(), strict=True)
        )

    @cached_property
    def profile(self) -> list[tuple[float, float]]:
        height, radius = self.body
        faces = [self._sweep(height + side * 0.08 * radius, 1.1 * radius) for side in (-1, 1)]
        if self.system.shape == "sphere":
            latitudes = np.linspace(0, math.pi, 9)
            faces = [self._sweep(height + 1.03 * radius * math.cos(a), 1.03 * radius * math.sin(a)) for a in latitudes]
        return self._sweep(1.06 * self.tip) + [point for face in faces for point in face]

    @cached_property
    def heights(self) -> tuple[float, float]:
        """The floor, which stays clear of the motion, and the top of the vertical reference (m)."""
        reached = [z for _, z in self.profile]
        return min(min(reached) - 0.08 * self.size, -0.22 * self.size), max(*reached, 0.95 * self.tip)

    def outline(self, layers: Set[str]) -> Array:
        floor, ceiling = self.heights
        profile = [*self.profile, (0.62 * self.size, floor - 0.05 * self.size), (0, ceiling + 0.1 * self.size)]
        if layers & {"momentum", "angular-velocity"}:
            axial = self.system.start["p_psi"]
            cosine = min(abs(axial) / self.peaks[0], abs(axial) / self.system.moments[1] / self.peaks[1], 1)
            cone = self._sweep(1.42 * self.tip, spread=math.acos(cosine))
            profile += cone if axial >= 0 else [(r, -z) for r, z in cone]
        if "body-axes" in layers:
            profile += self._sweep(1.2 * self.tip) + self._sweep(self.system.distance, 1.7 * self.body[1])
        if "weight" in layers:
            profile += [(r, z - self.size) for r, z in self._sweep(self.system.distance)]
        return revolved([*profile, (0.9 * self.tip * ("torque" in layers), 0)])

    @cached_property
    def peaks(self) -> tuple[float, float]:
        """The greatest |L| and |ω| of the run, from its kinetic energy at the lowest point."""
        top, (i1, i3) = self.system, self.system.moments
        fall = top.mass * top.gravity * top.distance * (math.cos(top.theta0) - math.cos(self.tilts[1]))
        axial = top.start["p_psi"]
        across = math.sqrt(max(2 * i1 * (top.start["kinetic"] + fall - axial**2 / (2 * i3)), 0))
        return math.hypot(axial, across) or 1, math.hypot(axial / i3, across / i1) or 1

    def draw(self, pen: "Pen", now: Rows, layers: Set[str]) -> None:
        top, size, (height, radius), (floor, ceiling) = self.system, self.size, self.body, self.heights
        pen.striped(
            "base", "cylinder", (floor - 0.05 * size) * UP, 0.05 * size * UP, 0.6 * size, (1, 0, 0), ("slate", "stone")
        )
        pen.solid("post", "taper", floor * UP, -floor * UP, 0.045 * size, "smoke")
        pen.ball("pivot", ORIGIN, 0.035 * size, "steel")
        pen.line("vertical", ORIGIN, ceiling * UP, 0.003 * size, "muted")
        pen.label("vertical", ceiling * UP, "vertical", "muted")
        axis = direction(now)
        east = np.array([-math.sin(now["phi"]), math.cos(now["phi"]), 0])
        south = direction({"theta": now["theta"] + math.pi / 2, "phi": now["phi"]})
        mark = math.cos(now["psi"]) * south + math.sin(now["psi"]) * east
        blur, centre = pen.blur(now["p_psi"] / top.moments[1]), top.distance * axis
        pen.rod("axis", ORIGIN, self.tip * axis, 0.016 * size, "steel")
        pen.ball("tip", self.tip * axis, 0.035 * size, "sky")
        if top.shape == "cone":
            length = max(height, 0.02 * size)
            pen.striped("cone", "cone", length * axis, -length * axis, radius, mark, ("brass", "copper"), blur)
        elif top.shape == "sphere":
            pen.striped(
                "ball", "globe", centre - radius * axis, 2 * radius * axis, radius, mark, ("brass", "copper"), blur
            )
        elif height:
            width = radius * (0.3 if top.shape == "ring" else 0.86)
            pen.striped("cone", "cone", centre, -centre, width, mark, ("ivory", "smoke"), blur)
        if top.shape == "ring":
            pen.striped(
                "wheel",
                "tyre",
                centre - 0.08 * radius * axis,
                0.16 * radius * axis,
                1.08 * radius,
                mark,
                ("brass", "copper"),
                blur,
            )
            for k in range(3 * (blur < 1)):
                spoke = math.cos(now["psi"] + k * math.tau / 3) * south + math.sin(now["psi"] + k * math.tau / 3) * east
                pen.rod(f"spoke {k}", centre, centre + radius * spoke, 0.025 * radius * (1 - blur), "steel")
        elif top.shape in ("disk", "custom"):
            pen.striped(
                "disk",
                "cylinder",
                centre - 0.07 * radius * axis,
                0.14 * radius * axis,
                radius,
                mark,
                ("brass", "copper"),
                blur,
            )
        face = (self.face + 0.07 * radius * (top.shape not in ("cone", "sphere"))) * axis
        pen.rod("hub", face - 0.07 * radius * axis, face + 0.06 * radius * axis, 0.13 * radius, "steel")
        self._draw_vectors(pen, now, layers, (axis, east, south, mark), blur)

    def _draw_vectors(self, pen: "Pen", now: Rows, layers: Set[str], frame: tuple[Array, ...], blur: float) -> None:
        top, tip, (i1, i3), (axis, east, south, mark) = self.system, self.tip, self.system.moments, frame
        centre, sin = top.distance * axis, math.sin(now["theta"])
        across = now["theta_dot"] * east - now["phi_dot"] * sin * south
        if "momentum" in layers:
            pen.arrow("L", ORIGIN, (i1 * across + now["p_psi"] * axis) * 1.38 * tip / self.peaks[0], "teal")
        if "angular-velocity" in layers:
            pen.arrow("ω", ORIGIN, (across + now["p_psi"] / i3 * axis) * 1.22 * tip / self.peaks[1], "orange")
        if "torque" in layers and top.gravity * top.distance:
            pen.arrow("τ", ORIGIN, 0.8 * tip * sin * east, "pink")
        if "weight" in layers and top.gravity:
            pen.arrow("m g", centre, -0.9 * self.size * UP, "violet")
        if "body-axes" in layers:
            pen.arrow("e₃", centre, 1.14 * tip * axis - centre, "text")
            if blur < 1:
                pen.arrow("e₁", centre, 1.6 * self.body[1] * mark, "text")
                pen.arrow("e₂", centre, 1.6 * self.body[1] * np.cross(axis, mark), "text")
            else:
                pen.circle("e₁, e₂", centre, axis, 1.6 * self.body[1], "text")
                pen.label("e₁, e₂", centre + 1.6 * self.body[1] * south, "e₁, e₂", "text")
        if "tilt-circles" in layers and not top.drag:
            for name, tilt in zip(("least tilt", "greatest tilt"), self.tilts, strict=True):
                middle, reach = tip * math.cos(tilt) * UP, tip * math.sin(tilt)
                pen.circle(name, middle, UP, reach, "muted")
                pen.label(
                    name, middle + reach * np.array([0.94, 0.34, 0]), f"{math.degrees(tilt):.1f}°", "sky", (1, 0, 0)
                )

    def draw_twin(self, pen: "Pen", now: Rows) -> None:
        end = 1.05 * self.tip * direction(now)
        pen.rod("twin's axis", ORIGIN, end, 0.012 * self.size, "red")
        pen.ball("twin's tip", end, 0.025 * self.size, "red")

    def grip(self, now: Rows) -> tuple[Array, Array]:
        return self.body[0] * direction(now), self.tip * direction(now)

    def dragged(self, now: Rows, eye: Array, ray: Array) -> dict[str, float]:
        """The tip goes to where the ray meets its sphere, on the side where it already is."""
        nearest = eye - (eye @ ray) * ray
        depth = math.sqrt(max(self.tip**2 - float(nearest @ nearest), 0))
        x, y, z = nearest + math.copysign(depth, direction(now) @ ray) * ray
        return {
            "theta0": math.radians(round(math.degrees(math.atan2(math.hypot(x, y), z)), 1)),
            "phi0": math.atan2(y, x),
        }

    def frame_angle(self, rows: Rows) -> Any:
        return rows["phi"] if self.precession is None else self.precession * rows["t"]

    def gyroscopic(self, now: Rows) -> Any:
        """At the starting spin, since ψ̇ wobbles with the nutation; but with drag, at the present one."""
        return theory.gyroscopic(self.system, now["psi_dot"] if self.system.drag else self.system.spin)

    def off_exact(self, rows: Rows) -> tuple[Array, Array]:
        exact = theory.exact(self.system)
        turn = (rows["phi"] - exact.phi(rows["t"]) + math.pi) % math.tau - math.pi
        return rows["theta"] - exact.theta(rows["t"]), np.sin(rows["theta"]) * turn

    def well(self, now: Rows) -> Well:
        def potential(theta: Any) -> Any:
            return theory.effective_potential(self.system, now["p_phi"], now["p_psi"], theta)

        kinetic = self.system.moments[0] * now["theta_dot"] ** 2 / 2
        theta = min(max(now["theta"], 1e-4), math.pi - 1e-4)  # the potential is 0/0 on the vertical
        return well(potential, (1e-4, math.pi - 1e-4), theta, kinetic, 180 / math.pi)


if __name__ == "__main__":
    from scenes.cli import main

    sys.exit(main(["top", *sys.argv[1:]]))
