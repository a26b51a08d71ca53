"""Reads one step of a lesson: its words, its choices, and what changes when its answer is revealed."""

import re
from collections.abc import Mapping
from functools import partial
from string import ascii_uppercase
from typing import Any, NamedTuple

from physics.analysis.theory import formulas
from physics.model import System
from physics.model.names import choose, shown
from physics.reading.migrations import SHEET_KEYS
from physics.reading.moments import time_of
from physics.reading.recipe import Recipe
from physics.translation import from_file, tr
from scenes.declare.sheet import Allowance, Ask, Task
from scenes.declare.view import PANELS, Setup, ViewSettings
from scenes.declare.view_readers import names
from scenes.files.scenarios.braces import fill
from scenes.files.scenarios.keys import read_flag, read_words, view_settings
from scenes.files.scenarios.pause import ValuesAtPause
from scenes.files.scenarios.sheets.ranges import ranges_in
from scenes.files.scenarios.sheets.tasks import TASK_KEYS, read_task

LESSON_KEYS = (
    *("question", "answer", "keep", "panel"),
    *("choices", "correct", "notes", "formulas", "pause", "reveal", "may_change", "free"),
    *TASK_KEYS,
    *SHEET_KEYS,
)
MAX_CHOICES = 8
# In `may_change`, this allows any start of the same energy, such as a click on a Poincaré section gives.
SAME_ENERGY = "start_at_same_energy"


class LessonStep(NamedTuple):
    """One step of a lesson. In its texts the braces have been filled in, and dollars enclose formulas."""

    setup: Setup
    question: str
    answer: str
    keep: bool  # The run of the step before stays on the screen as a ghost.
    panel: str  # This tab opens with the answer.
    cited: tuple[str, ...]  # The answer's braces name these quantities, and the Theory tab scrolls to their formulas.
    revealed: ViewSettings  # This is the view once the answer is shown.
    choices: tuple[str, ...]
    correct: frozenset[str]  # These are the letters of the right choices.
    notes: str  # Only the lecturer sees the notes.
    formulas: tuple[str, ...]  # If any are named, the Theory tab shows only these.
    pause: float | None  # The motion pauses at this time, in seconds.
    may_change: frozenset[str]  # The step's words hold for any values of these settings.
    free: tuple[str, ...] | None  # If there are data, Fit varies these constants in place of the file's.
    task: Task | None  # This is what a student is asked for.
    allowance: Allowance | None  # Only the steps of a sheet have one.
    recipe: Recipe  # This builds the step's system for any student, once its ranges are drawn.
    lacks_value: bool  # The question or a choice quotes a prediction that does not apply.

    @property
    def has_right_answer(self) -> bool:
        """Whether an answer can be checked. It cannot if it is a text, or if the page was published as homework."""
        return bool(self.correct or (self.task and (self.task.goal or self.task.correct is not None)))

    @property
    def has_reveal(self) -> bool:
        """Whether there is anything to reveal after the motion has run."""
        return bool(self.answer or self.has_right_answer or self.formulas or self.revealed != self.setup.view)


def _choices(table: Mapping[str, Any]) -> list[str]:
    """Read the choices. If all were typed with their letters, those are removed, since the page adds its own."""
    given = table.get("choices", [])
    if not isinstance(given, list) or ("choices" in table and not 2 <= len(given) <= MAX_CHOICES):
        raise ValueError(tr('choices must be a list of 2 to {most} texts, like ["Faster", "Slower"]', most=MAX_CHOICES))
    if not all(isinstance(choice, str | int | float) for choice in given):
        raise ValueError(tr("each choice must be text in quotes"))
    choices = [str(choice).strip() for choice in given]
    if not all(choices):
        raise ValueError(tr("a choice is empty; write it, or remove it"))
    lettered = [
        re.fullmatch(rf"\(?{letter}[).:]\s+(?P<text>.+)", choice, re.IGNORECASE | re.DOTALL)
        for letter, choice in zip(ascii_uppercase, choices, strict=False)
    ]
    return [match["text"] for match in lettered if match] if all(lettered) else choices


