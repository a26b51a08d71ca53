"""Gives each column of a typed system its label and its unit."""

from ..model import ENERGIES, Column
from ..model.state import RUNNING_TOTALS
from ..symbolic.algebra.terms import Term
from ..symbolic.text.dimensions import ENERGY, FORCE, LENGTH, TIME, Dimension
from ..symbolic.text.spelling import point_name, pretty, rate_of
from ..translation import tr
from .definition import names
from .definition.system_table import Definition, with_stated_radians
from .dynamics.forces import reactions
from .equations import Equations
from .equations.contacts import Contact

ENERGY_LABELS = {
    **{name: column.label for name, column in ENERGIES.items()},
    "hamiltonian": tr("Hamiltonian"),
    "work": tr("Work done"),
}
# The label of each of a contact's columns, keyed by the end of the column's name.
_CONTACT_LABELS = {
    "gap": tr("Gap at {contact}"),
    "normal": tr("Normal force at {contact}"),
    "state": tr("State at {contact}"),
    "impacts": tr("Impacts at {contact}"),
    "impulse": tr("Last impulse at {contact}"),
    "friction": tr("Friction at {contact}"),
    "friction1": tr("Friction 1 at {contact}"),
    "friction2": tr("Friction 2 at {contact}"),
    "slip": tr("Slip at {contact}"),
    "slip1": tr("Slip 1 at {contact}"),
    "slip2": tr("Slip 2 at {contact}"),
    "closes_count": tr("Times that {contact} closes"),
    "opens_count": tr("Times that {contact} opens"),
    "sticks_count": tr("Times that {contact} sticks"),
    "slips_count": tr("Times that {contact} slips"),
}


def _column(label: str, dimension: Dimension | None) -> Column:
    return Column(label, dimension.unit if dimension else "")


def spin_labels(body: str) -> dict[str, str]:
    """The label of each component of a body's angular velocity, in the room and along its own axes."""
    in_room = {
        name: tr("ω {axis} of {body}", axis=axis, body=point_name(body))
        for name, axis in zip(names.spin_names(body), "xyz", strict=True)
    }
    own = zip(names.own_spin_names(body), "₁₂₃", strict=True)
    return in_room | {name: tr("ω{number} of {body}", number=number, body=point_name(body)) for name, number in own}


def coordinate_label(definition: Definition, name: str, order: int) -> str:
    """The label of a coordinate (order 0), of its rate (1) or of its acceleration (2)."""
    label = definition.coordinates[name].label
    if order == 1 and definition.rates[name].label:
        return definition.rates[name].label
    if not label:
        return pretty(rate_of(name, order))
    if order == 1:
        # Translators: This is the rate of change of a quantity such as "Angle".
        return tr("{label}: rate", label=label)
    if order == 2:
        return tr("{label}: acceleration", label=label)
    return label


def coordinate_dimension(definition: Definition, name: str, order: int) -> Dimension | None:
    """The dimension of a coordinate's time derivative. In a file without units, only an angle has one."""
    dimension = definition.coordinates[name].dimension
    return dimension / TIME**order if definition.has_units or dimension.radians else None


def _contact_labels(contact: Contact) -> dict[str, str]:
    labels = {
        f"{contact.name}_{suffix}": label.format(contact=contact.label) for suffix, label in _CONTACT_LABELS.items()
    }
    return {name: labels[name] for name in contact.table.column_names}


def _labels(equations: Equations) -> dict[str, str]:
    """The labels of the main columns. A definition that the file does not label has none."""
    definition, labels = equations.definition, dict(ENERGY_LABELS)
    for name in definition.coordinates:
        labels[name] = coordinate_label(definition, name, 0)
        labels[rate_of(name)] = coordinate_label(definition, name, 1)
        labels[f"p_{name}"] = tr("Momentum of {name}", name=pretty(name))
    for name, component in definition.components.items():
        # Translators: This is a coordinate of a point, as in "x of bob".
        labels[name] = tr("{axis} of {point}", axis=component.axis, point=point_name(component.point))
    for body in definition.bodies:
        labels |= spin_labels(body)
        quaternion = zip(names.quaternion_names(body), "wxyz", strict=True)
        labels |= {
            name: tr("Quaternion {part} of {body}", part=part, body=point_name(body)) for name, part in quaternion
        }
    labels |= {name: variable.label for name, variable in definition.variables.items() if variable.label}
    labels |= {event.counter.name: tr("Count of {event}", event=event.label) for event in equations.events.every}
    for name, fields in definition.constraints.items():
        labels[names.multiplier_name(name)] = (
            fields["label"].label() if "label" in fields else tr("Force of {constraint}", constraint=point_name(name))
        )
    for contact in equations.contacts.every:
        labels |= _contact_labels(contact)
    for name, fields in definition.definition_fields.items():
        if "label" in fields:
            labels[name] = fields["label"].label()
    return labels


