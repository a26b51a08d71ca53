"""A measurement at an event against a parameter, such as the range against the angle. Each point is one run."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ...model import Array
from ...solver.scales import PREVIEW_TOLERANCE
from ...solver.trajectory import Trajectory
from ..dynamics.base import TypedBase
from ..dynamics.point_positions import ENDING_PHASE
from ..dynamics.system import Typed
from .event_measures import value_at
from .predictions import unmet_condition


@lru_cache(maxsize=256)  # so that dragging the parameter that is varied repeats no run
def _measured(system: Typed, name: str) -> float:
    prediction = system.user_predictions[name]
    assert prediction.measured_term and prediction.occasion
    if unmet_condition(system, prediction):
        return math.nan
    trajectory = Trajectory(system, PREVIEW_TOLERANCE)
    value = value_at(trajectory, prediction.measured_term, prediction.occasion, ENDING_PHASE / trajectory.rate)
    return value if isinstance(value, float) else math.nan


def measured_curve(system: Typed, prediction: str, parameter: str, values: Iterable[float]) -> Array:
    """The prediction's measurement for each of these values of one parameter, with the others as they are.

    It is NaN where the value is refused, where the prediction does not apply, and where the event does not happen in
    the first thirty cycles or so.
    """
    found = []
    for value in values:
        try:
            # The base class does not review the start, whose warnings would be about values that nobody chose.
            found.append(_measured(TypedBase.changed(system, **{parameter: value}), prediction))
        except ValueError:
            found.append(math.nan)
    return np.array(found)
