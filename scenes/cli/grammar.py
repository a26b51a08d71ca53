"""The command's subcommands and flags."""

import argparse
import textwrap
from typing import Any

from physics.translation import Language, joined, tr
from scenes import __version__
from scenes.cli import chaos, commands, data, figures, publishing
from scenes.cli.parsing import LineKeepingFormatter, Parser, argparse_translated
from scenes.languages import available, named
from scenes.systems.catalogue import SHEETS, names

EXAMPLES = {
    "precess": tr("show the top"),
    "precess pendulum --preset chaos": tr("show another system"),
    "precess open top": tr("teach the top's lesson"),
    "precess open mine.toml": tr("show a system typed as its Lagrangian"),
    "precess publish top --lesson --out a.html": tr("one file for students, with no Python to install"),
    "precess publish course": tr("the same, with every system and lesson"),
    "precess publish top-sheet --homework": tr("a sheet to answer and hand in"),
    "precess mark top-sheet hand-ins.zip": tr("the marks of the class, as CSV"),
    "precess run top --set spin=3000rpm --duration 8 --out top.csv": "",
    "precess theory disk --json": "",
    "precess plot top --preset fast --plot phi-psi --out figure.pdf": "",
    "precess plot top --compare cusps,loops,waves --plot path --out paths.pdf": "",
    "precess sweep top --vary spin=50:500:20": "",
    "precess section pendulum --preset chaos --duration 30 --out section.pdf": "",
    "precess data swing.xlsx": tr("what Precess reads in a file of measurements"),
    "precess fit simple-pendulum swing.csv --match angle=theta --free l,b --out report.pdf": "",
    "precess list top": tr("presets, parameters, columns and plots"),
}


def _epilogue() -> str:
    """The end of the whole command's help: the names of the systems and the sheets, and some examples."""
    systems = textwrap.fill(
        ", ".join(names()), 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
    )
    examples = [f"  {line:<41}  " + remark if remark else f"  {line}" for line, remark in EXAMPLES.items()]
    sections = (
        [tr("systems, each shown by `precess NAME`:"), systems],
        [tr("homework sheets:"), f"  {', '.join(SHEETS)}"],
        [tr("examples:"), *examples],
    )
    return joined("\n\n", (joined("\n", lines) for lines in sections))


def take_language(arguments: list[str]) -> tuple[Language | None, list[str]]:
    """The language that --language asks for, wherever it stands, and the other arguments.

    It is read first, since the help and any complaint about the others are in that language.
    """
    first = Parser(prog="precess", add_help=False)
    first.add_argument("--language")
    options, rest = first.parse_known_args(arguments)
    return None if options.language is None else named(options.language), rest


def _add_sources(sub: argparse.ArgumentParser, name: str) -> None:
    """Add the positional argument that says what the subcommand works on."""
    if name == "publish":
        text = tr(
            "a system's name (`precess --help` has them) or a scenario file; several make a gallery, and "
            "`course` is all"
        )
        sub.add_argument("sources", nargs="+", metavar="NAME_OR_FILE", help=text)
    elif name == "open":
        text = tr("a lesson's name (`precess --help` has them) or a scenario file")
        sub.add_argument("source", metavar="NAME_OR_FILE", help=text)
    else:
        text = tr("a system's name (`precess --help` has them) or a scenario file")
        sub.add_argument("source", metavar="SYSTEM_OR_FILE", help=text)


def _fit(options: argparse.Namespace) -> None:
    from scenes.cli.fit import fit  # imported here, so that the other commands start sooner

    fit(options)


def _mark(options: argparse.Namespace) -> None:
    from scenes.cli.marking import mark_class  # imported here, so that the other commands start sooner

    mark_class(options)


def _add_mark_arguments(mark: argparse.ArgumentParser) -> None:
    mark.add_argument("source", metavar="SHEET", help=tr("the file or the name that you published"))
    mark.add_argument("files", nargs="+", metavar="FILES", help=tr("hand-ins, their folder, or the course site's .zip"))
    mark.add_argument("--out", metavar="FILE", help=tr("a .csv file; default: SHEET-marks.csv"))
    mark.add_argument("--european", action="store_true", help=tr("semicolons and decimal commas"))


