"""The subcommands that show a system, run it, print its theory or list its names."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from physics.analysis.predict import predict
from physics.analysis.theory import (
    NO_FORMULA,
    Formula,
    Missing,
    Value,
    answers,
    formulas,
    launches,
    predictions,
)
from physics.model import System
from physics.model.doubts import collected
from physics.model.names import listed
from physics.model.outcome import Status, Stopped
from physics.model.parameters import Auto
from physics.translation import BETWEEN_NUMBERS, joined, numeral, tr
from physics.typed import Typed
from physics.typed.interface import redundant_forces
from scenes.cli.options import out_path, read_output, read_scenario, source_file
from scenes.cli.publishing import publish_from_page
from scenes.cli.terminal import print_line, print_message, print_table, progress_bar, warn
from scenes.declare import Scene
from scenes.declare.text.wording import formula_phrase
from scenes.files import export, writing
from scenes.files.figures.page_figure import fit_as_png
from scenes.files.scenarios import scenario
from scenes.files.scenarios.saving import dumps
from scenes.session.session import Session
from scenes.systems.catalogue import named, names, scene_of, title, topics


def show(options: Namespace) -> None:
    """`precess NAME` and `precess open`: serve the page until the user quits."""
    from scenes.hosts.launch import Watched, launch  # imported here, so that the other commands start sooner

    with collected() as doubts:
        found = read_scenario(options)
        session = Session(found, options.tour)
        if options.language:
            session.room.fix_language(options.language)
        if options.command == "open" and (options.hand_in, options.student) != (None, None):
            from scenes.cli.marking import work_to_open

            work = work_to_open(options, found)
            with collected() as notices:  # These say whose work it is, and are for the page alone.
                session.open_hand_in(work)
            session.warn(notices)
    session.publish = partial(publish_from_page, session.room)
    session.draw_fit = fit_as_png
    warn(doubts)
    session.warn(doubts)
    path = source_file(options)
    watched = Watched(path, partial(read_scenario, options)) if path else None
    launch(session, options.port, not options.no_browser, watched)


def _remark_on_redundancy(system: System, columns: Sequence[str]) -> None:
    """Say so if some of these columns are forces that the equations do not fix. No columns means all of them."""
    forces = redundant_forces(system) if isinstance(system, Typed) else []
    if written := [name for name in forces if name in columns or not columns]:
        print_message(
            tr(
                "the constraints are redundant, so the values of {names} are not unique; the forces with the "
                "least sum of squares are given",
                names=listed(written),
            )
        )


def run(options: Namespace) -> None:
    """`precess run`: write the motion as CSV. An event that ends the motion gives the last row, and is no error."""
    found = read_scenario(options)
    output = read_output(options, found)
    duration, dt = output.times(found.setup.system)
    pieces = export.csv_stream(found.setup.system, output)
    _remark_on_redundancy(found.setup.system, output.columns or ())
    stop = None
    with ExitStack() as stack:
        file = None
        if options.out is not None:
            text = dumps(found.setup, output._replace(duration=duration, dt=dt))
            file = stack.enter_context(writing.with_scenario(out_path(options), text, source_file(options)))
        progress = stack.enter_context(progress_bar(beside_output=not file))
        try:
            for piece in pieces:
                if file:
                    file.write(piece.text.encode())
                else:
                    sys.stdout.write(piece.text)
                progress(piece.done)
        except Stopped as error:  # caught inside the block, so that the rows so far are saved
            stop = error
    if stop:
        sys.stdout.flush()  # so that the message comes after the rows
        if stop.status == Status.FAILED:
            raise ValueError(tr("{reason}. The rows up to there are written", reason=stop))
        print_message(tr("{reason}. The last row is at that moment", reason=stop))


def demand_theory(system: System) -> None:
    """Raise an error if the system has no predictions."""
    if not formulas(system):
        raise ValueError(
            tr("the {system} has no predictions; use `run` or `plot` to see its motion", system=system.name)
        )


def _prediction_text(formula: Formula, value: Value) -> str:
    """A prediction to ten figures, in SI units."""
    if isinstance(value, Missing):
        return tr("does not apply: {reason}", reason=value.reason)
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return formula_phrase(formula, value, 10)
    if isinstance(value, tuple):
        return joined(", ", value) or formula.if_empty
    if isinstance(value, list) and formula.items:
        pairs = zip(formula.items, value, strict=True)
        return joined(
            BETWEEN_NUMBERS,
            (item + " = " + numeral(f"{number:.10g} {unit}".rstrip()) for (item, unit), number in pairs),
        )
    numbers = [numeral(f"{number:.10g}") for number in (value if isinstance(value, list) else [value])]
    return joined(BETWEEN_NUMBERS, numbers) + f" {formula.unit}".rstrip() if numbers else formula.if_empty


def theory(options: Namespace) -> None:
    """`precess theory`: print the predictions."""
    system = read_scenario(options).setup.system
    if options.json:
        print(json.dumps(predict(system), indent=2))
        return
    demand_theory(system)
    rows = [(tr("quantity"), tr("prediction"))]
    for name, formula in formulas(system).items():
        value = predictions(system)[name]
        if not (formula.is_table or value is NO_FORMULA or (formula.occasional and isinstance(value, Missing))):
            rows.append((name, _prediction_text(formula, value)))
        if formula.is_at_event:
            text = _prediction_text(formula, answers(system)[name])
            rows.append(
                (name, tr("{value} (measured)", value=text)) if value is NO_FORMULA else (f"{name}_measured", text)
            )
    print_table(rows)


def _parameter_row(system: System, name: str) -> tuple[str, ...]:
    """A parameter's name, meaning, unit, default, slider range and allowed range, for `precess list`."""
    parameter, value = system.parameter(name), system.values[name]
    if parameter.choices:
        return name, parameter.label, parameter.unit, value, "", ", ".join(parameter.choices)
    default = parameter.auto if isinstance(value, Auto) else numeral(f"{value:.6g}")
    slider, allowed = (
        tr("{least:.6g} to {most:.6g}", least=a, most=b) for a, b in (parameter.slider, (parameter.low, parameter.high))
    )
    return name, parameter.label, parameter.unit, default, slider, allowed


