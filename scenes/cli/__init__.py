"""The entry point of the `precess` command. It runs a subcommand, and turns errors and signals into an exit code."""

import errno
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

# NumPy reads this when it is imported. Our matrices are too small to gain from more threads, and while the browser has
# the other cores, each product would wait for a thread that cannot run.
os.environ.setdefault("OMP_NUM_THREADS", "1")

from physics.model.doubts import collected
from physics.model.outcome import is_mistake_in_equations
from physics.translation import ENGLISH, tr, using
from scenes.cli import terminal
from scenes.cli.grammar import parse, take_language
from scenes.declare import Scene
from scenes.systems import catalogue


def _with_subcommand(arguments: list[str], scene: Scene | None) -> list[str]:
    """If no subcommand is named, a system is shown."""
    starts_with_flag = arguments and arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")
    if not arguments or starts_with_flag:
        return [scene.kind.name if scene else next(iter(catalogue.SCENES)), *arguments]
    return arguments


def _run(arguments: list[str], scene: Scene | None, until_exit: ExitStack) -> None:
    """Carry out the command. Its language lasts as long as `until_exit`, so that an error is printed in it too."""
    if scene:
        catalogue.add(scene)
    with collected() as doubts:  # warnings wait for the end, so that an error is the only line that is printed
        language, arguments = take_language(arguments)
        until_exit.enter_context(using(language or ENGLISH))
        options = parse(_with_subcommand(arguments, scene))
        options.language = language
        options.action(options)
    terminal.warn(doubts)
    sys.stdout.flush()


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    """Treat a request to terminate, or a hang-up, like Ctrl-C, so that half-written files are removed.

    A signal that is being ignored, as under `nohup`, stays ignored.
    """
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
    """Whether the reader of the output has gone. Windows reports that as an invalid argument."""
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return invalid or isinstance(error, BrokenPipeError)


def main(arguments: Sequence[str] | None = None, scene: Scene | None = None) -> int:
    """Run the command and return its exit code: 0, or 2 for bad input, or 130 when a computation is interrupted.

    A `scene` is added to the catalogue, and is shown unless the arguments ask for something else.
    """
    terminal.prepare()
    until_exit = ExitStack()
    try:
        with _ending_cleanly():
            _run(list(sys.argv[1:] if arguments is None else arguments), scene, until_exit)
    except (ValueError, OSError) as error:
        if is_mistake_in_equations(error):
            raise
        if not _is_closed_pipe(error):
            terminal.print_message(error)
            return 2
        # A reader such as `head` has closed the pipe. Discard the rest, or Python's last flush would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except ArithmeticError as error:
        if is_mistake_in_equations(error):
            raise
        terminal.print_message(
            tr("these values are too extreme to compute with ({error}); choose milder ones", error=error)
        )
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        until_exit.close()
    return 0
