"""The subcommand that fits a system to measured data."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from physics.fitting import fit_wording
from physics.fitting.comparison import Verdict, comparing
from physics.fitting.procedure import fitting
from physics.fitting.result import Fit
from physics.model.doubts import doubt
from physics.model.recording import Recording
from physics.numerics.work import Work, finish, part
from physics.translation import joined, tr, translated
from scenes.cli.data import print_notes
from scenes.cli.fit_options import Model, first_model, second_model
from scenes.cli.options import figure_style, out_path, source_file
from scenes.cli.terminal import print_line, print_message, print_paragraph, print_table, progress_bar
from scenes.declare.lab import Lab
from scenes.files import fit_table, writing
from scenes.files.figures import sheet
from scenes.files.figures.fit_figure import draw_fit
from scenes.files.scenarios import rewriting
from scenes.files.scenarios.carrying import with_system
from scenes.files.scenarios.lab_writing import pieces_with_lab
from scenes.files.scenarios.saving import dumps
from scenes.files.scenarios.scenario import Scenario
from scenes.systems.catalogue import scene_of

SUFFIXES = *sheet.FORMATS, "toml", "csv"


def _checked_out_path(options: Namespace) -> Path | None:
    if options.out is None:
        return None
    path = out_path(options)
    inputs = options.file and Path(options.file), source_file(Namespace(source=options.against))
    if any(writing.is_same(path, other or None) for other in inputs):
        raise ValueError(tr("--out {path} is an input file, which would be lost; choose another name", path=path))
    if path.suffix[1:].lower() not in SUFFIXES:
        raise ValueError(
            tr(
                "cannot write {path}: its name must end in .pdf, .png or .svg for a figure, in .toml for the "
                "fitted scenario, or in .csv for the residuals",
                path=path,
            )
        )
    return path


def _scenario_text(found: Scenario, fit: Fit) -> str:
    """The fitted set-up. It is written into the user's own text if there is one, so that the comments stay."""
    setup = with_system(found.setup, fit.system)
    if found.steps:
        doubt(tr("the fitted scenario holds the set-up and the data only, without the lesson"))
    return (rewriting.rewritten(found, setup) if found.text and not found.steps else None) or dumps(setup)


@contextmanager
def _output(options: Namespace, found: Scenario) -> Iterator[Callable[[Fit], None]]:
    """Yield the function that writes what --out asks for. A bad path is refused at once, and not after a long fit."""
    path = _checked_out_path(options)
    style, suffix = figure_style(options), path.suffix.lower() if path else ""
    figure = sheet.blank(path, style.size or sheet.SIZE) if path and suffix[1:] in sheet.FORMATS else None
    if not figure and (style.title is not None or style.size):
        doubt(tr("--title and --size have no effect, since --out names no figure"))
    if style.radians and options.json and not figure:
        doubt(tr("--radians has no effect, since the JSON is always in radians"))
    if options.european and suffix != ".csv":
        doubt(tr("--european has no effect, since --out names no .csv file"))
    if not path:
        yield lambda fit: None
        return
    with writing.atomic(path) as file:

        def write(fit: Fit) -> None:
            if figure:
                draw_fit(figure, fit, style)
                sheet.save(figure, file, path)
            elif suffix == ".csv":
                file.writelines(text.encode() for text in fit_table.csv_pieces(fit, options.european))
            else:
                pieces = pieces_with_lab(_scenario_text(found, fit), Lab(fit.recording, fit.settings, fit))
                file.writelines(piece.text.encode() for piece in pieces)

        yield write
    writing.warn_of_stale(path)


def _fitting(first: Model, second: Model | None, recording: Recording) -> Work[tuple[list[Fit], Verdict | None]]:
    work = fitting(first.scenario.setup.system, recording, first.settings)
    if not second:
        return [(yield from work)], None
    one = yield from part(work, 0.0, 0.45)
    try:
        other = yield from part(fitting(second.scenario.setup.system, recording, second.settings), 0.45, 0.9)
    except ValueError as error:
        raise ValueError(tr("the second model") + ": " + str(error)) from None
    return [one, other], (yield from part(comparing(one, other), 0.9, 1.0))


def _note_on_run(options: Namespace, recording: Recording) -> list[str]:
    if options.run is not None or len(recording.runs) < 2 or not options.file:
        return []
    return [tr("No --run is given, so the fit uses run {run} of {runs}.", run=recording.run, runs=len(recording.runs))]


def _as_json(fit: Fit) -> dict[str, Any]:
    return {
        "values": fit.values,
        "uncertainties": fit.uncertainties,
        "rms": list(fit.rms),
        "rows": fit.rows,
        "units": {name: estimate.unit for name, estimate in fit.estimates.items()},
        "matches": [match._asdict() for match in fit.settings.matches],
        "predictions": {name: estimate._asdict() for name, estimate in fit.predictions.items()},
        "remarks": list(fit.remarks),
    }


def _print_fit(fit: Fit, style: sheet.Style) -> None:
    if fit.recording.name:
        heading = tr("{title}, fitted to {rows:,} rows of {file}")
    else:
        heading = tr("{title}, fitted to {rows:,} rows of the data")
    print_line(heading.format(title=scene_of(type(fit.system)).title, rows=fit.rows, file=fit.recording.name))
    sections = {
        tr("fitted value"): fit_wording.value_lines(fit, style.unit),
        tr("prediction"): fit_wording.prediction_lines(fit, style.unit),
        tr("column"): fit_wording.rms_lines(fit, style.unit),
    }
    rows: list[tuple[str, str, str]] = []
    for heading, lines in sections.items():
        if lines:
            rows += [("", "", ""), (heading, tr("meaning"), tr("value"))]
            rows += [(line.name, line.label, translated(line.text).replace("\xa0", " ")) for line in lines]
    print_table(rows)
    for remark in fit.remarks:
        print_paragraph(remark)


def fit(options: Namespace) -> None:
    """`precess fit`: fit a system to measured data, and print the values with their uncertainties."""
    first, recording = first_model(options)
    second = second_model(options, first, recording)
    with _output(options, first.scenario) as write:
        try:
            with progress_bar(beside_output=False) as progress:
                fits, verdict = finish(_fitting(first, second, recording), progress)
        except ValueError as error:  # A failure is one message, so that must say what was chosen for the user.
            raise ValueError(joined(" ", [str(error), *_note_on_run(options, recording), *first.notes])) from None
        write(fits[0])
    print_notes(recording)
    for note in first.notes:
        print_message(note)
    if options.json:
        result = _as_json(fits[0])
        if verdict:
            result |= {"against": _as_json(fits[1]), "better": verdict.better, "verdict": verdict.sentence}
        print(json.dumps(result, indent=2))
        return
    _print_fit(fits[0], figure_style(options))
    if verdict:
        print_paragraph(tr("The second model:"))
        _print_fit(fits[1], figure_style(options))
        print_paragraph(verdict.sentence)
