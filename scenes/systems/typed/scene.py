"""Puts together the scene of a typed system: its drawing, layers, camera, sliders, readouts and plots."""

import math
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple

from physics.analysis.twin import start_size, twin_of
from physics.model import Array, Rows
from physics.symbolic.text.spelling import canonical, point_name, pretty
from physics.translation import tr
from physics.typed import Typed
from physics.typed.interface import ANGLE, Description, describe, evaluate, ignorable_coordinates, position
from scenes.declare import Camera, Drawing, Durations, Layer, Quantity, RotatingFrame, Scene, Trail
from scenes.declare.scene import TRAILS
from scenes.declare.timing import few_cycles, pace_of
from scenes.declare.view import COORDINATES, FRONT
from scenes.systems.typed import plots
from scenes.systems.typed.apparatus import Apparatus
from scenes.systems.typed.apparatus_words import apparatus_words
from scenes.systems.typed.arrows import arrow_layers
from scenes.systems.typed.chart import Chart, ChartAxis
from scenes.systems.typed.colors import mass_colors, trail_colors
from scenes.systems.typed.contact_reports import marked_events, remark_on_forces, views_of_forces
from scenes.systems.typed.following import FOLLOW, room_of
from scenes.systems.typed.free_body import free_body_layers
from scenes.systems.typed.parts import MARKS, Part, read_parts
from scenes.systems.typed.profile import Profile
from scenes.systems.typed.show import apply_show_table
from scenes.systems.typed.spin_arrows import greatest_spins, is_planar

MAIN_SLIDERS = 5  # on the first tab, unless the file features more parameters than this
EXTRA_MASSES = 3  # sliders beyond those, so that all of a machine's masses are on that tab
FROM_THE_SIDE = Camera(math.radians(-80), math.radians(9))
AT_A_SLANT = Camera(math.radians(-64), math.radians(12))  # so that the ω of a planar motion is not seen end on
ACROSS_THE_SPIN = Camera(math.radians(-35), math.radians(20))  # for a body that tumbles mainly about y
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
    trails = 0.45 * cycles if min(system.leaves_at(), system.settles_at()) == math.inf else 3 * cycles
    return Durations(trails=max(trails, second), graphs=max(cycles, 4 * second))


def _trail_of(point: str, _: Any, rows: Rows) -> Array:
    return position(rows, point)


def _trail_label(point: str) -> str:
    # Translators: {name} names a point or a body, such as "bob". It has no article, and any gender.
    return tr("Trail of {name}", name=point_name(point))


def _trail_layers(description: Description, bodies: dict[str, str], has_parts: bool) -> dict[str, Layer]:
    """A trail in these colours for each body or point that moves.

    If there are more than three, only the last is on. A straight one is off if it would run through the drawn parts.
    Of a long indexed family only the two ends and the middle have one.
    """
    moving_axes = {name: sum(component.changes for component in description.points[name].position) for name in bodies}
    on = [name for name, count in moving_axes.items() if count >= (2 if has_parts else 1)]
    if masses := {*description.particles, *description.bodies}:  # a point that only marks a place starts without one
        on = [name for name in on if name in masses or description.points[name].body]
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
        f"{name}-trail": Layer(_trail_label(name), TRAILS, color, name in on, partial(_trail_of, name))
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
    return layers | carried | {FOLLOW: Layer(tr("Follow {name}", name=point_name(body)), on=is_on)}


def _camera_for_flat_motion(system: Typed) -> Camera:
    """The camera for masses that keep near the plane of the picture. It does not look along a body's ω."""
    bodies = describe(type(system)).bodies
    if tumbling := [name for name in bodies if not is_planar(system, name)]:
        start = [abs(system.start[f"{tumbling[0]}_omega_{axis}"]) for axis in "xyz"]
        x, y, z = start if any(start) else greatest_spins(system, tumbling[0])
        return ACROSS_THE_SPIN if y > max(x, z) else FROM_THE_CORNER
    return AT_A_SLANT if bodies else FROM_THE_SIDE


def _in_its_color(mark: Part, columns: Mapping[str, Quantity]) -> Part:
    """A mark that is named after a column has the colour of that column's readout and curves."""
    column = columns.get(canonical(mark.name))
    return mark._replace(color=mark.color or (column.color if column else "text"))


def _apparatus_view(kind: type[Typed], columns: Mapping[str, Quantity]) -> _View:
    description = describe(kind)
    parts = [_in_its_color(part, columns) if part.kind in MARKS else part for part in read_parts(description)]
    bodies = mass_colors(kind, parts)
    drawing: type[Apparatus] = type("Apparatus", (Apparatus,), {"parts": parts, "bodies": bodies})
    layers = _trail_layers(description, trail_colors(kind, parts, bodies), has_parts=bool(parts))
    layers |= arrow_layers(description, parts) | free_body_layers(description)
    if any(part.kind in MARKS for part in parts):
        layers[COORDINATES] = Layer(tr("Coordinates"), on=True)
    usual = drawing(kind())
    if usual.can_follow and "frame" not in description.table:
        layers = _with_following(layers, next(iter(description.bodies)), usual.needs_following)
        if usual.needs_following:
            return _View(drawing, layers, FROM_THE_CORNER)
    _, is_deep, is_tall = (usual.high - usual.low) > 0.1 * usual.extent
    if is_deep:
        return _View(drawing, layers, FROM_THE_CORNER if is_tall else FROM_OVERHEAD)
    return _View(drawing, layers, _camera_for_flat_motion(kind()))