def _correct(given: object, choices: list[str]) -> frozenset[str]:
    """Read the right choices, which are given by their letters or by their own texts, and return their letters."""
    if given != [] and not choices:
        raise ValueError(
            tr('correct = {value} needs choices, or ask = "number"; add one, or remove it', value=shown(given))
        )
    letters = ascii_uppercase[: len(choices)]
    letter_of = {choice.casefold(): letter for choice, letter in zip(choices, letters, strict=True)}
    letter_of |= {letter.casefold(): letter for letter in letters}
    if isinstance(given, list):
        items = given
    elif str(given).strip().casefold() in letter_of:  # A choice's own text may have commas in it.
        items = [given]
    else:
        items = str(given).split(",")
    typed = [str(item).strip().casefold() for item in items]
    if any(item not in letter_of for item in typed):
        raise ValueError(
            tr(
                "correct = {value} is not among the choices; give a letter from A to {last}",
                value=shown(given),
                last=letters[-1],
            )
        )
    return frozenset(letter_of[item] for item in typed)


def _may_change(given: object, system: System) -> frozenset[str]:
    """Read the settings that the lecturer may change without making the step's words untrue."""
    of_view = [name for name, setting in ViewSettings.settings().items() if setting.changes_outcome]
    valid = [*system.parameters(), *of_view, SAME_ENERGY]
    return frozenset(names(given, tr("{system} setting", system=system.name), valid, system.spelling))


def _check_secrets(quoted: list[str], allowance: Allowance) -> None:
    """Refuse a question that quotes a hidden value. A starting value has two names, such as theta and theta0."""
    for name in quoted:
        if {name, f"{name}0"} & allowance.hidden:
            raise ValueError(tr("{{{name}}} would give a hidden value away; quote it only in the answer", name=name))


def read_step(table: dict[str, Any], setup: Setup, recipe: Recipe, allowance: Allowance | None) -> LessonStep:
    """Read the lesson's keys in a step's table. Its other keys have given the other arguments already."""
    system = setup.system
    choices = _choices(table)
    pause = time_of("pause", table["pause"], system) if "pause" in table else None
    filled = partial(fill, system=system, at_pause=ValuesAtPause(system, pause), drawn=ranges_in(recipe))
    question, answer, notes = (filled(read_words(table, key)) for key in ("question", "answer", "notes"))
    filled_choices = [filled(from_file(choice, table.get("question", ""))) for choice in choices]
    task = read_task(table, system)
    if allowance:
        _check_secrets([name for text in (question, *filled_choices) for name in text.names], allowance)
        if task and task.ask is Ask.GOAL and not allowance.sliders:
            raise ValueError(tr('a goal needs something to change; add a line like allow.sliders = ["alpha"]'))
    asks_for_number = task and task.ask is Ask.NUMBER
    chosen_formulas = names(
        table.get("formulas", []), tr("{system} formula", system=system.name), formulas(system), system.spelling
    )
    usual_panel = "theory" if chosen_formulas else ""
    return LessonStep(
        setup,
        question.text,
        answer.text,
        keep=read_flag(table, "keep"),
        panel=choose(tr("panel"), table["panel"], PANELS) if "panel" in table else usual_panel,
        cited=answer.names,
        revealed=view_settings(table.get("reveal", {}), setup.view, type(system)),
        choices=tuple(choice.text for choice in filled_choices),
        correct=frozenset() if asks_for_number else _correct(table.get("correct", []), choices),
        notes=notes.text,
        formulas=chosen_formulas,
        pause=pause,
        may_change=_may_change(table.get("may_change", []), system),
        free=names(table["free"], tr("{system} parameter", system=system.name), system.parameters(), system.spelling)
        if "free" in table
        else None,
        task=task,
        allowance=allowance,
        recipe=recipe,
        lacks_value=any(text.lacks_value for text in (question, *filled_choices)),
    )