def _dimensions(equations: Equations) -> dict[str, Dimension | None]:
    """The dimension of each of the main columns, in their order."""
    definition, dimensions = equations.definition, {}
    for order in (0, 1):
        for name in definition.coordinates:
            dimensions[rate_of(name, order)] = coordinate_dimension(definition, name, order)
    of_contacts = {name for contact in definition.contacts.values() for name in contact.column_names}
    dimensions |= {
        name: equations.scope.meanings[name].dimension
        for name in (*equations.rate_names, *equations.auxiliary_names)
        if name not in dimensions and name in equations.scope.meanings and name not in of_contacts
    }
    for name, column in equations.derived_columns.items():
        if name == "kinetic":  # each contact's columns stand together, before the energies
            for contact in definition.contacts.values():
                dimensions |= {own: equations.scope.meanings[own].dimension for own in contact.column_names}
        elif name in of_contacts:
            continue
        dimensions.setdefault(name, with_stated_radians(column.dimension, definition.definition_fields.get(name, {})))
    return dimensions | dict.fromkeys(RUNNING_TOTALS, dimensions["energy"])


def main_columns(equations: Equations) -> dict[str, Column]:
    """The state, momenta, definitions, positions and spins, multipliers, energies and running totals."""
    labels = _labels(equations)
    columns = {
        name: _column(labels.get(name, pretty(name)), dimension) for name, dimension in _dimensions(equations).items()
    }
    for constraint in equations.constraints:
        if constraint.force_dimension == ENERGY and constraint.force_dimension.radians == -1:  # it is a torque
            columns[constraint.multiplier.name] = columns[constraint.multiplier.name]._replace(unit="N m")
    whole = [*map(names.count_name, equations.definition.event_names)]
    whole += [f"{name}_{suffix}" for name in equations.definition.contacts for suffix in ("state", "impacts")]
    return columns | {name: columns[name]._replace(whole=True) for name in whole if name in columns}


def angle_columns(equations: Equations) -> frozenset[str]:
    """The names of the main columns that are angles."""
    return frozenset(name for name, dimension in _dimensions(equations).items() if dimension and dimension.is_angle)


def extra_columns(equations: Equations) -> tuple[dict[str, Column], dict[str, Term]]:
    """The accelerations, the velocities, the totals and the constraint forces, in that order; and their terms.

    The constraint forces are found numerically, so they have no terms.
    """
    scope, definition = equations.scope, equations.definition
    columns, terms = {}, {}
    for name in definition.coordinates:
        label, dimension = coordinate_label(definition, name, 2), coordinate_dimension(definition, name, 2)
        columns[rate_of(name, 2)] = _column(label, dimension)
        terms[rate_of(name, 2)] = scope.meanings[rate_of(name, 2)].term
    speed, force = (LENGTH / TIME, FORCE) if scope.has_units else (None, None)
    for name, component in definition.components.items():
        columns[rate_of(name)] = _column(
            tr("Velocity {axis} of {point}", axis=component.axis, point=point_name(component.point)), speed
        )
        terms[rate_of(name)] = scope.d_dt(scope.meanings[name].term)
    for name, (term, dimension) in equations.total_columns.items():
        total, axis = name.rsplit("_", 1)
        columns[name], terms[name] = _column(names.TOTALS[total].format(axis=axis), dimension), term
    for name, component in reactions.columns(equations).items():
        columns[name] = _column(
            tr("Constraint force {axis} on {point}", axis=component.axis, point=point_name(component.point)), force
        )
    return columns, terms
