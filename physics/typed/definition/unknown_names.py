"""Says what was probably meant by a name that a typed system does not have."""

from collections.abc import Iterable

from ...model.mistakes import Mistake
from ...model.state import RUNNING_TOTALS
from ...symbolic.text.grammar import FUNCTIONS, Node
from ...symbolic.text.spelling import rate_of, suggestion
from ...translation import tr
from .system_table import Definition
from .typed_units import with_unit_hint

_UNITS_OFTEN_TYPED = "kg", "cm", "mm", "km", "deg", "rad", "Hz", "rpm"


def unknown_name_error(node: Node, text: str, definition: Definition, known: Iterable[str]) -> Mistake:
    """The error for a name in this text that has no meaning, with the likeliest fix."""
    name, typed, is_question = node.name[:60], text[slice(*node.span)], False
    if message := _why_unusable(name, typed, definition):
        return with_unit_hint(Mistake(message, node.span), text)
    rates = map(rate_of, [*definition.coordinates, *definition.definitions, *definition.components])
    if name in definition.points:
        message = tr("unknown name {name}; it is a point, so write {name}_x, {name}_y or {name}_z", name=name)
    elif name in definition.bodies:
        message = tr(
            "unknown name {name}; it is a body, so write a part of it, such as {name}_x or {name}_omega_z", name=name
        )
    elif name == "e":
        message = tr("unknown name e; for the exponential write exp(x), or else add e under [system.constants]")
    elif name in _UNITS_OFTEN_TYPED:
        message = tr("unknown name {name}; a value with a unit goes under [system.constants]", name=name)
    elif meant := suggestion(node.name, [*(other for other in known if " " not in other), *rates], FUNCTIONS):
        message, is_question = tr("unknown name {name}: did you mean `{meant}`?", name=name, meant=meant), True
    else:
        message = tr("unknown name {name}; add it under [system.constants]", name=name)
    return with_unit_hint(Mistake(message, node.span), text, name, is_question)


def _why_unusable(name: str, typed: str, definition: Definition) -> str:
    """The message for a family, a missing member of one, or a column; or else "". `typed` has any subscript."""
    if name in definition.owners:
        return ""
    if "[" in typed:
        return tr(
            "`{typed}` comes to {name}, which is not declared; check the index's range and the name, or fill an end "
            'under [system.define], as in "x[0]" = 0, or for a ring "x[N + 1]" = "x[1]"',
            typed=typed,
            name=name,
        )
    if name in definition.indexing.families:
        return tr("{name} needs a subscript; write one straight after it, as in {name}[i]", name=name)
    if name in RUNNING_TOTALS or name.removeprefix("constraint_") in definition.components:
        return tr(
            "{name} is a column of the results, which this expression cannot use; write it out, or remove it", name=name
        )
    return ""
