"""Checks the keys of a [system] table and reads its values. Its expressions stay as text until a `Scope` reads them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from ...model.doubts import doubt
from ...model.mistakes import within
from ...model.names import choose, under, unknown
from ...model.state import RUNNING_TOTALS
from ...model.units import is_everyday
from ...symbolic.entries import Entry, as_toml_types, strings_in
from ...symbolic.text.dimensions import NUMBER, Dimension
from ...symbolic.text.grammar import TRIGONOMETRIC
from ...symbolic.text.spelling import DOT, DOUBLE_DOT, canonical, split_rate
from .declared_values import DeclaredValue, read_constant, read_coordinate

MAX_COORDINATES, MAX_POINTS, MAX_NAMES = 16, 32, 100
ENERGY_KEYS = "lagrangian", "kinetic", "potential", "dissipation"
TABLE_KEYS = "coordinates", "constants", "define", "points", "forces", "presets", "draw", "plots", "predictions", "show"
KEYS = "name", *ENERGY_KEYS, "frame", "pace", *TABLE_KEYS
KEYS_WITHOUT_FORMULAS = "name", "coordinates", "constants", "presets", "show"
ENERGY_COLUMNS = "kinetic", "potential", "energy", "hamiltonian"  # every typed system has these

_MISTAKEN_KEYS = {"T": "kinetic", "V": "potential", "U": "potential", "L": "lagrangian", "parameters": "constants"}
_LONGEST_SEARCHED = 5000  # characters; a longer text is refused when it is parsed

# Some checks come before any expression can be parsed, so they search the text with these.
_WORD = re.compile(rf"[^\W\d](?:[^\W⁰¹²³⁴-⁹]|[{DOT}{DOUBLE_DOT}])*")
_NUMBER_WITH_UNIT = re.compile(r"\s*[-+−]?[\d.]+\s*[^\s]*\s*$")
_NUMBER_THEN_WORD = re.compile(r"[-+\d\s./*]+(?P<word>\w+)\s*")
_TRIGONOMETRIC_CALL = re.compile(
    rf"\b(?:{'|'.join(TRIGONOMETRIC)})(?:\^?\d|[²³])?(?:\s*\((?P<in_brackets>[^()]*)\)|\s+(?P<bare>\w+))"
)


class Point(NamedTuple):
    """One line of [system.points]."""

    position: list[Entry]  # x, y and z
    mass: Entry | None


class Component(NamedTuple):
    """One Cartesian component of a point's position. In expressions and columns it has a name such as bob_x."""

    point: str
    axis: str  # "x", "y" or "z"
    entry: Entry


