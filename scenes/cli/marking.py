"""The `mark` subcommand, and the opening of one student's work."""

import shlex
import statistics
from argparse import Namespace
from contextlib import ExitStack
from glob import glob
from pathlib import Path

from physics.model.doubts import doubt
from physics.model.names import nearest, shown
from physics.translation import derived, joined, numeral, tr
from scenes.cli.options import read_scenario, source_file
from scenes.cli.terminal import print_line, print_paragraph, print_table, progress_bar
from scenes.files import writing
from scenes.files.homework import hand_in
from scenes.files.homework.collecting import Received, collect
from scenes.files.homework.hand_in import HandIn
from scenes.files.homework.mark_tables import Cell, Table, as_csv, student_table, summary_table
from scenes.files.homework.marking import Marks, mark, questions, why_not_for
from scenes.files.scenarios.items import title_of
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.sheets.ranges import student_key

MAX_LINE = 400  # characters about one file
WORST_SHOWN = 3  # If no file can be marked, the message gives the faults of this many.


def _about(one: Received) -> str:
    """Name a file and its fault. A student chose its name, which must not reach the terminal as a control code."""
    return derived(_printable, one.place, one.fault)


def _printable(place: str, fault: str) -> str:
    line = f"{place[-MAX_LINE:]}: {fault[: 2 * MAX_LINE]}"
    return "".join(letter if letter.isprintable() else "?" for letter in line)


def _existing(names: list[str]) -> list[Path]:
    """Return the paths that were named. A pattern such as *.txt is expanded, since Windows leaves that to programs."""
    paths: list[Path] = []
    for name in names:
        if not (found := [name] if Path(name).exists() else sorted(glob(name))):
            raise ValueError(
                tr("there is no {name}; give the students' files, their folder, or the course site's .zip", name=name)
            )
        paths += map(Path, found)
    return paths


def _outputs(options: Namespace, inputs: list[Path]) -> tuple[Path, Path]:
    """Return the paths of the marks and of the summary. Marks may have been added by hand, so none is lost unasked."""
    path = Path(options.out or f"{Path(options.source).stem}-marks.csv")
    if path.suffix.lower() != ".csv":
        raise ValueError(tr("--out {path} must end in .csv", path=path))
    if options.out is None and path.exists():
        raise ValueError(
            tr("{path} is there already; to replace it, and any marks that you added, add --out {path}", path=path)
        )
    outputs = path, path.with_stem(f"{path.stem}-summary")
    if any(writing.is_same(output, one) for output in outputs for one in inputs):
        raise ValueError(tr("--out {path} would replace one of the files to be marked; choose another name", path=path))
    return outputs


def _cell_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return "" if cell is None else numeral(str(cell))


def _print_summary(found: Scenario, marks: Marks, summary: Table) -> None:
    totals = [marked.total for marked in marks.students]
    checked = sum(step.task.marks for step in questions(found).values() if step.task and step.has_right_answer)
    print_line(
        tr(
            "Students: {count}. Mean: {mean:.3g} of the {checked:g} marks that are checked.",
            count=len(totals),
            mean=statistics.mean(totals),
            checked=checked,
        )
    )
    print()
    print_table([[_cell_text(cell) for cell in row[:-1]] for row in summary])
    if remarked := sum(bool(marked.remarks) for marked in marks.students):
        print_paragraph(tr("Rows with remarks, which you should read: {count}", count=remarked))
    if marks.set_aside:
        print_paragraph(tr("Files that are not marked: {count}", count=len(marks.set_aside)))
        for one in marks.set_aside:
            print_line("  " + _about(one))


def mark_class(options: Namespace) -> None:
    """`precess mark`: write a row of marks for each student, and a summary of each question."""
    found = read_scenario(Namespace(command="open", source=options.source, set=[], preset=None))
    if not questions(found):
        raise ValueError(
            tr("{sheet} asks for no answers; give the sheet that you published", sheet=found.name or options.source)
        )
    inputs, sheet = _existing(options.files), source_file(options)
    marks_path, summary_path = _outputs(options, inputs)
    with ExitStack() as stack:  # The files are opened first, so that one which cannot be written wastes no time.
        files = [stack.enter_context(writing.atomic(path)) for path in (marks_path, summary_path)]
        with progress_bar(beside_output=False) as progress:
            marks = mark(found, collect(inputs, [marks_path, summary_path, *filter(None, [sheet])]), progress)
        if not marks.students:
            faults = joined("; ", map(_about, marks.set_aside[:WORST_SHOWN])) or tr("there are no files in it")
            raise ValueError(tr("nothing could be marked: {faults}", faults=faults))
        summary = summary_table(found, marks.students)
        files[0].write(as_csv(student_table(found, marks.students), options.european))
        files[1].write(as_csv(summary, options.european))
    _print_summary(found, marks, summary)
    print()
    print_line(tr("Wrote {marks} and {summary}. To see a student's work, run:", marks=marks_path, summary=summary_path))
    print(f'  precess open {shlex.quote(options.source)} --hand-in {shlex.quote(str(marks_path))} --student "NAME"')


def work_to_open(options: Namespace, found: Scenario) -> str:
    """Return the text of the hand-in that the options ask for. --student alone gives one with no answers."""
    if not questions(found):
        raise ValueError(tr("--hand-in and --student need a sheet that asks for answers; leave them out"))
    student = options.student is not None and hand_in.read_name(options.student)
    if options.hand_in is None:
        return hand_in.as_text(HandIn(found.sheet.edition, title_of(found), student or ""))
    received = collect(_existing([options.hand_in]))
    works = [one.work for one in received if one.work and not why_not_for(found, one.work)]
    if not works:
        faults = [one._replace(fault=why_not_for(found, one.work)) if one.work else one for one in received]
        raise ValueError(_about(faults[0]) if faults else tr("there are no files in {path}", path=options.hand_in))
    names = sorted({work.student for work in works})
    if student:
        # A part of a name will do, if only one student has it. A course site gives names like "Family, Given (123)".
        key = student_key(student)
        matching = [name for name in names if key == student_key(name)]
        names = matching or [name for name in names if key in student_key(name)]
        if not names:
            if meant := nearest(student, [student_key(work.student) for work in works]):
                raise ValueError(
                    tr(
                        "{path} has no work by {student}; did you mean {meant}?",
                        path=options.hand_in,
                        student=shown(student),
                        meant=shown(meant),
                    )
                )
            raise ValueError(
                tr(
                    "{path} has no work by {student}; give a name from the first column of the marks",
                    path=options.hand_in,
                    student=shown(student),
                )
            )
    if len(set(map(student_key, names))) > 1:
        raise ValueError(
            tr(
                "{count} students' work is there; choose one, as in --student {student}",
                count=len(names),
                student=shown(names[0]),
            )
        )
    latest, *others = sorted((work for work in works if work.student in names), key=lambda work: -work.saved)
    if any(other.responses != latest.responses for other in others):
        doubt(
            tr("several hand-ins have this name and other answers, so the latest is opened; for another, give its file")
        )
    return hand_in.as_text(latest)
