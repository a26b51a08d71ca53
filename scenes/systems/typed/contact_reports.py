"""What the readouts, the graphs and the marks in time tell of a typed system's contacts."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from functools import partial

from physics.model import Array, Rows
from physics.model.names import listed
from physics.translation import tr, tr_context, tr_plural
from physics.typed import Typed
from physics.typed.interface import (
    ContactState,
    Description,
    contact_state,
    describe,
    friction_and_limits,
    undetermined_contacts,
)
from scenes.declare import TIME, Plot, Quantity
from scenes.systems.typed.arrows import FORCES
from scenes.systems.typed.free_body import FRICTION_COLOR, IMPULSE_COLOR, NORMAL_COLOR, free_body_layers
from scenes.systems.typed.tethers import is_string

MOST_MARKED = 6  # changes of contacts, in a whole run
MOST_LISTED = 3  # contacts that a remark names
SLACK, TAUT = tr_context("the state of a string", "slack"), tr_context("the state of a string", "taut")
STATE_WORDS = {
    ContactState.OPEN: tr_context("the state of a contact", "open"),
    ContactState.CLOSED: tr_context("the state of a contact", "closed"),
    ContactState.SLIDING: tr_context("the state of a contact", "sliding"),
    ContactState.STUCK: tr_context("the state of a contact", "stuck"),
    ContactState.ROLLING: tr_context("the state of a contact", "rolling"),
}


def _state_in_words(name: str, system: Typed, now: Rows) -> str:
    state = contact_state(system, name, now)
    if is_string(system, name):
        return SLACK if state is ContactState.OPEN else TAUT
    return STATE_WORDS[state]


def contact_quantities(description: Description, columns: Mapping[str, Quantity]) -> dict[str, Quantity]:
    """The contacts' states in words, and their forces in the colours that they have in a free-body diagram."""
    found: dict[str, Quantity] = {}
    for name, contact in description.contacts.items():
        colors = {f"{name}_normal": NORMAL_COLOR, f"{name}_impulse": IMPULSE_COLOR, f"{name}_state": "text"}
        colors |= dict(zip(contact.friction_columns, (FRICTION_COLOR, "brown"), strict=False))
        found |= {own: columns[own]._replace(color=color) for own, color in colors.items() if own in columns}
        found[f"{name}_state"] = found[f"{name}_state"]._replace(in_words=partial(_state_in_words, name))
    # The labels say more than a symbol made from such a name would.
    return {
        own: found.get(own, columns[own])._replace(symbol="")
        for one in description.contacts.values()
        for own in one.columns
    }


def _friction_curve(name: str, number: int, system: Typed, rows: Rows) -> Array:
    curve: Array = friction_and_limits(system, name, rows)[number]
    return curve


def contact_plots(description: Description, columns: Mapping[str, Quantity]) -> dict[str, Plot]:
    """Each contact's friction against its limit, and its normal force."""
    plots = {}
    for name, contact in description.contacts.items():
        normal = columns[f"{name}_normal"]
        curves = {
            1: (tr_context("of friction", "Limit"), "text"),
            0: (tr("Friction"), FRICTION_COLOR),
        }  # friction is drawn last, and so on top
        if contact.has_static_friction:
            curves = {1: (tr("Static limit"), "text"), 2: (tr("Sliding limit"), "sky"), 0: curves[0]}
        if contact.friction_columns:
            ys = tuple(
                Quantity(label, "", normal.unit, color, partial(_friction_curve, name, number))
                for number, (label, color) in curves.items()
            )
            # Translators: {contact} names a contact, such as "wall". It has no article, and any gender.
            title = tr("Friction at {contact}", contact=contact.label)
            plots[f"{name}-friction"] = Plot(title, TIME, ys, y_includes=(0,))
        plots[f"{name}_normal"] = Plot(normal.label, TIME, (normal,), y_includes=(0,))
    return plots


def views_of_forces(description: Description) -> set[str]:
    """The readouts, plots and layers that show the contacts' forces. Any of the file's own may."""
    names = {FORCES, *free_body_layers(description), *description.definitions, *description.entry("plots").value}
    for name, contact in description.contacts.items():
        names |= {f"{name}_normal", f"{name}-friction", *contact.friction_columns}
    return names


def remark_on_forces(views: Set[str], system: Typed, now: Rows, shown: Set[str]) -> str:
    """A sentence to say that the forces are undetermined, if they are and if one of these views of them is shown."""
    if not (views & shown and (names := undetermined_contacts(system, now))):
        return ""
    if len(names) > MOST_LISTED:
        return tr_plural(
            "The forces at {count} contact are not unique. The least set is shown.",
            "The forces at {count} contacts are not unique. The least set is shown.",
            len(names),
        )
    labels = [describe(type(system)).contacts[name].label for name in names]
    return tr("The forces at {contacts} are not unique. The least set is shown.", contacts=listed(labels))


def marked_events(description: Description, events: Sequence[str], marked: Counter[str]) -> list[str]:
    """Of the events at one instant, the file's own, and one change of a contact unless that comes with a bounce.

    A bounce shows on any graph by itself, and there may be hundreds. So that a motion which sticks and slips for ever
    does not fill the graphs with lines either, only the first few changes are marked.
    """
    contacts = [one.events for one in description.contacts.values()]
    changes = {name for own in contacts for name in own.values()}
    bounces = any(own.get("closes") in events and own.get("opens") in events for own in contacts)
    is_enough = sum(marked[name] for name in changes) >= MOST_MARKED
    first = [] if bounces or is_enough else [name for name in events if name in changes][:1]
    return [*(name for name in events if name not in changes), *first]
