"""Puts together the scene of a typed system: its drawing, layers, camera, sliders, readouts and plots."""

import math
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, partial
from itertools import cycle
from typing import Any, NamedTuple

from physics.analysis.twin import start_size, twin_of
from physics.model import Array, Rows
from physics.symbolic.text.spelling import pretty
from physics.typed import Typed
from physics.typed.interface import ANGLE, Description, describe, evaluate, ignorable_coordinates, position
from scenes.declare import Camera, Drawing, Durations, Layer, Quantity, RotatingFrame, Scene, Trail
from scenes.declare.defaults import COLORS
from scenes.declare.scene import TRAILS
from scenes.declare.timing import few_cycles, pace_of, pilot
from scenes.declare.view import FRONT
from scenes.systems.typed import plots
from scenes.systems.typed.apparatus import Apparatus
from scenes.systems.typed.arrows import arrow_layers
from scenes.systems.typed.chart import Chart, ChartAxis
from scenes.systems.typed.following import FOLLOW, room_of
from scenes.systems.typed.parts import read_parts
from scenes.systems.typed.profile import Profile
from scenes.systems.typed.show import apply_show_table

MAIN_SLIDERS = 5  # on the first tab, unless the file features more parameters than this
FROM_THE_SIDE = Camera(math.radians(-80), math.radians(9))
FROM_THE_CORNER = Camera(math.radians(-68), math.radians(20))
FROM_OVERHEAD = Camera(math.radians(-90), math.radians(58))


class _View(NamedTuple):
    """What the 3D view shows, and from where."""

    drawing: type[Drawing[Any]]
    layers: dict[str, Layer]
    camera: Camera


def _durations(system: Typed) -> Durations:
    if system.ends_at() < math.inf:
        return few_cycles(system)
    cycles, second = few_cycles(system).graphs, pace_of(system).seconds
    # A path that never comes back cannot cover itself, so its trail can be long.
    trails = 0.45 * cycles if system.leaves_at() == math.inf else 3 * cycles
    return Durations(trails=max(trails, second), graphs=max(cycles, 4 * second))


def _trail_of(point: str, _: Any, rows: Rows) -> Array:
    return position(rows, point)


