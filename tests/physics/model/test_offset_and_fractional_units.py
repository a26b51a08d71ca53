"""Units with an offset, a logarithm or a fractional power."""

import pytest

from physics import define
from physics.model.doubts import collected


def with_constant(value):
    with collected():  # nothing uses it
        return define(coordinates={"x": "1 m"}, constants={"c": value}, points={"bob": {"mass": 1, "at": ["x", 0, 0]}})


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        *((text, 293.15, "K") for text in ("20 °C", "20°C", "20° C", "20 degC", "20 ℃", "20 degrees Celsius", "68 °F")),
        ("0 °C", 273.15, "K"),
        ("-40 °F", 233.15, "K"),
        ("20 K", 20, "K"),
        ("9 °F/s", 5, "K/s"),
        ("2 J/°C", 2, "kg m²/s²/K"),
        *((f"2 N/m^{power}", 2, "kg/m^(1/2)/s²") for power in ("1.5", "1,5", "(3/2)", "{3/2}")),
        ("2 N m^-1.5", 2, "kg/m^(1/2)/s²"),
        ("2 N/mm^1.5", 2 * 1000**1.5, "kg/m^(1/2)/s²"),
        ("2 m^(1/3)", 2, "m^(1/3)"),
        ("2 kg.m2.s-2", 2, "J"),
    ],
)
def test_a_value_in_si(text, value, unit):
    system = with_constant(text)
    assert system.c == pytest.approx(value, rel=1e-14) and system.parameter("c").unit == unit


@pytest.mark.parametrize("text", ["3 dB", "3 dBm", "3 Np", "3 dB/m", "1 octave"])
def test_a_logarithmic_unit_is_refused(text):
    with pytest.raises(ValueError, match="logarithmic unit"):
        with_constant(text)


def test_a_sliders_plain_ends_are_in_the_values_own_degrees():
    slider = with_constant({"value": "20 °C", "slider": [0, 400]}).parameter("c").slider
    assert slider == pytest.approx((273.15, 673.15))
