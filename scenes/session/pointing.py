"""What a click, a box or the wheel on a section or a bifurcation diagram does. Places are in the units shown."""

import math
from collections.abc import Sequence

from physics.model.doubts import collected
from scenes.declare.chaos import axes_of, dot_plot
from scenes.declare.plots import SECTION
from scenes.declare.sections import Axis
from scenes.session.experiment import Experiment

FINEST = 1e-9  # of a value: the least range to zoom to
WIDER = 3  # times, for each step out


def _factors(experiment: Experiment, name: str) -> tuple[float, float]:
    return dot_plot(experiment.scene, experiment.setup, experiment.motion.units, name).factors


def _rounded(value: float, span: float) -> float:
    """To finer than a pixel of a range."""
    return round(value, 3 - math.floor(math.log10(span)))


def pick(experiment: Experiment, name: str, place: Sequence[float]) -> None:
    """Start the orbit through this point of the section, or give the diagram's parameter this value."""
    factors, section = _factors(experiment, name), experiment.studies.section
    if name != SECTION:
        across = axes_of(experiment.scene, experiment.setup, name)[0]
        assert across.ends
        low, high = across.ends
        value = _rounded(place[0], (high - low) * factors[0]) / factors[0]
        experiment.set_off({across.name: min(max(value, low), high)})
    elif section and section.trace:
        starts = section.plane.through([part / scale for part, scale in zip(place, factors, strict=True)])
        with collected():  # nobody has typed these values
            experiment.set_off(starts)


def zoom(experiment: Experiment, name: str, box: Sequence[Sequence[float] | None]) -> None:
    """To a range on each axis. None leaves it to the points."""
    axes = []
    for axis, ends, scale in zip(
        axes_of(experiment.scene, experiment.setup, name), box, _factors(experiment, name), strict=True
    ):
        if not ends:
            axes.append(Axis(axis.name))
            continue
        if (span := ends[1] - ends[0]) <= FINEST * max(map(abs, ends)):
            raise ValueError("That is as far as it can zoom.")
        low, high = (_rounded(end, span) / scale for end in ends)
        if name != SECTION and not axes:
            parameter = experiment.system.parameter(axis.name)
            low, high = max(low, parameter.low), min(high, parameter.high)
        axes.append(Axis(axis.name, (low, high) if low < high else axis.ends))
    experiment.look(**{f"{name}_axes": tuple(axes)})


def is_zoomed(experiment: Experiment, name: str) -> bool:
    return experiment.scene.plots[name].dots and any(
        axis.ends for axis in getattr(experiment.view, f"{name}_axes") or ()
    )


def zoom_out(experiment: Experiment, name: str) -> None:
    """A section is shown whole. A diagram's range grows, until it is the slider's."""
    if not is_zoomed(experiment, name):  # another tab has just changed the plot
        return
    (across, _), wider = axes_of(experiment.scene, experiment.setup, name), None
    if name != SECTION and across.ends:
        (low, high), (least, most) = across.ends, experiment.system.parameter(across.name).slider
        if (span := WIDER * (high - low)) < most - least:
            first = (low + high - span) / 2
            first = min(max(first, least), most - span) if least <= low and high <= most else first
            wider = [end * _factors(experiment, name)[0] for end in (first, first + span)]
    zoom(experiment, name, [wider, None])
