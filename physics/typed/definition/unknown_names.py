"""Says what was probably meant by a name that a typed system does not have."""

from collections.abc import Iterable

from ...model.state import RUNNING_TOTALS
from ...symbolic.text.grammar import FUNCTIONS
from ...symbolic.text.spelling import rate_of, suggestion
from .system_table import Definition

_UNITS_OFTEN_TYPED = "kg", "cm", "mm", "km", "deg", "rad", "Hz", "rpm"


def unknown_name_message(name: str, typed: str, definition: Definition, known: Iterable[str]) -> str:
    """`typed` is the text that has given the name, perhaps with a subscript."""
    if "[" in typed and name not in definition.points and name not in definition.bodies:
        return (
            f"`{typed}` comes to {name[:60]}, which is not declared; check the index's range and the name, or "
            'fill an end under [system.define], as in "x[0]" = 0, or for a ring "x[N + 1]" = "x[1]"'
        )
    rates = map(rate_of, [*definition.coordinates, *definition.definitions, *definition.components])
    meant = suggestion(name, [*(other for other in known if " " not in other), *rates], FUNCTIONS)
    if name in definition.points:
        return f"unknown name {name}; it is a point, so write {name}_x, {name}_y or {name}_z"
    if name in definition.bodies:
        return f"unknown name {name}; it is a body, so write a part of it, such as {name}_x or {name}_omega_z"
    if name in definition.indexing.families:
        return f"{name} needs a subscript; write one straight after it, as in {name}[i]"
    if name in RUNNING_TOTALS or name.removeprefix("constraint_") in definition.components:
        return f"{name} is a column of the results, which this expression cannot use; write it out, or remove it"
    if name == "e":
        return "unknown name e; for the exponential write exp(x), or else add e under [system.constants]"
    if name in _UNITS_OFTEN_TYPED:
        return f"unknown name {name}; a value with a unit goes under [system.constants]"
    if meant:
        return f"unknown name {name[:60]}: did you mean `{meant}`?"
    return f"unknown name {name[:60]}; add it under [system.constants]"
