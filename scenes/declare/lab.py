"""The measured data that lie over a set-up, with all that the user has chosen and found for them."""

from typing import NamedTuple

from physics.fitting.result import Fit
from physics.fitting.settings import FitSettings
from physics.model.recording import Recording


class Lab(NamedTuple):
    """What Save keeps of the lab, beside the set-up."""

    recording: Recording
    settings: FitSettings
    fit: Fit | None = None  # the latest one of the present system; the sliders may have moved since
    kept: Fit | None = None  # one of any system to the same recording, with which each later fit is compared
    proposes_stretch: bool = False  # whether the stretch is still ours to choose, since the user has not; never saved
    aside: FitSettings | None = None  # the last settings, while the data wait unmatched beside an unrelated system
