"""The `precess` command: how it starts, and how it ends."""

import errno
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from physics.model.doubts import collected
from physics.model.outcome import is_mistake_in_equations
from scenes.cli import terminal
from scenes.cli.grammar import parse
from scenes.declare import Scene
from scenes.systems import catalogue


def _run(arguments: list[str], scene: Scene | None) -> None:
    if scene:
        catalogue.add(scene)
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments.insert(0, scene.kind.name if scene else next(iter(catalogue.SCENES)))
    with collected() as doubts:  # they wait for the end, so that bad input gets its one line alone
        options = parse(arguments)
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


def main(arguments: Sequence[str] | None = None, scene: Scene | None = None) -> int:
    """Exits with 0, with 2 for bad input, or with 130 when a computation is interrupted.

    `scene` joins the catalogue, and is shown unless the arguments say otherwise.
    """
    terminal.prepare()
    try:
        with _ending_cleanly():
            _run(list(sys.argv[1:] if arguments is None else arguments), scene)
    except (ValueError, OSError) as error:
        if is_mistake_in_equations(error):
            raise
        if not _is_closed_pipe(error):
            terminal.complain(error)
            return 2
        # `| head` has had enough, and Python's last flush must not complain either.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except ArithmeticError as error:
        if is_mistake_in_equations(error):
            raise
        terminal.complain(f"these values are too extreme to compute with ({error}); choose milder ones")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
