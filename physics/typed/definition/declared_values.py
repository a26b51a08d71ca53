"""Reads the numbers that a [system] table declares: its constants, and the starts of the parts of its state."""

import re
from enum import Enum, auto
from typing import NamedTuple

from ...model.doubts import collected
from ...model.names import shown, spelling
from ...model.parameters import MAX_ANGLE, Parameter, Unit
from ...model.units import Unreadable, has_offset, root_powers
from ...model.values import read_in_shown_unit, read_value, typed_unit
from ...symbolic.entries import Entry
from ...symbolic.text.dimensions import ANGLE, ENERGY, NUMBER, TIME, Dimension, dimension_of, is_si, with_superscripts
from ...symbolic.text.spelling import rate_of
from ...translation import tr

CONSTANT_KEYS = "value", "label", "slider"
VARIABLE_KEYS = *CONSTANT_KEYS, "start", "changes"
COORDINATE_KEYS = *CONSTANT_KEYS, "start", "guess", "rate", "start_rate", "momentum", "start_momentum", "rate_label"
_STARTS_WITH_A_NAME = re.compile(r"\s*[-+]?\s*(?!pi\b|nan|inf)[^\W\dπ]")


class Origin(Enum):
    """Where a start comes from."""

    VALUE = auto()  # the file gives a number
    FORMULA = auto()  # the file gives an expression, which follows the sliders
    GUESS = auto()  # the constraints fix it, and the file's number chooses the branch
    DEFAULT = auto()  # the file leaves out this rate, so it is zero unless a constraint needs another


class DeclaredValue(NamedTuple):
    """A constant, or the value at t = 0 of a part of the state, as the file declares it."""

    name: str
    value: float  # in SI
    dimension: Dimension
    entry: Entry
    typed_in: Unit | None = None  # the unit that the file gave, if the page should show the value in it
    label: str = ""
    slider: tuple[float, float] | None = None  # the ends of its slider in SI, if the file gives them
    origin: Origin = Origin.VALUE  # for a formula, `entry` is that formula and `value` is zero
    is_whole: bool = False  # whether the file says that it must be a whole number

    @property
    def parameter(self) -> Parameter:
        """The system's parameter for this value, as yet without the range of its slider."""
        unit = self.dimension.unit_with_radians
        if self.dimension.is_angle:
            return Parameter(self.label, unit, low=-MAX_ANGLE, high=MAX_ANGLE, typed_in=self.typed_in)
        return Parameter(self.label, unit, typed_in=self.typed_in)


def _unit_and_dimension(name: str, value: object, formula_hint: str) -> tuple[str, Dimension]:
    """The unit that was typed after a value's number, and its dimension. The hint says where a formula belongs."""
    try:
        unit = typed_unit(value)
        powers = root_powers(unit)
    except Unreadable as error:
        message = str(error.about(name, value))
        if isinstance(value, str) and _STARTS_WITH_A_NAME.match(value):
            raise ValueError(message + ". " + formula_hint) from None
        raise ValueError(message) from None
    if not is_si(powers):
        raise ValueError(
            tr(
                "{name} = {value} has a unit that is no product of SI's; use those, such as kg, m, s, N and T",
                name=name,
                value=shown(value),
            )
        )
    return unit, dimension_of(powers)


def _formula_hint(entry: Entry) -> str:
    """What to do about a formula that stands in place of this value."""
    if entry.keys[0] == "constants":
        return tr("A formula belongs under [system.define]")
    if entry.keys[0] == "bodies":
        return tr("A free body's starting spin cannot be a formula")
    if entry.keys[2:] == ("momentum",):
        return tr("A formula belongs under start_momentum")
    return tr("A formula belongs under start or start_rate, or under [system.define]")


def _read_value(name: str, entry: Entry, wanted: Dimension | None = None) -> DeclaredValue:
    """Read a number with its unit. Its dimension is that of the unit, unless one is wanted."""
    with entry.place():
        unit, dimension = _unit_and_dimension(name, entry.value, _formula_hint(entry))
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
    own_unit = "" if declared.origin is Origin.FORMULA else typed_unit(declared.entry.value)

    def in_si(texts: list[str], as_shown: bool) -> tuple[float, float]:
        read = read_in_shown_unit if as_shown else read_value
        with collected():
            low, high = (read("slider", text, declared.parameter) for text in texts)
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
            raise ValueError(tr("{value} must run from a lower value to a higher one", value=shown(entry.value)))
    return low, high


def _refuse_rate_of_variable(key: str) -> str:
    if spelling(key, ("rate", "start_rate", "dot", "derivative")):
        raise ValueError(tr("a variable has no {key}; give its time derivative as changes", key=key))
    return key


def fields_of(entry: Entry, keys: tuple[str, ...]) -> dict[str, Entry]:
    """The fields of a declaration, which may be a table or the value alone."""
    if "changes" in keys and isinstance(entry.value, dict):
        entry.table("key", _refuse_rate_of_variable)
    fields = entry.fields(keys) if isinstance(entry.value, dict) else {"value": entry}
    with entry.place():
        if not fields.keys() & {"value", "start", "guess"}:
            raise ValueError(tr('it has no value; add one, like value = "1 kg"'))
    for rivals in (("value", "start", "guess"), ("rate", "start_rate", "momentum", "start_momentum")):
        if len(given := [key for key in rivals if key in fields]) > 1:
            with fields[given[1]].place():
                raise ValueError(
                    tr("{key} takes the place of {other}; remove one or the other", key=given[1], other=given[0])
                )
    if "guess" in fields and "slider" in fields:
        with fields["slider"].place():
            raise ValueError(tr("the constraints fix a guess, so it has no slider; remove this, or give a value"))
    return fields