def _chart_view(kind: type[Typed], columns: Mapping[str, Quantity]) -> _View:
    coordinates = describe(kind).coordinates
    if describe(kind).is_chain and len(coordinates) > 3:
        return _View(Profile, {}, FRONT)
    if len(coordinates) > 1:
        names, label = coordinates[:3], tr("Path in configuration space")
    else:
        names, label = [coordinates[0], describe(kind).rates[0]], tr("Path in phase space")
    axes = [ChartAxis(name, pretty(name), columns[name].color) for name in names]
    trail = Layer(label, TRAILS, "sky", on=True, trail=Chart.trail)
    return _View(type("Chart", (Chart,), {"axes": axes}), {"trail": trail}, FROM_THE_CORNER if len(axes) > 2 else FRONT)


def _rotating_frame(description: Description) -> RotatingFrame | None:
    if "frame" not in description.table:
        return None
    angle = description.read(description.entry("frame"), ANGLE, tr("the frame's angle"))
    return RotatingFrame(
        tr("Ride in the rotating frame"), lambda system, rows: evaluate(system, [angle], rows)[0].clip(-1e15, 1e15)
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
    starts = [name for name in starts if not kind.parameter(name).auto]  # the rest are only under "All values"
    starts = [name for name in starts if kind.defaults[name]] or ([] if _follows_constants(kind) else starts[:1])
    featured = description.featured_parameters
    constants = sorted(description.constants, key=lambda name: (name in ("g", "G"), kind.parameter(name).unit == "kg"))
    others = [name for name, parameter in kind.parameters().items() if not (parameter.auto or description.is_chain)]
    in_order = tuple(dict.fromkeys([*featured, *starts[:2], *constants, *others]))
    main = in_order[: max(MAIN_SLIDERS, len(featured))]
    masses = [name for name in description.constants if kind.parameter(name).unit == "kg"]
    left_out = [name for name in masses if name not in main]
    is_machine = description.constraints or description.bodies or description.contacts
    if is_machine and len(masses) > 1 and len(left_out) <= EXTRA_MASSES:
        return (*main, *left_out)
    return main


def _readouts(kind: type[Typed], columns: Mapping[str, Quantity]) -> dict[str, Quantity]:
    """The columns that can be read out. The turns of a wheel or a crank count, so such angles are not wrapped."""
    description = describe(kind)
    left_out = {*description.point_columns, *description.bookkeeping_columns}
    if not (description.has_dissipation or description.contacts):
        left_out.add("dissipated")
    readouts = {name: quantity for name, quantity in columns.items() if name not in left_out}
    if description.constraints or description.bodies or kind().ends_at() < math.inf:
        return {name: quantity._replace(wraps=None) for name, quantity in readouts.items()}
    return readouts


def _first_readouts(system: Typed) -> tuple[str, ...]:
    description = describe(type(system))
    names = plots.moving_coordinates(type(system))
    if len(names) == 1:
        names.append(description.rates[description.coordinates.index(names[0])])
    if description.is_chain and len(names) > 3:
        names = names[:1]
    elif len(description.constraints) == 1:
        names = [*names[:2], *(f"{name}_force" for name in description.constraints)]
    elif 0 < len(description.contacts) <= 2:
        names = [*names[: 3 - len(description.contacts)], *(f"{name}_state" for name in description.contacts)]
    spins = [f"{body}_omega{k}" for body in description.bodies for k in "123"]  # as on the first graph
    names = [*(names or spins or description.rates), *description.variables]
    energy = "energy" if plots.has_plain_energy(type(system)) else "hamiltonian"
    return (*names, *(() if description.is_chain else description.definitions), energy)[:3]


@lru_cache(maxsize=32)
def typed_scene(kind: type[Typed]) -> Scene:
    """The scene of one kind of typed system. A mistake in its `draw`, `plots` or `show` table is raised here."""
    description, columns = describe(kind), plots.quantities(kind)
    has_apparatus = description.points or description.entry("draw").value
    view = _apparatus_view(kind, columns) if has_apparatus else _chart_view(kind, columns)
    scene = Scene(
        kind,
        kind.title,
        view.drawing,
        camera=view.camera,
        description=apparatus_words(description, getattr(view.drawing, "parts", ()), columns),
        narrated=tuple(description.coordinates),
        main=_main_parameters(kind),
        main_layers=tuple(name for name, layer in view.layers.items() if layer.group == TRAILS or name == FOLLOW),
        readouts=_readouts(kind, columns),
        first_readouts=_first_readouts,
        plots=plots.all_plots(kind, columns),
        energies=plots.energy_plot(kind),
        layers=view.layers,
        durations=_durations,
        twin=_twin_start(kind),
        frame=_rotating_frame(description),
        derivation=description.derivation_steps,
        has_launches=not description.contacts,
    )
    if description.contacts:
        scene.remark = partial(remark_on_forces, views_of_forces(description))
        scene.marked_events = partial(marked_events, description)
    apply_show_table(scene, kind)
    return scene
