"""What a file in format 1 can hold. `format_one.json` is the record of its names, and never changes."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from scenes.declare.view import CHAOS_SETTINGS, Setup, ViewSettings
from scenes.files.export import Output


@cache
def _known() -> dict[str, Any]:
    return json.loads(Path(__file__).with_name("format_one.json").read_bytes())


def values(setup: Setup, output: Output | None) -> dict[str, Any] | None:
    """The parameters to write, unless the set-up needs a later format. A newer one is left out while at its default."""
    system, view = setup
    if (known := _known().get(system.name)) is None:
        return None
    old = {name: system.values[name] for name in known["parameters"]}
    defaults = type(system)().values
    fits = (
        all(value == defaults[name] for name, value in system.values.items() if name not in old)
        and all(old[name] in choices for name, choices in known["choices"].items())
        and all(old[name] >= lowest for name, lowest in known["lowest"].items())
        and view.layers <= set(known["layers"])
        and set(view.plots) <= set(known["plots"])
        and view.twin in known["twins"]
        and (view.readouts, view.layout) == (None, ViewSettings.layout)
        and not any(getattr(view, name) for name in CHAOS_SETTINGS)
        and set(output.columns if output else ()) <= set(known["columns"])
    )
    return old if fits else None
