"""Reads the `show` table, which says how a typed system's scene opens where the automatic choice will not do."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from physics.model.doubts import doubt
from physics.model.names import choose, shown
from physics.model.parameters import SMALLEST, Parameter
from physics.model.values import read_value
from physics.reading.recipe import multiple_of
from physics.symbolic.entries import Entry
from physics.translation import from_file, tr
from physics.typed import Typed
from physics.typed.interface import describe, position
from scenes.declare import Durations, Layer, Scene, Trail
from scenes.declare.scene import COMPARE, TRAILS
from scenes.declare.view import CAMERA_NUMBERS
from scenes.systems.typed.chart import Chart
from scenes.systems.typed.profile import Profile

KEYS = (
    "description",
    "main",
    "readouts",
    "plots",
    "layers",
    "azimuth",
    "elevation",
    "zoom",
    "floor",
    "surfaces",
    "trails",
    "graphs",
    "strobe",
    "sector",
)
DURATION = Parameter(tr("Duration"), "s", low=SMALLEST)
MAX_DESCRIPTION = 600  # characters
SECTOR = "sector"  # the name of the layer that shows the swept area


def _read_names(kind: type[Typed], entry: Entry, what: str, valid: Iterable[str]) -> list[str]:
    """Read a list of names, each of which must be `valid`. `what` says in an error what they are the names of."""
    with entry.place():
        items = entry.value.split(",") if isinstance(entry.value, str) else entry.value
        if not isinstance(items, list):
            raise ValueError(tr("expected a list of {kind}s, not {value}", kind=what, value=shown(entry.value)))
        return list(dict.fromkeys(choose(what, item, list(valid), kind.spelling) for item in items))


def _read_duration(kind: type[Typed], entry: Entry, otherwise: Callable[[Typed], float]) -> Callable[[Typed], float]:
    """Read a time, or a multiple of a prediction. For a system to which that does not apply, `otherwise` holds."""
    with entry.place():
        if not (multiple := multiple_of(kind(), entry.value)):
            fixed = float(read_value(tr("the time"), entry.value, DURATION))
            return lambda _: fixed
        prediction = describe(kind).predictions.get(multiple.prediction)
        if not (prediction and prediction.unit == "s"):  # one of the file's own may apply only to some presets
            DURATION.checked(tr("the time"), multiple.value(kind(), tr("the time"), "s"))
        DURATION.checked(tr("the factor"), read_value(tr("the factor"), multiple.factor, Parameter(tr("Factor"))))

    def duration(system: Typed) -> float:
        with suppress(ValueError):
            return float(DURATION.checked("", multiple.value(system, "", "s")))
        return otherwise(system)

    return duration


def _read_durations(
    kind: type[Typed], fields: dict[str, Entry], usual: Callable[[Any], Durations]
) -> Callable[[Any], Durations]:
    """Read the `trails` and `graphs` keys. Where one is missing, the `usual` duration holds."""

    def usual_span(key: str, system: Typed) -> float:
        return float(getattr(usual(system), key))

    spans = [
        _read_duration(kind, fields[key], partial(usual_span, key)) if key in fields else partial(usual_span, key)
        for key in Durations._fields
    ]
    return lambda system: Durations(*(span(system) for span in spans))


def _sector_layer(kind: type[Typed], entry: Entry, scene: Scene) -> Layer:
    """The layer that shows the area that the line from the origin to a point has lately swept."""
    point, time = entry.items(2, '["planet", "30 day"]')
    (name,) = _read_names(kind, point._replace(value=[point.value]), tr("point"), describe(kind).points)
    span = _read_duration(kind, time, lambda system: scene.durations(system).trails / 10)
    label = tr("Area swept in a fixed time")
    trail = Trail(label, "yellow", lambda _, rows: position(rows, name), span=lambda one: span(one.system), swept=True)
    return Layer(label, TRAILS, "yellow", trails=(trail,))


def _drawing_settings(fields: dict[str, Entry]) -> dict[str, Any]:
    """The attributes of the drawing's class that the table sets. `floor` is a flag, or else a height with its unit."""
    flags, floor = {key: fields[key] for key in ("floor", "surfaces") if key in fields}, fields.get("floor")
    settings: dict[str, Any] = {}
    if floor and isinstance(floor.value, str) and any(map(str.isdigit, floor.value)):
        with flags.pop("floor").place():
            settings["given_floor"] = float(read_value("floor", floor.value, Parameter(tr("Height"), "m")))
    return settings | {f"has_{key}": entry.flag() for key, entry in flags.items()}


def _warn_of_idle_keys(chart: type[Chart] | type[Profile], fields: dict[str, Entry]) -> None:
    """Name the keys that need an apparatus. A chart with three axes has a floor, which can only be left out."""
    has_floor = issubclass(chart, Chart) and len(chart.axes) > 2 and "given_floor" not in _drawing_settings(fields)
    for key in ("surfaces", "strobe") if has_floor else ("surfaces", "strobe", "floor"):
        if key in fields:
            doubt(tr("show.{key} has no effect, since there is nothing to draw; add a point or a body", key=key))


def apply_show_table(scene: Scene, kind: type[Typed]) -> None:
    """Change a scene that has just been made, as the file's `show` table asks."""
    fields = describe(kind).entry("show").fields(KEYS)
    if issubclass(scene.drawing, (Chart, Profile)):
        _warn_of_idle_keys(scene.drawing, fields)
    scene.durations = _read_durations(kind, fields, scene.durations)
    if "description" in fields:
        scene.description = from_file(fields["description"].short_text(MAX_DESCRIPTION))
    if "strobe" in fields:
        scene.strobe = _read_duration(kind, fields["strobe"], scene.strobe)
    if "sector" in fields:
        scene.layers = {SECTOR: _sector_layer(kind, fields["sector"], scene), **scene.layers}
    if "layers" in fields:
        chosen = _read_names(kind, fields["layers"], tr("layer"), scene.layers)
        scene.layers = {name: layer._replace(on=name in chosen) for name, layer in scene.layers.items()}
    if "main" in fields:
        layers = [name for name, layer in scene.layers.items() if layer.group != COMPARE]
        main = _read_names(kind, fields["main"], tr("slider or layer"), [*kind.parameters(), *layers])
        scene.main = tuple(name for name in main if name in kind.parameters())
        scene.main_layers = tuple(name for name in main if name not in kind.parameters())
    if "readouts" in fields:
        readouts = tuple(_read_names(kind, fields["readouts"], tr("readout"), scene.readouts))
        scene.first_readouts = lambda _: readouts
        scene.narrated = tuple(dict.fromkeys((*readouts, *scene.narrated)))
    if "plots" in fields:
        first = _read_names(kind, fields["plots"], tr("plot"), scene.plots)
        scene.plots = {name: scene.plots[name] for name in first} | scene.plots
    for name in CAMERA_NUMBERS.keys() & fields:
        with fields[name].place():
            scene.camera = scene.camera._replace(**{name: read_value(name, fields[name].value, CAMERA_NUMBERS[name])})
    if settings := _drawing_settings(fields):
        scene.drawing = type(scene.drawing.__name__, (scene.drawing,), settings)
