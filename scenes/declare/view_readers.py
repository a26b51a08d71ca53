"""Reads the value of each view setting, as a file or a link gives it. `view.py` says which reader a setting has.

A reader takes the given value and a `Context`. It returns the setting's value, or raises a ValueError for the user.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from physics.analysis.chaos.cut import Cut
from physics.analysis.chaos.spread import spreads, width_parameter
from physics.model import System
from physics.model.names import Spelling, choose, shown, spelling
from physics.model.parameters import SMALLEST, Auto, Parameter
from physics.model.values import read_value
from physics.reading.migrations import section_with_its_unit
from physics.translation import tr
from scenes.declare.sections import Axis, Section, column_as_number

LAYOUTS = {"both": tr("View and graphs"), "view": tr("View alone"), "graph": tr("One graph large")}
COPIES = Parameter(tr("Copies"), "", (10, 1000), low=2, high=1000, log=True)


class SceneChoices(Protocol):
    """What the settings need from a `Scene`, which cannot be imported here because it imports the settings."""

    @property
    def kind(self) -> type[System]: ...
    @property
    def layers(self) -> Mapping[str, object]: ...
    @property
    def plots(self) -> Mapping[str, object]: ...
    @property
    def readouts(self) -> Mapping[str, object]: ...
    @property
    def derivation(self) -> Mapping[str, object]: ...
    @property
    def cameras(self) -> Mapping[str, object]: ...
    @property
    def cloud(self) -> str: ...
    @property
    def twin(self) -> str: ...
    @property
    def section(self) -> Callable[[Any], Section]: ...


class Context(NamedTuple):
    """What a reader may consult besides the value that it is given."""

    key: str
    scene: SceneChoices
    view: Any  # These are the `ViewSettings` so far, with every setting that is declared earlier already read.


def names(value: object, kind: str, valid: Iterable[str], spell: Spelling = spelling) -> tuple[str, ...]:
    """Read a list of valid names, or a text with commas between them. `kind` says in a message what they name."""
    items = [item for item in value.split(",") if item.strip()] if isinstance(value, str) else value
    if not isinstance(items, list):
        # Translators: {kind} is a SINGULAR noun of any gender, such as tr("layer"). It could go after a colon.
        raise ValueError(tr("expected a list of {kind}s, not {value}", kind=kind, value=shown(value)))
    return tuple(choose(kind, item, valid, spell) for item in items)


def number(key: str, value: object, parameter: Parameter) -> float | None:
    """Read a number in SI units, which may end in a times sign, as "2×" does. Return None for "auto"."""
    result = read_value(key, value.rstrip("xX× ") if isinstance(value, str) else value, parameter)
    return None if isinstance(result, Auto) else result


def layers(value: object, context: Context) -> frozenset[str]:
    """Read the layers that are switched on."""
    return frozenset(names(value, tr("layer"), context.scene.layers))


def plots(value: object, context: Context) -> tuple[str, ...]:
    """Read the plots of the two panes. If only one is named, the second pane keeps its plot."""
    chosen = names(value, tr("plot"), context.scene.plots)
    if len(chosen) > 2:
        raise ValueError(tr("there are two graph panes, but {key} names {number}", key="plots", number=len(chosen)))
    return chosen + context.view.plots[len(chosen) :]


def camera(value: object, context: Context) -> object:
    """Read a camera by its name, such as "front"."""
    return context.scene.cameras[choose(tr("camera"), value, context.scene.cameras)]


def twin(value: object, context: Context) -> str:
    """Read the initial condition in which the twin differs."""
    kind = context.scene.kind
    return choose(tr("initial condition"), value, kind.starts(), kind.spelling)


def readouts(value: object, context: Context) -> tuple[str, ...] | None:
    """Read the readouts to show. The time is accepted and then dropped, since it always shows."""
    if value == "auto":
        return None
    scene = context.scene
    chosen = names(value, tr("readout"), ["time", "t", *scene.readouts], scene.kind.spelling)
    return tuple(name for name in dict.fromkeys(chosen) if name in scene.readouts)


def layout(value: object, context: Context) -> str:
    return choose(tr("layout"), value, LAYOUTS)


def derivation(value: object, context: Context) -> str:
    """Read the last step of the derivation to show. The result is empty for "none"."""
    steps = list(context.scene.derivation)
    if not steps:
        raise ValueError(tr("only a typed system has a derivation to show; remove the key"))
    step = choose(tr("step of the derivation"), value, [*steps, "all", "none"])
    # "all" ends on the equations of motion, which are the result. The steps beyond them must be asked for by name.
    last = next((name for name in reversed(steps) if name.endswith("-equation")), "hamiltons-equations")
    return {"all": last, "none": ""}.get(step, step)


# The cloud, the section and the bifurcation diagram


def cloud(value: object, context: Context) -> str:
    """Read what the cloud's copies are spread over."""
    kind = context.scene.kind
    return choose(tr("spread of the cloud"), value, spreads(kind), kind.spelling)


