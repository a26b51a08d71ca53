"""Shows the result of a motion that an event has ended, while the picture rests on its last moment."""

from physics.analysis.theory import applicable, formulas
from physics.model.numerals import significant, spaced
from physics.model.outcome import Stopped
from physics.translation import joined, tr
from scenes.declare.text.typeset import escaped
from scenes.declare.text.wording import formula_phrase
from scenes.declare.timing import TIME_UNITS
from scenes.display.document import Document
from scenes.motion import Motion
from scenes.session.limits import Limits
from scenes.session.teaching.lesson import Teacher

MOST_RESULTS = 3
DIGITS = 4


def _results(motion: Motion) -> list[str]:
    """What the file measures at events, as HTML. A prediction that does not apply to this motion is left out."""
    results, applying = [], applicable(motion.system)
    for name, formula in formulas(motion.system).items():
        if formula.is_at_event and name in applying and isinstance(value := motion.measured.get(name), float):
            number = formula_phrase(formula, value, DIGITS, True, motion.units.of_theory)
            results.append(f"<b>{escaped(formula.label)}: {escaped(number)}</b>")
    return results[:MOST_RESULTS]


def _sentence(motion: Motion, stop: Stopped, limits: Limits) -> str:
    """Name the events that have ended the motion. Its time is a result too, so a sheet may withhold that."""
    events = [motion.event_labels[name] for name, times in motion.event_times(stop.t, stop.t).items() if times]
    cause = joined(", ", events) if events else limits.cause_of(stop)
    if not limits.shows_predictions:
        # Translators: {cause} is the label of an event, such as "Lands".
        return tr("It ends here: {cause}.", cause=cause)
    when = significant(stop.t / TIME_UNITS[motion.pace.unit], DIGITS) + spaced(motion.pace.unit)
    # Translators: {cause} is the label of an event, such as "Lands".
    return tr("It ends at {time}: {cause}.", time=when, cause=cause)


def show_ending(page: Document, motion: Motion, t: float, teacher: Teacher, limits: Limits) -> None:
    """Say when and why the motion has ended, if it has by the time t (s).

    The results are hidden while a question is open, and also where the step's own answer says what matters. A
    sheet may withhold them too.
    """
    lines = []
    if motion.stop and motion.has_ended_by(t):
        is_answered_in_words = teacher.step is not None and bool(teacher.step.answer)
        lines = [] if teacher.asking or is_answered_in_words or not limits.shows_predictions else _results(motion)
        lines.append(f"<span>{escaped(_sentence(motion, motion.stop, limits))}</span>")
    page.set("ending", "innerHTML", "".join(lines))
