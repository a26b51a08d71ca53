"""Acts on a click, a dragged box or the wheel on a Poincaré section or a bifurcation diagram.

`name` is always the name of one of those two plots. Places and ranges come in the units that are shown.
"""

import math
from collections.abc import Sequence

from physics.model.doubts import collected
from physics.translation import tr
from scenes.declare.chaos import axes_of, dot_plot
from scenes.declare.plots import BIFURCATION, SECTION
from scenes.declare.sections import Axis
from scenes.session.experiment import Experiment

NARROWEST_RANGE = 1e-9  # Zooming stops at a range that is this share of the values in it.
ZOOM_OUT_FACTOR = 3
AXES_SETTING = {SECTION: "section_axes", BIFURCATION: "bifurcation_axes"}  # The view keeps each plot's axes in these.


def _factors(experiment: Experiment, name: str) -> tuple[float, float]:
    """Return the factors that convert the plot's two axes from SI units to the units shown."""
    return dot_plot(experiment.scene, experiment.setup, experiment.motion.units, name).factors


def _rounded(value: float, span: float) -> float:
    """Round a value to a few figures, but more finely than a pixel of an axis that covers this span."""
    return round(value, 3 - math.floor(math.log10(span)))


def pick(experiment: Experiment, name: str, place: Sequence[float]) -> None:
    """Start the orbit through this point of the section, or give the diagram's parameter the value at this point."""
    factors = _factors(experiment, name)
    section = experiment.studies.section
    if name == BIFURCATION:
        across, _ = axes_of(experiment.scene, experiment.setup, name)
        assert across.ends
        low, high = across.ends
        value = _rounded(place[0], (high - low) * factors[0]) / factors[0]
        experiment.set_off({across.name: min(max(value, low), high)})
    elif section and section.trace:
        starts = section.plane.start_through([part / factor for part, factor in zip(place, factors, strict=True)])
        with collected():  # Nobody has typed these values, so warnings about them would only puzzle.
            experiment.set_off(starts)


def zoom(experiment: Experiment, name: str, box: Sequence[Sequence[float] | None]) -> None:
    """Zoom to a range on each axis. An axis whose range is None is fitted to the points."""
    present = axes_of(experiment.scene, experiment.setup, name)
    axes = []
    for axis, ends, factor in zip(present, box, _factors(experiment, name), strict=True):
        if not ends:
            axes.append(Axis(axis.name))
            continue
        span = ends[1] - ends[0]
        if span <= NARROWEST_RANGE * max(map(abs, ends)):
            raise ValueError(tr("That is as far as it can zoom."))
        low, high = (_rounded(end, span) / factor for end in ends)
        is_parameter = name == BIFURCATION and not axes  # The diagram's first axis is a parameter, which has limits.
        if is_parameter:
            parameter = experiment.system.parameter(axis.name)
            low, high = max(low, parameter.low), min(high, parameter.high)
        axes.append(Axis(axis.name, (low, high) if low < high else axis.ends))
    experiment.look(**{AXES_SETTING[name]: tuple(axes)})


def is_zoomed(experiment: Experiment, name: str) -> bool:
    """Tell whether the view gives a range to either axis of this plot, which here may be any plot."""
    if name not in AXES_SETTING:
        return False
    return any(axis.ends for axis in getattr(experiment.view, AXES_SETTING[name]) or ())


def _wider_range(ends: tuple[float, float], slider: tuple[float, float]) -> tuple[float, float] | None:
    """Widen a range about its middle, or return None if it would then be as wide as the slider's."""
    (low, high), (least, most) = ends, slider
    span = ZOOM_OUT_FACTOR * (high - low)
    if span >= most - least:
        return None
    start = (low + high - span) / 2
    if least <= low and high <= most:  # A range that was within the slider's stays within it.
        start = min(max(start, least), most - span)
    return start, start + span


def zoom_out(experiment: Experiment, name: str) -> None:
    """Show the whole of a section, or widen a diagram's range by one step."""
    if not is_zoomed(experiment, name):  # Another tab has just changed the plot.
        return
    across, _ = axes_of(experiment.scene, experiment.setup, name)
    wider = None
    if name == BIFURCATION and across.ends:
        wider = _wider_range(across.ends, experiment.system.parameter(across.name).slider)
    factor, _ = _factors(experiment, name)
    zoom(experiment, name, [[end * factor for end in wider] if wider else None, None])
