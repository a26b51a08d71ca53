"""The scene of a typed system."""

import math
from functools import lru_cache, partial
from itertools import cycle
from typing import Any

from physics.model import Array, Rows
from physics.symbolic.text.dimensions import ANGLE
from physics.symbolic.text.spelling import pretty
from physics.typed import Typed, derivation
from physics.typed.dynamics.symmetry import symmetry
from scenes.declare import Camera, Durations, Layer, RotatingFrame, Scene
from scenes.declare.defaults import COLORS
from scenes.declare.timing import few_cycles, pace_of
from scenes.declare.view import FRONT
from scenes.systems.typed import plots
from scenes.systems.typed.apparatus import Apparatus
from scenes.systems.typed.arrows import arrow_layers
from scenes.systems.typed.chart import Chart
from scenes.systems.typed.parts import read_parts
from scenes.systems.typed.placing import position
from scenes.systems.typed.show import arranged

ON_MAIN = 5  # sliders
FROM_THE_SIDE, FROM_THE_CORNER = Camera(math.radians(-80), math.radians(9)), Camera(math.radians(-68), math.radians(20))
FROM_OVERHEAD = Camera(math.radians(-90), math.radians(58))


def _durations(system: Typed) -> Durations:
    cycles, second = few_cycles(system).graphs, pace_of(system).seconds
    share = 0.45 if system.leaves_at() == math.inf else 3  # a path that never comes back covers nothing
    return Durations(trails=max(share * cycles, second), graphs=max(cycles, 4 * second))


def _trail(point: str, _: Any, rows: Rows) -> Array:
    return position(rows, point)


def _trails(kind: type[Typed], bodies: dict[str, str], has_parts: bool) -> dict[str, Layer]:
    """Of many, only the last is on. A straight one is off if it would run through the parts that are drawn."""
    scope, inputs = kind.equations.scope, kind.equations.inputs
    ways = {name: sum(scope.values[f"{name}_{axis}"].term.depends_on(inputs) for axis in "xyz") for name in bodies}
    shown = [name for name, count in ways.items() if count > has_parts]
    shown = shown[-1:] if len(shown) > 3 else shown
    return {
        f"{name}-trail": Layer(f"Trail of {pretty(name)}", "Trails", color, name in shown, partial(_trail, name))
        for name, color in bodies.items()
        if ways[name]
    }


def _apparatus(kind: type[Typed]) -> tuple[type[Apparatus], dict[str, Layer], Camera]:
    equations = kind.equations
    parts = read_parts(equations.scope)
    bodies = dict(zip(equations.particles or equations.definition.points, cycle(COLORS)))
    bodies |= {part.point: part.color for part in parts if part.color and part.point in bodies and part.kind != "arrow"}
    drawing: type[Apparatus] = type("Apparatus", (Apparatus,), {"parts": parts, "bodies": bodies})
    layers = _trails(kind, bodies, has_parts=bool(parts)) | arrow_layers(kind, parts, bool(bodies))
    fitted = drawing(kind())
    _, deep, high = (fitted.high - fitted.low) > 0.1 * fitted.extent
    return drawing, layers, FROM_THE_SIDE if not deep else FROM_THE_CORNER if high else FROM_OVERHEAD


def _chart(kind: type[Typed], own: plots.Quantities) -> tuple[type[Chart], dict[str, Layer], Camera]:
    names = kind.equations.names
    shown = names[:3] if names[1:] else [names[0], f"{names[0]}_dot"]
    drawing: type[Chart] = type("Chart", (Chart,), {"axes": [(name, pretty(name), own[name].color) for name in shown]})
    label = f"Path in {'configuration' if names[1:] else 'phase'} space"
    trail = Layer(label, "Trails", "sky", on=True, trail=Chart.trail)
    return drawing, {"trail": trail}, FROM_THE_CORNER if len(shown) > 2 else FRONT


def _frame(kind: type[Typed]) -> RotatingFrame | None:
    if "frame" not in kind.equations.definition.table:
        return None
    angle = kind.equations.scope.read(kind.equations.definition.entry("frame"), ANGLE, "the frame's angle").term
    return RotatingFrame(
        "Ride in the rotating frame", lambda system, rows: system.on([angle], rows)[0].clip(-1e15, 1e15)
    )


def _main(kind: type[Typed]) -> tuple[str, ...]:
    """Those that the file dwells on, then a start or two, and masses and gravity last of all."""
    definition, ignorable = kind.equations.definition, symmetry(kind()).ignorable
    starts = [f"{name}_dot" if ignored else name for name, ignored in zip(definition.starts, ignorable, strict=True)]
    starts = [name for name in starts if kind.defaults[name]] or starts[:1]
    chosen = [name for name, given in (definition.constants | definition.starts).items() if given.slider or given.label]
    constants = sorted(definition.constants, key=lambda name: (name in ("g", "G"), kind.declared[name].unit == "kg"))
    return tuple(dict.fromkeys([*chosen, *starts[:2], *constants, *kind.declared]))[: max(ON_MAIN, len(chosen))]


def _first_readouts(system: Typed) -> tuple[str, ...]:
    names, defined = system.equations.names, system.equations.definition.defined
    energy = "energy" if plots.has_plain_energy(type(system)) else "hamiltonian"
    return (*names, *[f"{names[0]}_dot"] * (len(names) == 1), *defined, energy)[:3]


@lru_cache(maxsize=32)
def typed_scene(kind: type[Typed]) -> Scene:
    definition, own = kind.equations.definition, plots.quantities(kind)
    drawing, layers, camera = (
        _apparatus(kind) if definition.points or definition.entry("draw").value else _chart(kind, own)
    )
    idle = {"dissipated"} if "dissipation" not in definition.energies else set()
    scene = Scene(
        kind,
        kind.title,
        drawing,
        camera=camera,
        main=_main(kind),
        readouts={name: quantity for name, quantity in own.items() if name not in {*definition.parts, *idle}},
        first_readouts=_first_readouts,
        plots=plots.plots(kind, own),
        energies=plots.energies(kind),
        layers=layers,
        durations=_durations,
        frame=_frame(kind),
        derivation=derivation.steps(kind.equations),
    )
    return arranged(scene, kind)