def _list_course() -> None:
    rows = []
    for topic, (first, *others) in topics().items():
        rows.append((topic, first, title(first)))
        rows += [("", name, title(name)) for name in others]
    print_table(rows)


def _print_names(heading: str, names: Iterable[str]) -> None:
    print_line("  " + heading + ": " + (", ".join(names) or tr("none")))


def _list_scene(scene: Scene) -> None:
    system = scene.kind()
    print_line(f"{system.name}: " + scene.title + "\n")
    _print_names(tr("presets"), system.presets)
    print()
    heading = tr("parameter"), tr("meaning"), tr("unit"), tr("default"), tr("slider"), tr("allowed")
    print_table([heading, *(_parameter_row(system, key) for key in system.parameters())], "  ")
    for kind, columns in ((tr("column"), system.columns), (tr("column on request"), system.extras)):
        if columns:
            print()
            print_table(
                [(kind, tr("meaning"), tr("unit")), *((key, c.label, c.unit) for key, c in columns.items())], "  "
            )
    print()
    _print_names(tr("plots"), scene.plots)
    _print_names(tr("layers"), scene.layers)
    _print_names(tr("readouts"), scene.readouts)
    _print_names(tr("formulas"), formulas(system))
    # Translators: These are the special motions that a system can be started in.
    _print_names(tr("launches"), launches(system))
    if scene.derivation:
        _print_names(tr("derivation"), scene.derivation)
    print()


def listing(options: Namespace) -> None:
    """`precess list`: print the course by topic, or the names that one system has, or those of every system."""
    if options.source == "course" and not Path(options.source).is_file():
        _list_course()
    elif not options.source:
        for name in names():
            _list_scene(named(name))
    elif path := source_file(options):
        _list_scene(scene_of(type(scenario.load(path).setup.system)))
    else:
        _list_scene(named(options.source))
