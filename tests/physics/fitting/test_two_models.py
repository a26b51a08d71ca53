"""Two models on the same data."""

from functools import cache

import numpy as np
import pytest
from recordings import noisy, pendulum

from physics import define, fit

T = np.linspace(0, 10, 250)


@cache
def model():
    return define(
        coordinates={"theta": "1 rad"},
        constants={"l": 0.5, "b": {"value": 0, "slider": [0, 1]}, "c": {"value": 0, "slider": [0, 1]}},
        kinetic="theta_dot^2 / 2",
        potential="-9.81 cos(theta) / l",
        dissipation="b theta_dot^2 / 2 + c abs(theta_dot)^3 / 3",
    )


def fits(drag, quadratic, *frees):
    data = {"t": T, "theta": noisy(pendulum(T, 0.5, drag, 1.0, quadratic=quadratic)[0], 0.003)}
    return [fit(model(), data, free=free) for free in frees]


@pytest.mark.long
def test_the_true_drag_wins_and_a_needless_one_adds_nothing():
    linear, quadratic, both = fits(0, 0.05, "l,b", "l,c", "l,b,c")
    assert (linear.compare(quadratic).better, quadratic.compare(linear).better) == (1, 0)
    assert any("pattern" in remark for remark in linear.remarks) and quadratic.remarks == ()
    verdict = both.compare(quadratic)
    assert verdict.better is None and "the second will do" in verdict.sentence


@pytest.mark.long
def test_a_small_second_drag_is_found():
    linear, both = fits(0.1, 0.004, "l,b", "l,b,c")
    assert linear.compare(both).better == 1


def test_fits_to_different_rows_are_not_compared():
    data = {"t": T, "theta": noisy(pendulum(T, 0.5, 0, 1.0)[0], 0.003)}
    with pytest.raises(ValueError, match="same stretch"):
        fit(model(), data, until=1).compare(fit(model(), data, until=1.5))
