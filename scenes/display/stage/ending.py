"""Shows the result of a motion that an event has ended, while the picture rests on its last moment."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from physics.analysis.theory import Value, applicable, formulas
from physics.model.capabilities import ends_at, event_counts
from physics.model.numerals import significant, spaced
from physics.translation import joined, tr
from scenes.declare.text.typeset import escaped
from scenes.declare.text.wording import formula_phrase
from scenes.declare.timing import TIME_UNITS, pilot
from scenes.display.document import Document
from scenes.motion import Motion
from scenes.session.limits import Limits
from scenes.session.teaching.lesson import Teacher

MOST_RESULTS = 3
DIGITS = 4
STAND_IN = 0.8888  # for a number that is not known yet


def _results(motion: Motion, values: Mapping[str, Value]) -> list[str]:
    """What the file measures at events, as HTML. A prediction that does not apply to this motion is left out."""
    results, applying = [], applicable(motion.system)
    for name, formula in formulas(motion.system).items():
        if formula.is_at_event and name in applying and isinstance(value := values.get(name), float):
            number = formula_phrase(formula, value, DIGITS, True, motion.units.of_theory)
            results.append(f"<b>{escaped(formula.label)}: {escaped(number)}</b>")
    return results[:MOST_RESULTS]


def _sentence(motion: Motion, t: float, causes: Sequence[str], limits: Limits) -> str:
    """Say what has ended the motion. Its time t (s) is a result too, so a sheet may withhold that."""
    cause = joined(", ", causes)
    if not limits.shows_predictions:
        # Translators: {cause} is the label of an event, such as "Lands".
        return tr("It ends here: {cause}.", cause=cause)
    when = significant(t / TIME_UNITS[motion.pace.unit], DIGITS) + spaced(motion.pace.unit)
    # Translators: {cause} is the label of an event, such as "Lands".
    return tr("It ends at {time}: {cause}.", time=when, cause=cause)


def _has_results(teacher: Teacher, limits: Limits) -> bool:
    """They are left out where the step's own answer says what matters. A sheet may withhold them too."""
    return limits.shows_predictions and not (teacher.step and teacher.step.answer)


def expected_ending(motion: Motion, teacher: Teacher, limits: Limits) -> str:
    """HTML that takes as much room as the ending will, but gives none of its numbers; or "" if no end is in sight."""
    if ends_at(motion.system) == math.inf:
        return ""
    rows, counts = pilot(motion.system), event_counts(motion.system)
    causes = [
        label for name, label in motion.event_labels.items() if np.ptp(np.ravel(rows[counts[name].component])[-2:])
    ]
    values = dict.fromkeys(formulas(motion.system), -STAND_IN)
    lines = _results(motion, values) if _has_results(teacher, limits) else []
    sentence = _sentence(motion, STAND_IN * TIME_UNITS[motion.pace.unit], causes, limits)
    return "".join([*lines, f"<span>{escaped(sentence)}</span>"])


def show_ending(page: Document, motion: Motion, t: float, teacher: Teacher, limits: Limits) -> None:
    """Say when and why the motion has ended, if it has by the time t (s). An open question hides the results."""
    lines = []
    if (stop := motion.stop) and motion.has_ended_by(t):
        events = [motion.event_labels[name] for name, times in motion.event_times(stop.t, stop.t).items() if times]
        lines = _results(motion, motion.measured) if _has_results(teacher, limits) and not teacher.asking else []
        lines.append(f"<span>{escaped(_sentence(motion, stop.t, events or [limits.cause_of(stop)], limits))}</span>")
    page.set("ending", "innerHTML", "".join(lines))
