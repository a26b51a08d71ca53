"""What `precess publish` does for a sheet: it tries the ranges, and takes the answers out of homework."""

from physics.translation import numeral, tr
from scenes.cli.terminal import alternatives, print_line, print_table, progress_bar
from scenes.declare.sheet import Ask
from scenes.declare.text.wording import phrase
from scenes.files.homework.stripping import as_sheet
from scenes.files.homework.trial import Tried, try_sheet
from scenes.files.scenarios.items import Item
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.steps import LessonStep

DIGITS = 4


def _right_answers(step: LessonStep, tried: Tried) -> str:
    """Describe the right answers to a step, so that the lecturer can see that they are what was meant."""
    assert step.task
    if not step.has_right_answer:
        return tr("marked by you")
    if step.task.ask is Ask.GOAL:
        return tr("a set-up was found for each")
    if step.task.ask is Ask.CHOICE:
        return alternatives(sorted(step.correct))
    least, greatest = (phrase(value, step.task.unit, DIGITS) for value in (tried.least, tried.greatest))
    return least if least == greatest else tr("from {least} to {greatest}", least=least, greatest=greatest)


def sheet_item(found: Scenario, name: str, is_homework: bool) -> Item:
    """Try a sheet's ranges, print what each question's answers come to, and make the page's item of it."""
    if not any(step.task for step in found.steps):
        raise ValueError(
            tr(
                '{sheet} asks for no answers; give a step choices, a goal, or a line like ask = "text"',
                sheet=found.name,
            )
        )
    with progress_bar(beside_output=False) as progress:
        results = try_sheet(found, progress)
    rows = [(tr("step"), tr("asks for"), tr("marks"), tr("values tried"), tr("right answer"))]
    for number, (step, tried) in enumerate(zip(found.steps, results, strict=True), 1):
        if step.task:
            rows.append(
                (
                    str(number),
                    step.task.ask,
                    numeral(f"{step.task.marks:g}"),
                    str(tried.cases),
                    _right_answers(step, tried),
                )
            )
    print_table(rows)
    if not is_homework:
        print_line(
            tr("The page holds the answers, and shows each once it is given. To leave them out, add --homework.")
        )
    return as_sheet(found, name, is_homework)
