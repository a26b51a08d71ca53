"""The numbers that a typed system is given: its constants, and its coordinates' starts."""

import re
from typing import NamedTuple

from ...model.doubts import collected
from ...model.names import shown
from ...model.parameters import MAX_ANGLE, Parameter, Unit
from ...model.units import has_offset, read_value, root_powers, typed_unit
from ...symbolic.entries import Entry
from ...symbolic.text.dimensions import ANGLE, NUMBER, TIME, Dimension, dimension_of, is_si, with_superscripts

KEYS = "value", "label", "slider"


class Given(NamedTuple):
    name: str
    value: float  # in SI
    dimension: Dimension
    entry: Entry
    typed_in: Unit | None = None
    label: str = ""
    slider: tuple[float, float] | None = None

    @property
    def parameter(self) -> Parameter:
        limits = (
            (-MAX_ANGLE, MAX_ANGLE) if self.dimension.unit_with_radians == "rad" else (Parameter.low, Parameter.high)
        )
        return Parameter(
            self.label, self.dimension.unit_with_radians, low=limits[0], high=limits[1], typed_in=self.typed_in
        )


def _unit(name: str, value: object) -> tuple[str, Dimension]:
    try:
        unit = typed_unit(value)
        if not is_si(root_powers(unit)):
            raise ValueError("has a unit that is no product of SI's; use those, such as kg, m, s, N and T")
        return unit, dimension_of(root_powers(unit))
    except ValueError as error:
        is_formula = isinstance(value, str) and re.match(r"\s*[-+]?\s*(?!pi\b|nan|inf)[^\W\dπ]", value)
        hint = ". A formula belongs under [system.define]" if is_formula else ""
        raise ValueError(f"{name} = {shown(value)} {error}{hint}") from None


def _read(name: str, entry: Entry, dimension: Dimension | None = None) -> Given:
    """The dimension is the unit's, unless one is demanded."""
    with entry.place():
        unit, own = _unit(name, entry.value)
        given = Given(name, 0.0, dimension or own, entry)
        given = given._replace(value=read_value(name, entry.value, given.parameter))
    if not unit or has_offset(unit) or (given.parameter.unit == "rad" and unit.lower().startswith("deg")):
        return given
    with collected():
        size = read_value(name, f"1 {unit}", Parameter("", given.parameter.unit))
    return given._replace(typed_in=Unit(with_superscripts(unit), 1 / size))


def _slider(given: Given, entry: Entry) -> tuple[float, float]:
    """Plain ends are in the value's own unit, unless only SI would bring the value between them."""
    ends, own_unit = [str(end.value) for end in entry.items(2, "[0, 10]")], typed_unit(given.entry.value)
    with entry.place():
        in_own_unit = [f"{end} {own_unit}" if has_offset(own_unit) and not typed_unit(end) else end for end in ends]
        readings = []
        for texts, as_shown in ((in_own_unit, True), (ends, False)) if own_unit else ((ends, False),):
            with collected():
                low, high = (read_value("slider", text, given.parameter, as_shown) for text in texts)
            readings.append((low, high))
        low, high = next((pair for pair in readings if pair[0] <= given.value <= pair[1]), readings[0])
        if not high - low > 1e-9 * abs(high):
            raise ValueError(f"{shown(entry.value)} must run from a lower value to a higher one")
    return low, high


def _described(name: str, entry: Entry, more: tuple[str, ...] = ()) -> tuple[Given, dict[str, Entry]]:
    fields = entry.fields([*KEYS, *more]) if isinstance(entry.value, dict) else {"value": entry}
    if "value" not in fields:
        with entry.place():
            raise ValueError('it has no value; add one, like value = "1 kg"')
    given = _read(name, fields["value"])
    if "label" in fields:
        given = given._replace(label=fields["label"].label())
    return given, fields


def _with_slider(given: Given, fields: dict[str, Entry]) -> Given:
    return given._replace(slider=_slider(given, fields["slider"])) if "slider" in fields else given


def constant(name: str, entry: Entry) -> Given:
    return _with_slider(*_described(name, entry))


def coordinate(name: str, entry: Entry, is_angle: bool) -> tuple[Given, Given]:
    """Its start, and its rate's. `is_angle` says what a plain number is."""
    start, fields = _described(name, entry, ("rate", "rate_label"))
    typed_rate = fields.get("rate", Entry(0, entry.keys))
    with typed_rate.place():
        rate_unit, of_rate = _unit("rate", typed_rate.value)
    if not typed_unit(start.entry.value):
        if rate_unit and start.value == 0:
            start = start._replace(dimension=of_rate * TIME)
        if start.dimension == NUMBER and (is_angle or of_rate.radians):
            start = _read(name, start.entry, ANGLE)
    rate = _read(f"{name}_dot", typed_rate, start.dimension / TIME)
    return _with_slider(start, fields), rate._replace(
        label=fields["rate_label"].label() if "rate_label" in fields else ""
    )