class Definition:
    """A checked [system] table. Each of its dicts is keyed by canonical names, in the file's order."""

    def __init__(self, table: object) -> None:
        with within("system", "system"):
            toml_table = as_toml_types(table)
        self._entries = Entry(toml_table).table("key", _proper_key)
        self.table: dict[str, Any] = {key: self._entries[key].value for key in KEYS if key in self._entries}
        self.energies = {key: self._entries[key] for key in ENERGY_KEYS if key in self._entries}

        definitions = self._named_entries("define", "definition", MAX_NAMES)
        self.definition_fields = {name: formula_fields(entry, "column") for name, entry in definitions.items()}
        self.definitions = {name: fields["formula"] for name, fields in self.definition_fields.items()}
        self.definition_columns = [  # the definitions that are tabulated; the others are only for use in formulas
            name for name, fields in self.definition_fields.items() if "column" not in fields or fields["column"].flag()
        ]
        points = self._named_entries("points", "point", MAX_POINTS)
        self.points = {name: _read_point(entry) for name, entry in points.items()}
        self.components = {
            f"{name}_{axis}": Component(name, axis, entry)
            for name, point in self.points.items()
            for axis, entry in zip("xyz", point.position, strict=True)
        }

        self._refuse_constants_as_units()
        constants = self._named_entries("constants", "constant", MAX_NAMES)
        self.constants = {name: read_constant(name, entry) for name, entry in constants.items()}
        self.coordinates: dict[str, DeclaredValue] = {}
        self.rates: dict[str, DeclaredValue] = {}  # keyed by the coordinate's name
        angles = self._names_used_as_angles()
        for name, entry in self._named_entries("coordinates", "coordinate", MAX_COORDINATES).items():
            self.coordinates[name], self.rates[name] = read_coordinate(name, entry, name in angles)
        self._check_keys()
        self.forces = self.entry("forces").table("force", self._coordinate_name)
        self._refuse_clashing_names()
        self._warn_of_unused_constants()

    def entry(self, key: str) -> Entry:
        """The entry under one of the `KEYS`, or an empty table if the file has none."""
        return self._entries.get(key, Entry({}, (key,)))

    @property
    def has_units(self) -> bool:
        """Whether dimensions are checked. Degrees have no dimension, so angles alone do not count."""
        declared = *self.constants.values(), *self.coordinates.values()
        has_rate_with_unit = any(rate.typed_in for rate in self.rates.values())
        return has_rate_with_unit or any(one.dimension != NUMBER for one in declared)

    def _coordinate_name(self, typed: str) -> str:
        name = canonical(typed)
        if name not in self.coordinates:
            raise unknown("coordinate", name, self.coordinates)
        return name

    def _named_entries(self, key: str, kind: str, limit: int) -> dict[str, Entry]:
        """The entries of a table such as `constants`.

        In TOML a line belongs to the heading above it, so a potential that is typed at the end of the file lands in
        the last table. That mistake is refused here.
        """
        entries = self.entry(key).named(kind, limit)
        for name, entry in entries.items():
            is_formula = isinstance(entry.value, str) and not _NUMBER_WITH_UNIT.match(entry.value)
            if name in ENERGY_KEYS and is_formula and name not in self._entries and name not in _words_in(self.table):
                with entry.place():
                    raise ValueError(f"{name} is in the wrong place; move it straight under [system]")
        return entries

    def _refuse_constants_as_units(self) -> None:
        """Refuse a value such as "2 M", where M is a constant. Almost any letter is some unit: M is moles per litre."""
        constants = self.entry("constants").named("constant", MAX_NAMES)
        coordinates = self.entry("coordinates").named("coordinate", MAX_COORDINATES)
        for entry in (*constants.values(), *coordinates.values()):
            typed = under(entry.value, "value") if isinstance(entry.value, dict) else entry.value
            found = _NUMBER_THEN_WORD.fullmatch(typed[:200]) if isinstance(typed, str) else None
            if found and canonical(found["word"]) in constants and not is_everyday(found["word"]):
                with entry.place():
                    raise ValueError(
                        f"a value cannot use the constant {found['word']}; give a number and a unit, or write the "
                        "formula under [system.define]"
                    )

    def _names_used_as_angles(self) -> set[str]:
        """The names that stand inside a trigonometric function: alone, in a sum, or with a whole number as a factor."""
        names = set()
        for text in strings_in(self.table):
            for call in _TRIGONOMETRIC_CALL.finditer(text[:_LONGEST_SEARCHED]):
                argument = call["in_brackets"] or call["bare"] or ""
                names |= {canonical(term.strip("0123456789 *")) for term in re.split("[-+−]", argument)}
        return names

    def _check_keys(self) -> None:
        if not self.coordinates:
            with within("system", "system"):
                raise ValueError('it has no coordinates; add [system.coordinates], with a line like theta = "20 deg"')
        for key in ("kinetic", "potential"):
            if key in self.energies and "lagrangian" in self.energies:
                with self.energies[key].place():
                    raise ValueError("lagrangian takes the place of kinetic and potential; remove one or the other")

    def _refuse_clashing_names(self) -> None:
        """Refuse a name that would have two meanings. Only a constant may take the name of a column such as energy."""
        momenta = {f"p_{name}": name for name in self.coordinates}
        for name, component in self.components.items():
            if name in momenta:
                with component.entry.place():
                    raise ValueError(
                        f"{name} would be both its part and the momentum of {momenta[name]}; rename the point"
                    )
        # These hold the message for anyone who declares a name that is in use.
        taken = {
            name: f"{name} is already a part of the point {component.point}; choose another name"
            for name, component in self.components.items()
        }
        columns = {
            name: f"{name} is already a column of every system; choose another name"
            for name in (*ENERGY_COLUMNS, *RUNNING_TOTALS)
        }
        for name, coordinate in momenta.items():
            columns[name] = f"{name} is already the momentum of {coordinate}; choose another name"

        for name, start in self.coordinates.items():
            self._refuse_if_taken(name, start.entry, taken.get(name) or columns.get(name))
            taken[name] = f"{name} is already a coordinate; choose another name"
        for name, entry in self.definitions.items():
            self._refuse_if_taken(name, entry, taken.get(name) or columns.get(name))
            taken[name] = f"{name} is already a definition; choose another name"
        for name, constant in self.constants.items():
            self._refuse_if_taken(name, constant.entry, taken.get(name))

    def _refuse_if_taken(self, name: str, entry: Entry, clash: str | None) -> None:
        """Refuse a name that is the rate of another, or that has the `clash` which this message describes."""
        stem, order = split_rate(name)
        with entry.place():
            if order and stem in self.coordinates:
                raise ValueError(f"{name} is already the rate of {stem}; give it as {stem} = {{ value = …, rate = … }}")
            if order and (stem == "t" or stem in self.components or stem in self.definitions):
                raise ValueError(f"{name} is already the rate of {stem}; rename it")
            if clash:
                raise ValueError(clash)

    def _warn_of_unused_constants(self) -> None:
        used = _words_in([value for key, value in self.table.items() if key not in KEYS_WITHOUT_FORMULAS])
        unused = [name for name in self.constants if name not in used]
        if len(unused) == 1:
            doubt(f"no expression uses {unused[0]}, so it has no effect")
        elif unused:
            doubt(f"no expression uses {', '.join(unused[:8])}, so they have no effect")


