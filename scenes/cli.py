"""The `precess` command's grammar, and how it ends. `commands` does the work."""

import argparse
import errno
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from physics.doubts import collected
from scenes import __version__, commands, terminal
from scenes.registry import SCENES

EXAMPLES = """\
examples:
  precess                                    show the top
  precess pendulum --preset chaos            show another system
  precess open top                           teach the top's lesson
  precess run top --set spin=3000rpm --duration 8 --out top.csv
  precess theory disk --json
  precess plot top --preset fast --plot phi-psi --out figure.pdf
  precess sweep top --vary spin=50:500:20
  precess list top                           presets, parameters, columns and plots"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}; see `{self.prog} --help`")


def parser() -> Parser:
    top = Parser(
        prog="precess",
        description="Classical mechanics in 3D for the classroom.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", action="version", version=f"precess {__version__}")
    subparsers = top.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, source: str = "SYSTEM_OR_FILE") -> argparse.ArgumentParser:
        sub = subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if source:
            what = "a lesson's name" if name == "open" else "a system's name"
            sub.add_argument("source", metavar=source, help=f"{what} ({', '.join(SCENES)}) or a scenario file")
        sub.add_argument("--preset", metavar="NAME", help="start from a preset; `precess list` names them")
        sub.add_argument(
            "--set", action="append", default=[], metavar="NAME=VALUE", help="e.g. theta0=30deg; repeatable"
        )
        return sub

    shows = [command(name, f"show the {scene.title.lower()}", "") for name, scene in SCENES.items()]
    for show in [*shows, command("open", "show a lesson or a saved scenario", "NAME_OR_FILE")]:
        show.add_argument("--no-browser", action="store_true", help="only print the address")
        show.add_argument("--port", type=int, metavar="N", help="default: 8765, or any free port if that is taken")
        show.add_argument("--tour", action="store_true", help="cycle through the presets unattended")
        show.set_defaults(action=commands.show)

    run = command("run", "write the motion as CSV")
    plot = command("plot", "draw one of the page's plots as PDF, PNG or SVG")
    sweep = command("sweep", "tabulate predictions and measurements against one parameter")
    theory = command("theory", "print the theory's predictions")
    for sub in (run, plot):
        sub.add_argument("--duration", metavar="SECONDS", help="default: 10")
        sub.add_argument("--dt", metavar="SECONDS", help="the sampling step, which has no effect on accuracy")
    run.add_argument("--columns", metavar="A,B,C", help="default: all")
    run.add_argument("--out", metavar="FILE", help="write here, with a scenario file beside it that reproduces it")
    plot.add_argument("--plot", metavar="NAME", help="`precess list SYSTEM` names them; default: the first")
    plot.add_argument("--out", metavar="FILE", required=True, help="a .pdf, .png or .svg file")
    sweep.add_argument("--vary", metavar="NAME=FIRST:LAST:COUNT", required=True, help="e.g. spin=50:500:20")
    sweep.add_argument("--out", metavar="FILE", help="a .csv file, or a .pdf, .png or .svg figure")
    sweep.add_argument("--quantity", metavar="NAME", help="the prediction that a figure shows; default: the first")
    for sub in (run, sweep):
        sub.add_argument("--european", action="store_true", help="semicolons and decimal commas")
    theory.add_argument("--json", action="store_true", help="one flat object in SI, with null where none applies")
    listing = subparsers.add_parser("list", help="show presets, parameters, columns and plots")
    listing.add_argument("system", nargs="?", metavar="SYSTEM")
    actions = {
        run: commands.run,
        plot: commands.plot,
        sweep: commands.sweep,
        theory: commands.theory,
        listing: commands.listing,
    }
    for sub, action in actions.items():
        sub.set_defaults(action=action)
    return top


def _run(arguments: list[str]) -> None:
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments.insert(0, "top")
    options = parser().parse_args(arguments)
    with collected() as doubts:  # they wait for the end, so that bad input gets its one line alone
        options.action(options)
    terminal.warn(doubts)
    sys.stdout.flush()


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    """Being killed or hung up on acts as Ctrl-C, so that half-written files are removed. `nohup` still holds."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    before = {number: signal.getsignal(number) for number in numbers if signal.getsignal(number) != signal.SIG_IGN}
    for number in before:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _is_closed_pipe(error: Exception) -> bool:
    """Windows calls it an invalid argument."""
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return invalid or isinstance(error, BrokenPipeError)


def main(arguments: Sequence[str] | None = None) -> int:
    """Exits with 0, with 2 for bad input, or with 130 when a computation is interrupted."""
    terminal.prepare()
    try:
        with _ending_cleanly():
            _run(list(sys.argv[1:] if arguments is None else arguments))
    except (ValueError, OSError) as error:
        if not _is_closed_pipe(error):
            terminal.complain(error)
            return 2
        # `| head` has had enough, and Python's last flush must not complain either.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
