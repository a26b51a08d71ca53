"""The result of a fit as it is written for people."""

import math

import numpy as np
import pytest

import physics
from physics.fitting import fit_wording
from physics.fitting.result import Estimate, Fit
from physics.fitting.settings import FitSettings, Match
from physics.model.parameters import Unit
from physics.model.recording import MeasuredColumn, Recording

T = np.arange(5.0)
FIT = Fit(
    physics.load("simple-pendulum"),
    Recording(T, (MeasuredColumn("x", 2, T), MeasuredColumn("angle", 3, T / 9))),
    FitSettings((Match("2", "bob_x"), Match("angle", "theta"))),
    {
        "l": Estimate(1.448083, 0.00012, "m", "Length"),
        "m": Estimate(1.234, None, "kg", "Mass"),
        "b": Estimate(0.012942, 0.00013, "1/s", "Drag"),
        "theta0": Estimate(math.radians(-12.3456), math.radians(0.12), "rad", "Angle"),
        "zero1": Estimate(0.0042, 0.00011, "m", "Zero of x"),
    },
    {"elliptic": Estimate(2.41402, 0.0011, "s", "Period")},
    (0.003597, 0.04037),
    5,
)


def texts(lines):
    return {line.name: line.text.replace("\xa0", " ") for line in lines}


def test_each_value_has_its_uncertainty_and_its_unit_and_an_undetermined_one_has_no_number():
    assert texts(fit_wording.value_lines(FIT)) == {
        "l": "1.44808 ± 0.00012 m",
        "m": "not determined",
        "b": "0.01294 ± 0.00013 /s",
        "theta0": "−12.35° ± 0.12°",
        "zero1": "4.20 ± 0.11 mm",
    }
    assert [line.name for line in fit_wording.value_lines(FIT) if not line.is_determined] == ["m"]
    assert texts(fit_wording.prediction_lines(FIT)) == {"elliptic": "2.4140 ± 0.0011 s"}
    assert texts(fit_wording.rms_lines(FIT)) == {"x": "3.60 mm", "angle": "2.31°"}


def test_angles_can_be_in_radians():
    assert texts(fit_wording.value_lines(FIT, Unit))["theta0"].endswith(" rad")
    assert texts(fit_wording.rms_lines(FIT, Unit))["angle"] == "0.0404 rad"


@pytest.mark.parametrize(
    ("rms", "unit", "text"),
    [
        (0.25, "m", "0.250 m"),
        (0.025, "m", "25.0 mm"),
        (0.0009999, "m", "1.00 mm"),
        (2e-5, "m/s²", "20.0 µm/s²"),
        (0.0868, "rad/s", "0.0868 rad/s"),
        (0.002, "kg m²", "0.00200 kg m²"),
        (0.0, "m", "0 m"),
        (0.002, "", "0.00200"),
    ],
)
def test_an_rms_is_in_a_unit_that_suits_it(rms, unit, text):
    assert fit_wording.rms_phrase(rms, unit).replace("\xa0", " ") == text
