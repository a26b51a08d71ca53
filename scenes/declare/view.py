"""How a system is looked at. With the system, it is all that a saved file holds."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from physics.analysis.chaos.cut import Cut
from physics.model import System
from physics.model.parameters import MAX_ANGLE, SMALLEST, Parameter
from scenes.declare.sections import Axis

RIDE, BARS, TWIN = "rotating-frame", "energy-bars", "twin"  # layers that no drawing has to draw
CLOUD, FILL, LYAPUNOV = "cloud", "fill", "lyapunov"  # and those that take long to compute
ASKING = "asking"  # it is among a drawing's layers until a lesson's answer is revealed
PANELS = "main", "all", "show", "theory", "compare", "file", "edit"
LAYOUTS = {"both": "View and graphs", "view": "View alone", "graph": "One graph large"}

VIEW_NUMBERS = {
    "speed": Parameter("Speed", "", (0.01, 100), low=0.01, high=100, log=True),
    "trail": Parameter("Trail length", "s", (0.2, 60), low=SMALLEST, log=True, auto="the motion"),
    "twin_offset": Parameter("Twin's offset (SI)", "", (1e-12, 1e-2), low=SMALLEST, log=True),
}
COPIES = Parameter("Copies", "", (10, 1000), low=2, high=1000, log=True)
CHAOS_SETTINGS = "cloud", "cloud_width", "copies", "section", "section_axes", "bifurcation_axes"
CAMERA_NUMBERS = {
    "azimuth": Parameter("Azimuth", "rad", low=-MAX_ANGLE, high=MAX_ANGLE),
    "elevation": Parameter("Elevation", "rad", low=-math.pi / 2, high=math.pi / 2),
    "zoom": Parameter("Zoom", "", (0.4, 5), low=0.4, high=5, log=True),
}


class Camera(NamedTuple):
    """Where the viewer stands, as seen from the middle of the scene. At zoom 1 the whole motion just fits."""

    azimuth: float  # rad, counterclockwise from +x
    elevation: float  # rad
    zoom: float = 1.0


FRONT, ABOVE = Camera(-math.pi / 2, 0), Camera(-math.pi / 2, 1.57)


@dataclass(frozen=True)
class ViewSettings:
    """Changing them never restarts the motion, except to start a twin or a cloud."""

    layers: frozenset[str]
    plots: tuple[str, str]
    camera: Camera
    speed: float = 1.0  # times the system's pace; inf is as fast as the machine allows
    trail: float | None = None  # s; None leaves it to the scene
    twin: str = ""  # the initial condition in which it differs
    twin_offset: float = 1e-8
    readouts: tuple[str, ...] | None = None  # None leaves them to the scene
    layout: str = "both"
    derivation: str = ""  # the step up to which it is shown, in the graphs' place
    # None leaves each of these to the scene.
    cloud: str | None = None  # what the copies are spread over
    cloud_width: float | None = None  # in SI
    copies: int | None = None
    section: Cut | None = None
    section_axes: tuple[Axis, Axis] | None = None
    bifurcation_axes: tuple[Axis, Axis] | None = None

    @property
    def panes(self) -> int:
        """How many of the plots are on the screen."""
        return 0 if self.derivation else {"both": 2, "graph": 1, "view": 0}[self.layout]


class Setup(NamedTuple):
    system: System
    view: ViewSettings
