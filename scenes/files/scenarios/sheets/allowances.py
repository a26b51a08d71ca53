"""Reads what a sheet allows and what it hides. Whatever is not allowed, and is not in the step's view, is withheld."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from physics.model import System
from physics.model.doubts import doubt
from physics.model.mistakes import within
from physics.model.names import choose, keyed, spelling
from scenes.declare.sheet import Allowance
from scenes.declare.view import TOOLS, Setup
from scenes.declare.view_readers import names
from scenes.systems.catalogue import scene_of

# A file calls each tab by its title. These are the names of their panels.
PANEL_OF_TAB = {
    "values": "main",
    "show": "show",
    "theory": "theory",
    "compare": "compare",
    "lab": "lab",
    "file": "file",
}

Lists = Mapping[str, tuple[str, ...]]  # These are the names under each key of `allow`, and those under `hidden`.


def _choices(kind: type[System]) -> dict[str, list[str]]:
    """Return the names that each key of `allow` may list."""
    scene = scene_of(kind)
    return {
        "sliders": list(kind.parameters()),
        "readouts": list(scene.readouts),
        "plots": list(scene.plots),
        "layers": list(scene.layers),
        "tabs": list(PANEL_OF_TAB),
        "tools": list(TOOLS),
    }


def read_lists(table: Mapping[str, Any], kind: type[System]) -> Lists:
    """Read the `allow` and `hidden` of a file or a step."""
    valid, lists = _choices(kind), {}

    def proper(key: str) -> str:
        if spelling(key, ["hidden"]):
            raise ValueError("'hidden' is in the wrong place; move it above the first [heading], or into a step")
        return choose("key of allow", key, valid)

    with within("", "allow"):
        for key, given in keyed(table.get("allow", {}), "allowed list", proper).items():
            is_all = isinstance(given, str) and spelling(given, ["all"])
            spell = spelling if key in ("tabs", "tools") else kind.spelling
            with within("", key):
                lists[key] = tuple(valid[key]) if is_all else names(given, key.removesuffix("s"), valid[key], spell)
    if "hidden" in table:
        with within("", "hidden"):
            lists["hidden"] = names(table["hidden"], f"{kind.name} parameter", kind.parameters(), kind.spelling)
    return lists


def with_allowed_readouts(setup: Setup, lists: Lists) -> Setup:
    """Unless the view names its readouts, show the allowed ones. The scene's usual ones could give an answer away."""
    if setup.view.readouts is not None:
        return setup
    return setup._replace(view=replace(setup.view, readouts=lists.get("readouts", ())))


def slider_range(system: System, name: str) -> tuple[float, float]:
    """Return the ends of a parameter's slider, widened if need be to take in its present value."""
    low, high = scene_of(type(system)).sliders(system).get(name, system.parameter(name).slider)
    value = system.values[name]
    return (min(low, value), max(high, value)) if isinstance(value, float) else (low, high)


def allowance(setup: Setup, lists: Lists) -> Allowance:
    """Return what a step with this set-up allows."""
    system, view = setup
    hidden, sliders = frozenset(lists.get("hidden", ())), lists.get("sliders", ())
    is_every_slider = set(sliders) == set(system.parameters())
    withheld = [name for name in sliders if name in hidden or system.parameter(name).is_size]
    if withheld and not is_every_slider:
        if withheld[0] in hidden:
            raise ValueError(f"{withheld[0]} is hidden, so it cannot have a slider; remove it from one of the two")
        raise ValueError(f"{withheld[0]} shapes the apparatus, so a sheet cannot allow its slider; remove it")
    tabs = [PANEL_OF_TAB[tab] for tab in lists.get("tabs", ())]
    if hidden and "theory" in tabs:
        doubt(f"the numbers on the Theory tab can give {min(hidden)} away; to prevent that, do not allow the tab")

    def with_own(key: str, own: Any) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*own, *lists.get(key, ())]))

    return Allowance(
        sliders={name: slider_range(system, name) for name in sliders if name not in withheld},
        readouts=with_own("readouts", view.readouts),
        plots=with_own("plots", view.shown_plots),
        layers=with_own("layers", sorted(view.layers)),
        tabs=tuple(dict.fromkeys(["main", *tabs])),
        tools=tuple(tool for tool in TOOLS if tool in view.tools or tool in lists.get("tools", TOOLS)),
        hidden=hidden,
    )