def _words_in(values: Iterable[object]) -> set[str]:
    """The canonical spelling of every word in the strings of a table or a list."""
    return {canonical(word) for text in strings_in(values) for word in _WORD.findall(text[:_LONGEST_SEARCHED])}


def _proper_key(typed: str) -> str:
    if typed in _MISTAKEN_KEYS:
        raise ValueError(f"unknown key {typed!r}; write {_MISTAKEN_KEYS[typed]}")
    if typed.strip().lower() in ("title", "format", "preset", "launch"):
        raise ValueError(f"{typed!r} is in the wrong place; move it above [system]")
    return choose("key", typed, KEYS)


def _read_point(entry: Entry) -> Point:
    fields = entry.fields(["at", "mass"]) if isinstance(entry.value, dict) else {"at": entry}
    return Point(fields.get("at", entry).items(3, 'at = ["x", 0, "z"], with z up'), fields.get("mass"))


def formula_fields(entry: Entry, *other_keys: str) -> dict[str, Entry]:
    """The fields of a definition or a prediction, which may be a table or the formula alone."""
    if not isinstance(entry.value, dict):
        return {"formula": entry}
    fields = entry.fields(["formula", "label", "angular", *other_keys])
    if "formula" not in fields:
        with entry.place():
            raise ValueError('it has no formula; add one, like formula = "2 pi sqrt(l / g)"')
    return fields


def with_stated_radians(dimension: Dimension | None, fields: dict[str, Entry]) -> Dimension | None:
    """A formula's dimension, with or without radians as its `angular` field says.

    The formula alone cannot tell: nothing in √(g/l) says that it is in rad/s, nor in r³φ̇²/GM that it is no angle.
    """
    if not (dimension and "angular" in fields):
        return dimension
    return replace(dimension, radians=Fraction(fields["angular"].flag()))
