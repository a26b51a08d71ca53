"""Columns: the named quantities in which a motion is tabulated, plotted and read out."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..translation import tr

Rows = Mapping[str, Any]  # columns by name: arrays for a stretch of time, floats for one moment


class Column(NamedTuple):
    """The label and the SI unit of one column."""

    label: str
    unit: str = ""
    whole: bool = False  # whether it counts something, and so is shown as a whole number


TIME = Column(tr("Time"), "s")
ENERGIES = {
    "kinetic": Column(tr("Kinetic energy"), "J"),
    "potential": Column(tr("Potential energy"), "J"),
    "energy": Column(tr("Total energy"), "J"),
    "dissipated": Column(tr("Energy lost"), "J"),
}
