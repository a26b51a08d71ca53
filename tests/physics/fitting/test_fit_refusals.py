"""A fit that cannot be made, or that fails, says why."""

import numpy as np
import pandas as pd
import pytest
from recordings import noisy, pendulum

from physics import Top, fit, load
from physics.fitting.report import with_uncertainty

T = np.linspace(0, 3, 60)
ANGLES = noisy(pendulum(T, 0.6, 0.1, 0.7)[0], 0.004)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"data": {"theta": ANGLES}}, 'their times, in seconds, as "t"'),
        ({"data": {"t": T, "theta": ANGLES[1:]}}, "59 values for 60 times"),
        ({"data": {"t": T.round(), "theta": ANGLES}}, "a different time for each row"),
        ({"data": {"t": T, "theta": ["a"] * 60}}, "must be a list of numbers"),
        ({"data": {"t": T, "theta": 0 * T + 1}}, "does not change"),
        ({"data": {"t": T[:5], "theta": ANGLES[:5]}}, "5 measurements are too few to fit 5 values"),
        ({"data": [T, ANGLES]}, "must come from read_data"),
        ({"match": {"angle": "theta"}}, "no column 'angle'"),
        ({"match": {"theta": "theta + l"}}, "cannot be added"),
        ({"match": {"theta": "thet"}}, "theta"),
        ({"match": {"theta": "l"}, "free": "b"}, "failed"),
        ({"match": {}}, "match from 1 to 12 columns"),
        ({"free": "length"}, "unknown simple-pendulum parameter 'length'"),
        ({"fixed": "l"}, "both free and fixed"),
        ({"free": "", "fixed": "theta,theta_dot,zero1"}, "nothing to fit"),
        ({"since": 5}, "the data run from 0 to 3 s"),
        ({"system": Top(), "free": "shape"}, "does not vary smoothly"),
    ],
)
def test_bad_input(changes, message):
    arguments = {"system": load("simple-pendulum"), "data": {"t": T, "theta": ANGLES}, "free": "l,b"} | changes
    with pytest.raises(ValueError, match=message):
        fit(**arguments)


@pytest.mark.long
@pytest.mark.parametrize(
    ("values", "free", "message"),
    [
        (noisy(np.zeros(200), 0.1), "l,b", "failed"),
        (pendulum(np.linspace(0, 10, 200), 0.2, 0.1, 0.3)[0], "m", "failed"),
        (np.degrees(pendulum(np.linspace(0, 10, 200), 0.6, 0.1, 0.7)[0]), "l,b", "if it is in degrees"),
    ],
    ids=["only noise", "the wrong value is free", "degrees"],
)
def test_a_fit_that_fails_says_so(values, free, message):
    with pytest.raises(ValueError, match=message):
        fit(load("simple-pendulum"), {"t": np.linspace(0, 10, 200), "theta": values}, free=free)


def test_a_shuffled_frame_gives_the_same_as_arrays_and_a_fixed_zero_stays():
    options = {"free": "l", "fixed": ["zero1"], "zeros": {"zero1": 0.25}}
    arrays = {"t": T, "theta": ANGLES + 0.25}
    one, other = (fit(load("simple-pendulum"), data, **options) for data in (arrays, pd.DataFrame(arrays).iloc[::-1]))
    assert one.values == other.values and list(one.values) == ["l", "theta", "theta_dot"]
    assert one.settings.matches[0].zero == 0.25 and one.values["l"] == pytest.approx(0.6, rel=0.01)


@pytest.mark.parametrize(
    ("value", "uncertainty", "text"),
    [
        (1.448083, 0.000187, "1.44808 ± 0.00019"),
        (-0.00001, 0.0996, "0.00 ± 0.10"),
        (78817.3, 260, "78820 ± 260"),
        (1.5901e20, 6.6e17, "(1.5901 ± 0.0066) × 10²⁰"),
        (-5.1e-5, 5.1e-6, "(−5.10 ± 0.51) × 10⁻⁵"),
    ],
)
def test_a_value_is_rounded_to_its_uncertainty(value, uncertainty, text):
    assert with_uncertainty(value, uncertainty) == text