def _add_fit_flags(fit: argparse.ArgumentParser) -> None:
    data.add_data_options(fit, needs_file=False)
    many: dict[str, Any] = {"action": "append", "default": []}
    matches: dict[str, Any] = {"action": "extend", "nargs": "+", "default": [], "metavar": "COLUMN=EXPRESSION"}
    fit.add_argument("--match", **matches, help=tr("e.g. angle=theta or 2=bob_x; default: what is saved or proposed"))
    fit.add_argument("--free", **many, metavar="NAME,NAME", help=tr("the constants to fit, e.g. l,b; '' for none"))
    fit.add_argument(
        "--fixed", **many, metavar="NAME,NAME", help=tr("the starts and zeros not to fit, e.g. theta0,zero1")
    )
    fit.add_argument(
        "--from", dest="since", metavar="T", help=tr("use the rows from this time on the file's clock, in s")
    )
    fit.add_argument("--to", dest="until", metavar="T", help=tr("use the rows up to this time"))
    fit.add_argument("--json", action="store_true", help=tr("values, uncertainties, rms, rows and more, in SI"))
    fit.add_argument("--out", metavar="FILE", help=tr("a .pdf, .png or .svg figure, a .toml scenario or a .csv table"))
    against = fit.add_argument_group(
        tr("a second model to compare with"), tr("What these leave open is as in the first.")
    )
    against.add_argument("--against", metavar="SYSTEM_OR_FILE", help=tr("its system"))
    against.add_argument("--against-match", **matches, help=tr("its matches, for the same columns"))
    against.add_argument("--against-free", **many, metavar="NAME,NAME", help=tr("its free constants, e.g. l,c"))
    against.add_argument("--against-set", **many, metavar="NAME=VALUE", help=tr("its values, e.g. b=0; repeatable"))


