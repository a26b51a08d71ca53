"""What the long computations have found, and how far they have come, in words."""

import math

from physics.analysis.chaos.lyapunov import Exponent
from physics.analysis.chaos.spread import PATCH
from scenes.declare.text.wording import in_sentence, phrase, significant
from scenes.display.document import Document
from scenes.motion import Motion
from scenes.session.experiment import Experiment
from scenes.session.studies.kinds import CloudStudy
from scenes.session.studies.study import failures


def cloud_key(study: CloudStudy) -> str:
    over, width, count = study.spread
    if over == PATCH:
        return f"{count:,} copies in a patch of phase space"
    parameter = study.system.parameter(over)
    return f"{count:,} copies: {in_sentence(parameter.label)} spans {phrase(width, parameter.shown_in, 3)}"


def exponent_text(exponent: Exponent, motion: Motion) -> str:
    """To the first figure of its uncertainty, or the second if that is a 1."""
    unit, factor = motion.units.time
    value, doubt = (number / factor for number in exponent)
    places = max(-math.floor(math.log10(doubt / 2)), 0)
    numbers = f"{round(value, places) + 0:.{places}f} ± {doubt:.{places}f}".replace("-", "−")
    return f"λ = {numbers} per {unit.removesuffix('s') if unit in ('days', 'years') else unit}"


def _forecast(exponent: Exponent, motion: Motion, is_final: bool) -> str:
    if not is_final:  # chaos may be slow to show itself, or be only a transient
        return "Too early to tell"
    if exponent.time is None:
        return "No sign of chaos"
    e_fold, digit = (phrase(exponent.time * growth, motion.units.time, 2) for growth in (1, math.log(10)))
    return f"1/λ = {e_fold}\nA digit buys {digit} of forecast"


def _findings(experiment: Experiment) -> list[str]:
    studies, motion, lines = experiment.studies, experiment.motion, []
    if studies.exponent and (exponent := studies.exponent.exponent):
        lines += [exponent_text(exponent, motion), _forecast(exponent, motion, studies.exponent.is_final)]
    if (cloud := studies.cloud) and cloud.cloud:
        lines.append(failures(cloud.cloud.batch, cloud.t))
        if cloud.spread.over == PATCH:
            area = cloud.area
            lines.append(
                f"Area: {significant(area, 3, zeros=True)} × the start’s"
                if area
                else "The patch is too thin to measure"
            )
    lines += [failures(many.orbits.batch) for many in (studies.fill, studies.diagram) if many and many.orbits]
    lines += [f"The {study.name} was cancelled" for study in studies.shown if study.cancelled]
    return lines + [study.problem for study in (studies.cloud, studies.fill, studies.exponent) if study]


def show_findings(page: Document, experiment: Experiment) -> None:
    slow = [
        f"{study.name[0].upper()}{study.name[1:]} {study.share:.0%}"
        for study in experiment.studies.shown
        if study.is_slow
    ]
    page.text("progress", ", ".join(slow).replace("%", "\xa0%"))
    page.set("working", "hidden", not slow)
    page.text("findings", "\n".join(filter(None, _findings(experiment))))
