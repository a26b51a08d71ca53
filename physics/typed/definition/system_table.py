"""Checks the keys of a [system] table and reads its values. Its expressions stay as text until a `Scope` reads them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from typing import Any, NamedTuple

from ...model.doubts import collected
from ...model.mistakes import Mistake, within
from ...model.names import choose, listed, shown, unknown
from ...symbolic.entries import NOUNS, Entry, as_toml_types
from ...symbolic.text.dimensions import Dimension
from ...symbolic.text.grammar import Node, Vocabulary, parse
from ...symbolic.text.spelling import canonical
from ...translation import tr, tr_context
from . import names, text_searches, typed_units
from .contacts import read_contact_table
from .declared_values import DeclaredValue, Origin, read_constant
from .indexing import Indexing
from .masses import Body, Point, read_body, read_point
from .start_tables import StartTables

# The most that each table may list, once its indexed keys have been repeated.
LIMITS = {"coordinate": 128, "variable": 128, "constraint": 128, "event": 128, "body": 64, "point": 256}
LIMITS |= {"constant": 400, "definition": 600, "force": 400, "contact": 128}

ENERGY_KEYS = "lagrangian", "kinetic", "potential", "dissipation", "hamiltonian"
TABLE_KEYS = (
    *("indices", "coordinates", "variables", "constants", "define", "points", "bodies", "forces", "torques"),
    *("constraints", "contacts", "events", "presets", "draw", "plots", "predictions", "show", "colours"),
)
KEYS = "name", *ENERGY_KEYS, "gravity", "frame", "pace", *TABLE_KEYS
KEYS_WITHOUT_FORMULAS = "name", "coordinates", "variables", "constants", "presets", "show", "colours"

_MISTAKEN_KEYS = {"T": "kinetic", "V": "potential", "U": "potential", "L": "lagrangian", "H": "hamiltonian"}
_MISTAKEN_KEYS |= {"parameters": "constants", "g": "gravity", "colors": "colours"}


class Component(NamedTuple):
    """One Cartesian component of a point, or of a body's centre. In expressions it has a name such as bob_x."""

    point: str
    axis: str  # "x", "y" or "z"
    entry: Entry