def _trail_layers(description: Description, bodies: dict[str, str], has_parts: bool) -> dict[str, Layer]:
    """A trail for each body that moves.

    If there are more than three, only the last is on. A straight one is off if it would run through the drawn parts.
    Of a long indexed family only the two ends and the middle have one.
    """
    marked = [name for name, point in description.points.items() if point.body and name not in bodies]
    bodies = bodies | dict(zip(marked, cycle(COLORS[1:])))  # a point on a body has a trail too, such as a cycloid
    moving_axes = {name: sum(component.changes for component in description.points[name].position) for name in bodies}
    on = [name for name, count in moving_axes.items() if count >= (2 if has_parts else 1)]
    if len(on) > 3:
        on = on[-1:]
    families = defaultdict(list)
    for name in filter(moving_axes.get, bodies):
        families[description.points[name].family].append(name)
    offered = {
        name
        for own in families.values()
        for name in (own if len(own) <= 4 else (own[0], own[len(own) // 2 - 1], own[-1]))
    }
    return {
        f"{name}-trail": Layer(f"Trail of {pretty(name)}", TRAILS, color, name in on, partial(_trail_of, name))
        for name, color in bodies.items()
        if name in offered
    }


def _with_following(layers: dict[str, Layer], body: str, is_on: bool) -> dict[str, Layer]:
    """Add the layer in which the view travels with a body. The trails then slide by with the room."""
    carried = {
        name: layer._replace(trail=None, trails=(Trail(layer.label, layer.color, layer.trail, room_of),))
        for name, layer in layers.items()
        if layer.trail
    }
    return layers | carried | {FOLLOW: Layer(f"Follow {pretty(body)}", on=is_on)}


def _apparatus_view(kind: type[Typed]) -> _View:
    description = describe(kind)
    parts = read_parts(description)
    points, particles = description.points, description.particles
    drawn = [*particles, *description.bodies] or list(points)
    colors = dict(zip(dict.fromkeys(points[name].family for name in drawn), cycle(COLORS)))
    if description.bodies:  # its stripes look best on brass, as the top's do
        colors[points[next(iter(description.bodies))].family] = "brass"
    bodies = {name: colors[points[name].family] for name in drawn}
    bodies |= {part.point: part.color for part in parts if part.color and part.point in bodies and part.kind != "arrow"}
    drawing: type[Apparatus] = type("Apparatus", (Apparatus,), {"parts": parts, "bodies": bodies})
    layers = _trail_layers(description, bodies, has_parts=bool(parts)) | arrow_layers(description, parts)
    usual = drawing(kind())
    if usual.can_follow and "frame" not in description.table:
        layers = _with_following(layers, next(iter(description.bodies)), usual.needs_following)
        if usual.needs_following:
            return _View(drawing, layers, FROM_THE_CORNER)
    _, is_deep, is_tall = (usual.high - usual.low) > 0.1 * usual.extent
    spins = [abs(pilot(kind())[f"{name}_omega_{axis}"]).max() for name in description.bodies for axis in "xz"]
    if any(spins) and not is_deep:  # a body turns out of the plane of the picture
        return _View(drawing, layers, FROM_THE_CORNER)
    if not is_deep:
        return _View(drawing, layers, FROM_THE_SIDE)
    return _View(drawing, layers, FROM_THE_CORNER if is_tall else FROM_OVERHEAD)


def _chart_view(kind: type[Typed], columns: Mapping[str, Quantity]) -> _View:
    coordinates = describe(kind).coordinates
    if describe(kind).is_chain and len(coordinates) > 3:
        return _View(Profile, {}, FRONT)
    if len(coordinates) > 1:
        names, label = coordinates[:3], "Path in configuration space"
    else:
        names, label = [coordinates[0], describe(kind).rates[0]], "Path in phase space"
    axes = [ChartAxis(name, pretty(name), columns[name].color) for name in names]
    trail = Layer(label, TRAILS, "sky", on=True, trail=Chart.trail)
    return _View(type("Chart", (Chart,), {"axes": axes}), {"trail": trail}, FROM_THE_CORNER if len(axes) > 2 else FRONT)


def _rotating_frame(description: Description) -> RotatingFrame | None:
    if "frame" not in description.table:
        return None
    angle = description.read(description.entry("frame"), ANGLE, "the frame's angle")
    return RotatingFrame(
        "Ride in the rotating frame", lambda system, rows: evaluate(system, [angle], rows)[0].clip(-1e15, 1e15)
    )


def _follows_constants(kind: type[Typed]) -> bool:
    """Whether some start that is not zero follows other values, as a launch speed's components do."""
    return any(parameter.auto and kind.defaults[name] for name, parameter in kind.parameters().items())


def _twin_start(kind: type[Typed]) -> str:
    """The first start that can be changed by itself. A constraint may leave no freedom to one, as in x = v t."""
    if not describe(kind).constraints:
        return kind.starts()[0]
    for name in sorted(kind.starts(), key=lambda name: not kind.parameter(name).has_slider):
        with suppress(ValueError):
            twin_of(kind(), name, 1e-4 * start_size(kind, name))
            return name
    return kind.starts()[0]


def _main_parameters(kind: type[Typed]) -> tuple[str, ...]:
    """The parameters on the first tab: those that the file features, a start or two, and masses and gravity last."""
    description, ignorable = describe(kind), ignorable_coordinates(kind())
    pairs = zip(description.coordinates, description.rates, strict=False)
    starts = [rate if name in ignorable else name for name, rate in pairs]
    if description.constraints or description.bodies:
        starts += description.rates
    starts = [name for name in starts if not kind.parameter(name).auto]  # those that follow others are on the All tab
    starts = [name for name in starts if kind.defaults[name]] or ([] if _follows_constants(kind) else starts[:1])
    featured = description.featured_parameters
    constants = sorted(description.constants, key=lambda name: (name in ("g", "G"), kind.parameter(name).unit == "kg"))
    others = [name for name, parameter in kind.parameters().items() if not (parameter.auto or description.is_chain)]
    in_order = tuple(dict.fromkeys([*featured, *starts[:2], *constants, *others]))
    return in_order[: max(MAIN_SLIDERS, len(featured))]


def _first_readouts(system: Typed) -> tuple[str, ...]:
    description = describe(type(system))
    names = list(description.coordinates)
    if len(names) == 1:
        names.append(description.rates[0])
    if description.is_chain and len(names) > 3:
        names = names[:1]
    elif len(description.constraints) == 1:
        names = [*names[:2], *(f"{name}_force" for name in description.constraints)]
    names = [*(names or description.rates), *description.variables]
    energy = "energy" if plots.has_plain_energy(type(system)) else "hamiltonian"
    return (*names, *(() if description.is_chain else description.definitions), energy)[:3]


@lru_cache(maxsize=32)
def typed_scene(kind: type[Typed]) -> Scene:
    """The scene of one kind of typed system. A mistake in its `draw`, `plots` or `show` table is raised here."""
    description, columns = describe(kind), plots.quantities(kind)
    has_apparatus = description.points or description.entry("draw").value
    view = _apparatus_view(kind) if has_apparatus else _chart_view(kind, columns)
    not_read_out = {*description.point_columns, *description.bookkeeping_columns}
    if not description.has_dissipation:
        not_read_out.add("dissipated")
    scene = Scene(
        kind,
        kind.title,
        view.drawing,
        camera=view.camera,
        main=_main_parameters(kind),
        main_layers=tuple(name for name, layer in view.layers.items() if layer.group == TRAILS or name == FOLLOW),
        readouts={name: quantity for name, quantity in columns.items() if name not in not_read_out},
        first_readouts=_first_readouts,
        plots=plots.all_plots(kind, columns),
        energies=plots.energy_plot(kind),
        layers=view.layers,
        durations=_durations,
        twin=_twin_start(kind),
        frame=_rotating_frame(description),
        derivation=description.derivation_steps,
    )
    apply_show_table(scene, kind)
    return scene
