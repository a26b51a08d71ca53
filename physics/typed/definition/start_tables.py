"""Reads the starts of a system's coordinates, rates, spins and variables, and finds the dimension of each."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from ...model.doubts import collected
from ...symbolic.entries import Entry
from ...symbolic.text.dimensions import ANGLE, LENGTH, NUMBER, TIME, Dimension
from ...symbolic.text.grammar import Node
from . import declared_values, names
from .declared_values import COORDINATE_KEYS, VARIABLE_KEYS, DeclaredValue, Origin, fields_of, read_coordinate
from .masses import Body
from .start_dimensions import formula_dimensions


class Starts(NamedTuple):
    coordinates: dict[str, DeclaredValue]
    rates: dict[str, DeclaredValue]  # keyed by the coordinate's name
    variables: dict[str, DeclaredValue]
    has_units: bool  # whether dimensions are checked; degrees have none, so angles alone do not count


class StartTables:
    """The lines of [system.coordinates] and [system.variables], and the spins of the free bodies."""

    def __init__(
        self,
        coordinates: Mapping[str, Entry],
        variables: Mapping[str, Entry],
        bodies: Mapping[str, Body],
        constants: Mapping[str, DeclaredValue],
        angles: Collection[str],
        has_momenta: bool,
    ) -> None:
        """`angles` has the names that the expressions use as angles."""
        self._constants, self._angles, self._has_momenta = constants, angles, has_momenta
        self._coordinates = {name: fields_of(entry, COORDINATE_KEYS) for name, entry in coordinates.items()}
        self._variables = {name: fields_of(entry, VARIABLE_KEYS) for name, entry in variables.items()}
        self.changes = {name: fields["changes"] for name, fields in self._variables.items() if "changes" in fields}
        self.spins = {
            name: declared_values.read_rate(name, entry, ANGLE / TIME)
            for body_name, body in bodies.items()
            for name, entry in zip(names.spin_names(body_name), body.spin, strict=False)
        }

    def _with_dimensions(self, of_formulas: Mapping[str, Dimension], with_sliders: bool = True) -> Starts:
        """A slider can be read only once the dimension of its start is known."""

        def lines(table: Mapping[str, dict[str, Entry]]) -> Iterator[tuple[str, dict[str, Entry]]]:
            for name, fields in table.items():
                yield name, {key: entry for key, entry in fields.items() if with_sliders or key != "slider"}

        coordinates, rates, variables = {}, {}, {}
        for name, fields in lines(self._coordinates):
            dimensions = of_formulas.get(name), of_formulas.get(f"rate of {name}")
            is_angle = name in self._angles
            coordinates[name], rates[name] = read_coordinate(name, fields, is_angle, self._has_momenta, dimensions)
        for name, fields in lines(self._variables):
            start = declared_values.read_start(name, fields, of_formulas.get(name))
            variables[name] = declared_values.with_slider(start, fields)
        values = *self._constants.values(), *coordinates.values(), *variables.values()
        has_rate_with_unit = any(rate.typed_in for rate in (*rates.values(), *self.spins.values()))
        has_units = has_rate_with_unit or any(one.dimension != NUMBER for one in values)
        if self._has_momenta and not has_units:
            rates = {name: momentum._replace(dimension=NUMBER) for name, momentum in rates.items()}
        return Starts(coordinates, rates, variables, has_units)

    def read(
        self, definitions: Mapping[str, Entry], positions: Collection[str], parse: Callable[[Entry], Node]
    ) -> Starts:
        """A start that is a formula may use the `definitions`, and the components that are named in `positions`."""
        every = self._coordinates | self._variables
        formulas = {name: fields["start"] for name, fields in every.items() if "start" in fields}
        formulas |= {
            f"rate of {name}": fields["start_rate"] for name, fields in every.items() if "start_rate" in fields
        }
        if not formulas:
            return self._with_dimensions({})
        with collected():  # the formulas' dimensions follow from those of the values, so those are read first
            plain = self._with_dimensions({}, with_sliders=False)
        values = {**self._constants, **plain.coordinates, **plain.variables, **self.spins}
        known = {name: one.dimension for name, one in values.items() if one.origin is not Origin.FORMULA}
        known |= {"t": TIME, "pi": NUMBER} | dict.fromkeys(positions if plain.has_units else (), LENGTH)
        return self._with_dimensions(formula_dimensions(formulas, definitions, known, parse))
