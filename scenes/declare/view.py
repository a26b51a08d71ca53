"""The settings that say how a system is looked at. A system and its view settings are all that a saved file holds.

Each setting is declared once, as a field of `ViewSettings`. Files, Save, links, Undo, lessons and the editor all work
from those declarations, so a new setting needs one new field, and a reader if it is not a plain number.
"""

import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args

from physics.analysis.chaos.cut import Cut
from physics.analysis.chaos.spread import spreads, usual_width
from physics.model import System
from physics.model.parameters import MAX_ANGLE, SMALLEST, Parameter
from physics.translation import tr, tr_context
from scenes.declare import view_readers as read
from scenes.declare.plots import BIFURCATION, SECTION
from scenes.declare.sections import Axis
from scenes.declare.view_readers import Context, SceneChoices

RIDE, BARS, TWIN = "rotating-frame", "energy-bars", "twin"  # The display handles these layers for every scene.
SCALE_BAR, STROBE = "scale-bar", "strobe"  # It draws these over any apparatus.
COORDINATES = "coordinates"  # The layer with the arcs and dimension lines that name a system's coordinates.
CLOUD, FILL, LYAPUNOV = "cloud", "fill", "lyapunov"  # It handles these too, and they take long to compute.
ASKING = "asking"  # A drawing finds this among its layers until a lesson's answer is revealed.
PANELS = "main", "all", "show", "theory", "compare", "lab", "file", "edit"  # The controls show one of these at a time.
TOOLS = STOPWATCH, RULER, CURSOR = "stopwatch", "ruler", "cursor"  # These are the tools to measure with.
USUAL_COPIES = 300 if sys.platform == "emscripten" else 1000  # A published page computes more slowly.

CAMERA_NUMBERS = {
    "azimuth": Parameter(tr("Azimuth"), "rad", low=-MAX_ANGLE, high=MAX_ANGLE),
    "elevation": Parameter(tr("Elevation"), "rad", low=-math.pi / 2, high=math.pi / 2),
    "zoom": Parameter(tr("Zoom"), "", (0.4, 5), low=0.4, high=5, log=True),
}
SPEED = Parameter(tr_context("of the playback", "Speed"), "", (0.01, 100), low=0.01, high=100, log=True)
# Translators: "the motion" is what the length of the trails follows, unless a length is given.
FOLLOWS_MOTION = tr("the motion")
TRAIL = Parameter(tr("Trail length"), "s", (0.2, 60), low=SMALLEST, log=True, auto=FOLLOWS_MOTION)
TWIN_OFFSET = Parameter(tr("Twin's offset (SI)"), "", (1e-12, 1e-2), low=SMALLEST, log=True)


class Camera(NamedTuple):
    """Where the viewer stands, as seen from the middle of the scene. At zoom 1 the whole motion just fits."""

    azimuth: float  # rad, counterclockwise from +x
    elevation: float  # rad
    zoom: float = 1.0


FRONT = Camera(-math.pi / 2, 0)
ABOVE = Camera(-math.pi / 2, 1.57)


def _as_plain_value(value: Any, system: System) -> object:
    """Write a value in the usual way: as a number, a text or a list of texts."""
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, tuple):
        return [str(item) for item in value]
    if value == "":
        return "none"
    return "max" if value == math.inf else value


@dataclass(frozen=True, eq=False)
class Setting:
    """How one view setting is read and written, and what depends on it. Its field gives its key, type and default."""

    # This turns what a file or a link gives into the value. A setting that is just a `number` needs no reader.
    read: Callable[[Any, Context], Any] | None = None
    # This turns the value into what a file holds. A value of None is always written as "auto".
    write: Callable[[Any, System], object] = _as_plain_value
    # This gives the unit and the limits of a setting that is a number.
    number: Parameter | None = None
    # The number may be given as "max", which stands for infinity.
    may_be_max: bool = False
    # If the value is a named tuple of numbers, a file gives each under a key of its own. These are their limits.
    parts: Mapping[str, Parameter] = field(default_factory=dict)
    # This gives the value that is in effect while the setting is None. It takes the scene, the system and the view.
    automatic: Callable[[SceneChoices, System, Any], object] | None = None
    # Save leaves out a setting that has its default, unless this is set.
    always_saved: bool = False
    # Giving the setting of this name returns the present one to None, because it decides the present one's unit.
    reset_by: str = ""
    # The setting belongs to this layer, which sets off with the motion. While the layer is on, a change restarts both.
    layer: str = ""
    # The setting belongs to these plots, and has no effect unless one of them is on the screen.
    plots: tuple[str, ...] = ()
    # A lesson warns that its words may no longer hold when this setting is changed, unless the step allows it.
    changes_outcome: bool = False
    # Undo puts this setting back with the run, as it does for any that has a `layer`. It leaves the others as they are.
    undone_with_run: bool = False
    # The setting may be "auto", and a system that cannot be run as many copies refuses it.
    needs_copies: bool = False

    def value_of(self, given: object, context: Context) -> Any:
        """Read what a file or a link gives for this setting, or raise a ValueError that says what is wrong with it."""
        if self.needs_copies and str(given).strip().lower() == "auto":
            return None
        if self.read:
            return self.read(given, context)
        return self.read_number(context.key, given)

    def read_number(self, key: str, given: object) -> float | None:
        """Read a setting that is a number, from a file or from its box on the page. The result is None for "auto"."""
        assert self.number
        if self.may_be_max and (given == math.inf or str(given).strip().lower() == "max"):
            return math.inf
        return read.number(key, given, self.number)


def _tools(value: object, context: Context) -> frozenset[str]:
    """Read the measuring tools that are switched on."""
    return frozenset(read.names(value, tr("tool"), TOOLS))


