"""The named quantities that a motion is told in."""

from collections.abc import Mapping
from typing import Any, NamedTuple

Rows = Mapping[str, Any]  # columns by name: arrays for a stretch of time, floats for one moment


class Column(NamedTuple):
    label: str
    unit: str = ""
    whole: bool = False  # it counts something


TIME = Column("Time", "s")
ENERGIES = {
    "kinetic": Column("Kinetic energy", "J"),
    "potential": Column("Potential energy", "J"),
    "energy": Column("Total energy", "J"),
    "dissipated": Column("Energy lost", "J"),
}