def parser() -> Parser:
    """The parser of the whole command. Each subcommand sets `action` to the function that carries it out."""
    root = Parser(
        prog="precess",
        description=tr("Classical mechanics in 3D for the classroom."),
        epilog=_epilogue(),
        formatter_class=LineKeepingFormatter,
    )
    root.add_argument(
        "--version",
        action="version",
        version=f"precess {__version__}",
        help=tr("show program's version number and exit"),
    )
    subparsers = root.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, is_system: bool = False) -> argparse.ArgumentParser:
        if is_system:  # it has no line of help, since the systems are named together at the end
            sub = subparsers.add_parser(name, description=summary)
        else:
            sub = subparsers.add_parser(name, description=summary, help=summary)
            _add_sources(sub, name)
        sub.add_argument("--preset", metavar="NAME", help=tr("start from a preset; `precess list` names them"))
        sub.add_argument(
            "--set", action="append", default=[], metavar="NAME=VALUE", help=tr("e.g. theta0=30deg; repeatable")
        )
        return sub

    shows = [command(name, tr("show this system"), is_system=True) for name in names()]
    opening = command("open", tr("show a lesson, a sheet, a saved scenario or a typed system"))
    opening.add_argument("--student", metavar="NAME", help=tr("show a sheet with this student's values"))
    opening.add_argument(
        "--hand-in", metavar="FILE", help=tr("show a student's answers, from a hand-in or from the marks")
    )
    for show in [*shows, opening]:
        show.add_argument("--no-browser", action="store_true", help=tr("only print the address"))
        show.add_argument("--port", type=int, metavar="N", help=tr("default: 8765, or any free port if that is taken"))
        show.add_argument("--tour", action="store_true", help=tr("cycle through the presets unattended"))
        show.set_defaults(action=commands.show)

    publish = command("publish", tr("write one HTML file that runs in any browser, with no Python"))
    publish.add_argument("--out", metavar="FILE", help=tr("a .html file; default: named after the first source"))
    publish.add_argument("--lesson", action="store_true", help=tr("a name means that system's lesson"))
    publish.add_argument("--homework", action="store_true", help=tr("leave the answers out; `precess mark` marks it"))
    publish.add_argument("--scorm", action="store_true", help=tr("write a SCORM 1.2 package (.zip) for a course site"))
    publish.add_argument("--title", metavar="TEXT", help=tr("the page's title; default: that of the first"))
    publish.add_argument(
        "--runtime", metavar="DIR", help=tr("take Pyodide and NumPy from here, and not from the network")
    )

    mark = subparsers.add_parser("mark", help=tr("mark what students have handed in for a sheet"))
    _add_mark_arguments(mark)

    run = command("run", tr("write the motion as CSV"))
    plot = command("plot", tr("draw one of the page's plots as PDF, PNG or SVG"))
    sweep = command("sweep", tr("tabulate predictions and measurements against one parameter"))
    theory = command("theory", tr("print the theory's predictions"))
    section = command("section", tr("write a Poincaré section or a bifurcation diagram, as CSV or a figure"))
    lyapunov = command("lyapunov", tr("measure the greatest Lyapunov exponent"))
    fit = command("fit", tr("fit a system to measured data; FILE may be left out if the scenario has data"))
    _add_fit_flags(fit)
    for sub in (section, lyapunov):
        sub.add_argument("--duration", metavar="SECONDS", help=tr("from t = 0; default: some hundreds of cycles"))
        sub.add_argument("--skip", metavar="SECONDS", help=tr("leave out the start, as a transient"))
    section.add_argument(
        "--when", metavar="COLUMN=LEVEL", help=tr("as it rises through it, e.g. theta=0; or an event's name")
    )
    section.add_argument("--every", metavar="PERIOD", help=tr("in seconds, or 'drive'; default: as on the page"))
    section.add_argument("--vary", metavar="NAME=FIRST:LAST:COUNT", help=tr("for a diagram, e.g. gamma=1.06:1.09:400"))
    section.add_argument("--columns", metavar="A,B,C", help=tr("default: all; for a figure, its axes"))
    lyapunov.add_argument("--json", action="store_true", help=tr("one flat object in SI"))
    for sub in (run, plot):
        sub.add_argument(
            "--duration", metavar="SECONDS", help=tr("default: 10, unless the system's defaults are on another scale")
        )
        sub.add_argument("--dt", metavar="SECONDS", help=tr("the sampling step, which has no effect on accuracy"))
    run.add_argument("--columns", metavar="A,B,C", help=tr("default: all"))
    run.add_argument("--out", metavar="FILE", help=tr("write here, with a scenario file beside it that reproduces it"))
    plot.add_argument("--plot", metavar="NAME", help=tr("`precess list SYSTEM` names them; default: the first"))
    plot.add_argument("--out", metavar="FILE", required=True, help=tr("a .pdf, .png or .svg file"))
    plot.add_argument("--compare", metavar="A,B,C", help=tr("draw these presets as panels"))
    plot.add_argument("--vary", metavar="NAME=FIRST:LAST:COUNT", help=tr("overlay runs, e.g. spin=100:300:3"))
    for sub in (plot, sweep, section, fit):
        sub.add_argument("--title", metavar="TEXT", help=tr("the figure's title; '' for none"))
        sub.add_argument("--size", metavar="WxH", help=tr("the figure's size, e.g. 12x8cm; plain numbers are inches"))
        sub.add_argument("--radians", action="store_true", help=tr("draw angles in radians, not degrees"))
    sweep.add_argument("--vary", metavar="NAME=FIRST:LAST:COUNT", required=True, help=tr("e.g. spin=50:500:20"))
    for sub in (sweep, section):
        sub.add_argument("--out", metavar="FILE", help=tr("a .csv file, or a .pdf, .png or .svg figure"))
    sweep.add_argument("--quantity", metavar="NAME", help=tr("the prediction that a figure shows; default: the first"))
    for sub in (run, sweep, section, fit):
        sub.add_argument("--european", action="store_true", help=tr("semicolons and decimal commas"))
    theory.add_argument("--json", action="store_true", help=tr("one flat object in SI, with null where none applies"))
    listing = subparsers.add_parser("list", help=tr("show presets, parameters, columns and plots"))
    listing.add_argument("source", nargs="?", metavar="SYSTEM_OR_FILE", help=tr("or `course`, for the names by topic"))
    table = subparsers.add_parser("data", help=tr("write measured data as plain CSV, in SI units"))
    data.add_data_options(table)
    actions = {
        table: data.data,
        fit: _fit,
        mark: _mark,
        publish: publishing.publish,
        run: commands.run,
        plot: figures.plot,
        sweep: figures.sweep,
        theory: commands.theory,
        section: chaos.section,
        lyapunov: chaos.lyapunov,
        listing: commands.listing,
    }
    for sub, action in actions.items():
        sub.set_defaults(action=action)
    text = tr("the language of the page, messages and figures: {codes}, or a .po file", codes=", ".join(available()))
    for sub in (root, *subparsers.choices.values()):  # This is for the help, since `take_language` has read it.
        sub.add_argument("--language", metavar="CODE", help=text)
    return root


def parse(arguments: list[str]) -> argparse.Namespace:
    """Read the arguments. Unlike plain argparse, this lets the files of some subcommands stand among the flags."""
    with argparse_translated():
        root = parser()
        options, rest = root.parse_known_args(arguments)
    if rest and options.command == "fit" and not (options.file or rest[0].startswith("-")):
        options.file = rest.pop(0)
    many = getattr(options, "sources", None) or getattr(options, "files", None)
    if rest and (not many or any(word.startswith("-") for word in rest)):
        root.error(tr("unrecognized arguments: {arguments}", arguments=" ".join(rest)))
    if many:
        many += rest
    return options
