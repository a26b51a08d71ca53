"""A scene says what is shown of one kind of system. It is a declaration: it holds no run, and does nothing."""

from collections import Counter
from collections.abc import Callable, Mapping, Set
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

from physics.analysis.twin import start_size
from physics.model import Array, Rows, System
from physics.solver.many.copies import why_no_copies
from physics.translation import tr, tr_context
from scenes.declare import defaults
from scenes.declare.picture.drawing import Drawing
from scenes.declare.picture.trails import Trail, styled_trails
from scenes.declare.plots import BIFURCATION, COMPARING_PLOTS, SECTION, Plot
from scenes.declare.quantities import Quantity
from scenes.declare.sections import Section, usual_section
from scenes.declare.timing import Durations, few_cycles, usual_strobe
from scenes.declare.view import (
    ABOVE,
    BARS,
    CLOUD,
    FILL,
    FRONT,
    LYAPUNOV,
    RIDE,
    SCALE_BAR,
    STROBE,
    TWIN,
    Camera,
    Setup,
    ViewSettings,
)

# The ids of the standard groups of layers. The layers in COMPARE are on that tab, and the others on the Show tab.
TRAILS, ARROWS, VIEW, PARTS, COMPARE = "Trails", "Arrows", "View", "Parts", "Compare"
GROUP_TITLES = {  # in order; any other group follows, under its id
    TRAILS: tr_context("a group of layers", "Trails"),
    ARROWS: tr_context("a group of layers", "Arrows"),
    VIEW: tr_context("a group of layers", "View"),
    PARTS: tr_context("a group of layers", "Parts"),
}
CAMERA_TITLES = {  # the label of each standard viewpoint's button, and its name in full
    "front": (tr_context("a viewpoint", "Front"), tr("Front view")),
    "above": (tr_context("a viewpoint", "Above"), tr("Above view")),
    "default": (tr_context("a viewpoint", "Default"), tr("Default view")),
}
NEARLY_FRONT = Camera(azimuth=-1.4, elevation=0.2)


class Layer(NamedTuple):
    """Something that can be switched on. The drawing draws it, unless it is a trail."""

    label: str
    group: str = VIEW
    color: str = "text"
    on: bool = False  # whether it is on when the scene opens
    trail: Callable[[Any, Rows], Array] | None = None  # from the drawing and rows: 3 × n points
    trails: tuple[Trail, ...] = ()  # for trails that need more settings than `trail` has


COMPARING_LAYERS = {
    TWIN: Layer(tr("Run a twin"), COMPARE, "red"),
    CLOUD: Layer(tr("Run a cloud"), COMPARE),
    FILL: Layer(tr("Fill with other orbits"), COMPARE),
    LYAPUNOV: Layer(tr("Lyapunov exponent"), COMPARE, "yellow"),
}

NEED_COPIES = CLOUD, FILL, LYAPUNOV, SECTION, BIFURCATION  # the layers and plots that need a batch of copies


class RotatingFrame(NamedTuple):
    """A frame that turns about the vertical, in which the camera can ride."""

    label: str
    angle: Callable[[Any, Rows], Any]  # from a system and its rows: the frame's angle about the vertical (rad)


class Shortcut(NamedTuple):
    """A control that sets parameters. It is a button, or a checkbox if it can tell when it is on."""

    name: str
    label: str
    group: str  # the group of parameters with which it is shown
    values: Callable[[Any], dict[str, Any]]  # from the system: the values to set
    is_on: Callable[[Any], bool] | None = None
    radio: bool = False  # whether the checkbox is one of a set of alternatives


