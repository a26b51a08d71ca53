"""A scene says what is shown of one kind of system. It is a declaration: it holds no run, and does nothing."""

from collections.abc import Callable, Mapping, Set
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

from physics.analysis.twin import reach
from physics.model import Array, Rows, System
from physics.solver.many.copies import why_no_neighbours
from scenes.declare import defaults
from scenes.declare.picture.drawing import Drawing
from scenes.declare.picture.trails import Trail
from scenes.declare.plots import BIFURCATION, COMPARING_PLOTS, SECTION, Plot
from scenes.declare.quantities import Quantity
from scenes.declare.sections import Section, usual_section
from scenes.declare.timing import Durations, few_cycles
from scenes.declare.view import ABOVE, BARS, CLOUD, FILL, FRONT, LYAPUNOV, RIDE, TWIN, Camera, Setup, ViewSettings

GROUPS = "Trails", "Arrows", "View"  # of layers, in their order on the page; any others follow
COMPARE = "Compare"  # the group of those that are on that tab
NEARLY_FRONT = Camera(azimuth=-1.4, elevation=0.2)


class Layer(NamedTuple):
    """Something that can be switched on. The drawing draws it, unless it is a trail."""

    label: str
    group: str = "View"
    color: str = "text"
    on: bool = False
    trail: Callable[[Any, Rows], Array] | None = None  # from the drawing and rows: 3 × n points
    trails: tuple[Trail, ...] = ()  # any that need more than `trail` says


COMPARISONS = {
    TWIN: Layer("Run a twin", COMPARE, "red"),
    CLOUD: Layer("Run a cloud", COMPARE),
    FILL: Layer("Fill with other orbits", COMPARE),
    LYAPUNOV: Layer("Lyapunov exponent", COMPARE, "yellow"),
}

NEED_COPIES = CLOUD, FILL, LYAPUNOV, SECTION, BIFURCATION  # layers and plots


class RotatingFrame(NamedTuple):
    label: str
    angle: Callable[[Any, Rows], Any]  # from a system and its rows: rad about the vertical


class Shortcut(NamedTuple):
    """A control that sets parameters. It is a button, or a checkbox if it can tell when it is on."""

    name: str
    label: str
    group: str  # of parameters
    values: Callable[[Any], dict[str, Any]]  # from the system
    is_on: Callable[[Any], bool] | None = None
    radio: bool = False


@dataclass(eq=False)
class Scene:
    """Whatever is left empty is filled in from the system's parameters and columns."""

    kind: type[System]
    title: str
    drawing: type[Drawing[Any]]
    _: KW_ONLY
    camera: Camera = NEARLY_FRONT
    main: tuple[str, ...] = ()  # the parameters on the first tab
    main_layers: tuple[str, ...] = ()  # the layers there; by default, the trails
    sliders: Callable[[Any], Mapping[str, tuple[float, float]]] = lambda system: {}  # ranges that depend on the system
    shortcuts: tuple[Shortcut, ...] = ()
    readouts: dict[str, Quantity] = field(default_factory=dict)  # after the time
    first_readouts: Callable[[Any], tuple[str, ...]] | None = None  # from a system: those that open, or else three
    footnote: str = ""  # under the whole list of readouts
    plots: dict[str, Plot] = field(default_factory=dict)  # the first two open
    energies: Plot | None = None  # its curves are also the energy bars
    layers: dict[str, Layer] = field(default_factory=dict)
    durations: Callable[[Any], Durations] = few_cycles  # from a system
    frame: RotatingFrame | None = None
    twin: str = ""  # the initial condition in which a twin differs at first
    separation: dict[str, float] = field(default_factory=dict)  # column: the weight that makes it of order 1
    section: Callable[[Any], Section] = usual_section  # from a system
    derivation: dict[str, str] = field(default_factory=dict)  # the titles of its steps, by their names

    def __post_init__(self) -> None:
        kind = self.kind
        self.main = self.main or tuple(kind.parameters())[:6]
        self.readouts = self.readouts or defaults.quantities(kind)
        self.energies = self.energies or defaults.energies(kind)
        self.twin = self.twin or next(iter(kind.starts()), "")
        self.plots = dict(self.plots or defaults.plots(kind))
        for name, plot in self.plots.items():
            if len({y.unit for y in plot.ys}) > 2:
                raise ValueError(f"the plot {name!r} has curves in more than two units; split it in two")
        layers = dict(self.layers)
        if self.frame:
            layers[RIDE] = Layer(self.frame.label)
        if self.energies:
            layers[BARS] = Layer("Energy bars")
        if self.twin:
            lacking = NEED_COPIES if why_no_neighbours(kind()) else ()
            layers |= {name: layer for name, layer in COMPARISONS.items() if name not in lacking}
            own = {f"own-{name}" if name in COMPARING_PLOTS else name: plot for name, plot in self.plots.items()}
            self.plots = own | {name: plot for name, plot in COMPARING_PLOTS.items() if name not in lacking}
        groups = [*GROUPS, *(layer.group for layer in layers.values())]
        self.main_layers = self.main_layers or tuple(name for name, layer in layers.items() if layer.trail)
        self.layers = {name: layers[name] for name in sorted(layers, key=lambda name: groups.index(layers[name].group))}

    def trails(self, layers: Set[str]) -> dict[str, Trail]:
        """Those of these layers, each under a name of its own."""
        found: dict[str, Trail] = {}
        for name, layer in self.layers.items():
            if name in layers:
                found |= {name: Trail(layer.label, layer.color, layer.trail)} if layer.trail else {}
                found |= {f"{name} {number}": trail for number, trail in enumerate(layer.trails)}
        return found

    @property
    def cameras(self) -> dict[str, Camera]:
        return {"front": FRONT, "above": ABOVE, "default": self.camera}

    def shown_readouts(self, setup: Setup) -> tuple[str, ...]:
        if setup.view.readouts is not None:
            return setup.view.readouts
        return self.first_readouts(setup.system) if self.first_readouts else tuple(self.readouts)[:3]

    def opening(self) -> Setup:
        first, second, *_ = [*self.plots, *self.plots]
        layers = frozenset(name for name, layer in self.layers.items() if layer.on)
        offset = 1e-8 * (reach(self.kind, self.twin) if self.twin else 1)
        return Setup(
            self.kind(), ViewSettings(layers, (first, second), self.camera, twin=self.twin, twin_offset=offset)
        )
