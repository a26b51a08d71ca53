"""Parameters that are declared wrongly, and values that cannot be computed with together."""

import pytest

from physics import Pendulum
from physics.model import declare


@pytest.mark.parametrize(("slider", "log"), [((2, 1), False), ((1, 1), False), ((0, 1), True)])
def test_a_slider_that_has_no_usable_range_is_refused(slider, log):
    with pytest.raises(ValueError, match="the slider of 'Mass' must run upward"):
        declare(1.0, "Mass", "kg", slider, log=log)


def test_a_motion_is_refused_if_one_of_its_rates_is_far_too_fast():
    with pytest.raises(ValueError, match="the motion is too fast to compute"):
        Pendulum(upper_stiffness=1e16)


def test_a_rate_that_is_merely_too_slow_to_see_is_accepted():
    assert Pendulum(gravity=1e-14).gravity == 1e-14
