"""Values as people type them."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from physics import PrecessWarning, Top
from physics.model.doubts import collected
from physics.model.values import read_in_shown_unit, read_value
from physics.reading.recipe import apply
from physics.translation import Language, using
from scenes.declare.text.wording import phrase
from scenes.systems.catalogue import SCENES


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("theta0", "30deg", math.pi / 6),
        ("theta0", " 30 ° ", math.pi / 6),
        ("theta0", "pi/6", math.pi / 6),
        ("theta0", "2π/3", math.tau / 3),
        ("theta0", "0,5", 0.5),
        ("spin", "3000 rpm", 100 * math.pi),
        ("spin", "3000RPM", 100 * math.pi),
        ("spin", "20 rev/s", 40 * math.pi),
        ("spin", "3 000 r/min", 100 * math.pi),
        *(("spin", f"3000{unit}", 100 * math.pi) for unit in (" min^-1", "/min", " 1/min", " min⁻¹", " min-1")),
        *(("spin", f"3000 {unit}", 100 * math.pi) for unit in ("per minute", "U/min", "tr/min")),
        ("spin", "3000 rad/min", 50),
        ("spin", "50 rads/sec", 50),
        ("drag", "1e-4 N m s/rad", 1e-4),
        ("drag", "1e-4 Nms/rad", 1e-4),
        ("drag", "1e-4 N·m/(rad/s)", 1e-4),
        ("drag", "1e-4 N m/rpm", 3e-3 / math.pi),
        ("spin", "20 Hz", 40 * math.pi),
        ("spin", "90 deg/s", math.pi / 2),
        ("spin", "−5", -5),
        ("distance", "20 cm", 0.2),
        ("mass", "100 g", 0.1),
        ("mass", "1e-3", 0.001),
        ("mass", "0,125", 0.125),
        ("gravity", "162 cm/s^2", 1.62),
        ("axial_inertia", "5 kg cm²", 5e-4),
        ("spin", "2 critical_spin", 2 * 2 * math.sqrt(4.25e-3 * 0.1 * 9.81 * 0.2) / 5e-4),
    ],
)
def test_reads(name, text, value):
    with collected() as doubts:
        assert getattr(apply(Top(), {name: text}), name) == pytest.approx(value, rel=1e-14)
    assert doubts == []


@pytest.mark.parametrize(
    ("name", "text", "value", "words"),
    [
        ("mass", "100 gr", 100 * 64.79891e-6, "0.00648 kg: the unit is the grain, for grams write g"),
        ("theta0", "30 grad", 0.15 * math.pi, "for degrees write deg"),
        ("distance", "1 Mm", 1e6, "megameter"),
        ("spin", "3.000 rpm", math.pi / 10, "if you mean 3000"),
        ("spin", "1.425 rpm", 1.425 * math.pi / 30, "if you mean 1425"),
        ("spin", "50/s", 50, "50 rad/s: for turns a second write Hz"),
        ("phi0", "30", 30, "for degrees write 30deg"),
        ("phi0", "720", 720, "for degrees write 720deg"),
    ],
)
def test_a_doubtful_value_is_accepted_and_says_how_it_was_read(name, text, value, words):
    with pytest.warns(PrecessWarning, match=f"{name} = .* is read as .*{words}"):
        assert getattr(apply(Top(), {name: text}), name) == pytest.approx(value)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("spin", "1,000", "ambiguous; write 1000 or 1.000"),
        ("theta0", "1/6 pi", "as in pi/6"),
        ("theta0", "30", r"did you mean 30deg\?"),
        ("mass", "3 m", "wrong dimension"),
        ("theta0", "3 %", "wrong dimension"),
        ("mass", "3 degC", "unit|dimension"),
        ("mass", "nan", "not a finite number"),
        ("mass", "1e999", "not allowed"),
        ("mass", "1/0", "divides by zero"),
        ("mass", "9**9**9", "cannot be read"),
        ("mass", "__import__('os')", "not a finite number"),
        ("mass", "3 kg/rad", "wrong dimension"),
        ("psi_dot0", "1", "did you mean 'spin'"),
        ("sipn", "1", "did you mean 'spin'"),
    ],
)
def test_refuses(name, text, message):
    with pytest.raises(ValueError, match=message):
        apply(Top(), {name: text})


def test_a_box_that_shows_degrees_takes_degrees_unless_told_otherwise():
    for text in ("30", "30°", "pi/6", f"{math.pi / 6} rad"):
        assert read_value("theta0", text, Top.parameter("theta0"), as_shown=True) == pytest.approx(math.pi / 6)


def test_only_a_box_follows_the_decimal_mark_of_the_language():
    mass = Top.parameter("mass")
    with using(Language("de", {}, ",")):
        for text in ("1,234 kg", "1.234", "1234 g", "1 234,0 g"):
            assert read_value("mass", text, mass, as_shown=True) == pytest.approx(1.234)
        for read in (read_value, read_in_shown_unit):
            with pytest.raises(ValueError, match="ambiguous"):
                read("mass", "1,234", mass)
    with using(Language("es-MX", {}, ".")), pytest.raises(ValueError, match="ambiguous"):
        read_value("mass", "1,234", mass, as_shown=True)


@pytest.mark.parametrize("scene", SCENES.values())
def test_a_box_reads_back_what_it_shows(scene):
    for name, parameter in scene.kind.parameters().items():
        for value in () if parameter.choices else parameter.slider:
            text = phrase(float(value), parameter.unit, 4)
            assert read_value(name, text, parameter, as_shown=True) == pytest.approx(value, rel=1e-3)


@given(st.lists(st.text("0123456789.,e-+/*^ πpiradsmkgHz°²%()", max_size=12), min_size=20))
def test_any_text_gives_a_number_or_a_message(texts):
    for text in texts:
        try:
            assert math.isfinite(read_value("spin", text, Top.parameter("spin")))
        except ValueError as error:
            assert str(error).startswith("spin = ")
