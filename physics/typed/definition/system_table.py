"""A [system] table, with its keys checked and its values read. Its expressions are still text."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from ...model.doubts import doubt
from ...model.mistakes import within
from ...model.names import choose, under
from ...model.units import is_everyday
from ...symbolic.entries import Entry, as_toml_types, strings_in
from ...symbolic.text.dimensions import NUMBER, Dimension
from ...symbolic.text.grammar import TRIGONOMETRIC
from ...symbolic.text.spelling import DOT, DOUBLE_DOT, canonical, split_rate
from . import declared_values
from .declared_values import Given

MAX_COORDINATES, MAX_POINTS, MAX_NAMES = 16, 32, 100
ENERGY_KEYS = "lagrangian", "kinetic", "potential", "dissipation"
TABLE_KEYS = "coordinates", "constants", "define", "points", "forces", "presets", "draw", "plots", "predictions", "show"
KEYS = "name", *ENERGY_KEYS, "frame", "pace", *TABLE_KEYS
ENERGY_COLUMNS = "kinetic", "potential", "energy", "hamiltonian", "dissipated", "work"
NO_FORMULAS = "name", "coordinates", "constants", "presets", "show"
_MEANT = {"T": "kinetic", "V": "potential", "U": "potential", "L": "lagrangian", "parameters": "constants"}
_WORD = re.compile(rf"[^\W\d](?:[^\W⁰¹²³⁴-⁹]|[{DOT}{DOUBLE_DOT}])*")


class Point(NamedTuple):
    at: list[Entry]
    mass: Entry | None


class Definition:
    def __init__(self, table: object) -> None:
        with within("system", "system"):
            given = as_toml_types(table)
        self._entries = Entry(given).table("key", _key)
        self.table: dict[str, Any] = {key: self._entries[key].value for key in KEYS if key in self._entries}
        self.energies = {key: self._entries[key] for key in ENERGY_KEYS if key in self._entries}
        self.described = {
            name: formula_fields(entry) for name, entry in self._named("define", "definition", MAX_NAMES).items()
        }
        self.defined = {name: fields["formula"] for name, fields in self.described.items()}
        self.points = {name: _point(entry) for name, entry in self._named("points", "point", MAX_POINTS).items()}
        self._check_values()
        self.constants = {
            name: declared_values.constant(name, entry)
            for name, entry in self._named("constants", "constant", MAX_NAMES).items()
        }
        self.starts: dict[str, Given] = {}
        self.rates: dict[str, Given] = {}  # by the coordinate's name
        angles = self._angles()
        for name, entry in self._named("coordinates", "coordinate", MAX_COORDINATES).items():
            self.starts[name], self.rates[name] = declared_values.coordinate(name, entry, name in angles)
        self._check_keys()
        self.forces = self.entry("forces").table("force", self.coordinate)
        self._check_names()
        self._doubt_unused()

    def entry(self, key: str) -> Entry:
        return self._entries.get(key, Entry({}, (key,)))

    def coordinate(self, typed: str) -> str:
        return choose(
            "coordinate", canonical(typed), self.starts, lambda name, _: str(name) * (name in self.starts) or None
        )

    @property
    def has_units(self) -> bool:
        """Degrees alone are no dimension, so they do not count."""
        values = *self.constants.values(), *self.starts.values()
        timed = any(rate.typed_in for rate in self.rates.values())
        return timed or any(given.dimension != NUMBER for given in values)

    @property
    def parts(self) -> dict[str, Entry]:
        """Of the points, by their names."""
        return {
            f"{name}_{axis}": entry for name, p in self.points.items() for axis, entry in zip("xyz", p.at, strict=True)
        }

    def _named(self, key: str, kind: str, most: int) -> dict[str, Entry]:
        entries = self.entry(key).named(kind, most)
        for name, entry in entries.items():
            # A line that is typed under a heading belongs to that heading.
            is_formula = isinstance(entry.value, str) and not re.match(r"\s*[-+−]?[\d.]+\s*[^\s]*\s*$", entry.value)
            if name in ENERGY_KEYS and is_formula and name not in self._entries and not self._uses(name):
                with entry.place():
                    raise ValueError(f"{name} is in the wrong place; move it straight under [system]")
        return entries

    def _check_values(self) -> None:
        """Almost any letter is some unit, so "2 M" would pass for two moles in a litre."""
        constants = self.entry("constants").named("constant", MAX_NAMES)
        for entry in (*constants.values(), *self.entry("coordinates").named("coordinate", MAX_COORDINATES).values()):
            typed = under(entry.value, "value") if isinstance(entry.value, dict) else entry.value
            found = re.fullmatch(r"[-+\d\s./*]+(\w+)\s*", typed[:200]) if isinstance(typed, str) else None
            if found and canonical(found[1]) in constants and not is_everyday(found[1]):
                with entry.place():
                    raise ValueError(
                        f"a value cannot use the constant {found[1]}; give a number and a unit, or write the formula "
                        "under [system.define]"
                    )

    def _uses(self, name: str) -> bool:
        words = {word for text in strings_in(self.table) if len(text) < 5000 for word in _WORD.findall(text)}
        return name in map(canonical, words)

    def _angles(self) -> set[str]:
        """The names that stand alone, or in sums, inside a sine or the like."""
        call = re.compile(rf"\b(?:{'|'.join(TRIGONOMETRIC)})(?:\^?\d|[²³])?(?:\s*\(([^()]*)\)|\s+(\w+))")
        insides = (
            found[1] or found[2] or "" for text in strings_in(self.table) for found in call.finditer(text[:5000])
        )
        return {canonical(term.strip("0123456789 *")) for inside in insides for term in re.split("[-+−]", inside)}

    def _check_keys(self) -> None:
        if not self.starts:
            with within("system", "system"):
                raise ValueError('it has no coordinates; add [system.coordinates], with a line like theta = "20 deg"')
        for key in ("kinetic", "potential"):
            if key in self.energies and "lagrangian" in self.energies:
                with self.energies[key].place():
                    raise ValueError("lagrangian takes the place of kinetic and potential; remove one or the other")

    def _check_names(self) -> None:
        taken = {name: f"a part of the point {name[:-2]}" for name in self.parts}
        momenta = {f"p_{name}": f"the momentum of {name}" for name in self.starts}
        columns = dict.fromkeys(ENERGY_COLUMNS, "a column of every system") | momenta
        if clash := next((name for name in taken if name in columns), None):
            with self.parts[clash].place():
                raise ValueError(f"{clash} would be both its part and {columns[clash]}; rename the point")
        groups = {
            "a coordinate": {name: given.entry for name, given in self.starts.items()},
            "a definition": self.defined,
            "a constant": {name: given.entry for name, given in self.constants.items()},
        }
        moving = {"t", *self.parts, *self.starts, *self.defined}
        for what, entries in groups.items():
            for name, entry in entries.items():
                stem, order = split_rate(name)
                other = taken.get(name) or (what != "a constant" and columns.get(name))
                with entry.place():
                    if order and stem in moving:
                        hint = f"give it as {stem} = {{ value = …, rate = … }}" if stem in self.starts else "rename it"
                        raise ValueError(f"{name} is already the rate of {stem}; {hint}")
                    if other:
                        raise ValueError(f"{name} is already {other}; choose another name")
                taken[name] = what

    def _doubt_unused(self) -> None:
        formulas = [value for key, value in self.table.items() if key not in NO_FORMULAS]
        used = {canonical(word) for text in strings_in(formulas) for word in _WORD.findall(text[:5000])}
        if unused := [name for name in self.constants if name not in used]:
            doubt(f"no expression uses {', '.join(unused[:8])}, so {'they have' if unused[1:] else 'it has'} no effect")


def _key(typed: str) -> str:
    if typed in _MEANT:
        raise ValueError(f"unknown key {typed!r}; write {_MEANT[typed]}")
    if typed.strip().lower() in ("title", "format", "preset", "launch"):
        raise ValueError(f"{typed!r} is in the wrong place; move it above [system]")
    return choose("key", typed, KEYS)


def formula_fields(entry: Entry, *more: str) -> dict[str, Entry]:
    """Of a definition or a prediction, which may be the formula alone."""
    fields = (
        entry.fields(["formula", "label", "angular", *more]) if isinstance(entry.value, dict) else {"formula": entry}
    )
    if "formula" not in fields:
        with entry.place():
            raise ValueError('it has no formula; add one, like formula = "2 pi sqrt(l / g)"')
    return fields


def told_as(fields: dict[str, Entry], dimension: Dimension | None) -> Dimension | None:
    """Nothing in √(g/l) says that it is in rad/s, and nothing in r³φ̇²/GM that it is no angle."""
    if not (dimension and "angular" in fields):
        return dimension
    return replace(dimension, radians=Fraction(fields["angular"].flag()))


def _point(entry: Entry) -> Point:
    fields = entry.fields(["at", "mass"]) if isinstance(entry.value, dict) else {"at": entry}
    return Point(fields.get("at", entry).items(3, 'at = ["x", 0, "z"], with z up'), fields.get("mass"))