def _usual_cloud(scene: SceneChoices, system: System, view: "ViewSettings") -> str:
    """Spread a cloud over a patch of phase space if the system allows one, or else over the scene's choice."""
    first = spreads(scene.kind)[0]
    return scene.cloud if first in system.parameters() else first


def _usual_cloud_width(scene: SceneChoices, system: System, view: "ViewSettings") -> float:
    return usual_width(system, view.in_effect("cloud", scene, system))


@dataclass(frozen=True)
class ViewSettings:
    """How a system is looked at. Changing a setting never restarts the motion, except to start a twin or a cloud.

    A setting that is None is left to the scene, and is "auto" in a file. Settings are read in the order declared here.
    """

    layers: Annotated[frozenset[str], Setting(read.layers, always_saved=True, undone_with_run=True)]
    plots: Annotated[tuple[str, str], Setting(read.plots, always_saved=True, undone_with_run=True)]
    camera: Annotated[Camera, Setting(read.camera, parts=CAMERA_NUMBERS, always_saved=True)]
    # The speed multiplies the system's pace. Infinity is as fast as the machine allows.
    speed: Annotated[float, Setting(number=SPEED, may_be_max=True, always_saved=True)] = 1.0
    # The length of the trails is in seconds of the motion.
    trail: Annotated[float | None, Setting(number=TRAIL, always_saved=True)] = None
    # The twin differs from the system in this initial condition, by the offset, which is in SI units.
    twin: Annotated[str, Setting(read.twin, layer=TWIN, changes_outcome=True)] = ""
    twin_offset: Annotated[
        float,
        Setting(number=TWIN_OFFSET, always_saved=True, layer=TWIN, changes_outcome=True),
    ] = 1e-8
    readouts: Annotated[tuple[str, ...] | None, Setting(read.readouts)] = None
    layout: Annotated[str, Setting(read.layout)] = "both"
    # The derivation is shown up to the step of this name, in place of the graphs.
    derivation: Annotated[str, Setting(read.derivation)] = ""
    # The cloud's copies are spread over this parameter, across the width, which is in SI units.
    cloud: Annotated[
        str | None,
        Setting(read.cloud, automatic=_usual_cloud, layer=CLOUD, changes_outcome=True, needs_copies=True),
    ] = None
    cloud_width: Annotated[
        float | None,
        Setting(
            read.cloud_width,
            automatic=_usual_cloud_width,
            reset_by="cloud",
            layer=CLOUD,
            changes_outcome=True,
            needs_copies=True,
        ),
    ] = None
    copies: Annotated[
        int | None,
        Setting(read.copies, automatic=lambda scene, system, view: USUAL_COPIES, layer=CLOUD, needs_copies=True),
    ] = None
    # The Poincaré section and the bifurcation diagram both take their points at this cut.
    section: Annotated[
        Cut | None,
        Setting(
            read.section,
            write=Cut.as_text,
            automatic=lambda scene, system, view: scene.section(system).cut,
            plots=(SECTION, BIFURCATION),
            changes_outcome=True,
            needs_copies=True,
        ),
    ] = None
    section_axes: Annotated[tuple[Axis, Axis] | None, Setting(read.section_axes, needs_copies=True)] = None
    bifurcation_axes: Annotated[tuple[Axis, Axis] | None, Setting(read.bifurcation_axes, needs_copies=True)] = None
    # These measuring tools are switched on.
    tools: Annotated[frozenset[str], Setting(_tools)] = frozenset()

    @classmethod
    @cache
    def settings(cls) -> dict[str, Setting]:
        """Return the declaration of each setting, keyed by the setting's name."""
        return {one.name: get_args(one.type)[1] for one in fields(cls)}

    @classmethod
    def file_keys(cls) -> list[str]:
        """List every key that a file's [view] table may have."""
        return [key for name, setting in cls.settings().items() for key in (name, *setting.parts)]

    @classmethod
    def numbers(cls) -> dict[str, Parameter]:
        """Return the unit and the limits of each key whose value is a number."""
        numbers = {name: setting.number for name, setting in cls.settings().items() if setting.number}
        for setting in cls.settings().values():
            numbers.update(setting.parts)
        return numbers

    @property
    def panes(self) -> int:
        """The number of plots that are on the screen."""
        return 0 if self.derivation else {"both": 2, "graph": 1, "view": 0}[self.layout]

    @property
    def shown_plots(self) -> tuple[str, ...]:
        """The names of the plots that are on the screen."""
        return self.plots[: self.panes]

    def in_effect(self, name: str, scene: SceneChoices, system: System) -> Any:
        """Return a setting's value, or the automatic one if the setting is None."""
        value = getattr(self, name)
        automatic = self.settings()[name].automatic
        return automatic(scene, system, self) if value is None and automatic else value

    def is_in_use(self, name: str) -> bool:
        """Tell whether the layer or the plot that a setting belongs to is on the screen, if it belongs to one."""
        setting = self.settings()[name]
        if setting.layer:
            return setting.layer in self.layers
        return not setting.plots or any(plot in self.shown_plots for plot in setting.plots)

    def differences(self, other: "ViewSettings") -> set[str]:
        """Return the names of the settings in which another view differs from this one."""
        return {name for name in self.settings() if getattr(self, name) != getattr(other, name)}


VIEW_NUMBERS = ViewSettings.numbers()


def view_number(name: str, typed: object) -> float | None:
    """Read what was typed for a setting that is a number. The result is None for "auto"."""
    return ViewSettings.settings()[name].read_number(name, typed)


class Setup(NamedTuple):
    """A system with its parameters, and the way in which it is looked at."""

    system: System
    view: ViewSettings
