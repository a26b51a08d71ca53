"""The `show` table: how a typed system's scene opens, where that should not be left to its first few cycles."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from physics.model.names import choose, shown
from physics.model.parameters import SMALLEST, Parameter
from physics.model.units import read_value
from physics.reading.recipe import multiple_of
from physics.symbolic.entries import Entry
from physics.typed import Typed
from scenes.declare import Durations, Layer, Scene, Trail
from scenes.declare.scene import COMPARE
from scenes.declare.view import CAMERA_NUMBERS
from scenes.systems.typed.placing import position

KEYS = "main", "readouts", "plots", "layers", "azimuth", "elevation", "zoom", "floor", "trails", "graphs", "sector"
DURATION = Parameter("Duration", "s", low=SMALLEST)
SECTOR = "sector"  # the layer


def _names(kind: type[Typed], entry: Entry, what: str, valid: Iterable[str]) -> list[str]:
    with entry.place():
        items = entry.value.split(",") if isinstance(entry.value, str) else entry.value
        if not isinstance(items, list):
            raise ValueError(f"expected a list of {what}s, not {shown(entry.value)}")
        return list(dict.fromkeys(choose(what, item, list(valid), kind.spelling) for item in items))


def _duration(kind: type[Typed], entry: Entry, otherwise: Callable[[Typed], float]) -> Callable[[Typed], float]:
    """A time, or a multiple of a prediction for as long as that applies."""
    with entry.place():
        if not (multiple := multiple_of(kind(), entry.value)):
            fixed = float(read_value("the time", entry.value, DURATION))
            return lambda _: fixed
        DURATION.checked("the time", multiple.value(kind(), "the time", "s"))

    def of(system: Typed) -> float:
        with suppress(ValueError):
            return float(DURATION.checked("", multiple.value(system, "", "s")))
        return otherwise(system)

    return of


def _durations(
    kind: type[Typed], fields: dict[str, Entry], usual: Callable[[Any], Durations]
) -> Callable[[Any], Durations]:
    def own(key: str, system: Typed) -> float:
        return float(getattr(usual(system), key))

    spans = [
        _duration(kind, fields[key], partial(own, key)) if key in fields else partial(own, key)
        for key in Durations._fields
    ]
    return lambda system: Durations(*(span(system) for span in spans))


def _sector(kind: type[Typed], entry: Entry, scene: Scene) -> Layer:
    """What the line from the origin to a point has lately swept."""
    point, time = entry.items(2, '["planet", "30 day"]')
    (name,) = _names(kind, point._replace(value=[point.value]), "point", kind.equations.definition.points)
    span = _duration(kind, time, lambda system: scene.durations(system).trails / 10)
    label = "Area swept in a fixed time"
    trail = Trail(label, "yellow", lambda _, rows: position(rows, name), span=lambda one: span(one.system), swept=True)
    return Layer(label, "Trails", "yellow", trails=(trail,))


def arranged(scene: Scene, kind: type[Typed]) -> Scene:
    fields = kind.equations.definition.entry("show").fields(KEYS)
    scene.durations = _durations(kind, fields, scene.durations)
    if "sector" in fields:
        scene.layers = {SECTOR: _sector(kind, fields["sector"], scene), **scene.layers}
    if "layers" in fields:
        chosen = _names(kind, fields["layers"], "layer", scene.layers)
        scene.layers = {name: layer._replace(on=name in chosen) for name, layer in scene.layers.items()}
    if "main" in fields:
        layers = [name for name, layer in scene.layers.items() if layer.group != COMPARE]
        main = _names(kind, fields["main"], "slider or layer", [*kind.declared, *layers])
        scene.main = tuple(name for name in main if name in kind.declared)
        scene.main_layers = tuple(name for name in main if name not in kind.declared)
    if "readouts" in fields:
        readouts = tuple(_names(kind, fields["readouts"], "readout", scene.readouts))
        scene.first_readouts = lambda _: readouts
    if "plots" in fields:
        scene.plots = {
            name: scene.plots[name] for name in _names(kind, fields["plots"], "plot", scene.plots)
        } | scene.plots
    for name in CAMERA_NUMBERS.keys() & fields:
        with fields[name].place():
            scene.camera = scene.camera._replace(**{name: read_value(name, fields[name].value, CAMERA_NUMBERS[name])})
    if "floor" in fields:
        scene.drawing = type(scene.drawing.__name__, (scene.drawing,), {"has_floor": fields["floor"].flag()})
    return scene