class Definition:
    """A checked [system] table. Each of its dicts is keyed by canonical names, in the file's order."""

    def __init__(self, table: object, sizes: Mapping[str, int] = {}) -> None:
        """`sizes` has other values for constants such as N, on which the ranges of the indices depend."""
        with within("system", "system"):
            toml_table = as_toml_types(table)
        self._entries = Entry(toml_table).table("key", _proper_key)
        self.table: dict[str, Any] = {key: self._entries[key].value for key in KEYS if key in self._entries}
        self.energies = {key: self._entries[key] for key in ENERGY_KEYS if key in self._entries}
        self.has_momenta = "hamiltonian" in self.energies  # whether its state has momenta in place of rates
        self.indexing = Indexing(self._entries, lambda name: sizes.get(name, self._plain_number(name)))
        self._trees: dict[tuple[str, tuple[str, ...]], Node] = {}

        self._read_formulas()
        self._read_masses()
        constants = self._named_entries("constants", "constant")
        coordinates = self._named_entries("coordinates", "coordinate")
        variables = self._named_entries("variables", "variable")
        text_searches.refuse_constants_as_units(constants, [*coordinates.values(), *variables.values()])
        self.constants = {name: read_constant(name, entry) for name, entry in constants.items()}
        for name, size in self.indexing.sizes.items():
            self.constants[name] = self.constants[name]._replace(value=float(size))
        self._register_names(coordinates, variables)
        self._read_starts(coordinates, variables)

        self._check_keys()
        self._read_loads()
        self._warn_of_unused_constants()

    def entry(self, key: str) -> Entry:
        """The entry under one of the `KEYS`, or an empty table if the file has none."""
        return self._entries.get(key, Entry({}, (key,)))

    @property
    def event_names(self) -> list[str]:
        """The file's own events, and those that its contacts bring."""
        return [*self.events, *(name for contact in self.contacts.values() for name in contact.events.values())]

    @property
    def starts(self) -> dict[str, DeclaredValue]:
        """The start of each coordinate and its rate, of each free body's spin, and of each variable."""
        pairs = ((start, self.rates[name]) for name, start in self.coordinates.items())
        return {one.name: one for pair in pairs for one in pair} | self.spins | self.variables

    def parse(self, entry: Entry, local: Collection[str] = ()) -> Node:
        """The tree of an expression as it was typed, with its subscripts and sums. The `local` names are known too."""
        key = entry.text(), tuple(local)
        if key not in self._trees:
            vocabulary = self._vocabulary._replace(names={*self._vocabulary.names, *local}) if local else None
            try:
                self._trees[key] = parse(entry.text(), vocabulary or self._vocabulary)
            except Mistake as error:
                raise typed_units.with_unit_hint(error, entry.text()) from None
        return self._trees[key]

    def written_out(self, entry: Entry, local: Collection[str] = ()) -> Node:
        """The tree of an expression, with plain names in place of its subscripts, and its sums in full."""
        with entry.place():
            tree = self.parse(entry, local)
            return self.indexing.written_out(tree, entry, local)

    # Reading the tables

    def _plain_number(self, name: str) -> float | None:
        """The value of a constant that has no unit, or None if there is no such constant."""
        table = self.entry("constants")
        for key, value in table.value.items() if isinstance(table.value, dict) else ():
            if canonical(key[:200]) == name:
                with collected():  # it is read again with the others
                    constant = read_constant(name, Entry(value, (*table.keys, name)))
                return constant.value if constant.dimension.is_plain_number else None
        return None

    def _named_entries(self, key: str, kind: str) -> dict[str, Entry]:
        """The entries of a table such as `constants`.

        In TOML a line belongs to the heading above it, so a potential that is typed at the end of the file lands in
        the last table. That mistake is refused here.
        """
        entries = self.indexing.table(self.entry(key), kind, LIMITS[kind])
        for name, entry in entries.items():
            is_formula = text_searches.is_formula(entry.value)
            is_key = name in ENERGY_KEYS or (name == "gravity" and kind != "definition")
            if is_key and is_formula and name not in self._entries and name not in text_searches.words_in(self.table):
                with entry.place():
                    raise ValueError(tr("{name} is in the wrong place; move it straight under [system]", name=name))
        return entries

    def _read_formulas(self) -> None:
        definitions = self._named_entries("define", "definition")
        self.definition_fields = {
            name: formula_fields(entry, "angular", "column") for name, entry in definitions.items()
        }
        self.definitions = {name: fields["formula"] for name, fields in self.definition_fields.items()}
        self.definition_columns = [  # the definitions that are tabulated; the others are only for use in formulas
            name for name, fields in self.definition_fields.items() if "column" not in fields or fields["column"].flag()
        ]
        constraints = self._named_entries("constraints", "constraint")
        self.constraints = {name: formula_fields(entry) for name, entry in constraints.items()}
        contacts = self._named_entries("contacts", "contact")
        self.contacts = {name: read_contact_table(name, entry) for name, entry in contacts.items()}
        self.events = self._named_entries("events", "event")

    def _read_masses(self) -> None:
        self.bodies = {name: read_body(entry) for name, entry in self._named_entries("bodies", "body").items()}
        points = self._named_entries("points", "point")
        self.points = {name: read_point(entry, self._body_named) for name, entry in points.items()}
        for name in self.points.keys() & self.bodies.keys():
            with self.bodies[name].entry.place():
                raise ValueError(tr("{name} is already a point; choose another name", name=name))
        self.owners: dict[str, Point | Body] = {**self.points, **self.bodies}
        self.components = {
            f"{name}_{axis}": Component(name, axis, entry)
            for name, owner in self.owners.items()
            for axis, entry in zip("xyz", owner.position, strict=True)
        }

    def _body_named(self, entry: Entry) -> str:
        with entry.place():
            return _one_of(NOUNS["body"], self.bodies)(self.indexing.name_in(entry))

    def _read_loads(self) -> None:
        """Read the forces and the torques. A force on a point or a body has three components."""
        targets = [*self.coordinates, *self.points, *self.bodies]
        kind = tr_context("a kind of entry", "coordinate, point or body") if self.components else NOUNS["coordinate"]
        forces = self.indexing.table(self.entry("forces"), "force", LIMITS["force"], _one_of(kind, targets))
        torques = self.indexing.table(
            self.entry("torques"), "force", LIMITS["force"], _one_of(NOUNS["body"], self.bodies)
        )
        self.forces: dict[str, Entry] = {}  # the generalised ones
        self.cartesian_forces: dict[str, list[Entry]] = {}
        self.points_of_action: dict[str, str] = {}  # for each body whose force does not act at its centre
        for name, entry in forces.items():
            if isinstance(entry.value, dict) and name in self.bodies:
                self._read_force_at_point(name, entry)
                continue
            is_vector = isinstance(entry.value, list) and f"{name}_x" in self.components
            if name in self.coordinates and not is_vector:
                self.forces[name] = entry
            else:
                self.cartesian_forces[name] = entry.items(3, '["-b x_dot", 0, "F"]')
        self.torques = {name: entry.items(3, '[0, 0, "tau"]') for name, entry in torques.items()}

    def _read_force_at_point(self, body: str, entry: Entry) -> None:
        fields = entry.fields(["force", "at"])
        with entry.place():
            if len(fields) < 2:
                raise ValueError(
                    tr("it needs both force and at, like {example}", example='{ force = ["F", 0, 0], at = "hand" }')
                )
        self.cartesian_forces[body] = fields["force"].items(3, '["F", 0, 0]')
        with fields["at"].place():
            if not (isinstance(fields["at"].value, str) and self.points):
                raise ValueError(tr("it must be the name of a point; declare the place under points"))
            self.points_of_action[body] = _one_of(NOUNS["point"], self.points)(self.indexing.name_in(fields["at"]))

    def _read_starts(self, coordinates: dict[str, Entry], variables: dict[str, Entry]) -> None:
        angles = text_searches.names_used_as_angles(self.table, self.bodies.values(), self.indexing)
        families = {name: self.indexing.without_subscripts(str(entry.keys[-1])) for name, entry in coordinates.items()}
        angles |= {name for name, family in families.items() if family in angles}
        tables = StartTables(coordinates, variables, self.bodies, self.constants, angles, self.has_momenta)
        self.changes, self.spins = tables.changes, tables.spins
        starts = tables.read(self.definitions, self.components, self.written_out)
        self.coordinates, self.rates, self.variables, self.has_units = starts

    # Checks

    def _check_keys(self) -> None:
        if not (self.coordinates or self.spins):
            with within("system", "system"):
                raise ValueError(
                    tr('it has no coordinates; add [system.coordinates], with a line like theta = "20 deg"')
                )
        for whole in ("lagrangian", "hamiltonian"):
            for key in ("kinetic", "potential", "lagrangian"):
                if key != whole and key in self.energies and whole in self.energies:
                    with self.energies[key].place():
                        replaced = listed(["kinetic", "potential"]) if key != "lagrangian" else key
                        raise ValueError(
                            tr(
                                "{whole} takes the place of {replaced}; remove one or the other",
                                whole=whole,
                                replaced=replaced,
                            )
                        )
        for body in self.bodies.values():
            if body.is_free and self.has_momenta:
                with body.entry.place():
                    raise ValueError(tr("a free body has no momenta for a hamiltonian to use; give its turn as angles"))
        for start in self.coordinates.values():
            if start.origin is Origin.GUESS and not self.constraints:
                with start.entry.place():
                    raise ValueError(tr("there is no constraint to fix this coordinate; write value in place of guess"))

    def _register_names(self, coordinates: dict[str, Entry], variables: dict[str, Entry]) -> None:
        """Refuse a name that would have two meanings, and gather those that the parser must know."""
        spins = {name: [*names.spin_names(name), *names.own_spin_names(name)] for name in self.bodies}
        moving = {*coordinates, *variables, *self.definitions, *self.components, *chain.from_iterable(spins.values())}
        register = names.NameRegister(coordinates, moving)
        for name, point in self.points.items():
            register.add_brought(
                [f"{name}_{axis}" for axis in "xyz"], tr("a part of the point {name}", name=name), point.entry
            )
        for name, body in self.bodies.items():
            parts = [*(f"{name}_{axis}" for axis in "xyz"), *spins[name], *names.quaternion_names(name)]
            register.add_brought(parts, tr("a part of the body {name}", name=name), body.entry)
        for name, fields in self.constraints.items():
            register.add_brought(
                [names.multiplier_name(name)], tr("the force of the constraint {name}", name=name), fields["formula"]
            )
        for name, contact in self.contacts.items():
            register.add_brought(contact.column_names, tr("a column of the contact {name}", name=name), contact.entry)
        for name, entry in self.events.items():
            register.add_brought([names.count_name(name)], tr("the count of the event {name}", name=name), entry)
        register.add_declared(coordinates, tr("a coordinate"))
        register.add_declared(variables, tr("a variable"))
        register.add_declared(self.definitions, tr("a definition"))
        register.add_declared({name: one.entry for name, one in self.constants.items()}, tr("a constant"), True)
        register.add_declared(self.indexing.entries, tr("an index"))
        momenta = (f"p_{name}" for name in coordinates)
        known = {"t", "pi", *moving, *self.constants, *self.indexing.entries, *momenta, *names.ENERGY_COLUMNS}
        self._vocabulary = Vocabulary(known, moving, self.indexing.families)

    def _warn_of_unused_constants(self) -> None:
        formulas = [start.entry.value for start in self.starts.values() if start.origin is Origin.FORMULA]
        formulas += [entry.value for entry in self.changes.values()]
        formulas += [value for key, value in self.table.items() if key not in KEYS_WITHOUT_FORMULAS]
        text_searches.warn_of_unused_constants(self.constants, formulas, self.indexing)


