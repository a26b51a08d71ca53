"""Reads what a sheet allows and what it hides. Whatever is not allowed, and is not in the step's view, is withheld."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from physics.model import System
from physics.model.doubts import collected, doubt
from physics.model.mistakes import within
from physics.model.names import choose, keyed, spelling
from physics.model.parameters import Auto
from physics.translation import tr
from scenes.declare.chaos import varied_parameters
from scenes.declare.plots import SECTION
from scenes.declare.sheet import Allowance
from scenes.declare.text.wording import round_below
from scenes.declare.view import FILL, LYAPUNOV, TOOLS, TWIN, Setup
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
# Messages call an item under each key of `allow` by these nouns.
_NOUNS = {
    "sliders": tr("slider"),
    "readouts": tr("readout"),
    "plots": tr("plot"),
    "layers": tr("layer"),
    "tabs": tr("tab"),
    "tools": tr("tool"),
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
            raise ValueError(tr("'hidden' is in the wrong place; move it above the first [heading], or into a step"))
        # Translators: Keep the word allow, which is the name of a table in a file.
        return choose(tr("key of allow"), key, valid)

    with within("", "allow"):
        for key, given in keyed(table.get("allow", {}), tr("allowed list"), proper).items():
            is_all = isinstance(given, str) and spelling(given, ["all"])
            spell = spelling if key in ("tabs", "tools") else kind.spelling
            with within("", key):
                lists[key] = tuple(valid[key]) if is_all else names(given, _NOUNS[key], valid[key], spell)
    if "hidden" in table:
        with within("", "hidden"):
            lists["hidden"] = names(
                table["hidden"], tr("{system} parameter", system=kind.name), kind.parameters(), kind.spelling
            )
    return lists


def with_allowed_readouts(setup: Setup, lists: Lists) -> Setup:
    """Unless the view names its readouts, show the allowed ones. The scene's usual ones could give an answer away."""
    if setup.view.readouts is not None:
        return setup
    return setup._replace(view=replace(setup.view, readouts=lists.get("readouts", ())))


def _ends(system: System, name: str) -> tuple[float, float]:
    return scene_of(type(system)).sliders(system).get(name, system.parameter(name).slider)


def _nudged(system: System, hidden: frozenset[str]) -> list[System]:
    """Return the system with each hidden value slightly changed, to show what else depends on that value."""
    found = []
    for name in hidden:
        for factor in (0.999, 1.001) if isinstance(system.values[name], float) else ():
            with suppress(ValueError), collected():
                found.append(system.changed(**{name: factor * system.values[name]}))
    return found


def _following(system: System, names: Iterable[str], hidden: frozenset[str]) -> list[str]:
    """Return those of these parameters whose automatic values are worked out from a hidden one."""
    automatic = [name for name in names if isinstance(system.values[name], Auto) and name not in hidden]
    others = _nudged(system, hidden) if automatic else []
    return [name for name in automatic if any(other.values[name] != system.values[name] for other in others)]


def slider_range(system: System, name: str, hidden: frozenset[str]) -> tuple[float, float]:
    """Return the ends of a parameter's slider, widened if need be to take in its present value."""
    low, high = _ends(system, name)
    others = _nudged(system, hidden) if name in scene_of(type(system)).sliders(system) else []
    # A place on a disk ends at the rim. If the radius is hidden, the ends move inwards to round numbers.
    if low < high and any(_ends(other, name) != (low, high) for other in others):
        step = round_below((high - low) / 4)
        low, high = low and step * (low // step + 1), high and -step * (-high // step + 1)
    value = system.values[name]
    return (min(low, value), max(high, value)) if isinstance(value, float) else (low, high)


def _telling(setup: Setup, hidden: frozenset[str]) -> dict[str, str]:
    """Return the layers, plots and tabs that cannot be shown without a hidden value, each with that value's name."""
    if not hidden:
        return {}
    scene = scene_of(type(setup.system))
    against = {name: plot.over.name for name, plot in scene.plots.items() if plot.over and not plot.ys}
    varied = {use: name for use, name in varied_parameters(scene, setup).items() if use != TWIN}
    return {use: name for use, name in (against | varied).items() if name in hidden} | {"lab": min(hidden)}


def allowance(setup: Setup, lists: Lists) -> Allowance:
    """Return what a step with this set-up allows."""
    system, view = setup
    hidden, sliders = frozenset(lists.get("hidden", ())), lists.get("sliders", ())
    is_every_slider = set(sliders) == set(system.parameters())
    withheld = [name for name in sliders if name in hidden or system.parameter(name).is_size]
    if withheld and not is_every_slider:
        if withheld[0] in hidden:
            raise ValueError(
                tr("{name} is hidden, so it cannot have a slider; remove it from one of the two", name=withheld[0])
            )
        raise ValueError(
            tr("{name} shapes the apparatus, so a sheet cannot allow its slider; remove it", name=withheld[0])
        )
    following = _following(system, sliders, hidden)
    if is_every_slider:
        withheld += following
    elif following:
        doubt(
            tr(
                "{name} is worked out from a hidden value, which its slider can give away; give it a value",
                name=following[0],
            )
        )
    if hidden and "theory" in lists.get("tabs", ()):
        doubt(
            tr(
                "the numbers on the Theory tab can give {name} away; to prevent that, do not allow the tab",
                name=min(hidden),
            )
        )

    telling, valid = _telling(setup, hidden), _choices(type(system))

    def with_own(key: str, own: Any) -> tuple[str, ...]:
        """Join what the view shows to what is listed. "all" leaves out whatever would show a hidden value."""
        listed = lists.get(key, ())
        if set(listed) == set(valid[key]):
            listed = tuple(name for name in listed if name not in telling)
        for name in (*own, *listed):
            if name in telling:
                raise ValueError(
                    # Translators: All three fields are names in a file. {key} is that of a list, such as plots.
                    tr(
                        "{name} would show the hidden {hidden}; leave it out of the step's {key}",
                        name=name,
                        hidden=telling[name],
                        key=key,
                    )
                )
        return tuple(dict.fromkeys([*own, *listed]))

    # The exponent needs a twin, and the fill is drawn on the section.
    layers = with_own("layers", sorted(view.layers))
    layers = with_own("layers", [*layers, TWIN]) if LYAPUNOV in layers else layers
    return Allowance(
        sliders={name: slider_range(system, name, hidden) for name in sliders if name not in withheld},
        readouts=tuple(dict.fromkeys([*(view.readouts or ()), *lists.get("readouts", ())])),
        plots=with_own("plots", [*view.shown_plots, SECTION] if FILL in layers else view.shown_plots),
        layers=layers,
        tabs=tuple(PANEL_OF_TAB[tab] for tab in with_own("tabs", ["values"])),
        tools=tuple(tool for tool in TOOLS if tool in view.tools or tool in lists.get("tools", TOOLS)),
        hidden=hidden,
    )
