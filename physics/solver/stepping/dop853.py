"""The coefficients of DOP853, Dormand and Prince's explicit Runge–Kutta method of order eight, as SciPy has them.

They are kept in a file because importing them from SciPy takes half a second.
"""

import json
from pathlib import Path

import numpy as np

STAGES = 16  # twelve for the step, one at its end, and three for the interpolant
END_STAGE = 12  # its slope is also the first of the next step
INTERPOLANT_TERMS = 7

_TABLEAU = json.loads(Path(__file__).with_name("dop853.json").read_bytes())
TIMES = _TABLEAU["times"]  # of the stages, as fractions of the step
WEIGHTS = np.array(_TABLEAU["weights"])  # of the earlier stages in each stage's state
RESULTS = np.array(_TABLEAU["results"])  # the stages' weights in the interpolant's terms, then in two error estimates