def width_as_number(kind: type[System], over: str) -> Parameter:
    """Describe the width of a cloud that is spread over `over`: its unit, its limits and its slider."""
    parameter = kind.parameter(width_parameter(kind, over))
    low, high = parameter.slider
    slider = 1e-9 * (high - low), high - low
    return replace(parameter, label=tr("Width"), slider=slider, low=SMALLEST, log=True, auto="")


def cloud_width(value: object, context: Context) -> float:
    """Read the cloud's width, whose unit is that of what the cloud is spread over."""
    kind = context.scene.kind
    over = context.view.in_effect("cloud", context.scene, kind())
    return float(read_value(context.key, value, width_as_number(kind, over)))


def copy_count(value: object) -> int:
    """Read a whole number of copies. The comma in "1,000" separates thousands, and is no decimal comma."""
    if isinstance(value, str):
        value = re.sub(r"(?<=\d),(?=\d{3}\b)", "", value)
    count = read_value("copies", value, COPIES)
    if count != round(count):
        raise ValueError(tr("{name} = {value} must be a whole number", name="copies", value=shown(value)))
    return round(count)


def copies(value: object, context: Context) -> int:
    return copy_count(value)


def section(value: object, context: Context) -> Cut:
    """Read the cut at which the section and the diagram take their points."""
    system = context.scene.kind()
    return Cut.read(system, section_with_its_unit(system, value))


def diagram_parameters(kind: type[System]) -> list[str]:
    """List the parameters that a bifurcation diagram can be drawn against, with the constants before the starts."""
    parameters = [name for name in spreads(kind) if name in kind.parameters()]
    return sorted(parameters, key=lambda name: name in kind.starts())


def checked_ends(name: str, low: float, high: float) -> tuple[float, float]:
    """Return the ends of an axis in ascending order, or refuse them if they are equal."""
    if low == high:
        raise ValueError(tr("the range of {name} begins where it ends; give two different values", name=name))
    return min(low, high), max(low, high)


def _axis(system: System, text: object, is_parameter: bool) -> Axis:
    """Read an axis such as "theta" or "theta=0:2". It names a parameter if `is_parameter`, and otherwise a column."""
    typed_name, has_range, typed_range = str(text).partition("=")
    if is_parameter:
        name = choose(
            tr("parameter"), typed_name.strip(), diagram_parameters(type(system)), system.spelling, owner=system.name
        )
        quantity = system.parameter(name)
    else:
        name = choose(tr("column"), typed_name.strip(), system.columns, system.spelling, owner=system.name)
        quantity = column_as_number(system, name)
    if not has_range:
        return Axis(name)
    ends = typed_range.split(":")
    if len(ends) != 2:
        message = tr("the axis {axis} must be a name, or a name and a range, like {example}")
        raise ValueError(message.format(axis=shown(text), example=f"{name}=0:2"))
    low, high = (read_value(name, end, replace(quantity, auto="")) for end in ends)
    return Axis(name, checked_ends(name, low, high))


def _two_axes(value: object, key: str, example: str) -> list[object]:
    items = value.split(",") if isinstance(value, str) else value
    if not isinstance(items, list) or len(items) != 2:
        raise ValueError(tr("{key} must name two axes, across and then up, like {example}", key=key, example=example))
    return list(items)


def section_axes(value: object, context: Context) -> tuple[Axis, Axis]:
    """Read the two columns that the Poincaré section is drawn in."""
    system = context.scene.kind()
    across, up = _two_axes(value, context.key, '["theta", "theta_dot"]')
    return _axis(system, across, is_parameter=False), _axis(system, up, is_parameter=False)


def bifurcation_axes(value: object, context: Context) -> tuple[Axis, Axis]:
    """Read the parameter that the bifurcation diagram varies, and the column that it shows."""
    system = context.scene.kind()
    across, up = _two_axes(value, context.key, '["gamma=1.06:1.09", "theta"]')
    return _axis(system, across, is_parameter=True), _axis(system, up, is_parameter=False)
