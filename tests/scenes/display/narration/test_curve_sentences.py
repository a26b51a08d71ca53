"""What is said of curves whose course is known from their formulas."""

import numpy as np
import pytest

from physics.translation import translated
from scenes.declare import Quantity
from scenes.display.narration.curves import Curve, spoken_name
from scenes.display.narration.sentences import Detail, describe_angle, describe_curve
from scenes.display.narration.tones import tone_of

T = np.linspace(0, 10, 4001)
HEIGHT, ANGLE = Quantity("Height", "", "m", "sky"), Quantity("Angle", "", "°", "sky", wraps=-180)


def curve(y, x=T, quantity=HEIGHT):
    return Curve(quantity.label, x, y + 0 * x, "s", quantity)


def said(y, detail=Detail.FULL, x=T):
    return translated(describe_curve(curve(y, x), detail)).replace("\xa0", " ")


@pytest.mark.parametrize(
    "y, expected",
    [
        (2.5 + 1e-12 * np.sin(40 * T), "Height stays at 2.50 m."),
        (1e-17 * np.sin(40 * T), "Height stays at 0 m."),
        (3 * T, "Height rises from 0.0 m to 30.0 m."),
        (-T + 0.1 * np.sin(12 * np.pi * T), "Height falls from 0.0 m to −10.0 m."),
        (8 * T - T**2, "Height rises from 0.0 m to 16.0 m at 4.0 s, and then falls to −20.0 m."),
        (abs(T - 6), "Height falls from 6.00 m to 0.00 m at 6.0 s, and then rises to 4.00 m."),
        (5 - 5 * np.exp(-T), "Height rises from 0.00 m to 5.00 m. The value has levelled off."),
        (
            2 * np.cos(2 * np.pi * T / 1.3),
            "Height goes up and down between −2.00 m and 2.00 m. The peaks are about 1.3 s apart.",
        ),
    ],
)
def test_a_curve_is_told_as_its_formula_goes(y, expected):
    assert said(y) == expected


@pytest.mark.parametrize(
    "y, remark",
    [
        (np.exp(-T / 5) * np.cos(5 * T), "The swings shrink."),
        (np.exp(T / 5) * np.cos(5 * T), "The swings grow."),
        (np.cos(9 * T) + np.cos(10.5 * T), "The swings are uneven."),
        (T + 2 * np.sin(6 * T), "The swings drift upward."),
        (-T + 2 * np.sin(6 * T), "The swings drift downward."),
    ],
)
def test_the_swings_of_an_oscillation_are_compared(y, remark):
    assert said(y).endswith("apart. " + remark) or said(y).endswith("m. " + remark)


def test_peaks_that_are_not_evenly_spaced_get_no_period():
    assert "apart" not in said(np.sin(T**2))


def test_a_double_well_has_each_of_its_turning_points_told():
    x = np.linspace(-2, 2, 601)
    assert said((x**2 - 1) ** 2, x=x).endswith("are 0.00 m at −1.00 s, 1.00 m at 0.00 s, 0.00 m at 1.00 s.")


@pytest.mark.parametrize("size, time", [(1e-6, 1e4), (1e9, 1e-5), (1, 1)])
def test_the_words_do_not_depend_on_the_scales(size, time):
    assert (
        said(size * np.exp(-T / 5) * np.cos(5 * T), Detail.SHAPE, T * time)
        == "Height goes up and down. The swings shrink."
    )


def test_gaps_are_passed_over():
    assert said(np.where(T < 5, np.nan, T)) == "Height rises from 5.0 m to 10.0 m."


def test_by_eye_there_is_no_period_and_no_fine_figure():
    assert said(7.654321 * np.cos(3 * T), Detail.BY_EYE) == "Height goes up and down between −7.7 m and 7.7 m."


def test_an_angle_is_told_in_turns_or_within_one():
    assert describe_angle(curve(144 * T, T, ANGLE), Detail.FULL) == "Angle goes round, about once in 2.5\xa0s."
    assert "between −20.0° and 20.0°" in describe_angle(curve(720 + 20 * np.sin(3 * T), T, ANGLE), Detail.FULL)


def test_a_name_has_no_tex_in_it():
    assert spoken_name(Quantity("", r"\sin θ \, Δφ", "", "sky")) == "sin θ Δ φ"
    assert spoken_name(Quantity("Momentum", "p_φ", "", "sky")) == "Momentum p φ"


def test_curves_in_one_unit_share_a_scale_of_pitch_and_a_gap_is_silent():
    low, high = curve(np.where(T < 5, np.nan, T)), curve(25)
    heights = tone_of(low, [low, high, curve(1000 * T, T, ANGLE)]).heights
    assert set(heights[:400]) == {None} and heights[-1] == 0.25
    assert set(tone_of(high, [low, high]).heights) == {1} and set(tone_of(high, [high]).heights) == {0.5}