def _with_label(declared: DeclaredValue, label: Entry | None) -> DeclaredValue:
    return declared._replace(label=label.label()) if label else declared


def _with_slider(declared: DeclaredValue, slider: Entry | None) -> DeclaredValue:
    return declared._replace(slider=_read_slider(declared, slider)) if slider else declared


def read_constant(name: str, entry: Entry) -> DeclaredValue:
    """Read one line of [system.constants]."""
    fields = fields_of(entry, (*CONSTANT_KEYS, "whole"))
    constant = _with_label(_read_value(name, fields["value"]), fields.get("label"))
    if "whole" in fields and fields["whole"].flag():
        if constant.value % 1 or typed_unit(fields["value"].value):
            raise fields["value"].mistake(
                tr("{name} is said to be whole, so give it a whole number with no unit", name=name)
            )
        constant = constant._replace(is_whole=True)
    return _with_slider(constant, fields.get("slider"))


def read_start(name: str, fields: dict[str, Entry], dimension: Dimension | None = None) -> DeclaredValue:
    """Read the start of a coordinate or a variable. Its dimension is that of its unit, unless one is given."""
    if "start" in fields:
        start = DeclaredValue(name, 0.0, dimension or NUMBER, fields["start"], origin=Origin.FORMULA)
    elif "guess" in fields:
        start = _read_value(name, fields["guess"], dimension)._replace(origin=Origin.GUESS)
    else:
        start = _read_value(name, fields["value"], dimension)
    return _with_label(start, fields.get("label"))


def with_slider(start: DeclaredValue, fields: dict[str, Entry]) -> DeclaredValue:
    return _with_slider(start, fields.get("slider"))


def read_rate(name: str, entry: Entry, dimension: Dimension) -> DeclaredValue:
    """Read a starting rate. An entry whose value is None stands for a rate that the file leaves out."""
    if entry.value is None:
        return DeclaredValue(name, 0.0, dimension, entry, origin=Origin.DEFAULT)
    return _read_value(name, entry, dimension)


def _check_rate_keys(fields: dict[str, Entry], has_momenta: bool) -> None:
    for rate, momentum in (("rate", "momentum"), ("start_rate", "start_momentum")):
        if has_momenta and rate in fields:
            with fields[rate].place():
                raise ValueError(
                    tr(
                        "with a hamiltonian the start has momenta; write {momentum} in place of {rate}",
                        momentum=momentum,
                        rate=rate,
                    )
                )
        if not has_momenta and momentum in fields:
            with fields[momentum].place():
                raise ValueError(
                    tr(
                        "{momentum} is for a system with a hamiltonian; write {rate} in its place",
                        momentum=momentum,
                        rate=rate,
                    )
                )


def read_coordinate(
    name: str,
    fields: dict[str, Entry],
    is_used_as_angle: bool,
    has_momenta: bool,
    of_formulas: tuple[Dimension | None, Dimension | None] = (None, None),
) -> tuple[DeclaredValue, DeclaredValue]:
    """Read one line of [system.coordinates], and return the starts of the coordinate and of its rate or momentum.

    A coordinate without a unit is an angle if it is used as one, or if its rate is angular. If it starts at zero, it
    takes its dimension from its rate. `of_formulas` has the dimensions of `start` and `start_rate`, where known.
    """
    _check_rate_keys(fields, has_momenta)
    start, (of_start, of_rate) = read_start(name, fields), of_formulas
    if "rate" in fields:
        with fields["rate"].place():
            hint = tr("A formula belongs under start_rate")
            rate_unit, rate_dimension = _unit_and_dimension("rate", fields["rate"].value, hint)
        of_rate = rate_dimension if rate_unit else None

    if start.origin is Origin.FORMULA or not typed_unit(start.entry.value):
        dimension = of_start or (of_rate * TIME if of_rate and of_rate != NUMBER and start.value == 0 else NUMBER)
        if dimension == NUMBER and (is_used_as_angle or (of_rate and of_rate.radians)):
            dimension = ANGLE
        start = read_start(name, fields, dimension) if dimension is not NUMBER else start

    rate_name, dimension = rate_of(name), start.dimension / TIME
    if has_momenta:
        rate_name, dimension = f"p_{name}", Dimension((ENERGY * TIME / start.dimension).powers)
    if formula := fields.get("start_rate") or fields.get("start_momentum"):
        rate = DeclaredValue(rate_name, 0.0, dimension, formula, origin=Origin.FORMULA)
    else:
        entry = fields.get("rate") or fields.get("momentum") or start.entry._replace(value=None)
        rate = read_rate(rate_name, entry, dimension)
    return with_slider(start, fields), _with_label(rate, fields.get("rate_label"))