@dataclass(eq=False)
class Scene:
    """What is shown of one kind of system. Whatever is left empty is filled in from its parameters and columns."""

    kind: type[System]
    title: str
    drawing: type[Drawing[Any]]
    _: KW_ONLY
    camera: Camera = NEARLY_FRONT
    description: str = ""  # what the picture shows, in a sentence or two, for a screen reader
    narrated: tuple[str, ...] = ()  # the readouts whose course tells what the picture does; by default, the first ones
    main: tuple[str, ...] = ()  # the parameters on the first tab
    main_layers: tuple[str, ...] = ()  # the layers there; by default, the trails
    sliders: Callable[[Any], Mapping[str, tuple[float, float]]] = lambda system: {}  # ranges that depend on the system
    shortcuts: tuple[Shortcut, ...] = ()
    readouts: dict[str, Quantity] = field(default_factory=dict)  # they follow the clock
    first_readouts: Callable[[Any], tuple[str, ...]] | None = None  # from a system; by default, the first three
    footnote: str = ""  # shown under the whole list of readouts
    plots: dict[str, Plot] = field(default_factory=dict)  # the first two are shown when the scene opens
    energies: Plot | None = None  # its curves are also the energy bars
    layers: dict[str, Layer] = field(default_factory=dict)
    durations: Callable[[Any], Durations] = few_cycles  # from a system
    strobe: Callable[[Any], float] = usual_strobe  # from a system: the time between two flashes (s)
    frame: RotatingFrame | None = None
    twin: str = ""  # the initial condition in which a twin differs at first
    separation: dict[str, float] = field(default_factory=dict)  # how to weigh each column in the twin's distance
    section: Callable[[Any], Section] = usual_section  # from a system
    cloud: str = ""  # the parameter over which a cloud is spread at first, if that is not the twin's
    has_launches: bool = True  # whether any values could make one of its launches possible
    marks_events: bool = True  # whether its named events are marked on the graphs and on the Time slider
    derivation: dict[str, str] = field(default_factory=dict)  # the title of each step, keyed by the step's name
    # From a system, a moment and the names of the readouts, plots and layers that are shown: a sentence for the view.
    remark: Callable[[Any, Rows, Set[str]], str] = lambda system, now, shown: ""
    # From the events at one instant, and how often each has been marked before: those that get a mark in time.
    marked_events: Callable[[list[str], Counter[str]], list[str]] = lambda events, marked: events

    def __post_init__(self) -> None:
        kind = self.kind
        self.main = self.main or tuple(kind.parameters())[:6]
        self.readouts = self.readouts or defaults.quantities(kind)
        self.energies = self.energies or defaults.energies(kind)
        self.twin = self.twin or next(iter(kind.starts()), "")
        self.cloud = self.cloud or self.twin
        self.plots = dict(self.plots or defaults.plots(kind))
        for name, plot in self.plots.items():
            if len({y.unit for y in plot.ys}) > 2:
                raise ValueError(f"the plot {name!r} has curves in more than two units; split it in two")
        layers = dict(self.layers)
        if self.frame:
            layers[RIDE] = Layer(self.frame.label)
        if self.drawing.is_to_scale:
            layers |= {SCALE_BAR: Layer(tr("Scale bar")), STROBE: Layer(tr("Strobe picture"))}
        if self.energies:
            layers[BARS] = Layer(tr("Energy bars"))
        if self.twin:
            unavailable = NEED_COPIES if why_no_copies(kind()) else ()
            layers |= {name: layer for name, layer in COMPARING_LAYERS.items() if name not in unavailable}
            # A plot of the scene's own gives way if it has the name of one of these.
            own = {f"own-{name}" if name in COMPARING_PLOTS else name: plot for name, plot in self.plots.items()}
            self.plots = own | {name: plot for name, plot in COMPARING_PLOTS.items() if name not in unavailable}
        groups = [*GROUP_TITLES, *(layer.group for layer in layers.values())]
        self.main_layers = self.main_layers or tuple(name for name, layer in layers.items() if layer.trail)
        self.layers = {name: layers[name] for name in sorted(layers, key=lambda name: groups.index(layers[name].group))}

    def trails(self, layers: Set[str]) -> dict[str, Trail]:
        """The trails of these layers, each under a name of its own. Those with which the scene opens come first."""
        found: dict[str, Trail] = {}
        for name, layer in sorted(self.layers.items(), key=lambda item: not item[1].on):
            if name not in layers:
                continue
            if layer.trail:
                found[name] = Trail(layer.label, layer.color, layer.trail)
            for number, trail in enumerate(layer.trails):
                found[f"{name} {number}"] = trail
        return styled_trails(found)

    @property
    def cameras(self) -> dict[str, Camera]:
        """The standard viewpoints, by name."""
        return {"front": FRONT, "above": ABOVE, "default": self.camera}

    def shown_readouts(self, setup: Setup) -> tuple[str, ...]:
        """The names of the readouts that the user has chosen, or else of the scene's first ones."""
        if setup.view.readouts is not None:
            return setup.view.readouts
        return self.first_readouts(setup.system) if self.first_readouts else tuple(self.readouts)[:3]

    def opening(self) -> Setup:
        """The system and the view with which the scene opens."""
        first, second, *_ = [*self.plots, *self.plots]  # a single plot fills both panes
        layers = frozenset(name for name, layer in self.layers.items() if layer.on)
        offset = 1e-8 * (start_size(self.kind, self.twin) if self.twin else 1)
        return Setup(
            self.kind(), ViewSettings(layers, (first, second), self.camera, twin=self.twin, twin_offset=offset)
        )
