"""Our stepper against SciPy's, whose method it is."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.integrate import DOP853

from physics.model import Mode
from physics.solver.stepping.dop853 import END_STAGE, RESULTS, STAGES, TIMES, WEIGHTS
from physics.solver.stepping.stepper import Stepper


def test_the_coefficients_are_scipys():
    def padded(rows):
        return np.pad(np.atleast_2d(rows), [(0, 0), (0, STAGES - rows.shape[-1])])

    change, (first, last) = padded(DOP853.B), np.eye(STAGES)[[0, END_STAGE]]
    terms = [change, first - change, 2 * change - first - last, DOP853.D]
    assert [*DOP853.C, 1, *DOP853.C_EXTRA] == TIMES
    np.testing.assert_array_equal(WEIGHTS, np.vstack([padded(DOP853.A), change, DOP853.A_EXTRA]))
    np.testing.assert_array_equal(RESULTS, np.vstack([*terms, padded(DOP853.E5), padded(DOP853.E3)]))


def mode_with(rhs):
    return Mode(SimpleNamespace(rhs=rhs))


def driven(t, state):
    return state[1], math.cos(2 * t) - math.sin(state[0])


def test_it_takes_scipys_steps_and_gives_its_interpolant():
    start = np.array([3.0, 0.0])
    ours = Stepper(mode_with(driven), 0.0, start, 5.0, 2.0, (1e-7, np.full(2, 1e-7)))  # the first try is rejected
    theirs = DOP853(driven, 0.0, start, math.inf, first_step=5.0, max_step=2.0, rtol=1e-7, atol=1e-7)
    for _ in range(20):
        step, _ = ours.step(), theirs.step()
        assert ours.t == pytest.approx(theirs.t, rel=1e-7)
        np.testing.assert_allclose(
            step.state(0.3), theirs.dense_output()(0.7 * theirs.t_old + 0.3 * theirs.t), atol=1e-6
        )
        assert (step.state(1) == step.last).all()


@pytest.mark.parametrize("t", [0.0, 1.0])
def test_a_nan_is_an_error_and_not_a_hang(t):
    with pytest.raises(ValueError, match="too violent"):
        Stepper(mode_with(lambda t, state: [math.nan]), t, np.ones(1), 0.1, 1.0, (1e-9, np.full(1, 1e-9))).step()
