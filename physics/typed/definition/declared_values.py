"""Reads the numbers that a [system] table declares: its constants, and the starts of its coordinates and rates."""

import re
from typing import NamedTuple

from ...model.doubts import collected
from ...model.names import shown
from ...model.parameters import MAX_ANGLE, Parameter, Unit
from ...model.units import Unreadable, has_offset, root_powers
from ...model.values import read_value, typed_unit
from ...symbolic.entries import Entry
from ...symbolic.text.dimensions import ANGLE, NUMBER, TIME, Dimension, dimension_of, is_si, with_superscripts
from ...symbolic.text.spelling import rate_of

CONSTANT_KEYS = "value", "label", "slider"
COORDINATE_KEYS = *CONSTANT_KEYS, "rate", "rate_label"
_STARTS_WITH_A_NAME = re.compile(r"\s*[-+]?\s*(?!pi\b|nan|inf)[^\W\dπ]")


class DeclaredValue(NamedTuple):
    """A constant, or the value at t = 0 of a coordinate or a rate, as the file declares it."""

    name: str
    value: float  # in SI
    dimension: Dimension
    entry: Entry
    typed_in: Unit | None = None  # the unit that the file gave, if the page should show the value in it
    label: str = ""
    slider: tuple[float, float] | None = None  # the ends of its slider in SI, if the file gives them

    @property
    def parameter(self) -> Parameter:
        """The system's parameter for this value, as yet without the range of its slider."""
        unit = self.dimension.unit_with_radians
        if self.dimension.is_angle:
            return Parameter(self.label, unit, low=-MAX_ANGLE, high=MAX_ANGLE, typed_in=self.typed_in)
        return Parameter(self.label, unit, typed_in=self.typed_in)


def _unit_and_dimension(name: str, value: object) -> tuple[str, Dimension]:
    """The unit that was typed after a value's number, and the dimension of that unit."""
    try:
        unit = typed_unit(value)
        powers = root_powers(unit)
    except Unreadable as error:
        message = str(error.about(name, value))
        if isinstance(value, str) and _STARTS_WITH_A_NAME.match(value):
            raise ValueError(f"{message}. A formula belongs under [system.define]") from None
        raise ValueError(message) from None
    if not is_si(powers):
        raise ValueError(
            f"{name} = {shown(value)} has a unit that is no product of SI's; use those, such as kg, m, s, N and T"
        )
    return unit, dimension_of(powers)


def _read_value(name: str, entry: Entry, wanted: Dimension | None = None) -> DeclaredValue:
    """Read a number with its unit. Its dimension is that of the unit, unless one is wanted."""
    with entry.place():
        unit, dimension = _unit_and_dimension(name, entry.value)
        declared = DeclaredValue(name, 0.0, wanted or dimension, entry)
        declared = declared._replace(value=read_value(name, entry.value, declared.parameter))
    # The page shows angles in degrees anyway, and cannot convert to a unit such as °C by a factor alone.
    if not unit or has_offset(unit) or (declared.dimension.is_angle and unit.lower().startswith("deg")):
        return declared
    with collected():  # any warning about the unit has been given already
        unit_in_si = read_value(name, f"1 {unit}", Parameter("", declared.parameter.unit))
    return declared._replace(typed_in=Unit(with_superscripts(unit), 1 / unit_in_si))


def _read_slider(declared: DeclaredValue, entry: Entry) -> tuple[float, float]:
    """The ends of a slider, in SI.

    Ends without a unit are in the value's own unit, unless the value lies between them only if they are in SI.
    """
    ends = [str(end.value) for end in entry.items(2, "[0, 10]")]
    own_unit = typed_unit(declared.entry.value)

    def in_si(texts: list[str], as_shown: bool) -> tuple[float, float]:
        with collected():
            low, high = (read_value("slider", text, declared.parameter, as_shown) for text in texts)
        return low, high

    with entry.place():
        readings = []
        if own_unit:
            # A unit such as °C is not the one that is shown, so it has to be written after each end.
            with_unit = [f"{end} {own_unit}" if has_offset(own_unit) and not typed_unit(end) else end for end in ends]
            readings.append(in_si(with_unit, as_shown=True))
        readings.append(in_si(ends, as_shown=False))
        low, high = next(((low, high) for low, high in readings if low <= declared.value <= high), readings[0])
        if not high - low > 1e-9 * abs(high):
            raise ValueError(f"{shown(entry.value)} must run from a lower value to a higher one")
    return low, high


def _fields(entry: Entry, keys: tuple[str, ...]) -> dict[str, Entry]:
    """The fields of a declaration, which may be a table or the value alone."""
    fields = entry.fields(keys) if isinstance(entry.value, dict) else {"value": entry}
    if "value" not in fields:
        with entry.place():
            raise ValueError('it has no value; add one, like value = "1 kg"')
    return fields


def _with_label(declared: DeclaredValue, label: Entry | None) -> DeclaredValue:
    return declared._replace(label=label.label()) if label else declared


def _with_slider(declared: DeclaredValue, slider: Entry | None) -> DeclaredValue:
    return declared._replace(slider=_read_slider(declared, slider)) if slider else declared


def read_constant(name: str, entry: Entry) -> DeclaredValue:
    """Read one line of [system.constants]."""
    fields = _fields(entry, CONSTANT_KEYS)
    constant = _with_label(_read_value(name, fields["value"]), fields.get("label"))
    return _with_slider(constant, fields.get("slider"))


def read_coordinate(name: str, entry: Entry, is_used_as_angle: bool) -> tuple[DeclaredValue, DeclaredValue]:
    """Read one line of [system.coordinates], and return the starts of the coordinate and of its rate.

    A coordinate without a unit is an angle if it is used as one, or if its rate is angular. If it starts at zero, it
    takes its dimension from its rate.
    """
    fields = _fields(entry, COORDINATE_KEYS)
    start = _with_label(_read_value(name, fields["value"]), fields.get("label"))
    rate_entry = fields.get("rate", Entry(0, entry.keys))
    with rate_entry.place():
        rate_unit, rate_dimension = _unit_and_dimension("rate", rate_entry.value)
    if not typed_unit(start.entry.value):
        if rate_unit and start.value == 0:
            start = start._replace(dimension=rate_dimension * TIME)
        if start.dimension == NUMBER and (is_used_as_angle or rate_dimension.radians):
            start = _read_value(name, start.entry, ANGLE)
    rate = _read_value(rate_of(name), rate_entry, start.dimension / TIME)
    return _with_slider(start, fields.get("slider")), _with_label(rate, fields.get("rate_label"))
