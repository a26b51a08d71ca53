"""Writes the marks as tables: one with a row for each student, and a summary with a row for each question."""

import csv
import io
import re
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from string import ascii_uppercase

from physics.model.names import under
from physics.translation import joined, tr, tr_context
from scenes.declare.sheet import Ask
from scenes.declare.text.wording import one_line, phrase, with_unit
from scenes.files.homework.class_table import HAND_IN_COLUMN
from scenes.files.homework.hand_in import BEGIN, END, packed
from scenes.files.homework.marking import MarkedAnswer, MarkedWork, questions
from scenes.files.scenarios.items import lesson_table
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.sheets.ranges import ranges_in
from scenes.files.scenarios.steps import LessonStep

DIGITS = 6
MAX_CELL = 32_000  # A spreadsheet's cell holds only a few more characters.
# A spreadsheet takes these for the start of a formula. The second four are the full-width forms of the first four.
_FORMULA_STARTS = "=+-@\uff1d\uff0b\uff0d\uff20"
# The summary is also printed, without its last column. Its file has the English.
SUMMARY_HEADER = (
    tr_context("a column of the marks", "step"),
    tr_context("a column of the marks", "asks for"),
    tr_context("a column of the marks", "answered"),
    tr_context("a column of the marks", "right"),
    tr_context("a column of the marks", "% of class"),
    tr_context("a column of the marks", "still to mark"),
    tr_context("a column of the marks", "answers"),
    "question",
)

Cell = str | float | None
Table = list[list[Cell]]


def as_plain_text(text: str) -> str:
    """Return a student's text on one line, so that it cannot pass for a formula, a hand-in or a terminal's code."""
    line = one_line(text)
    line = re.sub("PRECESS", "Precess", line)
    # A spreadsheet that expects the other delimiter splits a cell there, and would run the rest.
    line = re.sub(rf'([,;])(?=["{re.escape(_FORMULA_STARTS)}])', r"\1 ", line)
    return f"'{line}" if line.startswith(tuple(_FORMULA_STARTS)) else line


def as_csv(table: Table, european: bool) -> bytes:
    """Write a table as CSV in UTF-8. It has a byte-order mark, without which Excel would garble the names."""

    def written(cell: Cell) -> str:
        if isinstance(cell, str):
            return cell
        number = "" if cell is None else f"{cell + 0.0:.{DIGITS}g}"
        return number.replace(".", ",") if european else number

    text = io.StringIO()
    csv.writer(text, delimiter=";" if european else ",").writerows(map(written, row) for row in table)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _settings(answer: MarkedAnswer, values: Iterable[tuple[str, float | str]]) -> str:
    """List some values of a step's parameters, in the units that the page shows."""
    parameters = answer.system.parameters()
    known = [(name, value) for name, value in values if name in parameters]
    return ", ".join(f"{name} = {phrase(value, parameters[name].shown_in, DIGITS)}" for name, value in known)


def _answer_cells(number: int, step: LessonStep, answer: MarkedAnswer) -> dict[str, Cell]:
    """Return the cells of one answer, keyed by their headers."""
    task, (response, verdict, marks, system) = step.task, answer
    assert task
    heading, unit = f"step {number}", task.unit
    cells: dict[str, Cell] = {}
    if task.ask is not Ask.TEXT and (ranges := ranges_in(step.recipe)):
        cells[f"{heading} values"] = _settings(answer, ((name, system.values[name]) for name in ranges))
    if task.ask is Ask.NUMBER:
        given = response.text if verdict.given is None else verdict.given * unit.factor
        cells[with_unit(f"{heading} answer", unit.name)] = given
        cells[with_unit(f"{heading} right", unit.name)] = verdict.right and verdict.right * unit.factor
    elif task.ask is Ask.GOAL:
        cells[f"{heading} answer"] = _settings(answer, (response.values or {}).items())
    else:
        cells[f"{heading} answer"] = response.text
    return cells | {f"{heading} marks (of {task.marks:g})": marks}


def _student_cells(found: Scenario, marked: MarkedWork) -> dict[str, Cell]:
    asked, work = questions(found), marked.work
    worth = {index: step.task.marks for index, step in asked.items() if step.task}
    cells: dict[str, Cell] = {
        "student": work.student,
        "marks": marked.total,
        "still to mark": sum(worth[index] for index, answer in marked.answers.items() if answer.marks is None),
        "out of": sum(worth.values()),
    }
    for index, step in asked.items():
        cells |= _answer_cells(index + 1, step, marked.answers[index])
    saved = datetime.fromtimestamp(work.saved, UTC).strftime("%Y-%m-%d %H:%M") if work.saved else ""
    cells |= {"remarks": " ".join(marked.remarks), "file": marked.place, "saved (UTC, student's clock)": saved}
    cells = {header: as_plain_text(cell) if isinstance(cell, str) else cell for header, cell in cells.items()}
    whole = f"{BEGIN} {packed(work)} {END}"
    return cells | {HAND_IN_COLUMN: whole if len(whole) <= MAX_CELL else "It is too long for a cell; open the file."}


def student_table(found: Scenario, students: Sequence[MarkedWork]) -> Table:
    """Return a header, and a row for each student. The last column holds the hand-in, so that it can be opened."""
    rows = [_student_cells(found, marked) for marked in students]
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def _how_they_answered(step: LessonStep, given: Sequence[MarkedAnswer]) -> str:
    """Say what the class chose, or how its numbers lay around the right ones."""
    if step.choices:
        counts = Counter(answer.response.text for answer in given)
        letters = ascii_uppercase[: len(step.choices)]
        # Translators: This marks the letter of the correct choice.
        labels = {one: tr("{letter} (right)", letter=one) if one in step.correct else one for one in letters}
        return joined(", ", (labels[one] + f": {counts[one]}" for one in letters))
    verdicts = [answer.verdict for answer in given]
    ratios = [one.given / one.right for one in verdicts if one.right and one.given is not None and not one.is_right]
    if not ratios:
        return ""
    return tr("the median wrong answer is {ratio:.3g} times the right one", ratio=statistics.median_low(ratios))


def summary_table(found: Scenario, students: Sequence[MarkedWork]) -> Table:
    """Return a header, and a row for each question that says how the class did."""
    table: Table = [[*SUMMARY_HEADER]]
    written = under(lesson_table(found), "steps")
    for index, step in questions(found).items():
        assert step.task
        answers = [marked.answers[index] for marked in students]
        given = [answer for answer in answers if answer.response.is_given]
        right = sum(bool(answer.verdict.is_right) for answer in answers) if step.has_right_answer else None
        share = None if right is None else round(100 * right / len(answers))
        unmarked = sum(answer.marks is None for answer in answers)
        # The question is given as it was written, since no one student's values are the class's.
        question = str(under(written[index], "question") or "") if ranges_in(step.recipe) else step.question
        words = _how_they_answered(step, given), as_plain_text(question)
        table.append([index + 1, step.task.ask.value, len(given), right, share, unmarked, *words])
    return table
