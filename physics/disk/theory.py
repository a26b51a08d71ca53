"""The disk's theory. Since L is constant, the bob moves in the potential V_eff = L² / 2I(r) + ½ k (r − ℓ₀)²."""

import math
from typing import Any

import numpy as np

from ..analysis.theory import Formula, Launches, Missing, Value
from ..numerics import integral, root
from ..translation import tr
from .equations import Disk

FORMULAS = {
    "equilibrium_radius": Formula(
        tr("Equilibrium radius"), "m", r"k (r − ℓ₀) = \frac{m r L²}{I²}", launches=("circular-orbit",)
    ),
    "small_period": Formula(tr("Small oscillations"), "s", r"T ≈ 2π \sqrt{m / V''_\text{eff}}"),
    "r_min": Formula(tr("Least radius"), "m", r"\frac{L²}{2 I} + \frac{k (r − ℓ₀)²}{2} = E"),
    "r_max": Formula(tr("Greatest radius"), "m", r"V_\text{eff}(r_\text{max}) = E"),
    "radial_period": Formula(tr("Exact radial period"), "s", r"T = \oint \frac{dr}{\sqrt{2 (E − V_\text{eff}) / m}}"),
}
EXACT = "r_min", "r_max", "radial_period"


class Potential:
    """The effective potential for each kilogram of the bob: ½ h² / (r² + ρ²) + ½ ω² (r − ℓ₀)²."""

    def __init__(self, disk: Disk) -> None:
        self.rho = disk.radius * math.sqrt(disk.disk_mass / (2 * disk.bob_mass))
        self.h = (disk.r0**2 + self.rho**2) * disk.theta_dot0  # L / m
        self.omega2, self.relaxed = disk.stiffness / disk.bob_mass, disk.rest_length

    def height(self, r: Any) -> Any:
        return self.h**2 / (2 * (r**2 + self.rho**2)) + self.omega2 / 2 * (r - self.relaxed) ** 2

    def slope(self, a: float, b: float) -> float:
        """The divided difference (V(a) − V(b)) / (a − b), in a form that does not cancel when a is close to b."""
        turning = self.h**2 / ((a * a + self.rho**2) * (b * b + self.rho**2))
        return self.omega2 * ((a + b) / 2 - self.relaxed) - turning * (a + b) / 2

    def curvature(self, a: float, b: float, c: float) -> float:
        """The second divided difference of V, from the identity 1 / (r² + ρ²) = Im(1 / (r − iρ)) / ρ."""
        pole = 1j * self.rho
        return self.omega2 / 2 + self.h**2 / (2 * self.rho) * (1 / ((a - pole) * (b - pole) * (c - pole))).imag

    def bottom(self, hub: float, rim: float) -> float | Missing:
        """The radius (m) at which the potential is least, if that lies between the hub and the rim."""
        if not self.omega2:
            return Missing(tr("there is no spring to hold the bob"))
        low = max(hub, 1e-9 * rim)  # the slope is always 0 at the centre of a spring with no relaxed length
        if self.slope(low, low) > 0:
            return Missing(tr("the spring pulls the bob onto the hub"))
        if self.slope(rim, rim) < 0:
            return Missing(tr("the bob would balance beyond the rim"))
        return root(lambda r: self.slope(r, r), low, rim)


def _exact(disk: Disk, potential: Potential, bottom: float) -> dict[str, Value]:
    """The turning points and the period of the radial motion, by quadrature."""

    def kinetic(r: float) -> float:
        """The radial kinetic energy for each kilogram, which is negative where the bob cannot go."""
        return disk.r_dot0**2 / 2 - (r - disk.r0) * potential.slope(disk.r0, r)

    hub, rim = disk.limits
    if kinetic(rim) > 0:
        return dict.fromkeys(EXACT, Missing(tr("the bob hits the rim")))
    if kinetic(hub) > 0:
        return dict.fromkeys(EXACT, Missing(tr("the bob hits the hub")))
    low, high = (root(kinetic, hub, bottom), root(kinetic, bottom, rim)) if kinetic(bottom) > 0 else (bottom, bottom)

    def slowness(angle: float) -> float:
        """dt / d(angle). Since E − V = (r − low)(high − r) · curvature, this substitution removes the singular ends."""
        r = (low + high) / 2 + (high - low) / 2 * math.cos(angle)
        return 1 / math.sqrt(2 * max(potential.curvature(low, r, high), 1e-200))

    period = 2 * integral(slowness, 0, math.pi)
    return {"r_min": low, "r_max": high, "radial_period": period}


def predictions(disk: Disk) -> dict[str, Value]:
    potential = Potential(disk)
    bottom = potential.bottom(*disk.limits)
    if isinstance(bottom, Missing):
        return dict.fromkeys(FORMULAS, bottom)
    values: dict[str, Value] = {"equilibrium_radius": bottom}
    if disk.damping:
        return values | dict.fromkeys(("small_period", *EXACT), Missing(tr("damping drains the energy")))
    values["small_period"] = math.tau / math.sqrt(2 * max(potential.curvature(bottom, bottom, bottom), 1e-200))
    return values | _exact(disk, potential, bottom)


def launches(disk: Disk) -> Launches:
    """The initial conditions of the circular orbit that has this angular momentum."""
    potential = Potential(disk)
    r = potential.bottom(*disk.limits)
    if isinstance(r, Missing):
        return {"circular-orbit": r}
    return {"circular-orbit": {"r0": r, "r_dot0": 0.0, "theta_dot0": potential.h / (r**2 + potential.rho**2)}}


def effective_potential(disk: Disk, r: Any) -> Any:
    """The effective potential (J) at these radii."""
    return disk.bob_mass * Potential(disk).height(np.asarray(r))
