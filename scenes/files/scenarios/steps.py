"""A lesson's step: its words, its choices, and what changes at its reveal."""

import re
from collections.abc import Mapping
from functools import partial
from string import ascii_uppercase
from typing import Any, NamedTuple

from physics.analysis.theory import formulas
from physics.model.names import choose, shown
from scenes.declare.view import PANELS, Setup, ViewSettings
from scenes.files.scenarios.braces import fill
from scenes.files.scenarios.keys import flag, names, text, view_settings
from scenes.files.scenarios.pause import ValuesAtPause, pause_time

KEYS = "question", "answer", "keep", "panel"
NEW_KEYS = "choices", "correct", "notes", "formulas", "pause", "reveal", "may_change"  # of format 2
MAX_CHOICES = 8
COMPARISON_KEYS = "twin", "twin_offset", "cloud", "cloud_width", "section"  # of the view: they can change an outcome
SAME_ENERGY = "start_at_same_energy"  # in may_change: the start may move as a click on a section moves it


class LessonStep(NamedTuple):
    setup: Setup
    question: str
    answer: str
    keep: bool  # the step before stays as a ghost
    panel: str  # the tab that opens with the answer
    cited: tuple[str, ...]  # the names in the answer's braces, so that the Theory tab can scroll to their formulas
    revealed: ViewSettings  # the view once the answer is shown
    choices: tuple[str, ...]
    correct: frozenset[str]  # the letters of the right ones
    notes: str
    formulas: tuple[str, ...]  # the only ones on the Theory tab, if any are named
    pause: float | None  # s
    may_change: frozenset[str]  # the settings for any values of which its words hold
    has_math: bool  # dollars in its texts enclose formulas

    @property
    def has_reveal(self) -> bool:
        return bool(self.answer or self.correct or self.formulas or self.revealed != self.setup.view)


def _choices(table: Mapping[str, Any]) -> list[str]:
    listed = table.get("choices", [])
    if not isinstance(listed, list) or ("choices" in table and not 2 <= len(listed) <= MAX_CHOICES):
        raise ValueError(f'choices must be a list of 2 to {MAX_CHOICES} texts, like ["Faster", "Slower"]')
    choices = [text({"each choice": choice}, "each choice") for choice in listed]
    if not all(choices):
        raise ValueError("a choice is empty; write it, or remove it")
    # The page gives the letters, so any that were typed would stand twice.
    lettered = [
        re.fullmatch(rf"\(?{a}[).:]\s+(.+)", c, re.I | re.S) for a, c in zip(ascii_uppercase, choices, strict=False)
    ]
    return [found[1] for found in lettered if found] if all(lettered) else choices


def _correct(given: object, choices: list[str]) -> frozenset[str]:
    """Letters, or the choices' own texts."""
    if given != [] and not choices:
        raise ValueError(f"correct = {shown(given)} needs choices; add them, or remove it")
    letters = ascii_uppercase[: len(choices)]
    meaning = {
        typed.casefold(): letter for texts in (choices, letters) for typed, letter in zip(texts, letters, strict=True)
    }
    is_one = str(given).strip().casefold() in meaning
    items = given if isinstance(given, list) else [given] if is_one else str(given).split(",")
    keys = [str(item).strip().casefold() for item in items]
    if any(key not in meaning for key in keys):
        raise ValueError(f"correct = {shown(given)} is not among the choices; give a letter from A to {letters[-1]}")
    return frozenset(meaning[key] for key in keys)


def read_step(table: dict[str, Any], setup: Setup, has_math: bool) -> LessonStep:
    system, choices = setup.system, _choices(table)
    pause = pause_time(table["pause"], system) if "pause" in table else None
    filled = partial(fill, system=system, has_math=has_math, at_pause=ValuesAtPause(system, pause))
    question, answer, notes = (filled(text(table, key)) for key in ("question", "answer", "notes"))
    settings = [*system.parameters(), *COMPARISON_KEYS, SAME_ENERGY]
    chosen = names(table.get("formulas", []), f"{system.name} formula", formulas(system), system.spelling)
    return LessonStep(
        setup,
        question.text,
        answer.text,
        keep=flag(table, "keep"),
        panel=choose("panel", table["panel"], PANELS) if "panel" in table else "theory" * bool(chosen),
        cited=answer.names,
        revealed=view_settings(table.get("reveal", {}), setup.view, type(system)),
        choices=tuple(filled(choice).text for choice in choices),
        correct=_correct(table.get("correct", []), choices),
        notes=notes.text,
        formulas=chosen,
        pause=pause,
        may_change=frozenset(names(table.get("may_change", []), f"{system.name} setting", settings, system.spelling)),
        has_math=has_math,
    )