def _proper_key(typed: str) -> str:
    if typed in _MISTAKEN_KEYS:
        raise ValueError(tr("unknown key {typed!r}; write {key}", typed=typed, key=_MISTAKEN_KEYS[typed]))
    if typed.strip().lower() in ("title", "format", "preset", "launch"):
        raise ValueError(tr("{typed!r} is in the wrong place; move it above [system]", typed=typed))
    return choose(NOUNS["key"], typed, KEYS)


def _one_of(kind: str, valid: Collection[str]) -> Callable[[str], str]:
    """A function that gives the canonical spelling of one of these names, and refuses any other."""

    def proper(typed: str) -> str:
        if not valid:
            # Translators: {kind} is a singular noun of any gender, with no article, such as "body".
            raise ValueError(
                tr("unknown {kind} {value}; the system has none, so add it first", kind=kind, value=shown(typed))
            )
        if canonical(typed) not in valid:
            raise unknown(kind, canonical(typed), valid)
        return canonical(typed)

    return proper


def formula_fields(entry: Entry, *other_keys: str) -> dict[str, Entry]:
    """The fields of a definition, a constraint or a prediction, which may be a table or the formula alone."""
    if not isinstance(entry.value, dict):
        return {"formula": entry}
    fields = entry.fields(["formula", "label", *other_keys])
    if "formula" not in fields:
        with entry.place():
            raise ValueError(tr('it has no formula; add one, like formula = "2 pi sqrt(l / g)"'))
    return fields


def with_stated_radians(dimension: Dimension | None, fields: dict[str, Entry]) -> Dimension | None:
    """A formula's dimension, with or without radians as its `angular` field says.

    The formula alone cannot tell: nothing in √(g/l) says that it is in rad/s, nor in r³φ̇²/GM that it is no angle.
    """
    if "angular" not in fields:
        return dimension
    radians = Fraction(fields["angular"].flag())
    return replace(dimension, radians=radians) if dimension else None
