"""The view's keys for a cloud, a section and a bifurcation diagram. Each may be "auto"."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from physics.analysis.chaos.cut import Cut
from physics.analysis.chaos.spread import spreads, widened
from physics.model import System
from physics.model.names import choose, shown
from physics.model.parameters import SMALLEST, Parameter
from physics.model.units import read_value
from physics.solver.many.copies import why_no_neighbours
from scenes.declare.chaos import spread_of, variable
from scenes.declare.scene import NEED_COPIES
from scenes.declare.sections import Axis, column_as_number
from scenes.declare.view import CHAOS_SETTINGS, CLOUD, COPIES, Setup, ViewSettings
from scenes.systems.catalogue import scene_of


def width_as_number(kind: type[System], over: str) -> Parameter:
    parameter = kind.parameter(widened(kind, over))
    low, high = parameter.slider
    slider = 1e-9 * (high - low), high - low
    return replace(parameter, label="Width", slider=slider, low=SMALLEST, log=True, auto="")


def copy_count(value: object) -> int:
    value = re.sub(r"(?<=\d),(?=\d{3}\b)", "", value) if isinstance(value, str) else value  # 1,000 is no fraction
    if (count := read_value("copies", value, COPIES)) != round(count):
        raise ValueError(f"copies = {shown(value)} must be a whole number")
    return round(count)


def checked_ends(name: str, low: float, high: float) -> tuple[float, float]:
    if low == high:
        raise ValueError(f"the range of {name} begins where it ends; give two different values")
    return min(low, high), max(low, high)


def _axis(system: System, text: object, is_parameter: bool) -> Axis:
    typed, has_range, span = str(text).partition("=")
    kind, valid = ("parameter", variable(type(system))) if is_parameter else ("column", list(system.columns))
    name, ends = choose(f"{system.name} {kind}", typed.strip(), valid, system.spelling), span.split(":")
    if not has_range:
        return Axis(name)
    if len(ends) != 2:
        raise ValueError(f"the axis {shown(text)} must be a name, or a name and a range, like {name}=0:2")
    number = system.parameter(name) if is_parameter else column_as_number(system, name)
    return Axis(name, checked_ends(name, *(read_value(name, end, replace(number, auto="")) for end in ends)))


def _axes(system: System, key: str, value: object) -> tuple[Axis, Axis]:
    items = value.split(",") if isinstance(value, str) else value
    is_diagram = key == "bifurcation_axes"
    if not isinstance(items, list) or len(items) != 2:
        example = '"gamma=1.06:1.09", "theta"' if is_diagram else '"theta", "theta_dot"'
        raise ValueError(f"{key} must name two axes, across and then up, like [{example}]")
    return _axis(system, items[0], is_diagram), _axis(system, items[1], False)


def _cut(system: System, value: object) -> Cut:
    """Earlier releases saved every level above 2π with "rad" after it, whatever its column's SI unit was."""
    saved = re.fullmatch(r"(\w+) = (\d+(?:\.\d+)?(?:e\+\d+)?) rad", str(value))
    if saved and saved[1] in system.columns | system.extras and float(saved[2]) > math.tau:
        value = f"{saved[1]} = {saved[2]} {column_as_number(system, saved[1]).unit}"
    return Cut.read(system, value)


def refuse_without_copies(table: Mapping[str, Any], kind: type[System]) -> None:
    """With the reason, where the name alone would be called unknown."""
    words = re.findall(r"[\w-]+", f"{table.get('layers', '')} {table.get('plots', '')}".lower())
    asked = [*(key for key in CHAOS_SETTINGS if key in table), *(word for word in words if word in NEED_COPIES)]
    if asked and CLOUD not in scene_of(kind).layers and (reason := why_no_neighbours(kind())):
        raise ValueError(f"{asked[0]} cannot be had, since {reason}; remove it")


def chaos_settings(table: Mapping[str, Any], view: ViewSettings, kind: type[System]) -> ViewSettings:
    def width(value: object) -> float:
        over = spread_of(scene_of(kind), Setup(kind(), view)).over
        return float(read_value("cloud_width", value, width_as_number(kind, over)))

    readers: dict[str, Callable[[Any], object]] = {
        "cloud": lambda value: choose("spread of the cloud", value, spreads(kind), kind.spelling),
        "cloud_width": width,
        "copies": copy_count,
        "section": lambda value: _cut(kind(), value),
        "section_axes": lambda value: _axes(kind(), "section_axes", value),
        "bifurcation_axes": lambda value: _axes(kind(), "bifurcation_axes", value),
    }
    if "cloud" in table:  # a width is in the unit of what it was given for
        view = replace(view, cloud_width=None)
    for key in (key for key in CHAOS_SETTINGS if key in table):
        is_auto = str(table[key]).strip().lower() == "auto"
        values: dict[str, Any] = {key: None if is_auto else readers[key](table[key])}
        view = replace(view, **values)
    return view
