"""Says in words what the long computations have found, and how far they have come."""

import math
from typing import NamedTuple

from physics.analysis.chaos.lyapunov import Exponent
from physics.analysis.chaos.spread import PATCH
from physics.model.numerals import significant
from physics.translation import joined, numeral, tr, tr_context
from scenes.declare.text.wording import in_sentence, phrase
from scenes.display.document import Document
from scenes.display.stage.status import singular
from scenes.motion import Motion
from scenes.session.experiment import Experiment
from scenes.session.limits import Limits
from scenes.session.studies.kinds import CloudStudy, DiagramStudy, ExponentStudy, FillStudy, SectionStudy
from scenes.session.studies.study import Study, failures

SOME_FAILED = tr("Some of the copies could not be followed")


class StudyWords(NamedTuple):
    """What the page says about one kind of long computation."""

    title: str  # beside its progress
    cancelled: str


WORDS: dict[type[Study], StudyWords] = {
    CloudStudy: StudyWords(tr("Cloud"), tr("The cloud was cancelled")),
    SectionStudy: StudyWords(tr_context("a Poincaré section", "Section"), tr("The section was cancelled")),
    FillStudy: StudyWords(tr_context("the other orbits of a section", "Fill"), tr("The fill was cancelled")),
    DiagramStudy: StudyWords(tr("Bifurcation diagram"), tr("The bifurcation diagram was cancelled")),
    ExponentStudy: StudyWords(tr("Lyapunov exponent"), tr("The Lyapunov exponent was cancelled")),
}


def cloud_key(study: CloudStudy) -> str:
    """The cloud's entry in the key to the picture."""
    over, width, count = study.spread
    if over == PATCH:
        return tr("{number:,} copies in a patch of phase space", number=count)
    parameter = study.system.parameter(over)
    label, span = in_sentence(parameter.label), phrase(width, parameter.shown_in, 3)
    return tr("{number:,} copies: {label} spans {width}", number=count, label=label, width=span)


def exponent_text(exponent: Exponent, motion: Motion) -> str:
    """The exponent, rounded to the first figure of its uncertainty, or to the second if the first is a 1."""
    if exponent.is_merging:
        return "λ = −∞"
    unit, factor = motion.units.time
    value, uncertainty = exponent.lyapunov / factor, exponent.uncertainty / factor
    places = max(-math.floor(math.log10(uncertainty / 2)), 0)
    rounded = round(value, places) + 0.0  # adding 0.0 turns −0 into 0
    numbers = f"{rounded:.{places}f} ± {uncertainty:.{places}f}".replace("-", "−")
    # Translators: {unit} is a unit of time, such as s or "day".
    return tr("λ = {value} per {unit}", value=numeral(numbers), unit=singular(unit))


def _forecast(exponent: Exponent, motion: Motion, is_final: bool) -> str:
    """What the exponent means for predicting the motion."""
    if not is_final:  # chaos may be slow to show itself, or be only a transient
        return tr("Too early to tell")
    if exponent.is_merging:
        return tr("Neighbouring motions merge")
    if exponent.time is None:
        return tr("No sign of chaos")
    lyapunov_time = phrase(exponent.time, motion.units.time, 2)
    tenfold_time = phrase(exponent.time * math.log(10), motion.units.time, 2)
    # Translators: Knowing the start to one more digit lets the motion be predicted for this much longer.
    return "1/λ = " + lyapunov_time + "\n" + tr("A digit buys {time} of forecast", time=tenfold_time)


def _area_text(study: CloudStudy) -> str:
    if study.is_split:
        return tr("An event has split the patch")
    if not (area := study.area):
        return tr("The patch is too thin to measure")
    return tr("Area: {ratio} × the start’s", ratio=significant(area, 3, zeros=True))


def _findings(experiment: Experiment, limits: Limits) -> list[str]:
    """A line for each result or problem."""
    studies, motion = experiment.studies, experiment.motion
    lines = []
    if studies.exponent and (exponent := studies.exponent.exponent):
        lines += [exponent_text(exponent, motion), _forecast(exponent, motion, studies.exponent.is_final)]
    cloud_study = studies.cloud
    if cloud_study and cloud_study.cloud:
        lines.append(limits.discreet(failures(cloud_study.cloud.batch, cloud_study.t), SOME_FAILED))
        if cloud_study.spread.over == PATCH:
            lines.append(_area_text(cloud_study))
    batches = [study.orbits.batch for study in (studies.fill, studies.diagram) if study and study.orbits]
    lines += [limits.discreet(failures(batch), SOME_FAILED) for batch in batches]
    lines += [WORDS[type(study)].cancelled for study in studies.shown if study.cancelled]
    lines += [limits.discreet(study.problem) for study in (studies.cloud, studies.fill, studies.exponent) if study]
    return [line for line in lines if line]


def show_findings(page: Document, experiment: Experiment, limits: Limits) -> None:
    """Show the results so far, and the progress of any computation that is taking a noticeable time."""
    slow = [study for study in experiment.studies.shown if study.is_slow]
    page.text("progress", joined(", ", (WORDS[type(study)].title + f" {100 * study.share:.0f}\xa0%" for study in slow)))
    page.set("working", "hidden", not slow)
    page.text("findings", joined("\n", _findings(experiment, limits)))
