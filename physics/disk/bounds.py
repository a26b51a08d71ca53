"""Bounds on the disk's motion, from its conserved quantities. The scene sizes its picture and graphs by them."""

import numpy as np

from ..model import Rows
from .equations import Disk
from .theory import effective_potential


def reachable(disk: Disk) -> Rows:
    """Rows for the radii that the energy allows, each with its spin, its greatest radial speed and the extras."""
    r = np.linspace(*disk.limits, 400)
    spare = disk.start["energy"] - effective_potential(disk, r)
    speeds = np.sqrt(2 * spare[spare >= 0] / disk.bob_mass)
    r, speeds = np.append(r[spare >= 0], disk.r0), np.append(speeds, abs(disk.r_dot0))
    rows = {"r": r, "r_dot": speeds, "theta_dot": disk.start["angular_momentum"] / disk.inertia(r)}
    return rows | disk.derive(rows)
